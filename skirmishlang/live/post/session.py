"""One player's copy of a game by post."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from skirmishlang.battle.questions import Player
from skirmishlang.board.pieces import Side
from skirmishlang.diagnostics import SkirmishError, error, whole_file
from skirmishlang.engine import events
from skirmishlang.formats.file_tree import plain_name
from skirmishlang.formats.letter import SUFFIX, Letter, game_id, letter_text
from skirmishlang.formats.log import event_line, header_with
from skirmishlang.formats.recording import Recording, Terms
from skirmishlang.formats.stored_post import Correspondence, Posted, store_post
from skirmishlang.live.legal import OrderDraft
from skirmishlang.live.post.deputies import CheckedBot, Deputy
from skirmishlang.live.post.standing import MOST_ORDERS, StandingOrders, read_standing, whose_go
from skirmishlang.live.session.event_log import BY_STANDING, Mismatch
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session
from skirmishlang.loading import Game
from skirmishlang.names import counted, key_of, listed
from skirmishlang.values import Number

_WARNING = (
    "Letters are checked against the rules, but this keeps only honest players honest: each "
    "copy holds the seed and every secret, and a player can try a go on a copy first."
)
_DECISIONS = (events.Acted, events.Passed, events.Chose)


class PostalSession(Session):
    """Only this copy's side is ever asked. When it is another's go, there is no `question`.

    `log` is the saved game. `new` gives the file names of the letters that are being taken, by
    their numbers. The functions of `mailbox` make a session, and check what it cannot.
    """

    def __init__(
        self,
        game: Game,
        terms: Terms,
        post: Correspondence,
        logged: Recording | None = None,
        name: str = "",
        new: Mapping[int, str] | None = None,
    ) -> None:
        self.post, self._new = post, new or {}
        self.waits_for: Side | None = None  # another side, whose question is the next
        self._trusted = len(logged.happenings) if logged else 0
        if new:
            self._trusted = self._start_of(min(new))
        self._standing: dict[tuple[str, ...], StandingOrders] = {}
        super().__init__(game, evolve(terms, post=None), logged, name, strictly=True)
        self._marks[:] = [each for each in self._marks if each.events >= post.events]
        if not logged:
            self.post = evolve(post, game=game_id(post.salt, self._header))

    # Looking

    @property
    def own_side(self) -> Side:
        return next(each for each in self.people if each.name == self.post.side)

    @property
    def present(self) -> tuple[Side, ...]:
        return (self.own_side,)

    @property
    def others(self) -> list[str]:
        """The sides to which each letter must go."""
        return [each.name for each in self.people if each is not self.own_side]

    @property
    def has_the_game(self) -> bool:
        """Whether the next letter is this player's to write."""
        return self.post.holder == self.post.side

    @property
    def can_send(self) -> bool:
        return self.has_the_game and bool(self.waits_for or self.state.outcome)

    @property
    def last_sent(self) -> int | None:
        """The number of this player's latest letter."""
        numbered = enumerate(self.post.letters, 1)
        return max((n for n, each in numbered if each.sender == self.post.side), default=None)

    @property
    def events_seen(self) -> int:
        """How many came before the others last had the game. The story goes on from there."""
        return self.post.letters[self.last_sent - 1].events if self.last_sent else 0

    @property
    def answered_by_orders(self) -> int:
        """How many questions this side's standing orders have answered since then."""
        since = (event for event, _ in self.happenings[self.events_seen :])
        answers = (event for event in since if isinstance(event, _DECISIONS))
        return sum(each.by == BY_STANDING and each.side is self.own_side for each in answers)

    @property
    def interrupted(self) -> Side | None:
        """The other side in whose go the question comes, if it does."""
        go = whose_go(self._events)
        return go if self.question and go is not self.own_side else None

    def foreword(self) -> list[str]:
        """What a player should know before the first go."""
        added = [each.rpartition("/")[2] for each in self.terms.sources.extras]
        changes = listed([*added, *self.terms.settings], most=100)
        return [f"It is played with {changes}."] * bool(changes) + [_WARNING]

    def _heading(self) -> str:
        return header_with(self._header, post=store_post(self.post))

    # Standing orders

    def leave(self, text: str) -> None:
        """Give a standing order, in place of any for the same thing. The next letter carries it."""
        order = read_standing(self.game, self.battle, text)
        kept = self._standing_but(order.key)
        if len(kept) >= MOST_ORDERS:
            raise Refused(f"a side may have {MOST_ORDERS} standing orders, and no more")
        self.post = evolve(self.post, standing=(*kept, order.text))

    def keep(self, name: str) -> None:
        """Withdraw the standing order for something, or with `all` every one."""
        kept = () if key_of(name) == "all" else self._standing_but(key_of(name))
        if kept == self.post.standing and key_of(name) != "all":
            raise Refused(f"you have no standing order for {name}", "`leave` lists those you have")
        self.post = evolve(self.post, standing=kept)

    def _standing_but(self, key: str) -> tuple[str, ...]:
        orders = (read_standing(self.game, self.battle, each) for each in self.post.standing)
        return tuple(each.text for each in orders if each.key != key)

    def orders_from(self, texts: tuple[str, ...]) -> StandingOrders:
        """Raises Refused if one of them makes no sense in this game."""
        if texts not in self._standing:
            orders = [read_standing(self.game, self.battle, each) for each in texts]
            self._standing[texts] = StandingOrders(self.battle, orders)
        return self._standing[texts]

    def _orders_while_away(self, side: Side) -> StandingOrders | None:
        """Those in force at this point of the log. None if the side itself has the game there."""
        holder, texts = self.post.holder, tuple[str, ...]()
        for letter in self.post.letters:
            if letter.events > self._events.count:
                holder = letter.sender
                break
            texts = letter.standing if letter.sender == side.name else texts
        return None if holder == side.name else self.orders_from(texts)

    # Sending

    def send(self) -> int:
        """Close this go, and give its letter's number. Save `log` before the letter goes out."""
        if not self.can_send:
            raise self.not_asked() if self.question is None else Refused("your go is not over yet")
        post, to = self.post, self.waits_for.name if self.waits_for else None
        unsealed = Posted(post.side, to, post.standing, len(self.happenings), "")
        number = len(post.letters) + 1
        self.post = evolve(post, letters=(*post.letters, unsealed))
        sealed = evolve(unsealed, seal=self.letter(number).seal)
        self.post = evolve(post, letters=(*post.letters, sealed))
        self._marks.clear()
        return number

    def letter(self, number: int) -> Letter:
        """Any letter so far, made again from the log."""
        post, posted = self.post, self.post.letters[number - 1]
        lines = "".join(map(event_line, self.happenings[self._start_of(number) : posted.events]))
        after = post.letters[number - 2].seal if number > 1 else post.game
        letter = Letter(post.game, number, posted.sender, posted.to, posted.standing, after, lines)
        return evolve(letter, header=self._header, salt=post.salt) if number == 1 else letter

    def letter_text(self, number: int) -> str:
        if not 0 < number <= len(self.post.letters):
            so_far = counted(len(self.post.letters), "letter")
            raise Refused(f"there is no letter {number}: this game has had {so_far}")
        return letter_text(self.letter(number))

    def letter_name(self, number: int) -> str:
        """A name for its file, which is the same in every copy."""
        return f"{plain_name(self.state.title).lower()}-{self.post.game[:4]}-{number}{SUFFIX}"

    def _start_of(self, number: int) -> int:
        return self.post.letters[number - 2].events if number > 1 else 0

    # What cannot be done by post

    def act(
        self,
        draft: OrderDraft,
        choices: Sequence[Any] = (),
        faces: Sequence[Number] = (),
        cards: Sequence[Any] = (),
    ) -> None:
        if faces or cards:
            advice = "leave off `rolling` and `drawing`"
            raise Refused("by post, the game rolls every die and draws every card", advice)
        super().act(draft, choices)

    def correct(self, text: str) -> None:
        raise Refused("a game by post has no umpire, so nothing can be corrected")

    def undo(self) -> Sequence[events.Happening]:
        if not self.can_undo and self.post.letters:
            raise Refused("there is nothing to undo: what is in a letter cannot be taken back")
        return super().undo()

    def not_asked(self) -> Refused:
        if self.waits_for is None:
            return super().not_asked()
        advice = "`send` writes your letter" if self.has_the_game else None
        return Refused(f"the next decision is for {self.waits_for.name}", advice)

    # Playing on

    def _seat(self, side: Side, bot: Player | None) -> Player | None:
        if side in self.people:
            return Deputy(self._person, self._events, self._trusted, self._orders_while_away)
        return bot and CheckedBot(bot, self._events, self._trusted)

    def _run(self) -> None:
        self.waits_for = None
        super()._run()
        if self.side and self.side.name != self.post.side:
            self.waits_for, self.question = self.side, None

    def _refusal(self, mismatch: Mismatch) -> SkirmishError:
        at = mismatch.line - 2
        number = next((n for n in sorted(self._new) if at < self.post.letters[n - 1].events), None)
        if number is None:
            return super()._refusal(mismatch)
        sender = self.post.letters[number - 1].sender
        event = self._events.logged[at].event if at >= 0 else None
        code, what = "illegal-letter", "does not follow the rules"
        if isinstance(event, _DECISIONS) and event.side and event.side.name != sender:
            code, what = "wrong-side", f"is from {sender}, but answers for {event.side.name}"
        elif event and (events.faces_of(event) or isinstance(event, events.Drew)):
            code, what = "chosen-dice", "has dice or cards that are not the game's own"
        advice = "it has been altered, unless you two have different versions of skirmishlang"
        if not self.battle.hides:
            advice += f". In particular, {mismatch.detail}"
        return error(code, f"letter {number} {what}", whole_file(self._new[number]), advice)
