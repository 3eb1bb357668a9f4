"""A season's battles: who meets whom, and the entering of their results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from attrs import evolve

from skirmishlang.advice import ByCommand, advise
from skirmishlang.campaign import changes as c
from skirmishlang.campaign import results
from skirmishlang.campaign.league import OF_THE_BATTLE, Due, League
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.season import Force, Meeting
from skirmishlang.campaign.typed_results import TypedResult
from skirmishlang.diagnostics import Fault, Span
from skirmishlang.formats.recording import Recording
from skirmishlang.names import listed, spaced
from skirmishlang.program.core_names import Occasion


def meeting_of(
    league: League, forces: Sequence[Force], scenario: str | None = None, is_extra: bool = False
) -> Meeting:
    """Their battle in this round. It is arranged now, if the round or `is_extra` allows."""
    league.check_open()
    season, wanted = league.season, set(forces)
    scenario = scenario and league.rules.scenario_named(scenario)[0]
    for meeting in () if is_extra else season.to_fight:
        if wanted <= set(meeting.forces) and scenario in (None, meeting.scenario):
            return meeting
    if not (season.is_in_a_round and (is_extra or season.open_to_all)):
        raise _no_such_battle(league, wanted)
    if not (scenario := scenario or season.open_to_all):
        advice = f"its scenarios are {listed(league.rules.backdrop().campaign.scenarios)}"
        raise Fault("no-scenario", "say which scenario an extra battle is", advice)
    if len(wanted) < len(forces) or (len(forces) < 2 and not is_extra and season.present[1:]):
        raise Fault("same-force", "name each of the forces that meet, once")
    arranged = c.Arranged(f"{league.next_number}.1", tuple(each.id for each in forces), scenario)
    meeting = season.meeting_of(arranged)
    league.camp(meeting)  # The scenario must have a side for each.
    league.add(f"{meeting.title} is arranged: {spaced(scenario)}", [arranged], (), arranged.forces)
    return season.meetings[arranged.battle]


def _no_such_battle(league: League, forces: set[Force]) -> Fault:
    season = league.season
    waiting = listed(each.title for each in season.to_fight)
    advice = f"still to fight in round {season.round}: {waiting}. " if waiting else ""
    for meeting in reversed(season.fought):
        if forces <= set(meeting.forces) and meeting.round >= season.round - 1:
            message = f"{meeting.title} of round {meeting.round} has its result already"
            advice += f"To change it, first undo entry {meeting.entry}"
            return Fault("already-entered", message, advice)
    names = listed(sorted(each.name for each in forces))
    extra = ByCommand("For a battle that the rules did not arrange, add --extra")
    return Fault("no-such-battle", f"no battle of {names} is arranged", advise(advice, extra))


def next_meeting(league: League) -> Meeting | None:
    """Where any may meet, two that have not fought in this round. None if there is no more."""
    season = league.season
    if season.to_fight or season.is_over:
        return next(iter(season.to_fight), None)
    busy = {force for each in season.this_round for force in each.forces}
    battles = Counter(force for each in season.fought for force in each.forces)
    free = sorted((it for it in season.present if it not in busy), key=battles.__getitem__)
    if not (season.open_to_all and free and (free[1:] or not season.present[1:])):
        return None
    met = [force for each in season.fought if free[0] in each.forces for force in each.forces]
    return meeting_of(
        league, [free[0], *sorted(free[1:], key=lambda it: (battles[it], met.count(it)))[:1]]
    )


def preparation(league: League, meeting: Meeting) -> Due | None:
    if meeting.prepared is not None or not league.rules.backdrop(meeting.scenario).prepares:
        return None
    return Due(f"Before {meeting.title}", Occasion.PREPARATION, meeting)


def muster(league: League, meeting: Meeting) -> Muster:
    return Muster(league.camp(meeting), league.rules, _mark(league, meeting))


def _mark(league: League, meeting: Meeting) -> str:
    founding = sha256(f"{league.seed} {league.entries[0].title}".encode()).hexdigest()[:12]
    return f"# This is battle {meeting.id} of the season {founding}."


def seed_of(league: League, meeting: Meeting) -> int:
    return league.seed_for(OF_THE_BATTLE, meeting)


def check_new(league: League, typed: TypedResult) -> None:
    for meeting in league.season.fought:
        if meeting.result and meeting.result.digest == typed.digest:
            message = f"this result has been entered already, as entry {meeting.entry}"
            again = ByCommand("in the same round, add --again")
            advice = advise("if another battle ended just so, add a line with its `round`; ", again)
            raise Fault("already-entered", message, advice).at(Span(typed.source))


def result_in(league: League, logged: Recording, anyway: bool = False) -> c.Fought:
    """The log must be that of one of this season's battles, played to its end."""
    texts = {*logged.terms.sources.texts.values()}
    marks = {each.partition("\n")[0] for each in texts}
    meetings = league.season.meetings.values()
    meeting = next((each for each in meetings if _mark(league, each) in marks), None)
    if meeting is None:
        how = ByCommand("`skirmish campaign prepare LEDGER -o FILE.skirmz` writes it")
        advice = advise("play the battle as the ledger sets it out: ", how)
        raise Fault("other-battle", "this is not the log of one of this season's battles", advice)
    if meeting.result:
        message = f"{meeting.title} has its result already, in entry {meeting.entry}"
        raise Fault("already-entered", message, "to change it, first undo that entry")
    if logged.state.outcome is None:
        raise Fault(
            "short-log",
            "this battle is not over",
            advise("play it to its end: ", ByCommand("`skirmish play --resume` goes on with it")),
        )
    league.check_open()
    mustered = muster(league, meeting)
    game = mustered.game()
    # The campaign's own values may have been changed meanwhile, by the other battles of the round.
    ours, theirs = (
        {it for it in each if not it.startswith(mustered.mark)}
        for each in (game.sources.texts.values(), texts)
    )
    is_same = ours == theirs and logged.terms.settings == game.settings
    if not (is_same or anyway):
        message = "this battle was played with other rules or forces than the ledger has now"
        advice = advise("enter its result as for a real table; ", ByCommand("or add --anyway"))
        raise Fault("other-rules", message, advice)
    result = results.result_of(mustered, logged.state, logged.opening, "log")
    return evolve(result, notes=(*results.remarks_on(logged, is_same),))


def enter(league: League, result: c.Fought) -> None:
    season, meeting = league.season, league.season.meetings[result.battle]
    title = f"{results.verdict(season, result)}: {spaced(meeting.scenario)}"
    unheeded = results.unheeded(league.rules.backdrop(meeting.scenario).campaign, result)
    story = (*results.account(season, result), *unheeded)
    league.add(title, [result], story, [each.id for each in meeting.forces])
