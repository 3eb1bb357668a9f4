"""Finds the row of headings, and what each column holds."""

from __future__ import annotations

import re
from collections.abc import Mapping

from attrs import evolve, frozen

from skirmishlang.formats.roster.cells import Row, Sheet, SheetCell
from skirmishlang.formats.roster.values import is_blank, type_shown
from skirmishlang.formats.roster.vocabulary import Vocabulary, named, stat_key
from skirmishlang.names import key_of
from skirmishlang.program import types as t

_HEADINGS = {
    "side": "side army force faction team player",
    "unit": "unit name unit_name squad",
    "count": "count number no qty quantity models figures size unit_size how_many",
    "profile": "profile type troop_type unit_type class",
    "like": "like based_on counts_as",
    "gear": "gear weapon equipment wargear keyword special_rule",
    "position": "position at starts_at",
    "notes": "note comment remark description",
    "row_points": "row_points",
}
# These have other senses too, so they count only where no column above has that meaning.
_SECOND_CHOICES = {
    "side": "warband gang",
    "unit": "model fighter troop character warrior figure miniature model_name",
    "count": "amount num how_much model_count number_of_model no_of_model number_of_figure figs",
    "gear": "rule ability trait armament loadout kit item upgrade option",
    "row_points": "total subtotal total_point total_pts total_cost point_total unit_total",
}
_LESSER_ROLES = {word: role for role, words in _SECOND_CHOICES.items() for word in words.split()}
ROLES = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_UNIT_IN_HEADING = re.compile(r"""[\s(\[]{1,3}(?:in )?(inches|inch|in|cm|mm|["”″])[)\]]?$""", re.I)
_OF_GEAR = re.compile(r"(^|_)(equipment|wargear)(_|$)|_weapons?$")
_MOST_ROWS_ABOVE = 50


@frozen
class Column:
    heading: SheetCell
    # It is a key of `_HEADINGS`, `stat` for a stat that the rules have, or `new` for any other.
    role: str
    stat: str = ""  # This is the stat's key.
    unit: str = ""  # This is the unit of length, if the heading gives one.
    is_told: bool = False


class Headings:
    """`told` gives the user's own word on some columns, by their heading or their letter."""

    def __init__(self, vocabulary: Vocabulary, told: Mapping[str, str]) -> None:
        self.vocabulary = vocabulary
        self.told = {key_of(heading): meaning for heading, meaning in told.items()}
        self.heeded: set[str] = set()

    def meaning_of(self, heading: str) -> str | None:
        """The key of what the user says that a stat of an army list is."""
        if (key := key_of(heading)) not in self.told:
            return None
        self.heeded.add(key)
        return stat_key(self.told[key])

    def merit(self, sheet: Sheet) -> int:
        return max(map(self._merit, sheet.rows[:_MOST_ROWS_ABOVE]), default=0)

    def find(self, sheet: Sheet) -> int | None:
        """Which of the rows holds the headings."""
        merits = list(map(self._merit, sheet.rows[:_MOST_ROWS_ABOVE]))
        return merits.index(max(merits)) if any(merits) else None

    def _merit(self, row: Row) -> int:
        columns = {c.column: self._column(c, self.told.get(self._told_as(c))) for c in row}
        is_wide = len(row) > 1  # A lone `Troops` is more likely a title.
        roles = [each.role for each in (_with_lesser(columns, []) if is_wide else columns).values()]
        by_letter = [self.told.get(cell.letters.lower(), "") for cell in row]
        if not {"unit", "profile"} & {*roles, *map(key_of, by_letter)}:
            return 0
        return 1 + sum(role != "new" for role in roles)

    def columns(self, headings: Row, below: list[Row]) -> dict[int, Column]:
        cells = {cell.column: cell for cell in headings}
        titles = {key_of(cell.text) for cell in headings}
        for cell in (cell for row in below for cell in row if cell.column not in cells):
            if cell.letters.lower() in self.told:
                cells[cell.column] = evolve(cell, typed="", row=headings[0].row)
        columns = {}
        for number, cell in sorted(cells.items()):
            keys = [self._told_as(cell), *{cell.letters.lower()} - titles]
            key = next((each for each in keys if each in self.told), "")
            self.heeded.add(key)
            columns[number] = self._column(cell, self.told.get(key))
        return _with_lesser(columns, below)

    def _told_as(self, cell: SheetCell) -> str:
        """`Move (cm)` may also be called `Move`."""
        whole = key_of(cell.text)
        return whole if whole in self.told else key_of(_UNIT_IN_HEADING.sub("", cell.text))

    def _column(self, cell: SheetCell, told: str | None) -> Column:
        words, unit = told or cell.text, ""
        if found := _UNIT_IN_HEADING.search(cell.text):
            words, unit = told or cell.text[: found.start()], found[1]
        key = "count" if words == "##" else stat_key(words)
        if key in _HEADINGS:
            return Column(cell, key)
        if stat := named(key, self.vocabulary.stats):
            return Column(cell, "stat", key_of(stat.name), unit)
        if role := named(key, ROLES):
            return Column(cell, role)
        if named(re.sub(r"_?\d+$", "", key), ROLES) == "gear":
            # Gear may have numbered columns: Weapon 1, Weapon 2.
            return Column(cell, "gear")
        return Column(cell, "new", key, unit, is_told=told is not None)


def _with_lesser(columns: dict[int, Column], below: list[Row]) -> dict[int, Column]:
    found, taken = dict(columns), {each.role for each in columns.values()}
    taken |= {"unit"} if "profile" in taken else set()
    for number, column in columns.items():
        role = named(column.stat, _LESSER_ROLES) or ("gear" if _OF_GEAR.search(column.stat) else "")
        if column.role != "new" or column.is_told or not role or role in taken - {"gear"}:
            continue
        cells = [c for row in below for c in row if c.column == number and not is_blank(c)]
        words = sum(type_shown(cell) == t.TEXT for cell in cells)
        if not cells or (2 * words > len(cells)) == (role not in ("count", "row_points")):
            found[number] = Column(column.heading, role)
            taken.add(role)
    return found
