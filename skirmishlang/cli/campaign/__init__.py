"""`skirmish campaign`, whose commands each open a ledger."""

from __future__ import annotations

import click

from skirmishlang.cli.campaign import battles, organising, playtest, showing


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands]


command = _InOrder(
    "campaign",
    [
        *(organising.start, showing.status, battles.fight, battles.enter, battles.prepare),
        *(organising.next_round, organising.join, organising.absent, organising.undo),
        *(organising.correct, organising.rename, organising.amend),
        *(showing.history, showing.page, playtest.command),
    ],
    help="""Run a club's season, or playtest one.

    A season is kept in one file, its LEDGER. To begin, try:
    skirmish campaign start winter_league winter.ledger""",
)
