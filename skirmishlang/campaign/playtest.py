"""Bots play whole seasons, to show whether one runs away, grows too fast or kills too many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from skirmishlang.campaign import changes as c
from skirmishlang.campaign import meetings, results
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import Ledger
from skirmishlang.campaign.season import Meeting, Season
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.state import owner_word
from skirmishlang.limits import Limits
from skirmishlang.names import spaced
from skirmishlang.program.core_names import CampaignName, Occasion

MOST_ROUNDS = 100
_ROUNDS_WITH_NO_END = 10
_BOTS = Answers()


class Trial(NamedTuple):
    """What every season of a playtest starts from."""

    entries: tuple[c.LedgerEntry, ...]
    limits: Limits
    rounds: int  # A season that has no end of its own is stopped after these.
    bot: str | None
    max_turns: int

    @staticmethod
    def of(league: League, rounds: int | None, bot: str | None, max_turns: int) -> Trial:
        if not league.season.forces:
            raise Fault("no-forces", "this campaign lists no players", "add some under `players:`")
        own = league.camp().value(CampaignName.ROUNDS)
        rounds = rounds or (MOST_ROUNDS if own else _ROUNDS_WITH_NO_END)
        return Trial(tuple(league.entries), league.limits, rounds, bot, max_turns)


class SeasonPlayed(NamedTuple):
    champion: str | None
    is_over: bool
    # For each force that fought in the first round: whether it won, and its later wins and battles.
    starts: dict[str, tuple[bool, int, int]]
    # By round, from 0: each number that lasts, as a mean of the forces. A force's figures add up.
    levels: list[dict[str, float]]
    gains: dict[str, float]  # All that was added to each in the season, for one force.
    deaths: int
    figures: int  # All that were ever on a roster.
    battles: Counter[str]  # By how they ended.
    guessed: frozenset[str]


def play_season(trial: Trial, seed: int) -> SeasonPlayed:
    league = League(Ledger(seed, trial.entries), Season(trial.entries), trial.limits)
    season, levels = league.season, list[dict[str, float]]()
    endings: Counter[str] = Counter()
    while not season.is_over:
        if due := league.due:
            if due.occasion in (Occasion.START_OF_ROUND, Occasion.END_OF_CAMPAIGN):
                levels.append(_levels(league))
                if season.round >= trial.rounds and not season.is_last:
                    break
            league.play(due, _BOTS)
        elif meeting := meetings.next_meeting(league):
            endings[fight(league, meeting, trial)] += 1
        else:
            league.go_on(_BOTS)
    forces = season.all_forces.values()
    return SeasonPlayed(
        season.champion.name if season.champion else None,
        season.is_over,
        dict(_starts(season)),
        levels,
        {name: total / len(forces) for name, total in league.gains.items()},
        sum(each.is_dead for force in forces for each in force.departures),
        len(season.figures),
        endings,
        frozenset(league.guessed),
    )


def fight(league: League, meeting: Meeting, trial: Trial) -> str:
    """Bots fight it, with no story. It gives how the battle ended."""
    if due := meetings.preparation(league, meeting):
        league.play(due, _BOTS)
    if league.season.is_over:
        return "walkover"
    muster = meetings.muster(league, meeting)
    if result := results.walkover(muster):
        meetings.enter(league, result)
        return "walkover"
    bots = dict.fromkeys(muster.seats.values(), trial.bot) if trial.bot else {}
    battle = muster.game().battle(bots, trial.max_turns)
    battle.begin(meetings.seed_of(league, meeting))
    opening = battle.state.picture()
    battle.play()
    meetings.enter(league, results.result_of(muster, battle.state, opening, "bots"))
    return battle.state.outcome or ""


def _levels(league: League) -> dict[str, float]:
    season, camp = league.season, league.camp()
    totals = dict.fromkeys(camp.backdrop.tallies, 0.0)
    for piece, field in product(camp.ids, totals):
        if owner_word(piece) == field.owner:
            totals[field] += float(piece.fields[field.slot] or 0)
    named = {spaced(field.name): total for field, total in totals.items()}
    named = {"figures": sum(len(each.figures) for each in season.forces), **named}
    return {name: total / max(1, len(season.forces)) for name, total in named.items()}


def _starts(season: Season) -> Iterator[tuple[str, tuple[bool, int, int]]]:
    for force in season.all_forces.values():
        own = [each for each in season.fought if force in each.forces]
        wins = [bool(each.result and each.result.winner == force.id) for each in own]
        if first := sum(each.round == 1 for each in own):
            yield force.name, (wins[0], sum(wins[first:]), len(wins[first:]))
