"""The player that follows written tactics. It uses no randomness, and remembers nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from skirmishlang.board.measuring import by_distance
from skirmishlang.board.regions import Place, Region
from skirmishlang.interpreter import instinct
from skirmishlang.interpreter.actions import Action, Options, Refusal
from skirmishlang.interpreter.closures import Frame, spend, steps_in
from skirmishlang.interpreter.questions import Act, Choice, Offer, resolved
from skirmishlang.library.arithmetic import ranked
from skirmishlang.program import code, whole

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle

STANDARD = "standard"


class _Plan:
    """A checked plan, as closures."""

    def __init__(self, battle: Battle, plan: whole.Plan) -> None:
        compiler = battle.compiler
        self.battle, self.span, self.never = battle, plan.span, plan.never
        self.slots, self.answer_slot = plan.slots, plan.answer_slot
        self.before = compiler.block(plan.before) if plan.before else None
        self.each = compiler.block(plan.each) if plan.each else None
        self.scores = [
            (compiler.expression(score), 1 if high else -1) for score, high in plan.scores
        ]
        self.nearest = plan.nearest and compiler.expression(plan.nearest)
        self.priority = plan.priority and compiler.expression(plan.priority)
        self.chosen = {slot: compiler.expression(each) for slot, each in plan.chosen.items()}
        self.headings = [
            (each, compiler.expression(each.goal), each.gap and compiler.expression(each.gap))
            for each in plan.headings
        ]
        self.cost = steps_in((*plan.each, *(score for score, _ in plan.scores)))

    def start(self, given: Sequence[Any]) -> Frame | None:
        """A frame, if the plan applies."""
        frame = [*given, *[None] * (self.slots - len(given))]
        return None if self.before and self.before(frame) else frame

    def candidates(self, frame: Frame, slot: int, options: Options) -> Iterable[Any]:
        if slot in self.chosen:
            wanted = self.chosen[slot](frame)
            answer = None if wanted is None else resolved(self.battle, options, wanted)
            return () if answer is None or isinstance(answer, Refusal) else (answer,)
        if isinstance(options, Region):
            if self.headings:
                return [place for each in self.headings if (place := _head(frame, options, *each))]
            options = options.spots()
        if self.nearest and options and instinct.is_somewhere(options[0]):
            origin = self.nearest(frame)
            return options if origin is None else by_distance(origin, options)
        return options

    def score(self, frame: Frame) -> list[Any] | None:
        """How good the candidate in the frame is, or none if it will not do."""
        if not (self.each or self.scores):
            return []
        spend(self.battle, self.cost, self.span)
        if self.each and self.each(frame):
            return None
        return [sign * ranked(score(frame) or 0) for score, sign in self.scores]


def _head(
    frame: Frame, region: Region, heading: whole.Heading, goal: Any, gap: Any
) -> Place | None:
    short = (gap(frame) or 0.0) if gap else 0.0
    if (slot := heading.each_slot) is not None:
        goals = []
        for frame[slot] in region.movers:
            goals.append(goal(frame))
        return region.each_toward(goals, short)
    target = goal(frame)
    if target is None:
        return None
    return region.away_from(target) if heading.away else region.toward(target, short)


class Tactician:
    def __init__(self, battle: Battle, name: str = STANDARD) -> None:
        self.battle, self.name = battle, name
        written = battle.program.tactics
        self._written = written.get(STANDARD, {}) | written.get(name, {})
        # With no tactics at all, doing nothing would be a poor way to play.
        self._improvises = not self._written
        self._compiled: dict[tuple[code.Routine, str], list[_Plan]] = {}
        self._has_priorities = {
            r for (r, _), plans in self._written.items() if any(p.priority for p in plans)
        }

    def _plans(self, routine: code.Routine, question: str) -> list[_Plan]:
        key = routine, question
        if key not in self._compiled:
            self._compiled[key] = [_Plan(self.battle, plan) for plan in self._written.get(key, ())]
        return self._compiled[key]

    def act(self, offer: Offer) -> Act | None:
        battle = self.battle
        battle.viewer = offer.side if battle.hides else None
        act = instinct.act(offer) if self._improvises else self._planned_act(offer)
        if act is None and offer.compulsory:
            act = instinct.any_act(offer)
        battle.viewer = None
        return act

    def _planned_act(self, offer: Offer) -> Act | None:
        ranks = self._has_priorities and any(
            a.routine in self._has_priorities for a in offer.actions
        )
        actors, start = offer.actors, 0 if ranks else offer.resume_at
        best: tuple[Any, Act] | None = None
        for actor in [*actors[start:], *actors[:start]] if offer.compulsory else actors[start:]:
            for action in offer.actions:
                found = self._by_plan(offer, action, (actor,))
                if found is None or (not offer.compulsory and instinct.goes_nowhere(found[1])):
                    continue
                if not ranks:
                    return found[1]
                if best is None or found[0] > best[0]:
                    best = found
        return best and best[1]

    def complete(self, offer: Offer, action: Action, given: tuple[Any, ...]) -> Act | None:
        """Fill in the arguments that an order leaves out."""
        self.battle.viewer = offer.side if self.battle.hides else None
        found = self._by_plan(offer, action, given)
        act = found[1] if found else instinct.first_act(offer, action, given, fussy=False)
        self.battle.viewer = None
        return act

    def _by_plan(
        self, offer: Offer, action: Action, given: tuple[Any, ...]
    ) -> tuple[Any, Act] | None:
        """The first plan that finds a legal act gives its best one, with its priority."""
        for plan in self._plans(action.routine, ""):
            frame = plan.start(given)
            if frame is None:
                continue
            best: tuple[list[Any], Act, Frame] | None = None
            for arguments in self._arguments(offer, action, plan, frame, given):
                act = offer.attempt(action, arguments)
                if isinstance(act, Act) and (score := plan.score(frame)) is not None:
                    if best is None or score > best[0]:
                        best = score, act, frame.copy() if plan.priority else frame
                    if not plan.scores:
                        break
            if plan.never and (best or not plan.each):
                return None
            if best:
                return (plan.priority(best[2]) or 0) if plan.priority else 0, best[1]
        return None

    def _arguments(
        self, offer: Offer, action: Action, plan: _Plan, frame: Frame, given: tuple[Any, ...]
    ) -> Iterator[tuple[Any, ...]]:
        slot, last = len(given), len(action.parameters) - 1
        if slot > last:
            yield given
            return
        for candidate in plan.candidates(frame, slot, offer.options(action, given)):
            frame[slot] = candidate
            if slot == last:
                yield (*given, frame[slot])
            else:
                spend(self.battle, 10, plan.span)
                yield from self._arguments(offer, action, plan, frame, (*given, frame[slot]))

    def choose(self, choice: Choice) -> Any:
        battle = self.battle
        battle.viewer = choice.side if battle.hides else None
        answer = self._planned_choice(choice)
        if answer is None:
            answer = instinct.choose(choice)
        battle.viewer = None
        return answer

    def _planned_choice(self, choice: Choice) -> Any:
        for plan in self._plans(choice.ask.routine, choice.ask.name):
            frame, slot = plan.start(choice.context), plan.answer_slot
            if frame is None:
                continue
            best: tuple[list[Any], Any] | None = None
            for candidate in plan.candidates(frame, slot, choice.options):
                frame[slot] = candidate
                score = plan.score(frame)
                if score is not None and (best is None or score > best[0]):
                    best = score, frame[slot]
                    if not plan.scores:
                        break
            if best:
                return best[1]
        return None
