"""A rule as it stands after all the layers, and the line that each part comes from."""

from __future__ import annotations

from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.checker.references import SPECIAL_CALLS
from skirmishlang.diagnostics import SkirmishError, error, whole_file
from skirmishlang.layers.rulebook import BATTLE, GEAR
from skirmishlang.loading import Game
from skirmishlang.names import closest, key_of, listed
from skirmishlang.program.core_names import CoreRule
from skirmishlang.reference.description import (
    Describer,
    Explanation,
    describe_built_in,
    named_built_ins,
)
from skirmishlang.reference.edition import declarations
from skirmishlang.reference.origins import full_name, part
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.tables import tables

_MOST_SUGGESTED = 8


def explain(game: Game, name: str) -> tuple[Explanation, ...]:
    """Each thing that a name means: `wounds` is both `model.wounds` and `unit.wounds`.

    A word in front, as in `phase shooting`, narrows it. An unknown name raises a SkirmishError.
    """
    if game.checker is None:
        raise SkirmishError(*game.diagnostics)
    name = name.strip()
    describer = Describer(game.checker)
    category, _, rest = name.partition(" ")
    found = _meanings(describer, name) or [
        each for each in _meanings(describer, rest) if each.category == category.lower()
    ]
    if not found:
        message = f"there is nothing called {name} in {game.checker.top.title}"
        place = whole_file(game.checker.top.source.shown)
        raise error("unknown-name", message, place, _advice(game.checker, name))
    return tuple(found)


def _meanings(describer: Describer, name: str) -> list[Explanation]:
    book, key = describer.book, key_of(name.strip().strip('"“”'))
    owner, dot, field = key.partition(".")
    keys = {key, f"gear.{field}"} if dot and owner in GEAR else {key}
    if key == BATTLE and not book.named(BATTLE):
        keys = {CoreRule.END_OF_BATTLE}
    if book.campaigns and key in ("round", "campaign"):
        keys |= {f"start_of_{key}", f"end_of_{key}"}
    found = [describer.describe_schedule(key)] if key in book.schedules else []
    found += [
        describer.describe(entry)
        for entry in book.entries
        if entry.name.text and keys & {entry.key, entry.name.key}
    ]
    found += [
        describe_built_in(each) for each in _built_ins() if keys & {each, each.partition(".")[2]}
    ]
    dice = [
        each
        for each in book.changed_dice
        if isinstance(each.name, ast.Literal) and each.name.value.pool.die.name == key
    ]
    lasts = [e for e in declarations(book) if isinstance(e, written.Lasts) and key == "lasts"]
    for category, lines in (("die", dice), ("length of the battle", lasts)):
        if lines:
            parts = tuple(part(book, "set", each.span, each is lines[-1]) for each in lines)
            found.append(Explanation(key, category, lines[-1].span.text, parts=parts))
    return found if key else []


def _built_ins() -> list[str]:
    return [*named_built_ins(), *SPECIAL_CALLS]


def _advice(checker: Checker, name: str) -> str:
    entries = [each for each in checker.book.entries if each.name.text]
    known = [*(each.name.text for each in entries), *map(full_name, entries), *_built_ins()]
    key = key_of(name)
    if key in tables().spellings:
        return f"`{key}` is a word of the language itself, which docs/language.md describes"
    match = closest(name, [*known, *checker.book.schedules])
    holding = (each for each in known if len(key) > 2 and key in key_of(each))
    if alike := dict.fromkeys(filter(None, [match, *holding])):
        return f"did you mean {listed(alike, 'or', _MOST_SUGGESTED)}?"
    actions = (each.name.text for each in entries if each.category == Category.ACTION)
    return f"try {listed(['turn', *actions], 'or', _MOST_SUGGESTED)}"


def as_json(explanation: Explanation) -> dict[str, object]:
    return {
        "name": explanation.name,
        "category": explanation.category,
        "heading": explanation.heading,
        "wording": explanation.wording,
        "value": explanation.value,
        "values": dict(explanation.values),
        "used_by": explanation.used_by,
        "parts": [
            {
                "role": each.role,
                "in_force": each.in_force,
                "layer": each.layer,
                "file": each.span.source.shown,
                "line": each.span.line,
                "text": "\n".join(
                    each.span.source.text.split("\n")[each.span.line - 1 : each.span.end_line]
                ),
            }
            for each in explanation.parts
        ],
    }
