"""Gathers the rows of a spreadsheet into sides and units."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from skirmishlang.diagnostics import Fault, Report, SkirmishError
from skirmishlang.formats.roster.army import PRICES, ArmyList, ListedSide, ListedSquad, ListedUnit
from skirmishlang.formats.roster.brackets import PRICE, Brackets, amount
from skirmishlang.formats.roster.cells import Sheet
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.entries import RosterRows, TroopRow, sort_rows
from skirmishlang.formats.roster.excerpts import Excerpt, tidied
from skirmishlang.formats.roster.rows import RowReader, price_row
from skirmishlang.formats.roster.values import usable_text, written_number
from skirmishlang.names import key_of

_MOST_COMPARED = 20
_MOST_TOTALS = 100


class SpreadsheetReader:
    """Goes on after a mistake, so that all of them can be told in one go."""

    def __init__(self, headings: Headings, brackets: Brackets, report: Report) -> None:
        self._headings, self._report = headings, report
        self._rows = RowReader(headings.vocabulary, brackets, report)
        self._sides: dict[str, ListedSide] = {}
        self._named: dict[tuple[ListedSide, str], ListedUnit] = {}
        self._squads: dict[TroopRow, ListedSquad] = {}

    def read(self, sheets: Sequence[Sheet], title: str, side: str | None) -> ArmyList:
        """Rows that name no side belong to the one above, and at the top to `side`."""
        roster = self._sorted(sheets)
        several = len({entry.sheet for entry in roster.entries}) > 1
        for sheet, entries in groupby(roster.entries, lambda entry: entry.sheet):
            self._gather(list(entries), side or (tidied(sheet) if several else "") or title)
        self._check_totals(roster)
        spare = [each for each in self._squads.values() if each.count == 0]
        title, *notes = roster.titles or [title]
        return ArmyList(title, list(self._sides.values()), notes + roster.remarks, spare)

    def _sorted(self, sheets: Sequence[Sheet]) -> RosterRows:
        roster, starts = RosterRows(), [self._headings.find(sheet) for sheet in sheets]
        if all(at is None for at in starts):
            advice = (
                "head a column Unit or Profile, and others Side, Count, Gear or a stat's name; "
                "or say what yours mean, as in --column Trupp=unit"
            )
            raise Fault("no-headings", "this roster has no row of headings", advice)
        for sheet, at in zip(sheets, starts, strict=True):
            if at is None:
                message = "this sheet is left out, as it has no column headed Unit or Profile"
                self._warn(sheet.rows[0][0], "sheet-left-out", message)
            else:
                sort_rows(sheet, at, self._headings, roster, self._report)
        if not roster.entries:
            raise Fault("empty-roster", "this roster has no troops under its headings")
        return roster

    def _gather(self, entries: list[TroopRow], name: str) -> None:
        above = None
        for entry in entries:
            try:
                cell = entry.cells.get("side", entry.first)
                name = usable_text(cell) if "side" in entry.cells else name
                side = self._sides.setdefault(
                    key_of(name), ListedSide(cell.saying(name), may_join=True)
                )
                if entry.cells.keys() == {"side"} and not entry.gear:
                    side.stats += entry.stats
                else:
                    above = self._enlist(entry, side, above)
            except SkirmishError as failure:
                self._report.extend(failure.diagnostics)

    def _enlist(
        self, entry: TroopRow, side: ListedSide, above: ListedUnit | None
    ) -> ListedUnit | None:
        row = self._rows.unit(entry)
        squad = self._squads[entry] = row.squads[0]
        if squad.count == 0:
            self._warn(squad.profile, "row-left-out", "this row has no models, so it makes no unit")
            return above
        unit = row
        if row.is_named:
            unit = self._named.setdefault((side, key_of(row.name.text)), row)
        elif "unit" in entry.headed and above and above.is_named and [above] == side.units[-1:]:
            message = f"this row names no unit, so it is taken to be part of {above.name.text}"
            self._warn(squad.profile, "joined-row", message, "give it a name if it is not")
            unit = above
        if unit is row:
            side.units.append(row)
            return row
        if squad.count != 1 and _outline(squad) in map(_outline, unit.squads[-_MOST_COMPARED:]):
            message = (
                f"{unit.name.text} has a row like this already, and both are taken to be one unit"
            )
            self._warn(squad.profile, "joined-row", message, "name them apart if they are two")
        unit.squads.append(squad)
        unit.notes += row.notes
        unit.position = unit.position or row.position
        if row.position not in ("", unit.position):
            message = f"a row above puts {unit.name.text} {unit.position}"
            advice = "give a unit's position once, or name the two units apart"
            raise entry.cells["position"].error("ambiguous-cell", message, advice)
        return unit

    def _check_totals(self, roster: RosterRows) -> None:
        """A row of totals also shows whether a cost is that of one model, or of its whole row."""
        costs = [(each, _cost(self._squads.get(each))) for each in roster.entries]
        priced = [
            (n, self._squads[each], *cost)
            for n, (each, cost) in enumerate(costs)
            if cost is not None
        ]
        if not priced or self._report.failed:
            return
        letters = priced[0][2].letters
        ends, readings = [0], set()
        for end, row in roster.totals[:_MOST_TOTALS]:
            cell = next((each for each in row if each.letters == letters), None)
            if cell and (stated := _number(cell)) is not None:
                sums = [_sums([each for each in priced if at <= each[0] < end]) for at in ends]
                fitting = {way for each in sums for way in each if each[way] == stated}
                readings |= fitting if len(fitting) == 1 else set()
                if not fitting:
                    found = written_number(sums[-1]["model"])
                    message = f"this total is {cell.text}, but the rows above come to {found}"
                    self._warn(cell, "wrong-total", message)
            ends.append(end)
        several = next((cell for _, squad, cell, _ in priced if squad.count not in (0, 1)), None)
        if readings == {"row"} and several:
            for _, squad, cell, cost in priced:
                squad.stats = [each for each in squad.stats if each.value is not cell]
                price_row(squad, cost)
            message = (
                "the total shows that this is the cost of the whole row, so its models share it"
            )
            self._warn(several, "row-points", message)
        elif several and not readings:
            advice = f"if it is for the whole row, add --column {letters}=row_points"
            self._warn(
                several, "model-points", "this is taken to be the cost of each model", advice
            )

    def _warn(self, cell: Excerpt, code: str, message: str, advice: str | None = None) -> None:
        self._report.extend([cell.warning(code, message, advice)])


def _outline(squad: ListedSquad) -> object:
    return squad.count, [key_of(e.text) for e in (squad.profile, *(i.name for i in squad.gear))]


def _number(cell: Excerpt) -> Fraction | None:
    found = PRICE.fullmatch(cell.text) or PRICE.fullmatch(f"{cell.text} points")
    return amount(found[1]) if found else None


def _cost(squad: ListedSquad | None) -> tuple[Excerpt, Fraction] | None:
    if squad is None or squad.points is not None or isinstance(squad.count, str):
        return None
    cell = next((each.value for key in PRICES for each in squad.stats if each.key == key), None)
    return (cell, number) if cell and (number := _number(cell)) is not None else None


def _sums(priced: list[tuple[int, ListedSquad, Excerpt, Fraction]]) -> dict[str, Fraction]:
    return {
        "model": sum((cost * int(squad.count) for _, squad, _, cost in priced), Fraction(0)),
        "row": sum((cost for _, squad, _, cost in priced if squad.count), Fraction(0)),
    }
