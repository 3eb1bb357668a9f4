"""Names, fields and calls."""

from __future__ import annotations

from collections.abc import Sequence

from skirmishlang.advice import Facility, Help, advise
from skirmishlang.builtins import BUILTINS
from skirmishlang.categories import Category
from skirmishlang.checker import expressions, templates
from skirmishlang.checker.campaign import force_of
from skirmishlang.checker.coercion import apply, fit, matches, parameter_type, will_do
from skirmishlang.checker.owners import with_owner_held
from skirmishlang.checker.scope import A_MODIFIER, Scope, broken
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import FIELDS, GEAR, PROFILES, Entry, unit_name
from skirmishlang.names import closest, counted, key_of, listed, suggestion
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField, CoreRule
from skirmishlang.program.types import Type
from skirmishlang.syntax import ast
from skirmishlang.values import Card, Word

_CALLED = (
    Category.VALUE,
    Category.SETTING,
    Category.TABLE,
    Category.RULE,
    Category.ACTION,
    Category.PHASE,
    Category.DIE,
)
_CONSTANTS = {"yes": (True, t.TRUTH), "no": (False, t.TRUTH), "none": (None, t.NOTHING)}
_MEANT = {"true": "yes", "false": "no", "null": "none", "on": "yes", "off": "no"}
_TYPE_OF_CATEGORY = {
    **dict.fromkeys(PROFILES, t.PROFILE),
    **dict.fromkeys(GEAR, t.GEAR),
    Category.TERRAIN: t.TERRAIN_TYPE,
    Category.SIDE: t.SIDE,
    Category.UNIT: t.UNIT,
    Category.FEATURE: t.TERRAIN,
    Category.FIGURE: t.MODEL,
    Category.PLAYER: t.SIDE,
    Category.SCENARIO: t.SCENARIO,
}
VALUES = (*_CALLED, *_TYPE_OF_CATEGORY, Category.WORD, Category.STATE, Category.DECK)
SPECIAL_CALLS = {
    "allowed": "allowed(action(...)): whether the action's `require` lines all hold.",
    "starting": "starting(model.field): the value that a field had when the battle began. "
    "For a model of a unit, write starting(Name[1].field).",
    "shuffle": "shuffle(deck): put every card back.",
    "previous": "In a `replace`: what was there before.",
}


def word_of(kind: Type | None, key: str) -> Word | None:
    return next((word for word in kind.words if key_of(word) == key), None) if kind else None


def name(scope: Scope, node: ast.Name, wanted: Type | None) -> code.Expression:
    span, key = node.span, node.key
    if node.quoted and wanted == t.TEXT:
        return expressions.text(scope, node)
    variable, word = scope.variables.get(key), word_of(wanted, key)
    if variable and not (word and variable.type != wanted):
        return code.Local(span, variable.type, variable.slot)
    if word and wanted:
        return code.Constant(span, wanted, word)
    if wanted == t.CARD and (card := Card.named(key)):
        return code.Constant(span, t.CARD, card)
    if key == "previous" and scope.previous:
        return previous(scope, None, span)
    entries = scope.checker.book.find(key, span.source, VALUES)
    if wanted and len(entries) + (key in BUILTINS) > 1:
        fitting = [each for each in entries if will_do(_type_of(scope, each), wanted)]
        if fitting or any(will_do(each.gives, wanted) for each in BUILTINS.get(key, ())):
            entries = fitting
    if entries:
        return _entry(scope, entries[0], node)
    if key == CoreField.KILLER and (killer := _killer(scope, node)):
        return killer
    return _built_in(scope, node, wanted)


def _killer(scope: Scope, node: ast.Name) -> code.Expression | None:
    """While a model is being removed, `killer` is short for `model.killer`."""
    checker, routine = scope.checker, scope.routine
    is_removing = key_of(routine.name) == CoreRule.REMOVE
    if not (is_removing and [each.type for each in routine.parameters[:1]] == [t.MODEL]):
        return None
    for entry in checker.book.find(f"model.{node.key}", checker.book.layers[0].source, FIELDS):
        checker.mention(node.span, entry)
        return read(scope, checker.field(entry), code.Local(node.span, t.MODEL, 0), node.span)
    return None


def _built_in(scope: Scope, node: ast.Name, wanted: Type | None) -> code.Expression:
    span, key = node.span, node.key
    if key in _CONSTANTS and not node.quoted:
        return code.Constant(span, _CONSTANTS[key][1], _CONSTANTS[key][0])
    if key in BUILTINS:
        scope.checker.mention(span, BUILTINS[key][0])
        return apply(scope, key, [], span)
    for kind in (t.OUTCOME, t.SUIT, t.ARC):
        if word := word_of(kind, key):
            return code.Constant(span, kind, word)
    if card := Card.named(key):
        return code.Constant(span, t.CARD, card)
    if node.quoted and wanted is None:
        return expressions.text(scope, node)
    return _whose(scope, node) or _unknown(scope, node, wanted)


def _whose(scope: Scope, node: ast.Name) -> code.Expression | None:
    """A modifier that is about one model or unit may speak of its `unit` and its `side`."""
    pieces = [
        code.Local(node.span, each.type, slot)
        for slot, each in enumerate(scope.routine.parameters)
        if each.type in (t.MODEL, t.UNIT)
    ]
    if scope.only_looks != A_MODIFIER or node.key not in ("unit", "side") or len(pieces) != 1:
        return None
    key = f"{pieces[0].type.name.lower()}.{node.key}"
    return apply(scope, key, [pieces[0]], node.span) if key in BUILTINS else pieces[0]


def _unknown(scope: Scope, node: ast.Name, wanted: Type | None) -> code.Expression:
    book = scope.checker.book
    if node.key in book.unread or _is_also_checked_for_a_stat(scope):
        return broken(node.span)
    advice: Help | None
    if wanted and wanted.words:
        match = closest(node.text, wanted.words)
        advice = f"did you mean {match}?" if match else f"write {wanted.noun}"
    elif node.key in _MEANT:
        advice = f"write {_MEANT[node.key]}"
    elif node.key in scope.only_in_others:
        advice = f"{scope.routine.name} has no {node.text}, so give it a trigger of its own"
    elif node.key == "previous":
        advice = "`previous` is for use inside a `replace`"
    elif book.find(f"model.{node.key}", node.span.source) or f"model.{node.key}" in BUILTINS:
        whose = next((key for key, it in scope.variables.items() if it.type == t.MODEL), "model")
        advice = f"say whose it is, as in {whose}.{node.text}"
    elif len(book.report) > 100:
        advice = None
    else:
        entries = (each for each in book.visible(node.span.source, VALUES) if not each.owner)
        plain = (each for each in BUILTINS if each.isidentifier())
        known = [*scope.variables, *(each.name.text for each in entries), *plain]
        advice = suggestion(node.text, known)
        if _may_be_a_piece(scope, node):
            advice = suggestion(node.text, (each for each in known if not each[0].islower()))
            advice = advise(
                f"{advice} Or if" if advice else "if",
                " it is a scenario's unit, side or terrain, check the two together: ",
                Facility.ADD_THESE_RULES,
                ", or write them in it",
            )
        elif scope.only_looks == A_MODIFIER and closest(node.text, scope.variables) is None:
            advice = advise(_what_a_modifier_sees(scope), f" Or {advice}" if advice else "")
        elif not advice and scope.variables:
            advice = f"here you can speak of {', '.join(scope.variables)}"
    message = f"there is nothing called {node.text}"
    return scope.fail("unknown-name", message, node.span, advice or "check the spelling")


def _may_be_a_piece(scope: Scope, node: ast.Name) -> bool:
    """House rules know a scenario's names only when they are laid over it."""
    book = scope.checker.book
    if book.layer_of(node.span.source).kind != "house rules" or node.key in scope.variables:
        return False
    if any(each.layer.kind == "scenario" for each in book.named(node.text)):
        return True
    return scope.checker.top.kind != "scenario" and node.text[:1].isupper()


def _is_also_checked_for_a_stat(scope: Scope) -> bool:
    """The modifiers of `setting unit.x` are checked twice. The stat gives the better advice."""
    named = scope.checker.book.named(scope.routine.name) if scope.only_looks == A_MODIFIER else ()
    return any(each.twin and scope.checker.routines.get(each) is scope.routine for each in named)


def _what_a_modifier_sees(scope: Scope) -> Help:
    name = scope.routine.name
    if scope.variables:
        return f"A modifier of {name} can speak of {listed(scope.variables)}."
    return advise(
        f"{name} is the same for everyone, so its modifier cannot speak of one model or unit. "
        "Modify a value that uses it: ",
        Facility.LIST_VALUES,
        ".",
    )


def _type_of(scope: Scope, entry: Entry) -> Type:
    if entry.category in _TYPE_OF_CATEGORY:
        return _TYPE_OF_CATEGORY[entry.category]
    if entry.category == Category.WORD:
        return scope.checker.type_of_word(entry)
    if entry.category in (Category.STATE, Category.DECK):
        return scope.checker.field(entry).type
    return scope.checker.routine(entry).gives


def _entry(scope: Scope, entry: Entry, node: ast.Name) -> code.Expression:
    checker, span = scope.checker, node.span
    if entry.category in _CALLED:
        return invoke(scope, entry, node, [], span)
    checker.mention(span, entry)
    kind = _type_of(scope, entry)
    if entry.category in (Category.STATE, Category.DECK):
        return read(scope, checker.field(entry), None, span)
    if entry.category == Category.WORD:
        return code.Constant(span, kind, word_of(kind, node.key))
    if entry.category == Category.SCENARIO:
        return code.Constant(span, kind, Word(entry.name.text))
    if entry.category == Category.PLAYER:
        return force_of(scope, entry, span)
    if entry.unit:
        unit = code.Named(span, t.UNIT, checker.piece_numbers.get(entry.unit, 0))
        text = code.Constant(span, t.TEXT, entry.name.text)
        return apply(scope, "$named_figure", [unit, text], span)
    if entry in checker.piece_numbers:
        return code.Named(span, kind, checker.piece_numbers[entry])
    return code.Constant(span, kind, checker.kind(entry, node))


def read(
    scope: Scope, field: code.Field, owner: code.Expression | None, span: Span
) -> code.Expression:
    field.is_read, field.lookups = True, field.lookups + 1
    scope.routine.fields_read.add(field)
    if field.general:
        scope.routine.reads |= field.general.reads
        scope.routine.fields_read |= field.general.fields_read
    if field.modified and field.modified is not scope.routine:
        return _invoked(scope, field.modified, [owner] if owner else [], span)
    return code.Read(span, field.type, field, owner)


def _owner_words(kind: Type) -> list[str]:
    """Whose fields a value has. A unit has those of its first model, and a place of its point."""
    also = {t.UNIT: ["model"], t.PLACE: ["point"]}
    return [kind.name.lower(), *also.get(kind, [])]


def member(scope: Scope, node: ast.Member) -> code.Expression:
    hint = t.LOCATION if isinstance(node.owner, ast.Name) else None
    owner = expressions.infer(scope, node.owner, hint)
    if owner.type == t.UNKNOWN:
        return broken(node.span)
    checker, source = scope.checker, node.span.source
    for word in _owner_words(owner.type):
        key = f"{word}.{node.name.key}"
        if word == "unit" and _gives_way(scope, key, node.name):
            continue
        if entries := checker.book.find(key, source):
            entry, holder = entries[0], fit(scope, owner, t.NAMED[word], any_will_do=True)
            if entry.category == Category.UNIT:
                checker.mention(node.name.span, entry)
                unit = code.Constant(node.span, t.TEXT, unit_name("", entry.name.text))
                return apply(scope, "$own_unit", [holder, unit], node.span)
            if entry.category not in FIELDS:
                return invoke(scope, entry, node.name, [holder], node.span)
            checker.mention(node.name.span, entry)
            return read(scope, checker.field(entry), holder, node.span)
        if key in BUILTINS:
            checker.mention(node.name.span, BUILTINS[key][0])
            holder = fit(scope, owner, t.NAMED[word], any_will_do=True)
            if code.Trait.OF_GEAR in BUILTINS[key][0].traits:
                gear = read(scope, checker.program.core_fields[CoreField.GEAR], holder, node.span)
                return code.Apply(node.span, gear.type, BUILTINS[key][0], (gear,))
            return apply(scope, key, [holder], node.span)
    if node.name.key in checker.book.unread:
        return broken(node.span)
    message = f"{owner.type.noun} has no {node.name.text}"
    return scope.fail(
        "unknown-field", message, node.name.span, _where_else(scope, node, owner.type)
    )


def _gives_way(scope: Scope, key: str, name: ast.Name) -> bool:
    book, source = scope.checker.book, name.span.source
    found = book.find(key, source)[:1] + book.find(f"model.{name.key}", source)[:1]
    return len(templates.without_the_cores(book, found)) < len(found)


def _where_else(scope: Scope, node: ast.Member, owner: Type) -> str:
    find, source = scope.checker.book.find, node.span.source
    field, whose = node.name, node.owner.span.text
    if owner.item:
        return "count(...) gives its size, and `for each` goes through it"
    if owner == t.MODEL and find(f"gear.{field.key}", source):
        return (
            f"only its gear has that. Add a line `stat {field.text} = ...` for models without "
            "such gear, and each model will have its own."
        )
    if owner == t.PROFILE and find(f"model.{field.key}", source):
        return f"ask it of a model with that profile, as in Name.{field.text}"
    if (first := field.key.removeprefix("starting_")) != field.key:
        return f"write starting({whose}.{first})"
    known = fields_of(scope, owner, node.span)
    return suggestion(field.text, known, "It has") or "check the spelling"


def fields_of(scope: Scope, kind: Type, span: Span) -> list[str]:
    words = _owner_words(kind)
    declared = [e.name.text for e in scope.checker.book.visible(span.source) if e.owner in words]
    parts = (key.partition(".") for key in BUILTINS)
    return declared + [field for owner, dot, field in parts if dot and owner in words]


def _bare_shape(scope: Scope, node: ast.Call) -> ast.Name | None:
    """Without brackets, the first word and the first corner of these shapes read as a call."""
    for each in (node, *node.arguments):
        if isinstance(each, ast.Call) and each.name.key in ("polygon", "line", "cells"):
            is_taken = each.name.key in scope.variables or scope.checker.book.named(each.name.text)
            if not is_taken:
                return each.name
    return None


def call(scope: Scope, node: ast.Call) -> code.Expression:
    key, span = node.name.key, node.span
    if shape := _bare_shape(scope, node):
        advice = f"write `({shape.text} ...)`, or give it a name first with `let` or `define`"
        return scope.fail("syntax", "this shape needs brackets round it", shape.span, advice)
    if key == "previous" and scope.previous:
        return previous(scope, node.arguments, span)
    if entries := scope.checker.book.find(key, span.source, _CALLED):
        return invoke(scope, entries[0], node.name, node.arguments, span)
    if key in SPECIAL_CALLS and key != "previous":
        return _special(scope, node)
    if key not in BUILTINS:
        for argument in node.arguments:
            expressions.infer(scope, argument)
        known = name(scope, node.name, t.UNKNOWN)
        if known.type == t.UNKNOWN:
            return known
        message = f"{node.name.text} is {known.type.noun}, so it takes nothing in brackets"
        return scope.fail("not-a-rule", message, span, "leave off the brackets")
    scope.checker.mention(node.name.span, BUILTINS[key][0])
    arguments: list[code.Expression] = []
    for argument in node.arguments:
        forms = [
            form
            for form in BUILTINS[key]
            if len(form.parameters) == len(node.arguments)
            and matches(form, arguments) == len(arguments)
        ]
        hints = {parameter_type(form, arguments) for form in forms}
        arguments.append(
            expressions.infer(scope, argument, hints.pop() if len(hints) == 1 else None)
        )
    return apply(scope, key, arguments, span)


def _special(scope: Scope, node: ast.Call) -> code.Expression:
    key, span = node.name.key, node.span
    if len(node.arguments) == 1 and key == "allowed":
        inner = node.arguments[0]
        found = isinstance(inner, ast.Call) and scope.checker.book.need(
            inner.name, "action", (Category.ACTION,)
        )
        if not isinstance(inner, ast.Call) or not found:
            return broken(span) if found is None else _misused(scope, node)
        action = scope.checker.routine(found)
        arguments = arguments_for(scope, action, inner.arguments, span)
        scope.routine.reads = True
        if arguments is None or action.removed:
            return code.Constant(span, t.TRUTH, False)
        return code.Allowed(span, t.TRUTH, action, tuple(arguments))
    target = expressions.infer(scope, node.arguments[0]) if len(node.arguments) == 1 else None
    if isinstance(target, code.Invoke) and target.routine.category == Category.MODIFIED:
        (field,) = (
            each.field for each in code.walk(target.routine.body) if isinstance(each, code.Read)
        )
        target = code.Read(span, target.type, field, next(iter(target.arguments), None))
    if isinstance(target, code.Broken):
        return target
    if not isinstance(target, code.Read):
        return _misused(scope, node)
    if key == "starting":
        return code.Starting(span, target.type, target.field, target.owner)
    scope.acts(span, "shuffle")
    target.field.is_set = True
    first, target = with_owner_held(scope, target)
    original = code.Starting(span, target.type, target.field, target.owner)
    write = code.Write(span, target.field, target.owner, original)
    return code.Effectful(span, t.VOID, (*first, write))


def _misused(scope: Scope, node: ast.Call) -> code.Expression:
    message = f"{node.name.text} is not used in this way"
    advice = SPECIAL_CALLS[node.name.key]
    if node.name.key == "starting":
        advice += " The size that a unit or side began with is count(unit.roster)."
    return scope.fail("wrong-type", message, node.span, advice)


def previous(scope: Scope, given: Sequence[ast.Node] | None, span: Span) -> code.Expression:
    older = scope.previous
    assert older is not None
    if older.category == Category.ACTION:
        if given:
            message = "an action's `previous` always has the same arguments"
            return scope.fail("wrong-count", message, span, "write `previous` alone")
        scope.acts(span, "act")
        return code.Effectful(span, t.VOID, older.body)
    same = [code.Local(span, each.type, slot) for slot, each in enumerate(older.parameters)]
    arguments = arguments_for(scope, older, given or same, span)
    return broken(span) if arguments is None else _invoked(scope, older, arguments, span)


def invoke(
    scope: Scope,
    entry: Entry,
    name: ast.Name,
    given: Sequence[ast.Node | code.Expression],
    span: Span,
) -> code.Expression:
    checker = scope.checker
    checker.mention(name.span, entry)
    routine = checker.routine(entry, called_at=span)
    arguments = arguments_for(scope, routine, given, span)
    if arguments is None:
        return broken(span)
    if entry.removed and routine.gives != t.VOID and routine.category != Category.ACTION:
        message = f"{name.text} cannot be removed, since {span} still needs its value"
        return scope.fail("still-used", message, entry.removed, "use `replace` to give it another")
    return _invoked(scope, routine, arguments, span)


def arguments_for(
    scope: Scope, routine: code.Routine, given: Sequence[ast.Node | code.Expression], span: Span
) -> list[code.Expression] | None:
    if routine.gives == t.UNKNOWN and routine.category == Category.TABLE:
        return None
    if len(given) != len(routine.parameters):
        form = ", ".join(each.name for each in routine.parameters)
        message = f"{routine.name} takes {counted(len(routine.parameters), 'thing')} in brackets"
        advice = f"write {routine.name}({form})" if form else f"write {routine.name} alone"
        scope.fail("wrong-count", f"{message}, but is given {len(given)}", span, advice)
        return None
    return [
        fit(scope, each, parameter.type)
        if isinstance(each, code.Expression)
        else expressions.check(
            scope, each, parameter.type, f"the {parameter.name} of {routine.name}"
        )
        for each, parameter in zip(given, routine.parameters, strict=True)
    ]


def _invoked(
    scope: Scope, routine: code.Routine, arguments: Sequence[code.Expression], span: Span
) -> code.Expression:
    program = scope.checker.program
    program.sides_can_lose |= routine is program.core_routines.get(CoreRule.LOSE)
    if routine.acts:
        advice = f"if {routine.name} only works something out, declare it with `define`"
        scope.acts(span, f"run the {routine.category} {routine.name}", advice)
    scope.routine.reads |= routine.reads or routine in scope.checker.unfinished
    scope.routine.fields_read |= routine.fields_read
    gives = t.TRUTH if routine.category == Category.ACTION else routine.gives
    return code.Invoke(span, gives, routine, tuple(arguments))
