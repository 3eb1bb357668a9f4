"""Counts each unit's losses and kills from the events of a battle, whatever the game."""

from __future__ import annotations

from typing import Any

from skirmishlang.analysis.simulation.deadlock import Deadlock
from skirmishlang.analysis.simulation.tally import NOBODY
from skirmishlang.battle.battle import Battle
from skirmishlang.battle.blows import BlowsAside
from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.diagnostics import Span
from skirmishlang.engine.events import Changed, Event, Expired, Lifted, TurnBegan
from skirmishlang.limits import deep_stack
from skirmishlang.program import code
from skirmishlang.program.core_names import CoreField


class Casualties:
    """Fights a battle. Then `fallen`, `killers` and `absent` hold a unit's index for each model."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.fallen: list[int] = []
        self.killers: list[int] = []
        self.absent: list[int] = []
        self.first_die: int = 0  # This is where the dice stood when it began.
        self._blows = BlowsAside(battle)
        watched = self._blows.watched
        self._of_models: dict[int, code.Field] = {f.slot: f for f in watched if f.owner == "model"}
        self._of_units: dict[int, code.Field] = {f.slot: f for f in watched if f.owner == "unit"}
        self._killer: code.Field | None = battle.program.core_fields.get(CoreField.KILLER)
        # An event is heard only after it has happened, so the values before it are kept here.
        self._before: dict[tuple[Model | Unit, int], Any] = {}
        self._standing: tuple[Model, ...] = ()
        self._deadlock = Deadlock(battle)
        battle.listen(self._hear, story=False)

    def fight(self, seed: int) -> None:
        battle = self.battle
        self.fallen, self.killers, self.absent, self._before = [], [], [], {}
        self._blows.forget()
        self._blows.strikers.clear()
        battle.begin(seed)
        self.first_die, self._standing = battle.chance_source.position, battle.board.figures
        self._deadlock.forget()
        with deep_stack():
            while battle.state.outcome is None:
                battle.play_phase()
                self._blows.end_phase()
                if battle.is_between_turns:
                    losses = len(self.fallen) + len(self.absent)
                    battle.skip_turns(self._deadlock.turns_to_skip(losses))

    def _hear(self, event: Event, cause: Span) -> None:
        if type(event) is Changed or type(event) is Expired:
            owner = event.owner
            if isinstance(owner, Model):
                self._note_change(event, owner, self._of_models.get(event.slot))
            elif isinstance(owner, Unit):
                self._note_change(event, owner, self._of_units.get(event.slot))
        elif type(event) is Lifted:
            self._note_loss(event.model, event.status)
        elif type(event) is TurnBegan:
            self._blows.strikers.clear()
        self._standing = self.battle.board.figures

    def _note_change(self, event: Changed, piece: Model | Unit, field: code.Field | None) -> None:
        if field is not None:
            key = piece, field.slot
            old = self._before.get(key, self.battle.opening_fields[piece][field.slot])
            self._before[key] = event.value
            if type(event) is Changed:
                self._blows.note_change(piece, field, old, event.value)

    def _note_loss(self, model: Model, status: Status) -> None:
        if model.is_marker:
            return
        if status is Status.ABSENT:
            self.absent.append(model.unit.index)
        elif status in (Status.REMOVED, Status.CAPTURED):
            # Where the rules keep a killer, they may have named another.
            named = model.fields[self._killer.slot] if self._killer else None
            reckoned = self._blows.felled(model) if model in self._standing else None
            killer = named if isinstance(named, Model) else reckoned
            self.fallen.append(model.unit.index)
            self.killers.append(killer.unit.index if killer else NOBODY)
