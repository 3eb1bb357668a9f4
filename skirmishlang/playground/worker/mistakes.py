"""Mistakes as the page shows them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import assert_never

from skirmishlang.advice import (
    ByCommand,
    ExplainRule,
    Facility,
    NameColumn,
    RaiseLimit,
    Remedy,
    UseSeed,
    WatchBattle,
    worded,
)
from skirmishlang.diagnostics import Diagnostic
from skirmishlang.live.session.questions import sentence
from skirmishlang.names import clipped
from skirmishlang.playground.worker.offsets import Offsets
from skirmishlang.playground.worker.work import Json
from skirmishlang.unused import Unused
from skirmishlang.views.pages import printable

_MOST_SHOWN, _LONGEST = 100, 1000
_offsets = lru_cache(maxsize=8)(Offsets)


def as_shown(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    """Errors first. What two checks of the same text both found is told once."""
    found = {
        (each.span.source.name, each.span.line, each.span.column, each.message): each
        for each in diagnostics
    }
    ordered = sorted(found.values(), key=lambda each: each.severity != "error")
    return [_one(each) for each in ordered[:_MOST_SHOWN]]


def as_notes(unused: Sequence[Unused]) -> list[Json]:
    """They take the form of mistakes, so that the page can go to their lines."""
    notes = (Diagnostic(each.kind, each.message, each.span) for each in unused[:_MOST_SHOWN])
    return [_one(each) | {"severity": "note"} for each in notes]


def _one(diagnostic: Diagnostic) -> Json:
    span = diagnostic.span
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": as_sentence(diagnostic.message),
        "help": as_sentence(worded(diagnostic.advice or "", for_the_page)),
        "file": span.source.name,
        "line": span.line if span.source.text else None,
        **_offsets(span.source.text).range(span),
    }


def for_the_page(remedy: Remedy) -> str:
    """There is no command line here, so a remedy is one of the page's buttons, or is left out."""
    match remedy:
        case Facility.LIST_SHIPPED:
            return "“Examples”"
        case Facility.FULL_STORY:
            return "in “Watch”"
        case Facility.ADD_HOUSE_RULES:
            return "“New file” makes one"
        case Facility.ADD_THESE_RULES:
            return "put these rules in force"
        case Facility.MAKE_LOG | Facility.REMAKE_LOG:
            return "start a new game"
        case Facility.GIVE_FORCE:
            return 'a force fights in one with a line `uses "FILE.skirm"` under a side'
        case Facility.START_CAMPAIGN:
            return "a campaign is begun or playtested under “Play”"
        case Facility.MAKE_BUNDLE:
            return "“Save” makes one"
        case Facility.REMAKE_BUNDLE:
            return "ask for another copy"
        case Facility.CHANGE_BUNDLE:
            return "to change a bundle, open it as it was sent, edit the files, and save them again"
        case Facility.IMPORT_AS_FORCE:
            return "choose a force under “Make”"
        case Facility.IMPORT_WITH_RULES:
            return "put them in force"
        case Facility.OPEN_AS_IT_IS:
            return "bring it in with “Open”"
        case Facility.NAME_THE_SIDE:
            return "fill in “Side”"
        case Facility.BRACKETS_ARE_POINTS:
            return "say so under “A bare number”"
        case NameColumn(heading, meaning):
            return f"`{heading}={meaning}` under “Columns”"
        case RaiseLimit():
            return "Only the command line can raise it"
        case UseSeed(seed):
            return f"seed {seed}"
        case Facility.LIST_VALUES | ExplainRule() | WatchBattle() | ByCommand():
            return ""
        case _:
            assert_never(remedy)


def as_sentence(words: str) -> str:
    words = clipped(printable(words.strip()), _LONGEST)
    return words and sentence(words)
