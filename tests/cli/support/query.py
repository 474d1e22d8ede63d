"""Answers each line of input, a JSON list of a dataset and a query, with one line of JSON."""

import json
import sys
from pathlib import Path

import duckdb

TABLES = ("games", "evals", "probes", "rejects", "confirmations", "dismissals", "history")


def rows(dataset: Path, query: str) -> list[object]:
    views = {name: dataset / name for name in TABLES}
    for table in dataset.glob("runs/*/*/"):
        if table.is_dir():
            run = table.parent.name
            views[table.name if run == "default" else f"{run}_{table.name}"] = table

    # A new database knows nothing of the files that an earlier query read.
    with duckdb.connect() as database:
        for name, folder in views.items():
            if name in query:
                database.read_parquet(f"{folder}/**/*.parquet").create_view(name)
        found = database.sql(query).query("result", "select to_json(result) from result")
        return [json.loads(row) for (row,) in found.fetchall()]


for line in sys.stdin:
    dataset, query = json.loads(line)
    try:
        answer = {"Ok": rows(Path(dataset), query)}
    except duckdb.Error as error:
        answer = {"Err": str(error)}
    print(json.dumps(answer), flush=True)
