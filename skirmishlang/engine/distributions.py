"""The exact chances of what dice can show, with alike outcomes taken together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial, reduce
from itertools import accumulate
from math import comb, gcd, lcm
from operator import itemgetter, mul
from typing import Any, Final, NamedTuple

from skirmishlang.dice import Alike, Capped, Dice, Die, Kept, Mixed, Pool, Repeated, Rethrown, best
from skirmishlang.engine.chance import Faces
from skirmishlang.values import Number, tidy

_LISTED_IN_FULL: Final = 200  # a pool with more outcomes than this loses its far tails
_TAIL: Final = 10**18  # one chance in this many is not worth following
_STEPS_FOR_AN_OUTCOME: Final = 4  # it is kept, so it costs memory too
_SUMS_IN_A_STEP: Final = 2
_BITS_IN_A_SUM: Final = 500
_SUMS_FOR_A_FRACTION: Final = 20

Weights = dict[Any, int]
Spread = tuple[Weights, int]  # The weights are out of this total.
# Is told of each piece of work, in the battle's steps, before it is done. It raises to prevent it.
Spend = Callable[[int], None]


class TooMuchWork(Exception):
    """The exact answer is out of reach."""


class Distribution(NamedTuple):
    """Outcomes with their weights, the likeliest first. The weights may fall short of `total`."""

    outcomes: tuple[tuple[Any, int], ...]
    total: int


def mixture(parts: Iterable[Spread]) -> Distribution:
    """Weights that are out of different totals, added up and in their lowest terms."""
    spreads = list(parts)
    total = lcm(*[among for _, among in spreads])
    mixed: Weights = spreads[0][0] if len(spreads) == 1 else {}
    for weights, among in spreads if len(spreads) > 1 else ():
        scale = total // among
        for outcome, weight in weights.items():
            mixed[outcome] = mixed.get(outcome, 0) + weight * scale
    common = gcd(total, *mixed.values())
    outcomes = [(outcome, weight // common) for outcome, weight in mixed.items()]
    outcomes.sort(key=itemgetter(1), reverse=True)
    return Distribution(tuple(outcomes), total // common)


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


def totals(spend: Spend, dice: Dice) -> Distribution:
    """What one roll of some dice comes to."""
    return _listed(spend, *_totals(spend, dice))


def _totals(spend: Spend, dice: Dice) -> Spread:
    dice = dice.merged
    return _changed(spend, _sums(spend, dice.pool), lambda score: score + dice.bonus)


def _changed(spend: Spend, spread: Spread, change: Callable[[Number], Number]) -> Spread:
    changed: Weights = {}
    for score, weight in spread[0].items():
        made = tidy(change(score))
        changed[made] = changed.get(made, 0) + weight
    spend(len(spread[0]) * _price(changed, 0) // _SUMS_IN_A_STEP)
    return changed, spread[1]


def _sums(spend: Spend, pool: Pool) -> Spread:
    """What all the scores of a pool add up to."""
    if isinstance(pool, Mixed):
        parts = (_changed(spend, _sums(spend, part), partial(mul, f)) for f, part in pool.parts)
        return reduce(partial(_plus, spend), parts, ({0: 1}, 1))
    keeps = []
    source: Pool = pool
    while isinstance(source, Kept):
        keeps.append(source.keep)
        source = source.pool
    if isinstance(source, Mixed | Rethrown):
        return _sums_by_hand(spend, pool)
    (one, total), count = _each_score(spend, source)
    price = _price(one, total.bit_length() * count)

    def add(sums: int) -> None:
        spend(sums * price // _SUMS_IN_A_STEP)

    first, end = 0, count  # The ranks that are kept, counting from the highest.
    for keep in keeps[::-1]:
        first, end = (first, min(end, first + keep)) if keep > 0 else (max(first, end + keep), end)
    if end - first < count:
        highest = end <= count - first  # It is less work from the nearer end.
        ranks = range(first, end) if highest else range(count - end, count - first)
        sums = _kept(add, one, count, ranks, highest)
    elif isinstance(source, Alike) and isinstance(source.die.faces, range) and source.die.is_plain:
        sums = _summed_evenly(add, source.die.faces, count)
    else:
        sums = _summed(add, one, count)
    return sums, total**count


def _each_score(spend: Spend, pool: Alike | Repeated | Capped) -> tuple[Spread, int]:
    """For a pool whose scores are alike and independent: one of them, and how many there are."""
    if isinstance(pool, Alike):
        faces = pool.die.faces
        return _settled(spend, pool.die, (_weights(spend, faces), len(faces))), pool.count
    if isinstance(pool, Repeated):
        return _totals(spend, pool.dice), pool.times
    return _changed(spend, _totals(spend, pool.dice), pool.held), 1


def _plus(spend: Spend, a: Spread, b: Spread) -> Spread:
    total = a[1] * b[1]
    price = max(_price(each[0], total.bit_length()) for each in (a, b))
    spend(len(a[0]) * len(b[0]) * price // _SUMS_IN_A_STEP)
    sums = _added(a[0], b[0])
    spend(len(sums) * _STEPS_FOR_AN_OUTCOME)
    return sums, total


# A hand is all the scores of a pool, in rising order. Pools of unlike scores are kept by these.


def _sums_by_hand(spend: Spend, pool: Pool) -> Spread:
    if isinstance(pool, Rethrown):  # Its scores need only be added up, which is far less work.
        return _rethrown(
            spend, pool, lambda parts: reduce(partial(_plus, spend), parts, ({0: 1}, 1))
        )
    hands, total = _hands(spend, pool, 0)
    return _gathered((sum(hand), weight) for hand, weight in hands.items()), total


def _hands(spend: Spend, pool: Pool, keep: int) -> Spread:
    """Only the scores that `keep` keeps are told apart, and the rest are dropped as they come."""
    if isinstance(pool, Kept):
        return _joined(spend, [_hands(spend, pool.pool, pool.keep)], keep)
    if isinstance(pool, Mixed):
        return _joined(spend, (_hands(spend, part, keep) for _, part in pool.parts), keep)
    if isinstance(pool, Rethrown):
        return _rethrown(spend, pool, lambda parts: _joined(spend, map(_as_hands, parts), keep))
    one, count = _each_score(spend, pool)
    return _joined(spend, [_as_hands(one)] * count, keep)


def _as_hands(one: Spread) -> Spread:
    return {(score,): weight for score, weight in one[0].items()}, one[1]


def _joined(spend: Spend, parts: Iterable[Spread], keep: int) -> Spread:
    hands: Weights = {(): 1}
    total = 1
    for others, among in parts:
        total *= among
        held = len(next(iter(hands))) + len(next(iter(others)))
        price = _price({score: 1 for hand in others for score in hand}, total.bit_length())
        spend(len(hands) * len(others) * (1 + price * held // _SUMS_IN_A_STEP))
        hands = _gathered(
            (tuple(best(sorted(hand + other), keep)), weight * ways)
            for hand, weight in hands.items()
            for other, ways in others.items()
        )
        spend(len(hands) * _STEPS_FOR_AN_OUTCOME)
    return hands, total


def _rethrown(spend: Spend, pool: Rethrown, combine: Callable[[list[Spread]], Spread]) -> Spread:
    """`combine` is given what each score of one hand may become."""
    hands, total = _hands(spend, pool.pool, 0)
    fates: dict[Number, Spread] = {
        score: _settled(spend, pool.die, ({score: 1}, 1))
        if pool.affects(score)
        else ({score: 1}, 1)
        for score in {score for hand in hands for score in hand}
    }
    endings = [(combine([fates[score] for score in hand]), ways) for hand, ways in hands.items()]
    common = lcm(*(among for (_, among), _ in endings))
    merged = _gathered(
        (outcome, ways * weight * (common // among))
        for (weights, among), ways in endings
        for outcome, weight in weights.items()
    )
    return merged, total * common


def _gathered(pairs: Iterable[tuple[Any, int]]) -> Weights:
    weights: Weights = {}
    for outcome, weight in pairs:
        weights[outcome] = weights.get(outcome, 0) + weight
    return weights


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


def _settled(spend: Spend, die: Die, shown: Spread) -> Spread:
    """What a die that shows such faces comes to, after its re-rolls and explosions."""
    if die.is_plain:
        return shown
    plain, sides = _weights(spend, die.faces), len(die.faces)
    (rolling, total), bursts = shown, set(die.explode)
    for rerolled in map(set, die.rerolls):
        if again := sum(rolling[face] for face in rerolled & rolling.keys()):
            spend(len(plain) * _price(plain, total.bit_length()))
            staying = {face: rolling[face] * sides for face in rolling.keys() - rerolled}
            rolling = {
                face: weight * again + staying.get(face, 0) for face, weight in plain.items()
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


def _kept(add: Spend, one: Weights, count: int, ranks: range, highest: bool) -> Weights:
    """The sum of the dice of some ranks. Faces are dealt out best first, until those have one."""
    order = sorted(one, reverse=highest)
    worse = [*accumulate((one[face] for face in order[::-1]), initial=0)][-2::-1]
    dealing: dict[tuple[int, Number], int] = {(0, 0): 1}
    sums: Weights = {}
    for face, rest in zip(order, worse, strict=True):
        add(len(dealing) * (count + 1) * (4 + count // 20))
        later: dict[tuple[int, Number], int] = {}
        for (dealt, score), weight in dealing.items():
            left = count - dealt
            for showing in range(left + 1):
                ways = weight * comb(left, showing) * one[face] ** showing
                kept = max(0, min(dealt + showing, ranks.stop) - max(dealt, ranks.start))
                if dealt + showing < ranks.stop:
                    key = dealt + showing, score + face * kept
                    later[key] = later.get(key, 0) + ways
                else:
                    final = score + face * kept
                    sums[final] = sums.get(final, 0) + ways * rest ** (left - showing)
        dealing = later
    return sums
