"""Sums and comparisons. Numbers are exact, and rounding never decides between two lengths."""

from __future__ import annotations

import math
import operator
from fractions import Fraction
from functools import lru_cache
from typing import Any, Final

from skirmishlang.builtins.registry import Chapter
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.referee import Referee
from skirmishlang.geometry.shapes import EPSILON, Point
from skirmishlang.program.code import Trait
from skirmishlang.values import LONGEST, Number, Target, tidy

builtin = Chapter("arithmetic")

_EXPECT_TOLERANCE: Final = 0.01 + EPSILON


def checked(referee: Referee, number: Number) -> Number:
    big = referee.too_big
    if type(number) is int:
        if -big < number < big:
            return number
    elif -big < number.numerator < big and number.denominator < big:
        referee.meter.steps += 3
        return tidy(number)
    raise referee.limits.exceeded("digits", "this number has too many digits")


def measurable(length: float) -> float:
    if -LONGEST < length < LONGEST:
        return length
    advice = "a distance to a unit with no models on the board is endless, so check its size first"
    raise Fault("endless-length", "this length is too great to work with", advice)


@builtin("+(Number, Number) -> Number", referee=True, traits=Trait.ADDS)
def _add(referee: Referee, a: Number, b: Number) -> Number:
    return checked(referee, a + b)


@builtin("-(Number, Number) -> Number", referee=True, traits=Trait.SUBTRACTS)
def _subtract(referee: Referee, a: Number, b: Number) -> Number:
    return checked(referee, a - b)


@builtin("*(Number, Number) -> Number", referee=True)
def _multiply(referee: Referee, a: Number, b: Number) -> Number:
    return checked(referee, a * b)


def divisor(value: Any) -> Any:
    if abs(value) < (EPSILON if isinstance(value, float) else 0) or not value:
        raise Fault("divide-by-zero", "this divides by zero", "check for 0 first, with `if`")
    return value


@builtin("/(Number, Number) -> Number", referee=True, traits=Trait.DIVIDES)
def _divide(referee: Referee, a: Number, b: Number) -> Number:
    return checked(referee, Fraction(a, divisor(b)))


@builtin("/(Length, Length) -> Number", traits=Trait.DIVIDES)
def ratio(a: float, b: float) -> Number:
    return _as_a_number(measurable(a / divisor(b)))


@lru_cache(maxsize=1024)
def _as_a_number(quotient: float) -> Number:
    return tidy(Fraction(quotient).limit_denominator(1_000_000))


@builtin("/(Length, Number) -> Length")
def _share(a: float, b: Number) -> float:
    return measurable(a / float(divisor(b)))


@builtin("*(Length, Number) -> Length", "*(Number, Length) -> Length")
def _scale(a: float, b: float) -> float:
    return measurable(float(a) * float(b))


builtin("+(Length, Length) -> Length")(lambda a, b: measurable(a + b))
builtin("-(Length, Length) -> Length")(lambda a, b: measurable(a - b))
builtin("$negative(Number) -> Number", "$negative(Length) -> Length")(lambda a: 0 - a)
builtin("$not(Truth) -> Truth", none=True)(operator.not_)


@builtin("+(Target, Number) -> Target", referee=True)
def _harder(referee: Referee, target: Target, by: Number) -> Target:
    return Target(checked(referee, target.needs + by)) if by else target


@builtin("-(Target, Number) -> Target", referee=True)
def _easier(referee: Referee, target: Target, by: Number) -> Target:
    return _harder(referee, target, -by)


_ORDERINGS: Final = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
for _sign, _compare in _ORDERINGS.items():
    builtin(f"{_sign}(Number, Number) -> Truth")(_compare)
    builtin(f"{_sign}(Target, Target) -> Truth")(lambda a, b, c=_compare: c(a.needs, b.needs))
builtin("<(Length, Length) -> Truth", traits=Trait.AT_MOST)(lambda a, b: a < b - EPSILON)
builtin("<=(Length, Length) -> Truth", traits=Trait.AT_MOST)(lambda a, b: a <= b + EPSILON)
builtin(">(Length, Length) -> Truth")(lambda a, b: a > b + EPSILON)
builtin(">=(Length, Length) -> Truth")(lambda a, b: a >= b - EPSILON)
builtin("is(Number, Target) -> Truth")(lambda number, target: number >= target.needs)
builtin("$between(Number, Number, Number) -> Truth")(lambda x, low, high: low <= x <= high)
builtin("$between(Length, Length, Length) -> Truth")(
    lambda x, low, high: low - EPSILON <= x <= high + EPSILON
)
builtin("$same(T, T) -> Truth", none=True)(operator.eq)
builtin("$different(T, T) -> Truth", none=True)(operator.ne)


@builtin("$alike(T, T) -> Truth", none=True, help="Equality for values that may hold lengths.")
def alike(a: Any, b: Any, tolerance: float = EPSILON) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return a == b or abs(a - b) <= tolerance
    if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
        return all(alike(x, y, tolerance) for x, y in zip(a, b, strict=True))
    return bool(a == b)


builtin("$roughly(T, T) -> Truth", none=True)(lambda a, b: alike(a, b, _EXPECT_TOLERANCE))


@builtin("$point(Length, Length) -> Point")
def _point(x: float, y: float) -> Point:
    return Point(measurable(x), measurable(y))


def ranked(value: Any) -> Any:
    """What a value is sorted by. Lengths that differ only by rounding come out equal."""
    if type(value) is float:
        return _rounded(value)
    return value.needs if type(value) is Target else value


def _rounded(length: float) -> float:
    """It is `round(length, 7)`, which is slow, and needed only near to a half."""
    if -1e4 < length < 1e4:
        units = math.floor(length * 1e7 + 0.5)
        if abs(length * 1e7 - units) < 0.499:
            return units / 1e7
    return round(length, 7)


def _each_quantity(form: str) -> list[str]:
    return [form.replace("Q", quantity) for quantity in ("Number", "Length", "Target")]


@builtin(
    *_each_quantity("min(a: Q, b: Q) -> Q"),
    help="The smaller of two numbers, lengths or rolls to make.",
)
def _min(a: Any, b: Any) -> Any:
    return min(a, b, key=ranked) if type(a) is Target else b if b < a else a


@builtin(
    *_each_quantity("max(a: Q, b: Q) -> Q"),
    help="The greater of two numbers, lengths or rolls to make.",
)
def _max(a: Any, b: Any) -> Any:
    return max(a, b, key=ranked) if type(a) is Target else b if b > a else a


def not_empty(items: tuple[Any, ...], what: str) -> tuple[Any, ...]:
    if not items:
        advice = "check first that count(...) is more than 0"
        raise Fault("empty-list", f"this list is empty, so it has no {what}", advice)
    return items


@builtin(
    *_each_quantity("min(values: List of Q) -> Q"),
    traits=Trait.LEAST,
    help="The smallest in a list.",
)
def _least(values: tuple[Any, ...]) -> Any:
    return min(not_empty(values, "smallest"), key=ranked)


@builtin(
    *_each_quantity("max(values: List of Q) -> Q"),
    traits=Trait.GREATEST,
    help="The greatest in a list.",
)
def _greatest(values: tuple[Any, ...]) -> Any:
    return max(not_empty(values, "greatest"), key=ranked)


@builtin(
    "sum(values: List of Number) -> Number",
    referee=True,
    traits=Trait.TOTAL,
    help="Everything in a list, added up.",
)
def _sum(referee: Referee, values: tuple[Number, ...]) -> Number:
    total: Number = 0
    for value in values:
        total = checked(referee, total + value)
    return total


@builtin("sum(values: List of Length) -> Length", traits=Trait.ANY_ORDER, help="Lengths, added up.")
def _total_length(values: tuple[float, ...]) -> float:
    return math.fsum(map(measurable, values))


@builtin(
    "abs(value: Number) -> Number",
    "abs(value: Length) -> Length",
    help="A value without its minus sign.",
)
def _abs(value: Any) -> Any:
    return abs(value)


@builtin("round_down(value: Number) -> Number", help="The whole number at or below a value.")
def _round_down(value: Number) -> int:
    return math.floor(value)


@builtin("round_up(value: Number) -> Number", help="The whole number at or above a value.")
def _round_up(value: Number) -> int:
    return math.ceil(value)


@builtin("round_nearest(value: Number) -> Number", help="The nearest whole number. A half goes up.")
def _round_nearest(value: Number) -> int:
    return math.floor(value + Fraction(1, 2))


@builtin(
    "remainder(value: Number, divisor: Number) -> Number", help="What is left over after dividing."
)
def _remainder(value: Number, by: Number) -> Number:
    return tidy(value % divisor(by))


@builtin(
    "at_least(number: Number) -> Target", help="A number as a roll to make: `at_least(4)` is `4+`."
)
def _at_least(number: Number) -> Target:
    return Target(number)


@builtin("target.number -> Number", help="The 4 of `4+`.")
def _number_needed(target: Target) -> Number:
    return target.needs
