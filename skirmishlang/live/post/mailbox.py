"""Begins, opens and joins a game by post, and takes letters into it.

Each function gives a new session, or raises an error and has changed nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from skirmishlang.bots.seats import side_named
from skirmishlang.diagnostics import Fault, SkirmishError, error, whole_file
from skirmishlang.engine import events
from skirmishlang.formats.interventions import has_typed_dice
from skirmishlang.formats.letter import Letter, is_letter, letters_in
from skirmishlang.formats.log import event_line, header_line, parse_log
from skirmishlang.formats.recording import Recording, Terms
from skirmishlang.formats.stored_post import Correspondence, Posted
from skirmishlang.limits import Limits
from skirmishlang.live.post.session import PostalSession
from skirmishlang.live.post.standing import MOST_ORDERS
from skirmishlang.live.session.questions import Refused
from skirmishlang.loading import Game, load_sources
from skirmishlang.names import clipped, key_of, listed, suggestion

_ASK_AGAIN = "ask the sender to write it again from their own saved game"


class Mail(NamedTuple):
    """Text that holds a letter, and what messages call it."""

    name: str
    text: str


class _Arrival(NamedTuple):
    name: str
    letter: Letter

    def refused(self, code: str, what: str, advice: str | None = None) -> SkirmishError:
        return error(code, f"letter {self.letter.number} {what}", whole_file(self.name), advice)


def begin(game: Game, terms: Terms, side: str, salt: str) -> PostalSession:
    """People play every side that is not neutral and has no bot in `terms`.

    `salt` is any text that no other game has.
    """
    battle = game.battle()
    own, bots = (
        side_named(battle, side, "--as"),
        [side_named(battle, s, "--bot") for s in terms.bots],
    )
    people = [s.name for s in battle.board.sides if s is own or not (s.neutral or s in bots)]
    if own in bots:
        raise error(
            "two-players", f"{own.name} is given both to you and to a bot", whole_file("--bot")
        )
    if len(people) < 2:
        message = "a game by post takes two players, and no side is left for the other"
        raise error("one-player", message, whole_file(terms.sources.main))
    terms = evolve(terms, people=tuple(people), own_dice=False)
    return PostalSession(game, terms, Correspondence("", salt, own.name))


def join(mails: Sequence[Mail], side: str | None, limits: Limits) -> PostalSession:
    """From a game's first letter, and any that follow it. Of two players, `side` is the other.

    Someone who has lost their saved game gets it back so. Only then are their own letters taken.
    """
    arrivals = _opened(mails, None, limits)
    first, letter = arrivals[0], arrivals[0].letter
    if letter.number != 1:
        advice = (
            "join with letter 1, which holds the rules; or, if you have, take this in that game"
        )
        raise first.refused("not-first-letter", "is not the first of its game", advice)
    terms = _parsed(letter.header, first, limits).terms
    if terms.own_dice or terms.post or letter.sender not in terms.people:
        raise first.refused("illegal-letter", "does not begin a game by post", _ASK_AGAIN)
    free = [each for each in terms.people if each != letter.sender]
    if side is None and len(free) != 1:
        message = f"say which side you play: {listed(free, 'or')}"
        raise error("which-side", message, whole_file(first.name))
    named = [each for each in terms.people if key_of(each) == key_of(side or free[0])]
    if not named:
        message = f"no player of this game has a side called {side}"
        raise error(
            "unknown-side",
            message,
            whole_file("--as"),
            suggestion(side or "", free, "You can play"),
        )
    own = [each.letter.standing for each in arrivals if each.letter.sender == named[0]]
    post = Correspondence(letter.game, letter.salt, named[0], own[-1] if own else ())
    _check_not_own(arrivals[-1], post)
    logged, post = _added(letter.header, post, arrivals, limits)
    return _checked(_game_of(logged, limits), logged, post, arrivals, first.name)


def take(session: PostalSession, mails: Sequence[Mail]) -> PostalSession:
    """The same game with these letters in it. `session` stays as it is."""
    return resume(Mail("your game", session.log()), mails, session.game.limits, session.game)


def resume(
    saved: Mail, mails: Sequence[Mail], limits: Limits, game: Game | None = None
) -> PostalSession:
    """A player's saved game, with any letters that have come since, given in any order."""
    place = whole_file(saved.name)
    if is_letter(saved.text[:200]):
        advice = "name your saved game first, and then the letter; with letter 1, join the game"
        raise error(
            "not-a-saved-game", f"{saved.name} is a letter, not a saved game", place, advice
        )
    logged = parse_log(saved.text.encode(errors="replace"), saved.name, limits)
    if damage := [each for each in logged.diagnostics if each.severity == "error"]:
        raise SkirmishError(*damage)
    if (post := logged.terms.post) is None:
        raise error("not-by-post", f"{saved.name} is not a game by post", place)
    count = len(logged.happenings)
    is_whole = count >= post.events if post.holder == post.side else count == post.events
    if not (is_whole and post.side in logged.terms.people):
        raise _altered_copy(saved.name)
    arrivals = _opened(mails, post, limits)
    for arrival in arrivals:
        _check_not_own(arrival, post)
    if arrivals:
        lines = header_line(logged.terms, logged.rewind()), *map(event_line, logged.happenings)
        logged, post = _added("".join(lines), post, arrivals, limits)
    return _checked(game or _game_of(logged, limits), logged, post, arrivals, saved.name)


def _game_of(logged: Recording, limits: Limits) -> Game:
    return load_sources(logged.terms.sources, logged.terms.settings, limits)


def _altered_copy(name: str) -> SkirmishError:
    message = "this saved game has been altered or cut short: it no longer agrees with its letters"
    advice = "ask the other player to write all the letters again, and join the game with them"
    return error("altered-log", message, whole_file(name), advice)


def _opened(mails: Sequence[Mail], post: Correspondence | None, limits: Limits) -> list[_Arrival]:
    known = {each.seal for each in post.letters} if post else set()
    found: dict[Letter, _Arrival] = {}
    for name, text in mails:
        try:
            letters = letters_in(text, limits)
        except Fault as fault:
            raise fault.at(whole_file(name)) from None
        # A reply may quote the letters before it.
        fresh = [each for each in letters if each.seal not in known]
        found |= {each: _Arrival(name, each) for each in fresh or letters[:1]}
    return sorted(found.values(), key=lambda each: each.letter.number)


def _added(
    log: str, post: Correspondence, arrivals: list[_Arrival], limits: Limits
) -> tuple[Recording, Correspondence]:
    """The game with these letters at its end. No rule is run yet."""
    for arrival in arrivals:
        _check_its_place(arrival, post)
        letter = arrival.letter
        log += letter.events
        logged = _parsed(log, arrival, limits)
        _check_its_events(arrival, logged, post.events)
        count = len(logged.happenings)
        posted = Posted(letter.sender, letter.to, letter.standing, count, letter.seal)
        post = evolve(post, letters=(*post.letters, posted))
    return logged, post


def _check_not_own(arrival: _Arrival, post: Correspondence) -> None:
    if (arrival.letter.game, arrival.letter.sender) == (post.game, post.side):
        raise arrival.refused("own-letter", "is your own", "it is for the other player to take")


def _check_its_place(arrival: _Arrival, post: Correspondence) -> None:
    letter, had = arrival.letter, len(post.letters)
    sender, due = clipped(letter.sender), f"letter {had + 1}, from {post.holder}"
    if post.holder is None:
        advice = "the battle is over"
    else:
        own_go = "it is your go, so go on with your game without a letter"
        advice = own_go if post.holder == post.side else f"you are waiting for {due}"
    if letter.game != post.game:
        what = f"is from another game: {letter.game}, where this is {post.game}"
        raise arrival.refused("other-game", what, "take it in the saved game that it belongs to")
    if letter.number <= had:
        if letter.seal != post.letters[letter.number - 1].seal:
            what = "is not the one of that number which you have taken"
            advice = f"{sender} has played that go twice, from a copy of the game. The first stands"
            raise arrival.refused("rewritten-letter", what, advice)
        if letter.number == had:
            raise arrival.refused("letter-taken", "has been taken already", advice)
        raise arrival.refused("old-letter", f"is old: this game has got to letter {had}", advice)
    if letter.number > had + 1:
        if post.holder == post.side:
            advice = f"letter {had + 1} is yours, so this must be an old copy of your saved game"
        elif post.holder:
            advice = f"first take {due}. If it is lost, they can write it again"
        raise arrival.refused(
            "early-letter", f"is out of order: letter {had + 1} is missing", advice
        )
    if letter.after != post.seal:
        what = f"answers another letter {had} than the one in this game"
        advice = "one of you has gone back to a copy of the game, and played a go twice"
        raise arrival.refused("other-history", what, advice)
    if had and letter.sender != post.holder:
        raise arrival.refused("wrong-side", f"is from {sender}, whose go it is not", advice)


def _parsed(log: str, arrival: _Arrival, limits: Limits) -> Recording:
    try:
        return parse_log(log.encode(errors="replace"), arrival.name, limits)
    except SkirmishError as failure:
        if (first := failure.diagnostics[0]).code in ("limit", "newer-format"):
            raise error(first.code, first.message, whole_file(arrival.name), first.advice) from None
        raise arrival.refused(
            "illegal-letter", "tells of things that cannot be", _ASK_AGAIN
        ) from None


def _check_its_events(arrival: _Arrival, logged: Recording, start: int) -> None:
    """For what a live game allows, and a game by post does not."""
    letter, new = arrival.letter, logged.happenings[start:]
    is_plain = new and "".join(map(event_line, new)) == letter.events
    if not is_plain or letter.to == letter.sender or len(letter.standing) > MOST_ORDERS:
        raise arrival.refused("illegal-letter", "is not one that a game would write", _ASK_AGAIN)
    for event, _ in new:
        if has_typed_dice(event):
            raise arrival.refused("chosen-dice", "has dice or cards that its sender typed in")
        if isinstance(event, events.Corrected):
            raise arrival.refused("illegal-letter", "has a correction, and by post there are none")
        if isinstance(event, events.Undone) and getattr(event.side, "name", "") != letter.sender:
            raise arrival.refused("wrong-side", "takes back an answer that was not its sender's")


def _checked(
    game: Game, logged: Recording, post: Correspondence, arrivals: list[_Arrival], name: str
) -> PostalSession:
    """Play the whole game again, and see that it stops where the last letter says."""
    terms, new = logged.terms, {each.letter.number: each.name for each in arrivals}
    try:
        session = PostalSession(game, terms, post, logged, name, new)
        for standing in (post.standing, *(each.standing for each in post.letters)):
            session.orders_from(standing)
    except Refused as refusal:
        if not arrivals:
            raise _altered_copy(name) from None
        what = f"has a standing order that makes no sense: {refusal.reason}"
        raise arrivals[-1].refused("illegal-letter", what, _ASK_AGAIN) from None
    if terms.people != tuple(side.name for side in session.people):
        raise _altered_copy(name)
    if any(session.letter(n).seal != each.seal for n, each in enumerate(post.letters, 1)):
        raise _altered_copy(name)
    if arrivals:
        asked = session.side or session.waits_for
        stops_there = len(session.happenings) == post.events and not session.fault
        if not (stops_there and post.holder == (asked.name if asked else None)):
            what = "does not stop where its sender's go ends"
            raise arrivals[-1].refused("illegal-letter", what, _ASK_AGAIN)
    return session
