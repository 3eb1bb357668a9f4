"""A tally in a player's terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from attrs import asdict, frozen

from skirmishlang.analysis.simulation.batches import CaseTable
from skirmishlang.analysis.simulation.measures import Measure, measures_in
from skirmishlang.analysis.simulation.rule_parts import Used, usage_in
from skirmishlang.analysis.simulation.tally import DRAW, NOBODY, UNFINISHED, CaseTally
from skirmishlang.analysis.statistics import DOUBT, exact_interval, wilson_interval
from skirmishlang.board.board import Board


@frozen
class Share:
    """How often a battle had one result."""

    result: int
    side: str | None  # It is None for draws and for unfinished battles.
    count: int
    battles: int
    doubt: float = DOUBT  # It is less where the number of battles depended on how they went.

    @property
    def name(self) -> str:
        return self.side or ("Draws" if self.result == DRAW else "Unfinished")

    @property
    def fraction(self) -> float:
        return self.count / max(1, self.battles)

    @property
    def interval(self) -> tuple[float, float]:
        if self.doubt == DOUBT:
            return wilson_interval(self.count, self.battles)
        return exact_interval(self.count, self.battles, self.doubt)


@frozen
class UnitRecord:
    """The means for one battle."""

    side: str | None
    unit: str
    models: float
    losses: float
    kills: float


@frozen
class Example:
    # It is the typical, best or narrowest of one result, or the shortest or longest of all.
    kind: str
    seed: int
    outcome: str
    winner: str | None
    turns: int | None = None
    models_left: int | None = None


@frozen
class Summary:
    label: str
    command: str
    battles: int
    shares: tuple[Share, ...]  # Each side's wins come first, then draws, then unfinished battles.
    mean_turns: float
    lengths: dict[int, int]  # This counts the battles of each number of turns, shortest first.
    units: tuple[UnitRecord, ...]
    examples: tuple[Example, ...]
    kills_by_nobody: float
    measures: tuple[Measure, ...]
    usage: tuple[Used, ...]

    @property
    def wins(self) -> tuple[Share, ...]:
        return self.shares[:-2]

    def as_json(self) -> dict[str, object]:
        return {
            "battles": self.battles,
            "wins": {each.side: each.count for each in self.wins},
            "draws": self.shares[-2].count,
            "unfinished": self.shares[-1].count,
            "mean_turns": self.mean_turns,
            "intervals": {each.side: list(each.interval) for each in self.wins},
            "lengths": [{"turns": turns, "battles": n} for turns, n in self.lengths.items()],
            "units": [asdict(each) for each in self.units],
            "examples": [asdict(each) for each in self.examples],
            "kills_by_nobody": self.kills_by_nobody,
            "measures": [each.as_json() for each in self.measures],
            "usage": [asdict(each) for each in self.usage],
        }


def summarise(
    label: str, command: str, tally: CaseTally, table: CaseTable, doubt: float = DOUBT
) -> Summary:
    results, board = tally.results, table.battle.board
    lengths: Counter[int] = Counter()
    for (_, turns), count in tally.lengths.items():
        lengths[turns] += count
    battles = results.total()
    names: dict[int, str | None] = {
        side.index: side.name for side in board.sides if not side.neutral or results[side.index]
    }
    names |= {DRAW: None, UNFINISHED: None}
    return Summary(
        label,
        command,
        battles,
        tuple(
            Share(result, name, results[result], battles, doubt) for result, name in names.items()
        ),
        tally.turns / max(1, battles),
        dict(sorted(lengths.items())),
        tuple(_unit_records(tally, board, max(1, battles))),
        tuple(_examples(tally, names)) if battles else (),
        tally.kills[NOBODY] / max(1, battles),
        measures_in(tally, table.battle, table.measures),
        usage_in(tally, table.parts),
    )


def _unit_records(tally: CaseTally, board: Board, battles: int) -> Iterator[UnitRecord]:
    for unit in board.units:
        figures, index = sum(not model.is_marker for model in unit.roster), unit.index
        if figures or tally.kills[index]:
            yield UnitRecord(
                unit.side.name if unit.side else None,
                unit.name,
                figures - tally.absent[index] / battles,
                tally.losses[index] / battles,
                tally.kills[index] / battles,
            )


def _examples(tally: CaseTally, names: dict[int, str | None]) -> Iterator[Example]:
    def example(kind: str, seed: int, result: int, **figures: int) -> Example:
        outcome = {DRAW: "draw", UNFINISHED: "unfinished"}.get(result, "victory")
        return Example(kind, seed, outcome, names[result], **figures)

    for result, side in names.items():
        lengths = sorted((turns, n) for (each, turns), n in tally.lengths.items() if each == result)
        if lengths:
            turns = _median(lengths)
            yield example("typical", tally.seed_of_length[result, turns], result, turns=turns)
        margins = sorted(left for each, left in tally.seed_of_margin if each == result)
        if side is not None and len(margins) > 1:
            for kind, left in (("best", margins[-1]), ("narrowest", margins[0])):
                yield example(kind, tally.seed_of_margin[result, left], result, models_left=left)
    firsts = [(turns, seed, result) for (result, turns), seed in tally.seed_of_length.items()]
    longest = max(firsts, key=lambda each: (each[0], -each[1]))
    for kind, (turns, seed, result) in (("shortest", min(firsts)), ("longest", longest)):
        yield example(kind, seed, result, turns=turns)


def _median(counts: list[tuple[int, int]]) -> int:
    short_of_half = sum(count for _, count in counts) / 2
    for value, count in counts:
        short_of_half -= count
        if short_of_half <= 0:
            return value
    raise ValueError("there is no median of nothing")
