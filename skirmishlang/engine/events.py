"""What can happen. The state changes only by applying these, so it is their fold."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from skirmishlang.board.pieces import Model, Side, Status
from skirmishlang.diagnostics import Span
from skirmishlang.engine.state import Owner, State
from skirmishlang.geometry.shapes import XY, Point
from skirmishlang.values import Number

OUTCOMES: Final = ("victory", "draw", "unfinished")
WORDED: Final = ("change", "lifting", "value")
# The `by` of an order that gave its own dice or cards. None within its action is the seed's.
BY_PERSON_ROLLING: Final = "person, with dice"


@dataclass(eq=False, repr=False)
class Event:
    def apply(self, state: State) -> None:
        """Most events only tell, and change nothing."""


class Happening(NamedTuple):
    event: Event
    cause: Span  # the line of the rule


@dataclass(eq=False, repr=False)
class TurnBegan(Event):
    turn: int

    def apply(self, state: State) -> None:
        state.turn = self.turn
        for model in state.board.models:
            model.travelled = 0.0


@dataclass(eq=False, repr=False)
class PhaseBegan(Event):
    phase: str
    subjects: tuple[Any, ...]  # whose go it is, where the phase repeats


@dataclass(eq=False, repr=False)
class Ended(Event):
    outcome: str
    winner: Side | None

    def apply(self, state: State) -> None:
        state.outcome, state.winner = self.outcome, self.winner


# Decisions. `by` is `orders`, `rules` (nobody decided), or the name of the side's player.


@dataclass(eq=False, repr=False)
class Acted(Event):
    """Opens an action. Everything up to the matching `Finished` is part of it."""

    side: Side | None
    action: str
    arguments: tuple[Any, ...]  # the actor first; a place is a tuple of points
    told: str | None
    by: str


@dataclass(eq=False, repr=False)
class Finished(Event):
    pass


@dataclass(eq=False, repr=False)
class Passed(Event):
    side: Side
    by: str


@dataclass(eq=False, repr=False)
class Chose(Event):
    side: Side
    choice: str
    answer: Any
    by: str


@dataclass(eq=False, repr=False)
class Corrected(Event):
    """An umpire steps in. The next `changes` events are the correction."""

    text: str
    changes: int


@dataclass(eq=False, repr=False)
class Undone(Event):
    """An answer was taken back after it had shown a roll or a secret. Its events are gone."""

    side: Side | None  # Dice that people throw are anyone's.
    answer: str
    seen: str


# Chance


@dataclass(eq=False, repr=False)
class Rolled(Event):
    die: str
    faces: tuple[Number, ...]  # every die that was thrown, in order, re-rolls too
    results: tuple[Any, ...]  # what the rule got: one total for each roll
    needs: Number | None = None


@dataclass(eq=False, repr=False)
class RolledOff(Event):
    die: str
    rollers: tuple[Any, ...]  # one for each face
    faces: tuple[Number, ...]
    ranking: tuple[Any, ...]


@dataclass(eq=False, repr=False)
class Picked(Event):
    number: int  # from 1, as it would be given after `rolling`
    item: Any


@dataclass(eq=False, repr=False)
class Drew(Event):
    owner: Owner | None
    slot: int
    position: int
    card: Any

    def apply(self, state: State) -> None:
        cards = (self.owner or state).fields[self.slot]
        left = cards[: self.position] + cards[self.position + 1 :]
        Changed(self.owner, self.slot, left).apply(state)


def faces_of(event: Event) -> tuple[Number, ...]:
    """The dice that were thrown for it, if any."""
    if isinstance(event, Rolled | RolledOff):
        return event.faces
    return (event.number,) if isinstance(event, Picked) else ()


# Telling


@dataclass(eq=False, repr=False)
class Said(Event):
    text: str


@dataclass(eq=False, repr=False)
class Worded(Event):
    """The game's own words for what has just happened."""

    of: str  # One of WORDED: a field's change, a model's leaving the board, or a value.
    subject: Owner | None
    text: str


@dataclass(eq=False, repr=False)
class Triggered(Event):
    """A house rule or a named trigger takes over, up to the matching `Resolved`."""

    label: str


@dataclass(eq=False, repr=False)
class Resolved(Event):
    pass


@dataclass(eq=False, repr=False)
class Modified(Event):
    value: str
    label: str  # the modifier's name, or its file's title
    how: str
    amount: Any


# Changes


@dataclass(eq=False, repr=False)
class Changed(Event):
    owner: Owner | None
    slot: int
    value: Any

    def apply(self, state: State) -> None:
        holder: Owner | State = self.owner or state
        fields = [*holder.fields]
        fields[self.slot] = self.value
        holder.fields = tuple(fields)


@dataclass(eq=False, repr=False)
class Expired(Changed):
    """A field goes back to how it began, since its time is up."""


@dataclass(eq=False, repr=False)
class Moved(Event):
    models: tuple[Model, ...]
    points: tuple[XY, ...]
    lengths: tuple[float, ...]
    paths: tuple[tuple[Point, ...], ...]  # the corners on the way

    def apply(self, state: State) -> None:
        state.board.march(self.models, self.points, self.lengths)


@dataclass(eq=False, repr=False)
class Placed(Event):
    model: Model
    point: Point

    def apply(self, state: State) -> None:
        state.board.put(self.model, *self.point)


@dataclass(eq=False, repr=False)
class Lifted(Event):
    model: Model
    status: Status

    def apply(self, state: State) -> None:
        state.board.lift(self.model, self.status)


@dataclass(eq=False, repr=False)
class Faced(Event):
    model: Model
    degrees: float

    def apply(self, state: State) -> None:
        state.board.face(self.model, self.degrees)


@dataclass(eq=False, repr=False)
class Loaded(Event):
    model: Model
    carrier: Model

    def apply(self, state: State) -> None:
        state.board.load(self.model, self.carrier)
