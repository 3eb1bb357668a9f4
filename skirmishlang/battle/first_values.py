"""Warns of what shows only once the table is laid out, and each piece has its first values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from skirmishlang.battle.battle import Battle
from skirmishlang.board.pieces import Kind, Model, Terrain
from skirmishlang.checker.checker import Checker
from skirmishlang.checker.lints.stats import writes_of_wounds
from skirmishlang.checker.lints.survey import CodeSurvey
from skirmishlang.diagnostics import Span
from skirmishlang.engine.display import show
from skirmishlang.layers.stack import COMMAND_LINE
from skirmishlang.names import as_written
from skirmishlang.program import code, whole
from skirmishlang.program.code import Trait
from skirmishlang.program.core_names import CoreField, CoreRule

IDLE_SETTING = "idle-setting"
Values = Mapping[code.Field, whole.Formula]
# Who is given a value, with what it is for. An owner of none stands for a field's usual value.
_Given = tuple[Kind | str | None, code.Field, whole.Formula]


def warn_of_idle_settings(checker: Checker, battle: Battle) -> None:
    """A file may rightly change what one scenario lacks, but a setting is typed for this one."""
    by_line: dict[int, list[_Given]] = {}
    for owner, values in _all_given(battle):
        for field, formula in values.items():
            if formula.span.source.name == COMMAND_LINE:
                by_line.setdefault(formula.span.line, []).append((owner, field, formula))
    if not by_line:
        return
    pieces = _pieces(checker, battle)
    for number, given in by_line.items():
        # A line of gear is for the gear and for its bearer, but the rules may read only one.
        given = [each for each in given if each[1].is_read] or given
        if not any(
            battle.given[piece].get(field, field.initial) is formula
            for _, field, formula in given
            for piece in pieces[field.owner]
        ):
            source = given[0][2].span.source
            line = Span(source, number, 1, number, len(source.line(number)) + 1)
            why, advice = _why_idle(battle, pieces, given)
            checker.report.warn(IDLE_SETTING, f"nothing takes this value: {why}", line, advice)


def _all_given(battle: Battle) -> Iterator[tuple[Kind | str | None, Values]]:
    """A profile comes before those that are like it."""
    program, scenario = battle.program, battle.scenario
    for kind in sorted(program.templates, key=lambda each: len(each.lineage)):
        yield kind, program.templates[kind].values
    for force in scenario.forces:
        yield force.name, force.values
        yield from ((each.name or force.name, each.values) for each in force.squads)
    yield from ((each.name, each.values) for each in scenario.armies)
    yield from ((each.name, each.values) for each in scenario.features)
    for field in (it for owner, own in program.fields.items() if owner for it in own):
        if field.initial:
            yield None, {field: field.initial}


def _pieces(checker: Checker, battle: Battle) -> dict[str, Sequence[Any]]:
    """By the word for them, all that have fields in this battle."""
    board, slot = battle.board, battle.program.core_fields[CoreField.GEAR].slot
    gear = [item for model in board.models for item in model.fields[slot]]
    gear += CodeSurvey(checker).kinds_in_use
    return {
        "model": board.models,
        "unit": board.units,
        "side": board.sides,
        "terrain": board.terrain,
        "gear": [each for each in dict.fromkeys(gear) if each in battle.given],
    }


def _why_idle(
    battle: Battle, pieces: Mapping[str, Sequence[Any]], given: Sequence[_Given]
) -> tuple[str, str]:
    for owner, field, _ in given:
        for piece in pieces[field.owner]:
            if _is_of(battle, piece, owner) and (winner := battle.given[piece].get(field)):
                giver = next(it for it, own in _all_given(battle) if own.get(field) is winner)
                name = giver.name if isinstance(giver, Kind) else str(giver)
                why = f"{piece.name} gets its {field.name} from {name}"
                if name == piece.name:
                    why = f"{name} has its own {field.name}"
                return why, f"set {as_written(name)}.{field.name} instead"
    owner, field, _ = given[0]
    advice = "set it for something that is on the table"
    if isinstance(owner, str):
        return f"{owner} has no models", advice
    if owner and any(_is_of(battle, each, owner) for each in pieces[field.owner]):
        return f"no model with {owner.name} takes stats from it", advice
    return f"this battle has no {owner.name if owner else field.owner}", advice


def _is_of(battle: Battle, piece: Any, owner: Kind | str | None) -> bool:
    if owner is None:
        return True
    if isinstance(owner, str):
        return isinstance(piece, Model) and owner in (piece.name, piece.unit.name)
    kinds = [piece.kind if isinstance(piece, Terrain) else piece]
    if isinstance(piece, Model):
        kinds = [piece.profile, *piece.fields[battle.program.core_fields[CoreField.GEAR].slot]]
    return any(owner in (it, *it.lineage) for it in kinds if isinstance(it, Kind))


def warn_of_models_without_wounds(checker: Checker, battle: Battle) -> None:
    """Only `wound` removes a model, so one that starts with none stands until it is wounded."""
    wounds = battle.program.core_fields[CoreField.WOUNDS]
    found: dict[Span, Model] = {}
    for model in battle.board.models:
        count = model.fields[wounds.slot]
        if not model.is_marker and count is not None and count <= 0:
            formula = battle.given[model].get(wounds, wounds.initial)
            found.setdefault(formula.span if formula else battle.places_of[model], model)
    if not found or wounds.modified:
        return
    survey = CodeSurvey(checker)
    wound = battle.program.core_routines[CoreRule.WOUND]
    is_as_shipped = all(each.span.source.is_shipped for each in wound.body)
    falls = [code.changes_by(each, Trait.SUBTRACTS) for each in writes_of_wounds(survey)]
    if not (any(falls) or (is_as_shipped and wound in survey.run_in_battle)):
        return  # These rules count wounds in a way of their own, or not at all.
    for span, model in found.items():
        if all(falls) or span.source.name == COMMAND_LINE:  # Otherwise a rule may give it some.
            message = (
                f"{model.name} starts with {show(model.fields[wounds.slot])} wounds, "
                "but still fights until it is wounded, as if it had 1"
            )
            advice = "give it 1 or more. To leave it out of the battle, give its unit a size of 0"
            survey.warn("no-wounds", message, span, advice)
