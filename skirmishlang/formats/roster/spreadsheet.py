"""Gathers the rows of a spreadsheet into sides and units."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from skirmishlang.advice import NameColumn, advise
from skirmishlang.diagnostics import Fault, Report, SkirmishError
from skirmishlang.formats.roster.army import ArmyList, ListedSide, ListedSquad, ListedUnit
from skirmishlang.formats.roster.brackets import Brackets
from skirmishlang.formats.roster.cells import Sheet
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.costs import settle_costs
from skirmishlang.formats.roster.entries import RosterRows, TroopRow, sort_rows
from skirmishlang.formats.roster.excerpts import Excerpt, tidied
from skirmishlang.formats.roster.rows import RowReader
from skirmishlang.formats.roster.values import usable_text
from skirmishlang.names import closest, key_of

_MOST_COMPARED = 20
_LONGEST_COUNT = 25  # Any more under Count is a remark.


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
        if not self._report.failed:
            settle_costs(roster, self._squads, self._headings, self._report)
        spare = [each for each in self._squads.values() if each.count == 0]
        title, *notes = roster.titles or [title]
        army = ArmyList(title, list(self._sides.values()), notes + roster.remarks, spare)
        headed = {role for entry in roster.entries for role in entry.headed}
        army.names_profiles = "unit" not in headed
        army.may_be_table = (
            any(entry.stats or "like" in entry.cells for entry in roster.entries)
            and all(each.count == 1 for each in self._squads.values())
            and not (headed & {"side", "count", "position"} or headed >= {"unit", "profile"})
        )
        return army

    def _sorted(self, sheets: Sequence[Sheet]) -> RosterRows:
        roster, starts = RosterRows(), [self._headings.find(sheet) for sheet in sheets]
        if all(at is None for at in starts):
            advice = advise(
                "head a column Unit or Profile, and others Side, Count, Gear or a stat's name; "
                "or say what yours mean, as in ",
                NameColumn("Trupp", "unit"),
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
        described = {key_of(cell.text) for e in entries if e.stats for cell in e.cells.values()}
        for entry in entries:
            try:
                cell = entry.cells.get("side", entry.first)
                name = usable_text(cell) if "side" in entry.cells else name
                side = self._sides.setdefault(
                    key_of(name), ListedSide(cell.saying(name), may_join=True)
                )
                if entry.cells.keys() == {"side"} and not entry.gear:
                    side.stats += entry.stats
                elif described and self._is_remark(entry, described):
                    cells = [*entry.cells.values(), *entry.gear, *(e.value for e in entry.stats)]
                    words = ", ".join([*(each.text for each in cells), *entry.notes])
                    (above or side).notes.append(words)
                    message = "this row seems to be no unit, so it is kept as a note"
                    self._warn(entry.first, "row-left-out", message)
                else:
                    above = self._enlist(entry, side, above)
            except SkirmishError as failure:
                self._report.extend(failure.diagnostics)

    def _is_remark(self, entry: TroopRow, described: set[str]) -> bool:
        """Among the rows of a table of stats may be headings, and rules in words."""
        if "count" in entry.cells and len(entry.cells["count"].text) > _LONGEST_COUNT:
            return True
        if len(entry.cells) != 1 or entry.stats or entry.gear or entry.notes:
            return False
        name, known = entry.first.text, self._headings.vocabulary.profiles
        is_counted = re.search(r"^\d|\d[)\]]?$", name) and len(name) < 2 * _LONGEST_COUNT
        return not (is_counted or key_of(name) in described or closest(name, known))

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

    def _warn(self, cell: Excerpt, code: str, message: str, advice: str | None = None) -> None:
        self._report.extend([cell.warning(code, message, advice)])


def _outline(squad: ListedSquad) -> object:
    return squad.count, [key_of(e.text) for e in (squad.profile, *(i.name for i in squad.gear))]
