"""Whether a spreadsheet's costs are for each model or for each row, and whether they add up."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from attrs import frozen

from skirmishlang.advice import NameColumn, advise
from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import PRICES, ListedSquad
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.entries import RosterRows, TroopRow
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.rows import cost_in, price_row
from skirmishlang.formats.roster.values import written_number
from skirmishlang.names import key_of

_MOST_TOTALS = 30
_CHEAPEST_MODEL = 5  # If no row's cost is less than this for each model, it looks like the row's.


@frozen
class _Cost:
    entry: TroopRow
    position: int
    squad: ListedSquad
    cell: Excerpt
    number: Fraction

    @property
    def models(self) -> int:
        """How many times the number counts, if it is for each model."""
        return 1 if self.squad.points is not None else int(self.squad.count)


def settle_costs(
    roster: RosterRows, squads: Mapping[TroopRow, ListedSquad], headings: Headings, report: Report
) -> None:
    costs = list(_costs(roster, squads))
    proved = set(_readings(roster, costs, report))
    if not (several := [each for each in costs if each.models > 1]):
        return
    first = several[0]
    stat = next(each for each in first.squad.stats if each.value is first.cell)
    if {key_of(stat.heading.text), first.cell.letters.lower()} & headings.told.keys():
        return
    is_plain = stat.key not in headings.vocabulary.stats and "profile" not in first.entry.headed
    looks_whole = is_plain and all(each.number >= _CHEAPEST_MODEL * each.models for each in several)
    letters = first.cell.letters
    if proved == {"row"} or (looks_whole and not proved):
        for each in (each for each in costs if each.squad.points is None):
            each.squad.stats = [e for e in each.squad.stats if e.value is not each.cell]
            price_row(each.squad, each.number)
        message = "this is taken to be the cost of the whole row, which its models share"
        advice = advise("if it is that of each model, add ", NameColumn(letters, "points"))
        report.extend([] if proved else [first.cell.warning("whose-points", message, advice)])
    elif proved != {"model"}:
        message = "this is taken to be the cost of each model"
        advice = advise("if it is that of the whole row, add ", NameColumn(letters, "row_points"))
        report.extend([first.cell.warning("whose-points", message, advice)])


def _costs(roster: RosterRows, squads: Mapping[TroopRow, ListedSquad]) -> Iterator[_Cost]:
    for position, entry in enumerate(roster.entries):
        if (squad := squads.get(entry)) and squad.count and isinstance(squad.count, int):
            cells = (each.value for key in PRICES for each in squad.stats if each.key == key)
            cell = entry.cells.get("row_points") if squad.points is not None else next(cells, None)
            if cell and (number := cost_in(cell)) is not None:
                yield _Cost(entry, position, squad, cell, number)


def _readings(roster: RosterRows, costs: list[_Cost], report: Report) -> Iterator[str]:
    """Each row of totals may add up the rows since any total before it, in one way or the other."""
    starts = [0]
    for end, row in roster.totals[:_MOST_TOTALS] if costs else ():
        cell = next((each for each in row if each.letters == costs[0].cell.letters), None)
        if cell and (stated := cost_in(cell)) is not None:
            runs = [[each for each in costs if start <= each.position < end] for start in starts]
            by_model = [sum((e.number * e.models for e in run), Fraction(0)) for run in runs]
            by_row = [sum(each.number for each in run) for run in runs]
            if (stated in by_model) != (stated in by_row):
                yield "model" if stated in by_model else "row"
            elif stated not in by_model:
                sums = dict.fromkeys(written_number(Fraction(e[-1])) for e in (by_model, by_row))
                message = f"this total is {cell.text}, but the rows come to {' or '.join(sums)}"
                report.extend([cell.warning("wrong-total", message)])
        starts.append(end)
