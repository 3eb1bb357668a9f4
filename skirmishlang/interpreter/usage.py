"""How often each part of the rules came into play."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from attrs import frozen

from skirmishlang.diagnostics import Span


class Use(StrEnum):
    """What is counted. Each is known by the span of the thing that its comment names."""

    RAN = "ran"  # A routine was run or worked out. For an action, that is to be taken.
    OFFERED = "offered"  # An action was offered to somebody.
    SET_OFF = "set off"  # What a trigger waits for has happened.
    FIRED = "fired"  # A trigger's body was run.
    CONSULTED = "consulted"  # The value that a modifier is on was worked out.
    APPLIED = "applied"  # A modifier's `when` held.
    CHANGED = "changed"  # A modifier made the value another.
    HELD = "held"  # The condition of an `if`, a `require` or a modifier was yes.
    FAILED = "failed"  # Such a condition was no.
    ROW = "row"  # The key of a table's row was the one looked up.
    ANSWER = "answer"  # An `ask` got the answer that is named.
    PICKED = "picked"  # Such an answer was one of several.
    CALLED = "called"  # A writer's own line took an action, or did something to a piece.
    IDLE = "idle"  # Such a call did nothing, since the piece was not there. Its name says why.
    REFUSED = "refused"  # Such an action was not legal.
    ASTRAY = "astray"  # Such a call did something unlikely to a piece that had gone.
    REVIVED = "revived"  # Such a call set down a casualty that has no wounds.
    OVERDRAWN = "overdrawn"  # A writer's own `take` left a number below nought.
    EMPTY = "empty"  # The list of a `for each` had nothing in it.
    FILLED = "filled"  # Such a list had something.
    TIED = "tied"  # A loop would have given the win to each of the sides that are named.
    ENDING = "ending"  # A `win`, `lose` or `declare_draw` was reached.


@frozen(eq=False)
class Mark:
    """One thing that is counted. There is one object for each, so that counting it is quick."""

    use: Use
    span: Span
    name: str


class Usage:
    """Hand one to a battle, and it counts through every battle that is fought on that table.

    A value or a condition counts each time that it is worked out, whether for a rule, for what is
    legal or for a tactic. What a bot imagines in its sandbox does not count.

    To count `only` some routines and conditions, by their spans, costs far less. Offers, triggers,
    modifiers, rows, answers and endings are still counted, but not where a value is remembered.
    """

    def __init__(self, only: frozenset[Span] | None = None) -> None:
        self.only = only
        self.counts: Counter[Mark] = Counter()
        self._marks: dict[tuple[Use, Span], dict[str, Mark]] = {}

    def mark(self, use: Use, span: Span, name: str = "") -> Mark:
        named = self._marks.setdefault((use, span), {})
        if name not in named:
            named[name] = Mark(use, span, name)
        return named[name]

    def wants(self, span: Span) -> bool:
        return self.only is None or span in self.only

    def times(self, use: Use, span: Span) -> int:
        return sum(self.counts[mark] for mark in self._marks.get((use, span), {}).values())

    def first_names(self, use: Use) -> dict[Span, str]:
        """Each place where this was counted, with the name that it first had."""
        counted = [mark for mark in self.counts if mark.use is use]
        return {mark.span: mark.name for mark in reversed(counted)}

    @contextmanager
    def paused(self) -> Iterator[None]:
        kept, self.counts = self.counts, Counter()
        try:
            yield
        finally:
            self.counts = kept
