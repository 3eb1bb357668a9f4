"""Do prices make fair fights? Prices a scenario, then fights forces that the pricing never saw.

    python benchmarks/prices.py                        a small, fast game that is written below
    python benchmarks/prices.py SCENARIO --battles 600 --each 16 --set Mob.size=2

Each pair of forces is drawn twice: bought at the prices, and matched by head count. The figure is
the favourite's mean share of the decided battles. Luck alone puts that above a half, so the share
that a fair coin would give is shown too. The status is 1 unless the prices keep it under 65%.
"""

from __future__ import annotations

import argparse
import sys
import time
from math import comb
from random import Random
from statistics import mean

from skirmishlang.analysis.pricing.pricing import Pricing
from skirmishlang.analysis.pricing.troops import Troop
from skirmishlang.analysis.simulation.batches import Batch
from skirmishlang.analysis.simulation.line_ups import LineUp
from skirmishlang.analysis.simulation.runner import carry_out
from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import load, load_sources

MARK = 0.65
SMALL = """\
scenario "Volleys"
uses last_side_standing
turn:
    for each side in sides:
        shooting
stat aim = 5+
stat shots = 1
stat save = 7+
profile Levy
profile Marksman:
    aim = 3+
profile Ogre:
    wounds = 4
    shots = 2
gear Shield:
    save = 5+
phase shooting:
    offer shoot to each of side.models
action shoot(model: Model, target: Model in model.enemies):
    repeat model.shots times:
        if roll d6 is model.aim and not (roll d6 is target.save):
            wound(target, 1)
tactics standard:
    shoot: prefer nearest
board 30" x 20"
side Red:
    Line: 5 Levy at (6, 3)
    Guard: 3 Levy with Shield at (16, 3)
    Brute: Ogre at (24, 3)
side Blue:
    Mob: 6 Levy at (6, 17)
    Eyes: 3 Marksman at (18, 17)
"""

Army = dict[Troop, int]


def bought(troops: list[Troop], costs: dict[Troop, float], points: float, rng: Random) -> Army:
    """As a player would: of fifty tries at a list, the one that comes nearest to the points."""
    tries: list[Army] = []
    for _ in range(50):
        army, left = dict.fromkeys(troops, 0), points
        while choices := [each for each in troops if costs[each] / 2 <= left]:
            troop = rng.choice(choices)
            army[troop], left = army[troop] + 1, left - costs[troop]
        tries.append({troop: count for troop, count in army.items() if count} or {troops[0]: 1})
    return min(tries, key=lambda it: abs(points - sum(costs[t] * n for t, n in it.items())))


def wins_of(pricing: Pricing, armies: list[Army], each: int, seed: int) -> list[int]:
    units = [tuple(u for troop, n in army.items() for u in troop.units(n)) for army in armies]
    wins = [0, 0]
    for first in (0, 1):
        seeds = range(seed + first * each, seed + first * each + each // 2)
        findings = pricing.tables.play(Batch((0,), seeds, LineUp((units[first], units[1 - first]))))
        assert not findings.faults, findings.faults
        for seat, side in enumerate(pricing.tables.venue.seats):
            wins[seat ^ first] += findings.tallies[0].results[side.index]
    return wins


def by_luck(decided: int) -> float:
    return float(
        sum(comb(decided, k) * max(k, decided - k) for k in range(decided + 1))
        / 2**decided
        / decided
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("scenario", nargs="?")
    parser.add_argument("--with", action="append", default=[], dest="house_rules")
    parser.add_argument("--set", action="append", default=[], dest="settings")
    parser.add_argument("--battles", type=int, help="for the pricing")
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--each", type=int, default=60, help="battles for each pair")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    asked = parser.parse_args()
    small = SourceSet({"small.skirm": SMALL}, "small.skirm")
    game = (
        load(asked.scenario, asked.house_rules, asked.settings)
        if asked.scenario
        else load_sources(small, asked.settings, installed=True)
    )
    pricing = Pricing(game, (), asked.seed, battles=asked.battles)
    carry_out(pricing, asked.jobs)
    found, troops = pricing.price_list(), pricing.catalogue.troops
    print(f"{game.program.title}: {found.battles} battles, {time.process_time():.0f} s of CPU")
    for name, price in found.prices.items():
        print(
            f"  {name:16} {price.points:6.1f}  ({price.interval[0]:.1f} to {price.interval[1]:.1f})"
        )
    print(*found.caveats, sep="\n", flush=True)
    points = {
        t: sum(found.prices[it.name].points for it in (t.profile, t.gear) if it) for t in troops
    }
    shares = {}
    for name, costs in (("at its prices", points), ("by head count", dict.fromkeys(troops, 1.0))):
        rng, results = Random(asked.seed), []
        for number in range(asked.pairs):
            mixes = [Random(f"{asked.seed} {number} {n}") for n in (0, 1)]
            kinds = [each.sample(troops, each.randint(1, min(2, len(troops)))) for each in mixes]
            budget = pricing.catalogue.heads * mean(costs[t] for mix in kinds for t in mix)
            first = bought(kinds[0], costs, budget, rng)
            second = bought(kinds[1], costs, sum(costs[t] * n for t, n in first.items()), rng)
            results.append(wins_of(pricing, [first, second], asked.each, 10**9 + 10**4 * number))
        decided = [each for each in results if sum(each)]
        shares[name] = mean(max(each) / sum(each) for each in decided)
        floor = mean(by_luck(sum(each)) for each in decided)
        print(f"{name}: the favourite wins {shares[name]:.1%} (a coin: {floor:.1%})", flush=True)
    return int(not shares["at its prices"] < min(MARK, shares["by head count"]))


if __name__ == "__main__":
    sys.exit(main())
