"""The answer to a question of odds, with a chart for each table."""

from __future__ import annotations

from skirmishlang.views.pages import page
from skirmishlang.views.terminal.odds import OddsAnswer


def odds_page(answer: OddsAnswer) -> str:
    return page("odds_page/page.html", answer.title, ["odds_page/page.css"], answer=answer)
