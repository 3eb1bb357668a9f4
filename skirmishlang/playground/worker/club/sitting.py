"""Does one thing to a season, as far as it can go without asking anyone.

The page keeps the ledger, and the task that is under way with its answers so far. Each request
brings both, so a reload loses nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from attrs import evolve, frozen

from skirmishlang.campaign import corrections, meetings, players, results
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.enquiries import NeedsAnswer
from skirmishlang.campaign.league import League
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.result_reader import read_result
from skirmishlang.campaign.season import Force, Meeting, Season, standing
from skirmishlang.campaign.typed_results import TypedResult
from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, Source
from skirmishlang.formats.log import is_log, parse_log
from skirmishlang.inputs import with_settings
from skirmishlang.live.session.session import Session
from skirmishlang.loading import Game, load_sources
from skirmishlang.playground.worker.club.result_form import ResultForm
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.recorder import record, terms_of
from skirmishlang.syntax.encoding import plain_newlines
from skirmishlang.views.report.build import report_html

_OF_PLAY = ("go_on", "end_round", "arrange", "prepare", "fight", "table", "file", "join", "absent")
_MENDING = ("undo", "correct", "rename", "amend", "set")  # They are done even while rules are due.


@frozen
class SeasonTask:
    """What the page keeps as a season's `task`."""

    deed: Json  # `do` names a method of `Sitting`, and the rest are its arguments.
    people: Sequence[str] | None = None  # The ids of the forces that are asked. None is all.
    own_dice: bool = False
    words: Sequence[str] = ()  # These answer the stretch of rules that is under way.
    leaves_the_rest: bool = False  # Bots and our dice answer whatever `words` do not.


class Sitting:
    """`task` is what is left to do. `meanings` keeps what its first words were found to mean."""

    def __init__(self, league: League, task: SeasonTask, meanings: list[Any]) -> None:
        self.league, self.task, self.meanings = league, task, meanings
        self.made: Json = {}  # What the page gets besides the season.
        self.is_done = False

    def carry_out(self) -> None:
        """Raises NeedsAnswer, or an error. Either way the league holds only whole entries."""
        arguments = dict(self.task.deed)
        if (name := arguments.pop("do")) not in (*_OF_PLAY, *_MENDING):
            raise Fault("newer-format", "what was under way is unknown to this playground")
        if name in _OF_PLAY:
            self._settle()
        getattr(self, name)(**arguments)
        self.is_done = True
        if name in _OF_PLAY:
            self.task = evolve(self.task, deed={"do": "go_on"})
            self._settle()

    def _settle(self) -> None:
        while due := self.league.due:
            self._converse(partial(self.league.play, due))

    def _converse(self, play: Callable[[Answers], None], **scripted: Any) -> None:
        task, typed = self.task, self.meanings
        people = frozenset(self.league.season.all_forces if task.people is None else task.people)
        while True:
            try:
                play(Answers(people, own_dice=task.own_dice, typed=tuple(typed), **scripted))
                break
            except NeedsAnswer as asking:
                if len(typed) < len(task.words):
                    typed.append(self._meaning(asking, len(typed)))
                elif task.leaves_the_rest:
                    typed.append(None)
                else:
                    raise
        typed.clear()
        self.task = evolve(task, words=())
        if task.leaves_the_rest:
            self.task = evolve(self.task, people=(), own_dice=False)

    def _meaning(self, asking: NeedsAnswer, place: int) -> Any:
        try:
            return asking.question.answer(self.task.words[place])
        except Fault as fault:
            self.task = evolve(self.task, words=self.task.words[:place])
            self.made["refusal"] = fault
            raise asking from None

    # Battles

    def go_on(self) -> None:
        """Whatever is due is played before any deed, so this has nothing more to do."""

    def end_round(self) -> None:
        self._converse(lambda answers: self.league.go_on(answers, calls_off=True))

    def arrange(self, forces: Sequence[str], scenario: str) -> None:
        meetings.meeting_of(self.league, [*map(self._force, forces)], scenario, is_extra=True)

    def _ready(self, meeting: Meeting) -> Muster:
        if due := meetings.preparation(self.league, meeting):
            self._converse(partial(self.league.play, due))
        self.league.check_open()
        return meetings.muster(self.league, meeting)

    def _to_be_fought(self, battle: str) -> Muster | None:
        """None if it turns out to be a walkover, which is entered."""
        muster = self._ready(open_battle(self.league, battle))
        if result := results.walkover(muster):
            meetings.enter(self.league, result)
        return None if result else muster

    def prepare(self, battle: str, then: Json) -> None:
        """`then` is the page's note of how it will be fought."""
        if muster := self._to_be_fought(battle):
            self.made["ready"] = {"battle": battle, **then}
            if then["way"] == "table":
                self.made["form"] = ResultForm(muster).as_json()

    def fight(self, battle: str, bot: str = "") -> None:
        if not (muster := self._to_be_fought(battle)):
            return
        game, bots = muster.game(), dict.fromkeys(muster.seats.values(), bot) if bot else {}
        terms = terms_of(game, meetings.seed_of(self.league, muster.meeting), bots)
        fought = record(game.battle(bots), terms)
        _refuse_errors(fought.diagnostics)
        result = results.result_of(muster, fought.state, fought.opening, "bots")
        meetings.enter(self.league, evolve(result, notes=(*results.remarks_on(fought, True),)))
        self.made["report"] = report_html(fought)

    def table(self, battle: str, answers: dict[str, str]) -> None:
        muster = self._ready(open_battle(self.league, battle))
        meetings.enter(self.league, ResultForm(muster).result(answers))

    def file(self, name: str, text: str, is_live: bool = False, anyway: bool = False) -> None:
        """A battle's log, or its result as text."""
        if not is_log(data := text.encode(errors="replace")):
            return self._told(TypedResult(_source(name, text)))
        logged = parse_log(data, name, LIMITS)
        _refuse_errors(logged.diagnostics)
        if logged.terms.is_of_this_revision:
            Session.resumed(logged, name, LIMITS, strictly=True)
        result = meetings.result_in(self.league, logged, anyway)
        meetings.enter(self.league, evolve(result, how="live") if is_live else result)

    def _told(self, typed: TypedResult) -> None:
        """Its dice and orders are for the aftermath, so the result stands only if that does."""
        league = self.league
        meetings.check_new(league, typed)
        heading = typed.heading(league.season)
        muster = self._ready(meetings.meeting_of(league, heading.forces, heading.scenario))
        reading, count = read_result(typed, heading, muster), len(league.entries)
        meetings.enter(league, reading.result)
        due = league.due
        assert due
        try:
            scripted = {"orders": tuple(reading.orders), "rolling": reading.rolling}
            self._converse(partial(league.play, due), **scripted)
        except Exception:
            del league.entries[count:]
            league.season = Season(standing(league.entries))
            raise
        league.warnings += reading.untold()

    # Players

    def _force(self, force: str) -> Force:
        return self.league.season.force_named(force)

    def join(self, name: str, text: str, player: str = "", again: bool = False) -> None:
        players.join(self.league, _source(name, text), player.strip() or None, again)

    def absent(self, force: str, round: int | None = None) -> None:
        """With no round, it leaves for good."""
        if round is None:
            players.retire(self.league, self._force(force))
        else:
            players.excuse(self.league, self._force(force), [round])

    # Mending

    def undo(self, number: int) -> None:
        corrections.take_back(self.league, corrections.to_take_back(self.league, number))

    def correct(self, line: str) -> None:
        self._converse(partial(corrections.correct, self.league, line))

    def rename(self, figure: str, name: str) -> None:
        corrections.rename(self.league, figure, name)

    def amend(self, rules: Json) -> None:
        corrections.amend(self.league, sound(Work.from_json(rules).game))

    def set(self, setting: str) -> None:
        settings = with_settings(self.league.season.rules.settings, [setting])
        corrections.amend(
            self.league, sound(load_sources(self.league.rules.sources, settings, LIMITS))
        )


def open_battle(league: League, battle: str) -> Meeting:
    for meeting in league.season.to_fight:
        if meeting.id == battle:
            return meeting
    raise Fault("no-such-battle", "this battle has its result already, or has been called off")


def sound(game: Game) -> Game:
    _refuse_errors(game.diagnostics)
    return game


def _refuse_errors(diagnostics: Iterable[Diagnostic]) -> None:
    if errors := [each for each in diagnostics if each.severity == "error"]:
        raise SkirmishError(*errors)


def _source(name: str, text: str) -> Source:
    data = text.encode(errors="replace")
    if len(data) > LIMITS.file_bytes:
        raise LIMITS.exceeded("file_bytes", f"{name} has too many bytes")
    return Source(name, plain_newlines(data.decode()))
