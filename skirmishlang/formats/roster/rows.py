"""Reads one row of a spreadsheet: how many, of what profile, with what."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from attrs import evolve

from skirmishlang.advice import Facility, NameColumn, advise
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import POINTS, PRICES, ListedItem, ListedSquad, ListedUnit
from skirmishlang.formats.roster.brackets import BARE, PRICE, SIZE, Brackets, amount, shape_of
from skirmishlang.formats.roster.cells import SheetCell
from skirmishlang.formats.roster.entries import TroopRow
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import MOST_OF_ONE_ITEM
from skirmishlang.formats.roster.values import type_shown, usable_text, value_in
from skirmishlang.formats.roster.vocabulary import Vocabulary, named
from skirmishlang.program import types as t
from skirmishlang.program import whole

_TIMES = (
    re.compile(r"(?P<count>\d{1,9}) ?(?:[xX] |×|x(?=[A-Z])) ?(?P<name>.+)"),
    re.compile(r"(?P<name>.+?) \(?[xX×] ?(?P<count>\d{1,9})\)?"),
)
_COUNTED = re.compile(r"(?P<count>\d{1,9}) (?P<name>.+)")
_BETWEEN_GEAR = re.compile(r"(?:[,;/+&\n]| and )(?![^(]{0,80}\))", re.IGNORECASE)
_LAST_BRACKET = re.compile(r"(?P<name>.*\S) ?(?P<bracket>[(\[](?P<inside>[^()\[\]]{1,30})[)\]])")


class RowReader:
    def __init__(self, vocabulary: Vocabulary, brackets: Brackets, report: Report) -> None:
        self._vocabulary, self._brackets, self._report = vocabulary, brackets, report

    def unit(self, entry: TroopRow) -> ListedUnit:
        """A unit of one squad, which may yet join another."""
        cells = entry.cells
        if not cells.keys() & {"unit", "profile"}:
            advice = "fill in its profile, or start the row with # to leave it out"
            raise entry.first.error("bad-row", "this row names no unit and no profile", advice)
        counts = [(cells["count"], _count_in(cells["count"]))] if "count" in cells else []
        prices = [cells["row_points"]] if "row_points" in cells else []
        points = [cost_in(each) or Fraction(value_in(each, t.NUMBER).value) for each in prices]
        names = {}
        for role in (each for each in ("unit", "profile") if each in cells):
            count, name = _counted(usable_text(cells[role]), self._vocabulary.profiles)
            counts += [(cells[role], count)] if count is not None else []
            names[role] = cells[role].saying(
                self._unbracketed(name, cells[role], entry, counts, points)
            )
        if len({count for _, count in counts}) > 1:
            (one, first), (other, second) = counts[0], counts[-1]
            message = f"this says {second}, but {one.name} says {first}"
            advice = "give the number of models once, and each unit a row of its own"
            raise other.error("ambiguous-cell", message, advice)
        squad = ListedSquad(
            names.get("profile") or names["unit"],
            counts[0][1] if counts else 1,
            [item for each in entry.gear for item in self._gear_in(each, entry)],
            entry.stats,
            like=cells.get("like"),
            is_bare=not (entry.stats or entry.has_dashes),
            is_only_a_name=len(cells) == 1 and not (counts or points or entry.gear),
        )
        if points:
            price_row(squad, points[0])
        position = _position_in(cells["position"]) if "position" in cells else ""
        is_named = "unit" in names and "profile" in entry.headed
        known = named(squad.profile.text, self._vocabulary.profiles)
        plain = squad.profile.saying(known.kind.name) if known else squad.profile
        return ListedUnit(names.get("unit", plain), [squad], is_named, position, entry.notes)

    def _unbracketed(
        self,
        name: str,
        cell: SheetCell,
        entry: TroopRow,
        counts: list[tuple[SheetCell, int | str]],
        points: list[Fraction],
    ) -> str:
        """The name without `(5 models)` or `[80 pts]`, which are added to the counts or points."""
        while not named(name, self._vocabulary.profiles) and (
            found := _LAST_BRACKET.fullmatch(name)
        ):
            inside = found["inside"].strip()
            if bare := BARE.fullmatch(found["bracket"]):
                is_priced = bool(points) or any(each.key in PRICES for each in entry.stats)
                given = [count for _, count in counts]
                meaning, number = self._meaning(bare, cell, given, is_priced), inside
            elif said := SIZE.fullmatch(inside) or PRICE.fullmatch(inside):
                meaning, number = "models" if said.re is SIZE else "points", said[1]
            else:
                break
            if meaning == "models":
                counts.append((cell, _count_in(evolve(cell, typed=number))))
            elif meaning == "points":
                points.append(amount(number))
            else:
                break
            name = found["name"]
        return name

    def _meaning(
        self, bare: re.Match[str], cell: SheetCell, counts: list[int | str], is_priced: bool
    ) -> str:
        shape, number = shape_of(bare), bare[1] or bare[2]
        if told := self._brackets.told(shape, cell):
            return told
        if amount(number) in counts or (is_priced and not counts):
            return "models"
        if counts:
            message = f"{bare[0]} is not this row's number of models, so it stays in the name"
            advice = advise("if it is points, ", Facility.BRACKETS_ARE_POINTS)
            self._report.extend([cell.warning("bracket-kept", message, advice)])
        else:
            self._brackets.ask(shape, number, cell)
        return "name"

    def _gear_in(self, cell: SheetCell, entry: TroopRow) -> Iterator[ListedItem]:
        known = self._vocabulary.gear
        category = Category.KEYWORD if cell in entry.keywords else Category.GEAR
        parts = [cell.text] if named(usable_text(cell), known) else _BETWEEN_GEAR.split(cell.typed)
        for part in filter(None, (cell.saying(each).text for each in parts)):
            count, name = _counted(part, known)
            if (count or 0) > MOST_OF_ONE_ITEM:
                advice = f"a model can have at most {MOST_OF_ONE_ITEM} of one thing"
                raise cell.error("bad-cell", f"`{part}` is not how a model takes this", advice)
            yield from [ListedItem(cell.saying(name), category)] * (1 if count is None else count)


def price_row(squad: ListedSquad, points: Fraction) -> None:
    """Give it a cost for all its models together, in place of any for each."""
    if isinstance(squad.count, str):
        message = "points cannot be shared among a number of models that is rolled"
        raise squad.profile.error("bad-cell", message, "give the points of one model in a column")
    squad.points = points / (squad.count or 1)
    own = [each for each in squad.stats if each.key == POINTS]
    squad.notes += [str(each) for each in own if cost_in(each.value) != squad.points]
    squad.stats = [each for each in squad.stats if each not in own]


def cost_in(cell: Excerpt) -> Fraction | None:
    found = PRICE.fullmatch(cell.text) or PRICE.fullmatch(f"{cell.text} points")
    return amount(found[1]) if found else None


def _position_in(cell: SheetCell) -> str:
    text = usable_text(cell)
    if re.fullmatch("(in )?reserves?", text, re.IGNORECASE):
        return "in reserve"
    inside = text.strip("() ")
    parts = re.split(" ?; ?|, ", inside) if re.search(";|, ", inside) else inside.split(",")
    if len(parts) != 2 or cell.is_number:
        advice = advise(
            "write something like (14, 20) or reserve. If this column is not for places, add ",
            NameColumn(cell.letters, "notes"),
        )
        raise cell.error("bad-cell", f"`{text}` is not a position on the board", advice)
    x, y = (value_in(evolve(cell, typed=each), t.NUMBER).text for each in parts)
    return f"at ({x}, {y})"


def _count_in(cell: SheetCell) -> int | str:
    bare = evolve(cell, typed=re.sub(r"^[xX×] ?| ?[xX×]$", "", usable_text(cell)))
    found = value_in(bare, t.DICE if type_shown(bare) == t.DICE else t.NUMBER)
    if found.type == t.DICE:
        return f"({found.text})" if " " in found.text else found.text
    if found.value < 0 or found.value.denominator != 1:
        raise cell.error("bad-cell", f"there cannot be {cell.text} models", "give a whole number")
    return int(found.value)


def _counted(text: str, known: dict[str, whole.Template]) -> tuple[int | None, str]:
    """`2x Archer` is two archers. So is `2 Archers`, but `2 Platoon` is a name."""
    if not named(text, known):
        found = next(filter(None, (each.fullmatch(text) for each in _TIMES)), None)
        if found or ((found := _COUNTED.fullmatch(text)) and named(found["name"], known)):
            return int(found["count"]), found["name"]
    return None, text
