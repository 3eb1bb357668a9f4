"""What the rules between a campaign's battles can ask of the campaign."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from skirmishlang.board.pieces import Kind, Model, Side, Status, Unit


class Organiser(Protocol):
    def fate_of(self, model: Model) -> Status:
        """What became of it in the battle. Its status now says only whether it stood."""

    def meet(self, sides: Sequence[Side], scenario: str) -> None:
        """With no sides, any may meet."""

    def enlist(self, into: Side | Unit, profile: Kind, name: str) -> Model: ...

    def strike_off(self, model: Model, is_dead: bool) -> None: ...

    def hand_over(self, model: Model, side: Side) -> None: ...
