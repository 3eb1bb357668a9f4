"""What is said of a list of changes, wherever it is shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from skirmishlang.advice import ByCommand, advise
from skirmishlang.diagnostics import Diagnostic, whole_file
from skirmishlang.names import counted, listed
from skirmishlang.reference.changes.changes import Change, Marked
from skirmishlang.reference.changes.house_rules import are_unused
from skirmishlang.reference.changes.items import Topic
from skirmishlang.reference.changes.shipped_edits import RELEASE

_HEADINGS = {Topic.RULES: "The rules", Topic.TABLE: "The table", Topic.BATTLE: "The battle"}
_UNUSED = "these cannot be taken out, but no rule uses them any more"
_BEYOND_REACH = advise(
    "house rules cannot take out a field, or a trigger, modifier or added `require` that has no "
    "`as` name",
    ByCommand(", and they cannot outdo a --set"),
    ". For those, edit the rules themselves.",
)


def under_headings(changes: Sequence[Change]) -> dict[str, list[Change]]:
    groups: dict[str, list[Change]] = {}
    for change in changes:
        heading = "Wording only" if change.is_wording else change.group or _HEADINGS[change.topic]
        heading = RELEASE if change.group == RELEASE else heading
        groups.setdefault(heading[0].upper() + heading[1:], []).append(change)
    return groups


def lines_to_show(change: Change) -> Sequence[Marked]:
    return () if change.group == RELEASE and change.how == "new" else change.lines


def total_of(changes: Sequence[Change]) -> str:
    in_words = sum(each.is_wording for each in changes)
    if in_words == len(changes):
        return "Only the wording differs: they play alike." if changes else "No difference."
    total = counted(len(changes) - in_words, "change")
    return f"{total}, and {in_words:,} more of wording only." if in_words else f"{total}."


def left_out_of(file: str, changes: Sequence[Change]) -> Iterator[Diagnostic]:
    """Warnings of what the house rules in this file could not say."""
    rules = [each for each in changes if each.topic == Topic.RULES and not each.is_wording]
    table = [each for each in changes if each.topic == Topic.TABLE and not each.is_wording]
    words = [each for each in changes if each.is_wording]
    for some, reason, advice in (
        (rules, "that house rules cannot say", _UNUSED if are_unused(rules) else _BEYOND_REACH),
        (table, "to the board, the forces or the orders", "send the scenario too"),
        (words, "of wording only", "this makes no difference to play"),
    ):
        if some:
            names = listed(dict.fromkeys(each.name for each in some))
            message = f"{file} lacks {counted(len(some), 'change')} {reason}: {names}"
            yield Diagnostic("left-out", message, whole_file(file), advice, "warning")
