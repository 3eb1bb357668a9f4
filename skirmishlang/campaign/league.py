"""A season in hand: its entries, and the rules that are due to be played next."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from attrs import evolve

from skirmishlang.advice import ByCommand, advise
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.camp import Camp, Stages
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.interlude import Upshot, play
from skirmishlang.campaign.ledger import Ledger
from skirmishlang.campaign.rules import Rules
from skirmishlang.campaign.season import Force, Meeting, Season
from skirmishlang.diagnostics import Diagnostic, Fault
from skirmishlang.engine.chance import stream_seed
from skirmishlang.limits import Limits
from skirmishlang.names import listed, spaced
from skirmishlang.program import code
from skirmishlang.program.core_names import CampaignName, Occasion

_SEEDS = 1_000_000  # A battle's seed is short enough to read out.
OF_THE_BATTLE, _OF_JOINING, OF_A_CORRECTION = range(len(Occasion), len(Occasion) + 3)


class Due(NamedTuple):
    """Rules that must be played before anything else can happen."""

    title: str
    occasion: Occasion | None  # With none, it is the rules for a force that joins.
    subject: Meeting | Force | None = None


class League:
    """Whatever changes it adds whole entries or none. After `NeedsAnswer`, simply call it again."""

    def __init__(self, ledger: Ledger, season: Season, limits: Limits) -> None:
        self.seed, self.entries = ledger.seed, list(ledger.entries)
        self.season, self.limits = season, limits
        self.warnings: list[Diagnostic] = []
        self.guessed: set[str] = set()  # Bots had no tactics for these, and went by chance.
        self.gains: dict[str, float] = {}  # All that the forces have earned since it was opened.

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.seed, tuple(self.entries))

    @property
    def rules(self) -> Rules:
        forces = self.season.all_forces.values()
        return Rules(self.season.rules, (each.joined for each in forces), self.limits)

    def camp(self, meeting: Meeting | None = None) -> Camp:
        return Camp(self.season, self.rules, meeting)

    def add(
        self,
        title: str,
        changes: Sequence[c.Change],
        story: Iterable[str] = (),
        concerns: Iterable[str] | None = None,
        follows: bool = False,
    ) -> None:
        entry = c.LedgerEntry(
            self.next_number, title, tuple(story), tuple(changes), follows=follows
        )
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
    def next_number(self) -> int:
        return len(self.entries) + 1

    def seed_for(self, stream: int, meeting: Meeting | None = None, *more: int) -> int:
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
            return self._start if self.rules.backdrop().campaign.players else None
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
            seed = self.seed_for(
                _OF_JOINING, None, len(season.all_forces), season.forces.index(subject)
            )
            stages: Stages = partial(calling, CampaignName.JOIN, subject)
        else:
            seed = self.seed_for([*Occasion].index(occasion), meeting)
            stages = partial(_stages_of, occasion)
        outcome = self.interlude(season, self.rules, meeting, stages, answers, seed)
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
        self.add(title, changes, (*outcome.story, *self.news_of(changes)), concerns, follows)

    def interlude(
        self,
        season: Season,
        rules: Rules,
        meeting: Meeting | None,
        stages: Stages,
        answers: Answers,
        seed: int,
    ) -> Upshot:
        outcome = play(season, rules, meeting, stages, answers, seed, self.next_number)
        self.warnings += outcome.remarks
        self.guessed |= outcome.guessed
        for name, gain in outcome.gains.items():
            self.gains[name] = self.gains.get(name, 0.0) + gain
        return outcome

    def news_of(self, changes: Iterable[c.Change]) -> Iterable[str]:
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
            raise Fault(
                "round-not-over",
                message,
                advise("enter the results; ", ByCommand("or add --call-off")),
            )
        if not season.forces:
            raise Fault("no-forces", "nobody has joined", "add a force first")
        self.play(self._end_of_round if season.has_begun else self._start, answers, follows=False)

    def check_open(self) -> None:
        if self.season.is_over:
            raise Fault("campaign-over", "this campaign is over", "to go on, undo its last result")


def _stages_of(occasion: Occasion, camp: Camp) -> code.Block:
    return camp.backdrop.campaign.stages[occasion]


def calling(rule: CampaignName, force: Force, camp: Camp) -> code.Block:
    return camp.call(camp.backdrop.campaign.routines[rule], [force.id])
