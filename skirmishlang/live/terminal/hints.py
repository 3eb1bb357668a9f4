"""The commands of the prompt, and the words that can come next on a line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from skirmishlang.board.movement.regions import Region
from skirmishlang.board.pieces import Side
from skirmishlang.categories import Category
from skirmishlang.engine.display import show
from skirmishlang.live.builder import OrderBuilder, builder_for
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.literals import spelt
from skirmishlang.live.menu import Step
from skirmishlang.live.orders import Intent
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.live.terminal.normalise import tightened
from skirmishlang.names import as_written, key_of


class Command(NamedTuple):
    takes: str
    wording: str


COMMANDS = {
    "odds": Command("ORDER", "What an order, or a number in the list, is likely to do"),
    "measure": Command("A to B", "Distance and sight; with one name, to the nearest enemies"),
    "look": Command("[NAME]", "Where models stand, with their wounds and markers"),
    "map": Command("", "Draw the map again"),
    "rules": Command("[NAME]", "A rule, or those of this question; add `in full` for all"),
    "hint": Command("", "What the search bot would do here, and why"),
    "auto": Command("[phase]", "The standard bot answers this, or the rest of your phase"),
    "back": Command("", "Drop the order that you have begun, and show the list"),
    "undo": Command("", "Take back the last answer"),
    "roll-off": Command("", "Settle a dispute with a die for each side"),
    "correct": Command("WHAT", "NAME at (10, 4), NAME.wounds = 2, NAME removed"),
    "help": Command("", "Show this"),
    "quit": Command("", "Stop; the game is saved"),
}
_RULES = (
    Category.ACTION,
    Category.PHASE,
    Category.RULE,
    Category.SETTING,
    Category.TABLE,
    Category.VALUE,
    Category.VICTORY,
)


def next_words(
    session: Session,
    viewer: Side | None,
    step: Step,
    start: str,
    commands: Iterable[str] = COMMANDS,
) -> Iterator[str]:
    """`start` is the line up to the word that is being typed."""
    command, _, rest = start.strip().partition(" ")
    command, builder = command.lower(), builder_for(session)
    found: list[str] = [] if start.strip() else list(commands)
    if command == "rules":
        program = session.game.program
        found += [as_written(each.name) for each in program.routines if each.category in _RULES]
        found += [as_written(kind.name) for kind in program.templates]
    elif command in ("measure", "look", "correct") or key_of(start).endswith(("toward", "towards")):
        found += _things(session, viewer)
    elif "via" in start.lower().split()[:-1] and start.rstrip().endswith(")"):
        found += [] if {"to", "toward"} & {*start.lower().split()} else ["to", "toward"]
    elif command == "auto":
        found.append("phase")
    elif builder and builder.takes_orders:
        with suppress(Refused), session.looking():
            order = tightened(session, rest if command == "odds" else start)
            found += _in_an_order(session, builder, step, order)
    elif builder:
        found += _answers(session, builder.options(step))
    return iter(found)


def _things(session: Session, viewer: Side | None) -> list[str]:
    board, veil = session.state.board, session.veil(viewer)
    pieces: list[Any] = [*(u for u in board.units if u.models), *board.figures, *board.markers]
    names = (veil.aliases.get(each) or spelt(each, session.state) for each in pieces)
    return sorted({*names, *(as_written(each.name) for each in board.terrain)})


def _in_an_order(session: Session, builder: OrderBuilder, step: Step, start: str) -> list[str]:
    actor, colon, rest = (part.strip() for part in start.partition(":"))
    if not actor and isinstance(step, OrderDraft):
        return _answers(session, builder.options(step))
    drafts = builder.openings()
    if not actor:
        actors = [f"{spelt(each.actor, session.state)}:" for each in drafts]
        return actors + ["pass"] * builder.can_pass
    own = [d for d in drafts if key_of(d.actor.name) == key_of(actor.replace('"', ""))]
    if (colon or own) and not rest:
        return [as_written(each.action.name) for each in own or drafts]
    pick = builder.read(step if isinstance(step, OrderDraft) else None, start.rstrip(", "))
    if isinstance(pick, OrderDraft):
        return _answers(session, builder.options(pick))
    return (
        ["to", "toward", "via"]
        if isinstance(pick, Intent) and pick.draft.action.routine.asks
        else []
    )


def _answers(session: Session, options: Any) -> list[str]:
    if isinstance(options, Region):
        return ["to", "toward"] + ["via"] * (options.is_move and not options.constraints.straight)
    veil = session.veil(session.side)
    return sorted(
        veil.aliases.get(each) or (spelt if hasattr(each, "name") else show)(each, session.state)
        for each in options
    )
