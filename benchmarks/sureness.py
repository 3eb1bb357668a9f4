"""Are the ranges of `--within`, `balance` and `price` right, and what does `balance` save?

    python benchmarks/sureness.py [--tries 200] [--real 20]

Coins of known bias stand in for most battles. `--real` also plays so many tries of a duel whose
odds follow from arithmetic. The sweep that `balance` is set against plays each of the 19 values
just long enough for an ordinary range as narrow as that of `balance`. The status is 1 on a miss.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence
from math import ceil, exp
from random import Random
from statistics import mean

import skirmishlang
from skirmishlang.analysis.pricing.armies import Recruiter
from skirmishlang.analysis.pricing.model import Clash, Fit
from skirmishlang.analysis.pricing.rates import Rates
from skirmishlang.analysis.pricing.troops import Priced, Troop
from skirmishlang.analysis.simulation.race import Race
from skirmishlang.analysis.simulation.stopping import looks_at_shares, shares_are_within
from skirmishlang.analysis.statistics import DOUBT, exact_interval, z_for
from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import load_sources

RIGHT, SHARE_OF_A_SWEEP, VALUES = 0.93, 1 / 3, range(2, 21)
DUEL = """\
scenario "Duel"
uses last_side_standing
turn:
    shooting
setting skill = 10
profile Duellist
phase shooting:
    if roll d20 <= skill:
        wound(Bob, 1)
    else if roll d2 = 1:
        wound(Ann, 1)
board 20" x 20"
side Red:
    Ann: Duellist at (2, 2)
side Blue:
    Bob: Duellist at (2, 12)
"""

Chances = Sequence[float]  # of each side's win; what is left over is a draw


def curve(slope: float, even_at: float, decided: float = 1.0) -> Callable[[int], Chances]:
    """The first side gains `slope` of the wins for each step, where the battle is even."""

    def chances(value: int) -> Chances:
        first = 1 / (1 + exp(-4 * slope * (value - even_at)))
        return first * decided, (1 - first) * decided

    return chances


# Each has whether `balance` must save two thirds on it. Where all values are alike, nothing can.
CURVES: dict[str, tuple[Callable[[int], Chances], bool]] = {
    "rising 18 a step": (curve(0.18, 7.8), True),
    "falling 8 a step": (curve(-0.08, 11.5), True),
    "rising 3 a step": (curve(0.03, 9.3), False),
    "half are draws": (curve(0.12, 12.2, 0.5), True),
    "never crossing": (curve(0.05, -1), True),
    "up and down": (lambda v: (p := 0.85 - 0.011 * (v - 10.6) ** 2 * 0.8, 1 - p), True),
    "three sides": (lambda v: (p := v / 30, (1 - p) / 2, (1 - p) / 2), False),
    "flat at 60": (lambda v: (0.6, 0.4), False),
}


def tossed(chances: Chances, battles: int, rng: Random) -> list[int]:
    sides = len(chances)
    results = rng.choices(range(sides + 1), [*chances, max(0.0, 1 - sum(chances))], k=battles)
    return [results.count(side) for side in range(sides)]


def tilt(wins: Sequence[float]) -> float:
    return (max(wins) - min(wins)) / (sum(wins) or 1) / 2


def check_within(within: float, tries: int) -> bool:
    fine = True
    for chance in (0.02, 0.1, 0.3, 0.5):
        rng, right, played = Random(1), 0, []
        for _ in range(tries):
            wins = battles = 0
            for look in looks_at_shares(within):
                wins += tossed([chance], look.battles - battles, rng)[0]
                battles = look.battles
                if shares_are_within([wins], battles, look.doubt, within):
                    break
            low, high = exact_interval(wins, battles, look.doubt)
            right += low <= chance <= high
            played.append(battles)
        print(f"--within {within:.0%} at {chance:.0%}: {right / tries:.1%} right", end=", ")
        print(f"in {mean(played):.0f} battles")
        fine &= right / tries >= RIGHT
    return fine


def check_balance(name: str, within: float, tries: int) -> bool:
    chances_at, must_save = CURVES[name]
    truth = [chances_at(value) for value in VALUES]
    least, rng = min(map(tilt, truth)), Random(1)
    right = kept = battles = swept = 0
    lost, lost_by_sweep = [], []
    for _ in range(tries):
        race = Race(len(truth), len(truth[0]), within)
        while wanted := race.wanted():
            for value, count in wanted.items():
                race.add(value, tossed(truth[value], count, rng), count)
                battles += count
        assert race.best is not None
        chances, (low, high) = truth[race.best], race.intervals[0]
        right += low <= chances[0] / sum(chances) <= high
        kept += any(tilt(truth[each]) < least + 1e-9 for each in race.contenders)
        lost.append(tilt(chances) - least)
        each = ceil((z_for(DOUBT) / (2 * within)) ** 2 / sum(chances))
        swept += each * len(truth)
        lost_by_sweep.append(tilt(min(truth, key=lambda it: tilt(tossed(it, each, rng)))) - least)
    print(
        f"{name:18} {right / tries:6.1%} {kept / tries:10.1%} {battles / tries:8.0f} "
        f"{battles / swept:11.0%} {100 * mean(lost):8.2f} {100 * mean(lost_by_sweep):8.2f}"
    )
    return min(right, kept) / tries >= RIGHT and (
        battles / swept <= SHARE_OF_A_SWEEP or not must_save
    )


def check_prices(pairs: int, seeds: int, tries: int) -> bool:
    """The pricing's own choice of forces and its fit, where the odds follow from true prices."""
    items = [Priced(name, name == "Pike", name) for name in ("Levy", "Ogre", "Pike")]
    levy, ogre, pike = items
    truth = {ogre: 3.0, pike: 0.5}
    costs = {Troop(levy, (), None, 5): 1.0, Troop(ogre, (), None, 5): 3.0}
    costs[Troop(levy, (), pike, 5)] = 1.5
    right = 0
    for seed in range(tries):
        rng, recruiter, clashes = Random(-seed - 1), Recruiter(list(costs), 9, seed), []
        while len(clashes) < pairs:
            fit = Fit(items, clashes)
            rates = Rates(fit, clashes)
            for armies in [recruiter.pair(fit, rates) for _ in range(ceil(pairs / 8))]:
                one, other = (sum(costs[it] * n for it, n in army.items()) for army in armies)
                chances = (1 / (1 + exp(seat) * (other / one) ** 10) for seat in (-0.4, 0.4))
                first, second = (tossed([each], seeds, rng)[0] for each in chances)
                clashes.append(Clash(*armies, (first, second), (seeds - first, seeds - second)))
        ranges = Fit(items, clashes).intervals
        right += sum(ranges[each][0] <= truth[each] <= ranges[each][1] for each in truth)
    print(f"price, {2 * seeds * len(clashes)} battles: {right / 2 / tries:.1%} of ranges right")
    return right / 2 / tries >= RIGHT


def check_real(tries: int) -> bool:
    def truth(skill: int) -> float:
        return skill / (skill + (20 - skill) / 2)

    game = load_sources(SourceSet({"duel.skirm": DUEL}, "duel.skirm"), installed=True)
    right, battles = [0, 0], 0
    for seed in range(tries):
        low, high = skirmishlang.simulate(game, 10**6, within=0.05, seed=seed).intervals["Red"]
        right[0] += low <= truth(10) <= high
        found = skirmishlang.balance(game, "skill", VALUES, seed=seed)
        assert found.nearest and isinstance(found.nearest.value, int)
        low, high = found.nearest.intervals["Red"]
        right[1] += low <= truth(found.nearest.value) <= high
        battles += found.battles
    print(f"Real duels, of {tries}: --within {right[0]} right, balance {right[1]} right", end=", ")
    print(f"in {battles / tries:.0f} battles")
    return min(right) / tries >= RIGHT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--tries", type=int, default=200)
    parser.add_argument("--real", type=int, default=0)
    parser.add_argument("--within", type=float, default=0.05)
    asked = parser.parse_args()
    marks = [check_within(0.03, 5 * asked.tries)]
    print("balance             range  best kept  battles  of a sweep  off the best: it, a sweep")
    marks += [check_balance(name, asked.within, asked.tries) for name in CURVES]
    marks += [check_prices(*size, asked.tries // 2) for size in ((10, 2), (48, 9))]
    marks += [check_real(asked.real)] if asked.real else []
    return int(not all(marks))


if __name__ == "__main__":
    sys.exit(main())
