"""Works out who harmed whom, in any game, for `killer` and `harmed`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from skirmishlang.battle.tactics.rule_analysis import analysis_of
from skirmishlang.board.nearness import closest
from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.engine.events import Changed
from skirmishlang.interpreter.closures import Frame, Run
from skirmishlang.program import code, whole
from skirmishlang.program.core_names import CoreField

if TYPE_CHECKING:
    from skirmishlang.battle.battle import Battle

BlowNotes = tuple[list[tuple[int, Model]], list[Model]]


class Blows:
    """A model's killer is the enemy in whose action it falls, or the target of its own action.

    Many games note harm in a field, and let it land after the action. Then the killer is the last
    enemy whose action changed such a field of the model or its unit. That is kept in `struck_by`,
    so that a snapshot holds it, until the end of the phase in which the harm lands.
    """

    def __init__(self, battle: Battle) -> None:
        fields = battle.program.core_fields
        self._battle: Battle = battle
        self._wounds = fields[CoreField.WOUNDS]
        self._killer, self._struck_by = (
            fields.get(CoreField.KILLER),
            fields.get(CoreField.STRUCK_BY),
        )
        self._keeps_killers = reads_killers(battle.program)
        self.watched = analysis_of(battle.program).harm_fields | {self._wounds}
        self._harmed: list[tuple[Sequence[Any], Model]] = []  # By the arguments of an action.
        self._landed: list[Model] = []

    def forget(self) -> None:
        """Play was broken off, and starts again from the edge of a phase."""
        self._harmed, self._landed = [], []

    def notes(self) -> BlowNotes:
        """The actions that are under way go by their depth, so that `resume` finds them again."""
        depths = {id(each): depth for depth, each in enumerate(self._battle.under_way)}
        harmed = [(depths[id(by)], model) for by, model in self._harmed if id(by) in depths]
        return harmed, self._landed.copy()

    def resume(self, notes: BlowNotes) -> None:
        self._harmed = [(self._battle.under_way[depth], model) for depth, model in notes[0]]
        self._landed = notes[1].copy()

    def harmed(self) -> tuple[Model, ...]:
        """By the innermost action that is under way."""
        action = self._battle.under_way[-1] if self._battle.under_way else None
        return tuple(dict.fromkeys(model for by, model in self._harmed if by is action))

    def note_write(self, piece: Model | Unit, field: code.Field, new: Any) -> None:
        """A watched field is about to change."""
        self.note_change(piece, field, piece.fields[field.slot], new)

    def note_change(self, piece: Model | Unit, field: code.Field, old: Any, new: Any) -> None:
        models = (piece,) if isinstance(piece, Model) else piece.models
        is_wounds = field is self._wounds
        is_worse = (new or 0) < (old or 0) if is_wounds else _is_more(new, old)
        if not (is_worse and self._battle.under_way):
            self._landed += () if is_worse or is_wounds else models
            return
        for model in models:
            self._note_harm(model)
            is_pending = not is_wounds or (new or 0) <= 0
            if is_pending and (enemy := self._enemy_of(model)):
                self._set(model, self._struck_by, enemy)

    def note_fall(self, model: Model) -> None:
        if model.status is Status.ON_BOARD:
            self._note_harm(model)
            self._set(model, self._killer, self.felled(model))

    def felled(self, model: Model) -> Model | None:
        """Who is the killer of a model that falls now."""
        self._landed.append(model)
        return self._enemy_of(model) or self._last_to_strike(model)

    def _last_to_strike(self, model: Model) -> Model | None:
        return cast("Model | None", model.fields[self._struck_by.slot]) if self._struck_by else None

    def round_removal(self, remove: Run) -> Run:
        """Triggers `before remove` know the killer too. If they save the model, it has none."""

        def removal(frame: Frame) -> Any:
            model = frame[0]
            if model is None or model.status is not Status.ON_BOARD:
                return remove(frame)
            self.note_fall(model)
            value = remove(frame)
            if model.status is Status.ON_BOARD:
                self._set(model, self._killer, None)
            return value

        return removal

    def end_phase(self) -> None:
        for model in self._landed:
            self._set(model, self._struck_by, None)
        self.forget()

    def _note_harm(self, model: Model) -> None:
        under_way = self._battle.under_way
        self._battle.meter.steps += len(self._harmed) // 8
        self._harmed = [it for it in self._harmed if any(it[0] is each for each in under_way)]
        self._harmed += [(each, model) for each in under_way]

    def _enemy_of(self, model: Model) -> Model | None:
        """For a unit that acts, it is whichever of its models is nearest."""
        for arguments in self._battle.under_way[::-1]:
            actor = arguments[0]
            is_own = actor is model or actor is model.unit
            for piece in list(arguments[1:] if is_own else arguments[:1]):
                if isinstance(piece, Model | Unit) and piece.side not in (model.side, None):
                    if isinstance(piece, Model):
                        return piece
                    return (
                        cast(Model, closest(model, piece.models))
                        if piece.models
                        else piece.roster[0]
                    )
        return None

    def _set(self, model: Model, field: code.Field | None, value: Model | None) -> None:
        if field and self._keeps_killers and model.fields[field.slot] is not value:
            self._battle.emit(Changed(model, field.slot, value))


class BlowsAside(Blows):
    """The same reckoning for an onlooker, who must leave the battle and its steps alone."""

    def __init__(self, battle: Battle) -> None:
        super().__init__(battle)
        self.strikers: dict[Model, Model | None] = {}  # Clear it when a turn ends.

    def _note_harm(self, model: Model) -> None:
        return

    def _last_to_strike(self, model: Model) -> Model | None:
        return super()._last_to_strike(model) or self.strikers.get(model)

    def _set(self, model: Model, field: code.Field | None, value: Model | None) -> None:
        self.strikers[model] = value


def reads_killers(program: whole.Program) -> bool:
    fields = map(program.core_fields.get, (CoreField.KILLER, CoreField.STRUCK_BY))
    return any(each and each.is_read for each in fields)


def _is_more(new: Any, old: Any) -> bool:
    """Harm builds up, as a count, a list or a flag, and is cleared when it lands."""
    if isinstance(new, tuple) and isinstance(old, tuple):
        return len(new) > len(old)
    try:
        return bool(new > old)
    except TypeError:
        return new is not None
