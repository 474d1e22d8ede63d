"""Runs a recipe and prints its rows as JSON arrays: recipe.py sql|python CODE."""

import contextlib
import io
import json
import sys

import duckdb

language, code = sys.argv[1:]
if language == "sql":
    rows = duckdb.sql(code).fetchall()
else:
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(code, names)
    rows = names["result"].rows()
json.dump(rows, sys.stdout)
