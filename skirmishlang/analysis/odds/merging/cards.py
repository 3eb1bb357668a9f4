"""Cards that are drawn face down, and turned up only as far as the rules look at them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import product
from typing import Any, Final, NamedTuple

from skirmishlang.analysis.odds.merging.hands import MOST_RELATED, Pack, Relation
from skirmishlang.engine.distributions import Distribution, Spend, TooMuchWork, mixture
from skirmishlang.engine.enumeration import Enumeration

_LOST: Final = -1  # The number of a card that the rules no longer hold.
_STEPS_TO_TRY_A_CARD: Final = 3
_STEPS_TO_SPLIT: Final = 10


class PackForgotten(Exception):
    """The rules want a pack as it was left, and it was hoped that they would shuffle it first."""


class FaceDown:
    """Stands for a card that has been drawn. There is one for each number."""

    __slots__ = ("number",)

    def __init__(self, number: int) -> None:
        self.number = number


_face_down = cache(FaceDown)
Deck = tuple[Any, int]  # its owner, and the slot of its field


class _Known(NamedTuple):
    """What is known of a few cards."""

    relation: Relation
    numbers: tuple[int, ...]


class _Deal(NamedTuple):
    """The cards that have been drawn from one pack. Its field still holds them all."""

    deck: Deck | None  # It is none once the field has been set afresh.
    pack: Pack
    known: tuple[_Known, ...]


class Drawn(NamedTuple):
    """All the cards that are face down. Every deal that fits what is known is equally likely."""

    deals: tuple[_Deal, ...] = ()
    next_number: int = 0
    forgotten: frozenset[Deck] = frozenset()  # Cards are gone from these, but which is not known.

    def without_deals(self) -> Drawn:
        return Drawn((), 0, self.forgotten.union(each.deck for each in self.deals if each.deck))

    def renumbered(self, kept: int, values: list[Any]) -> tuple[Drawn, list[Any]]:
        """Past the first few, cards go by where they are in some values, or else are lost."""
        numbers: dict[int, int] = {}

        def anew(value: Any) -> Any:
            if type(value) is tuple:
                made = tuple([anew(each) for each in value])
                return value if made == value else made
            if type(value) is FaceDown and value.number >= kept:
                return _face_down(numbers.setdefault(value.number, kept + len(numbers)))
            return value

        values, deals = [anew(each) for each in values], []
        for deck, pack, known in self.deals:
            made = [
                _Known(relation, tuple([n if n < kept else numbers.get(n, _LOST) for n in held]))
                for relation, held in known
            ]
            if deck or any(max(each.numbers) != _LOST for each in made):
                made.sort(key=lambda each: (each.relation.serial, each.numbers))
                deals.append(_Deal(deck, pack, tuple(made)))
        return Drawn(tuple(deals), kept + len(numbers), self.forgotten), values


SET_ASIDE: Final = Drawn((), -1)  # What a rule that has nothing to do with cards is shown of them.
Facts = dict[Any, Relation]  # For each result of a question, the cards that give it.


class Dealer:
    def __init__(self, chance: Enumeration, spend: Spend, on_change: Callable[[], None]) -> None:
        self._chance, self._spend, self._on_change = chance, spend, on_change
        self.drawn = Drawn()
        self.is_trying = False  # Whether a question is being tried on each card of a pack.
        self._packs: dict[tuple[Any, ...], Pack] = {}
        self._facts: dict[tuple[Hashable, Pack], Facts] = {}

    def _put(self, index: int, deal: _Deal, more: int = 0) -> None:
        deals, number, forgotten = self.drawn
        self.drawn = Drawn((*deals[:index], deal, *deals[index + 1 :]), number + more, forgotten)
        self._on_change()

    def _deal_from(self, deck: Deck) -> int | None:
        if self.drawn == SET_ASIDE:
            raise TooMuchWork  # The battle has called some other rule, which looks at a pack.
        if deck in self.drawn.forgotten:
            raise PackForgotten
        return next((n for n, each in enumerate(self.drawn.deals) if each.deck == deck), None)

    def count_drawn(self, deck: Deck) -> int:
        index = self._deal_from(deck)
        return 0 if index is None else sum(len(it.numbers) for it in self.drawn.deals[index].known)

    def draw(self, deck: Deck, cards: tuple[Any, ...]) -> FaceDown:
        """`cards` is what the deck's field holds. Some of them must be left."""
        if (index := self._deal_from(deck)) is None:
            self._spend(len(cards) // 2)
            if cards not in self._packs:
                self._packs[cards] = Pack(cards, self._spend)
            index, deal = len(self.drawn.deals), _Deal(deck, self._packs[cards], ())
        else:
            deal = self.drawn.deals[index]
        number = self.drawn.next_number
        known = *deal.known, _Known(deal.pack.any_card, (number,))
        self._put(index, deal._replace(known=known), more=1)
        return _face_down(number)

    def close(self, deck: Deck) -> bool:
        """The deck's field is being set. This gives whether any card had been drawn from it."""
        if deck in self.drawn.forgotten:
            self.drawn = self.drawn._replace(forgotten=self.drawn.forgotten - {deck})
            self._on_change()
            return True
        if (index := self._deal_from(deck)) is not None:
            self._put(index, self.drawn.deals[index]._replace(deck=None))
        return index is not None

    def left_in(self, deck: Deck) -> tuple[Any, ...] | None:
        """The very cards that are left, which turns up all that were drawn. None if none were."""
        if (index := self._deal_from(deck)) is None:
            return None
        pack, gone = self.drawn.deals[index].pack, set()
        group = 0
        while group < len(self.drawn.deals[index].known):
            gone.add(pack.places[self._locate(index, group, 0)])
            group += 1
        return tuple([card for place, card in enumerate(pack.as_it_lay) if place not in gone])

    def turned_up(self, value: Any) -> Any:
        """A value with real cards in it."""
        if type(value) is tuple and self.drawn.deals:
            return tuple([self.turned_up(each) for each in value])
        return self.look("", [value], lambda card: card) if type(value) is FaceDown else value

    def look(self, question: Hashable, cards: Sequence[FaceDown], at: Callable[..., Any]) -> Any:
        """What a function of one card, or of two different ones, gives. `question` names it."""
        (index, group, draw), *others = map(self._find, cards)
        deal = self.drawn.deals[index]
        pack, known, groups = deal.pack, deal.known[group], [group]
        draws: tuple[int, ...] = (draw,)
        for other_index, other_group, other_draw in others:
            other = self.drawn.deals[other_index].known[other_group]
            if (other_index, other_group) == (index, group):
                draws += (other_draw,)
            elif other_index == index and len(known.numbers + other.numbers) <= MOST_RELATED:
                groups, draws = [group, other_group], (draw, len(known.numbers) + other_draw)
                relation = pack.together(known.relation, other.relation)
                known = _Known(relation, known.numbers + other.numbers)
            else:
                return self._look_in_turn(question, cards, at)
        rest = tuple([each for n, each in enumerate(deal.known) if n not in groups])

        def outcomes() -> Distribution:
            facts = self._facts_of(question, pack, len(cards), at)
            return self._split(
                deal,
                rest,
                {
                    result: (_Known(narrower, known.numbers),)
                    for result, fact in facts.items()
                    if (narrower := pack.narrowed(known.relation, fact, draws)).bits
                },
            )

        return self._pick(index, outcomes)

    def _look_in_turn(
        self, question: Hashable, cards: Sequence[Any], at: Callable[..., Any]
    ) -> Any:
        index, group, draw = self._find(cards[1])
        second = self.drawn.deals[index].pack.cards[self._locate(index, group, draw)]
        return self.look((question, second), cards[:1], lambda first: at(first, second))

    def _find(self, card: FaceDown) -> tuple[int, int, int]:
        return next(
            (index, group, each.numbers.index(card.number))
            for index, deal in enumerate(self.drawn.deals)
            for group, each in enumerate(deal.known)
            if card.number in each.numbers
        )

    def _locate(self, index: int, group: int, draw: int) -> int:
        """Settle just which card a draw is. It keeps its place, and any related ones go last."""
        deal = self.drawn.deals[index]
        pack, (relation, numbers) = deal.pack, deal.known[group]
        others = numbers[:draw] + numbers[draw + 1 :]

        def outcomes() -> Distribution:
            self._spend(len(pack.cards) * _STEPS_TO_SPLIT)
            found: list[tuple[Any, int]] = []
            for card in range(len(pack.cards)):
                if (rest := pack.given(relation, draw, card)).bits:
                    known = list(deal.known)
                    known[group] = _Known(pack.relation(1, 1 << card), (numbers[draw],))
                    known += [_Known(rest, others)] if others else []
                    ways = pack.ways(each.relation for each in known)
                    found += [((card, deal._replace(known=tuple(known))), ways)] if ways else []
            return mixture([(dict(found), sum(ways for _, ways in found))])

        return int(self._pick(index, outcomes))

    def _split(
        self, deal: _Deal, rest: tuple[_Known, ...], cases: dict[Any, tuple[_Known, ...]]
    ) -> Distribution:
        ways: dict[Any, int] = {}
        self._spend(len(cases) * _STEPS_TO_SPLIT)
        for result, more in cases.items():
            known = rest + more
            if count := len(cases) == 1 or deal.pack.ways(each.relation for each in known):
                ways[result, deal._replace(known=known)] = count
        if len(ways) == 1:  # Nothing has been learnt.
            return Distribution((((next(iter(ways))[0], deal), 1),), 1)
        return mixture([(ways, sum(ways.values()))])

    def _pick(self, index: int, outcomes: Callable[[], Distribution]) -> Any:
        result, deal = self._chance.pick_from(outcomes)
        self._put(index, deal)
        return result

    def _facts_of(self, question: Hashable, pack: Pack, size: int, at: Callable[..., Any]) -> Facts:
        if (question, pack) not in self._facts:
            self._spend(len(pack.cards) ** size * _STEPS_TO_TRY_A_CARD)
            choices: dict[Any, list[tuple[int, ...]]] = {}
            self.is_trying = True
            for choice in product(range(len(pack.cards)), repeat=size):
                choices.setdefault(at(*[pack.cards[n] for n in choice]), []).append(choice)
            self.is_trying = False
            facts = {result: pack.of_choices(size, each) for result, each in choices.items()}
            self._facts[question, pack] = facts
        return self._facts[question, pack]
