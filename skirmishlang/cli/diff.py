from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

from skirmishlang.checker.checker import Checker
from skirmishlang.cli.options import FILE, Layers, layered
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import SkirmishError, error, whole_file
from skirmishlang.formats.bundle import Bundle
from skirmishlang.formats.log import is_log, read_log
from skirmishlang.formats.recording import Recording
from skirmishlang.formats.safe_write import check_writable, write_whole
from skirmishlang.inputs import bundled_game, open_game
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.loading import Game
from skirmishlang.names import spaced
from skirmishlang.reference.changes.battles import battle_changes
from skirmishlang.reference.changes.changes import Change, changes_between
from skirmishlang.reference.changes.house_rules import as_house_rules
from skirmishlang.reference.changes.shipped_edits import grouped_by_release, shipped_edits
from skirmishlang.reference.changes.telling import left_out_of
from skirmishlang.views.terminal.changes import draw_changes

_NO_LAYERS = Layers((), ())


class _Opened(NamedTuple):
    game: Game
    checker: Checker
    recording: Recording | None


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@layered
@click.option(
    "--old-with", multiple=True, metavar="HOUSE_RULES", help="Add house rules to OLD, not to NEW."
)
@click.option("--old-set", multiple=True, metavar="NAME=VALUE", help="Change a setting of OLD.")
@click.option(
    "-o",
    "--output",
    type=FILE,
    metavar="FILE.skirm",
    help="Write the difference in the rules as house rules for OLD.",
)
@click.option("--overwrite", is_flag=True, help="Write over a file that is there already.")
@replying
def command(
    reply: Reply,
    old: str,
    new: str | None,
    layers: Layers,
    old_with: tuple[str, ...],
    old_set: tuple[str, ...],
    output: Path | None,
    overwrite: bool,
) -> None:
    """Tell what changed from OLD to NEW.

    Each is a scenario, rules, a bundle, a log or a shipped name. --with and --set go on NEW, which
    is OLD if you leave it out. With nothing to compare, it tells what has been edited in OLD's
    shipped_rules.
    """
    old_layers = Layers(old_with, old_set)
    if output and output.suffix.lower() != SUFFIX:
        raise click.BadParameter(f"the name of house rules ends in {SUFFIX}", param_hint="'-o'")
    if new is None and layers == old_layers == _NO_LAYERS:
        if output:
            raise click.UsageError(
                "-o needs two things to compare, such as the bundle and its folder"
            )
        return _tell_of_edits(old, reply)
    before, after = _open(old, old_layers, reply), _open(new or old, layers, reply)
    inputs = (*before.game.inputs, *after.game.inputs, Path(old), Path(new or old))
    if output:
        check_writable(output, inputs)
        if os.path.lexists(output) and not overwrite:
            advice = "give another name, or add --overwrite to write over it"
            raise error("file-exists", f"{output} is there already", whole_file(output), advice)
    changes = changes_between(before.checker, after.checker)
    if before.recording and after.recording:
        is_same_game = all(each.is_wording for each in changes)
        changes += battle_changes(before.recording, after.recording, is_same_game)
    _tell(grouped_by_release(changes, before.checker, after.checker), reply)
    if output:
        written = as_house_rules(before.game, after.game, spaced(output.stem))
        write_whole(output, written.text, inputs)
        reply.keys |= {"file": str(output), "left_out": [e.as_json() for e in written.left_out]}
        reply.say(f"Wrote {output}.")
        reply.report(left_out_of(str(output), written.left_out))


def _open(name: str, layers: Layers, reply: Reply) -> _Opened:
    """Warnings about the rules are for `check` to give."""
    recording = None
    if _is_a_log(Path(name)):
        recording = read_log(Path(name), reply.limits)
        reply.report(recording.diagnostics)
        terms = recording.terms
        files = Bundle(terms.sources, terms.settings, name, None, None)
        game = bundled_game(files, layers.house_rules, layers.settings, reply.limits)
    else:
        layers = layers.as_unpacked(name, reply)
        layers.warn_of_left_out(name, reply)
        game = open_game(name, layers.house_rules, layers.settings, reply.limits)
    if game.errors or game.checker is None:
        raise SkirmishError(*game.errors)
    return _Opened(game, game.checker, recording)


def _is_a_log(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return is_log(file.read(200))
    return False


def _tell(changes: list[Change], reply: Reply) -> None:
    reply.keys["changes"] = [each.as_json() for each in changes]
    if not reply.as_json:
        reply.console.print(draw_changes(changes), soft_wrap=True)


def _tell_of_edits(name: str, reply: Reply) -> None:
    changes = shipped_edits(_open(name, _NO_LAYERS, reply).checker)
    if changes or reply.as_json:
        reply.say(f"The shipped rules of {name} have been edited.")
        _tell(changes, reply)
    else:
        reply.say(f"The shipped rules of {name} have not been edited.")
        reply.say("To compare it with something, name that too, or add --with or --set.")
