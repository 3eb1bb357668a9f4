"""The table of settings: those that no sentence has given, and all that the club has set."""

from __future__ import annotations

from collections.abc import Iterable

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import clipped
from skirmishlang.reference.expressions import value_words
from skirmishlang.reference.values import UNKNOWN
from skirmishlang.syntax import ast
from skirmishlang.views.sheet.grids import GridCell, GridRow, PrintedGrid
from skirmishlang.views.sheet.survey import Survey, heading


def settings_grid(
    survey: Survey, entries: Iterable[Entry], with_all_worded: bool = False
) -> PrintedGrid | None:
    """Make it after all the sentences."""
    rows = []
    for entry in entries:
        is_set = any(survey.edition.is_clubs(each.span) for each in entry.versions[1:])
        is_set |= bool(survey.edition.edit_of(entry))
        is_listed = entry.category == Category.SETTING and entry.layer is not survey.edition.core
        is_worded = with_all_worded and bool(survey.edition.wording(entry))
        is_unsaid = is_worded or entry not in survey.spelt_out
        is_needed = is_listed and entry in survey.in_play and is_unsaid
        last = entry.versions[-1]
        if not (is_set or is_needed) or not hasattr(last, "value"):
            continue
        value = (
            survey.reckoner.setting(entry)
            if entry.category == Category.SETTING
            else survey.reckoner.expression(last.value)[0]
        )
        if is_set or value is not None:
            rows.append(_row(survey, entry, _text(survey, value, last.value, entry), is_set))
    return PrintedGrid([], rows) if rows else None


def _row(survey: Survey, entry: Entry, text: str, is_set: bool) -> GridRow:
    edit = survey.edition.edit_of(entry)
    was = (edit and edit.before) or ""
    own = [each for each in entry.versions if not survey.edition.is_clubs(each.span)]
    if is_set and own and isinstance(node := getattr(own[-1], "value", None), ast.Node):
        was = _text(survey, survey.reckoner.expression(node)[0], node, entry)
    name = GridCell(heading(entry.name.text), survey.edition.is_clubs(entry.name.span))
    cell = GridCell(text, is_set, "" if was == text else was)
    return GridRow(name, (cell,), words=survey.worded(survey.edition.wording(entry)))


def _text(survey: Survey, value: object, node: ast.Node, entry: Entry) -> str:
    if value is UNKNOWN:
        return clipped(value_words(survey.reckoner, node), 300)
    return survey.reckoner.shown(value, entry)
