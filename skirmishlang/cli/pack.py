from __future__ import annotations

from pathlib import Path

import click

from skirmishlang.cli.options import FILE, Layers, layered
from skirmishlang.cli.output import Reply, replying
from skirmishlang.cli.unpacked import as_unpacked
from skirmishlang.formats.bundle import SUFFIXES, is_bundle, pack
from skirmishlang.formats.safe_write import write_whole
from skirmishlang.names import counted


@click.command("pack")
@click.argument("scenario")
@click.option(
    "-o",
    "--output",
    type=FILE,
    metavar="FILE.skirmz",
    help="Where to write it; by default here, under the scenario's name.",
)
@layered
@replying
def command(reply: Reply, scenario: str, output: Path | None, layers: Layers) -> None:
    """Make one file to send to another club.

    It holds SCENARIO and all that it uses, shipped rules too, so it plays the same anywhere.
    An unpacked scenario keeps the --with and --set that it came with.
    """
    output = output or Path(Path(scenario).stem + SUFFIXES[0])
    if not is_bundle(output):
        raise click.BadParameter(f"a bundle's name ends in {SUFFIXES[0]}", param_hint="'-o'")
    game = as_unpacked(scenario, layers, reply).open(scenario, reply)
    write_whole(output, pack(game), game.inputs)
    reply.keys["file"] = str(output)
    files = counted(len(game.sources.texts), "file")
    reply.say(f"Packed {game.program.title} into {output} ({files}).")
