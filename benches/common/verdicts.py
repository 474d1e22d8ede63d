"""How the verdicts on a game agree with those from Lichess's evals, as counts that add up."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from common.harness import Koga
from common.sample import Move

SHORT_MATE = 5
# A move is far off when the win% that it loses differs from Lichess's figure by this much.
FAR_OFF = 10
KINDS = {
    "mistakes": "mark in ('mistake', 'blunder')",
    "big_drops": "win_before - win_after >= 30",
    "inaccuracies": "mark in ('inaccuracy', 'mistake', 'blunder')",
}

# The counts of one game, by name.
Tally = dict[str, float]


@dataclass(frozen=True)
class Verdicts:
    # The moves of each kind.
    moves: dict[str, set[Move]]
    # The forced mate after a move, from White's side.
    mates: dict[Move, int]
    accuracy: dict[tuple[str, str], float]
    # The win% that each move loses. A gain counts as no loss.
    drops: dict[Move, float]

    @staticmethod
    def of(koga: Koga, run: str, *flags: str) -> Verdicts:
        koga.run("classify", "--name", run, *flags)
        moves = koga.table(f"runs/{run}/moves")
        mates = moves.filter("mate_after != 0").select("game_id, ply, mate_after").fetchall()
        sides = koga.table(f"runs/{run}/sides").select("game_id, color, accuracy").fetchall()
        scored = moves.filter("win_before is not null and win_after is not null")
        drops = scored.select("game_id, ply, greatest(win_before - win_after, 0)").fetchall()
        return Verdicts(
            moves={
                kind: set(moves.filter(where).select("game_id, ply").fetchall())
                for kind, where in KINDS.items()
            },
            mates={(game, ply): mate for game, ply, mate in mates},
            accuracy={(game, color): accuracy for game, color, accuracy in sides},
            drops={(game, ply): drop for game, ply, drop in drops},
        )

    def sees(self, move: Move, mate: int) -> bool:
        """Whether there is a mate after the move, of any length, for the same side as `mate`."""
        return self.mates.get(move, 0) * mate > 0

    def tallies(self, lichess: Verdicts) -> dict[str, Tally]:
        games: defaultdict[str, Tally] = defaultdict(lambda: defaultdict(float))

        def count(name: str, moves: set[Move]) -> None:
            for game, number in Counter(game for game, _ in moves).items():
                games[game][name] = number

        for kind, own in self.moves.items():
            count(f"{kind}_found", own)
            count(f"{kind}_expected", lichess.moves[kind])
            count(f"{kind}_both", own & lichess.moves[kind])
        short = {move: mate for move, mate in lichess.mates.items() if abs(mate) <= SHORT_MATE}
        count("mates", set(short))
        count("mates_seen", {move for move, mate in short.items() if self.sees(move, mate)})
        count("mates_not_lost", self.mates_not_lost(lichess))
        both = self.drops.keys() & lichess.drops.keys()
        count("moves", both)
        count("far_off", {m for m in both if abs(self.drops[m] - lichess.drops[m]) >= FAR_OFF})
        for (game, color), accuracy in lichess.accuracy.items():
            games[game]["sides"] += 1
            games[game]["accuracy_error"] += abs(self.accuracy[game, color] - accuracy)
        return {game: dict(tally) for game, tally in games.items()}

    def mates_not_lost(self, lichess: Verdicts) -> set[Move]:
        """The moves that lose a forced mate here, while by Lichess the player still has one."""
        # White makes the odd plies.
        own = {
            (g, ply + 1): mate for (g, ply), mate in self.mates.items() if mate * (-1) ** ply > 0
        }
        return {m for m, mate in own.items() if lichess.sees(m, mate) and not self.sees(m, mate)}
