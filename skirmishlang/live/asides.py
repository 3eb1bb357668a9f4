"""Tells the rare option from the usual one, so that a person is asked the usual one first.

An aside is an offer of actions that only make a note, such as that a figure is detached, when the
side has something more to do straight after it.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from skirmishlang.battle.questions import Offer
from skirmishlang.live.foresight import Foresight
from skirmishlang.live.legal import openings
from skirmishlang.live.session.session import Session
from skirmishlang.program import code


class UsualOffer(NamedTuple):
    offer: Offer
    passes: int = 0  # It comes after this many offers, of which only the first can be taken up.


def usual_offer(session: Session, offer: Offer) -> UsualOffer:
    """The offer itself, unless it is an aside."""
    if not offer.compulsory and _only_notes(offer):
        for passes, later in enumerate(Foresight(session, offer).offers_after_passing(), 1):
            with session.looking():
                is_open = any(openings(later))
            if is_open:
                return UsualOffer(offer) if _only_notes(later) else UsualOffer(later, passes)
    return UsualOffer(offer)


def _only_notes(offer: Offer) -> bool:
    return all(is_a_note(each.routine) for each in offer.actions)


@lru_cache(maxsize=256)
def is_a_note(action: code.Routine) -> bool:
    """Whether an action has no target, and neither moves, harms, rolls nor asks."""
    called = list(code.with_callees([action]))
    lines = [each.body for each in called]
    lines += [trigger.body for each in called for trigger in (*each.before, *each.after)]
    parts = (each for each in code.walk(tuple(lines)) if not isinstance(each, code.Invoke))
    return len(action.parameters) == 1 and not any(map(code.may_act, parts))
