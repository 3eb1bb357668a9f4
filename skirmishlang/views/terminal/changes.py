"""What `diff` prints: the changes under their headings, each with its lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.text import Text

from skirmishlang.names import counted
from skirmishlang.reference.changes.changes import Change
from skirmishlang.reference.changes.items import Topic
from skirmishlang.reference.changes.shipped_edits import RELEASE
from skirmishlang.views.terminal.console import plain

_HEADINGS = {Topic.RULES: "The rules", Topic.TABLE: "The table", Topic.BATTLE: "The battle"}
_STYLES = {"+": "green", "-": "red", " ": "dim"}


def draw_changes(changes: Sequence[Change]) -> Text:
    groups: dict[str, list[Change]] = {}
    for change in changes:
        heading = "Wording only" if change.is_wording else change.group or _HEADINGS[change.topic]
        heading = RELEASE if change.group == RELEASE else heading
        groups.setdefault(heading[0].upper() + heading[1:], []).append(change)
    lines: list[Text] = []
    for heading, group in groups.items():
        lines += [plain(heading, "bold"), *(it for each in group for it in _lines(each)), Text()]
    return Text("\n").join([*lines, plain(_total(changes))])


def _lines(change: Change) -> Iterator[Text]:
    yield plain(f"  {change.text}")
    if change.group != RELEASE or change.how != "new":
        yield from (plain(f"    {sign} {line}", _STYLES[sign]) for sign, line in change.lines)


def _total(changes: Sequence[Change]) -> str:
    in_words = sum(each.is_wording for each in changes)
    if in_words == len(changes):
        return "Only the wording differs: they play alike." if changes else "No difference."
    total = counted(len(changes) - in_words, "change")
    return f"{total}, and {in_words:,} more of wording only." if in_words else f"{total}."
