from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import click

from skirmishlang.cli.options import FILE
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import error, whole_file
from skirmishlang.formats.safe_write import check_writable, reason_for, write_whole
from skirmishlang.names import listed
from skirmishlang.tools.new import KINDS, starter


@click.command("new")
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
@click.argument("file", type=FILE)
@replying
def command(reply: Reply, kind: str, file: Path) -> None:
    """Write a starter file that already runs.

    A ruleset comes with a battle to play it in, and a campaign with a scenario and two forces.
    No file is ever overwritten.
    """
    if os.path.isdir(file):
        check_writable(file)
    made = starter(kind, file)
    _write_new(made.texts)
    reply.keys |= {"files": [str(each) for each in made.texts], "commands": made.commands}
    reply.say(f"Wrote {listed(map(str, made.texts))}. Now try:")
    for each in made.commands:
        reply.say(f"    {each}", "bold")


def _write_new(texts: Mapping[Path, str]) -> None:
    """All of them or none. Each name is claimed first, so that nothing can be written over."""
    with ExitStack() as undo:
        for path in texts:
            check_writable(path)
            try:
                path.open("x").close()
            except OSError as failure:
                taken = isinstance(failure, FileExistsError)
                reason = "there is such a file already" if taken else reason_for(failure)
                message = f"{path} cannot be written: {reason}"
                code = "file-exists" if taken else "unwritable-file"
                raise error(code, message, whole_file(path), "give another name") from None
            undo.callback(path.unlink)
        for path, text in texts.items():
            write_whole(path, text)
        undo.pop_all()
