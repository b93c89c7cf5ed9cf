"""On PYTHONPATH, has DuckDB write each statement that it gets to a file in the folder $QUERY_LOG."""
import os
import uuid

import duckdb

unlogged = duckdb.connect


def logged(*args, **options):
    db = unlogged(*args, **options)
    path = os.path.join(os.environ["QUERY_LOG"], f"{uuid.uuid4()}.csv")
    db.execute(f"CALL enable_logging('QueryLog', storage = 'file', storage_path = '{path}', storage_buffer_size = 0)")
    return db


duckdb.connect = logged
