"""Rewrites the position of a piece that was dragged, and leaves the rest of the text as it is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from skirmishlang.board.pieces import Model, Status
from skirmishlang.diagnostics import Fault, Span
from skirmishlang.engine.display import CENTIMETRES, show
from skirmishlang.engine.state import State
from skirmishlang.geometry.shapes import XY, Point
from skirmishlang.loading import Game
from skirmishlang.playground.worker.board_preview import staged
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_Line = TypeVar("_Line", written.Force, written.Feature)
_SNAP, _METRIC_SNAP = 0.5, 1 / CENTIMETRES


class _Edit(NamedTuple):
    span: Span
    text: str


def drag(work: Work, piece: str, index: int, start: XY, end: XY, alone: bool = False) -> Json:
    """`piece` is model or terrain. A model takes its unit along, unless it goes `alone`.

    Gives the file and its new text. Raises a Fault if the piece cannot go there.
    """
    game = work.game
    state = staged(game)[0].state
    scenario = game.program.scenario
    assert scenario
    if piece == "terrain":
        feature = _line_at(game, written.Feature, scenario.features[index].span)
        edits = _carried(feature.shape, start, end, state)
    else:
        model = state.board.models[index]
        force = _line_at(game, written.Force, scenario.forces[model.unit.index].span)
        edits = _moved(force, model, _snapped(state, start, end), alone, state)
    name = edits[0].span.source.name
    if name not in work.texts:
        raise Fault("not-here", "that piece is in the shipped rules")
    text = _edited(work.texts[name], edits)
    for mistake in work.with_texts({name: text}).game.errors:
        raise Fault(mistake.code, mistake.message)
    return {"file": name, "text": text}


def with_positions(work: Work, positions: Mapping[Model, XY]) -> Work:
    """The same battle, with some whole units standing there. The text is not fit to keep."""
    scenario = work.game.program.scenario
    assert scenario
    edits: dict[str, list[_Edit]] = {}
    for unit in dict.fromkeys(model.unit for model in positions):
        force = _line_at(work.game, written.Force, scenario.forces[unit.index].span)
        points = [positions[each] for each in unit.roster]
        text = ", ".join(f'({x:.14f}", {y:.14f}")' for x, y in points)
        edits.setdefault(force.span.source.name, []).append(_put_at(force, text))
    in_order = {name: sorted(each, key=lambda it: it.span.line) for name, each in edits.items()}
    return work.with_texts(
        {name: _edited(each[0].span.source.text, each) for name, each in in_order.items()}
    )


def _line_at(game: Game, kind: type[_Line], span: Span) -> _Line:
    assert game.checker
    lines = (entry.versions[0] for entry in game.checker.book.entries)
    return next(
        each for each in lines if isinstance(each, kind) and span in (each.span, each.name.span)
    )


def _snapped(state: State, start: XY, end: XY) -> XY:
    """By whole cells, centimetres or half inches, so that round numbers stay round."""
    if grid := state.board.grid:
        a, b = (grid.centre(*grid.cell(*each)) for each in (start, end))
        return b.x - a.x, b.y - a.y
    step = _METRIC_SNAP if state.metric else _SNAP
    return round((end[0] - start[0]) / step) * step, round((end[1] - start[1]) / step) * step


def _carried(shape: ast.Node, start: XY, end: XY, state: State) -> list[_Edit]:
    while isinstance(shape, ast.Border):
        shape = shape.area
    grid, corners = state.board.grid, _corners(shape)
    if grid and isinstance(shape, ast.Rectangle | ast.LineShape) and all(map(_is_a_cell, corners)):
        # These go by columns and rows, since a column of hexes zigzags.
        (column, row), (to_column, to_row) = grid.cell(*start), grid.cell(*end)
        return [_stepped(each, to_column - column, to_row - row) for each in corners]
    return [_shifted(each, _snapped(state, start, end), state) for each in corners]


def _is_a_cell(point: ast.Node) -> bool:
    return isinstance(point, ast.Point) and not (_coordinate(point.x)[1] or _coordinate(point.y)[1])


def _stepped(point: ast.Node, across: int, up: int) -> _Edit:
    assert isinstance(point, ast.Point)
    column, row = (int(_coordinate(each)[0]) for each in (point.x, point.y))
    return _Edit(point.span, f"({column + across}, {row + up})")


def _corners(shape: ast.Node) -> Sequence[ast.Node]:
    match shape:
        case ast.Rectangle():
            return shape.corner, shape.opposite
        case ast.Circle():
            return (shape.centre,)
        case ast.Polygon() | ast.LineShape():
            return shape.corners
        case ast.CellsShape():
            return shape.cells
        case ast.SidesShape():
            return [cell for pair in shape.pairs for cell in (pair.one, pair.other)]
    raise _worked_out(shape)


def _moved(force: written.Force, model: Model, shift: XY, alone: bool, state: State) -> list[_Edit]:
    roster = model.unit.roster
    given = force.whereabouts if isinstance(force.whereabouts, tuple) else ()
    movers = (model,) if alone else roster
    if len(given) == len(roster):
        pairs = zip(given, roster, strict=True)
        return [_shifted(point, shift, state) for point, each in pairs if each in movers]
    if given and not alone:
        return [_shifted(given[0], shift, state)]
    if given:
        _shifted(given[0], shift, state)  # A position that is worked out must not be lost.
    present = [each for each in roster if each.status is Status.ON_BOARD]
    is_whole = len(present) == len(roster)
    if alone and not is_whole:
        raise Fault("not-here", f"the models of {model.unit.name} can be moved only together")
    points = [
        Point(each.x + shift[0], each.y + shift[1]) if each in movers else each.position
        for each in present
    ]
    if not is_whole or (not alone and _in_a_row(present)):
        points = points[:1]
    return [_put_at(force, ", ".join(show(each, state) for each in points))]


def _put_at(force: written.Force, text: str) -> _Edit:
    if isinstance(force.whereabouts, tuple) and force.whereabouts:
        first, last = force.whereabouts[0].span, force.whereabouts[-1].span
        whole = Span(first.source, first.line, first.column, last.end_line, last.end_column)
        return _Edit(whole, text)
    if isinstance(force.whereabouts, written.InReserve):
        return _Edit(force.whereabouts.span, f"at {text}")
    last = force.squads[-1].span
    after = Span(last.source, last.end_line, last.end_column, last.end_line, last.end_column)
    return _Edit(after, f" at {text}")


def _in_a_row(models: Sequence[Model]) -> bool:
    """Whether the position of the first is enough to set them down as they stand."""
    gaps = ((b.x - a.x - a.radius - b.radius, b.y - a.y) for a, b in pairwise(models))
    return all(abs(across - 0.5) < 0.01 and abs(up) < 0.01 for across, up in gaps)


def _shifted(point: ast.Node, shift: XY, state: State) -> _Edit:
    """A coordinate that has a unit keeps one."""
    if not isinstance(point, ast.Point):
        raise _worked_out(point)
    (x, x_unit), (y, y_unit) = _coordinate(point.x), _coordinate(point.y)
    if (grid := state.board.grid) and not (x_unit and y_unit):
        if x_unit or y_unit or x % 1 or y % 1:
            raise _worked_out(point)
        centre = grid.centre(int(x), int(y))
        return _Edit(point.span, show(Point(centre.x + shift[0], centre.y + shift[1]), state))
    parts = []
    for number, unit, inches in ((x, x_unit, shift[0]), (y, y_unit, shift[1])):
        is_metric = unit == "cm" or (state.metric and not unit)
        moved = round(number + inches * (CENTIMETRES if is_metric else 1), 4) + 0.0
        parts.append(f"{moved:.4f}".rstrip("0").rstrip(".") + unit)
    return _Edit(point.span, f"({', '.join(parts)})")


def _coordinate(node: ast.Node) -> tuple[float, str]:
    if isinstance(node, ast.Negative):
        number, unit = _coordinate(node.operand)
        return -number, unit
    if not isinstance(node, ast.Literal):
        raise _worked_out(node)
    if isinstance(node.value, float):
        return (node.value * CENTIMETRES, "cm") if node.metric else (node.value, '"')
    return float(node.value), ""


def _worked_out(node: ast.Node) -> Fault:
    message = f"this position is worked out from `{node.span.text}`"
    return Fault("not-here", message, f"change it in the text, on line {node.span.line}")


def _edited(text: str, edits: Sequence[_Edit]) -> str:
    lines = text.split("\n")
    for span, new in reversed(edits):
        before, after = lines[span.line - 1], lines[span.end_line - 1]
        whole = before[: span.column - 1] + new + after[span.end_column - 1 :]
        lines[span.line - 1 : span.end_line] = [whole]
    return "\n".join(lines)
