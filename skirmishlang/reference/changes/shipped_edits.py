"""What somebody has edited in their copy of the shipped rules, as in an unpacked bundle.

A copy is told from the text of every release, not by any record that travels with it. So the older
rules in an old bundle are nobody's edit, and an edit shows in a log or a new bundle too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import evolve

from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import SHIPPED, Source, Span
from skirmishlang.layers.rulebook import Entry
from skirmishlang.layers.shipped_texts import installed_texts, released_texts
from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import load_sources
from skirmishlang.reference.changes.changes import Change, changes_between

RELEASE = "another release of the shipped rules"
_MAIN = "\0shipped.skirm"  # No file can have this name.


def original_texts(checker: Checker) -> dict[str, str]:
    """For each shipped file that has been edited, its name and the text that it was shipped with.

    The text is empty if no such file was ever shipped.
    """
    copies = {name: each.text for name, each in _sources(checker).items() if each.is_shipped}
    if copies.items() <= installed_texts().items():
        return {}
    editions = [installed_texts(), *released_texts()]
    nearest = min(editions, key=lambda e: sum(_distance(e.get(n, ""), copies[n]) for n in copies))
    return {
        name: nearest.get(name, "")
        for name, text in copies.items()
        if all(each.get(name) != text for each in editions)
    }


def shipped_edits(checker: Checker) -> list[Change]:
    """Each change's `entry` and `span` are of this game, and are none if the edit took it out."""
    edited = original_texts(checker)
    if not edited:
        return []
    sources = _sources(checker)
    texts = {name: each.text for name, each in sources.items()}
    # They are loaded alone, since the scenario may rest on the edits, or may override them.
    names = _shipped_layers(checker)
    before, after = (_alone(each, names, checker) for each in (_unedited_texts(checker), texts))
    if before is None or after is None:
        return [_whole_file(sources[name]) for name in sorted(edited)]
    entries = {_place(each): each for each in checker.book.entries}
    found = []
    for change in changes_between(before, after):
        span = change.span if change.how != "removed" else None
        source = sources.get(span.source.name) if span else None
        entry = entries.get(_place(change.entry)) if change.entry and span else None
        place = evolve(span, source=source) if span and source else None
        found.append(evolve(change, entry=entry, span=place))
    return found


def grouped_by_release(changes: Sequence[Change], before: Checker, after: Checker) -> list[Change]:
    """Puts last, in a group of their own, those that only come of another release's rules."""
    old, new = (_unedited_texts(each) for each in (before, after))
    names = [each for each in _shipped_layers(before) if each in _shipped_layers(after)]
    shared = [name for name in old.keys() & new.keys() if name.startswith(f"{SHIPPED}/")]
    if all(old[name] == new[name] for name in shared):
        return list(changes)
    games = _alone(old, names, before), _alone(new, names, after)
    theirs = changes_between(games[0], games[1]) if games[0] and games[1] else []
    marks = {(each.text, *each.lines) for each in theirs}
    grouped = [evolve(e, group=RELEASE) if (e.text, *e.lines) in marks else e for e in changes]
    return sorted(grouped, key=lambda each: each.group == RELEASE)


def _shipped_layers(checker: Checker) -> list[str]:
    return [each.source.name for each in checker.book.layers if each.source.is_shipped]


def _unedited_texts(checker: Checker) -> dict[str, str]:
    """The shipped text may use a file that an edit has left out."""
    texts = {name: each.text for name, each in _sources(checker).items()}
    originals = original_texts(checker)
    spare = installed_texts() if originals else {}
    return {name: text for name, text in {**spare, **texts, **originals}.items() if text}


def _distance(one: str, other: str) -> int:
    lines = Counter(one.split("\n"))
    lines.subtract(other.split("\n"))
    return sum(map(abs, lines.values()))


def _alone(texts: Mapping[str, str], names: list[str], like: Checker) -> Checker | None:
    uses = "".join(f'uses "{name}"\n' for name in names if name in texts)
    sources = SourceSet({**texts, _MAIN: f'library "Shipped"\n{uses}'}, _MAIN)
    return load_sources(sources, (), like.limits).checker


def _place(entry: Entry) -> tuple[object, ...]:
    span = entry.name.span
    return entry.category, span.source.name, span.line, span.column


def _sources(checker: Checker) -> dict[str, Source]:
    return {file.source.name: file.source for each in checker.book.layers for file in each.files}


def _whole_file(source: Source) -> Change:
    """For copies that make no game without the files that use them."""
    text = f"{source.name} has been edited"
    return Change(source.name, "file", "changed", text, span=Span(source))
