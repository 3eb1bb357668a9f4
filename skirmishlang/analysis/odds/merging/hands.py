"""Counts the ways in which some cards can be dealt from a pack, so that some facts hold of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import perm, prod
from operator import attrgetter
from typing import Any, Final

from skirmishlang.engine.distributions import Spend
from skirmishlang.values import Card

MOST_RELATED: Final = 3  # cards in one relation
_BITS_IN_A_STEP: Final = 4_000
_SERIAL: Final = attrgetter("serial")


class Relation:
    """Which cards a few draws can be, taken together. Equal relations are the same object.

    It has a bit for each way to choose them: that for cards a, b and c is a + n * b + n * n * c.
    """

    __slots__ = ("bits", "open", "serial", "size", "sweep")

    def __init__(self, size: int, bits: int, open: tuple[int, ...], serial: int) -> None:
        self.size, self.bits, self.serial = size, bits, serial
        self.open = open  # The draws that are still to be given a card. The others stand at 0.
        # For a card: what is left if none of the draws is that card, and if each in turn is.
        self.sweep: dict[int, tuple[Relation | None, list[Relation]]] = {}


class Pack:
    """The cards that were in a deck when the drawing began, in order of rank."""

    def __init__(self, cards: tuple[Any, ...], spend: Spend) -> None:
        self.as_it_lay, self._spend = cards, spend
        self.places = list(range(len(cards)))  # where each card lay
        if all(isinstance(each, Card) for each in cards):
            # Rules compare ranks, and in this order a comparison soon comes to the same for all.
            self.places.sort(key=lambda place: (cards[place].rank, cards[place].suit))
        self.cards = [cards[place] for place in self.places]
        self._n = len(cards)
        self._relations: dict[tuple[int, int, tuple[int, ...]], Relation] = {}
        self._slices: dict[tuple[int, int, int], int] = {}
        self._made: dict[tuple[Any, ...], Any] = {}
        self._counts: dict[tuple[int, tuple[Relation, ...]], int] = {}
        self.any_card = self.relation(1, (1 << self._n) - 1)

    def relation(self, size: int, bits: int, open: tuple[int, ...] | None = None) -> Relation:
        key = size, bits, tuple(range(size)) if open is None else open
        if (found := self._relations.get(key)) is None:
            self._spend(2 + bits.bit_length() // _BITS_IN_A_STEP)
            found = self._relations[key] = Relation(*key, len(self._relations))
        return found

    def of_choices(self, size: int, choices: Iterable[Sequence[int]]) -> Relation:
        n = self._n
        return self.relation(size, sum(1 << it[0] + n * sum(it[1:]) for it in choices))

    def _slice(self, size: int, draw: int, card: int) -> int:
        """The bits of all the choices in which a draw is this card."""
        if (key := (size, draw, card)) not in self._slices:
            n, bits = self._n, 1
            if card:
                bits = self._slice(size, draw, 0) << card * n**draw
            for other in () if card else range(size):
                bits = bits if other == draw else sum(bits << it * n**other for it in range(n))
            self._slices[key] = bits
        return self._slices[key]

    def together(self, one: Relation, other: Relation) -> Relation:
        """That of the draws of one, and then those of the other."""
        if (key := (one, other)) not in self._made:
            width = self._n**one.size
            bits = sum(one.bits << bit * width for bit in _ones(other.bits))
            self._spend(other.bits.bit_count() * (1 + bits.bit_length() // _BITS_IN_A_STEP))
            self._made[key] = self.relation(one.size + other.size, bits)
        found: Relation = self._made[key]
        return found

    def narrowed(self, known: Relation, fact: Relation, draws: tuple[int, ...]) -> Relation:
        """What is known, with a fact about one or two of its draws."""
        if (key := (known, fact, draws)) not in self._made:
            bits = known.bits & self._widened(fact, known.size, draws)
            self._made[key] = self.relation(known.size, bits)
        found: Relation = self._made[key]
        return found

    def _widened(self, fact: Relation, size: int, draws: tuple[int, ...]) -> int:
        if (key := (fact, size, draws)) not in self._made:
            n, bits = self._n, 0
            self._spend(fact.bits.bit_count() * (1 + n**size // (8 * _BITS_IN_A_STEP)))
            for bit in _ones(fact.bits):
                choice = self._slice(size, draws[0], bit % n)
                bits |= choice & self._slice(size, draws[1], bit // n) if draws[1:] else choice
            self._made[key] = bits
        found: int = self._made[key]
        return found

    def given(self, known: Relation, draw: int, card: int) -> Relation:
        """That of the other draws, if this one is this card."""
        if (key := (known, draw, card)) not in self._made:
            n, step = self._n, self._n**draw
            ones = list(_ones(known.bits & self._slice(known.size, draw, card)))
            self._spend(len(ones))
            bits = sum(1 << bit % step + bit // (step * n) * step for bit in ones)
            self._made[key] = self.relation(known.size - 1, bits)
        found: Relation = self._made[key]
        return found

    def ways(self, relations: Iterable[Relation]) -> int:
        """In how many ways every draw can be a different card."""
        parts = tuple(sorted(relations, key=_SERIAL))
        self._spend(len(parts))
        alike = Counter(parts)
        if all(each.size == 1 for each in alike):
            some = [each for each in alike if each is not self.any_card]
            if not any(a.bits & b.bits for a, b in combinations(some, 2)):
                free = alike[self.any_card]
                among = prod(perm(each.bits.bit_count(), alike[each]) for each in some)
                return among and among * perm(self._n - len(parts) + free, free)
        return self._ways_from(0, parts) if all(each.bits for each in alike) else 0

    def _ways_from(self, card: int, parts: tuple[Relation, ...]) -> int:
        """Each card in turn goes to one of the draws, or to none."""
        if not parts:
            return 1
        if (found := self._counts.get((card, parts))) is not None:
            return found
        self._spend(2 + len(parts))
        swept = [each.sweep.get(card) or self._swept(each, card) for each in parts]
        passed = [it for it, _ in swept if it]
        found = 0
        if len(passed) == len(parts):
            found = self._ways_from(card + 1, tuple(sorted(passed, key=_SERIAL)))
        for number, (unused, taken) in enumerate(swept):
            if taken and not (number and parts[number] is parts[number - 1]):
                others = passed.copy()
                if unused:
                    others.remove(unused)
                for rest in taken if len(others) == len(parts) - 1 else ():
                    later = sorted([*others, rest] if rest.open else others, key=_SERIAL)
                    found += parts.count(parts[number]) * self._ways_from(card + 1, tuple(later))
        self._counts[card, parts] = found
        return found

    def _swept(self, part: Relation, card: int) -> tuple[Relation | None, list[Relation]]:
        n, size, taken = self._n, part.size, []
        self._spend(4 * size + part.bits.bit_length() // _BITS_IN_A_STEP)

        def without(bits: int, draws: Iterable[int]) -> int:
            for draw in draws:
                bits ^= bits & self._slice(size, draw, card)
            return bits

        for draw in part.open:
            others = tuple(each for each in part.open if each != draw)
            if bits := without(part.bits & self._slice(size, draw, card), others):
                bits >>= card * n**draw
                if len(others) == 1:
                    step = n ** others[0]
                    taken.append(self.relation(1, sum(1 << it // step for it in _ones(bits))))
                else:
                    taken.append(self.relation(size, bits, others))
        left = without(part.bits, part.open)
        part.sweep[card] = self.relation(size, left, part.open) if left else None, taken
        return part.sweep[card]


def _ones(bits: int) -> Iterator[int]:
    digits, place = f"{bits:b}"[::-1], -1
    while (place := digits.find("1", place + 1)) >= 0:
        yield place
