"""The one source of every die and card."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

from skirmishlang.diagnostics import Fault
from skirmishlang.values import Dice, Number

Faces = Sequence[Number]
# What the rule will make of a pool, which tells exact odds what outcomes are alike: each die in
# order, only their sum, only which faces show, or how many are at least some number.
Reading = Literal["each", "sum", "sorted"] | Number
# The rolls of a roll-off as (roller, face), and the rollers from highest to lowest.
RollOff = tuple[list[tuple[int, Number]], list[int]]

_MASK = (1 << 64) - 1
_HALF = 1 << 32
_GOLDEN = 0x9E3779B97F4A7C15
_MOST_TIES = 1_000


class Chance(ABC):
    position = 0  # how far a generator has got; snapshots keep it

    @abstractmethod
    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        """Throw `count` dice."""

    @abstractmethod
    def card(self, deck: str, cards: Sequence[Any]) -> int:
        """The position of the card that is drawn."""

    def totals(
        self, dice: Dice, faces: Faces, rolls: int, needs: Number | None
    ) -> list[Number] | None:
        """The totals of dice that re-roll, explode or add up. None has them thrown one by one."""
        return None

    def roll_off(self, die: str, faces: Faces, rollers: int) -> RollOff:
        """Everyone rolls, and those who tie roll again to settle their own order."""
        rolls: list[tuple[int, Number]] = []
        ranking: list[int] = []
        unsettled = [list(range(rollers))] if rollers else []
        while unsettled:
            group = unsettled.pop()
            if len(group) == 1:
                ranking += group
                continue
            if len(rolls) > _MOST_TIES * rollers:
                raise Fault("endless-tie", "this roll-off is a tie again and again")
            shown = list(zip(group, self.dice(die, faces, len(group), "each"), strict=True))
            rolls += shown
            by_face: dict[Number, list[int]] = {}
            for roller, face in shown:
                by_face.setdefault(face, []).append(roller)
            unsettled += map(by_face.__getitem__, sorted(by_face))
        return rolls, ranking


def scramble(number: int) -> int:
    """The mixing step of SplitMix64, whose results are the same everywhere."""
    number = ((number ^ (number >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    number = ((number ^ (number >> 27)) * 0x94D049BB133111EB) & _MASK
    return number ^ (number >> 31)


def stream_seed(seed: int, *labels: int) -> int:
    """Where an independent stream starts."""
    position = scramble((seed + _GOLDEN) & _MASK)
    for label in labels:
        position = scramble((position + (label + 1) * _GOLDEN) & _MASK)
    return position


class SeededChance(Chance):
    def __init__(self, seed: int, *labels: int) -> None:
        self.position = stream_seed(seed, *labels)

    def below(self, limit: int) -> int:
        self.position = (self.position + _GOLDEN) & _MASK
        return scramble(self.position) * limit >> 64

    def fraction(self) -> float:
        return self.below(1 << 53) / (1 << 53)

    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        # One random word serves several dice, as long as half its bits are left to keep them fair.
        sides, shown, word, used = len(faces), [], 0, _HALF
        for _ in range(count):
            used *= sides
            if used >= _HALF:
                self.position = (self.position + _GOLDEN) & _MASK
                word, used = scramble(self.position), sides
            word = (word & _MASK) * sides
            shown.append(faces[word >> 64])
        return shown

    def card(self, deck: str, cards: Sequence[Any]) -> int:
        return self.below(len(cards))
