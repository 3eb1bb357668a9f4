"""A simulation in the terminal."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from skirmishlang.analysis.simulation.measures import Measure
from skirmishlang.analysis.simulation.rule_parts import ACTION
from skirmishlang.analysis.simulation.summary import Share, Summary
from skirmishlang.board.pieces import Side
from skirmishlang.views.simulation import verdicts
from skirmishlang.views.simulation.terminal_parts import (
    BAR,
    bar,
    closing,
    columns,
    note,
    opening,
    section,
)
from skirmishlang.views.simulation.verdicts import Results, likely_range, percent
from skirmishlang.views.terminal.console import plain, side_style

_MOST_BARS = 12


def print_results(console: Console, results: Results) -> None:
    opening(console, results.title, results.extent, results.caveats)
    summaries = results.summaries
    section(console, "Results", _shares(console, summaries))
    note(console, verdicts.INTERVALS)
    if len(summaries) == 1:
        (only,) = summaries
        section(console, f"Length: {only.mean_turns:.1f} turns on average", _lengths(console, only))
        for measure in only.measures:
            heading = ": ".join(filter(None, [measure.expression, verdicts.on_the_mean(measure)]))
            section(
                console, heading, _histogram(console, "value", verdicts.spread(measure, _MOST_BARS))
            )
        section(console, "Units, in an average battle", _units(only))
        if actions := [each for each in only.usage if each.kind == ACTION and each.count]:
            taken = (f"{each.name} {each.count / only.battles:.3g}" for each in actions)
            section(console, "Actions, in an average battle", columns("<", [[", ".join(taken)]]))
        section(console, f"Battles to watch: {only.command} --seed N", _examples(only))
    else:
        rows = [(each.label, f"{each.mean_turns:.1f}") for each in summaries]
        section(console, "Turns, on average", columns("<>", rows))
        for number, measure in enumerate(summaries[0].measures):
            rows = [(each.label, _in_brief(each.measures[number])) for each in summaries]
            section(console, measure.expression, columns("<<", rows))
    closing(console, results.verdict)


def _in_brief(measure: Measure) -> str:
    counts = (f"{value} in {count:,}" for value, count in verdicts.spread(measure, 4))
    return verdicts.on_the_mean(measure) or ", ".join(counts)


def _style(share: Share) -> str:
    return side_style(Side(share.result, share.side)) if share.side else "dim"


def _shares(console: Console, summaries: Sequence[Summary]) -> Table:
    several = len(summaries) > 1
    happened = {share.result for each in summaries for share in each.shares if share.count}
    rows: list[list[str | Text]] = [
        [
            *([summary.label if share is summary.shares[0] else ""] * several),
            plain(share.name, _style(share)),
            f"{share.count:,}",
            percent(share.fraction),
            likely_range(share),
            bar(console, share.fraction, _style(share), BAR // 2 if several else BAR),
        ]
        for summary in summaries
        for share in summary.shares
        if share.side or share.result in happened or not several
    ]
    headings = [""] * several + ["", "battles", "share", "likely range", ""]
    return columns("<" * several + "<>>><", rows, *headings)


def _lengths(console: Console, summary: Summary) -> Table:
    return _histogram(console, "turns", verdicts.bands(summary.lengths, _MOST_BARS))


def _histogram(console: Console, heading: str, bands: Sequence[tuple[str, int]]) -> Table:
    most = max(count for _, count in bands)
    rows = [(turns, f"{n:,}", bar(console, n / most, "cyan")) for turns, n in bands]
    return columns(">><", rows, heading, "battles", "")


def _units(summary: Summary) -> Table:
    rows = [
        (
            each.side or "",
            each.unit,
            f"{round(each.models, 1):g}",
            f"{each.losses:.2f}",
            f"{each.kills:.2f}",
        )
        for each in summary.units
    ]
    if summary.kills_by_nobody:
        rows.append(("", verdicts.NOBODY, "", "", f"{summary.kills_by_nobody:.2f}"))
    return columns("<<>>>", rows, "side", "unit", "models", "losses", "kills")


def _examples(summary: Summary) -> Table:
    rows = [(str(each.seed), verdicts.describe(each)) for each in summary.examples]
    return columns("><", rows, "seed", "")
