"""A game that runs until a person must answer. It reads and writes nothing, and never waits.

To go on after an answer, the phase is played again from its start, less what its bookmarks let it
skip. See battle/replay.py and battle/bookmarks.py.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from skirmishlang.advice import ByCommand, advise
from skirmishlang.battle.orders.dice import ScriptedChance, no_such_card, no_such_face
from skirmishlang.battle.questions import Act, Answer, Choice, Offer, Player
from skirmishlang.battle.replay import Cue, Moment, Rehearsal, Ruling, own_event
from skirmishlang.battle.tactics.tactician import STANDARD
from skirmishlang.board.pieces import Side
from skirmishlang.bots.seats import SEARCH, bot_named, seats_of, side_named, thinker
from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, Span, error, whole_file
from skirmishlang.engine import events
from skirmishlang.engine.chance import SeededChance
from skirmishlang.engine.display import show
from skirmishlang.engine.state import State, plain
from skirmishlang.formats.log import (
    VERSION,
    end_line,
    event_line,
    header_line,
    header_with,
    log_line,
)
from skirmishlang.formats.recording import Recording, Terms
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.limits import Limits, deep_stack
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.session import umpire, undoing
from skirmishlang.live.session.event_log import (
    BY_AUTO,
    BY_DEFAULT,
    BY_PERSON,
    BY_PERSON_ROLLING,
    BY_STANDING,
    UMPIRE,
    EventLog,
    Mismatch,
    is_umpires,
)
from skirmishlang.live.session.human_dice import OwnDice
from skirmishlang.live.session.human_player import Person, checked, standard_answer
from skirmishlang.live.session.logged_answers import LoggedBot, LoggedTactics
from skirmishlang.live.session.questions import CardWanted, DiceWanted, Question, Refused, Waiting
from skirmishlang.live.session.recovery import Recovery
from skirmishlang.live.session.secrets import Veil
from skirmishlang.loading import Game, load_sources
from skirmishlang.names import counted
from skirmishlang.recorder import Result
from skirmishlang.values import Number

if TYPE_CHECKING:
    from skirmishlang.bots.general.bot import GeneralBot

_STREAM = 3  # of the dice that are thrown on people's behalf


class _Mark(NamedTuple):
    """A question that was put to a person, to which `undo` comes back."""

    moment: Moment
    phase_start: int  # how many events came before its phase
    events: int
    faces: tuple[Number, ...]  # of a roll that had been given in part
    side: Side | None


class Session:
    """`terms.people` names the sides that people play.

    Every way of answering either raises Refused and changes nothing, or plays on to the next
    `question`. That is none once the battle has ended, or has been broken off by a `fault`.
    """

    def __init__(
        self,
        game: Game,
        terms: Terms,
        logged: Recording | None = None,
        name: str = "",
        strictly: bool = False,
    ) -> None:
        self.game, self.terms, self._name = game, terms, name
        self.battle = battle = game.battle(
            terms.bots, terms.max_turns, follows_orders=not terms.people, checks_expectations=False
        )
        self.state = battle.state
        self.people = tuple(side_named(battle, each, "--as") for each in terms.people)
        self.question: Question | None = None
        self.fault: tuple[Diagnostic, ...] = ()
        self.notices: list[str] = []  # of what could not be used, such as part of an order
        if self.people and battle.scenario.has_orders:  # They fit only the battle that they script.
            self.notices.append("the scenario's own orders are left out of a live game")
        self.has_scripted_luck = False  # whether a scenario's orders have given a die or a card
        self.seats = {s: b for s, b in seats_of([battle]).items() if s not in terms.people}
        self._events = EventLog(self.state, logged.happenings if logged else ())
        self._person = Person(self._events, self._before_logged, self.notices.append)
        players = list(map(self._seat, battle.board.sides, battle.players))
        battle.stand_in(players, LoggedTactics(battle, self._events) if battle.script else None)
        if self.people:
            battle.keep_calls()
        battle.listen(self._hear, story=True)
        battle.begin(terms.seed)
        recovers = logged and not (strictly or terms.is_of_this_revision)
        self._recovery = Recovery(battle, self._events) if recovers else None
        self._header = self._open_as(logged.rewind()) if logged else header_line(terms, self.state)
        self.opening = self.state.picture()
        seeded = self._recovery or battle.chance_source
        self._dice = OwnDice(
            battle, self._events, seeded, terms.own_dice, self._before_logged, self._complain
        )
        battle.use_chance(self._dice)
        self._rehearsal = Rehearsal(battle)
        if self.people:
            self._rehearsal.keep_bookmarks(self._events)
        self._marks: list[_Mark] = []
        self._now: _Mark | None = None
        self._lines: list[str] = []
        self._phase_start = 0
        self._order_depth: int | None = None  # of the order whose later parts are still held
        self._is_fresh = False  # nothing has been shown since that order was given
        self._follow()

    def _seat(self, side: Side, bot: Player | None) -> Player | None:
        return self._person if side in self.people else bot and LoggedBot(bot, self._events)

    def _open_as(self, opening: State) -> str:
        """The log's own header, which stays with the game."""
        header = header_line(self.terms, opening)
        is_same = header == header_line(self.terms, self.state)
        if not (is_same or (self._recovery and self._recovery.begin_from(opening))):
            raise self._refusal(Mismatch(1, "its scenario does not give this opening position"))
        return header

    def _refusal(self, mismatch: Mismatch) -> SkirmishError:
        place = log_line(self._name, mismatch.line)
        if self.terms.is_of_this_revision:
            message = "this is not what happens when the battle is fought again under its rules"
            advice = f"something has been altered, added or left out here: {mismatch.detail}"
            return error("altered-log", message, place, advice)
        message = (
            "this log was written by another version of skirmishlang, "
            "and this version plays the battle differently from here"
        )
        advice = f"{mismatch.detail}. It can still be replayed as it went, without verifying"
        return error("other-revision", message, place, advice)

    @staticmethod
    def resumed(logged: Recording, name: str, limits: Limits, strictly: bool = False) -> Session:
        """Plays a log again, with its answers. Raises an error on a line that the rules refuse.

        Unless `strictly`, a log of another revision goes on even so, and `notices` say how.
        """
        terms, ending = logged.terms, logged.state.picture()
        if terms.post and not strictly:
            advice = advise("go on with it by post: ", ByCommand(f"`skirmish post play {name}`"))
            raise error("game-by-post", f"{name} is a game by post", whole_file(name), advice)
        game = load_sources(terms.sources, terms.settings, limits)
        try:
            return Session(game, terms, logged, name, strictly)
        finally:
            logged.state.restore(ending)

    # Looking

    @property
    def side(self) -> Side | None:
        """Whose question it is. Dice and cards are anyone's."""
        return self.question.side if isinstance(self.question, Offer | Choice) else None

    @property
    def present(self) -> tuple[Side, ...]:
        """The sides whose players are at this keyboard."""
        return self.people

    @property
    def keeps_people_apart(self) -> bool:
        """Whether one player may know what another must not."""
        return self.battle.hides and len(self.people) > 1

    @property
    def happenings(self) -> Sequence[events.Happening]:
        """All of them, secrets too. A `Viewpoint` gives what one side may know."""
        return self._events.happenings

    @property
    def phase(self) -> events.PhaseBegan | None:
        return self._events.phase

    @property
    def this_phase(self) -> Sequence[events.Happening]:
        """All that has happened since the snapshot of `moment`."""
        return self.happenings[self._phase_start :]

    @property
    def moment(self) -> Moment:
        assert self._now
        return self._now.moment

    @property
    def has_cut_its_log(self) -> bool:
        """Whether the end of the saved game could not be kept."""
        return bool(self._recovery and self._recovery.taken_back)

    @property
    def can_undo(self) -> bool:
        return bool(self._marks)

    @cached_property
    def standard(self) -> Player:
        """The bot that answers for a person who leaves it to `auto`."""
        return bot_named(self.battle, STANDARD)

    @cached_property
    def adviser(self) -> GeneralBot:
        return thinker(self.battle, SEARCH)

    def veil(self, side: Side | None) -> Veil:
        return Veil(self.state, side, self.terms.seed)

    def result(self) -> Result:
        return Result.of(Recording(self.terms, self.state, self.opening, [*self.happenings]))

    def log(self) -> str:
        """The saved game."""
        self._lines += map(event_line, self.happenings[len(self._lines) :])
        ending = end_line(self.state, len(self._lines)) if self.state.outcome else ""
        return "".join([self._heading(), *self._lines, ending])

    def _heading(self) -> str:
        return self._header

    @contextmanager
    def looking(self) -> Iterator[None]:
        """Ask the question about what is legal only within this."""
        battle = self.battle
        try:
            with (
                battle.meter.aside(battle.limits.battle_steps),
                battle.silently(),
                battle.seen_by(self.side),
                deep_stack(),
            ):
                yield
        except Fault as fault:
            raise Refused(fault.message, fault.help) from None
        except SkirmishError as failure:
            raise Refused(failure.diagnostics[0].message, failure.diagnostics[0].advice) from None

    # Answering

    def check(self, draft: OrderDraft) -> Act:
        """A place may be given as a `Place`, as points or as a `Toward`."""
        offer: Offer = self._asked(Offer)
        with self.looking():
            act = offer.attempt(*draft)
            if isinstance(act, Act):
                act = offer.attempt(draft.action, tuple(map(plain, act.arguments)))
            if isinstance(act, Refusal):
                raise Refused(act.reason)
        return act

    def act(
        self,
        draft: OrderDraft,
        choices: Sequence[Any] = (),
        faces: Sequence[Number] = (),
        cards: Sequence[Any] = (),
    ) -> None:
        """Take up an offer. The rest is for the choices, dice and cards that the action needs."""
        act = self.check(draft)
        by = BY_PERSON_ROLLING if faces or cards else BY_PERSON
        if choices or faces or cards:
            self._drop_the_rest()
            self._person.choices, self._person.chooser = list(choices), act.offer.side
            self._dice.faces, self._dice.cards = list(faces), list(cards)
            self._order_depth, self._is_fresh = len(self._events.open_actions), True
        self._give(act.offer.kept(act, by))

    def decline(self) -> None:
        if self._asked(Offer).compulsory:
            raise Refused("this cannot be passed up", "`auto` leaves it to the standard bot")
        self._give(Answer(BY_PERSON, None, ()))

    def choose(self, value: Any) -> None:
        choice = self._asked(Choice)
        with self.looking():
            if isinstance(answer := checked(choice, value), Refusal):
                raise Refused(answer.reason)
        self._give(Answer(BY_PERSON, None, (answer,)))

    def throw(self, faces: Sequence[Number]) -> None:
        """Give all the dice that are asked for, or the first few."""
        roll = self._asked(DiceWanted)
        if not 0 < len(faces) <= roll.count:
            wanted = counted(roll.count, "die", "dice")
            raise Refused(f"the rules need {wanted} here, and this gives {len(faces)}")
        if wrong := [face for face in faces if face not in roll.faces]:
            fault = no_such_face(roll.die, roll.faces, wrong[0])
            raise Refused(fault.message, fault.help)
        self._dice.faces = [*self._dice.faces, *faces]
        self._give()

    def draw(self, *cards: Any) -> None:
        """Give the card that is asked for, and any that have been drawn after it."""
        asked = self._asked(CardWanted)
        if cards[0] not in asked.cards:
            fault = no_such_card(asked.deck, cards[0])
            raise Refused(fault.message, fault.help)
        self._dice.cards = list(cards)
        self._give()

    def auto(self) -> None:
        """The standard bot answers this one question, or chance does."""
        question = self._asked(Question)
        chance = SeededChance(self.terms.seed, _STREAM, len(self.happenings), len(self._dice.faces))
        if isinstance(question, DiceWanted):
            chance.position += len(self.moment.cues)  # a re-roll comes before any new event
            self.throw(chance.dice(question.die, question.faces, question.count, "each"))
        elif isinstance(question, CardWanted):
            self.draw(question.cards[chance.card(question.deck, question.cards)])
        elif isinstance(question, Choice):
            with self.looking():
                answer = self.standard.answer(question)
            self._give(question.kept(answer, BY_AUTO))
        else:
            with self.looking():
                act = standard_answer(question, self._events, self.standard)
            self._give(question.kept(act, BY_AUTO))

    def correct(self, text: str) -> None:
        """The umpire puts something right. `text` is what follows `correct` in orders."""
        question = self._asked(Question)
        if not isinstance(question, Offer | Choice):
            raise Refused("a roll or a draw is under way", "finish it first, or `undo`")
        with self.looking():
            ruling = umpire.correction(self.game, question, text, self.veil(self.side))
        self._give(ruling)

    def roll_off(self) -> Side:
        """Settle a dispute. It leaves the battle's own dice as they are."""
        self._asked(Question)
        ruling, winner = umpire.roll_off(self.battle, len(self.happenings))
        self._give(ruling, can_undo=False)
        return winner

    def undo(self) -> Sequence[events.Happening]:
        """Go back to the last question that a person answered. Gives all that is taken back.

        If that showed a roll or a secret, the log keeps a record of the undo.
        """
        if not self.can_undo:
            raise Refused("there is nothing to undo")
        since = self.happenings[self._marks[-1].events :]
        if self.keeps_people_apart and any(map(self._gives_away, since)):
            raise Refused("that cannot be taken back, since it showed something hidden")
        mark = self._marks.pop()
        records = undoing.records_of(since, self.battle, mark.side, self._interrupter())
        if records and self.terms.log_version:  # Version 1 has no such event.
            self._header = header_with(self._header, version=VERSION)
        self._return_to(mark, *(Ruling((each,)) for each in records))
        return since

    def _interrupter(self) -> Side | None:
        """The side that is being asked something in the middle of an action."""
        return self._now.side if self._now and self._events.open_actions else None

    def _gives_away(self, happening: events.Happening) -> bool:
        is_a_draw = isinstance(happening.event, events.Drew) and not self.terms.own_dice
        return is_a_draw or undoing.tells_a_secret(happening, self.battle, None)

    def _asked(self, kind: Any) -> Any:
        if self.question is None:
            raise self.not_asked()
        if not isinstance(self.question, kind):
            raise Refused("that is no answer to this question")
        return self.question

    def not_asked(self) -> Refused:
        return Refused("the game is over")

    # Playing on

    def _follow(self) -> None:
        while mismatch := self._run_through_the_log():
            if not self._recovery:
                raise self._refusal(mismatch)
            start = self._rehearsal.moment().snapshot
            self._rehearsal.go_to(self._recovery.after(mismatch, start, self._phase_start))
            self._marks.clear()
        if self._recovery:
            self.notices += self._recovery.notices()

    def _run_through_the_log(self) -> Mismatch | None:
        try:
            self._run()
        except Mismatch as mismatch:
            return mismatch
        if not self._events.ahead:
            return None
        reason = self.fault[0].message if self.fault else "the battle is over"
        return self._events.mismatch(f"the log goes on, but {reason}")

    def _give(self, *cues: Cue, can_undo: bool = True) -> None:
        mark = self._now
        assert mark
        self._go_to(mark, *cues)
        try:
            self._run()
        except Refused:
            self._return_to(mark)
            raise
        if can_undo:
            self._marks.append(mark)

    def _return_to(self, mark: _Mark, *cues: Cue) -> None:
        self._person.choices, self._dice.cards, self._order_depth = [], [], None
        self._dice.faces = list(mark.faces)
        self._go_to(mark, *cues)
        self._run()

    def _go_to(self, mark: _Mark, *cues: Cue) -> None:
        self._phase_start = mark.phase_start
        self._events.go_back(mark.phase_start, mark.events)
        del self._lines[mark.events :]
        self._rehearsal.go_to(mark.moment.then(*cues))

    def _run(self) -> None:
        self.question, self.fault = None, ()
        try:
            with deep_stack():
                while self.state.outcome is None:
                    self._phase_start = self._events.count
                    self._rehearsal.play_phase()
        except Waiting as waiting:
            self.question, self._now = waiting.question, self._mark(waiting.question)
        except SkirmishError as failure:
            self.fault = failure.diagnostics
        finally:
            self._is_fresh = False
        if not isinstance(self.question, CardWanted | DiceWanted) and self._order_depth is None:
            self._drop_the_rest()

    def _mark(self, question: Question | None) -> _Mark:
        moment, faces = self._rehearsal.moment(), tuple(self._dice.faces)
        side = question.side if isinstance(question, Offer | Choice) else None
        return _Mark(moment, self._phase_start, self._events.count, faces, side)

    def _before_logged(self, question: Offer | Choice | None = None) -> None:
        """Do again what the umpire did here, and note the places to which `undo` can come back."""
        while (ahead := self._events.ahead) and is_umpires(ahead):
            self._rehearsal.step_in(self._ruling_again(ahead.event, question), question)
        if ahead and getattr(ahead.event, "by", "") not in (BY_DEFAULT, BY_STANDING):
            self._marks.append(self._mark(question))

    def _ruling_again(self, event: events.Event, question: Offer | Choice | None) -> Ruling:
        if isinstance(event, events.Undone):
            return Ruling((events.Happening(own_event(self.state, event), UMPIRE),))
        if not (isinstance(event, events.Corrected) and question):
            return umpire.roll_off(self.battle, self._events.count)[0]
        self._marks.append(self._mark(question))
        try:
            return umpire.correction(self.game, question, event.text)
        except (Refused, SkirmishError):
            raise self._events.mismatch("this correction cannot be made here") from None

    def _hear(self, event: events.Event, cause: Span) -> None:
        is_new = self._events.count == len(self.happenings)
        self._events.hear(event, cause)
        if isinstance(chance := self.battle.chance, ScriptedChance):
            self.has_scripted_luck |= any(each.used for each in chance.supplies)
        ends = isinstance(event, events.Finished | events.Ended)
        is_done = len(self._events.open_actions) == self._order_depth or self.state.outcome
        if is_new and ends and is_done:
            self._drop_the_rest()

    def _drop_the_rest(self) -> None:
        spare = (*self._person.choices, *self._dice.faces, *self._dice.cards)
        self._person.choices, self._dice.faces, self._dice.cards = [], [], []
        self._order_depth = None
        if spare:
            words = tuple(getattr(each, "goal", each) for each in spare)
            self._complain(f"the rules have no use for {show(words, self.state)}")

    def _complain(self, reason: str) -> None:
        if self._is_fresh:
            raise Refused(reason)
        self.notices.append(reason)
