"""Compares koga's marks, made from Lichess's evals, with Lichess's own judgements.

The PGN is a Lichess export with evals and annotations. Book and forced moves are left out.
"""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path

import duckdb
from common.harness import arguments, fresh, games

MARKS = ("inaccuracy", "mistake", "blunder")
GLYPHS = {6: "inaccuracy", 2: "mistake", 4: "blunder"}


def judgements(pgn: Path) -> dict[tuple[str, int], str]:
    """Lichess's mark for each move that has ?!, ? or ??, by game and ply."""
    found = {}
    for game in games(pgn):
        game_id = game.headers["Site"].rsplit("/", 1)[-1]
        for ply, node in enumerate(game.mainline(), 1):
            for glyph in node.nags & GLYPHS.keys():
                found[game_id, ply] = GLYPHS[glyph]
    return found


def line(name: str, agreed: int, ours: int, theirs: int) -> str:
    f1 = f"{2 * agreed / (ours + theirs):.4f}" if ours + theirs else "-"
    return f"{name:<12}{ours:>8}{theirs:>9}{agreed:>8}{f1:>8}"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--list", action="store_true", help="print each move that differs")
    args = parser.parse_args()
    lichess = judgements(args.pgn)
    if not lichess:
        sys.exit(f"{args.pgn} has no judgements; export the games from Lichess with annotations")

    with fresh(args.koga) as koga:
        koga.run("run", str(args.pgn), "--no-engine")
        moves = duckdb.read_parquet(f"{koga.dataset}/runs/default/moves/**/*.parquet")
        rows = moves.select("game_id, ply, mark").fetchall()
    marks = {(game_id, ply): mark for game_id, ply, mark in rows}

    pairs: Counter[tuple[str | None, str | None]] = Counter()
    for move in sorted(marks.keys() | lichess.keys()):
        mark = marks.get(move)
        if mark not in ("book", "forced"):
            ours, theirs = mark if mark in MARKS else None, lichess.get(move)
            pairs[ours, theirs] += 1
            if args.list and ours != theirs:
                print(f"{move[0]}#{move[1]}: koga {mark}, Lichess {theirs}")

    print(f"{sum(pairs.values())} moves of {len({game_id for game_id, _ in marks})} games")
    print(f"{'':<12}{'koga':>8}{'Lichess':>9}{'agreed':>8}{'F1':>8}")
    for name, group in [*((mark, (mark,)) for mark in MARKS), ("all", MARKS)]:
        agreed = sum(pairs[mark, mark] for mark in group)
        by_koga = sum(n for (mark, _), n in pairs.items() if mark in group)
        by_lichess = sum(n for (_, mark), n in pairs.items() if mark in group)
        print(line(name, agreed, by_koga, by_lichess))


if __name__ == "__main__":
    main()
