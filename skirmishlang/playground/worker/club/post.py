"""A game by post at the page's table."""

from __future__ import annotations

import os
from collections.abc import Sequence

from skirmishlang.formats.letter import letters_in
from skirmishlang.formats.log import parse_log
from skirmishlang.live.post import mailbox
from skirmishlang.live.post.mailbox import Mail
from skirmishlang.live.post.session import PostalSession
from skirmishlang.live.post.standing import leavable, read_standing
from skirmishlang.loading import Game
from skirmishlang.names import as_written, counted, listed, spaced
from skirmishlang.playground.worker.asking import Asking, Notice, Poster
from skirmishlang.playground.worker.club.letters import as_letters, fragment_of
from skirmishlang.playground.worker.jobs import seed_in
from skirmishlang.playground.worker.match import SAVE, Match
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.recorder import terms_of
from skirmishlang.views.pages import printable

_LETTER = "the letter"


def begin(work: Work, side: str = "", seed: str = "") -> PostalMatch:
    sides = work.game.battle().board.sides
    side = side or next((each for each in sides if not each.neutral), sides[0]).name
    return PostalMatch(begun(work.game, side, seed_in(seed)))


def begun(game: Game, side: str, seed: int, bots: dict[str, str] | None = None) -> PostalSession:
    return mailbox.begin(game, terms_of(game, seed, bots), side, os.urandom(8).hex())


def envelope(texts: Sequence[str]) -> Json:
    """Which game the latest of these letters is for, and which sides could join with them."""
    found = (it for mail in _mails(texts) for it in letters_in(mail.text, LIMITS))
    first, *_ = letters = sorted(found, key=lambda each: each.number)
    last, people = letters[-1], tuple[str, ...]()
    if first.number == 1:
        people = parse_log(first.header.encode(errors="replace"), _LETTER, LIMITS).terms.people
    sides = [each for each in people if each != last.sender]
    return {"game": last.game, "number": last.number, "sender": last.sender, "sides": sides}


def join(texts: Sequence[str], side: str | None = None) -> PostalMatch:
    return PostalMatch(mailbox.join(_mails(texts), side, LIMITS))


def take(log: str, texts: Sequence[str] = ()) -> PostalMatch:
    return PostalMatch(mailbox.resume(Mail(SAVE, log), _mails(texts), LIMITS))


def _mails(texts: Sequence[str]) -> list[Mail]:
    if sum(map(len, texts)) > LIMITS.log_bytes:
        raise LIMITS.exceeded("log_bytes", "this is too long for a letter")
    return [Mail(_LETTER, as_letters(each)) for each in texts]


class PostalMatch(Match):
    """Its story begins where this player's last go ended."""

    session: PostalSession
    looking = (*Match.looking, "letter", "standing")
    commands = (*Match.commands, "send", "leave", "keep")

    def __init__(self, session: PostalSession) -> None:
        super().__init__(session, session.events_seen)

    def _question(self) -> Asking:
        session, post = self.session, self.session.post
        if session.waits_for is None:
            return super()._question()
        if session.has_the_game:
            how = f"{session.waits_for.name} must decide next. You can undo until you send."
            return Notice(Poster(prompt="Your go is over", how=how))
        how = f"Open the link of letter {len(post.letters) + 1} when it comes."
        return Notice(Poster(prompt=f"Waiting for {post.holder}", how=how))

    def view(self, said: str = "", refusal: str = "") -> Json:
        session, post = self.session, self.session.post
        notes = []
        if answered := session.answered_by_orders:
            notes.append(f"Your standing orders answered {counted(answered, 'question')}.")
        if go := session.interrupted:
            notes.append(f"You are asked in the go of {go.name}. A standing order saves a letter.")
        return super().view(said, refusal) | {
            "post": {
                "game": post.game,
                "side": post.side,
                "letters": len(post.letters),
                "holder": post.holder,
                "others": printable(listed(session.others)),
                "can_send": session.can_send,
                "last_sent": session.last_sent,
                "foreword": [*map(printable, session.foreword())],
                "notes": [*map(printable, notes)],
            }
        }

    def letter(self, number: int, with_earlier: bool = False) -> Json:
        session = self.session
        text = "\n".join(map(session.letter_text, range(1 if with_earlier else number, number + 1)))
        name = session.letter_name(number)
        if with_earlier:
            return {"name": "-and-earlier.".join(name.rsplit(".", 1)), "text": text}
        return {"name": name, "text": text, "fragment": fragment_of(text)}

    def standing(self) -> Json:
        session = self.session
        orders = (read_standing(session.game, session.battle, it) for it in session.post.standing)
        return {
            "orders": [{"text": each.text, "key": each.key} for each in orders],
            "leavable": [
                {"name": as_written(name), "words": spaced(name), "sort": breadth.name.lower()}
                for name, breadth in leavable(session.game.program).items()
            ],
            "tactics": [*session.game.program.tactics],
        }

    def send(self) -> None:
        self.session.send()
        self._commands.clear()
        self._catch_up()

    def leave(self, text: str) -> None:
        self.session.leave(text)
        self._is_saved = False

    def keep(self, name: str) -> None:
        self.session.keep(name)
        self._is_saved = False
