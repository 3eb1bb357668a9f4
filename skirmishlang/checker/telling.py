"""Checks `told` lines: a game's own words for an action, a value, a change or a fall."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skirmishlang.categories import Category
from skirmishlang.checker import expressions
from skirmishlang.checker.scope import Scope
from skirmishlang.layers.rulebook import Entry
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreRule
from skirmishlang.syntax import ast

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker


def takes_told(routine: code.Routine) -> bool:
    if routine.category == Category.RULE:
        takes = [each.type for each in routine.parameters]
        return routine.name.lower() == CoreRule.REMOVE and takes[:1] == [t.MODEL]
    return routine.category in (Category.ACTION, Category.VALUE)


def check_telling(checker: Checker) -> None:
    """This comes last, so that a `told` may speak of the very thing that it stands under."""
    for entry, routine in list(checker.routines.items()):
        if takes_told(routine):
            routine.told = _telling(checker, entry, routine.parameters)
    for entry, field in list(checker.fields.items()):
        owner = t.OWNER_TYPES.get(field.owner)
        field.told = _telling(
            checker, entry, (code.Parameter(field.owner, owner),) if owner else ()
        )
        if field.told and not (field.is_set or field.told.words.span.source.is_shipped):
            message = f"no rule changes {field.name}, so these words are never used"
            advice = "`told` gives the words for a change: `set` it somewhere, or take this out"
            checker.report.warn("never-told", message, field.told.words.span, advice)


def _telling(
    checker: Checker, entry: Entry, parameters: tuple[code.Parameter, ...]
) -> code.Telling | None:
    """The first line that fits is used, and a later layer's lines come first."""
    layers = checker.book.layers
    declarations = sorted(
        (*entry.versions, *entry.restrictions),
        key=lambda each: layers.index(checker.book.layer_of(each.span.source)),
    )
    lines = [line for each in reversed(declarations) for line in _in_order(checker, each)]
    if not lines:
        return None
    holder = code.Routine(entry.name.text, Category.VALUE, entry.name.span, parameters)
    scope = Scope.of(checker, holder, "a `told`")
    words: code.Expression = code.Constant(entry.name.span, t.TEXT, None)
    for line in reversed(lines):
        text = expressions.text(scope, line.text)
        if line.condition:
            fits = expressions.condition(scope, line.condition)
            text = code.Conditional(line.span, t.TEXT, fits, text, words)
        words = text
    return code.Telling(words, len(parameters), holder.slots)


def _in_order(checker: Checker, declaration: ast.Node) -> Iterator[ast.Told]:
    """Of several lines with no `when`, the last is used."""
    body: Sequence[ast.Node] = getattr(declaration, "body", ())
    lines = [each for each in body if isinstance(each, ast.Told)]
    plain = [each for each in lines if not each.condition]
    for line in lines:
        if line.condition and plain and line.span.line > plain[-1].span.line:
            message = "these words are never used, since the `told` above always fits"
            advice = "put the line that has no `when` last"
            checker.report.warn("never-told", message, line.span, advice)
    yield from (each for each in lines if each.condition or each is plain[-1])
