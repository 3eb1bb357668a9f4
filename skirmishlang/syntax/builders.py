"""Makes the node for each rule of the grammar."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from attrs import evolve

from skirmishlang.diagnostics import Span
from skirmishlang.dice import Dice
from skirmishlang.syntax import ast, declarations
from skirmishlang.syntax.scanner import Token
from skirmishlang.values import INCHES_IN


def _name(span: Span, token: Token) -> ast.Name:
    quoted = token.kind == "STRING"
    return ast.Name(span, token.value if quoted else token.text, quoted)


def _literal(span: Span, token: Token) -> ast.Literal:
    return ast.Literal(span, token.value, token.text[-1] in "mM")


def _measured(span: Span, token: Token, unit: str) -> ast.Literal:
    if isinstance(token.value, Dice):
        return ast.Literal(span, evolve(token.value, inches=INCHES_IN[unit]))
    return ast.Literal(span, float(token.value * INCHES_IN[unit]), unit in ("cm", "mm"))


def _do(span: Span, expression: ast.Node) -> ast.Do | ast.Wording:
    if isinstance(expression, ast.Name) and expression.quoted:
        return ast.Wording(span, expression)
    return ast.Do(span, expression)


def _stance(span: Span, token: Token) -> declarations.Stance:
    return declarations.Stance(span, token.value)


def _exit(span: Span, token: Token) -> ast.Exit:
    return ast.Exit(span, token.value)


def _percentage(span: Span, token: Token) -> ast.Percentage:
    return ast.Percentage(span, token.value)


def _share(span: Span, percentage: ast.Percentage, whole: ast.Node) -> ast.Binary:
    return ast.Binary(span, percentage, "of", whole)


def _board(
    span: Span, size: ast.Size, cell: ast.Node | None, body: declarations.Body
) -> declarations.Board:
    deep, word = _without_cell_word(size.deep)
    if word is None:
        return declarations.Board(span, size, None, body)
    grid = declarations.Grid(size.span, word, cell)
    return declarations.Board(
        span, ast.Size(_up_to(size.span, deep), size.across, deep), grid, body
    )


def _plain_board(span: Span, size: ast.Size, body: declarations.Body) -> declarations.Board:
    return _board(span, size, None, body)


def _without_cell_word(node: ast.Node) -> tuple[ast.Node, str | None]:
    if isinstance(node, ast.InCells):
        return node.count, node.word
    if isinstance(node, ast.Binary):
        right, word = _without_cell_word(node.right)
        return ast.Binary(
            _up_to(node.span, right), node.left, node.operator, right
        ) if word else node, word
    if isinstance(node, ast.Negative):
        operand, word = _without_cell_word(node.operand)
        return ast.Negative(_up_to(node.span, operand), operand) if word else node, word
    return node, None


def _up_to(span: Span, last: ast.Node) -> Span:
    return Span(span.source, span.line, span.column, last.span.end_line, last.span.end_column)


def _figure(
    span: Span,
    name: ast.Name,
    squad: declarations.Squad,
    overrides: tuple[declarations.FieldValue, ...],
) -> declarations.Squad:
    return ast.altered(squad, span=span, name=name, overrides=overrides)


def _unit_of_figures(
    span: Span, name: ast.Name, where: Any, facing: ast.Node | None, lines: declarations.Body
) -> declarations.Force:
    squads = tuple(each for each in lines if isinstance(each, declarations.Squad))
    values = tuple(each for each in lines if isinstance(each, declarations.FieldValue))
    return declarations.Force(span, name, squads, where, facing, values)


def _lasts_rounds(span: Span, rounds: ast.Node) -> declarations.Assignment:
    """It is another way to write `set rounds = ...`."""
    word = Span(
        span.source, span.end_line, rounds.span.end_column + 1, span.end_line, span.end_column
    )
    return declarations.Assignment(
        span, ast.Dotted(word, None, ast.Name(word, "rounds")), rounds, ()
    )


_SPECIAL: dict[str, Callable[..., Any]] = {
    "items": lambda span, *children: children,
    "only": lambda span, child: child,
    "words": lambda span, *tokens: " ".join(token.value for token in tokens),
    "formula": lambda span, value, notes: (*notes, ast.Give(value.span, value)),
    "cards_first": lambda span, drawing, rolling: declarations.Luck(span, rolling, drawing),
    "board": _board,
    "plain_board": _plain_board,
    "figure": _figure,
    "unit_of_figures": _unit_of_figures,
    "lasts_rounds": _lasts_rounds,
    "stance": _stance,
    "exit": _exit,
    "up_to": lambda span, high: declarations.Band(span, None, high, False, False),
    "under": lambda span, high: declarations.Band(span, None, high, False, True),
    "from_up": lambda span, low: declarations.Band(span, low, None, False, False),
    "over": lambda span, low: declarations.Band(span, low, None, True, False),
    "over_to": lambda span, low, high: declarations.Band(span, low, high, True, False),
    "over_to_under": lambda span, low, high: declarations.Band(span, low, high, True, True),
    "to_under": lambda span, low, high: declarations.Band(span, low, high, False, True),
    "percentage": _percentage,
    "share": _share,
    "name": _name,
    "literal": _literal,
    "measured": _measured,
    "do": _do,
}


@cache
def builder(rule: str) -> Callable[..., Any]:
    """What to call with a rule's span and children."""
    if rule in _SPECIAL:
        return _SPECIAL[rule]
    class_name = rule.title().replace("_", "")
    made: Callable[..., Any] = getattr(ast, class_name, None) or getattr(declarations, class_name)
    return made
