"""What the name under the pointer is, and where it comes from."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from attrs import frozen

from skirmishlang.checker.checker import Checker
from skirmishlang.checker.references import SPECIAL_CALLS
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import Entry, qualified
from skirmishlang.layers.sources import SHIPPED, SUFFIX
from skirmishlang.lsp.context import Trail, trail_to, wanted_at
from skirmishlang.lsp.documents import Document
from skirmishlang.lsp.variables import Variables
from skirmishlang.names import as_written, key_of
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.reference.description import Describer, Explanation, describe_built_in
from skirmishlang.reference.origins import Part
from skirmishlang.reference.values import Reckoner
from skirmishlang.reference.wording import filled_in
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_MOST_LISTED = 12
_MARKUP = re.compile(r"[\\`*_\[\]<>&#~|$@]|^[-+]|:(?=/)|(?<=www)\.")


@frozen
class Hover:
    span: Span  # It covers the name that is pointed at.
    explanation: Explanation

    @property
    def markdown(self) -> str:
        return as_markdown(self.explanation)

    @property
    def plain_text(self) -> str:
        return _written(self.explanation, code=str, prose=str.strip)


class _Known(NamedTuple):
    """Something that the rulebook has no entry for."""

    explanation: Explanation
    places: tuple[Span, ...] = ()


def hover(document: Document, line: int, column: int) -> Hover | None:
    found = _pointed_at(document, line, column)
    if found is None:
        return None
    checker, name, meaning = found
    if isinstance(meaning, Entry):
        return Hover(name.span, Describer(checker).describe(meaning))
    return Hover(name.span, meaning.explanation)


def definitions(document: Document, line: int, column: int) -> tuple[Span, ...]:
    """Where it was last changed, and so on back to where it was declared."""
    found = _pointed_at(document, line, column)
    if found is None:
        return ()
    meaning = found[2]
    if not isinstance(meaning, Entry):
        return meaning.places
    changes = (each for each in meaning.versions[1:] if not isinstance(each, written.Amendment))
    names = [getattr(getattr(each, "dotted", each), "name", each).span for each in changes]
    return (*reversed(names), meaning.name.span)


def _pointed_at(
    document: Document, line: int, column: int
) -> tuple[Checker, ast.Name, Entry | _Known] | None:
    typed, document = document.text.split("\n"), document.checkable
    checker = document.game.checker
    trail = trail_to(document.tree, line, column, document.limits)
    if checker is None or not trail:
        return None
    name = trail[-1]
    assert isinstance(name, ast.Name)
    if not typed[line - 1].startswith(name.span.text, name.span.column - 1):
        return None  # The name was made up to mend the line.
    meaning = _meaning(document, checker, trail, name)
    if isinstance(meaning, code.Builtin):
        meaning = _Known(describe_built_in(meaning.name))
    return None if meaning is None else (checker, name, meaning)


def _meaning(
    document: Document, checker: Checker, trail: Trail, name: ast.Name
) -> Entry | code.Builtin | _Known | None:
    book, source, parent = checker.book, name.span.source, trail[-2]
    if isinstance(parent, written.Uses | written.UsesForce):
        return _used_file(document, checker, name)
    if declared := [each for each in book.entries if each.name is name]:
        return declared[0]
    if name.span in checker.mentions:
        return checker.mentions[name.span]
    wanted = wanted_at(trail)
    for owner in wanted.owners if wanted else ():
        if wanted and (found := book.find(qualified(owner, name.key), source, wanted.categories)):
            return found[0]
    if wanted and name.key in wanted.words and name.key in book.schedules:
        order = Describer(checker).describe_schedule(name.key)
        return _Known(order, tuple(each.span for each in order.parts[:1]))
    variables = Variables(checker, trail)
    is_tail = isinstance(parent, ast.Member | ast.Call) and name is parent.name
    own = variables.names.get(name.key)
    if own and not is_tail and (wanted is None or own is name):
        kind = variables.scope.variables[name.key].type
        heading = as_written(own.text) + ("" if kind == t.UNKNOWN else f": {kind}")
        return _Known(Explanation(own.text, "variable", heading), (own.span,))
    if wanted:
        return None
    meaning = variables.meaning_in(parent if is_tail else name, name)
    if meaning is None and name.key in SPECIAL_CALLS:
        return _Known(describe_built_in(name.key))
    return meaning


def _used_file(document: Document, checker: Checker, name: ast.Name) -> _Known | None:
    folder = posixpath.dirname(name.span.source.name)
    path = posixpath.normpath(posixpath.join(folder, name.text.replace("\\", "/")))
    path = document.game.sources.aliases.get(path, path)
    for file in (file for layer in checker.book.layers for file in layer.files):
        own = file.source.name
        is_shipped = (
            own.startswith(SHIPPED) and key_of(posixpath.basename(own)) == name.key + SUFFIX
        )
        if is_shipped or own.casefold() == path.casefold():
            headers = [each.span for each in file.declarations if isinstance(each, written.Header)]
            place = headers[0] if headers else Span(file.source)
            wording = filled_in(Reckoner(checker), written.introduction(file.declarations))
            return _Known(Explanation(name.text, "file", place.text, wording), (place,))
    return None


def as_markdown(explanation: Explanation) -> str:
    return _written(explanation, code=_fenced, prose=_escaped)


def _written(
    explanation: Explanation, code: Callable[[str], str], prose: Callable[[str], str]
) -> str:
    heading = explanation.heading
    if explanation.value is not None:
        heading += f" = {explanation.value}"
    values = (f"{as_written(name)} = {value}" for name, value in explanation.values)
    parts = [each for each in explanation.parts if each.in_force]
    sections = [
        code(heading),
        prose(explanation.wording),
        code("\n".join(values)),
        "\n".join(f"- {prose(_listed(each))}" for each in parts[:_MOST_LISTED]),
    ]
    return "\n\n".join(filter(None, sections))


def _listed(part: Part) -> str:
    where = f"{posixpath.basename(part.span.source.name)}:{part.span.line}"
    return f"{part.role[0].upper()}{part.role[1:]} in {part.layer}, {where}"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", text))])
    return text and f"{fence}skirm\n{text}\n{fence}"


def _escaped(text: str) -> str:
    """Nothing in it can make a link, a picture or a tag."""
    return _MARKUP.sub(r"\\\g<0>", text.strip())
