"""Prints the columns and the row count of each folder given, as DuckDB and Polars read them."""

import json
import sys

import duckdb
import polars

shapes = {}
for folder in sys.argv[1:]:
    glob = f"{folder}/**/*.parquet"
    relation, frame = duckdb.read_parquet(glob), polars.read_parquet(glob)
    shapes[folder] = {
        "duckdb": {"columns": relation.columns, "rows": len(relation.fetchall())},
        "polars": {"columns": frame.columns, "rows": frame.height},
    }
json.dump(shapes, sys.stdout)
