"""When a trigger goes off, and what it then does."""

from __future__ import annotations

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import listed
from skirmishlang.reference.edition import is_an_edge
from skirmishlang.reference.english.phrasebook import MOMENTS
from skirmishlang.reference.english.steps import Direction, Instructor, over
from skirmishlang.reference.values import Reckoner
from skirmishlang.syntax import declarations as written

_STRETCHES = {"setup": "the set-up", "turn": "each turn", "round": "each round"}


def subjects_of(reckoner: Reckoner, trigger: Entry) -> list[Entry]:
    return [each for each in reckoner.checker.book.entries if trigger in each.triggers]


def moment_of(reckoner: Reckoner, trigger: Entry, in_brief: bool = False) -> str:
    """`after a model is removed`."""
    line, voice = trigger.versions[0], Instructor(reckoner)
    assert isinstance(line, written.Trigger)
    is_before = line.moment in ("before", "at start of")
    word, moments = "before" if is_before else "after", []
    for subject in subjects_of(reckoner, trigger):
        key = subject.name.key if subject.layer is reckoner.checker.book.layers[0] else ""
        name = voice.rule(subject)
        if is_an_edge(reckoner.checker.book, subject):
            end, _, stretch = subject.name.key.partition("_of_")
            moments.append(f"at the {end} of {_STRETCHES.get(stretch, f'the {stretch}')}")
        elif key in MOMENTS:
            moments.append(f"{word} {MOMENTS[key]}")
        elif subject.category == Category.PHASE:
            moments.append(f"at the {'start' if is_before else 'end'} of {name}")
        elif subject.category == Category.ACTION and not in_brief:
            moments.append(f"{word} {Instructor(reckoner).cast(subject)[0]} carries out {name}")
        else:
            moments.append(f"{word} {name}")
    return listed(moments, "or", most=30)


def steps_of(reckoner: Reckoner, trigger: Entry) -> list[Direction]:
    line, voice = trigger.versions[0], Instructor(reckoner)
    assert isinstance(line, written.Trigger)
    for subject in subjects_of(reckoner, trigger)[:1]:
        voice.cast(subject)
    lead = moment_of(reckoner, trigger)
    if line.condition:
        lead += f", if {voice.condition(line.condition)}"
    return list(over(lead, voice.steps(line.body)))
