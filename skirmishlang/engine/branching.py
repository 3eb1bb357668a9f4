"""Chance that goes every way: runs some rules again and again, once for each fall of the dice."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from typing import Any, TypeVar

from skirmishlang.engine import distributions
from skirmishlang.engine.chance import Chance, Faces, Reading, RollOff
from skirmishlang.engine.distributions import Distribution
from skirmishlang.values import Dice, Number

_T = TypeVar("_T")
_Faces = range | tuple[Number, ...]

# Rules can roll for ever. A line of play is let go once it is both this long and this unlikely.
_LONG_LINE = 12
_UNLIKELY = 1e-16


class _LetGo(Exception):
    pass


class Branching(Chance):
    """Its dice stand for all that are alike, so they are not for a story."""

    def __init__(self) -> None:
        self.explored = 0.0  # a guess at the share of all the ways that has been tried
        self.questions = 0  # in all, as a measure of work
        self.weight, self.total = 1, 1  # the chance of the present way, so far
        # Ways yet to try, the likeliest first: the picks that lead to each, and its last question.
        self._waiting: list[tuple[float, tuple[int, ...], float, Distribution | None]] = []
        self._picks: list[int] = []
        self._asked = 0
        self._share = 1.0

    @property
    def fraction(self) -> Fraction:
        return Fraction(self.weight, self.total)

    def every_way(self, attempt: Callable[[], _T]) -> Iterator[tuple[_T, float]]:
        """What `attempt` gives each time, and how likely that is. It must start alike each time."""
        self._waiting, self.explored = [(-1.0, (), 1.0, None)], 0.0
        while self._waiting:
            _, picks, before, last = heappop(self._waiting)
            if last:
                self._note(picks[:-1], picks[-1] + 1, before, last)
            self._picks, self._asked, self._share = list(picks), 0, 1.0
            self.weight = self.total = 1
            try:
                result = attempt()
            except _LetGo:
                self.explored += self._share
                continue
            self.explored += self._share
            yield result, self.weight / self.total

    def _note(self, picks: Sequence[int], pick: int, before: float, asked: Distribution) -> None:
        if pick < len(asked.outcomes):
            chance = before * (asked.outcomes[pick][1] / asked.total)
            heappush(self._waiting, (-chance, (*picks, pick), before, asked))

    def _pick(self, asked: Distribution) -> Any:
        self.questions += 1
        outcomes, picks = asked.outcomes, self._picks
        if len(outcomes) == 1 and outcomes[0][1] == asked.total:
            return outcomes[0][0]
        if self._asked == len(picks):
            before = self.weight / self.total
            if before < _UNLIKELY and len(picks) >= _LONG_LINE:
                raise _LetGo
            self._note(picks, 1, before, asked)
            picks.append(0)
        value, weight = outcomes[picks[self._asked]]
        self._asked += 1
        self.weight *= weight
        self.total *= asked.total
        self._share /= len(outcomes)
        return value

    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        faces = _hashable(faces)
        if not count:
            return []
        if reading == "each":
            return [self._pick(_one_die(faces)) for _ in range(count)]
        if reading in ("sum", "sorted"):
            return list(self._pick(distributions.hands(faces, count)))
        return self._pool(_one_die(faces), count, _split_faces(faces, reading))

    def totals(
        self, dice: Dice, faces: Faces, rolls: int, needs: Number | None
    ) -> list[Number] | None:
        one = distributions.totals(dice, _hashable(faces))
        if needs is None:
            return [self._pick(one) for _ in range(rolls)]
        return self._pool(one, rolls, _split(one, needs))

    def _pool(self, one: Distribution, count: int, split: tuple[Any, int, Any, int]) -> list[Any]:
        hit, good, miss, bad = split
        hits: int = self._pick(distributions.successes(good, bad, one.total, count))
        return [hit] * hits + [miss] * (count - hits)  # type: ignore[no-any-return]

    def card(self, deck: str, cards: Sequence[Any]) -> int:
        return int(self._pick(_one_die(range(len(cards)))))

    def roll_off(self, die: str, faces: Faces, rollers: int) -> RollOff:
        """Everyone rolls the same die, so every order is as likely as another."""
        left = list(range(rollers))
        return [], [left.pop(self._pick(_one_die(range(len(left))))) for _ in range(rollers)]


def _hashable(faces: Faces) -> _Faces:
    return faces if isinstance(faces, range) else tuple(faces)


_one_die = lru_cache(maxsize=256)(distributions.one_of)


def _split(one: Distribution, needs: Number) -> tuple[Any, int, Any, int]:
    """A result that makes a number and the weight of all such, then the same for those that miss."""
    good = {value: weight for value, weight in one.outcomes if value >= needs}
    bad = {value: weight for value, weight in one.outcomes if value < needs}
    return next(iter(good), None), sum(good.values()), next(iter(bad), None), sum(bad.values())


@lru_cache(maxsize=256)
def _split_faces(faces: _Faces, needs: Number) -> tuple[Any, int, Any, int]:
    return _split(_one_die(faces), needs)
