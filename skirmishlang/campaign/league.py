"""A season in hand: what is due next, and each thing that an organiser can do. It does no I/O."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from attrs import evolve

from skirmishlang.campaign import changes as c
from skirmishlang.campaign import interlude, results
from skirmishlang.campaign.camp import Camp, Stages
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.corrections import correction
from skirmishlang.campaign.enrolment import enrol
from skirmishlang.campaign.ledger import Ledger
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.rules import Rules, rules_of
from skirmishlang.campaign.season import Force, Meeting, Season, resting_on, standing
from skirmishlang.campaign.typed_results import TypedResult
from skirmishlang.diagnostics import Diagnostic, Fault, Source, Span
from skirmishlang.engine.chance import stream_seed
from skirmishlang.formats.recording import Recording
from skirmishlang.limits import Limits
from skirmishlang.loading import Game
from skirmishlang.names import key_of, listed, spaced, suggestion
from skirmishlang.program import code
from skirmishlang.program.core_names import CampaignName, Occasion

_SEEDS = 1_000_000  # A battle's seed is short enough to read out.
_OF_THE_BATTLE, _OF_JOINING, _OF_A_CORRECTION = range(len(Occasion), len(Occasion) + 3)


class Due(NamedTuple):
    """Rules that must be played before anything else can happen."""

    title: str
    occasion: Occasion | None  # With none, it is the rules for a force that joins.
    subject: Meeting | Force | None = None


class League:
    """Each method adds whole entries or none. One that raises `Asking` is simply called again."""

    def __init__(self, ledger: Ledger, season: Season, limits: Limits) -> None:
        self.seed, self.entries = ledger.seed, list(ledger.entries)
        self.season, self.limits = season, limits
        self.warnings: list[Diagnostic] = []
        self.guessed: set[str] = set()  # Bots had no tactics for these, and went by chance.
        self.gains: dict[str, float] = {}  # All that the forces have earned since it was opened.

    @staticmethod
    def start(game: Game, seed: int) -> League:
        campaign = game.program.campaign
        if campaign is None or game.checker is None or game.checker.top.kind != "campaign":
            advice = "a campaign's file starts with `campaign`; `skirmish new campaign` writes one"
            raise Fault("not-a-campaign", "this is not a campaign", advice).at(game.program.span)
        league = League(Ledger(seed, ()), Season(()), game.limits)
        league._add(f"{game.program.title} is founded", [rules_of(game)])
        for player, source in campaign.players.items():
            league.join(source, player)
        league.warnings.clear()  # Checking the campaign gave these already.
        return league

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.seed, tuple(self.entries))

    @property
    def rules(self) -> Rules:
        forces = self.season.all_forces.values()
        return Rules(self.season.rules, (each.joined for each in forces), self.limits)

    def camp(self, meeting: Meeting | None = None) -> Camp:
        return Camp(self.season, self.rules, meeting)

    def _add(
        self,
        title: str,
        changes: Sequence[c.Change],
        story: Iterable[str] = (),
        concerns: Iterable[str] | None = None,
        follows: bool = False,
    ) -> None:
        entry = c.LedgerEntry(self._next, title, tuple(story), tuple(changes), follows=follows)
        if concerns is not None:
            concerns = {*concerns, *filter(None, map(self._whose, changes))}
            concerns |= {c.CAMPAIGN for it in changes if getattr(it, "owner", None) == c.CAMPAIGN}
            entry = evolve(entry, concerns=tuple(sorted(concerns)))
        self.season.apply(entry)
        self.entries.append(entry)

    def _whose(self, change: c.Change) -> str | None:
        """The force that a change touches, where that was there before this entry."""
        season = self.season
        for part in ("force", "figure", "owner", "unit"):
            ref = getattr(change, part, None)
            if ref in season.all_forces or ref in season.figures or ref in season.units:
                force = season.force_of(ref)
                return force.id if force else None
        return None

    @property
    def _next(self) -> int:
        return len(self.entries) + 1

    def _seed(self, stream: int, meeting: Meeting | None = None, *more: int) -> int:
        """It does not go by the entry, so what is taken back and done again has the same dice."""
        place = self.season.this_round.index(meeting) if meeting else -1
        return stream_seed(self.seed, self.season.round, place, stream, *more) % _SEEDS

    # The rules between battles

    @property
    def due(self) -> Due | None:
        season = self.season
        if season.is_over:
            return None
        for force in (each for each in season.forces if not each.is_welcomed):
            return Due(f"{force.name} settle in", None, force)
        for meeting in (it for it in season.this_round if it.result and not it.is_settled):
            return Due(f"After {meeting.title}", Occasion.AFTERMATH, meeting)
        if season.is_in_a_round:
            is_done = season.this_round and not (season.to_fight or season.open_to_all)
            return self._end_of_round if is_done else None
        if not season.has_begun:
            return self._start if self.rules.venue().campaign.players else None
        if season.is_last:
            return Due("The campaign ends", Occasion.END_OF_CAMPAIGN)
        return Due(f"Round {season.round + 1}", Occasion.START_OF_ROUND)

    @property
    def _start(self) -> Due:
        return Due("The campaign begins", Occasion.START_OF_CAMPAIGN)

    @property
    def _end_of_round(self) -> Due:
        return Due(f"Round {self.season.round} ends", Occasion.END_OF_ROUND)

    def settle(self, answers: Answers) -> None:
        """Play all that is due. This is for answers that never have to be asked for."""
        while due := self.due:
            self.play(due, answers)

    def play(self, due: Due, answers: Answers, follows: bool = True) -> None:
        title, occasion, subject = due
        season, meeting = self.season, subject if isinstance(subject, Meeting) else None
        before: list[c.Change] = []
        if occasion == Occasion.START_OF_ROUND:
            before = [c.RoundBegan(season.round + 1)]
            season = season.about_to_begin_a_round()
        if occasion is None:
            assert isinstance(subject, Force)
            seed = self._seed(
                _OF_JOINING, None, len(season.all_forces), season.forces.index(subject)
            )
            stages: Stages = partial(_welcome, subject)
        else:
            seed = self._seed([*Occasion].index(occasion), meeting)
            stages = partial(_stages_of, occasion)
        outcome = self._played(season, self.rules, meeting, stages, answers, seed)
        changes = [*before, *outcome.changes]
        match occasion, subject:
            case None, Force():
                changes.insert(0, c.Welcomed(subject.id))
            case Occasion.PREPARATION, Meeting():
                changes.insert(0, c.Prepared(subject.id, outcome.for_now))
            case Occasion.AFTERMATH, Meeting():
                changes.insert(0, c.Settled(subject.id))
            case Occasion.START_OF_CAMPAIGN, _:
                changes.insert(0, c.Began())
            case Occasion.END_OF_ROUND, _:
                changes.append(c.RoundEnded(bool(outcome.camp.value(CampaignName.IS_OVER))))
            case Occasion.END_OF_CAMPAIGN, _ if not any(
                isinstance(it, c.Decided) for it in changes
            ):
                changes.append(c.Decided(None))
        forces = meeting.forces if meeting else (subject,) if isinstance(subject, Force) else None
        is_last = any(isinstance(each, c.Decided) for each in changes)
        concerns = None if forces is None or is_last else [each.id for each in forces]
        self._add(title, changes, (*outcome.story, *self._news(changes)), concerns, follows)

    def _played(
        self,
        season: Season,
        rules: Rules,
        meeting: Meeting | None,
        stages: Stages,
        answers: Answers,
        seed: int,
    ) -> interlude.Upshot:
        outcome = interlude.play(season, rules, meeting, stages, answers, seed, self._next)
        self.warnings += outcome.remarks
        self.guessed |= outcome.guessed
        for name, gain in outcome.gains.items():
            self.gains[name] = self.gains.get(name, 0.0) + gain
        return outcome

    def _news(self, changes: Iterable[c.Change]) -> Iterable[str]:
        name = self.season.name_of
        for each in changes:
            if isinstance(each, c.Arranged):
                yield f"{' v '.join(map(name, each.forces))}: {spaced(each.scenario)}"
            elif isinstance(each, c.Opened):
                yield f"Whoever turns up may fight: {spaced(each.scenario)}"
            elif isinstance(each, c.Retired):
                yield f"{name(each.force)} are out of the campaign"
            elif isinstance(each, c.Decided):
                yield (
                    f"The champion: {name(each.champion)}"
                    if each.champion
                    else "Nobody is champion"
                )

    def go_on(self, answers: Answers, calls_off: bool = False) -> None:
        """End a round that would not end by itself, or begin a campaign that waits for players."""
        self.check_open()
        season = self.season
        if season.to_fight and not calls_off:
            message = f"this round has yet to see {listed(it.title for it in season.to_fight)}"
            raise Fault("round-not-over", message, "enter the results, or add --call-off")
        if not season.forces:
            raise Fault("no-forces", "nobody has joined", "`skirmish campaign join` adds a force")
        self.play(self._end_of_round if season.has_begun else self._start, answers, follows=False)

    def check_open(self) -> None:
        if self.season.is_over:
            raise Fault(
                "campaign-over", "this campaign is over", "`campaign undo` takes back its end"
            )

    # Battles

    def meeting_of(
        self, forces: Sequence[Force], scenario: str | None = None, is_extra: bool = False
    ) -> Meeting:
        """Their battle in this round. It is arranged now, if the round or `is_extra` allows."""
        self.check_open()
        season, wanted = self.season, set(forces)
        scenario = scenario and self.rules.scenario_named(scenario)[0]
        for meeting in () if is_extra else season.to_fight:
            if wanted <= set(meeting.forces) and scenario in (None, meeting.scenario):
                return meeting
        if not (season.is_in_a_round and (is_extra or season.open_to_all)):
            raise self._no_such_battle(wanted)
        if not (scenario := scenario or season.open_to_all):
            advice = f"its scenarios are {listed(self.rules.venue().campaign.scenarios)}"
            raise Fault("no-scenario", "say which scenario an extra battle is", advice)
        if len(wanted) < len(forces) or (len(forces) < 2 and not is_extra and season.present[1:]):
            raise Fault("same-force", "name each of the forces that meet, once")
        arranged = c.Arranged(f"{self._next}.1", tuple(each.id for each in forces), scenario)
        meeting = season.meeting_of(arranged)
        self.camp(meeting)  # The scenario must have a side for each.
        self._add(
            f"{meeting.title} is arranged: {spaced(scenario)}", [arranged], (), arranged.forces
        )
        return season.meetings[arranged.battle]

    def _no_such_battle(self, forces: set[Force]) -> Fault:
        season = self.season
        waiting = listed(each.title for each in season.to_fight)
        advice = f"still to fight in round {season.round}: {waiting}. " if waiting else ""
        for meeting in reversed(season.fought):
            if forces <= set(meeting.forces) and meeting.round >= season.round - 1:
                message = f"{meeting.title} of round {meeting.round} has its result already"
                advice += f"To change it, first `campaign undo` entry {meeting.entry}"
                return Fault("already-entered", message, advice)
        names = listed(sorted(each.name for each in forces))
        advice += "For a battle that the rules did not arrange, add --extra"
        return Fault("no-such-battle", f"no battle of {names} is arranged", advice)

    def next_meeting(self) -> Meeting | None:
        """Where any may meet, two that have not fought in this round. None if there is no more."""
        season = self.season
        if season.to_fight or season.is_over:
            return next(iter(season.to_fight), None)
        busy = {force for each in season.this_round for force in each.forces}
        battles = Counter(force for each in season.fought for force in each.forces)
        free = sorted((it for it in season.present if it not in busy), key=battles.__getitem__)
        if not (season.open_to_all and free and (free[1:] or not season.present[1:])):
            return None
        met = [force for each in season.fought if free[0] in each.forces for force in each.forces]
        return self.meeting_of(
            [free[0], *sorted(free[1:], key=lambda it: (battles[it], met.count(it)))[:1]]
        )

    def preparation(self, meeting: Meeting) -> Due | None:
        if meeting.prepared is not None or not self.rules.venue(meeting.scenario).prepares:
            return None
        return Due(f"Before {meeting.title}", Occasion.PREPARATION, meeting)

    def muster(self, meeting: Meeting) -> Muster:
        return Muster(self.camp(meeting), self.rules, self._mark(meeting))

    def _mark(self, meeting: Meeting) -> str:
        founding = sha256(f"{self.seed} {self.entries[0].title}".encode()).hexdigest()[:12]
        return f"# This is battle {meeting.id} of the season {founding}."

    def seed_of(self, meeting: Meeting) -> int:
        return self._seed(_OF_THE_BATTLE, meeting)

    def check_new(self, typed: TypedResult) -> None:
        for meeting in self.season.fought:
            if meeting.result and meeting.result.digest == typed.digest:
                message = f"this result has been entered already, as entry {meeting.entry}"
                advice = "if another battle did end in just the same way, add --again"
                raise Fault("already-entered", message, advice).at(Span(typed.source))

    def result_in(self, logged: Recording) -> c.Fought:
        """The log must be that of one of this season's battles, played to its end."""
        texts = {*logged.terms.sources.texts.values()}
        marks = {each.partition("\n")[0] for each in texts}
        meetings = self.season.meetings.values()
        meeting = next((each for each in meetings if self._mark(each) in marks), None)
        if meeting is None:
            advice = "play the bundle that `skirmish campaign prepare LEDGER -o FILE.skirmz` writes"
            raise Fault(
                "other-battle", "this is not the log of one of this season's battles", advice
            )
        if meeting.result:
            message = f"{meeting.title} has its result already, in entry {meeting.entry}"
            raise Fault(
                "already-entered", message, "to change it, first `campaign undo` that entry"
            )
        if logged.state.outcome is None:
            raise Fault(
                "short-log", "this battle is not over", "`skirmish play --resume` goes on with it"
            )
        self.check_open()
        muster = self.muster(meeting)
        game = muster.game()
        is_same = texts == {*game.sources.texts.values()} and logged.terms.settings == game.settings
        result = results.result_of(muster, logged.state, logged.opening, "log")
        return evolve(result, notes=(*results.remarks_on(logged, is_same),))

    def enter(self, result: c.Fought) -> None:
        season, meeting = self.season, self.season.meetings[result.battle]
        title = f"{results.verdict(season, result)}: {spaced(meeting.scenario)}"
        self._add(
            title, [result], results.account(season, result), [it.id for it in meeting.forces]
        )

    # Players

    def join(self, source: Source, player: str | None, starts_again: bool = False) -> None:
        self.check_open()
        season, rules = self.season, self.rules
        player = enrol(season, rules, source, player, self._next, set()).joined.player
        old = [each for each in season.forces if key_of(each.joined.player) == key_of(player)]
        if old and not starts_again:
            message = f"{player} plays {old[0].name} already"
            raise Fault("already-joined", message, "to give them up and start again, add --again")
        if starts_again and not old:
            players = listed(each.joined.player for each in season.forces)
            raise Fault("unknown-force", f"{player} has no force yet", f"the players are {players}")
        leaving = set(season.names_taken(old))
        joined, changes, story, warnings = enrol(season, rules, source, player, self._next, leaving)
        self.warnings += warnings
        # A force that starts again keeps its place in this round's battles.
        battles = [it for it in season.to_fight if old and old[0] in it.forces]
        for number, meeting in enumerate(battles):
            ids = tuple(joined.force if it in old else it.id for it in meeting.forces)
            changes += (c.Arranged(f"{self._next}.0{number}", ids, meeting.scenario),)
        concerns = [joined.force, *(force.id for each in battles for force in each.forces)]
        title = f"{player} {'starts again' if old else 'joins'} with {joined.name}"
        self._add(title, [*(c.Retired(each.id) for each in old), *changes], story, concerns)

    def excuse(self, force: Force, rounds: Sequence[int]) -> None:
        self.check_open()
        season = self.season
        if past := [each for each in rounds if each < max(1, season.round)]:
            raise Fault("round-over", f"round {past[0]} is over", f"this is round {season.round}")
        off = [it for it in season.to_fight if force in it.forces and season.round in rounds]
        changes: list[c.Change] = [
            *(c.Excused(force.id, n) for n in rounds),
            *(c.CalledOff(it.id) for it in off),
        ]
        title = f"{force.name} miss round{'s' * (len(rounds) > 1)} {listed(map(str, rounds))}"
        self._call_off(title, changes, force, off)

    def retire(self, force: Force) -> None:
        self.check_open()
        off = [each for each in self.season.to_fight if force in each.forces]
        self._call_off(f"{force.name} leave the campaign", [c.Retired(force.id)], force, off)

    def _call_off(
        self, title: str, changes: Sequence[c.Change], force: Force, off: Sequence[Meeting]
    ) -> None:
        forces = [force.id, *(each.id for meeting in off for each in meeting.forces)]
        self._add(title, changes, [f"{each.title} is called off" for each in off], forces)

    # Putting things right

    def amend(self, game: Game) -> None:
        """The new rules must be able to hold every force, and every battle that is still open."""
        ruled, season = rules_of(game), self.season
        if game.checker is None or game.checker.top.kind != "campaign":
            raise Fault("not-a-campaign", "this is not a campaign").at(game.program.span)
        if ruled == season.rules:
            raise Fault("no-change", "these are the rules that the ledger has already")
        rules = Rules(ruled, (each.joined for each in season.all_forces.values()), self.limits)
        if season.open_to_all:
            rules.scenario_named(season.open_to_all)
        for meeting in (None, *(each for each in season.this_round if not each.is_settled)):
            self.warnings += Camp(season, rules, meeting).forgotten
        self._add("The rules are changed", [ruled], self.rules.changes_in(rules))

    def correct(self, line: str, answers: Answers) -> None:
        """`line` is a statement, in which forces, units and figures go by their names."""
        rules, stages = correction(self.season, self.rules, line)
        seed = self._seed(_OF_A_CORRECTION, None, self._next)
        outcome = self._played(self.season, rules, None, stages, answers, seed)
        if not outcome.changes:
            advice = "a stat, gear and a `lasting state` last; other states do not"
            raise Fault("no-change", "this changes nothing that lasts", advice)
        story = (*outcome.story, *self._news(outcome.changes))
        is_everyones = any(
            isinstance(it, c.Decided | c.Arranged | c.Opened) for it in outcome.changes
        )
        self._add(
            f"The organiser corrects: {line}", outcome.changes, story, None if is_everyones else ()
        )

    def rename(self, name: str, new_name: str) -> None:
        season, new_name = self.season, " ".join(new_name.split())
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
        self._add(title, [c.Renamed(figure.id, new_name)], (), ())

    def to_take_back(self, number: int | None) -> list[c.LedgerEntry]:
        """An entry and all that rests on it. With no number, the last that someone asked for."""
        entries = standing(self.entries)
        asked = [it for it in entries[1:] if (it.number == number if number else not it.follows)]
        if not asked:
            message = f"entry {number} is not one that can be taken back" if number else ""
            advice = "`skirmish campaign history` lists the entries"
            raise Fault("no-such-entry", message or "there is nothing to take back", advice)
        return resting_on(entries, asked[-1])

    def take_back(self, entries: Sequence[c.LedgerEntry]) -> None:
        story = tuple(f"Entry {each.number}: {each.title}" for each in entries)
        numbers = tuple(each.number for each in entries)
        self.entries.append(c.LedgerEntry(self._next, "Taken back", story, takes_back=numbers))
        self.season = Season(standing(self.entries))


def _stages_of(occasion: Occasion, camp: Camp) -> code.Block:
    return camp.venue.campaign.stages[occasion]


def _welcome(force: Force, camp: Camp) -> code.Block:
    return camp.call(camp.venue.campaign.routines[CampaignName.JOIN], [force.id])
