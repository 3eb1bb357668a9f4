"""Puts the rules' questions to orders and players, checks the answers and carries them out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from skirmishlang.board.pieces import Model, Side, Status, Unit
from skirmishlang.board.regions import Place, Region
from skirmishlang.diagnostics import Fault, Span, error
from skirmishlang.engine.events import Acted, Chose, Finished, Passed
from skirmishlang.engine.state import plain, side_of
from skirmishlang.interpreter.actions import Action, Options, Refusal, is_gone
from skirmishlang.interpreter.closures import Frame, spend
from skirmishlang.interpreter.questions import Act, Choice, Offer
from skirmishlang.interpreter.script import Running
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle

BY_ORDERS = "orders"
BY_RULES = "rules"
_STEPS_FOR_A_QUESTION = 30


def offer(battle: Battle, node: code.Offer, actors: Sequence[Any]) -> bool:
    """Whether anyone took it up."""
    actions = [battle.compiler.action(each) for each in node.actions]
    by_side: dict[Side | None, dict[Any, None]] = {}
    for actor in actors if actions else ():
        if not is_gone(actor):
            by_side.setdefault(side_of(actor), {})[actor] = None
    taken = False
    for side, own in by_side.items():
        if side is None:
            message = f"{next(iter(own)).name} belongs to no side, so nobody can act for it"
            raise error("no-side", message, node.span)
        waiting, resume_at = [actor for actor in own if not (taken and is_gone(actor))], 0
        standing = {actor for actor in waiting if _is_on_board(actor)}
        while waiting:
            changes = battle.changes
            actor = _take_one(
                Offer(battle, side, actions, waiting, node.compulsory, node.span, resume_at)
            )
            if actor is None:
                break
            if not node.each:
                return True
            taken, resume_at = True, waiting.index(actor)
            done, to_come = waiting[:resume_at], waiting[resume_at + 1 :]
            if battle.changes != changes:
                done, to_come = (
                    [each for each in part if each not in standing or _is_on_board(each)]
                    for part in (done, to_come)
                )
            waiting, resume_at = done + to_come, len(done)
    return taken


def _is_on_board(actor: Any) -> bool:
    if isinstance(actor, Unit):
        return bool(actor.models)
    return isinstance(actor, Model) and actor.status is Status.ON_BOARD


def _take_one(offer: Offer) -> Any:
    """The actor that acted, or none if the side passed."""
    battle, script = offer.battle, offer.battle.script
    spend(battle, _STEPS_FOR_A_QUESTION + len(offer.actors) // 8, offer.span)
    telling, battle.telling = battle.telling, False
    try:
        ordered = script.act(offer) if script else None
        act, by = (None, BY_ORDERS) if ordered else _from_player(offer)
    except Fault as fault:
        raise fault.at(offer.span) from None
    battle.telling = telling
    battle.decisions += 1
    if script and isinstance(ordered, Running):
        act = ordered.act
        script.start(ordered)
    if act is None:
        if telling:
            battle.at = offer.span
            battle.emit(Passed(offer.side, by))
        return None
    changes = battle.changes
    _perform(battle, act.action, act.arguments, act.frame, by)
    if script and isinstance(ordered, Running):
        script.finish()
    if battle.changes != changes and not battle.under_way:
        battle.check_victory()
    return act.arguments[0]


def _from_player(offer: Offer) -> tuple[Act | None, str]:
    battle, script = offer.battle, offer.battle.script
    player = battle.players[offer.side.index]
    act, by = None, BY_ORDERS
    if player:
        free = offer
        if script and not offer.compulsory:
            actors = [actor for actor in offer.actors if not script.is_spoken_for(actor)]
            if len(actors) < len(offer.actors):
                free = Offer(battle, offer.side, offer.actions, actors, False, offer.span)
        if free.actors:
            act, by = player.act(free), player.name
        if act and act.offer is not free:
            raise Fault("illegal-answer", f"{player.name} answered another question than this")
    if act is None and offer.compulsory and player is not battle.standard:
        act = battle.standard.act(offer)
    return act, by


def compel(battle: Battle, routine: code.Routine, arguments: list[Any], span: Span) -> bool:
    """A rule takes an action itself. Nothing happens if the action's requirements do not hold."""
    action = battle.compiler.action(routine)
    if not action.allows(arguments):
        return False
    frame = action.frame(arguments)
    telling, battle.telling = battle.telling, False
    action.refusal(frame)  # for the `let`s among its requirements
    battle.telling = telling
    _perform(battle, action, tuple(arguments), frame, BY_RULES)
    return True


def _perform(
    battle: Battle, action: Action, arguments: tuple[Any, ...], frame: Frame, by: str
) -> None:
    routine = action.routine
    if by != BY_RULES and isinstance(arguments[-1], Place):
        battle.checked_place, battle.checked_at = arguments[-1], battle.moves
    if battle.telling:
        told = battle.compiler.expression(routine.told)(frame) if routine.told else None
        battle.at = routine.span
        battle.emit(
            Acted(side_of(arguments[0]), routine.name, tuple(map(plain, arguments)), told, by)
        )
        if battle.has_modifiers:  # once more, aloud, so that the story shows the ones that applied
            for slot in range(1, len(arguments)):
                action.options(arguments[:slot])
            action.refusal(action.frame(arguments))
    battle.under_way.append(arguments)
    battle.compiler.routine(routine)(frame)
    battle.under_way.pop()
    if battle.telling:
        battle.at = routine.span
        battle.emit(Finished())


def ask(battle: Battle, node: code.Ask, side: Side, options: Options, context: Frame) -> Any:
    choice = Choice(battle, side, node, options, context)
    spend(battle, _STEPS_FOR_A_QUESTION, node.span)
    telling, battle.telling = battle.telling, False
    script, player = battle.script, battle.players[side.index]
    try:
        answer, by = script.choose(choice) if script else None, BY_ORDERS
        if answer is None and player and not (script and script.speaks_for(side)):
            answer, by = player.choose(choice), player.name
        if answer is None:
            answer = battle.standard.choose(choice)
    except Fault as fault:
        raise fault.at(node.span) from None
    if answer is None:
        advice = "check first that there is something to choose"
        if isinstance(options, Region):
            raise error("no-room", f"there is no room for {options.piece.name}", node.span, advice)
        raise error("empty-list", f"{side.name} has nothing to choose from", node.span, advice)
    answer = choice.attempt(answer)
    if isinstance(answer, Refusal):
        raise error("illegal-answer", answer.reason, node.span)
    battle.telling = telling
    battle.decisions += 1
    battle.checked_place, battle.checked_at = answer, battle.moves
    if telling:
        battle.at = node.span
        battle.emit(Chose(side, node.name, plain(answer), by))
    return answer
