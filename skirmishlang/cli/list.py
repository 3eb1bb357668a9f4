from __future__ import annotations

import click
from rich.table import Table

from skirmishlang.catalogue import catalogue
from skirmishlang.cli.output import Reply, replying
from skirmishlang.views.terminal.console import plain

_SHELVES = (
    ("scenario", "scenarios", "Scenarios, to play with `skirmish run NAME`"),
    ("ruleset", "rulesets", "Rulesets, to name in a `uses` line"),
    ("house rules", "house_rules", "House rules, to add with `--with NAME` or a `uses` line"),
    ("campaign", "campaigns", "Campaigns, to begin with `skirmish campaign start NAME LEDGER`"),
    ("library", "libraries", "Parts, for your own rules to use"),
)


@click.command("list")
@replying
def command(reply: Reply) -> None:
    """List the shipped scenarios, rulesets, house rules and campaigns."""
    listings = sorted(catalogue(), key=lambda each: (each.games, each.name))
    for kind, key, heading in _SHELVES:
        shelf = [each for each in listings if each.kind == kind]
        reply.keys[key] = [
            {"name": e.name, "title": e.title, "summary": e.summary, "games": e.games}
            for e in shelf
        ]
        if shelf and not reply.as_json:
            table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
            table.add_column(style="bold", no_wrap=True)
            for each in shelf:
                words = plain(each.summary.partition(". ")[0].rstrip(".") or each.title)
                games = plain(f" ({', '.join(each.games)})" if each.games else "", "dim")
                table.add_row(each.name, words + games)
            reply.say(heading, "underline")
            reply.console.print(table)
            reply.say("")
