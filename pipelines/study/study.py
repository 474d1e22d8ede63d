"""How finding forks and making blunders vary with rating and clock.

The dataset needs games with Lichess's evals, and an analysis by `fast` of some. The script adds
runs whose names start with `study`, writes study.svg, and prints the figures as JSON.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import duckdb
import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Each band starts at its number.
RATINGS = {"under 1400": 0, "1400 to 1799": 1400, "1800 and up": 1800}
CLOCKS = {"under 1 min": 0, "1 to 3 min": 60, "3 min and up": 180}
SWEEP = [1, 2, 3, 5, 9]
RESAMPLES = 2_000
# A resample of fewer games says little about their spread.
FEWEST_GAMES = 5


@dataclass(frozen=True)
class Rate:
    """Per 100, with a 95% interval from resampling whole games."""

    cases: int
    among: int
    games: int
    value: float | None
    interval: list[float] | None

    @staticmethod
    def of(rows: duckdb.DuckDBPyRelation, is_case: str) -> Rate:
        by_game = rows.aggregate(f"game_id, count_if({is_case}), count(*)").order("game_id")
        counts = np.array([row[1:] for row in by_game.fetchall()], dtype=int).reshape(-1, 2)
        cases, among = map(int, counts.sum(axis=0))
        value, interval = 100 * cases / among if among else None, None
        if len(counts) >= FEWEST_GAMES:
            draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
            sums = counts[draws].sum(axis=1)
            interval = np.percentile(100 * sums[:, 0] / sums[:, 1], [2.5, 97.5]).tolist()
        return Rate(cases, among, len(counts), value, interval)


@dataclass(frozen=True)
class Study:
    koga: str
    dataset: Path
    folder: Path

    def table(self, name: str, run: str, *flags: str) -> duckdb.DuckDBPyRelation:
        """A table of the blitz and rapid games, from a run that `flags` make."""
        file = str(self.folder / f"{run}-{name}.parquet")
        export = ["export", "parquet", "--table", name, "--run", run, "--speed", "blitz,rapid"]
        for words in (["classify", "--name", run, "--replace", *flags], [*export, "-o", file]):
            command = [self.koga, *words, "--dataset", str(self.dataset)]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return duckdb.read_parquet(file)


def by_band(
    rows: duckdb.DuckDBPyRelation, is_case: str, column: str, bands: dict[str, int]
) -> dict[str, Rate]:
    ends = [*list(bands.values())[1:], 10**9]
    return {
        name: Rate.of(rows.filter(f"{column} >= {start} and {column} < {end}"), is_case)
        for (name, start), end in zip(bands.items(), ends)
    }


def measure(study: Study) -> dict[str, dict[str, Rate]]:
    ours = ("--analysis", "fast")
    forks = study.table("chances", "study", *ours).filter("motif = 'fork'")
    moves = study.table("positions", "study-lichess", "--analysis", "lichess")
    # Once a game is decided no move can be marked a blunder, and the clock runs low in such games.
    moves = moves.filter("mark not in ('book', 'forced') and win_before between 20 and 80")
    figures = {}
    for title, rows, is_case in [
        ("Forks found", forks, "found"),
        ("Blunders", moves, "mark = 'blunder'"),
    ]:
        figures[f"{title} by rating"] = by_band(rows, is_case, "elo", RATINGS)
        figures[f"{title} by clock"] = by_band(rows, is_case, "clock", CLOCKS)
    for points in SWEEP:
        rule = ("--set", f"enough_points={points}")
        judged = study.table("positions", f"study-{points}", *ours, *rule)
        judged = judged.filter("coalesce(reason, '') not in ('casual', 'variant', 'speed')")
        for band, rate in by_band(judged, "blunders_tab", "elo", RATINGS).items():
            figures.setdefault(f"Cards, {band}", {})[str(points)] = rate
    return figures


def draw(axes: Axes, rates: dict[str, Rate], shift: float = 0, label: str | None = None) -> None:
    known = [(x, r.value, r.interval) for x, r in enumerate(rates.values()) if r.interval]
    places = [x + shift for x, _, _ in known]
    dots = axes.plot(places, np.array([value for _, value, _ in known]), "o", label=label)
    lows, highs = ([ends[side] for _, _, ends in known] for side in (0, 1))
    axes.vlines(places, lows, highs, color=dots[0].get_color())
    axes.set_xticks(range(len(rates)), list(rates))
    axes.set_xlim(-0.5, len(rates) - 0.5)


def plot(figures: dict[str, dict[str, Rate]], path: Path) -> None:
    figure = Figure(figsize=(8, 8), layout="constrained")
    panels = figure.subplot_mosaic("AB;CD;EE")
    for name, (title, rates) in zip("ABCD", figures.items()):
        draw(panels[name], rates)
        is_forks = name in "AB"
        panels[name].set(title=title, ylabel="% of forks" if is_forks else "?? in 100 open moves")
        panels[name].set_ylim(0, 100 if is_forks else None)
    for shift, band in zip([-0.12, 0, 0.12], RATINGS):
        draw(panels["E"], figures[f"Cards, {band}"], shift, band)
    panels["E"].set(title="Blunders cards by rule", xlabel="enough_points", ylabel="in 100 moves")
    panels["E"].set_ylim(0)
    panels["E"].legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "koga"}):
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--koga", default="koga", help="the command (default koga)")
    parser.add_argument("--plot", type=Path, default=Path("study.svg"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        figures = measure(Study(args.koga, args.dataset, Path(folder)))
    plot(figures, args.plot)
    print(json.dumps(figures, default=asdict, indent=1))


if __name__ == "__main__":
    main()
