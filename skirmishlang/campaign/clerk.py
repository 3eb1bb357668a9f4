"""Answers the questions of the rules between battles: from a script, from a person, or by a bot."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from attrs import field, frozen

from skirmishlang.battle.orders.dice import ScriptedChance, Supply
from skirmishlang.battle.questions import Act, Bot, Choice, Offer, listable
from skirmishlang.battle.tactics.tactician import STANDARD, Tactician
from skirmishlang.board.pieces import Side
from skirmishlang.bots.random_bot import RandomBot
from skirmishlang.campaign.camp import Camp
from skirmishlang.campaign.enquiries import Enquiry, NeedsAnswer
from skirmishlang.diagnostics import SkirmishError, Span, error
from skirmishlang.engine.chance import Chance, Faces, Reading
from skirmishlang.engine.display import show
from skirmishlang.interpreter.actions import Action, Refusal, is_gone
from skirmishlang.interpreter.telling import words_of
from skirmishlang.live.luck import reason
from skirmishlang.names import counted, key_of, spaced
from skirmishlang.values import Number

_FILLERS = frozenset(("a", "an", "the", "to", "for", "of", "at", "with", "from", "and", "in"))
_LINES_SHOWN = 12
_CHOOSE, _PASS = "choose", "pass"


class Order(NamedTuple):
    """A line of a result, such as `Greys: buy a Bow for Hawk`."""

    force: str  # Its id.
    who: str  # The figure or unit that the line begins with, if it is not the force.
    words: str
    span: Span


@frozen
class Answers:
    people: frozenset[str] = frozenset()  # The ids of the forces for which no bot answers.
    orders: tuple[Order, ...] = ()
    rolling: tuple[Supply, ...] = ()
    own_dice: bool = False
    typed: Sequence[Any] = field(factory=tuple)  # What `Enquiry.answer` gave, so far.


class StorySoFar(Protocol):
    @property
    def doing(self) -> str:
        """The action that is under way, or else the phase."""

    def broken_off(self) -> tuple[str, ...]:
        """All its lines. Nothing more is played after this."""


class Clerk(Bot):
    """A force with orders does only what they say. Choices that they leave open are asked."""

    name = "clerk"

    def __init__(self, camp: Camp, answers: Answers, story: StorySoFar) -> None:
        self._camp, self._battle, self._answers, self._story = camp, camp.battle, answers, story
        self._typed, self._orders = list(answers.typed)[::-1], list(answers.orders)
        self._refusals: dict[Order, str] = {}
        self._bots: dict[Side, Tactician] = {}
        self.guessed: set[str] = set()
        battle = camp.battle
        battle.stand_in([self] * len(battle.board.sides))
        self._dice = _GivenDice(self, battle.chance)
        self._dice.supplies += (Supply(it.span, it.noun, it.items) for it in answers.rolling)
        battle.keep_calls()
        if answers.own_dice:
            self._dice.rest = _OwnDice(self, battle.chance)
        battle.use_chance(self._dice)

    def finish(self) -> None:
        for supply in self._dice.supplies:
            supply.check_used_up()
        for order in self._orders:
            why = self._refusals.get(order, "the rules never offered it, or not at that point")
            advice = "a force's lines are taken in order. Nothing has been entered"
            raise error("refused-order", f"this was not done: {why}", order.span, advice)

    def ask(self, side: Side | None, text: str, **details: Any) -> Any:
        """None leaves it to a bot, or to our dice."""
        if self._typed:
            return self._typed.pop()
        story = self._story.broken_off()
        raise NeedsAnswer(Enquiry(side.name if side else None, text, story, **details))

    def too_few(self, span: Span) -> SkirmishError:
        wanted, story = self.purpose(), self._story.broken_off()
        advice = f"the next is for this: {wanted}. So far: {' / '.join(story[-_LINES_SHOWN:])}"
        return error("too-few", "the rules need more dice than these", span, advice)

    def purpose(self) -> str:
        return reason(self._battle, self._story.doing)

    # Offers

    def act(self, offer: Offer) -> Act | None:
        force = self._camp.ids.get(offer.side)
        if any(each.force == force for each in self._answers.orders):
            act = self._ordered(offer, force)
            if act or not offer.compulsory:
                return act
        if force in self._answers.people:
            acts = [act for _, _, act in _attempts(offer) if isinstance(act, Act)]
            return self._asked(offer, acts) if acts else None
        return self._by_a_bot(offer)

    def _ordered(self, offer: Offer, force: str | None) -> Act | None:
        order = next((each for each in self._orders if each.force == force), None)
        if order is None:
            return None
        if key_of(order.words) == _PASS and not offer.compulsory:
            self._orders.remove(order)
            return None
        for action, arguments, act in _attempts(offer):
            rest = [show(each) for each in arguments if each is not offer.side]
            said = _after(action.name, order.words)
            if said is not None and sorted(_words(order.who, said)) == sorted(_words(*rest)):
                if isinstance(act, Act):
                    self._orders.remove(order)
                    return act
                self._refusals[order] = act.reason
        return None

    def _asked(self, offer: Offer, acts: list[Act]) -> Act | None:
        """The action first, and then each part of it for which there is a choice."""
        doing = self._story.doing
        for part in range(-1, max(len(each.arguments) for each in acts)):
            groups: dict[Any, list[Act]] = {}
            for act in acts:
                groups.setdefault(
                    act.action if part < 0 else act.arguments[part : part + 1], []
                ).append(act)
            may_pass = part < 0 and not offer.compulsory
            if len(groups) > 1 or may_pass:
                options = tuple(self._label(each, part) for each in groups.values())
                text = f"{doing}: what will they do?" if part < 0 else _which(acts[0], part)
                picked = self.ask(offer.side, text, options=options, may_pass=may_pass)
                if picked is None:
                    return self._by_a_bot(offer)
                if picked == len(options):
                    return None
                acts = list(groups.values())[picked]
        return acts[0]

    def _label(self, acts: list[Act], part: int) -> tuple[str, str]:
        """What to type, and what it comes to if that settles it."""
        act, told = acts[0], acts[0].action.routine.told
        name = spaced(act.action.name if part < 0 else show(act.arguments[part]))
        if acts[1:]:
            return name, self._camp.backdrop.wording(act.action.routine) if part < 0 else ""
        words = words_of(self._battle.compiler, told)(act.frame) if told else None
        actor, *rest = map(show, act.arguments)
        order = f"{actor}: {spaced(act.action.name)} {', '.join(rest)}".rstrip()
        wording = self._camp.backdrop.wording(act.action.routine) if part < 0 else ""
        return name, ". ".join(filter(None, (words or order, wording)))

    def _by_a_bot(self, offer: Offer) -> Act | None:
        """With no tactics it tries anything that costs it no figure and no gear."""
        bot, parts_with = self._bot(offer.side), self._camp.backdrop.campaign.parts_with
        actors = [each for each in offer.actors if not is_gone(each)]
        act = bot.written_act(offer.among(actors))
        unplanned = [
            it for it in offer.actions if not bot.ways(it) and it.routine not in parts_with
        ]
        actions = offer.actions if offer.compulsory else unplanned
        if act is None and actions:
            anything = Offer(
                offer.battle, offer.side, actions, actors, offer.compulsory, offer.span
            )
            if act := RandomBot().act(anything):
                self.guessed.add(spaced(act.action.name))
        return act and act._replace(offer=offer)

    def _bot(self, side: Side) -> Tactician:
        if side not in self._bots:
            name = self._battle.scenario.armies[side.index].tactics or STANDARD
            self._bots[side] = Tactician(self._battle, name)
        return self._bots[side]

    # Choices

    def choose(self, choice: Choice) -> Any:
        force, options = (
            self._camp.ids.get(choice.side),
            tuple(dict.fromkeys(listable(choice.options))),
        )
        order = next((each for each in self._orders if each.force == force), None)
        said = order and _after(_CHOOSE, order.words)
        if order and said is not None:
            for option in options:
                if _words(show(option)) == _words(said):
                    self._orders.remove(order)
                    return option
            message = f"{said} is not among the choices, which are {show(options)}"
            raise error("refused-order", message, order.span, "nothing has been entered")
        if force in self._answers.people and options[1:]:
            labels = tuple((spaced(show(each)), "") for each in options)
            about = f" ({show(tuple(choice.context))})" if choice.context else ""
            doing = spaced(choice.ask.routine.name).capitalize() + about
            text = f"{doing}: which {spaced(choice.ask.name) or 'one'}?"
            if (picked := self.ask(choice.side, text, options=labels)) is not None:
                return options[picked]
        answer = self._bot(choice.side).written_answer(choice)
        if answer is None and options[1:]:
            self.guessed.add(spaced(choice.ask.name or choice.ask.routine.name))
        return RandomBot().choose(choice) if answer is None else answer


class _GivenDice(ScriptedChance):
    def __init__(self, clerk: Clerk, rest: Chance) -> None:
        super().__init__(rest)
        self._clerk = clerk

    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        for supply in (each for each in self.supplies if each.used + count > len(each.items)):
            raise self._clerk.too_few(supply.span)
        return super().dice(die, faces, count, reading)


class _OwnDice(Chance):
    def __init__(self, clerk: Clerk, seeded: Chance) -> None:
        self._clerk, self._seeded = clerk, seeded

    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        if not count:
            return []
        dice = f"a {die}" if count == 1 else f"{counted(count, 'die', 'dice')} ({die})"
        text = f"{self._clerk.purpose()}: roll {dice}"
        shown = self._clerk.ask(None, text, dice=(die, faces, count))
        return self._seeded.dice(die, faces, count, reading) if shown is None else list(shown)

    def card(self, deck: str, cards: Sequence[Any]) -> int:
        options = tuple(dict.fromkeys(cards))
        labels = tuple((spaced(show(each)), "") for each in options)
        text = f"{self._clerk.purpose()}: which is drawn from the {spaced(deck)}?"
        picked = self._clerk.ask(None, text, options=labels) if options[1:] else 0
        return self._seeded.card(deck, cards) if picked is None else cards.index(options[picked])


def _attempts(offer: Offer) -> Iterator[tuple[Action, tuple[Any, ...], Act | Refusal]]:
    """Every way to take up an offer, legal or not."""

    def completed(action: Action, given: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
        if len(given) == len(action.parameters):
            yield given
            return
        for argument in dict.fromkeys(listable(offer.options(action, given))):
            offer.battle.meter.spend(2)
            yield from completed(action, (*given, argument))

    for action in offer.actions:
        for actor in (each for each in offer.actors if not is_gone(each)):
            yield from (
                (action, it, offer.attempt(action, it)) for it in completed(action, (actor,))
            )


def _which(act: Act, part: int) -> str:
    doing = spaced(act.action.name).capitalize()
    return (
        f"{doing}: {'who' if part == 0 else f'which {spaced(act.action.parameters[part].name)}'}?"
    )


def _after(name: str, line: str) -> str | None:
    """The rest of a line that starts with this name."""
    start, words = _words(name), _words(line)
    return " ".join(words[len(start) :]) if words[: len(start)] == start else None


def _words(*phrases: str) -> list[str]:
    """People put small words and commas between an order's parts as they please."""
    words = re.split(r'[_,"]+', key_of(" ".join(phrases)))
    return [each for each in words if each and each not in _FILLERS]
