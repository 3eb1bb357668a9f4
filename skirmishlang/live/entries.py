"""Finds the entries that are worth listing for a step, and labels them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import evolve

from skirmishlang.board.anywhere import Anywhere
from skirmishlang.board.measurement import centre, distance
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.pieces import Model, Side, Terrain, Unit
from skirmishlang.engine.display import show
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Options
from skirmishlang.live.distances import apart, stands
from skirmishlang.live.foresight import Pose
from skirmishlang.live.legal import OrderDraft, some_places
from skirmishlang.live.menu import ActorOnly, EntryKind, MenuEntry, OrderExample, Pick, step_of
from skirmishlang.live.session.session import Session
from skirmishlang.names import spaced
from skirmishlang.views.story.journeys import compass, rough

_GOALS_OF_A_SORT = 4
_SPOTS = 9
_MOST_POINTS = 16
_ToPick = Callable[[Any], Pick]


def with_poses(
    entries: Sequence[MenuEntry], foreseen: Sequence[Sequence[Pose]], piece: Any
) -> list[MenuEntry]:
    """Where the answers differ in how a model ends up, each gets its pose, and a turn its words."""
    moved = [pose.model for poses in foreseen for pose in poses]
    if not moved:
        return list(entries)
    model = next((each for each in moved if piece in (each, each.unit)), moved[0])
    still = Pose(model, model.position, model.facing)
    poses = [next((it for it in each if it.model is model), still) for each in foreseen]
    pairs = list(zip(entries, poses, strict=True))
    if len({each.facing % 360 for each in poses}) == len(poses):
        return [
            evolve(entry, pose=pose, is_a_facing=True, note=_turn(pose.facing - model.facing))
            for entry, pose in pairs
        ]
    # Answers that come to the same pose differ in something else, which the board cannot show.
    is_whole = [step_of(each.pick) is None for each in entries]
    return [
        evolve(entry, pose=pose) if whole and poses.count(pose) == 1 and stands(model) else entry
        for (entry, pose), whole in zip(pairs, is_whole, strict=True)
    ]


def _turn(degrees: float) -> str:
    turn = (round(degrees) + 180) % 360 - 180
    way = "right" if turn > 0 else "left"
    return {0: "straight on", -180: "about turn"}.get(turn, f"{abs(turn)}° {way}")


class EntryMaker:
    """It works for one moment of a game, and for the side that is being asked."""

    def __init__(self, session: Session) -> None:
        self._state, self._side = session.state, session.side
        self._veil = session.veil(session.side)

    def label(self, value: Any) -> str:
        if isinstance(value, Model | Unit | Terrain | Side):
            return spaced(self._alias(value) or value.name)
        return self._veil.mask(show(value, self._state))

    def actor(self, pick: ActorOnly | OrderDraft) -> MenuEntry:
        actor = pick.actor
        return MenuEntry(EntryKind.ACTOR, actor, actor, self.label(actor), pick, self._where(actor))

    def action(self, draft: OrderDraft) -> MenuEntry:
        label = spaced(draft.action.name)
        return MenuEntry(EntryKind.ACTION, draft.action, draft.actor, label, draft)

    def order(self, draft: OrderDraft) -> MenuEntry:
        actor, *rest = draft.arguments
        note = self._note(rest[-1], actor) if rest and stands(actor) else ""
        given = ", ".join(map(self.label, rest))
        label = f"{self.label(actor)}: {spaced(draft.action.name)} {given}".rstrip()
        return MenuEntry(EntryKind.ORDER, draft, actor, label, draft, note)

    def example(self, draft: OrderDraft, region: Region) -> OrderExample:
        if region.is_move and (goal := next(self._goals(region), None)):
            return OrderExample(draft, toward=goal)
        place = next(some_places(region), None)
        return OrderExample(draft, at=Point(*place.points[0]) if place and place.points else None)

    def values(self, options: Options, subject: Any, to_pick: _ToPick) -> list[MenuEntry]:
        """Every value of a list, or a few places in a region or an area."""
        if isinstance(options, Region):
            return self._places(options, subject, to_pick)
        if isinstance(options, Anywhere):
            return self._points(options, subject, to_pick)
        return [
            MenuEntry(
                EntryKind.ARGUMENT,
                each,
                subject,
                self.label(each),
                to_pick(each),
                self._note(each, subject),
            )
            for each in self.nearest_first(tuple(dict.fromkeys(options)), subject)
        ]

    def nearest_first(self, options: Sequence[Any], origin: Any) -> Sequence[Any]:
        """The order of the scenario would tell which hidden model is which."""
        if stands(origin) and all(map(stands, options)):
            return sorted(options, key=lambda each: (distance(origin, each), self._alias(each)))
        return sorted(options, key=self._alias)

    def _places(self, region: Region, subject: Any, to_pick: _ToPick) -> list[MenuEntry]:
        entries: dict[Any, MenuEntry] = {}
        for label, place, goal in self._notable_places(region) if region.movers else ():
            kind = EntryKind.TOWARD if goal else EntryKind.PLACE
            note = (
                f"{rough(place.length, self._state)} to {self._at(place)}" if place.length else ""
            )
            entry = MenuEntry(kind, place, subject, label, to_pick(place), note, goal)
            entries.setdefault(place.points, entry)
        return list(entries.values())

    def _notable_places(self, region: Region) -> Iterator[tuple[str, Place, Any]]:
        """Each comes with its label, and with the piece that it leads toward."""
        if not region.is_move:
            spots = sorted(region.spots(), key=lambda place: place.points[0])
            for each in spots[:: max(1, -(-len(spots) // _SPOTS))]:
                yield f"at {self._at(each)}", each, None
            return
        for goal in self._goals(region):
            if (place := region.toward(goal)) and place.length:
                yield f"toward {self.label(goal)}", place, goal
        if place := region.each_toward([None] * len(region.movers)):
            yield "stay put", place, None

    def _points(self, area: Anywhere, subject: Any, to_pick: _ToPick) -> list[MenuEntry]:
        """The points that are listed are those where an enemy stands."""
        enemies = (
            [each for each in self._side.enemies if each.position in area] if self._side else []
        )
        entries = []
        for model in self.nearest_first(enemies, subject)[:_MOST_POINTS]:
            point, label = model.position, f"at {self.label(model)}"
            note = rough(point, self._state)
            entries.append(
                MenuEntry(EntryKind.PLACE, point, subject, label, to_pick(point), note, model)
            )
        return entries

    def _goals(self, region: Region) -> Iterator[Unit | Model | Terrain]:
        board = self._state.board
        for mover in region.movers[:1]:
            enemies = self._veil.enemies_of(mover.side) if mover.side else ()
            for goals in (enemies, board.markers, board.terrain):
                others: list[Any] = [each for each in goals if each is not mover]
                yield from self.nearest_first(others, mover)[:_GOALS_OF_A_SORT]

    def _alias(self, value: Any) -> str:
        return self._veil.aliases.get(value, "")

    def _at(self, place: Place) -> str:
        return rough(Point(*place.points[0]), self._state)

    def _note(self, value: Any, origin: Any) -> str:
        if stands(origin) and stands(value):
            return rough(apart(origin, value, self._state), self._state)
        if stands(origin) and isinstance(value, Point) and (start := centre(origin)):
            gap = rough(apart(origin, value, self._state), self._state)
            return f"{gap} {compass(start, value)}" if start != value else ""
        return self._where(value)

    def _where(self, value: Any) -> str:
        if not stands(value) or isinstance(value, Terrain):
            return ""
        return rough((value.models[0] if isinstance(value, Unit) else value).position, self._state)
