"""A move or a setting down that is being laid out on the board, and is not yet made."""

from __future__ import annotations

from math import dist

from markupsafe import Markup

from skirmishlang.board.movement.regions import Place
from skirmishlang.board.pieces import Model
from skirmishlang.board.places import Paths, Route
from skirmishlang.geometry.shapes import Point
from skirmishlang.live.foresight import Pose
from skirmishlang.live.placing import Placer, middle_of
from skirmishlang.live.session.questions import Refused, sentence
from skirmishlang.playground.worker.asking import Button, Click, shown_models
from skirmishlang.playground.worker.reach import ghost_svg, pinned, place_svg
from skirmishlang.views.story.journeys import rough
from skirmishlang.views.svg_map.canvas import Canvas
from skirmishlang.views.svg_map.elements import tag


class Move:
    """`place` is what would be confirmed. There is none until it is laid out, and legal."""

    def __init__(self, placer: Placer) -> None:
        self._placer, self._region = placer, placer.region
        self.movers = [model for each in self._region.movers for model in shown_models(each)]
        self.place: Place | None = None
        self._corners: list[Point] = []
        self._clicked: Point | None = None
        # While models are placed singly: where each is wanted, and which is in hand.
        self._wanted: list[Point] = []
        self._via: Paths = ()
        self._in_hand: int | None = None
        self._objection = ""

    @property
    def is_single(self) -> bool:
        return bool(self._wanted)

    @property
    def is_begun(self) -> bool:
        return bool(self.place or self._corners or self._wanted)

    def click(self, click: Click) -> bool:
        """Whether it was on the place that is laid out already, and so confirms it."""
        if self.is_single:
            self._click_singly(click)
            return False
        if self.place and self._clicked and not click.is_corner:
            ends = (self._clicked, self._middle(self.place))
            if any(dist(each, click.at) <= click.slack for each in ends):
                return True
        self.place = self._placer.at(click.at, self._corners, click.model)
        self._clicked = click.at
        if click.is_corner and self._may_turn():
            self._turn()
        return False

    def preview(self, click: Click) -> str:
        if self.is_single:
            return ""
        place = self._placer.at(click.at, self._corners, click.model)
        return place_svg(place, self._placer.state)

    def adopt(self, place: Place) -> None:
        self.place, self._clicked = place, self._middle(place)
        self._corners, self._wanted, self._objection = [], [], ""

    def back(self) -> None:
        if not (self.place or self._wanted):
            self._corners.pop()
        self.place, self._wanted, self._objection = None, [], ""

    def _middle(self, place: Place) -> Point:
        starts = place.starts if self._region.is_move else place.points
        return Point(*place.points[middle_of(starts)])

    # Corners

    def _may_turn(self) -> bool:
        return self._region.is_move and not (self._region.constraints.straight or self.is_single)

    def _turn(self) -> None:
        if self.place is None:
            raise Refused("first click where the corner is to be")
        self._corners.append(self._middle(self.place))
        self.place = None

    # One model at a time

    def _go_singly(self) -> None:
        if self.is_single:
            self._wanted, self._objection = [], ""
            return
        if not (self.place or self._region.is_move):
            raise Refused("first click where the unit is to be")
        starts = [each.position for each in self._region.movers]
        ordered = self.place.as_ordered() if self.place else starts
        self._wanted = list(self.place.as_points()) if self.place else starts
        self._via = tuple(each.corners for each in ordered if isinstance(each, Route))
        self._in_hand, self._corners = None, []

    def _click_singly(self, click: Click) -> None:
        if self._in_hand is None:
            self._in_hand = self._model_at(click)
            return
        moved, self._in_hand = self._in_hand, None
        self._wanted[moved] = click.at
        try:
            self.place, self._objection = self._placer.singly(self._wanted, self._via, moved), ""
            self._wanted = list(self.place.as_points())
        except Refused as refusal:  # It may be put right by moving another, so it is let stand.
            self.place, self._objection = None, sentence(refusal.reason)

    def _model_at(self, click: Click) -> int:
        movers: tuple[Model, ...] = self._region.movers
        gap, number = min(
            (dist(each, click.at) - model.radius, number)
            for number, (model, each) in enumerate(zip(movers, self._wanted, strict=True))
        )
        if gap <= click.slack:
            return number
        if click.model in movers:
            return movers.index(click.model)
        raise Refused("first click the model that is to go there")

    # Showing

    def tools(self) -> list[Button]:
        """The same ones are there throughout, so that none moves under the pointer."""
        region, tools = self._region, []
        if region.is_move and not region.constraints.straight:
            tools.append(Button("Turn a corner", self._turn_unless_single))
        if region.movers[1:]:
            tools.append(Button("Place singly", self._go_singly, is_picked=self.is_single))
        return tools

    def _turn_unless_single(self) -> None:
        if self.is_single:
            raise Refused("a corner is for the whole unit", "switch off “Place singly” first")
        self._turn()

    def drawn(self) -> Markup:
        state, movers = self._placer.state, self._region.movers
        canvas = Canvas.of(state.board)
        poses = [Pose(m, at, m.facing) for m, at in zip(movers, self._wanted, strict=False)]
        if self.place:
            drawn = place_svg(self.place, state)
        else:
            look = "ghost wrong" if self._objection else "ghost"
            drawn = Markup().join(ghost_svg(canvas, each, look) for each in poses)
        if self.is_single and self._in_hand is not None:
            drawn += ghost_svg(canvas, poses[self._in_hand], "ghost in-hand")
        corner = tag("circle", r=5, class_="corner")
        return drawn + Markup().join(pinned(canvas, each, corner) for each in self._corners)

    def words(self) -> str:
        if self.is_single and self._in_hand is not None:
            return f"Click where {self._region.movers[self._in_hand].name} is to go."
        if self.is_single:
            return (
                self._objection or "Click a model, and then where it is to go. Confirm when done."
            )
        if self.place is None:
            return "Click where to go from the corner."
        state = self._placer.state
        end = rough(self._middle(self.place), state)
        way = f"{rough(self.place.length, state)} to" if self._region.is_move else "At"
        return f"{way} {end}. Click it again, or confirm."
