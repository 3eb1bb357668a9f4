"""Everything about a battle that rules can ask for, and copies of it at a moment."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skirmishlang.board.board import Board, Lists
from skirmishlang.board.movement.regions import Place
from skirmishlang.board.pieces import Kind, Model, Side, Terrain, Unit

Owner = Model | Unit | Side | Terrain
_OWNER_WORDS: dict[type, str] = {Model: "model", Unit: "unit", Side: "side", Terrain: "terrain"}


class Picture(NamedTuple):
    """The part of a state that changes. Equal pictures are equal states."""

    turn: int
    outcome: str | None
    winner: int | None
    fields: tuple[Any, ...]
    models: tuple[tuple[Any, ...], ...]  # status, x, y, facing, travelled, carrier, fields
    others: tuple[tuple[Any, ...], ...]  # the fields of units, sides and terrain


@dataclass(eq=False, repr=False)
class State:
    title: str
    board: Board
    metric: bool = False
    field_names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by owner, in slot order
    # By owner and slot: the fields that other sides may not see, and those that no story tells of.
    secret: frozenset[tuple[str, int]] = frozenset()
    quiet: frozenset[tuple[str, int]] = frozenset()
    kinds: dict[tuple[str, str], Kind] = field(default_factory=dict)  # by category and name
    fields: tuple[Any, ...] = ()  # the battle's own
    has_heights: bool = False  # Whether sight goes by heights. If so, maps show them.
    turn: int = 0
    outcome: str | None = None  # victory, draw or unfinished, once it is over
    winner: Side | None = None

    def others(self) -> tuple[Unit | Side | Terrain, ...]:
        return (*self.board.units, *self.board.sides, *self.board.terrain)

    def picture(self) -> Picture:
        return Picture(
            self.turn,
            self.outcome,
            self.winner.index if self.winner else None,
            self.fields,
            tuple(
                [
                    (m.status, m.x, m.y, m.facing, m.travelled, m.carrier, m.fields)
                    for m in self.board.models
                ]
            ),
            tuple([each.fields for each in self.others()]),
        )

    def restore(
        self, picture: Picture, lists: Lists | None = None, now: Picture | None = None
    ) -> None:
        """It is quicker with the board's lists from then, and a like picture of now."""
        self.turn, self.outcome, winner, self.fields, models, others = picture
        self.winner = None if winner is None else self.board.sides[winner]
        board, is_relisted = self.board, False
        for i, m in enumerate(board.models):
            if now is not None and now.models[i] is models[i]:
                continue
            status, m.x, m.y, m.facing, m.travelled, carrier, m.fields = models[i]
            if status is not m.status or carrier is not m.carrier:
                m.status, m.carrier, is_relisted = status, carrier, True
        for i, other in enumerate(self.others()):
            other.fields = others[i]
        if is_relisted and lists is not None:
            board.use_lists(lists)
        elif is_relisted:
            board.rebuild()
        else:
            board.forget_positions()

    def own(self, value: Any) -> Any:
        """A value from another state of the same scenario, with this one's pieces in it."""
        kind = type(value)
        if kind is tuple:
            return tuple([self.own(item) for item in value])
        if kind is Model:
            return self.board.models[value.index]
        if kind is Unit:
            return self.board.units[value.index]
        if kind is Side:
            return self.board.sides[value.index]
        return self.board.terrain[value.index] if kind is Terrain else value

    def field_of(self, owner: Owner | None, name: str, otherwise: Any = None) -> Any:
        """A field by its name, for views: rules use slots."""
        names = self.field_names[owner_word(owner)]
        fields = (owner or self).fields
        return fields[names.index(name)] if name in names else otherwise


def owner_word(owner: Owner | None) -> str:
    return "" if owner is None else _OWNER_WORDS[type(owner)]


def side_of(piece: Owner) -> Side | None:
    return piece if isinstance(piece, Side) else None if isinstance(piece, Terrain) else piece.side


def plain(value: Any) -> Any:
    """An answer as it is recorded: a place becomes its points, or its routes."""
    return value.as_ordered() if isinstance(value, Place) else value
