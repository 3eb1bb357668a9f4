"""An offer, followed an action at a time. It goes as `battle/ask.py` has it go."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from skirmishlang.analysis.odds.merging.junctures import can_be_merged
from skirmishlang.analysis.odds.merging.stretches import Leg, Onward, Tail
from skirmishlang.analysis.odds.merging.uses import EVERYTHING
from skirmishlang.battle.ask import by_side, take_one
from skirmishlang.battle.questions import Offer
from skirmishlang.board.pieces import Side, is_on_board
from skirmishlang.interpreter.actions import Action, is_gone
from skirmishlang.interpreter.closures import Frame, Run
from skirmishlang.interpreter.expressions import present
from skirmishlang.interpreter.losses import once_losses_are_settled
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.merging.compiler import MergingCompiler

_PROGRESS: Final = -1  # The stretch has one more slot than its rule.
_Sides = tuple[tuple[Side, tuple[Any, ...]], ...]


class _Progress(NamedTuple):
    side: Side
    to_act: tuple[Any, ...]
    standing: frozenset[Any]  # These were on the board, and are not asked about if they leave it.
    later: _Sides
    is_taken: bool
    resume_at: int = 0

    def after(self, actor: Any) -> _Progress:
        position = self.to_act.index(actor)
        to_act = self.to_act[:position] + self.to_act[position + 1 :]
        resume_at = len(self.still_there(to_act[:position]))
        return self._replace(to_act=to_act, is_taken=True, resume_at=resume_at)

    def still_there(self, actors: Sequence[Any]) -> list[Any]:
        return [each for each in actors if each not in self.standing or is_on_board(each)]


def _next_side(sides: _Sides, is_taken: bool) -> _Progress | None:
    for number, (side, offered) in enumerate(sides, 1):
        if actors := tuple([each for each in offered if not is_gone(each)]):
            standing = [each for each in actors if each is not side and is_on_board(each)]
            return _Progress(side, actors, frozenset(standing), sides[number:], is_taken)
    return None


def offer(compiler: MergingCompiler, node: code.Offer, plain: Run) -> Run:
    merger, junctures, battle = compiler.merger, compiler.junctures, compiler.merger.battle
    live, actors_of = compiler.liveness.after[node], present(compiler, node.actors)
    if not (node.actions and can_be_merged(live)):
        return plain

    actions: list[Action] = []  # These are made when first needed, since one may offer itself.

    def one_question(frame: Frame, item: None) -> Any:
        now: _Progress = frame[_PROGRESS]
        actions[:] = actions or map(compiler.action, node.actions)
        actors = now.still_there(now.to_act)
        actor = take_one(
            Offer(battle, now.side, actions, actors, node.compulsory, node.span, now.resume_at)
        )
        if actor is not None and not node.each:
            return (True,)
        now = now if actor is None else now.after(actor)
        goes_on = actor is not None and now.still_there(now.to_act)
        frame[_PROGRESS] = now if goes_on else _next_side(now.later, now.is_taken)
        return None if frame[_PROGRESS] else (now.is_taken,)

    start = junctures.at(live | {_PROGRESS: EVERYTHING})
    leg = Leg(one_question, start, junctures.at(live))
    leg.tail = Tail(
        lambda course, calls: calls == 1 and merger.wholes.get(course) in node.actions, start.slots
    )
    moves = [Onward(leg, None, None)]

    def course(rest: None) -> Sequence[Onward]:
        return moves

    def merged(frame: Frame) -> Any:
        sides = tuple([(side, tuple(own)) for side, own, _ in by_side(node, actors_of(frame))])
        if (first := _next_side(sides, False)) is None:
            return False
        wider = [*frame, first]
        (is_taken,) = merger.go_through(wider, start, course, None)
        frame[:] = wider[:_PROGRESS]
        return is_taken

    settled = once_losses_are_settled(battle, merged)
    compiler.courses[node] = course
    return lambda frame: settled(frame) if merger.can_merge() else plain(frame)
