"""The motifs of one line."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from . import _koga


@dataclass(frozen=True)
class Motif:
    """A tactical pattern, as in the `motifs` column of a run's `cards`."""

    motif: str
    pattern: str | None
    actor: str
    targets: list[str]
    depth: int
    pays_at: int | None
    explains: bool
    pawn_target: bool


def motifs(fen: str, line: str | Sequence[str]) -> list[Motif]:
    """The motifs that the side to move plays in `line`, the one that a card would name first.

    The moves are in SAN or UCI. Nothing is searched, so they should be both sides' best.
    """
    moves = line if isinstance(line, str) else " ".join(line)
    return [Motif(**fields) for fields in json.loads(_koga.motifs(fen, moves))]
