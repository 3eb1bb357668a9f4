from __future__ import annotations

from pathlib import Path

import click
from attrs import asdict

from skirmishlang.analysis.simulation.balance import WITHIN, Balancing
from skirmishlang.analysis.simulation.ranges import read_values
from skirmishlang.analysis.simulation.simulation import ENDLESS
from skirmishlang.cli import experiments
from skirmishlang.cli.experiments import BATTLES, Workplace, percentage, runs_battles
from skirmishlang.cli.options import Layers, Playing, plays
from skirmishlang.cli.output import Reply, replying
from skirmishlang.formats.safe_write import write_whole
from skirmishlang.views.simulation.balance import BalanceResults, balance_page, print_balance


@click.command("balance")
@click.argument("scenario")
@click.option(
    "--vary",
    required=True,
    multiple=True,
    metavar="NAME=VALUES",
    help="What to change and the values to try, as in raiders=2..20 or Mob.size=4..12.",
)
@click.option(
    "--within",
    callback=percentage,
    metavar="P%",
    help=f"How closely to know the shares at the answer; {WITHIN:.0%} unless you say.",
)
@click.option("--battles", type=BATTLES, metavar="N", help="Stop after this many in all.")
@runs_battles
@plays
@replying
def command(
    reply: Reply,
    scenario: str,
    vary: tuple[str, ...],
    within: float | None,
    battles: int | None,
    report: Path | None,
    where: Workplace,
    layers: Layers,
    playing: Playing,
) -> None:
    """Find the value that makes a battle most even.

    SCENARIO is a .skirm file, a bundle, or the name of a shipped scenario. Ctrl-C stops early and
    shows what there is.
    """
    if vary[1:]:
        raise click.BadParameter("vary one thing at a time", param_hint="'--vary'")
    varied = read_values(vary[0], "--vary")
    versions = experiments.each_value(scenario, layers, varied, "--vary")
    cases, playing = experiments.open_cases(versions, playing, reply, "--vary")
    inputs = experiments.check_files(cases, {"--report": report})
    balancing = Balancing(
        cases,
        varied,
        playing.seed,
        playing.bots,
        playing.max_turns,
        within=within or WITHIN,
        battles=battles or ENDLESS,
    )
    diagnostics = experiments.play(balancing, where, reply)
    if balancing.faults or not balancing.played:
        reply.report(diagnostics)
        return
    results = BalanceResults.of(balancing)
    reply.keys |= asdict(results.found, filter=lambda field, _: field.name != "diagnostics")
    if not reply.as_json:
        print_balance(reply.console, results)
        experiments.advise_on_speed(balancing, where, reply)
    reply.report(diagnostics)
    if report and not reply.failed:
        write_whole(report, balance_page(results), inputs)
