"""Writes the difference between two games as house rules for the first.

Nothing is taken on trust. The text is laid over the first game and compared with the second, and
each part that is refused or falls short is tried another way. What still differs is handed back.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import inf
from textwrap import wrap
from typing import NamedTuple

from attrs import define, evolve, field

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Diagnostic, Span, error
from skirmishlang.layers.rulebook import FIELDS
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.limits import deep_stack
from skirmishlang.loading import Game, load_sources
from skirmishlang.names import as_written
from skirmishlang.reference.changes.amendments import reordering, ways_to_say
from skirmishlang.reference.changes.changes import Change, in_words
from skirmishlang.reference.changes.differences import Differences, ItemDifference
from skirmishlang.reference.changes.inventory import ABOUT, ORDER_OF_PLAY, Inventory
from skirmishlang.reference.changes.items import Item
from skirmishlang.reference.changes.lines import quoted
from skirmishlang.reference.edition import TEMPLATES, Edition

_NAME = "\0house_rules.skirm"  # No file can have this name.
_WIDTH = 96
_DO_NOTHING_UNASKED = (*FIELDS, Category.SETTING, Category.VALUE, Category.TABLE, Category.KIND)
# How far a part is from done: what still changes play, and then what is only wording.
Shortfall = tuple[float, int]
_DONE: Shortfall = (0, 0)
_REFUSED: Shortfall = (inf, 0)


class WrittenRules(NamedTuple):
    text: str
    left_out: list[
        Change
    ]  # What still differs, from the first game with these rules to the second.


@define(eq=False)
class _Part:
    """One difference, the ways to say it, and how each that has been tried came out."""

    difference: ItemDifference
    ways: list[str]
    tried: dict[str, Shortfall] = field(factory=dict)

    @property
    def way(self) -> str:
        untried = [each for each in self.ways if each not in self.tried]
        if untried and _DONE not in self.tried.values():
            return untried[0]
        return min(self.tried, key=self.tried.__getitem__)


def as_house_rules(
    before: Game, after: Game, title: str, matters: Callable[[Change], bool] = lambda _: True
) -> WrittenRules:
    """Both games must be free of errors. Of what is left out, only what `matters` is told."""
    assert before.checker and after.checker
    old, new = Edition(before.checker).ruleset, Edition(after.checker).ruleset
    games = {each.source.name for each in (old, new) if each and each.source.is_shipped}
    if old and new and len(games) > 1:
        message = f"house rules cannot turn {old.title} into {new.title}"
        raise error("wrong-game", message, new.span, "compare two versions of one game")
    with deep_stack():
        return _Writer(before, Differences.of(before.checker, after.checker), title).write(matters)


def are_unused(left_out: Sequence[Change]) -> bool:
    """If all that differs is names which the second game does without, no rule can use them."""
    return all(each.how == "removed" and each.kind in _DO_NOTHING_UNASKED for each in left_out)


class _Writer:
    def __init__(self, game: Game, differences: Differences, title: str) -> None:
        self.game, self.differences = game, differences
        self.heading = f"house rules {quoted(title.replace('”', '').replace('“', ''))}\n"
        ruleset = Edition(differences.before.checker).ruleset
        if ruleset and ruleset.source.is_shipped:
            name = ruleset.source.name.rpartition("/")[2].removesuffix(SUFFIX)
            self.heading += f"amends {as_written(name)}\n"
        self.parts: dict[object, _Part] = {}
        for each in differences.items:
            self._add(each)

    def _add(self, difference: ItemDifference) -> None:
        part = _Part(difference, ways_to_say(difference, self.differences))
        old, new = difference.before, difference.item
        if new.kind == ORDER_OF_PLAY and old and _is_written_alike(old, new, self.differences):
            part.ways.insert(0, "")  # Adding and removing the phases may be enough.
        else:
            part.tried[""] = _shortfall(difference)
        self.parts[_subject(difference)] = part

    def write(self, matters: Callable[[Change], bool]) -> WrittenRules:
        ways, left = self._settled()
        for order in left.orders:
            game = self._with([*ways, reordering(order)])
            if game.checker and not game.errors:
                better = Differences(Inventory(game.checker), self.differences.after)
                if len(better.items) <= len(left.items) and len(better.orders) < len(left.orders):
                    ways, left = [*ways, reordering(order)], better
        changes = list(filter(matters, in_words(left)))
        notes = [f"  {each.text}" for each in changes]
        if notes:
            notes.insert(0, "These differences are not in this file:")
        lines = (line for each in notes for line in wrap(each, _WIDTH, subsequent_indent=" " * 6))
        return WrittenRules(self._text(ways, "".join(f"# {each}\n" for each in lines)), changes)

    def _settled(self) -> tuple[list[str], Differences]:
        while True:
            chosen = {each: each.way for each in sorted(self.parts.values(), key=self._place)}
            ways = list(chosen.values())
            game = self._with(ways)
            if game.errors and any(ways):
                for part in self._at_fault(chosen, game.errors):
                    part.tried[chosen[part]] = _REFUSED
                    part.tried.setdefault("", _shortfall(part.difference))
                continue
            assert game.checker
            left = Differences(Inventory(game.checker), self.differences.after)
            shortfalls = {_subject(each): _shortfall(each) for each in left.items}
            for subject, part in self.parts.items():
                found = shortfalls.get(subject, _DONE)
                part.tried[chosen[part]] = max(found, part.tried.get(chosen[part], _DONE))
            self._add_those_left_behind(left)
            if all(each.way == chosen.get(each) for each in self.parts.values()):
                return ways, left

    def _add_those_left_behind(self, left: Differences) -> None:
        """A profile must now give a value itself if it is to keep what was the default."""
        earlier = {new: old for old, new in self.differences.partners.items()}
        for each in left.items:
            is_late = each.after in earlier and each.after not in self.parts
            if is_late and each.before and each.item.kind in TEMPLATES:
                self._add(each._replace(before=earlier[each.item]))

    def _place(self, part: _Part) -> tuple[int, ...]:
        """Wording comes first and the order of play last. Triggers keep their order."""
        item = part.difference.item
        if part.difference.after is None:
            return (1,)
        if item.key == ABOUT or item.kind == ORDER_OF_PLAY:
            return (0,) if item.key == ABOUT else (3,)
        span = (
            item.entry.versions[0].span if item.entry and not part.difference.before else item.span
        )
        layers = self.differences.after.book.layers
        sources = [file.source for each in layers for file in each.files]
        return 2, sources.index(span.source) if span.source in sources else 0, span.line

    def _text(self, ways: Sequence[str], notes: str = "") -> str:
        return "\n".join(filter(None, [self.heading, notes, *(f"{it}\n" for it in ways if it)]))

    def _with(self, ways: Sequence[str]) -> Game:
        sources = self.game.sources
        texts = {**sources.texts, _NAME: self._text(ways)}
        sources = evolve(sources, texts=texts, extras=(*sources.extras, _NAME))
        return load_sources(sources, self.game.settings, self.game.limits)

    def _at_fault(self, chosen: dict[_Part, str], errors: Sequence[Diagnostic]) -> list[_Part]:
        parts = [each for each, way in chosen.items() if way]
        ways = [chosen[each] for each in parts]
        lines = {each.line for each in errors if each.span.source.name == _NAME}
        last, found = self.heading.count("\n"), []
        for part, way in zip(parts, ways, strict=True):
            first, last = last + 1, last + way.count("\n") + 2
            found += [part] if any(first <= each <= last for each in lines) else []

        def shows_it(number: int) -> bool:
            return _spot(errors[0].span) in (
                _spot(e.span) for e in self._with(ways[: number + 1]).errors
            )

        # A mistake in another file is laid to the first part that brings it about.
        return found or [parts[bisect_left(range(len(parts) - 1), True, key=shows_it)]]


def _spot(span: Span) -> tuple[str, int, int]:
    return span.source.name, span.line, span.column


def _subject(difference: ItemDifference) -> object:
    """The second game is read only once, so its items stay the same. The first is read again."""
    item = difference.item
    named_at = item.entry.name.span if item.entry else item.span
    return difference.after or (item.key, _spot(named_at))


def _shortfall(difference: ItemDifference) -> Shortfall:
    if not (difference.before and difference.after):
        return 1_000_000, 0
    wording = [each for each in difference.facts if each.is_wording]
    in_play = len(difference.facts) - len(wording) + len(difference.rebound)
    return in_play, sum(len(each.before.lines) + len(each.after.lines) for each in wording)


def _is_written_alike(old: Item, new: Item, whole: Differences) -> bool:
    before, after = whole.before.reader, whole.after.reader
    return before.meaning(tuple(old.nodes)) == after.meaning(tuple(new.nodes))
