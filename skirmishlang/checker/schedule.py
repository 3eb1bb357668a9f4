"""Checks the order of play. A phase sees the names of the loops that it stands in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skirmishlang.categories import Category
from skirmishlang.checker import expressions, references
from skirmishlang.checker.coercion import apply
from skirmishlang.checker.scope import Scope
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import Rulebook, Stage
from skirmishlang.names import key_of
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import LAST_WORD, NOTE_THE_RESULT, Occasion
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker


def check_schedules(checker: Checker) -> None:
    program, book = checker.program, checker.book
    holder = code.Routine("turn", Category.VALUE, program.span)
    scope = Scope.of(checker, holder, "the order of play")
    for stages in book.superseded:  # their phases keep their names, though they may not be played
        _stages(scope, stages, played=False)
    program.setup = _stages(scope, book.schedules["setup"], played=True)
    program.turn = _stages(scope, book.schedules["turn"], played=True)
    if book.campaigns:
        program.campaign = whole.Campaign()
        for occasion in Occasion:
            stages = _of_occasion(book, book.campaigns.span, occasion)
            program.campaign.stages[occasion] = _stages(scope, stages, played=True)
    program.schedule_slots = holder.slots


def _of_occasion(book: Rulebook, library: Span, occasion: Occasion) -> list[Stage]:
    def own(*phases: str) -> list[Stage]:
        return [Stage(ast.Name(library, each)) for each in phases]

    if occasion in book.schedules:
        first = own(NOTE_THE_RESULT) if occasion == Occasion.AFTERMATH else []
        start, end = own(f"start_of_{occasion}", f"end_of_{occasion}")
        return [*first, start, *book.schedules[occasion], end]
    last = own(LAST_WORD) if occasion == Occasion.END_OF_CAMPAIGN else []
    return [*own(occasion), *book.added_at[occasion], *last]


def _stages(scope: Scope, stages: Sequence[Stage], played: bool) -> code.Block:
    found: list[code.Code] = []
    for stage in stages:
        header = stage.header
        if stage.phase:
            found += _phase(scope, stage.phase, stage.call, played)
        elif header:
            found.append(_group(scope, header, stage.stages, played))
    return tuple(found)


def _group(
    scope: Scope, header: written.StageGroup, stages: Sequence[Stage], played: bool
) -> code.Code:
    if isinstance(header, written.StageWhile | written.StageIf):
        test = expressions.condition(scope, header.condition)
        inside = _stages(scope, stages, played)
        return whole.PlayIf(test.span, test, inside, isinstance(header, written.StageWhile))
    with scope.block():
        if isinstance(header, written.StageRepeat):
            times = expressions.check(scope, header.times, t.NUMBER, "how many times")
            items, slot = apply(scope, "$rounds", [times], times.span), scope.new_slot()
        else:
            items, item = expressions.items_of(scope, header.items)
            slot = scope.declare(header.variable, item)
        scope.new_slot()  # This slot holds the items that are still to come.
        return whole.PlayForEach(items.span, slot, items, _stages(scope, stages, played))


def _phase(scope: Scope, name: ast.Name, call: ast.Call | None, played: bool) -> list[code.Code]:
    checker = scope.checker
    entry = checker.book.need(name, "phase", (Category.PHASE,))
    if entry is None:
        return []
    checker.mention(name.span, entry)
    around = tuple(code.Parameter(key, each.type) for key, each in scope.variables.items())
    checker.phase_parameters.setdefault(entry, () if call else around)
    if not played or entry.removed:
        return []
    phase = checker.signature(entry)
    checker.played.add(phase)
    if call:
        if call.arguments and not phase.parameters:
            message = f"the phase {phase.name} takes nothing in brackets"
            advice = (
                f"say what it takes where it is declared, as in `phase {phase.name}(side: Side):`"
            )
            scope.fail("wrong-count", message, call.span, advice)
            return []
        given = references.arguments_for(scope, phase, call.arguments, call.span)
        return [] if given is None else [whole.PlayPhase(name.span, phase, tuple(given))]
    arguments = []
    for parameter in phase.parameters:
        variable = scope.variables.get(key_of(parameter.name))
        if variable is None or variable.type != parameter.type:
            message = f"the phase {phase.name} is played for one {parameter.name} at a time"
            advice = f"put it under `for each {parameter.name} in ...:`, or name one in brackets"
            scope.fail("wrong-count", message, name.span, advice)
            return []
        arguments.append(code.Local(name.span, variable.type, variable.slot))
    return [whole.PlayPhase(name.span, phase, tuple(arguments))]
