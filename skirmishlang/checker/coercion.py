"""Whether a value of one type will do where another is wanted, and choosing among built-ins."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from skirmishlang.builtins import BUILTINS
from skirmishlang.categories import Category
from skirmishlang.checker.scope import Scope, broken
from skirmishlang.diagnostics import Span
from skirmishlang.engine.display import show
from skirmishlang.layers.fixed_fields import TERRAIN_STAYS
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.code import Trait
from skirmishlang.program.core_names import CoreRule
from skirmishlang.program.types import Type
from skirmishlang.values import Word

_LOCATIONS = (t.MODEL, t.UNIT, t.POINT, t.TERRAIN, t.SHAPE, t.PLACE, t.PIECE, t.LOCATION)
_CONVERSIONS = {
    (t.UNIT, t.MODEL): "$first_model",
    (t.TERRAIN, t.SHAPE): "$shape",
    (t.PLACE, t.POINT): "centre",
    (t.TERRAIN_TYPE, t.LOCATION): "$terrain_of_type",
    (t.TERRAIN_TYPE, t.list_of(t.TERRAIN)): "$terrain_of_type",
}
_SORTS = {t.PROFILE: "is", t.GEAR: "has", t.TERRAIN: "is in", t.TERRAIN_TYPE: "is in"}
_DICE_FOR = {t.NUMBER: t.DICE, t.LENGTH: t.LENGTH_DICE}


def is_a(actual: Type, wanted: Type) -> bool:
    """Whether it will do just as it is."""
    if actual == wanted or t.UNKNOWN in (actual, wanted):
        return True
    if actual == t.NOTHING:
        return wanted != t.VOID
    if wanted == t.LOCATION:
        return actual in _LOCATIONS or (actual.item is not None and is_a(actual.item, wanted))
    if wanted == t.PIECE:
        return actual in (t.MODEL, t.UNIT)
    return bool(actual.item and wanted.item and is_a(actual.item, wanted.item))


def will_do(actual: Type, wanted: Type) -> bool:
    return is_a(actual, wanted) or (actual, wanted) in _CONVERSIONS


def common(a: Type, b: Type) -> Type | None:
    """The type that both will do for."""
    if will_do(b, a) and a != t.NOTHING:
        return a
    if will_do(a, b):
        return b
    return t.LOCATION if is_a(a, t.LOCATION) and is_a(b, t.LOCATION) else None


def stands_for_dice(actual: Type, wanted: Type) -> bool:
    """Whether it is a plain number or length, or a list of them, where dice are wanted."""
    if actual.item and wanted.item:
        actual, wanted = actual.item, wanted.item
    return _DICE_FOR.get(actual) == wanted


def fit(
    scope: Scope, value: code.Expression, wanted: Type, what: str = "", any_will_do: bool = False
) -> code.Expression:
    """With `any_will_do`, a model is wanted only to ask what sort it is, as in `Mob has Bow`."""
    if stands_for_dice(value.type, wanted):
        return apply(scope, "$as_dice", [value], value.span)
    if wanted.item == t.MODEL:
        value = _as_models(scope, value)
    if (value.type, wanted) == (t.UNIT, t.MODEL) and not any_will_do:
        warn_of_a_whole_unit(scope, value, is_wounded=what == f"the model of {CoreRule.WOUND}")
    return fit_strictly(scope, value, wanted, what)


def _as_models(scope: Scope, value: code.Expression) -> code.Expression:
    """A unit or side in the place of a list means its models on the board."""
    if value.type not in (t.UNIT, t.SIDE):
        return value
    return apply(scope, f"{value.type.name.lower()}.models", [value], value.span)


def fit_strictly(
    scope: Scope, value: code.Expression, wanted: Type, what: str = ""
) -> code.Expression:
    """Here a plain number is not dice, since `roll 6` and `d6 = 6` are surely slips."""
    if is_a(value.type, wanted):
        return value
    if conversion := _CONVERSIONS.get((value.type, wanted)):
        return _applied(
            scope, BUILTINS[conversion][0], [value], BUILTINS[conversion][0].gives, value.span
        )
    needs = f"{what} must be" if what else "this must be"
    message = f"{needs} {wanted.noun}, but {_described(value)}"
    advice = _advice(value, wanted)
    if what.isidentifier() and scope.only_looks and _DICE_FOR.get(wanted) == value.type:
        advice = (
            f"nothing can be rolled here. If {what} is to hold dice, "
            f"give it dice, or the type {value.type}, where it is first declared"
        )
    return scope.fail("wrong-type", message, value.span, advice)


def warn_of_a_whole_unit(scope: Scope, unit: code.Expression, is_wounded: bool = False) -> None:
    """Where one model is wanted, a unit stands for its first, and its writer often meant all."""
    checker, span = scope.checker, unit.span
    sizes = [checker.listed_sizes.get(n) for n in range(len(checker.book.pieces(Category.UNIT)))]
    if isinstance(unit, code.Named):
        sizes = [sizes[unit.index]]
    is_single = bool(sizes) and set(sizes) == {1}
    if is_single or scope.in_expect or span.source.is_shipped:
        return
    name = span.text
    has = f"has {sizes[0]} models" if len(sizes) == 1 and sizes[0] else "can have several models"
    first = f"{name}[1]" if isinstance(unit, code.Named) else f"first({name}.models)"
    advice = (
        f"for all of them, write `all of {name}` in the brackets, `model is in {name}` in a test, "
        f"or `for each model in {name}:`. For the first, write {first}."
    )
    advice += f" To share wounds among them, write `wound_unit({name}, ...)`." * is_wounded
    checker.report.warn("whole-unit", f"{name} {has}, and this means only the first", span, advice)


def _described(value: code.Expression) -> str:
    text = value.span.text
    subject = text if len(text) <= 30 else "it"
    return f"{subject} {'gives' if value.type == t.VOID else 'is'} {value.type.noun}"


def _advice(value: code.Expression, wanted: Type) -> str | None:
    literal = value.value if isinstance(value, code.Constant) else None
    number = show(literal).rstrip('"+') if isinstance(literal, int | float) else ""
    text = value.span.text
    if number == "1" and (value.type, wanted) == (t.NUMBER, t.TARGET):
        return (
            "write the least roll that will do, such as 4+. Every roll makes 1+: to count the 1s, "
            "write `count(every die in rolls(3, d6) where die = 1)`"
        )
    if number and value.type != t.TRUTH and wanted in (t.LENGTH, t.TARGET, t.NUMBER):
        inches = value.span.source.inch_mark
        return f"write {number}" + {t.LENGTH: inches, t.TARGET: "+", t.NUMBER: ""}[wanted]
    if number and wanted == t.TRUTH and value.type != t.TRUTH:
        return (
            f"write each test in full, as in `x = 1 or x = {text}`, or write `x is in [1, {text}]`"
        )
    if isinstance(literal, Fraction) and wanted == t.TARGET:
        return "write the least roll that will do, such as 4+"
    mends = {
        (t.TERRAIN, t.MODEL): TERRAIN_STAYS,
        (t.DICE, t.NUMBER): f"roll them: roll {text}",
        (t.LENGTH_DICE, t.LENGTH): f"roll them: roll {text}",
        (t.NUMBER, t.LENGTH): 'multiply it by 1" to make it a length',
        (t.LENGTH, t.NUMBER): 'divide it by 1" to count its inches',
        (t.TARGET, t.NUMBER): "leave off the +",
        (t.NUMBER, t.TARGET): f"write at_least({text})",
        (t.NUMBER, t.TRUTH): f"compare it with something, as in {text} > 0",
        (t.MODEL, t.UNIT): f"write {text}.unit",
        (t.MODEL, t.SIDE): f"write {text}.side",
        (t.UNIT, t.SIDE): f"write {text}.side",
        (t.MODEL, t.POINT): f"write {text}.position",
        (t.MODEL, t.PROFILE): f"write {text}.profile",
        (t.UNIT, t.list_of(t.MODEL)): f"write {text}.models",
        (t.SIDE, t.list_of(t.MODEL)): f"write {text}.models",
        (t.SIDE, t.list_of(t.UNIT)): f"write {text}.units",
        (t.POINT, t.PLACE): f"a move is picked from its choices: toward(reach(...), {text})",
    }
    if isinstance(literal, Word) and wanted == t.TRUTH:
        return f"say what is to be {text}, as in `x is {text}`; for several, `x is in [a, b]`"
    if value.type in _SORTS and wanted == t.TRUTH:
        test = f"model {_SORTS[value.type]}"
        return f"write each test in full, as in `{test} ... or {test} {text}`"
    if (value.type, wanted) in mends:
        return mends[value.type, wanted]
    if value.type.item and will_do(value.type.item, wanted):
        return f"pick one, as in first({text}), or go through them with `for each`"
    if wanted.item and will_do(value.type, wanted.item):
        return f"make a list of it: [{text}]"
    if wanted.words or wanted == t.TRUTH:
        return f"write {wanted.noun}"
    return f"write something like {wanted.example}" if wanted.example else f"give {wanted.noun}"


def substituted(kind: Type, bound: Type | None) -> Type:
    if kind == t.ANY:
        return bound or t.ANY
    return t.list_of(substituted(kind.item, bound)) if kind.item else kind


def _binding(builtin: code.Builtin, arguments: Sequence[code.Expression]) -> Type:
    """What `T` stands for in this call."""
    for (_, wanted), argument in zip(builtin.parameters, arguments, strict=False):
        actual = argument.type
        while wanted.item and actual.item:
            wanted, actual = wanted.item, actual.item
        if wanted == t.ANY and actual != t.NOTHING:
            return actual
    return t.NOTHING


def parameter_type(builtin: code.Builtin, earlier: Sequence[code.Expression]) -> Type | None:
    """The type that the next argument should have, if the earlier ones settle it."""
    wanted, bound = builtin.parameters[len(earlier)][1], _binding(builtin, earlier)
    return None if "T" in str(wanted).split() and bound == t.NOTHING else substituted(wanted, bound)


def matches(builtin: code.Builtin, arguments: Sequence[code.Expression]) -> int:
    """How many of the leading arguments will do."""
    bound = _binding(builtin, arguments)
    for number, ((_, wanted), argument) in enumerate(
        zip(builtin.parameters, arguments, strict=False)
    ):
        if argument.type == t.VOID or not will_do(argument.type, substituted(wanted, bound)):
            return number
    return len(arguments)


def try_apply(
    scope: Scope, name: str, arguments: Sequence[code.Expression], span: Span
) -> code.Expression | None:
    if any(argument.type == t.UNKNOWN for argument in arguments):
        return broken(span)
    for builtin in BUILTINS.get(name, ()):
        if len(builtin.parameters) == len(arguments) == matches(builtin, arguments):
            return _with_fitted(scope, builtin, arguments, span)
    return None


def apply(
    scope: Scope, name: str, arguments: Sequence[code.Expression], span: Span
) -> code.Expression:
    """Call a built-in, and if no form of it fits, report against the one that comes nearest."""
    if found := try_apply(scope, name, arguments, span):
        return found
    forms = [each for each in BUILTINS[name] if len(each.parameters) == len(arguments)]
    if not forms:
        advice = f"write {BUILTINS[name][0].signature}"
        message = f"{name} does not take {len(arguments)} things in its brackets"
        return scope.fail("wrong-count", message, span, advice)
    for form in (each for each in forms if each.notation is code.Notation.CALL):
        listed = [
            _as_models(scope, argument) if wanted.item else argument
            for (_, wanted), argument in zip(form.parameters, arguments, strict=True)
        ]
        if matches(form, listed) == len(listed):
            return _with_fitted(scope, form, listed, span)
    nearest = max(forms, key=lambda each: matches(each, arguments))
    wrong = arguments[matches(nearest, arguments)]
    bound = _binding(nearest, arguments)
    wanted = nearest.parameters[matches(nearest, arguments)][1]
    unbound = bound in (t.NOTHING, t.VOID)
    fit_strictly(scope, wrong, wanted if unbound else substituted(wanted, bound))
    return broken(span)


def _with_fitted(
    scope: Scope, builtin: code.Builtin, arguments: Sequence[code.Expression], span: Span
) -> code.Expression:
    bound = _binding(builtin, arguments)
    fitted = [
        fit(scope, argument, substituted(wanted, bound))
        for (_, wanted), argument in zip(builtin.parameters, arguments, strict=True)
    ]
    return _applied(scope, builtin, fitted, substituted(builtin.gives, bound), span)


def _applied(
    scope: Scope, builtin: code.Builtin, arguments: list[code.Expression], gives: Type, span: Span
) -> code.Expression:
    if builtin.effect == "acts":
        rolls = Trait.DICE in builtin.traits
        advice = "roll in a rule or trigger first, and keep the result with `let` or in a `state`"
        scope.acts(span, "roll" if rolls else "change anything", advice if rolls else "")
    scope.routine.reads |= builtin.effect == "reads"
    _warn_of_a_tape_in_cells(scope, builtin, arguments)
    program = scope.checker.program
    program.reads_blows |= Trait.READS_BLOWS in builtin.traits
    program.reads_travel |= Trait.READS_TRAVEL in builtin.traits
    return code.Apply(span, gives, builtin, tuple(arguments))


def _warn_of_a_tape_in_cells(
    scope: Scope, builtin: code.Builtin, arguments: list[code.Expression]
) -> None:
    """`distance(a, b) <= 3 hexes` reaches to the fourth hex, since it leaves out the bases."""
    cells = next((each for each in arguments if code.applies(each, Trait.IN_CELLS)), None)
    if cells and (
        Trait.TAPE in builtin.traits or any(code.applies(each, Trait.TAPE) for each in arguments)
    ):
        message = "this is measured between the edges of bases, so it does not count cells"
        advice = "to count them, write something like steps(a, b) <= 3"
        scope.checker.report.warn("tape-in-cells", message, cells.span, advice)
