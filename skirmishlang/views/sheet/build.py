"""A game's sheets as one page of HTML."""

from __future__ import annotations

from collections.abc import Collection

from skirmishlang.diagnostics import error
from skirmishlang.engine.display import show
from skirmishlang.limits import deep_stack
from skirmishlang.loading import Game
from skirmishlang.names import clipped, key_of, listed, suggestion
from skirmishlang.views.pages import page
from skirmishlang.views.sheet.handout import Handout
from skirmishlang.views.sheet.reference import Reference
from skirmishlang.views.sheet.rosters import Rosters, SideRoster
from skirmishlang.views.sheet.survey import Survey
from skirmishlang.views.svg_map.side_styles import chip
from skirmishlang.views.svg_map.tokens import Tokens

SHEETS = ("reference", "handout", "rosters", "cards")
_OF_A_SCENARIO = ("handout", "rosters")


def usual_sheets(game: Game) -> tuple[str, ...]:
    return ("reference", *(_OF_A_SCENARIO if game.program.scenario else ()))


def sheet_html(
    game: Game, paper: str = "a4", sheets: Collection[str] = (), side: str | None = None
) -> str:
    """`paper` is a4 or letter. `sheets` are among SHEETS, and `side` is whose roster and cards."""
    program, sheets = game.program, sheets or usual_sheets(game)
    wanted = [each for each in SHEETS if each in sheets]
    if not program.scenario and (lacking := [it for it in wanted if it in _OF_A_SCENARIO]):
        message = f"this is not a scenario, so it has no {listed(lacking, 'or')}"
        raise error(
            "not-a-scenario", message, program.span, "name a scenario that uses these rules"
        )
    with deep_stack():
        survey = Survey(game)
        tokens, reference, rosters = Tokens(survey.state), Reference(survey), Rosters(survey)
        sides = _sides(game, rosters, side)
        card_sets = [(each.side.name, each.units) for each in sides if each.units]
        if "cards" in wanted and not program.scenario:
            card_sets = [("", profiles) for profiles in [rosters.profiles()] if profiles]
        if "cards" in wanted and not card_sets:
            message = "there are no units or profiles to make cards of"
            raise error("nothing-to-print", message, program.span, "leave the cards out")
        return page(
            "sheet/sheet.html",
            clipped(program.title if program.scenario else reference.game.title, 200),
            styles=["sheet/sheet.css", f"sheet/{paper}.css"],
            scripts=["sheet/fit.js"],
            wanted=wanted,
            reference=reference,
            handout=Handout(survey, tokens) if "handout" in wanted else None,
            rosters=rosters,
            sides=sides,
            card_sets=card_sets,
            tokens=tokens,
            chip=chip,
            show=show,
        )


def _sides(game: Game, rosters: Rosters, name: str | None) -> list[SideRoster]:
    if name is None:
        return [each for each in rosters.sides if each.units] or rosters.sides
    found = [each for each in rosters.sides if key_of(each.side.name) == key_of(name)]
    if not found:
        advice = suggestion(name, (each.side.name for each in rosters.sides), "The sides are")
        message = f"there is no side called {name}"
        raise error("unknown-side", message, game.program.span, advice or "name a scenario")
    return found
