"""Measures the reports, the players page and a night's `classify` on datasets of many players.

The games are those of the file, repeated under new ids, with as many distinct players as games.
The night analyses 20 games that are spread evenly over the batches. With --against, another
binary does the same on a dataset of its own, step by step in turn, and the last column is how many
times more CPU it takes. It needs Linux. The exit code is 1 if a figure misses its target.
"""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from harness import Koga, arguments, fresh
from sample import markdown
from stages import WHITE, repeated

BLACK = re.compile(rb'(?<=\[Black ")[^"]*')
NIGHT_GAMES = 20
REQUESTS = 10
MOST_MB = 200
MOST_NIGHT_SECONDS = 3
NIGHT = "`classify` after the night"


@dataclass(frozen=True)
class Usage:
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.3f} s, {self.megabytes:.0f} MB"


def write_games(pgn: Path, games: int, path: Path) -> None:
    """A player has White in one game and Black in the one before. `member` has the night's."""
    with path.open("wb") as file:
        for n, game in enumerate(repeated(pgn, range(games))):
            named = WHITE.sub(b"player-%d" % n if n % (games // NIGHT_GAMES) else b"member", game)
            file.write(BLACK.sub(b"player-%d" % ((n + 1) % games), named))


def usage(koga: Koga, *args: str, prints: str) -> Usage:
    """The output is never loaded whole, since a child's peak memory starts at this process's."""
    command = [str(koga.binary), *args, "--dataset", str(koga.dataset), "--json"]
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode != 0 or not any(prints in line for line in output):
            sys.exit(f"`{' '.join(args)}` exited with {process.returncode}, or lacks {prints}")
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)


def so_far(pid: int) -> Usage:
    """What a running process has used."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    peak = Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
    ticks = int(fields[11]) + int(fields[12])
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), int(peak) * 1024 / 1e6)


def pages(koga: Koga) -> Iterator[tuple[str, Usage]]:
    """The server's CPU time for one request, and its peak memory until then."""
    flags = [f"--dataset={koga.dataset}", "--port=0", "--no-review", "--json"]
    with subprocess.Popen([koga.binary, "serve", *flags], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            printed = b"".join(server.stdout.readline() for _ in range(3))
            address = urlsplit(json.loads(printed)["url"]).netloc
            for name, path, requests in [
                ("the players page, first", "/", 1),
                ("the players page, again", "/", REQUESTS),
                ("a search for a name", "/?q=player-1234", REQUESTS),
                ("a search of 10,000 characters", "/?q=" + "a" * 10_000, 1),
            ]:
                before = so_far(server.pid)
                for _ in range(requests):
                    connection = HTTPConnection(address)
                    connection.request("GET", path)
                    page = connection.getresponse().read()
                    connection.close()
                    if len(path) < 100 and b"<bdi>player-" not in page:
                        sys.exit(f"{name} lists no player")
                after = so_far(server.pid)
                yield name, Usage((after.cpu - before.cpu) / requests, after.megabytes)
        finally:
            server.send_signal(signal.SIGINT)


def steps(koga: Koga, pgn: Path, games: int) -> Iterator[tuple[str, Usage]]:
    koga.run("import", str(pgn))
    yield "`classify`, all games", usage(koga, "classify", prints=f'"classified": {games},')
    yield "`cards tactics --json`", usage(koga, "cards", "tactics", prints='"sentence"')
    yield "`mix --json`", usage(koga, "mix", prints=f'"players": {games + 1}')
    yield "`players --json`", usage(koga, "players", prints=f'"total": {games + 1}')
    (card,) = koga.run("cards", "tactics", "--limit", "1")["cards"]
    one_game = ("cards", "tactics", "--game", card["game_id"])
    yield "`cards tactics --game`", usage(koga, *one_game, prints='"sentence"')
    yield from pages(koga)

    koga.run("analyze", "--player=member", "--pipeline=lines", "--nodes=1", "--no-recheck")
    yield NIGHT, usage(koga, "classify", prints=f'"classified": {NIGHT_GAMES},')


def misses(name: str, used: Usage) -> bool:
    too_large = "--json" in name and used.megabytes >= MOST_MB
    return too_large or (name == NIGHT and used.cpu > MOST_NIGHT_SECONDS)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", nargs="+", type=int, default=[20_000, 200_000], help="the sizes")
    parser.add_argument("--against", type=Path, help="another koga to compare with")
    args = parser.parse_args()
    binaries, missed = [args.koga, *([args.against] if args.against else [])], False

    for games in args.games:
        rows = []
        with ExitStack() as stack:
            kogas = [stack.enter_context(fresh(binary)) for binary in binaries]
            pgn = kogas[0].dataset.with_name("games.pgn")
            write_games(args.pgn, games, pgn)
            runs = [steps(koga, pgn, games) for koga in kogas]
            for (name, own), *others in zip(*runs, strict=True):
                missed |= misses(name, own)
                row = [name, f"{own}{': MISSED' if misses(name, own) else ''}"]
                for _, other in others:
                    row += [str(other), f"{other.cpu / own.cpu:.1f}" if own.cpu else "-"]
                rows.append(row)
        header = [f"{games:,} games", "koga", *(["the other", "ratio"] if args.against else [])]
        print(markdown(header, rows), end="\n\n", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
