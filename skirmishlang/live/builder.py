"""Puts a person's answer together a step at a time, for the terminal and for the page alike.

There is a builder for each kind of question, and only `builder_for` tells the kinds apart.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, ClassVar, assert_never

from attrs import evolve

from skirmishlang.battle.questions import Choice, Offer, listable, resolved
from skirmishlang.board.anywhere import Anywhere
from skirmishlang.board.movement.regions import Region
from skirmishlang.board.pieces import Model, Side, Terrain, Unit
from skirmishlang.categories import Category
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Options, Refusal
from skirmishlang.live import legal, orders
from skirmishlang.live.asides import UsualOffer, is_a_note, usual_offer
from skirmishlang.live.background import concerned
from skirmishlang.live.entries import EntryMaker, with_poses
from skirmishlang.live.foresight import Foresight
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.literals import spelt
from skirmishlang.live.menu import (
    ActorOnly,
    EntryKind,
    Menu,
    MenuEntry,
    OrderExample,
    Passing,
    Pick,
    Selection,
    Step,
    intent_of,
    step_of,
)
from skirmishlang.live.session.questions import CardWanted, DiceWanted, Refused
from skirmishlang.live.session.session import Session
from skirmishlang.names import key_of

_SHORT_LIST = 16  # A list of orders is spelt out in full only if it is no longer than this.
_BRIEF_LIST = 20  # It is more than a short list, so that each number means the same in the whole.
_MOST_FORESEEN = 16
_ON_THE_BOARD = Model | Unit | Terrain | Side | Point


def builder_for(session: Session, usual_first: bool = False) -> OrderBuilder | None:
    """There is none if no side is being asked. It must not be kept after an answer is given.

    With `usual_first` it looks past an aside, which it passes when an answer is given.
    """
    match question := session.question:
        case Offer():
            usual = usual_offer(session, question) if usual_first else UsualOffer(question)
            return _OfferBuilder(session, *usual)
        case Choice():
            return _ChoiceBuilder(session, question)
        case DiceWanted() | CardWanted() | None:
            return None
        case _:
            assert_never(question)


class OrderBuilder(ABC):
    """It holds no step of its own, so that going back is only forgetting one."""

    takes_orders: ClassVar[bool] = False  # An order begins with an actor and an action.
    can_pass = False

    def __init__(self, session: Session, question: Offer | Choice, passes: int = 0) -> None:
        self._session, self._make = session, EntryMaker(session)
        self.question, self.foresight = question, Foresight(session, question, passes)

    @property
    @abstractmethod
    def rule_names(self) -> list[str]:
        """The rules that are behind the question, as `explain` knows them."""

    @abstractmethod
    def menu(self, step: Step) -> Menu:
        """The next thing to decide: who, or what, or one argument."""

    def overview(self, step: Step, is_brief: bool = False) -> Menu:
        """Like `menu`, but an entry stands for as many steps as a short list has room for.

        A brief one lists only the first of many actors, and does not look at the rest.
        """
        return self.menu(step)

    def openings(self) -> list[OrderDraft]:
        """Each actor with each action that it can take."""
        return []

    @abstractmethod
    def options(self, step: Step) -> Options:
        """The legal values that can come next, or the whole of a region or an area."""

    @abstractmethod
    def mover(self, step: Step) -> Any:
        """Who would move if a place were given next, if that is known."""

    @abstractmethod
    def then(self, step: Step, value: Any) -> Pick:
        """What there is once this value has been added."""

    @abstractmethod
    def answer_for(self, pick: Pick) -> Any:
        """What the rules would be given. An order that is not whole is finished in some way."""

    def objection(self, step: Step, value: Any) -> str | None:
        """Why no legal answer goes on with this value, though it is among those that fit."""
        return None

    def place(self, menu: Menu, given: Any) -> Any:
        """A point or a `Toward` as the rules take it in the menu's area, or else a Refusal."""
        assert menu.area is not None
        with self._session.looking():
            found = resolved(self._session.battle, menu.area, given)
        reason = None if isinstance(found, Refusal) else self.objection(menu.step, found)
        return Refusal(reason) if reason else found

    def is_pass(self, text: str) -> bool:
        return False

    @abstractmethod
    def read(self, step: Step, text: str) -> Pick:
        """What there is once these typed words have been added."""

    def read_after(self, whole: Pick, text: str) -> Pick:
        """A whole answer, with typed answers to the questions that it will lead to."""
        raise Refused("only one answer is wanted here")

    @abstractmethod
    def take(self, pick: Pick) -> Step:
        """Give the answer if it is whole. Otherwise this returns the step to go on from."""

    def auto(self, step: Step) -> None:
        """The standard tactics answer, from as far as the order has been picked."""
        self._session.auto()

    def _values(self, step: Step, subject: Any, parameter: str, verbs: Sequence[str]) -> Menu:
        with self._session.looking():
            options = self.options(step)
            entries = self._make.values(options, subject, lambda value: self.then(step, value))
        area = options if isinstance(options, Region | Anywhere) else None
        if area is not None:
            entries = [each for each in entries if not self.objection(step, each.value)]
        elif 1 < len(entries) <= _MOST_FORESEEN and not isinstance(entries[0].value, _ON_THE_BOARD):
            foreseen = [self.foresight.poses(self.answer_for(each.pick)) for each in entries]
            entries = with_poses(entries, foreseen, subject)
        return Menu(
            asks_for=EntryKind.ARGUMENT if area is None else EntryKind.PLACE,
            subject=subject,
            label=self._make.label(subject),
            entries=entries,
            step=step,
            verbs=verbs,
            parameter=parameter,
            area=area,
        )


class _ChoiceBuilder(OrderBuilder):
    def __init__(self, session: Session, choice: Choice) -> None:
        super().__init__(session, choice)
        self._choice = choice

    @property
    def rule_names(self) -> list[str]:
        return [self._choice.ask.routine.name]

    def menu(self, step: Step) -> Menu:
        ask, mover = self._choice.ask, self.mover(step)
        verbs = [ask.routine.name] if mover and ask.routine.category == Category.ACTION else []
        return self._values(None, mover or self._subject(), ask.name, verbs)

    def _subject(self) -> Any:
        """The side's own piece that the choice is for, unless it is a choice among pieces."""
        choice = self._choice
        if not any(isinstance(each, Model | Unit | Terrain) for each in listable(choice.options)):
            for each in concerned(self._session, choice):
                if isinstance(each, Model | Unit) and each.side is choice.side:
                    return each
        return choice.side

    def options(self, step: Step) -> Options:
        return self._choice.options

    def mover(self, step: Step) -> Any:
        options = self._choice.options
        return options.piece if isinstance(options, Region) else None

    def then(self, step: Step, value: Any) -> Pick:
        return Selection(value)

    def answer_for(self, pick: Pick) -> Any:
        assert isinstance(pick, Selection)
        return pick.value

    def read(self, step: Step, text: str) -> Pick:
        return Selection(orders.read_choice(self._session, self._choice, text))

    def take(self, pick: Pick) -> Step:
        assert isinstance(pick, Selection)
        self._session.choose(pick.value)
        return None


class _OfferBuilder(OrderBuilder):
    takes_orders = True

    def __init__(self, session: Session, offer: Offer, passes: int) -> None:
        super().__init__(session, offer, passes)
        self._offer, self.can_pass = offer, not offer.compulsory

    @property
    def rule_names(self) -> list[str]:
        return [f"action {each.name}" for each in self._offer.actions]

    def menu(self, step: Step) -> Menu:
        drafts = self.openings()
        actors = tuple(dict.fromkeys(each.actor for each in drafts))
        if step is None and len(actors) != 1:
            # Where there is nothing more to say, to pick an actor is to give the order.
            picks = (
                drafts if _is_one_deed(drafts) and drafts[0].is_whole else map(ActorOnly, actors)
            )
            menu = self._start(EntryKind.ACTOR, None, drafts, map(self._make.actor, picks))
            return evolve(menu, actors=actors)
        step = step or ActorOnly(actors[0])
        drafts = [each for each in drafts if each.actor is step.actor]
        drafts.sort(key=lambda each: is_a_note(each.action.routine))  # The usual ones come first.
        actions = [*map(self._make.action, drafts)]
        if isinstance(step, ActorOnly) and len(drafts) == 1 and not drafts[0].is_whole:
            step = drafts[0]
        if isinstance(step, ActorOnly):
            return evolve(self._start(EntryKind.ACTION, step, drafts, actions), actors=actors)
        return evolve(self._argument(step), actors=actors, actions=actions)

    def overview(self, step: Step, is_brief: bool = False) -> Menu:
        if isinstance(step, OrderDraft):
            return self._argument(step)
        with self._session.looking():
            by_actor = groupby(legal.openings(self._offer), lambda each: each.actor)
            wanted = (list(own) for actor, own in by_actor if not step or actor is step.actor)
            drafts = [
                each for own in islice(wanted, _BRIEF_LIST if is_brief else None) for each in own
            ]
            is_cut_short = next(wanted, None) is not None
            entries = self._short_list(drafts)
            example = self._example(drafts[0]) if drafts else None
        only = entries[0].pick if step is None and len(entries) == 1 else None
        if isinstance(only, OrderDraft) and not only.is_whole:
            return self._argument(only)
        menu = self._start(EntryKind.ORDER, step, drafts, entries)
        return evolve(menu, example=example, is_cut_short=is_cut_short)

    def openings(self) -> list[OrderDraft]:
        with self._session.looking():
            return list(legal.openings(self._offer))

    def options(self, step: Step) -> Options:
        assert isinstance(step, OrderDraft)
        return legal.next_arguments(self._offer, step)

    def mover(self, step: Step) -> Any:
        return step.actor if step else None

    def then(self, step: Step, value: Any) -> Pick:
        assert isinstance(step, OrderDraft)
        return step.then(value)

    def answer_for(self, pick: Pick) -> Any:
        assert isinstance(pick, OrderDraft)
        with self._session.looking():
            return legal.first_way(self._offer, pick)

    def objection(self, step: Step, value: Any) -> str | None:
        if not isinstance(step, OrderDraft):
            return None
        offer, draft = self._offer, step.then(value)
        with self._session.looking():
            fitting = offer.options(*step)
            if isinstance(fitting, Region) or value in fitting:
                return None if legal.can_finish(offer, draft) else legal.why_not(offer, draft)
        return None

    def is_pass(self, text: str) -> bool:
        return orders.is_pass(self._session, self._offer, text)

    def read(self, step: Step, text: str) -> Pick:
        for actor in self._offer.actors:
            if step is None and key_of(text.strip('"')) == key_of(actor.name):
                return ActorOnly(actor)
        if isinstance(step, ActorOnly) and ":" not in text:
            text = f"{spelt(step.actor, self._session.state)}: {text}"
        begun = step if isinstance(step, OrderDraft) else None
        intent = orders.read_order(self._session, self._offer, text, begun)
        return intent if intent.draft.is_whole else intent.draft

    def read_after(self, whole: Pick, text: str) -> Pick:
        assert isinstance(whole, OrderDraft)
        return orders.with_choices(self._session, whole, text)

    def take(self, pick: Pick) -> Step:
        if step := step_of(pick):
            return step
        self._pass_the_aside()
        if isinstance(pick, Passing):
            self._session.decline()
        else:
            intent = intent_of(pick)
            assert intent
            self._session.act(*intent)
        return None

    def auto(self, step: Step) -> None:
        if step is None:
            self._pass_the_aside()
            return super().auto(step)
        offer, standard = self._offer, self._session.battle.standard
        with self._session.looking():
            if isinstance(step, OrderDraft):
                act = standard.complete(offer, *step)
            else:
                act = self._session.standard.answer(offer.among([step.actor]))
        if act is None:
            advice = "`back` shows the whole list"
            raise Refused("the standard bot would do nothing here", advice)
        self.take(OrderDraft(act.action, act.arguments))

    def _pass_the_aside(self) -> None:
        session = self._session
        if session.question is not self._offer:
            session.decline()
            if getattr(session.question, "identity", None) != self._offer.identity:
                raise Refused("something has happened first, so look again")

    def _start(
        self,
        asks_for: EntryKind,
        step: Step,
        drafts: list[OrderDraft],
        entries: Iterable[MenuEntry],
    ) -> Menu:
        subject = step.actor if step else self._offer.side
        return Menu(
            asks_for=asks_for,
            subject=subject,
            label=self._make.label(subject),
            entries=list(entries),
            step=step,
            verbs=tuple(dict.fromkeys(each.action.name for each in drafts)),
            passing=self._passing(),
        )

    def _argument(self, draft: OrderDraft) -> Menu:
        parameter = draft.action.parameters[len(draft.arguments)].name
        menu = self._values(draft, draft.actor, parameter, [draft.action.name])
        return evolve(menu, passing=self._passing())

    def _passing(self) -> MenuEntry | None:
        entry = MenuEntry(EntryKind.PASS, None, self._offer.side, "pass", Passing())
        return entry if self.can_pass else None

    def _short_list(self, drafts: list[OrderDraft]) -> list[MenuEntry]:
        """Every order if there are few, and otherwise their beginnings, or only their actors."""
        make, whole = self._make, list(islice(self._spelt_out(drafts), _SHORT_LIST + 1))
        drafts = whole if len(whole) <= _SHORT_LIST else [*map(self._narrowed, drafts)]
        actors = Counter(each.actor for each in drafts)
        if _is_one_deed(drafts) and drafts[1:]:
            return [*map(make.actor, drafts)]
        if len(drafts) <= _SHORT_LIST or len(actors) == 1:
            return [*map(make.order, drafts)]
        by_actor = {each.actor: each for each in drafts}
        return [
            make.order(by_actor[each]) if count == 1 else make.actor(ActorOnly(each))
            for each, count in actors.items()
        ]

    def _spelt_out(self, drafts: Iterable[OrderDraft]) -> Iterator[OrderDraft]:
        """Each order as far as it goes without a place."""
        for draft in drafts:
            if draft.is_whole or isinstance(options := self.options(draft), Region | Anywhere):
                yield draft
            else:
                nearest_first = self._make.nearest_first(options, draft.actor)
                yield from self._spelt_out(map(draft.then, nearest_first))

    def _narrowed(self, draft: OrderDraft) -> OrderDraft:
        """The order with those arguments added over which there is no choice."""
        while not draft.is_whole:
            if isinstance(self._offer.options(*draft), Region | Anywhere):
                break
            some = list(islice(legal.listed_arguments(self._offer, draft), 2))
            if len(some) != 1:
                break
            draft = draft.then(some[0])
        return draft

    def _example(self, draft: OrderDraft) -> OrderExample:
        draft = next(self._spelt_out([draft]), draft)
        if draft.is_whole or not isinstance(region := self._offer.options(*draft), Region):
            return OrderExample(draft)
        return self._make.example(draft, region)


def _is_one_deed(drafts: list[OrderDraft]) -> bool:
    """Whether the orders differ only in who is to act, and say nothing yet but the action."""
    return len({each.action for each in drafts}) == 1 and all(
        len(each.arguments) == 1 for each in drafts
    )
