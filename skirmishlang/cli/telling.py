"""What `run` and `replay` share: how much of the story to tell, and the battle report."""

from __future__ import annotations

from collections.abc import Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import frozen

from skirmishlang.cli.options import Body
from skirmishlang.cli.reply import Reply
from skirmishlang.formats.recording import Recording
from skirmishlang.running import Result
from skirmishlang.views.story import Detail
from skirmishlang.views.telling import tell_battle


@frozen
class Telling:
    detail: Detail

    def check(self, inputs: Iterable[Path]) -> None:
        """Refuse a bad place to write to, before the battle is fought."""

    def tell(self, recording: Recording, reply: Reply) -> None:
        reply.keys |= Result.of(recording).as_json()
        if not reply.as_json:
            tell_battle(reply.console, recording, self.detail)
        reply.report(recording.diagnostics)


def tells(body: Body) -> Body:
    """Hands the command a `telling`."""

    @click.option("--short", is_flag=True, help="Tell only each turn's losses.")
    @click.option("--full", is_flag=True, help="Tell every phase and change, with a map each turn.")
    @wraps(body)
    def command(short: bool, full: bool, **rest: Any) -> None:
        if short and full:
            raise click.UsageError("Give --short or --full, not both.")
        body(telling=Telling("short" if short else "full" if full else "usual"), **rest)

    return command
