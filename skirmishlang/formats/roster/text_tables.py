"""Finds a table in pasted text, where its cells may be parted by nothing but spaces."""

from __future__ import annotations

import re
from collections import Counter

from skirmishlang.diagnostics import Source
from skirmishlang.formats.roster.cells import Sheet, SheetCell, read_csv
from skirmishlang.formats.roster.columns import ROLES, Headings
from skirmishlang.names import key_of

_MOST_ROWS_ABOVE = 50
_NAME_HEADING = re.compile(r"\s*((unit|model) name|name|unit|model|profile|type)(?=\s)", re.I)
_VALUE = re.compile(r"[-–*]|.{0,3}\d.{0,5}")


def table_in(text: str, source: Source, headings: Headings) -> Sheet | None:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if _has_headings(lines, source, headings) or any(_is_ruled(lines, mark) for mark in "\t;|"):
        return read_csv(text, source, headings.merit)
    return _spaced(text.split("\n"), source)


def _has_headings(lines: list[str], source: Source, headings: Headings) -> bool:
    """Further down, a lone `Units` may only head a part of a list."""
    for n, line in enumerate(lines[:_MOST_ROWS_ABOVE]):
        words = [each.strip('" ') for each in re.split("[,;\t|]", line.strip("|"))]
        row = [SheetCell(source, each, column=at) for at, each in enumerate(words, 1)]
        is_first = n == 0 and (len(row) > 1 or key_of(words[0]) in ROLES)
        if headings.merit(Sheet("", [row])) > (0 if is_first else 2):
            return True
    return False


def _is_ruled(lines: list[str], mark: str) -> bool:
    widths = Counter(line.count(mark) for line in lines)
    return any(width > 1 and rows > max(2, len(lines) * 4 / 5) for width, rows in widths.items())


def _spaced(lines: list[str], source: Source) -> Sheet | None:
    """A name may be several words, and each stat after it is one."""
    heads = ((n, _NAME_HEADING.match(line)) for n, line in enumerate(lines[:_MOST_ROWS_ABOVE]))
    top, name = next(((n, found) for n, found in heads if found), (0, None))
    stats = lines[top][name.end() :].split() if name else []
    if name is None or len(stats) < 2 or re.search(r"[\d:(]", "".join(stats)):
        return None
    rows = [[line] for line in lines[:top]] + [[name[1], *stats]]
    for line in lines[top + 1 :]:
        cells = line.rsplit(maxsplit=len(stats))
        values = sum(_VALUE.fullmatch(each) is not None for each in cells[1:])
        rows.append(cells if len(cells) > len(stats) and 3 * values >= 2 * len(stats) else [line])
    if not any(len(row) > 1 for row in rows[top + 1 :]):
        return None
    table = (
        [SheetCell(source, each, n, column=at) for at, each in enumerate(row, 1)]
        for n, row in enumerate(rows, 1)
    )
    return Sheet("", [row for row in table if row[0].text])
