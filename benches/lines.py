"""Measures `classify` on evals with lines, beside an earlier release.

Each koga classifies a dataset that it has analysed itself, and the two must hold the same few
games. These are repeated under new ids, with their evals and probes. The exit code is 1 if the
figure misses its target.
"""

from __future__ import annotations

import argparse
import shutil
import sys
from pathlib import Path
from statistics import median

import duckdb
from harness import Koga, fresh
from stages import Targets, cost, expect
from xxhash import xxh3_64_hexdigest

LEAST_SPEEDUP = 2
ROUNDS = 3
BATCH_GAMES = 8192


def repeat_rows(file: Path, copies: int, ids: list[str]) -> None:
    """koga reads only files that have the checksum of their rows, so the file is written twice."""
    number = f"copy * {len(ids)} + list_position($ids, game_id) - 1"
    new, dropped = f"printf('%08x', {number}) as game_id", "file_row_number, copy"
    if file.parent.name == "games":
        new += f", {number} as game_number"
        # DuckDB would write it in another unit.
        dropped += ", time"
    rows = f"""
        select * exclude ({dropped}) replace ({new})
        from read_parquet($file, file_row_number = true), range({copies}) as copies(copy)
        order by copy, file_row_number"""
    database = duckdb.connect(config={"threads": 1})
    database.execute(f"create table repeated as {rows}", {"file": str(file), "ids": ids})
    database.execute(f"copy repeated to '{file}'")
    written = file.read_bytes()
    length = len(written) - 8 - int.from_bytes(written[-8:-4], "little")
    checksum = f"{length}:{xxh3_64_hexdigest(written[:length])}"
    database.execute(f"copy repeated to '{file}' (kv_metadata {{'koga.checksum': '{checksum}'}})")


def fill(koga: Koga, analysed: Path, wanted: int) -> int:
    """Returns the number of games. `import` copies them, so that koga itself writes their files."""
    source = Path(shutil.copytree(analysed, koga.dataset.with_name("repeated")))
    games = Koga(koga.binary, source).table("games").order("game_number")
    ids = [game_id for (game_id,) in games.select("game_id").fetchall()]
    copies = min(wanted, BATCH_GAMES) // len(ids)
    for table in ["games", "evals", "probes"]:
        for file in list((source / table).rglob("[0-9]*.parquet")):
            repeat_rows(file, copies, ids)
    koga.run("import", str(source))
    return copies * len(ids)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("koga", type=Path, help="the binary, such as target/release/koga")
    parser.add_argument("dataset", type=Path, help="what it has analysed, and no other games")
    parser.add_argument(
        "--against", nargs=2, type=Path, required=True, metavar=("RELEASED", "DATASET")
    )
    parser.add_argument("--games", type=int, default=3000, help="the size, up to one batch")
    args = parser.parse_args()
    with fresh(args.koga) as new, fresh(args.against[0]) as old:
        games = fill(new, args.dataset, args.games)
        fill(old, args.against[1], args.games)
        # They take turns, since a machine's speed drifts.
        rounds = [
            [cost(koga, "classify", "--evals", "koga", "--name", f"n{n}") for koga in (new, old)]
            for n in range(ROUNDS)
        ]
    if len({done.printed["coverage"]["moves"] for done in rounds[0]}) > 1:
        sys.exit("the two datasets do not hold the same games")
    rate, released = (
        games / median(expect(done, "classified", games).cpu for done in runs)
        for runs in zip(*rounds, strict=True)
    )
    print(f"{games:,} games: {rate:,.0f} a CPU second, and {released:,.0f} by the release")
    targets, figure = Targets(), f"{rate / released:.2f} times the games"
    targets.show("classify", figure, f"at least {LEAST_SPEEDUP}", rate >= LEAST_SPEEDUP * released)
    sys.exit(targets.missed > 0)


if __name__ == "__main__":
    main()
