"""Measures the pages, the API, the reports and the index on a small and on a large dataset.

The games are those of the file, repeated under new ids. White is one of 5,000 members, and Black a
stranger. One player has the same 100 games in both datasets, spread evenly over the batches. Times
are CPU times, taken on the two datasets in turn. It needs Linux. The exit code is 1 if a figure
misses its target.
"""

from __future__ import annotations

import json
import os
import re
import signal
import statistics
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from common.harness import Koga, arguments, fresh
from common.sample import markdown
from stages import LICHESS_ID, WHITE, cost, repeated

BLACK = re.compile(rb'(?<=\[Black ")[^"]*')
MEMBERS = 5000
OWN_GAMES = 100
CLIENTS = 50
ROUNDS = 5
# The system counts CPU time in hundredths of a second, so a page is asked for until this is used.
SECONDS_A_ROUND = 0.2
MOST_RATIO = 2
MOST_MB = 300
OPENER = build_opener(ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def get(self, path: str) -> bytes:
        with OPENER.open(self.url + path) as answer:
            return bytes(answer.read())

    def cpu(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def seconds_for(self, path: str) -> float:
        before, requests = self.cpu(), 0
        while self.cpu() - before < SECONDS_A_ROUND:
            self.get(path)
            requests += 1
        return (self.cpu() - before) / requests


@contextmanager
def serving(koga: Koga, *flags: str) -> Iterator[Server]:
    command = [str(koga.binary), "serve", f"--dataset={koga.dataset}", "--port=0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield Server(process.stdout.readline().split()[2], process.pid)
        finally:
            process.send_signal(signal.SIGINT)


def add_games(koga: Koga, pgn: Path, numbers: range, own: list[bytes]) -> None:
    """The games `own` take the places of others, at even distances."""
    path, gap = koga.dataset.with_name("games.pgn"), len(numbers) // max(len(own), 1)
    with path.open("wb") as file:
        for n, game in zip(numbers, repeated(pgn, numbers), strict=True):
            named = BLACK.sub(b"stranger-%d" % n, WHITE.sub(b"member-%d" % (n % MEMBERS), game))
            file.write(own[n // gap] if n % gap == 0 and n // gap < len(own) else named)
    koga.run("import", str(path))
    path.unlink()


def fill(koga: Koga, pgn: Path, games: int) -> None:
    own = [
        LICHESS_ID.sub(b"own%05d" % n, WHITE.sub(b"subject", BLACK.sub(b"rival-%d" % n, game)))
        for n, game in enumerate(repeated(pgn, range(OWN_GAMES)))
    ]
    add_games(koga, pgn, range(games), own)
    classified, indexed = cost(koga, "classify"), cost(koga, "index")
    size = sum(file.stat().st_size for file in koga.dataset.glob("work/index/*/*"))
    print(
        f"{games:,} games: `classify` {classified.cpu:.1f} s; `index` {indexed.cpu:.1f} s and "
        f"{indexed.megabytes:.0f} MB, for {size / games:,.0f} bytes a game",
        flush=True,
    )


def paths(koga: Koga, server: Server) -> dict[str, str]:
    cards = koga.table("runs/default/cards").filter("tab = 'blunders'")
    in_order = cards.order("date desc, time desc, game_id, ply")
    late = in_order.select("concat_ws('_', date, time, 0, ply, game_id)")
    ((after,),) = late.limit(1, len(cards) * 9 // 10).fetchall()
    deep = "api/cards?" + urlencode({"tab": "blunders", "limit": 20, "after": after})
    if len(json.loads(server.get(deep))["cards"]) != 20:
        raise SystemExit("the page deep in the tab is not full")
    own = ("blunders", "tactics", "practice", "games", "xray")
    return {
        **{f"`/{name}`": f"{name}?player=subject" for name in own},
        "`/game/ID`": "game/own00001",
        "`/api/cards` of the player": "api/cards?tab=blunders&player=subject",
        "`/api/cards`, the first page of all": "api/cards?tab=blunders",
        "`/api/cards`, nine tenths down": deep.replace("limit=20", "limit=100"),
    }


def seconds_of(koga: Koga, *command: str) -> float:
    return cost(koga, *command).cpu


def compare(name: str, measures: list[Callable[[], float]]) -> tuple[list[str], bool]:
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
    missed = large > MOST_RATIO * small
    ratio = f"{large / small:.2f}{': MISSED' if missed else ''}"
    return [name, f"{1000 * small:.1f}", f"{1000 * large:.1f}", ratio], missed


def nights(koga: Koga, pgn: Path, games: int) -> list[float]:
    """The index's CPU seconds after nights of 100 and 1,000 new games, and of the player's 100."""
    seconds = []
    for numbers in (range(games, games + 100), range(games + 100, games + 1100)):
        add_games(koga, pgn, numbers, [])
        koga.run("classify")
        seconds.append(seconds_of(koga, "index"))
    koga.run("analyze", "--player=subject", "--pipeline=lines", "--nodes=1", "--no-recheck")
    return [*seconds, seconds_of(koga, "classify"), seconds_of(koga, "index")]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", nargs=2, type=int, default=[10_000, 1_000_000])
    args = parser.parse_args()
    header = [f"{games:,} games" for games in args.games]
    with ExitStack() as stack:
        kogas = [stack.enter_context(fresh(args.koga)) for _ in args.games]
        for koga, games in zip(kogas, args.games, strict=True):
            fill(koga, args.pgn, games)
        servers = [stack.enter_context(serving(koga, "--no-review")) for koga in kogas]
        pages = [paths(koga, server) for koga, server in zip(kogas, servers, strict=True)]
        both = list(zip(servers, pages, strict=True))
        results = [
            compare(name, [partial(server.seconds_for, own[name]) for server, own in both])
            for name in pages[0]
        ]
        for command in ("xray subject", "cards blunders --player subject", "explain own00001#9"):
            measures = [partial(seconds_of, koga, *command.split()) for koga in kogas]
            results.append(compare(f"`koga {command}`", list(measures)))
        print(markdown(["CPU milliseconds", *header, "ratio"], [row for row, _ in results]))

        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(servers[1].get, ["", *pages[1].values()] * CLIENTS))
        peak = servers[1].peak_megabytes()
        print(f"\nWith {CLIENTS} clients, the larger server peaked at {peak:.0f} MB.\n", flush=True)

        steps = [
            "`index` after 100 new games",
            "`index` after 1,000 new games",
            "`classify` after new evals for the player's 100",
            "`index` after that",
        ]
        times = [nights(koga, args.pgn, n) for koga, n in zip(kogas, args.games, strict=True)]
        rows = [[step, *(f"{own[i]:.2f}" for own in times)] for i, step in enumerate(steps)]
        print(markdown(["CPU seconds", *header], rows))
    raise SystemExit(peak >= MOST_MB or any(missed for _, missed in results))


if __name__ == "__main__":
    main()
