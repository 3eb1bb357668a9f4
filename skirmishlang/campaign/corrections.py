"""Putting a season right: new rules, a correction, a new name, or an entry taken back."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from skirmishlang.campaign import changes as c
from skirmishlang.campaign.camp import Camp, Stages
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.league import OF_A_CORRECTION, League
from skirmishlang.campaign.rules import Rules, rules_of
from skirmishlang.campaign.season import Figure, Force, RosterUnit, Season, resting_on, standing
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.loading import Game
from skirmishlang.names import as_written, key_of, suggestion
from skirmishlang.program import code
from skirmishlang.syntax.scanner import scan

_FILE, _RULE = "the correction", "correction"
_DOUBTS = ("whole-unit",)  # A warning would come too late, since the line is played at once.
_TYPES = {Force: "Side", RosterUnit: "Unit", Figure: "Model"}


def amend(league: League, game: Game) -> None:
    """The new rules must be able to hold every force, and every battle that is still open."""
    ruled, season = rules_of(game), league.season
    if game.checker is None or game.checker.top.kind != "campaign":
        raise Fault("not-a-campaign", "this is not a campaign").at(game.program.span)
    if ruled == season.rules:
        raise Fault("no-change", "these are the rules that the ledger has already")
    rules = Rules(ruled, (each.joined for each in season.all_forces.values()), league.limits)
    if season.open_to_all:
        rules.scenario_named(season.open_to_all)
    for meeting in (None, *(each for each in season.this_round if not each.is_settled)):
        league.warnings += Camp(season, rules, meeting).forgotten
    league.add("The rules are changed", [ruled], league.rules.changes_in(rules))


def correct(league: League, line: str, answers: Answers) -> None:
    """`line` is a statement, in which forces, units and figures go by their names."""
    rules, stages = _as_a_rule(league.season, league.rules, line)
    said = (it for it in rules.backdrop().game.diagnostics if it.span.source.name == _FILE)
    if doubts := [evolve(it, severity="error") for it in said if it.code in _DOUBTS]:
        raise SkirmishError(*doubts)
    seed = league.seed_for(OF_A_CORRECTION, None, league.next_number)
    outcome = league.interlude(league.season, rules, None, stages, answers, seed)
    if not outcome.changes:
        advice = "a stat, gear and a `lasting state` last; other states do not"
        raise Fault("no-change", "this changes nothing that lasts", advice)
    story = (*outcome.story, *league.news_of(outcome.changes))
    is_everyones = any(isinstance(it, c.Decided | c.Arranged | c.Opened) for it in outcome.changes)
    league.add(
        f"The organiser corrects: {line}", outcome.changes, story, None if is_everyones else ()
    )


def rename(league: League, name: str, new_name: str) -> None:
    season, new_name = league.season, " ".join(new_name.split())
    figures = {key_of(it.name): it for force in season.forces for it in force.figures}
    if (figure := figures.get(key_of(name))) is None:
        advice = suggestion(name, (each.name for each in figures.values()))
        raise Fault("unknown-name", f"no force has a figure called {name}", advice)
    if not re.fullmatch(r"(?!.*'')[^\W_][\w '’.-]{0,59}", new_name):
        advice = "use up to 60 letters, digits, spaces, hyphens, full stops and apostrophes"
        raise Fault("bad-name", f"{new_name} cannot be a figure's name", advice)
    if key_of(new_name) in {*map(key_of, season.names_taken())} - {key_of(name)}:
        raise Fault("duplicate-name", f"the name {new_name} is taken")
    title = f"{figure.name} is now called {new_name}"
    league.add(title, [c.Renamed(figure.id, new_name)], (), ())


def to_take_back(league: League, number: int | None) -> list[c.LedgerEntry]:
    """An entry and all that rests on it. With no number, the last that someone asked for."""
    entries = standing(league.entries)
    asked = [it for it in entries[1:] if (it.number == number if number else not it.follows)]
    if not asked:
        message = f"entry {number} is not one that can be taken back" if number else ""
        advice = "the history lists the entries"
        raise Fault("no-such-entry", message or "there is nothing to take back", advice)
    return resting_on(entries, asked[-1])


def take_back(league: League, entries: Sequence[c.LedgerEntry]) -> None:
    story = tuple(f"Entry {each.number}: {each.title}" for each in entries)
    numbers = tuple(each.number for each in entries)
    league.entries.append(
        c.LedgerEntry(league.next_number, "Taken back", story, takes_back=numbers)
    )
    league.season = Season(standing(league.entries))


def _as_a_rule(season: Season, rules: Rules, line: str) -> tuple[Rules, Stages]:
    """It becomes a rule, whose parameters are the pieces that it names."""
    line = " ".join(line.split())
    tokens = scan(line, 1, rules.limits)
    words = {key_of(each.value if each.kind == "STRING" else each.text) for each in tokens}
    pieces = {}
    for part in (each for force in season.forces for each in force.parts):
        if key_of(part.name) in words:
            pieces[key_of(part.name)] = f"{as_written(part.name)}: {_TYPES[type(part)]}", part.id
    parameters = ", ".join(parameter for parameter, _ in pieces.values())
    text = f'house rules "Correction"\nrule {_RULE}({parameters}):\n    {line}\n'
    ruled = rules.ruled
    ruled = evolve(ruled, extras=(*ruled.extras, _FILE), texts=ruled.texts | {_FILE: text})

    def stages(camp: Camp) -> code.Block:
        checker = camp.backdrop.checker
        rule = checker.routine(checker.book.named(_RULE)[0])
        return camp.call(rule, [ref for _, ref in pieces.values()])

    return Rules(ruled, (each.joined for each in season.all_forces.values()), rules.limits), stages
