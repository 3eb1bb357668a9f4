"""Loops, queries and pools, followed a round or a die at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final

from attrs import frozen

from skirmishlang.analysis.odds.merging.effects import CARDS, CHANGES
from skirmishlang.analysis.odds.merging.junctures import can_be_merged
from skirmishlang.analysis.odds.merging.list_uses import what_a_round_sees
from skirmishlang.analysis.odds.merging.stand_ins import altered, on_names, passed_through
from skirmishlang.analysis.odds.merging.stretches import FINISHED, Course, Leg, Onward, RoundsLeft
from skirmishlang.analysis.odds.merging.tails import tail_of
from skirmishlang.analysis.odds.merging.uses import (
    EVERYTHING,
    IDENTITY,
    CannotTell,
    Summary,
    stages_of,
)
from skirmishlang.dice import Dice
from skirmishlang.engine.distributions import Distribution, mixture
from skirmishlang.interpreter import expressions, statements
from skirmishlang.interpreter.builtin_calls import application, bound
from skirmishlang.interpreter.closures import Frame, Run, steps_in
from skirmishlang.interpreter.host import Loop
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.merging.compiler import MergingCompiler

_GATHERED: Final = -1  # A query's stretch has one more slot, for what it has found so far.
_STEPS_FOR_A_HAND: Final = 4


@frozen(cache_hash=True)
class Unrolled:
    """A pool whose dice are rolled only as its one loop comes to them."""

    count: int
    one: Distribution


@frozen(eq=False)
class _InOrder:
    """A loop has one of these for each list, so that a long one is not compared in each round."""

    items: tuple[Any, ...]


def _course(leg: Leg) -> Course:
    """A `while` has no count of rounds. The items of another loop may be dice, or in any order."""

    @lru_cache(maxsize=1024)
    def moves(rest: RoundsLeft | None) -> Sequence[Onward]:
        if rest is None:
            return [Onward(leg, None, None)]
        left, items = rest
        later = RoundsLeft(left - 1, items)
        if not left:
            return ()
        if isinstance(items, Unrolled):
            return [Onward(leg, face, later, ways) for face, ways in items.one.outcomes]
        if isinstance(items, tuple):  # Each comes with how many there are of it.
            return [
                Onward(leg, item, RoundsLeft(left - 1, _one_fewer(items, number)), count)
                for number, (item, count) in enumerate(items)
            ]
        return [Onward(leg, items.items[-left] if isinstance(items, _InOrder) else None, later)]

    return moves


def _one_fewer(items: tuple[tuple[Any, int], ...], number: int) -> tuple[tuple[Any, int], ...]:
    item, count = items[number]
    return (*items[:number], *[(item, count - 1)] * (count > 1), *items[number + 1 :])


def pool(compiler: MergingCompiler, node: code.Apply) -> Run:
    """Rolls that are kept, with those taken together that the rules will not tell apart."""
    merger, liveness, host = compiler.merger, compiler.liveness, compiler.host
    arguments = [compiler.expression(each) for each in node.arguments]
    rolled, wanted = application(compiler, on_names(node)), liveness.wanted[node]
    is_deferred, roll = node in liveness.deferred, bound(host, node.builtin)
    binder, stages = compiler.junctures.binder(wanted), stages_of(wanted)
    given = [compiler.expression(it) for stage in stages for _, it in stage.given]
    reads = any(stage.reads for stage in stages)
    singles: dict[Dice, Distribution] = {}

    def one_of(dice: Dice) -> Distribution:
        steps = host.meter.steps

        def attempt() -> Any:
            host.meter.steps = steps
            return roll(1, dice)[0]

        if dice not in singles:
            with host.silently():
                singles[dice] = merger.effort.spread(attempt, steps, 1)
        return singles[dice]

    def hands(frame: Frame, count: int, dice: Dice) -> Distribution:
        work = merger.effort.spend, one_of(dice), count, binder(frame)
        if reads:
            return _hands(*work)
        values = [compiler.junctures.tried(each, frame.copy()) for each in given]
        return merger.recalled((node, count, dice, *values), _hands, *work)

    def run(frame: Frame) -> Any:
        count, dice = values = [each(frame) for each in arguments]
        is_sound = type(count) is int and dice and 0 < count * dice.bulk.dice <= host.limits.dice
        if not (is_sound and merger.has_the_dice()):
            return rolled(values)
        if is_deferred and sum(ways for _, ways in one_of(dice).outcomes) == singles[dice].total:
            return Unrolled(count, singles[dice])
        if is_deferred or wanted >= EVERYTHING:
            return rolled(values)
        return merger.pick(lambda: hands(frame, count, dice))

    return run


def _hands(
    spend: Callable[[int], None], one: Distribution, count: int, summary: Summary
) -> Distribution:
    faces = _merged([((face,), ways) for face, ways in one.outcomes], summary)
    hands: list[tuple[tuple[Any, ...], int]] = [((), 1)]
    for done in range(count):
        spend(len(hands) * len(faces) * (_STEPS_FOR_A_HAND + done // 4))
        more = [(hand + face, weight * ways) for hand, weight in hands for face, ways in faces]
        hands = _merged(more, summary)
    return mixture([(dict(hands), one.total**count)])


def _merged(hands: list[tuple[Any, int]], summary: Summary) -> list[tuple[Any, int]]:
    firsts: dict[Hashable, Any] = {}
    weights: Counter[Any] = Counter()
    for hand, weight in hands:
        weights[firsts.setdefault(summary(hand), hand)] += weight
    return list(weights.items())


def _items(
    compiler: MergingCompiler, node: code.ForEach | code.Query
) -> tuple[Run, code.Expression]:
    """What gives what is left at the start, and the items for when nothing can be merged."""
    merger, items = compiler.merger, expressions.present(compiler, node.items)
    is_dealt = node in compiler.liveness.dealt
    sees = (
        compiler.junctures.stage(what_a_round_sees(node))
        if isinstance(node, code.ForEach)
        else None
    )

    lists: dict[tuple[Any, ...], _InOrder] = {}

    def at_the_start(frame: Frame) -> Any:
        found = items(frame)
        if isinstance(found, Unrolled):
            return RoundsLeft(found.count, found)
        if not (is_dealt and sees):
            return RoundsLeft(len(found), lists.setdefault(found, _InOrder(found)))
        try:
            alike = _merged([(each, 1) for each in found], sees(frame))
        except CannotTell:
            alike = list(Counter(found).items())
        return RoundsLeft(len(found), tuple(alike))

    def in_order(found: Any) -> Any:
        if isinstance(found, Unrolled):
            return tuple([merger.chance.pick_from(lambda: found.one) for _ in range(found.count)])
        if not (is_dealt and found and merger.has_the_dice()):
            return found
        left = list(found)
        return tuple([left.pop(merger.chance.card("", left)) for _ in found])

    return at_the_start, passed_through(node.items, in_order)


def loop(compiler: MergingCompiler, node: Loop, can_merge: Callable[[], bool]) -> Run:
    merger, liveness, junctures = compiler.merger, compiler.liveness, compiler.junctures
    body, meter, cost = compiler.block(node.body), compiler.host.meter, steps_in(node)
    slot, test = None, None
    first: Run
    if isinstance(node, code.ForEach):
        slot, (first, in_order) = node.slot, _items(compiler, node)
        plain = statements.closure(compiler, altered(node, items=in_order))
    else:
        plain = statements.closure(compiler, node)
        test = compiler.expression(node.condition) if isinstance(node, code.While) else None
        first = compiler.expression(node.times) if isinstance(node, code.Repeat) else lambda _: None
    head, leaving = liveness.between_rounds[node], liveness.on_leaving[node]
    holds_places = isinstance(node, code.ForEach) and liveness.wanted[node.items] & IDENTITY
    if holds_places or not can_be_merged(head, leaving[0]):
        return plain

    def one_round(frame: Frame, item: Any) -> Any:
        meter.steps += cost
        if slot is not None:
            frame[slot] = item
        return body(frame) if test is None or test(frame) else FINISHED

    start = junctures.at(head)
    leg = Leg(one_round, start, junctures.at(*leaving))
    leg.finished = junctures.at(liveness.after[node])
    leg.tail = tail_of(compiler, node.body, start.slots, is_a_block=True)
    leg.is_quiet = not compiler.effects.of(node) & (CHANGES | CARDS)
    course = _course(leg)
    refused = None
    if isinstance(node, code.Repeat):
        times = code.Local(node.times.span, node.times.type, 0)
        refused = statements.closure(compiler, code.Repeat(node.span, times, ()))

    def run(frame: Frame) -> Any:
        if not can_merge():
            return plain(frame)
        rest = first(frame)
        if refused:
            if type(rest) is not int or rest < 0:
                refused([rest])
            rest = RoundsLeft(rest or 0)
        return merger.go_through(frame, start, course, rest) if rest is None or rest.left else None

    compiler.courses[run] = course
    return run


def query(compiler: MergingCompiler, node: code.Query, can_merge: Callable[[], bool]) -> Run:
    """One that is not ranked."""
    merger, liveness, junctures = compiler.merger, compiler.liveness, compiler.junctures
    first, in_order = _items(compiler, node)
    plain = expressions.closure(compiler, altered(node, items=in_order))
    head, wanted = liveness.between_rounds[node], liveness.wanted[node]
    if not can_be_merged(head, {0: wanted, 1: liveness.wanted[node.items]}):
        return plain
    test = node.condition and compiler.expression(node.condition)
    take = node.measure and expressions.present(compiler, node.measure)
    slot, meter, cost = node.slot, compiler.host.meter, steps_in((node.condition, node.measure))
    gathers, is_any = node.kind in ("every", "each"), node.kind == "any"

    def one_round(frame: Frame, item: Any) -> Any:
        meter.steps += cost
        frame[slot] = item
        if test and not test(frame):
            return None
        if not gathers:
            return (is_any or item,)
        found = take(frame) if take else item
        frame[_GATHERED] += (found,)
        return None

    start = junctures.at(head | {_GATHERED: wanted if gathers else EVERYTHING})
    leg = Leg(one_round, start, junctures.at(liveness.after[node]))
    leg.is_quiet = not compiler.effects.of(node) & (CHANGES | CARDS)
    course = _course(leg)
    nothing = False if is_any else None

    def run(frame: Frame) -> Any:
        if not can_merge():
            return plain(frame)
        rest = first(frame)
        wider = [*frame, ()]
        leaving = merger.go_through(wider, start, course, rest) if rest.left else None
        frame[:] = wider[:_GATHERED]
        return wider[_GATHERED] if gathers else leaving[0] if leaving else nothing

    return run
