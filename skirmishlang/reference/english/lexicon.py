"""What the names in a stretch of rules mean, and what a sentence calls its variables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import key_of
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.reference.english.terms import said, term
from skirmishlang.reference.values import Reckoner
from skirmishlang.syntax import ast

# A variable of one of these types is spoken of as a thing, with `the`.
_NOUNS = {
    **{each: each.name.lower() for each in (t.MODEL, t.UNIT, t.SIDE, t.CARD, t.PLACE, t.PROFILE)},
    t.TERRAIN: "piece",
    t.TERRAIN_TYPE: "type of terrain",
    t.GEAR: "item",
    t.POINT: "point",
    t.PIECE: "model or unit",
    t.LOCATION: "spot",
    t.SHAPE: "area",
}
_SHORTEST_NOUN = 3  # A name such as `m` tells a reader nothing.


class Lexicon:
    def __init__(self, reckoner: Reckoner) -> None:
        self.reckoner, self.checker = reckoner, reckoner.checker
        self._variables: dict[str, str] = {}

    def meaning(self, name: ast.Name) -> Entry | code.Builtin | None:
        return self.checker.mentions.get(name.span)

    def type_of(self, node: ast.Node) -> t.Type:
        found = self.reckoner.checked.get(node.span)
        return found.type if found else t.UNKNOWN

    def item_of(self, items: ast.Node) -> t.Type:
        """A unit or a side stands for its models."""
        kind = self.type_of(items)
        return t.MODEL if kind in (t.UNIT, t.SIDE) else kind.item or t.UNKNOWN

    def rule(self, entry: Entry, words: str = "") -> str:
        return term(words or entry.name.text, "rule", self.reckoner.numbers[entry])

    def variable(self, name: ast.Name) -> str | None:
        found = self.reckoner.checked.get(name.span)
        if isinstance(found, code.Local) and name.key not in self._variables:
            self.declare(name.text, found.type)
        is_another_thing = self.meaning(name) or isinstance(found, code.Constant)
        return None if is_another_thing else self._variables.get(name.key)

    def declare(self, name: str, kind: t.Type, article: str = "the", noun: str = "") -> str:
        """No two variables that can be seen together get the same words."""
        key = key_of(name)
        words = term(name, "variable")
        if kind in _NOUNS:
            noun = said(name) if len(name) >= _SHORTEST_NOUN else noun or _NOUNS[kind]
            taken = {it.partition(" ")[2] for other, it in self._variables.items() if other != key}
            letter = term(name.upper(), "variable")
            words = f"{noun} {letter}" if noun in taken else f"{article} {noun}"
        self._variables[key] = words
        return words

    def subject_of(self, clause: str) -> str:
        """The variable that a clause starts with, if a verb comes next."""
        found = (each for each in self._variables.values() if predicate_in(clause, each))
        return next(found, "")

    @contextmanager
    def block(self) -> Iterator[None]:
        """Variables that are declared inside end with it."""
        outer = dict(self._variables)
        try:
            yield
        finally:
            self._variables = outer


def predicate_in(clause: str, subject: str) -> str:
    rest = clause.removeprefix(f"{subject} ")
    return rest if rest != clause and re.match("[a-z\x01]", rest) else ""


def is_a_thing(kind: t.Type) -> bool:
    return kind in _NOUNS


def noun_of(words: str) -> str:
    """`model` for `the model`. A variable that is no thing is its own noun."""
    return words.partition(" ")[2] if words.startswith(("the ", "that ")) else words
