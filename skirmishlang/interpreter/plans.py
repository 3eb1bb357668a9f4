"""One written tactic, as closures that look for its best legal answer.

A plan's frame starts with the slots of the action or rule that it is for, so the action's own
requirements, and then the action itself, run on that same frame.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from skirmishlang.board.measuring import (
    by_distance,
    closest,
    nearest_enemies,
    next_nearest,
    unit_queue,
)
from skirmishlang.board.pieces import Model, Terrain, Unit
from skirmishlang.board.regions import Place, Region
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Action, Options, Refusal
from skirmishlang.interpreter.closures import Frame, Run, spend, steps_in, tuned
from skirmishlang.interpreter.questions import resolved
from skirmishlang.library.arithmetic import ranked
from skirmishlang.program import code, whole
from skirmishlang.program import types as t

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle

# Tries candidates on a frame. It gives the frame once that holds one that need not be bettered.
Search = Callable[[Frame], Frame | None]
Candidates = Callable[[Frame, Any], Iterable[Any]]
Answerer = Callable[[Frame, Any], Any]
_BEST = -1  # a frame's last slot holds the best score so far, and a copy of the frame that had it
_PIECES = (t.MODEL, t.UNIT)
_SOMEWHERE = {Model, Unit, Terrain, Point, Place}


def padding(plan: whole.Plan, given: int) -> list[None]:
    """What makes a plan's frame of the first few arguments."""
    return [None] * (plan.slots + 1 - given)


def for_action(battle: Battle, plan: whole.Plan, action: Action, given: int) -> Search:
    """Takes a frame with the first few arguments, and gives one that holds them all, or none."""
    compiler = battle.compiler
    is_flat_refusal = plan.never and not plan.each  # it needs no candidate
    of_actor, rest = ((), ()) if is_flat_refusal else action.requirements()
    search = _judge(battle, plan, rest and _openly(battle, compiler.block(rest)), action.cost)
    for slot in () if is_flat_refusal else reversed(range(given, len(action.parameters))):
        options = _openly(battle, action.domains[slot])
        by_range = plan.nearest and plan.nearest.type in _PIECES and slot not in plan.chosen
        if plan.nearest and by_range and action.parameters[slot].type == t.UNIT:
            search = _each_by_range(slot, options, compiler.expression(plan.nearest), search)
        else:
            search = _each(slot, options, _candidates(battle, plan, slot), search)
    if plan.scores:
        search = _best_of(search)
    if of_actor:
        search = _unless(_openly(battle, compiler.block(of_actor)), search)
    return _unless(compiler.block(plan.before), search) if plan.before else search


def _best_of(search: Search) -> Search:
    return tuned(lambda frame: search(frame) or (frame[_BEST] and frame[_BEST][1]))


def _unless(refuses: Run, search: Search) -> Search:
    return tuned(lambda frame: search(frame) if refuses(frame) is None else None)


def for_choice(battle: Battle, plans: Sequence[whole.Plan], ask: code.Ask) -> Answerer:
    """Takes the frame of the rule that asks, and the options, and gives the answer, or none."""
    finders = [_on_own_frame(battle, plan, ask) for plan in plans]

    def first_found(context: Frame, options: Options) -> Any:
        for find in finders:
            if (answer := find(context, options)) is not None:
                return answer
        return None

    return finders[0] if len(finders) == 1 else first_found


def _on_own_frame(battle: Battle, plan: whole.Plan, ask: code.Ask) -> Answerer:
    before = battle.compiler.block(plan.before) if plan.before else None
    given = len(ask.routine.parameters)
    rest, answer = padding(plan, given), _answerer(battle, plan, ask)

    def find(context: Frame, options: Options) -> Any:
        frame = context[:given] + rest
        return answer(frame, options) if before is None or before(frame) is None else None

    return tuned(find)


def _answerer(battle: Battle, plan: whole.Plan, ask: code.Ask) -> Answerer:
    slot = plan.answer_slot
    if not (plan.each or plan.scores or plan.chosen):  # the first candidate will do
        if ask.options.type == t.REGION and len(plan.headings) == 1:
            return _heading(battle, plan.headings[0])
        if ask.type in _PIECES and plan.nearest:
            return _the_nearest(battle.compiler.expression(plan.nearest))
    candidates, judge = _candidates(battle, plan, slot), _judge(battle, plan, None, 0)

    def answer(frame: Frame, options: Options) -> Any:
        for frame[slot] in candidates(frame, options):
            if judge(frame):
                return frame[slot]
        return frame[_BEST] and frame[_BEST][1][slot]

    return tuned(answer)


def _the_nearest(origin_of: Run) -> Answerer:
    def answer(frame: Frame, options: tuple[Any, ...]) -> Any:
        if len(options) > 1 and (origin := origin_of(frame)) is not None:
            return closest(origin, options)
        return options[0] if options else None

    return tuned(answer)


def _openly(battle: Battle, run: Run) -> Run:
    """What is legal does not depend on what a side can see."""

    def seeing_all(frame: Frame) -> Any:
        viewer, battle.viewer = battle.viewer, None
        value = run(frame)
        battle.viewer = viewer
        return value

    return seeing_all if battle.hides else run


def _each(slot: int, options: Run, candidates: Candidates, inner: Search) -> Search:
    def search(frame: Frame) -> Frame | None:
        for frame[slot] in candidates(frame, options(frame)):
            if inner(frame) is not None:
                return frame
        return None

    return tuned(search)


def _each_by_range(slot: int, options: Run, origin_of: Run, inner: Search) -> Search:
    """The same for `prefer nearest` among units, which is how most attacks are aimed."""

    def search(frame: Frame) -> Frame | None:
        units = options(frame)
        origin = origin_of(frame) if len(units) > 1 else None
        queue = None if origin is None else unit_queue(origin, units)
        for unit in units:
            frame[slot] = unit if origin is None else next_nearest(origin, queue)
            if inner(frame) is not None:
                return frame
        return None

    return tuned(search)


def _judge(battle: Battle, plan: whole.Plan, refuses: Any, cost: int) -> Search:
    compiler = battle.compiler
    search: Search | None = _scorer(battle, plan) if plan.scores else None
    if plan.each:
        search = _unless(compiler.block(plan.each), search or _accepted)
    if not (refuses or search):
        return _accepted
    cost += steps_in((*plan.each, *(score for score, _ in plan.scores)))
    refuses = refuses or None

    def judge(frame: Frame) -> Frame | None:
        board = battle.board
        board.work += cost
        if board.work > battle.allowance:
            spend(battle, 0, plan.span)
        if refuses is not None and refuses(frame) is not None:
            return None
        return frame if search is None else search(frame)

    return tuned(judge)


def _accepted(frame: Frame) -> Frame:
    return frame


def _scorer(battle: Battle, plan: whole.Plan) -> Search:
    """Keeps the best so far. Any later one might be better, so it accepts none."""
    scores = [(battle.compiler.expression(score), 1 if high else -1) for score, high in plan.scores]

    def keep_if_best(frame: Frame) -> None:
        # Later scores only break ties, so most need not be worked out.
        best = frame[_BEST] and frame[_BEST][0]
        found: list[Any] = []
        for score, sign in scores:
            value = sign * ranked(score(frame) or 0)
            if best:
                if value < best[len(found)]:
                    return
                if value > best[len(found)]:
                    best = None
            found.append(value)
        if not best:
            frame[_BEST] = None
            frame[_BEST] = found, frame.copy()

    return tuned(keep_if_best)


def _candidates(battle: Battle, plan: whole.Plan, slot: int) -> Candidates:
    compiler = battle.compiler
    if slot in plan.chosen:
        return _the_one(battle, compiler.expression(plan.chosen[slot]))
    headings = [_heading(battle, each) for each in plan.headings]
    nearest = plan.nearest and compiler.expression(plan.nearest)

    def candidates(frame: Frame, options: Any) -> Iterable[Any]:
        if type(options) is Region:
            if len(headings) == 1:
                return (place,) if (place := headings[0](frame, options)) else ()
            if headings:
                return [place for head in headings if (place := head(frame, options))]
            options = options.spots()
        if nearest and len(options) > 1 and type(options[0]) in _SOMEWHERE:
            origin = nearest(frame)
            return options if origin is None else by_distance(origin, options)
        return options  # type: ignore[no-any-return]

    return tuned(candidates)


def _the_one(battle: Battle, chosen: Run) -> Candidates:
    def candidates(frame: Frame, options: Options) -> Iterable[Any]:
        wanted = chosen(frame)
        answer = None if wanted is None else resolved(battle, options, wanted)
        return () if answer is None or isinstance(answer, Refusal) else (answer,)

    return tuned(candidates)


def _heading(battle: Battle, heading: whole.Heading) -> Callable[[Frame, Region], Place | None]:
    compiler = battle.compiler
    goal, slot = compiler.expression(heading.goal), heading.each_slot
    gap = heading.gap and compiler.expression(heading.gap)
    among = _nearest_among(compiler.simplified(heading.goal), slot)
    candidates_of = among and compiler.expression(among)

    def as_a_unit(frame: Frame, region: Region) -> Place | None:
        short = 0.0 if gap is None else gap(frame) or 0.0
        target = goal(frame)
        if target is None:
            return None
        return region.away_from(target) if heading.away else region.toward(target, short)

    def each_model(frame: Frame, region: Region) -> Place | None:
        short = 0.0 if gap is None else gap(frame) or 0.0
        goals: Any = None
        if candidates_of is not None and region.is_move and region.movers:
            goals = nearest_enemies(region.board, region.movers, candidates_of(frame))
        if goals is None:
            goals = []
            for frame[slot] in region.movers:
                goals.append(goal(frame))
        return region.each_toward(goals, short)

    return tuned(as_a_unit if slot is None else each_model)


def _nearest_among(goal: code.Expression, slot: int | None) -> code.Expression | None:
    """The list in `nearest(model, list)`, if it is the same for each model."""
    if isinstance(goal, code.Apply) and goal.builtin.name == "nearest":
        origin, among = goal.arguments
        mentions = [n for n in code.walk(goal) if isinstance(n, code.Local) and n.slot == slot]
        if mentions == [origin]:
            return among
    return None
