"""The prompt of a game by post: one player's go, from the other's news to the letter."""

from __future__ import annotations

from rich.console import Console

from skirmishlang.battle.questions import Choice
from skirmishlang.live.post.session import PostalSession
from skirmishlang.live.post.standing import Breadth, leavable
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.saved_game import SavedGame
from skirmishlang.live.terminal import screen
from skirmishlang.live.terminal.hints import COMMANDS, Command
from skirmishlang.live.terminal.keyboard import Keyboard
from skirmishlang.live.terminal.prompt import Prompt
from skirmishlang.names import as_written, counted, listed
from skirmishlang.views.terminal.console import plain

_OWN_COMMANDS = {
    "leave": Command("[WHAT]", "Leave questions to tactics while you are away; alone, list them"),
    "keep": Command("WHAT", "Withdraw a standing order, or `all`"),
    "send": Command("", "Write your letter, once your go is over"),
}
_SORTS = {Breadth.CHOICE: "Choices", Breadth.ACTION: "Actions", Breadth.PHASE: "Phases"}


class PostPrompt(Prompt):
    session: PostalSession
    commands = {name: each for name, each in COMMANDS.items() if name != "correct"} | _OWN_COMMANDS

    def __init__(
        self, session: PostalSession, console: Console, keyboard: Keyboard, saved: SavedGame
    ) -> None:
        super().__init__(session, console, keyboard, saved)
        self.viewpoint.pass_over(session.events_seen)
        self._has_told = False

    def _title(self) -> None:
        session = self.session
        whose = f"  (by post, as {session.own_side.name}, game {session.post.game})"
        self.console.print(plain(session.state.title, "bold").append_text(plain(whose, "dim")))

    def _tell(self) -> None:
        """The first time, that is all that the others have done since this player's last go."""
        is_first, self._has_told = not self._has_told, True
        post, known = self.session.post, self.session.last_sent or 0
        if is_first and (senders := dict.fromkeys(each.sender for each in post.letters[known:])):
            numbers = listed(map(str, range(known + 1, len(post.letters) + 1)))
            which = "Letters" if post.letters[known + 1 :] else "Letter"
            self._say(f"{which} {numbers}, from {listed(senders)}:", "bold")
        super()._tell()
        if is_first:
            self._hint()

    def _show(self) -> None:
        session = self.session
        if session.waits_for is None:
            super()._show()
            return
        if self._shown == (session.waits_for, len(session.happenings)):
            return
        self._shown = session.waits_for, len(session.happenings)
        self._tell()
        self._show_the_map_if_due()
        if not session.has_the_game:
            self._do_quit("")
        self._say(f"{self._when()}The next decision is for {session.waits_for.name}.", "bold")
        self._say("`send` or `quit` writes your letter. Until then you can `undo` and `leave`.")

    def _hint(self) -> None:
        session, question = self.session, self.session.question
        if answered := session.answered_by_orders:
            self._say(f"Your standing orders answered {counted(answered, 'question')}.", "cyan")
        if go := session.interrupted:
            name = (
                f" or `leave {as_written(question.ask.name)}`"
                if isinstance(question, Choice)
                else ""
            )
            saving = f"`leave interrupts`{name} saves a letter for each such question."
            self._say(f"This comes in the go of {go.name}. {saving}", "cyan")

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if word.lower() == "correct" and not rest.startswith(":"):
            self.session.correct(rest)  # It says why not.
        if self.session.waits_for and self._command_in(line) is None:
            raise self.session.not_asked()
        super()._obey(line)

    def _do_send(self, rest: str) -> None:
        if not self.session.can_send:
            raise Refused("your go is not over yet", "`quit` keeps it for later")
        self._do_quit("")

    def _do_keep(self, rest: str) -> None:
        if not rest:
            raise Refused("say which standing order to withdraw", "write `keep NAME` or `keep all`")
        self.session.keep(rest)
        self._list_the_orders()

    def _do_leave(self, rest: str) -> None:
        if rest:
            self.session.leave(rest)
        self._list_the_orders()
        if rest:
            return
        self._say("`leave interrupts` leaves all that you are asked in another's go. Or name one:")
        names = leavable(self.session.game.program)
        for breadth, sort in _SORTS.items():
            if found := [as_written(name) for name in names if names[name] is breadth]:
                self._say(f"{sort}: {listed(found, most=60)}", indent=2)
        self._say("Add `to TACTICS`, or lines of your own, as in `leave NAME: prefer nearest`.")

    def _list_the_orders(self) -> None:
        standing = self.session.post.standing
        self._say("Your next letter leaves:" if standing else "You have no standing orders.")
        for order in standing:
            screen.say(self.console, order, indent=2)
