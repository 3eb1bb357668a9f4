from __future__ import annotations

from pathlib import Path

import click
from attrs import evolve

from skirmishlang.analysis.simulation.comparison import compare, most_even
from skirmishlang.analysis.simulation.ranges import Varied, read_values
from skirmishlang.analysis.simulation.simulation import ENDLESS, Simulation
from skirmishlang.cli import experiments
from skirmishlang.cli.experiments import BATTLES, Version, Workplace, percentage, runs_battles
from skirmishlang.cli.options import FILE, Layers, Playing, plays
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.formats.safe_write import write_whole
from skirmishlang.inputs import is_a_battle
from skirmishlang.limits import Limits
from skirmishlang.names import listed

_BATTLES = 1000


@click.command("simulate")
@click.argument("scenario")
@click.option(
    "--battles",
    type=BATTLES,
    metavar="N",
    help=f"How many to play; {_BATTLES:,} unless you say. With --within, the most to play.",
)
@click.option(
    "--within",
    callback=percentage,
    metavar="P%",
    help="Play until every share is known this closely.",
)
@click.option(
    "--against",
    multiple=True,
    metavar="HOUSE_RULES",
    help="Play the same seeds without and with these, or in another scenario, and compare.",
)
@click.option(
    "--sweep",
    multiple=True,
    metavar="NAME=VALUES",
    help="Play the same seeds with each value, as in size=4,6,8 or Mob.size=4..12.",
)
@click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="EXPR",
    help="Also report this value, as it is at the end of each battle.",
)
@click.option("--csv", type=FILE, metavar="FILE", help="Save the figures for a spreadsheet.")
@runs_battles
@plays
@replying
def command(
    reply: Reply,
    scenario: str,
    battles: int | None,
    within: float | None,
    against: tuple[str, ...],
    sweep: tuple[str, ...],
    measures: tuple[str, ...],
    csv: Path | None,
    report: Path | None,
    where: Workplace,
    layers: Layers,
    playing: Playing,
) -> None:
    """Play many battles: who wins, how often, and how surely.

    SCENARIO is a .skirm file, a bundle, or the name of a shipped scenario. Ctrl-C stops early and
    shows what there is.
    """
    if against and sweep:
        raise click.UsageError("Give --against or --sweep. To sweep under house rules, use --with.")
    varied = _swept(sweep)
    versions = _versions(scenario, layers, against, varied, reply.limits)
    cases, playing = experiments.open_cases(versions, playing, reply, "--sweep" if varied else None)
    inputs = experiments.check_files(cases, {"--csv": csv, "--report": report})
    simulation = Simulation(
        cases,
        battles or (ENDLESS if within else _BATTLES),
        playing.seed,
        playing.bots,
        playing.max_turns,
        within=within,
        compared=bool(against),
        measures=measures,
    )
    diagnostics = experiments.play(simulation, where, reply, practise=True)
    reply.keys |= _as_json(simulation, against, varied)
    if not simulation.played or (reply.as_json and not (csv or report)):
        reply.report(diagnostics)
        return
    from skirmishlang.views.simulation import charts, spreadsheet, terminal, verdicts

    results = verdicts.Results.of(simulation)
    if not reply.as_json:
        terminal.print_results(reply.console, results)
        experiments.advise_on_speed(simulation, where, reply)
    reply.report(diagnostics)
    for file, draw in ((csv, spreadsheet.results_csv), (report, charts.results_page)):
        if file and not reply.failed:
            write_whole(file, draw(results), inputs)


def _swept(given: tuple[str, ...]) -> Varied | None:
    if given[1:]:
        raise click.BadParameter("sweep one setting at a time", param_hint="'--sweep'")
    try:
        return read_values(given[0], "--sweep") if given else None
    except SkirmishError:
        if ".." in given[0]:
            raise
        advice = f"write two values or more, as in size=4,5,6 or size=4..6, not {given[0]!r}"
        raise click.BadParameter(advice, param_hint="'--sweep'") from None


def _versions(
    scenario: str, layers: Layers, against: tuple[str, ...], varied: Varied | None, limits: Limits
) -> dict[str, Version]:
    """By the label of each case."""
    if varied:
        return experiments.each_value(scenario, layers, varied, "--sweep")
    if not against:
        return {"": (scenario, layers)}
    others = [each for each in against if is_a_battle(each, limits)]
    if others[1:]:
        raise click.UsageError("Give --against one bundle or scenario at a time.")
    names = listed(Path(each).stem for each in against)
    added = tuple(each for each in against if each not in others)
    changed = evolve(layers, house_rules=layers.house_rules + added)
    other = others[0] if others else scenario
    return {f"without {names}": (scenario, layers), f"with {names}": (other, changed)}


def _as_json(
    simulation: Simulation, against: tuple[str, ...], varied: Varied | None
) -> dict[str, object]:
    summaries = simulation.summaries()
    keys = summaries[0].as_json() | {"caveats": [each.words for each in simulation.caveats()]}
    if against:
        keys["against"] = {"house_rules": against, **compare(simulation).as_json()}
    if varied:
        cases, best = dict(zip(varied.values, summaries, strict=True)), most_even(summaries)
        keys["sweep"] = {
            "setting": varied.setting,
            "cases": [{"value": value, **each.as_json()} for value, each in cases.items()],
            "most_even": next((value for value, each in cases.items() if each is best), None),
        }
    return keys
