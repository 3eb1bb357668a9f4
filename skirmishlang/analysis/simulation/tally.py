"""What is kept of any number of battles. It does not grow with their number."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from attrs import define, field, frozen

from skirmishlang.diagnostics import Diagnostic

# A battle's result is the index of the side that won, or one of these.
DRAW, UNFINISHED = -1, -2
NOBODY = -1  # It stands for a unit, and has the kills that no enemy made.
Measured = float | str  # An amount, or any other value in words.


class BattleEnding(NamedTuple):
    result: int
    turns: int
    left: int  # The winner has this many models left.
    dice: int  # So many dice and cards were left to chance.
    fallen: tuple[int, ...]  # The unit of each loss, in order.


@define
class CaseTally:
    """The battles of one case. Units go by their index."""

    # The key is a result and a number of turns.
    lengths: Counter[tuple[int, int]] = field(factory=Counter)
    losses: Counter[int] = field(factory=Counter)
    kills: Counter[int] = field(factory=Counter)
    absent: Counter[int] = field(factory=Counter)  # models that a unit of random size went without
    # The first seed for each result and number of turns, and for each winner and models left.
    seed_of_length: dict[tuple[int, int], int] = field(factory=dict)
    seed_of_margin: dict[tuple[int, int], int] = field(factory=dict)
    # Against the first case on the same seed: the two results, and the squared gaps in length.
    pairs: Counter[tuple[int, int]] = field(factory=Counter)
    squared_gaps: int = 0
    unlike_first: int = 0  # The battles that went in any way otherwise than in the first case.
    with_luck: int = 0  # The battles in which anything was left to chance.
    benched: int = 0  # Of the figures of all the battles, so many were never set down.
    figures: int = 0
    # The key is the number of a part of the rules, and the answer if it is a choice.
    uses: Counter[tuple[int, str]] = field(factory=Counter)
    measured: Counter[tuple[int, Measured]] = field(factory=Counter)  # by the measure's number

    def count(self, seed: int, ending: BattleEnding, in_first_case: BattleEnding) -> None:
        result, turns, left = ending[:3]
        self.lengths[result, turns] += 1
        self.seed_of_length.setdefault((result, turns), seed)
        self.seed_of_margin.setdefault((result, left), seed)
        self.pairs[in_first_case.result, result] += 1
        self.squared_gaps += (turns - in_first_case.turns) ** 2
        self.unlike_first += ending != in_first_case
        self.with_luck += ending.dice > 0

    def __add__(self, later: CaseTally) -> CaseTally:
        return CaseTally(
            self.lengths + later.lengths,
            self.losses + later.losses,
            self.kills + later.kills,
            self.absent + later.absent,
            later.seed_of_length | self.seed_of_length,
            later.seed_of_margin | self.seed_of_margin,
            self.pairs + later.pairs,
            self.squared_gaps + later.squared_gaps,
            self.unlike_first + later.unlike_first,
            self.with_luck + later.with_luck,
            self.benched + later.benched,
            self.figures + later.figures,
            self.uses + later.uses,
            self.measured + later.measured,
        )

    @property
    def results(self) -> Counter[int]:
        results: Counter[int] = Counter()
        for (result, _), count in self.lengths.items():
            results[result] += count
        return results

    def moves(self, result: int) -> tuple[int, int]:
        """On how many seeds a result was gained, and on how many lost, against the first case."""
        gained = sum(n for (was, now), n in self.pairs.items() if was != now == result)
        return gained, sum(n for (was, now), n in self.pairs.items() if now != was == result)

    @property
    def turns(self) -> int:
        return sum(turns * count for (_, turns), count in self.lengths.items())


@frozen
class Incident:
    """A fault or a warning, and the first battle that met it."""

    case: int
    seed: int
    diagnostic: Diagnostic
    forces: str = ""  # These fought, if they were not the scenario's own.


@frozen
class Findings:
    """A run of seeds, each played in some cases. A fault ends it."""

    tallies: tuple[CaseTally, ...]
    battles: int = 0
    warnings: dict[tuple[str, int], Incident] = field(factory=dict)  # The key is a file and a line.
    faults: tuple[Incident, ...] = ()
    seconds: float = field(default=0.0, eq=False)  # It took this long.
