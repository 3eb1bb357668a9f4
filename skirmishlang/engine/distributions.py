"""The exact chances of what dice can show, with alike outcomes taken together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement
from math import comb, factorial, prod
from typing import Any, NamedTuple

from skirmishlang.engine.chance import Faces
from skirmishlang.values import Dice, Number, tidy

_MOST_OUTCOMES = 50_000
_MOST_ADDITIONS = 3_000_000
_LISTED_IN_FULL = 200  # a pool with more outcomes than this loses its far tails
_TAIL = 10**18  # one chance in this many is not worth following

Weights = dict[Any, int]


class TooMuchWork(Exception):
    """The exact answer is out of reach."""


class Distribution(NamedTuple):
    """Outcomes with their weights, the likeliest first. The weights may fall short of `total`."""

    outcomes: tuple[tuple[Any, int], ...]
    total: int


def _listed(weights: Weights, total: int) -> Distribution:
    least = total // _TAIL if len(weights) > _LISTED_IN_FULL else 0
    kept = [(value, weight) for value, weight in weights.items() if weight > least]
    return Distribution(tuple(sorted(kept, key=lambda pair: -pair[1])), total)


def _afford(amount: int, most: int) -> None:
    if amount > most:
        raise TooMuchWork


def _weights(faces: Faces) -> Weights:
    _afford(len(faces), _MOST_OUTCOMES)
    return Counter(faces)


def one_of(items: Faces) -> Distribution:
    return _listed(_weights(items), len(items))


def _added(these: Weights, those: Weights) -> Weights:
    sums: Weights = {}
    for a, weight in these.items():
        for b, other in those.items():
            sums[a + b] = sums.get(a + b, 0) + weight * other
    return sums


def _summed(one: Weights, count: int) -> Weights:
    sums: Weights = {0: 1}
    additions = 0
    for done in range(count):
        step = len(sums) * len(one)
        _afford(additions + step * (count - done), _MOST_ADDITIONS)
        sums, additions = _added(sums, one), additions + step
    return sums


def _hands(one: Weights, count: int) -> Iterator[tuple[tuple[Number, ...], int]]:
    """Each set of faces that some dice can show, whatever their order."""
    _afford(comb(len(one) + count - 1, count) * count, _MOST_OUTCOMES * 10)
    for hand in combinations_with_replacement(sorted(one), count):
        orders = factorial(count) // prod(map(factorial, Counter(hand).values()))
        yield hand, orders * prod(one[face] for face in hand)


@lru_cache(maxsize=256)
def hands(faces: range | tuple[Number, ...], count: int) -> Distribution:
    return _listed(dict(_hands(_weights(faces), count)), len(faces) ** count)


@lru_cache(maxsize=1024)
def successes(good: int, bad: int, total: int, count: int) -> Distribution:
    """How many of some tries succeed, where each has these weights for and against."""
    if not (good and bad):
        return Distribution(((count if good else 0, (good + bad) ** count),), total**count)
    _afford(count * count * total.bit_length(), _MOST_ADDITIONS * 30)
    weights, weight = {}, bad**count
    for hits in range(count + 1):
        weights[hits] = weight
        weight = weight * good * (count - hits) // (bad * (hits + 1))
    return _listed(weights, total**count)


@lru_cache(maxsize=256)
def totals(dice: Dice, faces: range | tuple[Number, ...]) -> Distribution:
    """What one roll of some dice comes to, with its re-rolls, explosions, keeping and bonus."""
    one, total = _one_die(dice, faces)
    kept = min(abs(dice.keep), dice.count)
    sums = _kept(one, dice.count, kept, dice.keep > 0) if kept else _summed(one, dice.count)
    with_bonus = {tidy(score + dice.bonus): weight for score, weight in sums.items()}
    return _listed(with_bonus, total**dice.count)


def _one_die(dice: Dice, faces: Faces) -> tuple[Weights, int]:
    plain, sides = _weights(faces), len(faces)
    rolling, total = plain, sides
    if again := sum(plain[face] for face in set(dice.reroll) & plain.keys()):
        rolling = {
            face: weight * (again + (0 if face in dice.reroll else sides))
            for face, weight in plain.items()
        }
        total *= sides
    bursts = set(dice.explode)
    scores = {face: weight for face, weight in rolling.items() if face not in bursts}
    rolling = {face: weight for face, weight in rolling.items() if face in bursts}
    ending = {face: weight for face, weight in plain.items() if face not in bursts}
    bursting = {face: weight for face, weight in plain.items() if face in bursts}
    additions = 0
    while sum(rolling.values()) * _TAIL > total:
        additions += len(rolling) * len(plain) + len(scores)
        _afford(additions, _MOST_ADDITIONS // 10)
        scores = {score: weight * sides for score, weight in scores.items()}
        for score, weight in _added(rolling, ending).items():
            scores[score] = scores.get(score, 0) + weight
        rolling, total = _added(rolling, bursting), total * sides
    return scores, total


def _kept(one: Weights, count: int, keep: int, highest: bool) -> Weights:
    """The sum of the best few dice. Faces are dealt out best first, until enough dice have one."""
    order = sorted(one, reverse=highest)
    worse = [*accumulate((one[face] for face in reversed(order)), initial=0)][-2::-1]
    partial: dict[tuple[int, Number], int] = {(0, 0): 1}
    sums: Weights = {}
    additions = 0
    for face, rest in zip(order, worse, strict=True):
        additions += len(partial) * count * (1 + count // 20)
        _afford(additions, _MOST_ADDITIONS // 2)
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
