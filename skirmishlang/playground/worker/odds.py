"""The odds of one attack, of a value at the battle's end, or of a roll."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from skirmishlang.analysis.odds.odds import battle_odds, expression_odds
from skirmishlang.analysis.odds.result import Progress
from skirmishlang.bots.seats import played_by, seats_of
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Diagnostic, Fault
from skirmishlang.loading import Game
from skirmishlang.playground.worker.attacks import attacks_of
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.program import code
from skirmishlang.recorder import fresh_seed
from skirmishlang.views.pages import printable
from skirmishlang.views.terminal.odds import OddsAnswer, of_a_value

Tell = Callable[[Json], None]  # It sends word of progress to the page.


def odds(work: Work, of: str, is_of_dice: bool, tell: Tell) -> Json:
    """Of a value at the battle's end, or of a roll with no battle fought."""
    game, seed = work.game, fresh_seed()
    _refuse_an_action(game, of)
    if is_of_dice:
        found = expression_odds(game, of, seed, progress=_progress(tell))
    else:
        found = battle_odds(game, of, seed=seed, progress=_progress(tell))
    answer = of_a_value(found, of, game.table().state)
    is_rough = found.samples and of.strip().lower() == "winner"
    advice = "Simulate can fight more battles, for a surer answer." if is_rough else ""
    bots = "" if is_of_dice else played_by(seats_of([game.battle()]))
    notes = [*answer.notes, *filter(None, (advice, bots))]
    return _as_json([answer._replace(notes=notes)], found.warnings)


def attack_odds(work: Work, attacker: int, target: int, tell: Tell) -> Json:
    return _as_json(attacks_of(work, attacker, target, _progress(tell)))


def _refuse_an_action(game: Game, of: str) -> None:
    """Its value is only whether it was taken, which would pass for the chance of a hit."""
    for line in game.formula(of, "the value", rolls=True).body:
        call = line.value if isinstance(line, code.Give) else None
        if isinstance(call, code.Invoke) and call.routine.category == Category.ACTION:
            advice = "for the odds of what it does, choose “One attack”, and pick the two models"
            message = f"`{call.routine.name}` is an action, and not a value"
            raise Fault("odds-of-an-action", message, advice)


def _progress(tell: Tell) -> Progress:
    return lambda stage, done: tell({"stage": stage, "done": done})


def _as_json(answers: Iterable[OddsAnswer], warnings: Iterable[Diagnostic] = ()) -> Json:
    return {
        "answers": [
            {
                "title": printable(each.title),
                "tables": [
                    {
                        "title": printable(title),
                        "headings": table.headings,
                        "rows": table.rows,
                        "mean": table.mean,
                    }
                    for title, table in each.tables
                ],
                "sentences": each.sentences,
                "notes": each.notes,
            }
            for each in answers
        ],
        "mistakes": as_shown(warnings),
    }
