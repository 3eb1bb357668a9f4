"""Lays out the board and the forces as the scenario lists them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from math import sqrt
from typing import TYPE_CHECKING, Any, Final, TypeGuard

from skirmishlang.battle.relief_rules import buried, relief_of
from skirmishlang.board.bases import half_width
from skirmishlang.board.board import OPEN_GOING, Board, Going
from skirmishlang.board.movement.climbing import Slope
from skirmishlang.board.pieces import Kind, Model, Side, Status, Terrain, Unit
from skirmishlang.board.precedents import MOST_MODELS, Precedents
from skirmishlang.builtins.registry import whole as whole_number
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Fault, Report, SkirmishError, Span
from skirmishlang.dice import Dice, extremes
from skirmishlang.engine.display import show
from skirmishlang.geometry.grid import Grid
from skirmishlang.geometry.lines import Polyline
from skirmishlang.geometry.shapes import Circle, Point, boxes_meet
from skirmishlang.interpreter.closures import AlreadyReported
from skirmishlang.meter import Meter
from skirmishlang.names import counted
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField, CoreRule
from skirmishlang.values import tidy

if TYPE_CHECKING:
    from skirmishlang.battle.battle import Battle

Values = dict[code.Field, whole.Formula]
_GAP_IN_A_ROW: Final = 0.5
_WIDTH_FOR_A_COST: Final = 1.0
_WIDEST_BOARD: Final = 100_000.0
_BLANKS = {t.NUMBER: 0, t.LENGTH: 0.0, t.TRUTH: False, t.TEXT: ""}
_NOWHERE = Circle(-1e6, -1e6, 1.0)  # It stands in for a shape that is at fault.
_SAMPLE_BOARD = 48.0, 48.0  # for rules that are looked at without a scenario


def blank_value(kind: t.Type) -> Any:
    return () if kind.item else _BLANKS.get(kind)


def _blanks(fields: list[code.Field]) -> tuple[Any, ...]:
    return tuple(None if each.general else blank_value(each.type) for each in fields)


def empty_board(width: float, depth: float, grid: Grid | None, meter: Meter) -> Board:
    return Board(width, depth, grid, (), (), (), (), meter)


class Layout:
    """Goes on after a mistake, so that all of them can be told in one go."""

    def __init__(self, battle: Battle, report: Report) -> None:
        self.battle, self.report = battle, report
        self.program, self.scenario = battle.program, battle.scenario
        self.values: dict[Any, Values] = {}
        self.gear: dict[Model, tuple[Kind, ...]] = {}
        self.doubtful: set[Any] = set()  # pieces whose size or shape is unknown

    @contextmanager
    def _reporting(self, span: Span, piece: object = None) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self.report.extend(fault.at(span).diagnostics)
        except SkirmishError as failure:
            self.report.extend(failure.diagnostics)
        except AlreadyReported:
            pass
        else:
            return
        self.doubtful.add(piece)

    def _value(self, formula: whole.Formula, *owner: Any) -> Any:
        value = self.battle.value_of(formula, *owner)
        if value is None and not owner:
            raise Fault("none", "this is none, so it cannot be used").at(formula.span)
        return value

    def lay_out(self) -> None:
        battle, scenario = self.battle, self.scenario
        battle.use(empty_board(*_SAMPLE_BOARD, None, battle.meter))
        with self._reporting(scenario.span, "board"):
            if scenario.size:
                battle.use(self._board(*scenario.size))
        whole_cells = self.program.core_routines.get(CoreRule.WHOLE_CELLS)
        if whole_cells and battle.board.grid:
            with self._reporting(whole_cells.span):
                battle.count_cells(bool(battle.value_of(whole_cells)))
        for name, faces in self.program.changed_dice.items():
            with self._reporting(faces.span):
                battle.changed_faces[name] = self._value(faces)
        sides = tuple(Side(n, army.name) for n, army in enumerate(scenario.armies))
        for side, army in zip(sides, scenario.armies, strict=True):
            self.values[side], battle.places_of[side] = army.values, army.span
        terrain = self._terrain()
        units = self._units(sides)
        models = tuple(model for unit in units for model in unit.roster)
        size = battle.board.width, battle.board.depth, battle.board.grid
        # Fields may speak of the pieces, and the final board needs the fields: hence two boards.
        battle.use(Board(*size, terrain, sides, units, models, battle.meter))
        self._give_fields(sides, terrain, models, units)
        battle.use(Board(*size, terrain, sides, units, models, battle.meter))
        if not self.report.failed:
            with self._reporting(scenario.span):
                self._raise_the_ground()
        self._give_right_of_way(GoingByTheRules(battle))
        if "board" not in self.doubtful and scenario.size:
            for unit, force in zip(units, scenario.forces, strict=True):
                with self._reporting(force.span):
                    self._set_down(unit, force)
        for side in sides:
            statuses = {m.status for unit in side.roster for m in unit.roster if not m.is_marker}
            if statuses == {Status.RESERVE}:
                battle.late_sides.add(side)

    def _give_right_of_way(self, ground: GoingByTheRules) -> None:
        board, rules = self.battle.board, self.program.core_routines
        board.going = ground.going
        if is_changed(passing := rules.get(CoreRule.CAN_PASS)):
            board.can_pass = _asking(self.battle, passing)
        if is_changed(sharing := rules.get(CoreRule.CAN_SHARE)):
            if board.grid is not None:
                board.can_share = _asking(self.battle, sharing)
            elif self.scenario.size and "board" not in self.doubtful:
                message = "this board has no hexes or squares to share, so can_share does nothing"
                span = (sharing.modifiers or sharing.body)[0].span
                self.report.warn("no-grid", message, span, "bases on an open board never overlap")
        rules_may_vary = ground.varies or board.can_pass or board.can_share
        if len(board.models) <= MOST_MODELS and not rules_may_vary:
            board.precedents = Precedents(board.models)

    def _board(self, across: whole.Formula, deep: whole.Formula) -> Board:
        width, depth, grid = self._value(across), self._value(deep), None
        if self.scenario.grid:
            kind, cell = self.scenario.grid
            columns, rows = (whole_number(n, f"the number of {kind}") for n in (width, depth))
            grid = Grid(kind, columns, rows, self._value(cell) if cell else 1.0)  # type: ignore[arg-type]
            width, depth = (grid.width, grid.depth) if columns and rows else (0, 0)
        if not (min(width, depth) >= 0.1 and max(width, depth) <= _WIDEST_BOARD):
            advice = f'each side of it must be more than 0" and at most {_WIDEST_BOARD:,.0f}"'
            raise Fault("bad-board", "no board has this size", advice).at(across.span)
        return empty_board(width, depth, grid, self.battle.meter)

    def _terrain(self) -> tuple[Terrain, ...]:
        board = self.battle.board
        pieces: list[Terrain] = []
        for feature in self.scenario.features:
            piece = Terrain(len(pieces), feature.name, feature.kind, _NOWHERE)
            with self._reporting(feature.span):
                piece.shape = self._value(feature.shape)
                on_board = boxes_meet(piece.shape.box, (0.0, 0.0, board.width, board.depth))
                if not on_board and "board" not in self.doubtful:
                    raise Fault("off-board", f"{feature.name} is off the board", self._extent())
            self.values[piece] = self._of_kind(feature.kind) | feature.values
            pieces.append(piece)
        return tuple(pieces)

    def _raise_the_ground(self) -> None:
        battle = self.battle
        relief = battle.board.relief = relief_of(battle)
        battle.state.has_heights = relief is not None
        for rise, under in buried(battle, relief) if relief is not None else ():
            name, floor = rise.piece.name, show(under.floor)
            message = f"{name} is no higher than {under.piece.name}, on which it stands"
            advice = f"a height is counted from the table, so give it more than {floor}"
            span = self.scenario.features[rise.piece.index].span
            self.report.warn("buried", message, span, advice)

    def _extent(self) -> str:
        board, state = self.battle.board, self.battle.state
        if board.grid:
            return f"it runs from (1, 1) to ({board.grid.columns}, {board.grid.rows})"
        return f"the board runs from (0, 0) to {show(Point(board.width, board.depth), state)}"

    def _of_kind(self, kind: Kind) -> Values:
        template = self.program.templates.get(kind)
        return template.values if template else {}

    def _units(self, sides: tuple[Side, ...]) -> tuple[Unit, ...]:
        units: list[Unit] = []
        total = 0
        for force in self.scenario.forces:
            side = None if force.side is None else sides[force.side]
            unit = Unit(len(units), force.name, side)
            self.values[unit] = force.values
            roster: list[whole.Squad] = []
            with self._reporting(force.span, unit):
                for squad in force.squads:
                    count = self._head_count(squad)
                    if total + len(roster) + count > self.battle.limits.models:
                        raise self.battle.limits.exceeded(
                            "models", "this battle has too many models"
                        )
                    roster += [squad] * count
            unit.roster = tuple(
                self._model(total + n, unit, squad, force, f"[{n + 1}]" if len(roster) > 1 else "")
                for n, squad in enumerate(roster)
            )
            for squad in force.squads:
                if squad.count and squad.count.gives == t.DICE:
                    members = [
                        m for m, own in zip(unit.roster, roster, strict=True) if own is squad
                    ]
                    self.battle.random_squads.append((squad.count, members))
            total += len(roster)
            self.battle.places_of.update(dict.fromkeys((unit, *unit.roster), force.span))
            if side:
                side.roster += (unit,)
            units.append(unit)
        return tuple(units)

    def _head_count(self, squad: whole.Squad) -> int:
        count = self._value(squad.count) if squad.count else 1
        # A unit of random size lists all that it could have. The roll leaves the rest out.
        if isinstance(count, Dice):
            _, most = extremes(count.with_faces(self.battle.changed_faces))
            if isinstance(most, float):
                message = "these dice explode, so there is no most that this unit could have"
                raise Fault(
                    "endless-dice", message, "give it one, as in (min(exploding(d6, 6), 12))"
                )
            count = max(0, tidy(most))
        return whole_number(count, "the number of models")

    def _model(
        self, index: int, unit: Unit, squad: whole.Squad, force: whole.Force, number: str
    ) -> Model:
        profile = squad.profile
        name, is_marker = squad.name or unit.name + number, profile.category == Category.MARKER
        model = Model(index, name, unit, unit.side, profile, is_marker)
        values = force.values | squad.values if squad.name else squad.values | force.values
        self.values[model], self.gear[model] = values, squad.gear
        return model

    def gear_in_force(self, model: Model) -> list[Kind]:
        """What the scenario gives a model, less what gives way to something else that it has."""
        core, listed = self.program.core_fields, self.gear[model]
        field, of_gear = core.get(CoreField.GIVES_WAY_TO), self.battle.kind_fields
        betters = {item: of_gear[item][field.slot] for item in listed if field and item in of_gear}
        if not any(betters.values()):
            return list(listed)
        gear = core[CoreField.GEAR]
        if formula := (self._of_kind(model.profile) | self.values[model]).get(gear, gear.initial):
            with self._reporting(formula.span, model):
                listed += self.battle.value_of(formula, model) or ()
        sorts = {item: {item, *item.lineage} for item in listed if item}
        return [
            item
            for item in self.gear[model]
            if all(sorts[it].isdisjoint(betters.get(item) or ()) for it in sorts if it is not item)
        ]

    def _values_of(self, piece: Any) -> Values:
        if isinstance(piece, Kind):
            return self._of_kind(piece)
        values: Values = {}
        if isinstance(piece, Model):
            for kind in (piece.profile, *self.gear_in_force(piece)):
                values |= self._of_kind(kind)
        return values | self.values.get(piece, {})

    def _fields(self, owner_word: str, owner: Any, values: Values) -> tuple[Any, ...]:
        """Each field's first value. One may depend on those that were declared before it."""
        fields = self.program.fields[owner_word]
        found = list(_blanks(fields))
        for field in fields:
            if formula := values.get(field) or field.initial:
                self._store(owner, tuple(found))
                with self._reporting(formula.span, owner):
                    found[field.slot] = self.battle.value_of(
                        formula, *([owner] if owner_word else [])
                    )
            if field is self.program.core_fields[CoreField.GEAR]:
                found[field.slot] = (found[field.slot] or ()) + self.gear[owner]
        return self._store(owner, tuple(found))

    def _store(self, owner: Any, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        if isinstance(owner, Kind):
            self.battle.kind_fields[owner] = fields
        else:
            owner.fields = fields
        return fields

    def _give_fields(
        self,
        sides: tuple[Side, ...],
        terrain: tuple[Terrain, ...],
        models: tuple[Model, ...],
        units: tuple[Unit, ...],
    ) -> None:
        state, core = self.battle.state, self.program.core_fields
        gear = [kind for kind in self.program.templates if t.NAMED.get(kind.category) == t.GEAR]
        owners: dict[str, Any] = {"gear": gear, "side": sides, "terrain": terrain, "": [state]}
        owners |= {"model": models, "unit": units}
        for word, pieces in owners.items():
            blanks = _blanks(self.program.fields[word])
            for piece in pieces:
                self._store(piece, blanks)
        for word, pieces in owners.items():
            for piece in pieces:
                given = self._values_of(piece)
                if word:
                    self.battle.given[piece] = given
                fields = self._fields(word, piece, given)
                if word == "side":
                    piece.neutral = bool(fields[core[CoreField.NEUTRAL].slot])
                elif word == "terrain":
                    for flag in (
                        CoreField.BLOCKS_SIGHT,
                        CoreField.SEE_IN_AND_OUT,
                        CoreField.IMPASSABLE,
                    ):
                        setattr(piece, flag, bool(fields[core[flag].slot]))
                elif word == "model":
                    self._give_base(
                        piece,
                        fields[core[CoreField.BASE].slot],
                        fields[core[CoreField.BASE_DEPTH].slot],
                    )

    def _give_base(self, model: Model, across: float | None, deep: float | None) -> None:
        if (
            not across
            or not 0.05 <= across <= _WIDEST_BOARD
            or not 0 <= (deep or 0) <= _WIDEST_BOARD
        ):
            if model not in self.doubtful:
                message = f"{model.unit.name} has a base of {show(across)}"
                self.report.error(
                    "bad-base", message, self.battle.places_of[model], "give it a real size"
                )
        elif deep:
            model.oblong, model.radius = (across, deep), sqrt(across * across + deep * deep) / 2
        else:
            model.radius = across / 2

    def _set_down(self, unit: Unit, force: whole.Force) -> None:
        board = self.battle.board
        for model in unit.roster:
            if force.facing:
                model.facing = float(self._value(force.facing) % 360)
            if force.in_reserve:
                board.lift(model, Status.RESERVE)
        points = [self._value(each) for each in force.positions]
        if len(points) > 1 and len(points) != len(unit.roster) and unit not in self.doubtful:
            message = (
                f"{unit.name} has {counted(len(unit.roster), 'model')} but {len(points)} positions"
            )
            raise Fault("wrong-count", message, "give one position, or one for each model")
        for number, model in enumerate(unit.roster if points else ()):
            if number == len(points):
                points.append(self._next_in_row(unit.roster[number - 1], model))
            if problem := board.obstruction(model, *points[number]):
                where = show(points[number], self.battle.state)
                message = f"{model.name} cannot stand at {where}: {problem}"
                advice = (
                    "move it clear: a position is the centre of a base, and the whole base must fit"
                )
                if "off the board" in problem:
                    advice = f"{self._extent()}, and the whole base must be on it"
                span = force.positions[min(number, len(force.positions) - 1)].span
                raise Fault("bad-position", message, advice).at(span)
            board.put(model, *points[number])

    def _next_in_row(self, before: Model, model: Model) -> Point:
        if grid := self.battle.board.grid:
            column, row = grid.cell(before.x, before.y)
            return grid.centre(column + 1, row)
        return Point(before.x + half_width(before) + _GAP_IN_A_ROW + half_width(model), before.y)


def is_changed(value: code.Routine | None) -> TypeGuard[code.Routine]:
    """Whether a value of the core is no longer as the core has it."""
    if value is None or value.removed:
        return False
    return bool(value.modifiers) or any(
        it.span.source is not value.span.source for it in value.body
    )


def _asking(battle: Battle, value: code.Routine) -> Callable[[Model, Any], bool]:
    def ask(model: Model, others: Any) -> bool:
        battle.meter.steps += 5
        with battle.silently(), battle.seen_by(None):
            return bool(battle.compiler.call(value, model, others))

    return ask


class GoingByTheRules:
    """Asks `can_enter` and `move_cost` what the terrain does to a model."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        hooks = self.can_enter, self.move_cost = [
            battle.program.core_routines[name] for name in (CoreRule.CAN_ENTER, CoreRule.MOVE_COST)
        ]
        changes = any(hook.reads or any(f.is_set for f in hook.fields_read) for hook in hooks)
        relief = battle.board.relief
        changes |= relief is not None and relief.climbs_vary
        # On a line of no width, a cost would apply to no distance at all.
        self._paved = {
            piece: replace(piece, shape=Polyline(piece.shape.corners, _WIDTH_FOR_A_COST))
            for piece in battle.board.terrain
            if isinstance(piece.shape, Polyline) and piece.shape.is_thin
        }
        self.varies = changes
        self.going = self._asked if changes else cache(self._asked_for_good)

    def _asked_for_good(self, model: Model) -> Going:
        """It counts no steps, or a battle's count would depend on the battles before it."""
        before = self.battle.meter.steps
        going = self._asked(model)
        self.battle.meter.steps = before
        return going

    def _asked(self, model: Model) -> Going:
        battle = self.battle
        terrain, call = battle.board.terrain, battle.compiler.call
        battle.meter.steps += len(terrain)
        with battle.silently(), battle.seen_by(None):
            barred = tuple(each for each in terrain if not call(self.can_enter, model, each))
            costs = [(g, call(self.move_cost, model, g)) for g in terrain if g not in barred]
        costly = [(self._paved.get(g, g), float(n)) for g, n in costs if n not in (1, None)]
        relief = battle.board.relief
        if relief is not None and (rate := relief.climb_rate(model)):
            costly += [
                (Slope(g.index, g.name, g.kind, g.shape, toll=floor * rate), 1.0)
                for g, _, floor in relief.rises()
                if floor and g not in barred
            ]
        going = Going(barred, tuple(costly))
        return OPEN_GOING if going == OPEN_GOING else going
