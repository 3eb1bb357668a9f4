"""Makes the closures of one battle, routine by routine, as they are first needed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from attrs import evolve

from skirmishlang.diagnostics import Fault, SkirmishError, Span
from skirmishlang.engine.events import Modified, Triggered
from skirmishlang.interpreter import expressions, statements
from skirmishlang.interpreter.actions import Action
from skirmishlang.interpreter.applying import bound
from skirmishlang.interpreter.closures import CANCELLED, Frame, Run, constant, spend, steps_in
from skirmishlang.layers.shelves import SHIPPED
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle

_SMALL = 4  # steps; a formula this small that calls nothing needs no book-keeping
_FOLDABLE = (code.Constant, code.Named, code.ListOf, code.Conditional)


class Compiler:
    def __init__(self, battle: Battle, folds: bool) -> None:
        self.battle = battle
        self.folds = folds  # work out at once what can never change
        self._routines: dict[code.Routine, Run] = {}
        self._actions: dict[code.Routine, Action] = {}
        self._expressions: dict[code.Expression, Run] = {}
        self._fixed: dict[code.Code, bool] = {}

    def expression(self, node: code.Expression) -> Run:
        if node not in self._expressions:
            self._expressions[node] = expressions.expression(self, node)
        return self._expressions[node]

    def block(self, body: Sequence[code.Code]) -> Run:
        return statements.block(self, body)

    def action(self, routine: code.Routine) -> Action:
        if routine not in self._actions:
            self._actions[routine] = Action(self, routine)
        return self._actions[routine]

    def call(self, routine: code.Routine, *arguments: Any) -> Any:
        return self.routine(routine)([*arguments, *padding(routine)])

    def is_fixed(self, node: code.Expression) -> bool:
        """Whether its value is the same all through the battle, and nothing is told of it."""
        if node not in self._fixed:
            self._fixed[node] = False
            parts: Sequence[code.Expression | None]
            if isinstance(node, code.Invoke):
                body = node.routine.body
                plain = not (node.arguments or node.routine.modifiers) and len(body) == 1
                parts = [body[0].value] if plain and isinstance(body[0], code.Give) else [None]
            elif isinstance(node, code.Apply):
                parts = list(node.arguments) if node.builtin.effect == "none" else [None]
            elif isinstance(node, code.Conditional):
                parts = [node.condition, node.then, node.otherwise]
            else:
                parts = list(getattr(node, "items", ())) if isinstance(node, _FOLDABLE) else [None]
            self._fixed[node] = all(part and self.is_fixed(part) for part in parts)
        return self._fixed[node]

    def routine(self, routine: code.Routine) -> Run:
        """What runs a routine on a fresh frame, and gives its value."""
        if routine not in self._routines:
            made = self._routines  # a routine that calls itself finds the real closure later
            made[routine] = lambda frame: made[routine](frame)
            made[routine] = self._build(routine)
        return self._routines[routine]

    def _build(self, routine: code.Routine) -> Run:
        if routine.removed:
            return constant(None)
        body = routine.body
        if len(body) == 1 and isinstance(body[0], code.Give) and body[0].value:
            run = self.expression(body[0].value)
        else:
            lines = self.block(body)

            def run(frame: Frame) -> Any:
                leaving = lines(frame)
                return leaving and leaving[0]

        if routine.modifiers:
            run = self._with_modifiers(routine, run)
        if routine.before or routine.after:
            run = self._with_triggers(routine, run)
        everything = (
            body,
            *((each.condition, each.amount) for each in routine.modifiers),
            *((each.condition, each.body) for each in (*routine.before, *routine.after)),
        )
        calls = any(
            isinstance(each, code.Invoke | code.Allowed) and not self.is_fixed(each)
            for each in code.walk(everything)
        )
        cost = steps_in(everything)
        if cost <= _SMALL and not (calls or routine.acts):
            return run
        return self.counted(routine, run, cost)

    def counted(self, routine: code.Routine, run: Run, cost: int) -> Run:
        battle, deepest = self.battle, self.battle.limits.call_depth

        def within_limits(frame: Frame) -> Any:
            board = battle.board
            board.work += cost
            if board.work > battle.allowance:
                spend(battle, 0, routine.span)
            if battle.depth >= deepest:
                raise self._too_deep(routine)
            battle.depth += 1
            value = run(frame)
            battle.depth -= 1
            return value

        return within_limits

    def _too_deep(self, routine: code.Routine) -> SkirmishError:
        triggers = (*routine.before, *routine.after)
        what = f"{routine.name} sets itself off again and again"
        advice = "Give the rule or trigger a condition that makes it stop."
        fault = self.battle.limits.exceeded("call_depth", what, advice)
        return fault.at(triggers[-1].span if triggers else routine.span)

    def _with_modifiers(self, routine: code.Routine, base: Run) -> Run:
        battle = self.battle
        modifiers = [
            (
                each,
                each.condition and self.expression(each.condition),
                expressions.present(self, each.amount)
                if each.combine
                else self.expression(each.amount),
                each.combine and bound(battle, each.combine),
            )
            for each in routine.modifiers
        ]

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
                if battle.telling and value != before:
                    battle.at = modifier.span
                    battle.emit(Modified(routine.name, modifier.label, modifier.how, amount))
            return value

        return modified

    def _with_triggers(self, routine: code.Routine, body: Run) -> Run:
        before, after = ([*map(self._trigger, each)] for each in (routine.before, routine.after))

        def triggered(frame: Frame) -> Any:
            for trigger in before:
                if trigger(frame) is CANCELLED:
                    return None
            value = body(frame)
            for trigger in after:
                trigger(frame)
            return value

        return triggered

    def _trigger(self, trigger: code.Trigger) -> Run:
        battle, body = self.battle, self.block(trigger.body)
        applies = self.expression(trigger.condition) if trigger.condition else constant(True)

        def fire(frame: Frame) -> Any:
            if not applies(frame):
                return None
            if battle.telling and trigger.label:
                battle.at = trigger.span
                battle.emit(Triggered(trigger.label))
            return body(frame)

        return fire

    def invocation(self, node: code.Invoke) -> Run:
        routine, pad = node.routine, padding(node.routine)
        arguments = [self.expression(each) for each in node.arguments]
        call: Run
        if routine.category == "action":
            battle = self.battle

            def call(frame: Frame) -> bool:
                return battle.compel(routine, [each(frame) for each in arguments], node.span)
        else:
            call = _caller(self.routine(routine), arguments, pad)
        ours = routine.span.source.name.startswith(SHIPPED)
        return _blamed(call, node.span) if ours and not _is_shipped(node.span) else call


def padding(routine: code.Routine) -> list[None]:
    return [None] * (routine.slots - len(routine.parameters))


def _caller(run: Run, arguments: list[Run], pad: list[None]) -> Run:
    if len(arguments) == 1:
        (only,) = arguments
        return lambda frame: run([only(frame), *pad])
    if len(arguments) == 2:
        first, second = arguments
        return lambda frame: run([first(frame), second(frame), *pad])
    return lambda frame: run([each(frame) for each in arguments] + pad)


def _is_shipped(span: Span) -> bool:
    return span.source.name.startswith(SHIPPED)


def _blamed(call: Run, span: Span) -> Callable[[Frame], Any]:
    """A fault inside the shipped rules is shown at the user's own line that led to it."""

    def blamed(frame: Frame) -> Any:
        try:
            return call(frame)
        except SkirmishError as failure:
            found = failure.diagnostics[0]
            if not _is_shipped(found.span):
                raise
            advice = (
                f"{found.help or ''} (This came up at {found.span.source.name}:{found.span.line}.)"
            )
            raise SkirmishError(evolve(found, span=span, help=advice.lstrip())) from None

    return blamed
