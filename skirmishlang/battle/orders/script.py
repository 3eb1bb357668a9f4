"""Carries out a scenario's orders."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from skirmishlang.advice import ExplainRule, Help, with_clause
from skirmishlang.battle.orders.corrections import carry_out, changes_of
from skirmishlang.battle.orders.dice import ScriptedChance, Supply
from skirmishlang.battle.questions import Act, Choice, Offer, Question, Toward, resolved
from skirmishlang.battle.tactics import instinct
from skirmishlang.board.movement.regions import Region
from skirmishlang.board.pieces import Side, Unit
from skirmishlang.board.places import Route
from skirmishlang.diagnostics import Fault, SkirmishError, error
from skirmishlang.engine.chance import Chance
from skirmishlang.engine.events import Corrected, Happening
from skirmishlang.engine.state import side_of
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Action, Options, Refusal, is_gone
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreRule

if TYPE_CHECKING:
    from skirmishlang.battle.battle import Battle

_NO_ORDERS = whole.TurnOrders()


class Listed(NamedTuple):
    """One of this turn's orders."""

    order: whole.Order
    actor: Any
    repeats: bool  # It is under `every turn`.
    number: int  # How many orders stand above it.


class Running(NamedTuple):
    """An order that has been taken up."""

    listed: Listed
    act: Act
    answers: list[Any]  # the arguments that are left for the choices that the action asks
    supplies: list[Supply]


# How far the orders have got in the middle of a phase that they give no dice for: those that are
# unused, the corrections, and each running one with its answers left and its count of dice used.
OrdersStanding = tuple[
    tuple[Listed, ...],
    tuple[whole.Correction, ...],
    tuple[tuple[Listed, tuple[Any, ...], tuple[int, ...]], ...],
]


def is_same_actor(a: Any, b: Any) -> bool:
    """`Levy` and `Levy[1]` are one actor, but `Levy[1]` and `Levy[2]` are two."""
    return a is b or getattr(a, "unit", None) is b or getattr(b, "unit", None) is a


class Script:
    def __init__(self, battle: Battle, scenario: whole.Scenario) -> None:
        self.battle, self.scenario = battle, scenario
        self.running: list[Running] = []
        self._noted: dict[whole.Order, Running] = {}  # Each that has been in a `standing`.
        self._unused: list[Listed] = []
        self._corrections: list[whole.Correction] = []  # Those still to be made.
        self._phase_supplies: dict[code.Routine, list[Supply]] = {}
        self._repeating_phases: set[code.Routine] = set()
        self._phase: code.Routine | None = None  # The last to be begun in this turn.
        self._dice = ScriptedChance(battle.chance)

    def dice_over(self, source: Chance) -> Chance:
        """The orders' own dice and cards, and those of `source` where they give none."""
        self._dice.rest = source
        return self._dice

    def progress(self) -> tuple[Any, ...]:
        """All that a snapshot must keep, between two phases."""
        used = tuple(s.used for supplies in self._phase_supplies.values() for s in supplies)
        return tuple(each.order for each in self._unused), used, tuple(self._corrections)

    def resume(self, progress: tuple[Any, ...]) -> None:
        self.begin_turn()
        self._unused = [each for each in self._unused if each.order in progress[0]]
        self._corrections = list(progress[2])
        supplies = (s for supplies in self._phase_supplies.values() for s in supplies)
        for supply, used in zip(supplies, progress[1], strict=False):
            supply.used = used

    @property
    def gives_luck(self) -> bool:
        """Whether the orders have dice or cards for what is now being played."""
        return bool(self._dice.supplies)

    def standing(self) -> OrdersStanding:
        running = []
        for each in self.running:
            self._noted[each.listed.order] = each
            used = tuple([it.used for it in each.supplies]) if each.supplies else ()
            running.append((each.listed, tuple(each.answers), used))
        return tuple(self._unused), tuple(self._corrections), tuple(running)

    def take_up(self, standing: OrdersStanding) -> None:
        self._unused, self._corrections = list(standing[0]), list(standing[1])
        self.running, self._dice.supplies = [], []
        for listed, answers, used in standing[2]:
            self.running.append(running := self._noted[listed.order])
            running.answers[:] = answers
            for number, count in enumerate(used):
                running.supplies[number].used = count

    def begin_turn(self) -> None:
        turn = self.battle.state.turn
        numbered = self.scenario.turns.get(turn, _NO_ORDERS)
        every = (self.scenario.every_turn or _NO_ORDERS) if turn else _NO_ORDERS
        self.running, self._phase = [], None
        self._unused = [
            Listed(order, self._actor(order), orders is every, number)
            for orders in (numbered, every)
            for number, order in enumerate(orders.orders)
        ]
        self._corrections = list(numbered.corrections)
        self._phase_supplies = {
            phase: self._supplies(luck) for phase, luck in (every.luck | numbered.luck).items()
        }
        self._repeating_phases = every.luck.keys() - numbered.luck.keys()

    def _actor(self, order: whole.Order) -> Any:
        actor = self.battle.value_of(order.actor)
        if actor is None:
            raise error("none", "this order is for nobody", order.actor.span, "name a unit")
        return actor

    def _supplies(self, luck: whole.Luck | None) -> list[Supply]:
        given = (("die", luck.dice), ("card", luck.cards)) if luck else ()
        return [
            Supply(luck.span, noun, [self.battle.value_of(each) for each in formulas])
            for noun, formulas in given
            if luck and formulas
        ]

    def begin_phase(self, phase: code.Routine) -> None:
        self._phase = phase
        self._dice.supplies = list(self._phase_supplies.get(phase, ()))

    def end_phase(self) -> None:
        """At time-up the victory rules take what is left of the last phase's, or the turn's end."""
        ending = self.battle.program.core_routines[CoreRule.END_OF_TURN]
        self._dice.supplies = [
            supply
            for phase in (ending, self._phase)
            if phase and phase not in self._repeating_phases
            for supply in self._phase_supplies.get(phase, ())
            if supply.used < len(supply.items)
        ]

    def end_turn(self, battle_is_over: bool) -> None:
        ending = "the battle" if battle_is_over else f"turn {self.battle.state.turn}"
        self.finish_all()
        for listed in self._unused:
            if not listed.repeats:
                raise self._never_used(listed, ending if self.battle.state.turn else "the set-up")
        for correction in self._corrections:
            message = "nobody was asked anything more, so this correction was never made"
            raise error("unused-order", message, correction.span, "move it to the next turn")
        for phase, supplies in self._phase_supplies.items():
            for supply in supplies:
                if supply.used or phase not in self._repeating_phases:
                    supply.check_used_up()
        self._unused, self._phase_supplies = [], {}
        later = [n for n in sorted(self.scenario.turns) if n > self.battle.state.turn]
        for orders in (self.scenario.turns[number] for number in later if battle_is_over):
            spans = [o.span for o in orders.orders] + [luck.span for luck in orders.luck.values()]
            for span in spans + [each.span for each in orders.corrections]:
                message = f"the battle ended in turn {self.battle.state.turn}, before this was used"
                raise error("unused-order", message, span, "take out the later turns")

    def _never_used(self, listed: Listed, ending: str) -> SkirmishError:
        order, name = listed.order, listed.actor.name
        if is_gone(listed.actor):
            advice = f"{name} was out of the battle by then"
        elif order.action is None:
            advice = f"{name} was not asked anything more"
        elif reason := self._why_not_now(listed, order.action):
            advice = f"the rules did not offer {order.action.name} to {name}, and by then {reason}"
        else:
            advice = (
                f"the rules did not offer {order.action.name} to {name} after its earlier orders. "
                "Check that it may act, and that its orders follow the order of play."
            )
        return error(
            "unused-order", f"this order was still unused when {ending} ended", order.span, advice
        )

    def _why_not_now(self, listed: Listed, routine: code.Routine) -> str | None:
        """A rule may not offer an action at all to those who fail its requirements."""
        battle, actor, side = self.battle, listed.actor, side_of(listed.actor)
        action = battle.compiler.action(routine)
        is_by_model = isinstance(actor, Unit) and action.parameters[0].type == t.MODEL
        actors = actor.models if is_by_model else (actor,)
        if not (side and actors):
            return None
        offer = Offer(battle, side, [action], actors, False, listed.order.span)
        try:
            with battle.silently():
                found, _ = attempt_order(offer, action, actors, self._arguments(listed.order))
                return found.reason if isinstance(found, Refusal) else None
        except (SkirmishError, Fault):
            return None  # The rules never meant it to be tried at such a moment.

    def is_spoken_for(self, actor: Any) -> bool:
        """A bot leaves alone whoever still has orders to carry out."""
        return any(
            each.order.action and not each.repeats and is_same_actor(each.actor, actor)
            for each in self._unused
        )

    def _in_reach(self) -> list[Listed]:
        """The orders below a correction wait for it."""
        if not self._corrections:
            return self._unused
        limit = self._corrections[0].after
        return [each for each in self._unused if each.repeats or each.number < limit]

    def _correct(self, question: Question) -> None:
        """Make each correction above which every order has been taken up, with its answers."""
        while self._corrections and all(each.repeats for each in self._in_reach()):
            if any(each.answers for each in self.running):
                return
            correction = self._corrections.pop(0)
            try:
                changes = changes_of(correction, question)
            except Fault as fault:
                raise fault.at(correction.span) from None
            told = Corrected(correction.span.text[len("correct") :].strip(), len(changes))
            carry_out([Happening(each, correction.span) for each in (told, *changes)], question)

    def act(self, offer: Offer) -> Running | Listed | None:
        """The order that takes up an offer, or one that passes, or none if no order fits."""
        self._correct(offer)
        earlier: list[Any] = []
        for listed in self._in_reach():
            order = listed.order
            if side_of(listed.actor) is not offer.side or order.verb == "choose":
                continue
            if order.verb == "pass":
                if earlier or (offer.compulsory and instinct.any_act(offer)):
                    return None
                self._unused.remove(listed)
                return listed
            action = next((each for each in offer.actions if each.routine is order.action), None)
            actors = (
                [each for each in offer.actors if is_same_actor(each, listed.actor)]
                if action
                else []
            )
            if action and actors and not any(is_same_actor(each, listed.actor) for each in earlier):
                found = self._attempt(offer, action, actors, listed)
                if isinstance(found, Running):
                    self._unused.remove(listed)
                    return found
                if not listed.repeats:
                    raise refused(order, found)
            if not listed.repeats:
                earlier.append(listed.actor)
        return None

    def _attempt(
        self, offer: Offer, action: Action, actors: Sequence[Any], listed: Listed
    ) -> Running | Refusal:
        found, rest = attempt_order(offer, action, actors, self._arguments(listed.order))
        if isinstance(found, Refusal):
            return found
        return Running(listed, found, rest, self._supplies(listed.order.luck))

    def _arguments(self, order: whole.Order) -> list[Any]:
        return [as_answer(each, self._value) for each in order.arguments]

    def _value(self, formula: whole.Formula) -> Any:
        if (value := self.battle.value_of(formula)) is None:
            raise error("none", f"{formula.span.text} is none at this point", formula.span)
        return value

    def start(self, running: Running) -> None:
        self.running.append(running)
        self._dice.supplies += running.supplies

    def finish_all(self) -> None:
        """The battle has ended in the middle of these orders."""
        while self.running:
            self.finish()

    def finish(self) -> None:
        running = self.running.pop()
        supplies = self._dice.supplies
        del supplies[len(supplies) - len(running.supplies) :]
        for supply in running.supplies:
            supply.check_used_up()
        if running.answers and not running.listed.repeats:
            order = running.listed.order
            spare = order.arguments[-len(running.answers)].value.span
            message = f"{running.act.action.name} asked for nothing that {spare.text} could answer"
            raise error("too-many", message, spare, "take it out of the order")

    def choose(self, choice: Choice) -> Any:
        """The answer that the orders give to a choice, or none."""
        self._correct(choice)
        running = next((r for r in self.running[::-1] if r.act.offer.side is choice.side), None)
        if running and running.answers:
            listed, given = running.listed, running.answers
        elif waiting := [
            o for o in self._in_reach() if o.order.verb == "choose" and o.actor is choice.side
        ]:
            listed, given = waiting[0], self._arguments(waiting[0].order)
            self._unused.remove(listed)
        else:
            return None
        answer = choice.attempt(take_answer(given, choice.options))
        if given and listed.order.verb == "choose":
            answer = Refusal("a `choose` gives one answer")
        if not isinstance(answer, Refusal):
            return answer
        if not listed.repeats:
            raise refused(listed.order, answer)
        if isinstance(region := choice.options, Region) and region.is_move:
            return region.each_toward([None] * len(region.movers))
        return None

    def speaks_for(self, side: Side) -> bool:
        """Whether an order of this side is being carried out, so standard tactics fill it in."""
        return bool(self.running) and self.running[-1].act.offer.side is side


def refused(order: whole.Order, refusal: Refusal) -> SkirmishError:
    advice: Help = "change the order"
    if order.action:
        advice = with_clause(advice, ExplainRule(order.span.source.shown, order.action.name))
    message = f"the rules refuse this order: {refusal.reason}"
    return error("refused-order", message, order.span, advice)


def as_answer(argument: whole.Argument, value_of: Callable[[whole.Formula], Any]) -> Any:
    corners, value = tuple(map(value_of, argument.via)), value_of(argument.value)
    if argument.toward:
        return Toward(value, corners)
    return Route(corners, value) if corners else value


def take_answer(given: list[Any], options: Options) -> Any:
    """Take one answer off the front of an order's arguments. A unit's place may be many points."""
    wanted = len(options.movers) if isinstance(options, Region) else 1
    count = 1
    if isinstance(given[0], Point | Route):
        while count < min(wanted, len(given)) and isinstance(given[count], Point | Route):
            count += 1
    taken = tuple(given[:count])
    del given[:count]
    return taken if count > 1 else taken[0]


def attempt_order(
    offer: Offer, action: Action, actors: Sequence[Any], given: Sequence[Any]
) -> tuple[Act | Refusal, list[Any]]:
    """Try an order for each of some actors. Also gives the arguments that are left over.

    Where a model is wanted and a unit is given, the first model for which it is legal is taken.
    Standard tactics make the arguments that are left out.
    """
    refusals = []
    wanted = [each.type for each in action.parameters[1:]]
    readings = [
        (value.models or value.roster) if isinstance(value, Unit) and kind == t.MODEL else (value,)
        for value, kind in zip(given, wanted + [None] * len(given), strict=False)
    ]
    for actor, *rest in product(actors, *readings):
        found = _attempt_reading(offer, action, actor, rest)
        if isinstance(found, Act):
            return found, rest
        offer.battle.meter.spend(10)
        refusals.append(found)
    return refusals[0] if refusals else Refusal("it names a unit that has no models"), []


def _attempt_reading(offer: Offer, action: Action, actor: Any, rest: list[Any]) -> Act | Refusal:
    arguments: tuple[Any, ...] = (actor,)
    while rest and len(arguments) < len(action.parameters):
        options = offer.options(action, arguments)
        answer = resolved(offer.battle, options, take_answer(rest, options))
        if isinstance(answer, Refusal):
            return answer
        arguments += (answer,)
    if len(arguments) == len(action.parameters):
        return offer.attempt(action, arguments)
    missing = action.parameters[len(arguments)].name
    act = offer.battle.standard.complete(offer, action, arguments)
    return act or Refusal(f"there is no {missing} for which {actor.name} may {action.name}")
