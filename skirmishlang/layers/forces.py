"""Gives the figures of force files to the sides that use them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import PIECES, PROFILES, Entry, Rulebook, unit_name
from skirmishlang.layers.stack import Layer
from skirmishlang.names import listed
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_SCRIPT = (written.Orders, written.Expect)
_NAME_NO_PIECES = (written.Side, written.NewForce, written.Header, written.Uses, *_SCRIPT)


class Enter(Protocol):
    def __call__(self, line: written.Force, layer: Layer, side: Entry) -> None: ...


def seat_forces(book: Rulebook, enter: Enter) -> None:
    """Those that a scenario names come first, so that their units keep their numbers."""
    changes = _changes(book)
    for side in book.pieces(Category.SIDE):
        line = side.versions[0]
        assert isinstance(line, written.Side)
        own = [each for each in line.body if isinstance(each, written.UsesForce)]
        if side not in changes:
            for use in own:
                _bring(book, use, side, enter)
        elif not own:
            _stand_down(book, side, changes[side])
    for side, change in changes.items():
        _bring(book, change.force, side, enter)
        if book.layer_of(change.span.source).kind != "scenario":
            _set_the_script_aside(book, change)


def _changes(book: Rulebook) -> dict[Entry, written.NewForce]:
    found = {}
    for line in (each for layer in book.layers for each in layer.declarations):
        if isinstance(line, written.NewForce) and (
            side := book.need(line.side, "side", (Category.SIDE,))
        ):
            if side in found:
                message = f"{side.name.text} has been given a force already"
                advice = "this one comes later, so it wins; take out the one that you do not want"
                book.report.warn("clash", message, line.side.span, advice)
            found[side] = line
    return found


def _bring(book: Rulebook, use: written.UsesForce, side: Entry, enter: Enter) -> None:
    layer = book.layer_of(use.span.source).forces.get(use)
    for force in (
        it for it in (layer.declarations if layer else ()) if isinstance(it, written.Side)
    ):
        assert layer
        side.forces.append(force)
        for line in (each for each in force.body if isinstance(each, written.Force)):
            enter(_told_apart(book, line, side), layer, side)


def _told_apart(book: Rulebook, line: written.Force, side: Entry) -> written.Force:
    """Two players may use one name. The later then has its side's name before it."""

    def free(name: ast.Name) -> ast.Name:
        is_taken = any(each.category in PIECES for each in book.named(name.text))
        return ast.Name(name.span, unit_name(side.name.text, name.text), True) if is_taken else name

    squads = tuple(ast.altered(it, name=free(it.name)) if it.name else it for it in line.squads)
    return ast.altered(line, name=free(line.name), squads=squads)


def _stand_down(book: Rulebook, side: Entry, change: written.NewForce) -> None:
    """A side keeps its markers, and any figures that the rules could not do without."""
    needed, staying = set(names_in_the_rules(book)), []
    body = getattr(side.versions[0], "body", ())
    for unit in (it for it in book.pieces(Category.UNIT) if it.versions[0] in body):
        line = unit.versions[0]
        assert isinstance(line, written.Force)
        if all(_is_a_marker(book, squad.profile) for squad in line.squads):
            continue
        if needed & {each.name.key for each in (unit, *unit.figures.values())}:
            staying.append(unit.name.text)
            continue
        side.replaced.append(line)
        for entry in (unit, *unit.figures.values()):
            book.drop(entry)
    if staying:
        message = f"{side.name.text} keeps {listed(staying)}, whom the scenario's rules speak of"
        book.report.warn("kept-unit", message, change.side.span, "they fight beside this force")


def names_in_the_rules(book: Rulebook) -> Iterator[str]:
    layers = (it for it in book.layers if any(each.kind == "scenario" for each in (it, *it.sees)))
    for line in (each for layer in layers if not layer.is_a_force for each in layer.declarations):
        values = (it.value for it in ast.walk(line) if isinstance(it, written.FieldValue))
        is_about_others = isinstance(line, written.Side)
        if is_about_others or not isinstance(line, _NAME_NO_PIECES):
            for name in ast.walk(tuple(values) if is_about_others else line):
                if isinstance(name, ast.Name) and _is_a_piece(book, name):
                    yield name.key


def _is_a_piece(book: Rulebook, name: ast.Name) -> bool:
    return any(it.category in PIECES for it in book.find(name.key, name.span.source)[:1])


def _is_a_marker(book: Rulebook, profile: ast.Name) -> bool:
    found = book.find(profile.key, profile.span.source, PROFILES)
    return bool(found) and found[0].category == Category.MARKER


def _set_the_script_aside(book: Rulebook, change: written.NewForce) -> None:
    lines = [it for layer in book.layers for it in layer.declarations if isinstance(it, _SCRIPT)]
    if lines and book.follows_the_script:
        message = "the scenario's orders and `expect` lines are left out, since its forces are not"
        advice = "bots play every side"
        book.report.warn("orders-left-out", f"{message} its own", change.side.span, advice)
    book.follows_the_script = False
