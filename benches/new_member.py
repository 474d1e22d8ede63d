"""Times a new member's first cards during a night, against `fast` on those games alone.

A mock of Lichess on loopback gives the file's first games to the new member, and the others to an
old one. It streams them at the site's pace. The night uses `fast` too, on every core. The new
member comes once while the night fetches, and once while it analyses.
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import chess.pgn
from common.harness import Koga, arguments, fresh, games

NEW_YEAR_2025 = 1_735_689_600_000
HOUR = 3_600_000
NIGHT = """players = "members.txt"
[fetch]
[analyze]
pipeline = "fast"
[classify]
"""
Game = dict[str, Any]


def as_exported(game: chess.pgn.Game, user: str, number: int) -> Game:
    players = {"white": user, "black": "rival"}
    return {
        "id": f"{user}{number:05}",
        "rated": True,
        "variant": "standard",
        "speed": "blitz",
        "createdAt": NEW_YEAR_2025 + number * HOUR,
        "status": "draw",
        "players": {side: {"user": {"name": name}} for side, name in players.items()},
        "moves": " ".join(node.san() for node in game.mainline()),
        "clock": {"initial": 300, "increment": 0},
    }


class Lichess(ThreadingHTTPServer):
    def __init__(self, users: dict[str, list[Game]]) -> None:
        super().__init__(("127.0.0.1", 0), Export)
        self.users = users
        self.seconds_a_game = 0.0
        self.asked = threading.Event()


class Export(BaseHTTPRequestHandler):
    server: Lichess

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        times = range(int(query.get("since", 0)), int(query.get("until", 2**62)))
        own = [g for g in self.server.users[url.path.split("/")[-1]] if g["createdAt"] in times]
        listed = own if query.get("sort") == "dateAsc" else own[::-1]
        self.send_response(200)
        self.end_headers()
        self.server.asked.set()
        try:
            for game in [] if "analysed" in query else listed[: int(query["max"])]:
                time.sleep(self.server.seconds_a_game)
                self.wfile.write(json.dumps(game).encode() + b"\n")
        except ConnectionError:
            pass

    def log_message(self, *_: object) -> None:
        pass


def timed(work: Callable[[], dict[str, Any]], searched: int) -> float:
    started = time.monotonic()
    report = work()
    seconds = time.monotonic() - started
    if report["analyze"]["analysed"] != searched or report["classified"] < searched:
        sys.exit(f"not all {searched} games were analysed and classified: {report}")
    return seconds


def alone(binary: Path, own: list[Game]) -> float:
    with fresh(binary) as koga:
        file = koga.dataset.with_name("games.ndjson")
        file.write_text("".join(json.dumps(game) + "\n" for game in own))
        return timed(lambda: koga.run("run", str(file), "--pipeline", "fast"), len(own))


def start_night(koga: Koga, site: Lichess, step: str, pace: float) -> subprocess.Popen[bytes]:
    """Returns once the night is at that step."""
    koga.dataset.with_name("members.txt").write_text("lichess:old\n")
    file = koga.dataset.with_name("night.toml")
    file.write_text(NIGHT)
    site.asked.clear()
    site.seconds_a_game = 1 / pace if step == "fetches" else 0
    night = koga.start("night", str(file))
    while not (
        site.asked.is_set()
        if step == "fetches"
        else any(koga.dataset.glob("evals/fast-*/*.parquet"))
    ):
        if night.poll() is not None:
            sys.exit("the night ended before the new member came")
        time.sleep(0.01)
    site.seconds_a_game = 1 / pace
    return night


def during_a_night(binary: Path, site: Lichess, step: str, pace: float) -> float:
    limit = len(site.users["new"])
    with fresh(binary) as koga:
        night = start_night(koga, site, step, pace)
        try:
            seconds = timed(lambda: koga.run("run", "lichess:new", f"--limit={limit}"), limit)
            if night.poll() is not None:
                sys.exit("the night ended first; give a larger --backlog")
        finally:
            night.terminate()
            night.communicate()
        return seconds


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", type=int, default=20, help="the new member's")
    parser.add_argument("--backlog", type=int, default=2000, help="the old member's games")
    parser.add_argument("--pace", type=float, default=20, help="games a second from the site")
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()
    usable = (g for g in games(args.pgn) if g.next() and "FEN" not in g.headers)
    read = list(islice(usable, args.games + args.backlog))
    if len(read) <= args.games:
        sys.exit(f"the file needs more than {args.games} games")
    chosen = {"new": read[: args.games], "old": islice(cycle(read[args.games :]), args.backlog)}
    site = Lichess(
        {user: [as_exported(g, user, n) for n, g in enumerate(own)] for user, own in chosen.items()}
    )
    threading.Thread(target=site.serve_forever, daemon=True).start()
    os.environ["KOGA_LICHESS_URL"] = f"http://127.0.0.1:{site.server_port}"
    os.environ.pop("LICHESS_TOKEN", None)

    seconds: dict[str, list[float]] = {"alone": [], "fetches": [], "analyses": []}
    for _ in range(args.repeat):
        seconds["alone"].append(alone(args.koga, site.users["new"]))
        for step in ["fetches", "analyses"]:
            seconds[step].append(during_a_night(args.koga, site, step, args.pace))
    base = statistics.median(seconds.pop("alone"))
    print(f"fast on {args.games} games alone: {base:.1f} s")
    for step, times in seconds.items():
        median = statistics.median(times)
        print(f"while a night {step}: {median:.1f} s, {median / base:.2f} times that")


if __name__ == "__main__":
    main()
