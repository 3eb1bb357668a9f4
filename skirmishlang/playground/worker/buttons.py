"""Words a menu for the page, and finds what stands for each of its entries on the board."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from math import dist
from typing import Any

from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.nearness import by_distance
from skirmishlang.board.pieces import Model, Terrain, Unit
from skirmishlang.board.places import centre_of, parts_of
from skirmishlang.engine.state import State
from skirmishlang.geometry.angles import heading
from skirmishlang.geometry.shapes import Point, Shape
from skirmishlang.live.distances import stands
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.menu import EntryKind, Menu, MenuEntry
from skirmishlang.names import listed, spaced
from skirmishlang.playground.worker.asking import Click, pieces_of
from skirmishlang.playground.worker.reach import corners_of
from skirmishlang.views.story.journeys import rough

_ARROW_SHARE = 0.09  # The arrows of a facing stand at least this share of the board's width away.


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def prompt_of(menu: Menu, state: State) -> str:
    verbs = listed(dict.fromkeys(map(spaced, menu.verbs)), "or")
    if menu.asks_for is EntryKind.ACTOR:
        return f"Who {'will' if menu.passing else 'must'} {verbs}?"
    if menu.asks_for is EntryKind.ACTION:
        is_optional = menu.passing and has_one_action(menu)
        return f"Will {menu.label} {verbs}?" if is_optional else f"What will {menu.label} do?"
    lead = f"{menu.label}: {verbs}." if verbs else f"{menu.label}:"
    name = spaced(menu.parameter)
    if isinstance(menu.area, Region) and menu.area.is_move:
        asked = f"where? Up to {rough(menu.area.allowance + 0.0, state)}"
    elif menu.area is not None:
        asked = "where?"
    elif all(isinstance(each.value, bool) for each in menu.entries):
        asked = "yes or no?" if name == "choice" else f"{name}?"
    else:
        asked = "which?" if name == "choice" else f"which {name}?"
    return f"{lead} {capital(asked) if verbs else asked}"


def how_to_answer(menu: Menu, has_marks: bool, can_pass: bool) -> str:
    if isinstance(menu.area, Region) and menu.area.is_move:
        return "Click among the green marks, or beyond them to go that way."
    if menu.area is not None:
        return "Click among the green marks."
    if has_marks:
        return "Click a green mark."
    if any(pieces_of(each.value) for each in menu.entries):
        ring = "gold" if menu.asks_for is EntryKind.ACTOR else "dotted"
        return f"Click a {ring} ring{', or pass' if can_pass else ''}."
    return f"Pick one on the board{', or pass' if can_pass else ''}."


def words_of(entry: MenuEntry) -> tuple[str, str]:
    """A button's words, and its note."""
    if entry.is_a_facing:
        return capital(entry.note), ""
    is_named = pieces_of(entry.value) or entry.kind is EntryKind.ACTOR
    note = "" if entry.kind is EntryKind.ACTOR else entry.note
    return entry.label if is_named else capital(entry.label), note


def spot_of(entry: MenuEntry, state: State) -> Point | None:
    """Where its mark is, if it is a position, an area, a facing or the end of a move."""
    value, board = entry.value, state.board
    if entry.kind is not EntryKind.ARGUMENT:
        return None
    if entry.pose and entry.is_a_facing:
        model = entry.pose.model
        size = max(map(abs, model.oblong)) if model.oblong else 2 * model.radius
        far, (ux, uy) = max(size * 1.2, board.width * _ARROW_SHARE), heading(entry.pose.facing)
        # An arrow is drawn in along its own line, so that it stays on the board.
        for start, step, end in ((model.x, ux, board.width), (model.y, uy, board.depth)):
            if abs(step) > 1e-9:
                far = min(far, ((end if step > 0 else 0.0) - start) / step)
        return Point(model.x + ux * far, model.y + uy * far)
    if entry.pose:
        return entry.pose.at
    if isinstance(value, Place):
        return Point(*value.points[0]) if value.points else None
    if isinstance(value, Shape):
        return Point(*centre_of(value))
    return value if isinstance(value, Point) else None


def order_in_words(menu: Menu, entry: MenuEntry) -> str:
    """What it would be to pick this entry."""
    words, note = words_of(entry)
    if entry.kind is EntryKind.ACTOR and isinstance(entry.pick, OrderDraft):
        return f"{words}: {spaced(entry.pick.action.name)}"
    if entry.kind is EntryKind.ACTION:
        return f"{menu.label}: {entry.label}"
    return f"{words}, {note}" if note else words


def entry_at(
    menu: Menu, spots: Sequence[Point | None], click: Click, state: State
) -> MenuEntry | None:
    """What a click picks. An actor that can do only one thing stands for that too."""
    grid = state.board.grid
    if marked := [(entry, spot) for entry, spot in zip(menu.entries, spots, strict=True) if spot]:
        entry, spot = min(marked, key=lambda each: dist(each[1], click.at))
        reaches = entry.pose.model.radius if entry.pose else 0.0
        is_in_its_cell = grid and grid.cell(*spot) == grid.cell(*click.at)
        if is_in_its_cell or dist(spot, click.at) <= max(2 * click.slack, reaches):
            return entry
    for piece in filter(None, (click.model, click.terrain)):
        for entry in menu.entries:
            if piece in pieces_of(entry.subject if has_one_action(menu) else entry.value):
                return entry
    areas = (each for each in menu.entries if isinstance(each.value, Shape))
    return next((each for each in areas if each.value.contains(*click.at)), None)


def has_one_action(menu: Menu) -> bool:
    return menu.asks_for is EntryKind.ACTION and len(menu.entries) == 1


def focus_of(menu: Menu, spots: Sequence[Point | None], concerned: Sequence[Any]) -> list[Point]:
    """What must be in sight to answer. With nothing to aim at, the nearest enemy is part of it."""
    values = (menu.subject, *concerned, *(each.value for each in menu.entries))
    pieces = [each for each in values if isinstance(each, Model | Unit | Terrain) and stands(each)]
    parts = [part for each in pieces for part in parts_of(each)]
    points = [Point(*centre_of(each)) for each in parts] + [each for each in spots if each]
    chief = next((each for each in pieces if not isinstance(each, Terrain)), None)
    is_aimed = menu.asks_for is EntryKind.ARGUMENT and any(
        pieces_of(it.value) for it in menu.entries
    )
    if chief and chief.side and not (menu.area is not None or any(spots) or is_aimed):
        points += [each.position for each in islice(by_distance(chief, chief.side.enemies), 1)]
    return points + corners_of(menu.area)
