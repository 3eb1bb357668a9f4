"""Arithmetic, comparisons, `is` and `has`."""

from __future__ import annotations

from skirmishlang.checker import dice_sums, expressions, references
from skirmishlang.checker.coercion import apply, common, fit, fit_strictly, is_a, try_apply
from skirmishlang.checker.percentages import warn_of_a_bare_percentage
from skirmishlang.checker.scope import Scope, broken
from skirmishlang.diagnostics import Span
from skirmishlang.layers.table_rows import as_range
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField
from skirmishlang.program.types import Type
from skirmishlang.syntax import ast

_NEGATED = {"is not": "is", "is not in": "is in", "has no": "has", "does not cross": "crosses"}
_VERBS = {"+": "added to", "-": "taken from", "*": "multiplied by", "/": "divided by"}
_KIND_OF = {t.MODEL: t.PROFILE, t.UNIT: t.PROFILE, t.TERRAIN: t.TERRAIN_TYPE}


def binary(scope: Scope, node: ast.Binary, hint: Type | None) -> code.Expression:
    span, sign = node.span, node.operator
    if sign == "-" and (bearing := _diagonal(node)):
        return references.name(scope, bearing, hint)
    if sign in ("and", "or"):
        left, right = (expressions.condition(scope, each) for each in (node.left, node.right))
        settled = code.Constant(span, t.TRUTH, sign == "or")
        then, otherwise = (right, settled) if sign == "and" else (settled, right)
        return code.Conditional(span, t.TRUTH, left, then, otherwise)
    if sign in _NEGATED:
        positive = ast.Binary(span, node.left, _NEGATED[sign], node.right)
        return apply(scope, "$not", [binary(scope, positive, None)], span)
    if sign == "of":
        share, whole = (expressions.value(scope, each) for each in (node.left, node.right))
        return arithmetic(scope, share, "*", whole, span)
    if sign == "has":
        return _has(scope, node)
    if sign == "crosses":
        return _crosses(scope, node)
    if sign == "is":
        return _is(scope, node)
    if sign == "is in":
        left = expressions.value(scope, node.left)
        right = expressions.value(scope, node.right, t.list_of(left.type))
        if right.type == t.UNIT:
            right = apply(scope, "unit.roster", [right], right.span)
        if right.type.item:
            left = fit(scope, left, right.type.item) if right.type.item != t.NOTHING else left
        return apply(scope, sign, [left, right], span)
    left, right = _operands(scope, node, hint if sign in _VERBS else None)
    if _looks_like_a_range(node) and (slip := _misplaced_range(scope, node, left, right, hint)):
        return slip
    warn_of_a_bare_percentage(scope, sign, (node.left, left), (node.right, right))
    if sign in ("=", "!="):
        return equality(scope, left, right, span, sign == "=")
    return arithmetic(scope, left, sign, right, span)


def _diagonal(node: ast.Binary) -> ast.Name | None:
    """`north-east` is a bearing, and nobody means it as a sum."""
    first, second = (getattr(each, "key", "") for each in (node.left, node.right))
    is_one_word = node.right.span.column - node.left.span.end_column == 1
    if is_one_word and first in ("north", "south") and second in ("east", "west"):
        return ast.Name(node.span, f"{first}_{second}", False)
    return None


def _looks_like_a_range(node: ast.Binary) -> bool:
    """Nobody writes `2-5`, with no spaces, for minus three."""
    low, high = node.left, node.right
    if node.operator != "-" or not (isinstance(low, ast.Literal) and isinstance(high, ast.Literal)):
        return False
    first, last = low.value, high.value
    are_figures = isinstance(first, int | float) and isinstance(last, int | float)
    return are_figures and first < last and high.span.column - low.span.end_column == 1


def _misplaced_range(
    scope: Scope, node: ast.Binary, low: code.Expression, high: code.Expression, hint: Type | None
) -> code.Broken | None:
    """It is an error only where the subtraction would be one."""
    text, first, last = node.span.text, low.span.text, high.span.text
    message = f"here {text} is not a range, but {first} minus {last}"
    advice = f"a range can follow `is`, as in `roll 2d6 is {text}`, or head a row of a table"
    if hint == t.TARGET and low.type == t.NUMBER:
        advice = f"a roll to make has no upper end: write {first}+ for {first} or more"
    elif t.LENGTH in (low.type, high.type):
        ends = [f'{each}"' if each[-1].isdigit() else each for each in (first, last)]
        advice = f"a range can follow `is`, as in `distance(a, b) is {ends[0]}-{ends[1]}`"
    if low.type != high.type or hint == t.TARGET:
        return scope.fail("wrong-type", message, node.span, advice)
    scope.checker.report.warn("not-a-range", message, node.span, advice)
    return None


def _needs_a_hint(node: ast.Node) -> bool:
    return isinstance(node, ast.Name | ast.ListOf)


def _operands(
    scope: Scope, node: ast.Binary, hint: Type | None
) -> tuple[code.Expression, code.Expression]:
    """Each is read by the type of the other, starting with one that is not a bare name."""
    if _needs_a_hint(node.left) and not _needs_a_hint(node.right) and not hint:
        right = expressions.value(scope, node.right)
        return expressions.value(scope, node.left, right.type), right
    left = expressions.value(scope, node.left, hint)
    one_more = left.type.item and node.operator in _VERBS and isinstance(node.right, ast.Name)
    return left, expressions.value(scope, node.right, left.type.item if one_more else left.type)


def arithmetic(
    scope: Scope, left: code.Expression, sign: str, right: code.Expression, span: Span
) -> code.Expression:
    if found := dice_sums.reread(scope, left, sign, right, span):
        return found
    if found := try_apply(scope, sign, [left, right], span):
        return found
    kinds = {left.type, right.type}
    if sign in ("+", "-") and kinds in dice_sums.OF_UNLIKE_UNITS:
        advice = """give each part its unit, as in 2d6" + d3" + 1", or give none of them one"""
    elif kinds & {t.DICE, t.LENGTH_DICE}:
        advice = "dice must be rolled before they give a number: write `roll` in front of them"
    elif kinds == {t.NUMBER, t.LENGTH}:
        number = (left if left.type == t.NUMBER else right).span.text
        times = "" if number[-1].isdigit() else " * 1"
        advice = f"write {number}{times}{span.source.inch_mark}"
    elif kinds == {t.NUMBER, t.TARGET}:
        advice = "to test a roll, use `is`, as in `roll d6 is 4+`"
    elif left.type.item:
        advice = f"it holds only {left.type.item.plural}; count(...) gives its size"
    else:
        advice = "both should be numbers, or both lengths"
    first, second = (right, left) if sign in "+-" else (left, right)
    message = f"{first.type.noun} cannot be {_VERBS.get(sign, 'compared with')} {second.type.noun}"
    return scope.fail("wrong-type", message, span, advice)


def equality(
    scope: Scope, left: code.Expression, right: code.Expression, span: Span, equal: bool = True
) -> code.Expression:
    if t.UNKNOWN in (left.type, right.type):
        return broken(span)
    kind = common(left.type, right.type)
    if kind is None or (kind == t.LOCATION and kind not in (left.type, right.type)):
        if _KIND_OF.get(left.type) == right.type:
            return scope.fail("wrong-type", "`=` compares two of a kind", span, "use `is` here")
        if t.DICE in (left.type, right.type) or {left.type, right.type} == {t.NUMBER, t.TARGET}:
            return arithmetic(scope, left, "=", right, span)
        fit_strictly(scope, right, left.type)
        return broken(span)
    both = [fit(scope, left, kind), fit(scope, right, kind)]
    if not (is_a(both[1].type, both[0].type) or both[0].type == t.NOTHING):
        both.reverse()
    if {"Length", "Point"} & set(str(kind).split()):
        found = apply(scope, "$roughly" if scope.in_expect else "$alike", both, span)
        return found if equal else apply(scope, "$not", [found], span)
    return apply(scope, "$same" if equal else "$different", both, span)


def _is(scope: Scope, node: ast.Binary) -> code.Expression:
    span, pattern = node.span, as_range(node.right)
    left = expressions.value(scope, node.left)
    if isinstance(pattern, ast.Between):
        ends = [expressions.check(scope, each, left.type) for each in (pattern.low, pattern.high)]
        return apply(scope, "$between", [left, *ends], span)
    right = expressions.value(scope, pattern, _KIND_OF.get(left.type, left.type))
    if t.NOTHING in (left.type, right.type):
        return equality(scope, left, right, span)
    is_roll = code.applies(left, code.Trait.PLAIN_ROLL)
    if is_roll and isinstance(left, code.Apply) and (left.type, right.type) == (t.NUMBER, t.TARGET):
        # As one step, the story can say what was needed, and exact odds have two branches.
        return apply(scope, "$makes", [left.arguments[0], right], span)
    if left.type in (t.MODEL, t.UNIT) and right.type == t.PROFILE:
        left = apply(
            scope, "model.profile", [fit(scope, left, t.MODEL, any_will_do=True)], left.span
        )
    elif left.type in (t.MODEL, t.UNIT) and right.type == t.GEAR:
        return _has(scope, node)
    return try_apply(scope, "is", [left, right], span) or equality(scope, left, right, span)


def _crosses(scope: Scope, node: ast.Binary) -> code.Expression:
    place, ground = (expressions.value(scope, each) for each in (node.left, node.right))
    if found := try_apply(scope, "crosses", [place, ground], node.span):
        return found
    if place.type != t.PLACE:
        message = f"only a move crosses anything, and {place.span.text} is {place.type.noun}"
        advice = "name the place of the move, as in `after move when place crosses Woods`"
        return scope.fail("wrong-type", message, place.span, advice)
    message = f"a move crosses ground, and {ground.span.text} is {ground.type.noun}"
    advice = "give a piece of terrain, a type of terrain, a shape, or a list of one of these"
    return scope.fail("wrong-type", message, ground.span, advice)


def _has(scope: Scope, node: ast.Binary) -> code.Expression:
    model = fit(scope, expressions.infer(scope, node.left, t.MODEL), t.MODEL, any_will_do=True)
    gear = references.read(
        scope, scope.checker.program.core_fields[CoreField.GEAR], model, node.left.span
    )
    return apply(scope, "has", [gear, expressions.check(scope, node.right, t.GEAR)], node.span)
