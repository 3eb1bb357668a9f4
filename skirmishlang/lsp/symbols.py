"""The outline of a file: its table of contents."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve, frozen

from skirmishlang.diagnostics import Report, Source, Span
from skirmishlang.limits import Limits, deep_stack
from skirmishlang.lsp.recovery import MADE_UP, mended
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.encoding import plain_newlines
from skirmishlang.syntax.parser import parse

_DEFAULT_LIMITS = Limits()
_UNLISTED = (ast.Wording, written.Credit, written.Uses, written.Lasts, written.Expect)
_WITHIN: dict[type[ast.Node], str] = {
    written.Force: "unit",
    written.Listed: "file",
    written.Feature: "terrain",
    written.Tactic: "tactic",
}


@frozen
class Symbol:
    name: str
    category: str  # the words before the name, such as `change profile` or `after`
    span: Span  # It covers all the declaration's lines.
    name_span: Span
    children: tuple[Symbol, ...] = ()


def contents(text: str, limits: Limits = _DEFAULT_LIMITS) -> tuple[Symbol, ...]:
    if len(text) > limits.file_bytes:
        return ()
    with deep_stack():
        file = parse(Source("", mended(plain_newlines(text), limits)), Report(), limits)
    return _headings(each for each in file.declarations if not isinstance(each, _UNLISTED))


def _headings(lines: Iterable[ast.Node]) -> tuple[Symbol, ...]:
    return tuple(each for each in map(_heading, lines) if each.name and MADE_UP not in each.name)


def _heading(line: ast.Node) -> Symbol:
    inner = line.declaration if isinstance(line, written.Amendment) else line
    parts: Iterable[ast.Node] = getattr(inner, "groups", None) or getattr(inner, "body", ())
    children = _headings(e for e in parts if isinstance(e, (*_WITHIN, written.OrderGroup)))
    span = line.span
    for label in ("subjects", "dotted", "actions", "title", "path", "name"):
        name = getattr(inner, label, None)
        if isinstance(name, tuple):  # Several names are listed as they are written.
            first, last = name[0].span, name[-1].span
            whole = evolve(first, end_line=last.end_line, end_column=last.end_column)
            name = ast.Name(whole, ", ".join(each.text for each in name))
        if isinstance(name, ast.Node):
            lead = evolve(span, end_line=name.span.line, end_column=name.span.column)
            category = _WITHIN.get(type(inner)) or " ".join(lead.text.lower().split())
            text = name.text if isinstance(name, ast.Name) else name.span.text
            return Symbol(text.strip(), category, span, name.span, children)
    words = span.source.line(span.line)[span.column - 1 :].partition("#")[0].partition(":")[0]
    end = min((span.line, span.column + len(words.rstrip())), (span.end_line, span.end_column))
    first = evolve(span, end_line=end[0], end_column=end[1])
    return Symbol(first.text, "", span, first, children)
