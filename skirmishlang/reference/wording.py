"""The words of a game's rules, with the values in braces filled in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skirmishlang.categories import Category
from skirmishlang.diagnostics import SkirmishError, Span
from skirmishlang.layers.rulebook import Entry
from skirmishlang.limits import deep_stack
from skirmishlang.names import clipped, spaced
from skirmishlang.reference.values import UNKNOWN, Reckoner
from skirmishlang.syntax import ast
from skirmishlang.syntax.parser import parse_expression

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


class Phrase(NamedTuple):
    """A stretch of the writer's own words, or what one pair of braces stands for."""

    text: str
    is_value: bool = False
    mentions: tuple[Entry, ...] = ()  # The expression in the braces names these.
    unknown: ast.Node | None = None  # This is that expression, if it has no one value.


def filled_in(
    reckoner: Reckoner, wording: Sequence[ast.Name], say: Callable[[ast.Node], str] | None = None
) -> str:
    """`say` gives the words for what has no one value, in place of its name."""
    found = phrases(reckoner, wording)
    return "".join(say(it.unknown) if say and it.unknown else it.text for it in found)


def phrases(reckoner: Reckoner, wording: Sequence[ast.Name]) -> Iterator[Phrase]:
    """What changes in play is given by its name, since no one value would stay true."""
    for number, line in enumerate(wording):
        if number:
            yield Phrase(" ")
        done = 0
        for braces in _BRACES.finditer(line.text):
            yield Phrase(line.text[done : braces.start()])
            done, inside = braces.end(), braces[1]
            yield Phrase(braces[0][0]) if inside is None else _filled(reckoner, inside, line.span)
        yield Phrase(line.text[done:])


def _filled(reckoner: Reckoner, text: str, span: Span) -> Phrase:
    try:
        with deep_stack():
            node = parse_expression(text, span, reckoner.checker.limits)
    except SkirmishError:
        return Phrase(text)
    value, named = reckoner.expression(node)
    if isinstance(node, ast.Name) and named and named[0].category == Category.SETTING:
        value = reckoner.setting(named[0])
        if value is UNKNOWN:
            text = clipped(getattr(named[0].versions[-1], "value", node).span.text)
    if value is UNKNOWN:
        return Phrase(spaced(text), False, named, node)
    return Phrase(
        reckoner.shown(value, named[0] if named and isinstance(node, ast.Name) else None),
        True,
        named,
    )
