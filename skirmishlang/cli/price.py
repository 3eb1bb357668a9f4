from __future__ import annotations

import re
from pathlib import Path

import click
from attrs import asdict

from skirmishlang.analysis.pricing.pricing import BASE_POINTS, Pricing
from skirmishlang.analysis.simulation.experiment import Case
from skirmishlang.battle.first_values import IDLE_SETTING
from skirmishlang.cli import experiments
from skirmishlang.cli.experiments import BATTLES, Workplace, runs_battles
from skirmishlang.cli.options import FILE, Layers, Playing, plays
from skirmishlang.cli.output import Reply, replying
from skirmishlang.formats.safe_write import write_whole
from skirmishlang.inputs import open_game
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.views.simulation.prices import PriceResults, prices_page, print_prices


def _base(
    ctx: click.Context, param: click.Parameter, given: str | None
) -> tuple[str | None, float]:
    if given is None:
        return None, BASE_POINTS
    found = re.fullmatch(r"([^=]*[^=\s])\s*(?:=\s*([0-9]{1,4}(?:\.[0-9]+)?))?", given.strip())
    if not found or float(found[2] or 1) < 1:
        advice = "a profile and from 1 to 9999 points, as in Archer=10"
        raise click.BadParameter(f"write {advice}, not {given!r}")
    return found[1], float(found[2] or BASE_POINTS)


@click.command("price")
@click.argument("scenario")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--base",
    callback=_base,
    metavar="PROFILE=POINTS",
    help=f"The price that the others go by; {BASE_POINTS:g} for the commonest unless you say.",
)
@click.option(
    "--battles",
    type=BATTLES,
    metavar="N",
    help="How many to play in all; 300 for each sort of model unless you say.",
)
@click.option(
    "-o",
    "--output",
    type=FILE,
    metavar="FILE.skirm",
    help="Save the prices as house rules for points_limits.",
)
@runs_battles
@plays
@replying
def command(
    reply: Reply,
    scenario: str,
    names: tuple[str, ...],
    base: tuple[str | None, float],
    battles: int | None,
    output: Path | None,
    report: Path | None,
    where: Workplace,
    layers: Layers,
    playing: Playing,
) -> None:
    """Find what profiles and gear are worth in points.

    Varied forces fight on the table of SCENARIO. Each NAME is a profile or a piece of gear. With
    none, all that the scenario's troops have is priced. Ctrl-C stops early and shows what there is.
    """
    if output and output.suffix.lower() != SUFFIX:
        raise click.BadParameter(f"the name of house rules ends in {SUFFIX}", param_hint="'-o'")
    game = open_game(scenario, layers.house_rules, layers.settings, reply.limits)
    layers.warn_of_left_out(scenario, reply)
    # The pricing judges the settings itself, since it fields other troops.
    reply.report(each for each in game.diagnostics if each.code != IDLE_SETTING)
    if game.errors:
        return
    inputs = experiments.check_files([Case(game)], {"-o": output, "--report": report})
    pricing = Pricing(
        game,
        names,
        playing.seed,
        playing.bots,
        playing.max_turns,
        base=base[0],
        points=base[1],
        battles=battles,
    )
    reply.report(experiments.play(pricing, where, reply))
    if reply.failed or not (pricing.finished or pricing.has_prices):
        return
    results = PriceResults.of(pricing)
    reply.keys |= asdict(results.found, filter=lambda field, _: field.name != "diagnostics")
    reply.keys["house_rules"] = results.found.house_rules
    if not reply.as_json:
        print_prices(reply.console, results)
        experiments.advise_on_speed(pricing, where, reply)
    if report:
        write_whole(report, prices_page(results), inputs)
    if output:
        write_whole(output, results.found.house_rules, inputs)
        reply.say(f"The prices are in {output}. To play by them, add: --with {output}")
