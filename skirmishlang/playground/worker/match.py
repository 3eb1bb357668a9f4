"""A live game that is played by clicking: against bots, at one screen, or beside a real table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any

from attrs import evolve

from skirmishlang.battle.questions import Choice, Offer
from skirmishlang.board.pieces import Side
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.engine.events import Undone
from skirmishlang.formats.log import parse_log
from skirmishlang.geometry.shapes import XY, Point
from skirmishlang.live.background import ways_to_win
from skirmishlang.live.session.questions import CardWanted, DiceWanted, Refused
from skirmishlang.live.session.session import Session
from skirmishlang.playground.worker.asking import Asking, Button, Click, Notice, Poster, rules_json
from skirmishlang.playground.worker.correcting import Correcting
from skirmishlang.playground.worker.deciding import Deciding
from skirmishlang.playground.worker.jobs import seed_in
from skirmishlang.playground.worker.mistakes import as_sentence, as_shown
from skirmishlang.playground.worker.table_view import TableView
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.recorder import terms_of
from skirmishlang.views.report.build import report_html
from skirmishlang.views.story.clauses import verdict
from skirmishlang.views.svg_map.canvas import Canvas

SAVE = "the saved game"
# A request such as `match.season.do` is for a function of one of these modules of `club`.
_CLUB = {
    "files": ("text_of",),
    "post": ("begin", "envelope", "join", "take"),
    "season": ("found", "do", "resting_on", "page", "rules", "bundle", "play"),
    "playtest": ("begin", "play", "findings"),
}


class MatchTable:
    """Holds the game under way, and answers the page's `match.` requests."""

    def __init__(self) -> None:
        self._match: Match | None = None

    def lay(self, match: Match) -> Json:
        """It takes the place of the last. This gives its first view."""
        self._match = match
        return match.view()

    def answer(self, request: str, arguments: Json) -> Any:
        topic, _, name = request.partition(".")
        if name in _CLUB.get(topic, ()):
            made = getattr(import_module(f"{__package__}.club.{topic}"), name)(**arguments)
            return self.lay(made) if isinstance(made, Match) else made
        if request in ("begin", "resume"):
            return self.lay((Match.begun if request == "begin" else Match.resumed)(**arguments))
        match = self._match
        if match is None or request not in (*match.looking, *match.commands):
            raise Refused("no game is under way", "start one, or go on with a saved one")
        task = partial(getattr(match, request), **arguments)
        if request in match.looking:
            return task()
        return match.after(task, can_undo=request not in ("undo", "roll_off"))


class Match:
    """It takes any session that has people. Give each command to `after`, for the new view."""

    looking: tuple[str, ...] = ("view", "spots", "odds", "preview", "log", "report")
    commands: tuple[str, ...] = (
        *("pick", "use", "click", "type", "confirm", "back", "decline"),
        *("hint", "auto", "undo", "correct", "roll_off"),
    )

    def __init__(self, session: Session, since: int = 0) -> None:
        """The story begins after `since` events."""
        self.session, self._since = session, since
        self._changes_hands = session.keeps_people_apart and len(session.present) > 1
        self._viewer = None if self._changes_hands else session.present[0]
        self._views: dict[Side | None, TableView] = {}
        self._commands: list[int] = []  # How many events there were before each that answered.
        self._askings = 0
        self._catch_up()

    @staticmethod
    def begun(
        work: Work,
        people: Sequence[str] = (),
        bot: str = "",
        seed: str = "",
        own_dice: bool = False,
    ) -> Match:
        """By default a person has the first side, and the rest are played as the scenario says."""
        game = work.game
        sides = game.battle().board.sides
        people = people or [next((each for each in sides if not each.neutral), sides[0]).name]
        bots = {it.name: bot for it in sides if bot and it.name not in people and not it.neutral}
        terms = terms_of(game, seed_in(seed), bots)
        return Match(Session(game, evolve(terms, people=tuple(people), own_dice=own_dice)))

    @staticmethod
    def resumed(log: str) -> Match:
        logged = parse_log(log.encode(errors="replace"), SAVE, LIMITS)
        if damage := [each for each in logged.diagnostics if each.severity == "error"]:
            raise SkirmishError(*damage)
        if not logged.terms.people:
            raise Fault("not-a-saved-game", "this is a battle between bots, not a saved game")
        if logged.terms.post:
            from skirmishlang.playground.worker.club.post import take

            return take(log)
        return Match(Session.resumed(logged, SAVE, LIMITS))

    def after(self, command: Callable[[], str | None], can_undo: bool = True) -> Json:
        """A command may give some words. If it is refused, the view says why."""
        session = self.session
        question, count = session.question, self._progress()
        said, refusal = "", ""
        try:
            said = command() or ""
        except Refused as refused:
            refusal = " ".join(as_sentence(str(it)) for it in (refused.reason, refused.help) if it)
        veil = session.veil(self._viewer)
        said, refusal = as_sentence(veil.mask(said)), veil.mask(refusal)
        if session.question is not question:
            if can_undo and (self._progress() > count or not refusal):
                self._commands.append(count)
            self._catch_up()
        return self.view(said, refusal)

    def _progress(self) -> int:
        """How many events there have been. The record of an undo stays, so it is not counted."""
        return sum(not isinstance(event, Undone) for event, _ in self.session.happenings)

    def _catch_up(self) -> None:
        session = self.session
        is_handed_over = self._changes_hands and session.side not in (None, self._viewer)
        if is_handed_over:
            self._viewer = None
        if self._viewer not in self._views:
            self._views[self._viewer] = TableView(session, self._viewer, self._since)
        self._seen = self._views[self._viewer]
        self._table, self._is_saved = self._seen.catch_up(), False
        self._ask(self._hand_over() if is_handed_over else self._question())

    def _ask(self, asking: Asking) -> None:
        self._asking, self._askings = asking, self._askings + 1

    def _question(self) -> Asking:
        session, question = self.session, self.session.question
        if isinstance(question, DiceWanted | CardWanted):
            from skirmishlang.playground.worker.rolling import Rolling

            return Rolling(self._seen.viewpoint, question)
        if question is None:
            return Notice(Poster(prompt=self._why_nobody_is_asked()))
        try:
            return Deciding(session)
        except Refused as refusal:  # A rule is at fault for one of the answers.
            how = session.veil(self._viewer).mask(as_sentence(refusal.reason))
            return Notice(Poster(prompt="The answers cannot be listed", how=how))

    def _why_nobody_is_asked(self) -> str:
        session = self.session
        if session.state.outcome:
            return verdict(session.state)
        return (
            "The rules cannot go on" if session.fault else as_sentence(session.not_asked().reason)
        )

    def _hand_over(self) -> Asking:
        side = self.session.side
        assert side

        def take_the_screen() -> None:
            self._viewer = side
            self._catch_up()

        return Notice(
            Poster(
                prompt=f"Hand the screen to {side.name}",
                how="Nothing that is shown now is secret.",
                entries=[Button(f"I am {side.name}", take_the_screen)],
            )
        )

    # Looking

    def view(self, said: str = "", refusal: str = "") -> Json:
        session, veil = self.session, self.session.veil(self._viewer)
        notices = [as_sentence(veil.mask(each)) for each in session.notices]
        session.notices.clear()
        self._poster = self._asking.poster()
        log, self._is_saved = None if self._is_saved else self.log(), True
        return {
            **self._table,
            **self._poster.as_json(Canvas.of(session.state.board)),
            "step": f"{self._askings}.{self._asking.step}",
            "log": log,  # It comes only when it may have changed, and is to be kept at once.
            "said": said,
            "refusal": refusal,
            "people": [each.name for each in session.present],
            "victory": rules_json(ways_to_win(session)),
            "is_over": session.state.outcome is not None,
            "can_undo": session.can_undo,
            "can_decide": self._can_decide,
            "notices": notices,
            "mistakes": as_shown(evolve(it, message=veil.mask(it.message)) for it in session.fault),
        }

    @property
    def _can_decide(self) -> bool:
        """Whether a side is asked, and the screen is in its hands."""
        session = self.session
        is_in_hand = self._viewer is session.side or not self._changes_hands
        return isinstance(session.question, Offer | Choice) and is_in_hand

    def spots(self) -> str:
        return self._asking.spots()

    def odds(self, number: int, is_patient: bool = False) -> Json | None:
        return self._asking.odds(number, is_patient)

    def preview(self, number: int | None = None, **spot: Any) -> str:
        """It draws what an entry would do, or else a click."""
        return str(self._asking.preview(self._click(**spot) if number is None else number))

    def log(self) -> str:
        return self.session.log()

    def report(self) -> str:
        return report_html(parse_log(self.log().encode(errors="replace"), SAVE, LIMITS))

    # Commands

    def pick(self, number: int) -> None:
        self._poster.entries[number].press()

    def use(self, number: int) -> None:
        self._poster.tools[number].press()

    def click(self, **spot: Any) -> str:
        click = self._click(**spot)
        if self._asking.click(click) or click.model is None:
            return ""
        if reason := self._asking.why_not(click.model):
            raise Refused(reason)
        return self._seen.describe(click.model)

    def _click(
        self,
        at: XY,
        model: int | None = None,
        terrain: int | None = None,
        slack: float = 0.0,
        is_corner: bool = False,
    ) -> Click:
        """A point of the board in inches, and what was there."""
        board = self.session.state.board
        return Click(
            Point(*map(float, at)),
            None if model is None else board.models[model],
            None if terrain is None else board.terrain[terrain],
            slack,
            is_corner,
        )

    def type(self, text: str) -> None:
        self._asking.type(text)

    def confirm(self) -> None:
        self._asking.confirm()

    def back(self) -> None:
        self._asking.back()

    def decline(self) -> None:
        self._asking.decline()

    def hint(self) -> str:
        return f"Hint: {self._asking.hint()}"

    def auto(self, whole_phase: bool = False) -> None:
        if not whole_phase:
            return self._asking.auto()
        session, side, phase = self.session, self._decider(), self.session.phase
        while session.side is side and session.phase is phase:
            session.auto()

    def undo(self) -> None:
        """It takes back all that one command did, however many answers that was."""
        session = self.session
        session.undo()
        self._views.clear()
        start = self._commands.pop() if self._commands else self._progress()
        while session.can_undo and self._progress() > start:
            session.undo()

    def correct(self) -> None:
        self._decider()
        self._ask(Correcting(self.session, lambda: self._ask(self._question())))

    def roll_off(self) -> str:
        return f"{self.session.roll_off().name} wins the roll-off"

    def _decider(self) -> Side | None:
        if not self._can_decide:
            raise Refused("there is nothing to decide at this point")
        return self.session.side
