"""A month's worth of games, simulated: import's memory, a shard's planning, its logs, and `status`.

The games have one move each, which changes neither the number of files nor import's index. The
file's real games are imported on top, for the memory that full batches need. Three shards are
planned and one is run, and its record of work is copied for each of the others. Then a few real
games are searched by shards that all write one batch at once.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import time
from pathlib import Path

from common.harness import Koga, arguments, fresh, result
from stages import Cost, Targets, cost, enlarged, expect

CHUNK = 10_000
REAL_GAMES = 50_000
FREE_MB = 200
BYTES_A_GAME = 24
CROWD_GAMES = 8
CROWD_SHARDS = 4
ROUNDS = 3


def fill(koga: Koga, games: int) -> None:
    game = '[Site "https://lichess.org/ZZZZ{:04}"]\n\n1. e4 *\n\n'
    chunk = "".join(map(game.format, range(CHUNK))).encode()
    command = [str(koga.binary), "import", "-", "--dataset", str(koga.dataset), "--json"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin is not None
    for number in range(games // CHUNK):
        # The real games' ids start with a digit.
        prefix = b"%c%03x" % (ord("g") + number // 4096, number % 4096)
        process.stdin.write(chunk.replace(b"ZZZZ", prefix))
    if result(process)["added"] != games:
        sys.exit(f"--games must be a multiple of {CHUNK:,}")


def show_logs(koga: Koga, targets: Targets) -> None:
    """Only the shards' own evals count: not their probes, and not Lichess's evals."""
    logs = sum(path.stat().st_size for path in koga.dataset.glob("work/logs/*/*/*"))
    files = koga.dataset.glob("evals/*/*.parquet")
    evals = sum(path.stat().st_size for path in files if path.parent.name != "lichess")
    figure = f"{logs:,} bytes beside {evals:,} of evals: {logs / evals:.2f} times"
    targets.show("logs", figure, "at most 1", logs <= evals)


def status(koga: Koga, *flags: str) -> Cost:
    return min((cost(koga, "status", *flags) for _ in range(ROUNDS)), key=lambda own: own.cpu)


def month(binary: Path, pgn: Path, games: int, shards: int, targets: Targets) -> None:
    with fresh(binary) as koga, enlarged(pgn, REAL_GAMES) as real:
        started = time.perf_counter()
        fill(koga, games)
        print(f"{binary}: {games:,} games, imported in {time.perf_counter() - started:.0f} s")
        done = expect(cost(koga, "import", real), "added", REAL_GAMES)
        most = FREE_MB + BYTES_A_GAME * games / 1e6
        figure = f"{REAL_GAMES:,} real games more in {done.cpu:.0f} CPU s, {done.megabytes:.0f} MB"
        targets.show("import", figure, f"at most {most:.0f}", done.megabytes <= most)

        search = ("--nodes", 1, "--no-recheck")
        for index in (1, shards // 2, shards):
            shard = ("analyze", *search, "--shard", f"{index}/{shards}")
            plan = cost(koga, *shard, "--dry-run")
            figure = f"{plan.printed['waiting']:,} games, planned in {plan.cpu:.1f} CPU s"
            print(f"  shard {index}: {figure}, {plan.megabytes:.0f} MB")
        done = expect(cost(koga, *shard), "analysed", plan.printed["waiting"])
        show_logs(koga, targets)
        again = expect(cost(koga, *shard), "analysed", 0)
        print(f"  the last: run in {done.cpu:.0f} CPU s, and again in {again.cpu:.1f}")

        (stint, _) = sorted((koga.dataset / "work/history").iterdir())
        for index in range(shards):
            shutil.copy(stint, stint.with_name(f"{stint.stem}-{index}.json"))
        plain = expect(status(koga), "done", plan.printed["waiting"])
        missing = plain.printed["missing_shards"][0]["missing"]
        figure = f"{plain.cpu:.3f} CPU s, {plain.megabytes:.0f} MB, names {len(missing):,} shards"
        targets.show("status", figure, "all the others", missing == list(range(1, shards)))


def crowd(binary: Path, pgn: Path, targets: Targets) -> None:
    print(f"{binary}: {CROWD_GAMES} real games, by `fast` in {CROWD_SHARDS} shards at once")
    with fresh(binary) as koga, enlarged(pgn, CROWD_GAMES) as real:
        koga.run("import", str(real))
        analyze = ("analyze", "--pipeline", "fast", "--workers", "1", "--shard")
        shards = [koga.start(*analyze, f"{n + 1}/{CROWD_SHARDS}") for n in range(CROWD_SHARDS)]
        for shard in shards:
            result(shard)
        expect(cost(koga, "status"), "done", CROWD_GAMES)
        show_logs(koga, targets)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", type=int, default=90_000_000)
    parser.add_argument("--shards", type=int, default=10_000)
    args, targets = parser.parse_args(), Targets()

    month(args.koga, args.pgn, args.games, args.shards, targets)
    crowd(args.koga, args.pgn, targets)
    sys.exit(targets.missed > 0)


if __name__ == "__main__":
    main()
