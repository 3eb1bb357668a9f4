"""The umpire puts the screen right, by clicking or by typing a correction."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import dist

from skirmishlang.board.pieces import Model, Status
from skirmishlang.categories import Category
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.geometry.shapes import Point
from skirmishlang.live.foresight import Pose
from skirmishlang.live.literals import spelt
from skirmishlang.live.session.session import Session
from skirmishlang.names import as_written, spaced
from skirmishlang.playground.worker.asking import Asking, Button, Click, Poster, shown_models
from skirmishlang.playground.worker.reach import poses_svg
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField
from skirmishlang.views.story.journeys import rough

_AWAY = (Status.REMOVED, Status.RESERVE, Status.CAPTURED, Status.LEFT)


class Correcting(Asking):
    def __init__(self, session: Session, leave: Callable[[], None]) -> None:
        self._session, self._leave, self._veil = session, leave, session.veil(session.side)
        self._model: Model | None = None
        self._point: Point | None = None

    def poster(self) -> Poster:
        model, point, state = self._model, self._point, self._session.state
        if model is None:
            prompt, how = "Umpire: what is to be put right?", "Click a model."
            away = (it for it in state.board.models if it.status in _AWAY)
            entries = [
                Button(f"Bring back {it.name}", partial(self._take_up, it), is_listed=True)
                for it in away
                if not self._veil.conceals(it)
            ]
        else:
            prompt = f"Umpire: {self._veil.mask(model.name)}"
            how, entries = "Click where it should stand, or pick a change.", [*self._changes(model)]
        poses = [Pose(model, point, model.facing)] if model and point else []
        return Poster(
            prompt=prompt,
            how=how,
            entries=entries,
            rings={"picked": shown_models(model)},
            plan=poses_svg(state.board, poses),
            plan_words=f"At {rough(point, state)}. Click it again, or confirm." if point else "",
            typed="Or type it, as Hawk.wounds = 2",
            wants_a_place=model is not None,
            can_confirm=point is not None,
            can_go_back=True,
        )

    def _changes(self, model: Model) -> Iterator[Button]:
        """Each count goes up or down by one, and each mark is put on or taken off."""
        if model.status is Status.ON_BOARD:
            yield self._button("Remove it", f"{self._name(model)} removed")
        for owner in () if self._veil.conceals(model) else (model, model.unit):
            for field in self._session.game.program.fields[owner_word(owner)]:
                is_kept = field.category == Category.STATE and field.is_set and not field.quiet
                is_wounds = owner is model and field.name == CoreField.WOUNDS
                value, name = owner.fields[field.slot], spaced(field.name)
                if not (is_kept or is_wounds) or self._veil.hides(owner, field.slot):
                    continue
                if field.type == t.TRUTH:
                    values = [not value]
                elif field.type == t.NUMBER and value is not None:
                    values = [each for each in (value - 1, value + 1) if each >= is_wounds]
                else:
                    values = []
                for each in (spelt(it, self._session.state) for it in values):
                    text = f"{self._name(owner)}.{as_written(field.name)} = {each}"
                    yield self._button(f"Set {name} to {each}", text)

    def _button(self, words: str, text: str) -> Button:
        return Button(words, partial(self._session.correct, text), is_listed=True)

    def _name(self, owner: Owner) -> str:
        alias = self._veil.aliases.get(owner) if isinstance(owner, Model) else None
        return alias or spelt(owner, self._session.state)

    def _take_up(self, model: Model | None) -> None:
        self._model, self._point, self.step = model, None, self.step + 1

    def click(self, click: Click) -> bool:
        grid, was = self._session.state.board.grid, self._point
        point = grid.centre(*grid.cell(*click.at)) if grid else click.at
        if was and dist(was, point) <= click.slack:
            self.confirm()
        elif click.model and click.model is not self._model:
            self._take_up(click.model)
        elif self._model:
            self._point = point if grid else Point(round(point.x, 2), round(point.y, 2))
        return self._model is not None

    def confirm(self) -> None:
        if not (self._model and self._point):
            return super().confirm()
        where = spelt(self._point, self._session.state)
        self._session.correct(f"{self._name(self._model)} at {where}")

    def back(self) -> None:
        if self._model:
            self._take_up(None)
        else:
            self._leave()

    def type(self, text: str) -> None:
        self._session.correct(text.strip().removeprefix("correct "))
