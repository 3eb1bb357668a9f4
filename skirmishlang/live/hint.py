"""What the `search` bot would do in a person's place, and why."""

from __future__ import annotations

from typing import Any

from skirmishlang.battle.questions import Act, Choice, Offer
from skirmishlang.board.places import Place
from skirmishlang.engine.display import show
from skirmishlang.engine.state import State
from skirmishlang.geometry.shapes import Point
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.names import spaced


def hint(session: Session, actor: Any = None) -> str:
    """For one actor, if the person has picked one. It rests only on what their side can see."""
    if not isinstance(session.question, Offer | Choice):
        raise Refused("there is nothing to decide at this point")
    return advised(session, session.question, actor)[1]


def advised(session: Session, question: Offer | Choice, actor: Any) -> tuple[Any, str]:
    """The bot's answer, and the same in words with its reason."""
    bot = session.adviser
    if isinstance(question, Offer):
        question = question.among([actor] if actor in question.actors else question.actors)
    with session.looking():
        answer, reason = bot.answer(question), bot.reason
    words = _in_words(answer, session.state)
    words = f"{words}, {reason}." if reason else f"{words}."
    return answer, session.veil(session.side).mask(words)


def _in_words(answer: Any, state: State) -> str:
    if answer is None:
        return "Pass"
    if not isinstance(answer, Act):
        return f"{'Go' if isinstance(answer, Place) else 'Pick'} {_part(answer, state)}"
    actor, *rest = answer.arguments
    parts = ", ".join(_part(each, state) for each in rest)
    return f"{show(actor, state)}: {spaced(answer.action.name)} {parts}".rstrip()


def _part(value: Any, state: State) -> str:
    if not isinstance(value, Place):
        return show(value, state)
    x, y = value.points[0]
    spot = Point(x, y) if state.board.grid else Point(round(x, 1), round(y, 1))
    return f"{'to' if len(value.points) == 1 else 'toward'} {show(spot, state)}"
