"""Has a second engine test the material that the cards name.

A claim falls when a sound defence loses nothing, or at least 2 points less than the card says. A
card is founded when every sound defence loses enough for a card. With --baseline, an earlier koga
is measured on the same games. If it has no `points`, its cards claim all that the rules counted.
"""

from __future__ import annotations

import math
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
import sample
from defences import WINDOW, SecondEngine, after, count, second_engine, taken
from harness import Koga, arguments
from sample import markdown

LOSSES = ("hung_piece", "lost_material")
MISSES = ("missed_recapture", "free_piece", "missed_tactic")
TITLES = [
    "",
    "tab",
    "cards",
    "with a cause",
    "claims",
    "fall",
    "confirmed claims",
    "fall",
    "founded",
]

Row = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    card: Row
    # None if the card names no material.
    falls: bool | None
    is_founded: bool
    # The least that a sound defence loses, and that defence.
    least: int
    defence: str


def line_of(card: Row, column: str) -> list[str]:
    return str(card[column] or "").split()


def least_won(card: Row, is_loss: bool, judge: SecondEngine) -> tuple[int, str]:
    """What the move loses at least, or what the best move wins at least."""
    board, played = chess.Board(card["fen"]), chess.Move.from_uci(card["played_move"])
    start = after(board, [played.uci()]) if is_loss else board
    gain, line = judge.least_gain(start, line_of(card, "reply_line" if is_loss else "best_line"))
    # A Tactics card does not hold a recapture against the tactic that it allows.
    is_net = is_loss and (card["tab"] == "blunders" or not card["is_recapture"])
    words = start.variation_san([chess.Move.from_uci(move) for move in line[:8]])
    return gain - (taken(board, played) if is_net else 0), words


def claimed(card: Row) -> int | None:
    if "points" in card:
        return None if card["points"] is None else int(card["points"])
    is_material = card["tab"] == "tactics" or card["reason"] in LOSSES + MISSES
    if card["motif"] == "checkmate" or not is_material:
        return None
    if card["punished"]:
        return int(card["lost"]) if card["tab"] == "blunders" else None
    return count(chess.Board(card["fen"]), line_of(card, "best_line")[:WINDOW])[0] or None


def examine(card: Row, judge: SecondEngine) -> Finding:
    is_founded = False
    is_blunder = card["tab"] == "blunders"
    is_loss = card["reason"] in LOSSES if is_blunder else card["punished"]
    is_material = card["reason"] in LOSSES + MISSES if is_blunder else True
    if is_material and card["mate_after" if is_loss else "mate_before"] is None:
        board = chess.Board(card["fen"])
        pieces = chess.popcount(board.occupied & ~board.pawns & ~board.kings)
        is_founded = least_won(card, is_loss, judge)[0] >= (2 if is_blunder and pieces > 6 else 1)
    if (points := claimed(card)) is None:
        return Finding(card, None, is_founded, 0, "")
    least, defence = least_won(card, card["punished"], judge)
    return Finding(card, least <= max(0, points - 2), is_founded, least, defence)


def cards_of(koga: Koga, pgn: str, pipeline: str) -> list[Row]:
    koga.run("import", pgn)
    koga.run("analyze", "--pipeline", pipeline)
    koga.run("classify", "--evals", "koga", "--replace")
    moves = koga.table("runs/default/moves").select("game_id, ply, san").fetchall()
    sans = {(game, ply): san.rstrip("+#") for game, ply, san in moves}
    table = koga.table("runs/default/cards").filter("default_view").order("game_id, ply, tab")
    cards = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
    for card in cards:
        own, previous = (sans.get((card["game_id"], card["ply"] - back), "") for back in (0, 1))
        card["is_recapture"] = "x" in previous and own[-2:] == previous[-2:]
    return cards


def rate(part: int, whole: int) -> str:
    """A share with Wilson's 95% interval."""
    if not whole:
        return "-"
    z, share = 1.96, part / whole
    centre = (share + z**2 / (2 * whole)) / (1 + z**2 / whole)
    half = z * math.sqrt(share * (1 - share) / whole + z**2 / (4 * whole**2)) / (1 + z**2 / whole)
    return f"{share:.1%} ({max(centre - half, 0):.0%} to {centre + half:.0%})"


def cells(findings: list[Finding]) -> list[str]:
    claims = [f for f in findings if f.falls is not None]
    confirmed = [f for f in claims if f.card["confirmed"]]
    explained = sum(bool(f.card["motif"] or f.card.get("cause")) for f in findings)
    row = [str(len(findings)), rate(explained, len(findings))]
    for group in (claims, confirmed):
        row += [str(len(group)), rate(sum(bool(f.falls) for f in group), len(group))]
    return [*row, str(sum(f.is_founded for f in findings))]


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 40)
    parser.add_argument("--judge", type=Path, required=True, help="another version of Stockfish")
    parser.add_argument("--pipeline", default="fast", help="a name or a file (default fast)")
    parser.add_argument("--baseline", type=Path, help="an earlier koga to measure too")
    parser.add_argument("--keep", type=Path, help="keep the work in this folder, and go on from it")
    parser.add_argument("--list", action="store_true", help="print each claim that falls")
    args = parser.parse_args()

    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        binaries = {"baseline": args.baseline, "koga": args.koga}
        for name, binary in ((name, path) for name, path in binaries.items() if path):
            koga = Koga(binary.resolve(), folder / f"{name}-{Path(args.pipeline).stem}")
            cards = cards_of(koga, koga.file_of(sample.chosen(args)), args.pipeline)
            with second_engine(args.judge, folder) as judge:
                findings = [examine(card, judge) for card in cards]
            for tab in ("blunders", "tactics"):
                rows.append([name, tab, *cells([f for f in findings if f.card["tab"] == tab])])
            for f in findings if args.list and name == "koga" else []:
                if f.falls:
                    place = f"{f.card['game_id']}#{f.card['ply']} {f.card['tab']}"
                    print(f"{place}: {f.card['sentence']}\n    {f.least} after {f.defence}")
    print(markdown(TITLES, rows))


if __name__ == "__main__":
    main()
