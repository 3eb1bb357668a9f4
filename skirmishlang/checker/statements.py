"""Checks the lines of a rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar, assert_never

from skirmishlang.categories import Category
from skirmishlang.checker import expressions, operators
from skirmishlang.checker.coercion import common, fit, stands_for_dice, warn_of_a_whole_unit
from skirmishlang.checker.owners import with_owner_held
from skirmishlang.checker.percentages import warn_of_a_bare_percentage
from skirmishlang.checker.scope import Scope
from skirmishlang.diagnostics import Span
from skirmishlang.layers.fixed_fields import instead_of_changing
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.syntax import ast

_T = TypeVar("_T")


def block(scope: Scope, body: Sequence[ast.Node]) -> code.Block:
    with scope.block():
        return statements(scope, body)


def statements(scope: Scope, body: Sequence[ast.Node]) -> code.Block:
    return tuple(found for node in body if (found := _statement(scope, node)))


def _statement(scope: Scope, node: ast.Node) -> code.Code | None:
    assert isinstance(node, ast.Statement)
    span = node.span
    match node:
        case ast.Let():
            return let(scope, node, settable=True)
        case ast.Set() | ast.Add() | ast.Take():
            return _assignment(scope, node)
        case ast.If():
            test = expressions.condition(scope, node.condition)
            return code.If(span, test, block(scope, node.then), block(scope, node.otherwise or ()))
        case ast.ForEach():
            items, item = expressions.items_of(scope, node.items)
            with scope.block():
                slot = scope.declare(node.variable, item)
                where = node.condition and expressions.condition(scope, node.condition)
                body = block(scope, node.body)
            return code.ForEach(
                span, slot, items, (code.If(span, where, body, ()),) if where else body
            )
        case ast.Repeat():
            times = expressions.check(scope, node.times, t.NUMBER, "how many times")
            return code.Repeat(span, times, block(scope, node.body))
        case ast.While():
            test = expressions.condition(scope, node.condition)
            return code.While(span, test, block(scope, node.body))
        case ast.Give():
            return _give(scope, node)
        case ast.Exit():
            return _exit(scope, node)
        case ast.Require():
            return _require(scope, node)
        case ast.Say():
            scope.acts(span, "say anything")
            return code.Say(span, expressions.text(scope, node.text))
        case ast.Told():
            advice = (
                "it goes straight under an action, a state, a `define` or the rule `remove`; "
                "elsewhere use `say`"
            )
            return scope.fail("not-here", "`told` does not belong here", span, advice)
        case ast.Do():
            return _call(scope, node)
        case ast.Wording():
            return None  # The routine has taken it already.
    assert_never(node)


def let(scope: Scope, node: ast.Let, settable: bool) -> code.Let:
    if node.type:
        kind = scope.checker.type_named(node.type)
        value = expressions.check(scope, node.value, kind, node.name.text)
    else:
        value = expressions.value(scope, node.value)
        kind = value.type
    return code.Let(node.span, scope.declare(node.name, kind, settable), value)


def _for_all(call: ast.Call, group: ast.AllOf) -> ast.ForEach:
    """`leave(all of Pickets)` is a loop, whose name nobody can type."""
    one = ast.Name(group.span, f'"{group.span.column}"')
    arguments = tuple(one if each is group else each for each in call.arguments)
    body = ast.Do(call.span, ast.Call(call.span, call.name, arguments))
    return ast.ForEach(call.span, one, group.items, None, (body,))


def _call(scope: Scope, node: ast.Do) -> code.Code | None:
    if isinstance(call := node.expression, ast.Call):
        for group in (each for each in call.arguments if isinstance(each, ast.AllOf)):
            return _statement(scope, _for_all(call, group))
    found = expressions.infer(scope, node.expression)
    acts = (
        isinstance(found, code.Broken | code.Offer | code.Draw | code.Effectful)
        or (isinstance(found, code.Invoke) and (found.routine.acts or found.type == t.VOID))
        or (isinstance(found, code.Apply) and found.builtin.effect == "acts")
    )
    if not acts:
        message = f"this works out {found.type.noun}, and then does nothing with it"
        return scope.fail(
            "no-effect", message, node.span, "keep it with `let`, or test it with `if`"
        )
    return found


def _assignment(scope: Scope, node: ast.Set | ast.Add | ast.Take) -> code.Code:
    target = expressions.infer(scope, node.target)
    if isinstance(target, code.Broken):
        return target
    if scope.checker.book.campaigns and (stat := _modified_stat(target)):
        return _of_a_modified_stat(scope, node, stat)
    variable = scope.variables.get(node.target.key) if isinstance(node.target, ast.Name) else None
    owner = target.owner if isinstance(target, code.Read) else None
    first: code.Block = ()
    if isinstance(node, ast.Set):
        value = expressions.value(scope, node.value, target.type)
    else:
        if isinstance(target, code.Read):
            first, target = with_owner_held(scope, target)
        hint = target.type.item if isinstance(node.value, ast.Name) else None
        amount = expressions.value(scope, node.value, hint or target.type)
        sign = "+" if isinstance(node, ast.Add) else "-"
        warn_of_a_bare_percentage(scope, sign, (node.target, target), (node.value, amount))
        value = operators.arithmetic(scope, target, sign, amount, node.span)
    if variable and variable.settable:
        if t.NOTHING in (variable.type, variable.type.item):  # `none` or `[]` learns its type here
            variable.type = common(variable.type, value.type) or variable.type
        return code.Let(
            node.span, variable.slot, fit(scope, value, variable.type, node.target.span.text)
        )
    if not isinstance(target, code.Read) or target.field.owner == "gear":
        return _not_settable(scope, target, node.target.span)
    if target.field in scope.checker.fixed_fields:
        message = f"{target.field.name} cannot change during a battle"
        advice = instead_of_changing(target.field.owner, target.field.name)
        return scope.fail("not-settable", message, node.target.span, advice)
    scope.acts(node.span, "change anything")
    if isinstance(owner, code.Apply) and code.Trait.FIRST_MODEL in owner.builtin.traits:
        warn_of_a_whole_unit(scope, owner.arguments[0])
    target.field.is_set = True
    target.field.lookups -= isinstance(node, ast.Set)
    write = code.Write(
        node.span, target.field, target.owner, fit(scope, value, target.type, target.field.name)
    )
    return code.Effectful(node.span, t.VOID, (*first, write)) if first else write


def _modified_stat(target: code.Expression) -> code.Field | None:
    if not (isinstance(target, code.Invoke) and target.routine.category == Category.MODIFIED):
        return None
    return next(
        each.field for each in code.walk(target.routine.body) if isinstance(each, code.Read)
    )


def _of_a_modified_stat(
    scope: Scope, node: ast.Set | ast.Add | ast.Take, stat: code.Field
) -> code.Code:
    """Between battles it is the stat itself that changes. In a battle, a later check refuses it."""
    reader, stat.modified = stat.modified, None
    try:
        return _assignment(scope, node)
    finally:
        stat.modified = reader


def _not_settable(scope: Scope, target: code.Expression, span: Span) -> code.Code:
    advice = "only a `state`, a stat or a `let` can be set"
    routine = scope.routine
    before_a_rule = scope.may_cancel and routine.category == Category.RULE
    if before_a_rule and isinstance(target, code.Local) and target.slot < len(routine.parameters):
        given = ", ".join(
            "..." if slot == target.slot else each.name
            for slot, each in enumerate(routine.parameters)
        )
        advice = (
            f"a trigger can only `cancel`. For another {span.text}, write "
            f"`replace rule {routine.name}:`, and under it `previous({given})`."
        )
    elif isinstance(target, code.Local):
        advice = f"make a copy that can change: let new_{span.text} = {span.text}"
    elif isinstance(target, code.Invoke) and target.routine.category == Category.MODIFIED:
        first = scope.checker.first_set.setdefault(target.routine, span)
        message = f"{target.routine.name} is set in play, at {first}, so it takes no `modify`"
        advice = "to change what it starts at, use `change profile` or `set`"
        where = next((each.span for each in target.routine.modifiers), span)
        return scope.fail("not-settable", message, where, advice)
    elif isinstance(target, code.Invoke):
        advice = f"write `modify {target.routine.name} ... when ...`, or declare it with `state`"
    elif isinstance(target, code.Read):
        advice = f"gear never changes; declare `stat {target.field.name} = ...` and set the model's"
    elif target.type == t.POINT:
        advice = "move a model with move_to(...)"
    return scope.fail("not-settable", f"{span.text} cannot be set during a battle", span, advice)


def giving(scope: Scope, check: Callable[[], _T]) -> _T:
    """Check a routine's body. If it gives plain numbers and later dice, they are all dice."""
    scope.may_widen = scope.gives is None
    body = check()
    if scope.has_widened:
        body = check()
    return body


def _give(scope: Scope, node: ast.Give) -> code.Code:
    if not scope.may_give:
        advice = "only a `rule` or a `define` gives a value; `stop` leaves early"
        return scope.fail("not-here", "nothing takes a value from here", node.span, advice)
    value = expressions.value(scope, node.value, scope.gives)
    if scope.gives is None or t.NOTHING in (scope.gives, scope.gives.item):
        scope.gives = common(scope.gives or t.NOTHING, value.type) or scope.gives
    assert scope.gives is not None
    if scope.may_widen and stands_for_dice(scope.gives, value.type):
        scope.gives, scope.has_widened = value.type, True
    return code.Give(node.span, fit(scope, value, scope.gives, scope.routine.name))


def _exit(scope: Scope, node: ast.Exit) -> code.Code:
    if node.kind == "stop":
        if scope.may_give:
            message = f"{scope.routine.name} must give a value"
            return scope.fail("not-here", message, node.span, "use `give` in place of `stop`")
        return code.Give(node.span, None)
    if not scope.may_cancel:
        advice = "it belongs in a `before` trigger of something that gives no value"
        return scope.fail("not-here", "there is nothing to cancel here", node.span, advice)
    return code.Cancel(node.span)


def _require(scope: Scope, node: ast.Require) -> code.Code | None:
    if not scope.may_require:
        advice = (
            "to add one to someone else's action, write `change action NAME:`; elsewhere use `if`"
        )
        return scope.fail("not-here", "only an action has `require` lines", node.span, advice)
    test = expressions.condition(scope, node.condition)
    reason = node.reason and expressions.text(scope, node.reason)
    if node.name:
        entries = scope.checker.book.find(node.name.key, node.span.source, (Category.REQUIREMENT,))
        if entries and entries[0].removed:
            return None
    return code.Require(node.span, test, reason)


def always_gives(body: code.Block) -> bool:
    return any(
        isinstance(line, code.Give | code.Broken)
        or (isinstance(line, code.If) and always_gives(line.then) and always_gives(line.otherwise))
        for line in body
    )
