"""The commonest move, done quickly: round bases going straight at other round bases.

It gives up, with None, as soon as anything else is involved, and the general plan takes over.
"""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush
from math import inf, sqrt
from typing import TYPE_CHECKING

from skirmishlang.board.bases import footprint, unit_box
from skirmishlang.board.board import OPEN_GOING, Board, Going, barrier_at
from skirmishlang.board.going import cheapest
from skirmishlang.board.pieces import Model, Unit
from skirmishlang.board.places import Location, Place, Step
from skirmishlang.board.routes import Router
from skirmishlang.geometry.blocks import GRAZE
from skirmishlang.geometry.rims import Ring, ring_junctions
from skirmishlang.geometry.shapes import EPSILON, Point

if TYPE_CHECKING:
    from skirmishlang.board.regions import Region

_MOST_BASES = 120  # beyond this, an index beats looking at every base nearby
_MOST_DETOURS = 4
_SHY = GRAZE / 2.0  # stricter than the general check, which therefore accepts all that this does
_NOWHERE = (inf, inf, 0.0)
_new = tuple.__new__  # makes a Point in half the time


def advance(
    region: Region, goals: Sequence[Location | None], gap: float, may_slide: bool = True
) -> Place | None:
    board, movers, unit = region.board, region.movers, region.movers[0].unit
    if not unit.uniform:
        return None
    radius = unit.girth
    bases: list[Ring] = []  # the movers come first; each radius includes the mover's own
    starts: list[Point] = []
    order = []
    i = 0
    for model in movers:
        x = model.x
        y = model.y
        bases.append((x, y, radius + radius))
        starts.append(_new(Point, (x, y)))
        goal = goals[i]
        if goal is not None:
            if type(goal) is not Model or goal.oblong is not None:
                return None
            dx = goal.x - x
            dy = goal.y - y
            size = sqrt(dx * dx + dy * dy)
            to_go = size - (radius + goal.radius + gap)
            if to_go > EPSILON:
                order.append((to_go, i, dx / size, dy / size, goal))
        i += 1
    points = starts.copy()
    lengths = [0.0] * i
    paths: list[tuple[Point, ...]] = [()] * i
    foes: list[Ring] = []
    if order and not _gather(region, unit, bases, foes):
        return None
    board.work += 3 * i + len(bases)
    allowance, each = region.allowance, region.each
    right, top = board.width - radius, board.depth - radius
    widest = radius + board.widest_base
    order.sort()
    for to_go, i, ux, uy, goal in order:
        model = movers[i]
        x, y, girth = bases[i]
        if each is not None:
            allowance = each[i]
        if allowance <= 0.0:
            continue
        going = board.going(model)
        if going is not OPEN_GOING and _terrain_matters(model, going, goal):
            return None
        cost = allowance if allowance < to_go else to_go
        if foes and _cuts(foes, x, y, ux, uy, cost):
            return None
        px = x + ux * cost
        py = y + uy * cost
        if not (radius <= px <= right and radius <= py <= top):
            return None
        bases[i] = _NOWHERE
        if base := _covering(bases, px, py, widest):
            ring = goal.x, goal.y, radius + goal.radius + gap
            if not (
                step := may_slide
                and _slide(board, model, going, allowance, ring, base, bases, foes)
            ):
                return None
            px, py, cost, paths[i] = step
        bases[i] = (px, py, girth)
        points[i] = _new(Point, (px, py))
        lengths[i] = cost
    return Place(region, movers, tuple(points), tuple(lengths), tuple(paths), starts)


def _covering(bases: list[Ring], x: float, y: float, widest: float) -> Ring | None:
    """The first base that a mover would overlap here."""
    left = x - widest
    right = x + widest
    for ox, oy, out in bases:
        if (
            ox > left
            and ox < right
            and (ox - x) * (ox - x) + (oy - y) * (oy - y) < out * out - _SHY * 2 * out
        ):
            return ox, oy, out
    return None


def _gather(region: Region, unit: Unit, bases: list[Ring], foes: list[Ring]) -> bool:
    """List the bases that the movers might run into, and say whether they are all simple."""
    board, movers, side, radius = region.board, region.movers, unit.side, unit.girth
    left, bottom, right, top = unit.box or unit_box(unit)
    out = region.allowance + radius
    left -= out
    bottom -= out
    right += out
    top += out
    for other in board.units if board.markers else board.figure_units:
        x0, y0, x1, y1 = other.box or unit_box(other)
        out = other.girth
        if x0 - out > right or x1 + out < left or y0 - out > top or y1 + out < bottom:
            continue
        if other.models is movers:
            continue
        if len(other.models) + len(bases) > _MOST_BASES:
            return False
        hostile = other.side is not side and other.side is not None and side is not None
        for model in other.models:
            x = model.x
            if left - out < x < right + out and model.carrier is None:
                if model.oblong is not None:
                    return False
                if other is not unit or model not in movers:
                    base = x, model.y, radius + model.radius
                    bases.append(base)
                    if hostile and not model.is_marker:
                        foes.append(base)
    return len(bases) <= _MOST_BASES


def _terrain_matters(model: Model, going: Going, goal: Model) -> bool:
    """Whether terrain that affects movement comes near the line from the model to its goal."""
    if going.costly and cheapest(going.costly) < 1.0:
        return True
    x, y, radius = model.x, model.y, model.radius
    left, right = min(x, goal.x) - radius, max(x, goal.x) + radius
    bottom, top = min(y, goal.y) - radius, max(y, goal.y) + radius
    for piece in (*going.barred, *[piece for piece, _ in going.costly]):
        x0, y0, x1, y1 = piece.shape.box
        if x0 <= right and x1 >= left and y0 <= top and y1 >= bottom:
            return True
    return False


def _cuts(foes: list[Ring], x: float, y: float, ux: float, uy: float, size: float) -> bool:
    """Whether a straight move would pass through an enemy."""
    for ox, oy, out in foes:
        ox -= x
        oy -= y
        along = ox * ux + oy * uy
        if 0.0 < along < size + out:
            across = ox * uy - oy * ux
            beyond = along - size if along > size else 0.0
            out -= _SHY
            if across * across + beyond * beyond < out * out:
                return True
    return False


def _slide(
    board: Board,
    model: Model,
    going: Going,
    allowance: float,
    goal: Ring,
    blocker: Ring,
    bases: list[Ring],
    foes: list[Ring],
) -> Step | None:
    """The best free spot round the base that has the one it wanted, and round any next to that."""
    x, y, radius = model.x, model.y, model.radius
    gx, gy, contact = goal
    to_go = sqrt((gx - x) * (gx - x) + (gy - y) * (gy - y)) - contact
    # Spots are where the blocker's rim crosses that of the move, of the goal, or of another base.
    rings = [(x, y, allowance), goal] if to_go <= allowance else [(x, y, allowance)]
    queue: list[tuple[float, bool, float, float, float]] = []
    farthest = allowance + EPSILON / 2.0
    detours = 0
    fresh: Ring | None = blocker
    while True:
        if fresh is not None:
            ox, oy, out = fresh
            size = sqrt((gx - ox) * (gx - ox) + (gy - oy) * (gy - oy))
            spots = [(ox + (gx - ox) * out / size, oy + (gy - oy) * out / size)] if size else []
            for cx, cy, size in rings:
                spots += ring_junctions(cx, cy, size, ox, oy, out)
            rings.append(fresh)
            board.work += 5 + len(rings) + len(bases) // 4
            for px, py in spots:
                cost = sqrt((px - x) * (px - x) + (py - y) * (py - y))
                if cost <= farthest:
                    miss = sqrt((px - gx) * (px - gx) + (py - gy) * (py - gy)) - contact
                    if -EPSILON < miss < to_go - EPSILON:
                        heappush(queue, (miss if miss > EPSILON else 0.0, False, cost, px, py))
            fresh = None
        if not queue:
            return Step(x, y)
        miss, needs_route, cost, px, py = heappop(queue)
        if needs_route:
            if barrier_at(going, footprint(model), radius, px, py):
                return None
            detours += 1
            step = Router(board, model, going).route(px, py, allowance, detours <= _MOST_DETOURS)
            if step is not None:
                return step
            continue
        if base := _covering(bases, px, py, radius + board.widest_base):
            if base not in rings:
                fresh = base
        else:
            if not (radius <= px <= board.width - radius and radius <= py <= board.depth - radius):
                return None
            cuts = foes and _cuts(foes, x, y, (px - x) / cost, (py - y) / cost, cost)
            if not (cuts or going.barred or going.costly):
                return _new(Step, (px, py, cost, ()))
            if not cuts or cost < allowance - EPSILON:  # it waits behind any spot that is as good
                heappush(queue, (miss, True, cost, px, py))
