"""Finds the pools whose order is pure chance when a loop comes to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container

from skirmishlang.analysis.odds.merging.effects import (
    CHANGES,
    LUCK,
    OFFERS,
    Effects,
    amendments,
    children,
)
from skirmishlang.categories import Category
from skirmishlang.program import code
from skirmishlang.program.code import Trait

_LOOPS = (code.ForEach, code.Repeat, code.While, code.Query)
Pool = code.Expression | int


def is_unranked(query: code.Query) -> bool:
    return query.measure is None or query.kind == "each"


class FreshPools:
    """Those of one routine. A pool is a call that rolls it, or else the slot of a parameter."""

    def __init__(
        self, routine: code.Routine, effects: Effects, seen: Container[int], fresh: Container[int]
    ) -> None:
        """Whoever answers its choices can see the `seen` slots. It is given pools in `fresh`."""
        self._effects, self._fresh = effects, fresh
        self._lets: dict[int, list[code.Let]] = {}
        self._reads: Counter[int] = Counter()
        self._met: Counter[code.Code] = Counter()
        self._loop_round: dict[code.Code, code.Code | None] = {}
        self._own = len(routine.parameters)
        self._survey((routine.guard, routine.body, amendments(routine)), None)
        # Nothing but one loop looks at these, so each die can be rolled when the loop comes to it.
        self.deferred: dict[code.Expression, code.Code] = {}
        self.deferred_slots: set[int] = set()
        # These loops may take their items in any order, if nothing else minds the pool's order.
        self.dealt: dict[code.Code, Pool] = {}  # An argument of a call may be such a loop's, too.
        for node in self._loop_round:
            is_lucky = isinstance(node, code.Query) and self._is_a_lucky_query(node)
            if is_lucky or isinstance(node, code.ForEach):
                assert isinstance(node, code.ForEach | code.Query)
                self._consider(node, seen)
            elif isinstance(node, code.Invoke) and _may_loop(node.routine):
                for each in node.arguments:
                    if (pool := self._pool_for(node, each)) is not None:
                        self.dealt[each] = pool
        shared = Counter(self.dealt.values())
        if effects.of_routine(routine) & OFFERS:
            shared.clear()  # The odds of an order may begin at an offer, with the dice cast.
        self.dealt = {loop: pool for loop, pool in self.dealt.items() if shared[pool] == 1}

    def _survey(self, part: object, loop: code.Code | None) -> None:
        if isinstance(part, tuple):
            for each in part:
                self._survey(each, loop)
        elif isinstance(part, code.Code):
            self._loop_round[part] = loop
            self._met[part] += 1
            if isinstance(part, code.Let):
                self._lets.setdefault(part.slot, []).append(part)
            elif isinstance(part, code.Local):
                self._reads[part.slot] += 1
            for child in children(part):
                is_outside = not isinstance(part, _LOOPS) or child is getattr(part, "items", None)
                self._survey(child, loop if is_outside else part)

    def _is_a_lucky_query(self, node: code.Query) -> bool:
        inside = self._effects.of(node.condition) | self._effects.of(node.measure)
        return is_unranked(node) and bool(inside & LUCK)

    def _consider(self, loop: code.ForEach | code.Query, seen: Container[int]) -> None:
        if (pool := self._pool_for(loop, loop.items)) is None:
            return
        if isinstance(pool, code.Apply):
            slot = loop.items.slot if isinstance(loop.items, code.Local) else -1
            is_named = (
                slot >= 0 and self._lets[slot][0].value is pool and self._is_its_own(slot, seen)
            )
            if is_named or pool is loop.items:
                self.deferred[pool] = loop
                self.deferred_slots |= {slot} if is_named else set()
                return
        if isinstance(loop, code.ForEach):
            self.dealt[loop] = pool

    def _pool_for(self, user: code.Code, items: code.Expression) -> Pool | None:
        """The pool behind some items, if they are used at most once each time that it is rolled."""
        pool = self._pool_behind(items)
        if pool is None or self._met[user] > 1:
            return None
        if isinstance(pool, int):
            return pool if self._loop_round[user] is None else None
        is_once = self._loop_round[pool] is self._loop_round[user] and self._met[pool] == 1
        return pool if is_once else None

    def _is_its_own(self, slot: int, seen: Container[int]) -> bool:
        return self._reads[slot] == 1 and slot not in seen

    def _pool_behind(self, node: code.Expression) -> Pool | None:
        """The pool that a list is made from, die by die, and in a way that treats all alike."""
        node = _unsifted(node, self._effects)
        if isinstance(node, code.Local):
            lets = self._lets.get(node.slot, ())
            if node.slot < self._own:
                return node.slot if node.slot in self._fresh and not lets else None
            return self._pool_behind(lets[0].value) if len(lets) == 1 else None
        if isinstance(node, code.Invoke) and node.type.item and not amendments(node.routine):
            gives = [it.value for it in code.walk(node.routine.body) if isinstance(it, code.Give)]
            rolls = [it and code.applies(_unsifted(it, self._effects), Trait.POOL) for it in gives]
            return node if rolls and all(rolls) else None
        return node if code.applies(node, Trait.POOL) else None


def _unsifted(node: code.Expression, effects: Effects) -> code.Expression:
    """The list that another is made from by queries that take each item on its own."""
    while isinstance(node, code.Query) and node.kind in ("every", "each") and is_unranked(node):
        if (effects.of(node.condition) | effects.of(node.measure)) & CHANGES:
            break
        node = node.items
    return node


def _may_loop(routine: code.Routine) -> bool:
    """Whether it acts, and may have a copy of its own that takes a list's items in any order."""
    is_plain = routine.category == Category.RULE and not amendments(routine)
    return is_plain and routine.acts and any(each.type.item for each in routine.parameters)
