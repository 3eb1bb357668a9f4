"""What people type in a cell, as a value of the language. No cell's text is passed on unread."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from skirmishlang.advice import NameColumn, advise
from skirmishlang.diagnostics import Fault
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.limits import Limits
from skirmishlang.names import as_written, key_of
from skirmishlang.program import types as t
from skirmishlang.syntax.scanner import scan

_NOTHING = {"-", "--", "–", "—", "none", "n/a", "na", "null"}
_YES, _NO = {"yes", "y", "true", "x", "✓", "✔"}, {"no", "n", "false"}
_DIGITS = re.compile(r"\d+(?:[.,'’]\d+| \d{3}(?![\d/]))*|[.,]\d+")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_PARTS = {"½": ".5", "¼": ".25", "¾": ".75"}
_SCANNED = {"NUMBER": t.NUMBER, "LENGTH": t.LENGTH, "TARGET": t.TARGET, "DICE": t.DICE}
_WITHOUT_A_UNIT = ((t.NUMBER, t.LENGTH), (t.NUMBER, t.LENGTH_DICE), (t.DICE, t.LENGTH_DICE))
_TERM = r"(?:[0-9]{0,3}[dD][1-9][0-9]{0,2}|[0-9]{1,9})"
# Such as `d6+d3` and `3+d6`, which are more than one word of the language.
_SUM_OF_DICE = re.compile(rf"(?=.*[+-][0-9]*[dD]){_TERM}(?:[+-]{_TERM}){{1,9}}")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+|#{3,}")


class CellValue(NamedTuple):
    type: t.Type
    text: str  # This is how the language writes it.
    value: Any


def is_blank(cell: Excerpt) -> bool:
    return cell.text.casefold() in _NOTHING


def usable_text(cell: Excerpt) -> str:
    if cell.problem:
        raise cell.error("bad-cell", cell.problem)
    if _SPREADSHEET_ERROR.fullmatch(cell.text):
        raise cell.error("bad-cell", f"this holds the error {cell.text}", "mend its formula")
    return cell.text


def written_text(text: str) -> str:
    words = re.sub('["“”„]', "″", text).replace("{", "{{").replace("}", "}}")
    return f'"{words}"'


def written_number(number: Fraction) -> str:
    """Exactly: 7, 7.5 or 130/3."""
    if number.denominator == 1 or 10_000 % number.denominator:
        return str(number)
    return f"{Decimal(number.numerator) / number.denominator:f}"


def written_name(name: str) -> str:
    return as_written(re.sub("[“”„]", '"', name))


def literal(text: str, is_number: bool = False) -> CellValue | None:
    """A number, length, roll to make or dice. Raises a Fault if it can be read in two ways."""
    sign = "-" if text[:1] in ("-", "−", "–") else ""
    text = text.removeprefix("+") if not sign else text[1:]
    if not is_number:
        text = _DIGITS.sub(_plain_digits, text)
    text = re.sub(r"(\d*) ?([½¼¾])", lambda found: (found[1] or "0") + _PARTS[found[2]], text)
    text = re.sub(r"(?<=\d) (?=\D)|(?<=[+-]) ", "", text.strip())
    if re.fullmatch(r"\d+(\.\d+)?[eE][+-]?\d\d?", text):
        text = format(Decimal(text), "f")
    if re.fullmatch(r"\d{1,9}/[1-9]\d{0,8}", text):
        return CellValue(t.NUMBER, sign + text, Fraction(sign + text))
    if _SUM_OF_DICE.fullmatch(text) and not sign:
        terms = re.findall(r"[+-]|[^ +-]+", text.lower())
        return CellValue(t.DICE, " ".join(terms), tuple(terms))
    tokens = scan(text, 1, Limits())
    if len(tokens) != 1 or tokens[0].kind not in _SCANNED:
        return None
    kind, value = _SCANNED[tokens[0].kind], tokens[0].value
    if kind == t.DICE and value.inches:
        kind = t.LENGTH_DICE
    if sign and kind not in (t.NUMBER, t.LENGTH):
        return None
    text = re.sub("''|’’|[”″“]|inch(es)?$|in$", '"', tokens[0].text.lower())
    text = re.sub(
        r"(\.\d*?)0+(?!\d)", lambda found: found[1].rstrip("."), re.sub(r"^\.", "0.", text)
    )
    return CellValue(kind, sign + re.sub(r"^0+(?=\d)", "", text), -value if sign else value)


def _plain_digits(found: re.Match[str]) -> str:
    digits = found[0]
    if _TWO_WAYS.fullmatch(digits):
        whole, part = re.split("[.,]", digits)
        message = f"it is unclear whether the mark in {digits} is for thousands or for decimals"
        clear = digits.rstrip("0").rstrip(".,") if digits.endswith("0") else f"{digits}0"
        raise Fault("ambiguous-cell", message, f"write {whole}{part} or {clear}")
    if grouped := _GROUPED.fullmatch(digits):
        return grouped[1].replace(grouped[2], "") + (f".{grouped[3]}" if grouped[3] else "")
    return digits.replace(",", ".")


def type_shown(cell: Excerpt) -> t.Type:
    """What a cell looks like, where no rule says what its column holds."""
    if cell.text.casefold() in _YES | _NO:
        return t.TRUTH
    try:
        found = literal(cell.text, cell.is_number)
    except Fault:
        return t.NUMBER
    return found.type if found else t.TEXT


def value_in(cell: Excerpt, wanted: t.Type, unit: str = "") -> CellValue:
    """`unit` is that of a length which is given as a bare number."""
    try:
        found = read_value(usable_text(cell), wanted, unit, cell.is_number)
    except Fault as fault:
        raise cell.error(fault.code, fault.message, fault.help) from None
    if found is None:
        advice = f"write something like {wanted.example}" if wanted.example else None
        raise cell.error("bad-cell", f"`{cell.text}` is not {wanted.noun}", advice)
    return found


def _with_unit(bare: CellValue, unit: str) -> CellValue | None:
    if isinstance(bare.value, tuple):
        mark = '"' if unit == "in" else unit
        terms = tuple(term if term in "+-" else term + mark for term in bare.value)
        return CellValue(t.LENGTH_DICE, " ".join(terms), terms)
    return literal(bare.text + unit, is_number=True)


def read_value(text: str, wanted: t.Type, unit: str, is_number: bool = False) -> CellValue | None:
    if wanted == t.TEXT:
        return CellValue(wanted, written_text(text), text)
    if wanted == t.TRUTH:
        truth = text.casefold() in {*_YES, "1"}
        is_either = truth or text.casefold() in {*_NO, "0"}
        return CellValue(wanted, "yes" if truth else "no", truth) if is_either else None
    if wanted.words:
        word = next((each for each in wanted.words if key_of(each) == key_of(text)), None)
        return CellValue(wanted, written_name(word), word) if word else None
    if wanted not in (*_SCANNED.values(), t.LENGTH_DICE):
        way = advise(
            "make this a column of notes with ",
            NameColumn("HEADING", "notes"),
            ", and set it in the scenario",
        )
        raise Fault("bad-cell", f"a list cannot give {wanted.noun}", way)
    found = literal(text, is_number)
    if found and (found.type, wanted) in _WITHOUT_A_UNIT:
        if not unit:
            message = f"{text} has no unit, in a column whose lengths are not all in inches"
            raise Fault("ambiguous-cell", message, f'write {text}" or {text}cm')
        found = _with_unit(found, unit)
    elif found and (found.type, wanted) == (t.NUMBER, t.TARGET) and text[0].isdigit():
        found = literal(found.text + "+")
    if found and (found.type, wanted) in ((t.NUMBER, t.DICE), (t.LENGTH, t.LENGTH_DICE)):
        return found._replace(type=wanted)
    return found if found and found.type == wanted else None
