"""How a game stands, as one side may know it: the turns left, the score and its own secrets."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from skirmishlang.board.pieces import Side, Status
from skirmishlang.categories import Category
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.names import spaced
from skirmishlang.program import code, whole
from skirmishlang.program import types as t

_LOST = (Status.REMOVED, Status.CAPTURED)


def turn_in_words(session: Session) -> str:
    """Such as `Turn 2 of 6`."""
    turn, last = session.state.turn, _last_turn(session)
    if not turn:
        return "Set-up"
    return f"Turn {turn} of {show(last)}" if last and last >= turn else f"Turn {turn}"


def _last_turn(session: Session) -> Any:
    if (lasts := session.game.program.lasts) is None:
        return None
    fields = (each for routine in code.with_callees([lasts]) for each in routine.fields_read)
    if any(each.secret for each in fields):
        return None
    try:
        with session.looking():
            return session.battle.value_of(lasts)
    except Refused:  # The battle itself reports this, when it comes to it.
        return None


def score_of(session: Session, viewer: Side | None, side: Side) -> str:
    """Whatever the rules count for a side, and then its losses."""
    veil = session.veil(viewer)
    parts = [
        f"{spaced(field.name)} {show(side.fields[field.slot], session.state)}"
        for field in _tallies(session.game.program)
        if not veil.hides(side, field.slot)
    ]
    figures = [model for unit in side.roster for model in unit.roster if not model.is_marker]
    figures = [each for each in figures if each.status is not Status.ABSENT]
    lost = sum(each.status in _LOST for each in figures)
    return ", ".join([*parts, f"lost {lost} of {len(figures)}"])


@lru_cache(maxsize=2)
def _tallies(program: whole.Program) -> list[code.Field]:
    """A side's numbers that play changes. Book-keeping counts only if victory rests on it."""
    deciding = code.with_callees(program.all_of(Category.VICTORY))
    read = {field for each in deciding for field in each.fields_read}
    return [
        each
        for each in program.fields["side"]
        if each.type == t.NUMBER and each.is_set and not each.secret
        if each in read or not each.quiet
    ]


def secrets_of(session: Session, viewer: Side | None, owner: Owner) -> list[tuple[str, str]]:
    """What the viewer alone knows of something of its own, such as its orders or its cards."""
    if not session.veil(viewer).is_own(owner):
        return []
    values = (
        (field, owner.fields[field.slot])
        for field in session.game.program.fields[owner_word(owner)]
        if field.secret and field.category != Category.DECK
    )
    return [
        (spaced(field.name), spaced(field.name) if value is True else show(value, session.state))
        for field, value in values
        if value is not None and value is not False and value != ()
    ]
