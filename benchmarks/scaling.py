"""How `simulate` scales: with a second core, and in memory with ten times the battles.

    python benchmarks/scaling.py [--battles N] [--rounds N]

It runs the command itself, so start-up counts. Run it on a quiet machine, under Linux or macOS.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

SCENARIO = Path(__file__).resolve().parent / "baseline" / "forty_troopers.skirm"
BYTES_IN_A_UNIT = 1 if sys.platform == "darwin" else 1024  # of `ru_maxrss`


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the command or of a worker, whichever is more
    figures: dict[str, Any]


def simulate(battles: int, jobs: int) -> Run:
    command = [sys.executable, "-m", "skirmishlang", "simulate", str(SCENARIO), "--json"]
    command += ["--seed", "1", "--battles", str(battles), "--jobs", str(jobs)]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        figures = json.load(process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    if status or figures["battles"] != battles:
        sys.exit(f"simulate failed: {figures['diagnostics']}")
    del figures["seconds"]
    return Run(time.perf_counter() - began, usage.ru_maxrss * BYTES_IN_A_UNIT / 1e6, figures)


def measure(battles: int, rounds: int) -> None:
    simulate(1, 1)  # so that no timed run has to build the parser's tables
    pairs = [(simulate(battles, 1), simulate(battles, 2)) for _ in range(rounds)]
    if any(one.figures != two.figures for one, two in pairs):
        sys.exit("the results depend on --jobs")
    ratios = [one.seconds / two.seconds for one, two in pairs]
    alone, shared = (median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
    print(
        f"--jobs 2 against --jobs 1, {battles:,} battles: {median(ratios):.2f} times "
        f"({shared:.1f} s against {alone:.1f} s; {min(ratios):.2f} to {max(ratios):.2f} "
        f"in {rounds} rounds)"
    )
    for jobs, few in enumerate(pairs[0], 1):
        many = simulate(10 * battles, jobs)
        print(
            f"Peak memory of {10 * battles:,} battles against {battles:,}, --jobs {jobs}: "
            f"{many.megabytes / few.megabytes:.2f} times "
            f"({many.megabytes:.1f} MB against {few.megabytes:.1f} MB in the largest process)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=2_000)
    parser.add_argument("--rounds", type=int, default=9)
    given = parser.parse_args()
    measure(given.battles, given.rounds)
