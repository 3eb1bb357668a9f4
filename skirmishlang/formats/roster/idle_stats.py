"""Says plainly which of a list's stats will not come into play, and what can be done about it."""

from __future__ import annotations

from collections.abc import Iterator

from skirmishlang.advice import NameColumn, advise
from skirmishlang.diagnostics import Diagnostic
from skirmishlang.formats.roster.army import POINTS
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.stats import StatColumn, StatTable
from skirmishlang.formats.roster.vocabulary import Vocabulary
from skirmishlang.names import as_written, clipped, closest, key_of, listed
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField

_LENGTHS = (t.LENGTH, t.LENGTH_DICE)


def idle_stats(table: StatTable, headings: Headings) -> Iterator[Diagnostic]:
    """Ask once everything has been read."""
    vocabulary, whose = headings.vocabulary, "gear" if table.of_gear else "models"
    idle = [each for each in table.columns.values() if not vocabulary.is_used(each.field)]
    ungiven = _ungiven(table, vocabulary)
    names = listed((each.name for each in ungiven), "or")
    for column in (each for each in idle if each.heading.is_cell):
        lack = "do not use" if column.field else "have no stat called"
        message = f"these rules {lack} {column.name}, so it has no effect on play"
        advice = advise("house rules can use it")
        if match := _likely(column, ungiven):
            advice = advise(f"if it is {match}, add ", _meaning(column, match))
        elif names:
            advice = advise(advice, f". If it is one of {names}, add ", _meaning(column, "NAME"))
        yield column.heading.warning("new-stat", message, advice)
    if idle := [each for each in idle if not each.heading.is_cell and each.name != POINTS]:
        stats = listed((each.heading.text for each in idle), most=40)
        message = f"these stats of {whose} have no effect on play, as no rule uses them: {stats}"
        advice = advise("House rules can use them.")
        matches = [(each, match) for each in idle if (match := _likely(each, ungiven))]
        for column, match in matches[:3]:
            guess = f" If {column.heading.text} is {match}, add "
            advice = advise(advice, guess, _meaning(column, match), "." * (len(matches) > 1))
        if names and not matches:
            advice = advise(
                advice, f" To make one of them {names}, add ", NameColumn("STAT", "NAME")
            )
        yield idle[0].heading.warning("new-stat", message, advice)
    yield from _guessed_wounds(table, headings)
    for is_used in (True, False):
        if found := [s for s, c in table.unread() if vocabulary.is_used(c.field) == is_used]:
            values = listed(
                (f"{e.heading.text} `{clipped(e.value.text, 20)}`" for e in found), most=8
            )
            outcome = ", so the rules use their own default" * is_used
            message = f"some stats of {whose} can only be kept as notes{outcome}: {values}"
            yield found[0].value.warning("kept-as-note", message)


def _guessed_wounds(table: StatTable, headings: Headings) -> Iterator[Diagnostic]:
    wounds = table.columns.get(CoreField.WOUNDS)
    if wounds and wounds.field and not wounds.heading.is_cell:
        name = wounds.heading.text
        if len(name) == 1 and key_of(name) not in headings.told:
            advice = advise("if it is something else, add ", _meaning(wounds, "NAME"))
            yield wounds.heading.warning("stat-taken", f"{name} is taken to be wounds", advice)


def _ungiven(table: StatTable, vocabulary: Vocabulary) -> list[code.Field]:
    """The stats that the rules go by, and the list has not given."""
    given = {each.field for each in table.columns.values()}
    return [
        field
        for field in table.known.values()
        if vocabulary.is_used(field) and field not in given and field.owner != "side"
        if field.type.item is None and field.type != t.SHAPE and field.name != CoreField.BASE_DEPTH
    ]


def _likely(column: StatColumn, fields: list[code.Field]) -> str | None:
    """A heading W suggests wounds, and a length suggests the one that the game has."""
    is_bare = column.type == t.NUMBER and column.heading.is_cell
    fitting = [
        field.name
        for field in fields
        if field.type == column.type
        or (field.type in _LENGTHS and (is_bare or column.type in _LENGTHS))
        if field.name != CoreField.BASE
    ]
    begun = [name for name in fitting if key_of(name).startswith(column.name)]
    only = fitting if column.type in _LENGTHS and len(fitting) == 1 else []
    return closest(column.name, (each.name for each in fields)) or next(iter(begun + only), None)


def _meaning(column: StatColumn, meaning: str) -> NameColumn:
    heading = column.heading
    return NameColumn(as_written(heading.text) if heading.text else heading.letters, meaning)
