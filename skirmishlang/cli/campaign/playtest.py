from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial

import click
from rich.progress import track

from skirmishlang.campaign.findings import SeasonFindings
from skirmishlang.campaign.players import found_league
from skirmishlang.campaign.playtest import SeasonPlayed, Trial, play_season
from skirmishlang.campaign.playtest_report import Table, report_on
from skirmishlang.cli.campaign.showing import print_table
from skirmishlang.cli.options import Layers, layered, max_turns_option, seed_option
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import Diagnostic, Fault, whole_file
from skirmishlang.names import counted
from skirmishlang.recorder import fresh_seed

_MOST_JOBS = 61  # Windows allows no more.


@click.command("playtest")
@click.argument("campaign")
@click.option("--seasons", type=click.IntRange(1), default=100, show_default=True, metavar="N")
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="Stop each after this many.")
@click.option("--bot", metavar="NAME", help="Who fights the battles. `instinct` is quick.")
@click.option("--jobs", type=click.IntRange(1, _MOST_JOBS), metavar="J", help="How many cores.")
@seed_option
@max_turns_option
@layered
@replying
def command(
    reply: Reply,
    campaign: str,
    seasons: int,
    rounds: int | None,
    bot: str | None,
    jobs: int | None,
    seed: int | None,
    max_turns: int,
    layers: Layers,
) -> None:
    """Have bots play a campaign many times.

    It tells whether the first round's winner runs away with it, how fast the forces grow, and how
    many figures die.
    """
    game, seed = layers.open(campaign, reply), fresh_seed() if seed is None else seed
    try:
        league = found_league(game, seed)
        trial = Trial.of(league, rounds, bot, max_turns)
    except Fault as fault:
        raise fault.at(whole_file(campaign)) from None
    played: list[SeasonPlayed] = []
    jobs = min(jobs or os.cpu_count() or 1, seasons, _MOST_JOBS)
    with suppress(KeyboardInterrupt):
        coming = _seasons(trial, range(seed, seed + seasons), jobs)
        is_seen = reply.aside.is_terminal
        for each in track(
            coming, "Seasons", seasons, console=reply.aside, transient=True, disable=not is_seen
        ):
            played.append(each)
    if len(played) < seasons:
        message = f"stopped early, after {counted(len(played), 'season')}"
        reply.report([Diagnostic("stopped", message, whole_file(campaign), None, "warning")])
    if played:
        findings = SeasonFindings(played)
        reply.keys |= {"seed": seed} | findings.as_json()
        reply.say(f"{game.program.title}: {counted(len(played), 'season')} (seed {seed})", "bold")
        _print(reply, findings, [each.name for each in league.season.forces])


def _seasons(trial: Trial, seeds: range, jobs: int) -> Iterator[SeasonPlayed]:
    if jobs == 1:
        yield from (play_season(trial, seed) for seed in seeds)
        return
    # Ctrl-C is for this process, which then waits only for the seasons that are under way.
    pool = ProcessPoolExecutor(jobs, None, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        for first in range(0, len(seeds), 50 * jobs):
            yield from pool.map(partial(play_season, trial), seeds[first : first + 50 * jobs])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _print(reply: Reply, findings: SeasonFindings, forces: list[str]) -> None:
    for caveat in findings.caveats:
        reply.say(caveat, "yellow")
    for part in report_on(findings, forces):
        reply.say("")
        for line in (part.caption if isinstance(part, Table) else part).splitlines():
            reply.say(line)
        if isinstance(part, Table):
            print_table(reply, part.headings, part.rows, 1)
