"""A game as it is compared: the things that are in force, and the facts about each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from attrs import define, field

from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import Entry
from skirmishlang.reference.changes.lines import RuleLine, play_of, whole_of
from skirmishlang.syntax import ast

Key = tuple[object, ...]
# The keys of facts that other files look for. A field's key is `field_key` of its name.
VALUE, BODY, WORDING, TOLD, TYPE, PLACE = "value", "body", "wording", "told", "type", "place"


def field_key(key: str) -> str:
    return f".{key}"


def is_field(key: str) -> bool:
    return key.startswith(".")


class Topic(StrEnum):
    RULES = "rules"
    TABLE = "table"  # The board, the forces and their orders.
    BATTLE = "battle"  # What only a log has.


class Fact(NamedTuple):
    label: str  # What a sentence calls it, which may be nothing.
    lines: Sequence[RuleLine]
    is_block: bool = False  # Otherwise it is one value, which a sentence can hold.
    is_inherited: bool = False  # It holds only because nothing else is said.
    nodes: Sequence[ast.Node] = ()  # For a place, its shapes or points.

    @property
    def text(self) -> str:
        text = " ".join(each.text for each in self.lines)
        return text if self.is_block else text.removeprefix("give ")


@define(eq=False)
class Item:
    key: Key  # Only items with the same key can be the same thing in two games.
    kind: str
    name: str
    span: Span
    topic: Topic = Topic.RULES
    facts: dict[str, Fact] = field(factory=dict)
    entry: Entry | None = None
    nodes: Sequence[ast.Node] = ()  # The declarations that are in force.
    title: str = ""  # What a sentence calls it, if not its name.
    is_implied: bool = False  # It comes and goes with other things, so only its facts can differ.

    def add(self, key: str, label: str, lines: Iterable[RuleLine], is_block: bool = False) -> None:
        if found := tuple(lines):
            self.facts[key] = Fact(label, found, is_block)

    @property
    def own_facts(self) -> dict[str, Fact]:
        return {key: fact for key, fact in self.facts.items() if not fact.is_inherited}

    @property
    def play(self) -> str:
        found = ((key, play_of(fact.lines)) for key, fact in self.own_facts.items())
        return repr(sorted(each for each in found if each[1]))

    @property
    def whole(self) -> str:
        return repr(sorted((key, whole_of(fact.lines)) for key, fact in self.own_facts.items()))


class Ordering(NamedTuple):
    """Things whose order among themselves makes a difference."""

    name: str
    title: str  # As in "the order of the sides".
    members: Sequence[Item | str]
    topic: Topic = Topic.RULES
    is_wording: bool = False
