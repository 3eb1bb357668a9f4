"""Warns of a change to a stat or a state that does less than it seems to, or more."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import islice

from skirmishlang.board.pieces import Kind
from skirmishlang.checker.lints.survey import CodeSurvey, constant_of
from skirmishlang.diagnostics import Span
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.code import Trait
from skirmishlang.program.core_names import CoreField, CoreRule

_SIGNED = re.compile(r"=\s*([+-])\s*(\d[\w./\"]*)$")


def writes_of_wounds(survey: CodeSurvey) -> list[code.Write]:
    wounds = survey.program.core_fields[CoreField.WOUNDS]
    return [each for each in survey.own_in_battle(code.Write) if each.field is wounds]


def warn_of_wounds_set_by_hand(survey: CodeSurvey) -> None:
    """There is no warning where the writer looks at the wounds first, or sees to the fall."""
    writes = writes_of_wounds(survey)
    if not writes:
        return
    remove = survey.program.core_routines.get(CoreRule.REMOVE)
    removes = any(each.routine is remove for each in survey.own(code.Invoke)) or any(
        code.applies(each, Trait.HARMS) for each in survey.own(code.Apply)
    )
    guarded = _under_a_test_of(survey, writes[0].field)
    for write in (each for each in writes if each not in guarded):
        whose = write.owner.span.text if write.owner else "model"
        is_nought = isinstance(write.value, code.Constant) and write.value.value == 0
        if (is_nought or code.changes_by(write, Trait.SUBTRACTS)) and not removes:
            message = "this leaves a model on the board even when it has no wounds left"
            advice = f"write `wound({whose}, 1)` to take a wound, or `remove({whose})` to kill"
            survey.warn("never-falls", message, write.span, advice)
        elif code.changes_by(write, Trait.ADDS) and write.value.span == write.span:
            message = (
                "this can give a model more wounds than it began with, even one that has fallen"
            )
            advice = (
                f"write `heal({whose}, 1)` to stop at full strength, or "
                f"`set {whose}.wounds = {whose}.wounds + 1` to go beyond it"
            )
            survey.warn("past-full-strength", message, write.span, advice)


def _under_a_test_of(survey: CodeSurvey, field: code.Field) -> set[code.Code]:
    tests: list[tuple[object, object]] = [
        (each.condition, (each.then, each.otherwise)) for each in survey.own(code.If)
    ]
    for routine in survey.routines:
        tests.append((routine.guard, routine.body))
        tests += [(each.condition, each.body) for each in (*routine.before, *routine.after)]
    return {
        node
        for condition, lines in tests
        if any(isinstance(each, code.Read) and each.field is field for each in code.walk(condition))
        for node in code.walk(lines)
    }


def warn_of_gear_without_its_stats(survey: CodeSurvey) -> None:
    """A model takes stats only from the gear that the scenario lists after `with`."""
    gear, writes = survey.program.core_fields[CoreField.GEAR], survey.own_in_battle(code.Write)
    for write in (each for each in writes if each.field is gear):
        given = write.value.arguments[1:] if isinstance(write.value, code.Apply) else write.value
        whose = write.owner.span.text if write.owner else "model"
        for kind, stat in islice(_stats_of(survey, given, {each.field for each in writes}), 1):
            message = f"{kind.name} gives {stat.name} only in the set-up, so that stays as it is"
            advice = f"add a line `set {whose}.{stat.name} = ...`"
            survey.warn("idle-gear", message, write.span, advice)
    for values in (each for each in _given_values(survey) if gear in each):
        for kind, stat in islice(_stats_of(survey, values[gear].body, values), 1):
            message = f"{kind.name} gives {stat.name} only to a model that is listed `with` it"
            advice = f"add a line `{stat.name} = ...` here"
            survey.warn("idle-gear", message, values[gear].span, advice)


def _stats_of(
    survey: CodeSurvey, gear: object, seen_to: Container[code.Field]
) -> Iterator[tuple[Kind, code.Field]]:
    templates = survey.program.templates
    for kind in (each.value for each in code.walk(gear) if isinstance(each, code.Constant)):
        for stat in templates[kind].values if isinstance(kind, Kind) and kind in templates else ():
            if stat.owner == "model" and stat.is_read and not (stat in seen_to or stat.modified):
                yield kind, stat


def _given_values(survey: CodeSurvey) -> Iterator[dict[code.Field, whole.Formula]]:
    """The `field = value` lines of each profile, piece of gear, unit and so on."""
    yield from (each.values for each in survey.program.templates.values())
    if scenario := survey.program.scenario:
        yield from (each.values for each in scenario.forces)
        yield from (each.values for each in scenario.armies)
        yield from (each.values for each in scenario.features)


def warn_of_signed_values(survey: CodeSurvey) -> None:
    """`speed = +2"` reads like a bonus, but takes the place of the usual value."""
    given = {
        formula.span: field for values in _given_values(survey) for field, formula in values.items()
    }
    for span, field in given.items():
        usual = field.initial or field.general
        plain = constant_of(usual)
        if field.type in (t.NUMBER, t.LENGTH) and usual and not (plain and plain.value == 0):
            _judge_the_sign(survey, field.name, span, field.type == t.LENGTH)
    for write in survey.own(code.Write):
        if write.value.span != write.span and isinstance(write.value, code.Constant):
            _judge_the_sign(survey, write.field.name, write.value.span, False, is_in_play=True)


def _judge_the_sign(
    survey: CodeSurvey, name: str, span: Span, is_a_length: bool, is_in_play: bool = False
) -> None:
    found = _SIGNED.search(span.source.line(span.line)[: span.end_column - 1])
    if found and (found[1] == "+" or is_a_length):
        amount = found[1] + found[2]
        message = f"this makes {name} {amount.lstrip('+')}, and does not add to what it was"
        advice = f"write `modify {name} by {amount.lstrip('+')} when ...`, or give the whole value"
        if is_in_play:
            advice = f"write `add {found[2]} to ...`, or leave out the +"
        survey.warn("not-a-bonus", message, span, advice)


def warn_of_shared_supplies(survey: CodeSurvey) -> None:
    """`state ammo = 3` is one supply for the whole table, though `stat` is one for each model."""
    needed = {
        part.field
        for line in survey.own(code.Require)
        for part in code.walk(line.condition)
        if isinstance(part, code.Read) and not part.field.owner and part.type == t.NUMBER
    }
    spent = (
        each.field for each in survey.own(code.Write) if code.changes_by(each, Trait.SUBTRACTS)
    )
    for field in dict.fromkeys(each for each in spent if each in needed):
        message = f"there is one {field.name} for the whole battle, which all sides use up together"
        advice = (
            f"for one each, declare `state model.{field.name}`, or `unit.` or `side.`. "
            "If it is meant to be shared, add `until end of battle`."
        )
        if not any(each is field for each, _ in survey.checker.expiries):
            survey.warn("shared-state", message, field.span, advice)
