"""What a player can find out without giving an order. Each sees only what the player's side may."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rich.text import Text

from skirmishlang.board.measuring import by_distance, centre, distance, touching
from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.board.sight import line_of_sight, terrain_between
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.engine import events
from skirmishlang.engine.showing import show
from skirmishlang.engine.state import Owner, State, owner_word
from skirmishlang.live.asking import Refused
from skirmishlang.live.ordering import Intent, reader_for
from skirmishlang.live.screen import describe
from skirmishlang.live.tape import compass
from skirmishlang.live.trail import is_umpires
from skirmishlang.live.viewpoint import UNKNOWN, Viewpoint
from skirmishlang.names import key_of, listed
from skirmishlang.program import types as t

_NEAREST = 8


def measure(viewpoint: Viewpoint, text: str) -> list[str]:
    """Between two things, or from one to the enemies that are nearest to it."""
    session = viewpoint.session
    with session.looking():
        session.battle.viewer = viewpoint.side
        ends = reader_for(session, viewpoint.side).arguments(text, t.LOCATION) if text else []
        ends = [getattr(each, "goal", each) for each in ends]
        if len(ends) == 1 and isinstance(ends[0], Model | Unit) and ends[0].side:
            _check_on_board(ends[0])
            enemies = by_distance(ends[0], ends[0].side.enemy_units)
            pairs = [(ends[0], each) for each in list(enemies)[:_NEAREST]]
        elif len(ends) == 2:
            pairs = [(ends[0], ends[1])]
        else:
            raise Refused("two things are needed", "write `measure NAME to NAME`, or to (10, 4)")
        return [_measured(session.state, *pair) for pair in pairs] or ["no enemy is on the board"]


def _check_on_board(thing: Any) -> None:
    is_piece = isinstance(thing, Model | Unit)
    if not is_piece and not (
        hasattr(thing, "shape") or hasattr(thing, "box") or hasattr(thing, "x")
    ):
        raise Refused(f"{show(thing)} is nothing that can be measured to")
    if is_piece and not (
        thing.models if isinstance(thing, Unit) else thing.status is Status.ON_BOARD
    ):
        raise Refused(f"{thing.name} is not on the board")


def _measured(state: State, a: Any, b: Any) -> str:
    _check_on_board(a)
    _check_on_board(b)
    gap, start, end = distance(a, b), centre(a), centre(b)
    assert start and end
    parts = ["touching" if touching(a, b) else f"{show(gap, state)} {compass(start, end)}"]
    parts.append("in sight" if line_of_sight(state.board, a, b) else "out of sight")
    if crossed := [each.name for each in terrain_between(state.board, a, b) if each not in (a, b)]:
        parts.append(f"across {listed(crossed)}")
    return f"{show(a, state)} to {show(b, state)}: {', '.join(parts)}"


def look(viewpoint: Viewpoint, text: str) -> Iterator[str]:
    """The models of a unit or a side, or of all sides, and whatever markers they have."""
    session, view = viewpoint.session, viewpoint.state()
    wanted: Any = None
    if text:
        with session.looking():
            session.battle.viewer = viewpoint.side
            wanted = view.own(reader_for(session, viewpoint.side).arguments(text, t.PIECE)[0])
    models = [m for m in view.board.models if wanted is None or wanted in (m, m.unit, m.side)]
    if isinstance(wanted, Unit):
        models = [each for each in models if each.profile is not UNKNOWN]
    if not models:
        raise Refused(f"{text} is not a model, a unit or a side")
    if wanted is None or len(models) > 1:
        models = [each for each in models if each.status in (Status.ON_BOARD, Status.RESERVE)]
    models.sort(key=lambda each: each.name if each.profile is UNKNOWN else "")
    known = [each for each in models if each.profile is not UNKNOWN]
    holders: list[Owner | None] = [None, *view.board.sides] if wanted is None else []
    holders += [wanted] if wanted in view.board.sides else []
    for owner in (*holders, *dict.fromkeys(each.unit for each in known)):
        if markers := _markers(viewpoint, view, owner):
            yield f"{owner.name if owner else 'The battle'}: {markers}"
    for model in models:
        markers = "" if model.profile is UNKNOWN else _markers(viewpoint, view, model)
        yield describe(model, view) + (f", {markers}" if markers else "")


def _markers(viewpoint: Viewpoint, view: State, owner: Owner | None) -> str:
    """The fields that play can change, where they say something."""
    veil, found = viewpoint.session.veil(viewpoint.side), []
    for field in viewpoint.session.game.program.fields[owner_word(owner)]:
        value, name = (owner or view).fields[field.slot], field.name.replace("_", " ")
        is_told = field.secret or not field.quiet
        if veil.hides(viewpoint.session.state.own(owner), field.slot) or name in ("wounds", "gear"):
            continue
        if field.category == "deck":
            found.append(f"{name} {len(value)} left")
        elif value and is_told and (field.is_set or name == "hidden"):
            found.append(name if value is True else f"{name} {show(value, view)}")
    return ", ".join(found)


def odds(viewpoint: Viewpoint, intent: Intent, width: int) -> Text:
    from skirmishlang.analysis.odds_of_order import order_odds
    from skirmishlang.views.odds import draw_order_odds

    session = viewpoint.session
    if intent.faces or intent.cards:
        raise Refused("an order with its dice has no odds", "leave off the dice and cards")
    act, veil = session.check(intent.draft), session.veil(viewpoint.side)
    for named in (*act.arguments, *intent.choices):
        models = named.models if isinstance(named, Unit) else (named,)
        if any(isinstance(each, Model) and veil.conceals(each) for each in models):
            raise Refused("the odds against something hidden cannot be known")
    since = [
        each.event
        for each in session.this_phase
        if not (is_umpires(each) and isinstance(each.event, events.Said | events.RolledOff))
    ]
    with session.looking():
        found = order_odds(session.battle, session.moment.snapshot, since, act, intent.choices)
    return draw_order_odds(found, width)


def rules(viewpoint: Viewpoint, name: str) -> Text:
    from skirmishlang.editor.explaining import draw_explanation, explain

    session = viewpoint.session
    veil = session.veil(viewpoint.side)
    subject = name.strip('"“”')
    unit = veil.unit_named(subject)
    # A unit's or a side's own lines tell where its models began, and what secrets they hold.
    is_force = unit or any(key_of(s.name) == key_of(subject) for s in session.state.board.sides)
    if is_force and session.battle.hides:
        raise Refused("the forces are not open to view in this game", "try `look`")
    try:
        return Text("\n\n").join(map(draw_explanation, explain(session.game, subject)))
    except SkirmishError as failure:
        mistake = failure.diagnostics[0]
        is_safe = mistake.help and veil.mask(mistake.help) == mistake.help
        raise Refused(mistake.message, mistake.help if is_safe else None) from None
