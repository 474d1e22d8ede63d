"""A second engine's opinion of a position, and of the material that a line wins.

It shares no code with koga. Wherever the side that loses material is to move, it asks the engine
for the best few moves, and counts the material along the line of each sound one.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chess
import chess.engine

POINTS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
WINDOW = 4
READ_ON = 12
# The nodes for a position's score, and those for the comparison of its best few moves.
SCORE_NODES = 400_000
DEFENCE_NODES = 100_000
LINES = 4
# A mate in N scores this less N.
MATE = 100_000

# A score for the side to move, and its line in UCI.
Choice = tuple[int, list[str]]


def taken(board: chess.Board, move: chess.Move) -> int:
    """The points that a move wins on the spot."""
    victim = chess.PAWN if board.is_en_passant(move) else board.piece_type_at(move.to_square)
    captured = POINTS[victim] if victim and board.is_capture(move) else 0
    return captured + (POINTS[move.promotion] - 1 if move.promotion else 0)


def count(start: chess.Board, line: list[str]) -> tuple[int, int]:
    """What the side to move wins up to a quiet move past the window, and in how many plies."""
    board, gain, plies = start.copy(stack=False), 0, 0
    for move in map(chess.Move.from_uci, line[: WINDOW + READ_ON]):
        is_forcing = board.is_capture(move) or board.is_check() or board.gives_check(move)
        if plies >= WINDOW and not is_forcing:
            break
        gain += taken(board, move) * (1 if board.turn == start.turn else -1)
        board.push(move)
        plies += 1
    return gain, plies


def is_sound(score: int, best: int) -> bool:
    if max(abs(score), abs(best)) > MATE / 2:
        return score >= best or score > MATE / 2
    return best - score <= 50 + abs(best) / 10


@dataclass(frozen=True)
class SecondEngine:
    engine: chess.engine.SimpleEngine
    known: dict[str, list[Choice]]
    log: TextIO

    def search(self, board: chess.Board, nodes: int, lines: int) -> list[Choice]:
        """Each search starts with an empty hash table, so it does not depend on the others."""
        if (key := f"{board.fen()} {nodes} {lines}") not in self.known:
            limit = chess.engine.Limit(nodes=nodes)
            start = chess.Board(board.fen())
            found = self.engine.analyse(start, limit, multipv=lines, game=object())
            self.known[key] = [
                (info["score"].relative.score(mate_score=MATE), [m.uci() for m in info["pv"]])
                for info in found
            ]
            print(json.dumps([key, self.known[key]]), file=self.log, flush=True)
        return self.known[key]

    def best(self, board: chess.Board) -> tuple[int, str | None]:
        """The score for the side to move, and its best move."""
        if board.is_game_over():
            return (-MATE if board.is_checkmate() else 0), None
        score, line = self.search(board, SCORE_NODES, 1)[0]
        return score, line[0]

    def choices(self, board: chess.Board) -> list[Choice]:
        return self.search(board, DEFENCE_NODES, LINES)

    def whole(self, start: chess.Board, line: list[str]) -> list[str]:
        """The line, continued until it is long enough to be counted."""
        while count(start, line)[1] == len(line) < WINDOW + READ_ON:
            end = after(start, line)
            if end.is_game_over():
                break
            line = line + self.choices(end)[0][1]
        return line

    def least_gain(self, start: chess.Board, line: list[str]) -> tuple[int, list[str]]:
        """The least that the side to move wins against a sound defence to `line`, and that line."""
        line = self.whole(start, line)
        gain, plies = count(start, line)
        results = [(gain, line)]
        for ply in range(1, plies, 2):
            board = after(start, line[:ply])
            choices = self.choices(board) if board.legal_moves.count() > 1 else []
            best = max((score for score, _ in choices), default=0)
            for score, rest in choices:
                if is_sound(score, best) and rest[0] != line[ply]:
                    other = self.whole(start, line[:ply] + rest)
                    results.append((count(start, other)[0], other))
        return min(results, key=lambda result: result[0])

    def wins(self, start: chess.Board, line: list[str], ply: int, points: int) -> bool:
        """Whether the side to move wins `points` if both choose sound moves from `ply` on."""
        line = self.whole(start, line)
        gain, plies = count(start, line)
        if ply >= min(plies, WINDOW + 2):
            return gain >= points
        choices = self.choices(after(start, line[:ply]))
        best = max(score for score, _ in choices)
        sound = [rest for score, rest in choices if is_sound(score, best) and rest[0] != line[ply]]
        lines = [line, *(line[:ply] + rest for rest in sound)]
        results = (self.wins(start, own, ply + 1, points) for own in lines)
        return all(results) if ply % 2 else any(results)


def after(start: chess.Board, line: list[str]) -> chess.Board:
    board = start.copy(stack=False)
    for move in line:
        board.push_uci(move)
    return board


@contextmanager
def second_engine(program: Path, folder: Path) -> Iterator[SecondEngine]:
    """Its answers are kept in `folder`, and not searched for again."""
    with (
        chess.engine.SimpleEngine.popen_uci(str(program)) as engine,
        (folder / f"{engine.id['name']}.jsonl").open("a+", encoding="utf-8") as log,
    ):
        log.seek(0)
        yield SecondEngine(engine, dict(map(json.loads, log)), log)
