from __future__ import annotations

import shlex
from pathlib import Path

import click
from attrs import evolve
from click.core import ParameterSource

from skirmishlang.bots.seats import side_named
from skirmishlang.cli.options import FILE, Layers, Playing, plays
from skirmishlang.cli.output import Reply, replying
from skirmishlang.cli.seating import let_bots_practise
from skirmishlang.diagnostics import SkirmishError, error, whole_file
from skirmishlang.formats.log import read_log
from skirmishlang.formats.recording import Recording
from skirmishlang.live.session.saved_game import SavedGame, free_name
from skirmishlang.live.session.session import Session
from skirmishlang.live.terminal.keyboard import open_keyboard
from skirmishlang.live.terminal.prompt import Prompt
from skirmishlang.recorder import terms_of

_KEPT_IN_THE_SAVE = {
    "scenario": "a scenario",
    "people": "--as",
    "own_dice": "--own-dice",
    "seed": "--seed",
    "bots": "--bot",
    "max_turns": "--max-turns",
    "house_rules": "--with",
    "forces": "--force",
    "settings": "--set",
}


@click.command("play")
@click.argument("scenario", required=False)
@click.option(
    "--as",
    "people",
    multiple=True,
    metavar="SIDE",
    help="The side that you play. Give it twice to play a friend.",
)
@click.option("--save", type=FILE, metavar="FILE", help="Where to keep the game.")
@click.option("--resume", type=FILE, metavar="FILE", help="Go on with a saved game.")
@click.option("--own-dice", is_flag=True, help="Ask for each roll and card, beside a real table.")
@plays
@replying
def command(
    reply: Reply,
    scenario: str | None,
    people: tuple[str, ...],
    save: Path | None,
    resume: Path | None,
    own_dice: bool,
    layers: Layers,
    playing: Playing,
) -> None:
    """Play against a bot or a friend.

    SCENARIO is a .skirm file, a bundle, or the name of a shipped scenario. The game is saved after
    every decision. Type `help` at the prompt.
    """
    if resume:
        _refuse_other_terms()
        logged = _saved_game(resume, reply)
        # A game by post that a change in the engine has stopped can be ended at one keyboard.
        if was_by_post := bool(logged.terms.post and not logged.terms.is_of_this_revision):
            logged.terms = evolve(logged.terms, post=None)
        session = Session.resumed(logged, str(resume), reply.limits)
        is_in_place = save is None or save.resolve() == resume.resolve()
        if is_in_place and (session.has_cut_its_log or was_by_post):
            save, is_in_place = free_name(resume.stem, resume.parent), False
            session.notices.append(f"the old save, {resume}, is left as it is")
        saved = SavedGame(save or resume, is_resumed=is_in_place)
    elif scenario:
        session = _begun(scenario, people, own_dice, layers, playing, reply)
        saved = SavedGame(save or free_name(Path(scenario).stem))
    else:
        raise click.UsageError("Name a scenario, or a saved game with --resume.")
    console = reply.aside if reply.as_json else reply.console
    Prompt(session, console, open_keyboard(console), saved).play(is_resumed=bool(resume))
    reply.keys |= session.result().as_json() | {"saved": str(saved.path)}
    reply.keys["bots"] = {side: seat.bot for side, seat in session.seats.items()}
    reply.report([*session.battle.remarks, *session.fault])
    if session.state.outcome:
        reply.say(f"The whole game is in {saved.path}, to replay or export.")
    else:
        reply.say(f"Saved. To go on: skirmish play --resume {shlex.quote(str(saved.path))}")


def _refuse_other_terms() -> None:
    context = click.get_current_context()
    for name, flag in _KEPT_IN_THE_SAVE.items():
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"A saved game goes on as it began, so leave out {flag}.")


def _begun(
    scenario: str,
    people: tuple[str, ...],
    own_dice: bool,
    layers: Layers,
    playing: Playing,
    reply: Reply,
) -> Session:
    game = layers.open(scenario, reply)
    battle = game.battle()
    if not people:
        sides = " or ".join(f"--as {shlex.quote(side.name)}" for side in battle.board.sides[:6])
        raise click.UsageError(f"Say which side you play: {sides}.")
    sides_played = sorted(
        {side_named(battle, each, "--as") for each in people}, key=lambda s: s.index
    )
    for side in (side_named(battle, each, "--bot") for each in playing.bots):
        if side in sides_played:
            raise click.UsageError(f"{side.name} is given both to you, with --as, and to a bot.")
    let_bots_practise(reply, game.battle(playing.bots, follows_orders=False))
    terms = terms_of(game, playing.seed, playing.bots, playing.max_turns)
    names = tuple(side.name for side in sides_played)
    return Session(game, evolve(terms, people=names, own_dice=own_dice))


def _saved_game(path: Path, reply: Reply) -> Recording:
    logged = read_log(path, reply.limits)
    if damage := [each for each in logged.diagnostics if each.severity == "error"]:
        raise SkirmishError(*damage)
    if not logged.terms.people:
        advice = "`skirmish replay` tells it, and `skirmish export` makes a scenario of it"
        message = f"{path} is a battle between bots, not a saved game"
        raise error("not-a-saved-game", message, whole_file(path), advice)
    return logged
