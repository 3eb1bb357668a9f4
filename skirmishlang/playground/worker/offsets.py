"""Turns our lines and columns into the editor's offsets, which count UTF-16 units, and back."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from skirmishlang.diagnostics import Span


def units_in(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


class Offsets:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(units_in(line) + 1 for line in self._lines[:-1])]

    def theirs(self, line: int, column: int) -> int:
        row = min(max(line, 1), len(self._lines)) - 1
        return self._starts[row] + units_in(self._lines[row][: column - 1])

    def range(self, span: Span) -> dict[str, int]:
        start = self.theirs(span.line, span.column)
        return {"from": start, "to": max(start, self.theirs(span.end_line, span.end_column))}

    def ours(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._starts, offset) - 1
        ends = accumulate(map(units_in, self._lines[row]))
        return row + 1, 1 + sum(end <= offset - self._starts[row] for end in ends)
