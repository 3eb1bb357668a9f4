"""The conversation of a live game: show, ask, carry out, save."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from rich.console import Console

from skirmishlang.board.pieces import Side
from skirmishlang.interpreter.questions import Choice, Offer
from skirmishlang.live import aids, ordering, screen
from skirmishlang.live.asking import Draw, Refused, Roll
from skirmishlang.live.hints import COMMANDS, next_words
from skirmishlang.live.keyboard import Keyboard
from skirmishlang.live.legal import Draft
from skirmishlang.live.menu import Actor, Menu, menu_for
from skirmishlang.live.ordering import Intent
from skirmishlang.live.saving import SavedGame
from skirmishlang.live.session import Session
from skirmishlang.live.spelling import spelt
from skirmishlang.live.viewpoint import Viewpoint
from skirmishlang.names import closest, key_of
from skirmishlang.views.clauses import spaced
from skirmishlang.views.telling import print_lines, standing
from skirmishlang.views.terminal import plain

_LINES_ON_RESUMING = 12
_OTHER_SPELLINGS = {"?": "help", "exit": "quit", "rolloff": "roll-off", "roll_off": "roll-off"}


class _Quit(Exception):
    pass


class Prompt:
    def __init__(
        self, session: Session, console: Console, keyboard: Keyboard, saved: SavedGame
    ) -> None:
        self.session, self.console, self.keyboard, self.saved = session, console, keyboard, saved
        self._takes_turns = session.battle.hides and len(session.people) > 1
        self._viewpoints: dict[Side | None, Viewpoint] = {}
        self._viewer = session.people[0] if len(session.people) == 1 else None
        self._step: Actor | Draft | None = None  # how far an order has been picked
        self._menu: Menu | None = None
        self._shown: object = None  # the question and step that are on the screen
        self._mapped: tuple[object, object] = (None, None)  # when the map was drawn, and of what
        self._is_resumed, self._verdict = False, ""

    @property
    def viewpoint(self) -> Viewpoint:
        if self._viewer not in self._viewpoints:
            self._viewpoints[self._viewer] = Viewpoint(self.session, self._viewer)
        return self._viewpoints[self._viewer]

    def play(self, is_resumed: bool) -> None:
        """Until the battle ends, the input does, or someone quits. The game is then on disk."""
        session = self.session
        self._is_resumed = is_resumed
        self._save()
        title = plain(session.state.title, "bold").append(f"  (seed {session.terms.seed})", "dim")
        self.console.print(title)
        self._say(f"The game is saved in {self.saved.path} as you go. `help` lists the commands.")
        try:
            while session.state.outcome is None:
                self._show()
                self._hear()
        except _Quit:
            return
        self._tell()
        screen.print_map(self.console, self.viewpoint.state())
        self.console.print(standing(session.state), soft_wrap=True)
        self._say(self._verdict, "bold")

    def _save(self) -> None:
        if news := self.saved.save(self.session.log()):
            self._say(news, "yellow")

    def _say(self, words: str, style: str = "", indent: int = 0) -> None:
        screen.say(self.console, words, style, indent)

    def _masked(self, words: str) -> str:
        return self.session.veil(self._viewer).mask(words)

    # Showing

    def _tell(self) -> None:
        is_first = self._viewer not in self._viewpoints
        lines = self.viewpoint.news()
        if lines and lines[-1].kind == "end":
            self._verdict = lines.pop().lead
        print_lines(
            self.console, lines[-_LINES_ON_RESUMING:] if is_first and self._is_resumed else lines
        )
        for notice in self.session.notices:
            self._say(self._masked(_sentence(notice)), "yellow")
        self.session.notices.clear()

    def _show(self) -> None:
        session, question = self.session, self.session.question
        if self._shown == (question, self._step, len(session.happenings)):
            return
        self._shown, self._menu = (question, self._step, len(session.happenings)), None
        if self._takes_turns and session.side and session.side is not self._viewer:
            if self._viewer:
                self._tell()
                if not self.keyboard.hand_over(f"Pass the keyboard to {session.side.name}"):
                    raise _Quit
            self._viewer = session.side
        self._tell()
        if isinstance(question, Offer | Choice):
            self._show_the_map_if_due()
            self._menu = menu_for(session, self._step)
            screen.print_menu(self.console, self._when(), question.side, self._menu)
        elif question:
            self._say(self._masked(screen.luck_wanted(question, session.state)), "bold")
        else:
            fault = session.fault[0]
            self._say(
                self._masked(f"The rules cannot go on: {fault.message} ({fault.span})."), "red"
            )
            self._say("`undo` takes back the last decision, and `quit` stops here.")

    def _when(self) -> str:
        turn, phase = self.session.state.turn, self.session.phase
        when = f"Turn {turn}" if turn else "Set-up"
        return f"{when}, {spaced(phase.phase)}. " if phase else f"{when}. "

    def _show_the_map_if_due(self) -> None:
        """Once for a side's part in a phase, and again if others have moved or fallen since."""
        side, board = self.session.side, self.session.state.board
        places = [(m.side, m.status, m.x, m.y) for m in board.models]
        theirs = [each for each in places if each[0] is not side]
        occasion = (self.session.phase, side, theirs if self.session.state.turn else None)
        seen = (places, self._viewer)
        if occasion != self._mapped[0] and (seen != self._mapped[1] or self._takes_turns):
            screen.print_map(self.console, self.viewpoint.state())
            self._mapped = occasion, seen
        else:
            self._mapped = occasion, self._mapped[1]

    # Listening

    def _hear(self) -> None:
        session = self.session
        name = session.side.name if session.side else ""
        name = name or {Roll: "dice", Draw: "card"}.get(type(session.question), "")
        whose = self._viewer.name if self._viewer else "everyone"
        line = self.keyboard.read(f"{name}> ", self._next_words, whose)
        if line is None:
            raise _Quit
        try:
            if (line := line.strip()) and not line.startswith("#"):
                self._obey(line)
        except Refused as refusal:
            self._say(self._masked(_sentence(refusal.reason)), "red")
            if refusal.help:
                self._say(self._masked(_sentence(refusal.help)), "dim", 2)
        finally:
            self._save()

    def _next_words(self, start: str) -> Iterator[str]:
        return next_words(self.session, self._viewer, self._step, start)

    def _obey(self, line: str) -> None:
        word, _, rest = " ".join(line.split()).partition(" ")
        word = _OTHER_SPELLINGS.get(word.lower(), word.lower())
        if key_of(line) == "roll_off":
            word, rest = "roll-off", ""
        if word in COMMANDS and not rest.startswith(":"):
            if rest and not COMMANDS[word].takes:
                raise Refused(f"`{word}` takes nothing after it")
            command: Callable[[str], None] = getattr(self, f"_do_{word.replace('-', '_')}")
            command(rest)
            return
        try:
            self._answer(line)
        except Refused as refusal:
            if line.isalpha() and (meant := closest(line, COMMANDS)):
                refusal.help = f"did you mean `{meant}`?"
            raise

    def _answer(self, line: str) -> None:
        session = self.session
        if isinstance(session.question, Offer) and line == "0" and not self._wants_a_number:
            session.decline()
        elif isinstance(session.question, Offer) and key_of(line.split(":")[-1]) != "pass":
            step = self._read(line, self._step, self._menu)
            if not (isinstance(step, Intent) and step.draft.is_whole):
                self._step = step.draft if isinstance(step, Intent) else step
                return
            session.act(*step)
        elif isinstance(session.question, Choice) and (picked := _picked(line, self._menu)):
            if picked[1]:
                raise Refused("only one answer is wanted here")
            session.choose(picked[0])
        elif unfinished := ordering.answer(session, line):
            self._step = unfinished.draft
            return
        self._step = None

    @property
    def _wants_a_number(self) -> bool:
        return bool(self._menu and not self._menu.numbered)

    def _read(self, line: str, step: Actor | Draft | None, menu: Menu | None) -> Intent | Actor:
        """An order from numbers, from words, or from a number and then words."""
        offer = self.session.question
        assert isinstance(offer, Offer)
        if picked := _picked(line, menu, could_be_a_position=isinstance(step, Draft)):
            step, rest = picked
            if rest and not (isinstance(step, Draft) and step.is_whole):
                return self._read(rest, step, menu_for(self.session, step))
            if rest:
                assert isinstance(step, Draft)
                return ordering.with_choices(self.session, step, rest)
            return Intent(step) if isinstance(step, Draft) else step
        for actor in offer.actors:
            if step is None and key_of(line.strip('"')) == key_of(actor.name):
                return Actor(actor)
        if isinstance(step, Actor) and ":" not in line:
            line = f"{spelt(step.piece, self.session.state)}: {line}"
        return ordering.read_order(self.session, line, step if isinstance(step, Draft) else None)

    # Commands

    def _do_help(self, rest: str) -> None:
        self._say("Answer with a number from the list, or type an order as in a script.")
        for name, command in COMMANDS.items():
            usage = f"{name} {command.takes}".strip()
            self._say(f"{usage:<18}{command.wording}", indent=2)
        self._say("Tab completes a word, and the arrow keys bring back earlier lines.")

    def _do_quit(self, rest: str) -> None:
        raise _Quit

    def _do_back(self, rest: str) -> None:
        self._step = self._shown = None

    def _do_map(self, rest: str) -> None:
        screen.print_map(self.console, self.viewpoint.state())

    def _do_look(self, rest: str) -> None:
        for line in aids.look(self.viewpoint, rest):
            self._say(line, indent=2)

    def _do_measure(self, rest: str) -> None:
        for line in aids.measure(self.viewpoint, rest):
            self._say(self._masked(line), indent=2)

    def _do_rules(self, rest: str) -> None:
        question = self.session.question
        names = [rest] if rest else []
        if not rest and isinstance(question, Offer):
            names = [each.name for each in question.actions]
        elif not rest and isinstance(question, Choice):
            names = [question.ask.routine.name]
        elif not rest:
            raise Refused("say which rule", "write `rules NAME`")
        for name in names:
            self.console.print(aids.rules(self.viewpoint, name), soft_wrap=True)

    def _do_odds(self, rest: str) -> None:
        if not isinstance(self.session.question, Offer):
            raise Refused("odds are for an order, and no action is on offer at this point")
        intent = self._read(rest, self._step, self._menu) if rest else None
        if not (isinstance(intent, Intent) and intent.draft.is_whole):
            raise Refused("odds are for a whole order", "write `odds` and the order, or its number")
        self.console.print(aids.odds(self.viewpoint, intent, self.console.width), soft_wrap=True)

    def _do_undo(self, rest: str) -> None:
        if self._step is None:
            self.session.undo()
            self._say("Taken back.")
        self._step = self._shown = None
        self._mapped = None, self._mapped[1]

    def _do_auto(self, rest: str) -> None:
        session, step = self.session, self._step
        if rest.lower() not in ("", "phase"):
            raise Refused(
                "write `auto` for this question, or `auto phase` for the rest of the phase"
            )
        side, phase = session.side, session.phase
        if step and not rest:
            session.act(
                ordering.completed(session, step.piece if isinstance(step, Actor) else step)
            )
        else:
            session.auto()
        self._step = None
        while rest and session.question and session.side is side and session.phase is phase:
            session.auto()

    def _do_roll_off(self, rest: str) -> None:
        step, self._step = self._step, None
        self.session.roll_off()
        self._tell()
        if step is None and self._menu:  # the question stands, and need not be printed again
            self._shown = self.session.question, None, len(self.session.happenings)
            self._menu = menu_for(self.session)

    def _do_correct(self, rest: str) -> None:
        self.session.correct(rest)
        self._step, self._mapped = None, (None, self._mapped[1])


def _picked(
    line: str, menu: Menu | None, could_be_a_position: bool = True
) -> tuple[Any, str] | None:
    """The entry whose number begins a line, and the rest of the line."""
    number, _, rest = line.partition(" ")
    if not (menu and menu.numbered and number.isascii() and number.isdigit() and len(number) < 9):
        return None
    if could_be_a_position and ordering.is_bare_point(line):
        return None
    if not 0 < int(number) <= len(menu.entries):
        advice = f"they run from 1 to {len(menu.entries)}" if menu.entries else None
        raise Refused(f"there is no number {number} in the list", advice)
    return menu.entries[int(number) - 1].pick, rest.strip()


def _sentence(words: str) -> str:
    """Names keep their own letter case."""
    first = words.split(" ")[0]
    words = words[:1].upper() + words[1:] if first.isalpha() and first.islower() else words
    return words if words.endswith((".", "?")) else words + "."
