"""The note in which `unpack` keeps a bundle's `--with` and `--set`, for packing it again."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from skirmishlang.advice import ByCommand, advise
from skirmishlang.diagnostics import SHIPPED, Fault, error, whole_file
from skirmishlang.formats.file_tree import FileTree, path_from
from skirmishlang.formats.stored_values import Damaged, exactly
from skirmishlang.layers.sources import read_text
from skirmishlang.limits import Limits

NAME = "unpacked.json"
FORMAT = "skirmishlang unpacked"
VERSION = 1


@frozen
class PackingNote:
    path: Path
    scenario: Path
    house_rules: tuple[str, ...]  # As they would follow `--with`.
    settings: tuple[str, ...]


def note_for(tree: FileTree, settings: Sequence[str]) -> dict[str, str]:
    """Its path and its text, unless there is nothing to keep. It lies beside the scenario."""
    files = tree.files
    folder, scenario = posixpath.split(files.main)
    note = {
        "format": FORMAT,
        "version": VERSION,
        "scenario": scenario,
        "with": [path_from(folder, each) for each in files.extras],
        "set": settings,
    }
    text = json.dumps(note, indent=2) + "\n"
    return {posixpath.join(folder, NAME): text} if files.extras or settings else {}


def note_beside(scenario: Path, limits: Limits) -> PackingNote | None:
    """It may be the note of another scenario in that folder."""
    folder, path = scenario.parent, scenario.parent / NAME
    try:
        if not (scenario.is_file() and path.exists()):
            return None
        note = exactly(dict, json.loads(read_text(path, limits)))
        if note.get("format") != FORMAT:
            raise Damaged
        if exactly(int, note["version"]) > VERSION:
            message = f"{path} was written by a newer version of skirmishlang"
            raise Fault("newer-format", message, "install the newest one")
        extras, settings = (
            [exactly(str, it) for it in exactly(list, note[k])] for k in ("with", "set")
        )
        house_rules = tuple(_argument(folder, each) for each in extras)
        return PackingNote(
            path, folder / exactly(str, note["scenario"]), house_rules, tuple(settings)
        )
    except Fault as fault:
        raise fault.at(whole_file(path)) from None
    except (Damaged, ValueError, LookupError, RecursionError, OSError):
        advice = advise("delete it; ", ByCommand("then give any --with and --set yourself"))
        message = f"{path} is not as `unpack` wrote it"
        raise error("damaged-note", message, whole_file(path), advice) from None


def _argument(folder: Path, name: str) -> str:
    """Shipped house rules go by their name once their copy has been deleted."""
    is_installed = name.startswith(f"{SHIPPED}/") and not (folder / name).exists()
    return Path(name).stem if is_installed else str(folder / name)
