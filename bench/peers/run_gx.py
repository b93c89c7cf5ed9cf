"""Validates the suites of suites.json on a database, and prints each expectation's status."""
import json
import sys

import great_expectations as gx
from duckdb_engine import Dialect

# GX fetches rows after it has rolled back, by when DuckDB has dropped them. Without transactions it works.
for method in ("do_begin", "do_commit", "do_rollback"):
    setattr(Dialect, method, lambda *_: None)

context = gx.get_context(mode="ephemeral")
context.variables.progress_bars = {"globally": False}
source = context.data_sources.add_sql(
    "bench",
    connection_string=f"duckdb:///{sys.argv[1]}",
    kwargs={"connect_args": {"config": {"autoinstall_known_extensions": "false"}}},
)
with open("suites.json") as file:
    suites = json.load(file)

statuses = []
for table, rules in suites:
    batch = source.add_table_asset(table, table_name=table).add_batch_definition_whole_table("whole").get_batch()
    expectations = [getattr(gx.expectations, kind)(meta={"id": id}, **given) for id, kind, given in rules]
    for each in batch.validate(gx.ExpectationSuite(table, expectations=expectations), result_format="BASIC").results:
        status = "ERROR" if not each.result else "PASSED" if each.success else "FAILED"
        statuses.append((each.expectation_config.meta["id"], status))
print(json.dumps(statuses))
