"""Builds each setting, value, rule, action and phase from its versions, modifiers and triggers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from skirmishlang.categories import Category
from skirmishlang.checker import expressions, operators, statements, tables
from skirmishlang.checker.coercion import apply, fit
from skirmishlang.checker.percentages import as_played
from skirmishlang.checker.scope import A_MODIFIER, Scope, Variable
from skirmishlang.checker.telling import takes_told
from skirmishlang.layers.merge import calls_previous, only_tells
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import key_of
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker

_ACTORS = (t.MODEL, t.UNIT, t.SIDE, t.UNKNOWN)
_LISTABLE = (*_ACTORS, t.TRUTH, t.TERRAIN)  # a player can be offered all of these
_CHOICES = {t.PLACE: 'reach(model, 6")', t.POINT: "anywhere_in(whole_board)"}
_ONLY_LOOKS = {Category.VALUE: "a `define`", Category.SETTING: "a setting", Category.DIE: "a die"}
_COMBINED_BY = {"by": "+", "times": "*", "to at most": "min", "to at least": "max"}


def signature(checker: Checker, entry: Entry) -> code.Routine:
    first = entry.versions[0]
    routine = code.Routine(entry.name.text, entry.category, entry.name.span)
    routine.removed = entry.removed is not None
    declared = getattr(first, "parameters", None) or ()
    parameters = [code.Parameter(p.name.text, checker.type_named(p.type)) for p in declared]
    if entry.owner:
        parameters.insert(0, code.Parameter(entry.owner, t.OWNER_TYPES[entry.owner]))
    if entry.category == Category.PHASE and not declared:
        parameters = list(checker.phase_parameters.get(entry, ()))
    routine.parameters = tuple(parameters)
    if entry.category in (
        Category.RULE,
        Category.ACTION,
        Category.PHASE,
        Category.VICTORY,
        Category.CHECK,
    ):
        routine.acts = routine.reads = True
        if entry.category != Category.RULE or not _gives_a_value(first):
            routine.gives = t.VOID
    if entry.category == Category.ACTION and not (parameters and parameters[0].type in _ACTORS):
        advice = f"write `action {routine.name}(model: Model):`, or start with a Unit or a Side"
        checker.report.error("no-actor", "an action must say who takes it", routine.span, advice)
    elif entry.category in (Category.VICTORY, Category.CHECK) and parameters:
        message = f"a {entry.category} takes nothing in brackets"
        checker.report.error("wrong-count", message, routine.span, "leave off the brackets")
    return routine


def _gives_a_value(declaration: ast.Node) -> bool:
    return any(isinstance(each, ast.Give) for each in ast.walk(declaration))


def build(checker: Checker, entry: Entry, routine: code.Routine) -> None:
    """The first version fixes the types, so that a mistake shows in the house rule that made it."""
    older: code.Routine | None = None
    for version in entry.versions:
        if older:
            _same_parameters(checker, routine, version)
        scope = Scope.of(checker, routine, _ONLY_LOOKS.get(entry.category))
        scope.previous, scope.gives = older, older.gives if older else None
        if isinstance(version, written.Table):
            tables.build(scope, version)
        elif entry.category == Category.ACTION:
            assert isinstance(version, written.Routine)
            _action(scope, version)
        else:
            _body(scope, version)
        words = ast.wording_of(getattr(version, "body", ()))
        if words or not (isinstance(version, written.Assignment | written.Table) or older):
            checker.wordings[routine] = words
        older = evolve(routine, label="")
    author = checker.book.layer_of(entry.versions[-1].span.source)
    is_new_step = entry.category in (Category.RULE, Category.TABLE) and len(entry.versions) == 1
    if author.kind == "house rules" and routine.acts and not is_new_step:
        routine.label = author.title
    for restriction in entry.restrictions:
        _restrict(Scope.of(checker, routine, "an added `require`"), restriction)
    routine.modifiers = modifiers(checker, entry, routine)


def _same_parameters(checker: Checker, routine: code.Routine, version: ast.Node) -> None:
    declared: Sequence[written.Parameter] | None = getattr(version, "parameters", None)
    if declared is None:
        return
    wanted = routine.parameters[len(routine.parameters) - len(declared) :]
    found = [(each.name.key, checker.type_named(each.type)) for each in declared]
    # A table's keys and a value's owner are parameters that are not written.
    leading = routine.category in (
        Category.TABLE,
        Category.VALUE,
    )
    if found != [(key_of(each.name), each.type) for each in wanted] or (
        len(declared) != len(routine.parameters) and not leading
    ):
        form = ", ".join(f"{each.name}: {each.type}" for each in routine.parameters)
        advice = f"leave the brackets off, or write ({form})"
        span = declared[0].span if declared else routine.span
        checker.report.error(
            "wrong-count", f"{routine.name} must keep its parameters", span, advice
        )


def _body(scope: Scope, version: ast.Node) -> None:
    routine, checker = scope.routine, scope.checker
    if isinstance(version, written.Die):
        faces = [expressions.check(scope, each, t.NUMBER, "a face") for each in version.faces]
        parts = [
            code.Constant(version.span, t.TEXT, routine.name),
            code.ListOf(version.span, t.list_of(t.NUMBER), tuple(faces)),
        ]
        routine.gives = t.DICE
        routine.body = (code.Give(version.span, apply(scope, "$die", parts, version.span)),)
        return
    if isinstance(version, written.Setting | written.Assignment):
        body: Sequence[ast.Node] = [ast.Give(version.value.span, version.value)]
        if isinstance(version, written.Setting) and version.type:
            scope.gives = scope.gives or checker.type_named(version.type)
    else:
        assert isinstance(version, written.Value | written.Routine | written.NewPhase)
        body = version.body
        if takes_told(routine):
            body = [line for line in body if not isinstance(line, ast.Told)]
        if takes_told(routine) and routine.gives == t.VOID and only_tells(version.body):
            message = f"this leaves {routine.name} with nothing to do"
            advice = f"to give it new words and keep the rest, write `change rule {routine.name}:`"
            scope.fail("not-here", message, version.span, advice)
    if isinstance(version, written.Routine) and version.condition:
        body = [ast.If(version.span, version.condition, tuple(body), None)]
    scope.may_give = routine.gives != t.VOID
    checker.unfinished[routine] = scope
    routine.body = statements.giving(scope, lambda: statements.block(scope, body))
    if scope.may_give:
        routine.gives = scope.gives or t.UNKNOWN
        if not statements.always_gives(routine.body) and not checker.book.unread:
            message = f"{routine.name} can reach its end without giving a value"
            scope.fail("missing-give", message, routine.span, "end it with a `give` line")


def _action(scope: Scope, version: written.Routine) -> None:
    routine = scope.routine
    _domains(scope, version)
    lines = [line for line in version.body if not isinstance(line, ast.Told | ast.Wording)]
    if version.condition:
        lines.insert(0, ast.Require(version.condition.span, version.condition, None, None))
    guarded = [n for n, line in enumerate(lines, 1) if _holds(line, ast.Require)]
    split = max(guarded, default=0)
    inherited = scope.previous.guard if scope.previous and calls_previous(version) else ()
    scope.only_looks, scope.may_require = "a `require`, and all that comes before it,", True
    routine.guard = inherited + statements.statements(scope, lines[:split])
    scope.only_looks, scope.may_require = None, False
    routine.body = statements.statements(scope, lines[split:])


def _holds(tree: ast.Node, kind: type) -> bool:
    return any(isinstance(each, kind) for each in ast.walk(tree))


def _domains(scope: Scope, version: written.Routine) -> None:
    """What each argument can be. It may depend on the arguments before it."""
    parameters = list(scope.routine.parameters)
    for slot, declared in enumerate((version.parameters or ())[: len(parameters)]):
        parameter = parameters[slot]
        if declared.domain and slot == 0:
            advice = "the `offer` says who may act; add a `require` to narrow that"
            scope.fail("not-here", "the actor takes no `in`", declared.domain.span, advice)
        elif declared.domain:
            wanted = t.REGION if parameter.type == t.PLACE else t.list_of(parameter.type)
            with scope.block("the choices for an argument"):
                scope.variables = {k: v for k, v in scope.variables.items() if v.slot < slot}
                domain = expressions.check(scope, declared.domain, wanted)
            parameters[slot] = code.Parameter(parameter.name, parameter.type, domain)
        elif slot and not (parameter.domain or parameter.type in _LISTABLE or parameter.type.words):
            choices = _CHOICES.get(parameter.type, "[a, b, c]")
            advice = f"say so with `in`: {parameter.name}: {parameter.type} in {choices}"
            message = f"a player cannot tell what {parameter.name} may be"
            scope.fail("no-choices", message, declared.span, advice)
    scope.routine.parameters = tuple(parameters)


def _restrict(scope: Scope, change: written.Routine | written.Value) -> None:
    scope.may_require = True
    _same_parameters(scope.checker, scope.routine, change)
    if not (_holds(change, ast.Require) or only_tells(change.body) or scope.checker.book.unread):
        assert isinstance(change, written.Routine)
        advice = f"to change what it does, write `replace action {change.name.text}:`"
        message = "`change action` only adds `require` and `told` lines"
        scope.fail("not-here", message, change.name.span, advice)
        return
    if isinstance(change, written.Routine) and change.condition and only_tells(change.body):
        advice = 'put it after the words: told "..." when ...'
        scope.fail("not-here", "this `when` would do nothing", change.condition.span, advice)
    lines = [e for e in change.body if not (isinstance(e, ast.Told) and takes_told(scope.routine))]
    if isinstance(change, written.Routine) and change.condition:
        lines = [ast.If(change.span, change.condition, tuple(lines), None)]
    scope.routine.guard += statements.block(scope, lines)
    scope.checker.wordings[scope.routine] += ast.wording_of(change.body)


def label_of(entry: Entry) -> str:
    return entry.name.text.replace("_", " ") or entry.layer.title


def modifiers(checker: Checker, entry: Entry, routine: code.Routine) -> tuple[code.Modifier, ...]:
    found = []
    for modifier in entry.modifiers:
        line = modifier.versions[0]
        assert isinstance(line, written.Modifier)
        line = as_played(line)
        if entry.twin and not routine.parameters and _is_about_some(checker, line, entry.twin):
            continue  # The setting's stat takes it.
        scope = Scope.of(checker, routine, A_MODIFIER)
        if routine.gives == t.VOID:
            message = f"{routine.name} gives no value to modify"
            scope.fail("no-value", message, line.dotted.span, "use a trigger, or `replace` it")
            continue
        condition = line.condition and expressions.condition(scope, line.condition)
        amount = expressions.value(scope, line.amount, routine.gives)
        combine = _combiner(scope, line, amount)
        if line.how == "to":
            amount = fit(scope, amount, routine.gives, routine.name)
        if not modifier.removed and (combine or line.how == "to"):
            label = label_of(modifier)
            found.append(code.Modifier(line.span, label, line.how, condition, amount, combine))
    checker.program.has_modifiers |= bool(entry.modifiers)
    # In this order the files' own order makes no difference, except between two `to`s.
    order = ["to", *_COMBINED_BY]
    return tuple(sorted(found, key=lambda each: order.index(each.how)))


def _is_about_some(checker: Checker, line: written.Modifier, stat: Entry) -> bool:
    """Whether a modifier of a setting speaks of the one whose value is wanted."""
    owners = {"model": ("model", "unit", "side"), "unit": ("unit", "side")}
    words = set(owners.get(stat.owner, (stat.owner,)))
    parts = (line.condition, line.amount)
    return line.dotted.owner is not None or any(
        _mentions(part, word) and not checker.book.find(word, line.span.source)
        for part in parts
        for word in words
    )


def _mentions(part: object, word: str) -> bool:
    """As a name that it does not declare itself, and not as a field."""
    match part:
        case ast.Name():
            return part.key == word
        case ast.Member():
            return _mentions(part.owner, word)
        case ast.Query() | ast.Each() if part.variable.key == word:
            return _mentions(part.items, word)
        case ast.Node():
            return _mentions(tuple(ast.parts_of(part)), word)
    return isinstance(part, tuple) and any(_mentions(each, word) for each in part)


def _combiner(scope: Scope, line: written.Modifier, amount: code.Expression) -> code.Builtin | None:
    if line.how == "to":
        return None
    value = code.Local(line.dotted.span, scope.routine.gives, 0)
    if line.how in ("by", "times"):
        result = operators.arithmetic(scope, value, _COMBINED_BY[line.how], amount, amount.span)
    else:
        result = apply(scope, _COMBINED_BY[line.how], [value, amount], amount.span)
    result = fit(scope, result, value.type, scope.routine.name)
    return result.builtin if isinstance(result, code.Apply) else None


def attach_triggers(checker: Checker, entry: Entry, routine: code.Routine) -> None:
    for trigger in entry.triggers:
        line = trigger.versions[0]
        assert isinstance(line, written.Trigger)
        is_before = line.moment in ("before", "at start of")
        if not routine.acts:
            subject = next((s for s in line.subjects if s.key == entry.name.key), line)
            message = f"{routine.name} only looks a value up, so nothing happens {line.moment} it"
            checker.report.error("not-here", message, subject.span, "use `modify` on it")
            continue
        scope = Scope.of(checker, routine)
        if len(line.subjects) > 1:
            _share_names(scope, trigger)
        scope.may_cancel = is_before and routine.gives == t.VOID
        condition = line.condition and expressions.condition(scope, line.condition)
        body = statements.block(scope, line.body)
        # A ruleset's own unnamed triggers are just its rules, and need no mention in the story.
        label = label_of(trigger) if line.name or trigger.layer.kind == "house rules" else ""
        made = () if trigger.removed else (code.Trigger(line.span, label, condition, body),)
        if is_before:
            routine.before += made
        else:
            routine.after += made


def _share_names(scope: Scope, trigger: Entry) -> None:
    """In `after move, shoot:` the actor goes by the name that either of them gives it."""
    checker, own = scope.checker, scope.routine.parameters[:1]
    for other in (checker.signature(e) for e in checker.book.entries if trigger in e.triggers):
        scope.only_in_others |= set(checker.parameter_keys(other))
        if own and other.parameters and other.parameters[0].type == own[0].type:
            scope.variables.setdefault(key_of(other.parameters[0].name), Variable(0, own[0].type))
