"""Scores `koga motifs` against the themes of a Lichess puzzle file, and times it on one core."""

from __future__ import annotations

import argparse
import csv
import json
import os
import resource
import subprocess
from pathlib import Path
from statistics import mean

TACTICS = [
    "fork",
    "pin",
    "skewer",
    "discoveredAttack",
    "doubleCheck",
    "hangingPiece",
    "trappedPiece",
    "capturingDefender",
    "deflection",
    "attraction",
    "interference",
    "intermezzo",
    "xRayAttack",
    "clearance",
]
MATES = [
    "backRank",
    "smothered",
    "anastasia",
    "arabian",
    "boden",
    "doubleBishop",
    "dovetail",
    "hook",
    "opera",
    "pillsburys",
    "morphys",
    "epaulette",
    "corner",
    "killBox",
    "blindSwine",
    "balestra",
    "swallowstail",
    "triangle",
    "vukovic",
]
OTHERS = ["discoveredCheck", "promotion", "underPromotion", "mate"]

Labels = set[tuple[str, str]]


def tag(koga: Path, puzzles: Path) -> tuple[Labels, float]:
    """Our (puzzle, theme) pairs, and the CPU seconds that the whole command took."""
    done = subprocess.run(
        [koga, "motifs", puzzles],
        check=True,
        stdout=subprocess.PIPE,
        env={**os.environ, "RAYON_NUM_THREADS": "1"},
    )
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = map(json.loads, done.stdout.splitlines())
    labels = {(row["id"], theme) for row in rows for theme in row["themes"]}
    return labels, usage.ru_utime + usage.ru_stime


def score(name: str, themes: list[str], ours: Labels, theirs: Labels) -> float:
    """Prints a row for these themes taken together, and returns its F1."""
    found = {label for label in ours if label[1] in themes}
    wanted = {label for label in theirs if label[1] in themes}
    agreed = len(found & wanted)
    precision, recall = agreed / max(len(found), 1), agreed / max(len(wanted), 1)
    f1 = 2 * agreed / max(len(found) + len(wanted), 1)
    print(f"{name:<20}{len(wanted):>8}{precision:>11.3f}{recall:>8.3f}{f1:>7.3f}")
    return f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("koga", type=Path, help="the koga binary, built for release")
    parser.add_argument("csv", type=Path, help="rows of Lichess's puzzle file, with its header")
    args = parser.parse_args()

    with args.csv.open(newline="") as file:
        rows = list(csv.DictReader(file))
    theirs = {(row["PuzzleId"], theme) for row in rows for theme in row["Themes"].split()}
    ours, seconds = tag(args.koga.resolve(), args.csv)

    print(f"{'theme':<20}{'puzzles':>8}{'precision':>11}{'recall':>8}{'F1':>7}")
    tactics = [score(theme, [theme], ours, theirs) for theme in TACTICS]
    print(f"mean F1 {mean(tactics):.3f}, lowest {min(tactics):.3f}\n")
    mates = [f"{name}Mate" for name in MATES]
    for theme in mates:
        score(theme, [theme], ours, theirs)
    score("all named mates", mates, ours, theirs)
    print()
    for theme in OTHERS:
        score(theme, [theme], ours, theirs)
    print(f"\n{len(rows) / seconds:,.0f} puzzles a CPU second, over {len(rows):,}")


if __name__ == "__main__":
    main()
