"""Small boards for tests."""

from math import sqrt

from skirmishlang.board.board import Board, Going
from skirmishlang.board.pieces import Kind, Model, Side, Terrain, Unit
from skirmishlang.geometry.shapes import Point, Polygon, rectangle

KIND = Kind("Figure", "profile")


def box(x0, y0, x1, y1):
    return rectangle(Point(x0, y0), Point(x1, y1))


def polygon(*corners):
    return Polygon(tuple(Point(*corner) for corner in corners))


class Table:
    """Collects units and terrain, then `ready()` makes the board."""

    def __init__(self, width=48.0, depth=48.0, grid=None):
        self.size = (grid.width, grid.depth) if grid else (width, depth)
        self.grid = grid
        self.sides = (Side(0, "Red"), Side(1, "Blue"))
        self.units, self.models, self.terrain, self.costly, self.spots = [], [], [], [], []

    def unit(self, name, side, *spots, radius=0.5, oblong=None, facing=0.0, marker=False):
        """A spot of None leaves that model waiting to be deployed."""
        owner = None if side is None else self.sides[side]
        unit = Unit(len(self.units), name, owner)
        if oblong:
            radius = sqrt(oblong[0] * oblong[0] + oblong[1] * oblong[1]) / 2
        for number, spot in enumerate(spots, 1):
            label = name if len(spots) == 1 else f"{name}[{number}]"
            model = Model(len(self.models), label, unit, owner, KIND, marker, radius, oblong)
            model.facing = facing
            unit.roster += (model,)
            self.models.append(model)
            self.spots.append(spot)
        self.units.append(unit)
        if owner:
            owner.roster += (unit,)
        return unit

    def model(self, name, side, spot, **base):
        return self.unit(name, side, spot, **base).roster[0]

    def piece(self, name, shape, cost=None, **traits):
        piece = Terrain(len(self.terrain), name, KIND, shape, **traits)
        self.terrain.append(piece)
        if cost:
            self.costly.append((piece, cost))
        return piece

    def rock(self, shape, name="Crag"):
        return self.piece(name, shape, impassable=True, blocks_sight=True)

    def woods(self, shape, name="Copse"):
        return self.piece(name, shape, blocks_sight=True, see_in_and_out=True)

    def ready(self):
        pieces = tuple(self.terrain), self.sides, tuple(self.units), tuple(self.models)
        board = Board(*self.size, self.grid, *pieces)
        if self.costly:
            going = Going(tuple(t for t in self.terrain if t.impassable), tuple(self.costly))
            board.going = lambda model: going
        for model, spot in zip(self.models, self.spots, strict=True):
            if spot is not None:
                board.put(model, float(spot[0]), float(spot[1]))
        return board


def carry_out(place):
    for model, (x, y) in zip(place.movers, place.points, strict=True):
        place.region.board.put(model, x, y)
