"""Pairs the items of two games, and finds where they differ."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from skirmishlang.checker.checker import Checker
from skirmishlang.layers.rulebook import Entry
from skirmishlang.reference.changes.inventory import ABOUT, Inventory
from skirmishlang.reference.changes.items import TYPE, Fact, Item, Ordering
from skirmishlang.reference.changes.lines import RuleLine, play_of, whole_of

_NOTHING = Fact("", ())
_ALIKE = 0.5  # Two unnamed triggers with this share of their words in common are one, changed.
_MOST_PAIRS = 2_500


class FactDifference(NamedTuple):
    key: str
    before: Fact
    after: Fact

    @property
    def is_wording(self) -> bool:
        return play_of(self.before.lines) == play_of(self.after.lines)


class ItemDifference(NamedTuple):
    """Something is new, or is gone, or has other facts."""

    before: Item | None
    after: Item | None
    facts: tuple[FactDifference, ...] = ()
    rebound: tuple[str, ...] = ()  # Names in it that stand for something else now.

    @property
    def item(self) -> Item:
        item = self.after or self.before
        assert item
        return item


class OrderDifference(NamedTuple):
    ordering: Ordering
    # The members that both games have, as those of the second.
    before: list[Item | str]
    after: list[Item | str]


class Differences:
    def __init__(self, before: Inventory, after: Inventory) -> None:
        self.before, self.after = before, after
        self.partners: dict[Item, Item] = {}  # From the first game to the second.
        groups: dict[object, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
        for side, inventory in enumerate((before, after)):
            for item in inventory.items:
                groups[item.key][side].append(item)
        for old, new in groups.values():
            self.partners |= _paired(old, new)
        self._earlier = {new: old for old, new in self.partners.items()}

    @staticmethod
    def of(before: Checker, after: Checker) -> Differences:
        return Differences(Inventory(before), Inventory(after))

    @cached_property
    def items(self) -> list[ItemDifference]:
        found = []
        for item in self.after.items:
            if old := self._earlier.get(item):
                facts = tuple(_differing_facts(old, item))
                changes_play = any(not each.is_wording for each in facts)
                rebound = () if changes_play else tuple(self._rebound(old, item))
                found += [ItemDifference(old, item, facts, rebound)] if facts or rebound else []
            elif _counts_alone(item):
                found.append(ItemDifference(None, item))
        gone = (each for each in self.before.items if each not in self.partners)
        return found + [ItemDifference(each, None) for each in gone if _counts_alone(each)]

    @cached_property
    def orders(self) -> list[OrderDifference]:
        found = []
        for key, ordering in self.after.orderings.items():
            if earlier := self.before.orderings.get(key):
                old = [
                    it if isinstance(it, str) else self.partners.get(it) for it in earlier.members
                ]
                both = set(old) & set(ordering.members)
                before = list(dict.fromkeys(each for each in old if each and each in both))
                after = list(dict.fromkeys(each for each in ordering.members if each in both))
                found += [OrderDifference(ordering, before, after)] if before != after else []
        return found

    def _rebound(self, old: Item, new: Item) -> Iterator[str]:
        """The same line can mean another thing where two files have a name in common."""
        were = self.before.meanings(old) | {new.name: self.before.holders(old)}
        for name, meant in (self.after.meanings(new) | {new.name: self.after.holders(new)}).items():
            before = {self._meaning(each, self.before) for each in were.get(name, meant)}
            after = {self._meaning(each, self.after) for each in meant}
            if name in were and before != after and "told elsewhere" not in before | after:
                yield name

    def _meaning(self, entry: Entry | None, inventory: Inventory) -> object:
        item = inventory.by_entry.get(entry) if entry else None
        if item is None:
            return entry and ("removed" if entry.removed else entry.category)
        if inventory is self.before:
            return self.partners.get(item, "told elsewhere")
        return item if item in self._earlier else "told elsewhere"


def _counts_alone(item: Item) -> bool:
    return not item.is_implied or bool(item.entry and item.own_facts and not item.entry.side)


def _differing_facts(old: Item, new: Item) -> Iterator[FactDifference]:
    found = []
    for key in dict.fromkeys([*new.facts, *old.facts]):
        before, after = old.facts.get(key, _NOTHING), new.facts.get(key, _NOTHING)
        if all(each.is_inherited or each is _NOTHING for each in (before, after)):
            continue  # Any difference is told of what it comes from.
        if new.key == ABOUT:
            before, after = _only_in(before, after), _only_in(after, before)
        if whole_of(before.lines) != whole_of(after.lines):
            found.append(FactDifference(key, before, after))
    # Another value may well be of another type, which then goes without saying.
    has_more = any(each.key != TYPE and not each.is_wording for each in found)
    return (each for each in found if not (each.key == TYPE and has_more))


def _only_in(fact: Fact, other: Fact) -> Fact:
    matches = Counter(each.whole for each in other.lines)
    lines: list[RuleLine] = []
    for line in fact.lines:
        matches[line.whole] -= 1
        lines += [line] if matches[line.whole] < 0 else []
    return fact._replace(lines=lines)


def _paired(old: list[Item], new: list[Item]) -> dict[Item, Item]:
    """Several have one key if they have no names, or if one file's name hides another's."""
    is_named = bool(
        old and old[0].entry and old[0].key == (old[0].entry.category, old[0].entry.key)
    )
    if len(old) == len(new) == 1 and (is_named or not old[0].entry):
        return {old[0]: new[0]}
    pairs: dict[Item, Item] = {}
    marks: list[Callable[[Item], object]] = [lambda it: it.whole, lambda it: it.play, _own_name]
    for mark in marks:
        waiting: dict[object, list[Item]] = defaultdict(list)
        for item in reversed(new):
            waiting[mark(item)].append(item)
        pairs |= {each: found.pop() for each in old if (found := waiting[mark(each)])}
        taken = set(pairs.values())
        old, new = [e for e in old if e not in pairs], [e for e in new if e not in taken]
    candidates = [(a, b) for a in old for b in new] if len(old) * len(new) <= _MOST_PAIRS else []
    scores = {pair: _likeness(*pair) for pair in candidates}
    for one, other in sorted(candidates, key=lambda pair: -scores[pair]):
        if scores[one, other] >= _ALIKE and one not in pairs and other not in pairs.values():
            pairs[one] = other
    return pairs


def _own_name(item: Item) -> object:
    return item.entry.name.key if item.entry and item.entry.name.text else item


def _likeness(one: Item, other: Item) -> float:
    old, new = (
        " ".join(fact.text for fact in each.own_facts.values()).lower().split()[:500]
        for each in (one, other)
    )
    return SequenceMatcher(None, old, new, autojunk=False).ratio()
