"""An offer or a choice, answered on the board. A click only proposes, and a second confirms."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import dist
from typing import Any, NamedTuple

from attrs import evolve

from skirmishlang.battle.questions import Act, Offer
from skirmishlang.board.anywhere import Anywhere
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.pieces import Model, Terrain, Unit
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.live import background
from skirmishlang.live.builder import OrderBuilder, builder_for
from skirmishlang.live.hint import advised
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.menu import (
    ActorOnly,
    EntryKind,
    MenuEntry,
    Passing,
    Pick,
    Step,
    intent_of,
    step_of,
)
from skirmishlang.live.placing import Placer
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.names import listed, spaced
from skirmishlang.playground.worker import buttons, reach
from skirmishlang.playground.worker.asking import (
    Asking,
    Button,
    Click,
    Poster,
    pieces_of,
    shown_models,
)
from skirmishlang.playground.worker.chances import in_brief, is_too_slow
from skirmishlang.playground.worker.moving import Move
from skirmishlang.playground.worker.work import Json
from skirmishlang.views.story.journeys import rough

_MOST_BUTTONS = 200


class _Proposal(NamedTuple):
    words: str
    drawn: str
    entry: MenuEntry


class Deciding(Asking):
    def __init__(self, session: Session) -> None:
        self._session, self._state = session, session.state
        self._veil, self._usual = session.veil(session.side), self._builder_for(usual_first=True)
        self._start(self._usual)

    def _builder_for(self, usual_first: bool) -> OrderBuilder:
        builder = builder_for(self._session, usual_first)
        assert builder
        return builder

    def _start(self, builder: OrderBuilder) -> None:
        self._builder = builder
        self._earlier: list[Step] = []
        self._show(None)

    def _show(self, step: Step) -> None:
        self._menu = menu = self._builder.menu(step)
        self._step, self.step = step, self.step + 1
        self._spots = [buttons.spot_of(each, self._state) for each in menu.entries]
        self._proposal: _Proposal | None = None
        is_placed = isinstance(menu.area, Region) and menu.area.movers
        self._move = Move(Placer(self._session, self._builder, menu)) if is_placed else None

    def _go_to(self, step: Step) -> None:
        earlier = [] if isinstance(step, ActorOnly) else self._earlier
        was = None if isinstance(step, ActorOnly) else self._step
        self._show(step)
        self._earlier = [*earlier, was]
        if buttons.has_one_action(self._menu):
            self._propose(self._menu.entries[0])

    # Showing

    def poster(self) -> Poster:
        session, menu, question = self._session, self._menu, self._builder.question
        concerned = background.concerned(session, question)
        picked = self._move.movers if self._move else shown_models(self._subject())
        targets = [it for each in menu.entries for it in pieces_of(each.value)]
        ready = [model for each in menu.actors for model in shown_models(each)]
        rings: dict[str, Sequence[Model | Terrain]] = {
            "concerned": [model for each in concerned for model in self._in_sight(each)],
            "ready": ready,
            "target": [] if menu.asks_for is EntryKind.ACTOR else targets,
            "picked": picked,
        }
        about = [each.position for each in picked or rings["concerned"] if isinstance(each, Model)]
        points = [each for each in concerned if isinstance(each, Point)]
        plan, words, can_confirm = self._plan()
        return Poster(
            prompt=buttons.prompt_of(menu, self._state),
            how=buttons.how_to_answer(menu, any(self._spots), self._can_pass()),
            occasion=background.occasion(session, question, menu.subject),
            rules=background.rules_behind(session, question, menu.verbs),
            entries=[*map(self._button, menu.entries[:_MOST_BUTTONS], self._spots)],
            tools=self._tools(),
            rings=rings,
            marks=reach.marks_svg(self._state.board, menu.entries, self._spots, points),
            focus=buttons.focus_of(menu, self._spots, concerned),
            beside=min(about, key=lambda each: each.y, default=None),
            plan=plan,
            plan_words=words,
            wants_a_place=menu.area is not None,
            can_confirm=can_confirm,
            can_pass=self._can_pass(),
            can_go_back=bool(self._earlier or words) or self._builder is not self._usual,
        )

    def _can_pass(self) -> bool:
        """Not with an order in hand, since it would seem to pass for that one piece."""
        is_in_hand = self._earlier or self._proposal or (self._move and self._move.is_begun)
        return self._builder.can_pass and not is_in_hand

    def _subject(self) -> Any:
        entry = self._proposal and self._proposal.entry
        return entry.subject if entry else self._menu.subject

    def _in_sight(self, piece: Any) -> list[Model]:
        """Rings round a whole unit would tell which hidden models are in it."""
        models = shown_models(piece)
        return [m for m in models if not (isinstance(piece, Unit) and self._veil.conceals(m))]

    def _plan(self) -> tuple[str, str, bool]:
        if self._move and self._move.is_begun:
            return self._move.drawn(), self._move.words(), bool(self._move.place)
        if proposal := self._proposal:
            return proposal.drawn, f"{proposal.words}. Click it again, or confirm.", True
        return "", "", False

    def _button(self, entry: MenuEntry, spot: Point | None) -> Button:
        (words, note), pieces = buttons.words_of(entry), pieces_of(entry.value)
        is_order = entry.kind in (EntryKind.ACTION, EntryKind.ARGUMENT)
        # To name an actor is not yet to give it an order.
        press = self._point_at if entry.kind is EntryKind.ACTOR else self._take_entry
        are_words = entry.pose and not entry.is_a_facing and isinstance(entry.value, bool)
        return Button(
            words,
            partial(press, entry),
            note,
            pieces,
            is_listed=bool(pieces or (spot and not are_words) or self._menu.area is not None),
            has_odds=is_order and bool(intent_of(entry.pick)),
            is_picked=True if self._proposal and self._proposal.entry is entry else None,
        )

    def _tools(self) -> list[Button]:
        menu = self._menu
        tools = [
            Button(
                buttons.capital(each.label),
                partial(self._switch_to, each),
                is_picked=each.value.name in menu.verbs,
            )
            for each in (menu.actions if menu.actions[1:] else ())
        ]
        tools += self._move.tools() if self._move else ()
        aside = self._session.question
        if isinstance(aside, Offer) and self._builder.question is not aside:
            verbs = listed((spaced(each.name) for each in aside.actions), "or")
            first = partial(self._start, self._builder_for(usual_first=False))
            tools.append(Button(f"First {verbs}…", first))
        return tools

    def spots(self) -> str:
        area, place = self._menu.area, partial(self._builder.place, self._menu)
        if area is None:
            return ""
        spots = reach.legal_spots(area, lambda it: not isinstance(place(it), Refusal))
        return str(reach.spots_svg(area, spots))

    def odds(self, number: int, is_patient: bool) -> Json | None:
        pick, side = self._menu.entries[number].pick, self._builder.question.side
        try:
            act = intent_of(pick) and self._builder.answer_for(pick)
            found = act and self._builder.foresight.odds(
                act, (), None if is_patient else is_too_slow
            )
        except Refused:  # There are no odds against something hidden.
            return None
        return in_brief(found, side.index) if found else None

    def preview(self, pointed: Click | int) -> str:
        with suppress(Refused):
            if isinstance(pointed, int):
                return self._drawn(self._menu.entries[pointed])
            if entry := self._entry_at(pointed):
                return self._drawn(entry)
            if self._move and not self._other_actor(pointed):
                return self._move.preview(self._snapped(pointed))
        return ""

    def _drawn(self, entry: MenuEntry) -> str:
        if isinstance(entry.value, Place):
            return reach.place_svg(entry.value, self._state)
        if entry.pose and entry.is_a_facing:
            turned = entry.pose._replace(at=entry.pose.model.position)
            return reach.poses_svg(self._state.board, [turned])
        return "" if step_of(entry.pick) else self._foreseen(entry.pick)

    def _foreseen(self, pick: Pick) -> str:
        poses = self._builder.foresight.poses(self._builder.answer_for(pick))
        return reach.poses_svg(self._state.board, poses)

    # Answering

    def click(self, click: Click) -> bool:
        menu, move = self._menu, self._move
        if move and move.is_single:
            move.click(self._snapped(click))
        elif entry := self._entry_at(click):
            self._point_at(entry)
        elif actor := self._other_actor(click):
            self._go_to(ActorOnly(actor))
        elif move:
            self._proposal = None
            if move.click(self._snapped(click)):
                self.confirm()
        elif isinstance(menu.area, Anywhere):
            self._point_anywhere(click)
        else:
            return False
        return True

    def _entry_at(self, click: Click) -> MenuEntry | None:
        return buttons.entry_at(self._menu, self._spots, click, self._state)

    def _other_actor(self, click: Click) -> Any:
        others = (each for each in self._menu.actors if each is not self._menu.subject)
        return next((each for each in others if click.model in shown_models(each)), None)

    def _snapped(self, click: Click) -> Click:
        grid = self._state.board.grid
        return evolve(click, at=grid.centre(*grid.cell(*click.at))) if grid else click

    def _point_at(self, entry: MenuEntry) -> None:
        if step := step_of(entry.pick):
            self._go_to(step)
        elif self._proposal and self._proposal.entry is entry:
            self.confirm()
        else:
            self._propose(entry)

    def _propose(self, entry: MenuEntry) -> None:
        words = buttons.order_in_words(self._menu, entry)
        self._proposal = _Proposal(words, self._drawn(entry), entry)

    def _point_anywhere(self, click: Click) -> None:
        point = click.model.position if click.model else self._snapped(click).at
        was = self._proposal and self._proposal.entry
        if was and dist(was.value, point) <= click.slack:
            return self.confirm()
        if isinstance(refusal := self._builder.place(self._menu, point), Refusal):
            raise Refused(refusal.reason)
        pick, label = self._builder.then(self._menu.step, point), f"at {rough(point, self._state)}"
        entry = MenuEntry(EntryKind.PLACE, point, self._menu.subject, label, pick)
        drawn = reach.marks_svg(self._state.board, [], [], [point])
        self._proposal = _Proposal(buttons.capital(label), drawn, entry)

    def _switch_to(self, action: MenuEntry) -> None:
        self._go_to(ActorOnly(action.subject))
        if step := step_of(action.pick):
            self._go_to(step)
        else:
            self._propose(next(each for each in self._menu.entries if each.value is action.value))

    def _take_entry(self, entry: MenuEntry) -> None:
        self._take(entry.pick)

    def _take(self, pick: Pick) -> None:
        if step := self._builder.take(pick):
            self._go_to(step)

    def confirm(self) -> None:
        if self._move and self._move.place:
            self._take(self._builder.then(self._menu.step, self._move.place))
        elif self._proposal:
            self._take(self._proposal.entry.pick)
        else:
            super().confirm()

    def back(self) -> None:
        if self._move and self._move.is_begun:
            self._move.back()
        elif self._proposal and not (buttons.has_one_action(self._menu) and self._earlier):
            self._proposal = None
        elif self._earlier:
            self._show(self._earlier.pop())
        else:
            self._start(self._usual)

    def decline(self) -> None:
        if not self._can_pass():
            super().decline()
        self._builder.take(Passing())

    def auto(self) -> None:
        self._builder.auto(self._step)

    def hint(self) -> str:
        """The advice is laid out on the board, and waits to be confirmed."""
        actor = getattr(self._step, "actor", None)
        answer, words = advised(self._session, self._builder.question, actor)
        if isinstance(answer, Act):
            draft = OrderDraft(answer.action, answer.arguments)
            self._go_to(ActorOnly(draft.actor))
            if draft.arguments[1:]:
                self._go_to(draft._replace(arguments=draft.arguments[:-1]))
            self._lay_out(draft.arguments[-1] if draft.arguments[1:] else draft.action)
        elif answer is not None:
            self._lay_out(answer)
        return words

    def _lay_out(self, value: Any) -> None:
        if self._move:
            self._move.adopt(value)
        elif isinstance(self._menu.area, Anywhere):
            self._proposal = None
            self._point_anywhere(Click(value))
        elif entry := next((each for each in self._menu.entries if each.value == value), None):
            self._propose(entry)

    def why_not(self, model: Model) -> str:
        objection = partial(self._builder.objection, self._menu.step)
        return objection(model.unit) or objection(model) or ""
