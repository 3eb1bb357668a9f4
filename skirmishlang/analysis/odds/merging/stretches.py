"""Follows a stretch of a rule every way at once, a step at a time, merging equal ways between."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from math import gcd, lcm
from typing import Any, Final, NamedTuple

from skirmishlang.analysis.odds.effort import Effort
from skirmishlang.analysis.odds.merging.sequels import Sequels
from skirmishlang.analysis.odds.merging.situations import Bearings, RuleSituation, SituationBook
from skirmishlang.board.places import Place
from skirmishlang.engine.distributions import Distribution, TooMuchWork, mixture
from skirmishlang.engine.referee import BattleOver
from skirmishlang.interpreter.closures import Frame
from skirmishlang.program.code import Routine

# A rule can go on for ever, by a loop or by calling itself. It is let go once it has gone on for
# so long and is so unlikely. What is let go is never counted as anything, so it shows as missing.
_LONG_LOOP: Final = 12
_DEEP_CALL: Final = 120  # A rule that calls itself just as it was called need not go so deep.
_UNLIKELY: Final = 10**16  # to one
_MOST_ROUNDS: Final = 20_000
_AS_GOOD: Final = 1_000  # What was let go at one chance may be let go at so many times that.
_STEPS_FOR_A_WAY: Final = 12
_STEPS_FOR_A_STANCE: Final = 10  # It is kept, so it costs memory too.
_BITS_IN_A_STEP: Final = 1_000

_NOTHING: Final = Distribution((), 1)
FINISHED: Final[Any] = ("finished",)  # A step gives this to end its stretch, and not its rule.


class Stance:
    """One way that things can stand at a point in a rule. It stands for all that are alike."""

    __slots__ = ("frame", "has_changed", "held", "leaving", "point", "situation")

    def __init__(
        self,
        point: Juncture,
        situation: RuleSituation,
        frame: Frame,
        leaving: Any,
        has_changed: bool,
        held: int,
    ) -> None:
        self.point, self.situation, self.frame = point, situation, frame
        self.leaving = leaving  # What a statement gives, or else the end of the battle.
        self.has_changed = has_changed  # Whether the victory rules must be run again.
        self.held = held  # So many cards were drawn before the stretch, and others may hold them.


class Juncture:
    """A point in a rule."""

    def __init__(
        self,
        slots: Sequence[int],
        summary: Callable[[Frame, Any], Hashable],
        outline: Callable[[Frame], Hashable] | None = None,
    ) -> None:
        """`summary` is of the frame and what is given. Ways are alike if it or `outline` is."""
        self.slots, self.summary, self.outline = slots, summary, outline
        self.stances: dict[Hashable, Stance] = {}


_THE_END: Final = Juncture((), lambda frame, over: (over.outcome, over.winner))


class Tail(NamedTuple):
    """A stretch in a leg, after which the leg goes only by how that ended, and by some slots."""

    is_it: Callable[[Course, int], bool]  # It is told how many calls deeper than the leg it is.
    slots: Sequence[int] = ()


class Leg:
    """A step of a stretch: something that is simply run, once for each way that it can go."""

    def __init__(
        self, run: Callable[[Frame, Any], Any], after: Juncture, leaving: Juncture | None = None
    ) -> None:
        """`run` takes the frame and the item of a round. It gives what a statement does."""
        self.run, self.after, self.leaving = run, after, leaving or after
        self.finished = after
        self.is_quiet = False  # Whether it is sure to leave the situation as it is.
        self.tail: Tail | None = None

    def point_for(self, leaving: Any) -> Juncture:
        return (
            self.after
            if leaving is None
            else self.finished
            if leaving is FINISHED
            else self.leaving
        )


class RoundsLeft(NamedTuple):
    """What is left of a loop whose length is known."""

    left: int
    items: Hashable = None


class Onward(NamedTuple):
    leg: Leg
    item: Any
    rest: Hashable  # What is left to do afterwards.
    ways: int = 1  # The moves that are open share the chance by these.


# Gives the moves that are open with something left to do. With none, the stretch is over.
Course = Callable[[Any], Sequence[Onward]]


class Merger:
    def __init__(self, effort: Effort) -> None:
        self.effort, self.battle, self.chance = effort, effort.battle, effort.chance
        self.situations = SituationBook(effort)
        self.dealer = self.situations.dealer
        self.is_any_turn = False  # Whether the turn matters only to those who ask for it.
        self.wholes: dict[Course, Routine] = {}  # The courses that are all of their routine.
        self.awaited: Sequels | None = None
        self.sure_sequels: dict[Hashable, Hashable] = {}
        self._tables: dict[Hashable, tuple[Distribution, float]] = {}
        self._reach = 1.0  # The chance of coming to the search that is under way.
        self._cuts = 0
        self._unchanged: int | None = None  # In an action, the count of changes with none made yet.
        self._begun: set[Hashable] = set()

    def start_afresh(self) -> None:
        self._tables.clear()
        self.sure_sequels.clear()

    def has_the_dice(self) -> bool:
        battle = self.battle
        return battle.chance_source is self.chance and not (
            battle.script and battle.script.gives_luck
        )

    def can_merge(self) -> bool:
        """Whether all that the battle now holds is in a situation."""
        battle = self.battle
        if battle.viewer or battle.is_judging or battle.rechecks or battle.moves is not None:
            return False
        return self.has_the_dice() and not isinstance(battle.legal_place, Place)

    def can_merge_cards(self) -> bool:
        """For a stretch that takes no luck, unless it looks at cards that are face down."""
        return bool(self.dealer.drawn.deals) and not self.dealer.is_trying and self.can_merge()

    def go_through(self, frame: Frame, start: Juncture, course: Course, rest: Hashable) -> Any:
        """Go on as if a stretch had been run on the frame, and give what its last step did."""
        bearings = self.situations.bearings()
        awaited, self.awaited = self.awaited, None
        work_out = partial(self.ends, frame, start, course, rest, bearings)
        if awaited and awaited.is_it(course, bearings.depth):
            end = awaited.end_of(work_out)
        else:
            end = self.pick(work_out)
        self.situations.go_to(end.situation, bearings, end.has_changed)
        return self.arrive(frame, end)

    def arrive(self, frame: Frame, end: Stance) -> Any:
        if end.point is _THE_END:
            raise BattleOver(end.leaving.outcome, end.leaving.winner)
        for slot in end.point.slots:
            frame[slot] = end.frame[slot]
        return None if end.leaving is FINISHED else end.leaving

    def pick(self, work_out: Callable[[], Distribution]) -> Any:
        return self.chance.pick_from(lambda: self._within_reach(work_out))

    def _within_reach(self, work_out: Callable[[], Distribution]) -> Distribution:
        outer, self.awaited = self._reach, None
        self._reach *= self.chance.probability
        try:
            if not self.battle.narrates:
                return work_out()
            with self.battle.silently():
                return work_out()
        finally:
            self._reach = outer

    def ends(
        self, frame: Frame, start: Juncture, course: Course, rest: Hashable, bearings: Bearings
    ) -> Distribution:
        # Once an action has changed something, it is all one whether this stretch does too.
        has_changed = self._unchanged not in (None, bearings.changes)
        first = self._stance(start, frame, None, has_changed, self.dealer.drawn.next_number)
        return self.recalled((first, course, rest), self._spread, first, course, rest, bearings)

    def recalled(
        self, key: Hashable, work_out: Callable[..., Distribution], *given: Any
    ) -> Distribution:
        """It is worked out once, or once for each turn if the turn is asked for."""
        battle, tables = self.battle, self._tables
        found = tables.get(key) if self.is_any_turn else None
        if found and found[1] == 1.0:
            return found[0]
        if found is None and (found := tables.get((key, battle.state.turn))):
            battle.read_turn()
        if found and found[1] >= self._reach:
            self._cuts += found[1] < 1.0
            return found[0]
        if self._reach * _UNLIKELY < 1 and (key in self._begun or battle.meter.depth >= _DEEP_CALL):
            self._cuts += 1
            return _NOTHING
        cuts, turn_reads, is_outermost = self._cuts, battle.turn_reads, key not in self._begun
        self._begun.add(key)
        try:
            table = work_out(*given)
        finally:
            if is_outermost:
                self._begun.remove(key)
        if self._cuts != cuts:
            least = table.total // _UNLIKELY
            table = Distribution(tuple([it for it in table.outcomes if it[1] > least]), table.total)
        is_dated = battle.turn_reads != turn_reads or not self.is_any_turn
        good_for = 1.0 if self._cuts == cuts else min(0.5, self._reach * _AS_GOOD)
        good_for = max(good_for, self._reach)
        tables[(key, battle.state.turn) if is_dated else key] = table, good_for
        return table

    def _stance(
        self, point: Juncture, frame: Frame, leaving: Any, has_changed: bool, held: int
    ) -> Stance:
        drawn = self.dealer.drawn
        if drawn.deals:
            drawn, (leaving, *values) = drawn.renumbered(
                held, [leaving, *[frame[slot] for slot in point.slots]]
            )
            self.effort.spend(4 * sum(len(deal.known) for deal in drawn.deals))
            frame = frame.copy()
            for slot, value in zip(point.slots, values, strict=True):
                frame[slot] = value
        return self._stance_in(self.situations.now(drawn), point, frame, leaving, has_changed, held)

    def _stance_in(
        self,
        situation: RuleSituation,
        point: Juncture,
        frame: Frame,
        leaving: Any,
        has_changed: bool,
        held: int,
    ) -> Stance:
        battle = self.battle
        turn_reads = battle.turn_reads
        summary = point.summary(frame, leaving)
        key = situation, has_changed, held, turn_reads != battle.turn_reads and battle.state.turn
        if (found := point.stances.get((key, summary))) is None:
            self.effort.spend(_STEPS_FOR_A_STANCE + len(frame) // 4)
            live: Frame = [None] * len(frame)
            for slot in point.slots:
                live[slot] = frame[slot]
            found = Stance(point, situation, live, leaving, has_changed, held)
            if point.outline:
                found = point.stances.setdefault((key, None, point.outline(live.copy())), found)
            point.stances[key, summary] = found
        return found

    def _walk(self, leg: Leg, start: Stance, item: Any, bearings: Bearings) -> Distribution:
        outer, self._unchanged = self._unchanged, bearings.changes if bearings.actions else None
        try:
            return self._ways_of(leg, start, item, bearings)
        finally:
            self._unchanged = outer

    def _ways_of(self, leg: Leg, start: Stance, item: Any, bearings: Bearings) -> Distribution:
        battle, go_to, run = self.battle, self.situations.go_to, leg.run

        def has_changed() -> bool:
            """Only the end of an action asks."""
            return bearings.actions > 0 and battle.changes != bearings.changes

        def attempt() -> Stance:
            go_to(start.situation, bearings, start.has_changed)
            frame = start.frame.copy()
            try:
                leaving = run(frame, item)
            except BattleOver as over:
                del battle.under_way[bearings.actions :]
                return self._stance(_THE_END, [], over.with_traceback(None), True, start.held)
            return self._stance(leg.point_for(leaving), frame, leaving, has_changed(), start.held)

        def quietly() -> Stance:
            battle.meter.steps, battle.meter.depth = bearings.steps, bearings.depth
            frame = start.frame.copy()
            point = leg.point_for(leaving := run(frame, item))
            return self._stance_in(
                start.situation, point, frame, leaving, start.has_changed, start.held
            )

        if leg.is_quiet and not start.situation.drawn.deals:
            go_to(start.situation, bearings, start.has_changed)
            return self.effort.spread(quietly, bearings.steps, _STEPS_FOR_A_WAY)
        if (tail := leg.tail) is None:
            return self.effort.spread(attempt, bearings.steps, _STEPS_FOR_A_WAY)

        def is_it(course: Course, depth: int) -> bool:
            return tail.is_it(course, depth - bearings.depth)

        def place() -> Hashable:
            values = [start.frame[slot] for slot in tail.slots]
            return leg, start.held, has_changed(), *values

        return Sequels(self, is_it, place).spread(attempt, bearings.steps, _STEPS_FOR_A_WAY)

    def _spread(self, first: Stance, course: Course, rest: Any, bearings: Bearings) -> Distribution:
        rounds = 0
        while first.leaving is None and len(moves := course(rest)) == 1:  # There is one way so far.
            leg, item, later, _ = moves[0]
            table = self.recalled((leg, first, item), self._walk, leg, first, item, bearings)
            if not course(later) or all(each.leaving is not None for each, _ in table.outcomes):
                return table
            if table.total > 1 or not table.outcomes or rounds > _MOST_ROUNDS:
                break
            first, rest, rounds = table.outcomes[0][0], later, rounds + 1
            self.effort.spend(2)
        wave: dict[tuple[Stance, Any], int] = {(first, rest): 1}
        ended: dict[Stance, int] = {}
        total, reach = 1, self._reach
        pace = self.effort.pace(rest.left if isinstance(rest, RoundsLeft) else 0)
        while wave:
            parts = list(self._advance(wave, ended, total, course, bearings))
            self._reach = reach
            scale = lcm(*{among for _, among, _, _ in parts})
            work, total, wave = len(ended), total * scale, {}
            for weight, among, rest, table in parts:
                weight *= scale // among
                work += len(table.outcomes)
                for stance, ways in table.outcomes:
                    key = stance, rest
                    wave[key] = wave.get(key, 0) + weight * ways
            self.effort.spend(work * (1 + total.bit_length() // _BITS_IN_A_STEP))
            rounds += 1
            next(pace, None)
            is_endless = rounds >= _LONG_LOOP and rest is None
            ended = {each: weight * scale for each, weight in ended.items()}
            if is_endless or sum(wave.values()) + sum(ended.values()) < total:
                least = total // _UNLIKELY
                wave = {key: weight for key, weight in wave.items() if weight > least}
            if rounds > _MOST_ROUNDS:
                raise TooMuchWork
            if (common := gcd(total, *wave.values(), *ended.values())) > 1:
                total //= common
                wave = {key: weight // common for key, weight in wave.items()}
                ended = {each: weight // common for each, weight in ended.items()}
        return mixture([(ended, total)])

    def _advance(
        self,
        wave: dict[tuple[Stance, Any], int],
        ended: dict[Stance, int],
        total: int,
        course: Course,
        bearings: Bearings,
    ) -> Iterable[tuple[int, int, Any, Distribution]]:
        """For each move: its weight, what that is out of, what is left, and its outcomes."""
        reach, pace = self._reach, self.effort.pace(len(wave))
        for (stance, rest), weight in wave.items():
            moves = course(rest) if stance.leaving is None else ()
            if not moves:
                ended[stance] = ended.get(stance, 0) + weight
            among = sum([each.ways for each in moves])
            for leg, item, later, ways in moves:
                self._reach = reach * (weight / total)
                table = self.recalled((leg, stance, item), self._walk, leg, stance, item, bearings)
                yield weight * ways, among * table.total, later, table
            next(pace)
