"""Tries every legal move in the positions of cards, and compares each verdict with a deep search.

The verdicts are a server's, with its engine and by the card's page alone. The exit code is 1 if a
figure misses its target.
"""

from __future__ import annotations

import argparse
import html
import json
import math
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import Request

import chess
from cards import rate
from common import sample
from common.defences import SecondEngine, after, second_engine
from common.harness import arguments, fresh
from common.sample import markdown

from pages import OPENER, Server, serving

DEEP_NODES = 1_000_000
# A move that this smaller search finds so many points worse than the best gets no deep one.
SCREEN_NODES = 30_000
SCREEN_POINTS = 15
FAR = 10
NEAR = 2
MOST_FALSE = 0.01
SOURCES = ("with the engine", "without it")

Card = dict[str, Any]


@dataclass(frozen=True)
class Tried:
    card_id: str
    # With the engine, and without it.
    answers: tuple[dict[str, Any], dict[str, Any]]
    # The points of win% by which the move is worse than the best one.
    loss: float
    seconds: float


def win_after(board: chess.Board, move: chess.Move, judge: SecondEngine, nodes: int) -> float:
    end = after(board, [move.uci()])
    if end.is_game_over():
        cp = 1000 if end.is_checkmate() else 0
    else:
        cp = max(-1000, min(1000, -judge.search(end, nodes, 1)[0][0]))
    return 100 / (1 + math.exp(-0.00368208 * cp))


def ask(server: Server, card: Card, san: str) -> tuple[dict[str, Any], float]:
    cost = card["win_before"] - card["win_after"]
    question = {"fen": card["fen"], "moves": [san], "best": card["best_san"], "cost": cost}
    headers = {"Content-Type": "application/json"}
    started = time.perf_counter()
    with OPENER.open(Request(server.url + "guess", json.dumps(question).encode(), headers)) as got:
        return json.load(got), time.perf_counter() - started


def try_all(server: Server, card: Card, judge: SecondEngine) -> Iterator[Tried]:
    """As on the page, the engine is asked only about a move that the card does not settle."""
    page = server.get(f"card/{card['card_id']}").decode()
    (turns,) = re.findall(r'data-turns="([^"]*)"', page)
    board, answers, seconds, wins = chess.Board(card["fen"]), {}, {}, {}
    for offered in json.loads(html.unescape(turns))[0]["moves"]:
        move, own = board.parse_san(offered["san"]), offered.get("answer")
        asked, seconds[move] = (own, 0.0) if own else ask(server, card, offered["san"])
        answers[move] = (asked, own or {"grade": "unchecked"})
        wins[move] = win_after(board, move, judge, SCREEN_NODES)
    choice = chess.Move.from_uci(judge.search(board, DEEP_NODES, 1)[0][1][0])
    best = win_after(board, choice, judge, DEEP_NODES)
    for move, (asked, _) in answers.items():
        if move == choice or asked["grade"] == "right" or best - wins[move] < SCREEN_POINTS:
            wins[move] = win_after(board, move, judge, DEEP_NODES)
            best = max(best, wins[move])
    for move, own in answers.items():
        yield Tried(card["card_id"], own, best - wins[move], seconds[move])


def report(tried: list[Tried]) -> bool:
    """Returns whether a target is missed."""
    rows, is_missed = [], False
    for i, source in enumerate(SOURCES):
        counts = Counter(own.answers[i]["grade"] for own in tried)
        false = [
            [own for own in tried if own.answers[i]["grade"] == "right" and own.loss > FAR],
            [own for own in tried if own.answers[i]["grade"] == "wrong" and own.loss <= NEAR],
        ]
        rows.append([source])
        for grade, moves in zip(("right", "wrong"), false, strict=True):
            rows[-1].append(rate(len(moves), counts[grade]))
            is_missed |= len(moves) >= MOST_FALSE * counts[grade]
            for own in moves:
                print(f"{source}: {own.card_id}, {own.loss:.1f} points: {own.answers[i]['text']}")
        near = sum(own.answers[i]["grade"] == "close" and own.loss <= NEAR for own in tried)
        rows[-1] += [f"{counts['close']} ({near})", str(counts["unchecked"])]
    titles = [f"{len(tried):,} moves", f"right, but over {FAR} worse", f"wrong, but within {NEAR}"]
    print(markdown([*titles, f"not best (within {NEAR})", "not checked"], rows))
    waits = sorted(own.seconds for own in tried if own.seconds)
    slow = waits[len(waits) * 95 // 100]
    print(f"The engine answers in {statistics.median(waits):.2f} s; 95% within {slow:.2f} s.")
    return is_missed


def positions(cards: list[Card], args: argparse.Namespace) -> list[Card]:
    """Cards that Practice would bring, one for each position."""
    usable = [c for c in cards if not c["minor"] and c["best_move"] not in (None, c["played_move"])]
    distinct = list({card["fen"]: card for card in usable}.values())
    if len(distinct) < args.positions:
        raise SystemExit(f"the games have only {len(distinct)} such positions; give more --games")
    return random.Random(0).sample(distinct, args.positions)


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 70)
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--judge", type=Path, required=True, help="the engine for the deep search")
    parser.add_argument("--keep", type=Path, help="a folder that keeps its answers between runs")
    args = parser.parse_args()
    with fresh(args.koga) as koga, tempfile.TemporaryDirectory() as folder:
        koga.run("run", koga.file_of(sample.chosen(args)), "--pipeline=fast")
        cards = [
            card for tab in ("blunders", "tactics") for card in koga.run("cards", tab)["cards"]
        ]
        with serving(koga) as server, second_engine(args.judge, args.keep or Path(folder)) as judge:
            tried = [own for card in positions(cards, args) for own in try_all(server, card, judge)]
    raise SystemExit(report(tried))


if __name__ == "__main__":
    main()
