"""What the benchmarks share: their arguments, the games of a file, and koga on a new dataset."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess.pgn
import duckdb


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("koga", type=Path, help="the binary, such as target/release/koga")
    parser.add_argument("pgn", type=Path, help="a plain PGN file")
    return parser


def games(pgn: Path) -> Iterator[chess.pgn.Game]:
    """The games that python-chess reads without an error."""
    with pgn.open(encoding="utf-8-sig", errors="replace") as file:
        while (game := chess.pgn.read_game(file)) is not None:
            if not game.errors:
                yield game


@dataclass(frozen=True)
class Koga:
    binary: Path
    dataset: Path

    def start(self, *args: str) -> subprocess.Popen[bytes]:
        command = [str(self.binary), *args, "--dataset", str(self.dataset), "--json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def run(self, *args: str) -> dict[str, Any]:
        return result(self.start(*args))

    def table(self, name: str) -> duckdb.DuckDBPyRelation:
        return duckdb.read_parquet(f"{self.dataset}/{name}/**/*.parquet")

    def file_of(self, chosen: Iterable[chess.pgn.Game]) -> str:
        """Writes games to a file beside the dataset, and returns its path."""
        path = self.dataset.with_name("games.pgn")
        path.write_text("".join(f"{game}\n\n" for game in chosen), encoding="utf-8")
        return str(path)


def result(process: subprocess.Popen[bytes]) -> dict[str, Any]:
    """Waits for koga and returns the JSON that it printed."""
    output, _ = process.communicate()
    if process.returncode != 0:
        sys.exit(f"koga exited with {process.returncode}")
    parsed: dict[str, Any] = json.loads(output)
    return parsed


@contextmanager
def fresh(binary: Path) -> Iterator[Koga]:
    with tempfile.TemporaryDirectory() as folder:
        yield Koga(binary.resolve(), Path(folder) / "dataset")
