"""Makes the points of a rule at which ways are merged, from what is live at each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from skirmishlang.analysis.odds.merging.liveness import Live, Liveness
from skirmishlang.analysis.odds.merging.outline import outline
from skirmishlang.analysis.odds.merging.stretches import FINISHED, Juncture
from skirmishlang.analysis.odds.merging.uses import (
    EVERYTHING,
    IDENTITY,
    CannotTell,
    ItemStage,
    Summary,
    Uses,
    summary,
)
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.interpreter.closures import Frame, Run
from skirmishlang.interpreter.compiler import Compiler
from skirmishlang.program import code

FAILED = object()
Binder = Callable[[Frame], Summary]


def can_be_merged(*lives: Live) -> bool:
    return not any(uses & IDENTITY for live in lives for uses in live.values())


class Junctures:
    def __init__(self, compiler: Compiler, liveness: Liveness) -> None:
        self._compiler, self._liveness, self._meter = compiler, liveness, compiler.host.meter
        self._stages: dict[ItemStage, Binder] = {}

    def tried(self, run: Run, frame: Frame) -> Any:
        """What something that only looks gives, before the rules have come to it. Or FAILED."""
        depth = self._meter.depth
        try:
            return run(frame)
        except (SkirmishError, Fault):
            self._meter.depth = depth
            return FAILED

    def at(self, live: Live, given: Uses = EVERYTHING, outlined: Run | None = None) -> Juncture:
        """`given` is the use of the value that a way gives there."""
        plain = [slot for slot, uses in live.items() if uses >= EVERYTHING]
        lists = [(slot, self.binder(uses)) for slot, uses in live.items() if slot not in plain]
        of_value = None if given >= EVERYTHING else self.binder(given)

        def summarised(frame: Frame, leaving: Any) -> Hashable:
            key = [frame[slot] for slot in plain]
            for slot, bound in lists:
                key.append(bound(frame)(frame[slot]))
            if of_value and leaving and leaving is not FINISHED:
                return tuple(key), None, of_value(frame)(leaving[0])
            return tuple(key), leaving

        def in_outline(frame: Frame) -> Hashable:
            assert outlined
            found: Hashable = self.tried(outlined, frame)
            return object() if found is FAILED else found

        return Juncture(tuple(live), summarised, in_outline if outlined else None)

    def ahead_of(self, lines: Sequence[code.Code]) -> Run:
        """The outline of the last lines of a block."""
        found = self._liveness
        whole = found.deferred_slots[lines[0]].union(*[found.on_leaving[it][0] for it in lines])
        known, kept = found.before[lines[0]], found.after[lines[-1]]
        return outline(self._compiler, found.effects, found.seen_at, lines, known, kept, whole)

    def binder(self, uses: Uses) -> Binder:
        """What gives, for a frame, the summary of a list that has these uses."""
        meter = self._meter

        def bound(frame: Frame) -> Summary:
            summarised = summary(uses, lambda stage: self.stage(stage)(frame))

            def charged(items: Any) -> Hashable:
                meter.steps += len(uses) * (1 + len(items) // 8) if type(items) is tuple else 0
                return summarised(items)

            return charged

        if any(
            stage.given or stage.reads for use in uses for stage in (*use.stages, use.few) if stage
        ):
            return bound
        ready = bound([])
        return lambda frame: ready

    def stage(self, stage: ItemStage) -> Binder:
        if stage not in self._stages:
            self._stages[stage] = self._binder_of(stage)
        return self._stages[stage]

    def _binder_of(self, stage: ItemStage) -> Binder:
        compiler, found, of = self._compiler, self._liveness, stage.of
        sources = [(slot, compiler.expression(each)) for slot, each in stage.given]
        if isinstance(of, code.ForEach):
            known, kept = [of.slot, *dict(sources)], found.between_rounds[of]
            run = outline(compiler, found.effects, found.seen_at, of.body, known, kept)
        else:
            run = compiler.expression(of)
        size = 2 + max(stage.slot, *[getattr(each, "slot", 0) for each in code.walk(of)])
        results: dict[tuple[Any, ...], dict[Any, Any]] = {}

        def bound(outer: Frame) -> Summary:
            values = tuple([self.tried(source, outer.copy()) for _, source in sources])
            known = {} if stage.reads else results.setdefault(values, {})

            def of_item(item: Any) -> Any:
                if item not in known:
                    frame: Frame = [None] * size
                    for (slot, _), value in zip(sources, values, strict=True):
                        frame[slot] = value
                    frame[stage.slot] = item
                    known[item] = FAILED if FAILED in values else self.tried(run, frame)
                if (result := known[item]) is FAILED:
                    raise CannotTell
                return result

            return of_item

        return bound
