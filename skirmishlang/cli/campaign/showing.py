"""The commands that show a season, and change nothing."""

from __future__ import annotations

from pathlib import Path

import click
from rich.table import Table

from skirmishlang.campaign.overview import Overview, Roster, Value
from skirmishlang.cli.campaign.office import Office, entry_as_json, in_the_office
from skirmishlang.cli.options import FILE
from skirmishlang.cli.output import Reply
from skirmishlang.formats.safe_write import check_writable, write_whole
from skirmishlang.names import counted, listed
from skirmishlang.views.terminal.console import plain


def print_table(reply: Reply, headings: list[str], rows: list[list[object]], texts: int) -> None:
    """The first few columns are text, and the rest figures."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for number, heading in enumerate(headings):
        table.add_column(
            plain(heading), justify="left" if number < texts else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(plain, row))
    if not reply.as_json:
        reply.console.print(table)


@click.command()
@in_the_office
@click.argument("forces", nargs=-1)
def status(office: Office, forces: tuple[str, ...]) -> None:
    """Show the league table and what is next, or the rosters of these FORCES."""
    overview, reply = Overview(office.league), office.reply
    wanted = {office.league.season.force_named(each).name for each in forces}
    reply.keys |= overview.as_json()
    reply.say(overview.title, "bold")
    reply.say(f"{overview.state_of_play} {counted(len(overview.season.fought), 'battle')} fought.")
    if overview.values:
        reply.say(_in_a_line(overview.values))
    for roster in (each for each in overview.rosters if each.name in wanted):
        _print_roster(office, roster)
    if not wanted:
        _print_standings(reply, overview)
        office.say_what_is_next()


def _in_a_line(values: dict[str, Value]) -> str:
    return "; ".join(f"{name} {each.words}" for name, each in values.items())


def _print_standings(reply: Reply, overview: Overview) -> None:
    own = [*dict.fromkeys(name for each in overview.rosters for name in each.values)]
    rows: list[list[object]] = [
        [
            *(f"{place}. {it.name}", it.player),
            *(each.words for each in (it.won, it.drawn, it.lost, it.points)),
            len(it.figures),
            *(it.values[name].words if name in it.values else "" for name in own),
        ]
        for place, it in enumerate(overview.rosters, 1)
    ]
    reply.say("")
    print_table(
        reply, ["force", "player", "won", "drawn", "lost", "points", "figures", *own], rows, 2
    )


def _print_roster(office: Office, roster: Roster) -> None:
    office.heading(f"{roster.title} ({roster.player})")
    office.reply.say(_in_a_line(roster.values))
    rows: list[list[object]] = [
        [
            *(it.name, it.profile, ", ".join(roster.kit_of(it))),
            *(it.values[name].words if name in it.values else "" for name in roster.columns),
        ]
        for it in roster.figures
    ]
    print_table(office.reply, ["figure", "profile", "gear", *roster.columns], rows, 3)
    if away := [each.name for each in roster.figures if not each.takes_part]:
        office.reply.say(f"Missing the next battle: {listed(away)}.")


@click.command()
@in_the_office
@click.argument("entries", nargs=-1, type=click.IntRange(1))
@click.option("--full", is_flag=True, help="Tell all that happened in each entry.")
def history(office: Office, entries: tuple[int, ...], full: bool) -> None:
    """List the ledger's entries, or tell these ENTRIES in full."""
    everything = office.league.entries
    if beyond := [each for each in entries if each > len(everything)]:
        raise click.UsageError(f"There is no entry {beyond[0]}: the last is {len(everything)}.")
    undone = {number: each.number for each in everything for number in each.takes_back}
    shown = [everything[n - 1] for n in entries] or [
        it for it in everything if it.story or not it.follows
    ]
    office.reply.keys["entries"] = [
        entry_as_json(each) | {"taken_back_by": undone.get(each.number)} for each in shown
    ]
    for entry in shown:
        fate = f" (taken back in {undone[entry.number]})" if entry.number in undone else ""
        office.reply.say(f"{entry.number:>3}. {entry.title}{fate}", "dim" if fate else "")
        if full or entries or entry.takes_back:
            office.lines([f"     {line}" for line in entry.story])


@click.command()
@in_the_office
@click.option("-o", "--output", type=FILE, metavar="FILE.html", help="The page for the club.")
@click.option("--rosters", type=FILE, metavar="FILE.html", help="Rosters to print, one to a page.")
@click.option("--csv", type=FILE, metavar="FILE", help="It all, for a spreadsheet.")
def page(office: Office, output: Path | None, rosters: Path | None, csv: Path | None) -> None:
    """Write the season's page, the rosters for the next game, or a spreadsheet."""
    from skirmishlang.campaign import pages  # Jinja is slow to import.

    if not (output or rosters or csv):
        output = office.path.with_suffix(".html")
    makers = ((output, pages.season_page), (rosters, pages.rosters_page), (csv, pages.season_csv))
    wanted = [(path, make) for path, make in makers if path]
    if len({path.resolve() for path, _ in wanted}) < len(wanted):
        raise click.UsageError("Give each of these a file of its own.")
    for path, _ in wanted:
        check_writable(path, [office.path])
    overview = Overview(office.league)
    for path, make in wanted:
        write_whole(path, make(overview), [office.path])
    office.reply.keys["files"] = [str(path) for path, _ in wanted]
    office.reply.say(f"Wrote {listed(str(path) for path, _ in wanted)}.")
