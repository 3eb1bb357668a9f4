"""The values of the language that are not pieces. All are immutable and hashable.

A number is an `int` or a `Fraction`, so arithmetic is exact. A length is a `float` of inches, and
no other value is a float. A list is a tuple.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from attrs import field, frozen

Number: TypeAlias = int | Fraction

INCHES_IN = {
    **dict.fromkeys(("in", "inch", "inches"), Fraction(1)),
    **dict.fromkeys(("ft", "foot", "feet"), Fraction(12)),
    "cm": Fraction(100, 254),
    "mm": Fraction(10, 254),
}
LONGEST = 1e15  # inches; past this a float cannot tell one inch from the next
SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")


def tidy(number: Number) -> Number:
    """A whole number as an `int`, which is quicker and is stored the same way each time."""
    return number.numerator if number.denominator == 1 else number


class Word(str):
    """One of the words of a `kind`, such as `good`."""

    __slots__ = ()


@frozen
class Target:
    """A number to equal or beat: `4+`."""

    needs: Number


@frozen
class Card:
    rank: int  # 1 to 13; a joker has 0
    suit: str  # a key of SUITS; a joker has none

    @staticmethod
    def named(text: str) -> Card | None:
        rank, suit = text[:-1].upper(), text[-1:].upper()
        suit = next((letter for letter, sign in SUITS.items() if sign == suit), suit)
        if rank in RANKS and suit in SUITS:
            return Card(RANKS.index(rank) + 1, suit)
        return JOKER if text.lower() == "joker" else None


JOKER = Card(0, "")


@frozen
class Dice:
    """Some dice of one sort, not yet rolled."""

    count: int
    faces: range | tuple[Number, ...]
    name: str  # of one die: `d6`
    bonus: Number = 0
    inches: Number | None = None  # for each pip, when the result is a length
    reroll: tuple[Number, ...] = ()  # faces that are rolled again, once
    explode: tuple[Number, ...] = ()  # faces that add another roll
    keep: int = 0  # only this many of the highest count, or if negative of the lowest
    is_bare: bool = field(init=False, eq=False, repr=False)  # one die, read as it falls

    @is_bare.default
    def _has_nothing_added(self) -> bool:
        return self.count == 1 and not (self.bonus or self.reroll or self.explode)

    @staticmethod
    def numbered(count: int, sides: int) -> Dice:
        return Dice(count, _numbered_faces(sides), f"d{sides}")


@lru_cache(maxsize=64)
def _numbered_faces(sides: int) -> range | tuple[int, ...]:
    """Shared, so that chance can tell at a glance that two dice are of one sort."""
    if sides == 66:
        return tuple(10 * tens + ones for tens in range(1, 7) for ones in range(1, 7))
    return range(1, sides + 1)
