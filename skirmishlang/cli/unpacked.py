"""The house rules and settings that an unpacked scenario came with."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from skirmishlang.cli.quoting import shell_line
from skirmishlang.diagnostics import Diagnostic, SkirmishError, whole_file
from skirmishlang.formats.bundle import is_bundle
from skirmishlang.formats.packing_note import PackingNote, note_beside
from skirmishlang.inputs import with_settings
from skirmishlang.limits import Limits


def note_of(scenario: str | Path, limits: Limits) -> PackingNote | None:
    return None if is_bundle(scenario) else note_beside(Path(scenario), limits)


def left_out(
    scenario: str | Path, house_rules: Sequence[str], settings: Sequence[str], limits: Limits
) -> list[Diagnostic]:
    """A warning, if the command lacks any of them. A setting may be given another value."""
    try:
        note = note_of(scenario, limits)
    except SkirmishError as failure:
        return [evolve(each, severity="warning") for each in failure.diagnostics]
    if note is None or any(is_same(each, scenario) for each in note.house_rules):
        return []
    # A name such as `overwatch` finds the unpacked copy of those shipped rules.
    absent = [
        each
        for each in note.house_rules
        if not any(is_same(each, it) or it == Path(each).stem for it in house_rules)
    ]
    unset = [each for each in with_settings(note.settings, settings) if each not in settings]
    if not (flags := as_flags(absent, unset)):
        return []
    if is_same(note.scenario, scenario):
        message = f"{scenario} was unpacked with house rules or settings that are left out here"
        advice = f"add {flags}, or delete {note.path} to do without them"
    else:
        message = f"{note.scenario.name} was unpacked with {flags}, but {scenario} is taken without"
        advice = "if this is a copy of it, add those to the command"
    return [Diagnostic("not-kept", message, whole_file(note.path), advice, "warning")]


def as_flags(house_rules: Sequence[str], settings: Sequence[str]) -> str:
    pairs = [*(("--with", it) for it in house_rules), *(("--set", it) for it in settings)]
    return shell_line(word for pair in pairs for word in pair)


def is_same(one: str | Path, other: str | Path) -> bool:
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
