"""The table as one side sees it: the map, the score and the story."""

from __future__ import annotations

from contextlib import suppress
from math import prod, sqrt

from markupsafe import Markup

from skirmishlang.board.pieces import Model, Side, Status
from skirmishlang.bots.seats import played_by
from skirmishlang.engine.events import Moved
from skirmishlang.geometry.shapes import XY, Point
from skirmishlang.live import scores
from skirmishlang.live.literals import spelt
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.live.session.viewpoint import UNKNOWN, Viewpoint
from skirmishlang.live.terminal import queries
from skirmishlang.names import clipped, spaced
from skirmishlang.playground.worker.asking import shown_models
from skirmishlang.playground.worker.reach import pinned
from skirmishlang.playground.worker.work import Json
from skirmishlang.views.pages import printable
from skirmishlang.views.svg_map import marks
from skirmishlang.views.svg_map.build import map_svg
from skirmishlang.views.svg_map.canvas import Canvas
from skirmishlang.views.svg_map.elements import tag

_LINES_KEPT = 300
_LONGEST_TAG = 16


class TableView:
    """With no side, it is what everyone may see. Its story begins after `since` events."""

    def __init__(self, session: Session, side: Side | None, since: int = 0) -> None:
        self._session, self._side, self.viewpoint = session, side, Viewpoint(session, side)
        self._canvas = Canvas.of(session.state.board)
        bots = printable(played_by(session.seats))
        self._story: list[Json] = [{"kind": "deed", "text": bots, "colour": ""}] if bots else []
        self._stood, self._seen = self._standing(), len(session.happenings)
        if since:
            self.viewpoint.pass_over(since)
            pairs = zip(
                session.state.board.models, self.viewpoint.as_told().board.models, strict=True
            )
            self._stood = {it: was.position for it, was in pairs if was.status is Status.ON_BOARD}
            self._seen = since

    def catch_up(self) -> Json:
        """It marks what has moved or fallen since the last call."""
        session, canvas, state = self._session, self._canvas, self.viewpoint.state()
        self._story += (
            {"kind": it.kind, "text": printable(it.text), "colour": canvas.livery(it.side).colour}
            for it in self.viewpoint.news()
        )
        drawn = map_svg(
            state,
            session.opening,
            lambda it: it.profile is UNKNOWN,
            under=self._trails(),
            over=self._tags(),
        )
        phase = session.phase.phase if session.phase and session.question else ""
        sizes = [_size(each) for each in state.board.figures]
        return {
            "map": str(drawn),
            "grain": canvas.scale * min(sizes, default=1.0),
            "title": printable(state.title),
            "when": printable(
                " · ".join(filter(None, (scores.turn_in_words(session), spaced(phase))))
            ),
            "sides": [self._score(each) for each in session.state.board.sides if not each.neutral],
            "story": self._story[-_LINES_KEPT:],
        }

    def describe(self, model: Model) -> str:
        """What a model is, and how it stands."""
        name = self._session.veil(self._side).aliases.get(model) or spelt(
            model, self._session.state
        )
        with suppress(Refused):
            return ". ".join(queries.look(self.viewpoint, name))
        return name

    def _score(self, side: Side) -> Json:
        secrets = scores.secrets_of(self._session, self._side, side)
        words = [scores.score_of(self._session, self._side, side)]
        words += (name if name == value else f"{name} {value}" for name, value in secrets)
        return {
            "name": printable(side.name),
            "score": printable(self._session.veil(self._side).mask(", ".join(words))),
            "colour": self._canvas.livery(side).colour,
            "is_asked": side is self._session.side,
        }

    def _tags(self) -> Markup:
        """Under each of the side's own pieces is what the others may not know of it."""
        drawn, veil = Markup(), self._session.veil(self._side)
        for unit in self._side.units if self._side and self._session.battle.hides else ():
            for number, model in enumerate(shown_models(unit)):
                owners = (model,) if number else (unit, model)
                secrets = (scores.secrets_of(self._session, self._side, it) for it in owners)
                if words := ", ".join(value for each in secrets for _, value in each):
                    text = clipped(printable(veil.mask(words)), _LONGEST_TAG)
                    below = model.x, model.y - marks.inner_radius(model)
                    drawn += pinned(self._canvas, below, tag("text", text, y=12, class_="secret"))
        return drawn

    def _standing(self) -> dict[Model, Point]:
        models = self._session.state.board.models
        return {each: each.position for each in models if each.status is Status.ON_BOARD}

    def _trails(self) -> Markup:
        drawn, happenings = Markup(), self._session.happenings
        routes: dict[Model, list[XY]] = {}
        for event, _ in happenings[self._seen :]:
            if isinstance(event, Moved):
                for model, path, end in zip(event.models, event.paths, event.points, strict=True):
                    routes.setdefault(model, []).extend((*path, end))
        for model, was in self._stood.items():
            if model.status is Status.REMOVED:
                drawn += marks.loss(self._canvas, model)
            elif model.status is Status.ON_BOARD and model.position != was and not model.carrier:
                corners = [each for each in routes.get(model, ()) if each != model.position]
                drawn += marks.trail(self._canvas, model, [was, *corners, model.position])
        self._stood, self._seen = self._standing(), len(happenings)
        return drawn


def _size(model: Model) -> float:
    return sqrt(abs(prod(model.oblong))) if model.oblong else 2 * model.radius
