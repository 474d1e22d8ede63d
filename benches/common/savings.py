"""Holds each pipeline against the flat search's curve, with bootstrap intervals over games."""

from __future__ import annotations

import math
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from common.sample import markdown
from common.verdicts import Tally

# The name of a flat search is this and its nodes.
FLAT = "flat-"
RESAMPLES = 2_000

# The sum of some games' tallies, for each way of analysing.
Totals = dict[str, Tally]


@dataclass(frozen=True)
class Measurement:
    analysis: str
    cpu_seconds: float
    nodes: int
    positions: int
    games: dict[str, Tally]

    def __add__(self, other: Measurement) -> Measurement:
        if self.analysis != other.analysis:
            sys.exit(f"--keep holds both {self.analysis} and {other.analysis}; delete the older")
        return Measurement(
            self.analysis,
            self.cpu_seconds + other.cpu_seconds,
            self.nodes + other.nodes,
            self.positions + other.positions,
            self.games | other.games,
        )

    def total(self, games: Iterable[str]) -> Tally:
        total: Tally = defaultdict(float)
        for game in games:
            for name, count in self.games[game].items():
                total[name] += count
        return total


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def f1(tally: Tally, kind: str = "mistakes") -> float:
    return ratio(2 * tally[f"{kind}_both"], tally[f"{kind}_found"] + tally[f"{kind}_expected"])


def cpu_at(curve: list[tuple[float, float]], wanted: float) -> float:
    """The least CPU time at which a curve of (CPU time, F1) reaches an F1.

    Between its points, F1 is taken as linear in the logarithm of the time. Nothing is known beyond
    its ends, so there the answer is 0 or infinity.
    """
    if wanted < curve[0][1]:
        return 0.0
    for (cheap, low), (costly, high) in pairwise(curve):
        if low <= wanted <= high and low < high:
            return cheap * math.pow(costly / cheap, (wanted - low) / (high - low))
    return math.inf


class Comparison:
    """The ways of analysing on one engine. All are resampled on the same games."""

    def __init__(self, results: dict[str, Measurement]) -> None:
        self.results = results
        flat = (name for name in results if name.startswith(FLAT))
        self.flat = sorted(flat, key=lambda name: results[name].nodes)
        self.games = sorted(next(iter(results.values())).games)
        self.whole = self.totals(self.games)
        choices = partial(random.Random(0).choices, self.games, k=len(self.games))
        self.resamples = [self.totals(choices()) for _ in range(RESAMPLES)]

    def totals(self, games: list[str]) -> Totals:
        return {name: result.total(games) for name, result in self.results.items()}

    def interval(self, figure: Callable[[Totals], float]) -> tuple[float, float, float]:
        """The figure, and the range that holds it in 95% of the resamples."""
        values = sorted(v for v in map(figure, self.resamples) if not math.isnan(v)) or [math.nan]
        tail = len(values) // 40
        return figure(self.whole), values[tail], values[-1 - tail]

    def cell(self, figure: Callable[[Totals], float], show: Callable[[float], str]) -> str:
        return "{} ({} to {})".format(*map(show, self.interval(figure)))

    def agreement(self, name: str) -> list[str]:
        result, total = self.results[name], self.whole[name]
        return [
            name,
            f"{result.cpu_seconds / len(self.games):.2f}",
            f"{result.nodes // result.positions:,}",
            self.cell(lambda t: f1(t[name]), "{:.3f}".format),
            self.cell(lambda t: f1(t[name], "big_drops"), "{:.3f}".format),
            f"{f1(total, 'inaccuracies'):.3f}",
            self.cell(
                lambda t: 1000 * ratio(t[name]["far_off"], t[name]["moves"]), "{:.1f}".format
            ),
            f"{total['accuracy_error'] / total['sides']:.1f}",
            self.cell(lambda t: ratio(t[name]["mates_seen"], t[name]["mates"]), "{:.1%}".format),
            f"{total['mates_not_lost']:.0f}",
        ]

    def saving(self, name: str) -> list[str]:
        own, top = self.results[name], self.flat[-1]
        costs = [self.results[flat].cpu_seconds / own.cpu_seconds for flat in self.flat]

        def gap(kind: str) -> str:
            return self.cell(lambda t: f1(t[name], kind) - f1(t[top], kind), "{:+.3f}".format)

        def at_equal_f1(totals: Totals) -> float:
            curve = [(cost, f1(totals[flat])) for cost, flat in zip(costs, self.flat, strict=True)]
            return cpu_at(curve, f1(totals[name]))

        def times(saving: float) -> str:
            beyond = {0.0: f"under {costs[0]:.1f}", math.inf: f"over {costs[-1]:.1f}"}
            return beyond.get(saving, f"{saving:.1f}")

        fewer = [f"{costs[-1]:.2f}", f"{self.results[top].nodes / own.nodes:.2f}"]
        return [name, *fewer, gap("mistakes"), gap("big_drops"), self.cell(at_equal_f1, times)]


def report(results: dict[str, Measurement]) -> str:
    compared, (name, first) = Comparison(results), next(iter(results.items()))
    total = compared.whole[name]
    scores = ["F1, mistakes", "F1, big drops"]
    titles = ["", "CPU s a game", "nodes a position", *scores, "F1, with inaccuracies"]
    titles += [
        "far off, in 1,000 moves",
        "error in accuracy",
        "short mates seen",
        "mates wrongly lost",
    ]
    parts = [
        f"{len(first.games)} games, {first.positions:,} positions. By Lichess: "
        f"{total['mistakes_expected']:.0f} mistakes or worse, "
        f"{total['big_drops_expected']:.0f} big drops, {total['mates']:.0f} short mates.",
        markdown(titles, [compared.agreement(name) for name in results]),
    ]
    others = [name for name in results if name not in compared.flat]
    if compared.flat and others:
        titles = [f"against {compared.flat[-1]}", "times less CPU", "times fewer nodes", *scores]
        parts.append(markdown([*titles, "saving at equal F1"], [*map(compared.saving, others)]))
    return "\n\n".join(parts)


def plot(engines: dict[str, dict[str, Measurement]], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "koga"})
    figure, rows = plt.subplots(
        1, len(engines), figsize=(9, 4), layout="constrained", sharey=True, squeeze=False
    )
    for axes, (engine, results) in zip(rows[0], engines.items(), strict=True):
        compared, points = Comparison(results), {}
        for name, result in results.items():
            score, low, high = compared.interval(partial(lambda own, t: f1(t[own]), name))
            point = points[name] = (result.cpu_seconds / len(result.games), score)
            color = "#666" if name in compared.flat else "#1b6ca8"
            axes.errorbar(*point, [[score - low], [high - score]], fmt="o", color=color, lw=0.7)
            axes.annotate(name, point, xytext=(5, -12), textcoords="offset points", color=color)
        axes.plot(*zip(*(points[name] for name in compared.flat), strict=True), color="#666")
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.margins(x=0.3)
        axes.grid(alpha=0.3)
        axes.set(xlabel="CPU seconds a game", title=f"{engine}, {len(compared.games)} games")
    rows[0][0].set_ylabel("F1 on mistakes, with its 95% interval")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
