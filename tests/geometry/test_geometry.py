import math
import random

import pytest

from skirmishlang.geometry.angles import bearing, heading
from skirmishlang.geometry.grid import Grid
from skirmishlang.geometry.shapes import (
    Circle,
    Point,
    Polygon,
    between,
    crosses_itself,
    encloses,
    rectangle,
)


def polygon(*corners):
    return Polygon(tuple(Point(*corner) for corner in corners))


HORSESHOE = polygon((0, 0), (6, 0), (6, 6), (4, 6), (4, 2), (2, 2), (2, 6), (0, 6))


def test_a_concave_polygon_contains_its_outline_but_not_its_hollow():
    assert HORSESHOE.contains(1, 5)
    assert HORSESHOE.contains(2, 4)
    assert not HORSESHOE.contains(3, 4)
    assert between(HORSESHOE, Circle(3, 4, 0.25)) == 0.75


def test_a_shape_that_bridges_a_hollow_is_not_enclosed():
    assert not encloses(HORSESHOE, rectangle(Point(1, 3), Point(5, 4)))
    assert encloses(HORSESHOE, rectangle(Point(0, 0), Point(6, 2)))
    assert encloses(HORSESHOE, Circle(1, 4, 1))
    assert not encloses(HORSESHOE, Circle(1, 4, 1.01))


def test_a_rectangle_may_be_a_line():
    edge = rectangle(Point(10, 0), Point(0, 0))
    assert (edge.box, edge.centre, edge.area) == ((0, 0, 10, 0), (5, 0), 0)
    assert edge.contains(3, 0)
    assert not edge.contains(3, 0.001)
    assert between(edge, Circle(4, 3, 1)) == 2


def test_centre_of_gravity_and_equality():
    assert polygon((0, 0), (6, 0), (0, 3)).centre == (2, 1)
    assert len({rectangle(Point(0, 0), Point(1, 2)), rectangle(Point(1, 2), Point(0, 0))}) == 1


def test_crosses_itself():
    assert crosses_itself([(0, 0), (2, 2), (2, 0), (0, 2)])
    assert not crosses_itself(HORSESHOE.corners)
    assert not crosses_itself([(0, 0), (2, 0), (2, 2), (0, 2), (0, 0)])


def test_the_short_cut_for_rectangles_agrees_with_the_general_test():
    quick = rectangle(Point(2, 2), Point(5, 4))
    general = polygon((2, 2), (3, 2), (5, 2), (5, 4), (2, 4))
    rng = random.Random(1)
    for _ in range(3000):
        line = [rng.randint(0, 7) for _ in range(4)]
        assert quick.meets(*line) == general.meets(*line), line


def test_bearings_are_exact_on_axes_and_diagonals():
    compass = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    assert [bearing(0, 0, *way) for way in compass] == [45 * i for i in range(8)]
    assert [heading(90 * i) for i in range(-4, 4)] == compass[::2] * 2


def test_our_series_agree_with_the_platform():
    for tenths in range(0, 3600, 7):
        degrees = tenths / 10
        x, y = heading(degrees)
        radians = math.radians(degrees)
        assert (x, y) == pytest.approx((math.sin(radians), math.cos(radians)), abs=1e-14)
        assert bearing(0, 0, x, y) == pytest.approx(degrees, abs=1e-11)


@pytest.mark.parametrize("kind", ["hexes", "squares"])
def test_steps_are_those_of_a_walk_from_neighbour_to_neighbour(kind):
    grid = Grid(kind, 7, 6, 1.5)
    for start in (grid.centre(3, 2), grid.centre(6, 5)):
        steps, queue = {start: 0}, [start]
        for here in queue:
            for there in grid.neighbours(here):
                if there not in steps:
                    steps[there] = steps[here] + 1
                    queue.append(there)
        assert len(steps) == 42
        assert {point: grid.steps(start, point) for point in steps} == steps


@pytest.mark.parametrize("kind", ["hexes", "squares"])
def test_a_point_is_in_the_outline_of_its_cell(kind):
    grid, rng = Grid(kind, 7, 6, 1.5), random.Random(2)
    for _ in range(300):
        x, y = rng.random() * grid.width, rng.random() * grid.depth
        assert grid.outline(*grid.cell(x, y)).contains(x, y)
    assert grid.outline(7, 6).box[2:] == pytest.approx((grid.width, grid.depth))
