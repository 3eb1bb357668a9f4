"""What changed between the open work and another version of it."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from attrs import evolve

from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, whole_file
from skirmishlang.layers.shipped_texts import installed_texts
from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import Game, load_sources
from skirmishlang.names import listed
from skirmishlang.playground.worker import links
from skirmishlang.playground.worker.editor_help import kind_of
from skirmishlang.playground.worker.files import texts_in, unpacked
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.reference.changes.changes import Change, changes_between
from skirmishlang.reference.changes.house_rules import as_house_rules
from skirmishlang.reference.changes.items import Topic
from skirmishlang.reference.changes.shipped_edits import grouped_by_release
from skirmishlang.reference.changes.telling import (
    left_out_of,
    lines_to_show,
    total_of,
    under_headings,
)
from skirmishlang.reference.edition import Edition
from skirmishlang.views.pages import printable

_OURS, _FILE = "your work", "changes.skirm"


class _Version(NamedTuple):
    words: str
    game: Game
    has_a_table: bool = True


def compare(work: Work, other: Json, backwards: bool = False) -> Json:
    """From the `other` version to the open work, unless `backwards`. See `_version` for `other`."""
    old, new = _pair(work, other, backwards)
    before, after = old.game.checked, new.game.checked
    changes = [each for each in changes_between(before, after) if _matters(old, new, each)]
    changes = grouped_by_release(changes, before, after)
    return {
        "words": printable(f"From {old.words} to {new.words}."),
        "total": total_of(changes),
        "has_rules": any(each.topic == Topic.RULES for each in changes),
        "groups": [
            {"heading": printable(heading), "changes": list(map(_shown, group))}
            for heading, group in under_headings(changes).items()
        ],
    }


def difference_as_rules(work: Work, other: Json, backwards: bool = False) -> Json:
    old, new = _pair(work, other, backwards)
    text, left_out = as_house_rules(old.game, new.game, "Changes", partial(_matters, old, new))
    return {
        "name": _FILE,
        "text": text,
        "words": printable(f"Added to {old.words}, these give the rules of {new.words}."),
        "mistakes": as_shown(left_out_of(_FILE, left_out)),
    }


def _matters(old: _Version, new: _Version, change: Change) -> bool:
    """Against bare rules, a scenario's introduction and its whole table would be changes."""
    is_of_a_rule = change.topic == Topic.RULES and change.kind != "wording"
    return is_of_a_rule or (old.has_a_table and new.has_a_table)


def _shown(change: Change) -> Json:
    lines = [(sign, printable(line)) for sign, line in lines_to_show(change)]
    return {"text": printable(change.text), "lines": lines}


def _pair(work: Work, other: Json, backwards: bool) -> tuple[_Version, _Version]:
    ours = _sound(_Version(_OURS, work.game))
    theirs = _sound(_version(work, other))
    return (ours, theirs) if backwards else (theirs, ours)


def _sound(version: _Version) -> _Version:
    if not (errors := version.game.errors):
        return version
    message = f"there is a mistake in {version.words}, which must be mended first"
    if version.words != _OURS:  # A line of it must not be taken for one of the open work.
        errors = tuple(
            evolve(it, message=f"{it.message} ({it.file}, line {it.line})", span=whole_file(""))
            for it in errors
        )
    raise SkirmishError(Diagnostic("not-compared", message, whole_file("")), *errors)


def _version(work: Work, other: Json) -> _Version:
    match other:
        case {"work": content, "title": title}:
            return _Version(title, Work.from_json(content).game)
        case {"link": link}:
            return _Version("what the link holds", links.work_in(link.rpartition("#")[2]).game)
        case {"files": files}:
            return _in_files(work, files)
    return _as_shipped(work)


def _as_shipped(work: Work) -> _Version:
    ruleset = Edition(work.game.checked).ruleset
    if not (ruleset and ruleset.source.name in installed_texts()):
        advice = "compare it with an earlier copy of your own"
        raise Fault("not-compared", "this game is not one of those that are shipped", advice)
    game = load_sources(SourceSet(installed_texts(), ruleset.source.name), (), LIMITS)
    return _Version(f"{game.program.title} as it is shipped", game, has_a_table=False)


def _in_files(work: Work, files: list[tuple[str, str]]) -> _Version:
    """A bundle is whole. Loose files stand in for their like in the open work."""
    if (texts := texts_in(files)) is None:
        return _Version(files[0][0], unpacked(*files[0]).game)
    places = {_like(work, name, text): name for name, text in texts.items()}
    if len(places) < len(texts):
        advice = "give one version at a time"
        raise Fault("not-compared", "two of these are versions of the same file", advice)
    other = work.with_texts({place: texts[name] for place, name in places.items()})
    added = [each for each in places if each not in work.texts]
    rules = (each for each in added if kind_of(texts[each]) == "house rules")
    other = evolve(other, house_rules=(*work.house_rules, *rules)).checked()
    idle = [name for place, name in places.items() if place not in other.game.sources.texts]
    if idle and not other.game.errors:
        message = f"{listed(idle)} would take no part in this battle"
        raise Fault("not-compared", message, "give a version of a file that it uses, or a bundle")
    swaps = (
        f"{name} added" if place in added else f"the other {name} in place of {place}"
        for place, name in places.items()
    )
    return _Version(f"a copy with {listed(swaps)}", other.game)


def _like(work: Work, name: str, text: str) -> str:
    """The file of which this is a version: that of its name, or else the only one of its kind."""
    in_use = [each for each in work.texts if each in work.game.sources.texts]
    named = [each for each in in_use if each.rpartition("/")[2].casefold() == name.casefold()]
    alike = named or [each for each in in_use if kind_of(work.texts[each]) == kind_of(text)]
    return alike[0] if len(alike) == 1 else name
