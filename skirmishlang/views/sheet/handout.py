"""The scenario's handout: the set-up map, with the measurements to lay a table out by."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from skirmishlang.board.pieces import Status, Unit
from skirmishlang.engine.showing import show
from skirmishlang.geometry.shapes import CONTACT, Box, Circle, Point, Polygon, Shape
from skirmishlang.names import listed
from skirmishlang.program import types as t
from skirmishlang.views.clauses import spaced
from skirmishlang.views.pages import clipped
from skirmishlang.views.sheet.reference import source_of, victories
from skirmishlang.views.sheet.survey import Survey, wording_of
from skirmishlang.views.svg_map.cells import cells_in
from skirmishlang.views.svg_map.drawing import map_svg
from skirmishlang.views.svg_map.elements import label, points, tag
from skirmishlang.views.svg_map.ground import Zone, zones_of
from skirmishlang.views.svg_map.tokens import Tokens

_MOST_MEASURED = 14  # pieces with lines on the map; more would bury it
_TAPE = "#7a2a18"


class Reach(NamedTuple):
    """From the nearer edge of the board to something, along one axis."""

    edge: str
    start: float
    end: float

    @property
    def length(self) -> float:
        return abs(self.end - self.start)


class Handout:
    def __init__(self, survey: Survey, tokens: Tokens) -> None:
        self.survey, self.state, self.canvas = survey, survey.state, tokens.canvas
        board = self.board = survey.state.board
        self.source, self.victories = source_of(survey, survey.checker.top), victories(survey)
        self.size = f"{self._long(board.width)} × {self._long(board.depth)}"
        if grid := board.grid:
            self.size = f"{grid.columns} × {grid.rows} {grid.kind}"
        zones = self._zones()
        self.map = map_svg(self.state, zones=zones, under=Markup().join(self._tapes()))
        self.ground = [
            (clipped(spaced(each.name)), clipped(spaced(each.kind.name)), self._area(each.shape))
            for each in board.terrain
        ]
        self.ground += [(clipped(it.side.name), "Zone", self._area(it.shape)) for it in zones]
        self.forces = [
            (side, [(unit, self._position(unit)) for unit in units], words)
            for side, entry in zip(board.sides, survey.entries("side"), strict=True)
            for units, words in [(side.roster, survey.worded(wording_of(entry.versions[0])))]
        ]
        if loose := [(unit, self._position(unit)) for unit in board.units if unit.side is None]:
            self.forces.append((None, loose, Markup()))  # type: ignore[arg-type]

    def _zones(self) -> list[Zone]:
        """A side's own, or else the area that the game's set-up works out for it."""
        survey, zones = self.survey, {each.side: each for each in zones_of(self.state)}
        routines = (
            survey.checker.routines[it] for it in survey.entries("value") if it in survey.in_play
        )
        areas = [
            each
            for each in routines
            if each.gives == t.SHAPE and [it.type for it in each.parameters] == [t.SIDE]
            if "deploy" in each.name.lower()
        ]
        for side in self.board.sides if areas else ():
            waits = any(m.status is Status.WAITING for unit in side.roster for m in unit.roster)
            shape = survey.reader.value(areas[0], side) if waits and side not in zones else None
            is_area = isinstance(shape, Circle | Polygon)
            if is_area and shape.box != (0, 0, self.board.width, self.board.depth):  # type: ignore[union-attr]
                zones[side] = Zone(side, shape)  # type: ignore[arg-type]
        return list(zones.values())

    def _long(self, inches: float) -> str:
        return show(float(inches), self.state)

    def _reaches(self, box: Box) -> tuple[Reach, Reach]:
        (left, low, right, high), width, depth = box, self.board.width, self.board.depth
        across = Reach("west", 0, left), Reach("east", width, right)
        up = Reach("south", 0, low), Reach("north", depth, high)
        return across[width - right < left - CONTACT], up[depth - high < low - CONTACT]

    def _from_edges(self, box: Box) -> str:
        return ", ".join(
            f"{self._long(it.length)} from {it.edge}"
            if it.length > CONTACT
            else f"on {it.edge} edge"
            for it in self._reaches(box)
        )

    def _area(self, shape: Shape) -> str:
        state, (left, low, right, high) = self.state, shape.box
        if self.board.grid and (cells := cells_in(shape, self.board.grid, len(self.board.terrain))):
            return _rows_of(cells)
        if isinstance(shape, Circle):
            return f"{self._long(2 * shape.radius)} across; centre {self._from_edges(_spot(shape.centre))}"
        if shape.fills_box or left == right or low == high:
            size = f"{self._long(right - left)} × {self._long(high - low)}"
            return f"{size}; {self._from_edges(shape.box)}"
        return "corners " + listed((show(Point(*it), state) for it in shape.corners), most=24)

    def _position(self, unit: Unit) -> str:
        standing = [model for model in unit.roster if model.status is Status.ON_BOARD]
        if not standing:
            return "in reserve" if any(it.status is Status.RESERVE for it in unit.roster) else ""
        first, last = standing[0], standing[-1]
        places = [show(model.position, self.state) for model in standing]
        is_row = len(standing) > 2 and all(model.y == first.y for model in standing)
        where = f"{places[0]} to {places[-1]}" if is_row and first.x < last.x else listed(places)
        return where + (f", facing {first.facing:g}°" if first.facing else "")

    def _tapes(self) -> Iterator[Markup]:
        """From the two nearest edges to each piece of terrain, and to each marker of no side."""
        shapes = [each.shape for each in self.board.terrain]
        boxes = [
            _spot(it.centre) if isinstance(it, Circle) else it.box
            for it in shapes
            if isinstance(it, Circle) or it.fills_box
        ]
        boxes += [_spot(each.position) for each in self.board.markers if each.side is None]
        for box in boxes if len(boxes) <= _MOST_MEASURED and not self.board.grid else ():
            across, up = self._reaches(box)
            yield self._tape(across.length, (across.start, up.end), (across.end, up.end))
            yield self._tape(up.length, (across.end, up.start), (across.end, up.end))

    def _tape(self, inches: float, edge: tuple[float, float], end: tuple[float, float]) -> Markup:
        if inches <= CONTACT:
            return Markup()
        (x0, y0), (x1, y1) = self.canvas.at(*edge), self.canvas.at(*end)
        share = min(0.5, 46 / max(abs(x1 - x0), abs(y1 - y0), 1))  # the figure stays by its piece
        x, y = x1 + (x0 - x1) * share, y1 + (y0 - y1) * share
        return tag(
            "g",
            tag(
                "polyline",
                points=points([(x0, y0), (x1, y1)]),
                stroke=_TAPE,
                stroke_dasharray="2 4",
                opacity=0.8,
            ),
            tag("circle", cx=x1, cy=y1, r=2.6),
            label(self._long(inches), x, y, 14.0, font_weight=700),
            class_="tape",
            fill=_TAPE,
        )


def _spot(point: Point) -> Box:
    return point.x, point.y, point.x, point.y


def _rows_of(cells: list[tuple[int, int]]) -> str:
    """`row 3: 4–6; row 4: 5`, or the like for columns if that is shorter."""

    def along(word: str, pairs: list[tuple[int, int]]) -> str:
        lines: dict[int, list[int]] = {}
        for line, place in sorted(pairs):
            lines.setdefault(line, []).append(place)
        return "; ".join(f"{word} {line}: {_span(places)}" for line, places in lines.items())

    return min(along("row", [(r, c) for c, r in cells]), along("column", cells), key=len)


def _span(places: list[int]) -> str:
    is_run = len(places) > 1 and places[-1] - places[0] == len(places) - 1
    return f"{places[0]}–{places[-1]}" if is_run else ", ".join(map(str, places))
