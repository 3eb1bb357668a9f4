"""What a bot does where no tactic says: close with the enemy, and aim at the nearest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from skirmishlang.board.measuring import by_distance, nearest
from skirmishlang.board.pieces import Model, Side, Status, Terrain, Unit
from skirmishlang.board.regions import Place, Region
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Action, Options
from skirmishlang.interpreter.questions import Act, Choice, Offer

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle


def is_somewhere(value: Any) -> bool:
    return isinstance(value, Model | Unit | Terrain | Point | Place)


def goes_nowhere(act: Act) -> bool:
    """Whether it is a move of no length, which is better left out of the story."""
    last = act.arguments[-1]
    return (
        isinstance(last, Place)
        and len(act.arguments) == 2
        and last.region.is_move
        and not last.length
    )


def _stands_on_board(piece: Any) -> bool:
    if isinstance(piece, Unit):
        return bool(piece.models)
    return isinstance(piece, Model) and piece.status is Status.ON_BOARD


def _in_order(battle: Battle, side: Side, origin: Any, options: Options) -> Sequence[Any]:
    """The options, the most warlike first."""
    if isinstance(options, Region):
        middle = Point(battle.board.width / 2, battle.board.depth / 2)
        goals = [
            nearest(battle.board, model, side.enemies) if options.is_move else middle
            for model in options.movers
        ]
        return [place] if (place := options.each_toward(goals)) else options.spots()
    if not options or not isinstance(options[0], Model | Unit):
        return options
    ordered = list(by_distance(origin, options)) if _stands_on_board(origin) else options
    return sorted(ordered, key=lambda piece: piece.side is side)


def first_act(offer: Offer, action: Action, given: tuple[Any, ...], fussy: bool) -> Act | None:
    def among(options: Options) -> Sequence[Any]:
        return _in_order(offer.battle, offer.side, given[0], options)

    act = next(offer.acts(action, given, among), None)
    if fussy:
        return None if act is None or goes_nowhere(act) else act
    return act or next(offer.acts(action, given), None)


def act(offer: Offer) -> Act | None:
    """Prefer an action that is aimed at someone, then a move, then anything else."""

    def aimed_first(action: Action) -> int:
        kinds = {each.type.name for each in action.parameters[1:]}
        return 0 if kinds & {"Model", "Unit"} else 1 if kinds or action.routine.asks else 2

    actions = sorted(offer.actions, key=aimed_first)
    # Taking the actors in turn keeps one from getting every go.
    shift = offer.resume_at or offer.battle.state.turn % len(offer.actors)
    for actor in [*offer.actors[shift:], *offer.actors[:shift]]:
        for action in actions:
            if found := first_act(offer, action, (actor,), fussy=True):
                return found
    return None


def any_act(offer: Offer) -> Act | None:
    for actor in offer.actors:
        for action in offer.actions:
            if found := first_act(offer, action, (actor,), fussy=False):
                return found
    return None


def choose(choice: Choice) -> Any:
    origin = choice.context[0] if choice.context else None
    return next(iter(_in_order(choice.battle, choice.side, origin, choice.options)), None)
