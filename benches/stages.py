"""Measures the stages that need no engine, on a file of Lichess games repeated under new ids.

sizes  At each size: the CPU time and memory of `import` and `classify`, beside a bare replay of the
       same file; then a night that adds 100 games, and `cards` for one player.
cores  At the smallest size: the best wall time of three on one core and on two, and what the second
       core gives two separate replays. It needs an idle Linux machine.

The exit code is 1 if a figure misses its target.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common.harness import Koga, arguments, fresh

PARTS = ["sizes", "cores"]
CLASSIFY = ("classify", "--evals", "lichess")
MOST_REPLAYS = {"import": 4.5, "classify": 12}
MOST_MB = 300
MOST_GROWTH = 1.25
MOST_SECONDS = 30
LEAST_SPEEDUP = 1.7
ROUNDS = 3
NIGHT_GAMES = 100
MEMBERS = 10

LICHESS_ID = re.compile(rb'(?<=\[Site "https://lichess.org/)\w{8}(?=")')
WHITE = re.compile(rb'(?<=\[White ")[^"]*')


@dataclass(frozen=True)
class Cost:
    """Of one process. `cpu` is user and system time, on all threads and in its children."""

    wall: float
    cpu: float
    megabytes: float
    printed: dict[str, Any]


class Targets:
    def __init__(self) -> None:
        self.missed = 0

    def show(self, name: str, figure: str, target: str, holds: bool) -> None:
        self.missed += not holds
        print(f"  {name:<9} {figure} ({target}{'' if holds else ': MISSED'})", flush=True)


def measure(*command: object) -> Cost:
    started = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([str(word) for word in command], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            sys.exit(f"{command[0]} exited with {process.returncode}")
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(wall, usage.ru_utime + usage.ru_stime, peak / 1e6, json.load(output))


def cost(koga: Koga, *args: object) -> Cost:
    return measure(koga.binary, *args, "--dataset", koga.dataset, "--json")


def expect(done: Cost, key: str, games: int) -> Cost:
    """A stage that passed over games would look faster than it is."""
    if done.printed[key] != games:
        sys.exit(f"`{key}` is {done.printed[key]:,}, and should be {games:,}")
    return done


def repeated(pgn: Path, numbers: range) -> Iterator[bytes]:
    """The file's games over and over, each with one of `numbers` for its id."""
    games = [LICHESS_ID.split(game) for game in re.split(rb"(?m)^(?=\[Event )", pgn.read_bytes())]
    halves = [game for game in games if len(game) == 2]
    if not halves:
        sys.exit(f"{pgn} is not a plain PGN file of Lichess games")
    for number in numbers:
        before, after = halves[number % len(halves)]
        yield b"%b%08x%b" % (before, number, after)


@contextmanager
def enlarged(pgn: Path, games: int) -> Iterator[Path]:
    with tempfile.NamedTemporaryFile(suffix=".pgn") as file:
        file.writelines(repeated(pgn, range(games)))
        file.flush()
        yield Path(file.name)


def built_replay() -> Path:
    benches = Path(__file__).resolve().parent
    manifest, target = benches / "replay" / "Cargo.toml", benches.parent / "target" / "replay"
    build = ["cargo", "build", "--quiet", "--release", "--locked"]
    subprocess.run([*build, f"--manifest-path={manifest}", f"--target-dir={target}"], check=True)
    return target / "release" / "replay"


def both_stages(koga: Koga, pgn: Path, games: int) -> dict[str, Cost]:
    return {
        "import": expect(cost(koga, "import", pgn), "added", games),
        "classify": expect(cost(koga, *CLASSIFY), "classified", games),
    }


def sizes(binary: Path, replay: Path, pgn: Path, counts: list[int], targets: Targets) -> None:
    smallest: dict[str, float] = {}
    for games in counts:
        print(f"{games:,} games", flush=True)
        with fresh(binary) as koga, enlarged(pgn, games) as big:
            # A machine's speed drifts, so the replay runs on both sides of the stages.
            before = expect(measure(replay, big), "games", games).cpu
            stages = both_stages(koga, big, games)
            after = measure(replay, big).cpu
            bare = (before + after) / 2
            rate = f"{games / bare:,.0f} games a second"
            print(f"  replay    {before:.2f} and {after:.2f} CPU s, {rate}")
            for name, done in stages.items():
                ratio, most = done.cpu / bare, MOST_REPLAYS[name]
                figure = f"{done.cpu:.1f} CPU s, {games / done.cpu:,.0f} games a second"
                figure += f", {ratio:.2f} replays"
                targets.show(name, figure, f"at most {most}", ratio <= most)
                memory = done.megabytes
                targets.show("", f"{memory:.0f} MB", f"under {MOST_MB}", memory < MOST_MB)
                growth = done.cpu / games / smallest.setdefault(name, done.cpu / games)
                if games != counts[0]:
                    figure = f"{growth:.2f} times the CPU for a game at {counts[0]:,}"
                    targets.show("", figure, f"at most {MOST_GROWTH}", growth <= MOST_GROWTH)
            night(koga, pgn, games, targets)
            cards(koga, targets)


def night(koga: Koga, pgn: Path, stored: int, targets: Targets) -> None:
    """The commands of pipelines/nightly, with `import` for `fetch` and then `compact`. The members
    are new to the dataset, and the engine's time is counted, at one node a position."""
    new, roster = koga.dataset.with_name("new.pgn"), koga.dataset.with_name("members.txt")
    games = enumerate(repeated(pgn, range(stored, stored + NIGHT_GAMES)))
    new.write_bytes(b"".join(WHITE.sub(b"member-%d" % (n % MEMBERS), game) for n, game in games))
    roster.write_text("".join(f"member-{n}\n" for n in range(MEMBERS)))
    chosen = ("--players", roster, "--judged")
    search = ("--pipeline", "lines", "--nodes", 1, "--no-recheck")
    steps = {
        "import": expect(cost(koga, "import", new), "added", NIGHT_GAMES),
        "analyze": cost(koga, "analyze", *chosen, "--order", "fair", *search),
        "classify": cost(koga, "classify"),
        "status": expect(cost(koga, "status", *chosen), "waiting", 0),
        "compact": cost(koga, "compact"),
    }
    wall, cpu = sum(s.wall for s in steps.values()), sum(s.cpu for s in steps.values())
    each = ", ".join(f"{name} {step.cpu:.1f}" for name, step in steps.items())
    figure = (
        f"{steps['analyze'].printed['analysed']} games in {wall:.1f} s; {cpu:.1f} CPU s: {each}"
    )
    targets.show("a night", figure, f"under {MOST_SECONDS} s", wall < MOST_SECONDS)


def cards(koga: Koga, targets: Targets) -> None:
    """The player has cards in every batch, so no file can be passed over."""
    (card,) = koga.run("cards", "tactics", "--sort", "cost", "--limit", "1")["cards"]
    done = cost(koga, "cards", "tactics", "--player", card["player"])
    figure = f"{done.printed['total']:,} of one player in {done.wall:.1f} s; {done.cpu:.1f} CPU s"
    targets.show("cards", figure, f"under {MOST_SECONDS} s", done.wall < MOST_SECONDS)


def cores(binary: Path, replay: Path, pgn: Path, games: int, targets: Targets) -> None:
    if sys.platform != "linux":
        sys.exit("the part `cores` needs Linux")
    allowed = sorted(os.sched_getaffinity(0))
    if len(allowed) < 2:
        sys.exit("the part `cores` needs two cores")
    print(f"{games:,} games on one core and on two", flush=True)
    walls: dict[tuple[str, int], list[float]] = defaultdict(list)
    with enlarged(pgn, games) as big:
        for count in (1, 2) * ROUNDS:
            os.sched_setaffinity(0, allowed[:count])
            with ThreadPoolExecutor(2) as pool:
                pair = pool.map(lambda _: measure(replay, big).wall, range(2))
                walls["replays", count].append(max(pair))
            with fresh(binary) as koga:
                for name, done in both_stages(koga, big, games).items():
                    walls[name, count].append(done.wall)
    os.sched_setaffinity(0, allowed)
    print(f"  replays   {min(walls['replays', 1]) / min(walls['replays', 2]):.2f} times faster")
    for name in MOST_REPLAYS:
        one, two = min(walls[name, 1]), min(walls[name, 2])
        figure = f"{one:.1f} s and {two:.1f} s, {one / two:.2f} times faster"
        targets.show(name, figure, f"at least {LEAST_SPEEDUP}", one / two >= LEAST_SPEEDUP)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--games", nargs="+", type=int, default=[100_000, 1_000_000], help="the sizes"
    )
    args = parser.parse_args()
    counts, targets = sorted(set(args.games)), Targets()

    if "sizes" in args.parts:
        sizes(args.koga, built_replay(), args.pgn, counts, targets)
    if "cores" in args.parts:
        cores(args.koga, built_replay(), args.pgn, counts[0], targets)
    sys.exit(targets.missed > 0)


if __name__ == "__main__":
    main()
