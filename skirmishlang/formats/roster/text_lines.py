"""Takes apart the lines of a list that was pasted as text, and nests them by their bullets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from attrs import Factory, define, evolve

from skirmishlang.formats.roster.brackets import BARE, NUMBER, PRICE, SIZE, amount, shape_of
from skirmishlang.formats.roster.excerpts import Excerpt, tidied
from skirmishlang.limits import Limits

_LONGEST = 2_000  # A longer line is prose.
_FORUM = re.compile(
    r"\[/?(?:[biu]|size|color|list|spoiler|quote)(?:=[^\]]{0,30})?\]|\*\*|__|```\w*|^> ", re.I
)
_BULLETS = re.compile(r"(?:[\s>]|[•◦▪‣·●○]|[-–*.]+(?=\s)|[-*](?=[^\W\d])|\d\d?[.)](?=\s))*")
_HEADING = re.compile(r"(?:#+|\++|={2,}|-{2,})\s*(?P<words>.*)")
_BRACKET = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LEADING = re.compile(rf"(?P<number>{NUMBER}) [-–—] (?=\S)")
_TRAILING = re.compile(
    rf"(?: [-–—=@] ?|: |\.{{2,}} ?|, |(?<=[^\W\d]{{2}}) (?=\d\d))(?P<number>{NUMBER})$"
)
_COUNT = re.compile(r"(?P<count>\d{1,9})(?: ?[xX×] |×| ?x(?=[A-Z])| (?=[^\W\d]))\s*")
_TIMES = re.compile(r"(?:^| )[(\[]?(?:[xX×] ?(\d{1,9})|(\d{1,9}) ?[xX×](?=[)\]]))[)\]]?(?=$|[ ,:])")
_EACH = re.compile(r" ?(?:each|ea\b\.?|per model|/ ?model)", re.IGNORECASE)
_TAIL = re.compile(r": ?| [-–—] ")
_CUT = "\0"  # This marks where a number was taken out.


@define(eq=False)
class TextLine:
    place: Excerpt  # It has the line without its bullet.
    indent: int
    is_heading: bool
    follows_gap: bool
    name: str = ""
    tail: str = ""  # This is what follows the name, which is most often gear.
    count: int | None = None
    points: Fraction | None = None
    is_each: bool = False  # The points are those of one model.
    bare: dict[str, str] = Factory(dict)  # Numbers that may be points or models, by their shape.
    parts: list[TextLine] = Factory(list)

    def walk(self) -> Iterator[TextLine]:
        yield self
        for part in self.parts:
            yield from part.walk()


def plain_line(typed: str) -> str:
    return tidied(_FORUM.sub("", typed))


def split_items(text: str, marks: str = ",;") -> list[str]:
    """At the marks that are outside brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth = max(0, depth + (letter in "([") - (letter in ")]"))
        if letter in marks and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def outline(whole: Excerpt, limits: Limits) -> list[TextLine]:
    """The lines at the top, each with those that are indented under it."""
    top: list[TextLine] = []
    above: list[TextLine] = []
    follows_gap = True
    rows = whole.source.text.split("\n")
    if sum(map(bool, rows)) > limits.models:
        raise limits.exceeded("models", "this list has too many lines")
    for row, typed in enumerate(rows, 1):
        typed = _FORUM.sub("", typed).expandtabs(4)
        is_ruled = re.fullmatch(r"\s*-{2,}.*-{2,}\s*", typed)
        lead = "" if is_ruled else next(_BULLETS.finditer(typed))[0]
        if not re.search(r"[^\W_]", words := tidied(typed[len(lead) :])):
            follows_gap = True
            continue
        heading = _HEADING.fullmatch(words) if not re.match(r"\+ ?\d", words) else None
        if heading:
            words = tidied(
                re.sub(r"(?:^| )(?:\++|={2,}|-{2,}|#+)(?= |$)|[+=#-]+$", " ", heading["words"])
            )
        indent = len(lead) + 2 * bool(re.search("[◦○▪]", lead))
        line = TextLine(evolve(whole, typed=words, row=row), indent, bool(heading), follows_gap)
        take_apart(line)
        while above and (above[-1].indent >= indent or above[-1].is_heading or heading):
            above.pop()
        (above[-1].parts if above else top).append(line)
        above.append(line)
        if len(above) > limits.nesting:
            raise limits.exceeded("nesting", "this list is nested too deeply")
        follows_gap = False
    return top


def take_apart(line: TextLine) -> TextLine:
    text = re.sub(r"^Char\d+: ?", "", line.place.text)
    if len(text) > _LONGEST:
        line.is_heading = True
        return line
    if found := _LEADING.match(text):
        line.bare["plain"], text = found["number"], text[found.end() :]
    text = _without_size(line, _without_price(line, text))
    if line.count is None and (found := _COUNT.match(text)):
        line.count, text = int(found["count"]), text[found.end() :]
    if line.points is None and not line.bare and (found := _TRAILING.search(text)):
        line.bare["plain"], text = found["number"], text[: found.start()]
    for found in list(BARE.finditer(text)):
        # Further along a line, or hard against a word as in Tough(3), it belongs to some gear.
        before = text[: text.find(found[0])]
        is_last = not text[len(before) + len(found[0]) :].strip(f"{_CUT} ")
        is_of_gear = re.search(r"[:,]| with ", before) and not (is_last and before.endswith(" "))
        if not is_of_gear and shape_of(found) not in line.bare:
            line.bare[shape_of(found)] = found[1] or found[2]
            text = text.replace(found[0], _CUT, 1)
    if (
        line.count is None
        and (found := _TIMES.search(text))
        and not re.search("[:,]| with ", text[: found.start()])
    ):
        line.count, text = (
            int(found[1] or found[2]),
            text[: found.start()] + _CUT + text[found.end() :],
        )
    text = text.strip(f"{_CUT} -–—:,|")
    name, _, tail = text.partition(_CUT)
    masked = _BRACKET.sub(lambda each: "_" * len(each[0]), name)
    if found := _TAIL.search(masked):
        name, tail = name[: found.start()], f"{name[found.end() :]},{tail}"
    line.name = name.strip(" -–—:,.=@|")
    line.tail = tidied(tail.replace(_CUT, ",")).strip(" -–—:,=@|")
    return line


def _without_price(line: TextLine, text: str) -> str:
    """Of several prices, the first outside the gear is the unit's, unless one is the sum of each."""
    prices = list(PRICE.finditer(text))
    whole = [each for each in prices if not _EACH.match(text, each.end())] or prices
    if not whole:
        return text
    last_is_apart = re.search(r"[-–—=] ?$", text[: whole[-1].start()]) and whole[-1].end() == len(
        text
    )
    found = whole[-1] if last_is_apart else whole[0]
    each = _EACH.match(text, found.end())
    line.points, line.is_each = (
        amount(
            found[1].lstrip("-")
            if text[found.start() - 1 : found.start()] not in ("(", "[")
            else found[1]
        ),
        bool(each),
    )
    start, end = found.start(), each.end() if each else found.end()
    for bracket in _BRACKET.finditer(text):
        if bracket.start() < start < bracket.end():
            if size := SIZE.search(bracket[0]):
                line.count = int(size[1])
            rest = text[bracket.start() + 1 : start] + text[end : bracket.end() - 1]
            if size or not re.search(r"[^\W\d]{3}", rest):  # Such as [6 PL, 110pts, 1CP].
                start, end = bracket.span()
    return text[:start] + _CUT + text[end:]


def _without_size(line: TextLine, text: str) -> str:
    found = SIZE.search(text)
    if not found or (found.start() == 0 and text[found.end() :].strip(f"{_CUT} ")):
        return text
    line.count = int(found[1])
    start, end = found.span()
    is_bracketed = text[start - 1 : start] in ("(", "[") and text[end : end + 1] in (")", "]")
    return text[: start - is_bracketed] + _CUT + text[end + is_bracketed :]
