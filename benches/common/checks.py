"""Tests of one card by a second engine. They share no code with koga's own proof."""

from __future__ import annotations

import math
import re
from typing import Any

import chess
from common.defences import MATE, SecondEngine, after, count, taken

NO_DROP_CP = 50
UNSAID_MATE_MOVES = 7
WORSE_REPLY_CP = 150
WORSE_OTHER_MOVE = 12.0
VAGUE = re.compile("wins material|to come")
NAMES = ("vague words", "no drop", "mate unsaid", "bad reply", "bad other move")

Card = dict[str, Any]


def line_of(card: Card, column: str) -> list[str]:
    return str(card[column] or "").split()


def capped(score: int) -> int:
    """As on Lichess, a mate counts as ten pawns and nothing counts as more."""
    return max(-1000, min(1000, score))


def win_chance(score: int) -> float:
    return 100 / (1 + math.exp(-0.00368208 * capped(score)))


def failures(card: Card, judge: SecondEngine) -> dict[str, str]:
    """The tests of NAMES that the card fails, each with what the engine found."""
    board = chess.Board(card["fen"])
    played = after(board, [card["played_move"]])
    (best, best_move), (reply, reply_move) = judge.best(board), judge.best(played)
    kept, found = -reply, {}
    if VAGUE.search(card["sentence"]):
        found["vague words"] = ""
    keeps_mate, was_mated = kept > MATE / 2, best < -MATE / 2
    if best - kept < NO_DROP_CP or keeps_mate or was_mated:
        found["no drop"] = f"{best} to {kept}"
    short = MATE - UNSAID_MATE_MOVES
    is_mate = (best >= short and not keeps_mate) or reply >= short
    if is_mate and not re.search(r"\b(check)?mates?\b|#", card["sentence"]):
        found["mate unsaid"] = f"{best} to {kept}"
    for move in line_of(card, "reply_line")[:1] if card["punished"] else []:
        score = reply if move == reply_move else -judge.best(after(played, [move]))[0]
        if capped(reply) - capped(score) >= WORSE_REPLY_CP:
            found["bad reply"] = f"{move} {score}, {reply_move} {reply}"
    for move in line_of(card, "other_moves"):
        score = best if move == best_move else -judge.best(after(board, [move]))[0]
        if win_chance(best) - win_chance(score) > WORSE_OTHER_MOVE:
            found["bad other move"] = f"{move} {score}, {best_move} {best}"
    return found


def better_defence(card: Card, judge: SecondEngine) -> tuple[str, bool] | None:
    """A sound defence whose line loses nothing, or 2 points less than the card says.

    Also whether some defence still does so when the winner too may choose among its sound moves.
    """
    board, played = chess.Board(card["fen"]), chess.Move.from_uci(card["played_move"])
    is_loss = card["punished"]
    start = after(board, [played.uci()]) if is_loss else board
    own = line_of(card, "reply_line" if is_loss else "best_line")
    # Where both moves take one piece, a card may name the whole loss that follows.
    is_shared = line_of(card, "best_line")[:1] != [] and card["best_line"][2:4] == played.uci()[2:4]
    is_whole = (
        is_shared
        and own[0][2:4] != played.uci()[2:4]
        and count(start, own)[0] <= taken(board, played)
    )
    is_net = is_loss and not is_whole
    needed = max(1, card["points"] - 1) + (taken(board, played) if is_net else 0)
    gain, line = judge.least_gain(start, own)
    if gain >= needed:
        return None
    moves = start.variation_san([chess.Move.from_uci(move) for move in line[:8]])
    return f"{gain} after {moves}", not judge.wins(start, own, 1, needed)
