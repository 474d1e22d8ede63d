"""Measures how long the server's pages take on a large dataset, when idle and during a review.

The games are those of the file, repeated under new ids, so the player has games in every batch.
"""

from __future__ import annotations

import json
import signal
import statistics
import subprocess
import sys
import time
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from harness import Koga, arguments, fresh, games
from sample import markdown
from stages import enlarged

ROUNDS = 9
OPENER = build_opener(ProxyHandler({}))


def fetch(url: str, body: bytes | None = None) -> bytes:
    with OPENER.open(url, body) as answer:
        return bytes(answer.read())


def timed(url: str) -> str:
    def once() -> float:
        started = time.perf_counter()
        fetch(url)
        return 1000 * (time.perf_counter() - started)

    times = [once() for _ in range(ROUNDS)]
    return f"{statistics.median(times):.0f} ({max(times):.0f})"


def paths(koga: Koga) -> dict[str, str]:
    cards = koga.table("runs/default/cards")
    busiest = cards.aggregate("player, count(*) as n, max(game_id)", "player").order("n desc")
    ((player, count, game),) = busiest.limit(1).fetchall()
    print(f"The run has {len(cards):,} cards, and the player {count:,}.")
    query = urlencode({"player": player})
    own = {name: f"{name}?{query}" for name in ("blunders", "tactics", "xray", "games")}
    return {**own, "Game Review": f"game/{game}", "players": ""}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    args = parser.parse_args()
    longest = max(games(args.pgn), key=lambda game: game.end().ply())

    with fresh(args.koga) as koga, enlarged(args.pgn, args.games) as big:
        koga.run("run", str(big), "--no-engine")
        pages = paths(koga)
        flags = [f"--dataset={koga.dataset}", "--port=0", "--review-nodes=500000"]
        command = [str(koga.binary), "serve", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                url = server.stdout.readline().split()[2]
                idle = [timed(url + path) for path in pages.values()]
                fetch(f"{url}table/bench", str(longest).encode())
                busy = [timed(url + path) for path in pages.values()]
                if json.loads(fetch(f"{url}table/bench/state"))["state"] != "running":
                    sys.exit("the review ended before the pages were measured")
            finally:
                server.send_signal(signal.SIGINT)
    print(f"Milliseconds: the median of {ROUNDS} requests, and the slowest.\n")
    rows = [[name, idle[i], busy[i]] for i, name in enumerate(pages)]
    print(markdown(["page", "idle", "during a review"], rows))


if __name__ == "__main__":
    main()
