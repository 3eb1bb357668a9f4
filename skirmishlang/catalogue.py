"""What is shipped, as each file describes itself."""

from __future__ import annotations

from pathlib import Path

from attrs import frozen

from skirmishlang.diagnostics import Fault, Report, Source
from skirmishlang.layers.sources import read_text
from skirmishlang.limits import Limits
from skirmishlang.shipped_files import shipped
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse


@frozen
class Listing:
    name: str
    kind: str  # scenario, ruleset, house rules or library
    title: str
    summary: str
    games: tuple[str, ...]  # the shipped rulesets that it is for; none if any will do
    path: Path


def catalogue() -> list[Listing]:
    """Every file that can be used by name."""
    files = {
        name: (path, _top_of(read_text(path, Limits())))
        for folder in ("scenarios", "stdlib")
        for name, path in shipped(folder).items()
    }
    rulesets = {name for name, (path, _) in files.items() if kind_of_file(path) == "ruleset"}
    listings = []
    for name, (path, lines) in files.items():
        header = next(each for each in lines if isinstance(each, written.Header))
        used = [n.key for each in lines if isinstance(each, written.Uses) for n in each.names]
        summary = " ".join(each.text for each in written.introduction(lines))
        games = tuple(each for each in used if each in rulesets)
        listings.append(Listing(name, header.kind, header.title.text, summary, games, path))
    return listings


def kind_of_file(path: Path) -> str | None:
    """What its first line says that it is, or none if that cannot be read."""
    try:
        return kind_of_text(read_text(path, Limits()))
    except Fault:
        return None


def kind_of_text(text: str) -> str | None:
    return next((each.kind for each in _top_of(text) if isinstance(each, written.Header)), None)


def _top_of(text: str) -> tuple[ast.Node, ...]:
    """The declarations above the first block, which are quick to read."""
    return parse(Source("", text.partition(":\n")[0]), Report(), Limits()).declarations
