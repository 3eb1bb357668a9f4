"""What the commands do, for a Python program."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from attrs import frozen

from skirmishlang.analysis.odds.odds import battle_odds, expression_odds
from skirmishlang.analysis.odds.opening import opening_odds
from skirmishlang.analysis.odds.result import Odds
from skirmishlang.analysis.pricing.price_list import PriceList
from skirmishlang.analysis.pricing.pricing import BASE_POINTS, Pricing
from skirmishlang.analysis.simulation.balance import WITHIN, Balancing, Evenness
from skirmishlang.analysis.simulation.experiment import Experiment
from skirmishlang.analysis.simulation.measures import Measure
from skirmishlang.analysis.simulation.ranges import read_values
from skirmishlang.analysis.simulation.rule_parts import Used
from skirmishlang.analysis.simulation.runner import carry_out
from skirmishlang.analysis.simulation.simulation import ENDLESS, Case, Simulation
from skirmishlang.analysis.simulation.stopping import LOOSEST, TIGHTEST
from skirmishlang.battle.battle import MAX_TURNS
from skirmishlang.diagnostics import Diagnostic, SkirmishError
from skirmishlang.engine.chance import SEEDS
from skirmishlang.formats.log import log_text, read_log
from skirmishlang.formats.safe_write import check_writable, write_whole
from skirmishlang.inputs import open_game
from skirmishlang.limits import Limits
from skirmishlang.loading import Game
from skirmishlang.recorder import Result, fresh_seed, record, terms_of
from skirmishlang.unused import SafetyNet
from skirmishlang.verifying import verify as fight_again

__all__ = [
    "SkirmishError",
    "balance",
    "check",
    "load",
    "odds",
    "price",
    "replay",
    "run",
    "simulate",
]

File = str | Path


class _Default(str):
    """A text that can be told from the same one given by the caller."""


_UNASKED = _Default("winner")


@frozen
class Balance:
    """Who won how often."""

    seed: int
    battles: int
    wins: Mapping[str, int]
    draws: int
    unfinished: int
    mean_turns: float
    intervals: Mapping[str, tuple[float, float]]  # 95%, for each side's share of the wins
    diagnostics: tuple[Diagnostic, ...]
    caveats: tuple[str, ...] = ()
    usage: tuple[Used, ...] = ()
    measures: tuple[Measure, ...] = ()


def check(
    file: File,
    *,
    house_rules: Sequence[File] = (),
    settings: Mapping[str, str | int] | None = None,
    limits: Mapping[str, int] | None = None,
) -> tuple[Diagnostic, ...]:
    """The errors and warnings of a file, a bundle, or something shipped."""
    return _open(file, house_rules, settings, limits).diagnostics


def load(
    file: File,
    *,
    house_rules: Sequence[File] = (),
    settings: Mapping[str, str | int] | None = None,
    limits: Mapping[str, int] | None = None,
) -> Game:
    """A checked game, to hand to the other functions. Raises SkirmishError if it has an error."""
    game = _open(file, house_rules, settings, limits)
    _raise_errors(game.diagnostics)
    return game


def run(
    game: Game | File,
    *,
    seed: int | None = None,
    bots: Mapping[str, str] | None = None,
    max_turns: int = MAX_TURNS,
    log: File | None = None,
) -> Result:
    """Play one battle. A refused order, a false `expect` or a fault raises SkirmishError."""
    game, seed = _loaded(game), _seed(seed)
    if log is not None:
        check_writable(Path(log), game.inputs)
    net = SafetyNet(game, bots, _at_least_one("max_turns", max_turns))
    recording = record(net.battle, terms_of(game, seed, bots, max_turns))
    if log is not None:
        write_whole(Path(log), log_text(recording), game.inputs)
    _raise_errors(recording.diagnostics)
    return Result.of(recording, net.unused())


def replay(log: File, *, verify: bool = False, limits: Mapping[str, int] | None = None) -> Result:
    """Rebuild a battle from its log. With `verify`, also fight it again under its rules."""
    allowed = Limits(**limits or {})
    recording = read_log(Path(log), allowed)
    if verify:
        fight_again(recording, str(log), allowed)
    _raise_errors(recording.diagnostics)
    return Result.of(recording)


def simulate(
    game: Game | File,
    battles: int,
    *,
    within: float | None = None,
    measures: Sequence[str] = (),
    seed: int | None = None,
    bots: Mapping[str, str] | None = None,
    max_turns: int = MAX_TURNS,
    jobs: int = 1,
    cluster: str | None = None,
) -> Balance:
    """Play so many battles, or fewer if every share is then known to `within`, such as 0.03."""
    simulation = Simulation(
        [Case(_loaded(game))],
        _at_least_one("battles", battles),
        _seed(seed),
        bots,
        _at_least_one("max_turns", max_turns),
        within=None if within is None else _closeness(within),
        measures=_texts("measures", measures),
    )
    _carry_out(simulation, jobs, cluster)
    (summary,) = simulation.summaries()
    *wins, draws, unfinished = summary.shares
    return Balance(
        simulation.seed,
        summary.battles,
        {each.name: each.count for each in wins},
        draws.count,
        unfinished.count,
        summary.mean_turns,
        {each.name: each.interval for each in wins},
        tuple(simulation.diagnostics()),
        tuple(each.words for each in simulation.caveats()),
        summary.usage,
        summary.measures,
    )


def balance(
    game: Game | File,
    vary: str,
    values: str | Iterable[str | int],
    *,
    within: float = WITHIN,
    battles: int | None = None,
    seed: int | None = None,
    bots: Mapping[str, str] | None = None,
    max_turns: int = MAX_TURNS,
    jobs: int = 1,
    cluster: str | None = None,
) -> Evenness:
    """Which of some values, such as `range(2, 21)` or `"6in..18in"`, makes a battle most even."""
    game = _loaded(game)
    text = values if isinstance(values, str) else ",".join(map(_written, values))
    varied = read_values(f"{vary}={text}", "values")
    cases = [Case(game.with_setting(each), each) for each in varied.settings]
    for case in cases:
        _raise_errors(case.game.diagnostics)
    balancing = Balancing(
        cases,
        varied,
        _seed(seed),
        bots,
        _at_least_one("max_turns", max_turns),
        within=_closeness(within),
        battles=ENDLESS if battles is None else _at_least_one("battles", battles),
    )
    _carry_out(balancing, jobs, cluster)
    return balancing.evenness()


def price(
    game: Game | File,
    names: Sequence[str] = (),
    *,
    base: str | None = None,
    points: float = BASE_POINTS,
    battles: int | None = None,
    seed: int | None = None,
    bots: Mapping[str, str] | None = None,
    max_turns: int = MAX_TURNS,
    jobs: int = 1,
    cluster: str | None = None,
) -> PriceList:
    """What profiles and gear are worth, if the profile `base` costs so many `points`."""
    if not (isinstance(points, int | float) and 1 <= points < 10_000):
        raise ValueError(f"points is a number from 1 to 9999, not {points!r}")
    pricing = Pricing(
        _loaded(game),
        _texts("names", names),
        _seed(seed),
        bots,
        _at_least_one("max_turns", max_turns),
        base=base,
        points=points,
        battles=None if battles is None else _at_least_one("battles", battles),
    )
    _carry_out(pricing, jobs, cluster)
    return pricing.price_list()


def odds(
    game: Game | File,
    of: str = _UNASKED,
    *,
    order: str | None = None,
    seed: int | None = None,
    bots: Mapping[str, str] | None = None,
    max_turns: int = MAX_TURNS,
) -> Odds:
    """How likely each value of an expression is: at the end of a scenario, or under a ruleset.

    With an `order`, it is after just that order, and by default of the other sides' losses.
    """
    game = _loaded(game)
    if order is not None:
        if bots:
            raise ValueError("no bots play in the odds of one order")
        asked = None if of is _UNASKED else of
        return opening_odds(game, order, asked, _seed(seed), origin="order").value()
    if game.program.scenario is None and not bots:
        return expression_odds(game, of, _seed(seed))
    return battle_odds(game, of, bots, _at_least_one("max_turns", max_turns), _seed(seed))


def _carry_out(experiment: Experiment, jobs: int, cluster: str | None) -> None:
    carry_out(experiment, _at_least_one("jobs", jobs), cluster)
    _raise_errors(experiment.diagnostics())


def _closeness(within: float) -> float:
    if not (isinstance(within, float) and TIGHTEST <= within <= LOOSEST):
        raise ValueError(f"within is a fraction from {TIGHTEST} to {LOOSEST}, not {within!r}")
    return within


def _texts(name: str, texts: Sequence[str]) -> Sequence[str]:
    if isinstance(texts, str):
        raise TypeError(f"{name} is a list: write [{texts!r}]")
    return texts


def _open(
    file: File,
    house_rules: Sequence[File],
    settings: Mapping[str, str | int] | None,
    limits: Mapping[str, int] | None,
) -> Game:
    if isinstance(house_rules, str | Path):
        raise TypeError(f"house_rules is a list: write [{str(house_rules)!r}]")
    lines = [f"{name}={_written(value)}" for name, value in (settings or {}).items()]
    return open_game(file, house_rules, lines, Limits(**limits or {}))


def _written(value: str | int) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _loaded(game: Game | File) -> Game:
    return game if isinstance(game, Game) else load(game)


def _seed(seed: int | None) -> int:
    if seed is not None and not (isinstance(seed, int) and 0 <= seed < SEEDS):
        raise ValueError(f"a seed is a whole number from 0 to {SEEDS - 1}, not {seed!r}")
    return fresh_seed() if seed is None else seed


def _at_least_one(name: str, number: int) -> int:
    if not isinstance(number, int) or number < 1:
        raise ValueError(f"{name} is a whole number above 0, not {number!r}")
    return number


def _raise_errors(diagnostics: Sequence[Diagnostic]) -> None:
    if errors := [each for each in diagnostics if each.severity == "error"]:
        raise SkirmishError(*errors)
