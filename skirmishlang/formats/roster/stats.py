"""The stats of a list: which of the game's each is, of what type, and in what unit."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from attrs import Factory, define, evolve, frozen

from skirmishlang.diagnostics import Report, SkirmishError
from skirmishlang.formats.roster.army import POINTS, PRICES, ListedStat
from skirmishlang.formats.roster.brackets import PRICE
from skirmishlang.formats.roster.columns import ROLES, Headings
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.values import CellValue, is_blank, type_shown, value_in
from skirmishlang.formats.roster.vocabulary import named
from skirmishlang.names import key_of
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField

_LONGEST_VALUE = 60  # Longer text is a rule in words.
_IN_OTHER_UNITS = re.compile(r"\d ?([cm]m|ft)|\d'$", re.IGNORECASE)


@frozen(eq=False)
class StatColumn:
    name: str
    type: t.Type
    heading: Excerpt
    field: code.Field | None  # It is None if the rules have no such stat.

    @property
    def owner(self) -> str:
        return self.field.owner if self.field else "model"


Values = dict[StatColumn, tuple[Excerpt, CellValue]]


@define
class StatLine:
    values: Values = Factory(dict)
    notes: list[str] = Factory(list)  # These could not be read as values.


class StatTable:
    """All the stats of models, or with `of_gear` all those of gear."""

    def __init__(
        self, stats: Iterable[ListedStat], of_gear: bool, headings: Headings, report: Report
    ) -> None:
        self._headings, self._vocabulary, self._report = headings, headings.vocabulary, report
        self.of_gear = of_gear
        self.known = self._vocabulary.gear_stats if of_gear else self._vocabulary.stats
        self._units: dict[Excerpt, str] = {}
        self._unread: dict[str, ListedStat] = {}
        self._signed: set[str] = set()  # In these stats, +2 is a value and not a bonus to one.
        by_key: dict[str, list[ListedStat]] = defaultdict(list)
        for stat in dict.fromkeys(stats):
            if (key := self._key(stat)) and not is_blank(stat.value):
                by_key[key].append(stat)
        self.columns = {key: self._column(key, found) for key, found in by_key.items()}

    def _key(self, stat: ListedStat) -> str:
        """It is empty for what is no stat, but a note."""
        if stat.heading.is_cell:
            return stat.key
        key = self._headings.meaning_of(stat.heading.text) or stat.key
        field = named(key, self.known)
        if field and key == POINTS and (field.owner, field.type) != ("model", t.NUMBER):
            return f"list_{key}"
        if field and field.owner != "side" and (len(key) > 2 or key in self.known):
            return key_of(field.name)
        is_prose = named(key, ROLES) == "notes" or len(stat.value.text) > _LONGEST_VALUE
        return "" if is_prose else f"list_{key}" if key in self.known else key

    def _column(self, key: str, stats: list[ListedStat]) -> StatColumn:
        if not any(re.fullmatch(r"[1-9]\d*", each.value.text) for each in stats):
            self._signed.add(key)
        field, cells = self.known.get(key), [self._plain(each) for each in stats]
        shown = [t.TEXT if self._is_code(key, each) else type_shown(each) for each in cells]
        kind = field.type if field else _likely_type(shown, stats[0])
        under: dict[Excerpt, list[tuple[ListedStat, t.Type]]] = defaultdict(list)
        for stat, each in zip(stats, shown, strict=True):
            under[stat.heading].append((stat, each))
        for heading, found in under.items() if kind in (t.LENGTH, t.LENGTH_DICE) else ():
            self._settle_unit(heading, found)
        name = field.name if field else key
        twin = self._vocabulary.gear_stats.get(key)
        if not (field or self.of_gear) and twin and not twin.is_own:
            name = f"model_{key}"  # Under the same name, it would take the value of its weapon.
        return StatColumn(name, kind, stats[0].heading, field)

    def _settle_unit(self, heading: Excerpt, found: list[tuple[ListedStat, t.Type]]) -> None:
        if any(_IN_OTHER_UNITS.search(stat.value.text) for stat, _ in found):
            return
        self._units[heading] = '"'
        bare = (s.value for s, shown in found if shown in (t.NUMBER, t.DICE) and not s.unit)
        if (cell := next(bare, None)) is None:
            return
        message = f"{heading.text} {cell.text} has no unit, so it is taken to be in inches"
        advice = None
        if cell.is_cell:
            message = f"{cell.text} has no unit, so this column is taken to be in inches"
            advice = f"to say which, head it `{heading.text} (in)` or `(cm)`"
        self._report.extend([cell.warning("no-unit", message, advice)])

    def _plain(self, stat: ListedStat) -> Excerpt:
        """A cost of `25 pts` is 25."""
        found = stat.key in PRICES and PRICE.fullmatch(stat.value.text)
        return stat.value.saying(found[1]) if found else stat.value

    def _is_code(self, key: str, cell: Excerpt) -> bool:
        """In an army list, damage of 3/4 is no fraction, and a strength of +2 is not 2."""
        is_bonus = cell.text.startswith("+") and key not in self._signed
        return not (cell.is_cell or cell.is_number) and (is_bonus or "/" in cell.text)

    def read(self, stats: Iterable[ListedStat]) -> StatLine:
        line = StatLine()
        for stat in (each for each in stats if each.value.text and not is_blank(each.value)):
            column = self.columns.get(key := self._key(stat))
            if column is None or column in line.values:
                line.notes.append(str(stat))
                continue
            try:
                line.values[column] = stat.value, self._value(key, column, stat)
            except SkirmishError as failure:
                line.notes.append(str(stat))
                self._give_up(stat, column, failure)
        return line

    def _value(self, key: str, column: StatColumn, stat: ListedStat) -> CellValue:
        cell, unit = self._plain(stat), stat.unit or self._units.get(stat.heading, "")
        sizes = re.split(r"\s*[xX×]\s*", cell.text)
        if column.name == CoreField.BASE and len(sizes) == 2:
            # In `25 x 50mm` the last unit serves for both.
            unit = re.sub(r"^[\d.,\s]+", "", sizes[1]) or unit
            across, deep = (value_in(evolve(cell, typed=each), t.LENGTH, unit) for each in sizes)
            return CellValue(t.LENGTH, f"{across.text} x {deep.text}", (across.value, deep.value))
        if column.type != t.TEXT and self._is_code(key, cell):
            raise cell.error("bad-cell", f"`{cell.text}` is not {column.type.noun}")
        found = value_in(cell, column.type, unit)
        is_vital = column.field and column.name in (CoreField.WOUNDS, CoreField.BASE)
        if is_vital and not cell.is_cell and found.value <= 0:
            raise cell.error("bad-cell", f"{column.name} cannot be {cell.text}")
        return found

    def _give_up(self, stat: ListedStat, column: StatColumn, failure: SkirmishError) -> None:
        found, matters = failure.diagnostics[0], self._vocabulary.is_used(column.field)
        if not stat.value.is_cell:
            self._unread.setdefault(str(stat), stat)
        elif matters:
            self._report.extend([found])
        else:
            message = f"{found.message}, so it is kept as a note"
            self._report.extend(
                [evolve(found, code="kept-as-note", message=message, severity="warning")]
            )

    def unread(self) -> Iterator[tuple[ListedStat, StatColumn]]:
        """The values of an army list that had to be kept as notes."""
        return ((each, self.columns[self._key(each)]) for each in self._unread.values())


def _likely_type(shown: list[t.Type], first: ListedStat) -> t.Type:
    """That of most cells. A cell that does not fit it will be told of."""
    counts = Counter(shown)
    # Half the weapons in an army list may have a range of `Melee`.
    if counts[t.TEXT] > len(shown) * (1 / 2 if first.value.is_cell else 4 / 5):
        return t.TEXT
    del counts[t.TEXT]
    if first.unit:
        return t.LENGTH_DICE if counts[t.DICE] or counts[t.LENGTH_DICE] else t.LENGTH
    for fuller in (t.TARGET, t.LENGTH):  # 4 among 4+ and 5+ is 4+
        if counts[fuller]:
            counts[fuller] += counts.pop(t.NUMBER, 0)
    for plain, dice in ((t.NUMBER, t.DICE), (t.LENGTH, t.LENGTH_DICE)):  # 2 among d3 and d6
        if counts[dice]:
            counts[dice] += counts.pop(plain, 0)
    return counts.most_common(1)[0][0]
