"""Each side's roster: stats, points, and a box for every wound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from attrs import define, frozen

from skirmishlang.board.pieces import Kind, Model, Side, Status, Unit
from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import clipped, spaced
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.core_names import GEAR_PRICES, PIECE_PRICES, CoreField
from skirmishlang.reference.edition import wording_of
from skirmishlang.reference.values import UNKNOWN
from skirmishlang.syntax import declarations as written
from skirmishlang.values import Number
from skirmishlang.views.sheet.grids import GridCell
from skirmishlang.views.sheet.stats import Stats, is_figure, note
from skirmishlang.views.sheet.survey import Survey, heading
from skirmishlang.views.svg_map.tokens import is_number

_MOST_COLUMNS = 8


@frozen
class KitItem:
    name: str
    facts: tuple[GridCell, ...] = ()
    words: str = ""


@frozen
class Build:
    """What some models of a unit have in common."""

    profile: str
    kit: tuple[KitItem, ...]
    stats: tuple[GridCell, ...]
    notes: tuple[GridCell, ...]
    wounds: GridCell
    boxes: int
    price: Number = 0
    is_repriced: bool = False  # The club has changed something that the price is made from.
    words: str = ""


@define
class UnitListing:
    name: str
    unit: Unit | None  # A card for a profile stands for no unit.
    builds: dict[Build, int]
    notes: list[GridCell]
    price: Number = 0  # This is what the unit costs on top of its models.

    @property
    def points(self) -> Number:
        return self.price + sum(build.price * count for build, count in self.builds.items())


@define
class SideRoster:
    side: Side
    words: str
    notes: list[GridCell]
    units: list[UnitListing]
    is_rolled: bool  # Dice decide the size of some unit, which is listed at its largest.

    @property
    def size(self) -> int:
        return sum(count for each in self.units for count in each.builds.values())

    @property
    def points(self) -> Number:
        return sum(each.points for each in self.units)

    @property
    def has_changes(self) -> bool:
        builds = [build for each in self.units for build in each.builds]
        kit = (cell for it in builds for item in it.kit for cell in item.facts)
        own = (cell for it in builds for cell in (it.wounds, *it.stats, *it.notes))
        notes = (cell for each in self.units for cell in each.notes)
        cells = (*kit, *own, *notes, *self.notes)
        return any(each.is_clubs for each in cells) or any(it.is_repriced for it in builds)


class Rosters:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.reckoner, self._stats = survey, survey.reckoner, Stats(survey)
        self._entries = {kind: entry for entry, kind in survey.checker.kinds.items()}
        figures = [each for each in survey.state.board.models if not each.is_marker]
        fields = [
            it
            for it in self._stats.model_stats()
            if it.name not in (CoreField.WOUNDS, *PIECE_PRICES)
            if not (is_figure(it) and figures) or any(self._matters(it, m) for m in figures)
        ]
        from_gear = {each.name for each in survey.program.fields["gear"]}
        fields = [it for it in fields if it.initial or it.name not in from_gear]
        self._columns = list(filter(is_figure, fields))[:_MOST_COLUMNS]
        self._noted = [each for each in fields if each not in self._columns]
        self._prices = {owner: self._price_of(owner) for owner in ("model", "unit")}
        self._rolled = {
            models[0].unit: size for size, models in survey.reckoner.battle.random_squads if models
        }
        self.headings = [heading(each.name) for each in self._columns]
        self.sides = [self._roster(side) for side in survey.state.board.sides]
        self.has_points = any(each.points for each in self.sides)

    def _matters(self, field: code.Field, model: Model) -> bool:
        cell = self._cell(field, model)
        return bool(self.reckoner.stat(field, model)) or bool(cell.was)

    def profiles(self) -> list[UnitListing]:
        """Each as it comes, for a game with no scenario."""
        return [
            UnitListing(clipped(spaced(each.name.text)), None, {self._as_it_comes(each): 1}, [])
            for each in self.survey.entries("profile")
        ]

    def _as_it_comes(self, entry: Entry) -> Build:
        core, survey = self.survey.program.core_fields, self.survey
        wounds, gear = (
            self._stats.stat(entry, core[it]) for it in (CoreField.WOUNDS, CoreField.GEAR)
        )
        prices = [it for it in self._stats.model_stats() if it.name in PIECE_PRICES]
        noted = {
            it: self._stats.stat(entry, it) for it in (*self._noted, *prices, core[CoreField.BASE])
        }
        return Build(
            clipped(spaced(entry.name.text)),
            tuple(
                self._item(each, None) for each in (gear.value if type(gear.value) is tuple else ())
            ),
            tuple(self._stats.stat(entry, each).cell for each in self._columns),
            tuple(note(f.name, it.value, it.cell) for f, it in noted.items() if not it.is_usual),
            wounds.cell,
            _boxes(wounds.value),
            words=survey.worded(survey.edition.wording(entry)),
        )

    def _price_of(self, owner: str) -> code.Routine | code.Field | None:
        checker = self.survey.checker
        for name in PIECE_PRICES:
            for entry in self.survey.book.named(name, owner):
                if entry.category == Category.STAT:
                    return checker.fields[entry]
                is_plain = (
                    entry.category == Category.VALUE
                    and len(checker.routines[entry].parameters) == 1
                )
                if is_plain and owner == "model":
                    # A `define` for a unit would count its models twice.
                    return checker.routines[entry]
        return None

    def _price(self, owner: str, piece: Model | Unit) -> Number:
        price = self._prices[owner]
        if isinstance(price, code.Field):
            value = self.reckoner.stat(price, piece)
        else:
            value = price and self.reckoner.value(price, piece)
        return value if is_number(value) else 0

    def _roster(self, side: Side) -> SideRoster:
        entry = self.survey.book.pieces(Category.SIDE)[side.index]
        assert isinstance(entry.versions[0], written.Side)
        notes = list(self._notes("side", side))
        units = [it for it in side.roster if not all(model.is_marker for model in it.roster)]
        words = self.survey.worded(wording_of(entry.versions[0]))
        is_rolled = any(unit in self._rolled for unit in units)
        return SideRoster(side, words, notes, [self._listing(unit) for unit in units], is_rolled)

    def _listing(self, unit: Unit) -> UnitListing:
        builds: dict[Build, int] = {}
        for model in unit.roster:
            build = self._build(model)
            builds[build] = builds.get(build, 0) + 1
        notes = list(self._notes("unit", unit))
        if unit in self._rolled:
            notes.append(GridCell(f"roll {clipped(self._rolled[unit].span.text)} for its size"))
        if all(model.status is Status.RESERVE for model in unit.roster):
            notes.append(GridCell("in reserve"))
        return UnitListing(clipped(unit.name), unit, builds, notes, self._price("unit", unit))

    def _build(self, model: Model) -> Build:
        survey, core = self.survey, self.survey.program.core_fields
        notes = list(self._remarks(self._noted, model))
        base = self._cell(core[CoreField.BASE], model)
        if model.oblong or model.radius != 0.5 or base.is_clubs:
            sizes = model.oblong or (2 * model.radius,)
            shown = " × ".join(self.reckoner.shown(it, field=core[CoreField.BASE]) for it in sizes)
            notes.append(base._replace(text=f"base {shown}"))
        profile, gear = self._entries[model.profile], model.fields[core[CoreField.GEAR].slot]
        return Build(
            clipped(spaced(profile.name.text)),
            tuple(self._item(each, model) for each in gear),
            tuple(self._cell(each, model) for each in self._columns),
            tuple(notes),
            self._cell(core[CoreField.WOUNDS], model),
            _boxes(self.reckoner.stat(core[CoreField.WOUNDS], model)),
            self._price("model", model),
            self._is_repriced(model, gear),
            survey.worded(survey.edition.wording(profile)),
        )

    def _is_repriced(self, model: Model, gear: Sequence[Kind | None]) -> bool:
        fields = self.survey.program.fields
        own = (self._cell(it, model) for it in fields["model"] if it.name in PIECE_PRICES)
        priced = [each for each in fields["gear"] if each.name in GEAR_PRICES]
        extras = (self._cell(each, item) for item in gear if item for each in priced)
        return any(each.is_clubs for each in (*own, *extras))

    def _cell(self, field: code.Field, owner: Model | Unit | Side | Kind) -> GridCell:
        """Marked if the value comes from a line that the club has changed."""
        if isinstance(owner, Kind):
            return self._stats.stat(self._entries[owner], field).cell
        value, plain = self.reckoner.stat(field, owner), self.reckoner.unmodified(field, owner)
        cell = GridCell("–" if value is None else self.reckoner.shown(value))
        if value != plain and self._stats.has_clubs_modifier(field):
            return GridCell(cell.text, True, self.reckoner.shown(plain))
        if isinstance(owner, Model) and (source := self._source_of(field, owner)):
            listed = self._stats.stat(self._entries[source], field).cell
            return listed._replace(text=cell.text, was=listed.was if value == plain else "")
        is_usual = field.initial and plain == self.reckoner.value(field.initial)
        is_set = len(self._stats.entries[field].versions) > 1
        if is_usual and is_set and field.initial and not isinstance(owner, Model):
            return GridCell(cell.text, self.survey.is_touched(field.initial.span))
        return cell

    def _source_of(self, field: code.Field, model: Model) -> Kind | None:
        """The gear or the profile that gives a model a stat, unless the scenario does."""
        program = self.survey.program
        assert program.scenario
        force = program.scenario.forces[model.unit.index]
        squads = [each for each in force.squads if each.profile is model.profile]
        if field in force.values or any(field in each.values for each in squads):
            return None
        value = self.reckoner.unmodified(field, model)
        for item in reversed([it for each in squads for it in each.gear]):
            formula = program.templates[item].values.get(field)
            has_it = item in model.fields[program.core_fields[CoreField.GEAR].slot]
            if has_it and formula and self.reckoner.value(formula, model) == value:
                return item
        return model.profile

    def _item(self, item: Kind | None, bearer: Model | None) -> KitItem:
        """`Bow (range 18")`, or `Tough(3)`."""
        if item is None:
            return KitItem("none")
        survey, entry, template = (
            self.survey,
            self._entries[item],
            self.survey.program.templates[item],
        )
        shown = {each.name for each in self._columns if each in template.values}
        # A weapon has every stat of weapons, whether or not it gives it.
        common = self._stats.stats_of("gear") if item.category == Category.WEAPON else ()
        fields = [
            each
            for each in survey.program.fields["gear"]
            if each in template.values or each in common
            if each.name not in (*GEAR_PRICES, *shown)
        ]
        name = clipped(spaced(item.name))
        if template.parameters and bearer:
            given = (self.reckoner.unmodified(each, bearer) for each in template.parameters)
            name += f"({', '.join(map(self.reckoner.shown, given))})"
        return KitItem(
            name,
            tuple(self._remarks(fields, item, True)),
            survey.worded(survey.edition.wording(entry)),
        )

    def _notes(self, owner: str, piece: Side | Unit) -> Iterator[GridCell]:
        fields = self.survey.program.fields[owner]
        stats = [
            it for it in fields if it.category == Category.STAT and it.name not in PIECE_PRICES
        ]
        # Areas are drawn on the handout's map.
        stats = [each for each in stats if each.type != t.SHAPE]
        return self._remarks([each for each in stats if not each.quiet], piece, True)

    def _remarks(
        self, fields: Sequence[code.Field], owner: Model | Unit | Side | Kind, always: bool = False
    ) -> Iterator[GridCell]:
        """What differs from the usual, and if `always` whatever else is not nothing."""
        for field in fields:
            value = self.reckoner.stat(field, owner)
            usual = field.initial and self.reckoner.value(field.initial)
            if field.general and self.reckoner.unmodified(field, owner) is None:
                continue  # It goes by the setting.
            cell = self._cell(field, owner)
            differs = value != usual and (value or (usual and usual is not UNKNOWN))
            if differs or (value and always) or cell.was:
                yield note(field.name, value, cell)


def _boxes(wounds: Any) -> int:
    return max(0, ceil(wounds)) if is_number(wounds) else 0
