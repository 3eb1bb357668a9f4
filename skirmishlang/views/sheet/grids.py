"""Rows and columns, and the game's own tables set out in them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from attrs import define

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import Entry
from skirmishlang.layers.table_rows import as_range, is_otherwise
from skirmishlang.names import clipped, spaced
from skirmishlang.program import types as t
from skirmishlang.reference.english.axes import Axes, axes_of
from skirmishlang.reference.english.steps import Instructor
from skirmishlang.reference.english.terms import unmarked
from skirmishlang.reference.values import UNKNOWN
from skirmishlang.reference.wording import filled_in
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.views.sheet.survey import Survey

_LONG_TABLE = 8
_LONGEST_FIGURE, _WIDEST_STRIP = 16, 44  # These count characters.
_ROOM_FOR_NOTES, _COLUMN = 60, 10


class GridCell(NamedTuple):
    text: str
    is_clubs: bool = False
    was: str = ""


class GridRow(NamedTuple):
    name: GridCell
    cells: tuple[GridCell, ...]
    notes: tuple[GridCell, ...] = ()
    words: str = ""


@define
class PrintedGrid:
    headings: list[GridCell]
    rows: list[GridRow]
    axes: Axes | None = None
    footnote: str = ""

    @property
    def has_notes(self) -> bool:
        return any(row.notes or row.words for row in self.rows)

    @property
    def notes_go_below(self) -> bool:
        """Beside several columns, long notes would be squeezed into many lines."""
        lengths = (len(it.words) + sum(len(note.text) + 2 for note in it.notes) for it in self.rows)
        columns = len(self.headings)
        cells = zip(*(row.cells for row in self.rows), strict=False)
        wider = sum(max(0, max(len(each.text) for each in column) - _COLUMN) for column in cells)
        names = (len(it.name.text) for it in self.rows if it.notes or it.words)
        wider += max(0, max(names, default=0) - 3 * _COLUMN)
        room = _ROOM_FOR_NOTES - _COLUMN * columns - wider
        return (columns > 1 or wider > _COLUMN) and max(lengths, default=0) > max(0, room)

    @property
    def looks(self) -> list[str]:
        """The class of each column in sheet.css. Only one of short entries is centred."""
        columns = zip(*(row.cells for row in self.rows), strict=False)
        longest = [max(len(each.text) for each in column) for column in columns]
        return ["figure" if each <= _LONGEST_FIGURE else "words" for each in longest]

    @property
    def is_strip(self) -> bool:
        """Whether it is one short column, which takes less room on its side."""
        width = sum(max(len(it.text) for it in (row.name, *row.cells)) + 2 for row in self.rows)
        width += max(map(len, self.axes or ("",)))
        is_plain = not self.headings and all(len(row.cells) == 1 for row in self.rows)
        return is_plain and width <= _WIDEST_STRIP


def merged(rows: Sequence[GridRow]) -> list[GridRow]:
    """Rows that say the same become one, under all their names."""
    alike: dict[tuple[object, ...], list[GridRow]] = {}
    for row in rows:
        alike.setdefault((row.name.is_clubs, *row[1:]), []).append(row)
    return [
        first._replace(name=first.name._replace(text=", ".join(it.name.text for it in group)))
        for group in alike.values()
        for first in group[:1]
    ]


def table_grid(survey: Survey, entry: Entry) -> PrintedGrid:
    """As it now stands, with each cell marked that differs from the game's own table."""
    tables = [each for each in entry.versions if isinstance(each, written.Table)]
    own = [each for each in tables if not survey.edition.is_clubs(each.span)]
    if not own and survey.checker.routines[entry].gives != t.VOID:
        own = [*filter(None, [survey.edition.shipped_table(tables[0])])]
    headings, rows = _texts(survey, entry, tables[-1])
    old_headings, old_rows = (
        _texts(survey, entry, own[-1]) if own[-1:] not in ([], tables[-1:]) else (headings, rows)
    )
    before = {
        (key, column): cell.text
        for key, cells in old_rows
        for column, cell in zip(old_headings or [""], cells, strict=False)
    }
    keys, found = {key for key, _ in old_rows}, []
    for key, cells in rows:
        marked = []
        for column, cell in zip(headings or [""], cells, strict=False):
            was = before.get((key, column))
            marked.append(cell if was == cell.text else GridCell(cell.text, True, was or ""))
        found.append(GridRow(GridCell(key, key not in keys), tuple(marked)))
    lines = [each for each in tables[-1].body if isinstance(each, written.Row)]
    has_names = all(isinstance(it.cells[0], ast.Name | written.Blank) for it in lines)
    found = merged(found) if has_names and len(found) > _LONG_TABLE else found
    columns = [GridCell(each, each not in old_headings) for each in headings]
    return PrintedGrid(columns, found, axes_of(survey.reckoner, entry))


def _texts(
    survey: Survey, entry: Entry, table: written.Table
) -> tuple[list[str], list[tuple[str, list[GridCell]]]]:
    voice, acts = Instructor(survey.reckoner), survey.checker.routines[entry].gives == t.VOID
    voice.cast(entry)
    lines = [each.cells for each in table.body if isinstance(each, written.Row)]
    headings = lines.pop(0)[1:] if isinstance(lines[0][0], written.Blank) else ()
    rows = [
        (_key(survey, voice, key), [_cell(survey, voice, each, acts) for each in cells])
        for key, *cells in lines
    ]
    return [_key(survey, voice, each) for each in headings], rows


def _key(survey: Survey, voice: Instructor, node: ast.Node) -> str:
    match as_range(node):
        case _ if is_otherwise(node):
            return "any other"
        case ast.Between(low=low, high=high) if isinstance(low, ast.Literal):
            return f"{unmarked(voice.value(low))}–{unmarked(voice.value(high))}"
        case written.Band(low=low, high=high) as band:
            start = low and f"{'over' if band.low_open else 'from'} {unmarked(voice.value(low))}"
            upto = ("to under" if low else "under") if band.high_open else "to" if low else "up to"
            return " ".join(filter(None, (start, high and f"{upto} {unmarked(voice.value(high))}")))
    return _cell(survey, voice, node, False).text


def _cell(survey: Survey, voice: Instructor, node: ast.Node, acts: bool) -> GridCell:
    """A value that has a name is given as its figure, but an area is known by its name."""
    if isinstance(node, written.Blank):
        return GridCell("")
    if isinstance(node, ast.Name) and not acts and not voice.variable(node):
        value, named = survey.reckoner.expression(node)
        is_worked_out = named and named[0].category in (Category.SETTING, Category.VALUE)
        if is_worked_out and value is not UNKNOWN and voice.type_of(node) != t.SHAPE:
            shown = survey.reckoner.shown(value, named[0])
            return GridCell(shown, survey.edition.is_changed(named[0]))
        survey.referred |= dict.fromkeys(named)
        return GridCell(clipped(spaced(filled_in(survey.reckoner, [node])), 1000))
    words = voice.cell(node, acts)
    survey.sentence(words)  # The rules that it names must be printed too.
    return GridCell(
        unmarked(words), not isinstance(node, ast.Say) and _rests_on_a_change(survey, node)
    )


def _rests_on_a_change(survey: Survey, node: ast.Node) -> bool:
    settings = filter(None, (survey.reckoner.setting_at(each.span) for each in ast.walk(node)))
    return any(map(survey.edition.is_changed, settings))
