"""Keeps a game on disk, and never writes over anything but that game."""

from __future__ import annotations

import os
import shlex
from itertools import count
from pathlib import Path

from skirmishlang.diagnostics import error, whole_file
from skirmishlang.formats.file_tree import plain_name
from skirmishlang.formats.safe_write import check_writable, write_whole

_SUFFIX = ".log"


def free_name(stem: str, folder: Path = Path()) -> Path:
    names = (folder / f"{plain_name(stem)}-{number}{_SUFFIX}" for number in count(1))
    return next(each for each in names if not os.path.lexists(each))


class SavedGame:
    """Each save replaces the file in one step, so a kill leaves the last save or the new one."""

    def __init__(
        self, path: Path, is_resumed: bool = False, command: str = "play --resume"
    ) -> None:
        """`command` is the one that goes on with a game of this sort."""
        check_writable(path)
        if not is_resumed and os.path.lexists(path):
            again = f"skirmish {command} {shlex.quote(str(path))}"
            advice = f"go on with it by `{again}`, or give another name"
            raise error("file-exists", f"{path} is there already", whole_file(path), advice)
        self.path = path
        self._stamp, self._text = self._look(), ""

    def _look(self) -> tuple[int, int, int] | None:
        try:
            found = self.path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_size, found.st_mtime_ns

    def save(self, text: str) -> str:
        """If something else has written the file since, the game moves, and this says where."""
        news = ""
        if self._look() not in (self._stamp, None):
            taken, self.path = self.path, free_name(self.path.stem, self.path.parent)
            news = f"Something else has changed {taken}, so this game is now kept in {self.path}."
        elif text == self._text and self._look():
            return ""
        write_whole(self.path, text)
        self._stamp, self._text = self._look(), text
        return news
