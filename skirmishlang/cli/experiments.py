"""What `simulate`, `balance` and `price` share: where battles are played, progress and Ctrl-C."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import evolve, frozen

from skirmishlang import build
from skirmishlang.analysis.simulation.experiment import Case, Experiment, bots_for_all
from skirmishlang.analysis.simulation.ranges import Varied
from skirmishlang.analysis.simulation.runner import carry_out
from skirmishlang.analysis.simulation.stopping import LOOSEST, TIGHTEST
from skirmishlang.battle.first_values import IDLE_SETTING
from skirmishlang.cli.command_line import run_command
from skirmishlang.cli.options import FILE, Body, Layers, Playing
from skirmishlang.cli.output import Reply
from skirmishlang.cli.seating import let_bots_practise
from skirmishlang.diagnostics import Diagnostic, SkirmishError, Source, whole_file
from skirmishlang.formats.safe_write import check_writable
from skirmishlang.inputs import open_game
from skirmishlang.layers.stack import COMMAND_LINE
from skirmishlang.loading import Game
from skirmishlang.names import counted, key_of

BATTLES = click.IntRange(1, 10**9)
_MOST_JOBS = 61 if os.name == "nt" else 1024
_LONG_SECONDS = 20
_FASTER = (
    "The compiled build plays the same battles several times as fast. "
    "The README says how to make it: `python3 start.py compile`."
)

Version = tuple[str, Layers]  # a scenario, and what goes on top of it


@frozen
class Workplace:
    jobs: int | None
    cluster: str | None


def runs_battles(body: Body) -> Body:
    """Adds `--report`, and hands `--jobs` and `--cluster` to the command as `where`."""

    @click.option(
        "--jobs",
        type=click.IntRange(1, _MOST_JOBS),
        metavar="J",
        help="How many cores to use; all of them unless you say.",
    )
    @click.option("--cluster", metavar="ADDRESS", help="Send the battles to this Dask scheduler.")
    @click.option("--report", type=FILE, metavar="FILE.html", help="Save a page with charts.")
    @wraps(body)
    def command(jobs: int | None, cluster: str | None, **rest: Any) -> None:
        if jobs and cluster is not None:
            raise click.UsageError("Give --jobs or --cluster, not both.")
        body(where=Workplace(jobs, cluster), **rest)

    return command


def percentage(ctx: click.Context, param: click.Parameter, given: str | None) -> float | None:
    """Without its sign, 0.5 could be half of one in a hundred or fifty."""
    if given is None:
        return None
    found = re.fullmatch(r"([0-9]*\.?[0-9]+)\s*(%?)", given.strip())
    within = float(found[1]) / 100 if found and (found[2] or float(found[1]) >= 1) else 0.0
    if TIGHTEST <= within <= LOOSEST:
        return within
    raise click.BadParameter(f"write from {TIGHTEST:.1%} to {LOOSEST:.0%}, as in 3%, not {given!r}")


def each_value(scenario: str, layers: Layers, varied: Varied, flag: str) -> dict[str, Version]:
    if key_of(varied.setting) in (key_of(each.partition("=")[0]) for each in layers.settings):
        raise click.UsageError(f"Give {varied.setting} to --set or to {flag}, not both.")
    return {
        it: (scenario, evolve(layers, settings=(*layers.settings, it))) for it in varied.settings
    }


def open_cases(
    versions: Mapping[str, Version], playing: Playing, reply: Reply, flag: str | None = None
) -> tuple[list[Case], Playing]:
    """A line that is warned of in many versions is told of for the first alone.

    With a `flag`, the last setting of each version came from that.
    """
    games: dict[str, Game] = {}
    warned: set[tuple[str, str, int]] = set()
    idle: list[dict[str, Diagnostic]] = []
    for label, (scenario, layers) in versions.items():
        game = games[label] = open_game(scenario, layers.house_rules, layers.settings, reply.limits)
        if len(games) == 1:
            layers.warn_of_left_out(scenario, reply)
        found = [_as_typed(each, flag) for each in game.diagnostics]
        errors = [each for each in found if each.severity == "error"]
        if errors and len(games) > 1:
            raise SkirmishError(*(evolve(e, message=f"{e.message} ({label})") for e in errors))
        idle.append({it.span.text.partition("=")[0]: it for it in found if it.code == IDLE_SETTING})
        found = [each for each in found if each.code != IDLE_SETTING]
        reply.report(it for it in found if (it.code, it.file, it.line) not in warned)
        if errors:
            raise SkirmishError(*errors)
        warned |= {(each.code, each.file, each.line) for each in found}
    # A setting may be meant for troops that only some of the versions field.
    reply.report(it for name, it in idle[0].items() if all(name in each for each in idle))
    playing = evolve(playing, bots=bots_for_all(list(games.values()), playing.bots))
    cases = [
        Case(games[label], label, run_command(*version, playing, reply.limits))
        for label, version in versions.items()
    ]
    return cases, playing


def _as_typed(found: Diagnostic, flag: str | None) -> Diagnostic:
    span, source = found.span, found.span.source
    if not flag or source.name != COMMAND_LINE or source.line(span.line + 1):
        return found
    typed = Source(flag, source.line(span.line))
    return evolve(found, span=evolve(span, source=typed, line=1, end_line=1))


def check_files(cases: Sequence[Case], files: Mapping[str, Path | None]) -> list[Path]:
    """That each flag's file can be written. It gives the files that must not be."""
    paths = [path for path in files.values() if path]
    if len(set(map(os.path.abspath, paths))) < len(paths):
        raise click.UsageError(f"Give {' and '.join(files)} a file each.")
    inputs = [path for case in cases for path in case.game.inputs]
    for path in paths:
        check_writable(path, inputs)
    return inputs


def play(
    experiment: Experiment, where: Workplace, reply: Reply, practise: bool = False
) -> list[Diagnostic]:
    """What its battles warned of, and what stopped it early."""
    reply.keys["bots"] = {side: seat.bot for side, seat in experiment.seats.items()}
    stopped_by: Sequence[Diagnostic] = ()
    try:
        for table in experiment.tables.tables if practise and where.cluster is None else ():
            let_bots_practise(reply, table.battle)
        with _progress_bar(experiment, reply) as progress:
            carry_out(experiment, where.jobs, where.cluster, progress)
    except SkirmishError as failure:
        stopped_by = failure.diagnostics
    except KeyboardInterrupt:
        wanted = counted(experiment.expected, "battle")
        message = f"stopped by Ctrl-C after {experiment.played:,} of {wanted}"
        stopped_by = [Diagnostic("interrupted", message, whole_file("Ctrl-C"), None, "warning")]
    reply.keys |= {"seed": experiment.seed, "seconds": experiment.seconds}
    return [*experiment.diagnostics(), *stopped_by]


def advise_on_speed(experiment: Experiment, where: Workplace, reply: Reply) -> None:
    if experiment.seconds >= _LONG_SECONDS and not build.IS_COMPILED and where.cluster is None:
        reply.aside.print(_FASTER, soft_wrap=True)


@contextmanager
def _progress_bar(experiment: Experiment, reply: Reply) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Battles", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=reply.aside, transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=experiment.expected)
        yield lambda: bar.update(
            task, completed=experiment.played, total=experiment.expected, refresh=True
        )
