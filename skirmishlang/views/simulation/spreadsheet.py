"""A simulation as CSV: one table, with a row for each figure."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator

from skirmishlang.analysis.simulation.summary import Summary
from skirmishlang.views.simulation.verdicts import Results
from skirmishlang.views.terminal.console import safe

_COLUMNS = ("case", "figure", "side", "unit", "turns", "battles", "value", "low", "high")
# What a spreadsheet would turn into a formula, a number, a truth value or a date.
_NOT_KEPT_AS_TEXT = re.compile(
    r"""[\W\d_] | (true|false)\s*$
    | (jan(uary)? | feb(ruary)? | mar(ch)? | apr(il)? | may | june? | july? | aug(ust)?
      | sep(t|tember)? | oct(ober)? | nov(ember)? | dec(ember)?) \W*\d[\W\d]*$""",
    re.IGNORECASE | re.VERBOSE,
)
# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[=+\-@])')


def as_text(name: str) -> str:
    name = _FORMULA_AFTER_SEMICOLON.sub(";'", safe(name))
    return f"'{name}" if _NOT_KEPT_AS_TEXT.match(name) else name


def results_csv(results: Results) -> str:
    sheet = io.StringIO()
    sheet.write("\ufeff")  # Excel reads UTF-8 only after this mark
    writer = csv.DictWriter(sheet, _COLUMNS)
    writer.writeheader()
    for summary in results.summaries:
        for row in _rows(summary):
            cells = {"case": summary.label, "battles": summary.battles} | row
            writer.writerow({column: _cell(value) for column, value in cells.items()})
    return sheet.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return as_text(value) if isinstance(value, str) else value


def _rows(summary: Summary) -> Iterator[dict[str, object]]:
    for share in summary.shares:
        low, high = share.interval
        which = {"figure": "wins" if share.side else share.name.lower(), "side": share.side}
        yield {**which, "battles": share.count, "value": share.fraction, "low": low, "high": high}
    yield {"figure": "mean_turns", "value": summary.mean_turns}
    for turns, count in summary.lengths.items():
        yield {
            "figure": "length",
            "turns": turns,
            "battles": count,
            "value": count / summary.battles,
        }
    for unit in summary.units:
        means = {"models": unit.models, "losses": unit.losses, "kills": unit.kills}
        for figure, mean in means.items():
            yield {"figure": figure, "side": unit.side, "unit": unit.unit, "value": mean}
    yield {"figure": "kills_by_nobody", "value": summary.kills_by_nobody}
    for measure in summary.measures:
        if measure.mean is not None:
            ends = dict(zip(("low", "high"), measure.interval or (), strict=False))
            yield {"figure": "measure", "unit": measure.expression, "value": measure.mean, **ends}
        for value, count in measure.values.items():
            yield {
                "figure": "measured",
                "unit": measure.expression,
                "battles": count,
                "value": value,
            }
    for used in summary.usage:
        yield {"figure": used.kind, "unit": used.name, "value": used.count / summary.battles}
