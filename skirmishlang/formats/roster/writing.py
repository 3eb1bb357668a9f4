"""Writes mustered forces in the language, as a scenario or as a force."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from skirmishlang.formats.roster.army import ArmyList
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.forces import Forces, MusteredSide, MusteredUnit
from skirmishlang.formats.roster.placing import Placing
from skirmishlang.formats.roster.profiles import MusteredSquad
from skirmishlang.formats.roster.stats import StatLine, Values
from skirmishlang.formats.roster.values import written_name, written_number, written_text
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField

Line = tuple[str, Excerpt | None]  # Each line of text comes with what gave it.
_BLANKS = {t.NUMBER: "0", t.LENGTH: '0"', t.TRUTH: "no", t.TEXT: '""'}
_INDENT = " " * 4
_WIDTH = 100
_GAP: Line = "", None
_OTHER_POINTS = "other_points"


def written(
    forces: Forces, lists: Sequence[ArmyList], uses: Sequence[str], as_force: bool, placing: Placing
) -> list[Line]:
    title = forces.sides[0].name if as_force else " against ".join(each.title for each in lists)
    lines: list[Line] = [
        (f'{"force" if as_force else "scenario"} "{written_name(title).strip(chr(34))}"', None),
        *_comments((note for each in lists for note in each.notes), "", None),
        (f"uses {', '.join(map(written_name, uses))}", None),
        *([] if as_force else [_GAP, ("board 4' x 4'", None)]),
    ]
    for block in (
        list(_stats(forces)),
        *_templates(forces),
        *(_side(each, placing) for each in forces.sides),
    ):
        is_short = len(block) == 1 and _goes_with(block[0][0], lines[-1][0])
        lines += [_GAP] * (bool(block) and not is_short) + block
    return lines


def _goes_with(line: str, above: str) -> bool:
    """Declarations with no block stand together."""
    return line.split()[:1] == above.split()[:1] and not above.startswith(" ")


def _stats(forces: Forces) -> Iterator[Line]:
    for table, start in ((forces.stats, "stat "), (forces.gear_stats, "own stat gear.")):
        for stat in (each for each in table.columns.values() if each.field is None):
            blank = f" = {_BLANKS[stat.type]}" if stat.type in _BLANKS else f": {stat.type} = none"
            yield f"{start}{written_name(stat.name)}{blank}", stat.heading
    if any(side.other_points for side in forces.sides):
        yield f"stat side.{_OTHER_POINTS} = 0", None


def _templates(forces: Forces) -> Iterator[list[Line]]:
    for profile in forces.profiles.declared:
        like = profile.like.name if profile.like else ""
        yield _template(f"profile {written_name(profile.name)}", like, profile.line, profile.place)
    for gear in sorted(forces.armoury.declared.values(), key=lambda e: "wgk".index(e.category[0])):
        head = f"{gear.category} {written_name(gear.name)}"
        head += f"({written_name(gear.parameter)}: Number)" if gear.parameter else ""
        yield _template(head, gear.like, gear.line, gear.place)


def _template(head: str, like: str, line: StatLine, place: Excerpt | None) -> list[Line]:
    """Its notes are wording, so that they are printed on the sheets."""
    notes = (note if note.endswith((".", "!", "?")) else f"{note}." for note in line.notes)
    words = [part for note in notes for part in _wrapped(note, _WIDTH - len(_INDENT) - 2)]
    body = [
        *((_INDENT + written_text(each), place) for each in words),
        *_values(line.values, _INDENT),
    ]
    return [
        (head + (f" like {written_name(like)}" if like else "") + ":" * bool(body), place),
        *body,
    ]


def _side(side: MusteredSide, placing: Placing) -> list[Line]:
    place = side.parts[0].name
    lines: list[Line] = [(f"side {written_name(side.name)}:", place)]
    lines += _comments((note for part in side.parts for note in part.notes), _INDENT, place)
    if side.name in placing.zones:
        lines.append((f"{_INDENT}{CoreField.ZONE} = {placing.zones[side.name]}", place))
    lines += _values(side.values, _INDENT)
    if side.other_points:
        lines.append((f"{_INDENT}{_OTHER_POINTS} = {written_number(side.other_points)}", place))
    return lines + [line for unit in side.units for line in _unit(unit, placing)]


def _unit(unit: MusteredUnit, placing: Placing) -> Iterator[Line]:
    place, position = unit.listed.name, unit.listed.position or placing.positions.get(unit.name)
    squads = [_squad(each) for each in unit.troops]
    for parts in squads[:-1]:
        parts[-1] += ","
    squads[-1][-1] += f" {position}" * bool(position)
    head = f"{_INDENT}{written_name(unit.name)}:"
    lines = [" ".join([head, *(part for parts in squads for part in parts)])]
    if len(lines[0]) > _WIDTH:
        lines = []
        for first, *rest in squads:
            lines.append(f"{_INDENT * 2}{first}" if lines else f"{head} {first}")
            for part in rest:
                if len(lines[-1]) + len(part) < _WIDTH:
                    lines[-1] += f" {part}"
                else:
                    lines.append(_INDENT * (2 + (len(squads) > 1)) + part)
    notes = list(dict.fromkeys((*unit.listed.notes, *unit.notes)))
    if any(each.listed.points for each in unit.troops) and unit.totals.models != 1:
        notes.insert(0, str(unit.totals))
    if notes and len(lines) == 1 and len(lines[0]) + len(said := "; ".join(notes)) + 4 <= _WIDTH:
        lines[0] += f"  # {said}"
    else:
        yield from _comments(notes, _INDENT, place)
    yield from ((line, place) for line in lines)
    yield from _values(unit.values, _INDENT * 2)


def _squad(troop: MusteredSquad) -> list[str]:
    """In parts, between which a line may be broken."""
    count = "" if troop.listed.count == 1 else f"{troop.listed.count} "
    first, *rest = [each.text for each in troop.gear] or [""]
    start = f"{count}{written_name(troop.profile.name)}" + f" with {first}" * bool(first)
    return [start, *(f"and {each}" for each in rest)]


def _values(values: Values, indent: str) -> Iterator[Line]:
    for column, (cell, value) in values.items():
        yield f"{indent}{written_name(column.name)} = {value.text}", cell


def _comments(notes: Iterable[str], indent: str, place: Excerpt | None) -> Iterator[Line]:
    for note in dict.fromkeys(notes):
        yield from (
            (f"{indent}# {each}", place) for each in _wrapped(note, _WIDTH - len(indent) - 2)
        )


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
