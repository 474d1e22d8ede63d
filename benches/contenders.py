"""The other ways to analyse a PGN. Each writes the games again, with its own `[%eval]` comments.

Run as a script, this is the python-chess loop.
"""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess.engine
import chess.pgn
from harness import games

LOOP_NODES = 100_000
POSTMORTEM = "pgn-postmortem==2.0.0"
POSTMORTEM_DEPTH = 14
# It pins a python-chess of its own.
POSTMORTEM_VENV = Path(__file__).resolve().parent.parent / "target" / "postmortem"


def loop(pgn: Path, out: Path, engine: Path) -> list[str]:
    return [sys.executable, __file__, str(pgn), str(out), str(engine)]


def postmortem(pgn: Path, out: Path, engine: Path) -> list[str]:
    program = POSTMORTEM_VENV / "bin" / "pgn-postmortem"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", POSTMORTEM_VENV], check=True)
        pip = [str(POSTMORTEM_VENV / "bin" / "pip"), "--disable-pip-version-check", "--quiet"]
        subprocess.run([*pip, "install", POSTMORTEM], check=True)
    flags = {"--out": out, "--engine": engine, "--workers": 1, "--depth": POSTMORTEM_DEPTH}
    return [str(program), "analyze", str(pgn), *(str(x) for pair in flags.items() for x in pair)]


COMMANDS = {"python-chess": loop, "pgn-postmortem": postmortem}


def overheard(engine: Path, folder: Path) -> Path:
    """A stand-in for the engine that also writes all it says to a log in `folder`."""
    script = folder / "engine"
    log = shlex.quote(str(folder / "log"))
    script.write_text(f"#!/bin/sh\n{shlex.quote(str(engine))} | tee {log}.$$\n")
    script.chmod(0o755)
    return script


def overheard_nodes(folder: Path) -> int:
    def searches(log: Path) -> Iterator[int]:
        for search in log.read_text().split("\nbestmove"):
            yield max(map(int, re.findall(r" nodes (\d+)", search)), default=0)

    return sum(sum(searches(log)) for log in folder.glob("log.*"))


def annotate(pgn: Path, out: Path, engine_path: Path) -> None:
    limit = chess.engine.Limit(nodes=LOOP_NODES)
    with (
        chess.engine.SimpleEngine.popen_uci(str(engine_path)) as engine,
        (out / "games.pgn").open("w", encoding="utf-8") as file,
    ):
        for game in games(pgn):
            board = game.board()
            engine.analyse(board, limit, game=game)
            for node in game.mainline():
                board.push(node.move)
                if not board.is_checkmate():
                    node.set_eval(engine.analyse(board, limit, game=game)["score"])
            print(game, end="\n\n", file=file)
        # Only processes that were waited for count towards the CPU time.
        engine.quit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pgn", "out", "engine"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    annotate(args.pgn, args.out, args.engine)


if __name__ == "__main__":
    main()
