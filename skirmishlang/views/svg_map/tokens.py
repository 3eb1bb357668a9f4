"""Models and markers as counters: base, letter, facing, wounds, load and condition."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, count
from math import sqrt
from typing import Any

from markupsafe import Markup

from skirmishlang.board.pieces import Kind, Model, Side, Status, Unit
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Picture, State, owner_word
from skirmishlang.geometry.angles import heading
from skirmishlang.geometry.shapes import XY
from skirmishlang.names import clipped, listed, spaced
from skirmishlang.program.core_names import CoreField
from skirmishlang.values import Number
from skirmishlang.views.svg_map.canvas import Canvas
from skirmishlang.views.svg_map.elements import ALARM, INK, PAPER, lettering, points, tag, translate
from skirmishlang.views.svg_map.side_styles import Livery, chip

_FLAG = "M-.3 .55V-.55L.5-.25L-.3 .08"
_LARGEST_BADGE = 9.0


def name_of(piece: Model | Unit | Side) -> str:
    return clipped(piece.name)


def holder_of(marker: Model) -> Side | None:
    """A marker that can change hands has a field that says whose it is."""
    return next((each for each in marker.fields if isinstance(each, Side)), marker.side)


def is_number(value: Any) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


class Tokens:
    """`opening` tells a wounded model from a whole one. A concealed model is a question mark."""

    def __init__(
        self,
        state: State,
        opening: Picture | None = None,
        conceals: Callable[[Model], bool] | None = None,
    ) -> None:
        self.state, self.canvas, self.conceals = state, Canvas.of(state.board), conceals
        self.letters = _letters(state)
        opening = opening or state.picture()
        self._first = dict(
            zip(state.board.models, (each[-1] for each in opening.models), strict=True)
        ) | dict(zip(state.others(), opening.others, strict=True))
        self.shows_facing = any(model.facing for model in state.board.models)

    def placed(self, model: Model) -> Markup:
        """Every model has an element, which is empty while it is off the board or carried."""
        is_secret = self.conceals and self.conceals(model)
        return tag(
            "g",
            self.look(model),
            class_="model",
            transform=translate(*self.canvas.at(model.x, model.y)),
            data_model=model.index,
            data_unit=None if is_secret else model.unit.index,
            data_side=model.side and model.side.index,
            data_name=None if is_secret else name_of(model),
        )

    def look(self, model: Model) -> Markup:
        """The counter, drawn round (0, 0). Those that share a cell stand round its middle."""
        counter, board = self._counter(model), self.state.board
        if not (board.grid and (stack := board.stack_of(model))):
            return counter
        ux, uy = heading(270.0 + 360.0 * stack.index(model) / len(stack))
        out, size = board.grid.size * self.canvas.scale / 4, min(0.6, 1.1 / sqrt(len(stack)))
        return tag("g", counter, transform=f"{translate(ux * out, -uy * out)} scale({size:.2f})")

    def _counter(self, model: Model) -> Markup:
        if model.status is not Status.ON_BOARD or model.carrier:
            return Markup()
        scale = self.canvas.scale
        across, deep = model.oblong or (2 * model.radius, 2 * model.radius)
        if grid := self.state.board.grid:
            # Tokens in neighbouring cells need a little room between them.
            scale *= (
                min(1.0, 0.86 * grid.size / (2 * model.radius)) if model.radius < grid.size else 1
            )
        across, deep = abs(across) * scale, abs(deep) * scale
        half = min(across, deep) / 2
        livery = self.canvas.livery(model.side)
        base = livery.base(across, deep if model.oblong else None)
        if self.conceals and self.conceals(model):
            return _turned(base, model) + _initials("?", half, livery)
        if model.is_marker:
            base, face = (
                _marker(model, across, deep, self.canvas.livery(holder_of(model))),
                Markup(),
            )
        else:
            face = _initials(self.letters[model.unit], half, livery)
            if model.oblong or self.shows_facing:
                base += _nose(deep / 2, half, livery)
        badges = Markup().join(self._badges(model, across / 2, deep / 2))
        return tag("title", self.description(model)) + _turned(base, model) + face + badges

    def sample(self, unit: Unit) -> Markup:
        """A unit's counter for a key, 20 across."""
        if unit.roster and all(model.is_marker for model in unit.roster):
            return _flag(self.canvas.livery(unit.side), 10.0)
        livery = self.canvas.livery(unit.side)
        return livery.base(20.0) + _initials(self.letters[unit], 10.0, livery)

    def side_chip(self, side: Side | None) -> Markup:
        return chip(self.canvas.livery(side).base(20.0))

    def actor_chip(self, actor: object, side: Side | None) -> Markup:
        """The counter of whoever acts, to find it by on the map; or else the side's."""
        unit = actor.unit if isinstance(actor, Model) else actor
        return chip(self.sample(unit)) if isinstance(unit, Unit) else self.side_chip(side)

    def full_wounds(self, model: Model) -> Number:
        names = self.state.field_names["model"]
        wounds = (
            self._first[model][names.index(CoreField.WOUNDS)] if CoreField.WOUNDS in names else 1
        )
        return wounds if is_number(wounds) else 1

    def description(self, model: Model) -> str:
        """`Hawk: Boss with Bow; 2 of 3 wounds`."""
        facts = [self.build(model)]
        if wounds := self._wounds(model):
            facts.append(f"{wounds[0]} of {wounds[1]} wounds")
        if model.is_marker and (holder := holder_of(model)):
            facts.append(f"held by {name_of(holder)}")
        if cargo := self.state.board.cargo(model):
            known = [each for each in cargo if not (self.conceals and self.conceals(each))]
            facts.append(f"carries {listed(map(name_of, known)) or len(cargo)}")
        return clipped(f"{name_of(model)}: {'; '.join(facts + self._conditions(model))}", 300)

    def build(self, model: Model) -> str:
        gear = self.state.field_of(model, CoreField.GEAR)
        items = gear[:12] if type(gear) is tuple else ()
        kit = listed(clipped(each.name) for each in items if isinstance(each, Kind))
        return spaced(clipped(model.profile.name) + (f" with {kit}" if kit else ""))

    def _wounds(self, model: Model) -> tuple[str, str] | None:
        now, full = self.state.field_of(model, CoreField.WOUNDS), self.full_wounds(model)
        if not is_number(now) or max(now, full) <= 1:
            return None
        return clipped(show(now), 4), clipped(show(full), 4)

    def _conditions(self, model: Model) -> list[str]:
        """The fields of a model and its unit that have come to be `yes`."""
        state = self.state
        return [
            clipped(spaced(state.field_names[word][slot]))
            for owner in (model, model.unit)
            for word in [owner_word(owner)]
            for slot, value in enumerate(owner.fields)
            if value is True and self._first[owner][slot] is not True
            if (word, slot) not in state.quiet and (word, slot) not in state.secret
        ]

    def _badges(self, model: Model, across: float, deep: float) -> Iterator[Markup]:
        """On the rim of a round base, and at the ends of an oblong one."""
        size = min((across + deep) * 0.24, min(across, deep) * 0.75, _LARGEST_BADGE)
        x, y = across * 0.74, deep * 0.74
        corners = [(x, -y), (x, y), (-x, -y)]
        if model.oblong:
            ux, uy = heading(model.facing)
            x, y = across - size * 1.3, max(0.0, deep - size * 1.3)
            ends = ((x, -y), (x - size * 2, y), (-x, -y))
            corners = [(dx * uy - dy * ux, dx * ux + dy * uy) for dx, dy in ends]
        if wounds := self._wounds(model):
            fill = PAPER if wounds[0] == wounds[1] else ALARM
            yield _badge("wounds", wounds[0], corners[0], size, fill, INK)
        if cargo := self.state.board.cargo(model):
            yield _badge("load", f"+{len(cargo)}", corners[1], size * 1.15, INK, PAPER)
        if self._conditions(model):
            yield _badge("condition", "!", corners[2], size * 0.85, "#ffd9ea", INK)


def _turned(base: Markup, model: Model) -> Markup:
    return tag("g", base, class_="base", transform=f"rotate({model.facing % 360:.1f})")


def _initials(letters: str, half: float, livery: Livery) -> Markup:
    size = half * (1.15, 0.9, 0.65)[min(len(letters), 3) - 1]
    return lettering(
        letters, 0, 0, size, fill=livery.letters, font_weight=700, text_anchor="middle"
    )


def _nose(front: float, half: float, livery: Livery) -> Markup:
    size = min(half * 0.4, 7.0)
    corners = ((-size, 1 - front), (0, -front - size), (size, 1 - front))
    look = {"fill": livery.colour, "stroke": PAPER, "stroke_width": size / 6}
    return tag("polygon", class_="facing", points=points(corners), **look)


def _marker(model: Model, across: float, deep: float, livery: Livery) -> Markup:
    half = min(across, deep) / 2
    if not model.oblong:
        return _flag(livery, half)
    plate = {"x": -across / 2, "y": -deep / 2, "width": across, "height": deep}
    return tag("rect", **plate, fill=PAPER, stroke=livery.colour) + _flag(livery, half)


def _flag(livery: Livery, half: float) -> Markup:
    """A pennant, on the holder's base, in a broken ring."""
    ring = tag("circle", r=1.14, fill="none", stroke=INK, stroke_width=0.1, stroke_dasharray=".2")
    flag = tag("path", d=_FLAG, fill=livery.letters, stroke=livery.letters, stroke_width=0.12)
    return livery.base(2 * half) + tag("g", ring, flag, transform=f"scale({half:.2f})")


def _badge(kind: str, words: str, at: XY, size: float, fill: str, ink: str) -> Markup:
    x, y = at
    disc = tag("circle", cx=x, cy=y, r=size, fill=fill, stroke=INK, stroke_width=size / 7)
    type_size = size * (1.5 if len(words) == 1 else 2.3 / len(words))
    return tag("g", disc, lettering(words, x, y, type_size, fill=ink, font_weight=700), class_=kind)


def _letters(state: State) -> dict[Unit, str]:
    """A short tag for each unit, which no other unit of its side has."""
    letters: dict[Unit, str] = {}
    taken: set[tuple[Side | None, str]] = set()
    numbers = map(str, count(1))
    for unit in state.board.units:
        if unit.roster and all(model.is_marker for model in unit.roster):
            letters[unit] = ""
            continue
        words = ["".join(filter(str.isalnum, w)) for w in spaced(name_of(unit)).split()]
        first, *rest = [each for each in words if each] or ["X"]
        lead = first[0].upper()
        seconds = [each if each.isdigit() else each[0] for each in reversed(rest)]
        options = chain([lead], (lead + each[:2] for each in [*seconds, *first[1:]]), numbers)
        letters[unit] = next(each for each in options if (unit.side, each) not in taken)
        taken.add((unit.side, letters[unit]))
    return letters
