"""Phrases that people type in a list: numbers in words, and the game's own stats and profiles."""

from __future__ import annotations

import re

from skirmishlang.formats.roster.army import PRICES, ListedStat
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.vocabulary import Vocabulary, named, stat_key
from skirmishlang.names import key_of
from skirmishlang.program import code

_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_ONES.split(), 1)} | {"pair": 2, "dozen": 12}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_ONE, _TEN = (each.replace(" ", "|") for each in (_ONES, _TENS))
IN_WORDS = rf"(?:(?:{_TEN})(?:[- ](?:{_ONE}))?|{_ONE}|a pair of|a dozen)"
HAVE = r"(?:(?:armed |equipped )?with |w/ ?|ha(?:ve|s) |carr(?:y|ies|ying) )"
_COUNTED = re.compile(rf"(?P<count>\d{{1,9}}(?: ?[x×])?|{IN_WORDS}|an?|the) (?P<rest>.+)", re.I)
_AFTER_NAME = re.compile(rf" ?[,:;(\[]| [-–—@+\d]| {HAVE}| (?:mounted )?on | and | without ", re.I)
_GEAR_FOLLOWS = re.compile(
    r" (?:(?:armed |equipped )?with |w/ ?|(?:mounted )?on |riding |(?=without ))", re.IGNORECASE
)
_VALUE = r"""[-+]?(?:\d{0,3}[dD]\d{1,3}(?:[-+]\d{1,3})?|\d{1,9}(?:\.\d{1,9})?)"""
_VALUE += r"""(?:\+|["”″']| ?(?:inch(?:es)?|in|cm|mm)\b)?"""
_WORDS = r"[^\W\d]{1,30}(?: [^\W\d]{1,30}){0,3}?"
_NAME_FIRST = re.compile(rf"(?P<name>{_WORDS})(?: ?[:=] ?| of | )(?P<value>{_VALUE})")
_VALUE_FIRST = re.compile(rf"(?P<value>{_VALUE}|(?i:{IN_WORDS})) (?P<name>{_WORDS})")
_BETWEEN = re.compile(r"( ?[,;|()] ?| [-–—] | with | and |: (?![-+]?[dD]?\d+\S*(?:$|[,;)]| \W)))")
_NEXT_STAT = re.compile(r"""(?<=[\d"”″+]) (?=[^\W\d]+[ :=]+[-+]?\d)""")


def number_of(words: str) -> int:
    """`6`, `6x`, `twenty-four` or `a`."""
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    return sum(_NUMBERS.get(each, 0) for each in re.split("[- ]", words.casefold())) or 1


def is_plural(name: str) -> bool:
    return re.search(r"([^su]s|men)$", name, re.IGNORECASE) is not None


class Phrases:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def in_digits(self, text: str, may_be_title: bool) -> str:
        """`Two Archers` are two, but `Two Rivers Company` and `Two hand weapons` are names."""
        found = _COUNTED.fullmatch(text)
        if not found or text[0].isdecimal() or self._is_known(_AFTER_NAME.split(text)[0]):
            return text
        rest, number = found["rest"], number_of(found["count"])
        name = _AFTER_NAME.split(rest)[0]
        is_count = named(name, self._vocabulary.profiles) is not None
        if may_be_title and name == rest:
            is_count &= found["count"].casefold() != "the"
        elif number > 1 and not re.match("(?i)hand", name):
            is_count |= is_plural(name)
        if units := re.match(rf"(?i)(units? of )({IN_WORDS}|\d+)( .*)", rest):
            return f"{number} {units[1]}{number_of(units[2])}{units[3]}"
        if is_count and found["count"].casefold() == "the":
            return rest
        return f"{number} {rest}" if is_count else text

    def troops(self, text: str) -> tuple[int | None, str, str] | None:
        """The number, profile and gear in `2 Archers with Bows`, if the game has that profile."""
        found = _COUNTED.fullmatch(text)
        readings = [(None, text), *([(number_of(found["count"]), found["rest"])] if found else [])]
        for count, rest in readings:
            name, *gear = _GEAR_FOLLOWS.split(rest, maxsplit=1)
            if named(name, self._vocabulary.profiles) and not named(name, self._vocabulary.gear):
                return count, name, "".join(gear)
        return None

    def stat(self, place: Excerpt, text: str) -> ListedStat | None:
        """`Wounds: 4`, `wounds 4` or `4 wounds`, if the game has that stat."""
        found = _NAME_FIRST.fullmatch(text) or _VALUE_FIRST.fullmatch(text)
        if not found or not (field := self._field(found["name"])):
            return None
        value = found["value"]
        if value[0] in "+-" and self._vocabulary.value(field.initial) != 0:
            return None  # `+1 wound` is one more than some other number.
        value = value if re.search(r"\d", value) else str(number_of(value))
        return ListedStat(
            Excerpt(place.source, found["name"]), key_of(field.name), place.saying(value)
        )

    def stats(self, place: Excerpt) -> list[ListedStat]:
        """Those of a line that has nothing else."""
        items = re.split(r" ?[,;|] ?| and ", _NEXT_STAT.sub(",", place.text.rstrip(".")))
        found = [self.stat(place, each) for each in items]
        return list(filter(None, found)) if all(found) else []

    def with_stats_joined(self, place: Excerpt, text: str) -> str:
        """As `speed=12`, a stat's number cannot be taken for points or for models."""
        parts, is_gears = _BETWEEN.split(text), False
        for at in range(2, len(parts), 2):
            if "(" in parts[at - 1] or ")" in parts[at - 1]:
                is_gears = "(" in parts[at - 1] and at > 2  # As in `Boss with Bow (range 12)`.
            if not is_gears and (stat := self.stat(place, parts[at])):
                parts[at] = f"{stat.heading.text}={stat.value.text}"
        return "".join(parts)

    def _field(self, name: str) -> code.Field | None:
        key = stat_key(name)
        field = named(key, self._vocabulary.stats) if len(key) > 2 else None
        field = field or self._vocabulary.stats.get(key)
        if not field or key in PRICES or self._is_known(name):
            return None
        return field if self._vocabulary.is_figure(field) else None

    def _is_known(self, name: str) -> bool:
        return bool(named(name, self._vocabulary.profiles) or named(name, self._vocabulary.gear))
