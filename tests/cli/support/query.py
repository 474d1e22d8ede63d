"""Prints the rows of a query on a dataset as JSON: query.py DATASET SQL."""

import json
import sys
from pathlib import Path

import duckdb

dataset, query = Path(sys.argv[1]), sys.argv[2]
tables = ("games", "evals", "rejects", "confirmations", "dismissals", "history")
views = {name: dataset / name for name in tables}
for table in dataset.glob("runs/*/*/"):
    if table.is_dir():
        run = table.parent.name
        views[table.name if run == "default" else f"{run}_{table.name}"] = table

database = duckdb.connect()
for name, folder in views.items():
    if name in query:
        database.read_parquet(f"{folder}/**/*.parquet").create_view(name)
rows = database.sql(query).query("result", "select to_json(result) from result").fetchall()
json.dump([json.loads(row) for (row,) in rows], sys.stdout)
