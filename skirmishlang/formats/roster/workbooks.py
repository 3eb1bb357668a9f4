"""Reads the cells of an .xlsx workbook, which may be far bigger than it looks."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from attrs import evolve

from skirmishlang.advice import ByCommand, advise
from skirmishlang.diagnostics import Fault, Source
from skirmishlang.formats.archives import open_zip, read_entry
from skirmishlang.formats.roster.cells import SAVE_AS, Sheet, SheetCell
from skirmishlang.limits import Limits

_SHEET_TAG = re.compile(rb"<(?:\w+:)?sheet\s")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")
_MOST_REREAD = 8  # times `source_bytes`, if every sheet were the biggest part
_A_DATE = "the spreadsheet has turned this into a date or a time"


def read_workbook(data: bytes, source: Source, limits: Limits) -> list[Sheet]:
    try:
        from openpyxl.reader.excel import ExcelReader
    except ImportError:
        advice = advise(
            "save it as CSV", ByCommand(', or install that with: pip install "skirmishlang[xlsx]"')
        )
        raise Fault("no-xlsx", "reading a workbook needs the extra `xlsx`", advice) from None
    try:
        parts = _text_parts(data, limits)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of features that have no bearing on the values
            values, formulas = (
                ExcelReader(_zipped(parts), read_only=True, data_only=each, keep_links=False)
                for each in (True, False)
            )
            values.read()
            formulas.read()
            sheets = values.parser.find_sheets()
            xml = {str(sheet.name): parts.get(link.target, b"") for sheet, link in sheets}
            reader = _Reader(source, limits, xml, several=len(values.wb.worksheets) > 1)
            return list(map(reader.sheet, values.wb.worksheets, formulas.wb.worksheets))
    except Fault:
        raise
    except Exception:  # openpyxl has no error of its own for a bad file
        raise Fault("not-a-roster", "this is damaged, or not an .xlsx workbook", SAVE_AS) from None


def _text_parts(data: bytes, limits: Limits) -> dict[str, bytes]:
    """Its XML. Pictures and the like are left unread."""
    archive = open_zip(data, limits)
    entries = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    too_big = limits.exceeded(
        "source_bytes", "this workbook is too big", "Save the roster by itself, or as CSV."
    )
    if sum(each.file_size for each in entries) > limits.source_bytes:
        raise too_big
    parts = {each.filename: read_entry(archive, each) for each in entries}
    sheets = sum(len(_SHEET_TAG.findall(part)) for part in parts.values())
    if sheets * max(map(len, parts.values())) > _MOST_REREAD * limits.source_bytes:
        raise too_big
    return parts


def _zipped(parts: dict[str, bytes]) -> io.BytesIO:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer


class _Reader:
    def __init__(self, source: Source, limits: Limits, xml: dict[str, bytes], several: bool):
        """`xml` is that of each sheet, by its title."""
        self.source, self.limits, self.xml, self.several = source, limits, xml, several
        self.visited = 0

    def sheet(self, values: Any, formulas: Any) -> Sheet:
        blank = SheetCell(self.source, sheet=values.title if self.several else "")
        cells = {}
        for found in self._cells(formulas):
            if found.data_type == "f":
                problem = "this formula has not been worked out; open the workbook and save it"
                cells[found.row, found.column] = evolve(blank, typed="=", problem=problem)
        for found in self._cells(values):
            if found.value is not None:
                cells[found.row, found.column] = _filled(blank, found)
            elif found.data_type == "str":  # a formula whose result is no text at all
                cells.pop((found.row, found.column), None)
        # openpyxl would make an object for each cell of a merged range, however vast.
        self._spread_merged(cells, self.xml[values.title])
        rows: dict[int, list[SheetCell]] = {}
        for (row, column), cell in sorted(cells.items()):
            if cell.text:
                rows.setdefault(row, []).append(evolve(cell, row=row, column=column))
        return Sheet(values.title, list(rows.values()))

    def _cells(self, sheet: Any) -> Iterator[Any]:
        sheet.reset_dimensions()  # what a sheet says of its own size is often wrong
        for row in sheet.iter_rows():
            self._visit(1 + len(row))
            yield from (cell for cell in row if hasattr(cell, "row"))

    def _spread_merged(self, cells: dict[tuple[int, int], SheetCell], xml: bytes) -> None:
        """A cell that is merged down the page speaks for each of its rows."""
        from openpyxl.utils import column_index_from_string

        used = {row for row, _ in cells}
        for letters, top, bottom in _MERGED.findall(xml):
            column, rows = (
                column_index_from_string(letters.decode()),
                range(int(top), int(bottom) + 1),
            )
            self._visit(len(rows))
            if cell := cells.get((rows.start, column)):
                cells |= {(row, column): cell for row in rows if row in used}

    def _visit(self, cells: int) -> None:
        self.visited += cells
        if self.visited > self.limits.list_items:
            advice = "Delete the rows and columns beyond the roster, or save it as CSV."
            raise self.limits.exceeded("list_items", "this workbook has too many cells", advice)


def _filled(blank: SheetCell, found: Any) -> SheetCell:
    value = found.value
    if isinstance(value, bool):
        return evolve(blank, typed="yes" if value else "no")
    if isinstance(value, int | float):
        return evolve(blank, typed=f"{value:.15g}" + _unit_shown(found), is_number=True)
    if not isinstance(value, str):
        return evolve(blank, typed=str(value), problem=f"{_A_DATE}; type it again after a '")
    return evolve(blank, typed=re.sub("_x000[9AD]_", "\n", value))


def _unit_shown(found: Any) -> str:
    """A number may be formatted to show as 15cm or 4+, and that is what its author reads."""
    shown = re.search(r'(?:\\(["+])|"\s*(cm|mm|in|\+)"|(\+))$', found.number_format or "")
    return "".join(filter(None, shown.groups())) if shown else ""
