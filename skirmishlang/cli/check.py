from __future__ import annotations

from pathlib import Path

import click

from skirmishlang.cli.options import Layers, layered
from skirmishlang.cli.output import Reply, replying
from skirmishlang.formats.bundle import is_bundle, read_bundle
from skirmishlang.names import counted
from skirmishlang.reference.examples import examples_of


@click.command("check")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@layered
@replying
def command(reply: Reply, files: tuple[str, ...], layers: Layers) -> None:
    """Find mistakes without playing."""
    for file in files:
        game = layers.check(file, reply)
        said = game.diagnostics
        if not game.errors:
            texts = read_bundle(Path(file), reply.limits).sources.texts if is_bundle(file) else None
            said += examples_of(game, texts, own_only=True).diagnostics
            reply.report(said)
        errors = sum(each.severity == "error" for each in said)
        warnings = len(said) - errors
        found = counted(errors, "mistake") if errors else "no mistakes"
        reply.say(f"{file}: {found}" + (f", {counted(warnings, 'warning')}" if warnings else ""))
