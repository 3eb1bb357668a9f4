"""Makes the closures of one battle, routine by routine, as they are first needed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final

from attrs import evolve
from mypy_extensions import mypyc_attr

from skirmishlang.advice import with_aside
from skirmishlang.build import IS_COMPILED
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Fault, SkirmishError, Span
from skirmishlang.engine.events import Modified, Resolved, Said, Triggered
from skirmishlang.engine.referee import BattleOver
from skirmishlang.interpreter import expressions, statements, telling
from skirmishlang.interpreter.actions import Action
from skirmishlang.interpreter.builtin_calls import bound
from skirmishlang.interpreter.closures import (
    CANCELLED,
    Frame,
    Run,
    constant,
    height_of,
    steps_in,
    tuned,
)
from skirmishlang.interpreter.constant_folding import (
    ConstantFolder,
    formula_of,
    general_for,
    substituted,
)
from skirmishlang.interpreter.losses import once_losses_are_settled
from skirmishlang.interpreter.memos import is_worth_a_memo, remembered
from skirmishlang.program import code
from skirmishlang.program import types as t

if TYPE_CHECKING:
    from skirmishlang.interpreter.host import Host

_SMALL: Final = 4  # steps; a formula this small that calls nothing needs no book-keeping
_SHALLOW: Final = 20  # So many calls cannot fill the stack, however their lines nest.
_LEVELS_FOR_A_CALL: Final = 3
_MOST_LEVELS: Final = 12_000


@mypyc_attr(allow_interpreted_subclasses=True)
class Compiler:
    def __init__(self, host: Host, folds: bool) -> None:
        self.host = host
        self.folds = folds  # work out at once what can never change
        self.remembers = folds  # The lay-out changes fields behind the board's back.
        self._routines: dict[code.Routine, Run] = {}
        self._entries: dict[code.Routine, tuple[Run, list[Any]]] = {}
        self._actions: dict[code.Routine, Action] = {}
        self._expressions: dict[code.Expression, Run] = {}
        self._simplified: dict[code.Expression, code.Expression] = {}
        self._heights: dict[code.Routine, int] = {}
        self._levels = [0]  # For each call beyond the shallow ones, how deep the closures may nest.
        folder = ConstantFolder(sides_can_lose=host.lost_slot is not None)
        self.is_fixed, self._is_small = folder.is_fixed, folder.is_small

    def expression(self, node: code.Expression) -> Run:
        node = self.simplified(node)
        if node not in self._expressions:
            run, calls = tuned(expressions.closure(self, node)), self.host.calls
            if calls is not None and code.may_take_luck(node):
                run = _tracked(run, node, calls)
            self._expressions[node] = run
        return self._expressions[node]

    def block(self, body: Sequence[code.Code]) -> Run:
        return tuned(statements.block(self, body))

    def statement(self, line: code.Code) -> Run:
        return statements.closure(self, line)

    def condition(self, line: code.Require) -> Run:
        """Whether a requirement is met, for those who need not know which one was not."""
        return self.expression(line.condition)

    def row_finder(self, table: code.Lookup) -> Callable[[Any], int]:
        return statements.finder(self, table, table.rows, "row")

    def in_place_of(self, part: code.Routine | code.Require, short_cut: Run) -> Run:
        """A short cut that stands for a call of this routine, or for this requirement's refusal."""
        return short_cut

    def action(self, routine: code.Routine) -> Action:
        if routine not in self._actions:
            self._actions[routine] = Action(self, routine)
        return self._actions[routine]

    def call(self, routine: code.Routine, *arguments: Any) -> Any:
        run, pad = self.entry(routine)
        return run([*arguments, *pad])

    def entry(self, routine: code.Routine) -> tuple[Run, list[Any]]:
        """What runs a routine, and what to put after its arguments to make its frame."""
        if routine not in self._entries:
            self._entries[routine] = self.routine(routine), padding(routine)
        return self._entries[routine]

    def simplified(self, node: code.Expression) -> code.Expression:
        """The same expression, or one that gives the same with less work."""
        if node not in self._simplified:
            self._simplified[node] = node
            if self.folds and (simpler := self._simpler(node)):
                self._simplified[node] = self.simplified(simpler)
        return self._simplified[node]

    def _simpler(self, node: code.Expression) -> code.Expression | None:
        if self.is_fixed(node) and not isinstance(node, code.Constant):
            try:
                return code.Constant(node.span, node.type, expressions.closure(self, node)([]))
            except SkirmishError:
                return None  # it is a mistake only if the battle ever gets here
        if isinstance(node, code.Conditional):
            test = self.simplified(node.condition)
            if isinstance(test, code.Constant):
                return node.then if test.value else node.otherwise
        if isinstance(node, code.Read) and (general := general_for(node)):
            return code.Invoke(node.span, node.type, general, ())
        is_call = isinstance(node, code.Invoke) and not _calls_shipped_rules(node)
        if is_call and isinstance(node, code.Invoke) and self._is_small(node.routine):
            formula = self.simplified(formula_of(node.routine) or node)
            arguments = [self.simplified(each) for each in node.arguments]
            worked_out = [
                slot
                for slot, a in enumerate(arguments)
                if not isinstance(a, code.Local | code.Constant)
            ]
            if not worked_out or (isinstance(formula, code.Local) and worked_out == [formula.slot]):
                inlined: code.Expression = substituted(formula, arguments)
                return inlined
        return None

    def routine(self, routine: code.Routine) -> Run:
        """What runs a routine on a fresh frame, and gives its value."""
        if routine not in self._routines:
            made = self._routines  # a routine that calls itself finds the real closure later
            made[routine] = lambda frame: made[routine](frame)
            made[routine] = self.host.around(routine, tuned(self._build(routine)))
        return self._routines[routine]

    def _build(self, routine: code.Routine) -> Run:
        if routine.removed:
            return constant(None)
        body, everything = routine.body, _code_of(routine)
        cost = steps_in(everything)
        is_amended = routine.label or routine.modifiers or routine.before or routine.after
        if routine.gives == t.VOID and not is_amended:
            return self._told(routine, self._procedure(routine, cost))
        if len(body) == 1 and isinstance(body[0], code.Give) and body[0].value:
            run = self.expression(body[0].value)
        else:
            lines = self.block(body)

            def run(frame: Frame) -> Any:
                leaving = lines(frame)
                return leaving and leaving[0]

        run = self._credited(run, routine.label, body[0].span if body else routine.span)
        if routine.modifiers:
            run = self._with_modifiers(routine, run)
        run = self._told(routine, run)
        if routine.after and routine.category == Category.ACTION:
            run = self._with_routes_taken(routine, run)
        if routine.before or routine.after:
            run = self._with_triggers(routine, run)
        calls = any(
            isinstance(each, code.Allowed)
            or (isinstance(each, code.Invoke) and not self._is_small(each.routine))
            for each in code.walk(everything)
        )
        if cost > _SMALL or calls or routine.acts:
            run = self.counted(routine, run, cost)
        if self._has_a_memo(routine):
            return remembered(self.host, tuned(run), len(routine.parameters))
        return run

    def _has_a_memo(self, routine: code.Routine) -> bool:
        return self.remembers and is_worth_a_memo(routine)

    def _told(self, routine: code.Routine, run: Run) -> Run:
        if routine.told and routine.category == Category.RULE:
            return telling.with_fall_told(self, routine.told, run)
        if routine.told and routine.category == Category.VALUE:
            return telling.with_value_told(self, routine.told, run)
        return run

    def _procedure(self, routine: code.Routine, cost: int) -> Run:
        """`counted` and a block in one, since most of a battle is spent in these."""
        meter, shallow = self.host.meter, min(self.host.limits.call_depth, _SHALLOW)
        first = self.block(routine.body[:1])
        rest = self.block(routine.body[1:]) if routine.body[1:] else None

        def run(frame: Frame) -> None:
            depth = meter.depth
            meter.steps += cost
            if meter.steps > meter.allowance or depth >= shallow:
                self._check_limits(routine)
            meter.depth = depth + 1
            if first(frame) is None and rest is not None:
                rest(frame)
            meter.depth = depth

        return run

    def counted(self, routine: code.Routine, run: Run, cost: int) -> Run:
        meter, shallow = self.host.meter, min(self.host.limits.call_depth, _SHALLOW)

        def within_limits(frame: Frame) -> Any:
            meter.steps += cost
            if meter.steps > meter.allowance or meter.depth >= shallow:
                self._check_limits(routine)
            meter.depth += 1
            value = run(frame)
            meter.depth -= 1
            return value

        return within_limits

    def _check_limits(self, routine: code.Routine) -> None:
        meter = self.host.meter
        meter.spend_at(0, routine.span)
        if meter.depth >= self.host.limits.call_depth:
            raise self._too_deep(routine)
        if IS_COMPILED:
            self._check_the_stack(routine, meter.depth)

    def _check_the_stack(self, routine: code.Routine, depth: int) -> None:
        """Python does not count compiled calls, and would crash when its stack ran out."""
        if routine not in self._heights:
            self._heights[routine] = height_of(_code_of(routine)) + _LEVELS_FOR_A_CALL
        del self._levels[depth - _SHALLOW + 1 :]
        self._levels.append(self._levels[-1] + self._heights[routine])
        if self._levels[-1] > _MOST_LEVELS:
            raise RecursionError

    def _too_deep(self, routine: code.Routine) -> SkirmishError:
        triggers = (*routine.before, *routine.after)
        what = f"{routine.name} sets itself off again and again"
        advice = "Give the rule or trigger a condition that makes it stop."
        fault = self.host.limits.exceeded("call_depth", what, advice)
        return fault.at(triggers[-1].span if triggers else routine.span)

    def _with_modifiers(self, routine: code.Routine, base: Run) -> Run:
        host = self.host
        modifiers = [
            (
                each,
                each.condition and self.expression(each.condition),
                expressions.present(self, each.amount)
                if each.combine
                else self.expression(each.amount),
                each.combine and bound(host, each.combine),
            )
            for each in routine.modifiers
        ]

        # Logs hold every yes or no that was modified, and the story picks among those.
        is_truth = routine.gives == t.TRUTH

        def modified(frame: Frame) -> Any:
            value = base(frame)
            for modifier, applies, amount_of, combine in modifiers:
                if (applies and not applies(frame)) or (combine and value is None):
                    continue
                amount, before = amount_of(frame), value
                try:
                    value = combine(value, amount) if combine else amount
                except Fault as fault:
                    raise fault.at(modifier.span) from None
                if host.narrates and value != before and (is_truth or not host.is_judging):
                    host.emit(
                        Modified(routine.name, modifier.label, modifier.how, amount), modifier.span
                    )
            return value

        return modified

    def _with_routes_taken(self, action: code.Routine, body: Run) -> Run:
        """An action may make another move than was chosen, or none. Its triggers must know."""
        host, slots = self.host, [n for n, it in enumerate(action.parameters) if it.type == t.PLACE]
        if not (slots and code.uses(action.body, code.Trait.MOVES)):
            return body

        def noted(frame: Frame) -> Any:
            value, moves = host.noting_moves(lambda: body(frame))
            for slot in slots:
                frame[slot] = frame[slot] and frame[slot].as_taken(moves)
            return value

        return noted

    def _with_triggers(self, routine: code.Routine, body: Run) -> Run:
        before, after = ([*map(self._trigger, each)] for each in (routine.before, routine.after))

        host = self.host
        # An action has been told of by now. Logs of the first release go on without a word.
        is_told = routine.category == Category.ACTION and host.has_routes
        if before and routine.category == Category.PHASE:
            body = once_losses_are_settled(host, body)

        def triggered(frame: Frame) -> Any:
            for trigger in before:
                if trigger(frame) is CANCELLED:
                    if is_told and host.narrates:
                        host.emit(Said("called off"), routine.span)
                    return None
            value = body(frame)
            for trigger in after:
                trigger(frame)
            return value

        return triggered

    def _trigger(self, trigger: code.Trigger) -> Run:
        body = self._credited(self.block(trigger.body), trigger.label, trigger.span)
        if trigger.condition is None:
            return body
        applies = self.expression(trigger.condition)
        return lambda frame: body(frame) if applies(frame) else None

    def _credited(self, run: Run, label: str, span: Span) -> Run:
        """Lets the story say whose rule this is."""
        host = self.host

        def credited(frame: Frame) -> Any:
            if not host.narrates:
                return run(frame)
            host.emit(Triggered(label), span)
            try:
                value = run(frame)
            except BattleOver:
                if host.has_aftermath:
                    host.emit(Resolved(), span)
                raise
            host.emit(Resolved(), span)
            return value

        return credited if label else run

    def invocation(self, node: code.Invoke) -> Run:
        routine, pad = node.routine, padding(node.routine)
        arguments = [self.expression(each) for each in node.arguments]
        call: Run
        if routine.category == Category.ACTION:
            host = self.host

            def call(frame: Frame) -> bool:
                return host.compel(routine, [each(frame) for each in arguments])
        else:
            call = _caller(
                self.routine(routine),
                [self.simplified(each) for each in node.arguments],
                arguments,
                pad,
            )
        return blamed_on_its_writer(node, call)


def blamed_on_its_writer(node: code.Invoke, call: Run) -> Run:
    return _blamed(call, node.span) if _calls_shipped_rules(node) else call


def _code_of(routine: code.Routine) -> tuple[object, ...]:
    modifiers = [(each.condition, each.amount) for each in routine.modifiers]
    triggers = [(each.condition, each.body) for each in (*routine.before, *routine.after)]
    return (routine.body, *modifiers, *triggers)


def padding(routine: code.Routine) -> list[Any]:
    return [None] * (routine.slots - len(routine.parameters))


def _caller(run: Run, nodes: list[code.Expression], arguments: list[Run], pad: Frame) -> Run:
    slots = [each.slot for each in nodes if isinstance(each, code.Local)]
    if not nodes:
        return lambda frame: run(pad.copy())
    if len(slots) == len(nodes) == 1:
        slot = slots[0]
        return (lambda f: run([f[slot], *pad])) if pad else (lambda f: run([f[slot]]))
    if len(slots) == len(nodes) == 2:
        i, j = slots
        return (lambda f: run([f[i], f[j], *pad])) if pad else (lambda f: run([f[i], f[j]]))
    if len(arguments) == 1:
        (only,) = arguments
        return lambda frame: run([only(frame), *pad])
    if len(arguments) == 2:
        first, second = arguments
        return lambda frame: run([first(frame), second(frame), *pad])
    if len(arguments) == 3:
        first, second, third = arguments
        return lambda frame: run([first(frame), second(frame), third(frame), *pad])
    return lambda frame: run([each(frame) for each in arguments] + pad)


def _tracked(run: Run, node: code.Code, calls: list[tuple[code.Code, Frame]]) -> Run:
    """When play stops to wait for a person's dice, what was under way stays in the list."""

    def tracked(frame: Frame) -> Any:
        calls.append((node, frame))
        value = run(frame)
        calls.pop()
        return value

    return tracked


def _calls_shipped_rules(node: code.Invoke) -> bool:
    return node.routine.span.source.is_shipped and not node.span.source.is_shipped


def _blamed(call: Run, span: Span) -> Callable[[Frame], Any]:
    """A fault inside the shipped rules is shown at the user's own line that led to it."""

    def blamed(frame: Frame) -> Any:
        try:
            return call(frame)
        except SkirmishError as failure:
            found = failure.diagnostics[0]
            if not found.span.source.is_shipped:
                raise
            advice = with_aside(found.advice, f"This came up at {found.span}.")
            raise SkirmishError(evolve(found, span=span, advice=advice)) from None

    return blamed
