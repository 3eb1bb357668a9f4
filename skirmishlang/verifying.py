"""Checks a log by fighting its battle again, under the rules that it holds."""

from __future__ import annotations

from skirmishlang.engine.events import Corrected
from skirmishlang.formats.interventions import in_short, interventions_in
from skirmishlang.formats.recording import Recording
from skirmishlang.limits import Limits
from skirmishlang.live.session.session import Session
from skirmishlang.names import listed

_AS_LOGGED = "under its rules, the battle goes just as the log says"


def verify(logged: Recording, name: str, limits: Limits) -> list[str]:
    """The verdict, and a line for each thing that the rules and the seed cannot vouch for.

    Raises an error on the first line of the log that the rules would not have written. The answers
    of bots and people, and people's dice and corrections, are taken from the log and checked. So it
    does not matter how today's bots would have played.
    """
    session = Session.resumed(logged, name, limits, strictly=True)
    if found := interventions_in(logged):
        verdict = f"Verified, except for {in_short(found)}. Otherwise, {_AS_LOGGED}."
        return [verdict, *(f"  {each.text}" for each in found)]
    scripted = ["dice or cards"] * session.has_scripted_luck
    scripted += ["corrections"] * any(isinstance(it.event, Corrected) for it in logged.happenings)
    if scripted:
        given = f"the {listed(scripted)} that its scenario's orders give"
        return [f"Verified, except for {given}. Otherwise, {_AS_LOGGED}."]
    return [f"Verified: {_AS_LOGGED}."]
