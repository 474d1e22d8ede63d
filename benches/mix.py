"""Measures the `lines` pipeline against one with koga's own scores, and prints `koga mix`.

The PGN is of games with Lichess's evals. Cards are those of the default rules and view.
"""

from __future__ import annotations

import subprocess
from pathlib import Path

import chess.pgn
import sample
from harness import Koga, arguments, fresh
from sample import Move

# The runs with Lichess's scores, each named after its analysis. `lichess` is the bare evals.
RUNS = ("lines", "lichess")
KINDS = {
    "Blunders": ("blunders_tab", "reason"),
    "  big drops": ("blunders_tab and drop_size = 'big'", "reason"),
    "  small drops": ("blunders_tab and drop_size = 'small'", "reason"),
    "Tactics": ("tactics_tab", "motif"),
}


def moves(koga: Koga, run: str, where: str, column: str = "reason") -> dict[Move, str]:
    table = koga.table(f"runs/{run}/moves")
    rows = table.filter(where).select(f"game_id, ply, {column}").fetchall()
    return {(game_id, ply): value for game_id, ply, value in rows}


def print_cost(koga: Koga) -> None:
    evals = koga.table("evals")
    figures = (
        "analysis, count(distinct game_id), count(*), count_if(nodes > 0), count_if(rechecked), "
        "count_if(nodes > 0 and line is null), sum(nodes), sum(nodes) // count(*)"
    )
    titles = ("games", "positions", "searched", "rechecked", "disputed", "nodes", "a position")
    print(f"{'':<20}" + "".join(f"{title:>13}" for title in titles))
    for name, *counts in evals.filter("nodes is not null").aggregate(figures).order("1").fetchall():
        print(f"{name:<20}" + "".join(f"{count:>13,}" for count in counts))


def print_agreement(koga: Koga, own: str, run: str) -> None:
    titles = (own, run, "both", "precision", "recall", "F1", "same story")
    print(f"\n{'':<20}" + "".join(f"{title:>13}" for title in titles))
    for name, (where, story) in KINDS.items():
        reference, cards = (moves(koga, of, where, story) for of in (own, run))
        both = reference.keys() & cards.keys()
        same = sum(reference[move] == cards[move] for move in both)
        bases = (len(cards), len(reference), (len(cards) + len(reference)) / 2)
        shares = [f"{len(both) / base:.2f}" if base else "-" for base in bases]
        cells = (len(reference), len(cards), len(both), *shares, same)
        print(f"{name:<20}" + "".join(f"{cell:>13}" for cell in cells))
    undecided = moves(koga, run, "reason = 'no_line'")
    print(f"big drops that lack a line: {len(undecided)}")


def measure(koga: Koga, games: list[chess.pgn.Game], own: str, mix_flags: list[str]) -> None:
    koga.run("import", koga.file_of(games))
    for pipeline in (own, "lines"):
        koga.run("analyze", "--pipeline", pipeline, "--workers", "1")
    for run in (own, *RUNS):
        koga.run("classify", "--name", run, "--analysis", run)
    print_cost(koga)
    for run in RUNS:
        print_agreement(koga, own, run)
    print(flush=True)
    mix = ["mix", "--run", own, "--limit", "5", "--dataset", str(koga.dataset)]
    subprocess.run([str(koga.binary), *mix, *mix_flags], check=True)


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 50)
    parser.add_argument("--pipeline", default="standard", help="a built-in one (default standard)")
    parser.add_argument("--dataset", type=Path, help="keep the work here, and go on from it")
    parser.add_argument("--confirm", metavar="NODES", help="search the lone mates this far")
    args = parser.parse_args()
    games = sample.chosen(args)
    flags = ["--confirm", "--max-nodes", args.confirm] if args.confirm else []
    if args.dataset:
        measure(Koga(args.koga.resolve(), args.dataset), games, args.pipeline, flags)
    else:
        with fresh(args.koga) as koga:
            measure(koga, games, args.pipeline, flags)


if __name__ == "__main__":
    main()
