"""Musters army lists into the sides, units, profiles and gear of one game."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from attrs import Factory, define, frozen

from skirmishlang.diagnostics import Report, SkirmishError
from skirmishlang.formats.roster.armoury import Armoury
from skirmishlang.formats.roster.army import (
    POINTS,
    PRICES,
    ArmyList,
    ListedSide,
    ListedSquad,
    ListedStat,
    ListedUnit,
)
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.idle_stats import idle_stats
from skirmishlang.formats.roster.profiles import MusteredSquad, Profiles, givers
from skirmishlang.formats.roster.stats import StatColumn, StatTable, Values
from skirmishlang.formats.roster.values import CellValue, written_number
from skirmishlang.formats.roster.vocabulary import FreeNames
from skirmishlang.names import clipped, counted, key_of, listed
from skirmishlang.program import types as t

_MOST_GEAR = 500  # of one model


@frozen
class SideTotals:
    models: int | None  # It is None if dice decide.
    points: Fraction | None

    def as_json(self) -> dict[str, object]:
        points = self.points
        number = (
            None if points is None else int(points) if points.denominator == 1 else float(points)
        )
        return {"models": self.models, "points": number}

    def __str__(self) -> str:
        if self.models is None:
            return "a number of models that is rolled"
        points = f", {written_number(self.points)} points" if self.points else ""
        return counted(self.models, "model") + points


@define(eq=False)
class MusteredUnit:
    listed: ListedUnit
    troops: list[MusteredSquad]
    name: str = ""
    values: Values = Factory(dict)
    notes: list[str] = Factory(list)
    totals: SideTotals = SideTotals(0, None)


@define(eq=False)
class MusteredSide:
    name: str
    parts: list[ListedSide]  # Several spreadsheets may each have some of it.
    units: list[MusteredUnit] = Factory(list)
    values: Values = Factory(dict)

    @property
    def other_points(self) -> Fraction:
        return sum((each.other_points for each in self.parts), Fraction(0))

    @property
    def totals(self) -> SideTotals:
        return _added([SideTotals(0, self.other_points), *(each.totals for each in self.units)])


class Forces:
    """Goes on after a mistake, so that all of them can be told in one go."""

    def __init__(self, lists: Sequence[ArmyList], headings: Headings, report: Report) -> None:
        vocabulary = self._vocabulary = headings.vocabulary
        self._report, self._names = report, FreeNames(vocabulary)
        parts = [side for each in lists for side in each.sides]
        squads = [squad for side in parts for unit in side.units for squad in unit.squads]
        squads += [squad for each in lists for squad in each.spare]
        stats = [stat for each in squads for stat in _stats_of(each)]
        self.stats = StatTable(
            [*stats, *(s for e in parts for s in e.stats)], False, headings, report
        )
        items = dict.fromkeys(item for each in squads for item in each.gear)
        self.gear_stats = StatTable(
            (s for item in items for s in item.stats), True, headings, report
        )
        self.sides = self._sides(parts)
        self.profiles = Profiles(vocabulary, self._names, report)
        self.armoury = Armoury(self.gear_stats, self.stats.columns, vocabulary, self._names, report)
        troops = {
            id(each): MusteredSquad(
                each, self.profiles.called(each.profile), self.stats.read(_stats_of(each))
            )
            for each in squads
        }
        self.profiles.describe(list(troops.values()))
        for troop in troops.values():
            self._equip(troop)
        for side in self.sides:
            units = (unit for part in side.parts for unit in part.units)
            side.units = [MusteredUnit(u, [troops[id(each)] for each in u.squads]) for u in units]
            self._settle_side(side)
        self.armoury.tell()
        for table in (self.stats, self.gear_stats):
            report.extend(idle_stats(table, headings))

    def _sides(self, parts: list[ListedSide]) -> list[MusteredSide]:
        by_key: dict[object, list[ListedSide]] = {}
        for part in parts:  # Two players may well have called their lists the same.
            by_key.setdefault(key_of(part.name.text) if part.may_join else part, []).append(part)
        sides, by_letters = [], dict[str, str]()
        for same in by_key.values():
            place = same[0].name
            if not any(each.units for each in same):
                if not self._report.failed:
                    self._warn(
                        place, "row-left-out", f"{place.text} has no troops, and is left out"
                    )
                continue
            sides.append(MusteredSide(name := self._names.take(place.text), same))
            if name != place.text:
                message = f"something else is called {place.text}, so this side is called {name}"
                self._warn(place, "renamed-side", message)
            elif (first := by_letters.setdefault(_letters(name), name)) != name and place.is_cell:
                message = f"{name} is taken to be another side than {first}"
                self._warn(place, "new-side", message, "if they are one side, spell them alike")
        return sides

    def _equip(self, troop: MusteredSquad) -> None:
        if len(troop.listed.gear) > _MOST_GEAR:
            message = f"{clipped(troop.profile.name)} has more than {_MOST_GEAR} pieces of gear"
            raise troop.listed.profile.error("bad-list", message, "look for a missing end of line")
        for item in troop.listed.gear:
            try:
                troop.gear.append(self.armoury.carried(item))
            except SkirmishError as failure:
                self._report.extend(failure.diagnostics)

    def _settle_side(self, side: MusteredSide) -> None:
        for part in side.parts:
            for column, (cell, value) in self.stats.read(part.stats).values.items():
                if column.owner == "side":
                    self._agree(side.values, column, cell, value)
                else:
                    self._object(cell, "bad-row", "this row names no unit for this to belong to")
        for unit in side.units:
            wanted = unit.listed.name.text
            unit.name = self._names.take(wanted, first=1)
            if unit.listed.is_named and unit.name != wanted:
                message = f"something else is called {wanted}, so this unit is called {unit.name}"
                self._warn(unit.listed.name, "renamed-unit", message)
            unit.totals = _added([self._totals(each) for each in unit.troops])
            self._settle_unit(unit, side)
        for part in side.parts:
            own = set(part.units)
            units = [each.totals for each in side.units if each.listed in own]
            self._check(part, _added([SideTotals(0, part.other_points), *units]))

    def _settle_unit(self, unit: MusteredUnit, side: MusteredSide) -> None:
        """Give it the stats that its profiles would not."""
        for troop in unit.troops:
            own = {}
            for column, (cell, value) in troop.line.values.items():
                if column.owner != "model":
                    self._agree(
                        (side if column.owner == "side" else unit).values, column, cell, value
                    )
                elif value.value == self.profiles.usual(column, troop):
                    continue
                elif all(_gives(each, column, value) for each in unit.troops):
                    unit.values[column] = cell, value
                elif gear := givers(column, troop):
                    message = f"{gear[-1].kind.name} gives this model another {column.name}"
                    advice = "leave this cell blank, or make this row a unit of its own"
                    self._object(cell, "ambiguous-cell", message, advice)
                else:
                    own[column] = cell, value
            notes = [each for each in troop.line.notes if each not in troop.profile.line.notes]
            whose = f"{troop.profile.name}: " * (len(unit.troops) > 1)
            unit.notes += [whose + each for each in (*notes, *troop.listed.notes)]
            if own:  # A line under the unit would change its other models too.
                troop.profile = self.profiles.variant(troop, own, *_variant_names(troop, unit))

    def _totals(self, troop: MusteredSquad) -> SideTotals:
        if isinstance(count := troop.listed.count, str):
            return SideTotals(None, None)
        each = troop.listed.points
        for key in PRICES if each is None else ():
            column, field = self.stats.columns.get(key), self._vocabulary.stats.get(key)
            if field and not column:
                column = StatColumn(key, field.type, troop.listed.profile, field)
            if column and column.type == t.NUMBER and column.owner == "model":
                given = troop.line.values.get(column)
                found = given[1].value if given else self.profiles.usual(column, troop)
                each = Fraction(found) if isinstance(found, int | Fraction) else None
                if each:
                    break
        return SideTotals(count, count * (each or Fraction(0)))

    def _check(self, part: ListedSide, found: SideTotals) -> None:
        if part.other_points:
            spent = written_number(part.other_points)
            message = f"{part.name.text} spends {spent} points on what is no model"
            self._warn(part.name, "other-points", message, "the comments under its side say what")
        for noun, stated, total in (
            ("points", part.stated_points, found.points),
            ("models", part.stated_models, found.models),
        ):
            if stated is not None and total is not None and round(Fraction(stated) - total, 2):
                message = (
                    f"{part.name.text} is said to have {written_number(Fraction(stated))} {noun}, "
                    f"but what was read of it comes to {written_number(Fraction(total))}"
                )
                self._warn(part.name, "wrong-total", message, "compare each unit with the list")

    def _agree(self, values: Values, column: StatColumn, cell: Excerpt, value: CellValue) -> None:
        first, earlier = values.setdefault(column, (cell, value))
        if earlier.value != value.value:
            message = f"this says {cell.text}, but {first.name} says {first.text}"
            if not cell.is_cell:
                message = (
                    f"a unit has {column.name} {first.text} and {cell.text}, and keeps the first"
                )
            self._object(
                cell, "ambiguous-cell", message, f"a {column.owner} has only one {column.name}"
            )

    def _object(self, cell: Excerpt, code: str, message: str, advice: str | None = None) -> None:
        if cell.is_cell:
            self._report.extend(cell.error(code, message, advice).diagnostics)
        else:
            self._warn(cell, "stat-left-out", message)

    def _warn(self, cell: Excerpt, code: str, message: str, advice: str | None = None) -> None:
        self._report.extend([cell.warning(code, message, advice)])


def _stats_of(squad: ListedSquad) -> list[ListedStat]:
    if squad.points is None:
        return squad.stats
    source = squad.profile.source
    price = Excerpt(source, written_number(squad.points), is_number=True)
    return [ListedStat(Excerpt(source, POINTS), POINTS, price), *squad.stats]


def _added(totals: list[SideTotals]) -> SideTotals:
    if any(each.models is None for each in totals):
        return SideTotals(None, None)
    points = Fraction(sum(each.points or 0 for each in totals))
    return SideTotals(sum(each.models or 0 for each in totals), points)


def _gives(troop: MusteredSquad, column: StatColumn, value: CellValue) -> bool:
    return column in troop.line.values and troop.line.values[column][1].value == value.value


def _variant_names(troop: MusteredSquad, unit: MusteredUnit) -> list[str]:
    """It goes by the gear that sets it apart, if there is any."""
    peers = [each for each in unit.troops if each is not troop][:20]
    rare = (e.name for e in troop.gear if 2 * sum(e in peer.gear for peer in peers) <= len(peers))
    apart = list(dict.fromkeys(rare))[:2]
    by_gear = [clipped(f"{troop.profile.name} with {listed(apart)}")] if apart else []
    return [*by_gear, f"{unit.name} {troop.profile.name}"]


def _letters(name: str) -> str:
    """The same for names that differ by a plural, a mark, or two letters swapped."""
    key = key_of(name)
    letters = "".join(sorted(filter(str.isalpha, key.rstrip(".").removesuffix("s"))))
    return letters + "".join(filter(str.isdigit, key))
