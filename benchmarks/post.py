"""Plays whole games by post, each go in a process of its own, and counts the letters.

    python benchmarks/post.py [SCENARIO ...] [--leave WHAT ...] [--seed N]

Every question is answered with `auto`. Each game must end as it does at one keyboard.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

SCENARIOS = ("old_wall", "crossroads", "landing_field", "lost_temple")
_ANSWERS = "auto phase\n" * 300  # More than any go needs.


def skirmish(folder: Path, *words: str, answers: str = _ANSWERS) -> Any:
    command = [sys.executable, "-m", "skirmishlang", *words, "--json"]
    done = subprocess.run(command, cwd=folder, input=answers.encode(), capture_output=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)}\n{done.stdout.decode()}{done.stderr.decode()[-2000:]}")
    return json.loads(done.stdout)


def play(folder: Path, scenario: str, seed: int, standing: list[str]) -> str:
    terms = [str(Path(scenario).resolve()) if Path(scenario).is_file() else scenario]
    terms += ["--seed", str(seed)]
    first, second = skirmish(folder, "run", *terms, "--max-turns", "1")["sides"]
    both = ["--as", first, "--as", second]
    together = skirmish(folder, "play", *terms, *both, answers=_ANSWERS * 30)
    leave = [word for each in standing for word in ("--leave", each)]
    last = skirmish(folder, "post", "start", *terms, "--as", first, *leave)
    saves, sizes = {first: last["saved"]}, []
    while last["letter"]:
        sizes.append((folder / last["letter"]).stat().st_size)
        other = second if last["side"] == first else first
        how = ["play", saves[other]] if other in saves else ["join", *leave]
        last = skirmish(folder, "post", *how, last["letter"])
        saves[other] = last["saved"]
    if last["next"] or last["state_hash"] != together["state_hash"]:
        sys.exit(f"{scenario} ends differently by post")
    later = sorted(sizes[1:]) or [0]
    return (
        f"{scenario}: {last['turns']} turns, {len(sizes)} letters. The first has {sizes[0]:,} "
        f"bytes, and the median of the rest {later[len(later) // 2]:,}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--leave", action="append", default=[])
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    for scenario in given.scenarios:
        with TemporaryDirectory() as folder:
            print(play(Path(folder), scenario, given.seed, given.leave), flush=True)


if __name__ == "__main__":
    main()
