"""Reads any part of the syntax tree as lines: each with its text, and with what it means.

Two lines mean the same if they differ only in layout, letter case or the spelling of a value.
Nothing here needs to know a sort of node, so a new one is compared in full.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

from attrs import fields

from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.checker.percentages import as_played
from skirmishlang.diagnostics import Source, Span
from skirmishlang.layers.table_rows import as_range, interval_of, is_otherwise
from skirmishlang.program import types as t
from skirmishlang.program.code import Builtin
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.scanner import scan

# The fields of a node that hold the lines under it, if they are tuples.
_BLOCKS = ("body", "then", "otherwise", "clauses", "groups", "overrides")
# Quotes in these fields are round a name. Anywhere else they may be round a text.
_NAMING = frozenset(
    (
        *("name", "like", "kind", "profile", "kit", "variable", "each", "field", "words"),
        *("action", "actions", "anchor", "anchors", "subjects", "phase", "phases"),
    )
)
_WORDS_ONLY = (ast.Wording, ast.Say, ast.Told, written.Credit, written.Chapter, written.Example)
# The fields that only the story and the sheets read.
_LABELS: dict[type, tuple[str, ...]] = {
    ast.Require: ("reason", "name"),
    written.Modifier: ("name",),
    written.Trigger: ("name",),
}
_BEFORE = ("before", "at start of")
_BREAK_AT_A_BRACKET = re.compile(r"(?<=[(\[])\n|\n(?=[)\]])")
_OPENS, _CLOSES = re.compile(r"[(\[]\s*$"), re.compile(r"\s*[)\]]")


class RuleLine(NamedTuple):
    text: str
    play: str | None  # What it means to a battle. It is none if the line is only wording.
    whole: str  # The same, with its wording.
    depth: int = 0


def plain_line(text: str, meaning: str | None = None, depth: int = 0) -> RuleLine:
    return RuleLine(text, meaning or text, meaning or text, depth)


def worded_line(text: str) -> RuleLine:
    return RuleLine(text, None, text)


def quoted(words: str) -> str:
    return '"' + words.replace('"', "''") + '"'


def play_of(lines: Iterable[RuleLine]) -> list[tuple[int, str]]:
    return [(each.depth, each.play) for each in lines if each.play is not None]


def whole_of(lines: Iterable[RuleLine]) -> list[tuple[int, str]]:
    return [(each.depth, each.whole) for each in lines]


def moment_of(moment: str) -> str:
    return "before" if moment in _BEFORE else "after"


def number_of(node: object) -> int | Fraction | float | None:
    """The value of a plain figure, however it is spelt: `0.5`, `1/2` or `50%`."""
    match node:
        case ast.Literal() | ast.Percentage() if isinstance(node.value, int | Fraction | float):
            return node.value
        case ast.Negative() if (inner := number_of(node.operand)) is not None:
            return 0 - inner
        case ast.Binary(operator="/", left=ast.Literal(), right=ast.Literal()):
            top, bottom = number_of(node.left), number_of(node.right)
            if isinstance(top, int | Fraction) and isinstance(bottom, int | Fraction) and bottom:
                return Fraction(top, bottom)
    return None


class TreeReader:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.book = checker, checker.book
        self._texts: dict[Source, tuple[str, list[int]]] = {}

    def lines(self, nodes: Iterable[ast.Node], depth: int = 0) -> list[RuleLine]:
        return [line for node in nodes for line in self._lines(node, depth)]

    def _lines(self, node: ast.Node, depth: int, lead: str = "") -> Iterator[RuleLine]:
        if isinstance(node, ast.Require) and self.is_removed(node):
            return
        yield self.heading(node, depth, lead)
        for name, block in _blocks(node).items():
            if name != "otherwise":
                yield from self.lines(block, depth + 1)
            elif [type(each) for each in block] == [ast.If]:
                yield from self._lines(block[0], depth, "else ")
            else:
                yield plain_line("else:", depth=depth)
                yield from self.lines(block, depth + 1)

    def is_removed(self, line: ast.Require) -> bool:
        key = line.name.key if line.name else ""
        found = self.book.find(key, line.span.source, (Category.REQUIREMENT,))
        return bool(found and found[0].removed)

    def heading(self, node: ast.Node, depth: int = 0, lead: str = "") -> RuleLine:
        """A line without those that stand under it."""
        blocks = _blocks(node)
        under = [each.span for block in blocks.values() for each in block]
        if isinstance(node, written.Row):
            text = f"| {' | '.join(map(self.text, node.cells))} |"
        elif isinstance(node, ast.Give):  # A formula has no `give` of its own.
            text = f"give {self.text(node.value)}"
        else:
            text = self._between(node.span, min(under, key=_start, default=None))
        apart = [*blocks, *(each for each in _BLOCKS if getattr(node, each, ()) is None)]
        play = None if isinstance(node, _WORDS_ONLY) else lead + self._parts(node, False, apart)
        return RuleLine(lead + text, play, lead + self._parts(node, True, apart), depth)

    def value(self, node: ast.Node) -> RuleLine:
        return RuleLine(self.text(node), self.meaning(node), self.meaning(node, True))

    def rest(self, node: ast.Node, *known: str) -> tuple[RuleLine, ...]:
        """A line for whatever a node holds beyond the known fields, if it holds anything."""
        if all(name in known for name in _fields_of(node)):
            return ()
        return (plain_line(self.heading(node).text, self._parts(node, True, known)),)

    def meaning(self, part: object, worded: bool = False, is_name: bool = False) -> str:
        if (number := number_of(part)) is not None:
            return f'{number:.12g}"' if isinstance(number, float) else str(number)
        match part:
            case tuple():
                return f"[{','.join(self.meaning(each, worded, is_name) for each in part)}]"
            case ast.Name():
                return repr(part.key) if is_name or self._is_a_name(part) else f"T{part.text!r}"
            case ast.Literal():
                return repr(part.value)
            case ast.InCells():
                return f"cells({self.meaning(part.count, worded)})"
            case ast.Node():
                return (
                    ""
                    if isinstance(part, _WORDS_ONLY) and not worded
                    else self._parts(part, worded)
                )
        return repr(part)

    def _is_a_name(self, name: ast.Name) -> bool:
        if not name.quoted or name.span in self.checker.mentions:
            return True
        return bool(self.book.find(name.key, name.span.source, (Category.WORD,)))

    def _parts(self, node: ast.Node, worded: bool, without: Iterable[str] = ()) -> str:
        node = as_played(node) if isinstance(node, written.Modifier) else node
        left_out = {*without, *(() if worded else _LABELS.get(type(node), ()))}
        parts = {name: part for name, part in _fields_of(node).items() if name not in left_out}
        match node:
            case ast.Wording() | ast.Say() | ast.Told():
                parts["text"] = node.text.text
            case written.Credit():
                parts = {"kind": node.kind.replace("license", "licence"), "text": node.text.text}
            case written.Trigger():
                parts["moment"] = moment_of(node.moment)
            case written.Row():
                parts["cells"] = (_row_key(node.cells[0]), *node.cells[1:])
            case ast.Binary(operator="is" | "is not"):
                parts["right"] = as_range(node.right)
            case ast.Do(expression=ast.Call() as call) if not worded and self._shows_text(call):
                kept = (each for each in call.arguments if not self._is_a_text(each))
                parts["expression"] = ast.Call(call.span, call.name, tuple(kept))
        inside = (self.meaning(part, worded, name in _NAMING) for name, part in parts.items())
        return f"{type(node).__name__}({','.join(inside)})"

    def _shows_text(self, call: ast.Call) -> bool:
        """A built-in that is a line by itself, such as `warn`, only shows its text."""
        meant = self.checker.mentions.get(call.name.span)
        return isinstance(meant, Builtin) and any(kind == t.TEXT for _, kind in meant.parameters)

    def _is_a_text(self, node: ast.Node) -> bool:
        return isinstance(node, ast.Name) and not self._is_a_name(node)

    def text(self, node: ast.Node) -> str:
        """An expression as it is written, with any brackets that it stands in."""
        if isinstance(node, written.Blank):
            return ""
        text, start, end = self._place(node.span)
        opens, closes = _OPENS.search(text, max(0, start - 200), start), _CLOSES.match(text, end)
        if opens and closes:
            start, end = opens.start(), closes.end()
        return _on_one_line(text[start:end])

    def _between(self, span: Span, first_under: Span | None) -> str:
        text, start, end = self._place(span)
        if first_under and first_under.source is span.source:
            end = self._place(first_under)[1]
        return _on_one_line(text[start:end])

    def _place(self, span: Span) -> tuple[str, int, int]:
        """The text of its file, with comments blanked out, and where in that it lies."""
        if span.source not in self._texts:
            lines = [self._uncommented(each) for each in span.source.text.split("\n")]
            starts = list(accumulate((len(each) + 1 for each in lines), initial=0))
            self._texts[span.source] = "\n".join(lines), starts
        text, starts = self._texts[span.source]
        first, last = (starts[min(each, len(starts)) - 1] for each in (span.line, span.end_line))
        return text, first + span.column - 1, last + span.end_column - 1

    def _uncommented(self, line: str) -> str:
        tokens = scan(line, 1, self.checker.limits) if "#" in line else []
        return line[: tokens[-1].column - 1] if tokens and tokens[-1].kind == "COMMENT" else line


def _fields_of(node: Any) -> dict[str, object]:
    return {each.name: getattr(node, each.name) for each in fields(type(node))[1:]}


def _blocks(node: ast.Node) -> dict[str, tuple[ast.Node, ...]]:
    parts = ((name, getattr(node, name, None)) for name in _BLOCKS)
    return {name: part for name, part in parts if isinstance(part, tuple)}


def _row_key(key: ast.Node) -> object:
    if interval := interval_of(key):
        return tuple(end[:2] for end in interval)
    return "otherwise" if is_otherwise(key) else key


def _start(span: Span) -> tuple[int, int]:
    return span.line, span.column


def _on_one_line(text: str) -> str:
    lines = "\n".join(filter(None, (line.strip() for line in text.split("\n"))))
    return _BREAK_AT_A_BRACKET.sub("", lines).replace("\n", " ")
