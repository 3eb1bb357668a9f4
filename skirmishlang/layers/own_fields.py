"""`set Boss.wounds = 4`: a new value for one profile, piece of gear, unit, side or terrain."""

from __future__ import annotations

import re

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report
from skirmishlang.layers.rulebook import GEAR, PIECES, PROFILES, Entry, Rulebook
from skirmishlang.names import counted, listed
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

KINDS = (*PROFILES, *GEAR, Category.TERRAIN)
SIZE = "size"
_NO_COUNT = re.compile(r"-\s*[1-9][\d.]*|\d*\.\d*[1-9]\d*")


def as_a_change(line: written.Assignment, entry: Entry) -> written.Template:
    """The line is short for a `change` with one line under it, and is kept as one."""
    assert line.dotted.owner is not None
    given = written.FieldValue(line.span, line.dotted.name, line.value)
    return written.Template(line.span, entry.category, line.dotted.owner, None, None, (given,))


def pieces_called(book: Rulebook, name: ast.Name) -> list[Entry]:
    """A name from `each side:` stands for that unit of every side."""
    source = name.span.source
    if found := book.find(name.key, source, PIECES):
        return found[:1]
    lines = [each.versions[0] for each in book.find(f"side.{name.key}", source, PIECES)]
    return [each for each in book.entries if each.side and each.versions[0] in lines]


def warn_of_namesakes(book: Rulebook, name: ast.Name, unit: Entry) -> None:
    """`Ogre: Ogre` is both a unit and a profile. That matters only if other units have it too."""
    others = [
        each.name.text
        for each in book.pieces(Category.UNIT)
        if isinstance(line := each.versions[0], written.Force) and line is not unit.versions[0]
        if any(squad.profile.key == name.key for squad in line.squads)
    ]
    if others:
        message = f"this changes the {unit.category} {name.text}, and not {listed(others, 'or')}"
        advice = f"to change the profile, rename one of them, or use `change profile {name.text}:`"
        book.report.warn("hidden-name", message, name.span, advice)


def _given(entry: Entry) -> dict[str, written.FieldValue]:
    lines = ast.walk(tuple(entry.versions[1:]))
    return {each.name.key: each for each in lines if isinstance(each, written.FieldValue)}


def with_values_set(entry: Entry, lines: tuple[ast.Node, ...]) -> tuple[ast.Node, ...]:
    """The lines under a piece, after every `set` of its fields."""
    given = _given(entry)
    if entry.category == Category.UNIT:
        given.pop(SIZE, None)
    kept = (it for it in lines if not (isinstance(it, written.FieldValue) and it.name.key in given))
    return (*kept, *given.values())


def new_size(entry: Entry) -> ast.Node | None:
    line = _given(entry).get(SIZE)
    return line.value if line else None


def plain_count(squad: written.Squad) -> int | None:
    count = 1 if squad.count is None else getattr(squad.count, "value", None)
    return count if isinstance(count, int) else None


def rank_and_file(squads: list[written.Squad]) -> int:
    """Which part of a mixed unit grows or shrinks: the largest, or the one of no fixed size."""
    counts = [plain_count(each) for each in squads]
    return max(range(len(squads)), key=lambda n: (counts[n] is None, counts[n] or 0, n))


def resized(squads: list[written.Squad], size: ast.Node, report: Report) -> list[written.Squad]:
    grows = rank_and_file(squads)
    counts = [plain_count(each) for n, each in enumerate(squads) if n != grows]
    others, count = sum(each or 0 for each in counts), size
    whole = getattr(size, "value", None) if isinstance(size, ast.Literal) else None
    if None in counts:
        message = "more than one part of this unit has no fixed size, so it is unclear which grows"
        report.error("bad-count", message, size.span, "change the settings that it is listed with")
        return squads
    if _NO_COUNT.fullmatch(size.span.text):
        message = f"no unit can have {size.span.text} models"
        report.error("bad-count", message, size.span, "give a whole number, from 0 up")
        return squads
    if type(whole) is int and whole < others:
        message = (
            f"this unit has {counted(others, 'model')} besides its {squads[grows].profile.text}"
        )
        report.error("bad-count", message, size.span, f"give it a size of {others} or more")
        return squads
    if type(whole) is int:
        count = ast.Literal(size.span, whole - others)
    elif others:
        count = ast.Binary(size.span, size, "-", ast.Literal(size.span, others))
    old = squads[grows]
    grown = written.Squad(old.span, count, old.profile, old.kit)
    return [grown if each is old else each for each in squads]
