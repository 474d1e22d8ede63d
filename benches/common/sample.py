"""The games that searches are measured on, and how two sets of moves agree."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Set
from dataclasses import dataclass
from itertools import islice

import chess.pgn
from common.harness import games

PLIES = range(30, 111)

# A game's id and a ply.
Move = tuple[str, int]


def add_arguments(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument("--skip", type=int, default=0, help="leave out the first N that qualify")
    parser.add_argument("--games", type=int, default=default, help=f"take N (default {default})")


def qualifies(game: chess.pgn.Game) -> bool:
    """Whether the game is of a usual length, and has Lichess's eval after every move."""
    moves = list(game.mainline())
    return len(moves) in PLIES and all(
        move.eval() is not None or move.board().is_checkmate() for move in moves
    )


def chosen(args: argparse.Namespace) -> list[chess.pgn.Game]:
    sample = list(islice(filter(qualifies, games(args.pgn)), args.skip, args.skip + args.games))
    if not sample:
        sys.exit(f"{args.pgn} has no more than {args.skip} fully evaluated games of 30-110 plies")
    return sample


@dataclass(frozen=True)
class Agreement:
    found: int
    expected: int
    both: int

    @staticmethod
    def of(found: Set[Move], expected: Set[Move]) -> Agreement:
        return Agreement(len(found), len(expected), len(found & expected))

    @property
    def precision(self) -> float:
        return share(self.both, self.found)

    @property
    def recall(self) -> float:
        return share(self.both, self.expected)

    @property
    def f1(self) -> float:
        return share(2 * self.both, self.found + self.expected)


def share(part: int, whole: int) -> float:
    return part / whole if whole else float("nan")


def markdown(titles: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (titles, *rows)]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])
