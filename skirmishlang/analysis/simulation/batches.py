"""Plays a batch of seeds. This is all that a worker does, here or on another machine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from time import perf_counter

from attrs import evolve, frozen

from skirmishlang.analysis.simulation.casualties import Casualties
from skirmishlang.analysis.simulation.line_ups import LineUp, Venue, skip_practice
from skirmishlang.analysis.simulation.measures import measure_in, measured
from skirmishlang.analysis.simulation.rule_parts import PartCounter, parts_of
from skirmishlang.analysis.simulation.tally import (
    DRAW,
    UNFINISHED,
    BattleEnding,
    CaseTally,
    Findings,
    Incident,
    Measured,
)
from skirmishlang.board.pieces import Status
from skirmishlang.bots.random_bot import RandomBot
from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, our_fault, whole_file
from skirmishlang.layers.sources import SourceSet
from skirmishlang.limits import Limits, deep_stack
from skirmishlang.loading import Game, load_sources


@frozen
class Batch:
    """Each of these seeds is to be played in each of these cases."""

    cases: tuple[int, ...]
    seeds: range
    line_up: LineUp | None = None  # These forces take the place of the scenario's.
    stays_whole: bool = False  # To get ready for it costs too much for two workers to do so.

    def split(self, count: int) -> tuple[Batch, list[Batch]]:
        """So many seeds, and the rest if there are more."""
        rest = [evolve(self, seeds=self.seeds[count:])] if self.seeds[count:] else []
        return evolve(self, seeds=self.seeds[:count]), rest


@frozen
class Briefing:
    """All that a worker needs to lay out the same tables. It reads no file of the user's."""

    # Each case has its texts and its settings.
    cases: tuple[tuple[SourceSet, tuple[str, ...]], ...]
    bots: Mapping[str, str]
    max_turns: int
    limits: Limits
    measures: tuple[str, ...] = ()

    def lay_out(self) -> CaseTables:
        games = [load_sources(sources, settings, self.limits) for sources, settings in self.cases]
        return CaseTables(games, self)


class CaseTable:
    """One game, laid out once and used for every battle."""

    def __init__(self, game: Game, terms: Briefing) -> None:
        self.measures = [measure_in(game, each) for each in terms.measures]
        self.parts, self.bots = parts_of(game.checked), terms.bots
        self._counter = PartCounter(self.parts)
        battle = self.battle = game.battle(
            terms.bots, terms.max_turns, checks_expectations=False, usage=self._counter.usage
        )
        self._casualties = Casualties(battle)
        self._has_whims = any(isinstance(each, RandomBot) for each in battle.players)
        self._values: list[Measured] = []
        self._is_ready = False

    def fight(self, seed: int) -> BattleEnding:
        battle, state = self.battle, self.battle.state
        if not self._is_ready:
            self._get_ready()
        self._counter.begin()
        self._casualties.fight(seed)
        self._values = self._measured() if self.measures else []
        dice = battle.chance_source.position - self._casualties.first_die + self._has_whims
        fallen = tuple(self._casualties.fallen)
        if winner := state.winner:
            return BattleEnding(winner.index, state.turn, len(winner.models), dice, fallen)
        result = DRAW if state.outcome == "draw" else UNFINISHED
        return BattleEnding(result, state.turn, 0, dice, fallen)

    def _get_ready(self) -> None:
        """The board remembers each model's going and height. No one battle is to count those."""
        board = self.battle.board
        self.battle.begin(0)
        with deep_stack():
            for model in board.models:
                self.battle.meter.steps = 0
                board.going(model)
            if board.relief is not None:
                for viewer in (None, *board.models):
                    board.relief.eye_level(viewer)
        self._counter.keep_for_every_battle()
        self._is_ready = True

    def _measured(self) -> list[Measured]:
        battle, values = self.battle, []
        with deep_stack(), self._counter.usage.paused():
            for formula in self.measures:
                try:
                    values.append(measured(battle, formula))
                except Fault as fault:
                    raise fault.at(formula.span) from None
        return values

    def add_to(self, tally: CaseTally) -> None:
        """Count the details of the last battle."""
        tally.losses.update(self._casualties.fallen)
        tally.kills.update(self._casualties.killers)
        tally.absent.update(self._casualties.absent)
        tally.measured.update(enumerate(self._values))
        self._counter.add_to(tally)

    def add_turnout_to(self, tally: CaseTally) -> None:
        """A model that has never been set down still has the corner for its position."""
        figures = [each for each in self.battle.board.models if not each.is_marker]
        tally.figures += len(figures)
        tally.benched += sum(it.status is Status.RESERVE and not (it.x or it.y) for it in figures)


class CaseTables:
    def __init__(self, games: Sequence[Game], terms: Briefing) -> None:
        self._games, self._terms = games, terms
        self.tables = [CaseTable(game, terms) for game in games]
        self._lined_up: dict[LineUp, CaseTable] = {}

    @cached_property
    def venue(self) -> Venue:
        return Venue(self._games[0])

    def table_for(self, line_up: LineUp) -> CaseTable:
        if line_up not in self._lined_up:
            self._lined_up = {line_up: self.table_of(self.venue.game_for(line_up))}
        return self._lined_up[line_up]

    def table_of(self, lined_up: Game) -> CaseTable:
        bots = {side: bot for side, bot in self._terms.bots.items() if self.venue.has_side(side)}
        table = CaseTable(lined_up, evolve(self._terms, bots=bots))
        skip_practice(table.battle)
        return table

    def play(self, batch: Batch | range) -> Findings:
        """Bare seeds are played in every case."""
        if isinstance(batch, range):
            batch = Batch(tuple(range(len(self.tables))), batch)
        began, line_up = perf_counter(), batch.line_up
        tallies = tuple(CaseTally() for _ in batch.cases)
        warnings: dict[tuple[str, int], Incident] = {}
        for played, seed in enumerate(batch.seeds):
            fought: list[tuple[CaseTable, BattleEnding]] = []
            for case in batch.cases:
                try:
                    table = self.table_for(line_up) if line_up else self.tables[case]
                    fought.append((table, table.fight(seed)))
                except Exception as failure:
                    found = _diagnostics_of(failure)
                    faults = tuple(Incident(case, seed, it, str(line_up or "")) for it in found)
                    return Findings(tallies, played, warnings, faults)
                for remark in table.battle.remarks:
                    line = remark.span.source.name, remark.span.line
                    warnings.setdefault(line, Incident(case, seed, remark, str(line_up or "")))
                table.battle.remarks.clear()
            for tally, (table, ending) in zip(tallies, fought, strict=True):
                tally.count(seed, ending, fought[0][1])
                table.add_to(tally)
                if line_up:
                    table.add_turnout_to(tally)
        return Findings(tallies, len(batch.seeds), warnings, seconds=perf_counter() - began)


def _diagnostics_of(failure: Exception) -> tuple[Diagnostic, ...]:
    if isinstance(failure, SkirmishError):
        return failure.diagnostics
    return our_fault(failure).at(whole_file("skirmishlang")).diagnostics
