"""Takes apart the lines of a list that was pasted as text, and nests them by their bullets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from attrs import Factory, define, evolve

from skirmishlang.formats.roster.army import ListedStat
from skirmishlang.formats.roster.brackets import BARE, NUMBER, PRICE, SIZE, amount, shape_of
from skirmishlang.formats.roster.excerpts import Excerpt, tidied
from skirmishlang.formats.roster.text_phrases import HAVE, Phrases
from skirmishlang.limits import Limits

STATLINE = 3  # So many names with numbers are stats, even if the game has none of them.
_LONGEST = 2_000  # A longer line is prose.
_FORUM = re.compile(
    r"\[/?(?:[biu]|size|color|list|spoiler|quote)(?:=[^\]]{0,30})?\]|\*\*|__|```\w*|^> "
    r"|\x1b\[[\d;]*m",
    re.I,
)
_BULLETS = re.compile(
    r"(?:[\s>]|[•◦▪‣·●○]|[-–—*.]+(?=\s)|[-–—*](?=[^\W\d]|\d+x? [^\W\d])|\d\d?[.)](?=\s))*"
)
_HEADING = re.compile(r"(?:#+|\++|={2,}|-{2,})\s*(?P<words>.*)")
_BRACKET = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LEADING = re.compile(rf"(?P<number>{NUMBER}) [-–—] (?=\S)")
_TRAILING = re.compile(
    rf"(?: [-–—=@] ?|: |\.{{2,}} ?|, |(?<=[^\W\d]{{2}}) (?=\d\d))(?P<number>{NUMBER})$"
)
_COUNT = re.compile(r"(?P<count>\d{1,9})(?: ?[xX×] |×| ?x(?=[A-Z])| (?=[^\W\d]))\s*")
_TIMES = re.compile(r"(?:^| )[(\[]?(?:[xX×] ?(\d{1,9})|(\d{1,9}) ?[xX×](?=[)\]]))[)\]]?(?=$|[ ,:])")
_EACH = re.compile(r" ?(?:each|ea\b\.?|per model|/ ?model)", re.IGNORECASE)
_IN_A_SENTENCE = re.compile(r"\b(is|was|are|to|of|about|my|an?|the|have|spent) $")
_OF_GEAR = re.compile("[:,]| with ")
_TAIL = re.compile(r": ?| [-–—] ")
_COPIES = re.compile(r"([1-9]\d?)(?: units? (?:of )?| ?[xX×] ?(?=\d))", re.IGNORECASE)
_STAT = re.compile(
    r"""([^\W\d_]{1,12})(?:\(([^()]{1,12})\)|[:=]? ?([-+]?\d[\d+/"”]*|-))(?:[ ,;|]+|$)"""
)
_FLATTENED = re.compile(r"^• \d+x .*\n\d+x ", re.MULTILINE)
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
    is_multiplied: bool = False  # The count is written `2x`, so it may be one of units.
    copies: int = 1  # It stands for so many units.
    counts_units: bool = False
    points: Fraction | None = None
    is_each: bool = False  # The points are those of one model.
    bare: dict[str, str] = Factory(dict)  # Numbers that may be points or models, by their shape.
    stats: list[ListedStat] = Factory(list)
    unused: list[str] = Factory(list)  # The rest of the line gainsays these numbers.
    parts: list[TextLine] = Factory(list)

    @property
    def is_priced(self) -> bool:
        return self.points is not None or bool(self.bare)

    @property
    def is_marked(self) -> bool:
        return self.is_priced or self.count is not None or self.counts_units

    @property
    def cost(self) -> Fraction:
        each = (self.copies if self.copies > 1 else self.count or 1) if self.is_each else 1
        return (self.points or Fraction(0)) * each

    @property
    def price(self) -> Fraction:
        """Its points, or else the bare number that may be those."""
        bare = max(map(amount, self.bare.values()), default=Fraction(0))
        return bare if self.points is None else self.cost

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


def outline(whole: Excerpt, phrases: Phrases, limits: Limits) -> list[TextLine]:
    """The lines at the top, each with those that are indented under it."""
    top: list[TextLine] = []
    above: list[TextLine] = []
    follows_gap = True
    rows = _reindented(whole.source.text)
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
        while above and (above[-1].indent >= indent or above[-1].is_heading or heading):
            above.pop()
        _take_apart(line, phrases, is_first=not top, is_nested=bool(above))
        (above[-1].parts if above else top).append(line)
        above.append(line)
        if len(above) > limits.nesting:
            raise limits.exceeded("nesting", "this list is nested too deeply")
        follows_gap = False
    return top


def _reindented(text: str) -> list[str]:
    """Pasted without its indents, a list may have a bullet on only the first of a model's gear."""
    rows = text.split("\n")
    if not _FLATTENED.search(text):
        return rows
    indent, follows_model = "", False
    for n, row in enumerate(rows):
        if re.match(r"• \d+x ", row):
            indent, follows_model = "  " * follows_model, not follows_model
            rows[n] = indent + row
            continue
        if re.match(r"\d+x ", row) and n and rows[n - 1].startswith((" ", "•")):
            rows[n] = f"{indent}  {row}"
        follows_model = False
    return rows


def _statline(place: Excerpt) -> list[ListedStat]:
    """Such as `M(4) WS(3) W(1)` or `Move 6", Fight 3, Wounds 1`."""
    text = re.sub(r"^\[[^\]]*\] ?", "", place.text)
    found = list(_STAT.finditer(text))
    if len(found) < STATLINE or sum(len(each[0]) for each in found) < len(text):
        return []
    return [ListedStat.of(place, each[1], each[2] or each[3]) for each in found]


def _take_apart(line: TextLine, phrases: Phrases, is_first: bool, is_nested: bool) -> None:
    text = re.sub(r"^Char\d+: ?", "", line.place.text).rstrip("* ")
    line.is_heading |= len(text) > _LONGEST
    if not line.is_heading:
        line.stats = _statline(line.place)
        # At the margin, `3 Crew` are models even in a game that has a stat of that name.
        if not line.stats and (is_nested or not _COUNT.match(text)):
            line.stats = phrases.stats(line.place)
    if len(text) > _LONGEST or line.stats or re.fullmatch(r"\[[^\]]*[^\W\d]{4}[^\]]*\]", text):
        line.name = text
        return
    if not line.is_heading:
        text = phrases.with_stats_joined(line.place, phrases.in_digits(text, is_first))
    if found := _LEADING.match(text):
        line.bare["plain"], text = found["number"], text[found.end() :]
    if found := _COPIES.match(text):
        line.copies, line.counts_units, text = int(found[1]), True, text[found.end() :]
    text = _without_count(line, _without_size(line, _without_price(line, text)))
    name, _, tail = _without_bare(line, text).strip(f"{_CUT} -–—:,|").partition(_CUT)
    if found := _TAIL.search(_BRACKET.sub(lambda each: "_" * len(each[0]), name)):
        name, tail = name[: found.start()], f"{name[found.end() :]},{tail}"
    line.name = name.strip(" -–—:,.=@|")
    line.tail = tidied(tail.replace(_CUT, ",")).strip(" -–—:,=@|")


def _without_price(line: TextLine, text: str) -> str:
    """Of several prices the first is the unit's, unless the last is set apart as their sum."""
    prices = [e for e in PRICE.finditer(text) if not _IN_A_SENTENCE.search(text[: e.start()][-20:])]
    if not (prices := [each for each in prices if not _EACH.match(text, each.end())] or prices):
        return text
    last = prices[-1]
    found = last if re.search(r"[-–—=] ?$", text[: last.start()]) else prices[0]
    each = _EACH.match(text, found.end())
    start, end = found.start(), (each or found).end()
    is_dash = not text[:start].endswith(("(", "["))
    line.points, line.is_each = amount(found[1].lstrip("-" * is_dash)), bool(each)
    for bracket in _BRACKET.finditer(text):
        if bracket.start() < start < bracket.end():
            rest = text[bracket.start() + 1 : start] + text[end : bracket.end() - 1]
            if size := SIZE.search(rest):
                line.count, rest = int(size[1]), rest.replace(size[0], "")
            if rest.strip(" ,;:-").isdecimal():
                line.unused.append(rest.strip(" ,;:-"))
            rest = rest.strip(" ,;:-") if re.search(r"[^\W\d]{3}", rest) else ""  # Not `6 PL`.
            return text[: bracket.start()] + _CUT + rest + text[bracket.end() :]
    return text[:start] + _CUT + text[end:]


def _without_size(line: TextLine, text: str) -> str:
    found = SIZE.search(text)
    if not found:
        return text
    start, end = found.span()
    if start == 0 and re.search("(?i)men$", found[0]) and text[end:].strip(f"{_CUT} "):
        return text  # These are `10 Men of the North`.
    if start and _COUNT.match(text) and re.match(f" {HAVE}", text[end:]):
        return text  # These are some of them, as in `6 Pikes, 2 models with Bows`.
    line.count = int(found[1])
    is_bracketed = text[start - 1 : start] in ("(", "[") and text[end : end + 1] in (")", "]")
    return text[: start - is_bracketed] + _CUT + text[end + is_bracketed :]


def _without_count(line: TextLine, text: str) -> str:
    """`10 Spearmen`, `10x Spearmen` or `Spearmen x10`."""
    if found := _COUNT.match(text):
        is_multiplied = not found[0].strip().isdecimal()
        if line.count is None:
            line.count, line.is_multiplied = int(found["count"]), is_multiplied
        elif is_multiplied and int(found["count"]) != line.count:
            line.copies = int(found["count"])
        elif int(found["count"]) != line.count:
            line.unused.append(found["count"])
        return text[found.end() :]
    found = _TIMES.search(text)
    if line.count is not None or not found or _OF_GEAR.search(text[: found.start()]):
        return text
    line.count, line.is_multiplied = int(found[1] or found[2]), True
    return text[: found.start()] + _CUT + text[found.end() :]


def _without_bare(line: TextLine, text: str) -> str:
    if line.points is None and not line.bare and (found := _TRAILING.search(text)):
        line.bare["plain"], text = found["number"], text[: found.start()]
    for found in reversed(list(BARE.finditer(text))):
        # Further along a line it belongs to some gear, as in Tough(3), unless it stands last.
        before, after = text[: found.start()], text[found.end() :]
        is_last = not after.strip(f"{_CUT} ") and before.endswith(" ") and line.points is None
        if (is_last or not _OF_GEAR.search(before)) and shape_of(found) not in line.bare:
            line.bare[shape_of(found)] = found[1] or found[2]
            text = before + _CUT + after
    return text
