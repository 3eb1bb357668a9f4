"""Checks what a campaign adds to a game: its players, its scenarios and its own order of play."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skirmishlang.categories import Category
from skirmishlang.checker.coercion import apply
from skirmishlang.checker.scope import Scope
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CampaignName
from skirmishlang.syntax import declarations as written

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker


def check_campaign(checker: Checker, campaign: whole.Campaign) -> None:
    book = checker.book
    assert book.campaigns
    for name in CampaignName:
        found = book.find(name, book.campaigns.source)
        if not found or found[0].removed:
            message = f"a campaign cannot do without {name}"
            place = (found and found[0].removed) or book.campaigns.span
            checker.report.error("still-used", message, place, "use `replace` to give it another")
        elif found[0].category in FIELDS:
            campaign.fields[name] = checker.field(found[0])
        else:
            campaign.routines[name] = checker.routine(found[0])
    lists = {Category.PLAYER: campaign.players, Category.SCENARIO: campaign.scenarios}
    for entry in (each for each in book.entries if each.category in lists and not each.removed):
        line = entry.versions[0]
        assert isinstance(line, written.Listed)
        if source := entry.layer.listed.get(line):
            lists[entry.category][entry.name.text] = source


def force_of(scope: Scope, player: Entry, span: Span) -> code.Expression:
    """A player's name stands for their force, or for none where that is not on the table."""
    checker = scope.checker
    assert checker.book.campaigns
    (entry, *_) = checker.book.find(CampaignName.PLAYER, checker.book.campaigns.source)
    slot = code.Constant(span, t.NUMBER, checker.field(entry).slot)
    return apply(scope, "$force_of", [code.Constant(span, t.TEXT, player.name.text), slot], span)
