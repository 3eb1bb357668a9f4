"""Does the `search` bot beat standard tactics? It takes each side in turn, on the same seeds.

    python benchmarks/search.py                       old_wall, 200 battles
    python benchmarks/search.py crossroads --battles 30 --against random

A draw or an unfinished battle is not a win. The status is 1 if it wins less than 60%.
`skirmish run SCENARIO --seed N --bot SIDE=search` shows any of these battles.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from time import process_time

from skirmishlang.analysis.statistics import wilson_interval
from skirmishlang.loading import load

MUST_WIN = 0.60


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenario", nargs="?", default="old_wall")
    parser.add_argument("--battles", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1001)
    parser.add_argument("--against", default="standard", help="the bot of the other sides")
    options = parser.parse_args()
    if options.battles < 1:
        parser.error("--battles must be at least 1")
    game = load(options.scenario)
    sides = [side.name for side in game.battle().board.sides if not side.neutral]
    tables = [game.battle(dict.fromkeys(sides, options.against) | {s: "search"}) for s in sides]
    fought: Counter[str] = Counter()
    won: Counter[str] = Counter()
    started = process_time()
    for number in range(options.battles):
        seed, seat = divmod(number, len(sides))
        side, battle = sides[seat], tables[seat]
        battle.begin(options.first_seed + seed)
        battle.play()
        fought[side] += 1
        won[side] += bool(battle.state.winner and battle.state.winner.name == side)
    pace = (process_time() - started) / options.battles
    print(f"{options.scenario}: search against {options.against}, {pace:.2f} CPU-seconds a battle")
    for side in fought:
        print(f"  as {side}: won {won[side]} of {fought[side]}")
    share, (low, high) = (
        won.total() / options.battles,
        wilson_interval(won.total(), options.battles),
    )
    print(f"  in all: {share:.1%} (95% interval {low:.1%} to {high:.1%})")
    return int(share < MUST_WIN)


if __name__ == "__main__":
    sys.exit(main())
