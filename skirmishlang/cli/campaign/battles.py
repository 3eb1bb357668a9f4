"""The commands that give a season its results: by bots, live, from a log, or from a real table."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click
from attrs import evolve

from skirmishlang.campaign import meetings, results
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.playtest import MOST_ROUNDS
from skirmishlang.campaign.result_reader import read_result
from skirmishlang.campaign.season import Meeting
from skirmishlang.campaign.typed_results import TypedResult
from skirmishlang.cli.campaign import interview
from skirmishlang.cli.campaign.office import (
    Office,
    Paused,
    auto_option,
    in_the_office,
    own_dice_option,
    working,
)
from skirmishlang.cli.options import FILE, max_turns_option, seated
from skirmishlang.cli.seating import let_bots_practise
from skirmishlang.cli.story_options import Telling
from skirmishlang.diagnostics import Fault, SkirmishError, Source, whole_file
from skirmishlang.formats.bundle import is_bundle, pack
from skirmishlang.formats.log import is_log, log_text, parse_log
from skirmishlang.formats.recording import Recording
from skirmishlang.formats.safe_write import check_writable, write_whole
from skirmishlang.layers.sources import read_bytes, read_text
from skirmishlang.live.session.saved_game import SavedGame, free_name
from skirmishlang.live.session.session import Session
from skirmishlang.live.terminal.prompt import Prompt
from skirmishlang.names import listed
from skirmishlang.recorder import record, terms_of
from skirmishlang.verifying import verify

_scenario = click.option("--scenario", metavar="NAME", help="Where the rules leave that open.")
_extra = click.option(
    "--extra", is_flag=True, help="It is a battle that the rules did not arrange."
)


@click.command()
@in_the_office
@click.argument("forces", nargs=-1)
@click.option("--as", "people", multiple=True, metavar="FORCE", help="A force that you play.")
@_scenario
@_extra
@click.option("--bot", "bots", multiple=True, metavar="[FORCE=]NAME", help="Who plays its battle.")
@max_turns_option
@own_dice_option
@click.option("--log", type=FILE, metavar="FILE", help="Save the battle, to replay or share.")
@click.option("--report", type=FILE, metavar="FILE.html", help="Write a page that plays it back.")
def fight(
    office: Office,
    forces: tuple[str, ...],
    people: tuple[str, ...],
    scenario: str | None,
    extra: bool,
    bots: tuple[str, ...],
    max_turns: int,
    own_dice: bool,
    log: Path | None,
    report: Path | None,
) -> None:
    """Fight the next battle, or that of these FORCES, and play its aftermath.

    Bots play every force that is not named with --as.
    """
    league, telling = office.league, Telling("short", report)
    named = league.season.force_named
    answers = Answers(frozenset(named(each).id for each in people), own_dice=own_dice)
    if log:
        check_writable(log, [office.path])
    telling.check([office.path, *filter(None, [log])])
    with working(office):
        office.settle(answers)
        meeting = _meeting(office, forces or people, scenario, extra, answers)
        muster = _mustered(office, meeting, answers)
        if not (result := results.walkover(muster)):
            own = [muster.seat_of(named(each)) for each in people]
            given = seated(bots)
            seats = {it: given[""] for it in muster.seats.values() if "" in given and it not in own}
            seats |= {muster.seat_of(named(it)): bot for it, bot in given.items() if it}
            recording = _played(office, muster, seats, own, max_turns, own_dice, log)
            if report or not own:
                telling.tell(recording, office.reply)
            result = results.result_of(
                muster, recording.state, recording.opening, "live" if own else "bots"
            )
            result = evolve(result, notes=(*results.remarks_on(recording, True),))
        meetings.enter(league, result)
        office.keep()
        office.settle(answers)


def _meeting(
    office: Office, names: Sequence[str], scenario: str | None, is_extra: bool, answers: Answers
) -> Meeting:
    league = office.league
    if names or scenario or is_extra:
        return meetings.meeting_of(
            league, [*map(league.season.force_named, names)], scenario, is_extra
        )
    for _ in range(MOST_ROUNDS):
        league.check_open()
        if meeting := meetings.next_meeting(league):
            return meeting
        office.is_all_or_nothing = True
        office.converse("The round ends", league.go_on, answers)
        for due in iter(lambda: league.due, None):
            office.converse(due.title, partial(league.play, due), answers)
        office.is_all_or_nothing = False
    raise Fault("no-battles", "round after round, these rules arrange no battle", "use `meet`")


def _mustered(office: Office, meeting: Meeting, answers: Answers) -> Muster:
    league = office.league
    if due := meetings.preparation(league, meeting):
        office.converse(due.title, partial(league.play, due), answers)
    league.check_open()
    return meetings.muster(league, meeting)


def _played(
    office: Office,
    muster: Muster,
    bots: dict[str, str],
    people: Sequence[str],
    max_turns: int,
    own_dice: bool,
    log: Path | None,
) -> Recording:
    game, reply = muster.game(), office.reply
    terms = terms_of(game, meetings.seed_of(office.league, muster.meeting), bots, max_turns)
    battle = game.battle(bots, max_turns)
    office.heading("; ".join(f"{force.name} are {seat}" for force, seat in muster.seats.items()))
    let_bots_practise(reply, battle)
    if people:
        session = Session(game, evolve(terms, people=tuple(people), own_dice=own_dice))
        recording = _played_live(
            office, session, SavedGame(log or free_name(office.path.stem, office.path.parent))
        )
    else:
        recording = record(battle, terms)
        if log:
            write_whole(log, log_text(recording))
    if faults := [each for each in recording.diagnostics if each.severity == "error"]:
        raise SkirmishError(*faults)
    return recording


def _played_live(office: Office, session: Session, saved: SavedGame) -> Recording:
    reply = office.reply
    office.keep()
    Prompt(session, reply.aside if reply.as_json else reply.console, office.keyboard, saved).play(
        False
    )
    reply.keys["saved"], file = str(saved.path), shlex.quote(str(saved.path))
    if not (session.state.outcome or session.fault):
        reply.say(f"The battle is saved. To finish it: skirmish play --resume {file}")
        reply.say(f"And then, to enter it: {office.command(f'enter {file}')}")
        raise Paused
    happenings, faults = [*session.happenings], [*session.fault]
    return Recording(session.terms, session.state, session.opening, happenings, faults)


@click.command()
@in_the_office
@click.argument("forces", nargs=-1)
@_scenario
@_extra
@click.option("-o", "--output", type=FILE, metavar="FILE.skirmz", help="Write it as a bundle.")
@auto_option
@own_dice_option
def prepare(
    office: Office,
    forces: tuple[str, ...],
    scenario: str | None,
    extra: bool,
    output: Path | None,
    auto: bool,
    own_dice: bool,
) -> None:
    """Get the next battle ready, or that of these FORCES, to be played elsewhere.

    The bundle is the battle with today's rosters, for `play`, `post`, `sheet` or the playground.
    """
    answers = office.everyone(auto, own_dice)
    if output and not is_bundle(output):
        raise click.UsageError("A bundle's name ends in .skirmz or .zip.")
    if output:
        check_writable(output, [office.path])
    with working(office):
        office.settle(answers)
        muster = _mustered(office, _meeting(office, forces, scenario, extra, answers), answers)
        office.keep()
        office.heading(muster.meeting.title)
        for force, seat in muster.seats.items():
            figures = listed((each.name for each in muster.fighters[force]), most=60)
            office.lines([f"{force.name}, as {seat}: {figures or 'nobody'}"])
        if output:
            write_whole(output, pack(muster.game()))
            office.reply.say(
                f"The battle is in {output}. Its log is entered by: {office.command('enter LOG')}"
            )


@click.command()
@in_the_office
@click.argument("file", type=FILE, required=False)
@click.option("--again", is_flag=True, help="It reads like an earlier result, but is a new one.")
@click.option("--anyway", is_flag=True, help="Take a log whose rules or forces have changed since.")
@_extra
@auto_option
@own_dice_option
def enter(
    office: Office,
    file: Path | None,
    again: bool,
    anyway: bool,
    extra: bool,
    auto: bool,
    own_dice: bool,
) -> None:
    """Enter the result of a battle, and play its aftermath.

    FILE is a few lines of text, or the log of a battle from `prepare`. Without it, you are asked.
    """
    answers, league = office.everyone(auto, own_dice), office.league
    given = _read(office, file) if file else None
    with working(office):
        office.settle(answers)
        if isinstance(given, Recording):
            try:
                meetings.enter(league, meetings.result_in(league, given, anyway))
            except Fault as fault:
                raise fault.at(whole_file(file)) from None
        else:
            office.is_all_or_nothing = given is not None
            if given and not again:
                meetings.check_new(league, given)
            heading = given.heading(league.season) if given else interview.heading(office, extra)
            muster = _mustered(
                office,
                meetings.meeting_of(league, heading.forces, heading.scenario, extra),
                answers,
            )
            reading = (
                read_result(given, heading, muster)
                if given
                else interview.rest(office, heading, muster)
            )
            league.warnings += reading.untold() if given else ()
            answers = evolve(answers, orders=tuple(reading.orders), rolling=reading.rolling)
            meetings.enter(league, reading.result)
        office.keep()
        office.settle(answers)


def _read(office: Office, file: Path) -> Recording | TypedResult:
    limits = office.reply.limits
    try:
        data = read_bytes(file, limits, "log_bytes")
        if not is_log(data):
            return TypedResult(Source(file.name, read_text(file, limits), str(file)))
    except Fault as fault:
        raise fault.at(whole_file(file)) from None
    logged = parse_log(data, str(file), limits)
    if damage := [each for each in logged.diagnostics if each.severity == "error"]:
        raise SkirmishError(*damage)
    if logged.terms.is_of_this_revision:
        verify(logged, str(file), limits)
    return logged
