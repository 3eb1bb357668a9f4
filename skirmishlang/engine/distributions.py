"""The exact chances of what dice can show, with alike outcomes taken together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from math import comb
from typing import Any, NamedTuple

from skirmishlang.engine.chance import Faces
from skirmishlang.values import Dice, Number, tidy

_LISTED_IN_FULL = 200  # a pool with more outcomes than this loses its far tails
_TAIL = 10**18  # one chance in this many is not worth following
_STEPS_FOR_AN_OUTCOME = 4  # it is kept, so it costs memory too
_SUMS_IN_A_STEP = 2
_BITS_IN_A_SUM = 500
_SUMS_FOR_A_FRACTION = 20

Weights = dict[Any, int]
# Is told of each piece of work, in the battle's steps, before it is done. It raises to prevent it.
Spend = Callable[[int], None]


class TooMuchWork(Exception):
    """The exact answer is out of reach."""


class Distribution(NamedTuple):
    """Outcomes with their weights, the likeliest first. The weights may fall short of `total`."""

    outcomes: tuple[tuple[Any, int], ...]
    total: int


def one_of(spend: Spend, items: Faces) -> Distribution:
    return _listed(spend, _weights(spend, items), len(items))


def successes(spend: Spend, good: int, bad: int, total: int, count: int) -> Distribution:
    """How many of some tries succeed, where each has these weights for and against."""
    words = 1 + total.bit_length() // 100
    spend(count * words * (1 + count * total.bit_length() // _BITS_IN_A_SUM))
    if not (good and bad):
        return Distribution(((count if good else 0, (good + bad) ** count),), total**count)
    weights, weight = {}, bad**count
    for hits in range(count + 1):
        weights[hits] = weight
        weight = weight * good * (count - hits) // (bad * (hits + 1))
    return _listed(spend, weights, total**count)


def totals(spend: Spend, dice: Dice, faces: Faces) -> Distribution:
    """What one roll of some dice comes to, with its re-rolls, explosions, keeping and bonus."""
    one, total = _one_die(spend, dice, faces)
    price = _price(one, total.bit_length() * dice.count)

    def add(sums: int) -> None:
        spend(sums * price // _SUMS_IN_A_STEP)

    if kept := min(abs(dice.keep), dice.count):
        sums = _kept(add, one, dice.count, kept, dice.keep > 0)
    elif isinstance(faces, range) and faces.step == 1 and not (dice.reroll or dice.explode):
        sums = _summed_evenly(add, faces, dice.count)
    else:
        sums = _summed(add, one, dice.count)
    add(len(sums) * _price({dice.bonus: 1}, 0))
    with_bonus = {tidy(score + dice.bonus): weight for score, weight in sums.items()}
    return _listed(spend, with_bonus, total**dice.count)


def _price(scores: Weights, bits: int) -> int:
    """How many sums of small whole numbers one sum of such scores and weights is worth."""
    is_whole = all(type(score) is int for score in scores)
    return (1 if is_whole else _SUMS_FOR_A_FRACTION) + bits // _BITS_IN_A_SUM


def _listed(spend: Spend, weights: Weights, total: int) -> Distribution:
    spend(len(weights) * _STEPS_FOR_AN_OUTCOME)
    least = total // _TAIL if len(weights) > _LISTED_IN_FULL else 0
    kept = [(value, weight) for value, weight in weights.items() if weight > least]
    return Distribution(tuple(sorted(kept, key=lambda pair: -pair[1])), total)


def _weights(spend: Spend, faces: Faces) -> Weights:
    spend(len(faces) * _STEPS_FOR_AN_OUTCOME)
    return Counter(faces)


def _added(these: Weights, those: Weights) -> Weights:
    sums: Weights = {}
    for a, weight in these.items():
        for b, other in those.items():
            sums[a + b] = sums.get(a + b, 0) + weight * other
    return sums


def _summed(add: Spend, one: Weights, count: int) -> Weights:
    sums: Weights = {0: 1}
    for _ in range(count):
        add(len(sums) * len(one))
        before, sums = len(sums), _added(sums, one)
        add((len(sums) - before) * _STEPS_FOR_AN_OUTCOME)
    return sums


def _summed_evenly(add: Spend, faces: range, count: int) -> Weights:
    """With numbered faces, each new weight is the sum of a run of the old ones."""
    sides, weights = len(faces), [1]
    add(count * count * sides // 2)
    for _ in range(count):
        so_far = [0] * sides + list(accumulate(weights + [0] * (sides - 1)))
        weights = [high - low for low, high in zip(so_far, so_far[sides:], strict=False)]
    return dict(enumerate(weights, count * faces.start))


def _one_die(spend: Spend, dice: Dice, faces: Faces) -> tuple[Weights, int]:
    plain, sides = _weights(spend, faces), len(faces)
    rolling, total = plain, sides
    rerolled, bursts = set(dice.reroll), set(dice.explode)
    if again := sum(plain[face] for face in rerolled & plain.keys()):
        rolling = {
            face: weight * (again + (0 if face in rerolled else sides))
            for face, weight in plain.items()
        }
        total *= sides
    scores = {face: weight for face, weight in rolling.items() if face not in bursts}
    rolling = {face: weight for face, weight in rolling.items() if face in bursts}
    ending = {face: weight for face, weight in plain.items() if face not in bursts}
    bursting = {face: weight for face, weight in plain.items() if face in bursts}
    while sum(rolling.values()) * _TAIL > total:
        spend((len(rolling) * len(plain) + len(scores)) * _price(plain, total.bit_length()))
        scores = {score: weight * sides for score, weight in scores.items()}
        for score, weight in _added(rolling, ending).items():
            scores[score] = scores.get(score, 0) + weight
        rolling, total = _added(rolling, bursting), total * sides
    return scores, total


def _kept(add: Spend, one: Weights, count: int, keep: int, highest: bool) -> Weights:
    """The sum of the best few dice. Faces are dealt out best first, until enough dice have one."""
    order = sorted(one, reverse=highest)
    worse = [*accumulate((one[face] for face in reversed(order)), initial=0)][-2::-1]
    partial: dict[tuple[int, Number], int] = {(0, 0): 1}
    sums: Weights = {}
    for face, rest in zip(order, worse, strict=True):
        add(len(partial) * (count + 1) * (4 + count // 20))
        later: dict[tuple[int, Number], int] = {}
        for (dealt, score), weight in partial.items():
            left = count - dealt
            for showing in range(left + 1):
                ways = weight * comb(left, showing) * one[face] ** showing
                if dealt + showing < keep:
                    key = dealt + showing, score + face * showing
                    later[key] = later.get(key, 0) + ways
                else:
                    final = score + face * (keep - dealt)
                    sums[final] = sums.get(final, 0) + ways * rest ** (left - showing)
        partial = later
    return sums
