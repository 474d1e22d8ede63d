"""One game's marks and cards, from its evals."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import _koga


@dataclass(frozen=True)
class Eval:
    """What an engine says about one position, as in the `evals` table.

    Scores are from White's side, and moves are UCI with spaces between. Each of `probes` is
    a `path` of the `probes` table, and what the engine says at its end.
    """

    cp: int | None = None
    mate: int | None = None
    line: str | None = None
    fair_line: bool | None = None
    other_moves: str | None = None
    tablebase: str | None = None
    probes: tuple[tuple[str, Eval], ...] = ()


@dataclass(frozen=True)
class Card:
    """An entry of a tab, as in a run's `cards`. Lines and squares are lists."""

    tab: str
    motif: str | None
    cause: str | None
    points: int | None
    punished: bool
    default_view: bool
    confirmed: bool
    minor: bool
    sentence: str
    why: str
    better: str | None
    fen: str
    played_move: str
    best_line: list[str]
    reply_line: list[str]
    other_moves: list[str]
    motif_actor: str | None
    motif_targets: list[str]


@dataclass(frozen=True)
class Verdict:
    """One move, as in a run's `moves`, with its cards."""

    ply: int
    color: str
    san: str
    win_before: float | None
    win_after: float | None
    mark: str | None
    rule: str | None
    reason: str | None
    cards: list[Card]


@dataclass(frozen=True)
class Classification:
    """A verdict for each move, and both accuracies from 0 to 100."""

    moves: list[Verdict]
    white_accuracy: float | None
    black_accuracy: float | None


def classify(
    pgn: str,
    evals: Sequence[Eval] | None = None,
    rules: Mapping[str, object] | Path | str | None = None,
) -> Classification:
    """Marks each move of a game and puts it on the tabs, as `koga classify` does.

    `evals` has one entry for the start and one for the position after each move; without it, those
    in the PGN are used. `rules` are changes to the defaults, such as `{"enough_points": 3}`, or the
    `Path` of a rules file, or its text.
    """
    result = json.loads(_koga.classify(pgn, evals, _as_toml(rules)))
    moves = [
        Verdict(**{**move, "cards": [Card(**card) for card in move["cards"]]})
        for move in result.pop("moves")
    ]
    return Classification(moves, **result)


def _as_toml(rules: Mapping[str, object] | Path | str | None) -> str:
    if isinstance(rules, Path):
        return rules.read_text(encoding="utf-8-sig")
    if isinstance(rules, str):
        return rules
    # Numbers, truth values, texts and lists of them are written alike in JSON and TOML.
    return "".join(f"{json.dumps(key)} = {json.dumps(own)}\n" for key, own in (rules or {}).items())
