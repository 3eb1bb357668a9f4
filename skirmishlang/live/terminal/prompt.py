"""The conversation of a live game: show, ask, carry out, save."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import ClassVar

from rich.console import Console

from skirmishlang.board.pieces import Model, Side
from skirmishlang.bots.seats import played_by
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.geometry.shapes import Point
from skirmishlang.live import luck
from skirmishlang.live.builder import builder_for
from skirmishlang.live.hint import hint
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.menu import Menu, intent_of
from skirmishlang.live.session.questions import CardWanted, DiceWanted, Refused, sentence
from skirmishlang.live.session.saved_game import SavedGame
from skirmishlang.live.session.session import Session
from skirmishlang.live.session.undoing import answer_in
from skirmishlang.live.session.viewpoint import Viewpoint
from skirmishlang.live.terminal import queries, screen
from skirmishlang.live.terminal.answers import AnswerReader
from skirmishlang.live.terminal.hints import COMMANDS, Command, next_words
from skirmishlang.live.terminal.keyboard import LONGEST_LINE, Keyboard
from skirmishlang.live.terminal.menu_text import menu_text
from skirmishlang.names import closest, key_of, spaced
from skirmishlang.views.terminal.battle import print_lines, standing
from skirmishlang.views.terminal.console import plain

_LINES_ON_RESUMING = 12
_OTHER_SPELLINGS = {"?": "help", "exit": "quit", "rolloff": "roll-off", "roll_off": "roll-off"}


class _Quit(Exception):
    pass


class Prompt:
    commands: ClassVar[Mapping[str, Command]] = COMMANDS

    def __init__(
        self, session: Session, console: Console, keyboard: Keyboard, saved: SavedGame
    ) -> None:
        self.session, self.console, self.keyboard, self.saved = session, console, keyboard, saved
        self._viewpoints: dict[Side | None, Viewpoint] = {}
        self._viewer = session.present[0] if len(session.present) == 1 else None
        self._answers = AnswerReader(session)
        self._explained: set[object] = set()  # These actions and sorts of luck have come up.
        # This question and step are on the screen.
        self._shown: tuple[object, object] | None = None
        self._mapped: dict[Model, Point] | None = None  # Models stood here on the last map.
        self._occasion: object = None  # The last question was in this phase, and for this side.
        self._is_resumed, self._verdict = False, ""

    @property
    def viewpoint(self) -> Viewpoint:
        if self._viewer not in self._viewpoints:
            self._viewpoints[self._viewer] = Viewpoint(self.session, self._viewer)
        return self._viewpoints[self._viewer]

    def play(self, is_resumed: bool, foreword: Iterable[str] = ()) -> None:
        """Until the battle ends, the input does, or someone quits. The game is then on disk."""
        session = self.session
        self._is_resumed = is_resumed
        self.saved.save(session.log())
        self._title()
        for words in foreword:
            self._say(words, "yellow")
        self._say(played_by(session.seats), "dim")
        opening = f"The game is saved in {self.saved.path} as you go. `help` lists the commands."
        screen.say(self.console, opening)
        with suppress(_Quit, KeyboardInterrupt):
            while session.state.outcome is None:
                self._show()
                self._hear()
                self._save()
            self._tell()
            self._draw_the_map()
            self.console.print(standing(session.state), soft_wrap=True)
            self._say(self._verdict, "bold")
        self._say(self.saved.save(session.log()), "yellow")

    def _title(self) -> None:
        title, seed = self.session.state.title, self.session.terms.seed
        self.console.print(plain(title, "bold").append(f"  (seed {seed})", "dim"))

    def _save(self) -> None:
        """A full disk need not end the game, since a later save may work."""
        try:
            self._say(self.saved.save(self.session.log()), "yellow")
        except SkirmishError as failure:
            self._say(f"The game is not saved: {failure.diagnostics[0].message}.", "red")

    def _say(self, words: str, style: str = "", indent: int = 0) -> None:
        """Without the names of what is hidden from whoever is reading."""
        if words:
            screen.say(self.console, self.session.veil(self._viewer).mask(words), style, indent)

    def _refuse(self, refusal: Refused) -> None:
        self._say(sentence(refusal.reason), "red")
        self._say(sentence(str(refusal.help)) if refusal.help else "", "dim", 2)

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
            self._say(sentence(notice), "yellow")
        self.session.notices.clear()

    def _show(self) -> None:
        session, question = self.session, self.session.question
        if self._shown and self._shown[0] is question and self._shown[1] is self._answers.step:
            return
        # A long list is given whole at first and when asked for, and not after every order.
        is_brief = self._shown is not None and self._occasion == (session.phase, session.side)
        self._shown = question, self._answers.step
        if session.keeps_people_apart and session.side not in (None, self._viewer):
            self._hand_over(session.side)
        self._tell()
        if builder_for(session):
            self._show_the_map_if_due()
        try:
            menu = self._answers.new_menu(is_brief)
        except Refused as refusal:  # A rule is at fault for one of the answers.
            self._say(f"{self._when()}The answers cannot be listed.", "bold")
            self._refuse(refusal)
            return
        if menu and session.side:
            text = menu_text(session, menu, can_go_back=self._answers.step is not None)
            screen.print_menu(self.console, self._when(), session.side, text, self._notes(menu))
        elif isinstance(question, DiceWanted | CardWanted):
            wanted = screen.luck_wanted(question, luck.needed(session), session.state)
            wanted = session.veil(self._viewer).mask(wanted)
            self._say(f"{self.viewpoint.purpose()}. {wanted}", "bold")
            self._say(screen.luck_hint(question) if self._is_new(type(question)) else "", "dim")
        else:
            fault = session.fault[0]
            self._say(f"The rules cannot go on: {fault.message} ({fault.span}).", "red")
            self._say("`undo` takes back the last decision, and `quit` stops here.")

    def _hand_over(self, side: Side | None) -> None:
        assert side
        if self._viewer:
            self._tell()
        if not self.keyboard.hand_over(f"Pass the keyboard to {side.name}", bool(self._viewer)):
            raise _Quit
        self._viewer, self._mapped = side, None

    def _is_new(self, subject: object) -> bool:
        """To whoever is reading, who from now on knows of it."""
        is_new = (self._viewer, subject) not in self._explained
        self._explained.add((self._viewer, subject))
        return is_new

    def _notes(self, menu: Menu) -> list[str]:
        """What the rules say of each action, the first time that it is listed."""
        picks = (each.pick for each in menu.entries)
        names = [each.action.name for each in picks if isinstance(each, OrderDraft)]
        return [
            f"{spaced(name)}: {rule.wording}"
            for name in filter(self._is_new, names)
            for rule in queries.rules(self.viewpoint, f"action {name}")
            if rule.wording
        ]

    def _when(self) -> str:
        turn, phase = self.session.state.turn, self.session.phase
        when = f"Turn {turn}" if turn else "Set-up"
        return f"{when}, {spaced(phase.phase)}. " if phase else f"{when}. "

    def _show_the_map_if_due(self) -> None:
        """Once for a side's part in a phase, and again if others have moved since."""
        session, mapped = self.session, self._mapped
        last, self._occasion = self._occasion, (session.phase, session.side)
        places = self._places()
        if mapped is None or last != self._occasion:
            is_due = places != mapped
        else:
            moved = (model for model, place in places.items() if mapped.get(model) != place)
            is_due = session.state.turn > 0 and any(m.side is not session.side for m in moved)
        if is_due:
            self._draw_the_map()

    def _places(self) -> dict[Model, Point]:
        board = self.session.state.board
        return {model: model.position for model in (*board.figures, *board.markers)}

    def _draw_the_map(self) -> None:
        screen.print_map(self.console, self.viewpoint.state())
        self._mapped = self._places()

    # Listening

    def _hear(self) -> None:
        session = self.session
        name = session.side.name if session.side else ""
        name = name or {DiceWanted: "dice", CardWanted: "card"}.get(type(session.question), "")
        whose = self._viewer.name if self._viewer else "everyone"
        line = self.keyboard.read(f"{name}> ", self._next_words, whose)
        if line is None:
            raise _Quit
        if not (line := line.strip()) or line.startswith("#"):
            return
        try:
            if len(line) > LONGEST_LINE:
                raise Refused("that line is far too long")
            try:
                self._obey(line)
            except Refused:
                # Only now, so that a line which a script could hold means the same here.
                if (tight := self._tightened(line)) == line:
                    raise
                self._obey(tight)
        except Refused as refusal:
            self._refuse(refusal)

    def _tightened(self, line: str) -> str:
        word, _, rest = line.partition(" ")
        if word.lower() in self.commands and rest:
            return f"{word} {self._answers.tightened(rest)}"
        return self._answers.tightened(line)

    def _next_words(self, start: str) -> Iterator[str]:
        return next_words(self.session, self._viewer, self._answers.begun, start, self.commands)

    def _command_in(self, line: str) -> tuple[str, str] | None:
        """The command with which a line begins, and the rest of it."""
        word, _, rest = " ".join(line.split()).partition(" ")
        word = _OTHER_SPELLINGS.get(word.lower(), word.lower())
        if key_of(line) == "roll_off":
            word, rest = "roll-off", ""
        return (word, rest) if word in self.commands and not rest.startswith(":") else None

    def _obey(self, line: str) -> None:
        if found := self._command_in(line):
            word, rest = found
            if rest and not self.commands[word].takes:
                raise Refused(f"`{word}` takes nothing after it")
            command: Callable[[str], None] = getattr(self, f"_do_{word.replace('-', '_')}")
            command(rest)
            return
        try:
            self._answers.answer(line)
        except Refused as refusal:
            if line.isalpha() and (meant := closest(line, self.commands)):
                refusal.help = f"did you mean `{meant}`?"
            raise

    # Commands

    def _do_help(self, rest: str) -> None:
        self._say("Answer with a number from the list, or type an order as in a script.")
        self._say('A move may be `to (10, 4)`, `toward NAME`, `5" toward NAME` or `5" north`.')
        self._say("To choose its route, give the corners first: `via (8, 2), (9, 3) to (10, 4)`.")
        for name, command in self.commands.items():
            usage = f"{name} {command.takes}".strip()
            self._say(f"{usage:<18}{command.wording}", indent=2)
        self._say("Tab completes a word, and the arrow keys bring back earlier lines.")

    def _do_quit(self, rest: str) -> None:
        raise _Quit

    def _do_back(self, rest: str) -> None:
        self._answers.step = self._shown = None

    def _do_map(self, rest: str) -> None:
        self._draw_the_map()

    def _do_look(self, rest: str) -> None:
        for line in queries.look(self.viewpoint, rest):
            self._say(line, indent=2)

    def _do_measure(self, rest: str) -> None:
        for line in queries.measure(self.viewpoint, rest):
            self._say(line, indent=2)

    def _do_rules(self, rest: str) -> None:
        from skirmishlang.views.terminal.explanation import draw_explanation

        builder, in_full = builder_for(self.session), f" {rest.lower()}".endswith(" in full")
        if name := rest[: -len("in full")].strip() if in_full else rest:
            names = [name]
        elif builder:
            names = builder.rule_names
        else:
            raise Refused("say which rule", "write `rules NAME`")
        for rule in (
            each for name in names for each in queries.rules(self.viewpoint, name, in_full)
        ):
            self.console.print(draw_explanation(rule, self.console.width), soft_wrap=True)

    def _do_odds(self, rest: str) -> None:
        from skirmishlang.views.terminal.odds import draw_order_odds

        if not ((builder := builder_for(self.session)) and builder.takes_orders):
            raise Refused("odds are for an order, and no action is on offer at this point")
        if not (intent := intent_of(self._answers.read(builder, rest)) if rest else None):
            advice = "write it out after `odds`, or pick its first part, and then `odds NUMBER`"
            raise Refused("odds are for a whole order", advice)
        odds = queries.odds_of(self.viewpoint, intent)
        self.console.print(draw_order_odds(odds, self.console.width), soft_wrap=True)

    def _do_hint(self, rest: str) -> None:
        self._say(hint(self.session, getattr(self._answers.step, "actor", None)), "cyan")

    def _do_undo(self, rest: str) -> None:
        if self._answers.step is None:
            self._say(f"Taken back: {answer_in(self.session.undo())}.")
        self._answers.step = self._shown = None

    def _do_auto(self, rest: str) -> None:
        if rest.lower() not in ("", "phase"):
            raise Refused("write `auto` for this question, or `auto phase` for the whole phase")
        session = self.session
        side, phase = session.side, session.phase
        if rest:
            self._answers.step = None
        self._answers.auto()
        while rest and session.question and session.side is side and session.phase is phase:
            session.auto()

    def _do_roll_off(self, rest: str) -> None:
        self.session.roll_off()
        self._answers.step = None

    def _do_correct(self, rest: str) -> None:
        self.session.correct(rest)
        self._answers.step = self._occasion = None
