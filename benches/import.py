"""Compares the CPU time of `koga import` on a clean dump between two binaries.

The runs alternate, each into a new dataset, and each binary's best counts. The exit code is 1 if
the newer binary takes more than 15% more.
"""

from __future__ import annotations

import re
import resource
import sys
import tempfile
from pathlib import Path

from harness import arguments, fresh

ALLOWED = 1.15
LICHESS_ID = re.compile(rb'(?<=\[Site "https://lichess.org/)\w{8}(?=")')


def enlarge(pgn: Path, copies: int, to: Path) -> None:
    """Writes the games several times, each time under new ids, so that none is a duplicate."""
    parts = LICHESS_ID.split(pgn.read_bytes())
    if len(parts) == 1:
        sys.exit(f"--copies needs a plain PGN file of Lichess games, and {pgn} is none")
    with to.open("wb") as file:
        for copy in range(copies):
            for number, part in enumerate(parts[:-1], start=copy * len(parts)):
                file.write(part + b"%08x" % number)
            file.write(parts[-1] + b"\n")


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(binary: Path, pgn: Path) -> tuple[float, int]:
    """The seconds of CPU, user and system, and the games that were added."""
    with fresh(binary) as koga:
        before = children_cpu()
        added = koga.run("import", str(pgn))["added"]
        return children_cpu() - before, added


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--older", type=Path, required=True, help="the binary to compare with")
    parser.add_argument("--runs", type=int, default=5, help="of each binary (default 5)")
    parser.add_argument("--copies", type=int, default=1, help="enlarge a small file N times")
    args = parser.parse_args()

    times: dict[str, list[float]] = {"older": [], "newer": []}
    games = set()
    with tempfile.TemporaryDirectory() as folder:
        pgn = args.pgn if args.copies == 1 else Path(folder) / "games.pgn"
        if args.copies != 1:
            enlarge(args.pgn, args.copies, pgn)
        for _ in range(args.runs):
            for name, binary in (("older", args.older), ("newer", args.koga)):
                seconds, added = measure(binary, pgn)
                times[name].append(seconds)
                games.add(added)
    if len(games) != 1 or 0 in games:
        sys.exit(f"the runs cannot be compared: they added {sorted(games)} games")

    (count,) = games
    for name, runs in times.items():
        each = " ".join(f"{seconds:.2f}" for seconds in runs)
        print(
            f"{name}: best {min(runs):.2f} s, {count / min(runs):,.0f} games a CPU second ({each})"
        )
    ratio = min(times["newer"]) / min(times["older"])
    print(f"{count:,} games: {ratio - 1:+.1%} CPU, against at most {ALLOWED - 1:+.0%}")
    sys.exit(ratio > ALLOWED)


if __name__ == "__main__":
    main()
