"""Chance that goes every way: runs some rules again and again, once for each fall of the dice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count as counting
from typing import Any, Final, TypeAlias, TypeVar

from skirmishlang.dice import Dice
from skirmishlang.engine import distributions
from skirmishlang.engine.chance import Chance, Faces, Reading, RollOff
from skirmishlang.engine.distributions import Distribution, Spend
from skirmishlang.values import Number

_T = TypeVar("_T")
# The last pick and those before it. Ways share what they have in common, so long ones are cheap.
_Pick: TypeAlias = tuple[Any, Distribution, int]
# It is told each way's result, its weight, the total that this is out of, and its share of all the
# ways. A way that was let go has no weight. An answer of True ends the search.
Found: TypeAlias = Callable[[_T | None, int, int, float], bool]

# Rules can roll for ever. A line of play is let go once it is both this long and this unlikely.
_LONG_LINE: Final = 12
_UNLIKELY: Final = 1e-16
_STEPS_FOR_A_PICK: Final = 3
_STEPS_FOR_A_FORK: Final = 6
_BITS_IN_A_STEP: Final = 1_000
_FACES_IN_A_STEP: Final = 4


class LetGo(Exception):
    """This way is too unlikely to follow any further."""


class _Search:
    """One run through every way that some rules can go."""

    __slots__ = ("forks", "line", "picks", "share", "to_give", "total", "waiting", "weight")

    def __init__(self) -> None:
        # Ways yet to try, the likeliest first, each with the chance of coming to its last pick.
        self.waiting: list[tuple[float, int, _Pick, float]] = []
        self.set_out(None)

    def set_out(self, line: _Pick | None) -> None:
        self.line, self.picks, self.forks = line, 0, 0
        self.weight, self.total = 1, 1  # the chance of the present way, so far
        self.share = 1.0  # a guess at what share of all the ways it is, by number
        self.to_give: list[_Pick] = []  # the picks that lead to the present way, the first last
        while line:
            self.to_give.append(line)
            line = line[0]


class Enumeration(Chance):
    """Its dice stand for all that are alike, so they are not for a story."""

    def __init__(self, spend: Spend) -> None:
        self._spend = spend
        self._known: dict[tuple[Any, ...], Any] = {}
        self._serial = counting()
        self._search = _Search()

    @property
    def probability(self) -> float:
        """That of the present way, so far."""
        return self._search.weight / self._search.total

    @property
    def picks_made(self) -> int:
        """On the present way, so far."""
        return self._search.picks

    def every_way(self, attempt: Callable[[], _T], found: Found[_T]) -> None:
        """Run the same rules from the same start again and again, until `found` has had enough.

        The rules may begin a search of their own, which this one knows nothing of.
        """
        outer, search = self._search, _Search()
        self._search = search
        try:
            while True:
                try:
                    result, weight = attempt(), search.weight
                except LetGo:
                    result, weight = None, 0
                if found(result, weight, search.total, search.share) or not search.waiting:
                    return
                _, _, line, before = heappop(search.waiting)
                self._note(line[0], line[1], line[2] + 1, before)
                search.set_out(line)
        finally:
            self._search = outer

    def _note(self, earlier: _Pick | None, asked: Distribution, pick: int, before: float) -> None:
        if pick < len(asked.outcomes):
            chance = before * (asked.outcomes[pick][1] / asked.total)
            way = -chance, next(self._serial), (earlier, asked, pick), before
            heappush(self._search.waiting, way)

    def pick_from(self, work_out: Callable[[], Distribution]) -> Any:
        """One outcome. They are worked out only by the first way that comes to this point."""
        search = self._search
        if search.to_give:
            return self._pick(search.to_give[-1][1])
        line, asked = search.line, work_out()
        assert search.line is line, "later ways would skip a pick that this one made"
        return self._pick(asked)

    def _pick(self, asked: Distribution) -> Any:
        search, outcomes = self._search, asked.outcomes
        size = 1 + search.total.bit_length() // _BITS_IN_A_STEP
        size *= 1 + asked.total.bit_length() // _BITS_IN_A_STEP
        self._spend(size * (_STEPS_FOR_A_PICK if search.to_give else _STEPS_FOR_A_FORK))
        if search.to_give:
            pick = search.to_give.pop()[2]
        else:
            before, pick = self.probability, 0
            if not outcomes or (before < _UNLIKELY and search.forks >= _LONG_LINE):
                raise LetGo
            self._note(search.line, asked, 1, before)
            search.line = search.line, asked, pick
        value, weight = outcomes[pick]
        search.picks += 1
        if weight != asked.total:
            search.forks += 1
            search.weight *= weight
            search.total *= asked.total
            search.share /= len(outcomes)
        return value

    def _once(self, work_out: Callable[..., _T], *given: Any) -> _T:
        """Kept here, not for the whole process, so that the work counted is always the same."""
        key = work_out, *given
        found: _T | None = self._known.get(key)
        if found is None:
            found = self._known[key] = work_out(self._spend, *given)
        return found

    def _looked_up(self, faces: Faces) -> Faces:
        if isinstance(faces, range):
            return faces
        self._spend(len(faces) // _FACES_IN_A_STEP)
        return tuple(faces)

    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        if not count:
            return []
        faces = self._looked_up(faces)
        if isinstance(reading, str):
            one = self._once(distributions.one_of, faces)
            return [self._pick(one) for _ in range(count)]
        return self._pool(count, reading, distributions.one_of, faces)

    def totals(self, dice: Dice, rolls: int, needs: Number | None) -> list[Number] | None:
        self._spend((dice.bulk.listed + dice.bulk.parts) // _FACES_IN_A_STEP)  # To look them up.
        if needs is None:
            one = self._once(distributions.totals, dice)
            return [self._pick(one) for _ in range(rolls)]
        return self._pool(rolls, needs, distributions.totals, dice)

    def _pool(self, count: int, needs: Number, *one_roll: Any) -> list[Any]:
        """All that matters of these rolls is how many make the number."""
        key = needs, *one_roll
        if (split := self._known.get(key)) is None:
            split = self._known[key] = _split(self._spend, self._once(*one_roll), needs)
        hit, miss, weights = split
        hits: int = self._pick(self._once(distributions.successes, *weights, count))
        return [hit] * hits + [miss] * (count - hits)

    def _one_in(self, count: int) -> int:
        return int(self._pick(self._once(distributions.one_of, range(count))))

    def card(self, deck: str, cards: Sequence[Any]) -> int:
        return self._one_in(len(cards))

    def roll_off(self, die: str, faces: Faces, rollers: int) -> RollOff:
        """Everyone rolls the same die, so every order is as likely as another."""
        left = list(range(rollers))
        return [], [left.pop(self._one_in(len(left))) for _ in range(rollers)]


def _split(spend: Spend, one: Distribution, needs: Number) -> tuple[Any, Any, tuple[int, ...]]:
    """A result that makes a number and one that misses, and the weights for, against and in all."""
    spend(len(one.outcomes))
    good = {value: weight for value, weight in one.outcomes if value >= needs}
    bad = {value: weight for value, weight in one.outcomes if value < needs}
    weights = sum(good.values()), sum(bad.values()), one.total
    return next(iter(good), None), next(iter(bad), None), weights
