"""The editor's help, from the same code as the language server's."""

from __future__ import annotations

import posixpath

from skirmishlang.diagnostics import Report, Source
from skirmishlang.lsp import completion
from skirmishlang.lsp.documents import Document
from skirmishlang.lsp.hover import hover as help_at
from skirmishlang.names import key_of
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.offsets import Offsets, units_in
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.encoding import plain_newlines
from skirmishlang.syntax.parser import parse
from skirmishlang.tools.fmt import formatter
from skirmishlang.views.highlighter import coloured

_MOST_ORIGINS = 6


def check(work: Work, name: str) -> Json:
    """The mistakes of the battle and of the file that is shown, and what each file is."""
    game = work.game
    is_in_the_battle = name in game.sources.texts
    own = () if is_in_the_battle else work.document(name).diagnostics
    layers = game.checker.book.layers if game.checker else []
    return {
        "mistakes": as_shown((*game.diagnostics, *own)),
        "title": game.checker.program.title if game.checker else None,
        "kinds": {each: kind_of(text) for each, text in work.files},
        "in_use": [_short_name(each.source.name) for each in layers],
        "used_files": list(game.sources.texts),
        # While a `uses` line is wrong, nobody can say which files the battle would use.
        "idle_files": [each for each in work.texts if layers and each not in game.sources.texts],
    }


def _short_name(name: str) -> str:
    return key_of(posixpath.splitext(posixpath.basename(name))[0])


def header_of(text: str) -> written.Header | None:
    """Its first line, if that says what it is."""
    code = (line for line in text.split("\n") if line.strip()[:1] not in ("", "#"))
    lines = parse(Source("", next(code, "")[:500]), Report(), LIMITS).declarations
    return next((each for each in lines if isinstance(each, written.Header)), None)


def kind_of(text: str) -> str | None:
    header = header_of(text)
    return header.kind if header else None


def colours(text: str) -> list[tuple[int, int, str]]:
    """Stretches of the text, each with the name of its kind in Pygments."""
    text = plain_newlines(text).encode(errors="replace").decode()
    stretches, start = [], 0
    for line in coloured(text) if len(text) <= LIMITS.file_bytes else ():
        for kind, part in line:
            end = start + units_in(part)
            if (look := " ".join(kind).lower()) not in ("name", "text whitespace", "punctuation"):
                stretches.append((start, end, look))
            start = end
        start += 1
    return stretches


def _at(work: Work, name: str, offset: int) -> tuple[Offsets, tuple[Document, int, int]]:
    document = work.document(name)
    offsets = Offsets(document.text)
    return offsets, (document, *offsets.ours(offset))


def complete(work: Work, name: str, offset: int) -> Json:
    offsets, place = _at(work, name, offset)
    found = completion.complete(*place)
    items = [
        {"label": each.label, "text": each.text, "detail": each.detail, "wording": each.wording}
        for each in found.items
    ]
    return {**offsets.range(found.span), "items": items}


def hover(work: Work, name: str, offset: int) -> Json | None:
    offsets, place = _at(work, name, offset)
    if (found := help_at(*place)) is None:
        return None
    told = found.explanation
    parts = [each for each in told.parts if each.in_force][:_MOST_ORIGINS]
    return {
        **offsets.range(found.span),
        "heading": told.heading + ("" if told.value is None else f" = {told.value}"),
        "wording": told.wording,
        "values": [f"{field} = {value}" for field, value in told.values],
        "origins": [f"{each.role.capitalize()} in {each.layer}" for each in parts],
    }


def tidy(work: Work, name: str) -> str:
    return formatter.tidy(Source(name, work.texts[name]), LIMITS)
