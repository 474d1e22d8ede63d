"""Times `koga run --pipeline review` with one worker on games of 39 to 41 moves, one at a time."""

from __future__ import annotations

import statistics
import sys
import time
from itertools import islice

import chess.pgn
from harness import arguments, fresh, games


def length(game: chess.pgn.Game) -> int:
    return (sum(1 for _ in game.mainline_moves()) + 1) // 2


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", type=int, default=10, help="the first N (default 10)")
    args = parser.parse_args()

    times = []
    for game in islice((game for game in games(args.pgn) if 39 <= length(game) <= 41), args.games):
        with fresh(args.koga) as koga:
            file = koga.file_of([game])
            started = time.perf_counter()
            done = koga.run("run", file, "--pipeline", "review", "--workers", "1")
            times.append(time.perf_counter() - started)
        if done["analyze"]["analysed"] != 1:
            sys.exit(f"koga did not analyse {game.headers['Site']}")
        print(f"{times[-1]:5.1f} s  {length(game)} moves  {game.headers['Site']}", flush=True)
    if not times:
        sys.exit(f"{args.pgn} has no game of 39 to 41 moves")
    print(f"{len(times)} games: median {statistics.median(times):.1f} s, most {max(times):.1f} s")


if __name__ == "__main__":
    main()
