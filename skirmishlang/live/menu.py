"""What can be picked at one step of an answer, as data. The terminal and the page each draw it."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from attrs import frozen

from skirmishlang.board.anywhere import Anywhere
from skirmishlang.board.movement.regions import Region
from skirmishlang.geometry.shapes import Point
from skirmishlang.live.foresight import Pose
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.orders import Intent


@frozen
class ActorOnly:
    """An order of which only the actor has been picked."""

    actor: Any


@frozen
class Selection:
    """The answer to a choice in the middle of a rule."""

    value: Any


@frozen
class Passing:
    """The answer that declines an offer."""


Step = ActorOnly | OrderDraft | None  # This is how far an order has been picked.
Pick = ActorOnly | OrderDraft | Intent | Selection | Passing


def step_of(pick: Pick) -> Step:
    """The step to go on from, or None if the pick is a whole answer."""
    if isinstance(pick, ActorOnly) or (isinstance(pick, OrderDraft) and not pick.is_whole):
        return pick
    return None


def intent_of(pick: Pick) -> Intent | None:
    """The order to give, or None if the pick is not a whole order."""
    if isinstance(pick, OrderDraft):
        return Intent(pick) if pick.is_whole else None
    return pick if isinstance(pick, Intent) else None


class EntryKind(Enum):
    """What the `value` of an entry is."""

    ACTOR = auto()  # The value is a model or a unit.
    ACTION = auto()  # The value is an action of the actor.
    ORDER = auto()  # The value is an `OrderDraft`, which stands for several steps at once.
    ARGUMENT = auto()  # The value is anything that an action or a choice can take.
    PLACE = auto()  # The value is a `Place` or a `Point`.
    TOWARD = auto()  # The value is the `Place` that is nearest to the entry's landmark.
    PASS = auto()  # There is no value.


@frozen
class MenuEntry:
    kind: EntryKind
    value: Any
    subject: Any  # This is whom it concerns: the piece that would act or move, or else the side.
    label: str  # It is for reading, so it has no quotes, and it names nothing that is hidden.
    pick: Pick  # `OrderBuilder.take` is given this.
    note: str = ""  # It says how far off the value is, or where.
    landmark: Any = None  # A place may be named after this piece.
    # Where a word or a number is about where a model ends or how it faces, this is that model.
    pose: Pose | None = None
    is_a_facing: bool = False


@frozen
class OrderExample:
    """It shows someone who types what an order looks like, with a place if it needs one."""

    draft: OrderDraft
    toward: Any = None
    at: Point | None = None


@frozen(kw_only=True)
class Menu:
    asks_for: EntryKind
    subject: Any  # This is the piece that would act or move, or else the side.
    label: str  # This is the subject's, and reads as an entry's does.
    entries: Sequence[MenuEntry]
    step: Step = None  # It includes any steps that were taken because they had no alternative.
    verbs: Sequence[str] = ()  # These name the actions that are open, or the one that is under way.
    parameter: str = ""  # This is the rules' name for the argument or place that is wanted.
    area: Region | Anywhere | None = None  # Any legal place in it will do, and not only an entry.
    passing: MenuEntry | None = None  # There is none if the question must be answered.
    actors: Sequence[Any] = ()  # The order can be given to any of these instead.
    actions: Sequence[MenuEntry] = ()  # The actor can do any of these instead.
    example: OrderExample | None = None
    is_cut_short: bool = False  # More actors can act than it lists.

    @property
    def wants_a_value(self) -> bool:
        return self.asks_for in (EntryKind.ARGUMENT, EntryKind.PLACE)
