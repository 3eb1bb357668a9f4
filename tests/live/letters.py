"""Two or more players by post, each with nothing but the text of their own saved game."""

from attrs import evolve

from skirmishlang.formats.letter import letter_text
from skirmishlang.limits import Limits
from skirmishlang.live.post import mailbox
from skirmishlang.live.post.mailbox import Mail
from skirmishlang.recorder import terms_of


def begun(game, side="Red", seed=3, salt="one", bots=None, max_turns=300):
    return mailbox.begin(game, terms_of(game, seed, bots, max_turns), side, salt)


def mails(letters):
    texts = [each if isinstance(each, str) else letter_text(each) for each in letters]
    return [Mail(f"{number}.turn", text) for number, text in enumerate(texts)]


def joined(*letters, side=None):
    return mailbox.join(mails(letters), side, Limits())


def taking(session, *letters):
    if isinstance(session, str):
        return mailbox.resume(Mail("game.log", session), mails(letters), Limits())
    return mailbox.take(session, mails(letters))


def go(session, *standing):
    """Play a whole go with `auto`, and give its letter."""
    for order in standing:
        session.leave(order)
    while session.question:
        session.auto()
    return session.letter(session.send())


def forged(letter, old, new):
    assert old in letter.events
    return evolve(letter, events=letter.events.replace(old, new, 1))


def played_out(first, *standing):
    """Everyone's copy once the last letter has been taken. Letters wait until they are needed."""
    copies, letters, holder = {first.post.side: first}, [], first.post.side

    def caught_up(side):
        if side not in copies:
            return joined(*letters, side=side)
        unread = letters[len(copies[side].post.letters) :]
        return taking(copies[side], *unread) if unread else copies[side]

    while holder:
        copies[holder] = caught_up(holder)
        letters.append(go(copies[holder], *standing))
        holder = letters[-1].to
    return [caught_up(side) for side in first.terms.people]
