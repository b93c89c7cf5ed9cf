"""Runs the queries of queries.json on a database, and prints the row of each."""
import json
import sys

import duckdb

db = duckdb.connect(sys.argv[1], config={"autoinstall_known_extensions": "false"})
with open("queries.json") as queries:
    print(json.dumps([db.execute(query).fetchone() for query in json.load(queries)]))
