"""What a bot can tell of a game by reading its rules: what does harm, and what wins."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from skirmishlang.board.pieces import Kind
from skirmishlang.program import code, whole
from skirmishlang.program import types as t

_PIECES = (t.MODEL, t.UNIT)
_AREAS = (t.SHAPE, t.POINT, t.TERRAIN)
_ABOUT_GROUND = ("markers", "model.position", "unit.position", "side.departed", "unit.departed")


class Attack(NamedTuple):
    """An action that one piece aims at another, and that can do harm."""

    routine: code.Routine
    offers: tuple[code.Offer, ...]
    lands_in: code.Routine | None  # the phase that deals its wounds, if it deals none itself

    @property
    def is_forced(self) -> bool:
        return all(each.compulsory for each in self.offers)


class Repertoire:
    def __init__(self, program: whole.Program) -> None:
        self.wounds = next(each for each in program.fields["model"] if each.name == "wounds")
        self._phases = {
            node: phase
            for phase in program.all_of("phase")
            for node in _reached([phase], through_offers=True)
            if isinstance(node, code.Offer)
        }
        self.offered_to_each = {node.span for node in self._phases if node.each}
        actions = dict.fromkeys(each for node in self._phases for each in node.actions)
        self.moves = [each for each in actions if _is_move(each)]
        aimed = (self._as_attack(each) for each in actions if _is_aimed(each))
        self.attacks = {each.routine: each for each in aimed if each}

        scoring = list(_reached(_scoring_rules(program)))
        builtins = [node.builtin for node in scoring if isinstance(node, code.Apply)]
        # Whether it matters to victory where the pieces stand, and if so what it speaks of.
        self.is_about_ground = any(
            each.name in _ABOUT_GROUND or each.run.__module__.endswith("spatial")
            for each in builtins
        )
        named = scoring if self.is_about_ground else []
        self.landmarks = [node for node in named if _is_landmark(node)]
        constants = (node.value for node in named if isinstance(node, code.Constant))
        self.landmark_kinds = {each for each in constants if isinstance(each, Kind)}
        self.any_marker_will_do = any(each.name == "markers" for each in builtins) and not any(
            each.category == "marker" for each in self.landmark_kinds
        )

    def _as_attack(self, action: code.Routine) -> Attack | None:
        offers = tuple(node for node in self._phases if action in node.actions)
        if _hurts(action):
            return Attack(action, offers, None)
        phase = self._phases[offers[0]]
        reads = {node.field for node in _reached([phase]) if isinstance(node, code.Read)}
        leaves_its_mark = any(_writes(node, reads - {self.wounds}) for node in _reached([action]))
        return Attack(action, offers, phase) if leaves_its_mark and _hurts(phase) else None


@lru_cache(maxsize=4)
def repertoire_of(program: whole.Program) -> Repertoire:
    return Repertoire(program)


def _is_aimed(action: code.Routine) -> bool:
    actor, *rest = (each.type for each in action.parameters)
    return actor in _PIECES and any(each in _PIECES for each in rest)


def _is_move(action: code.Routine) -> bool:
    """It takes a place, or asks for one, and moves something there from where it stands."""
    actor, *rest = action.parameters
    if actor.type not in _PIECES or [each.type for each in rest] not in ([], [t.PLACE]):
        return False
    nodes = (*_reached([action]), *code.walk(tuple(each.domain for each in rest)))
    called = [node.routine for node in nodes if isinstance(node, code.Invoke)]
    return any(_applies(node, "reach") for node in (*nodes, *_reached(called)))


def _hurts(routine: code.Routine) -> bool:
    return any(
        _applies(node, "take_off")
        or (isinstance(node, code.Invoke) and node.routine.name == "wound")
        for node in _reached([routine])
    )


def _scoring_rules(program: whole.Program) -> list[code.Routine]:
    """The rules that end the battle, and those that keep the scores that they go by."""
    routines = [each for each in program.routines if not each.removed]
    ending = [r for r in routines if any(_applies(node, "win") for node in _own_code(r))]
    scores = {node.field for node in _reached(ending) if isinstance(node, code.Read)}
    return ending + [r for r in routines if any(_writes(node, scores) for node in _own_code(r))]


def _is_landmark(node: code.Code) -> bool:
    if isinstance(node, code.Named):
        return node.type in (t.TERRAIN, t.UNIT)
    if isinstance(node, code.Invoke):
        return node.type in _AREAS and not (node.arguments or node.routine.acts)
    return False


def _applies(node: code.Code, name: str) -> bool:
    return isinstance(node, code.Apply) and node.builtin.name == name


def _writes(node: code.Code, fields: set[code.Field]) -> bool:
    return isinstance(node, code.Write) and node.field in fields


def _own_code(routine: code.Routine) -> Iterator[code.Code]:
    triggers = tuple((each.condition, each.body) for each in (*routine.before, *routine.after))
    return code.walk((routine.body, triggers))


def _reached(routines: Iterable[code.Routine], through_offers: bool = False) -> Iterator[code.Code]:
    """All the code that running some routines can come to."""
    waiting = list(dict.fromkeys(routines))
    seen = set(waiting)
    while waiting:
        for node in _own_code(waiting.pop()):
            yield node
            called = [node.routine] if isinstance(node, code.Invoke) else []
            if isinstance(node, code.Offer) and through_offers:
                called = list(node.actions)
            waiting += [each for each in called if each not in seen and not each.removed]
            seen.update(called)
