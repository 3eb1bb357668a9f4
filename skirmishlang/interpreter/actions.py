"""An action, ready to be tried and taken."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.board.regions import Region
from skirmishlang.interpreter.closures import Frame, steps_in
from skirmishlang.interpreter.expressions import present
from skirmishlang.program import code
from skirmishlang.program import types as t

if TYPE_CHECKING:
    from skirmishlang.interpreter.compiler import Compiler

Options = tuple[Any, ...] | Region
_GONE = (Status.REMOVED, Status.LEFT, Status.ABSENT)


class Refusal:
    """Why an answer is not legal. Bots meet many and read none, so the words are made on demand."""

    __slots__ = ("_compiler", "_frame", "_why")

    def __init__(
        self, why: str | code.Require, frame: Frame | None = None, compiler: Compiler | None = None
    ) -> None:
        self._why, self._frame, self._compiler = why, frame, compiler

    @property
    def reason(self) -> str:
        why = self._why
        if isinstance(why, str):
            return why
        if why.reason and self._compiler and self._frame is not None:
            return str(self._compiler.expression(why.reason)(self._frame))
        return f"the rules require that {why.condition.span.text}"


class Action:
    def __init__(self, compiler: Compiler, routine: code.Routine) -> None:
        self.routine, self.name, self.parameters = routine, routine.name, routine.parameters
        self._compiler, self._battle = compiler, compiler.battle
        self._slots = routine.slots
        self._domains = [each.domain and present(compiler, each.domain) for each in self.parameters]
        self._guard = compiler.block(routine.guard)
        if any(isinstance(each, code.Allowed) for each in code.walk(routine.guard)):
            self._guard = compiler.counted(routine, self._guard, 1)
        self._cost = steps_in(routine.guard)

    def frame(self, arguments: Sequence[Any]) -> Frame:
        return [*arguments, *[None] * (self._slots - len(arguments))]

    def options(self, earlier: Sequence[Any]) -> Options:
        """What the next argument can be, before the `require` lines have their say."""
        if domain := self._domains[len(earlier)]:
            found: Options = domain(self.frame(earlier))
            return found
        kind, board = self.parameters[len(earlier)].type, self._battle.board
        if kind is t.UNIT:
            return board.figure_units
        if kind is t.MODEL:
            return board.figures + board.markers
        if kind is t.TERRAIN:
            return board.terrain
        return board.sides if kind is t.SIDE else kind.words or (True, False)

    def refusal(self, frame: Frame) -> Refusal | None:
        self._battle.board.work += self._cost
        failed = self._guard(frame)
        if failed is None:
            return None
        if isinstance(failed[0], code.Require):
            return Refusal(failed[0], frame, self._compiler)
        return Refusal(f"the rules do not allow {self.name} here")

    def allows(self, arguments: Sequence[Any]) -> bool:
        """For a rule that takes the action on a player's behalf, or asks whether it could."""
        if self.routine.removed or any(each is None for each in arguments):
            return False
        if is_gone(arguments[0]):
            return False
        battle = self._battle
        telling, battle.telling = battle.telling, False
        allowed = all(
            isinstance(options := self.options(arguments[:slot]), Region) or argument in options
            for slot, argument in enumerate(arguments)
            if slot
        ) and not self.refusal(self.frame(arguments))
        battle.telling = telling
        return allowed


def is_gone(actor: Any) -> bool:
    """Whether it is out of the battle for good."""
    if isinstance(actor, Model):
        return actor.status in _GONE
    return isinstance(actor, Unit) and not actor.models and all(map(is_gone, actor.roster))
