"""Measures how busy the pool keeps its engines, and koga's own peak memory. Linux only."""

from __future__ import annotations

import re
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

from harness import arguments, fresh, games, result


def peak_kib(process: subprocess.Popen[bytes]) -> int:
    """The last high-water mark seen before the process ends. It leaves out the engines."""
    status, peak = Path(f"/proc/{process.pid}/status"), 0
    while process.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+) kB", status.read_text()):
            peak = int(found[1])
        time.sleep(0.01)
    return peak


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--games", type=int, default=40, help="the first N (default 40)")
    parser.add_argument("--nodes", type=int, default=100_000, help="a position (default 100000)")
    parser.add_argument("--workers", type=int, help="engines (default one a core)")
    args = parser.parse_args()
    if sys.platform != "linux":
        sys.exit("the peak memory is read from /proc, so this needs Linux")

    with fresh(args.koga) as koga:
        koga.run("import", koga.file_of(islice(games(args.pgn), args.games)))
        workers = [] if args.workers is None else ["--workers", str(args.workers)]
        process = koga.start("analyze", "--nodes", str(args.nodes), *workers)
        peak = peak_kib(process)
        done = result(process)
    if not done["analysed"]:
        sys.exit(f"no game of {args.pgn} was analysed")

    busy = done["engine_seconds"] / (done["workers"] * done["seconds"])
    print(f"{done['analysed']} games, {done['positions']} positions at {args.nodes} nodes")
    print(f"{done['workers']} workers of {done['engine']}")
    print(f"pool time     {done['seconds']:.1f} s (estimated {done['estimated_seconds']:.1f} s)")
    print(f"engines busy  {busy:.1%}")
    print(f"peak memory   {peak * 1024 / 1e6:.1f} MB, without the engines")


if __name__ == "__main__":
    main()
