"""The syntax tree. Each node's fields are the children of its rule in grammar/skirmish.lark."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

from attrs import evolve, fields, frozen

from skirmishlang.diagnostics import Source, Span
from skirmishlang.names import key_of

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True)
def node(cls: type[_T]) -> type[_T]:
    # Nodes are compared by identity, and leaving out the other methods halves the import time.
    return frozen(eq=False, repr=False, match_args=True)(cls)


@node
class Node:
    span: Span

    if TYPE_CHECKING:  # so that `node and f(node)` is known to be none or what `f` gives

        def __bool__(self) -> typing.Literal[True]: ...


def altered(tree: _T, **parts: Any) -> _T:
    """A copy of a node, with some of its fields changed."""
    original: Any = tree
    changed: _T = evolve(original, **parts)
    return changed


def parts_of(tree: Any) -> list[object]:
    """The fields of a node, other than its span."""
    kind: type = type(tree)
    return [getattr(tree, name) for name in _part_names(kind)]


@cache
def _part_names(kind: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind)[1:])


def walk(tree: object) -> Iterator[Node]:
    """Every node of a tree, or of a tuple of trees, in the order written."""
    waiting = [tree]
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple):
            waiting.extend(reversed(item))
        elif isinstance(item, Node):
            yield item
            waiting.extend(reversed(parts_of(item)))


# Expressions


@node
class Name(Node):
    """A word, or anything in quotes, which is text where text is expected."""

    text: str
    quoted: bool = False

    @property
    def key(self) -> str:
        return key_of(self.text)


@node
class TypeName(Node):
    name: Name
    item: TypeName | None


@node
class Dotted(Node):
    owner: Name | None
    name: Name


@node
class Literal(Node):
    value: Any
    metric: bool = False


@node
class Percentage(Node):
    value: Any  # As a share of 1.


@node
class AllOf(Node):
    """In a call that is a line by itself: the call is made for each of these."""

    items: Node


@node
class Point(Node):
    x: Node
    y: Node


@node
class ListOf(Node):
    items: tuple[Node, ...] | None


@node
class Size(Node):
    across: Node
    deep: Node


@node
class Rectangle(Node):
    corner: Node
    opposite: Node


@node
class Circle(Node):
    centre: Node
    radius: Node


@node
class Polygon(Node):
    corners: tuple[Node, ...]


@node
class LineShape(Node):
    corners: tuple[Node, ...]
    width: Node | None


@node
class CellsShape(Node):
    cells: tuple[Node, ...]


@node
class CellPair(Node):
    one: Node
    other: Node


@node
class SidesShape(Node):
    pairs: tuple[CellPair, ...]


@node
class Border(Node):
    area: Node


@node
class InCells(Node):
    """A length, as in `3 hexes`."""

    count: Node
    word: str


@node
class Binary(Node):
    left: Node
    operator: str
    right: Node


@node
class Not(Node):
    operand: Node


@node
class Negative(Node):
    operand: Node


@node
class Between(Node):
    low: Node
    high: Node


@node
class Conditional(Node):
    condition: Node
    then: Node
    otherwise: Node


@node
class Member(Node):
    owner: Node
    name: Name


@node
class Index(Node):
    owner: Node
    index: Node


@node
class Call(Node):
    name: Name
    arguments: tuple[Node, ...]


@node
class Ranking(Node):
    kind: str  # with, by or tied for
    extreme: str
    score: Node


@node
class Query(Node):
    """`every`, `the`, `any` or `no` NAME `in` a list `where` something holds."""

    kind: str
    variable: Name
    items: Node
    condition: Node | None
    ranking: Ranking | None = None


@node
class Each(Node):
    result: Node
    variable: Name
    items: Node
    condition: Node | None


@node
class Roll(Node):
    dice: Node


@node
class Draw(Node):
    deck: Node


@node
class Ask(Node):
    side: Node
    name: Name | None
    options: Node


@node
class Offer(Node):
    kind: str
    actions: tuple[Name, ...]
    spread: str | None
    actors: Node


# Statements


@node
class Wording(Node):
    text: Name


@node
class Let(Node):
    name: Name
    type: TypeName | None
    value: Node


@node
class Set(Node):
    target: Node
    value: Node


@node
class Add(Node):
    value: Node
    target: Node


@node
class Take(Node):
    value: Node
    target: Node


@node
class Say(Node):
    text: Name


@node
class Told(Node):
    text: Name
    condition: Node | None


@node
class Give(Node):
    value: Node


@node
class Exit(Node):
    kind: str


@node
class Require(Node):
    condition: Node
    reason: Name | None
    name: Name | None


@node
class Do(Node):
    expression: Node


@node
class If(Node):
    condition: Node
    then: tuple[Node, ...]
    otherwise: tuple[Node, ...] | None


@node
class ForEach(Node):
    variable: Name
    items: Node
    condition: Node | None
    body: tuple[Node, ...]


@node
class Repeat(Node):
    times: Node
    body: tuple[Node, ...]


@node
class While(Node):
    condition: Node
    body: tuple[Node, ...]


# The checker matches on each of these in full, and a test holds them to the grammar.
Figure = (
    Point
    | Size
    | InCells
    | Rectangle
    | Circle
    | Polygon
    | LineShape
    | CellsShape
    | SidesShape
    | Border
)
Expression = (
    Name
    | Literal
    | Percentage
    | AllOf
    | Figure
    | ListOf
    | Binary
    | Not
    | Negative
    | Between
    | Conditional
    | Member
    | Index
    | Call
    | Query
    | Each
    | Roll
    | Draw
    | Ask
    | Offer
)
Statement = (
    Wording
    | Let
    | Set
    | Add
    | Take
    | Say
    | Told
    | Give
    | Exit
    | Require
    | Do
    | If
    | ForEach
    | Repeat
    | While
)


@frozen(eq=False)
class File:
    source: Source
    declarations: tuple[Node, ...]
    # The names on lines that could not be read. Not finding one of them is no new mistake.
    unread: frozenset[str] = frozenset()


def wording_of(body: tuple[Node, ...]) -> tuple[Name, ...]:
    return tuple(each.text for each in body if isinstance(each, Wording))
