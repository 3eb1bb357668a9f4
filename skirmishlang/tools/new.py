"""Files to start from. Each says in its first comment which commands to try on it."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from attrs import frozen

from skirmishlang.diagnostics import error, whole_file
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.shipped_files import ROOT

KINDS = ("scenario", "house-rules", "ruleset", "force", "campaign")
_STAND_INS = re.compile(r"My Title|my_file(\w*)\.skirm")
_COMMAND = "#     skirmish "
_UNQUOTABLE = re.compile(r"""["“”„″\\]|''""")


@frozen
class Starter:
    texts: dict[Path, str]  # A ruleset or a campaign comes with the files that it needs.
    commands: tuple[str, ...]  # The user can run these next, from the folder that they are in.


def starter(kind: str, path: Path) -> Starter:
    if path.suffix.lower() != SUFFIX:
        path = Path(f"{path}{SUFFIX}")
    if _UNQUOTABLE.search(path.name) or not str(path).isprintable():
        message = f"{path} could not be named in a `uses` line"
        raise error("bad-file-name", message, whole_file(path), "leave out quotes and backslashes")
    stem = kind.replace("-", "_")
    texts = {
        _beside(path, each.stem.removeprefix(stem)): each.read_text(encoding="utf-8")
        for each in sorted((ROOT / "starters").glob(f"{stem}*{SUFFIX}"))
    }
    commands = (line for line in texts[path].split("\n") if line.startswith(_COMMAND))
    return Starter(
        {
            file: "\n".join(_filled(line, Path(path.name)) for line in text.split("\n"))
            for file, text in texts.items()
        },
        tuple(_filled(line, path).lstrip("# ") for line in commands),
    )


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(path.stem + ending + path.suffix)


def _filled(line: str, path: Path) -> str:
    def filling(found: re.Match[str]) -> str:
        if found[1] is None:
            words = re.split(r"[\s_{}-]+", path.stem)
            return " ".join(word[0].upper() + word[1:] for word in words if word) or found[0]
        name = str(_beside(path, found[1]))
        return _for_the_shell(name) if line.startswith(_COMMAND) else name

    return _STAND_INS.sub(filling, line)


def _for_the_shell(name: str) -> str:
    name = os.path.join(os.curdir, name) if name.startswith("-") else name
    if re.fullmatch(r"[\w./:-]+", name):
        return name
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
