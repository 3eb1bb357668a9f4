"""What the rules will make of a list, and so which lists they cannot tell apart.

Two lists with equal summaries also have equal summaries with the same items added to each.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum, auto
from typing import Any, Final, NamedTuple

from skirmishlang.program import code

_MOST_STAGES: Final = 4


class Glance(Enum):
    """What is finally looked at."""

    NOTHING = auto()
    ANY = auto()  # whether there is an item at all
    COUNT = auto()
    TOTAL = auto()
    HIGHEST = auto()
    LOWEST = auto()
    BAG = auto()  # which items there are, in no order
    ALL = auto()
    IDENTITY = auto()  # The value is a place or a region, so no two ways that hold one are alike.


class ItemStage(NamedTuple):
    """Something that is worked out from each item. It has a frame of its own."""

    of: code.Expression | code.ForEach  # Of a loop, it is all that a round can tell of the item.
    slot: int  # the item's
    given: tuple[tuple[int, code.Expression], ...]  # what fills its other slots
    filters: bool  # It says which items stay. Otherwise it takes the item's place.
    reads: bool  # It holds only until the battle changes.


class ListUse(NamedTuple):
    look: Glance
    stages: tuple[ItemStage, ...] = ()
    few: ItemStage | None = None  # How many of the highest or lowest count. With none it is one.

    def after(self, stage: ItemStage) -> ListUse:
        """The use of a list that this is a use of what a stage makes of."""
        made = self._replace(stages=(stage, *self.stages))
        return made if len(made.stages) <= _MOST_STAGES else made.cut_at(_MOST_STAGES)

    def cut_at(self, stages: int) -> ListUse:
        """A use that tells apart all that this does, with only its first few stages."""
        return ListUse(Glance.ALL if self.look is Glance.ALL else Glance.BAG, self.stages[:stages])

    def moved(self, move: Callable[[ItemStage], ItemStage | None]) -> ListUse:
        """As it is elsewhere in the rules. `move` gives none for a stage that cannot go there."""
        stages: list[ItemStage] = []
        for stage in self.stages:
            if (moved := move(stage)) is None:
                return self._replace(stages=tuple(stages)).cut_at(len(stages))
            stages.append(moved)
        few = move(self.few) if self.few else None
        look = Glance.BAG if self.few and not few else self.look
        return ListUse(look, tuple(stages), few)


Uses = frozenset[ListUse]


def looking(look: Glance) -> Uses:
    return frozenset([ListUse(look)])


EVERYTHING: Final = looking(Glance.ALL)
IDENTITY: Final = looking(Glance.IDENTITY)


def moved(uses: Uses, move: Callable[[ItemStage], ItemStage | None]) -> Uses:
    if not any(each.stages or each.few for each in uses):
        return uses
    return frozenset(each.moved(move) for each in uses)


def stages_of(uses: Uses) -> list[ItemStage]:
    return [it for each in uses for it in (*each.stages, each.few) if it]


def minds_order(uses: Uses) -> bool:
    return any(each.look in (Glance.ALL, Glance.IDENTITY) for each in uses)


Summary = Callable[[Any], Hashable]


class CannotTell(Exception):
    """A stage failed when it was tried. The rules may well never come to it."""


def summary(uses: Iterable[ListUse], function_of: Callable[[ItemStage], Summary]) -> Summary:
    """Gives equal keys for lists that these uses cannot tell apart."""
    ready = [
        (
            use.look,
            [(stage.filters, function_of(stage)) for stage in use.stages],
            use.few and function_of(use.few),
        )
        for use in uses
    ]

    def summarised(items: Any) -> Hashable:
        if type(items) is not tuple:
            return items  # type: ignore[no-any-return]
        key: list[Any] = []
        try:
            for look, stages, few in ready:
                left: Sequence[Any] = items
                for filters, function in stages:
                    left = list(filter(function, left) if filters else map(function, left))
                key.append(_seen(look, left, few(None) if few else 1))
        except CannotTell:
            return False, items
        return True, *key

    return summarised


def _seen(look: Glance, items: Sequence[Any], few: Any) -> Hashable:
    if look is Glance.COUNT:
        return len(items)
    if look is Glance.BAG:
        return frozenset(Counter(items).items())
    if look is Glance.ANY or look is Glance.NOTHING:
        return look is Glance.ANY and bool(items)
    if look is Glance.ALL:
        return tuple(items)
    if None in items or type(few) is not int or few < 0:
        raise CannotTell
    if look is Glance.TOTAL:
        return sum(items)
    return tuple(sorted(items, reverse=look is Glance.HIGHEST)[:few])
