"""Where in the tree a name stands, and so what sort of thing it has to be."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from skirmishlang.categories import Category
from skirmishlang.checker.scenario import BUILT_IN_BOTS
from skirmishlang.diagnostics import SkirmishError, Span
from skirmishlang.layers.merge import field_owner
from skirmishlang.layers.rulebook import BATTLE, FIELDS, GEAR, PROFILES, ROUTINES, owner_named
from skirmishlang.limits import Limits
from skirmishlang.program.types import NAMED
from skirmishlang.reference.edition import TEMPLATES
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse_expression

Trail = Sequence[ast.Node]  # A trail leads from a line at the margin down to a name.
_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_SETTABLE = (Category.SETTING, Category.VALUE, Category.DECK, *FIELDS)
_MODIFIABLE = (Category.VALUE, Category.SETTING, Category.TABLE, Category.RULE, *FIELDS)
_REMOVABLE = (
    *ROUTINES,
    Category.REQUIREMENT,
    Category.MODIFIER,
    Category.TRIGGER,
    *TEMPLATES,
    Category.TACTICS,
    Category.TABLE,
)
_CHANGED = {
    written.Setting: (Category.SETTING,),
    written.WordKind: (Category.KIND,),
    written.Die: (Category.DIE,),
    written.Deck: (Category.DECK,),
    written.Table: (Category.TABLE,),
    written.Tactics: (Category.TACTICS,),
}


class Wanted(NamedTuple):
    """The categories of entry that may stand somewhere. There are none where a name is made up."""

    categories: tuple[Category, ...] = ()
    owners: tuple[str, ...] = ("",)
    words: tuple[str, ...] = ()  # These words are not declared anywhere, but fit here too.


def trail_to(file: ast.File, line: int, column: int, limits: Limits) -> Trail:
    """Empty if there is no name there. It goes on into the braces of a text."""
    trail = _descend(file.declarations, line, column)
    if trail and isinstance(text := trail[-1], ast.Name) and text.quoted:
        for found in _BRACES.finditer(text.span.text):
            start, end = (text.span.column + each for each in found.span(1))
            if found[1] and start <= column <= end:
                with suppress(SkirmishError):
                    place = Span(file.source, line, start, line, end)
                    inner = parse_expression(found[1], place, limits)
                    return [*trail, *_descend((inner,), line, column)]
    return trail


def _descend(nodes: tuple[ast.Node, ...], line: int, column: int) -> list[ast.Node]:
    def covers(span: Span) -> bool:
        return (span.line, span.column) <= (line, column) <= (span.end_line, span.end_column)

    trail: list[ast.Node] = []
    # Where two touch, as at the end of `a` in `a.b`, the later is the one that is pointed at.
    while inside := [each for each in nodes if covers(each.span)]:
        trail.append(max(inside, key=lambda each: (each.span.line, each.span.column)))
        nodes = tuple(_children(trail[-1]))
    return trail if trail and isinstance(trail[-1], ast.Name) else []


def _children(node: ast.Node) -> Iterator[ast.Node]:
    for part in ast.parts_of(node):
        for each in part if type(part) is tuple else (part,):
            if isinstance(each, ast.Node):
                yield each


def wanted_at(trail: Trail) -> Wanted | None:
    """None where the name is a value, or a part of one."""
    *above, parent, name = trail
    holder = above[-1] if above else None
    if isinstance(parent, ast.Dotted):
        return _dotted(above, parent, name)
    if isinstance(holder, written.Amendment) and name is getattr(parent, "name", None):
        return Wanted(_CHANGED.get(type(parent)) or (_category(getattr(parent, "kind", "")),))
    if isinstance(parent, ast.Call) and isinstance(holder, written.Squad) and name is parent.name:
        return Wanted(GEAR) if parent in holder.kit else None
    if (
        isinstance(parent, ast.Call)
        and isinstance(holder, written.PhaseList)
        and name is parent.name
    ):
        return Wanted((Category.PHASE,))
    if isinstance(parent, written.FieldValue):
        return _field_value(holder, parent, name)
    return _in_rules(parent, name) or _in_scenario(parent, name) or _made_up(parent, name)


def _category(word: str) -> Category:
    return Category(word) if word in set(Category) else Category.UNKNOWN


def _dotted(above: Trail, dotted: ast.Dotted, name: ast.Node) -> Wanted:
    line = above[-1]
    categories: tuple[Category, ...] = ()
    if isinstance(line, written.Assignment):
        categories = _SETTABLE
    elif isinstance(line, written.Modifier):
        categories = _MODIFIABLE
    elif isinstance(line, written.Removal):
        kind = line.kind and line.kind.key.replace("define", "value")
        categories = (_category(kind),) if kind else _REMOVABLE
    elif isinstance(above[0], written.Amendment):
        categories = (Category.VALUE,) if isinstance(line, written.Value) else FIELDS
    if name is dotted.owner:
        return Wanted(words=("model", "unit", "side", "terrain", "weapon"))
    return Wanted(categories, (owner_named(dotted.owner),) if dotted.owner else ("", "model"))


def field_owners(holder: ast.Node | None) -> tuple[str, ...]:
    """Whose fields the `name = value` lines under a line give."""
    match holder:
        case written.Template():
            return (
                field_owner(Category(holder.kind)),
                *(("model",) if holder.kind in GEAR else ()),
            )
        case written.Squad():
            return ("model",)
        case written.Force():
            return "model", "unit"
    return ("side",) if isinstance(holder, written.Side) else ("terrain",)


def _field_value(
    holder: ast.Node | None, line: written.FieldValue, name: ast.Node
) -> Wanted | None:
    in_side = isinstance(holder, written.Side)
    if name is line.name:
        return Wanted(FIELDS, field_owners(holder), ("tactics",) if in_side else ())
    if in_side and line.name.key == "tactics":
        return Wanted((Category.TACTICS,), words=tuple(BUILT_IN_BOTS))
    return None


def _in_rules(parent: ast.Node, name: ast.Node) -> Wanted | None:
    match parent:
        case ast.TypeName():
            return Wanted((Category.KIND,), words=(*(each.name for each in NAMED.values()), "List"))
        case written.Template(like=like) if name is like:
            return Wanted(
                next(e for e in (PROFILES, GEAR, (Category.TERRAIN,)) if parent.kind in e)
            )
        case written.Tactics():
            return Wanted((Category.TACTICS,))
        case written.Tactic() if name is parent.name:
            return Wanted((Category.ACTION, Category.RULE, Category.PHASE, Category.TRIGGER))
        case written.Trigger() if name in parent.subjects:
            is_edge = parent.moment.startswith("at")
            categories = (
                (Category.PHASE,)
                if is_edge
                else (Category.ACTION, Category.RULE, Category.PHASE, Category.TABLE)
            )
            return Wanted(categories, words=("turn", "setup", BATTLE))
        case written.NewPhase(anchor=anchor) | written.Expiry(phase=anchor) if name is anchor:
            return Wanted((Category.PHASE,), words=("turn", "setup"))
        case written.PhaseList():
            return Wanted((Category.PHASE,))
        case written.Alongside():
            return Wanted((Category.ACTION,))
        case ast.Offer() if name in parent.actions:
            return Wanted((Category.ACTION,))
        case ast.Binary() if parent.operator.startswith("has") and name is parent.right:
            return Wanted(GEAR)
    return None


def _in_scenario(parent: ast.Node, name: ast.Node) -> Wanted | None:
    match parent:
        case written.Feature() if name is parent.kind:
            return Wanted((Category.TERRAIN,))
        case written.NewForce():
            return Wanted((Category.SIDE,))
        case written.Squad() if name is not parent.count and name is not parent.name:
            return Wanted(PROFILES if name is parent.profile else GEAR)
        case written.Order() if name is parent.action:
            return Wanted((Category.ACTION,), words=("pass", "choose"))
        case written.Order() if name is parent.actor:
            return Wanted(
                (Category.UNIT, Category.FIGURE, Category.SIDE, Category.PHASE)
            )  # `shooting rolling 6` starts alike
        case written.Correction() if name is parent.field:
            return Wanted(FIELDS, ("model", "unit", "side"))
        case written.Correction() if name is parent.subject:
            return Wanted((Category.UNIT, Category.FIGURE, Category.SIDE, Category.STATE))
        case written.PhaseLuck():
            return Wanted((Category.PHASE,))
    return None


def _made_up(parent: ast.Node, name: ast.Node) -> Wanted | None:
    if isinstance(parent, ast.Member | ast.Call):
        return None
    labels = ("name", "variable", "each", "title", "path", "file", "text", "reason", "kind")
    is_new = any(name is getattr(parent, each, None) for each in labels)
    is_word = isinstance(parent, written.WordKind | written.Uses)
    return Wanted() if is_new or is_word else None
