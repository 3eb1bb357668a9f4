"""The cells of a spreadsheet, and reading them from CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable
from typing import ClassVar

from attrs import frozen

from skirmishlang.diagnostics import SkirmishError, Source, Span, error
from skirmishlang.formats.roster.excerpts import Excerpt

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_EXCELS_TEXT = re.compile(r'="(.*)"')
SAVE_AS = "save it as CSV or as .xlsx"


@frozen
class SheetCell(Excerpt):
    column: int = 1
    sheet: str = ""  # It is empty unless the workbook has several sheets.

    is_cell: ClassVar[bool] = True

    @property
    def letters(self) -> str:
        letters, number = "", self.column
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return letters

    @property
    def name(self) -> str:
        return f"cell {self.letters}{self.row}" + (f" of {self.sheet}" if self.sheet else "")

    def _placed(self, message: str) -> str:
        return f"{self.name}: {message}"

    def _span(self) -> Span:
        return Span(self.source, self.row, self.column, self.row, self.column)


Row = list[SheetCell]  # A row holds only the cells that have something in them.


@frozen
class Sheet:
    name: str
    rows: list[Row]  # No row is empty.


def read_csv(text: str, source: Source, merit: Callable[[Sheet], int]) -> Sheet:
    """It is read with each separator, and `merit` says which reading has the best headings."""
    separators = _SEPARATORS
    if told := _SEPARATOR_LINE.match(text):
        separators, text = told[1] if told[1] in _SEPARATORS else separators, text[told.end() :]
    readings = [_cut(text, each, source) for each in separators]
    sheet, failure = max(readings, key=lambda reading: merit(reading[0]))
    if failure:
        raise failure
    return sheet


def _cut(text: str, separator: str, source: Source) -> tuple[Sheet, SkirmishError | None]:
    """The rows, as far as they can be told apart."""
    # Spaces after a closing quote are common where people type, and mean nothing.
    text = re.sub(f'" +(?=[{separator}\n]|$)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    number = 0
    try:
        for number, texts in enumerate(reader, 1):
            cells = [
                SheetCell(source, _unwrapped(t), number, column=n)
                for n, t in enumerate(texts, 1)
                if t
            ]
            for cell in cells:
                if _holds_a_row(cell, separator, len(texts)):
                    message = "a quote opens here, and takes in the rows below it"
                    return Sheet("", rows), cell.error(
                        "bad-csv", message, "close it, or take it out"
                    )
            if row := [cell for cell in cells if cell.text]:
                rows.append(row)
    except csv.Error:
        message = f"row {number + 1}: a cell that opens with a quote does not end with one"
        advice = 'close the quote; inside quotes an inch mark is doubled, as in "6"""'
        return Sheet("", rows), error("bad-csv", message, Span(source, number + 1), advice)
    return Sheet("", rows), None


def _holds_a_row(cell: SheetCell, separator: str, width: int) -> bool:
    return "\n" in cell.typed and cell.typed.count(separator) >= max(2, width - 1)


def _unwrapped(text: str) -> str:
    """Without the marks that make a spreadsheet keep something as text."""
    if found := _EXCELS_TEXT.fullmatch(text):
        return found[1].replace('""', '"')
    return text[1:] if re.match(r"'[\d=+\-@]", text) else text
