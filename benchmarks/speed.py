"""Battles a second through the interpreter, against the hand-written simulator, in one run.

    python benchmarks/speed.py [--rounds N]

The two take turns, and each is timed by the processor time that it uses.
"""

from __future__ import annotations

import argparse
import sys
import time
from pathlib import Path

from skirmishlang.loading import Game, load

BASELINE = Path(__file__).resolve().parent / "baseline"
sys.path.insert(0, str(BASELINE))
import hand_written  # noqa: E402

TILE = 48
WOODS = ((8, 20, 16, 28), (21, 22, 27, 26), (32, 20, 40, 28))


def widened(scale: int) -> Game:
    """The baseline's battle, repeated side by side as `hand_written.py --scale` does."""
    offsets = range(0, TILE * scale, TILE)
    lines = ['scenario "Wide"', "uses basic_hammer", "set keep_together = no"]
    lines.append(f'board {TILE * scale}" x {TILE}":')
    for dx in offsets:
        for n, (x0, y0, x1, y1) in enumerate(WOODS):
            lines.append(f"  Wood_{dx}_{n}: Woods rectangle ({x0 + dx}, {y0}) to ({x1 + dx}, {y1})")
    for side, y in (("Red", 4), ("Blue", 44)):
        lines += [f"side {side}:", "  tactics = close_in"]
        starts = [dx + 6 + 10 * n for dx in offsets for n in range(4)]
        lines += [f"  {side}_{x}: 5 Trooper at ({x}, {y})" for x in starts]
    path = Path("wide.skirm")
    return load(path, unsaved={path: "\n".join(lines)})


def race(game: Game, scale: int, battles: int, rounds: int) -> None:
    battle = game.battle()
    our_time = their_time = our_turns = their_turns = 0.0
    for number in range(rounds):
        start = time.process_time()
        for seed in range(number * battles, (number + 1) * battles):
            battle.begin(seed)
            battle.play()
            our_turns += battle.state.turn
        middle = time.process_time()
        their_turns += hand_written.simulate(battles, number, scale)["mean_turns"] * battles
        our_time += middle - start
        their_time += time.process_time() - middle
    total = battles * rounds
    print(
        f"{len(battle.board.models)} models, {total} battles each:"
        f" {their_time / our_time:.2f} times"
        f" ({total / our_time:.1f} a second against {total / their_time:.1f});"
        f" mean turns {our_turns / total:.1f} against {their_turns / total:.1f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    rounds = parser.parse_args().rounds
    race(load(BASELINE / "forty_troopers.skirm"), 1, 50, rounds)
    race(widened(10), 10, 1, rounds)
