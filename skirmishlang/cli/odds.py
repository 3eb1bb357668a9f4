from __future__ import annotations

import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from skirmishlang.analysis.odds.odds import battle_odds, dice_game, expression_odds
from skirmishlang.analysis.odds.result import Progress
from skirmishlang.bots.seats import seats_of
from skirmishlang.cli.options import FILE, Layers, Playing, plays
from skirmishlang.cli.output import Reply, replying
from skirmishlang.cli.seating import let_bots_practise, tell_of_bots
from skirmishlang.formats.safe_write import check_writable, write_whole
from skirmishlang.names import listed

_SIGN_OF_DICE = re.compile(
    r"(?<![\w.])\d*d\d+(?:in|cm|mm|ft)?(?![\w.])|\w\(|^[\d\s()+*/-]+$|^(?:roll|draw from) ", re.I
)
_STAGES = {"exact": "Following every way it can go", "sampled": "Sampling"}


@click.command("odds")
@click.argument("scenario")
@click.option("--of", metavar="EXPR", help="The value whose odds you want.  [default: winner]")
@click.option(
    "--order",
    metavar="ORDER",
    help='The odds of one order from the opening position, such as "Hawk: shoot Mob".',
)
@click.option(
    "--effort",
    type=click.IntRange(1, 10**6),
    default=1,
    metavar="N",
    help="Do up to N times the usual work before giving up on an exact answer.",
)
@click.option(
    "--samples",
    type=click.IntRange(1),
    metavar="N",
    help="How many times to try, if the answer has to be sampled.",
)
@click.option("--report", type=FILE, metavar="FILE.html", help="Save a page with charts.")
@plays
@replying
def command(
    reply: Reply,
    scenario: str,
    of: str | None,
    order: str | None,
    effort: int,
    samples: int | None,
    report: Path | None,
    layers: Layers,
    playing: Playing,
) -> None:
    """Work out the odds of a battle, an attack or a roll.

    SCENARIO is a .skirm file, a bundle, or the name of a shipped scenario. It can also be dice.

    \b
        skirmish odds duel.skirm
        skirmish odds volley.skirm --of Blues.size
        skirmish odds volley.skirm --order "Reds: shoot Blues"
        skirmish odds "2d6+1"
        skirmish odds "successes(10, d6, 4+)"
    """
    is_bare = _is_expression(scenario)
    if is_bare and (of or order is not None or layers.house_rules or layers.settings):
        raise click.UsageError(
            "Dice on their own take no --of, --order, --with or --set. "
            "To use a game's rules, write: skirmish odds RULES --of EXPR"
        )
    game = dice_game(reply.limits) if is_bare else layers.open(scenario, reply)
    has_battle = not is_bare and (game.program.scenario is not None or of is None)
    if playing.bots and order is not None:
        raise click.UsageError("Only the one order is given, so --bot has nothing to play.")
    if playing.bots and not has_battle:
        raise click.UsageError("There is no battle here for --bot to play.")
    if report:
        check_writable(report, game.inputs)
    text = scenario if is_bare else "winner" if of is None else of
    battle = game.battle(playing.bots) if has_battle and order is None else None
    if battle:
        let_bots_practise(reply, battle)
    found, seed = None, playing.seed
    with _watching(reply) as progress:
        if order is not None:
            from skirmishlang.analysis.odds.opening import opening_odds

            found = opening_odds(game, order, of, seed, effort, samples, progress)
            odds = found.odds
        elif has_battle:
            bots, turns = playing.bots, playing.max_turns
            odds = battle_odds(game, text, bots, turns, seed, effort, samples, progress)
        else:
            origin = "the expression" if is_bare else "--of"
            odds = expression_odds(game, text, seed, effort, samples, progress, origin)
    reply.report(odds.warnings)
    reply.keys |= (found or odds).as_json()
    if report or not reply.as_json:
        from skirmishlang.views.terminal.odds import draw_answer, of_a_value, of_an_order

        state = game.table().state
        if found:
            answer = of_an_order(found, f"{game.program.title}, {order}", of, state)
        else:
            answer = of_a_value(
                odds, f"{game.program.title}: {text}" if has_battle else text, state
            )
        if not reply.as_json:
            reply.console.print(draw_answer(answer, reply.console.width))
            if odds.samples and not samples:
                reply.say("More --samples make the intervals narrower.")
        if report:
            from skirmishlang.views.odds_page.page import odds_page

            changes = [*layers.house_rules, *layers.settings]
            notes = [*answer.notes, *([f"This is with {listed(changes)}."] if changes else [])]
            write_whole(report, odds_page(answer._replace(notes=notes)), game.inputs)
    if battle:
        tell_of_bots(reply, seats_of([battle]))


def _is_expression(given: str) -> bool:
    """A file comes first, and what might be a slip for one is told of as a missing file."""
    if os.path.isfile(given) or given.lower().endswith((".skirm", ".skirmz")):
        return False
    return bool(_SIGN_OF_DICE.search(given))


@contextmanager
def _watching(reply: Reply) -> Iterator[Progress]:
    """Shows progress on a terminal. Ctrl-C asks for what there is so far, and a second quits."""
    interrupted, bar = False, None

    def interrupt(number: int, frame: object) -> None:
        nonlocal interrupted
        if interrupted:
            raise KeyboardInterrupt
        interrupted = True

    def progress(stage: str, done: float) -> bool:
        if bar:
            bar.update(task, description=_STAGES[stage], completed=done)
        return interrupted

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        if reply.aside.is_terminal:
            from rich.progress import BarColumn
            from rich.progress import Progress as Bar

            columns = "{task.description}", BarColumn()
            bar = stack.enter_context(Bar(*columns, console=reply.aside, transient=True))
            task = bar.add_task(_STAGES["exact"], total=1.0)
        yield progress
