"""A playtest's findings as sentences and tables, for the terminal and the page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skirmishlang.analysis.statistics import wilson_interval
from skirmishlang.campaign.findings import SeasonFindings
from skirmishlang.names import percent


class Table(NamedTuple):
    """The first column is text, and the rest are figures."""

    caption: str
    headings: list[str]
    rows: list[list[object]]


def report_on(findings: SeasonFindings, forces: Sequence[str]) -> Iterator[str | Table]:
    seasons, verdict = len(findings.seasons), findings.verdict
    if findings.crowned:
        share = percent(findings.early_leaders_crowned / findings.crowned, 0)
        even = percent(findings.early_leaders_share, 0)
        verdict += (
            f"\nThe champion had won in round 1 in {share} of the seasons with one, "
            f"as {even} of all the forces had. That win itself counts toward the title."
        )
    yield verdict
    titles: list[list[object]] = []
    for force in forces:
        low, high = wilson_interval(count := findings.titles[force], seasons)
        titles.append(
            [force, percent(count / seasons, 0), f"{percent(low, 0)} to {percent(high, 0)}"]
        )
    yield Table("", ["force", "champion", "likely range"], titles)
    if levels := findings.levels:
        rows: list[list[object]] = [
            [f"after round {n}" if n else "at the start", *(f"{it:.1f}" for it in each.values())]
            for n, each in enumerate(levels)
        ]
        gains = (f"{findings.gains[it]:.1f}" if it in findings.gains else "" for it in levels[0])
        rows.append(["gained in all", *gains])
        yield Table("What a force has, on average:", ["", *levels[0]], rows)
    yield (
        f"{findings.deaths:.1f} figures die in a season, of {findings.figures:.1f} that take part "
        f"({percent(findings.deaths / findings.figures, 0)})."
    )
