from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from skirmishlang.cli.options import FILE, Body, Layers, Playing, plays
from skirmishlang.cli.output import Reply, replying
from skirmishlang.cli.seating import let_bots_practise
from skirmishlang.diagnostics import Fault, error, whole_file
from skirmishlang.formats.letter import is_letter
from skirmishlang.formats.safe_write import check_writable, write_whole
from skirmishlang.layers.sources import read_bytes
from skirmishlang.live.post import mailbox
from skirmishlang.live.post.mailbox import Mail
from skirmishlang.live.post.session import PostalSession
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.saved_game import SavedGame, free_name
from skirmishlang.live.terminal.keyboard import open_keyboard
from skirmishlang.live.terminal.post_prompt import PostPrompt
from skirmishlang.names import listed
from skirmishlang.recorder import terms_of
from skirmishlang.syntax.encoding import decode

_save = click.option("--save", type=FILE, metavar="FILE", help="Where to keep your game.")
_out = click.option("-o", "--out", type=FILE, metavar="FILE", help="Where to write your letter.")


def _sits(body: Body) -> Body:
    leave = click.option(
        "--leave",
        "standing",
        multiple=True,
        metavar="WHAT",
        help="A standing order, such as `interrupts`: tactics answer these while you are away.",
    )
    return leave(_out(body))


@click.group("post")
def command() -> None:
    """Play a friend by sending a small file back and forth.

    One of you starts, and sends the first letter. The other joins with it. After that, each takes
    the other's letter with `skirmish post play GAME LETTER`, and sends the one that it writes.
    """


@command.command("start")
@click.argument("scenario")
@click.option("--as", "side", metavar="SIDE", help="The side that you play.")
@_save
@_sits
@plays
@replying
def start(
    reply: Reply,
    scenario: str,
    side: str | None,
    save: Path | None,
    standing: tuple[str, ...],
    out: Path | None,
    layers: Layers,
    playing: Playing,
) -> None:
    """Begin a game, and write its first letter.

    SCENARIO is a .skirm file, a bundle, or the name of a shipped scenario. The letter holds the
    rules. People play every side that has no --bot.
    """
    game = layers.open(scenario, reply)
    if side is None:
        sides = (f"--as {shlex.quote(each.name)}" for each in game.battle().board.sides[:6])
        raise click.UsageError(f"Say which side you play: {' or '.join(sides)}.")
    if playing.bots:
        let_bots_practise(reply, game.battle(playing.bots, follows_orders=False))
    terms = terms_of(game, playing.seed, playing.bots, playing.max_turns)
    session = mailbox.begin(game, terms, side, os.urandom(8).hex())
    saved = _new_save(save, f"{Path(scenario).stem}-{session.own_side.name}")
    _sit(reply, session, saved, standing, out, is_new=True)


@command.command("join")
@click.argument("letters", nargs=-1, required=True, type=FILE, metavar="LETTER...")
@click.option("--as", "side", metavar="SIDE", help="Your side, if there are more than two players.")
@_save
@_sits
@replying
def join(
    reply: Reply,
    letters: tuple[Path, ...],
    side: str | None,
    save: Path | None,
    standing: tuple[str, ...],
    out: Path | None,
) -> None:
    """Make your own copy of a game from its first letter, and play your go."""
    session = mailbox.join([_mail(each, reply) for each in letters], side, reply.limits)
    saved = _new_save(save, f"{session.state.title.lower()}-{session.own_side.name}")
    _sit(reply, session, saved, standing, out, is_new=True)


@command.command("play")
@click.argument("game", type=FILE)
@click.argument("letters", nargs=-1, type=FILE, metavar="[LETTER]...")
@_sits
@replying
def play(
    reply: Reply,
    game: Path,
    letters: tuple[Path, ...],
    standing: tuple[str, ...],
    out: Path | None,
) -> None:
    """Take a letter into your saved GAME, and play your go.

    Without a letter, go on from where you stopped.
    """
    saved, own = SavedGame(game, is_resumed=True), _mail(game, reply)
    session = mailbox.resume(own, [_mail(each, reply) for each in letters], reply.limits)
    _sit(reply, session, saved, standing, out, is_new=False)


@command.command("resend")
@click.argument("game", type=FILE)
@click.option("--letter", "number", type=int, metavar="N", help="Which one, if not your latest.")
@click.option("--all", "is_all", is_flag=True, help="All so far, for a player to join with afresh.")
@_out
@replying
def resend(reply: Reply, game: Path, number: int | None, is_all: bool, out: Path | None) -> None:
    """Write a lost letter again, from your saved GAME."""
    if is_all and number is not None:
        raise click.UsageError("Give --letter or --all, not both.")
    session = mailbox.resume(_mail(game, reply), [], reply.limits)
    if is_all:
        number = len(session.post.letters) or None
    if number is None and (number := session.last_sent) is None:
        advice = f"play your go with: {_to_go_on(game)}"
        raise error("no-letter", "you have not written a letter yet", whole_file(game), advice)
    _check_place(out, game, reply)
    _write(reply, session, number, game, out, is_all)


def _new_save(path: Path | None, stem: str) -> SavedGame:
    return SavedGame(path or free_name(stem), command="post play")


def _mail(path: Path, reply: Reply) -> Mail:
    try:
        return Mail(str(path), decode(read_bytes(path, reply.limits, "log_bytes")))
    except Fault as fault:
        advice = "name a saved game, or a letter" if fault.code == "not-text" else fault.help
        raise error(fault.code, fault.message, whole_file(path), advice) from None


def _check_place(out: Path | None, game: Path, reply: Reply) -> None:
    """A letter is written over nothing but a letter."""
    if out is None:
        return
    check_writable(out)
    is_the_game = os.path.realpath(out) == os.path.realpath(game)
    if is_the_game or (out.exists() and not is_letter(_mail(out, reply).text)):
        what = "your saved game" if is_the_game else "there already, and is not a letter"
        raise error("file-exists", f"{out} is {what}", whole_file(out), "give another name")


def _sit(
    reply: Reply,
    session: PostalSession,
    saved: SavedGame,
    standing: Sequence[str],
    out: Path | None,
    is_new: bool,
) -> None:
    _check_place(out, saved.path, reply)
    for order in standing:
        try:
            session.leave(order)
        except Refused as refusal:
            raise error("bad-order", refusal.reason, whole_file("--leave"), refusal.help) from None
    console = reply.aside if reply.as_json else reply.console
    prompt = PostPrompt(session, console, open_keyboard(console), saved)
    prompt.play(is_resumed=False, foreword=session.foreword() if is_new else ())
    reply.keys["letter"] = None
    if session.can_send:
        # Saved first: a kill then loses only a file that can be written again.
        number = session.send()
        if news := saved.save(session.log()):
            reply.say(news, "yellow")
        _write(reply, session, number, saved.path, out)
    elif session.last_sent == len(session.post.letters):
        again = f"skirmish post resend {shlex.quote(str(saved.path))}"
        reply.say(f"Your go is in letter {session.last_sent}. To write its file again: {again}")
    post = session.post
    reply.keys |= session.result().as_json() | {"saved": str(saved.path), "game": post.game}
    reply.keys |= {"side": post.side, "letters": len(post.letters), "next": post.holder}
    reply.report([*session.battle.remarks, *session.fault])
    if post.holder is None:
        reply.say(f"The whole game is in {saved.path}, to replay or export.")
    elif session.has_the_game:
        reply.say(f"Saved, and your go is not over. To go on: {_to_go_on(saved.path)}")
    else:
        due = f"letter {len(post.letters) + 1} comes from {post.holder}"
        reply.say(f"When {due}: {_to_go_on(saved.path)} {_name(session, len(post.letters) + 1)}")


def _name(session: PostalSession, number: int) -> str:
    return shlex.quote(session.letter_name(number))


def _to_go_on(game: Path) -> str:
    return f"skirmish post play {shlex.quote(str(game))}"


def _write(
    reply: Reply,
    session: PostalSession,
    number: int,
    game: Path,
    out: Path | None,
    with_earlier: bool = False,
) -> None:
    first = 1 if with_earlier else number
    try:
        text = "\n".join(map(session.letter_text, range(first, number + 1)))
    except Refused as refusal:
        raise error("no-letter", refusal.reason, whole_file(game)) from None
    path = game.with_name(session.letter_name(number))
    path = out or path.with_stem(path.stem + "-and-earlier" * (first < number))
    write_whole(path, text, [game])
    reply.keys["letter"] = str(path)
    which = f"Letters 1 to {number} are" if first < number else f"Letter {number} is"
    reply.say(f"{which} in {path}. Send it to {listed(session.others)}.", "bold")
    if first == 1:
        side = " --as SIDE" * (first < number or len(session.others) > 1)
        reply.say(f"They begin with: skirmish post join {shlex.quote(path.name)}{side}")
