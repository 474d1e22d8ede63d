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
import sample
from checks import NAMES, Card, better_defence, failures
from defences import SecondEngine, second_engine
from harness import Koga, arguments
from sample import Agreement, Move, markdown

MINOR_COST = 5.0


@dataclass(frozen=True)
class Finding:
    card: Card
    failures: dict[str, str]
    # A defence against which the material that the card names is not won.
    defence: str | None


def cards_of(koga: Koga, games: list[chess.pgn.Game], *analyze: str) -> list[Card]:
    koga.run("import", koga.file_of(games))
    koga.run("analyze", *analyze)
    koga.run("classify", "--evals", "koga", "--replace")
    moves = koga.table("runs/default/moves").select("game_id, ply, san").fetchall()
    sans = {(game, ply): san.rstrip("+#") for game, ply, san in moves}
    table = koga.table("runs/default/cards").filter("default_view").order("game_id, ply, tab")
    cards = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
    for card in cards:
        own, previous = (sans.get((card["game_id"], card["ply"] - back), "") for back in (0, 1))
        card["is_recapture"] = "x" in previous and own[-2:] == previous[-2:]
    return cards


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

    def falling(group: list[Finding]) -> str:
        claims = [f for f in group if f.card["points"] is not None]
        return rate(sum(f.defence is not None for f in claims), len(claims))

    confirmed = [f for f in findings if f.card["confirmed"]]
    causes = [bool(f.card["cause"]) for f in findings if f.card["tab"] == "blunders"]
    return {
        "cards that pass": str(sum(not f.failures for f in findings)),
        "cards that fail": failing(findings),
        **{name: str(sum(name in f.failures for f in findings)) for name in NAMES},
        "confirmed cards that fail": failing(confirmed),
        "material claims that fall": falling(findings),
        "Blunders cards with a cause": rate(sum(causes), len(causes)),
        "median words": str(statistics.median(len(f.card["sentence"].split()) for f in findings)),
    }


def blunders(cards: list[Card], games: set[str]) -> tuple[set[Move], set[Move]]:
    """The Blunders cards of these games, and those of them that are not minor."""
    own = [card for card in cards if card["tab"] == "blunders" and card["game_id"] in games]
    major = [card for card in own if card["cost"] >= MINOR_COST or card["cause"] == "checkmate"]
    return {(c["game_id"], c["ply"]) for c in own}, {(c["game_id"], c["ply"]) for c in major}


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
    figures = summary(findings)
    if args.agree:
        other = dataset(f"{label}-judge")
        flags = ("--pipeline", args.pipeline, "--engine", str(args.judge.resolve()))
        theirs = cards_of(other, games[: args.agree], *flags)
        ours, expected = (blunders(side, game_ids(other))[1] for side in (cards, theirs))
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
