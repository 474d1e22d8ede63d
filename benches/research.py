"""Measures what a researcher waits for: the flat export and a merge.

The export is of the file's games, repeated under new ids. The merge is of two overlapping halves,
which `fast` searches apart. The exit code is 1 if a figure misses its target.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import chess.pgn
import sample
from harness import Koga, arguments, fresh
from stages import CLASSIFY, MOST_MB, Targets, cost, enlarged, expect

LEAST_ROWS = 300_000
TABLES = ["evals", *(f"runs/default/{name}" for name in ["moves", "cards", "chances", "sides"])]


def export(binary: Path, pgn: Path, games: int, targets: Targets) -> None:
    with fresh(binary) as koga, enlarged(pgn, games) as big:
        koga.run("import", str(big))
        rows = koga.run(*CLASSIFY)["coverage"]["moves"]
        file = koga.dataset.with_name("positions.parquet")
        done = expect(cost(koga, "export", "parquet", "--output", file), "games", games)
    print(f"{games:,} games, {rows:,} positions")
    rate, memory = rows / done.cpu, done.megabytes
    figure = f"{rate:,.0f} rows a CPU second"
    targets.show("export", figure, f"at least {LEAST_ROWS:,}", rate >= LEAST_ROWS)
    targets.show("", f"{memory:.0f} MB", f"under {MOST_MB}", memory < MOST_MB)


def merge(binary: Path, games: list[chess.pgn.Game], targets: Targets) -> None:
    third = len(games) // 3
    parts = {"whole": games, "first": games[: 2 * third], "second": games[third:]}
    with tempfile.TemporaryDirectory() as folder:
        whole, first, second = (Koga(binary.resolve(), Path(folder) / name) for name in parts)
        for koga, own in zip((whole, first, second), parts.values(), strict=True):
            koga.run("run", koga.file_of(own), "--pipeline", "fast")
        first.run("run", str(second.dataset), "--no-engine")
        rows = [[k.table(own).order("all").fetchall() for own in TABLES] for k in (whole, first)]
    print(f"{len(games)} games, of which {third} are in both halves")
    figure = f"{sum(map(len, rows[1])):,} rows"
    targets.show("merge", figure, "the same as of one run", rows[0] == rows[1])


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 12)
    parser.add_argument("--size", type=int, default=100_000, help="the games that are exported")
    args = parser.parse_args()
    targets = Targets()
    export(args.koga, args.pgn, args.size, targets)
    merge(args.koga, sample.chosen(args), targets)
    sys.exit(targets.missed > 0)


if __name__ == "__main__":
    main()
