"""Holds each pipeline's cards against a reference at 2,000,000 nodes, and one reference against
another. A card stands when the reference has a card for that move on that tab, in the default view.

A reference takes about three core-minutes a game, so --reference keeps both and goes on from them.
"""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

import chess.pgn
import sample
from harness import Koga, arguments
from sample import Agreement, Move, markdown

REFERENCE = Path(__file__).with_name("reference.toml")
PIPELINES = ("standard", "flat", "fast", "review", "lines")
TITLES = ["cards", "stand", "of the reference's", "F1", "confirmed", "stand", "of the reference's"]
TABS = {"Blunders": "tab = 'blunders'", "Tactics": "tab = 'tactics'"}


@dataclass(frozen=True)
class Run:
    koga: Koga
    name: str

    @staticmethod
    def of(koga: Koga, pgn: str, *flags: str) -> Run:
        koga.run("import", pgn)
        name = koga.run("analyze", *flags)["analysis"]
        koga.run("classify", "--name", name, "--analysis", name)
        return Run(koga, name)

    @staticmethod
    def reference(koga: Koga, pgn: str, *flags: str) -> Run:
        """It has a dataset to itself, so the games of an earlier koga count too."""
        koga.run("import", pgn)
        koga.run("analyze", "--pipeline", str(REFERENCE), *flags)
        koga.run("classify", "--evals", "koga")
        return Run(koga, "default")

    def cards(self, where: str, games: set[str]) -> set[Move]:
        covered = self.koga.table(f"runs/{self.name}/sides").select("game_id").fetchall()
        if lacking := games - {game for (game,) in covered}:
            raise SystemExit(f"{self.koga.dataset} lacks {len(lacking)} games; run this again")
        cards = self.koga.table(f"runs/{self.name}/cards").filter(f"default_view and {where}")
        return {
            (game, ply) for game, ply in cards.select("game_id, ply").fetchall() if game in games
        }


def row(name: str, run: Run, reference: Run, tab: str, games: set[str]) -> list[str]:
    expected = reference.cards(tab, games)
    every = Agreement.of(run.cards(tab, games), expected)
    confirmed = Agreement.of(run.cards(f"{tab} and confirmed", games), expected)
    cells = [
        name,
        str(every.found),
        *(f"{x:.2f}" for x in (every.precision, every.recall, every.f1)),
    ]
    return [*cells, str(confirmed.found), f"{confirmed.precision:.2f}", f"{confirmed.recall:.2f}"]


def ids(games: list[chess.pgn.Game]) -> set[str]:
    return {game.headers["Site"].rsplit("/", 1)[-1] for game in games}


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 40)
    parser.add_argument("--reference", type=Path, required=True, help="the references' folder")
    parser.add_argument("--second", type=int, help="make the second reference of N games only")
    parser.add_argument("--dataset", type=Path, help="keep the pipelines' work, and go on from it")
    parser.add_argument("--only", nargs="+", default=PIPELINES, help="pipelines, files, or flat")
    args = parser.parse_args()

    games = sample.chosen(args)
    few = games[: args.second]
    args.reference.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Koga(args.koga.resolve(), Path(temporary) / "dataset")
        koga = Koga(scratch.binary, args.dataset or scratch.dataset)
        first, second = (Koga(koga.binary, args.reference / name) for name in ("first", "second"))
        # Another first pass leaves another hash table, and so other lines.
        other = Run.reference(second, scratch.file_of(few), "--nodes", "50000")
        pgn = scratch.file_of(games)
        reference = Run.reference(first, pgn)
        runs = [(f"second reference, {len(few)} games", other, ids(few))]
        for name in args.only:
            flags = ["--no-recheck"] if name == "flat" else ["--pipeline", name]
            runs.append((Path(name).stem, Run.of(koga, pgn, *flags), ids(games)))

        for title, tab in TABS.items():
            cards = len(reference.cards(tab, ids(games)))
            print(f"\n{title}: the reference has {cards} cards in {len(games)} games.\n")
            rows = [row(name, run, reference, tab, own) for name, run, own in runs]
            print(markdown(["", *TITLES], rows))


if __name__ == "__main__":
    main()
