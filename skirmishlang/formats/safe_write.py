"""Files are written whole or not at all, and never over an input or what cannot be made again."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from skirmishlang.diagnostics import SkirmishError, error, whole_file

_HEADER_BYTES = 16_384
# Each of these gives way only to another of its sort.
_IRREPLACEABLE = {
    "a campaign's ledger": re.compile(rb'{"format":"skirmishlang ledger"'),
    "a game that people played": re.compile(rb'{"format":"skirmishlang log".*?"people":\["'),
}
_NO_RULES = (b"{", b"<", b"PK\x03\x04")  # A log, a page and a bundle begin so.


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a bad place early, before any long work is done."""
    try:
        if path.is_dir():
            raise _unwritable(path, "it is a folder")
        if not path.absolute().parent.is_dir():
            raise _unwritable(path, f"there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise _unwritable(path, "it is not an ordinary file")
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise _unwritable(path, "it is one of the files that are being read")
    except (OSError, ValueError) as failure:
        raise _unwritable(path, reason_for(failure)) from None


def write_whole(path: Path, content: str | bytes, inputs: Iterable[Path] = ()) -> None:
    check_writable(path, inputs)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".skirmish-{os.urandom(6).hex()}.part")
    try:
        if target.exists() and (held := _would_be_lost(target, data)):
            raise _unwritable(path, f"it holds {held}, which would be lost")
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as failure:
        raise _unwritable(path, reason_for(failure)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _would_be_lost(path: Path, new: bytes) -> str | None:
    if path.suffix.lower() == ".skirm":
        return "rules" if new.startswith(_NO_RULES) and path.stat().st_size else None
    with path.open("rb") as file:
        old = file.read(_HEADER_BYTES)
    lost = (it for it, sign in _IRREPLACEABLE.items() if sign.match(old) and not sign.match(new))
    return next(lost, None)


def reason_for(failure: Exception) -> str:
    return str(getattr(failure, "strerror", None) or "that is not a file's name").lower()


def _unwritable(path: Path, reason: str) -> SkirmishError:
    message = f"{path} cannot be written: {reason}"
    return error("unwritable-file", message, whole_file(path), "give another name")
