"""Measures what each way of analysing costs, and how far it agrees with Lichess's stored evals.

The games are dealt into rounds. In each round every way of analysing takes its turn on the same
games, so that a change in the machine's speed falls on all alike. CPU time includes the engines.
"""

from __future__ import annotations

import argparse
import json
import resource
import shutil
import sys
import tempfile
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import chess.pgn
from common import harness, sample, savings
from common.harness import Koga, arguments
from common.savings import FLAT, Measurement
from common.verdicts import Verdicts

USUAL = (f"{FLAT}6000", f"{FLAT}25000", f"{FLAT}100000", "fast")
ROUND_GAMES = 25


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Turn:
    """One way of analysing, on one engine and the games of one round."""

    koga: Koga
    engine: Path
    games: list[chess.pgn.Game]

    def measure(self, name: str) -> Measurement:
        self.koga.run("import", self.koga.file_of(self.games))
        analysis, cpu, nodes, own = self.pipeline(name)
        tallies = own.tallies(Verdicts.of(self.koga, "lichess", "--evals", "lichess"))
        positions = sum(len(list(game.mainline_moves())) + 1 for game in self.games)
        return Measurement(analysis, cpu, nodes, positions, tallies)

    def pipeline(self, name: str) -> tuple[str, float, int, Verdicts]:
        flags = [name]
        if name.startswith(FLAT):
            flags = [str(Path(__file__).with_name("flat.toml")), "--nodes", name.removeprefix(FLAT)]
        flags += ["--engine", str(self.engine), "--workers", "1"]
        before = children_cpu()
        done = self.koga.run("analyze", "--pipeline", *flags)
        cpu = children_cpu() - before
        if done["analysed"] != len(self.games):
            sys.exit(f"{name} analysed only {done['analysed']} of {len(self.games)} games")
        verdicts = Verdicts.of(self.koga, "own", "--analysis", done["analysis"])
        return done["analysis"], cpu, done["nodes"], verdicts


def kept_or_measured(turn: Turn, name: str) -> Measurement:
    folder = turn.koga.dataset.parent
    figures = folder / "figures.json"
    if not figures.exists():
        # A turn that was interrupted starts again, since its CPU time is lost.
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        figures.write_text(json.dumps(asdict(turn.measure(name))))
    kept = Measurement(**json.loads(figures.read_text()))
    if set(kept.games) != {game.headers["Site"].rpartition("/")[2] for game in turn.games}:
        sys.exit(f"{folder} holds other games; give --keep a new folder")
    return kept


def chosen(args: argparse.Namespace) -> list[chess.pgn.Game]:
    games = sample.chosen(args)
    if args.then:
        more = filter(sample.qualifies, harness.games(args.then))
        games += islice(more, args.games - len(games))
    return games


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 250)
    parser.add_argument("--then", type=Path, help="a file to go on with, if the first runs out")
    names = f"{FLAT}NODES, pipelines, pipeline files"
    parser.add_argument("--only", nargs="+", default=USUAL, help=f"any of: {names}")
    usual = Path(shutil.which("stockfish") or "/usr/games/stockfish")
    parser.add_argument("--engine", type=Path, nargs="+", default=[usual], help=f"default {usual}")
    parser.add_argument("--plot", type=Path, help="write the plot to this SVG or PNG file")
    parser.add_argument(
        "--keep",
        type=Path,
        help="keep each turn in this folder, as ENGINE/NAME/ROUND, and reuse those that are there",
    )
    args = parser.parse_args()

    games = chosen(args)
    rounds = [games[start : start + ROUND_GAMES] for start in range(0, len(games), ROUND_GAMES)]
    results: dict[str, dict[str, Measurement]] = {engine.name: {} for engine in args.engine}
    with tempfile.TemporaryDirectory() as temporary:
        for number, own in enumerate(rounds, 1):
            for engine in args.engine:
                for name in args.only:
                    label, sums = Path(name).stem, results[engine.name]
                    folder = (args.keep or Path(temporary)) / engine.name / label / str(number)
                    turn = Turn(Koga(args.koga.resolve(), folder / "dataset"), engine, own)
                    measured = kept_or_measured(turn, name)
                    sums[label] = sums[label] + measured if label in sums else measured

    for engine_name, sums in results.items():
        print(f"{engine_name}: {savings.report(sums)}\n")
    if args.plot:
        savings.plot(results, args.plot)


if __name__ == "__main__":
    main()
