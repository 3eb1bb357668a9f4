"""The board of a scenario that is being edited."""

from __future__ import annotations

from contextlib import suppress

from skirmishlang.battle.battle import Battle
from skirmishlang.battle.tactics.tactician import Tactician
from skirmishlang.board.pieces import Model, Status
from skirmishlang.checker.scenario import BUILT_IN_BOTS
from skirmishlang.diagnostics import SkirmishError, Span
from skirmishlang.engine import events
from skirmishlang.limits import deep_stack
from skirmishlang.loading import Game
from skirmishlang.names import as_written
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.views.pages import printable
from skirmishlang.views.svg_map.build import map_svg
from skirmishlang.views.svg_map.side_styles import chip
from skirmishlang.views.svg_map.tokens import Tokens, name_of


class _SetUpIsOver(Exception):
    pass


def staged(game: Game) -> tuple[Battle, list[Model]]:
    """The opening position, and the models in it that stand only where the rules might put them."""
    battle = game.battle()
    battle.begin(0)
    waiting = [model for model in battle.board.models if model.status is Status.WAITING]
    if not waiting:
        return battle, []
    battle.stand_in(
        [
            each if each is None or isinstance(each, Tactician) else battle.standard
            for each in battle.players
        ]
    )
    battle.listen(_stop_at_the_first_turn, story=False)
    # A fault in the set-up is for a battle to report. Here it only leaves models off the board.
    with suppress(_SetUpIsOver, SkirmishError), deep_stack():
        battle.play()
    deployed = {m: m.position for m in waiting if m.status is Status.ON_BOARD and not m.carrier}
    battle.begin(0)
    for model, position in deployed.items():
        battle.board.put(model, *position)
    return battle, list(deployed)


def _stop_at_the_first_turn(event: events.Event, cause: Span) -> None:
    if isinstance(event, events.TurnBegan):
        raise _SetUpIsOver


def board(work: Work) -> Json | None:
    """None if there is no battle to draw."""
    game = work.game
    if game.errors or (scenario := game.program.scenario) is None:
        return None
    battle, deployed = staged(game)
    tokens = Tokens(battle.state)
    return {
        "map": str(map_svg(battle.state)),
        "deployed": [model.index for model in deployed],
        "bots": list(dict.fromkeys([*BUILT_IN_BOTS, *game.program.tactics])),
        "has_own_players": scenario.has_orders or any(army.tactics for army in scenario.armies),
        "sides": [
            {
                "name": side.name,
                "written": as_written(side.name),
                "is_neutral": side.neutral,
                "standing": [
                    {"index": model.index, "name": printable(name_of(model))}
                    for model in side.models
                ],
                "units": [
                    {
                        "index": unit.index,
                        "name": printable(name_of(unit)),
                        "chip": printable(chip(tokens.sample(unit))),
                        "models": len(unit.roster),
                        "is_on_board": any(m.status is Status.ON_BOARD for m in unit.roster),
                    }
                    for unit in side.roster
                ],
            }
            for side in battle.board.sides
        ],
    }
