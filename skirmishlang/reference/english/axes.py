"""What a table's rows and columns stand for. A table does not say, but its look-ups show it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skirmishlang.layers.rulebook import Entry
from skirmishlang.program import types as t
from skirmishlang.reference.edition import declarations
from skirmishlang.reference.english.phrasebook import COUNT, TOTAL
from skirmishlang.reference.english.steps import Instructor
from skirmishlang.reference.english.terms import capitalised, said, unmarked
from skirmishlang.reference.values import Reckoner
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_SAY_NOTHING = ("row", "column", "key", "value", "result", "number", "it")
_BY_TYPE = {t.LENGTH: "distance", t.TARGET: "roll needed", t.TRUTH: "yes or no", t.DICE: "dice"}
_MOST_FOLLOWED = 8  # A name is followed back through so many `let`s and brackets.


class Axes(NamedTuple):
    down: str
    across: str  # In a table of one column, this is what that column gives.


def axes_of(reckoner: Reckoner, table: Entry) -> Axes:
    voice, routine = Instructor(reckoner), reckoner.checker.routines[table]
    uses = list(_look_ups(reckoner, table))
    labels = []
    for place, key in enumerate(routine.parameters[: voice.keys_of(table)]):
        found = (_label(voice, call.arguments[place], rule) for call, rule in uses)
        is_vague = key.type.words and key.type.name.lower() in _SAY_NOTHING
        by_type = table.name.text if is_vague else _BY_TYPE.get(key.type, key.type.name)
        labels.append(next(filter(None, found), by_type))
    if len(labels) == 1:
        gives = routine.gives
        labels.append("effect" if gives == t.VOID else "result" if gives.words else table.name.text)
    return Axes(*(capitalised(said(each)) for each in labels))


def _look_ups(reckoner: Reckoner, table: Entry) -> Iterator[tuple[ast.Call, ast.Node]]:
    """Each one, with the declaration that it stands in."""
    meanings = reckoner.checker.mentions
    places = {(at.source, at.line) for at, meaning in meanings.items() if meaning is table}
    for line in declarations(reckoner.checker.book):
        span = line.span
        is_near = any(it is span.source and span.line <= n <= span.end_line for it, n in places)
        for part in ast.walk(line) if is_near and not isinstance(line, written.Tactics) else ():
            if isinstance(part, ast.Call) and meanings.get(part.name.span) is table:
                yield part, line


def _label(voice: Instructor, node: ast.Node, rule: ast.Node, followed: int = 0) -> str:
    """A writer's own name for the key, or else what it is made from."""
    kind = voice.type_of(node)
    if followed > _MOST_FOLLOWED or kind in (t.PROFILE, t.GEAR, t.TERRAIN_TYPE, t.SIDE):
        return ""
    if kind.words and kind.name.lower() not in _SAY_NOTHING:
        return kind.name

    def within(part: ast.Node) -> str:
        return _label(voice, part, rule, followed + 1)

    match node:
        case ast.Roll():
            is_plain = isinstance(node.dice, ast.Literal | ast.Name)
            return f"{unmarked(voice.value(node.dice))} roll" if is_plain else "roll"
        case ast.Draw():
            return "card"
        case ast.Member():
            return node.name.text
        case ast.Name() if voice.variable(node):
            lets = (it for it in ast.walk(rule) if isinstance(it, ast.Let))
            value = next((it.value for it in lets if it.name.key == node.key), None)
            is_telling = len(node.text) > 2 and node.key not in _SAY_NOTHING
            if value and (isinstance(value, ast.Roll) or not is_telling):
                return within(value)
            return node.text if is_telling else ""
        case ast.Name() if voice.meaning(node) and not kind.words:
            return node.text
        case ast.Binary(operator="/" | "*"):
            one, other = within(node.left), within(node.right)
            sign = "÷" if node.operator == "/" else "×"
            return f"{one} {sign} {other}" if one and other else ""
        case ast.Binary(operator="+" | "-"):
            first = within(node.left) or within(node.right)
            return first and f"{first.removesuffix(', modified')}, modified"
        case ast.Call():
            amounts = [it for it in node.arguments if voice.type_of(it) == kind]
            if amounts and voice.built_in(node):  # It only rounds or limits them.
                return next(filter(None, map(within, amounts)), "")
            return node.name.text if voice.built_in(node) not in (COUNT, TOTAL) else ""
    return ""
