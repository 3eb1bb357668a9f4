"""What `diff` prints: the changes under their headings, each with its lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.text import Text

from skirmishlang.reference.changes.changes import Change
from skirmishlang.reference.changes.telling import lines_to_show, total_of, under_headings
from skirmishlang.views.terminal.console import plain

_STYLES = {"+": "green", "-": "red", " ": "dim"}


def draw_changes(changes: Sequence[Change]) -> Text:
    lines: list[Text] = []
    for heading, group in under_headings(changes).items():
        lines += [plain(heading, "bold"), *(it for each in group for it in _lines(each)), Text()]
    return Text("\n").join([*lines, plain(total_of(changes))])


def _lines(change: Change) -> Iterator[Text]:
    yield plain(f"  {change.text}")
    yield from (plain(f"    {sign} {line}", _STYLES[sign]) for sign, line in lines_to_show(change))
