"""Mistakes as the page shows them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from skirmishlang.diagnostics import Diagnostic
from skirmishlang.playground.worker.offsets import Offsets
from skirmishlang.playground.worker.work import Json
from skirmishlang.views.pages import clipped, printable

_MOST_SHOWN = 100
# There is no command line here.
_IN_A_BROWSER = {
    re.compile(r"`skirmish list`"): "“Examples”",
    re.compile(
        r"If this is meant, raise it with --limit \S+"
    ): "Only the command line can raise it",
    re.compile(r"(; )?watch it with: .*"): "",
    re.compile(r"house rules are added to one with --with"): "“New file” makes one",
    re.compile(r"--seed"): "seed",
}
_offsets = lru_cache(maxsize=8)(Offsets)


def as_shown(diagnostics: Iterable[Diagnostic]) -> list[Json]:
    """Errors first. What two checks of the same text both found is told once."""
    found = {
        (each.span.source.name, each.span.line, each.span.column, each.message): each
        for each in diagnostics
    }
    ordered = sorted(found.values(), key=lambda each: each.severity != "error")
    return [_one(each) for each in ordered[:_MOST_SHOWN]]


def _one(diagnostic: Diagnostic) -> Json:
    span = diagnostic.span
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": sentence(diagnostic.message),
        "help": sentence(diagnostic.help or ""),
        "file": span.source.name,
        "line": span.line if span.source.text else None,
        **_offsets(span.source.text).range(span),
    }


def sentence(words: str) -> str:
    """Names keep their own letter case."""
    for pattern, instead in _IN_A_BROWSER.items():
        words = pattern.sub(instead, words)
    words = clipped(printable(words.strip()), 1000)
    first = words.partition(" ")[0]
    words = words[0].upper() + words[1:] if first.isalpha() and first.islower() else words
    return words if words.endswith((".", "?")) or not words else words + "."
