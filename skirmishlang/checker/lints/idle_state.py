"""Warns of a `state` that is looked at but never changed, or changed but never looked at."""

from __future__ import annotations

from collections.abc import Iterator

from skirmishlang.categories import Category
from skirmishlang.checker.lints.survey import CodeSurvey, constant_of
from skirmishlang.layers.rulebook import Entry
from skirmishlang.program import code


def warn_of_idle_state(survey: CodeSurvey) -> None:
    own = [
        (entry, field)
        for entry, field in survey.checker.fields.items()
        if field.category == Category.STATE
        and not (field.span.source.is_shipped or survey.is_for_others(field.span))
    ]
    if not own:
        return
    read, given = set(_looked_at(survey)), set(_given(survey))
    for entry, field in own:
        name = f"{field.owner}.{field.name}" if field.owner else field.name
        # A ruleset may keep a tally for house rules to go by.
        is_heeded = field in read or field.told or entry.layer.kind == "ruleset"
        if field.is_set and field.quiet and not is_heeded:
            advice = "use it in a rule, or take out `quiet` so that the story tells of it"
            survey.warn(
                "unread-state", f"{name} is set, but nothing looks at it", field.span, advice
            )
        elif field in read and field not in given and _stays_as_written(entry, field):
            advice = (
                f"change it in a rule, with `set {name} = ...`. If it is not meant to change in "
                f"play, declare it with `{'stat' if field.owner else 'setting'}`."
            )
            message = f"{name} is looked at, but nothing ever changes it"
            survey.warn("unset-state", message, field.span, advice)


def _stays_as_written(entry: Entry, field: code.Field) -> bool:
    """A first value that is worked out is kept on purpose, as `state side.began = side.size` is."""
    first = field.initial and field.initial.body[0]
    value = first.value if isinstance(first, code.Give) else None
    is_plain = constant_of(field.initial) or (isinstance(value, code.ListOf) and not value.items)
    return bool(is_plain) and not (field.is_set or field.modified or entry.versions[1:])


def _looked_at(survey: CodeSurvey) -> Iterator[code.Field]:
    """`add 1 to score` reads the score, but only to write it back."""
    written_back = {
        node
        for write in survey.all_of(code.Write)
        for node in code.walk(write.value)
        if isinstance(node, code.Read) and node.field is write.field
    }
    for node in survey.everything:
        if isinstance(node, code.Read | code.Starting | code.Draw) and node not in written_back:
            yield node.field


def _given(survey: CodeSurvey) -> Iterator[code.Field]:
    """The fields that a profile, a scenario or an umpire gives a value."""
    program = survey.program
    for template in program.templates.values():
        yield from (*template.values, *template.parameters)
    if scenario := program.scenario:
        for values in (
            *(each.values for each in scenario.features),
            *(each.values for each in scenario.armies),
            *(each.values for each in scenario.forces),
            *(each.values for force in scenario.forces for each in force.squads),
        ):
            yield from values
        for turn in filter(None, (*scenario.turns.values(), scenario.every_turn)):
            yield from (each.field for each in turn.corrections if each.field)
