"""Turns a spot that a person points at into a place, as a hand would move the models there."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import dist
from typing import Any

from skirmishlang.battle.questions import Toward
from skirmishlang.board.bases import half_width
from skirmishlang.board.movement.plans import ROW_GAP
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.pieces import Model
from skirmishlang.board.places import Paths, Route
from skirmishlang.floats import added_up
from skirmishlang.geometry.shapes import XY, Point
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.live.builder import OrderBuilder
from skirmishlang.live.menu import Menu
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session

_NEAR_MISS = 1.5  # A spot to set models down may be missed by this many inches.
_HAIR = 0.01


def middle_of(points: Sequence[XY]) -> int:
    """Which of them is nearest to the middle. A unit is carried by that model."""
    x, y = (added_up(each[n] for each in points) / len(points) for n in (0, 1))
    return min(range(len(points)), key=lambda n: dist(points[n], (x, y)))


def grip_of(region: Region) -> XY:
    """From the first of the movers to the one that the unit is carried by."""
    if not (region.is_move and region.movers):
        return 0.0, 0.0
    points = [each.position for each in region.movers]
    x, y = points[middle_of(points)]
    return x - points[0].x, y - points[0].y


class Placer:
    """For a menu that has a region. Each way gives a legal place, or raises Refused."""

    def __init__(self, session: Session, builder: OrderBuilder, menu: Menu) -> None:
        assert isinstance(menu.area, Region)
        self._session, self._builder, self._menu, self.region = session, builder, menu, menu.area
        self.state = session.state

    def at(self, point: Point, corners: Sequence[Point] = (), goal: Model | None = None) -> Place:
        """That very spot, or else as near to it as can be. A `goal` is what stands there."""
        region, via = self.region, tuple(corners)
        if not region.is_move:
            return self._set_down(point)
        goal = None if goal in region.movers else goal
        if region.movers[1:] and goal and not goal.is_marker:
            return self._legal(Toward(goal, self._for_the_first(via)))
        if region.movers[1:]:
            return self._in_formation(point, via)
        exact = self._tried(Route(via, point) if via else point)
        return exact if isinstance(exact, Place) else self._legal(Toward(goal or point, via))

    def singly(self, wanted: Sequence[Point], via: Paths, moved: int) -> Place:
        """Each model at its own point. The one that was just `moved` may fall short of it."""
        exact = self._tried(tuple(map(Route, via, wanted) if via else wanted))
        if isinstance(exact, Place):
            return exact
        if self.region.is_move and not via:
            with self._session.looking():
                near = self.region.each_toward(wanted)
            if near and all(
                n == moved or dist(each, wanted[n]) < _HAIR for n, each in enumerate(near.points)
            ):
                return self._legal(near)
        raise self._refusal(exact)

    def _in_formation(self, point: Point, via: tuple[Point, ...]) -> Place:
        """Every model goes the same way, and no further than the slowest can."""
        region, route = self.region, self._for_the_first((*via, point))
        slowest = min(region.allowances())
        if slowest < region.allowance:
            region = region.changed(region.constraints, (slowest,) * len(region.movers))
        with self._session.looking():
            place = region.along(route)
        return self._legal(place or Toward(point))

    def _for_the_first(self, points: Sequence[Point]) -> tuple[Point, ...]:
        dx, dy = grip_of(self.region)
        return tuple(Point(x - dx, y - dy) for x, y in points)

    def _set_down(self, point: Point) -> Place:
        """In a row across the spot, or from it either way, if there is room for one."""
        movers = self.region.movers
        if movers[1:] and not self.state.board.grid:
            row = added_up(half_width(a) + ROW_GAP + half_width(b) for a, b in pairwise(movers))
            for shift in (row / 2, 0.0, row):
                place = self._tried(Point(point.x - shift, point.y))
                if isinstance(place, Place) and all(y == point.y for _, y in place.points):
                    return place
        if isinstance(place := self._tried(point), Place):
            return place
        near = self._tried(Toward(point))
        if isinstance(near, Place) and any(dist(each, point) <= _NEAR_MISS for each in near.points):
            return near
        raise self._refusal(place)

    def _tried(self, given: Any) -> Place | Refusal:
        found: Place | Refusal = self._builder.place(self._menu, given)
        return found

    def _legal(self, given: Any) -> Place:
        if isinstance(found := self._tried(given), Refusal):
            raise self._refusal(found)
        return found

    def _refusal(self, refusal: Refusal) -> Refused:
        return Refused(self._session.veil(self._session.side).mask(refusal.reason))
