"""What a built-in may touch: the state, chance, events and the limits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from skirmishlang.board.pieces import Kind, Model, Side
from skirmishlang.diagnostics import Diagnostic, Span
from skirmishlang.engine.chance import Chance, Faces, SeededChance
from skirmishlang.engine.events import Event
from skirmishlang.engine.state import State
from skirmishlang.limits import Limits

Listener = Callable[[Event, Span], None]
_STEPS_FOR_AN_EVENT = 40  # an event that is kept costs memory, and a line in the log


class BattleOver(Exception):
    """Unwinds the rules when one of them ends the battle."""

    def __init__(self, outcome: str, winner: Side | None = None) -> None:
        super().__init__(outcome)
        self.outcome, self.winner = outcome, winner


class Referee:
    def __init__(self, state: State, limits: Limits, at: Span) -> None:
        self.state, self.board, self.limits = state, state.board, limits
        self.chance: Chance = SeededChance(0)
        self.listener: Listener | None = None
        self.tells = False  # the listener also wants the events that change nothing
        self.telling = False  # that, and this is play itself and not a bot's thinking
        self.at = at  # the line that is being run
        self.viewer: Side | None = None  # while set, rules see only what this side may
        self.hidden_slot = 0
        self.changes = 0  # of the sort that can decide a battle
        self.moves = 0  # changes to where things stand
        self.checked_place: object = None  # the last answer that was a place, and `moves` then
        self.checked_at = 0
        self.turn_reads = 0  # a phase that adds none goes the same way in any turn
        self.since: list[Event] | None = None  # the events of this phase, if they are being kept
        self.among: tuple[Any, ...] = ()  # what the latest roll-off or pick is between
        self.time_up = False
        self.depth = 0
        self.too_big = 10**limits.digits
        # Steps are counted in `board.work`, to which the board adds its own searches.
        self.allowance = limits.turn_steps
        self.binding_limit = "turn_steps"
        self.changed_faces: dict[str, Faces] = {}
        self.kind_fields: dict[Kind, tuple[Any, ...]] = {}
        self.places_of: dict[object, Span] = {}  # the line that lists each piece
        self.remarks: list[Diagnostic] = []
        self.on_step: Callable[[Model], object] | None = None
        self.halted: set[Model] = set()

    def conceals(self, model: Model) -> bool:
        """Whether the side that is looking may know only where this model is."""
        return model.side is not self.viewer and bool(model.fields[self.hidden_slot])

    def emit(self, event: Event) -> None:
        event.apply(self.state)
        self.board.work += _STEPS_FOR_AN_EVENT
        if self.since is not None:
            self.since.append(event)
        if self.listener:
            self.listener(event, self.at)

    def spend(self, steps: int) -> None:
        self.board.work += steps
        if self.board.work > self.allowance:
            period = "turn" if self.binding_limit == "turn_steps" else "battle"
            advice = "Look for a loop that never ends."
            raise self.limits.exceeded(self.binding_limit, f"this {period} takes too long", advice)
