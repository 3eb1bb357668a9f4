"""The odds of what one piece on the board could do to another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import atan2, cos, degrees, radians, sin
from typing import NamedTuple

from skirmishlang.analysis.odds.opening import opening_odds
from skirmishlang.analysis.odds.order import OrderOdds
from skirmishlang.analysis.odds.result import Progress
from skirmishlang.battle.battle import Battle
from skirmishlang.battle.tactics.rule_analysis import analysis_of
from skirmishlang.board.board import Board
from skirmishlang.board.measurement import distance, model_gap, touching
from skirmishlang.board.pieces import Model, Unit
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.geometry.shapes import XY
from skirmishlang.names import as_written, counted, spaced
from skirmishlang.playground.worker.board_preview import staged
from skirmishlang.playground.worker.drag import with_positions
from skirmishlang.playground.worker.mistakes import as_sentence
from skirmishlang.playground.worker.work import Work
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.views.story.journeys import rough
from skirmishlang.views.terminal.odds import OddsAnswer, of_an_order

_PIECES = (t.MODEL, t.UNIT)
_NEARER_INCHES, _NEARER_CELLS = (24.0, 12.0, 6.0, 3.0, 0.0), (8, 4, 2, 1)
_HAIR = 1e-9  # Some bases have no gap of less than none.
_SWERVES = (0, 30, -30, 60, -60, 90, -90, 135, -135, 180)  # In degrees, to get round an obstacle.


class _Stance(NamedTuple):
    words: str
    moved: dict[Model, XY]
    is_in_contact: bool


def attacks_of(work: Work, attacker: int, target: int, progress: Progress) -> list[OddsAnswer]:
    """An answer for each of the game's attacks. The models go by their index.

    One that the rules refuse as the two stand is tried from nearer and nearer, and says so.
    """
    program, (battle, deployed) = work.game.program, staged(work.game)
    one, other = battle.board.models[attacker], battle.board.models[target]
    for each in (one, other):
        if each in deployed and not _is_whole(each.unit):
            message = f"only some of {each.unit.name} would be on the board at the start"
            raise Fault("not-deployed", message, "give the unit a position with `at`")
    pinned: dict[Model, XY] = {it: it.position for it in deployed if _is_whole(it.unit)}
    known = list(analysis_of(program).attacks)
    # The other actions that might be attacks are known by whether they hurt.
    untried = [*known, *(it for it in program.all_of(Category.ACTION) if _may_hurt(it))]
    untried = list(dict.fromkeys(untried))
    answers: list[OddsAnswer] = []
    reasons: dict[code.Routine, str] = {}

    def odds_of(action: code.Routine, stance: _Stance) -> OrderOdds | None:
        mates = {model: model.position for model in one.unit.models if stance.moved}
        game = with_positions(work, pinned | mates | stance.moved).game
        try:
            return opening_odds(game, _order(action, one, other), progress=progress)
        except SkirmishError as failure:
            if failure.diagnostics[0].code != "refused-order" and action in known:
                raise
            reasons.setdefault(action, as_sentence(failure.diagnostics[0].message))
            return None

    for stance in _stances(battle, one, other):
        # In some games a melee names no target, and falls on whoever is in contact.
        for action in [each for each in untried if each in known or stance.is_in_contact]:
            if found := odds_of(action, stance):
                untried.remove(action)
                if action in known or _hurts(found, other):
                    answers.append(of_an_order(found, f"{_title(action)}, {stance.words}"))
    answers += (OddsAnswer(_title(it), [], [reasons[it]], []) for it in untried if it in known)
    if not answers:
        raise Fault("no-attack", f"these rules give {one.name} no action that hurts {other.name}")
    return answers


def _is_whole(unit: Unit) -> bool:
    """A position cannot be written for each model of a unit that is not."""
    return len(unit.models) == len(unit.roster)


def _title(action: code.Routine) -> str:
    return spaced(action.name).capitalize()


def _may_hurt(action: code.Routine) -> bool:
    """One that offers other actions is no attack itself."""
    calls = code.with_callees([action])
    offers = any(isinstance(part, code.Offer) for each in calls for part in code.walk(each.body))
    return all(each.type in _PIECES for each in action.parameters) and not offers


def _hurts(found: OrderOdds, target: Model) -> bool:
    sides = [target.side.index] if target.side else []
    return any(each.value for side in sides for each in found.wounds(side).outcomes)


def _order(action: code.Routine, one: Model, other: Model) -> str:
    """Standard tactics give whatever else the action takes."""
    actor, *rest = (each.type for each in action.parameters)
    aim = _named(other, rest[0]) if rest and rest[0] in _PIECES else ""
    return f"{_named(one, actor)}: {as_written(action.name)} {aim}"


def _named(model: Model, wanted: t.Type) -> str:
    unit = model.unit
    is_one_of_several = wanted == t.MODEL and unit.roster[1:]
    number = f"[{unit.roster.index(model) + 1}]" if is_one_of_several else ""
    return as_written(unit.name) + number


def _stances(battle: Battle, one: Model, other: Model) -> Iterator[_Stance]:
    """As they stand, and then with the attacker moved up, wherever there is room."""
    board = battle.board

    def moved_up(moved: dict[Model, XY], where: str) -> str:
        return f"if {one.unit.name if len(moved) > 1 else one.name} were {where}"

    if grid := board.grid:
        plural = "hexes" if grid.kind == "hexes" else "squares"
        steps = grid.steps(one.position, other.position)
        yield _Stance(f"{counted(steps, grid.cell_word, plural)} away", {}, steps <= 1)
        for nearer in (each for each in _NEARER_CELLS if each < steps):
            if moved := _moved_up(board, one, other, nearer):
                away = counted(nearer, grid.cell_word, plural)
                yield _Stance(moved_up(moved, f"{away} away"), moved, nearer == 1)
        return
    gap, is_in_contact = distance(one, other), touching(one.unit, other.unit)
    yield _Stance(
        "in contact" if is_in_contact else f"{rough(gap, battle.state)} away", {}, is_in_contact
    )
    for inches in (each for each in _NEARER_INCHES if each < gap and not is_in_contact):
        if moved := _moved_up(board, one, other, inches):
            away = f"{rough(inches, battle.state)} away" if inches else "in contact"
            yield _Stance(moved_up(moved, away), moved, not inches)


def _moved_up(board: Board, one: Model, other: Model, apart: float) -> dict[Model, XY]:
    """Where the unit would stand in the same formation, or else the model alone, if anywhere."""
    if not _is_whole(one.unit):
        return {}
    # A base with a front comes from where it faces the target.
    bearing = one.facing + 180 if one.oblong else degrees(atan2(one.x - other.x, one.y - other.y))
    for models, swerve in product((one.unit.models, (one,)), _SWERVES):
        spots = _along(board, models, one, other, radians(bearing + swerve), apart)
        if not any(board.obstruction(each, *spots[each], arriving=models) for each in spots):
            return spots
    return {}


def _along(
    board: Board, models: Sequence[Model], one: Model, other: Model, bearing: float, apart: float
) -> dict[Model, XY]:
    """The models come in from afar along a line through the target, until they are so far away."""
    grid = board.grid

    def spots(out: float) -> dict[Model, XY]:
        x, y = other.x + sin(bearing) * out, other.y + cos(bearing) * out
        x, y = grid.centre(*grid.cell(x, y)) if grid else (x, y)
        return {it: (it.x + x - one.x, it.y + y - one.y) for it in models}

    def gap(at: dict[Model, XY]) -> float:
        if grid:
            return grid.steps(at[one], other.position)
        pairs = [(one, other)] if apart else [(a, b) for a in at for b in other.unit.models]
        return min(model_gap(a, *at[a], b, b.x, b.y) for a, b in pairs)

    near, far = 0.0, board.width + board.depth
    for _ in range(40):
        middle = (near + far) / 2
        near, far = (middle, far) if gap(spots(middle)) < max(apart, _HAIR) else (near, middle)
    # A little within the range, since a rounded position could otherwise be just beyond it.
    return spots(far if grid or not apart else far - 0.001)
