"""The commands that begin a season, change who is in it, and put it right."""

from __future__ import annotations

from pathlib import Path

import click

from skirmishlang.campaign import corrections, players
from skirmishlang.campaign.players import found_league
from skirmishlang.cli.campaign.office import (
    Office,
    auto_option,
    in_the_office,
    new_office,
    own_dice_option,
    working,
)
from skirmishlang.cli.options import FILE, Layers, layered, seed_option
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import Fault, SkirmishError, Source, whole_file
from skirmishlang.formats.bundle import Bundle
from skirmishlang.inputs import bundled_game
from skirmishlang.layers.sources import read_text
from skirmishlang.names import listed
from skirmishlang.recorder import fresh_seed


@click.command()
@click.argument("campaign")
@click.argument("ledger", type=FILE)
@seed_option
@auto_option
@own_dice_option
@layered
@replying
def start(
    reply: Reply,
    campaign: str,
    ledger: Path,
    seed: int | None,
    auto: bool,
    own_dice: bool,
    layers: Layers,
) -> None:
    """Begin a season.

    CAMPAIGN is a .skirm file, a bundle, or a shipped name. LEDGER is the new file that will hold
    the season, with its rules.
    """
    try:
        league = found_league(layers.open(campaign, reply), fresh_seed() if seed is None else seed)
        office = new_office(ledger, league, reply)
        reply.keys["seed"] = league.seed
        with working(office):
            office.settle(office.everyone(auto, own_dice))
    except Fault as fault:
        raise fault.at(whole_file(campaign)) from None


@click.command("next")
@in_the_office
@click.option("--call-off", is_flag=True, help="End the round though some battles are not fought.")
@auto_option
@own_dice_option
def next_round(office: Office, call_off: bool, auto: bool, own_dice: bool) -> None:
    """Go on: finish what was broken off, or else end the round."""
    answers, league = office.everyone(auto, own_dice), office.league
    with working(office):
        if not league.due:
            office.converse("The round ends", lambda given: league.go_on(given, call_off), answers)
        office.settle(answers)


@click.command()
@in_the_office
@click.argument("force", type=FILE)
@click.option("--player", metavar="NAME", help="Who plays it, if its file does not say.")
@click.option("--again", is_flag=True, help="This player gives up their force for this one.")
@auto_option
def join(office: Office, force: Path, player: str | None, again: bool, auto: bool) -> None:
    """Add a force, or let a player start again."""
    try:
        source = Source(force.name, read_text(force, office.reply.limits), str(force))
    except Fault as fault:
        raise fault.at(whole_file(force)) from None
    with working(office):
        players.join(office.league, source, player, again)
        office.settle(office.everyone(auto))


@click.command()
@in_the_office
@click.argument("force")
@click.option(
    "--round",
    "rounds",
    multiple=True,
    type=click.IntRange(1),
    metavar="N",
    help="A round that it will miss. By default, this one.",
)
@click.option("--for-good", is_flag=True, help="It leaves the campaign.")
@auto_option
def absent(office: Office, force: str, rounds: tuple[int, ...], for_good: bool, auto: bool) -> None:
    """Say that a force, or its player, misses a round."""
    league = office.league
    if rounds and for_good:
        raise click.UsageError("Give --round or --for-good, not both.")
    with working(office):
        if for_good:
            players.retire(league, league.season.force_named(force))
        else:
            players.excuse(
                league, league.season.force_named(force), rounds or [league.season.round or 1]
            )
        office.settle(office.everyone(auto))


@click.command()
@in_the_office
@click.argument("entry", type=click.IntRange(1), required=False)
@click.option("--all", "is_sure", is_flag=True, help="Also take back whatever rests on it.")
def undo(office: Office, entry: int | None, is_sure: bool) -> None:
    """Take back an entry: by default, the last thing that was done.

    The history keeps it, struck out. Other forces' battles of the same round stay.
    """
    first, *rest = entries = corrections.to_take_back(office.league, entry)
    if not is_sure and (others := [each for each in rest if not each.follows]):
        titles = listed(f"{each.number} ({each.title})" for each in others)
        message = f"later entries rest on entry {first.number}: {titles}"
        advice = "to take them back too, add --all. To mend one value, use `campaign correct`"
        raise Fault("has-dependants", message, advice)
    with working(office):
        corrections.take_back(office.league, entries)


@click.command()
@in_the_office
@click.argument("line", nargs=-1, required=True)
def correct(office: Office, line: tuple[str, ...]) -> None:
    """Put something right, with one line of the language.

    Such as "set Greys.gold = 40", "add Bow to Hawk.gear" or "hire(Greys, Archer)".
    """
    league, answers = office.league, office.everyone(auto=False)
    with working(office):
        office.converse(
            "A correction",
            lambda given: corrections.correct(league, " ".join(line), given),
            answers,
        )


@click.command()
@in_the_office
@click.argument("figure")
@click.argument("name")
def rename(office: Office, figure: str, name: str) -> None:
    """Give a figure another name."""
    with working(office):
        corrections.rename(office.league, figure, name)


@click.command()
@in_the_office
@click.argument("campaign", required=False)
@layered
def amend(office: Office, campaign: str | None, layers: Layers) -> None:
    """Change the rules from now on.

    CAMPAIGN takes the place of all the rules that the ledger holds. Without it, --with and --set go
    on top of those.
    """
    reply, ruled = office.reply, office.league.season.rules
    old = Bundle(office.league.rules.sources, ruled.settings, "", None, None)
    if campaign:
        game = layers.open(campaign, reply)
    else:
        game = bundled_game(old, layers.house_rules, layers.settings, reply.limits)
        reply.report(game.diagnostics)
        if game.errors:
            raise SkirmishError(*game.errors)
    with working(office):
        corrections.amend(office.league, game)
