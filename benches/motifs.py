"""Scores the motifs of cards, and then `koga motifs`, against the themes of Lichess's puzzles."""

from __future__ import annotations

import argparse
import csv
import json
import os
import resource
import subprocess
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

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

# Lichess's names for each motif that a card can name. No condition is attached to any.
THEMES_OF_MOTIF = {
    "attraction": ["attraction"],
    "checkmate": ["mate"],
    "clearance": ["clearance"],
    "deflection": ["deflection"],
    "discovered_attack": ["discoveredAttack"],
    "discovered_check": ["discoveredCheck", "discoveredAttack"],
    "double_check": ["doubleCheck", "discoveredCheck"],
    "fork": ["fork"],
    "hanging_piece": ["hangingPiece"],
    "in_between_move": ["intermezzo"],
    "interference": ["interference"],
    "overloading": ["deflection"],
    "pin": ["pin"],
    "removing_the_defender": ["capturingDefender"],
    "skewer": ["skewer"],
    "trapped_piece": ["trappedPiece"],
    "under_promotion": ["underPromotion"],
    "x_ray": ["xRayAttack"],
}

Labels = set[tuple[str, str]]
Row = dict[str, Any]


def tag(koga: Path, puzzles: Path, *flags: str) -> list[Row]:
    done = subprocess.run(
        [koga, "motifs", *flags, puzzles],
        check=True,
        stdout=subprocess.PIPE,
        env={**os.environ, "RAYON_NUM_THREADS": "1"},
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def print_row(name: str, puzzles: int | str, scores: list[float]) -> None:
    print(f"{name:<24}{puzzles:>8}" + "".join(f"{value:>11.3f}" for value in scores))


def score(name: str, themes: list[str], ours: Labels, theirs: Labels) -> list[float]:
    """Prints and returns the precision, recall and F1 of these themes taken together."""
    found = {label for label in ours if label[1] in themes}
    wanted = {label for label in theirs if label[1] in themes}
    agreed = len(found & wanted)
    precision, recall = agreed / max(len(found), 1), agreed / max(len(wanted), 1)
    scores = [precision, recall, 2 * agreed / max(len(found) + len(wanted), 1)]
    print_row(name, len(wanted), scores)
    return scores


def score_tactics(ours: Labels, theirs: Labels) -> None:
    print(f"{'theme':<24}{'puzzles':>8}{'precision':>11}{'recall':>11}{'F1':>11}")
    scores = [score(theme, [theme], ours, theirs) for theme in TACTICS]
    print_row(f"mean of these {len(TACTICS)}", "", [mean(own) for own in zip(*scores, strict=True)])
    score("all of them together", TACTICS, ours, theirs)
    print()


def score_leaders(rows: list[Row], theirs: Labels) -> None:
    """Prints how often the motif that would lead a card is among the puzzle's themes."""
    leaders = {row["id"]: row["leader"]["motif"] for row in rows if row["leader"]}
    right = {
        puzzle
        for puzzle, motif in leaders.items()
        if any((puzzle, theme) in theirs for theme in THEMES_OF_MOTIF[motif])
    }

    def share(name: str, puzzles: set[str]) -> None:
        print_row(name, len(puzzles), [len(puzzles & right) / max(len(puzzles), 1)])

    print(f"{'leading motif':<24}{'puzzles':>8}{'a theme':>11}")
    for motif, _ in Counter(leaders.values()).most_common():
        share(motif, {puzzle for puzzle, own in leaders.items() if own == motif})
    share("any", set(leaders))
    no_mates = {puzzle for puzzle, motif in leaders.items() if motif != "checkmate"}
    share("any but checkmate", no_mates)

    mates = {puzzle for puzzle, theme in theirs if theme == "mate"}
    tactical = {puzzle for puzzle, theme in theirs if theme in TACTICS} - mates
    print(
        f"\nOf {len(tactical):,} puzzles with one of the {len(TACTICS)} themes and no mate, "
        f"{len(tactical & no_mates):,} get a leading motif, and {len(tactical & right):,} one of "
        f"their themes.\n{len(rows) - len(leaders):,} of all {len(rows):,} puzzles get none.\n"
    )


def score_cards(rows: list[Row], theirs: Labels) -> None:
    ours = {
        (row["id"], theme)
        for row in rows
        for motif in row["motifs"]
        for theme in THEMES_OF_MOTIF[motif["motif"]]
    }
    score_tactics(ours, theirs)
    score_leaders(rows, theirs)


def score_tagger(rows: list[Row], theirs: Labels) -> None:
    ours = {(row["id"], theme) for row in rows for theme in row["themes"]}
    score_tactics(ours, theirs)
    mates = [f"{name}Mate" for name in MATES]
    for theme in mates:
        score(theme, [theme], ours, theirs)
    score("all named mates", mates, ours, theirs)
    print()
    for theme in OTHERS:
        score(theme, [theme], ours, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("koga", type=Path, help="the koga binary, built for release")
    parser.add_argument("csv", type=Path, help="rows of Lichess's puzzle file, with its header")
    args = parser.parse_args()

    with args.csv.open(newline="") as file:
        rows = list(csv.DictReader(file))
    theirs = {(row["PuzzleId"], theme) for row in rows for theme in row["Themes"].split()}
    tagged = tag(args.koga.resolve(), args.csv)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)

    print("The motifs of cards (koga motifs --as-cards)\n")
    score_cards(tag(args.koga.resolve(), args.csv, "--as-cards"), theirs)
    print("With Lichess's conventions (koga motifs)\n")
    score_tagger(tagged, theirs)
    seconds = usage.ru_utime + usage.ru_stime
    print(f"\n{len(rows) / seconds:,.0f} puzzles a CPU second on one core, over {len(rows):,}")


if __name__ == "__main__":
    main()
