"""Holds one pipeline's chances against those of a deeper one, found and missed apart.

If a light search lost or invented more of the missed tactics than of the found ones, its rate of
finding would be bent. The intervals are by resampling games.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable
from pathlib import Path

from harness import Koga, fresh
from sample import Move, markdown, share

RESAMPLES = 2_000

# Whether each chance was found.
Chances = dict[Move, bool]


def chances_of(koga: Koga, pipeline: str) -> tuple[Chances, set[str]]:
    koga.run("classify", "--name", pipeline, "--analysis", pipeline)
    rows = koga.table(f"runs/{pipeline}/chances").select("game_id, ply, found").fetchall()
    games = koga.table(f"runs/{pipeline}/sides").filter("has_chances").select("game_id").fetchall()
    return {(game, ply): found for game, ply, found in rows}, {game for (game,) in games}


class Resampler:
    def __init__(self, games: list[str]) -> None:
        draw = random.Random(0).choices
        self.samples = [games, *(draw(games, k=len(games)) for _ in range(RESAMPLES))]

    def rates(self, chances: Chances, counts: Callable[[Move], bool]) -> list[float]:
        """The share of the chances that count: in all the games, and then in each resample."""
        sums = {game: [0, 0] for game in self.samples[0]}
        for move in chances:
            sums[move[0]][0] += counts(move)
            sums[move[0]][1] += 1
        return [share(*(sum(sums[g][i] for g in own) for i in (0, 1))) for own in self.samples]


def with_interval(values: list[float]) -> str:
    others, tail = sorted(values[1:]), RESAMPLES // 40
    return f"{100 * values[0]:.1f} ({100 * others[tail]:.1f} to {100 * others[-1 - tail]:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("koga", type=Path, help="the binary, such as target/release/koga")
    parser.add_argument("datasets", type=Path, nargs="+", help="together they have both analyses")
    parser.add_argument("--light", default="fast", help="default fast")
    parser.add_argument("--deep", default="standard", help="default standard")
    args = parser.parse_args()
    with fresh(args.koga) as koga:
        koga.run("import", *map(str, args.datasets))
        (light, own), (deep, others) = (chances_of(koga, name) for name in (args.light, args.deep))
    games = own & others
    light, deep = ({m: f for m, f in all_.items() if m[0] in games} for all_ in (light, deep))
    resampler = Resampler(sorted(games))

    rows, found = [], []
    for name, chances, other in [(args.light, light, deep), (args.deep, deep, light)]:
        found.append(resampler.rates(chances, chances.__getitem__))
        row = [name, str(len(chances)), with_interval(found[-1])]
        for is_found in (True, False):
            part = {move: is_found for move in chances if chances[move] == is_found}
            row.append(with_interval(resampler.rates(part, other.__contains__)))
        rows.append(row)
    titles = ["", "chances", "% found", "% of the found that the other has", "% of the missed"]
    print(f"{len(games)} games\n{markdown(titles, rows)}")
    both = light.keys() & deep.keys()
    print(f"Of {len(both)} in both, they agree on {sum(light[m] == deep[m] for m in both)}.")
    gaps = [a - b for a, b in zip(*found, strict=True)]
    print(f"The rate of finding differs by {with_interval(gaps)} points.")


if __name__ == "__main__":
    main()
