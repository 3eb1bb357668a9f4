"""Checks a log by fighting its battle again, under the rules that it holds."""

from __future__ import annotations

from itertools import zip_longest

from skirmishlang.diagnostics import error
from skirmishlang.formats.log import event_line, header_line, log_line
from skirmishlang.formats.recording import Recording
from skirmishlang.limits import Limits
from skirmishlang.loading import load_sources
from skirmishlang.running import record


def verify(logged: Recording, name: str, limits: Limits) -> None:
    """Raises an error on the first line of the log that the rules would not have written."""
    terms = logged.terms
    game = load_sources(terms.sources, terms.settings, limits)
    again = record(game.battle(terms.bots, terms.max_turns), terms)
    if header_line(terms, again.rewind()) != header_line(terms, logged.rewind()):
        message = "this log has been altered: its scenario does not give this opening position"
        raise error("altered-log", message, log_line(name, 1))
    pairs = zip_longest(logged.replay(), again.happenings[: len(logged.happenings)])
    for number, (found, due) in enumerate(pairs, 2):
        if due is None or event_line(found) != event_line(due):
            message = "this is not what happens when the battle is fought again under its rules"
            advice = "an event has been altered, added or left out here"
            if due:
                advice += f"; the next one should come from {due.cause}"
            raise error("altered-log", message, log_line(name, number), advice)
