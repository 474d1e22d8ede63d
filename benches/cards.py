"""Has another version of Stockfish check the cards, and counts the cards that go missing.

docs/figures.md describes the tests. With --baseline, another koga is measured on the same games.
"""

from __future__ import annotations

import argparse
import math
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

import chess.pgn
from common import sample
from common.checks import NAMES, Card, better_defence, failures
from common.defences import SecondEngine, second_engine
from common.harness import Koga, arguments
from common.sample import Agreement, Move, markdown

MINOR_COST = 5.0


@dataclass(frozen=True)
class Finding:
    card: Card
    failures: dict[str, str]
    # A defence against which the material that the card names is not won, and whether that is so
    # against the winner's best try too.
    defence: tuple[str, bool] | None


def cards_of(koga: Koga, games: list[chess.pgn.Game], *analyze: str) -> list[Card]:
    koga.run("import", koga.file_of(games))
    koga.run("analyze", *analyze)
    koga.run("classify", "--evals", "koga", "--replace")
    table = koga.table("runs/default/cards").filter("default_view").order("game_id, ply, tab")
    return [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]


def examine(card: Card, judge: SecondEngine) -> Finding:
    defence = None if card["points"] is None else better_defence(card, judge)
    return Finding(card, failures(card, judge), defence)


def rate(part: int, whole: int) -> str:
    """A count, and its share with Wilson's 95% interval."""
    if not whole:
        return "-"
    z, share = 1.96, part / whole
    centre = (share + z**2 / (2 * whole)) / (1 + z**2 / whole)
    half = z * math.sqrt(share * (1 - share) / whole + z**2 / (4 * whole**2)) / (1 + z**2 / whole)
    return f"{part} of {whole}, {share:.1%} ({max(centre - half, 0):.1%} to {centre + half:.1%})"


def summary(findings: list[Finding]) -> dict[str, str]:
    def failing(group: list[Finding]) -> str:
        return rate(sum(bool(f.failures) for f in group), len(group))

    claims = [f.defence for f in findings if f.card["points"] is not None]
    confirmed = [f for f in findings if f.card["confirmed"]]
    causes = [bool(f.card["cause"]) for f in findings if f.card["tab"] == "blunders"]
    return {
        "cards that pass": str(sum(not f.failures for f in findings)),
        "cards that fail": failing(findings),
        **{name: str(sum(name in f.failures for f in findings)) for name in NAMES},
        "confirmed cards that fail": failing(confirmed),
        "material claims that fall": rate(sum(bool(own and own[1]) for own in claims), len(claims)),
        "the same, if the winner plays the engine's line": rate(
            sum(map(bool, claims)), len(claims)
        ),
        "Blunders cards with a cause": rate(sum(causes), len(causes)),
        "median words": str(statistics.median(len(f.card["sentence"].split()) for f in findings)),
    }


def major_blunders(cards: list[Card], games: set[str]) -> set[Move]:
    """The Blunders cards of these games that are not minor."""
    own = (card for card in cards if card["tab"] == "blunders" and card["game_id"] in games)
    major = (card for card in own if card["cost"] >= MINOR_COST or card["cause"] == "checkmate")
    return {(card["game_id"], card["ply"]) for card in major}


def marks_f1(koga: Koga) -> float:
    """How well the mistakes and blunders agree with those by Lichess's evals."""
    koga.run("classify", "--name", "lichess", "--evals", "lichess")
    errors = (
        koga.table(f"runs/{run}/moves").filter("mark in ('mistake', 'blunder')")
        for run in ("default", "lichess")
    )
    return Agreement.of(*(set(own.select("game_id, ply").fetchall()) for own in errors)).f1


def game_ids(koga: Koga) -> set[str]:
    return {game for (game,) in koga.table("games").select("game_id").fetchall()}


def measure(name: str, binary: Path, folder: Path, args: argparse.Namespace) -> dict[str, str]:
    def dataset(label: str) -> Koga:
        return Koga(binary.resolve(), folder / f"{name}-{label}")

    games, label = sample.chosen(args), Path(args.pipeline).stem
    cards = cards_of(dataset(label), games, "--pipeline", args.pipeline)
    with second_engine(args.judge, folder) as judge:
        findings = [examine(card, judge) for card in cards]
    for f in findings if args.list else []:
        if f.failures or f.defence:
            place = f"{name} {f.card['game_id']}#{f.card['ply']} {f.card['tab']}"
            scores = f"{f.card['cp_before']} to {f.card['cp_after']}"
            print(f"{place} ({scores}): {f.card['sentence']}\n    {f.failures} {f.defence or ''}")
    figures = {**summary(findings), "F1 on marks": f"{marks_f1(dataset(label)):.3f}"}
    if args.agree:
        other = dataset(f"{label}-judge")
        flags = ("--pipeline", args.pipeline, "--engine", str(args.judge.resolve()))
        theirs = cards_of(other, games[: args.agree], *flags)
        ours, expected = (major_blunders(side, game_ids(other)) for side in (cards, theirs))
        figures["F1 of the two engines"] = f"{Agreement.of(ours, expected).f1:.3f}"
    if args.deep:
        # Both are held against the cards of today's `deep`.
        deep = Koga(args.koga.resolve(), folder / "deep")
        reference = cards_of(deep, games[: args.deep], "--pipeline", "deep")
        wanted = {(card["game_id"], card["ply"], card["tab"]) for card in reference}
        missing = wanted - {(card["game_id"], card["ply"], card["tab"]) for card in cards}
        figures["`deep`'s cards that are missing"] = rate(len(missing), len(wanted))
    return figures


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 240)
    parser.add_argument("--judge", type=Path, required=True, help="another version of Stockfish")
    parser.add_argument("--pipeline", default="fast", help="a name or a file (default fast)")
    parser.add_argument("--baseline", type=Path, help="another koga to measure too")
    parser.add_argument("--agree", type=int, help="also analyse the first N games with the judge")
    parser.add_argument("--deep", type=int, help="also analyse the first N games with `deep`")
    parser.add_argument("--keep", type=Path, help="keep the work in this folder, and go on from it")
    parser.add_argument("--list", action="store_true", help="print each card that fails")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        binaries = {"baseline": args.baseline, "koga": args.koga}
        columns = {
            name: measure(name, path, folder, args) for name, path in binaries.items() if path
        }
    rows = [[key, *(column[key] for column in columns.values())] for key in columns["koga"]]
    print(markdown(["", *columns], rows))


if __name__ == "__main__":
    main()
