"""What can be done between the battles of a campaign."""

from __future__ import annotations

from skirmishlang.board.pieces import Kind, Model, Side, Unit
from skirmishlang.builtins.registry import Chapter
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.organiser import Organiser
from skirmishlang.engine.referee import Referee
from skirmishlang.program.code import Trait

builtin = Chapter("campaigns", Trait.BETWEEN_BATTLES)


def _organiser(referee: Referee) -> Organiser:
    if referee.organiser is None:
        advice = "move it to a phase of the `aftermath`, or to `at end of round:`"
        raise Fault("not-here", "this can be done only between the battles of a campaign", advice)
    return referee.organiser


@builtin(
    "meet(sides: List of Side, scenario: Scenario)",
    effect="acts",
    referee=True,
    traits=Trait.ARRANGES,
    help="These forces are to fight in this round. They take the scenario's sides in order.",
)
def _meet(referee: Referee, sides: tuple[Side, ...], scenario: str) -> None:
    if not sides or None in sides:
        raise Fault("none", "a battle needs forces, and one of these is none")
    _organiser(referee).meet(sides, scenario)


@builtin(
    "meet_freely(scenario: Scenario)",
    effect="acts",
    referee=True,
    traits=Trait.ARRANGES,
    help="In this round, whoever turns up may fight, until the organiser ends it.",
)
def _meet_freely(referee: Referee, scenario: str) -> None:
    _organiser(referee).meet((), scenario)


@builtin(
    "enlist(side: Side, profile: Profile, name: Text) -> Model",
    "enlist(unit: Unit, profile: Profile, name: Text) -> Model",
    effect="acts",
    referee=True,
    help="Put a new figure on a roster. Rules should call `hire` or `reinforce`.",
)
def _enlist(referee: Referee, into: Side | Unit, profile: Kind, name: str) -> Model:
    return _organiser(referee).enlist(into, profile, name)


@builtin(
    "strike_off(model: Model, is_dead: Truth)",
    effect="acts",
    referee=True,
    traits=Trait.STRIKES_OFF,
    help="Take a figure off its roster for good. Rules should call `kill` or `dismiss`.",
)
def _strike_off(referee: Referee, model: Model, is_dead: bool) -> None:
    _organiser(referee).strike_off(model, is_dead)


@builtin(
    "hand_over(model: Model, side: Side)",
    effect="acts",
    referee=True,
    traits=Trait.STRIKES_OFF,
    help="A figure leaves its roster now, and is on another force's when these rules are over.",
)
def _hand_over(referee: Referee, model: Model, side: Side) -> None:
    _organiser(referee).hand_over(model, side)
