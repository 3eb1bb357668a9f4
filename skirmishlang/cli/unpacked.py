"""Gives an unpacked scenario back the house rules and settings that it came with."""

from __future__ import annotations

import os
from pathlib import Path

from skirmishlang.cli.options import Layers
from skirmishlang.cli.output import Reply
from skirmishlang.diagnostics import Diagnostic, whole_file
from skirmishlang.formats.bundle import is_bundle
from skirmishlang.formats.packing_note import note_beside
from skirmishlang.inputs import with_settings
from skirmishlang.names import listed


def as_unpacked(scenario: str, layers: Layers, reply: Reply) -> Layers:
    """Those that are given now go on top, as they would on the bundle."""
    note = None if is_bundle(scenario) else note_beside(Path(scenario), reply.limits)
    if note is None:
        return layers
    flags = listed(
        [*(f"--with {it}" for it in note.house_rules), *(f"--set {it}" for it in note.settings)],
        most=100,
    )
    if not _is_same(note.scenario, scenario):
        message = f"{note.scenario.name} was unpacked with {flags}, but {scenario} is taken without"
        advice = "if this is a copy of it, add those to the command"
        reply.report([Diagnostic("not-kept", message, whole_file(note.path), advice, "warning")])
        return layers
    reply.say(f"{scenario} keeps {flags}, as {note.path} says.")
    added = (it for it in layers.house_rules if not any(_is_same(e, it) for e in note.house_rules))
    return Layers((*note.house_rules, *added), with_settings(note.settings, layers.settings))


def _is_same(one: str | Path, other: str) -> bool:
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
