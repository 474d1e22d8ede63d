"""Measures `classify` on evals with lines, beside an earlier release.

Each koga classifies a dataset that it has analysed itself, and the two must hold the same games.
So few games take little longer than koga's start, so the time for the first game alone is measured
too, and taken off. The exit code is 1 if the figure misses its target.
"""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from harness import Koga, fresh
from stages import Cost, Targets, cost

LEAST_SPEEDUP = 2
ROUNDS = 30


def copy(stack: ExitStack, binary: Path, analysed: Path, *limit: str) -> Koga:
    koga = stack.enter_context(fresh(binary))
    koga.run("import", str(analysed), *limit)
    return koga


def rate(name: str, whole: list[Cost], first: list[Cost]) -> float:
    games, cpu = whole[0].printed["classified"], median(run.cpu for run in whole)
    further = (games - first[0].printed["classified"]) / (cpu - median(run.cpu for run in first))
    print(f"{name}: {further:,.0f} games a CPU second, and {games / cpu:,.0f} with the start")
    return float(further)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("koga", type=Path, help="the binary, such as target/release/koga")
    parser.add_argument("dataset", type=Path, help="what it has analysed")
    parser.add_argument(
        "--against", nargs=2, type=Path, required=True, metavar=("RELEASED", "DATASET")
    )
    args = parser.parse_args()
    with ExitStack() as stack:
        sides = [(args.koga, args.dataset), args.against]
        copies = [copy(stack, *side, *limit) for side in sides for limit in [(), ("--limit", "1")]]
        # They take turns, since a machine's speed drifts.
        rounds = [
            [cost(koga, "classify", "--evals", "koga", "--name", f"n{n}") for koga in copies]
            for n in range(ROUNDS)
        ]
    whole, first, old_whole, old_first = map(list, zip(*rounds, strict=True))
    if whole[0].printed["coverage"]["moves"] != old_whole[0].printed["coverage"]["moves"]:
        sys.exit("the two datasets do not hold the same games")
    speedup = rate("koga", whole, first) / rate("released", old_whole, old_first)
    targets, figure = Targets(), f"{speedup:.2f} times the games"
    targets.show("classify", figure, f"at least {LEAST_SPEEDUP}", speedup >= LEAST_SPEEDUP)
    sys.exit(targets.missed > 0)


if __name__ == "__main__":
    main()
