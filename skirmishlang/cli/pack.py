from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from skirmishlang.cli.options import FILE, Layers, layered
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import Diagnostic, Fault
from skirmishlang.formats.bundle import SUFFIXES, is_bundle, pack, read_bundle
from skirmishlang.formats.safe_write import write_whole
from skirmishlang.layers.sources import joined
from skirmishlang.loading import Game
from skirmishlang.names import counted
from skirmishlang.reference.edition import declarations
from skirmishlang.reference.examples import example_texts
from skirmishlang.syntax import declarations as written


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
    game = layers.as_unpacked(scenario, reply).open(scenario, reply)
    carried = read_bundle(Path(scenario), reply.limits).sources.texts if is_bundle(scenario) else {}
    examples = example_texts(game, carried)
    write_whole(output, pack(game, examples), game.inputs)
    reply.report(_absent_examples(game, {*examples, *game.sources.texts}))
    reply.keys["file"] = str(output)
    files = counted(len(game.sources.texts) + len(examples), "file")
    reply.say(f"Packed {game.program.title} into {output} ({files}).")


def _absent_examples(game: Game, packed: set[str]) -> Iterator[Diagnostic]:
    names = {each.casefold() for each in packed}
    for line in declarations(game.checker.book) if game.checker else ():
        if isinstance(line, written.Example):
            with suppress(Fault):
                if joined(line.path.text, line.span.source).casefold() in names:
                    continue
            message = "this example is not in the bundle, since its file cannot be read"
            advice = "the game plays without it, but its rulebook will lack it"
            yield Diagnostic("example-left-out", message, line.path.span, advice, "warning")
