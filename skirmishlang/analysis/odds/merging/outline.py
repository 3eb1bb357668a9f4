"""Runs as much of some lines as needs only a few names, to learn what the lines can tell of those.

The outline of `if attack[1] > defence[1]: take 1 from armies` is just whether the test holds.
Frames with equal outlines go through the lines alike, whatever the battle and the dice.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from skirmishlang.analysis.odds.merging.effects import (
    NOT_FOR_TRYING,
    READS,
    Effects,
    assigned,
    children,
    free_in,
    locals_in,
)
from skirmishlang.interpreter.closures import Frame, Run
from skirmishlang.interpreter.compiler import Compiler
from skirmishlang.program import code

# It adds to the outline, and gives whether the rule is sure to have been left.
_Trace = Callable[[Frame, list[Any]], bool]


def outline(
    compiler: Compiler,
    effects: Effects,
    seen_at: Callable[[code.Ask], Iterable[int]],
    body: Sequence[code.Code],
    known: Iterable[int],
    kept: Iterable[int],
    whole: Iterable[int] = (),
) -> Run:
    """The frame holds the `known` slots, and is written on.

    `kept` are read after the lines. Those that are `whole` go into the outline as they are.
    """
    known = set(known)
    tracer = _Tracer(compiler, effects, seen_at, known | assigned(tuple(body)))
    tracer.give_up_on(body, (assigned(tuple(body)) - known) & set(kept) | set(whole))
    trace = tracer.block(body)
    first, last = sorted(known - tracer.known), sorted(tracer.known.intersection(kept))

    def outlined(frame: Frame) -> Any:
        found = [frame[slot] for slot in first]
        if not trace(frame, found):
            found += [frame[slot] for slot in last]
        return tuple(found)

    return outlined


class _Tracer:
    def __init__(
        self,
        compiler: Compiler,
        effects: Effects,
        seen_at: Callable[[code.Ask], Iterable[int]],
        known: set[int],
    ) -> None:
        self._compiler, self._effects, self._seen_at, self.known = compiler, effects, seen_at, known

    def give_up_on(self, body: Sequence[code.Code], slots: set[int]) -> None:
        """On these, and on each slot that may be set from anything that is not known."""
        self.known -= slots
        before = -1
        while before != len(self.known):
            before = len(self.known)
            self._sift(body)

    def _sift(self, body: Sequence[code.Code]) -> None:
        for line in body:
            if isinstance(line, code.If) and self._is_known(line.condition):
                self._sift((*line.then, *line.otherwise))
            elif self._is_a_known_loop(line):
                assert isinstance(line, code.ForEach)
                self._sift(line.body)
            elif not (isinstance(line, code.Let) and self._is_known(line.value)):
                self.known -= assigned(line) - self._own_to_known_parts(line)

    def _own_to_known_parts(self, node: code.Code) -> set[int]:
        if isinstance(node, code.Expression) and self._is_known(node):
            return assigned(node)
        return {slot for each in children(node) for slot in self._own_to_known_parts(each)}

    def _is_known(self, node: code.Expression) -> bool:
        if self._effects.of(node) & (NOT_FOR_TRYING | READS) or isinstance(node, code.Effectful):
            return False
        return self.known.issuperset(free_in(node))

    def _is_a_known_loop(self, line: code.Code) -> bool:
        is_a_loop = isinstance(line, code.ForEach) and line.slot in self.known
        return is_a_loop and isinstance(line, code.ForEach) and self._is_known(line.items)

    def block(self, body: Sequence[code.Code]) -> _Trace:
        lines = [self._line(each) for each in body if not isinstance(each, code.Say)]

        def block(frame: Frame, found: list[Any]) -> bool:
            for line in lines:  # noqa: SIM110 - a generator takes twice as long
                if line(frame, found):
                    return True
            return False

        return block

    def _line(self, line: code.Code) -> _Trace:
        compiler = self._compiler
        if isinstance(line, code.Let) and line.slot in self.known:
            let = compiler.statement(line)
            return lambda frame, found: bool(let(frame))
        if isinstance(line, code.If) and self._is_known(line.condition):
            test = compiler.expression(line.condition)
            then, otherwise = self.block(line.then), self.block(line.otherwise)

            def either(frame: Frame, found: list[Any]) -> bool:
                found.append(holds := bool(test(frame)))
                return (then if holds else otherwise)(frame, found)

            return either
        if isinstance(line, code.ForEach) and self._is_a_known_loop(line):
            return self._loop(line)
        parts, leaves = list(self._parts(line)), isinstance(line, code.Give | code.Cancel)

        def told(frame: Frame, found: list[Any]) -> bool:
            found += [part(frame) for part in parts]
            return leaves

        return told

    def _loop(self, line: code.ForEach) -> _Trace:
        items_of, body, slot = (
            self._compiler.expression(line.items),
            self.block(line.body),
            line.slot,
        )
        meter = self._compiler.host.meter

        def loop(frame: Frame, found: list[Any]) -> bool:
            items = items_of(frame)
            found.append(None if items is None else len(items))
            for frame[slot] in items or ():
                meter.spend(1)
                if body(frame, found):
                    return True
            return False

        return loop

    def _parts(self, node: code.Code) -> Iterable[Run]:
        """All that a line gets from the known slots."""
        is_a_name = isinstance(node, code.Local) and node.slot in self.known
        if isinstance(node, code.Expression) and (is_a_name or self._is_known(node)):
            return [self._compiler.expression(node)] if locals_in(node) else []
        if isinstance(node, code.Say):
            return []
        parts = [part for each in children(node) for part in self._parts(each)]
        if isinstance(node, code.Ask | code.Lookup):
            slots = self._seen_at(node) if isinstance(node, code.Ask) else (0, 1)
            seen = sorted(self.known.intersection(slots))
            parts.append(lambda frame: tuple([frame[slot] for slot in seen]))
        return parts
