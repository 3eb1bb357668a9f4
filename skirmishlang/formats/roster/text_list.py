"""Reads a list that was pasted as text: which lines are units, and what their numbers mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import ListedSide, ListedUnit
from skirmishlang.formats.roster.brackets import PRICE, SHAPES, Brackets, amount
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import Quartermaster
from skirmishlang.formats.roster.text_lines import TextLine, outline
from skirmishlang.formats.roster.text_phrases import Phrases
from skirmishlang.formats.roster.text_titles import (
    SECTION,
    SIDE,
    is_about,
    models_of,
    name_of,
    side_headings,
    titles_among,
    total_of,
)
from skirmishlang.formats.roster.text_units import UnitReader
from skirmishlang.formats.roster.vocabulary import Vocabulary, named
from skirmishlang.limits import Limits
from skirmishlang.names import clipped, listed

_UPGRADE = re.compile(r"(enhancements?|upgrades?|artefacts?|relics?) ?:|\+ ?\w|\[", re.IGNORECASE)
_GEAR = re.compile(r"\d+ ?(x|with) ")
_NO_MODEL = re.compile(r"(\w+ ){0,3}(lore|formation|battalion|stratagems?|command points?)$", re.I)
_BIG_UNIT, _SMALL_ARMY = 40, 250
_LEADER = re.compile(r"(captain|boss|lord|leader|chief|hero|wizard|sergeant|general)$", re.I)
_AS_A_NAME = {"round": "{} ({})", "square": "{} [{}]", "plain": "{} {}"}


class TextReader:
    def __init__(
        self, vocabulary: Vocabulary, brackets: Brackets, stores: Quartermaster, report: Report
    ) -> None:
        self._vocabulary, self._brackets = vocabulary, brackets
        self._stores, self._report, self._phrases = stores, report, Phrases(vocabulary)

    def read(self, whole: Excerpt, limits: Limits) -> list[ListedSide]:
        lines = list(self._unfolded(outline(whole, self._phrases, limits)))
        headings, is_sure = side_headings(lines)
        if headings and not is_sure:
            message = f"{listed(clipped(each.name, 30) for each in headings)} are taken to be sides"
            advice = "if they are parts of one, put a title above them"
            self._warn(headings[0].place, "taken-as-sides", message, advice)
        starts, parts = set(headings[1:]), [list[TextLine]()]
        for line in lines:
            parts += [[]] * (line in starts)
            parts[-1].append(line)
        return [self._side(whole, each) for each in parts if each]

    def _is_profile(self, line: TextLine) -> bool:
        return named(line.name, self._vocabulary.profiles) is not None

    def _has_profile(self, line: TextLine) -> bool:
        """As `Boss with Bow`, `Hawk: Boss` and `Hawk (Boss)` have."""
        return any(
            map(self._phrases.troops, re.split(r" ?[(),] ?", f"{line.name},{line.tail}")[:2])
        )

    def _unfolded(self, lines: list[TextLine]) -> Iterator[TextLine]:
        """Units may be the bullets under a heading, a title or a subtotal."""
        for at, line in enumerate(lines):
            is_plain = line.count is None and not line.tail and not self._is_profile(line)
            is_section = is_plain and SECTION.fullmatch(line.name) is not None
            has_units = is_section and (not line.is_priced or any(e.is_priced for e in line.parts))
            if line.parts and (has_units or self._heads_units(line, lines)):
                parts, line.parts, line.is_heading = line.parts, [], True
                parts[0].follows_gap = True
                yield from (line, *self._unfolded(parts))
            else:
                is_subtotal = line.is_priced and _adds_up(line.price, lines[at + 1 : at + 50])
                line.is_heading |= is_section and (is_subtotal or not line.is_priced)
                yield line

    def _heads_units(self, line: TextLine, lines: list[TextLine]) -> bool:
        if line.count is not None or self._is_profile(line):
            return False
        if line.is_priced:
            is_alone = line is lines[0] and all(is_about(e) or not e.is_marked for e in lines[1:])
            is_title = line.parts[0].follows_gap and line.price >= _SMALL_ARMY
            are_units = is_title or all(each.is_priced for each in line.parts)
            return is_alone and len(line.parts) > 1 and are_units
        is_label = line.place.text.endswith(":") or line.name.isupper() or line is lines[0]
        has_units = any(e.is_priced or (is_label and e.is_marked) for e in line.parts)
        return has_units or bool(SIDE.fullmatch(line.name))

    def _side(self, whole: Excerpt, lines: list[TextLine]) -> ListedSide:
        lines, units = self._units(lines)
        self._drop_titles(units, lines)
        fielded = {each for each in units if each.count != 0}
        others = [each for each in lines if each not in fielded]
        stated, total = total_of(lines, units) or (None, None)
        place = stated.place if stated else whole
        side = ListedSide(place.saying(name_of(lines, units) or whole.text), stated_points=total)
        side.notes = [each.place.text for line in others for each in line.walk()]
        bought = [each for each in others if _NO_MODEL.match(each.name) and not each.is_heading]
        side.other_points = sum((each.price for each in bought), Fraction(0))
        side.stated_models = models_of(others)
        self._settle_numbers(units, stated, side)
        self._settle_upgrades(units, side)
        reader = UnitReader(self._vocabulary, self._stores, self._report)
        side.units = [unit for line in units for unit in reader.read(line) if unit.squads]
        known = {*bought, *lines[:1], stated}
        others = [
            e for e in others if not (e in known or e.is_heading or (is_about(e) and not e.stats))
        ]
        self._tell_of_notes(others if units else [])
        self._tell_of_unused(reader.unused)
        self._tell_of_sizes(reader.unsized, len(reader.unsized) < len(side.units))
        return side

    def _units(self, lines: list[TextLine]) -> tuple[list[TextLine], list[TextLine]]:
        """The lines, and which are units. One that only goes on from a unit is put under it."""
        plain = {each for each in lines if not (each.is_heading or is_about(each))}
        marked = [each for each in plain if each.is_marked and not _GEAR.match(each.place.text)]
        priced = sum(each.is_priced for each in plain)
        is_priced = 2 * priced > len(marked)
        is_a_list = any(each.is_marked or self._has_profile(each) for each in plain)
        kept, units, last = [], [], None
        for line in lines:
            goes_on, text = last is not None and not line.follows_gap, line.place.text
            is_gear = _UPGRADE.match(text) or named(line.name, self._vocabulary.gear) or line.stats
            if line not in plain and not (goes_on and line.stats):
                is_unit = goes_on = False
            elif self._is_profile(line):
                is_unit = True
            elif last and is_gear and not (line.is_priced and line.count):
                is_unit, goes_on = False, True
            elif line.is_marked:
                goes_on &= is_priced and not line.is_priced and _GEAR.match(text) is not None
                is_unit = not goes_on and not (line.count is None and _NO_MODEL.match(line.name))
            else:
                is_label = text.endswith((":", ".", "!", "?")) or text.isupper()
                is_label &= not line.parts
                is_title = line is lines[0] and not (line.parts or line.tail or " with " in text)
                is_title &= not (_LEADER.search(text) or ("(" in text and self._has_profile(line)))
                is_unit = is_a_list and not (is_priced or is_label or is_title or line.stats)
                goes_on &= not is_label
            if last and goes_on and not is_unit:
                last.parts.append(line)
                continue
            kept.append(line)
            last = line if is_unit else None
            units += [line] * is_unit
        if units and not is_priced and kept[0] in plain - {units[0]} and not kept[1].follows_gap:
            self._tell_of_title(kept[0])
        return kept, units

    def _drop_titles(self, units: list[TextLine], lines: list[TextLine]) -> None:
        for line, is_sure in titles_among(units, lines).items():
            units.remove(line)
            line.is_heading = True
            if not is_sure:
                self._tell_of_title(line)

    def _settle_numbers(
        self, units: list[TextLine], stated: TextLine | None, side: ListedSide
    ) -> None:
        in_points = bool(stated and re.search("points|pts|/", stated.place.text, re.IGNORECASE))
        for shape in SHAPES:
            if not (having := [each for each in units if shape in each.bare]):
                continue
            first = having[0]
            meaning = self._brackets.told(shape, first.place)
            if (meaning := meaning or _proved(shape, units, side, in_points)) is None:
                self._brackets.ask(shape, first.bare[shape], first.place)
            for line in having:
                number = line.bare.pop(shape)
                if meaning == "points" and line.points is None:
                    line.points = amount(number)
                elif meaning == "models" and line.count is None and number.isdecimal():
                    line.count = int(number)
                elif meaning == "models" and line.is_multiplied and number.isdecimal():
                    line.copies, line.count = line.count or 1, int(number)
                elif amount(number) != line.count:
                    line.name = _AS_A_NAME[shape].format(line.name, number)
        if side.stated_points and not (in_points or any(each.points for each in units)):
            # A bare total is of the same thing as the bare numbers above it.
            side.stated_models, side.stated_points = int(side.stated_points), None

    def _settle_upgrades(self, units: list[TextLine], side: ListedSide) -> None:
        """Most programs count an upgrade's points in its unit's. People often do not."""
        extras = {e: sum(p.cost for top in e.parts for p in top.walk()) for e in units}
        doubtful = [line for line, extra in extras.items() if extra and line.points is not None]
        doubtful += [e for e in units if PRICE.search(e.tail) and "=" not in e.place.text]
        in_all = side.other_points + sum(line.cost + extra for line, extra in extras.items())
        for line, extra in extras.items():
            if extra and (side.stated_points == in_all or line.points is None):
                line.points, line.is_each = line.cost + extra, False
        if doubtful and side.stated_points is None:
            message = f"the points of {doubtful[0].name} are taken to include those of its parts"
            advice = "if they do not, end the list with its total, as in `Total: 500 pts`"
            self._warn(doubtful[0].place, "included-points", message, advice)

    def _tell_of_title(self, line: TextLine) -> None:
        message = f"`{clipped(line.place.text, 60)}` is taken to be a title, and not a unit"
        advice = f"if it is a unit, write its number of models first: `1 {clipped(line.name, 40)}`"
        self._warn(line.place, "taken-as-title", message, advice)

    def _tell_of_notes(self, lines: list[TextLine]) -> None:
        if lines:
            texts = listed((f"`{clipped(each.place.text, 40)}`" for each in lines), most=6)
            message = f"what seems to name no unit is kept as a note: {texts}"
            advice = "to make a line a unit, start it with its number of models, as in `1 Wizard`"
            self._warn(lines[0].place, "kept-as-note", message, advice)

    def _tell_of_unused(self, unused: list[Excerpt]) -> None:
        if unused:
            texts = dict.fromkeys(f"`{clipped(e.text, 40)}` on line {e.row}" for e in unused)
            message = f"what could not be used is only kept as a note: {listed(texts, most=6)}"
            advice = "some of a unit are written `3 with Bows`, and a stat of the game `Wounds: 2`"
            self._warn(unused[0], "kept-as-note", message, advice)

    def _tell_of_sizes(self, unsized: list[ListedUnit], others_have_sizes: bool) -> None:
        """Where other units have numbers, one that has none and is no plural is a single model."""
        plural = re.compile(r"([^su]s|men|squad|team|mob|unit)$", re.IGNORECASE)
        found = [e.name for e in unsized if not others_have_sizes or plural.search(e.name.text)]
        if found:
            names = listed(dict.fromkeys(clipped(each.text, 40) for each in found), most=6)
            message = f"the list gives no number of models for {names}, so it is taken to be 1"
            advice = f"if there are more, write it first: `10 {clipped(found[0].text, 40)}`"
            self._warn(found[0], "no-count", message, advice)

    def _warn(self, place: Excerpt, code: str, message: str, advice: str) -> None:
        self._report.extend([place.warning(code, message, advice)])


def _adds_up(total: Fraction, lines: list[TextLine]) -> bool:
    """`Cavalry (80 pts)` is a unit, unless the lines after it come to as much."""
    return total in accumulate(each.price for each in lines)


def _proved(shape: str, units: list[TextLine], side: ListedSide, in_points: bool) -> str | None:
    """What the list itself shows a bare number to be."""
    numbers = {each: amount(each.bare[shape]) for each in units if shape in each.bare}
    rest = [each for each in units if each not in numbers]
    # A list may be a little off its total, but no army has a model for each of its points.
    points = side.other_points + sum(numbers.values()) + sum(each.cost for each in rest)
    is_priced = any(each.points is not None for each in numbers)
    total = side.stated_points if in_points and not is_priced else None
    if total and 10 * abs(points - total) <= total:
        return "points"
    if side.stated_models == sum(numbers.values()) + sum(each.count or 1 for each in rest):
        return "models"
    if is_priced:
        return "models"
    # `2x Spearmen (10)` may be two units of ten.
    counts = [(each.count, number, each.is_multiplied) for each, number in numbers.items()]
    if any(count not in (None, n) and not (times and n <= _BIG_UNIT) for count, n, times in counts):
        return "points"
    return "models" if all(count == number for count, number, _ in counts) else None
