"""Works out, from the end of a rule backward, what it will still make of each of its names."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, Final

from attrs import evolve

from skirmishlang.analysis.odds.merging import list_uses
from skirmishlang.analysis.odds.merging.effects import (
    CHANGES,
    NOT_FOR_TRYING,
    READS,
    Effects,
    amendments,
    children,
    free_in,
    holds,
    locals_in,
)
from skirmishlang.analysis.odds.merging.fresh_pools import FreshPools, Pool
from skirmishlang.analysis.odds.merging.uses import (
    EVERYTHING,
    IDENTITY,
    Glance,
    ItemStage,
    Uses,
    looking,
    minds_order,
    moved,
    stages_of,
)
from skirmishlang.categories import Category
from skirmishlang.engine.distributions import Spend
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.syntax.ast import parts_of

Live = dict[int, Uses]  # A slot that is missing will not be read again.
_NOTHING: Final = looking(Glance.NOTHING)
_STEPS_FOR_A_NODE: Final = 8
_MOST_VARIANTS: Final = 8  # A routine that calls itself could want ever more.


class Liveness:
    """A node that stands in several places has the uses of them all."""

    def __init__(
        self,
        effects: Effects,
        seen_at: Callable[[code.Ask], Iterable[int]],
        spend: Spend,
        may_copy_asks: bool,
    ) -> None:
        """`seen_at` gives the slots that whoever answers a choice may look at."""
        self.effects, self.seen_at, self.spend = effects, seen_at, spend
        self._may_copy_asks = may_copy_asks  # A bot that thinks knows a choice by its identity.
        self.before: dict[code.Code, Live] = {}
        self.after: dict[code.Code, Live] = {}
        self.between_rounds: dict[code.Code, Live] = {}
        self.on_leaving: dict[code.Code, tuple[Live, Uses]] = {}  # with the use of what is given
        self.wanted: dict[code.Expression, Uses] = {}  # the use of its own value
        self.dealt: set[code.Code] = set()
        self.deferred: dict[code.Expression, code.Code] = {}  # pools, with their loops
        self.deferred_slots: dict[code.Code, set[int]] = {}  # by each statement of their routine
        self.for_triggers: dict[code.Routine, Live] = {}  # what is live when its body ends
        self._at_the_start: dict[code.Routine, Live] = {}
        self._variants: dict[tuple[code.Routine, Uses, frozenset[int]], code.Routine] = {}
        self.dealing: dict[code.Invoke, code.Routine] = {}  # for the calls that pass on a pool
        self._begun: set[code.Routine] = set()

    def study(self, routine: code.Routine) -> Live | None:
        """What it makes of the frame that it is given. It is none while that is being found."""
        if routine not in self._begun:
            self._begun.add(routine)
            self._at_the_start[routine] = _Study(self, routine, EVERYTHING).whole()
        return self._at_the_start.get(routine)

    def variant(
        self, call: code.Invoke, wanted: Uses, dealt: Container[code.Code] = ()
    ) -> code.Routine:
        """A copy of a routine for a caller that makes only so much of the list that it gives.

        The arguments that are `dealt` are pools whose order is chance, and which nobody else minds.
        """
        routine = call.routine
        wanted = moved(wanted, lambda stage: None if stage.given or stage.reads else stage)
        fresh = frozenset(n for n, each in enumerate(call.arguments) if each in dealt)
        has_own_asks = routine.asks and not self._may_copy_asks
        if amendments(routine) or has_own_asks or routine.category == Category.ACTION:
            return routine
        if wanted >= EVERYTHING and not fresh:
            return routine
        if (key := (routine, wanted, fresh)) not in self._variants:
            if sum(each[0] is routine for each in self._variants) >= _MOST_VARIANTS:
                return routine
            copy = self._variants[key] = evolve(routine, body=_copied(routine.body))
            self._begun.add(copy)
            self._at_the_start[copy] = _Study(self, copy, wanted, fresh).whole()
        return self._variants[key]


def _copied(part: Any) -> Any:
    if type(part) is tuple:
        return tuple(map(_copied, part))
    if not isinstance(part, code.Code) or isinstance(part, code.Constant):
        return part
    remake: Any = type(part)
    return remake(part.span, *map(_copied, parts_of(part)))


def joined(one: Live, other: Live) -> Live:
    return one | {slot: uses | one[slot] if slot in one else uses for slot, uses in other.items()}


def _steady(stage: ItemStage) -> ItemStage | None:
    return None if stage.reads else stage


def _all_moved(live: Live, move: Callable[[ItemStage], ItemStage | None]) -> Live:
    return {slot: moved(uses, move) for slot, uses in live.items()}


class _Study:
    """Of one routine. Each method is given what is live after some code, and gives that before."""

    def __init__(
        self, found: Liveness, routine: code.Routine, wanted: Uses, fresh: Container[int] = ()
    ) -> None:
        self._found, self._effects, self._routine = found, found.effects, routine
        self._wanted = wanted
        self._leaving: tuple[Live, Uses] = {}, wanted
        asks = [each for each in code.walk(routine.body) if isinstance(each, code.Ask)]
        asks += routine.asks.values()
        seen = {slot for each in asks for slot in found.seen_at(each)}
        self._pools = FreshPools(routine, found.effects, seen, fresh)
        types = {slot: each.type for slot, each in enumerate(routine.parameters)}
        for node in code.walk((routine.guard, routine.body, amendments(routine))):
            if isinstance(node, code.Let):
                types[node.slot] = node.value.type
            elif isinstance(node, code.ForEach | code.Query):
                types[node.slot] = node.items.type
        self._places = {slot for slot, kind in types.items() if holds(kind, t.PLACE, t.REGION)}

    def whole(self) -> Live:
        found, pools = self._found, self._pools
        live = self._once()

        def uses_of(pool: Pool) -> Uses:
            return live.get(pool, _NOTHING) if isinstance(pool, int) else found.wanted[pool]

        while unfit := [it for it, pool in pools.dealt.items() if minds_order(uses_of(pool))]:
            pools.dealt = {it: pool for it, pool in pools.dealt.items() if it not in unfit}
            live = self._once()
        found.dealt.update(pools.dealt)
        found.deferred.update(pools.deferred)
        return live

    def _once(self) -> Live:
        routine = self._routine
        earlier, later = (
            [(it.condition, *it.body) if it.condition else it.body for it in triggers]
            for triggers in (routine.before, routine.after)
        )
        later += [(it,) for each in routine.modifiers for it in (each.condition, each.amount) if it]
        # They all share the frame, so what one of them reads must outlast those before it.
        at_the_end = self._outlasting(later, {})
        self._found.for_triggers[routine] = at_the_end
        self._leaving = at_the_end, self._wanted
        live = joined(at_the_end, self._block(routine.body, at_the_end))
        return self._outlasting(earlier, live) if earlier else live

    def _outlasting(self, parts: list[code.Block], live: Live) -> Live:
        """What is live before, between and after some parts, any of which may be cut short."""
        for _ in range(2):
            live = {n: IDENTITY if uses & IDENTITY else EVERYTHING for n, uses in live.items()}
            given, self._leaving = live, (live, EVERYTHING)
            for part in parts:
                live = joined(live, self._block(part, given))
        return given

    def _block(self, body: Sequence[code.Code], live: Live) -> Live:
        for line in body[::-1]:
            if isinstance(line, code.Expression):
                live = self._value(line, EVERYTHING, live)
            else:
                live = self._noted(line, live, self._statement(line, live))
            known, wanted = self._found.on_leaving.get(line, ({}, frozenset()))
            self._found.on_leaving[line] = (
                joined(known, self._leaving[0]),
                wanted | self._leaving[1],
            )
            self._found.deferred_slots.setdefault(line, set()).update(self._pools.deferred_slots)
        return live

    def _noted(self, node: code.Code, after: Live, before: Live) -> Live:
        found = self._found
        found.spend(_STEPS_FOR_A_NODE + len(after))
        found.after[node] = joined(found.after[node], after) if node in found.after else after
        found.before[node] = joined(found.before[node], before) if node in found.before else before
        return before

    def _statement(self, node: code.Code, live: Live) -> Live:
        match node:
            case code.Let():
                wanted = live.get(node.slot, _NOTHING)
                rest = self._unset(live, node.slot, node.value)
                return self._value(node.value, moved(wanted, self._past(node.slot, None)), rest)
            case code.If():
                either = joined(self._block(node.then, live), self._block(node.otherwise, live))
                return self._value(node.condition, EVERYTHING, either)
            case code.ForEach():
                head = self._rounds(
                    node, live, lambda it: self._unset(self._block(node.body, it), node.slot)
                )
                in_any_order = node in self._pools.dealt
                wanted = list_uses.of_a_loop(node, self._effects, in_any_order, head)
                return self._value(node.items, wanted, head)
            case code.Repeat():
                head = self._rounds(node, live, lambda it: self._block(node.body, it))
                return self._value(node.times, EVERYTHING, head)
            case code.While():

                def one_round(head: Live) -> Live:
                    either = joined(live, self._block(node.body, head))
                    return self._value(node.condition, EVERYTHING, either)

                return self._rounds(node, live, one_round)
            case code.Give():
                left, wanted = self._leaving
                return self._value(node.value, wanted, left) if node.value else left
            case code.Cancel():
                return self._leaving[0]
            case code.Say():
                return live
            case code.Lookup():
                for cell in (cell for row in node.cells for cell in row):
                    live = joined(live, self._block(cell, live))
                return joined(live, dict.fromkeys(range(2 if node.columns else 1), EVERYTHING))
        return self._in_turn([(each, EVERYTHING) for each in children(node)], node, live)

    def _rounds(self, loop: code.Code, live: Live, one_round: Callable[[Live], Live]) -> Live:
        head = live
        while (wider := joined(head, one_round(head))) != head:
            head = wider
        known = self._found.between_rounds
        known[loop] = joined(known.get(loop, {}), head)
        return head

    def _past(
        self, slot: int, value: code.Expression | None
    ) -> Callable[[ItemStage], ItemStage | None]:
        """Takes a stage back to before a slot was set, if what it was set to can be had early."""

        def move(stage: ItemStage) -> ItemStage | None:
            for number, (_, given) in enumerate(stage.given):
                if slot in locals_in(given):
                    if value is None or not isinstance(given, code.Local):
                        return None
                    if slot in locals_in(value) or not (made := self._given(stage, number, value)):
                        return None
                    stage = made
            return stage

        return move

    def _given(self, stage: ItemStage, number: int, value: code.Expression) -> ItemStage | None:
        does = self._effects.of(value)
        if does & NOT_FOR_TRYING or not self._pools.deferred_slots.isdisjoint(locals_in(value)):
            return None
        given = list(stage.given)
        given[number] = given[number][0], value
        return stage._replace(given=tuple(given), reads=stage.reads or bool(does & READS))

    def _unset(self, live: Live, slot: int, value: code.Expression | None = None) -> Live:
        others = {each: uses for each, uses in live.items() if each != slot}
        return _all_moved(others, self._past(slot, value))

    def _value(self, node: code.Expression, wanted: Uses, live: Live) -> Live:
        if holds(node.type, t.PLACE, t.REGION):
            wanted = IDENTITY
        elif not node.type.item:
            wanted = EVERYTHING
        elif self._effects.of(node) & CHANGES:
            wanted = moved(wanted, _steady)
        self._found.wanted[node] = self._found.wanted.get(node, frozenset()) | wanted
        return self._noted(node, live, self._expression(node, wanted, live))

    def _expression(self, node: code.Expression, wanted: Uses, live: Live) -> Live:
        match node:
            case code.Local():
                return joined(live, {node.slot: wanted})
            case code.Conditional():
                then, otherwise = (
                    self._value(e, wanted, live) for e in (node.then, node.otherwise)
                )
                return self._value(node.condition, EVERYTHING, joined(then, otherwise))
            case code.Effectful():
                outer, self._leaving = self._leaving, (live, EVERYTHING)
                live, self._leaving = self._block(node.body, live), outer
                return live
            case code.Query():
                return self._query(node, wanted, live)
            case code.Apply():
                uses = list_uses.of_arguments(node, wanted, self._effects)
                return self._in_turn(list(zip(node.arguments, uses, strict=True)), node, live)
            case code.Invoke():
                uses = self._of_arguments(node, wanted)
                given = tuple(it for each in uses for on in stages_of(each) for _, it in on.given)
                live = joined(live, dict.fromkeys(free_in(given), EVERYTHING))
                return self._in_turn(list(zip(node.arguments, uses, strict=True)), node, live)
            case code.Ask():
                seen = self._found.seen_at(node)
                live = joined(
                    live, {n: IDENTITY if n in self._places else EVERYTHING for n in seen}
                )
        return self._in_turn([(each, EVERYTHING) for each in children(node)], node, live)

    def _in_turn(self, parts: list[tuple[Any, Uses]], node: code.Code, live: Live) -> Live:
        """Some values are worked out, and then the node does its own work."""
        if self._effects.beyond_its_parts(node) & CHANGES:
            live = _all_moved(live, _steady)
        changes_later = False
        for part, wanted in parts[::-1]:
            live = self._value(part, moved(wanted, _steady) if changes_later else wanted, live)
            changes_later |= bool(self._effects.of(part) & CHANGES)
        return live

    def _query(self, node: code.Query, wanted: Uses, live: Live) -> Live:
        item = {node.slot: IDENTITY if holds(node.items.type, t.PLACE, t.REGION) else EVERYTHING}

        def one_round(head: Live) -> Live:
            head = joined(head, item)
            if node.measure:
                head = joined(head, self._value(node.measure, EVERYTHING, head))
            if node.condition:
                head = self._value(node.condition, EVERYTHING, head)
            return self._unset(head, node.slot)

        head = self._rounds(node, live, one_round)
        return self._value(node.items, list_uses.of_a_query(node, wanted, self._effects), head)

    def _of_arguments(self, node: code.Invoke, wanted: Uses) -> list[Uses]:
        found, routine = self._found, node.routine
        has_lists = any(each.type.item for each in node.arguments)
        if not has_lists or routine.category == Category.ACTION or routine.removed:
            return [EVERYTHING] * len(node.arguments)
        variant = found.variant(node, wanted, self._pools.dealt)
        found.dealing.pop(node, None)
        if any(each in self._pools.dealt for each in node.arguments):
            found.dealing[node] = variant
        if (live := found.study(variant)) is None:
            return [EVERYTHING] * len(node.arguments)

        def outside(stage: ItemStage) -> ItemStage | None:
            for number, (_, given) in enumerate(stage.given):
                if not locals_in(given):
                    continue
                if not isinstance(given, code.Local) or given.slot >= len(node.arguments):
                    return None
                if not (made := self._given(stage, number, node.arguments[given.slot])):
                    return None
                stage = made
            return stage

        return [moved(live.get(n, _NOTHING), outside) for n in range(len(node.arguments))]
