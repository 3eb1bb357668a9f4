"""The questions that Simulate asks: who wins, what makes it even, and what troops are worth."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from skirmishlang.analysis.pricing.pricing import BASE_POINTS, Pricing
from skirmishlang.analysis.simulation.balance import Balancing
from skirmishlang.analysis.simulation.experiment import Case, Experiment
from skirmishlang.analysis.simulation.ranges import read_values
from skirmishlang.analysis.simulation.simulation import ENDLESS, Simulation
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.names import as_written
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.syntax import declarations as written
from skirmishlang.views.simulation.balance import BalanceResults, balance_page
from skirmishlang.views.simulation.charts import results_page
from skirmishlang.views.simulation.prices import PriceResults, prices_page
from skirmishlang.views.simulation.verdicts import Results, describe

_MOST_BATTLES = 1_000_000
_MOST_IDEAS = 8
_SMALL = re.compile("[0-9]{1,2}")
_BETWEEN_NAMES = re.compile(r",(?![^(]*\))")  # The comma in `Blast(2, 3)` is not.


def wins(work: Work, seed: int, battles: int, compare: bool = False) -> Simulation:
    """To `compare` is to play the same seeds without and with the house rules that were added."""
    versions = {"": work}
    if compare:
        versions = {"without house rules": evolve(work, house_rules=()), "with house rules": work}
    cases = [Case(each.game, label, command="") for label, each in versions.items()]
    return Simulation(cases, _allowed(battles), seed, compared=compare)


def balance(work: Work, seed: int, vary: str, battles: int | None = None) -> Balancing:
    varied, _ = read_values(vary, ""), work.game.battle()
    cases = []
    for setting in varied.settings:
        game = work.game.with_setting(setting)
        if game.errors:
            raise SkirmishError(
                *(evolve(e, message=f"{e.message} ({setting})") for e in game.errors)
            )
        cases.append(Case(game, setting, command=""))
    return Balancing(cases, varied, seed, battles=ENDLESS if battles is None else _allowed(battles))


def prices(
    work: Work,
    seed: int,
    names: str = "",
    base: str = "",
    points: float = BASE_POINTS,
    battles: int | None = None,
) -> Pricing:
    return Pricing(
        work.game,
        [each.strip() for each in _BETWEEN_NAMES.split(names) if each.strip()],
        seed,
        base=base.strip() or None,
        points=points,
        battles=None if battles is None else _allowed(battles),
    )


def _allowed(battles: int) -> int:
    if not 0 < battles <= _MOST_BATTLES:
        raise Fault("limit", f"give a number of battles from 1 to {_MOST_BATTLES:,}")
    return battles


def so_far(experiment: Experiment) -> str:
    """A few words for the progress bar."""
    count = f"{experiment.played:,} of {experiment.expected:,}"
    if isinstance(experiment, Simulation) and experiment.played:
        shares = experiment.summaries()[-1].shares
        return f"{count}: " + ", ".join(f"{it.name} {it.count:,}" for it in shares if it.count)
    if isinstance(experiment, Balancing):
        count = f"{experiment.played:,} of about {experiment.expected:,} battles"
        best = experiment.race.best
        return count if best is None else f"{count}. Most even: {experiment.cases[best].label}"
    return f"{count} battles"


def found_by(experiment: Experiment) -> Json:
    """The `page` of results, and any battles `to_watch`, `setting` or `house_rules` to take up."""
    match experiment:
        case Simulation() if experiment.played:
            typical = (it for it in experiment.summaries()[-1].examples if it.kind == "typical")
            to_watch = [{"words": describe(each), "seed": str(each.seed)} for each in typical]
            return {"page": results_page(Results.of(experiment)), "to_watch": to_watch}
        case Balancing() if experiment.played and not experiment.faults:
            results, best = BalanceResults.of(experiment), experiment.race.best
            is_found = best is not None and results.found.value is not None
            setting = experiment.cases[best or 0].label if is_found else None
            return {"page": balance_page(results), "setting": setting}
        case Pricing() if not experiment.faults and (experiment.finished or experiment.has_prices):
            priced = PriceResults.of(experiment)
            return {"page": prices_page(priced), "house_rules": priced.found.house_rules}
    return {"page": None}


def what_to_vary(work: Work) -> list[str]:
    """Things to try in `balance`, each from half of what it is now to double."""
    if work.game.errors or work.game.program.scenario is None:
        return []
    ideas = {name: f"{name}={max(1, now // 2)}..{2 * now + 1}" for name, now in _amounts(work)}
    return list(ideas.values())[:_MOST_IDEAS]


def _amounts(work: Work) -> Iterator[tuple[str, int]]:
    """The scenario's own whole numbers, and then the size of each side's largest units."""
    for line in work.game.checked.top.declarations:
        if isinstance(line, written.Setting) and _SMALL.fullmatch(line.value.span.text):
            yield as_written(line.name.text), int(line.value.span.text)
    for side in work.game.battle().board.sides:
        units = [it for it in side.roster if not all(model.is_marker for model in it.roster)]
        for unit in sorted(units, key=lambda each: -len(each.roster))[:2]:
            yield f"{as_written(unit.name)}.size", len(unit.roster)
