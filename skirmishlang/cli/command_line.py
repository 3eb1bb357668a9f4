"""Command lines for the user to copy."""

from __future__ import annotations

import os

from attrs import asdict

from skirmishlang.battle.battle import MAX_TURNS
from skirmishlang.cli.options import Layers, Playing
from skirmishlang.cli.quoting import shell_line
from skirmishlang.limits import Limits
from skirmishlang.loading import ForceFor


def run_command(scenario: str, layers: Layers, playing: Playing | None, limits: Limits) -> str:
    """The command that plays a battle, all but its seed."""
    flags = [
        ("--force" if isinstance(each, ForceFor) else "--with", each) for each in layers.house_rules
    ]
    flags += [("--set", each) for each in layers.settings]
    if playing:
        flags += [("--bot", f"{side}={bot}") for side, bot in playing.bots.items()]
        if playing.max_turns != MAX_TURNS:
            flags.append(("--max-turns", str(playing.max_turns)))
    usual = asdict(Limits())
    flags += [("--limit", f"{name}={n}") for name, n in asdict(limits).items() if n != usual[name]]
    if scenario.startswith("-"):
        scenario = os.path.join(os.curdir, scenario)
    words = ["skirmish", "run", scenario, *(word for pair in flags for word in pair)]
    return shell_line(words)
