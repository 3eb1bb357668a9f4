"""Finds `grammar/`, `stdlib/` and `scenarios/`, in a checkout or in an installed wheel."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from skirmishlang.names import key_of

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
GRAMMAR = ROOT / "grammar" / "skirmish.lark"


@cache
def shipped(folder: str) -> dict[str, Path]:
    """The files of `stdlib` or `scenarios` that can be used by name.

    A folder that is named after a file beside it holds that file's parts, which cannot.
    """
    files = sorted((ROOT / folder).rglob("*.skirm"))
    wholes = {path.with_suffix("") for path in files}
    return {key_of(path.stem): path for path in files if path.parent not in wholes}
