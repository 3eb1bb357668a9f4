"""Reads the values to try, such as `raiders=4..12`, `Bow.range=6in..18in by 3` or `hit=3+,4+`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from skirmishlang.diagnostics import SkirmishError, Source, Span, error
from skirmishlang.limits import Limits
from skirmishlang.syntax.scanner import scan

_MOST_VALUES = 200
_AMOUNT = r"(-?\d{1,12}(?:\.\d{1,6})?)\s*(d\d+|[^\d\s.]*)"
_RANGE = re.compile(rf"{_AMOUNT}\s*\.\.\s*{_AMOUNT}(?:\s+by\s+{_AMOUNT})?", re.ASCII)
_INCHES = ('"', "''", "in", "”", "″")
_EXAMPLES = "write it as in 4..12, 6in..18in by 3, or 3+..6+"


class Varied(NamedTuple):
    setting: str
    values: tuple[str, ...]

    @property
    def settings(self) -> list[str]:
        """One for each value, as `--set` takes it."""
        return [f"{self.setting}={value}" for value in self.values]


def read_values(text: str, flag: str) -> Varied:
    """A mistake is raised, and shown in the text under the name of its flag."""
    source = Source(flag, " ".join(text.splitlines()))
    setting, sign, _ = source.text.partition("=")
    everything = Span(source, 1, 1, 1, len(source.text) + 1)
    if not (setting.strip() and sign):
        advice = "write a name, `=` and its values, as in raiders=4..12"
        raise error("bad-range", "this does not say what to vary, and how", everything, advice)
    spans = _items(source, len(setting) + 1)
    values = tuple(dict.fromkeys(value for span in spans for value in _values_of(span)))
    if len(values) < 2:
        advice = "write two values or more, as in size=4,5,6 or size=4..6"
        raise error("bad-range", "there is only one value here", everything, advice)
    return Varied(setting.strip(), values)


def _items(source: Source, start: int) -> Iterator[Span]:
    """A list or a text may hold commas of its own."""
    offset, depth = start, 0
    for token in scan(source.text[offset:], 1, Limits(), first_column=0):
        sign = token.text if token.kind == "SIGN" else ""
        depth += (sign in ("(", "[")) - (sign in (")", "]"))
        if sign == "," and not depth:
            yield Span(source, 1, start + 1, 1, offset + token.column + 1)
            start = offset + token.end
    yield Span(source, 1, start + 1, 1, len(source.text) + 1)


def _values_of(span: Span) -> list[str]:
    text = span.text
    if not text:
        raise _bad(span, "a value is missing here", "put one comma between each two values")
    if ".." not in text or text[0] in '"“[(':
        return [text]
    if not (found := _RANGE.fullmatch(text)):
        raise _bad(span, "this is not a range", _EXAMPLES)
    first, unit, last, last_unit, by, by_unit = found.groups()
    units = [each for each in (unit, last_unit, by_unit) if each]
    if len({"in" if each in _INCHES else each for each in units}) > 1:
        raise _bad(span, "this range mixes its units", "write each of its numbers in the same way")
    low, high = Decimal(first), Decimal(last)
    places = max(len(each.partition(".")[2]) for each in (first, last))
    step = abs(Decimal(by)) if by else Decimal(1).scaleb(-places)
    if not step:
        raise _bad(span, "a range cannot go by steps of 0", _EXAMPLES)
    if (count := int(abs(high - low) / step) + 1) > _MOST_VALUES:
        advice = f"take longer steps, by adding `by {abs(high - low) / 20:.0f}`, or a shorter range"
        raise _bad(span, f"this range has {count:,} values, and the most is {_MOST_VALUES}", advice)
    amounts = (low + n * step.copy_sign(high - low) for n in range(count))
    return [f"{each.normalize() + 0:f}{units[0] if units else ''}" for each in amounts]


def _bad(span: Span, message: str, advice: str) -> SkirmishError:
    return error("bad-range", message, span, advice)
