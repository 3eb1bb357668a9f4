"""The values in a game's rules, worked out for a reader. The game may have mistakes elsewhere."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import evolve

from skirmishlang.battle.battle import Battle
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Fault, Report, SkirmishError, Span
from skirmishlang.engine.display import show
from skirmishlang.engine.referee import BattleOver
from skirmishlang.geometry.shapes import Point, Polygon
from skirmishlang.interpreter.closures import AlreadyReported
from skirmishlang.layers.rulebook import Entry
from skirmishlang.limits import deep_stack
from skirmishlang.names import clipped, listed, spaced
from skirmishlang.program import code, whole
from skirmishlang.program.core_names import CoreField
from skirmishlang.reference.edition import declarations, versions_in_force
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.values import tidy

UNKNOWN = object()  # This stands for a value that depends on a model, or on a moment of the battle.
_FAILURES = (SkirmishError, Fault, BattleOver, AlreadyReported, RecursionError)
_FRACTIONS = {Fraction(1, 2): "½", Fraction(1, 3): "⅓", Fraction(1, 4): "¼", Fraction(3, 4): "¾"}


class Reckoner:
    """It has a battle of its own, so one that is being played is neither disturbed nor spied on."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker

    @cached_property
    def _battle(self) -> Battle | None:
        if not self.checker.program.core_routines:
            return None
        try:
            with deep_stack():
                battle = Battle(self.checker.program, self.checker.limits, Report())
                battle.begin(0)
        except _FAILURES:
            return None
        return battle

    @cached_property
    def numbers(self) -> dict[Entry, int]:
        return {entry: number for number, entry in enumerate(self.checker.book.entries)}

    @cached_property
    def written(self) -> dict[Span, ast.Node]:
        """Each value that stands after an `=`, by its place."""
        lines = ast.walk(tuple(declarations(self.checker.book)))
        values = (getattr(each, "value", None) for each in lines)
        return {each.span: each for each in values if isinstance(each, ast.Node)}

    @cached_property
    def checked(self) -> dict[Span, code.Expression]:
        """What the checker made of each expression, before it was fitted to its place."""
        checker, found = self.checker, dict[Span, code.Expression]()
        waiting = [*checker.routines.values(), *_formulas(checker)]
        seen = set(waiting)
        for routine in waiting:
            for part in code.walk(_code_of(routine)):
                if isinstance(part, code.Expression):
                    found[part.span] = part
                if isinstance(part, code.Invoke) and part.routine not in seen:
                    seen.add(part.routine)
                    waiting.append(part.routine)
        for part in code.walk((checker.program.setup, checker.program.turn)):
            if isinstance(part, code.Expression):
                found[part.span] = part
        return found

    @property
    def battle(self) -> Battle:
        """The opening position. Only a game without errors is sure to have one."""
        assert self._battle
        return self._battle

    @property
    def is_on_a_grid(self) -> bool:
        return self._battle is not None and self._battle.board.grid is not None

    def value(self, formula: whole.Formula, owner: object = None) -> Any:
        """As the battle begins. It is UNKNOWN if it needs an owner or a board that is not there."""
        lacks_owner = owner is None and _speaks_of_its_owner(formula)
        lacks_board = self.checker.program.scenario is None and (
            formula.reads or code.measures_the_board(formula)
        )
        if lacks_owner or lacks_board or formula.acts or self._battle is None:
            return UNKNOWN
        try:
            with deep_stack():
                return self._battle.value_of(formula, *[owner] * len(formula.parameters))
        except _FAILURES:
            return UNKNOWN

    def expression(self, node: ast.Node) -> tuple[Any, tuple[Entry, ...]]:
        """The value of an expression in one of the files, if it has only one; and what it names."""
        with self.checker.aside() as report:
            formula = self.checker.formula(node, None)
            named = tuple(it for it in self.checker.mentions.values() if isinstance(it, Entry))
        return UNKNOWN if report.failed or _varies(formula) else self.value(formula), named

    def setting_at(self, span: Span) -> Entry | None:
        meaning = self.checker.mentions.get(span)
        if isinstance(meaning, Entry) and meaning.category == Category.SETTING:
            return meaning
        return None

    def setting(self, entry: Entry) -> Any:
        """Its value without the modifiers that come and go, even those that hold at the start."""
        routine = self.checker.routines.get(entry)
        if routine is None:
            return UNKNOWN
        if not _varies(routine):
            return self.value(routine)
        for version in versions_in_force(entry):
            assert isinstance(version, written.Setting | written.Assignment)
            if self._can_change(version.value):
                return UNKNOWN
        passing = {
            line.span
            for line in (each.versions[0] for each in entry.modifiers)
            if isinstance(line, written.Modifier)
            if any(map(self._can_change, filter(None, (line.condition, line.amount))))
        }
        lasting = tuple(each for each in routine.modifiers if each.span not in passing)
        return self.value(evolve(routine, modifiers=lasting, reads=False))

    def stat(self, field: code.Field, owner: Any) -> Any:
        """A piece's or a gear's, with the modifiers that hold for the whole battle."""
        lasting = lasting_modifiers(field)
        if field.modified and lasting:
            value = self.value(evolve(field.modified, modifiers=lasting, reads=False), owner)
            if value is not UNKNOWN:
                return value
        return self.unmodified(field, owner)

    def unmodified(self, field: code.Field, owner: Any) -> Any:
        return (self.battle.kind_fields[owner] if field.owner == "gear" else owner.fields)[
            field.slot
        ]

    def _can_change(self, node: ast.Node) -> bool:
        with self.checker.aside():
            return _varies(self.checker.formula(node, None))

    def exactly(self, value: Any, field: code.Field | None = None) -> str:
        """A value as it stands after `=`: 0.5, very_calm. A base is never told in cells."""
        is_a_base = field is not None and field.name in (CoreField.BASE, CoreField.BASE_DEPTH)
        return show(value, self.battle.state, in_cells=not is_a_base)

    def shown(
        self, value: Any, setting: Entry | None = None, field: code.Field | None = None
    ) -> str:
        """A value as it stands in a sentence: ½, very calm. A percentage stays one."""
        written_as = (getattr(each, "value", None) for each in setting.versions) if setting else ()
        if isinstance(value, int | Fraction) and ast.Percentage in map(type, written_as):
            return f"{self.exactly(tidy(value * 100))}%"
        if isinstance(value, Fraction) and value in _FRACTIONS:
            return _FRACTIONS[value]
        if type(value) is float and value in self._metric_lengths:
            return self._metric_lengths[value]
        if isinstance(value, Polygon):
            return self._area(value)
        return clipped(spaced(self.exactly(value, field)), 300)

    @cached_property
    def _metric_lengths(self) -> dict[float, str]:
        """A length that was written as 40mm stays so, even where the board is in inches."""
        if self.is_on_a_grid or self.battle.state.metric:
            return {}
        nodes = ast.walk(tuple(declarations(self.checker.book)))
        lengths = (it for it in nodes if isinstance(it, ast.Literal) and type(it.value) is float)
        return {it.value: clipped(it.span.text) for it in lengths if it.metric and it.value % 1}

    def _area(self, shape: Polygon) -> str:
        board, (left, low, right, high) = self.battle.board, shape.box
        edges = {
            (0, 0, board.width, 0): "south edge",
            (0, board.depth, board.width, board.depth): "north edge",
            (0, 0, 0, board.depth): "west edge",
            (board.width, 0, board.width, board.depth): "east edge",
        }
        if shape.box in edges:
            return edges[shape.box]
        if {*shape.corners} == {(left, low), (right, low), (right, high), (left, high)}:
            first, last = self.exactly(Point(left, low)), self.exactly(Point(right, high))
            return f"the rectangle from {first} to {last}"
        corners = (self.exactly(Point(*each)) for each in shape.corners)
        return f"the area with corners at {listed(corners, most=24)}"


def lasting_modifiers(field: code.Field) -> tuple[code.Modifier, ...]:
    """Those that rest on nothing that play can change."""

    def can_change(part: code.Code) -> bool:
        match part:
            case code.Read():
                return part.field.is_set
            case code.Apply():
                return part.builtin.effect != "none"
        return isinstance(part, code.Invoke) and _varies(part.routine)

    return tuple(
        each
        for each in (field.modified.modifiers if field.modified else ())
        if not any(map(can_change, code.walk((each.condition, each.amount))))
    )


def _formulas(checker: Checker) -> Iterator[code.Routine]:
    for field in checker.fields.values():
        yield from filter(None, (field.initial, field.modified))
    for template in checker.program.templates.values():
        yield from template.values.values()
    yield from filter(None, [checker.program.lasts])


def _code_of(routine: code.Routine) -> tuple[object, ...]:
    return (
        routine.guard,
        routine.body,
        tuple(each.domain for each in routine.parameters),
        tuple((each.condition, each.amount) for each in routine.modifiers),
        tuple((each.condition, each.body) for each in (*routine.before, *routine.after)),
    )


def _varies(formula: whole.Formula) -> bool:
    return formula.reads or any(each.is_set for each in formula.fields_read)


def _speaks_of_its_owner(formula: whole.Formula) -> bool:
    slots = (each.slot for each in code.walk(formula.body) if isinstance(each, code.Local))
    return any(slot < len(formula.parameters) for slot in slots)
