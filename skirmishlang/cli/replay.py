from __future__ import annotations

from pathlib import Path

import click

from skirmishlang.cli.options import FILE
from skirmishlang.cli.output import Reply, replying
from skirmishlang.cli.seating import tell_of_bots
from skirmishlang.cli.story_options import Telling, tells
from skirmishlang.formats.log import read_log
from skirmishlang.live.session.event_log import bots_in
from skirmishlang.verifying import verify


@click.command("replay")
@click.argument("log", type=FILE)
@click.option("--verify", "verifies", is_flag=True, help="Also fight it again, and compare.")
@tells
@replying
def command(reply: Reply, log: Path, verifies: bool, telling: Telling) -> None:
    """Rebuild a battle from its log."""
    recording = read_log(log, reply.limits)
    telling.check([log])
    verdict = verify(recording, str(log), reply.limits) if verifies else []
    telling.tell(recording, reply)
    tell_of_bots(reply, bots_in(recording.happenings))
    for line in () if reply.failed else verdict:
        reply.say(line)
