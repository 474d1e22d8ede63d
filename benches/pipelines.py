"""Measures what each way of analysing costs, and how far it agrees with Lichess's stored evals.

They run one after another on the same games, engine and number of processes. CPU time includes the
engines. koga's default rules then mark the evals of all of them, and Lichess's.
"""

from __future__ import annotations

import json
import os
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import chess.pgn
import contenders
import sample
from harness import Koga, arguments
from sample import Agreement, Move, markdown

BASELINE = "python-chess"
FLAT = "flat"
ALL = (BASELINE, "pgn-postmortem", FLAT, "standard", "fast", "review")


@dataclass(frozen=True)
class Verdicts:
    mistakes: set[Move]
    big_drops: set[Move]
    inaccuracies: set[Move]
    accuracy: dict[tuple[str, str], float]

    @staticmethod
    def of(koga: Koga, run: str, *flags: str) -> Verdicts:
        koga.run("classify", "--name", run, *flags)
        sides = koga.table(f"runs/{run}/sides").select("game_id, color, accuracy").fetchall()

        def moves(where: str) -> set[Move]:
            return set(
                koga.table(f"runs/{run}/moves").filter(where).select("game_id, ply").fetchall()
            )

        return Verdicts(
            mistakes=moves("mark in ('mistake', 'blunder')"),
            big_drops=moves("win_before - win_after >= 30"),
            inaccuracies=moves("mark in ('inaccuracy', 'mistake', 'blunder')"),
            accuracy={(game, color): accuracy for game, color, accuracy in sides},
        )


@dataclass(frozen=True)
class Result:
    name: str
    cpu_seconds: float
    nodes: int
    precision: float
    recall: float
    f1: float
    f1_big_drops: float
    f1_inaccuracies: float
    accuracy_error: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Bench:
    koga: Koga
    engine: Path
    workers: int
    # The games without their comments.
    bare: Path
    positions: int
    lichess: Verdicts

    def pipeline(self, name: str, *flags: str) -> Result:
        own = ["--engine", str(self.engine), "--workers", str(self.workers)]
        before = children_cpu()
        done = self.koga.run("analyze", *flags, *own)
        cpu = children_cpu() - before
        if done["done_before"] or done["failed"]:
            raise SystemExit(f"{name} did not search every game; use a new folder for --keep")
        verdicts = Verdicts.of(self.koga, done["analysis"], "--analysis", done["analysis"])
        return self.result(name, cpu, done["nodes"], verdicts)

    def other(self, name: str, command: Callable[[Path, Path, Path, int], list[str]]) -> Result:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            (out := folder / "out").mkdir()
            engine = contenders.overheard(self.engine, folder)
            words = command(self.bare, out, engine, self.workers)
            before = children_cpu()
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
            cpu = children_cpu() - before
            # The games keep their Lichess addresses, so koga takes these evals for Lichess's.
            judge = Koga(self.koga.binary, folder / "dataset")
            judge.run("import", str(out))
            verdicts = Verdicts.of(judge, "default", "--evals", "lichess")
            return self.result(name, cpu, contenders.overheard_nodes(folder), verdicts)

    def result(self, name: str, cpu: float, nodes: int, own: Verdicts) -> Result:
        theirs = self.lichess
        mistakes = Agreement.of(own.mistakes, theirs.mistakes)
        errors = [abs(own.accuracy[side] - accuracy) for side, accuracy in theirs.accuracy.items()]
        return Result(
            name=name,
            cpu_seconds=cpu,
            nodes=round(nodes / self.positions),
            precision=mistakes.precision,
            recall=mistakes.recall,
            f1=mistakes.f1,
            f1_big_drops=Agreement.of(own.big_drops, theirs.big_drops).f1,
            f1_inaccuracies=Agreement.of(own.inaccuracies, theirs.inaccuracies).f1,
            accuracy_error=sum(errors) / len(errors),
        )

    def measure(self, name: str, depth: int) -> Result:
        if name == BASELINE:
            return self.other(name, contenders.loop)
        if name == "pgn-postmortem":
            return self.other(name, partial(contenders.postmortem, depth=depth))
        if name == FLAT:
            return self.pipeline(name, "--pipeline", str(Path(__file__).with_name("flat.toml")))
        return self.pipeline(Path(name).stem, "--pipeline", name)


def base(results: list[Result]) -> Result:
    return next((r for r in results if r.name == BASELINE), results[0])


def print_table(results: list[Result]) -> None:
    cost = ["CPU, s", f"against {base(results).name}", "nodes a position"]
    agreement = ["precision", "recall", "F1", "F1, big drops", "F1, with inaccuracies"]
    rows = []
    for r in results:
        shares = (r.precision, r.recall, r.f1, r.f1_big_drops, r.f1_inaccuracies)
        ratio = r.cpu_seconds / base(results).cpu_seconds
        own = [r.name, f"{r.cpu_seconds:.0f}", f"{ratio:.2f}", f"{r.nodes:,}"]
        rows.append([*own, *(f"{share:.3f}" for share in shares), f"{r.accuracy_error:.1f}"])
    print(markdown(["", *cost, *agreement, "error in accuracy"], rows))


def plot(results: list[Result], games: int, path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "koga"})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for r in results:
        ours = r.name not in (BASELINE, "pgn-postmortem")
        point = (r.cpu_seconds / base(results).cpu_seconds, r.f1)
        axes.plot(*point, "o" if ours else "s", color="#1b6ca8" if ours else "#666", markersize=8)
        label = f"koga {r.name}" if ours else r.name
        axes.annotate(label, point, xytext=(8, -3), textcoords="offset points")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.25, y=0.2)
    axes.grid(alpha=0.3)
    axes.set_xlabel(f"CPU time against {base(results).name}")
    axes.set_ylabel("F1 on mistakes and blunders")
    axes.set_title(f"Agreement with Lichess's evals on {games} games")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = arguments(__doc__)
    sample.add_arguments(parser, 100)
    parser.add_argument(
        "--only", nargs="+", default=ALL, help=f"of {', '.join(ALL)}; or pipeline files"
    )
    parser.add_argument(
        "--workers", type=int, default=os.cpu_count() or 1, help="default one a core"
    )
    usual = shutil.which("stockfish") or "/usr/games/stockfish"
    parser.add_argument("--engine", type=Path, default=usual, help=f"default {usual}")
    parser.add_argument("--depth", type=int, default=14, help="of pgn-postmortem (default 14)")
    parser.add_argument("--plot", type=Path, help="write the plot to this SVG or PNG file")
    parser.add_argument(
        "--keep", type=Path, help="leave the dataset and the figures in this new folder"
    )
    args = parser.parse_args()

    games = sample.chosen(args)
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        koga = Koga(args.koga.resolve(), folder / "dataset")
        koga.run("import", koga.file_of(games))
        bare = folder / "bare.pgn"
        texts = (
            g.accept(chess.pgn.StringExporter(comments=False, variations=False)) for g in games
        )
        bare.write_text("\n\n".join(texts), encoding="utf-8")
        positions = sum(len(list(game.mainline_moves())) + 1 for game in games)
        lichess = Verdicts.of(koga, "lichess", "--evals", "lichess")
        bench = Bench(koga, args.engine, args.workers, bare, positions, lichess)
        results = []
        for name in args.only:
            results.append(bench.measure(name, args.depth))
            (folder / "figures.json").write_text(json.dumps([asdict(r) for r in results]))

    print(f"{len(games)} games, {positions:,} positions, {args.workers} processes")
    mistakes, big_drops = len(lichess.mistakes), len(lichess.big_drops)
    print(f"By Lichess: {mistakes} mistakes or worse, {big_drops} big drops\n")
    print_table(results)
    if args.plot:
        plot(results, len(games), args.plot)


if __name__ == "__main__":
    main()
