"""Reads a list that was pasted as text: which lines are units, and which are titles and totals."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import ListedSide
from skirmishlang.formats.roster.brackets import SHAPES, Brackets, amount
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import Quartermaster
from skirmishlang.formats.roster.text_lines import TextLine, outline
from skirmishlang.formats.roster.text_units import UnitReader
from skirmishlang.formats.roster.vocabulary import Vocabulary, named
from skirmishlang.limits import Limits
from skirmishlang.names import clipped, counted, listed

_TOTAL = re.compile(
    r"(grand |army |list )?total( army| list)?( points| pts| cost)?|points( total)?|sum", re.I
)
_SUBTOTAL = re.compile(r".*\b((sub-?)?total|limit|battle size|game size)\b.*", re.IGNORECASE)
_SIDE = re.compile("side|player", re.IGNORECASE)
_TITLE = re.compile("(list|army|roster|warband) name|army|warband", re.IGNORECASE)
_ABOUT = re.compile(
    r"(created|exported|generated|made) (with|by|using)\b|\[?https?:|(drops|wounds|auxiliaries|allies"
    r"|faction|allegiance|detachments?|date|notes?|app|data|number of \w+|models|units) ?:"
    r"|(general's )?regiment( \d+)?:?$|general's handbook|attached units?( \d+)?$",
    re.IGNORECASE,
)
_UPGRADE = re.compile(r"(enhancements?|upgrades?|artefacts?|relics?) ?:|\+ ?\w", re.IGNORECASE)
_NO_MODEL = re.compile(r".*\b(lore|formation|battalion|stratagems?|command points?)\b", re.I)
_SECTIONS = re.compile(
    r"(characters?|heroes|henchmen|leaders?|lords?|hq|troops|core|special|rare|elites?|battleline"
    r"|fast attack|heavy support|units|allies|infantry|cavalry|artillery|vehicles)( units)?",
    re.IGNORECASE,
)


class TextReader:
    def __init__(
        self, vocabulary: Vocabulary, brackets: Brackets, stores: Quartermaster, report: Report
    ) -> None:
        self._vocabulary, self._brackets, self._report = vocabulary, brackets, report
        self._stores = stores

    def read(self, whole: Excerpt, limits: Limits) -> list[ListedSide]:
        """A line such as `Side: Red` starts a side."""
        parts: list[list[TextLine]] = [[]]
        for line in self._unfolded(outline(whole, limits)):
            if _SIDE.fullmatch(line.name) and any(_SIDE.fullmatch(each.name) for each in parts[-1]):
                parts.append([])
            parts[-1].append(line)
        return [self._side(whole, each) for each in parts]

    def _unfolded(self, lines: list[TextLine]) -> Iterator[TextLine]:
        """Units may be the bullets under a heading, a title or a subtotal."""
        for line in lines:
            marked = [each for each in line.parts if _is_marked(each)]
            is_plain = not (_is_marked(line) or named(line.name, self._vocabulary.profiles))
            is_label = line.place.text.endswith(":") or line.name.isupper() or line is lines[0]
            is_priced = any(_is_priced(each) for each in marked)
            heads = is_plain and (is_priced or (marked and is_label) or _SIDE.fullmatch(line.name))
            is_section = line.count is None and not line.tail and _SECTIONS.fullmatch(line.name)
            costs = [each.points for each in line.parts]
            sums_up = (
                len(costs) > 1 and None not in costs and line is lines[0] and line.count is None
            )
            if line.parts and (
                heads or is_section or (sums_up and not any(map(_is_marked, lines[1:])))
            ):
                parts, line.parts, line.is_heading = line.parts, [], True
                parts[0].follows_gap = True
                yield from (line, *self._unfolded(parts))
            else:
                line.is_heading |= bool(
                    is_section and not line.bare and not named(line.name, self._vocabulary.profiles)
                )
                yield line

    def _side(self, whole: Excerpt, lines: list[TextLine]) -> ListedSide:
        side = ListedSide(whole)
        units, others = self._units(lines)
        stated = self._title_and_total(side, lines, units, others)
        extras = [e for e in others if e.points and not e.is_heading and _NO_MODEL.match(e.name)]
        side.other_points = sum((each.points or 0 for each in extras), Fraction(0))
        self._settle_numbers(units, stated, side)
        self._settle_upgrades(units, side)
        reader = UnitReader(self._vocabulary, self._stores)
        side.units = [unit for unit in map(reader.read, units) if unit.squads]
        others += [each for each in units if each.count == 0]
        others.sort(key=lambda each: each.place.row)
        side.notes = [each.place.text for line in others for each in line.walk()]
        doubtful = [
            e for e in others if not (e.is_heading or e is stated or e is lines[0] or _is_about(e))
        ]
        if doubtful and units:
            texts = listed((f"`{clipped(each.place.text, 40)}`" for each in doubtful), most=6)
            message = f"{counted(len(doubtful), 'line')} that {'name' if doubtful[1:] else 'names'} no unit can only be kept as a note: {texts}"
            advice = "if one is a unit, start it with its number of models, as in `1 Wizard`"
            self._warn(doubtful[0].place, "kept-as-note", message, advice)
        has_sizes = len(reader.unsized) < len(side.units)
        unsized = [
            e.name
            for e in reader.unsized
            if not has_sizes or re.search("([^su]s|men)$", e.name.text)
        ]
        if unsized:
            names = listed(dict.fromkeys(clipped(each.text, 40) for each in unsized), most=6)
            message = f"the list does not say how many models are in {names}, so each has one"
            self._warn(
                unsized[0],
                "no-count",
                message,
                f"if there are more, write `10 {clipped(unsized[0].text, 40)}`",
            )
        return side

    def _units(self, lines: list[TextLine]) -> tuple[list[TextLine], list[TextLine]]:
        """The lines of units, and the others. One that only goes on from a unit is put under it."""
        plain = [each for each in lines if not (each.is_heading or _is_about(each))]
        is_priced = 2 * sum(map(_is_priced, plain)) >= sum(map(_is_marked, plain)) + 1
        is_a_list = any(_is_marked(e) or named(e.name, self._vocabulary.profiles) for e in plain)
        units, others, last, candidates = list[TextLine](), [], None, set(plain)
        for line in lines:
            goes_on = last is not None and not line.follows_gap
            is_known = named(line.name, self._vocabulary.profiles)
            is_upgrade = _UPGRADE.match(line.place.text) or named(line.name, self._vocabulary.gear)
            if line not in candidates or not re.search(r"[^\W\d_]", line.name):
                is_unit = goes_on = False
            elif last and is_upgrade and not is_known:
                is_unit, goes_on = False, True
            elif _is_marked(line) or is_known:
                is_gear = (
                    is_priced
                    and goes_on
                    and not _is_priced(line)
                    and re.match(r"\d+ ?(x|with) ", line.place.text)
                )
                is_unit = not (is_gear and not is_known) and not (
                    line.count is None and _NO_MODEL.match(line.name)
                )
            else:
                is_label = line.place.text.endswith((":", ".")) or line.name.isupper()
                is_title = line is lines[0] and not (
                    line.parts or line.tail or " with " in line.name
                )
                is_unit = is_a_list and not (is_priced or is_label or is_title)
                goes_on &= not is_label
            if is_unit:
                units.append(last := line)
            elif last and (
                goes_on or (line in candidates and re.match(r"\[.*\] \w+\(", line.place.text))
            ):
                last.parts.append(line)
            else:
                others.append(line)
                last = None
        return units, others

    def _title_and_total(
        self, side: ListedSide, lines: list[TextLine], units: list[TextLine], others: list[TextLine]
    ) -> TextLine | None:
        """Names the side, and gives the line with its total. A title can look like a unit."""
        leading = []
        for line in units[:-1]:
            if line.count is not None or not _is_priced(line) or any(map(_is_marked, line.parts)):
                break
            leading.append(line)
        for line in reversed(leading[:3]):
            later = units[units.index(line) + 1 :]
            costs, own = [_price(each) for each in later], _price(line)
            stands_apart = later[0].follows_gap or later[0].place.row > line.place.row + 1
            is_near = own >= sum(costs) or (
                line is lines[0] and own > max(costs) and 4 * own > 3 * sum(costs)
            )
            if (own == sum(costs) and later[1:]) or (
                stands_apart and is_near and not line.tail and (line is lines[0] or not line.parts)
            ):
                units.remove(line)
                others.append(line)
                line.is_heading = True
        first = lines[0] if lines and lines[0] in others else None
        given = (e.tail for pattern in (_SIDE, _TITLE) for e in others if pattern.fullmatch(e.name))
        faction = (e.tail for e in others if re.match("faction|allegiance", e.name, re.IGNORECASE))
        is_title = first and not (
            _is_about(first) or _SECTIONS.fullmatch(first.name) or ": " in first.place.text
        )
        own_name = [_title_of(first)] if first and is_title else []
        side.name = side.name.saying(
            next(filter(None, (*given, *own_name, *faction)), side.name.text)
        )
        totals = [
            e for e in others if _TOTAL.fullmatch(e.name) and (_is_priced(e) or "/" in e.tail)
        ]
        totals += [e for e in others[-1:] if not e.name.strip("0123456789,. ") and e is lines[-1]]
        stated = (
            totals[-1] if totals else first if first and is_title and _is_priced(first) else None
        )
        if stated and (
            found := re.search(r"\d[\d,.]{0,8}\d|\d", stated.tail or stated.name or "0")
        ):
            digits = re.sub(r"[,.](?!\d{3}$)\d*|[,.]", "", found[0])
            side.stated_points = _price(stated) if _is_priced(stated) else Fraction(digits)
        elif stated:
            side.stated_points = _price(stated)
        side.stated_models = next(
            (e.count for e in totals[-1:] if e.count and e.name[:1].isalpha()), None
        )
        return stated

    def _settle_numbers(
        self, units: list[TextLine], stated: TextLine | None, side: ListedSide
    ) -> None:
        in_points = bool(stated and (stated.points or re.search("points|pts", stated.name, re.I)))
        for shape in SHAPES:
            if not (having := [each for each in units if shape in each.bare]):
                continue
            meaning = self._brackets.told(shape, having[0].place) or _proved(
                shape, having, units, side, in_points
            )
            if meaning is None:
                self._brackets.ask(shape, having[0].bare[shape], having[0].place)
                side.stated_points = None
            for line in having:
                number = line.bare.pop(shape)
                if meaning == "points" and line.points is None:
                    line.points = amount(number)
                elif meaning == "models" and line.count is None and number.isdecimal():
                    line.count = int(number)
                elif amount(number) != line.count:
                    line.name += {"round": " ({})", "square": " [{}]", "plain": " {}"}[
                        shape
                    ].format(number)
                    line.name = line.name.strip()
        if stated and stated.points is None and not any(each.points for each in units):
            # A bare total is of the same thing as the bare numbers above it.
            is_models = side.stated_points == sum(each.count or 1 for each in units)
            side.stated_points = None if is_models else side.stated_points

    def _settle_upgrades(self, units: list[TextLine], side: ListedSide) -> None:
        """Most programs count an upgrade's points in its unit's. People often do not."""
        extras = {e: sum(p.points or 0 for top in e.parts for p in top.walk()) for e in units}
        total = side.other_points + sum(map(_cost, units))
        total += sum(extra for line, extra in extras.items() if line.points is None)
        doubtful = [line for line, extra in extras.items() if extra and line.points is not None]
        are_apart = side.stated_points == total + sum(extras[each] for each in doubtful)
        for line, extra in extras.items():
            if extra and (are_apart or line.points is None):
                line.points, line.is_each = _cost(line) + extra, False
        if doubtful and side.stated_points is None:
            message = (
                f"the points of {doubtful[0].name} are taken to include those on the lines under it"
            )
            self._warn(
                doubtful[0].place,
                "included-points",
                message,
                "if not, end the list with its total, as in `Total: 500 pts`",
            )

    def _warn(self, place: Excerpt, code: str, message: str, advice: str) -> None:
        self._report.extend([place.warning(code, message, advice)])


def _proved(
    shape: str, having: list[TextLine], units: list[TextLine], side: ListedSide, in_points: bool
) -> str | None:
    """What the list itself shows a bare number to be."""
    numbers = [amount(each.bare[shape]) for each in having]
    is_priced = any(each.points is not None for each in having)
    is_counted = any(e.count not in (None, n) for e, n in zip(having, numbers, strict=True))
    if is_priced != is_counted:
        return "models" if is_priced else "points"
    if is_priced:
        return "name"
    if all(each.count is not None for each in having):
        return "models"
    total = side.other_points + sum(numbers) + sum(map(_cost, units))
    # A list may be a little short of its limit. No unit has a model for each of its points.
    if (
        side.stated_points
        and abs(total - side.stated_points) * 10 <= side.stated_points
        and in_points
    ):
        return "points"
    return (
        "models"
        if side.stated_models == sum(numbers) + sum(e.count or 1 for e in units if e not in having)
        else None
    )


def _title_of(line: TextLine) -> str:
    words = line.place.text
    return (
        re.split(r" ?[(\[]| [-–—]? ?\d[\d,./ ]*(?:pts|points)", words, flags=re.IGNORECASE)[
            0
        ].strip(" :-–—")
        or line.name
    )


def _is_priced(line: TextLine) -> bool:
    return line.points is not None or bool(line.bare)


def _is_marked(line: TextLine) -> bool:
    return _is_priced(line) or line.count is not None


def _is_about(line: TextLine) -> bool:
    """Whether it speaks of the list as a whole."""
    is_label = any(each.fullmatch(line.name) for each in (_TOTAL, _SUBTOTAL))
    names = line.tail and any(each.fullmatch(line.name) for each in (_SIDE, _TITLE))
    is_section = line.name.isupper() and not (_is_marked(line) or line.parts)
    return bool(is_label or names or is_section or _ABOUT.match(line.place.text))


def _cost(line: TextLine) -> Fraction:
    return (line.points or Fraction(0)) * ((line.count or 1) if line.is_each else 1)


def _price(line: TextLine) -> Fraction:
    """Its points, or else the bare number that may be those."""
    return (
        _cost(line)
        if line.points is not None
        else max(map(amount, line.bare.values()), default=Fraction(0))
    )
