"""Prints each file of a folder that has one of some words: in its path, its bytes or its rows."""

import sys
from pathlib import Path

import polars

folder, words = Path(sys.argv[1]), [word.lower() for word in sys.argv[2:]]
for path in sorted(folder.rglob("*")):
    content = path.read_bytes() if path.is_file() else b""
    text = f"{path.relative_to(folder)} {content.decode(errors='replace')}"
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        text += str(polars.read_parquet(content).rows())
    if any(word in text.lower() for word in words):
        print(path.relative_to(folder))
