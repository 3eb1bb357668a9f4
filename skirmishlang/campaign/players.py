"""Players join a season, miss a round, start again or leave."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from skirmishlang.advice import ByCommand, advise
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.enrolment import enrol, player_of, read_force
from skirmishlang.campaign.league import OF_A_CORRECTION, League, calling
from skirmishlang.campaign.ledger import Ledger
from skirmishlang.campaign.rules import rules_of
from skirmishlang.campaign.season import Force, Season
from skirmishlang.diagnostics import Fault, Source
from skirmishlang.loading import Game
from skirmishlang.names import key_of, listed
from skirmishlang.program.core_names import CampaignName


def join(league: League, source: Source, player: str | None, starts_again: bool = False) -> None:
    league.check_open()
    season = league.season
    game = read_force(league.rules, source, league.next_number)
    player = player or player_of(game)
    old = [each for each in season.forces if key_of(each.joined.player) == key_of(player)]
    if old and not starts_again:
        message = f"{player} plays {old[0].name} already"
        raise Fault(
            "already-joined",
            message,
            advise("they must give it up to start again: ", ByCommand("add --again")),
        )
    if starts_again and not old:
        players = listed(each.joined.player for each in season.forces)
        raise Fault("unknown-force", f"{player} has no force yet", f"the players are {players}")
    # A force that starts again keeps its place in this round's battles.
    battles = [it for it in season.to_fight if old and old[0] in it.forces]
    for each in old:
        retire(league, each, is_replaced=True)
    taken = {*season.names_taken()}
    joined, changes, story = enrol(game, league.rules, player, league.next_number, taken)
    league.warnings += game.diagnostics
    for number, meeting in enumerate(battles):
        ids = tuple(joined.force if it in old else it.id for it in meeting.forces)
        changes += (c.Arranged(f"{league.next_number}.0{number}", ids, meeting.scenario),)
    others = (*old, *(force for each in battles for force in each.forces))
    title = f"{player} {'starts again' if old else 'joins'} with {joined.name}"
    league.add(title, changes, story, [joined.force, *(it.id for it in others)], follows=bool(old))


def excuse(league: League, force: Force, rounds: Sequence[int]) -> None:
    league.check_open()
    season = league.season
    if past := [each for each in rounds if each < max(1, season.round)]:
        raise Fault("round-over", f"round {past[0]} is over", f"this is round {season.round}")
    off = [it for it in season.to_fight if force in it.forces and season.round in rounds]
    changes: list[c.Change] = [
        *(c.Excused(force.id, n) for n in rounds),
        *(c.CalledOff(it.id) for it in off),
    ]
    title = f"{force.name} miss round{'s' * (len(rounds) > 1)} {listed(map(str, rounds))}"
    forces = [force.id, *(each.id for meeting in off for each in meeting.forces)]
    league.add(title, changes, [f"{each.title} is called off" for each in off], forces)


def retire(league: League, force: Force, is_replaced: bool = False) -> None:
    """Bots answer whatever the rules ask of a force that is leaving."""
    league.check_open()
    season, seed = league.season, league.seed_for(OF_A_CORRECTION, None, league.next_number)
    stages = partial(calling, CampaignName.RETIRE, force)
    upshot = league.interlude(season, league.rules, None, stages, Answers(), seed)
    off = [each for each in season.to_fight if force in each.forces]
    story = (*upshot.story, *(f"{each.title} is called off" for each in off if not is_replaced))
    forces = [force.id, *(each.id for meeting in off for each in meeting.forces)]
    changes: list[c.Change] = [*upshot.changes, c.Retired(force.id)]
    league.add(f"{force.name} leave the campaign", changes, story, forces)


def found_league(game: Game, seed: int) -> League:
    campaign = game.program.campaign
    if campaign is None or game.checker is None or game.checker.top.kind != "campaign":
        advice = "a campaign's file starts with `campaign`"
        raise Fault("not-a-campaign", "this is not a campaign", advice).at(game.program.span)
    league = League(Ledger(seed, ()), Season(()), game.limits)
    league.add(f"{game.program.title} is founded", [rules_of(game)])
    for player, source in campaign.players.items():
        join(league, source, player)
    league.warnings.clear()  # Checking the campaign gave these already.
    return league
