"""Holds each pipeline's cards against a reference at 2,000,000 nodes, and one reference against
another. A card stands when the reference has a card for that move on that tab, in the default view.

A reference takes about two core-minutes a game, so --reference keeps both and goes on from them.
"""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

import sample
from harness import Koga, arguments
from sample import Agreement, Move, markdown

REFERENCE = ("--pipeline", str(Path(__file__).with_name("reference.toml")))
SECOND_REFERENCE = (*REFERENCE, "--nodes", "50000")
PIPELINES = ("standard", "flat", "fast", "review", "lines")
TABS = {"Blunders": "tab = 'blunders'", "Tactics": "tab = 'tactics'"}


@dataclass(frozen=True)
class Run:
    koga: Koga
    name: str

    @staticmethod
    def of(koga: Koga, *flags: str) -> Run:
        done = koga.run("analyze", *flags)
        koga.run("classify", "--name", done["analysis"], "--analysis", done["analysis"])
        return Run(koga, done["analysis"])

    def cards(self, where: str, games: set[str]) -> set[Move]:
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


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 40)
    parser.add_argument("--reference", type=Path, required=True, help="the references' dataset")
    parser.add_argument(
        "--dataset", type=Path, help="keep the pipelines' work here, and go on from it"
    )
    parser.add_argument(
        "--only", nargs="+", default=PIPELINES, help="pipelines, their files, or flat"
    )
    args = parser.parse_args()

    games = sample.chosen(args)
    ids = {game.headers["Site"].rsplit("/", 1)[-1] for game in games}
    with tempfile.TemporaryDirectory() as temporary:
        koga = Koga(args.koga.resolve(), args.dataset or Path(temporary) / "dataset")
        deep = Koga(koga.binary, args.reference)
        pgn = Koga(koga.binary, Path(temporary) / "dataset").file_of(games)
        for each in (koga, deep):
            each.run("import", pgn)
        reference = Run.of(deep, *REFERENCE)
        runs = {"second reference": Run.of(deep, *SECOND_REFERENCE)}
        for name in args.only:
            flags = ["--no-recheck"] if name == "flat" else ["--pipeline", name]
            runs[Path(name).stem] = Run.of(koga, *flags)

        titles = [
            "cards",
            "stand",
            "of the reference's",
            "F1",
            "confirmed",
            "stand",
            "of the reference's",
        ]
        for title, tab in TABS.items():
            print(
                f"\n{title}: the reference has {len(reference.cards(tab, ids))} cards in {len(ids)} games.\n"
            )
            rows = [row(name, run, reference, tab, ids) for name, run in runs.items()]
            print(markdown(["", *titles], rows))


if __name__ == "__main__":
    main()
