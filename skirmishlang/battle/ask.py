"""Puts the rules' questions to orders and players, checks the answers and carries them out."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import TYPE_CHECKING, Any, Final

from skirmishlang.battle.bookmarks import MarkedLoop
from skirmishlang.battle.orders.script import Running
from skirmishlang.battle.questions import Act, Choice, Offer, Player
from skirmishlang.battle.tactics.tactician import Tactician
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.pieces import Side, is_on_board
from skirmishlang.diagnostics import Fault, error
from skirmishlang.engine.events import Acted, Chose, Finished, Passed
from skirmishlang.engine.referee import BattleOver
from skirmishlang.engine.state import plain, side_of
from skirmishlang.interpreter.actions import Action, Options, Refusal, is_gone
from skirmishlang.interpreter.closures import Frame, Run, nothing_there, tuned
from skirmishlang.interpreter.telling import words_of
from skirmishlang.program import code
from skirmishlang.program import types as t

if TYPE_CHECKING:
    from skirmishlang.battle.battle import Battle

BY_ORDERS: Final = "orders"
BY_RULES: Final = "rules"
_STEPS_FOR_A_QUESTION: Final = 30
# Offers to one side's actors, and gives whether any acted. The last are those on the board.
_Pass = Callable[[Side, Sequence[Any], Container[Any]], bool]


def offering(battle: Battle, node: code.Offer, actors_of: Run) -> Run:
    actions: list[Action] = []  # made when first needed, since an action may offer itself
    passes: dict[Player | None, _Pass] = {}
    are_pieces = node.actors.type.item in (t.MODEL, t.UNIT)

    def in_turn(side: Side, actors: Sequence[Any], standing: Container[Any]) -> bool:
        question = Offer(battle, side, actions, actors, node.compulsory, node.span)
        return _one_by_one(question, node.each, standing)

    def pass_of(side: Side) -> _Pass:
        player = battle.players[side.index]
        if battle.narrates or battle.script or not isinstance(player, Tactician):
            return in_turn
        if player not in passes:
            passes[player] = in_turn
            if player.goes_in_order(actions) and not (node.compulsory or battle.hides):
                passes[player] = _in_one_pass(battle, node.each, player, actions)
        return passes[player]

    def offer(frame: Frame) -> bool:
        if not actions:
            actions.extend(map(battle.compiler.action, node.actions))
        offered = actors_of(frame)
        side = offered[0].side if are_pieces and offered and actions else None
        if side is not None and (offered is side.units or offered is side.models):
            return pass_of(side)(side, offered, offered)
        taken, changes = False, battle.changes
        for side, actors, standing in by_side(node, offered) if actions else ():
            if battle.changes != changes:
                actors = [actor for actor in actors if not is_gone(actor)]
                standing = set(filter(is_on_board, actors))
            taken |= pass_of(side)(side, actors, standing)
            if taken and not node.each:
                break
        return taken

    return offer


def by_side(node: code.Offer, actors: Sequence[Any]) -> Sequence[tuple[Side, Sequence[Any], Any]]:
    """Each side's actors, and those of them that are on the board."""
    if len(actors) == 1 and type(actors[0]) is Side:
        return ((actors[0], actors, ()),)
    grouped: dict[Side, dict[Any, None]] = {}
    for actor in actors:
        if not is_gone(actor):
            if (side := side_of(actor)) is None:
                message = f"{actor.name} belongs to no side, so nobody can act for it"
                raise error("no-side", message, node.span)
            grouped.setdefault(side, {})[actor] = None
    return [(side, list(own), set(filter(is_on_board, own))) for side, own in grouped.items()]


def _one_by_one(offer: Offer, each: bool, standing: Container[Any]) -> bool:
    """Ask again after each action. Whoever has left the board meanwhile is not asked about."""
    if not each:
        return bool(offer.actors) and take_one(offer) is not None
    battle, board, to_act, taken = offer.battle, offer.battle.board, list(offer.actors), False
    changes, figures, markers = battle.changes, board.figures, board.markers
    gone: set[Any] = set()
    loop = MarkedLoop(battle.bookmarks) if battle.bookmarks and battle.narrates else None
    if loop and (progress := loop.resume()):
        taken, to_act, offer = True, list(progress[0]), offer.among(*progress[1:])
    while offer.actors and (actor := take_one(offer)) is not None:
        taken, position = True, to_act.index(actor)
        del to_act[position]
        done, to_come = to_act[:position], to_act[position:]
        has_relisted = board.figures is not figures or board.markers is not markers
        if has_relisted and battle.changes != changes:
            figures, markers = board.figures, board.markers
            gone = {it for it in to_act if not is_on_board(it) and it in standing}
        if gone:
            done, to_come = ([it for it in part if it not in gone] for part in (done, to_come))
        offer = offer.among(done + to_come, len(done))
        if loop and loop.is_due():
            loop.mark((tuple(to_act), offer.actors, offer.resume_at))
    return taken


def _in_one_pass(battle: Battle, each: bool, player: Tactician, actions: list[Action]) -> _Pass:
    """What `_one_by_one` comes to for written tactics that nobody hears of, but far quicker."""
    ways = [
        (way.find, way.padding, action, way.forbids)
        for action in actions
        for way in player.ways(action)
    ]

    def one_pass(side: Side, actors: Sequence[Any], standing: Container[Any]) -> bool:
        changes = before = battle.changes
        taken, under_way, idle = False, battle.under_way, []
        battle.meter.steps += _STEPS_FOR_A_QUESTION * len(actors)
        for actor in actors:
            if changes != before and not is_on_board(actor) and actor in standing:
                continue
            settled = None
            for find, padding, action, forbids in ways:
                if action is not settled and (frame := find([actor, *padding])) is not None:
                    if not (forbids or (action.is_one_move and action.goes_nowhere(frame))):
                        break
                    settled = action
            else:
                idle.append(actor)
                continue
            taken = True
            battle.decisions += 1
            if action.ends_in_a_place:
                battle.vouch_for(frame[action.arity - 1])
            under_way.append(frame[: action.arity])
            run = action.run
            run(frame)
            under_way.pop()
            if battle.changes != changes:
                if not under_way:
                    battle.check_victory()
                changes = battle.changes
            if not each:
                return True
        if idle and (changes == before or _still_there(idle, standing)):
            battle.decisions += 1  # the side passes
        return taken

    return tuned(one_pass)


def _still_there(actors: list[Any], standing: Container[Any]) -> list[Any]:
    return [actor for actor in actors if is_on_board(actor) or actor not in standing]


def take_one(offer: Offer) -> Any:
    """The actor that acted, or none if the side passed."""
    battle, script = offer.battle, offer.battle.script
    battle.meter.spend_at(_STEPS_FOR_A_QUESTION + len(offer.actors) // 8, offer.span)
    if battle.on_offer:
        battle.on_offer(offer)
    try:
        with battle.silently():
            ordered = script.act(offer) if script else None
            act, by = (None, BY_ORDERS) if ordered else _from_player(offer)
    except Fault as fault:
        raise fault.at(offer.span) from None
    battle.decisions += 1
    if script and isinstance(ordered, Running):
        act = ordered.act
        script.start(ordered)
    if act is None:
        if battle.narrates:
            battle.emit(Passed(offer.side, by), offer.span)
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
                free = offer.among(actors)
        if free.actors:
            act, by = player.answer(free), player.name
        if act and act.offer is not free:
            raise Fault("illegal-answer", f"{player.name} answered another question than this")
    if act is None and offer.compulsory and player is not battle.standard:
        act = battle.standard.act(offer)
    return act, by


def compel(battle: Battle, routine: code.Routine, arguments: list[Any]) -> bool:
    action = battle.compiler.action(routine)
    if not action.allows(arguments):
        return False
    frame = action.frame(arguments)
    with battle.silently():
        action.refusal(frame)  # This works out the `let`s among its requirements.
    _perform(battle, action, tuple(arguments), frame, BY_RULES)
    return True


def _perform(
    battle: Battle, action: Action, arguments: tuple[Any, ...], frame: Frame, by: str
) -> None:
    routine = action.routine
    if by != BY_RULES and isinstance(arguments[-1], Place):
        battle.vouch_for(arguments[-1])
    if battle.narrates:
        told = words_of(battle.compiler, routine.told)(frame) if routine.told else None
        battle.meter.at = routine.span
        battle.emit(
            Acted(side_of(arguments[0]), routine.name, tuple(map(plain, arguments)), told, by)
        )
        # Checking it once more, aloud, lets the story show the modifiers that applied.
        if battle.program.has_modifiers:
            battle.rechecks = True
            for slot in range(1, len(arguments)):
                action.options(arguments[:slot])
            action.refusal(action.frame(arguments))
            battle.rechecks = False
    battle.under_way.append(arguments)
    try:
        action.run(frame)
    except BattleOver:
        if battle.narrates and battle.has_aftermath:
            battle.emit(Finished(), routine.span)
        raise
    battle.under_way.pop()
    if battle.narrates:
        battle.emit(Finished(), routine.span)


def asking(battle: Battle, node: code.Ask, side_of_it: Run, options_of: Run) -> Run:
    def ask(frame: Frame) -> Any:
        side = side_of_it(frame)
        if side is None:
            raise nothing_there(node.side)
        options = options_of(frame)
        player = battle.players[side.index]
        if type(player) is Tactician and not (battle.narrates or battle.script or battle.hides):
            find = player.answerers.get(node) or player.answerer(node)
            answer = find(frame, options)
            if answer is not None:  # It is legal, and there is nobody to tell.
                battle.meter.steps += _STEPS_FOR_A_QUESTION
                battle.decisions += 1
                battle.vouch_for(answer)
                return answer
        return _ask(battle, node, side, options, frame)

    return ask


def _ask(battle: Battle, node: code.Ask, side: Side, options: Options, frame: Frame) -> Any:
    choice = Choice(battle, side, node, options, frame)
    battle.meter.spend_at(_STEPS_FOR_A_QUESTION, node.span)
    script, player = battle.script, battle.players[side.index]
    try:
        with battle.silently():
            answer, by = script.choose(choice) if script else None, BY_ORDERS
            if answer is None and player and not (script and script.speaks_for(side)):
                answer, by = player.answer(choice), player.name
            if answer is None:
                answer = battle.standard.choose(choice)
    except Fault as fault:
        raise fault.at(node.span) from None
    if answer is None:
        advice = "check first that there is something to choose"
        if isinstance(options, Region):
            raise error("no-room", f"there is no room for {options.piece.name}", node.span, advice)
        raise error("empty-list", f"{side.name} has nothing to choose from", node.span, advice)
    with battle.silently():
        answer = choice.attempt(answer)
    if isinstance(answer, Refusal):
        raise error("illegal-answer", answer.reason, node.span)
    battle.decisions += 1
    battle.vouch_for(answer)
    if battle.narrates:
        battle.emit(Chose(side, node.name, plain(answer), by), node.span)
    return answer
