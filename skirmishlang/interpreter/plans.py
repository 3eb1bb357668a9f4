"""One written tactic, as closures that look for its best legal answer.

A plan's frame starts with the slots of the action or rule that it is for, so the action's own
requirements, and then the action itself, run on that same frame.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from skirmishlang.board.measuring import by_distance
from skirmishlang.board.pieces import Model, Terrain, Unit
from skirmishlang.board.regions import Place, Region
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Action, Options, Refusal
from skirmishlang.interpreter.closures import Frame, Run, spend, steps_in, tuned
from skirmishlang.interpreter.questions import resolved
from skirmishlang.library.arithmetic import ranked
from skirmishlang.program import whole

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle

# Tries candidates on a frame. It gives yes once the frame holds one that need not be bettered.
Search = Callable[[Frame], bool]
Candidates = Callable[[Frame, Options], Iterable[Any]]
_BEST = -1  # a frame's last slot holds the best score so far, and a copy of the frame that had it
_SOMEWHERE = {Model, Unit, Terrain, Point, Place}


def for_action(battle: Battle, plan: whole.Plan, action: Action, given: int) -> Run:
    """Takes the first few arguments, and gives a frame that holds them all, or none."""
    compiler = battle.compiler
    is_flat_refusal = plan.never and not plan.each  # it needs no candidate
    of_actor, rest = ((), ()) if is_flat_refusal else action.requirements()
    search = _judge(battle, plan, rest and _openly(battle, compiler.block(rest)), action.cost)
    for slot in () if is_flat_refusal else reversed(range(given, len(action.parameters))):
        options = _openly(battle, action.domains[slot])
        search = _each(slot, options, _candidates(battle, plan, slot), search)
    before = compiler.block(plan.before) if plan.before else None
    unable = _openly(battle, compiler.block(of_actor)) if of_actor else None
    padding, ranks = [None] * (plan.slots + 1 - given), bool(plan.scores)

    def find(arguments: Any) -> Frame | None:
        frame: Frame = [*arguments, *padding]
        if (before and before(frame)) or (unable and unable(frame)):
            return None
        if search(frame):
            return frame
        return frame[_BEST][1] if ranks and frame[_BEST] else None

    return tuned(find)


def for_choice(battle: Battle, plan: whole.Plan, given: int) -> Callable[[Frame, Options], Any]:
    """Takes the frame of the rule that asks, and gives the answer, or none."""
    before = battle.compiler.block(plan.before) if plan.before else None
    slot, padding = plan.answer_slot, [None] * (plan.slots + 1 - given)
    candidates, judge = _candidates(battle, plan, slot), _judge(battle, plan, None, 0)
    takes_the_first = not (plan.each or plan.scores)

    def find(context: Frame, options: Options) -> Any:
        frame = context[:given] + padding
        if before and before(frame):
            return None
        for candidate in candidates(frame, options):
            frame[slot] = candidate
            if takes_the_first or judge(frame):
                return candidate
        return frame[_BEST] and frame[_BEST][1][slot]

    return tuned(find)


def _openly(battle: Battle, run: Run) -> Run:
    """What is legal does not depend on what a side can see."""

    def seeing_all(frame: Frame) -> Any:
        viewer, battle.viewer = battle.viewer, None
        value = run(frame)
        battle.viewer = viewer
        return value

    return seeing_all if battle.hides else run


def _each(slot: int, options: Run, candidates: Candidates, inner: Search) -> Search:
    def search(frame: Frame) -> bool:
        for candidate in candidates(frame, options(frame)):
            frame[slot] = candidate
            if inner(frame):
                return True
        return False

    return tuned(search)


def _judge(battle: Battle, plan: whole.Plan, refuses: Any, cost: int) -> Search:
    compiler = battle.compiler
    unwanted = compiler.block(plan.each) if plan.each else None
    scores = [(compiler.expression(score), 1 if high else -1) for score, high in plan.scores]
    cost += steps_in((*plan.each, *(score for score, _ in plan.scores)))

    def judge(frame: Frame) -> bool:
        board = battle.board
        board.work += cost
        if board.work > battle.allowance:
            spend(battle, 0, plan.span)
        if (refuses and refuses(frame)) or (unwanted and unwanted(frame)):
            return False
        if not scores:
            return True
        # Later scores only break ties, so most need not be worked out.
        best = frame[_BEST] and frame[_BEST][0]
        found: list[Any] = []
        for score, sign in scores:
            value = sign * ranked(score(frame) or 0)
            if best:
                if value < best[len(found)]:
                    return False
                if value > best[len(found)]:
                    best = None
            found.append(value)
        if not best:
            frame[_BEST] = None
            frame[_BEST] = found, frame.copy()
        return False

    return tuned(judge)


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
    goal, slot = battle.compiler.expression(heading.goal), heading.each_slot
    gap = heading.gap and battle.compiler.expression(heading.gap)

    def head(frame: Frame, region: Region) -> Place | None:
        short = (gap(frame) or 0.0) if gap else 0.0
        if slot is not None:
            goals = []
            for frame[slot] in region.movers:
                goals.append(goal(frame))
            return region.each_toward(goals, short)
        target = goal(frame)
        if target is None:
            return None
        return region.away_from(target) if heading.away else region.toward(target, short)

    return tuned(head)
