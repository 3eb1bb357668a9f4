"""A season for the club: one page, the rosters to print, and a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from skirmishlang.campaign.overview import Overview
from skirmishlang.views.pages import page
from skirmishlang.views.simulation.spreadsheet import as_text

_COLUMNS = ("table", "round", "force", "name", "field", "value")
_Row = tuple[str, object, str, str, str, object]


def season_page(overview: Overview) -> str:
    return page("campaign/season.html", overview.title, ["campaign/campaign.css"], it=overview)


def rosters_page(overview: Overview) -> str:
    title = f"{overview.title}: rosters"
    return page("campaign/rosters.html", title, ["campaign/campaign.css"], it=overview)


def season_csv(overview: Overview) -> str:
    sheet = io.StringIO()
    sheet.write("\ufeff")  # Excel reads UTF-8 only after this mark.
    rows = ([as_text(it) if isinstance(it, str) else it for it in row] for row in _rows(overview))
    csv.writer(sheet).writerows([_COLUMNS, *rows])
    return sheet.getvalue()


def _rows(overview: Overview) -> Iterator[_Row]:
    now = overview.season.round
    for place, force in enumerate(overview.rosters, 1):
        counts = {name: getattr(force, name) for name in ("won", "drawn", "lost", "points")}
        facts = {name: value.plain for name, value in (counts | force.values).items()}
        for name, value in {"place": place, "player": force.player, **facts}.items():
            yield "standings", now, force.name, "", name, value
    for force in overview.rosters:
        for figure in force.figures:
            facts = {"unit": figure.unit or figure.name, "profile": figure.profile}
            facts |= {"gear": ", ".join(figure.gear), "takes part": figure.takes_part}
            for name, value in (facts | {k: v.plain for k, v in figure.values.items()}).items():
                yield "rosters", now, force.name, figure.name, name, value
    for force in overview.rosters:
        for it in force.battles:
            for name in ("scenario", "outcome", "fallen"):
                yield "battles", it.round, force.name, it.against, name, getattr(it, name)
    for grave in overview.graveyard:
        yield "graveyard", grave.round, grave.force, grave.name, "cause", grave.cause
