"""Sorts the rows of a roster: each is an entry, a remark, or something to warn of."""

from __future__ import annotations

import re

from attrs import define, field

from skirmishlang.advice import NameColumn, advise
from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import ListedStat
from skirmishlang.formats.roster.cells import Row, Sheet, SheetCell
from skirmishlang.formats.roster.columns import Column, Headings
from skirmishlang.formats.roster.values import is_blank
from skirmishlang.names import key_of

_TOTAL = re.compile(r"(sub-?)?totals?\b.*|.* (sub-?)?totals?:?|sum:?", re.IGNORECASE)
_RULED = re.compile(r"[-=_:–—*~]+|```\w*")
_REMARK = re.compile(r"#(?![A-Z/0]+[!?]|N/A|\d|#)")
_HOLDS_TOTALS = "holds totals"
_SPECIAL_RULES = re.compile("rule|keyword|abilit|trait", re.IGNORECASE)
_MAY_REPEAT = ("gear", "notes")


@define(eq=False)
class TroopRow:
    """One row of troops. Cells that are blank are left out."""

    first: SheetCell
    sheet: str
    headed: set[str]  # the roles that have a column
    cells: dict[str, SheetCell] = field(factory=dict)  # The key is the column's role.
    gear: list[SheetCell] = field(factory=list)
    notes: list[str] = field(factory=list)
    keywords: list[SheetCell] = field(factory=list)  # Those of `gear` that hold special rules.
    stats: list[ListedStat] = field(factory=list)
    has_dashes: bool = False  # It says of some stat that there is none.


@define(eq=False)
class RosterRows:
    entries: list[TroopRow] = field(factory=list)
    titles: list[str] = field(factory=list)  # the rows above the headings
    remarks: list[str] = field(factory=list)
    totals: list[tuple[int, Row]] = field(factory=list)  # Each follows so many of the entries.


def sort_rows(
    sheet: Sheet, at: int, headings: Headings, roster: RosterRows, report: Report
) -> None:
    """Add a sheet, whose headings are in the row `at`, to the roster."""
    top, below = sheet.rows[at], sheet.rows[at + 1 :]
    for row in sheet.rows[:at]:
        is_title = not (_REMARK.match(row[0].text) or _RULED.fullmatch(row[0].text))
        (roster.titles if is_title else roster.remarks).append(_joined(row))
    columns = headings.columns(top, below)
    _check_repeats(columns, report)
    headed = {column.role for column in columns.values()}
    for row in below:
        if reason := _not_troops(row, top, columns):
            roster.remarks.append(_joined(row))
            roster.totals += [(len(roster.entries), row)] * (reason == _HOLDS_TOTALS)
            report.extend([row[0].warning("row-left-out", f"this row is left out, as it {reason}")])
            continue
        entry = TroopRow(row[0], sheet.name, headed)
        roster.entries.append(entry)
        for cell in row:
            if cell.column not in columns:
                message = f"`{cell.text}` is in a column that has no heading"
                advice = advise(
                    "give it one, or add ",
                    NameColumn(cell.letters, "notes"),
                    ". In CSV, a cell with a comma in it needs quotes round it",
                )
                report.extend(cell.error("no-heading", message, advice).diagnostics)
            else:
                _enter(cell, columns[cell.column], entry)


def _enter(cell: SheetCell, column: Column, entry: TroopRow) -> None:
    if is_blank(cell):
        entry.has_dashes |= bool(column.stat)
    elif column.stat:
        entry.stats.append(ListedStat(column.heading, column.stat, cell, column.unit))
    elif column.role == "gear":
        entry.gear.append(cell)
        entry.keywords += [cell] * bool(_SPECIAL_RULES.search(column.heading.text))
    elif column.role in ("notes", "new"):  # a heading such as # can name no stat
        entry.notes.append(cell.text)
    else:
        entry.cells[column.role] = cell


def _joined(row: Row) -> str:
    return ", ".join(cell.text for cell in row).lstrip("# ")


def _check_repeats(columns: dict[int, Column], report: Report) -> None:
    seen: dict[str, SheetCell] = {}
    for column in columns.values():
        meaning, cell = column.stat or column.role, column.heading
        if meaning == "new":
            message = f"it is unclear what `{cell.text}` heads, so this column is kept as notes"
            advice = advise(
                "if it is how many models there are, add ", NameColumn(cell.letters, "count")
            )
            report.extend([cell.warning("unclear-heading", message, advice)])
        elif (first := seen.setdefault(meaning, cell)) is not cell and meaning not in _MAY_REPEAT:
            message = f"both `{cell.text}` and `{first.text}` could give the {meaning}"
            advice = advise(
                "say what one of them holds, as in ", NameColumn(cell.letters, "profile or =notes")
            )
            report.extend(cell.error("ambiguous-heading", message, advice).diagnostics)


def _not_troops(row: Row, top: Row, columns: dict[int, Column]) -> str | None:
    if [key_of(cell.text) for cell in row] == [key_of(cell.text) for cell in top]:
        return "repeats the headings"
    if _REMARK.match(row[0].text):
        return "starts with #"
    roles = {cell: columns[cell.column].role for cell in row if cell.column in columns}
    names = [cell for cell, role in roles.items() if role in ("unit", "profile")]
    if any(_TOTAL.fullmatch(cell.text) for cell in row[:2]) and all(
        _TOTAL.fullmatch(cell.text) for cell in names
    ):
        return _HOLDS_TOTALS
    if all(_RULED.fullmatch(cell.text) for cell in row):
        return "is only a ruled line"
    return "holds only notes" if all(roles.get(cell) == "notes" for cell in row) else None
