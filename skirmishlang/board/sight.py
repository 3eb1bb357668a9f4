"""Lines of sight, which run from centre to centre."""

from __future__ import annotations

from math import sqrt

from skirmishlang.board.bases import footprint, unit_box
from skirmishlang.board.board import Blocker, Board
from skirmishlang.board.measuring import centre
from skirmishlang.board.pieces import Model, Terrain, Unit
from skirmishlang.board.places import Location, centre_of, parts_of
from skirmishlang.geometry.shapes import XY, Box, box_round, direction, sides_of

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
    left = ax0 if ax0 < bx0 else bx0
    right = ax1 if ax1 > bx1 else bx1
    bottom = ay0 if ay0 < by0 else by0
    top = ay1 if ay1 > by1 else by1
    blockers = []
    for blocker in board.sight_blockers:
        x0, y0, x1, y1, is_box, piece = blocker
        if x0 > right or x1 < left or y0 > top or y1 < bottom:
            continue
        if piece is a or piece is b:  # terrain does not hide itself
            continue
        if is_box:
            if y0 < bottom and top < y1:
                if (ax1 < x0 and x1 < bx0) or (bx1 < x0 and x1 < ax0):
                    return False  # it stands squarely between them
            elif x0 < left and right < x1 and ((ay1 < y0 and y1 < by0) or (by1 < y0 and y1 < ay0)):
                return False
        blockers.append(blocker)
    if not blockers:
        return True
    if type(a) is Unit and type(b) is Unit:
        for blocker in blockers:
            if blocker[4] and _parts_boxes(blocker, first, second):
                return False
    return _any_clear(board, _eyes(a), _eyes(b), blockers)


def _parts_boxes(blocker: Blocker, first: Box, second: Box) -> bool:
    """Whether a rectangle clear of two boxes cuts the outermost lines between them, and so all."""
    x0, y0, x1, y1, _, _ = blocker
    ax0, ay0, ax1, ay1 = first
    bx0, by0, bx1, by1 = second
    if not (ax1 < x0 or ax0 > x1 or ay1 < y0 or ay0 > y1):
        return False
    if not (bx1 < x0 or bx0 > x1 or by1 < y0 or by0 > y1):
        return False
    for ax, bx in ((ax0, bx0), (ax1, bx1)):
        for ay, by in ((ay0, by0), (ay1, by1)):
            dx = bx - ax
            dy = by - ay
            off_line = (x0 + x1 - (ax + bx)) * dy - (y0 + y1 - (ay + by)) * dx
            if abs(off_line) > (x1 - x0) * abs(dy) + (y1 - y0) * abs(dx):
                return False
            if (ax < x0 > bx) or (ax > x1 < bx) or (ay < y0 > by) or (ay > y1 < by):
                return False
    return True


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


def _any_clear(board: Board, these: list[XY], those: list[XY], blockers: list[Blocker]) -> bool:
    if len(these) > _ALWAYS_EXACT or len(those) > _ALWAYS_EXACT:
        these, those = _thinned(these, those, blockers)
    for ax, ay in these:
        for bx, by in those:
            for blocker in blockers:
                x0, y0, x1, y1, is_box, piece = blocker
                if (ax < x0 > bx) or (ax > x1 < bx) or (ay < y0 > by) or (ay > y1 < by):
                    continue
                if not is_box:
                    if _blocks(board, piece, ax, ay, bx, by):
                        break
                elif (x0 <= ax <= x1 and y0 <= ay <= y1) or (x0 <= bx <= x1 and y0 <= by <= y1):
                    if not piece.see_in_and_out:
                        break
                else:
                    # Swapping the ends changes only the signs here, so it is the same both ways.
                    dx = bx - ax
                    dy = by - ay
                    off_line = (x0 + x1 - (ax + bx)) * dy - (y0 + y1 - (ay + by)) * dx
                    if abs(off_line) <= (x1 - x0) * abs(dy) + (y1 - y0) * abs(dx):
                        break
            else:
                return True
            if blocker is not blockers[0]:  # it will probably block the next line too
                blockers.remove(blocker)
                blockers.insert(0, blocker)
        board.work += len(those) * (4 + len(blockers)) // 8
    return False


def _blocks(board: Board, piece: Terrain, ax: float, ay: float, bx: float, by: float) -> bool:
    shape = piece.shape
    board.work += 2 + sides_of(shape) // 2
    if (bx, by) < (ax, ay):  # always worked from the same end, so that rounding is the same
        ax, ay, bx, by = bx, by, ax, ay
    return shape.meets(ax, ay, bx, by) and not (
        piece.see_in_and_out and (shape.contains(ax, ay) or shape.contains(bx, by))
    )


def _thinned(
    these: list[XY], those: list[XY], blockers: list[Blocker]
) -> tuple[list[XY], list[XY]]:
    """An even spread of each horde, if trying every pair would take seconds."""
    lines = _MOST_TESTS // sum([4 + sides_of(blocker[-1].shape) for blocker in blockers])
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
