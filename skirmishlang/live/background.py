"""What a person needs to know to answer: the rule that asks, and whom it concerns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from skirmishlang.battle.questions import Choice, Offer
from skirmishlang.board.pieces import Model, Unit
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Span
from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.geometry.shapes import Point
from skirmishlang.layers.rulebook import Entry
from skirmishlang.live.session.session import Session
from skirmishlang.names import listed, spaced
from skirmishlang.program import code
from skirmishlang.reference.description import Describer
from skirmishlang.reference.edition import versions_in_force


class RuleWords(NamedTuple):
    name: str
    wording: str
    lines: str  # A rule that has no wording is given as it is written.


def action_under_way(session: Session) -> events.Acted | None:
    """The innermost, unless it may be another side's secret."""
    begun: list[events.Acted] = []
    for event, _ in session.this_phase:
        if isinstance(event, events.Acted):
            begun.append(event)
        elif isinstance(event, events.Finished):
            del begun[-1:]
    last = begun[-1] if begun else None
    is_secret = last and session.battle.hides and last.side is not session.side and not last.told
    return None if is_secret else last


def concerned(session: Session, question: Offer | Choice) -> list[Any]:
    """The pieces and positions that the question is about, the chief one first."""
    values: list[Any] = []
    acted = action_under_way(session)
    if isinstance(question, Choice):
        # Where there are secrets, the rule may have one in hand.
        known = {} if session.battle.hides else question.ask.routine.known_at
        values += question.context
        values += (question.frame[each.slot] for each in known.get(question.ask.name, {}).values())
    values += acted.arguments if acted else ()
    found = dict.fromkeys(each for each in values if isinstance(each, Model | Unit | Point))
    # One of the answers is no more concerned than the others are.
    answers = question.options if isinstance(question, Choice) else ()
    return [each for each in found if not (type(answers) is tuple and each in answers)]


def occasion(session: Session, question: Offer | Choice, subject: Any = None) -> str:
    """What is going on, such as `Hawk attacks Mob`, and whom it concerns besides `subject`."""
    words, state = "", session.state
    if acted := action_under_way(session):
        actor, *rest = (show(each, state) for each in acted.arguments if type(each) is not tuple)
        words = acted.told or f"{actor}: {spaced(acted.action)} {', '.join(rest)}".rstrip()
    pieces = (each for each in concerned(session, question) if not isinstance(each, Point))
    names = (each.name for each in pieces if each is not subject)
    others = listed((each for each in names if spaced(each) not in spaced(words)), most=4)
    parts = words, others and f"This concerns {others}"
    return session.veil(session.side).mask(". ".join(filter(None, parts)))


def rules_behind(
    session: Session, question: Offer | Choice, verbs: Iterable[str]
) -> list[RuleWords]:
    """For an offer, the actions that `verbs` name. For a choice, the rule that asks it."""
    checker = session.game.checker
    assert checker is not None
    if isinstance(question, Offer):
        routines = {each.name: each.routine for each in question.actions}
        return [_words(checker, _entries(checker)[routines[each]]) for each in verbs]
    found = [_words(checker, each) for each in _askers(session, checker, question.ask)]
    return [each for each in found if each.wording][:1] or found[:1]


def ways_to_win(session: Session) -> list[RuleWords]:
    checker = session.game.checker
    assert checker is not None
    victories = session.game.program.all_of(Category.VICTORY)
    return [_words(checker, _entries(checker)[each]) for each in victories]


def _askers(session: Session, checker: Checker, ask: code.Ask) -> Iterator[Entry]:
    """The trigger or rule in which it is written, and then the action that has led to it."""
    entries, routine = _entries(checker), ask.routine
    if own := entries.get(routine):
        for trigger in (*routine.before, *routine.after):
            if any(each is ask for each in code.walk((trigger.condition, trigger.body))):
                yield from (it for it in own.triggers if it.versions[-1].span == trigger.span)
                return
        yield own
    if acted := action_under_way(session):
        actions = session.game.program.all_of(Category.ACTION)
        yield from (entries[each] for each in actions if each.name == acted.action)


@lru_cache(maxsize=2)
def _entries(checker: Checker) -> dict[code.Routine, Entry]:
    return {routine: entry for entry, routine in checker.routines.items() if routine}


@lru_cache(maxsize=256)
def _words(checker: Checker, entry: Entry) -> RuleWords:
    wording = Describer(checker).wording(entry)
    lines = (
        "" if wording else "\n".join(_as_written(each.span) for each in versions_in_force(entry))
    )
    return RuleWords(spaced(entry.name.text) or entry.layer.title, wording, lines)


def _as_written(span: Span) -> str:
    return "\n".join(span.source.text.split("\n")[span.line - 1 : span.end_line]).rstrip()
