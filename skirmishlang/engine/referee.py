"""What a built-in may touch: the state, chance, events and the meter."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Final

from mypy_extensions import mypyc_attr

from skirmishlang.board.pieces import Kind, Model, Side
from skirmishlang.board.places import Place
from skirmishlang.diagnostics import Diagnostic, Span
from skirmishlang.dice import Die
from skirmishlang.engine.chance import Chance, SeededChance
from skirmishlang.engine.events import Event
from skirmishlang.engine.organiser import Organiser
from skirmishlang.engine.state import State
from skirmishlang.limits import Limits
from skirmishlang.values import Number

Listener = Callable[[Event, Span], None]
_STEPS_FOR_AN_EVENT: Final = 40  # An event that is kept costs memory, and a line in the log.


class BattleOver(Exception):
    """Unwinds the rules when one of them ends the battle."""

    def __init__(self, outcome: str, winner: Side | None = None) -> None:
        super().__init__(outcome)
        self.outcome, self.winner = outcome, winner


@mypyc_attr(allow_interpreted_subclasses=True)
class Referee(ABC):
    """Anyone may read its attributes. They change only through its methods."""

    def __init__(self, state: State, limits: Limits, hidden_slot: int) -> None:
        self.state, self.board, self.meter = state, state.board, state.board.meter
        self.limits, self.too_big = limits, 10**limits.digits
        self.chance: Chance = SeededChance(0)
        self.listener: Listener | None = None

        self.narrates = False  # Whether events that change nothing, such as rolls, are emitted.
        self.rechecks = False  # An action is being checked aloud, only to tell of its modifiers.
        self.viewer: Side | None = None  # While it is set, rules see only what this side may.
        self.hides = False  # Whether anything in this battle can be hidden from a side.
        self.hidden_slot = hidden_slot
        self.changes = 0  # It goes up with each change that could decide the battle.
        self.legal_place: object = None  # A place that was checked, with nothing moved since.
        self.turn_reads = 0  # A phase that adds none goes the same way in any turn.
        self.candidates: tuple[Any, ...] = ()  # What the latest roll-off or pick is between.
        self.time_up = False
        self.ending: BattleOver | None = None  # It is set while `at end of battle` is played.
        self.lost_slot: int | None = None  # That of `has_lost`, if any rule can make a side lose.
        self.is_judging = False  # Whether the victory rules are being run.
        self.on_step: Callable[[Model], object] | None = None
        # Under a core with no `can_pass`, moves are made as its release made them: there is no
        # `step` on a friend, and a bot whose place is refused looks no further.
        self.has_routes = False
        self.halted: set[Model] = set()
        self.moves: list[Place] | None = None  # The moves that are made, if they are being noted.
        self.remarks: list[Diagnostic] = []
        # The set-up fills these in.
        self.has_board = True  # Rules can be looked at without a scenario.
        self.counts_cells = False  # Whether rectangles and the rules' texts go by a grid's cells.
        self.changed_faces: dict[str, tuple[Number, ...]] = {}
        self.kind_fields: dict[Kind, tuple[Any, ...]] = {}
        self.late_sides: set[Side] = set()  # Those whose figures all begin in reserve.
        self.left_with_slot: int | None = None  # An old core has no such field.
        self.places_of: dict[object, Span] = {}  # The line that lists each piece.
        self.organiser: Organiser | None = None  # There is one only between a campaign's battles.

    def emit(self, event: Event, cause: Span | None = None) -> None:
        """Apply an event. Its cause is the line that is being run, unless another is given."""
        meter = self.meter
        if cause is not None:
            meter.at = cause
        event.apply(self.state)
        self.board.version += 1
        meter.steps += _STEPS_FOR_AN_EVENT
        if self.listener:
            self.listener(event, meter.at)

    def silently(self) -> _Narration:
        """Within this, rules are only being looked at, so the story hears nothing of them."""
        return _Narration(self, False)

    def seen_by(self, side: Side | None) -> _View:
        """Within this, rules see only what a side may. With none, they see everything."""
        return _View(self, side if self.hides else None)

    def judging(self) -> _Judging:
        """Within this, the victory rules are run. That is too often to tell of their modifiers."""
        return _Judging(self)

    def narrating(self, narrates: bool) -> _Narration:
        return _Narration(self, narrates)

    def conceals(self, model: Model) -> bool:
        """Whether the side that is looking may know only where this model is."""
        return model.side is not self.viewer and bool(model.fields[self.hidden_slot])

    def is_contending(self, side: Side) -> bool:
        return not (side.neutral or (self.lost_slot is not None and side.fields[self.lost_slot]))

    @abstractmethod
    def harmed(self) -> tuple[Model, ...]:
        """The models that the action under way has harmed."""

    @abstractmethod
    def note_fall(self, model: Model) -> None:
        """A model is about to be taken off as a casualty."""

    def is_last_turn(self) -> bool:
        """Whether time will be up when this turn ends."""
        return False

    def call_time(self) -> None:
        """Run the victory rules, if there are any, as if the last turn were over."""
        self.time_up = True

    def hand_to(self, organiser: Organiser, result: BattleOver | None) -> None:
        """The rules that follow are played between battles, after one that ended so."""
        self.organiser, self.ending = organiser, result

    def note_change(self) -> None:
        """Something has happened after which the victory rules must be run."""
        self.changes += 1

    def note_move(self) -> None:
        """Something stands elsewhere, so a place must be checked again before it is used."""
        self.legal_place = None

    def noting_moves(self, run: Callable[[], Any]) -> tuple[Any, list[Place]]:
        """What something gives, and the moves that it makes."""
        outer, made = self.moves, list[Place]()
        self.moves = made
        try:
            return run(), made
        finally:
            self.moves = outer
            if outer is not None:
                outer += made

    def vouch_for(self, answer: object) -> None:
        """An answer has just been checked. If it is a place, moving there needs no second check."""
        self.legal_place = answer

    def decide_among(self, candidates: tuple[Any, ...]) -> None:
        """A person who throws the next dice is told whom they decide between."""
        self.candidates = candidates

    def faces_of(self, die: Die) -> range | tuple[Number, ...]:
        return self.changed_faces.get(die.name, die.faces)

    def read_turn(self) -> int:
        self.turn_reads += 1
        return self.state.turn

    def remark(self, warning: Diagnostic) -> None:
        """Give a warning once, however often it comes up."""
        if warning not in self.remarks:
            self.meter.steps += len(self.remarks)
            self.remarks.append(warning)


# These are classes, since `contextmanager` takes three times as long and they are used often.


class _Narration:
    __slots__ = ("_narrates", "_referee")

    def __init__(self, referee: Referee, narrates: bool) -> None:
        self._referee, self._narrates = referee, narrates

    def __enter__(self) -> None:
        self._referee.narrates, self._narrates = self._narrates, self._referee.narrates

    def __exit__(self, *failure: object) -> None:
        self._referee.narrates = self._narrates


class _Judging:
    __slots__ = ("_referee",)

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    def __enter__(self) -> None:
        self._referee.is_judging = True

    def __exit__(self, *failure: object) -> None:
        self._referee.is_judging = False


class _View:
    __slots__ = ("_referee", "_viewer")

    def __init__(self, referee: Referee, viewer: Side | None) -> None:
        self._referee, self._viewer = referee, viewer

    def __enter__(self) -> None:
        self._referee.viewer, self._viewer = self._viewer, self._referee.viewer

    def __exit__(self, *failure: object) -> None:
        self._referee.viewer = self._viewer
