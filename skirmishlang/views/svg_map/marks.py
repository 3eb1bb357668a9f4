"""What is drawn over a battle: moves, shots, blows and losses. All points are in inches."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from skirmishlang.board.pieces import Model, Side
from skirmishlang.geometry.shapes import XY, direction, length
from skirmishlang.views.svg_map.canvas import Canvas
from skirmishlang.views.svg_map.elements import ALARM, INK, PAPER, points, tag, translate

_SWORDS = "M-6-6L6 6M6-6L-6 6M1.5 5.5L5.5 1.5M-1.5 5.5L-5.5 1.5"
_BURST = points(
    (x * reach, y * reach)
    for n, (x, y) in enumerate(
        direction(dx, dy)
        for dx, dy in (
            *((0, -5), (2, -5), (5, -5), (5, -2), (5, 0), (5, 2), (5, 5), (2, 5)),
            *((0, 5), (-2, 5), (-5, 5), (-5, 2), (-5, 0), (-5, -2), (-5, -5), (-2, -5)),
        )
    )
    for reach in [1.0 if n % 2 else 1.5]
)


def trail(canvas: Canvas, model: Model, path: Sequence[XY]) -> Markup:
    radius = _size(canvas, model)
    corners = [canvas.at(*each) for each in path]
    return route(canvas.livery(model.side).colour, corners, radius, radius + 1)


def route(colour: str, corners: Sequence[XY], radius: float, gap: float) -> Markup:
    """From a dot to an arrowhead, `gap` short of the end. These corners are in the picture."""
    (x, y), end = corners[0], corners[-1]
    dot = tag("circle", cx=x, cy=y, r=min(radius * 0.4, 5.0), fill=colour)
    line = tag("polyline", points=points(corners), fill="none", stroke=colour, stroke_width=3)
    before = next((each for each in corners[::-1] if _gap(each, end) > gap + 12), None)
    head = _arrowhead(before, end, gap - 3, 13.0, colour) if before else ""
    return tag("g", dot, line, head, class_="move", opacity=0.42)


def shot(canvas: Canvas, side: Side | None, start: XY, end: XY, gaps: XY, told: bool) -> Markup:
    """`gaps` are left at the two ends. One that told is solid, and any other is broken."""
    colour, a, b = canvas.livery(side).colour, canvas.at(*start), canvas.at(*end)
    near, far = (each * canvas.scale for each in gaps)
    line = points((_short_of(b, a, near), _short_of(a, b, far + 8)))
    return tag(
        "g",
        tag(
            "polyline",
            points=line,
            stroke=ALARM if told else PAPER,
            stroke_width=7 if told else 5,
            opacity=0.8,
        ),
        tag(
            "polyline",
            points=line,
            stroke=colour,
            stroke_width=2.8 if told else 1.8,
            stroke_dasharray=None if told else "5 6",
        ),
        _arrowhead(a, b, far, 11.0, colour),
        class_="shot hit" if told else "shot",
    )


def clash(canvas: Canvas, at: XY) -> Markup:
    size = min(1.0, max(0.5, canvas.scale / 34))
    return tag(
        "g",
        tag("circle", r=9.5, fill=PAPER, stroke=INK),
        tag("path", d=_SWORDS, stroke=INK, stroke_width=1.8),
        class_="clash",
        transform=f"{translate(*canvas.at(*at))}scale({size:.2f})",
    )


def aim(canvas: Canvas, side: Side | None, start: XY, end: XY) -> Markup:
    """An action at a place, or on a friend."""
    look = {"fill": "none", "stroke": canvas.livery(side).colour, "stroke_width": 2}
    x, y = canvas.at(*end)
    line = tag("polyline", points=points((canvas.at(*start), (x, y))), stroke_dasharray="1 6")
    return tag("g", line, tag("circle", cx=x, cy=y, r=6), class_="aim", **look)


def burst(canvas: Canvas, model: Model) -> Markup:
    """Behind a model that is wounded."""
    size = canvas.scale * (max(map(abs, model.oblong)) / 2 if model.oblong else model.radius)
    place = f"{translate(*canvas.at(model.x, model.y))}scale({size:.2f})"
    look = {"fill": ALARM, "stroke": "#b56a00", "stroke_width": 0.06}
    return tag("polygon", class_="wound", points=_BURST, transform=place, **look)


def cross(canvas: Canvas, side: Side | None, at: XY, size: float) -> Markup:
    """Where a model fell."""
    arms = f"M{points([(-size, -size), (size, size)])}M{points([(size, -size), (-size, size)])}"
    return tag(
        "g",
        tag("path", d=arms, stroke=PAPER, stroke_width=size * 0.9),
        tag("path", d=arms, stroke=canvas.livery(side).colour, stroke_width=size * 0.45),
        class_="loss",
        transform=translate(*canvas.at(*at)),
    )


def loss(canvas: Canvas, model: Model) -> Markup:
    return cross(canvas, model.side, model.position, min(_size(canvas, model) * 0.55, 12.0))


def inner_radius(model: Model) -> float:
    return min(map(abs, model.oblong)) / 2 if model.oblong else model.radius


def _size(canvas: Canvas, model: Model) -> float:
    return inner_radius(model) * canvas.scale


def _gap(a: XY, b: XY) -> float:
    return length(a[0] - b[0], a[1] - b[1])


def _short_of(start: XY, end: XY, gap: float) -> XY:
    ux, uy = direction(end[0] - start[0], end[1] - start[1])
    return end[0] - ux * gap, end[1] - uy * gap


def _arrowhead(start: XY, end: XY, gap: float, size: float, colour: str) -> Markup:
    ux, uy = direction(end[0] - start[0], end[1] - start[1])
    x, y = _short_of(start, end, gap + size)
    wide = size * 0.42
    tip = _short_of(start, end, gap)
    corners = (tip, (x - uy * wide, y + ux * wide), (x + uy * wide, y - ux * wide))
    return tag("polygon", points=points(corners), fill=colour)
