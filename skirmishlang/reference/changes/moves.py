"""Says of a piece that has only been moved how far, and which way."""

from __future__ import annotations

from collections.abc import Sequence

from skirmishlang.engine.display import CENTIMETRES
from skirmishlang.program import whole
from skirmishlang.reference.changes.lines import TreeReader, number_of
from skirmishlang.syntax import ast

_CELLS = ("column", "row")
_WAYS = (("west", "east"), ("south", "north"))
Spot = tuple[float, float]


def shift_between(
    old: TreeReader, before: Sequence[ast.Node], new: TreeReader, after: Sequence[ast.Node]
) -> str | None:
    """Such as `3" further east`. It is none if anything but the position differs."""
    unit = _unit(old.checker.program)
    starts: list[Spot] = []
    ends: list[Spot] = []
    outlines = _outline(old, tuple(before), starts), _outline(new, tuple(after), ends)
    if unit != _unit(new.checker.program) or outlines[0] != outlines[1]:
        return None
    shifts = {
        (round(end[0] - start[0], 6), round(end[1] - start[1], 6))
        for start, end in zip(starts, ends, strict=True)
    }
    if len(shifts) != 1:
        return None
    parts = []
    for far, ways, cell in zip(shifts.pop(), _WAYS, _CELLS, strict=True):
        measure = unit or f" {cell}{'' if abs(far) == 1 else 's'}"
        parts += [f"{abs(far):g}{measure} further {ways[far > 0]}"] if far else []
    return " and ".join(parts) or None


def _unit(program: whole.Program) -> str:
    return "" if program.scenario and program.scenario.grid else "cm" if program.metric else '"'


def _outline(reader: TreeReader, part: object, spots: list[Spot]) -> object:
    """All but the plain points, which go into `spots`."""
    if isinstance(part, ast.Point):
        x, y = (_coordinate(reader.checker.program, each) for each in (part.x, part.y))
        if x is not None and y is not None:
            spots.append((x, y))
            return "point"
    if isinstance(part, tuple):
        return [_outline(reader, each, spots) for each in part]
    if isinstance(part, ast.Node) and ast.Point in map(type, ast.walk(part)):
        return type(part), _outline(reader, tuple(ast.parts_of(part)), spots)
    return reader.meaning(part)


def _coordinate(program: whole.Program, node: ast.Node) -> float | None:
    number = number_of(node)
    if isinstance(number, float):  # It is a length, and so in inches.
        return {'"': number, "cm": number * CENTIMETRES}.get(_unit(program))
    return None if number is None else float(number)
