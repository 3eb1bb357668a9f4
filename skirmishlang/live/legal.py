"""Which ways of taking up an offer can be finished legally, and why the others cannot."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from skirmishlang.battle.questions import Act, Offer
from skirmishlang.board.anywhere import Anywhere
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.movement.scans import Scan
from skirmishlang.board.nearness import by_distance
from skirmishlang.board.pieces import Model, Unit
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Action, Options, Refusal
from skirmishlang.program import code

_MOST_GOALS = 30


class OrderDraft(NamedTuple):
    """An order so far."""

    action: Action
    arguments: tuple[Any, ...]  # The actor comes first.

    @property
    def actor(self) -> Any:
        return self.arguments[0]

    @property
    def is_whole(self) -> bool:
        return len(self.arguments) == len(self.action.parameters)

    def then(self, argument: Any) -> OrderDraft:
        return OrderDraft(self.action, (*self.arguments, argument))


def openings(offer: Offer) -> Iterator[OrderDraft]:
    """Each actor with each action that it can take."""
    drafts = (OrderDraft(action, (actor,)) for actor in offer.actors for action in offer.actions)
    return (each for each in drafts if not _is_barred(offer, each) and can_finish(offer, each))


def _is_barred(offer: Offer, draft: OrderDraft) -> bool:
    """Whether the actor fails a requirement of its own, so that no argument is worth trying."""
    battle, depth = offer.battle, offer.battle.meter.depth
    try:
        with battle.seen_by(None):
            return not draft.action.is_open_to(draft.actor)
    except SkirmishError:  # It is a mistake only if there is an argument to try.
        battle.meter.depth = depth
        return False


def next_arguments(offer: Offer, draft: OrderDraft) -> Options:
    """What can come next. A region or an area is given whole, to be tried with `Offer.attempt`."""
    options = offer.options(*draft)
    if isinstance(options, Region | Anywhere):
        return options
    return tuple(listed_arguments(offer, draft))


def listed_arguments(offer: Offer, draft: OrderDraft) -> Iterator[Any]:
    """What can come next from a list. Each is checked only when it is wanted."""
    return (each for each in _in_range(offer, draft) if can_finish(offer, draft.then(each)))


def _in_range(offer: Offer, draft: OrderDraft) -> Any:
    options, sieve = offer.options(*draft), draft.action.sieves[len(draft.arguments)]
    return sieve(draft.action.frame(draft.arguments), options) if sieve else options


def can_finish(offer: Offer, draft: OrderDraft) -> bool:
    return first_way(offer, draft) is not None


def first_way(offer: Offer, draft: OrderDraft) -> Act | None:
    """One legal way to finish an order."""
    return next((each for each in _attempts(offer, draft) if isinstance(each, Act)), None)


def why_not(offer: Offer, draft: OrderDraft) -> str:
    """The reason against the likeliest way to finish an order."""
    if isinstance(refusal := next(_attempts(offer, draft, enemies_first=True), None), Refusal):
        return refusal.reason
    actor, action = draft.actor, draft.action
    missing = action.parameters[min(len(draft.arguments), len(action.parameters) - 1)].name
    return f"there is no {missing} for which {actor.name} may {action.name}"


def _attempts(
    offer: Offer, draft: OrderDraft, enemies_first: bool = False
) -> Iterator[Act | Refusal]:
    if draft.is_whole:
        yield offer.attempt(*draft)
        return
    options, actor = offer.options(*draft), draft.actor
    candidates: Any = options if enemies_first else _in_range(offer, draft)
    if isinstance(options, Region):
        matters = _looks_at(draft.action.routine, len(draft.arguments))
        candidates = _places_to_try(offer, options) if matters else any_place(offer, options)
    elif enemies_first and all(isinstance(each, Model | Unit) for each in (actor, *options)):
        candidates = sorted(by_distance(actor, options), key=lambda each: each.side is offer.side)
    for argument in candidates:
        offer.battle.meter.spend(2)
        yield from _attempts(offer, draft.then(argument), enemies_first)


def any_place(offer: Offer, region: Region) -> Iterator[Place]:
    """One, if there is any. Where one piece can be set down, the next most likely can be too."""
    last = offer.last_place
    if last and last.region is region:
        yield last
    elif last and not region.is_move and isinstance(place := region.at(last.points), Place):
        yield place
    elif first := next(some_places(region), None):
        offer.last_place = first
        yield first


def _places_to_try(offer: Offer, region: Region) -> Iterator[Place]:
    """The likeliest, and then the whole region if it was the places that were refused."""
    refused = offer.places_refused
    yield from some_places(region)
    if offer.places_refused > refused:
        yield from Scan(region).in_order()


@lru_cache(maxsize=256)
def _looks_at(action: code.Routine, slot: int) -> bool:
    """Whether this argument has any bearing on what is legal."""
    tests = (action.guard, *(each.domain for each in action.parameters))
    return any(isinstance(each, code.Local) and each.slot == slot for each in code.walk(tests))


def some_places(region: Region) -> Iterator[Place]:
    """The cheapest to work out first, and then those that a rule is likeliest to insist on."""
    board = region.board
    first = None if region.is_move else Point(board.width / 2, board.depth / 2)
    if place := region.each_toward([first] * len(region.movers)):
        yield place
    yield from region.spots()
    goals: Any = (*board.figures, *board.markers, *board.terrain)
    if region.is_move and region.movers:
        goals = by_distance(region.movers[0], goals)
    yield from filter(None, map(region.toward, islice(goals, _MOST_GOALS)))
