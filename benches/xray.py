"""How often the X-ray report claims a trend that is not there, and how many games its habits need.

The PGN file has the games of one Lichess account, with evals. The dataset has them too, and koga
has analysed many of them.
"""

from __future__ import annotations

import random
import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path

import chess.pgn
from common.harness import Koga, arguments, fresh, games

Habit = tuple[str, bool]
GameCosts = list[tuple[Habit, float]]
CHANGES = ["nothing", "speed", "source"]


def harsher(moves: str) -> str:
    """The scores as an engine with a larger scale would give them, which lowers accuracy."""
    return re.sub(r"%eval (-?[\d.]+)", lambda own: f"%eval {1.5 * float(own[1]):.2f}", moves)


def shuffled_account(
    name: str, change: str, player: str, own: list[tuple[chess.pgn.Headers, str]]
) -> str:
    """The games on days that follow each other. The later half differs as `change` says."""
    text = ""
    for number, (original, moves) in enumerate(own):
        tags = {key: name if value == player else value for key, value in original.items()}
        day = f"{date(2024, 1, 1) + timedelta(number):%Y.%m.%d}"
        game_id = f"{name}{number:03}"
        tags |= {"Site": f"https://lichess.org/{game_id}", "GameId": game_id}
        tags |= {"Date": day, "UTCDate": day}
        if number >= len(own) // 2 and change != "nothing":
            moves = harsher(moves)
            tags |= {"Annotator": "another program"} if change == "source" else {}
            tags |= (
                {"TimeControl": "900+0", "Event": "Rated rapid game"} if change == "speed" else {}
            )
        text += "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n{moves}\n\n"
    return text


def false_trends(binary: Path, pgn: Path, player: str, reports: int, size: int) -> None:
    def moves(game: chess.pgn.Game) -> str:
        return game.accept(chess.pgn.StringExporter(headers=False, variations=False, columns=None))

    blitz = [game for game in games(pgn) if "rated blitz" in game.headers["Event"].lower()]
    pool, dice = [(game.headers, moves(game)) for game in blitz], random.Random(0)
    for change in CHANGES:
        with fresh(binary) as koga:
            names = [f"p{number:04}" for number in range(reports)]
            path, roster = koga.dataset.with_name("games.pgn"), koga.dataset.with_name("names.txt")
            with path.open("w", encoding="utf-8") as file:
                for name in names:
                    file.write(shuffled_account(name, change, player, dice.sample(pool, size)))
            roster.write_text("\n".join(names), encoding="utf-8")
            koga.run("run", str(path), "--no-engine")
            trends = [row["trend"] for row in koga.run("xray", "--players", str(roster))["players"]]
        charts = sum(bool(trend["points"]) for trend in trends)
        directions = Counter(trend["direction"] for trend in trends)
        print(f"{change} changes: {charts} of {reports} reports have a chart; {dict(directions)}")


def top_three(own: list[GameCosts]) -> set[Habit]:
    costs: defaultdict[Habit, float] = defaultdict(float)
    for habit, cost in (card for game in own for card in game):
        costs[habit] += cost
    return set(sorted(costs, key=lambda habit: -costs[habit])[:3])


def settling(koga: Koga, player: str) -> None:
    cards, sides = koga.table("runs/default/cards"), koga.table("runs/default/sides")
    by_game: defaultdict[str, GameCosts] = defaultdict(list)
    counted = "tab = 'blunders' and not time_trouble and coalesce(cause, motif) is not null"
    columns = "player, game_id, coalesce(cause, motif), punished, win_before - win_after"
    for name, game_id, cause, punished, cost in cards.filter(counted).select(columns).fetchall():
        if name == player:
            by_game[game_id].append(((cause, punished), cost))
    named = {(own["cause"], own["punished"]) for own in koga.run("xray", player)["work_on"]}
    assert top_three(list(by_game.values())) == named, "the report ranks habits in another way"

    rows = sides.filter("has_lines and left_out is null").order("date desc, game_id")
    analysed = [
        by_game[own] for name, own in rows.select("player, game_id").fetchall() if name == player
    ]
    for start in range(0, len(analysed) - 199, 200):
        odd, even = (top_three(analysed[start + first : start + 200 : 2]) for first in (0, 1))
        print(f"games {start + 1} to {start + 200}: odd and even share {len(odd & even)}")
    dice = random.Random(0)
    for size in (own for own in (10, 25, 50, 100, 150, 200, 250, 300) if 2 * own <= len(analysed)):
        samples = (dice.sample(analysed, 2 * size) for _ in range(1000))
        agree = sum(len(top_three(own[:size]) & top_three(own[size:])) >= 2 for own in samples)
        print(f"two reports on {size} games each share two habits in {agree} of 1,000 draws")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("player")
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--reports", type=int, default=300, help="for each kind of change")
    parser.add_argument("--games", type=int, default=100, help="in each report")
    args = parser.parse_args()
    settling(Koga(args.koga.resolve(), args.dataset), args.player)
    if args.reports > 0:
        false_trends(args.koga, args.pgn, args.player, args.reports, args.games)


if __name__ == "__main__":
    main()
