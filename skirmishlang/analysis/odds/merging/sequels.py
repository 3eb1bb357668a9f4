"""Many ways come to the same few ends of a stretch. What follows each is worked out only once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Final

from skirmishlang.analysis.odds.merging.cards import SET_ASIDE
from skirmishlang.engine.distributions import Distribution, mixture

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.merging.stretches import Course, Merger, Stance

_STEPS_FOR_A_SEQUEL: Final = 4
_FEW_ENDS: Final = 2  # With so few, to begin again for each would cost more than it saves.


class _Halfway(Exception):
    """The stretch is the search's first pick, so the search is put together from its ends."""


class _Known(Exception):
    """What follows on this way is known, and takes no luck."""


class Sequels:
    """One search, which may come to a stretch that `is_it` knows by its course and its depth.

    What follows that stretch must turn on nothing but how it ends, and on `place`.
    """

    __slots__ = ("_end", "_merger", "_pending", "_place", "is_it")

    def __init__(
        self, merger: Merger, is_it: Callable[[Course, int], bool], place: Callable[[], Hashable]
    ) -> None:
        self._merger, self.is_it, self._place = merger, is_it, place
        self._end: Stance | None = None  # The end whose sequel is being worked out.
        self._pending: tuple[Hashable, int, int] | None = None

    def spread(self, attempt: Callable[[], Hashable], steps: int, extra: int) -> Distribution:
        """What `Effort.spread` would give."""
        merger = self._merger

        def awaiting() -> Hashable:
            merger.awaited, self._pending = self, None
            try:
                result = attempt()
            except _Known as known:
                return known.args[0]  # type: ignore[no-any-return]
            finally:
                merger.awaited = None
            if self._pending and self._pending[1:] == self._luck_so_far():
                merger.sure_sequels[self._pending[0]] = result
            return result

        try:
            return merger.effort.spread(awaiting, steps, extra)
        except _Halfway as halfway:
            (ends,), parts = halfway.args, []
        place = self._key(ends.outcomes[0][0]) if ends.outcomes else None
        for end, ways in ends.outcomes:
            self._end = end
            sequel = merger.recalled((end, place), merger.effort.spread, awaiting, steps, extra)
            weights = {result: ways * weight for result, weight in sequel.outcomes}
            parts.append((weights, ends.total * sequel.total))
        merger.effort.spend(len(parts) * _STEPS_FOR_A_SEQUEL)
        return mixture(parts)

    def end_of(self, work_out: Callable[[], Distribution]) -> Stance:
        """The search has come to the stretch."""
        merger = self._merger
        if self._end:
            return self._end

        def ends() -> Distribution:
            found = work_out()
            if is_first and len(found.outcomes) > _FEW_ENDS:
                raise _Halfway(found)
            return found

        is_first = merger.chance.picks_made == 0
        end: Stance = merger.pick(ends)
        if end.situation.drawn != SET_ASIDE:
            key = end, self._place(), merger.is_any_turn or -merger.battle.state.turn
            if key in merger.sure_sequels:
                raise _Known(merger.sure_sequels[key])
            self._pending = key, *self._luck_so_far()
        return end

    def _luck_so_far(self) -> tuple[int, int]:
        return self._merger.chance.picks_made, self._merger.battle.turn_reads

    def _key(self, end: Stance) -> Any:
        """By now the cards that a rule had set aside are back."""
        is_aside = end.situation.drawn == SET_ASIDE
        return self._place(), self._merger.dealer.drawn if is_aside else None
