"""What a built-in, a query or a loop makes of the lists that it is given."""

from __future__ import annotations

from collections.abc import Container

from skirmishlang.analysis.odds.merging.effects import (
    ASKS,
    CARDS,
    CHANGES,
    NOT_FOR_TRYING,
    PLACES,
    READS,
    Effects,
    assigned,
    free_in,
    holds,
    locals_in,
)
from skirmishlang.analysis.odds.merging.uses import (
    EVERYTHING,
    Glance,
    ItemStage,
    ListUse,
    Uses,
    looking,
    minds_order,
)
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.code import Trait

_BAG = looking(Glance.BAG)
_OF_NUMBERS = {
    Trait.TOTAL: Glance.TOTAL,
    Trait.GREATEST: Glance.HIGHEST,
    Trait.LEAST: Glance.LOWEST,
    Trait.KEEPS_HIGHEST: Glance.HIGHEST,
    Trait.KEEPS_LOWEST: Glance.LOWEST,
}


def of_arguments(node: code.Apply, wanted: Uses, effects: Effects) -> list[Uses]:
    """`wanted` is the use of what the built-in gives."""
    traits, arguments = node.builtin.traits, node.arguments
    if not any(each.type.item for each in arguments):
        return [EVERYTHING] * len(arguments)
    if Trait.COUNTS in traits:
        return [looking(Glance.COUNT)]
    if Trait.EXTENDS in traits:
        is_one_item = not node.builtin.parameters[1][1].item
        return [wanted, EVERYTHING if is_one_item else wanted]
    look = next((look for trait, look in _OF_NUMBERS.items() if trait in traits), None)
    if look and arguments[0].type.item == t.NUMBER:
        if len(arguments) == 1:
            return [looking(look)]
        few = _stage(arguments[1], -1, effects, filters=False)
        return [frozenset([ListUse(look, (), few)]) if few else _BAG, EVERYTHING]
    if Trait.ANY_ORDER in traits and not (node.type.item and minds_order(wanted)):
        return [_BAG if kind.item else EVERYTHING for _, kind in node.builtin.parameters]
    return [EVERYTHING] * len(arguments)


def of_a_query(node: code.Query, wanted: Uses, effects: Effects) -> Uses:
    if (effects.of(node.condition) | effects.of(node.measure)) & (CHANGES | ASKS):
        return EVERYTHING
    if node.kind == "any":
        uses = looking(Glance.ANY)
    elif node.kind == "each":
        assert node.measure
        uses = _through(wanted, node.measure, node.slot, effects, filters=False)
    elif node.measure is None:
        uses = wanted if node.kind == "every" else EVERYTHING
    elif _is_the_item(node.measure, node.slot) and node.measure.type == t.NUMBER:
        best = Glance.HIGHEST if node.highest else Glance.LOWEST
        uses = looking(best) if node.kind == "the" else _BAG
    else:
        uses = EVERYTHING
    return _through(uses, node.condition, node.slot, effects, True) if node.condition else uses


def of_a_loop(node: code.ForEach, effects: Effects, is_dealt: bool, live: Container[int]) -> Uses:
    """`live` has the slots that one round hands on to the next."""
    use = ListUse(Glance.BAG if is_dealt or _only_tallies(node, effects, live) else Glance.ALL)
    if holds(node.items.type, t.CARD, t.PLACE, t.REGION):
        return frozenset([use])
    use = use.after(what_a_round_sees(node))
    first = node.body[0] if len(node.body) == 1 else None
    if isinstance(first, code.If) and not first.otherwise:
        test = _stage(first.condition, node.slot, effects, filters=True)
        if test and not test.reads and assigned(node.body).isdisjoint(free_in(first.condition)):
            use = use.after(test)
    return frozenset([use])


def what_a_round_sees(node: code.ForEach) -> ItemStage:
    """Only the names that are weighed with the item count, since no other tells items apart."""
    free = free_in(node.body)
    beside: dict[int, code.Expression] = {
        slot: name
        for part in code.walk(node.body)
        if isinstance(part, code.Apply | code.Invoke) and part.type == t.TRUTH
        if node.slot in (names := locals_in(part))
        for slot, name in names.items()
        if slot in free and slot != node.slot
        if not (name.type.item or holds(name.type, t.CARD, t.PLACE, t.REGION))
    }
    return ItemStage(node, node.slot, tuple(beside.items()), filters=False, reads=False)


def _is_the_item(node: code.Expression, slot: int) -> bool:
    return isinstance(node, code.Local) and node.slot == slot


def _stage(node: code.Expression, slot: int, effects: Effects, filters: bool) -> ItemStage | None:
    if (does := effects.of(node)) & NOT_FOR_TRYING:
        return None
    given = tuple((n, name) for n, name in free_in(node).items() if n != slot)
    return ItemStage(node, slot, given, filters, bool(does & READS))


def _through(uses: Uses, node: code.Expression, slot: int, effects: Effects, filters: bool) -> Uses:
    if _is_the_item(node, slot) and not filters:
        return uses
    if stage := _stage(node, slot, effects, filters):
        return frozenset(each.after(stage) for each in uses)
    if minds_order(uses) and slot in locals_in(node):
        return EVERYTHING
    if slot in locals_in(node):
        return _BAG
    # Each item has the same luck, so only what comes out of a filter can tell them apart.
    if not filters:
        return looking(Glance.COUNT)
    only_counted = all(it.look in (Glance.COUNT, Glance.ANY) and not it.stages for it in uses)
    return looking(Glance.COUNT) if only_counted else EVERYTHING if minds_order(uses) else _BAG


def _only_tallies(loop: code.ForEach, effects: Effects, live: Container[int]) -> bool:
    """Whether its rounds only add to numbers that they never look at, so that any order will do."""
    tallies = {slot for slot in assigned(loop.body) if slot in live}
    looks: list[code.Expression] = []
    writes = False
    waiting = list(loop.body)
    for line in waiting:
        if isinstance(line, code.If):
            looks.append(line.condition)
            waiting += (*line.then, *line.otherwise)
        elif isinstance(line, code.Let) and line.slot not in tallies:
            looks.append(line.value)
        elif isinstance(line, code.Let | code.Write) and (amount := amount_added(line)):
            looks.append(amount)
            writes |= isinstance(line, code.Write)
            if isinstance(line, code.Write) and line.owner:
                return False  # The order in which pieces are harmed can be asked.
        elif not isinstance(line, code.Say):
            return False
    barred = CHANGES | ASKS | CARDS | PLACES | (READS if writes else 0)
    return not effects.of(tuple(looks)) & barred and tallies.isdisjoint(locals_in(tuple(looks)))


def amount_added(line: code.Let | code.Write) -> code.Expression | None:
    """What is added to a number or taken from it, if the line does no more than that."""
    value = line.value
    if not (
        isinstance(value, code.Apply) and value.builtin.traits & (Trait.ADDS | Trait.SUBTRACTS)
    ):
        return None
    old, amount = value.arguments
    if isinstance(line, code.Let):
        return amount if _is_the_item(old, line.slot) else None
    return amount if isinstance(old, code.Read) and old.field is line.field else None
