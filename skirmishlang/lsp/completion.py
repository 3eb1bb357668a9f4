"""What may be typed at a place: the grammar gives the keywords, and the rules give the names.

A stand-in is put where the caret is, and the file is checked with it. Where the stand-in lands in
the tree says what sort of name is wanted.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from attrs import frozen

from skirmishlang.catalogue import Listing, catalogue
from skirmishlang.diagnostics import Source, Span
from skirmishlang.layers.stack import CORE
from skirmishlang.lsp.context import trail_to
from skirmishlang.lsp.documents import Document
from skirmishlang.lsp.suggestions import Completion, Suggester
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.recogniser import Stack, Stuck, advance, expected, recognise
from skirmishlang.syntax.scanner import Token, scan
from skirmishlang.syntax.tables import tables
from skirmishlang.views.tokens import Reading, readings

__all__ = ["Completion", "Completions", "complete"]

_STAND_IN = "q0caret0"
_OPEN_BRACE = re.compile(r"(?<!\{)\{[^{}]*?((?:[^\W\d]\w*\.)*)(\w*)$")
# They are allowed after every number, or only repeat another keyword.
_UNHELPFUL = frozenset(("inch", "inches", "cm", "mm", "ft", "foot", "feet", "towards", "license"))
_AFTER_A_UNIT = ("at", "facing", "in reserve")  # Nearly always, a profile comes first.
_ADDED = ("house rules", "library")
_HEADERS = frozenset(("scenario", "ruleset", "library", "part", "house rules", "force", "campaign"))
# The words at the margin that are offered only in some kinds of file.
_ONLY_IN = {
    **dict.fromkeys(("board", "orders", "expect"), ("SCENARIO",)),
    **dict.fromkeys(("players", "scenarios", "preparation", "aftermath"), ("CAMPAIGN",)),
    "side": ("SCENARIO", "FORCE"),
    "player": ("FORCE",),
}


@frozen
class Completions:
    span: Span  # what has been typed of the word, which the chosen one replaces
    # The likeliest come first. They are not yet narrowed by what has been typed.
    items: tuple[Completion, ...]


def complete(document: Document, line: int, column: int) -> Completions:
    lines = document.text.split("\n")
    line = min(max(line, 1), len(lines))
    typed = lines[line - 1]
    column = min(max(column, 1), len(typed) + 1)
    start, end, before, rest = _cut(typed, column, document)
    span = Span(Source(document.name, document.text), line, start, line, end)
    if before is None or document.too_long:
        return Completions(span, ())
    lines[line - 1] = before + _STAND_IN + rest
    trial, at = document.retyped("\n".join(lines)), len(before) + 1
    keywords = list(_keywords(trial, line, at))
    names = list(_names(trial, line, at, bare=not rest.strip()))
    if typed[start - 1 : start] in tuple('"“„'):
        keywords, names = [], [each.quoted() for each in names if each.can_be_quoted]
    items: dict[str, Completion] = {}
    for each in names + keywords if before.strip() else keywords + names:
        items.setdefault(each.text, each)
    return Completions(span, tuple(items.values()))


def _cut(typed: str, column: int, document: Document) -> tuple[int, int, str | None, str]:
    """The columns of the word at the caret, and what goes before and after its stand-in."""
    touched = [t for t in scan(typed, 1, document.limits) if t.column < column <= t.end]
    token = touched[0] if touched else None
    if token is None or token.kind == "SIGN":
        return column, column, typed[: column - 1], " " + typed[column - 1 :]
    before, rest = typed[: token.column - 1], typed[token.end - 1 :]
    is_open = token.kind == "BAD" and token.text[0] in '"“„”'
    if token.kind == "WORD":
        return token.column, token.end, before, rest
    if is_open or (token.kind == "STRING" and column < token.end):
        if found := _OPEN_BRACE.search(token.text[: column - token.column][-200:]):
            return column - len(found[2]), column, before + '"{' + found[1], '}"' + rest
        if before.strip() or rest.strip():  # alone on its line, it is wording
            return token.column, column if is_open else token.end, before, rest
    return column, column, None, ""


def _keywords(trial: Document, line: int, column: int) -> Iterator[Completion]:
    statements = readings(trial.text, trial.limits)
    for statement in statements:
        for position, token in enumerate(statement.tokens):
            if (token.line, token.column) == (line, column):
                words = _phrases(_stack_before(statement, position))
                if position == statement.depth == 0:
                    words = _at_the_margin(words, statement, statements[0])
                elif statement.tokens[position - 1].kind in ("NUMBER", "DICE"):
                    words = (each for each in words if each != "in")
                elif position and statement.tokens[position - 1].value == ":":
                    words = (each for each in words if each not in _AFTER_A_UNIT)
                elif "HAS" in statement.terminals[max(position - 2, 0) : position]:
                    words = (each for each in words if each == "no")
                yield from (Completion(each, each, "keyword") for each in words)


def _stack_before(statement: Reading, position: int) -> Stack:
    nothing = Token("BAD", "", None, 0, 0)
    stuck = recognise(statement.before, [*statement.tokens[:position], nothing], "_NL")
    assert isinstance(stuck, Stuck)
    return stuck.stacks[0] if stuck.position == position else None


def _phrases(stack: Stack) -> Iterable[str]:
    """Each keyword that can come next, with those that must follow it, as in `for each`."""
    words = {terminal: word for word, terminal in tables().spellings.items() if word.isalpha()}

    def phrase(stack: Stack, terminal: str) -> str:
        stack = advance(stack, terminal)
        following = expected([stack])
        if len(following) == 1 and following <= words.keys():
            return f"{words[terminal]} {phrase(stack, following.pop())}"
        return words[terminal]

    found = (phrase(stack, each) for each in expected([stack]) & words.keys())
    return sorted(each for each in found if each not in _UNHELPFUL)


def _at_the_margin(words: Iterable[str], statement: Reading, first: Reading) -> Iterable[str]:
    if statement is first:
        return (each for each in words if each in _HEADERS)
    kind = next(iter(first.terminals), "")
    return (it for it in words if it not in _HEADERS and kind in _ONLY_IN.get(it, (kind,)))


def _names(trial: Document, line: int, column: int, bare: bool) -> Iterable[Completion]:
    trail = trail_to(trial.mended.tree, line, column, trial.limits)
    if trail and isinstance(trail[-2], written.Uses):
        games = ("ruleset", "campaign")
        return _files(trial, games if trail[-2].kind == "amends" else (*games, *_ADDED))
    if trail and isinstance(trail[-2], written.Example | written.UsesForce):
        return _nearby(trial)
    if trail and isinstance(trail[-2], written.Listed):
        return _files(trial, ("scenario",)) if trail[-1] is trail[-2].file else ()
    checker = trial.checkable.game.checker
    trail = trail_to(trial.checkable.tree, line, column, trial.limits)
    return Suggester(checker, trail).names(bare) if checker and trail else ()


def _files(trial: Document, kinds: tuple[str, ...]) -> Iterator[Completion]:
    for kind in kinds:
        for each in _shipped():
            if each.kind == kind and each.name != CORE:
                yield Completion(
                    each.name, each.name, "file", f"{kind}: {each.title}", each.summary
                )
    yield from _nearby(trial)


def _nearby(trial: Document) -> Iterator[Completion]:
    for path in trial.surroundings.near(trial.name):
        yield Completion(path, f'"{path}"', "file")


@cache
def _shipped() -> list[Listing]:
    return catalogue()
