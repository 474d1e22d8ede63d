"""Measures what a researcher waits for: the flat export, `classify`, and a merge.

The export is of the file's games, repeated under new ids. `classify` reads a dataset that koga has
analysed. The merge is of two overlapping halves, which `fast` searches apart. The exit code is 1
if a figure misses its target.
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
LEAST_GAMES = 700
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


def classify(binary: Path, analysed: Path, targets: Targets) -> None:
    """The games are few, so they are classified ten times over, with koga's start counted."""
    with fresh(binary) as koga:
        koga.run("import", str(analysed))
        runs = [cost(koga, "classify", "--evals", "koga", "--name", f"n{n}") for n in range(10)]
    print(f"{runs[0].printed['classified']:,} games with koga's lines")
    rate = sum(run.printed["classified"] for run in runs) / sum(run.cpu for run in runs)
    figure = f"{rate:,.0f} games a CPU second"
    targets.show("classify", figure, f"at least {LEAST_GAMES}", rate >= LEAST_GAMES)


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
    parser.add_argument("--analysed", type=Path, required=True, help="a dataset to classify")
    args = parser.parse_args()
    targets = Targets()
    export(args.koga, args.pgn, args.size, targets)
    classify(args.koga, args.analysed, targets)
    merge(args.koga, sample.chosen(args), targets)
    sys.exit(targets.missed > 0)


if __name__ == "__main__":
    main()
