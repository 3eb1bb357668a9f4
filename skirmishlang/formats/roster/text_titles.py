"""What a list in text says of itself: its title, its total, and the headings of its parts."""

from __future__ import annotations

import re
from fractions import Fraction

from skirmishlang.formats.roster.brackets import NUMBER, amount
from skirmishlang.formats.roster.text_lines import TextLine

SIDE = re.compile("side|player", re.IGNORECASE)
SECTION = re.compile(
    r"(characters?|heroes|henchmen|leaders?|lords|hq|troops|core|special|rare|elites?|battleline"
    r"|fast attack|heavy support|units|allies|infantry|cavalry|artillery|vehicles|other"
    r"|allied|dedicated transports?|behemoths?|(faction )?terrain)( units| datasheets)?",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"(grand |army |list )?total( army| list)?( points| pts| cost)?|points( total)?|sum", re.I
)
_SUBTOTAL = re.compile(r".*\b((sub-?)?total|limit|battle size|game size)\b.*", re.IGNORECASE)
_TITLE = re.compile("(list|army|roster|warband) name|army|warband", re.IGNORECASE)
_FACTION = re.compile("(army )?faction( keyword)?|allegiance", re.IGNORECASE)
_ABOUT = re.compile(
    r"(created|exported|generated|made) (with|by|using)\b|\[?https?:|\d+ drops?$"
    r"|(drops|wounds|auxiliaries|allies|detachments?|date|app|data|number of \w+|models|units) ?:"
    r"|(general.s )?regiment( \d+)?:?$|general.s handbook|attached units?( \d+)?$",
    re.IGNORECASE,
)
_OUT_OF = re.compile(rf"({NUMBER}) ?/ ?{NUMBER}")
_ROUND_LIMIT = 250
_LONGEST_TITLE = 7  # words


def is_about(line: TextLine) -> bool:
    """Whether it speaks of the list as a whole."""
    is_total = _TOTAL.fullmatch(line.name) or _SUBTOTAL.fullmatch(line.name)
    names = line.tail and any(each.fullmatch(line.name) for each in (SIDE, _TITLE, _FACTION))
    is_a_number = not re.search(r"[^\W\d_]", line.name)
    return bool(is_total or names or is_a_number or _ABOUT.match(line.place.text))


def total_of(lines: list[TextLine], units: list[TextLine]) -> tuple[TextLine, Fraction] | None:
    """The line that gives the total, which may be the title."""
    others = set(lines) - set(units)
    found = [each for each in lines if each in others and _TOTAL.fullmatch(each.name)]
    found += [each for each in lines[-1:] if not re.search(r"[^\W\d_]", each.name)]
    for line in (*reversed(found), *filter(None, [_title_line(lines, units)])):
        if line.is_priced:
            return line, line.price
        if line in found and (number := re.match(NUMBER, line.tail or line.name)):
            return line, amount(number[0])
    return None


def side_headings(lines: list[TextLine]) -> tuple[list[TextLine], bool]:
    """The lines that start sides, and whether that is sure. `Red:` and `Blue:` may do so."""
    if named := [each for each in lines if SIDE.fullmatch(each.name) and each.tail]:
        return named, True
    armies = [each for each in lines if _TITLE.fullmatch(each.name) and each.tail]
    if len({each.name for each in armies}) == 1:
        return armies, True
    labels = [e for e in lines if e.place.text.endswith(":") and not (e.is_marked or e.parts)]
    is_doubtful = any(SECTION.match(e.name) or is_about(e) or e.name.count(" ") > 2 for e in labels)
    return labels if labels[1:] and labels[0] is lines[0] and not is_doubtful else [], False


def models_of(lines: list[TextLine]) -> int | None:
    """As in `Total: 15 models`."""
    return next((e.count for e in reversed(lines) if e.count and _TOTAL.fullmatch(e.name)), None)


def name_of(lines: list[TextLine], units: list[TextLine]) -> str:
    def given(label: re.Pattern[str]) -> str:
        return next((each.tail for each in lines if label.fullmatch(each.name)), "")

    title = _title_line(lines, units)
    words = title.place.text if title and len(title.name.split()) <= _LONGEST_TITLE else ""
    words = re.split(r" ?[(\[]| [-–—]? ?\d[\d,./ ]*(?:pts|points)", words, flags=re.IGNORECASE)[0]
    return given(SIDE) or given(_TITLE) or words.strip(" :-–—") or given(_FACTION)


def _title_line(lines: list[TextLine], units: list[TextLine]) -> TextLine | None:
    for first in lines[:1]:
        is_part = SECTION.fullmatch(first.name) or (": " in first.place.text and not first.points)
        if not (first in units or is_about(first) or is_part):
            return first
    return None


def titles_among(units: list[TextLine], lines: list[TextLine]) -> dict[TextLine, bool]:
    """`Our Army (500 points)` looks like a unit. Each such line comes with whether that is sure."""
    leading, titles = [], dict[TextLine, bool]()
    stated = total_of(lines, units)
    if stated and _TOTAL.fullmatch(stated[0].name) and stated[1] == sum(e.price for e in units):
        return titles
    for line in units[:-1][:3]:
        if line.count is not None or not line.is_priced or any(e.is_marked for e in line.parts):
            break
        leading.append(line)
    for line in reversed(leading):
        later = [each for each in units[units.index(line) + 1 :] if each not in titles]
        own, costs = line.price, [each.price for each in later]
        between = lines[lines.index(line) + 1 : lines.index(later[0])]
        is_sure = any(
            e.is_heading or e.name.isupper() or is_about(e) for e in between
        ) and own >= sum(costs)
        is_sure |= bool(_OUT_OF.search(line.place.text))
        is_near = later[1:] and line is lines[0] and 4 * abs(own - sum(costs)) <= own
        is_limit = own % _ROUND_LIMIT == 0 and own >= sum(costs) > 0
        stands_apart = later[0].follows_gap and not line.tail
        looks_so = (own == sum(costs) and later[1:]) or (stands_apart and (is_near or is_limit))
        has_bullets = any(each.indent > line.indent for each in line.parts)
        is_big = line.points is not None or own >= 100
        if is_big and not has_bullets and ((is_sure and (is_near or is_limit)) or looks_so):
            titles[line] = is_sure
        elif _OUT_OF.search(line.place.text):
            titles[line] = True
    return titles
