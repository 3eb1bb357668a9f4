"""What lies under the models: terrain, zones, the grid and the rulers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import sqrt

from attrs import frozen
from markupsafe import Markup

from skirmishlang.board.pieces import Side, Terrain, Unit
from skirmishlang.engine.display import CENTIMETRES
from skirmishlang.engine.state import State
from skirmishlang.geometry.cells import Cells
from skirmishlang.geometry.grid import Grid
from skirmishlang.geometry.lines import Polyline
from skirmishlang.geometry.shapes import XY, Compound, Polygon, Shape
from skirmishlang.names import clipped, spaced
from skirmishlang.program.core_names import CoreField
from skirmishlang.views.heights import height_of, height_words
from skirmishlang.views.svg_map.canvas import Canvas
from skirmishlang.views.svg_map.cells import border, cells_in
from skirmishlang.views.svg_map.elements import INK, label, lettering, number, tag
from skirmishlang.views.svg_map.tokens import is_number

# The common core's types of terrain, from the lowest to the highest. Each is a pattern in map.svg.
_EDGES = {
    "zone": "#6b665a",
    "hill": "#a88f57",
    "rough": "#94805a",
    "water": "#5b8fae",
    "road": "#b39c6b",
    "woods": "#4d6f3e",
    "rock": "#5a5750",
    "building": "#5d3a2a",
    "hedge": "#34552d",
    "wall": "#4f4b43",
}
_ALSO_KNOWN_AS = dict.fromkeys(("river", "stream", "ford", "lake", "pond"), "water") | {
    "forest": "woods",
    "ruin": "wall",
    "bridge": "road",
    "town": "building",
}
_LABEL = 14.0
_MOST_NAMES = 200
_LONGEST_SHADOW = 16.0
_FINEST_GRID = 4.0  # cells that are smaller than this would be only a grey smear
_MOST_TICKS = 13


@frozen
class Zone:
    side: Side
    shape: Shape
    name: str = ""  # It is empty for a side's one zone.


def zones_of(state: State) -> list[Zone]:
    """Each side's zone, and those that its units have of their own."""
    return [
        Zone(side, shape, "" if owner is side else clipped(f"{owner.name}: zone"))
        for side in state.board.sides
        for owner in list[Side | Unit]([side, *side.roster])
        if isinstance(shape := state.field_of(owner, CoreField.ZONE), Shape)
    ]


def is_upright(shape: Shape) -> bool:
    """Whether it is a rectangle or a line that runs with the edges of the board."""
    return isinstance(shape, Polygon) and (shape.fills_box or min(_extent(shape)) == 0)


def look_of(state: State, piece: Terrain) -> str:
    """A type that is not `like` one of the core's looks like the one that does the same."""
    for kind in (piece.kind, *piece.kind.lineage):
        if (look := _ALSO_KNOWN_AS.get(kind.name.lower(), kind.name.lower())) in _EDGES:
            return look
    gives_cover, cost = (
        state.field_of(piece, CoreField.GIVES_COVER),
        state.field_of(piece, CoreField.COST, 1),
    )
    if piece.impassable:
        return "rock" if piece.blocks_sight or gives_cover else "water"
    if piece.blocks_sight:
        return "woods"
    if state.field_of(piece, CoreField.HEIGHT):
        return "hill"
    if is_number(cost) and cost < 1:
        return "road"
    return "rough" if gives_cover or (is_number(cost) and cost > 1) else "zone"


def terrain(state: State, canvas: Canvas) -> Iterator[Markup]:
    looks = {piece: look_of(state, piece) for piece in state.board.terrain}

    def layer(piece: Terrain) -> tuple[bool, int, float]:
        return _is_thin(piece.shape), list(_EDGES).index(looks[piece]), height_of(state, piece)

    for piece in sorted(looks, key=layer):
        name, high = clipped(piece.name), height_words(state, piece)
        title = spaced(f"{name}: {clipped(piece.kind.name)}") + (f", {high}" if high else "")
        yield tag(
            "g",
            tag("title", title),
            *_drawn(piece, looks[piece], state, canvas),
            class_="terrain",
            data_terrain=piece.index,
            data_name=name,
        )


def _is_thin(shape: Shape) -> bool:
    return isinstance(shape, Compound) and shape.is_thin


def _drawn(piece: Terrain, look: str, state: State, canvas: Canvas) -> Iterator[Markup]:
    shape, height, ground = piece.shape, height_of(state, piece), f"url(#ground-{look})"
    if isinstance(shape, Compound) and shape.is_thin:
        along = partial(tag, "path", d=canvas.strokes(shape), fill="none")
        yield along(stroke="transparent", stroke_width=22)  # This makes it easy to pick up.
        yield along(stroke=_EDGES[look], stroke_width=10)
        yield along(stroke=ground, stroke_width=6.5)
        return
    area, is_cells = _area(shape, state, canvas)
    if height or look in ("rock", "building", "hedge", "wall", "woods"):
        shadow = number(min(3 + 2 * height, _LONGEST_SHADOW))
        yield area(fill=INK, opacity=0.2, transform=f"translate({shadow} {shadow})")
    yield area(
        fill=ground,
        stroke_dasharray="6 5" if look in ("zone", "rough") else None,
        stroke=_EDGES[look],
        stroke_width=5 if min(_extent(shape)) * canvas.scale < 3 else 1.8,
    )
    # Where heights count, a hill is flat on top, and rings would pass for contours.
    if not (is_cells or isinstance(shape, Compound) or (height and look != "building")):
        yield _relief(look, shape, canvas)


def _area(shape: Shape, state: State, canvas: Canvas) -> tuple[Callable[..., Markup], bool]:
    """What draws a shape with a given look, and whether it draws the cells that hold it."""
    board = state.board
    if board.grid and (cells := cells_in(shape, board.grid, len(board.terrain) + len(board.sides))):
        return partial(tag, "path", d=border(cells, board.grid, canvas)), True
    return partial(canvas.outline, shape), False


def _relief(look: str, shape: Shape, canvas: Canvas) -> Markup:
    """The ridges of a roof, or the contours of a hill."""
    if look == "building" and isinstance(shape, Polygon) and shape.fills_box:
        (x0, y1), (x1, y0) = canvas.at(*shape.box[:2]), canvas.at(*shape.box[2:])
        inset = min(x1 - x0, y1 - y0) / 2
        a, b = f"{x0 + inset:.1f} {y0 + inset:.1f}", f"{x1 - inset:.1f} {y1 - inset:.1f}"
        ridges = f"M{x0} {y0}L{a}L{b}L{x1} {y1}"
        wide = x1 - x0 >= y1 - y0
        ridges += f"M{x0} {y1}L{a if wide else b}M{x1} {y0}L{b if wide else a}"
        return tag("path", d=ridges, fill="none", stroke=_EDGES[look], opacity=0.55)
    if look not in ("hill", "rock") or not shape.contains(*shape.centre):
        return Markup()
    x, y = canvas.at(*shape.centre)
    ring = {"fill": "#ffffff", "fill_opacity": 0.16, "stroke": _EDGES[look], "stroke_opacity": 0.5}
    return Markup().join(
        canvas.outline(
            shape, transform=f"matrix({k} 0 0 {k} {x * (1 - k):.1f} {y * (1 - k):.1f})", **ring
        )
        for k in (0.7, 0.4)
    )


def _extent(shape: Shape) -> tuple[float, float]:
    x0, y0, x1, y1 = shape.box
    return x1 - x0, y1 - y0


def _open_spot(state: State, piece: Terrain) -> XY:
    """The middle of a piece, unless higher ground covers that and its name would mislead."""
    shape, height = piece.shape, height_of(state, piece)
    terrain = state.board.terrain[:_MOST_NAMES] if height else ()
    above = [each.shape for each in terrain if height_of(state, each) > height]
    x, y = shape.centre
    above = [each for each in above if each.contains(x, y)]
    if not above:
        return x, y
    low, high = min(each.box[1] for each in above), max(each.box[3] for each in above)
    spots = (x, (shape.box[1] + low) / 2), (x, (shape.box[3] + high) / 2)
    return max(spots, key=lambda spot: (shape.contains(*spot), max(low - spot[1], spot[1] - high)))


def terrain_names(state: State, canvas: Canvas) -> Iterator[Markup]:
    taken: list[tuple[float, float, float]] = []
    for piece in state.board.terrain[:_MOST_NAMES]:
        words = clipped(spaced(piece.name), 24)
        words += f", {high}" if (high := height_words(state, piece)) else ""
        wide, tall = (each * canvas.scale for each in _extent(piece.shape))
        x, y = canvas.at(*_open_spot(state, piece))
        half = len(words) * _LABEL * 0.27
        if _is_thin(piece.shape) or isinstance(piece.shape, Polyline):
            y += _LABEL * 1.1
        elif (grid := state.board.grid) and max(wide, tall) < 1.2 * grid.size * canvas.scale:
            y += grid.size * canvas.scale * 0.58  # a counter on its one cell would hide the name
        elif tall < 2 * _LABEL or (
            wide < 2 * half and tall < 5 * _LABEL
        ):  # The label would hide the piece.
            y += tall / 2 + _LABEL * 0.85
        x = min(max(x, half + 4), canvas.width - half - 4)
        for ox, oy, other in taken:
            if abs(x - ox) < half + other and abs(y - oy) < _LABEL * 1.2:
                y = oy + _LABEL * 1.2
        y = min(max(y, _LABEL), canvas.height - _LABEL)
        taken.append((x, y, half))
        yield label(words, x, y, _LABEL, fill=INK, font_style="italic")


def zone(area: Zone, state: State, canvas: Canvas) -> Markup:
    colour = canvas.livery(area.side).colour
    (x0, y1), (x1, y0) = canvas.at(*area.shape.box[:2]), canvas.at(*area.shape.box[2:])
    look = {"fill": colour, "fill_opacity": 0.1, "stroke": colour, "stroke_opacity": 0.6}
    name = clipped(area.name or area.side.name, 30).upper()
    lettered = {"fill": colour, "font_weight": 700, "letter_spacing": 1.5, "opacity": 0.85}
    if not (is_upright(area.shape) or (isinstance(area.shape, Cells) and area.shape.is_block)):
        x, y = canvas.at(*area.shape.centre)
        words = lettering(name, x, y, 13.0, **lettered)
    elif x1 - x0 >= y1 - y0:
        y = min(y0 + 16, canvas.height - 16)
        words = lettering(name, x0 + 10, y, 13.0, text_anchor="start", **lettered)
    else:
        turned = (
            f"translate({number(min(x0 + 16, canvas.width - 16))} {number(y0 + 10)})rotate(-90)"
        )
        words = lettering(name, 0, 0, 13.0, text_anchor="end", transform=turned, **lettered)
    # An edge of the board has no inside to tint.
    rim = 14 if min(x1 - x0, y1 - y0) < 1 or _is_thin(area.shape) else 1.5
    dashes = "8 5" if rim < 2 else None
    shape = _area(area.shape, state, canvas)[0](stroke_width=rim, stroke_dasharray=dashes, **look)
    return tag("g", shape, words, class_="zone", data_side=area.side.index)


def grid_lines(state: State, canvas: Canvas) -> Markup:
    """The cells, or on an open board a faint line at each mark of the rulers."""
    grid, path, strength = state.board.grid, "", 0.3
    if grid is None:
        strength = 0.1
        path += "".join(
            f"M{number(at)} 0V{number(canvas.height)}" for _, at in ticks(state, canvas, 0)
        )
        path += "".join(
            f"M0 {number(at)}H{number(canvas.width)}" for _, at in ticks(state, canvas, 1)
        )
    elif (size := grid.size * canvas.scale) < _FINEST_GRID or not _fits(grid, canvas):
        return Markup()
    elif grid.kind == "hexes":
        path = _hexes(grid, canvas, size)
    else:
        path += "".join(f"M{n * size:.1f} 0V{canvas.height:.1f}" for n in range(grid.columns))
        path += "".join(f"M0 {n * size:.1f}H{canvas.width:.1f}" for n in range(grid.rows))
    look = {"fill": "none", "stroke": INK, "opacity": strength, "pointer_events": "none"}
    return tag("path", class_="grid", d=path, **look)


def _fits(grid: Grid, canvas: Canvas) -> bool:
    return grid.width * canvas.scale < canvas.width + 1 and (
        grid.depth * canvas.scale < canvas.height + 1
    )


def _hexes(grid: Grid, canvas: Canvas, size: float) -> str:
    half, edge = size / 2, size / sqrt(3.0)
    cell = (
        f"l{half:.2f} {-edge / 2:.2f} {half:.2f} {edge / 2:.2f}v{edge:.2f}"
        f"l{-half:.2f} {edge / 2:.2f} {-half:.2f} {-edge / 2:.2f}zm{size:.3f} 0"
    )
    starts = (canvas.at(*grid.centre(1, row)) for row in range(1, grid.rows + 1))
    return "".join(f"M{x - half:.2f} {y - edge / 2:.2f}" + cell * grid.columns for x, y in starts)


def ticks(state: State, canvas: Canvas, axis: int) -> list[tuple[str, float]]:
    """The marks of the ruler across (0) or up (1), each with its place in the picture."""
    board = state.board
    if grid := board.grid:
        cells = grid.rows if axis else grid.columns
        step = -(-max(grid.rows, grid.columns) // (2 * _MOST_TICKS))
        numbers = range(step, cells + 1, step)
        return [
            (str(n), canvas.at(*grid.centre(*((1, n) if axis else (n, 1))))[axis]) for n in numbers
        ]
    unit = CENTIMETRES if state.metric else 1.0
    longest = max(board.width, board.depth) * unit
    steps = (1, 2, 5, 10, 20, 50) if state.metric else (1, 3, 6, 12, 24, 48)
    fitting = (each for each in steps if longest / each < _MOST_TICKS)
    step = next(fitting, 10 ** len(str(int(longest / _MOST_TICKS))))
    extent = int((board.depth if axis else board.width) * unit + 0.01)
    return [(str(n), canvas.at(n / unit, n / unit)[axis]) for n in range(0, extent + 1, step)]
