"""The tables of profiles, of weapons and gear, and of terrain."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from skirmishlang.battle.setup import blank_value
from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import GEAR, Entry
from skirmishlang.names import clipped, listed, spaced
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField
from skirmishlang.reference.expressions import value_words
from skirmishlang.reference.values import UNKNOWN, lasting_modifiers
from skirmishlang.syntax import declarations as written
from skirmishlang.views.sheet.grids import GridCell, GridRow, PrintedGrid, merged
from skirmishlang.views.sheet.survey import Survey, heading

_MOST_COLUMNS, _LONGEST_FORMULA = 6, 16
LISTS = {
    "Profiles": (Category.PROFILE,),
    "Weapons": (Category.WEAPON,),
    "Gear": (Category.GEAR, Category.KEYWORD),
    "Markers": (Category.MARKER,),
}
_IN_OWN_COLUMNS = (
    CoreField.BLOCKS_SIGHT,
    CoreField.SEE_IN_AND_OUT,
    CoreField.GIVES_COVER,
    CoreField.IMPASSABLE,
    CoreField.COST,
)


@frozen
class PrintedStat:
    value: Any
    cell: GridCell
    is_usual: bool  # The value is the stat's default.


def is_figure(field: code.Field) -> bool:
    """Whether it suits a column. A yes or no, or a list, reads better as a note."""
    return field.type != t.TRUTH and not field.type.item


def note(name: str, value: Any, cell: GridCell) -> GridCell:
    words = spaced(name)
    if name == CoreField.GEAR:
        return cell._replace(text=f"with {cell.text}")
    text = words if value is True else f"{words}: no" if value is False else f"{words} {cell.text}"
    return cell._replace(text=text, was="" if isinstance(value, bool) else cell.was)


class Stats:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.reckoner = survey, survey.reckoner
        self.shown: dict[code.Field, None] = {}  # the fields that some table has used
        self.entries = {field: entry for entry, field in survey.checker.fields.items()}

    def _value(self, formula: whole.Formula | None, field: code.Field) -> tuple[Any, str]:
        value = self.reckoner.value(formula) if formula else blank_value(field.type)
        if formula and value is UNKNOWN:
            return value, self.formula_words(formula)
        return value, "–" if value is None else self.reckoner.shown(value, field=field)

    def formula_words(self, formula: whole.Formula) -> str:
        node = self.reckoner.written.get(formula.span)
        return clipped(value_words(self.reckoner, node) if node else spaced(formula.span.text), 300)

    def stat(self, entry: Entry, field: code.Field) -> PrintedStat:
        own = self._template(entry).values.get(field)
        formula = own or field.initial
        value, text = self._value(formula, field)
        if formula and value is UNKNOWN and field.owner == "model":
            value, text = self._of_models(entry, formula)
        is_new = self.survey.edition.is_clubs(entry.name.span)
        is_clubs = not is_new and formula is not None and self.survey.is_touched(formula.span)
        is_usual = own is None or value == self._value(field.initial, field)[0]
        if own is None and self.survey.edition.is_clubs(field.span):
            is_clubs = False
        was = (
            self._was(entry, field)
            if is_clubs and own and self.survey.edition.is_clubs(own.span)
            else ""
        )
        if edit := self.survey.edition.edit_of(entry, field.name):
            is_clubs, was = True, edit.before or self._value(field.initial, field)[1]
        if field.owner == "gear" and field.modified:
            kind = self._template(entry).kind
            modified = self.reckoner.stat(field, kind)
            if modified != self.reckoner.unmodified(field, kind):
                if self.has_clubs_modifier(field):
                    is_clubs, was = True, was or text
                value, text, is_usual = modified, self.reckoner.shown(modified), False
        if field.name == CoreField.BASE and (deep := self._depth(entry)):
            text, is_usual = f"{text} × {deep}", False
        return PrintedStat(value, GridCell(text, is_clubs, "" if was == text else was), is_usual)

    def has_clubs_modifier(self, field: code.Field) -> bool:
        return any(self.survey.is_touched(each.span) for each in lasting_modifiers(field))

    def _of_models(self, entry: Entry, formula: whole.Formula) -> tuple[Any, str]:
        """A stat that is worked out for each model, if all those of a profile agree on it."""
        profile, models = self._template(entry).kind, self.survey.state.board.models
        values = [self.reckoner.value(formula, it) for it in models if it.profile is profile]
        if not values or values[0] is UNKNOWN or any(it != values[0] for it in values):
            text = self.formula_words(formula)
            return UNKNOWN, text if len(text) <= _LONGEST_FORMULA else "varies"
        return values[0], "–" if values[0] is None else self.reckoner.shown(values[0])

    def _depth(self, entry: Entry) -> str:
        field = self.survey.program.core_fields[CoreField.BASE_DEPTH]
        value, text = self._value(self._template(entry).values.get(field), field)
        return text if value else ""

    def _was(self, entry: Entry, field: code.Field) -> str:
        values = [
            self.reckoner.expression(line.value)[0]
            for version in entry.versions
            if not self.survey.edition.is_clubs(version.span)
            for line in getattr(version, "body", ())
            if isinstance(line, written.FieldValue)
            and line.name.key == self.entries[field].name.key
        ]
        if not values and field.initial and not getattr(entry.versions[0], "like", None):
            values = [self.reckoner.value(field.initial)] * (
                not self.survey.is_touched(field.initial.span)
            )
        return (
            self.reckoner.shown(values[-1], field=field)
            if values and values[-1] is not UNKNOWN
            else ""
        )

    def _template(self, entry: Entry) -> whole.Template:
        template = self.survey.checker.templates[entry]
        assert template
        return template

    def _fields(self, entries: Sequence[Entry], always: Iterable[code.Field]) -> list[code.Field]:
        given = (field for entry in entries for field in self._template(entry).values)
        by_name: dict[str, code.Field] = {}
        for field in (*always, *given):
            by_name.setdefault(field.name, field)
        by_name.pop(CoreField.BASE_DEPTH, None)
        return list(by_name.values())

    def _row(self, entry: Entry, cells: Iterable[GridCell], notes: Iterable[code.Field]) -> GridRow:
        survey, template = self.survey, self._template(entry)
        stats = ((field, self.stat(entry, field)) for field in notes)
        unusual = {field: it for field, it in stats if not it.is_usual or it.cell.is_clubs}
        self.shown |= dict.fromkeys(unusual)
        wording = survey.edition.wording(entry)
        is_stock = bool(wording) and wording[0].span.source is survey.edition.core.source
        name = clipped(spaced(entry.name.text))
        users = (
            "" if template.values or entry.category not in GEAR else survey.links_to_users(entry)
        )
        if template.parameters:
            name += f"({', '.join(spaced(each.name) for each in template.parameters)})"
        return GridRow(
            GridCell(name, survey.edition.is_clubs(entry.name.span)),
            tuple(cells),
            tuple(note(field.name, it.value, it.cell) for field, it in unusual.items()),
            "" if is_stock else survey.worded(wording) or users,
        )

    def grid(self, entries: Sequence[Entry]) -> PrintedGrid | None:
        """Of profiles, or markers, or weapons, or other gear."""
        categories = {each.category for each in entries}
        always = self.model_stats() if Category.PROFILE in categories else []
        fields = self._fields(entries, always)

        def is_common(field: code.Field) -> bool:
            having = sum(not self.stat(entry, field).is_usual for entry in entries)
            is_basic = field in always and field.initial and self._value(field.initial, field)[0]
            return bool(is_basic) or (3 * having > len(entries) and field.name != CoreField.BASE)

        columns = [each for each in fields if is_figure(each) and is_common(each)][:_MOST_COLUMNS]
        self.shown |= dict.fromkeys(columns)
        rest = [each for each in fields if each not in columns]
        rows = [self._row(it, (self._cell(it, each) for each in columns), rest) for it in entries]
        headings = [
            GridCell(heading(it.name), self.survey.edition.is_clubs(it.span)) for it in columns
        ]
        if Category.WEAPON in categories:
            rest += [each for each in self.stats_of("gear") if each not in fields]
        footnote = self._usual(rest) + self._unmodified([*columns, *rest])
        return PrintedGrid(headings, merged(rows), footnote=footnote) if rows else None

    def _usual(self, fields: Iterable[code.Field]) -> str:
        """What a row has where it says nothing, unless that is nothing."""
        usual = ((each, *self._value(each.initial, each)) for each in fields)
        notes = [
            note(field.name, value, GridCell(text)).text
            for field, value, text in usual
            if value and value is not UNKNOWN
        ]
        return f"Unless it says otherwise: {', '.join(notes)}. " if notes else ""

    def _unmodified(self, fields: Iterable[code.Field]) -> str:
        names = [spaced(it.name) for it in fields if it.owner != "gear" and lasting_modifiers(it)]
        return f"Modifiers are still to be applied to {listed(names)}." if names else ""

    def _cell(self, entry: Entry, field: code.Field) -> GridCell:
        stat = self.stat(entry, field)
        is_gear = entry.category not in (Category.PROFILE, Category.MARKER)
        # Gear leaves alone a stat of its bearer's that it does not give.
        has_none = not stat.value or (is_gear and field.owner != "gear")
        is_silent = has_none and field not in self._template(entry).values and stat.is_usual
        return GridCell("–") if is_silent else stat.cell

    def model_stats(self) -> list[code.Field]:
        """Wounds, and the stats in play that the game adds to the common core's."""
        return [self.survey.program.core_fields[CoreField.WOUNDS], *self.stats_of("model")]

    def stats_of(self, owner: str) -> list[code.Field]:
        """Those in play that the game adds to the common core's."""
        return [
            field
            for field in self.survey.program.fields[owner]
            if field.category == Category.STAT and not field.quiet
            if self.entries[field].layer is not self.survey.edition.core
            if self.entries[field] in self.survey.in_play
        ]

    def terrain(self, entries: Sequence[Entry]) -> PrintedGrid | None:
        """What each type does, from its fields. Cover is left out of a game that has none."""
        survey = self.survey
        fields = {
            field.name: field
            for field in reversed(survey.program.fields["terrain"])
            if field.name in _IN_OWN_COLUMNS
        }
        has_cover = self.entries[fields[CoreField.GIVES_COVER]] in survey.in_play
        others = [
            field
            for field in self._fields(entries, ())
            if field.name not in fields and self.entries[field] in survey.in_play
        ]
        rows = []
        for entry in entries:
            stats = {name: self.stat(entry, field) for name, field in fields.items()}
            cover = [stats[CoreField.GIVES_COVER].cell._replace(was="")] if has_cover else []
            rows.append(
                self._row(
                    entry, [_sight(stats, survey.state.has_heights), *cover, _going(stats)], others
                )
            )
        headings = ["Sight", "Cover", "Going"] if has_cover else ["Sight", "Going"]
        footnote = self._usual(others) + self._unmodified([*fields.values(), *others])
        return (
            PrintedGrid([*map(GridCell, headings)], merged(rows), None, footnote) if rows else None
        )


def _sight(stats: dict[str, PrintedStat], has_heights: bool) -> GridCell:
    blocks, inside = stats[CoreField.BLOCKS_SIGHT], stats[CoreField.SEE_IN_AND_OUT]
    text = "clear" if not blocks.value else "in and out only" if inside.value else "blocked"
    if has_heights and not blocks.value:
        text = "by height"
    return GridCell(text, blocks.cell.is_clubs or inside.cell.is_clubs)


def _going(stats: dict[str, PrintedStat]) -> GridCell:
    barred, cost = stats[CoreField.IMPASSABLE], stats[CoreField.COST]
    text = (
        "impassable" if barred.value else "free" if cost.value == 1 else f"costs ×{cost.cell.text}"
    )
    return GridCell(text, barred.cell.is_clubs or cost.cell.is_clubs)
