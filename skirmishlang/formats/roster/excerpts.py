"""A few words of a list, with where they stand, so that a message can point to them."""

from __future__ import annotations

import re
import unicodedata
from typing import ClassVar

from attrs import evolve, frozen

from skirmishlang.advice import Help
from skirmishlang.diagnostics import Diagnostic, SkirmishError, Source, Span, error

_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\u2800\ufeff]")
_GAP = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def tidied(typed: str) -> str:
    """On one line, and with nothing in it that cannot be seen."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", typed)).translate(_FULL_WIDTH)
    return _GAP.sub(" ", text).strip()


@frozen
class Excerpt:
    source: Source
    typed: str = ""
    row: int = 0  # It is 0 in a file that has no lines to speak of.
    is_number: bool = False  # The file stores it as a number, so its point is a decimal point.
    problem: str = ""  # This says why it is of no use as a value.

    # A slip in a cell can be mended, so it is an error. A program's list is taken as it is.
    is_cell: ClassVar[bool] = False

    @property
    def text(self) -> str:
        return tidied(self.typed)

    @property
    def letters(self) -> str:
        """Those of its column, if it is in one."""
        return ""

    @property
    def name(self) -> str:
        return "another line"

    def saying(self, typed: str) -> Excerpt:
        """Other words from the same place."""
        return evolve(self, typed=typed)

    def warning(self, code: str, message: str, advice: Help | None = None) -> Diagnostic:
        return Diagnostic(code, self._placed(message), self._span(), advice, "warning")

    def error(self, code: str, message: str, advice: Help | None = None) -> SkirmishError:
        return error(code, self._placed(message), self._span(), advice)

    def _placed(self, message: str) -> str:
        return message

    def _span(self) -> Span:
        if not self.row:
            return Span(Source(self.source.name, ""))
        line = self.source.line(self.row)
        return Span(
            self.source, self.row, len(line) - len(line.lstrip()) + 1, self.row, len(line) + 1
        )
