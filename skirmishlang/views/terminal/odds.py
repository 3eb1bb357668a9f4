"""Odds, drawn as bars."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from math import fsum
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from skirmishlang.analysis.odds.result import Odds, Outcome
from skirmishlang.analysis.statistics import wilson_interval
from skirmishlang.engine.display import show
from skirmishlang.engine.state import State
from skirmishlang.names import counted, percent
from skirmishlang.views.terminal.console import plain, safe

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.order import OrderOdds

_MOST_ROWS = 32
_FAINT_TAIL = 0.00005  # a run of values that together show as 0.00% takes one row
_LONGEST_FRACTION = 15
_WIDEST_LABEL, _WIDEST_BAR, _NARROWEST_BAR = 30, 40, 6
_EIGHTHS = " ▏▎▍▌▋▊▉"


class OddsLine(NamedTuple):
    label: str
    cells: list[str]  # There is one cell for each heading.
    probability: float


class OddsTable(NamedTuple):
    """All the words and figures of some odds, for a terminal or a page to lay out."""

    headings: list[str]
    rows: list[OddsLine]
    mean: str  # It is empty if the values have no mean.
    notes: list[str]
    is_numeric: bool = False


class OddsAnswer(NamedTuple):
    """All that is said in answer to one question."""

    title: str
    tables: list[tuple[str, OddsTable]]  # Each has a heading, unless the title will do.
    sentences: list[str]
    notes: list[str]  # These say how sure it is.


class _Row(NamedTuple):
    label: str
    outcomes: Sequence[Outcome]

    @property
    def probability(self) -> float:
        return fsum(each.probability for each in self.outcomes)


def of_a_value(odds: Odds, title: str, state: State | None = None) -> OddsAnswer:
    return OddsAnswer(title, [("", odds_table(odds, state))], [], _notes(odds))


def of_an_order(
    found: OrderOdds, title: str = "", of: str | None = None, state: State | None = None
) -> OddsAnswer:
    """With `of`, the odds are those of the value that was asked for. Otherwise they are of harm."""
    odds, notes = found.odds, [*_notes(found.odds), *found.notes]
    if of:
        return OddsAnswer(title, [(of, odds_table(found.value(), state))], [], notes)
    tables = []
    for number, name in enumerate(found.sides):
        losses, wounds = found.losses(number), found.wounds(number)
        if any(each.value for each in losses.outcomes):
            tables.append((f"Models that {name} would lose", odds_table(losses)))
        differ = any(o.value.wounds[number] != o.value.losses[number] for o in odds.outcomes)
        if differ and any(each.value for each in wounds.outcomes):
            tables.append((f"Wounds that {name} would take", odds_table(wounds)))
    sentences = [
        f"{each.value} would win the battle: {percent(each.probability)}"
        for each in odds.seen_as(lambda consequence: consequence.winner).outcomes
        if each.value is not None
    ]
    is_harmless = odds.outcomes and not (tables or sentences)
    return OddsAnswer(title, tables, ["Nobody would be hurt."] if is_harmless else sentences, notes)


def draw_answer(answer: OddsAnswer, width: int) -> Text:
    lines = [plain(answer.title, "bold")] if answer.title else []
    for heading, table in answer.tables:
        lines += [plain(heading, "bold")] if heading else []
        lines += _table(table, width)
    lines += map(plain, answer.sentences)
    return Text("\n").join([*lines, *([Text()] if answer.title else []), *map(plain, answer.notes)])


def draw_order_odds(found: OrderOdds, width: int) -> Text:
    """For a prompt, where it goes without saying that odds are exact."""
    answer, is_unsure = of_an_order(found), found.odds.samples or found.odds.stopped
    return draw_answer(answer if is_unsure else answer._replace(notes=[]), width)


def odds_table(odds: Odds, state: State | None = None) -> OddsTable:
    rows, places = _rows(odds, state), 1 if odds.samples else 2
    if not rows:
        return OddsTable([], [], "", _notes(odds))
    shares = [row.probability for row in rows]
    columns = {"chance": [percent(share, places) for share in shares]}
    if odds.samples:
        columns["95% interval"] = [_interval(row, odds.samples) for row in rows]
    elif fractions := _fractions(rows):
        columns["exactly"] = fractions
    is_whole = bool(odds.samples) or not odds.stopped
    if odds.is_numeric and len(rows) > 1 and is_whole:
        at_least = [1.0, *[*accumulate(reversed(shares))][-2::-1]]
        columns["at least"] = [percent(each, places) for each in at_least]
    lines = [
        OddsLine(row.label, cells, row.probability)
        for row, *cells in zip(rows, *columns.values(), strict=True)
    ]
    mean = _mean(odds, state) if is_whole else ""
    return OddsTable(list(columns), lines, mean, _notes(odds), odds.is_numeric)


def _table(table: OddsTable, width: int) -> list[Text]:
    headings, rows, mean, _, is_numeric = table
    if not rows:
        return []
    rows = [OddsLine("", headings, 0.0), *(row._replace(label=safe(row.label)) for row in rows)]
    sizes = [max(len(row.cells[number]) for row in rows) for number in range(len(headings))]
    label_size = min(_WIDEST_LABEL, max(cell_len(row.label) for row in rows))
    bar_size = min(_WIDEST_BAR, width - label_size - sum(sizes) - 2 * len(sizes) - 5)
    likeliest = max(row.probability for row in rows) or 1
    lines = []
    for label, cells, probability in rows:
        line = Text("  " + _fitted(label, label_size, is_numeric))
        for cell, size in zip(cells, sizes, strict=True):
            line.append("  " + cell.rjust(size), "dim" if cells is headings else "")
        if bar_size >= _NARROWEST_BAR:
            line.append("  " + _bar(probability / likeliest * bar_size), "cyan")
        line.rstrip()
        lines.append(line)
    return lines + ([Text(f"  {mean}")] if mean else [])


def _fitted(label: str, size: int, to_the_right: bool) -> str:
    if cell_len(label) > size:
        return set_cell_size(label, size - 1) + "…"
    return label.rjust(size) if to_the_right else set_cell_size(label, size)


def _bar(length: float) -> str:
    whole, part = divmod(round(length * 8), 8)
    return "█" * whole + _EIGHTHS[part]


def _interval(row: _Row, samples: int) -> str:
    low, high = wilson_interval(sum(each.count for each in row.outcomes), samples)
    return f"{low * 100:.1f} to {high * 100:.1f}%"


def _fractions(rows: Sequence[_Row]) -> list[str]:
    """Only if all are short enough to mean something to a reader."""
    if any(each.fraction is None for row in rows for each in row.outcomes):
        return []
    texts = [str(sum(each.fraction or Fraction() for each in row.outcomes)) for row in rows]
    return texts if max(map(len, texts)) <= _LONGEST_FRACTION else []


def _label(value: object, state: State | None) -> str:
    return show(value, state if isinstance(value, float) else None)


def _mean(odds: Odds, state: State | None) -> str:
    if odds.mean is None or len(odds.outcomes) < 2:
        return ""
    is_length = isinstance(odds.outcomes[0].value, float)

    def amount(number: float) -> str:
        return _label(number, state) if is_length else f"{number:,.2f}".removesuffix(".00")

    sure = odds.mean_interval
    between = f" (between {amount(sure[0])} and {amount(sure[1])})" if sure else ""
    return f"On average {amount(odds.mean)}{between}"


def _rows(odds: Odds, state: State | None) -> list[_Row]:
    outcomes = odds.outcomes
    if not odds.is_numeric:
        shown = len(outcomes) if len(outcomes) <= _MOST_ROWS else _MOST_ROWS - 1
        rows = [_Row(_label(each.value, state), [each]) for each in outcomes[:shown]]
        rest = outcomes[shown:]
        return rows + ([_Row(counted(len(rest), "other"), rest)] if rest else [])

    def row(run: Sequence[Outcome], form: str = "{} to {}") -> _Row:
        first, last = _label(run[0].value, state), _label(run[-1].value, state)
        return _Row(form.format(first, last) if len(run) > 1 else first, run)

    low, high = _tail(outcomes), len(outcomes) - _tail(outcomes[::-1])
    if len(outcomes) <= _MOST_ROWS // 2 or low >= high:
        low, high = 0, len(outcomes)
    return [
        *([row(outcomes[:low], "up to {1}")] if low else []),
        *map(row, _bands(outcomes[low:high])),
        *([row(outcomes[high:], "{0} or more")] if outcomes[high:] else []),
    ]


def _tail(outcomes: Sequence[Outcome]) -> int:
    return sum(share < _FAINT_TAIL for share in accumulate(each.probability for each in outcomes))


def _bands(outcomes: Sequence[Outcome]) -> list[Sequence[Outcome]]:
    """A row for each value, or if there are too many, for each of some equal stretches."""
    if len(outcomes) <= _MOST_ROWS:
        return [[each] for each in outcomes]
    first, span = outcomes[0].value, outcomes[-1].value - outcomes[0].value
    is_whole = all(isinstance(each.value, int) for each in outcomes)
    step = span // _MOST_ROWS + 1 if is_whole else span / (_MOST_ROWS - 1)
    return [list(band) for _, band in groupby(outcomes, lambda each: (each.value - first) // step)]


def _notes(odds: Odds) -> list[str]:
    if odds.samples:
        tries = counted(odds.samples, "try", "tries")
        notes = [f"Sampled from {tries} (seed {odds.seed}), since {odds.why_sampled}."]
        notes += ["It was stopped early."] if odds.stopped else []
    elif odds.stopped:
        notes = [f"Stopped early, with {percent(odds.unresolved)} not yet accounted for."]
    elif odds.unresolved:
        notes = ["Exact, but for less than one chance in a billion."]
    else:
        notes = ["Exact."]
    if odds.unfinished > _FAINT_TAIL:
        share = percent(odds.unfinished)
        notes.append(f"{share} of the battles were still unfinished at the limit on turns.")
    return notes
