"""Checks the board and the forces."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skirmishlang.board.pieces import Kind
from skirmishlang.categories import Category
from skirmishlang.checker.orders import check_expectation, check_orders
from skirmishlang.checker.templates import Values, field_values
from skirmishlang.layers.own_fields import (
    new_size,
    plain_count,
    rank_and_file,
    resized,
    with_values_set,
)
from skirmishlang.layers.rulebook import FIELDS, GEAR, PROFILES, Entry
from skirmishlang.layers.stack import Layer
from skirmishlang.names import counted
from skirmishlang.program import types as t
from skirmishlang.program import whole
from skirmishlang.program.code import Builtin, Trait
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker

BUILT_IN_BOTS = ("standard", "general", "guided", "instinct", "random", "search")


def number_pieces(checker: Checker) -> None:
    """Rules may name the scenario's pieces, so those get their numbers before anything else."""
    for category in (Category.SIDE, Category.UNIT, Category.FEATURE):
        for number, entry in enumerate(checker.book.pieces(category)):
            checker.piece_numbers[entry] = number
            line = entry.versions[0]
            if isinstance(line, written.Force):
                counts = [plain_count(squad) for squad in squads_of(checker, entry, line)]
                if None not in counts:
                    checker.listed_sizes[number] = sum(count or 0 for count in counts)


def squads_of(checker: Checker, entry: Entry, line: written.Force) -> list[written.Squad]:
    squads, size = _with_gear_rejoined(checker, line.squads), new_size(entry)
    return resized(squads, size, checker.report) if size else squads


def resized_units(checker: Checker) -> dict[int, int]:
    """For each unit whose size was `set`, how many models follow the part that grew or shrank."""
    tails = {}
    for number, entry in enumerate(checker.book.pieces(Category.UNIT)):
        if isinstance(line := entry.versions[0], written.Force) and new_size(entry):
            squads = _with_gear_rejoined(checker, line.squads)
            tails[number] = sum(plain_count(it) or 0 for it in squads[rank_and_file(squads) + 1 :])
    return tails


def check_scenario(checker: Checker, layer: Layer) -> whole.Scenario:
    scenario = whole.Scenario(layer.span)
    for line in layer.declarations:
        if isinstance(line, written.Board):
            _board(checker, scenario, line)
        elif not checker.book.follows_the_script:
            continue
        elif isinstance(line, written.Orders):
            check_orders(checker, scenario, line)
        elif isinstance(line, written.Expect):
            scenario.expectations.append(check_expectation(checker, line))
    if check_pieces(checker, scenario) and not checker.book.unread:
        _check_complete(checker, scenario, layer)
    return scenario


def check_pieces(checker: Checker, scenario: whole.Scenario) -> bool:
    """Rules bring pieces too, so this is done with no scenario as well. False if it broke off."""
    side_of: dict[ast.Node, int] = {}
    for number, entry in enumerate(checker.book.pieces(Category.SIDE)):
        side = entry.versions[0]
        assert isinstance(side, written.Side)
        side_of |= dict.fromkeys(side.body, number)
        scenario.armies.append(
            _army(checker, entry, with_values_set(entry, _with_its_forces(entry, side)))
        )
    for entry in checker.book.pieces(Category.UNIT):
        force = entry.versions[0]
        assert isinstance(force, written.Force)
        owner = checker.piece_numbers[entry.side] if entry.side else side_of.get(force)
        if _is_a_field(checker, force):
            return False
        scenario.forces.append(_force(checker, entry, force, owner))
    for entry in checker.book.pieces(Category.FEATURE):
        feature = entry.versions[0]
        assert isinstance(feature, written.Feature)
        kind = _kind(checker, feature.kind, "terrain", (Category.TERRAIN,))
        shape = checker.formula(feature.shape, t.SHAPE)
        values = field_values(checker, with_values_set(entry, feature.overrides), ("terrain",))
        scenario.features.append(
            whole.Feature(feature.name.text, feature.span, kind, shape, values)
        )
    for entry in checker.book.entries if not scenario.armies else ():
        if isinstance(force := entry.versions[0], written.Force) and entry.owner:
            _force(checker, entry, force, 0)
    return True


def _with_its_forces(entry: Entry, side: written.Side) -> tuple[ast.Node, ...]:
    """What the scenario says of a side goes over what its force says."""
    lines = (each for force in (*entry.forces, side) for each in force.body)
    values = {id(it): it for it in side.body if isinstance(it, written.FieldValue)}
    given = {it.name.key for it in values.values()}
    return tuple(
        it
        for it in lines
        if not isinstance(it, written.FieldValue) or id(it) in values or it.name.key not in given
    )


def newcomers(checker: Checker) -> dict[int, list[whole.Force]]:
    """For each unit of a force that waits to be deployed, those whose place its force has taken."""
    found = {}
    with checker.aside():
        for number, unit in enumerate(checker.book.pieces(Category.UNIT)):
            force = checker.pieces.forces[number]
            if unit.side and unit.layer.is_a_force and not force.in_reserve:
                found[number] = [_whereabouts(checker, force, it) for it in unit.side.replaced]
    return found


def _whereabouts(checker: Checker, force: whole.Force, line: written.Force) -> whole.Force:
    places = line.whereabouts if isinstance(line.whereabouts, tuple) else ()
    return ast.altered(
        force,
        positions=tuple(checker.formula(each, t.POINT) for each in places[:1]),
        in_reserve=isinstance(line.whereabouts, written.InReserve),
        facing=force.facing or (line.facing and checker.formula(line.facing, t.NUMBER)),
    )


def warn_of_stranded_markers(checker: Checker, scenario: whole.Scenario) -> None:
    """No game brings markers on, and `side.reserves` holds none, so a file must ask for them."""
    meant = {it for span, it in checker.mentions.items() if not span.source.is_shipped}
    if any(isinstance(it, Builtin) and Trait.FINDS_RESERVE_MARKERS in it.traits for it in meant):
        return
    lines = (it.versions[0] for it in checker.mentions.values() if isinstance(it, Entry))
    named = {line.name.span for line in lines if isinstance(line, written.Force)}
    for force in scenario.forces:
        are_markers = all(each.profile.category == Category.MARKER for each in force.squads)
        has_a_timetable = any(field.owner == "unit" for field in force.values)
        is_sought = has_a_timetable or force.span in named
        if force.in_reserve and are_markers and force.side is not None and not is_sought:
            advice = (
                "a side's `reserves` are only its figures; for its markers, "
                "write `for each marker in side.reserve_markers:`"
            )
            message = f"no rule can bring {force.name} on from the reserve"
            checker.report.warn("stranded-markers", message, force.span, advice)


def _is_a_field(checker: Checker, line: written.Force) -> bool:
    """`alignment: bad` reads as a unit, but was meant as a field."""
    name, source = line.name, line.span.source
    is_field = name.key == "tactics" or checker.book.find(f"side.{name.key}", source, FIELDS)
    if not is_field or checker.book.find(line.squads[0].profile.key, source, PROFILES):
        return False
    checker.report.error("syntax", "a value is given with `=`", name.span, "change `:` to `=`")
    return True


def _check_complete(checker: Checker, scenario: whole.Scenario, layer: Layer) -> None:
    has_board = any(isinstance(line, written.Board) for line in layer.declarations)
    lacks = {
        "board": (has_board, 'add a line such as `board 36" x 24"`'),
        "sides": (
            any(isinstance(line, written.Side) for line in layer.declarations),
            "add `side Red:` with its forces under it",
        ),
    }
    for what, (present, advice) in lacks.items():
        if not present:
            checker.report.error(
                "incomplete", f"this scenario has no {what}", scenario.span, advice
            )


def _board(checker: Checker, scenario: whole.Scenario, line: written.Board) -> None:
    if scenario.size:
        message = "this scenario already has a board"
        checker.report.error("duplicate-name", message, line.size.span, "take one of them out")
    if line.grid and line.grid.kind not in ("hexes", "squares"):
        advice = 'write it as in `board 12 x 10 hexes` or `board 8 x 8 squares of 2"`'
        message = "a grid is of `hexes` or of `squares`"
        checker.report.error("syntax", message, line.grid.span, advice)
        return
    measure = t.NUMBER if line.grid else t.LENGTH
    sizes = line.size.across, line.size.deep
    if not line.grid and all(type(getattr(each, "value", None)) is int for each in sizes):
        wide, long = (each.span.text for each in sizes)
        advice = f'write {wide}" x {long}", or give it in feet, cm, `hexes` or `squares`'
        checker.report.error("wrong-type", "this size has no units", line.size.span, advice)
        return
    if not line.grid and [type(getattr(each, "value", None)) for each in sizes] == [int, float]:
        wide, long = (each.span.text for each in sizes)
        advice = f"write {wide}{long.lstrip('0123456789./')} x {long}"
        checker.report.error("wrong-type", "each size needs its units", sizes[0].span, advice)
        return
    across, deep = (checker.formula(each, measure, what="the size of the board") for each in sizes)
    scenario.size = across, deep
    checker.program.metric = any(getattr(each, "metric", False) for each in ast.walk(line.size))
    if line.grid:
        scenario.grid = line.grid.kind, line.grid.cell and checker.formula(line.grid.cell, t.LENGTH)


def _army(checker: Checker, side: Entry, body: written.Body) -> whole.Army:
    tactics = None
    fields = []
    for line in body:
        if not isinstance(line, written.FieldValue) or line.name.key != "tactics":
            fields.append(line)
        elif not isinstance(line.value, ast.Name):
            advice = "write `tactics = standard`"
            checker.report.error(
                "wrong-type", "this must be the name of tactics", line.span, advice
            )
        elif line.value.key in (known := dict.fromkeys([*BUILT_IN_BOTS, *checker.program.tactics])):
            tactics = line.value.key
            for entry in checker.book.find(tactics, line.span.source, (Category.TACTICS,))[:1]:
                checker.mention(line.value.span, entry)
        else:
            message = f"there are no tactics called {line.value.text}"
            checker.book.unknown(line.value, "tactics", message, list(known))
    has_figures = any(isinstance(line, written.Force | written.UsesForce) for line in body)
    if not (has_figures or side.forces or checker.awaits_forces or checker.book.unread):
        advice = "list them under it, one unit a line: `Name: 5 Profile at (10, 4)`"
        checker.report.error(
            "incomplete", f"{side.name.text} has no forces", side.name.span, advice
        )
    return whole.Army(
        side.name.text, side.name.span, tactics, field_values(checker, fields, ("side",))
    )


def _template(
    checker: Checker, name: ast.Name, what: str, among: tuple[Category, ...]
) -> whole.Template | None:
    entry = checker.book.need(name, what, among)
    if entry is None:
        return None
    checker.mention(name.span, entry)
    return checker.template(entry, name)


def _kind(checker: Checker, name: ast.Name, what: str, among: tuple[Category, ...]) -> Kind:
    template = _template(checker, name, what, among)
    return template.kind if template else Kind(name.text, Category.UNKNOWN)


def _force(checker: Checker, entry: Entry, line: written.Force, side: int | None) -> whole.Force:
    squads = tuple(
        _figure(checker, entry.figures[it], it) if it in entry.figures else _squad(checker, it)
        for it in squads_of(checker, entry, line)
    )
    if side is None and any(squad.profile.category == Category.PROFILE for squad in squads):
        advice = "list it under a side; for one that nobody plays, give that side `neutral = yes`"
        checker.report.error(
            "no-side", "only markers and terrain go under `board`", line.span, advice
        )
    places = line.whereabouts if isinstance(line.whereabouts, tuple) else ()
    if places and all(isinstance(each, ast.Literal) for each in places):
        advice = f"put it in brackets: at ({', '.join(each.span.text for each in places)})"
        checker.report.error("wrong-type", "this is not a position", places[0].span, advice)
        places = ()
    return whole.Force(
        entry.name.text,
        line.name.span,
        side,
        squads,
        tuple(checker.formula(each, t.POINT) for each in places),
        isinstance(line.whereabouts, written.InReserve),
        line.facing and checker.formula(line.facing, t.NUMBER, what="a facing"),
        field_values(checker, with_values_set(entry, line.overrides), ("model", "unit")),
    )


def _with_gear_rejoined(checker: Checker, squads: tuple[written.Squad, ...]) -> list[written.Squad]:
    """In `Boss with Bow, Horse`, the horse is more gear and not another model."""
    joined: list[written.Squad] = []
    for squad in squads:
        name, find = squad.profile, checker.book.find
        is_gear = find(name.key, name.span.source, GEAR) and not find(
            name.key, name.span.source, PROFILES
        )
        is_more_gear = is_gear and squad.count is None and not any(it.name for it in squads)
        if joined and joined[-1].kit and is_more_gear:
            last = joined.pop()
            squad = written.Squad(
                last.span, last.count, last.profile, (*last.kit, name, *squad.kit)
            )
        joined.append(squad)
    return joined


def _figure(checker: Checker, entry: Entry, line: written.Squad) -> whole.Squad:
    if line.count:
        advice = f"give each a line and a name, or take out `{entry.name.text}:`"
        checker.report.error("wrong-count", "a name is for one figure", line.count.span, advice)
    squad = _squad(checker, line)
    own = field_values(checker, with_values_set(entry, line.overrides), ("model",))
    return ast.altered(squad, values=squad.values | own, name=entry.name.text)


def _squad(checker: Checker, squad: written.Squad) -> whole.Squad:
    count = squad.count and checker.formula(squad.count, None)
    if squad.count and count and count.gives != t.DICE:
        count = checker.formula(squad.count, t.NUMBER, what="the number of models")
    profile = _kind(checker, squad.profile, "profile", PROFILES)
    gear = []
    values: Values = {}
    for item in squad.kit:
        name, given = (item.name, item.arguments) if isinstance(item, ast.Call) else (item, ())
        template = _template(checker, name, "weapon or gear", GEAR)
        if template is None:
            continue
        gear.append(template.kind)
        if len(given) != len(template.parameters):
            form = ", ".join(field.name for field in template.parameters)
            message = f"{name.text} takes {counted(len(template.parameters), 'value')} in brackets"
            advice = f"write {name.text}({form})" if form else "leave off the brackets"
            if not form and len(given) == 2:
                message, advice = "a position needs `at`", f"write `at` after {name.text}"
            checker.report.error("wrong-count", message, item.span, advice)
        for field, argument in zip(template.parameters, given, strict=False):
            values[field] = checker.formula(argument, field.type, "model", field.name)
    return whole.Squad(count, profile, tuple(gear), values)
