"""A simulation as one HTML page, with charts."""

from __future__ import annotations

from skirmishlang.analysis.simulation import rule_parts
from skirmishlang.views.pages import page
from skirmishlang.views.simulation import verdicts
from skirmishlang.views.simulation.verdicts import Results

_MOST_COLUMNS = 24
_KINDS = {
    rule_parts.ACTION: "Actions",
    rule_parts.VICTORY: "Ways of winning",
    rule_parts.ANSWER: "Answers to choices",
    rule_parts.TRIGGER: "Triggers",
    rule_parts.MODIFIER: "Modifiers",
    rule_parts.ROW: "Rows of tables",
}


def results_page(results: Results) -> str:
    summaries = results.summaries
    # All the cases are drawn to the same scales, so that they can be compared by eye.
    turns = [turns for each in summaries for turns in each.lengths]
    span = range(min(turns), max(turns) + 1)
    histograms = [verdicts.bands(each.lengths, _MOST_COLUMNS, span) for each in summaries]
    means = [max(unit.losses, unit.kills) for each in summaries for unit in each.units]
    means += [each.kills_by_nobody for each in summaries]
    return page(
        "simulation/charts.html",
        results.title,
        ["simulation/charts.css"],
        results=results,
        words=verdicts,
        kinds=_KINDS,
        happened={share.result for each in summaries for share in each.shares if share.count},
        histograms=histograms,
        tallest=max(count for bands in histograms for _, count in bands),
        bloodiest=max(means, default=0) or 1,
    )
