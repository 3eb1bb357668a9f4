"""The player that follows written tactics. It uses no randomness, and remembers nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

from mypy_extensions import mypyc_attr

from skirmishlang.battle.questions import Act, Bot, Choice, Offer
from skirmishlang.battle.tactics import instinct, plans
from skirmishlang.battle.tactics.candidates import Answerer
from skirmishlang.interpreter.actions import Action
from skirmishlang.interpreter.closures import Frame
from skirmishlang.program import code, whole

if TYPE_CHECKING:
    from skirmishlang.battle.battle import Battle

STANDARD: Final = "standard"


class Way:
    """One plan for one action."""

    def __init__(self, battle: Battle, plan: whole.Plan, action: Action, given: int) -> None:
        self.action = action
        self.find: plans.Search = plans.for_action(battle, plan, action, given)
        self.padding = plans.padding(plan, given)  # After the given arguments, it makes the frame.
        self.forbids = plan.never  # If it finds anything, the action is not taken.
        self.priority = battle.compiler.expression(plan.priority) if plan.priority else None

    def priority_of(self, frame: Frame) -> Any:
        return 0 if self.priority is None else self.priority(frame) or 0


@mypyc_attr(allow_interpreted_subclasses=True)
class Tactician(Bot):
    def __init__(
        self, battle: Battle, name: str = STANDARD, first: whole.Tactics | None = None
    ) -> None:
        """The plans in `first` are tried before the game's own."""
        self.battle, self.name = battle, name
        written = battle.program.tactics
        self._written = written.get(STANDARD, {}) | written.get(name, {})
        for question, own in first.items() if first else ():
            self._written[question] = own + self._written.get(question, [])
        self._ways: dict[tuple[Action, int], list[Way]] = {}
        self.answerers: dict[code.Ask, Answerer] = {}
        self._ranked = {
            r for (r, _), each in self._written.items() if any(p.priority for p in each)
        }

    def goes_in_order(self, actions: Sequence[Action]) -> bool:
        """Whether it makes up its mind about each actor once, from first to last."""
        return not (self._unplanned(actions) or self.ranks(actions))

    def ranks(self, actions: Sequence[Action]) -> bool:
        """Whether a `priority` says who is to go first."""
        return not self._ranked.isdisjoint(each.routine for each in actions)

    def _unplanned(self, actions: Sequence[Action]) -> list[Action]:
        """In a game with no tactics of its own, doing nothing would be a poor way to play."""
        if not self.battle.program.improvises:
            return []
        return [each for each in actions if (each.routine, "") not in self._written]

    def ways(self, action: Action, given: int = 1) -> list[Way]:
        if (action, given) not in self._ways:
            written = self._written.get((action.routine, ""), ())
            self._ways[action, given] = [Way(self.battle, each, action, given) for each in written]
        return self._ways[action, given]

    def act(self, offer: Offer) -> Act | None:
        unplanned = self._unplanned(offer.actions)
        with self.battle.seen_by(offer.side):
            act = self._planned_act(offer) if len(unplanned) < len(offer.actions) else None
            if act is None and unplanned:
                act = instinct.act(offer, unplanned)
            if act is None and offer.compulsory:
                act = instinct.any_act(offer)
        return act

    def written_act(self, offer: Offer) -> Act | None:
        """What the tactics themselves say, with no help from instinct."""
        with self.battle.seen_by(offer.side):
            return self._planned_act(offer)

    def forbids(self, offer: Offer, action: Action, actor: Any) -> bool:
        """Whether a `never` speaks for the action."""
        ways = self.ways(action)
        with self.battle.seen_by(offer.side):
            for way in ways if any(each.forbids for each in ways) else ():
                if way.find([actor, *way.padding]) is not None:
                    return way.forbids
        return False

    def _planned_act(self, offer: Offer) -> Act | None:
        in_order = self.goes_in_order(offer.actions)
        actors, start = offer.actors, offer.resume_at if in_order else 0
        offered = [self.ways(action) for action in offer.actions]
        best: Act | None = None
        highest: Any = None
        for actor in [*actors[start:], *actors[:start]] if offer.compulsory else actors[start:]:
            for ways in offered:
                for way in ways:
                    frame = way.find([actor, *way.padding])
                    if frame is None:
                        continue
                    if not way.forbids:
                        priority = way.priority_of(frame)
                        is_of_use = offer.compulsory or not way.action.goes_nowhere(frame)
                        if is_of_use and (best is None or priority > highest):
                            best, highest = _act_of(offer, way, frame), priority
                            if in_order:
                                return best
                    break  # The first plan that finds a legal act speaks for its action.
        return best

    def complete(self, offer: Offer, action: Action, given: tuple[Any, ...]) -> Act | None:
        """Fill in the arguments that an order leaves out."""
        with self.battle.seen_by(offer.side):
            for way in self.ways(action, len(given)):
                if (frame := way.find([*given, *way.padding])) is not None:
                    if way.forbids:
                        break
                    return _act_of(offer, way, frame)
            return instinct.first_act(offer, action, given, fussy=False)

    def choose(self, choice: Choice) -> Any:
        with self.battle.seen_by(choice.side):
            answer = self.written_answer(choice)
            return instinct.choose(choice) if answer is None else answer

    def written_answer(self, choice: Choice) -> Any:
        with self.battle.seen_by(choice.side):
            return self.answerer(choice.ask)(choice.frame, choice.options)

    def answerer(self, ask: code.Ask) -> Answerer:
        """What gives a legal answer, or none if no tactic does."""
        if ask not in self.answerers:
            written = self._written.get((ask.routine, ask.name), ())
            self.answerers[ask] = plans.for_choice(self.battle, written, ask)
        return self.answerers[ask]


def _act_of(offer: Offer, way: Way, frame: Frame) -> Act:
    return Act(offer, way.action, tuple(frame[: way.action.arity]), frame)
