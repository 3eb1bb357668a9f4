"""Joins lines that carry on, and nests them by their indentation."""

from __future__ import annotations

import re

from attrs import define, field

from skirmishlang.diagnostics import Report, Source, Span
from skirmishlang.limits import Limits
from skirmishlang.syntax.scanner import Token, scan

_RULED_LINE = re.compile(r"\s*\|(?=.*---)[-:| \t]*$")  # under a table's headings, as in Markdown
_LEADS_ON = frozenset(("and", "or", "then", "else", "where", ",", "=", "+", "-", "*", "/"))
_CARRIES_ON = _LEADS_ON - {",", "="} | {"when", "with", "by", "as", "at", "rolling", "drawing"}


@define
class Line:
    """One statement, with the lines that are indented under it."""

    tokens: list[Token]
    indent: str
    children: list[Line] = field(factory=list)


def span_of(source: Source, first: Token, last: Token | None = None) -> Span:
    last = last or first
    return Span(source, first.line, first.column, last.line, last.end)


def outline(source: Source, limits: Limits, report: Report) -> list[Line]:
    root = Line([], "")
    open_blocks = [root]  # each one's children share an indentation
    for line in joined_lines(source, limits):
        latest = open_blocks[-1].children[-1] if open_blocks[-1].children else None
        if latest and _is_deeper(line.indent, latest.indent):
            if len(open_blocks) > limits.nesting:
                fault = limits.exceeded("nesting", "blocks are nested too deeply here")
                raise fault.at(span_of(source, line.tokens[0]))
            open_blocks.append(latest)
        elif latest:
            _step_back(open_blocks, line, source, report)
        open_blocks[-1].children.append(line)
    return root.children


def _step_back(open_blocks: list[Line], line: Line, source: Source, report: Report) -> None:
    levels = [block.children[0].indent for block in open_blocks]
    if line.indent not in levels:
        span = span_of(source, line.tokens[0])
        if len(set(line.indent + levels[-1])) > 1:
            report.error(
                "mixed-indentation",
                "tabs and spaces are mixed here, so it is unclear which block this line is in",
                span,
                "indent with only spaces or only tabs",
            )
        else:
            report.error(
                "bad-indentation",
                "this line does not line up with any line above it",
                span,
                "indent it just as far as the other lines of its block",
            )
        width = len(line.indent.expandtabs(4))
        line.indent = min(reversed(levels), key=lambda level: abs(len(level.expandtabs(4)) - width))
    del open_blocks[levels.index(line.indent) + 1 :]


def _is_deeper(indent: str, than: str) -> bool:
    return len(indent) > len(than) and indent.startswith(than)


def joined_lines(source: Source, limits: Limits) -> list[Line]:
    """The statements of a file, without comments and not yet nested."""
    lines: list[Line] = []
    brackets = 0
    for number, text in enumerate(source.text.split("\n"), 1):
        tokens = [token for token in scan(text, number, limits) if token.kind != "COMMENT"]
        if not tokens or _RULED_LINE.match(text):
            continue
        margin = text[: tokens[0].column - 1].replace("\u200b", "").replace("\ufeff", "")
        line = Line(tokens, re.sub(r"[^\t]", " ", margin))
        if lines and _carries_on(lines[-1], line, brackets):
            lines[-1].tokens.extend(tokens)
        else:
            lines.append(line)
            brackets = 0
        signs = [token.value for token in tokens if token.kind == "SIGN"]
        brackets += signs.count("(") + signs.count("[") - signs.count(")") - signs.count("]")
    return lines


def _carries_on(before: Line, line: Line, open_brackets: int) -> bool:
    last, first = _plain(before.tokens[-1]), _plain(line.tokens[0])
    if open_brackets > 0 and first in (")", "]"):
        return True
    if last == ":" or not _is_deeper(line.indent, before.indent):
        return False
    if open_brackets > 0 or (last in _LEADS_ON and len(before.tokens) > 1):
        return True
    return first in _CARRIES_ON


def _plain(token: Token) -> str:
    return token.value if token.kind in ("WORD", "SIGN") else ""
