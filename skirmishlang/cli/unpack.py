from __future__ import annotations

from pathlib import Path

import click

from skirmishlang.cli.command_line import run_command
from skirmishlang.cli.options import FILE, Layers, Playing
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import Diagnostic, Fault, whole_file
from skirmishlang.formats.bundle import is_bundle, parse_bundle
from skirmishlang.formats.log import is_log, parse_log
from skirmishlang.formats.packing_note import note_for
from skirmishlang.formats.unpack import files_to_edit, write_new_files
from skirmishlang.layers.sources import SHIPPED, SUFFIX, read_bytes
from skirmishlang.names import counted, listed


@click.command("unpack")
@click.argument("file", type=FILE)
@click.argument("folder", type=FILE, metavar="DIR")
@replying
def command(reply: Reply, file: Path, folder: Path) -> None:
    """Turn a bundle or a log into files to edit. Nothing is overwritten."""
    name, limits, playing = str(file), reply.limits, None
    try:
        data = read_bytes(file, limits, "bundle_bytes" if is_bundle(file) else "log_bytes")
    except Fault as fault:
        raise fault.at(whole_file(file)) from None
    if is_log(data):
        recording = parse_log(data, name, limits)
        reply.report(recording.diagnostics)
        terms = recording.terms
        sources, settings = terms.sources, terms.settings
        playing = Playing(terms.seed, terms.bots, terms.max_turns)
    else:
        bundle = parse_bundle(data, name, limits)
        sources, settings = bundle.sources, bundle.settings
    if reply.failed:
        return
    tree = files_to_edit(sources, name, limits)
    files = tree.files
    write_new_files(folder, {**files.texts, **note_for(tree, settings)})
    paths = [folder / path for path in sorted(files.texts)]
    layers = Layers(tuple(str(folder / each) for each in files.extras), settings)
    again = run_command(str(folder / files.main), layers, playing, limits)
    again += f" --seed {playing.seed}" if playing else ""
    reply.keys |= {"files": [str(each) for each in paths], "command": again}
    reply.say(f"Unpacked {counted(len(paths), 'file')}:")
    for path in paths:
        reply.say(f"  {path}")
    reply.say(f"To play: {again}")
    _warn_of_neighbours(folder / tree.root, paths, reply)


def _warn_of_neighbours(root: Path, unpacked: list[Path], reply: Reply) -> None:
    if others := sorted(each.name for each in root.glob(f"*{SUFFIX}") if each not in unpacked):
        message = f"the rules in {root / SHIPPED} now also apply to {listed(others)}"
        advice = "to keep the installed rules for those, give the unpacked files their own folder"
        place = whole_file(root / SHIPPED)
        reply.report([Diagnostic("shared-folder", message, place, advice, "warning")])
