"""Follows a battle every way that it can go, a phase at a time, merging equal states."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from math import fsum
from typing import Any, NamedTuple

from attrs import define, field

from skirmishlang.analysis.odds.effort import EXACT_ENOUGH, Stopped, work_of_a_fraction
from skirmishlang.analysis.odds.merging.cards import Drawn, PackForgotten
from skirmishlang.analysis.odds.merging.sequels import Sequels
from skirmishlang.analysis.odds.merging.stretches import Course, Merger
from skirmishlang.battle.battle import Snapshot
from skirmishlang.categories import Category
from skirmishlang.engine.distributions import TooMuchWork

_FINISHED = 1e-11  # This is well inside what counts as exact, so that nine places are right.
_FAINT = 1e-15  # In a long battle, a position that is less likely than this is let go.
_PHASES_BEFORE_SKIMPING = 60  # a short battle is followed to its very end, and so has fractions
_WORK_FOR_A_POSITION = 8  # A position costs this much in each wave that it is part of.
_WORK_FOR_FRACTIONS = 0.25  # Exact fractions may take this share of the budget on top of it.
_ENOUGH_TO_JUDGE_BY = 20  # A forecast needs this many positions.
_PHASES_TO_COME = 6
_LONGEST_FRACTION = 3_000  # This counts bits.


class _Branch(NamedTuple):
    """One thing that can come of a state."""

    to: Any  # This is a position, or the answer if the battle was over.
    turns: int  # It is 1 if a new turn began on the way.
    probability: float
    weight: int  # The probability is exactly this, out of the total.
    total: int


@define(eq=False)
class _Position:
    """The battle between two phases, in whatever turn."""

    snapshot: Snapshot
    is_over: bool
    drawn: Drawn = field(factory=Drawn)
    # The key is the turn, or None if the turn makes no difference.
    branches: dict[int | None, list[_Branch]] = field(factory=dict)


class ChainResult(NamedTuple):
    # The key is an answer. The weights are Fractions if nothing is unresolved.
    weights: dict[Any, Any]
    unresolved: float
    stopped: bool = False


_Wave = dict[tuple[_Position, int], Any]  # the chance of being at each position, in each turn


class Chain:
    def __init__(self, merger: Merger, play: Callable[[], None], answer: Callable[[], Any]) -> None:
        """`play` plays a phase, and `answer` gives what is asked of a battle that is over."""
        battle, effort = merger.battle, merger.effort
        self._merger, self._situations = merger, merger.situations
        self.battle, self.play, self.answer, self.effort = battle, play, answer, effort
        battle.begin(0)
        battle.use_chance(effort.chance)
        self._positions: dict[tuple[Any, ...], _Position] = {}
        self._opening = _Position(battle.snapshot(merger.situations.picture()), is_over=False)
        self._last_numbered = max(battle.scenario.turns, default=0)
        self._first_unlike = 0 if battle.program.lasts else battle.max_turns
        self._loses_nothing, self._let_go, self._has_an_end = True, 0.0, False
        self._forgets_packs = True
        # What lasts until a piece's next go ends by how the phase began, and not only how it ended.
        fields = (each for own in battle.program.fields.values() for each in own)
        self._shares_sequels = not any(each.waits_for_its_go for each in fields)

    def ending(self) -> ChainResult:
        """What is left in a pack seldom matters to a later phase, so at first it is not kept."""
        try:
            return self._ending()
        except PackForgotten:
            self._forgets_packs = False
            self._positions.clear()
            self._opening.branches.clear()
            self._merger.start_afresh()
            return self._ending()

    def _ending(self) -> ChainResult:
        wave: _Wave = {(self._opening, 0): 1.0}
        answers: dict[Any, Any] = {}
        phases, stopped = 0, False
        try:
            while wave and (phases < _PHASES_BEFORE_SKIMPING or fsum(wave.values()) > _FINISHED):
                self._explore(wave)
                wave, phases = self._advance(wave, answers, exactly=False), phases + 1
                if phases >= _PHASES_BEFORE_SKIMPING and min(wave.values(), default=1) < _FAINT:
                    self._let_go += fsum(each for each in wave.values() if each < _FAINT)
                    wave = {place: chance for place, chance in wave.items() if chance >= _FAINT}
                    self._loses_nothing = False
        except TooMuchWork:
            pass
        except Stopped:
            stopped = True
        if not wave and self._loses_nothing and (fractions := self._in_fractions()):
            return ChainResult(fractions, 0.0)
        # What is still being fought can be too little to show beside 1.
        unresolved = max(1.0 - fsum(answers.values()), fsum(wave.values()), self._let_go)
        if unresolved >= EXACT_ENOUGH and not stopped:
            raise TooMuchWork
        return ChainResult(answers, unresolved, stopped)

    def _in_fractions(self) -> dict[Any, Fraction] | None:
        """The same sums again, over branches that are all known by now."""
        wave: _Wave = {(self._opening, 0): Fraction(1)}
        answers: dict[Any, Any] = {}
        left = self.effort.budget * _WORK_FOR_FRACTIONS
        while wave:
            longest = max(each.denominator for each in (*wave.values(), *answers.values()))
            left -= self._work_of(wave) * work_of_a_fraction(longest)
            if left < 0 or longest.bit_length() > _LONGEST_FRACTION:
                return None
            wave = self._advance(wave, answers, exactly=True)
        return answers

    def _explore(self, wave: _Wave) -> None:
        unknown = [(position, turn) for position, turn in wave if not self._known(position, turn)]
        since, seen = self.effort.spent, len(self._positions)
        for done, (position, turn) in enumerate(unknown, 1):
            if self._known(position, turn) is None:
                self._branch(position, turn)
                to_do = len(unknown)
                if (
                    done >= _ENOUGH_TO_JUDGE_BY
                    and not self._has_an_end
                    and self._is_like_others(turn)
                ):
                    # With no end in sight, each new position will be followed for some phases yet.
                    to_do += (len(self._positions) - seen) * _PHASES_TO_COME
                self.effort.forecast(since, done / to_do)
        self.effort.spend(0)

    def _work_of(self, wave: _Wave) -> int:
        return sum(len(self._known(*place) or ()) for place in wave)

    def _advance(self, wave: _Wave, answers: dict[Any, Any], exactly: bool) -> _Wave:
        later: _Wave = {}
        work = _WORK_FOR_A_POSITION * (1 + len(wave))
        for (position, turn), chance in wave.items():
            branches = self._known(position, turn) or ()
            work += len(branches)
            where, is_over = (answers, True) if position.is_over else (later, False)
            for to, turns, probability, weight, total in branches:
                key = to if is_over else (to, turn + turns)
                share = Fraction(weight, total) if exactly else probability
                where[key] = where.get(key, 0) + chance * share
        self.effort.spent += 0 if exactly else work
        return later

    def _known(self, position: _Position, turn: int) -> list[_Branch] | None:
        branches = position.branches
        if None in branches and self._last_numbered < turn < self._first_unlike:
            return branches[None]
        return branches.get(turn)

    def _is_like_others(self, turn: int) -> bool:
        """Whether neither the orders nor a limit single out this turn."""
        return self._last_numbered < turn < self._first_unlike

    def _branch(self, position: _Position, turn: int) -> None:
        battle, merger = self.battle, self._merger
        turn_reads, merger.is_any_turn = battle.turn_reads, self._is_like_others(turn)

        def attempt() -> tuple[Any, int]:
            self._situations.restore(position.snapshot, turn, position.drawn)
            if not position.is_over:
                self.play()
            reached = self.answer() if position.is_over else self._position()
            return reached, battle.state.turn - turn

        def place() -> Hashable:
            return battle.snapshot(position.snapshot.picture)[1:4], battle.state.turn - turn

        search, steps = Sequels(merger, self._is_the_phase, place), position.snapshot.meter.steps
        outcomes, total = search.spread(attempt, steps, self.effort.work_for_a_way)
        self.effort.spend(len(outcomes) * work_of_a_fraction(total))
        if missing := total - sum(weight for _, weight in outcomes):
            self._loses_nothing, self._let_go = (
                False,
                max(self._let_go, min(missing / total, _FAINT)),
            )
        any_turn = battle.turn_reads == turn_reads and self._is_like_others(turn)
        position.branches[None if any_turn else turn] = [
            _Branch(to, turns, weight / total, weight, total) for (to, turns), weight in outcomes
        ]

    def _is_the_phase(self, course: Course, depth: int) -> bool:
        routine = self._merger.wholes.get(course)
        is_a_phase = routine is not None and routine.category == Category.PHASE
        return is_a_phase and depth == 1 and self._shares_sequels and not self.battle.ending

    def _position(self) -> _Position:
        battle = self.battle
        if not battle.program.reads_travel:
            for model in battle.board.models:
                if model.travelled:
                    model.travelled = 0.0
                    battle.board.version += 1
        picture, is_over = self._situations.picture(), battle.state.outcome is not None
        drawn, _ = self._situations.dealer.drawn.renumbered(0, [])
        drawn = drawn.without_deals() if self._forgets_packs else drawn
        self._has_an_end |= is_over
        snapshot = battle.snapshot(picture)
        key = (id(picture), drawn, *(() if is_over else snapshot[1:4]))
        if (found := self._positions.get(key)) is None:
            found = self._positions[key] = _Position(snapshot, is_over, drawn)
        return found
