"""A compiler whose closures also count what they do. A battle has it only if it is given a `Usage`.

It wraps the usual closures and makes no others, so results and step counts are the same.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from attrs import evolve

from skirmishlang.engine.display import show
from skirmishlang.interpreter import mishaps
from skirmishlang.interpreter.closures import Frame, Run
from skirmishlang.interpreter.compiler import Compiler, blamed_on_its_writer
from skirmishlang.interpreter.constant_folding import formula_of
from skirmishlang.interpreter.usage import Mark, Usage, Use
from skirmishlang.program import code
from skirmishlang.program import types as t

if TYPE_CHECKING:
    from skirmishlang.interpreter.host import Host

_SPOTS: Final = (t.PLACE, t.POINT)  # There is no end of these, so they are counted as one answer.


class CountingCompiler(Compiler):
    def __init__(
        self, host: Host, folds: bool, usage: Usage, is_ending: Callable[[code.Code], bool]
    ) -> None:
        super().__init__(host, folds)
        self._in_full = usage.only is None
        self.remembers = folds and not self._in_full
        self._usage, self._is_ending = usage, is_ending
        self._bare_actions: set[code.Code] = set()
        self._had_a_choice: dict[code.Ask, bool] = {}  # This is of when it was last asked.
        self._counting: dict[code.Expression, Run] = {}
        # How to count an expression for the part that it plays, such as a trigger's condition.
        self._roles: dict[code.Expression, Callable[[Run], Run]] = {}
        # The calls that are gone from an expression, since they were worked out beforehand.
        self._folded: dict[code.Expression, frozenset[Mark]] = {}

    def _before(self, marks: Sequence[Mark], run: Run) -> Run:
        usage = self._usage

        def counting(frame: Frame) -> Any:
            for mark in marks:
                usage.counts[mark] += 1
            return run(frame)

        if len(marks) != 1:
            return counting if marks else run
        only = marks[0]

        def counting_one(frame: Frame) -> Any:
            usage.counts[only] += 1
            return run(frame)

        return counting_one

    def _by_result(self, if_so: Sequence[Mark], if_not: Sequence[Mark], run: Run) -> Run:
        usage = self._usage

        def counting(frame: Frame) -> Any:
            value = run(frame)
            for mark in if_so if value else if_not:
                usage.counts[mark] += 1
            return value

        return counting

    def _ran(self, routine: code.Routine) -> list[Mark]:
        usage = self._usage
        return (
            [usage.mark(Use.RAN, routine.span, routine.name)] if usage.wants(routine.span) else []
        )

    def _build(self, routine: code.Routine) -> Run:
        run = super()._build(routine)
        return run if routine.removed else self._before(self._ran(routine), run)

    def in_place_of(self, part: code.Routine | code.Require, short_cut: Run) -> Run:
        if isinstance(part, code.Routine):
            return self._before(self._ran(part), short_cut)
        if not self._usage.wants(part.condition.span):
            return short_cut
        return self._before([self._usage.mark(Use.FAILED, part.condition.span)], short_cut)

    def block(self, body: Sequence[code.Code]) -> Run:
        for line in body:
            if isinstance(line, code.If | code.Require):
                self._count_as_a_condition(line.condition)
            elif not self._in_full:
                continue
            elif isinstance(line, code.ForEach) and not line.span.source.is_shipped:
                self._roles[line.items] = partial(self._as_a_loops_list, line)
            elif isinstance(line, code.Write) and mishaps.is_a_take(line):
                self._roles[line.value] = partial(mishaps.taking, self._usage, line)
            elif mishaps.is_a_bare_action(line):
                self._bare_actions.add(line)
        return super().block(body)

    def condition(self, line: code.Require) -> Run:
        self._count_as_a_condition(line.condition)
        return super().condition(line)

    def invocation(self, node: code.Invoke) -> Run:
        if node in self._bare_actions:
            return blamed_on_its_writer(node, mishaps.compelling(self, self._usage, node))
        return super().invocation(node)

    def _watched(self, node: code.Expression, subject: code.Expression) -> Run:
        call, simple = mishaps.WatchedCall(self, self._usage, node), self.simplified(subject)
        if isinstance(simple, code.Local | code.Constant):  # Calls read these without a closure.
            return call.around(super().expression(node), super().expression(simple))
        self._roles[subject] = self._roles[simple] = call.seeing
        return call.around(super().expression(node), None)

    def _as_a_loops_list(self, loop: code.ForEach, items: Run) -> Run:
        filled, empty = (self._usage.mark(use, loop.items.span) for use in (Use.FILLED, Use.EMPTY))
        counting = self._by_result([filled], [empty], items)
        return mishaps.contesting(self, self._usage, loop, counting)

    def _count_as_a_condition(self, node: code.Expression) -> None:
        if not self._usage.wants(node.span):
            return
        held, failed = ([self._usage.mark(use, node.span)] for use in (Use.HELD, Use.FAILED))
        self._roles[node] = partial(self._by_result, held, failed)

    def expression(self, node: code.Expression) -> Run:
        if node not in self._counting:
            mark = self._usage.mark
            if isinstance(node, code.Offer):
                offered = [mark(Use.OFFERED, each.span, each.name) for each in node.actions]
                self._roles[node.actors] = partial(self._by_result, offered, ())
            elif isinstance(node, code.Ask):
                self._roles[node.options] = partial(self._as_options, node)
            subject = mishaps.subject_of(node) if self._in_full else None
            simple = self.simplified(node)
            run = self._watched(node, subject) if subject else super().expression(node)
            # A built-in's closure takes its constant arguments without running theirs.
            arguments = simple.arguments if isinstance(simple, code.Apply) else ()
            marks = list(self._folded_in(node, *arguments))
            if self._is_ending(node):
                marks.append(mark(Use.ENDING, node.span, node.span.text))
            run = self._before(marks, run)
            if isinstance(node, code.Ask):
                run = self._answered(node, run)
            self._counting[node] = run
        role = self._roles.get(node)
        return role(self._counting[node]) if role else self._counting[node]

    def _as_options(self, ask: code.Ask, options: Run) -> Run:
        def noting(frame: Frame) -> Any:
            found = options(frame)
            self._had_a_choice[ask] = isinstance(found, tuple) and any(
                each != found[0] for each in found
            )
            return found

        return options if self._has_one_answer(ask) else noting

    def _has_one_answer(self, ask: code.Ask) -> bool:
        """Over many battles, to know which model was picked how often would only be noise."""
        return ask.type in _SPOTS or (ask.type == t.MODEL and not self._in_full)

    def _answered(self, node: code.Ask, ask: Run) -> Run:
        usage, state = self._usage, self.host.state
        if self._has_one_answer(node):
            return self._before([usage.mark(Use.ANSWER, node.span, node.type.noun)], ask)

        def counting(frame: Frame) -> Any:
            answer = ask(frame)
            name = show(answer, state)
            usage.counts[usage.mark(Use.ANSWER, node.span, name)] += 1
            if self._had_a_choice.get(node):
                usage.counts[usage.mark(Use.PICKED, node.span, name)] += 1
            return answer

        return counting

    def _folded_in(self, *nodes: code.Expression | None) -> frozenset[Mark]:
        return frozenset(mark for node in nodes if node for mark in self._folded.get(node, ()))

    def _simpler(self, node: code.Expression) -> code.Expression | None:
        with self._usage.paused():  # To work a value out beforehand is not yet to use it.
            simpler = super()._simpler(node)
        if simpler:
            self.simplified(simpler)
            marks = self._folded_in(simpler, *self._parts_run(node))
            if isinstance(node, code.Invoke):
                marks |= frozenset(self._ran(node.routine))
            self._folded[node] = marks
        return simpler

    def _parts_run(self, node: code.Expression) -> Sequence[code.Expression | None]:
        """What would have been worked out for an expression that has been made simpler."""
        if isinstance(node, code.Invoke):
            return (formula_of(node.routine), *node.arguments)
        if isinstance(node, code.Conditional):
            test = self.simplified(node.condition)
            holds = isinstance(test, code.Constant) and test.value
            return node.condition, node.then if holds else node.otherwise
        if isinstance(node, code.ListOf):
            return node.items
        return node.arguments if isinstance(node, code.Apply) else ()

    def _with_modifiers(self, routine: code.Routine, base: Run) -> Run:
        usage = self._usage
        so_far: Frame = [None]
        steps: list[tuple[Run, Mark]] = []
        for each in routine.modifiers:
            consulted, applied, changed = [
                usage.mark(use, each.span, each.label)
                for use in (Use.CONSULTED, Use.APPLIED, Use.CHANGED)
            ]
            if each.condition:
                self._count_as_a_condition(each.condition)
            self._roles[each.amount] = partial(self._before, [applied])
            alone = super()._with_modifiers(evolve(routine, modifiers=(each,)), lambda _: so_far[0])
            steps.append((self._before([consulted], alone), changed))

        def modified(frame: Frame) -> Any:
            value = base(frame)
            for step, changed in steps:
                so_far[0] = before = value
                value = step(frame)
                if value != before:
                    usage.counts[changed] += 1
            return value

        return modified

    def _trigger(self, trigger: code.Trigger) -> Run:
        set_off = self._usage.mark(Use.SET_OFF, trigger.span, trigger.label)
        fired = self._usage.mark(Use.FIRED, trigger.span, trigger.label)
        if trigger.condition is None:
            return self._before([set_off, fired], super()._trigger(trigger))
        self._roles[trigger.condition] = partial(self._by_result, [fired], ())
        return self._before([set_off], super()._trigger(trigger))

    def row_finder(self, table: code.Lookup) -> Callable[[Any], int]:
        usage, find = self._usage, super().row_finder(table)
        rows = [usage.mark(Use.ROW, key.span, table.table) for key in table.rows]

        def counting(wanted: Any) -> int:
            number = find(wanted)
            usage.counts[rows[number]] += 1
            return number

        return counting
