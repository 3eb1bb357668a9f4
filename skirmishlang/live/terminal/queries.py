"""What a player can find out without giving an order. Each sees only what the player's side may."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from attrs import evolve

from skirmishlang.board.measurement import centre, touching
from skirmishlang.board.nearness import by_distance
from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.board.sight import line_of_sight, terrain_between
from skirmishlang.categories import Category
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Owner, State, owner_word
from skirmishlang.live.distances import apart, measurable
from skirmishlang.live.orders import Intent, reader_for
from skirmishlang.live.session.event_log import is_umpires
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.viewpoint import UNKNOWN, Viewpoint
from skirmishlang.names import counted, key_of, listed
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField
from skirmishlang.views.story.journeys import compass, rough

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.order import OrderOdds
    from skirmishlang.reference.description import Explanation

_NEAREST = 8


def measure(viewpoint: Viewpoint, text: str) -> list[str]:
    """Between two things, or from one to the enemies that are nearest to it."""
    session = viewpoint.session
    with session.looking():
        ends = [measurable(each) for each in _named(viewpoint, text, t.LOCATION)]
        if len(ends) == 1 and isinstance(ends[0], Model | Unit) and ends[0].side:
            enemies = by_distance(ends[0], session.veil(viewpoint.side).enemies_of(ends[0].side))
            pairs = [(ends[0], each) for each in list(enemies)[:_NEAREST]]
        elif len(ends) == 2:
            pairs = [(ends[0], ends[1])]
        else:
            raise Refused("two things are needed", "write `measure NAME to NAME`, or to (10, 4)")
        return [_measured(session.state, *pair) for pair in pairs] or ["no enemy is on the board"]


def _named(viewpoint: Viewpoint, text: str, hint: t.Type) -> list[Any]:
    session = viewpoint.session
    with session.looking(), session.battle.seen_by(viewpoint.side):
        found = reader_for(session, viewpoint.side).arguments(text, hint) if text else []
    return [getattr(each, "goal", each) for each in found]


def _measured(state: State, a: Any, b: Any) -> str:
    gap, start, end = apart(a, b, state), centre(a), centre(b)
    assert start and end
    is_touching = touching(a, b) and not (state.board.grid and gap)
    parts = ["touching" if is_touching else f"{show(gap, state)} {compass(start, end)}"]
    parts.append("in sight" if line_of_sight(state.board, a, b) else "out of sight")
    if crossed := [each.name for each in terrain_between(state.board, a, b) if each not in (a, b)]:
        parts.append(f"across {listed(crossed)}")
    return f"{show(a, state)} to {show(b, state)}: {', '.join(parts)}"


def look(viewpoint: Viewpoint, text: str) -> Iterator[str]:
    """The models of a unit or a side, or of all sides, and whatever markers they have."""
    view, named = viewpoint.state(), _named(viewpoint, text, t.PIECE)
    if named[1:]:
        raise Refused("look at one thing at a time")
    wanted = view.own(named[0]) if named else None
    models = [m for m in view.board.models if wanted is None or wanted in (m, m.unit, m.side)]
    if isinstance(wanted, Unit) and wanted.roster[1:]:  # A lone model's number names its unit.
        models = [each for each in models if each.profile is not UNKNOWN]
    if not models:
        raise Refused(f"{text} is not a model, a unit or a side", f"try `rules {text}`")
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
        yield f"{model.name}: {', '.join(filter(None, _described(viewpoint, view, model)))}"


def _described(viewpoint: Viewpoint, view: State, model: Model) -> list[str]:
    where = f"at {rough(model.position, view)}" if model.status is Status.ON_BOARD else ""
    where = where or model.status.value.replace("reserve", "in reserve")
    if model.profile is UNKNOWN:
        return ["hidden", where]
    gear, wounds = view.field_of(model, CoreField.GEAR), view.field_of(model, CoreField.WOUNDS)
    return [
        model.profile.name + (f" with {show(gear)}" if gear else ""),
        where,
        f"facing {round(model.facing) % 360}°" if model.oblong else "",
        counted(wounds, "wound") if isinstance(wounds, int) and not model.is_marker else "",
        _markers(viewpoint, view, model),
    ]


def _markers(viewpoint: Viewpoint, view: State, owner: Owner | None) -> str:
    """The fields that play can change, where they say something."""
    veil, found = viewpoint.session.veil(viewpoint.side), []
    for field in viewpoint.session.game.program.fields[owner_word(owner)]:
        value, name = (owner or view).fields[field.slot], field.name.replace("_", " ")
        is_told = field.secret or not field.quiet
        if veil.hides(viewpoint.session.state.own(owner), field.slot) or name in (
            CoreField.WOUNDS,
            CoreField.GEAR,
        ):
            continue
        if field.category == Category.DECK:
            found.append(f"{name} {len(value)} left")
        elif value and is_told and (field.is_set or name == CoreField.HIDDEN):
            found.append(name if value is True else f"{name} {show(value, view)}")
    return ", ".join(found)


def odds_of(viewpoint: Viewpoint, intent: Intent) -> OrderOdds:
    from skirmishlang.analysis.odds.order import order_odds

    session = viewpoint.session
    if intent.faces or intent.cards:
        raise Refused("an order with its dice has no odds", "leave off the dice and cards")
    act, veil = session.check(intent.draft), session.veil(viewpoint.side)
    for named in (*act.arguments, *intent.choices):
        models = named.models if isinstance(named, Unit) else (named,)
        if any(isinstance(each, Model) and veil.conceals(each) for each in models):
            raise Refused("the odds against something hidden cannot be known")
    asides = events.Said, events.RolledOff, events.Undone
    since = [
        each.event
        for each in session.this_phase
        if not (is_umpires(each) and isinstance(each.event, asides))
    ]
    with session.looking():
        return order_odds(session.battle, session.moment.snapshot, since, act, intent.choices)


def rules(viewpoint: Viewpoint, name: str, in_full: bool = False) -> list[Explanation]:
    """Unless in full: a rule's words in place of its lines, and what house rules do to it."""
    from skirmishlang.reference.explanation import explain

    session = viewpoint.session
    veil = session.veil(viewpoint.side)
    subject = name.strip('"“”')
    unit = veil.unit_named(subject)
    # A unit's or a side's own lines tell where its models began, and what secrets they hold.
    is_force = unit or any(key_of(s.name) == key_of(subject) for s in session.state.board.sides)
    if is_force and session.battle.hides:
        raise Refused("the forces are not open to view in this game", "try `look`")
    try:
        found = explain(session.game, subject)
    except SkirmishError as failure:
        mistake = failure.diagnostics[0]
        is_safe = mistake.help and veil.mask(mistake.help) == mistake.help
        raise Refused(mistake.message, mistake.advice if is_safe else None) from None
    if not in_full:
        return list(map(_in_brief, found))
    return [evolve(each, used_by=()) if session.battle.hides else each for each in found]


def _in_brief(rule: Explanation) -> Explanation:
    is_told = bool(rule.wording or rule.value or (rule.values and "(" not in rule.heading))
    left_out = ("tactics", "declared", "from ") if is_told else ("tactics",)
    parts = (each for each in rule.parts if each.in_force and not each.role.startswith(left_out))
    return evolve(rule, parts=tuple(parts), used_by=())
