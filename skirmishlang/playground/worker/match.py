"""A live game against bots, played by clicking."""

from __future__ import annotations

from functools import partial
from typing import Any

from attrs import evolve
from markupsafe import Markup

from skirmishlang.battle.questions import Toward
from skirmishlang.board.anywhere import Anywhere
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.pieces import Model, Status
from skirmishlang.bots.seats import played_by
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.engine.events import Moved
from skirmishlang.formats.log import parse_log
from skirmishlang.geometry.shapes import XY, Point, length
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.live.builder import OrderBuilder, builder_for
from skirmishlang.live.hint import hint
from skirmishlang.live.menu import ActorOnly, EntryKind, Menu, Pick, Step, intent_of
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.live.session.viewpoint import UNKNOWN, Viewpoint
from skirmishlang.live.terminal import queries
from skirmishlang.names import spaced
from skirmishlang.playground.worker.buttons import (
    buttons_of,
    entry_under,
    pieces_of,
    prompt_of,
    within_reason,
)
from skirmishlang.playground.worker.chances import in_brief
from skirmishlang.playground.worker.jobs import seed_in
from skirmishlang.playground.worker.mistakes import as_sentence, as_shown
from skirmishlang.playground.worker.reach import ghost_svg, legal_spots, spots_svg
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.recorder import terms_of
from skirmishlang.views.pages import printable
from skirmishlang.views.report.build import report_html
from skirmishlang.views.story.clauses import verdict
from skirmishlang.views.story.journeys import rough
from skirmishlang.views.svg_map import marks
from skirmishlang.views.svg_map.build import map_svg
from skirmishlang.views.svg_map.canvas import Canvas

_NEAR_MISS = 1.5  # A click may miss a place to set down by this many inches.
_LINES_KEPT = 300
_SAVE = "the saved game"
_NOTHING_ASKED = Menu(asks_for=EntryKind.ARGUMENT, subject=None, label="", entries=())
_REQUESTS = (
    *("view", "spots", "odds", "preview", "hint", "log", "report"),
    *("pick", "switch", "click", "back", "decline", "auto", "undo"),
)


class MatchTable:
    """Holds the game under way, and answers the page's `match.` requests."""

    def __init__(self) -> None:
        self._match: Match | None = None

    def answer(self, request: str, arguments: Json) -> Any:
        if request in ("begin", "resume"):
            self._match = (Match.begun if request == "begin" else Match.resumed)(**arguments)
            return self._match.view()
        if self._match is None or request not in _REQUESTS:
            raise Refused("no game is under way", "start one, or go on with the last")
        return getattr(self._match, request)(**arguments)


class Match:
    """Each command gives the new `view`, or raises Refused and changes nothing."""

    def __init__(self, session: Session) -> None:
        self.session, self.side = session, session.people[0]
        self._start_the_story()
        self._go_to(None)

    @staticmethod
    def begun(work: Work, side: str, bot: str = "", seed: str = "") -> Match:
        """By default it is the first side, and the others are played as the scenario says."""
        game = work.game
        sides = game.battle().board.sides
        side = side or next((each for each in sides if not each.neutral), sides[0]).name
        bots = {each.name: bot for each in sides if bot and each.name != side and not each.neutral}
        return Match(Session(game, evolve(terms_of(game, seed_in(seed), bots), people=(side,))))

    @staticmethod
    def resumed(log: str) -> Match:
        logged = parse_log(log.encode(errors="replace"), _SAVE, LIMITS)
        if damage := [each for each in logged.diagnostics if each.severity == "error"]:
            raise SkirmishError(*damage)
        if len(logged.terms.people) != 1 or logged.terms.own_dice:
            raise Fault("not-a-saved-game", "this is not a game of one person against bots")
        session = Session.resumed(logged, _SAVE, LIMITS)
        notices, match = [*session.notices], Match(session)
        session.notices += notices  # Making the match used them up on a view that nobody sees.
        return match

    def _start_the_story(self) -> None:
        self._viewpoint = Viewpoint(self.session, self.side)
        bots = printable(played_by(self.session.seats))
        self._story: list[Json] = [{"kind": "deed", "text": bots, "colour": ""}] if bots else []
        self._marks = Markup()
        self._stood, self._seen = self._standing(), len(self.session.happenings)

    def _standing(self) -> dict[Model, Point]:
        models = self.session.state.board.models
        return {each: each.position for each in models if each.status is Status.ON_BOARD}

    @property
    def _builder(self) -> OrderBuilder:
        if (builder := builder_for(self.session)) is None:
            raise Refused("nothing is being asked at this point")
        return builder

    def _go_to(self, step: Step) -> Json:
        builder = builder_for(self.session)
        self._menu = within_reason(builder.menu(step)) if builder else _NOTHING_ASKED
        if step is None:
            self._first_step = self._menu.step
        return self.view()

    def _played_on(self) -> Json:
        """Marks what has moved or fallen since the last answer."""
        canvas, self._marks = Canvas.of(self.session.state.board), Markup()
        routes: dict[Model, list[XY]] = {}
        for event, _ in self.session.happenings[self._seen :]:
            if isinstance(event, Moved):
                for model, path, end in zip(event.models, event.paths, event.points, strict=True):
                    routes.setdefault(model, []).extend((*path, end))
        for model, was in self._stood.items():
            if model.status is Status.REMOVED:
                self._marks += marks.loss(canvas, model)
            elif model.status is Status.ON_BOARD and model.position != was and not model.carrier:
                corners = [each for each in routes.get(model, ()) if each != model.position]
                self._marks += marks.trail(canvas, model, [was, *corners, model.position])
        self._stood, self._seen = self._standing(), len(self.session.happenings)
        return self._go_to(None)

    # Looking

    def view(self) -> Json:
        session, menu, state = self.session, self._menu, self._viewpoint.state()
        liveries, veil = Canvas.of(state.board), session.veil(self.side)
        self._story += (
            {"kind": it.kind, "text": printable(it.text), "colour": liveries.livery(it.side).colour}
            for it in self._viewpoint.news()
        )
        notices = [as_sentence(veil.mask(each)) for each in session.notices]
        session.notices.clear()
        question, can_go_back = session.question, menu.step != self._first_step
        when = f"Turn {state.turn}" if state.turn else "Set-up"
        phase = f" · {spaced(session.phase.phase)}" if session.phase and question else ""
        drawn = map_svg(state, session.opening, lambda it: it.profile is UNKNOWN, under=self._marks)
        return {
            "map": str(drawn),
            "title": printable(state.title),
            "when": when + phase,
            "prompt": printable(
                verdict(state) if state.outcome else prompt_of(menu) if question else ""
            ),
            "is_over": question is None,
            "sides": [
                {"name": it.name, "left": len(it.models), "colour": liveries.livery(it).colour}
                for it in state.board.sides
            ],
            **buttons_of(menu),
            "can_pass": menu.passing is not None and not can_go_back,
            "can_go_back": can_go_back,
            "can_undo": session.can_undo,
            "story": self._story[-_LINES_KEPT:],
            "notices": notices,
            "mistakes": as_shown(evolve(it, message=veil.mask(it.message)) for it in session.fault),
        }

    def spots(self) -> str:
        area = self._menu.area
        if area is None:
            return ""
        place = partial(self._builder.place, self._menu)
        return str(
            spots_svg(area, legal_spots(area, lambda it: not isinstance(place(it), Refusal)))
        )

    def odds(self, number: int) -> Json | None:
        if (intent := intent_of(self._menu.entries[number].pick)) is None:
            return None
        try:
            found = queries.odds_of(self._viewpoint, intent)
        except Refused:  # There are no odds against something hidden.
            return None
        return in_brief(found, self.side.index)

    def preview(self, at: XY, model: int | None = None) -> Json | None:
        """What a click here would do, if a place is wanted."""
        try:
            place = self._place_for(at, model) if isinstance(self._menu.area, Region) else None
        except Refused:
            return None
        if not isinstance(place, Place):
            return None
        words = rough(place.length, self.session.state) if place.region.is_move else ""
        return {"ghost": str(ghost_svg(place)), "words": words}

    def hint(self) -> str:
        return printable(hint(self.session, getattr(self._menu.step, "actor", None)))

    def log(self) -> str:
        return self.session.log()

    def report(self) -> str:
        return report_html(parse_log(self.log().encode(errors="replace"), _SAVE, LIMITS))

    # Answering

    def pick(self, number: int) -> Json:
        return self._take(self._menu.entries[number].pick)

    def switch(self, number: int) -> Json:
        """Change to another of the picked actor's actions."""
        return self._take(self._menu.actions[number].pick)

    def click(self, at: XY, model: int | None = None, terrain: int | None = None) -> Json:
        """A point of the board in inches, and what was there."""
        board, menu = self.session.state.board, self._menu
        under: list[Any] = [] if model is None else [board.models[model]]
        under += [] if terrain is None else [board.terrain[terrain]]
        for piece in under:
            if entry := entry_under(menu, piece):
                return self._take(entry.pick)
            for actor in menu.actors:
                if piece in pieces_of(actor) and not (actor is menu.subject and menu.area):
                    return self._go_to(ActorOnly(actor))
        if menu.area is not None:
            return self._take(self._builder.then(menu.step, self._place_for(at, model)))
        if model is not None:
            raise Refused(self._why_not(board.models[model]))
        return self.view()

    def back(self) -> Json:
        return self._go_to(None)

    def decline(self) -> Json:
        self.session.decline()
        return self._played_on()

    def auto(self, whole_phase: bool = False) -> Json:
        session, phase = self.session, self.session.phase
        session.auto()
        while whole_phase and session.question and session.phase is phase:
            session.auto()
        return self._played_on()

    def undo(self) -> Json:
        self.session.undo()
        self._start_the_story()
        return self._go_to(None)

    def _take(self, pick: Pick) -> Json:
        step = self._builder.take(pick)
        return self._go_to(step) if step else self._played_on()

    def _place_for(self, at: XY, model: int | None) -> Place | Point:
        """The very spot if that is legal. Otherwise a move goes as far toward it as it can."""
        board, area = self.session.state.board, self._menu.area
        target = None if model is None else board.models[model]
        point = board.grid.centre(*board.grid.cell(*at)) if board.grid else Point(*at)
        if isinstance(area, Anywhere) and target:
            point = target.position
        answer = self._builder.place(self._menu, point)
        if isinstance(answer, Refusal) and isinstance(area, Region):
            is_goal = target is not None and area.is_move and target not in area.movers
            near = self._builder.place(self._menu, Toward(target if is_goal else point))
            if area.is_move or (isinstance(near, Place) and _is_near_miss(near, point)):
                answer = near
        if isinstance(answer, Refusal):
            raise Refused(self.session.veil(self.side).mask(answer.reason))
        return answer  # type: ignore[no-any-return]

    def _why_not(self, model: Model) -> str:
        objection = partial(self._builder.objection, self._menu.step)
        reason = objection(model.unit) or objection(model) or f"{model.name} cannot be picked now"
        return self.session.veil(self.side).mask(reason)


def _is_near_miss(place: Place, point: Point) -> bool:
    x, y = place.points[0]
    return length(x - point.x, y - point.y) <= _NEAR_MISS
