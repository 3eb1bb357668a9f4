"""The marks in a sentence that say which of its words are terms, so that a page can set them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skirmishlang.names import clipped, spaced

# A variable, the name of a rule, or a setting that is given by its value.
TermSort = Literal["variable", "rule", "figure"]
_MARKS = re.compile("[\x01-\x03]")
_TERM = re.compile("\x01(variable|rule|figure)(\\d*)\x02([^\x03]*)\x03")
# How tightly words hold together. Those that trail off in a clause are loose.
LOOSE, SUM, PRODUCT, TIGHT = range(4)


class Words(NamedTuple):
    words: str
    hold: int = TIGHT

    def held(self, hold: int) -> str:
        return self.words if self.hold >= hold else f"({self.words})"


class Term(NamedTuple):
    words: str
    sort: TermSort | None = None  # It is none for the words between the terms.
    entry: int | None = None  # This is its place among the rulebook's entries.


def said(name: str, most: int = 80) -> str:
    """A writer's name or text, which cannot pass for a mark."""
    return _MARKS.sub("\ufffd", clipped(spaced(name), most))


def term(words: str, sort: TermSort, entry: int | None = None) -> str:
    return f"\x01{sort}{'' if entry is None else entry}\x02{said(words, 300)}\x03"


def terms_in(sentence: str) -> Iterator[Term]:
    done = 0
    for found in _TERM.finditer(sentence):
        yield Term(sentence[done : found.start()])
        yield Term(found[3], found[1], int(found[2]) if found[2] else None)  # type: ignore[arg-type]
        done = found.end()
    yield Term(sentence[done:])


def unmarked(sentence: str) -> str:
    return "".join(each.words for each in terms_in(sentence))


def capitalised(sentence: str) -> str:
    """A variable keeps its spelling, and so does a die."""
    is_a_die = re.match(r"d\d", sentence)
    return sentence if is_a_die else sentence[:1].upper() + sentence[1:]
