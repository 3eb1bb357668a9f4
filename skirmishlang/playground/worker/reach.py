"""Draws where a piece may go, found by trying spots against the rules, and where it would end."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor, sqrt

from markupsafe import Markup

from skirmishlang.board.anywhere import Anywhere
from skirmishlang.board.board import Board
from skirmishlang.board.movement.drafts import Draft
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.movement.sectors import Fan, sectors_of
from skirmishlang.board.movement.terrain_cost import cheapest
from skirmishlang.board.pieces import is_on_board
from skirmishlang.engine.state import State
from skirmishlang.geometry.shapes import XY, Box, Point, Shape
from skirmishlang.live.foresight import Pose
from skirmishlang.live.menu import MenuEntry
from skirmishlang.live.placing import grip_of
from skirmishlang.views.story.journeys import rough
from skirmishlang.views.svg_map.canvas import Canvas
from skirmishlang.views.svg_map.elements import number, tag, translate
from skirmishlang.views.svg_map.elements import points as written
from skirmishlang.views.svg_map.marks import trail

_TRIES, _FEWEST_TRIES = 500, 120  # A unit gets fewer tries the more models it has.
_MOST_CELLS = 2000
_ARROW, _CROSS = "M0-11L10 9L0 4L-10 9z", "M-9 0H9M0-9V9"


def legal_spots(area: Region | Anywhere, allows: Callable[[Point], bool]) -> list[Point]:
    return list(filter(allows, _lattice(area)))


def spots_svg(area: Region | Anywhere, spots: list[Point]) -> Markup:
    """A dot for each spot, or its cell, and a ring at the length of a move."""
    canvas, grid = Canvas.of(area.board), area.board.grid
    dx, dy = grip_of(area) if isinstance(area, Region) else (0.0, 0.0)
    spots = [Point(x + dx, y + dy) for x, y in spots]
    if grid:
        cells = (canvas.outline(grid.outline(*grid.cell(*each))) for each in spots)
        drawn = tag("g", *cells, class_="open-cells")
    else:
        dots = "".join("M{} {}h.01".format(*map(number, canvas.at(*each))) for each in spots)
        drawn = tag("path", d=dots, class_="open-spots")
    # A ring would promise too much where a move can go only one way.
    is_round = isinstance(area, Region) and area.is_move and not (grid or area.constraints.sectors)
    if isinstance(area, Region) and is_round and area.movers:
        x, y = canvas.at(area.movers[0].x + dx, area.movers[0].y + dy)
        radius = min(*area.allowances(), area.board.width + area.board.depth) * canvas.scale
        drawn += tag("circle", cx=x, cy=y, r=float(radius), class_="reach")
    return tag("svg", drawn, width=canvas.width, height=canvas.height)  # This clips it all.


def corners_of(area: Region | Anywhere | None) -> list[Point]:
    """Two corners of a box round all that may be clicked in it."""
    if area is None or (isinstance(area, Region) and not area.movers):
        return []
    left, low, right, high = _box(area)
    dx, dy = grip_of(area) if isinstance(area, Region) else (0.0, 0.0)
    return [Point(left + dx, low + dy), Point(right + dx, high + dy)]


def place_svg(place: Place, state: State) -> Markup:
    """The models where they would stand, their ways there, and how far that is."""
    canvas, drawn = Canvas.of(state.board), Markup()
    for model, point, path in zip(place.movers, place.points, place.paths, strict=True):
        if place.region.is_move and point != model.position:
            drawn += trail(canvas, model, [model.position, *path, point])
        drawn += ghost_svg(canvas, Pose(model, Point(*point), model.facing))
    if place.region.is_move and place.points:
        model, (x, y) = max(zip(place.movers, place.points, strict=True), key=lambda it: it[1][1])
        words = tag("text", rough(place.length, state), y=-5, class_="tape")
        drawn += pinned(canvas, (x, y + model.radius), words)
    return drawn


def poses_svg(board: Board, poses: Sequence[Pose]) -> Markup:
    canvas = Canvas.of(board)
    moved = (it for it in poses if is_on_board(it.model) and it.at != it.model.position)
    trails = Markup().join(trail(canvas, it.model, [it.model.position, it.at]) for it in moved)
    return trails + Markup().join(ghost_svg(canvas, each) for each in poses)


def ghost_svg(canvas: Canvas, pose: Pose, look: str = "ghost") -> Markup:
    model = pose.model
    across, deep = (abs(each) * canvas.scale for each in model.oblong or (2 * model.radius,) * 2)
    base = canvas.livery(model.side).base(across, deep if model.oblong else None)
    if model.oblong or pose.facing != model.facing:
        base += tag("path", d=f"M-5 {number(-deep / 2)}l5-8l5 8z", class_="front")
    place = f"{translate(*canvas.at(*pose.at))}rotate({pose.facing % 360:.1f})"
    return tag("g", base, transform=place, class_=look)


def marks_svg(
    board: Board, entries: Sequence[MenuEntry], spots: Sequence[Point | None], points: list[Point]
) -> Markup:
    """A mark for each entry that has a spot, and for each of the `points` spoken of."""
    canvas, grid, drawn = Canvas.of(board), board.grid, Markup()
    for point in points:
        drawn += pinned(canvas, point, tag("path", d=_CROSS, class_="spoken-of"))
    for at, (entry, spot) in enumerate(zip(entries, spots, strict=True)):
        if spot is None:
            continue
        words = tag("text", entry.label, x=0 if grid else 12, y=4) if entry.pose else Markup()
        if entry.pose and entry.is_a_facing:
            turn = f"rotate({entry.pose.facing % 360:.1f})"
            ends = (canvas.at(*entry.pose.model.position), canvas.at(*spot))
            drawn += tag("polyline", points=written(ends), class_="spoke")
            mark = pinned(canvas, spot, tag("path", d=_ARROW, transform=turn))
        elif isinstance(entry.value, Shape):
            mark = canvas.outline(entry.value, class_="area")
        elif grid:
            mark = canvas.outline(grid.outline(*grid.cell(*spot)), class_="area")
            mark += pinned(canvas, spot, words)
        else:
            mark = pinned(canvas, spot, tag("circle", r=8) + words)
        drawn += tag("g", mark, class_="mark", data_entry=at)
    return drawn


def pinned(canvas: Canvas, at: XY, drawing: Markup) -> Markup:
    """The page keeps it the same size on the screen, however far the map is zoomed."""
    return tag("g", tag("g", drawing, class_="pinned"), transform=translate(*canvas.at(*at)))


def _lattice(area: Region | Anywhere) -> Iterator[Point]:
    left, low, right, high = _box(area)
    if grid := area.board.grid:
        (first, bottom), (last, top) = grid.cell(left, low), grid.cell(right, high)
        columns = range(max(1, first - 1), min(grid.columns, last + 1) + 1)
        rows = range(max(1, bottom - 1), min(grid.rows, top + 1) + 1)
        pace = ceil(sqrt(len(columns) * len(rows) / _MOST_CELLS)) or 1
        yield from (grid.centre(column, row) for row in rows[::pace] for column in columns[::pace])
        return
    tries = max(_FEWEST_TRIES, _TRIES // len(area.movers)) if isinstance(area, Region) else _TRIES
    wide, deep = max(0.0, right - left), max(0.0, high - low)
    pitch = max(sqrt(wide * deep / tries), max(wide, deep) / tries, 0.2)
    for y in _spread(low, deep, pitch):
        yield from (Point(x, y) for x in _spread(left, wide, pitch))
    if isinstance(area, Region) and area.constraints.sectors:
        # A lattice would miss a single line, and blur the edges of a narrow arc.
        leader = area.movers[0]
        for ux, uy in Fan(sectors_of(Draft(area), leader)).edges:
            far = (n * pitch / 2 for n in range(ceil(2 * _furthest(area) / pitch) + 1))
            yield from (Point(leader.x + ux * each, leader.y + uy * each) for each in far)


def _furthest(region: Region) -> float:
    """How far its first model could get, were all its way on the quickest ground."""
    board = region.board
    rate = cheapest(board.going(region.movers[0]).costly)
    return min(region.allowances()[0] / rate, board.width + board.depth)


def _spread(start: float, length: float, pitch: float) -> list[float]:
    gaps = floor(length / pitch)
    return [start + (length - gaps * pitch) / 2 + n * pitch for n in range(gaps + 1)]


def _box(area: Region | Anywhere) -> Box:
    boxes = [(0.0, 0.0, area.board.width, area.board.depth)]
    if isinstance(area, Anywhere):
        boxes.append(area.area.box)
    else:
        leader, reach = area.movers[0], _furthest(area)
        boxes.append(Draft(area).bounds(leader))
        if area.is_move:
            boxes.append((leader.x - reach, leader.y - reach, leader.x + reach, leader.y + reach))
    lefts, lows, rights, highs = zip(*boxes, strict=True)
    return max(lefts), max(lows), min(rights), min(highs)
