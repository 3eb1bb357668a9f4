"""What a roll or a draw is for, for someone who must make it at a real table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from skirmishlang.battle.battle import Battle
from skirmishlang.board.pieces import Model, Side, Unit
from skirmishlang.categories import Category
from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.names import spaced
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.syntax.ast import parts_of
from skirmishlang.views.story.purposes import purpose

# By whether a test holds for a roll below its number, at it, and above it.
_NEEDS = {
    (True, False, False): "needing less than {}",
    (True, True, False): "needing {} or less",
    (False, False, True): "needing more than {}",
    (False, True, True): "needing {} or more",
    (False, True, False): "watching for {}",
    (True, False, True): "watching for {}",
}


class _Setting(NamedTuple):
    """Where a roll, a draw or a call stands in the rules."""

    rule: str  # It is empty in an action or a phase, which the story has named already.
    slots: tuple[int, ...]  # of the loops around it, innermost first, and then of the parameters
    parent: code.Code | None
    starts_afresh: bool  # Whatever called it is no part of what it is about.


def reason(battle: Battle, doing: str) -> str:
    """Such as `Morale, nerve test for Levy`. `doing` is the action or phase that is under way."""
    for formula, models in battle.random_squads:
        if formula.span == battle.meter.at and not battle.calls:
            return f"The number of {models[0].profile.name} models in {models[0].unit.name}"
    settings = _settings(battle.program)
    chain: list[tuple[code.Code, _Setting, list[Any]]] = []
    for node, frame in reversed(battle.calls or ()):
        if node in settings and not (chain and chain[-1][1].starts_afresh):
            chain.append((node, settings[node], frame))
    if not chain:
        return doing
    node, setting, frame = chain[0]
    named = purpose(battle.meter.at)
    names = [setting.rule, "" if named.lower() in setting.rule.lower() else named]
    what = ", ".join(filter(None, (doing, *names)))
    # The piece that the roll itself speaks of comes before those that its rule is about.
    test = setting.parent if isinstance(setting.parent, code.Apply) else node
    spoken_of = _pieces(frame[slot] for slot in _names_in(test))
    around = _pieces(frame[slot] for _, setting, frame in chain for slot in setting.slots)
    who = next(iter(spoken_of + around), None)
    if who is None or (who.name in doing and not (spoken_of and what != doing)):
        return what
    return f"{what} for {who.name}"


def _pieces(values: Iterable[Any]) -> list[Model | Unit | Side]:
    return [each for each in values if isinstance(each, Model | Unit | Side)]


def _names_in(test: code.Code) -> list[int]:
    """Their slots, as they are written. A name that it brings in itself has no value yet."""
    parts = sorted(code.walk(test), key=lambda each: (each.span.line, each.span.column))
    own = {each.slot for each in parts if isinstance(each, code.Query)}
    return [each.slot for each in parts if isinstance(each, code.Local) and each.slot not in own]


def needed(session: Session) -> str:
    """What the rule will hold the roll against, such as `needing 7 or less on 2d6`."""
    battle = session.battle
    if not battle.calls or battle.hides:  # A number may be made of a secret.
        return ""
    node, frame = battle.calls[-1]
    setting = _settings(session.game.program).get(node)
    if not (setting and isinstance(node, code.Apply)):
        return ""
    words, parts = _test_of(node, setting.parent)
    if not words or any(map(_acts, code.walk(parts))):
        return ""
    try:
        with session.looking():
            values = [battle.compiler.expression(each)(list(frame)) for each in parts]
    except Refused:
        return ""  # The rule will meet the same fault once the die is given.
    return words.format(*(show(each, session.state) for each in values))


def last_said(session: Session) -> str:
    """What the rules have said since the last thing that happened, if anything."""
    for event, _ in reversed(session.happenings):
        if not isinstance(event, events.Modified | events.Triggered | events.Resolved):
            return event.text if isinstance(event, events.Said) else ""
    return ""


def _test_of(roll: code.Apply, parent: code.Code | None) -> tuple[str, tuple[code.Expression, ...]]:
    """Words with a gap for each of some values."""
    dice = tuple(each for each in roll.arguments if each.type == t.DICE)
    target = tuple(each for each in roll.arguments if each.type == t.TARGET)
    if dice and target:
        return "needing {} on {}", target + dice
    if not (code.applies(roll, code.Trait.PLAIN_ROLL) and isinstance(parent, code.Apply)):
        return "", ()
    test, others = parent.builtin, tuple(each for each in parent.arguments if each is not roll)
    is_of_numbers = all(each.type == t.NUMBER for each in parent.arguments)
    if not (is_of_numbers and parent.type == t.TRUTH and test.notation is code.Notation.SIGN):
        return "", ()
    is_first = parent.arguments[0] is roll
    if len(others) == 1:
        below, at, above = (test.run(n, 0) if is_first else test.run(0, n) for n in (-1, 0, 1))
        words = _NEEDS.get((below, at, above), "")
    else:
        words = "watching for {} to {}" if is_first else ""
    return words and words + " on {}", others + roll.arguments


def _acts(node: code.Code) -> bool:
    return code.may_take_luck(node) or isinstance(node, code.Ask | code.Offer | code.Effectful)


@lru_cache(maxsize=4)
def _settings(program: whole.Program) -> dict[code.Code, _Setting]:
    found: dict[code.Code, _Setting] = {}
    bodies = [*program.routines]
    bodies += [each for each in code.with_callees(bodies) if each not in program.routines]
    for routine in bodies:
        is_named = routine.category in (Category.ACTION, Category.PHASE)
        is_outermost = is_named or routine.category == Category.VICTORY
        own = "" if is_named else spaced(routine.name)
        outside = _Setting(own, tuple(range(len(routine.parameters))), None, is_outermost)
        found |= _within(routine.body, outside)
        for trigger in (*routine.before, *routine.after):
            found |= _within(
                (trigger.condition, trigger.body), outside._replace(rule=trigger.label or own)
            )
    return found


def _within(lines: object, outside: _Setting) -> Iterator[tuple[code.Code, _Setting]]:
    waiting = [(lines, outside)]
    while waiting:
        item, setting = waiting.pop()
        if isinstance(item, tuple):
            waiting += [(each, setting) for each in item]
        elif isinstance(item, code.Code) and not isinstance(item, code.Constant):
            if code.may_take_luck(item):
                yield item, setting
            inside = setting._replace(parent=item)
            for part in parts_of(item):
                if isinstance(item, code.ForEach | code.Query) and part is not item.items:
                    waiting.append((part, inside._replace(slots=(item.slot, *inside.slots))))
                else:
                    waiting.append((part, inside))
