"""Lines of sight, which run from centre to centre."""

from __future__ import annotations

from math import sqrt

from skirmishlang.board.bases import footprint, unit_box
from skirmishlang.board.board import Board
from skirmishlang.board.measuring import centre
from skirmishlang.board.pieces import Model, Terrain, Unit
from skirmishlang.board.places import Location, centre_of, parts_of
from skirmishlang.geometry.shapes import EPSILON, XY, Box, Polygon, box_round, direction

_MOST_TESTS = 4_000_000  # of a line against a side of terrain, for one question
_ALWAYS_EXACT = 20  # units up to this size are never thinned out
_SLICES = 8  # on each side of a base's centre, when judging how much of it is hidden


def line_of_sight(board: Board, a: Location, b: Location) -> bool:
    """Whether any model of one can see any model of the other."""
    first, second = _box(a), _box(b)
    if first is None or second is None:
        return False
    ax0, ay0, ax1, ay1 = first
    bx0, by0, bx1, by1 = second
    left = (ax0 if ax0 < bx0 else bx0) - EPSILON
    right = (ax1 if ax1 > bx1 else bx1) + EPSILON
    bottom = (ay0 if ay0 < by0 else by0) - EPSILON
    top = (ay1 if ay1 > by1 else by1) + EPSILON
    blockers = []
    for x0, y0, x1, y1, piece in board.sight_blockers:
        # A piece of terrain does not hide itself.
        if x0 <= right and x1 >= left and y0 <= top and y1 >= bottom and a is not piece is not b:
            blockers.append(piece)
    return not blockers or _any_clear(board, _eyes(a), _eyes(b), blockers)


def _box(location: Location) -> Box | None:
    if type(location) is Unit:
        return (location.box or unit_box(location)) if location.models else None
    if type(location) is Model:
        return location.x, location.y, location.x, location.y
    eyes = _eyes(location)
    return box_round(eyes) if eyes else None


def _eyes(location: Location) -> list[XY]:
    if type(location) is Unit:
        return [(model.x, model.y) for model in location.models]
    if type(location) is Model:
        return [(location.x, location.y)]
    return [centre_of(part) for part in parts_of(location)]


def _any_clear(board: Board, these: list[XY], those: list[XY], blockers: list[Terrain]) -> bool:
    if len(these) > _ALWAYS_EXACT or len(those) > _ALWAYS_EXACT:
        these, those = _thinned(these, those, blockers)
    for here in these:
        x, y = here
        shapes = [t for t in blockers if not (t.see_in_and_out and t.shape.contains(x, y))]
        if not shapes:
            return True
        for there in those:
            # Always worked from the same end, so that rounding is the same both ways.
            (ax, ay), (bx, by) = (here, there) if here < there else (there, here)
            for piece in shapes:
                shape = piece.shape
                if shape.meets(ax, ay, bx, by) and not (
                    piece.see_in_and_out and shape.contains(there[0], there[1])
                ):
                    break
            else:
                return True
        board.work += len(those) * len(shapes)
    return False


def _thinned(
    these: list[XY], those: list[XY], blockers: list[Terrain]
) -> tuple[list[XY], list[XY]]:
    """An even spread of each horde, if trying every pair would take seconds."""
    sides = 0
    for piece in blockers:
        sides += 4 + (len(piece.shape.edges) if isinstance(piece.shape, Polygon) else 4)
    lines = _MOST_TESTS // sides
    most = max(_ALWAYS_EXACT, int(sqrt(lines)), lines // min(len(these), len(those)))
    return these[:: -(-len(these) // most)], those[:: -(-len(those) // most)]


def terrain_between(board: Board, a: Location, b: Location) -> tuple[Terrain, ...]:
    """All the terrain that the line between their centres meets."""
    here, there = centre(a), centre(b)
    if here is None or there is None:
        return ()
    (ax, ay), (bx, by) = sorted((here, there))
    board.work += len(board.terrain)
    return tuple([piece for piece in board.terrain if piece.shape.meets(ax, ay, bx, by)])


def screens(terrain: Terrain, target: Location, viewer: Location) -> bool:
    """Whether the piece hides half or more of the width of the target's base."""
    parts, eye = parts_of(target), centre(viewer)
    if not parts or eye is None:
        return False
    part = parts[0]
    x, y = centre_of(part)
    ux, uy = direction(eye.y - y, x - eye.x)  # across the line of sight
    dx = dy = 0.0
    if isinstance(part, tuple):
        base = footprint(part[0])
        _, dx, dy = max([(cx * ux + cy * uy, cx, cy) for cx, cy in base.corners])
        dx, dy = dx + ux * base.radius, dy + uy * base.radius
    hidden = seen = 0
    for slice_ in range(-_SLICES, _SLICES + 1):
        out = slice_ / (_SLICES + 0.5)
        if terrain.shape.meets(eye.x, eye.y, x + dx * out, y + dy * out):
            hidden += 1
        else:
            seen += 1
        if hidden > _SLICES or seen > _SLICES:
            break
    return hidden > seen
