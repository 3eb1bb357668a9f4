"""What a piece of the rules may do when it is run, as far as its text can tell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from skirmishlang.categories import Category
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.code import Trait
from skirmishlang.program.core_names import CoreField, CoreRule
from skirmishlang.syntax.ast import parts_of

# These are bits of a plain number, which is many times quicker than a `Flag`.
LUCK: Final = 1  # It rolls or draws.
ASKS: Final = 2
CHANGES: Final = 4  # It changes the battle.
READS: Final = 8  # It reads something that can change in a battle.
CARDS: Final = 16  # It handles cards, or looks at a pack.
PLACES: Final = 32  # It handles places or regions, which are known only by their identity.
OFFERS: Final = 64
# With none of these, an expression may be worked out early, or in vain, and no harm is done.
NOT_FOR_TRYING: Final = LUCK | ASKS | CHANGES | CARDS | PLACES

_CORE: Final = frozenset(CoreField)


def holds(kind: t.Type, *wanted: t.Type) -> bool:
    """Whether values of a type are one of these, or lists of them at any depth."""
    return holds(kind.item, *wanted) if kind.item else kind in wanted


def children(node: code.Code) -> Iterator[code.Code]:
    waiting: list[Any] = [] if isinstance(node, code.Constant) else parts_of(node)[::-1]
    while waiting:
        part = waiting.pop()
        if isinstance(part, tuple):
            waiting += part[::-1]
        elif isinstance(part, code.Code):
            yield part


def amendments(routine: code.Routine) -> tuple[Any, ...]:
    """The code of its modifiers and triggers, which share its frame."""
    modifiers = [(each.condition, each.amount) for each in routine.modifiers]
    return (*modifiers, *[(it.condition, it.body) for it in (*routine.before, *routine.after)])


def assigned(part: object) -> set[int]:
    binders = (code.Let, code.ForEach, code.Query)
    return {each.slot for each in code.walk(part) if isinstance(each, binders)}


def locals_in(part: object) -> dict[int, code.Local]:
    return {each.slot: each for each in code.walk(part) if isinstance(each, code.Local)}


def free_in(part: object) -> dict[int, code.Local]:
    """The names that it reads and never sets."""
    own = assigned(part)
    return {slot: each for slot, each in locals_in(part).items() if slot not in own}


class Effects:
    """Missing LUCK or ASKS only loses a chance to merge. The others must never be missed."""

    def __init__(self, program: whole.Program) -> None:
        self._step = program.core_routines[CoreRule.STEP]
        turns = program.scenario.turns.values() if program.scenario else ()
        self.has_corrections = any(each.corrections for each in turns)
        self._of_nodes: dict[code.Code, int] = {}
        self._of_routines: dict[code.Routine, int] = {}
        self._own: dict[code.Routine, tuple[int, list[code.Routine]]] = {}

    def of(self, part: code.Code | code.Block | None) -> int:
        if isinstance(part, code.Code):
            if (found := self._of_nodes.get(part)) is None:
                found, callees = self._direct(part)
                for routine in callees:
                    found |= self.of_routine(routine)
                if not isinstance(part, code.Say):  # Nobody listens while odds are worked out.
                    found |= self.of(tuple(children(part)))
                self._of_nodes[part] = found
            return found
        found = 0
        for line in part or ():
            found |= self.of(line)
        return found

    def of_routine(self, routine: code.Routine) -> int:
        if routine not in self._of_routines:
            found, waiting, seen = 0, [routine], {routine}
            for each in waiting:
                own, callees = self._own_of(each)
                found |= own
                waiting += [it for it in callees if it not in seen]
                seen.update(callees)
            self._of_routines[routine] = found
        return self._of_routines[routine]

    def beyond_its_parts(self, node: code.Code) -> int:
        found, callees = self._direct(node)
        for routine in callees:
            found |= self.of_routine(routine)
        return found

    def _own_of(self, routine: code.Routine) -> tuple[int, list[code.Routine]]:
        if routine not in self._own:
            found, callees = 0, dict[code.Routine, None]()
            for node in code.walk((routine.body, amendments(routine))):
                direct, called = self._direct(node)
                found |= direct
                callees |= dict.fromkeys(called)
            self._own[routine] = found, list(callees)
        return self._own[routine]

    def _direct(self, node: code.Code) -> tuple[int, tuple[code.Routine, ...]]:
        found = 0
        if isinstance(node, code.Expression):
            found |= CARDS if holds(node.type, t.CARD) else 0
            found |= PLACES if holds(node.type, t.PLACE, t.REGION) else 0
        if isinstance(node, code.Apply):
            found |= self._of_builtin(node.builtin)
            return found, (self._step,) if Trait.MOVES in node.builtin.traits else ()
        if isinstance(node, code.Invoke):
            is_action = node.routine.category == Category.ACTION
            return found | (CHANGES | READS if is_action else 0), (node.routine,)
        if isinstance(node, code.Read | code.Starting):
            field = node.field
            found |= READS if self._can_change(field) else 0
            found |= CARDS if field.category == Category.DECK else 0
            return found, (field.general,) if field.general else ()
        if isinstance(node, code.Offer):
            return found | OFFERS | CHANGES | READS, node.actions
        if isinstance(node, code.Draw):
            found |= LUCK | CHANGES | READS | CARDS
        elif isinstance(node, code.Ask):
            found |= ASKS | CHANGES | READS  # An umpire's correction waits for a question.
        elif isinstance(node, code.Write):
            found |= CHANGES | READS
        elif isinstance(node, code.Allowed):
            found |= READS | PLACES  # Its requirements may do anything that only looks.
        elif isinstance(node, code.Text):
            found |= READS
        elif isinstance(node, code.Lookup):
            keys = [each.value for each in (*node.rows, *node.columns) if each.value]
            found |= 0 if all(isinstance(each, code.Constant) for each in keys) else READS | CARDS
        return found, ()

    def _of_builtin(self, builtin: code.Builtin) -> int:
        if builtin.effect == "acts":
            return LUCK if Trait.DICE in builtin.traits else CHANGES | READS
        return READS if builtin.effect == "reads" or Trait.READS_SIDES in builtin.traits else 0

    def _can_change(self, field: code.Field) -> bool:
        is_state = field.category in (Category.STATE, Category.DECK)
        return field.is_set or is_state or field.name in _CORE or self.has_corrections
