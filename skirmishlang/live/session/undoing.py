"""What a player has learnt from the events that an undo takes back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from skirmishlang.battle.battle import Battle
from skirmishlang.board.pieces import Model, Side
from skirmishlang.categories import Category
from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.engine.events import Happening
from skirmishlang.engine.state import owner_word
from skirmishlang.live.session.event_log import UMPIRE, is_umpires
from skirmishlang.names import listed, spaced
from skirmishlang.program import code, whole

_MOST_FACES = 6
_IN_PLAIN_VIEW = (events.Changed, events.Said, events.Moved, events.Placed, events.Lifted)


def answer_in(undone: Sequence[Happening]) -> str:
    """Words for the answer with which these events begin."""
    match undone[0].event if undone else None:
        case events.Acted(arguments=[actor, *_]):
            return f"the order to {actor.name}"  # Which order it was may be a secret.
        case events.Passed(side=side):
            return f"the pass by {side.name}"
        case events.Chose(choice=choice):
            return f"the {spaced(choice)}"
        case events.Corrected():
            return "the correction"
    return "the last roll or draw"


def records_of(
    undone: Sequence[Happening], battle: Battle, side: Side | None, interrupter: Side | None
) -> list[Happening]:
    """What stays in the log: the undos among these events, and this one if it showed anything."""
    kept = [each for each in undone if isinstance(each.event, events.Undone)]
    seen = _luck_in(undone, battle)
    # That another side may step in is enough to give an ambush away.
    is_sprung = interrupter not in (None, side)
    if battle.hides and (is_sprung or any(tells_a_secret(it, battle, side) for it in undone)):
        seen.append("something hidden")
    if seen and undone:
        is_a_pass = isinstance(undone[0].event, events.Passed)
        answer = "a pass" if is_a_pass else answer_in(undone)
        kept.append(Happening(events.Undone(side, answer, listed(seen)), UMPIRE))
    return kept


def _luck_in(undone: Sequence[Happening], battle: Battle) -> list[str]:
    seen = []
    if faces := [face for event, _ in undone for face in events.faces_of(event)]:
        shown = " ".join(map(show, faces[:_MOST_FACES])) + " …" * (len(faces) > _MOST_FACES)
        seen.append("a roll" if battle.hides else f"a roll of {shown}")  # It may make a secret.
    if any(isinstance(event, events.Drew) for event, _ in undone):
        seen.append("a card")
    return seen


def tells_a_secret(happening: Happening, battle: Battle, side: Side | None) -> bool:
    """To this side, or with none to anyone.

    A rule that looks at a secret is taken to give it away, if it does anything to be seen.
    """
    event, cause = happening
    match event:
        case events.Changed(owner=Model() as model, value=False) if (
            event.slot == battle.hidden_slot
        ):
            return side is None or model.side is not side
    if is_umpires(happening):
        return False
    actions, lines = _readers_of_secrets(battle.program)
    if isinstance(event, events.Acted):
        return event.action in actions
    is_secret = (
        isinstance(event, events.Changed)
        and (owner_word(event.owner), event.slot) in battle.state.secret
    )
    is_seen = isinstance(event, _IN_PLAIN_VIEW) and not is_secret
    return is_seen and (cause.source.name, cause.line) in lines


@lru_cache(maxsize=4)
def _readers_of_secrets(program: whole.Program) -> tuple[set[str], set[tuple[str, int]]]:
    """The names of the actions that read a secret, and the lines of all the rules that do."""
    actions: set[str] = set()
    lines: set[tuple[str, int]] = set()
    for routine in program.routines:
        triggers = tuple((each.condition, each.body) for each in (*routine.before, *routine.after))
        own = list(code.walk((routine.body, triggers)))
        called = code.with_callees(each.routine for each in own if isinstance(each, code.Invoke))
        further = [node for each in called for node in code.walk(each.body)]
        is_action = routine.category == Category.ACTION
        # An action tells its side nothing by reading the secrets of its own actor.
        near = [each for each in own if not (is_action and _is_of_the_actor(each))]
        if any(isinstance(each, code.Read) and each.field.secret for each in near + further):
            actions |= {routine.name} if is_action else set()
            lines |= {(each.span.source.name, each.span.line) for each in own}
    return actions, lines


def _is_of_the_actor(node: code.Code) -> bool:
    return (
        isinstance(node, code.Read) and isinstance(node.owner, code.Local) and not node.owner.slot
    )
