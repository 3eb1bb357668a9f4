"""No edit may be missed. These make small edits to the shipped files, and look for each.

SKIRMISH_FUZZ_ROUNDS sets how many edits that still load are made to each game.
"""

import os
import random

import pytest
from attrs import evolve

from skirmishlang.diagnostics import Report, Source
from skirmishlang.limits import Limits
from skirmishlang.loading import load, load_sources
from skirmishlang.names import key_of
from skirmishlang.reference.changes.changes import in_words
from skirmishlang.reference.changes.differences import Differences
from skirmishlang.reference.changes.inventory import Inventory
from skirmishlang.syntax import ast
from skirmishlang.syntax.parser import parse
from skirmishlang.syntax.scanner import scan

ROUNDS = int(os.environ.get("SKIRMISH_FUZZ_ROUNDS", "2"))
GAMES = [
    ("old_wall", "overwatch", "injuries", "wandering_monster"),
    ("first_volley", "break_and_run"),
    ("first_foothold",),
    ("first_cards", "cliffhanger"),
    ("river_crossing",),
    ("three_farms",),
    ("cropley_heath",),
]
OPPOSITES = [
    *(("<", "<="), (">", ">="), ("=", "!="), ("+", "-"), ("*", "/"), ("and", "or"), ("yes", "no")),
    *(("before", "after"), ("start", "end"), ("lowest", "highest"), ("each", "one")),
    *(("offer", "demand"), ("any", "no"), ("every", "the"), ("always", "never"), ("by", "times")),
    *(("stop", "cancel"), ("most", "least"), ("stat", "state"), ("weapon", "gear")),
    *(("quiet", "secret"), ("not", ""), ("over", "from"), ("if", "while")),
]
SWAPS = {**dict(OPPOSITES), **{b: a for a, b in OPPOSITES}}
WORDS_ONLY = ("say", "told", "author", "chapter", "example")


def tree(part):
    match part:
        case ast.Name() if not part.quoted:
            return key_of(part.text)
        case ast.Node():
            return type(part), tree(tuple(ast.parts_of(part)))
        case tuple():
            return tuple(map(tree, part))
    return type(part), part


def tree_of(text):
    return tree(parse(Source("", text), Report(), Limits()).declarations)


def mutated(text, chance):
    """The text with one token changed, the number of its line, and whether that is wording."""
    lines = text.split("\n")
    number = chance.randrange(len(lines))
    tokens = [each for each in scan(lines[number], 1, Limits()) if each.kind != "COMMENT"]
    likely = [e for e in tokens if e.text in SWAPS or e.kind not in ("WORD", "SIGN")]
    if not tokens:
        return None
    token = chance.choice(likely if likely and chance.random() < 0.7 else tokens)
    if token.kind == "STRING":
        new = token.text[:-1] + ' too"'
    elif digits := [n for n, each in enumerate(token.text) if each.isdigit()]:
        at = digits[-1]
        new = token.text[:at] + str((int(token.text[at]) + 1) % 10) + token.text[at + 1 :]
    else:
        nearby = scan(" ".join(lines[max(0, number - 3) : number + 3]), 1, Limits())
        new = SWAPS.get(token.text, chance.choice([token, *nearby]).text)
    line = lines[number]
    lines[number] = line[: token.column - 1] + new + line[token.end - 1 :]
    is_wording = '"' in new or bool({each.text for each in tokens} & {*WORDS_ONLY, "as"})
    return "\n".join(lines), number + 1, is_wording


def edits(base, seed):
    chance, texts = random.Random(seed), base.sources.texts
    names = sorted(texts)
    found = 0
    while found < ROUNDS:
        (name,) = chance.choices(names, [len(texts[each]) for each in names])
        if not (edit := mutated(texts[name], chance)):
            continue
        text, line, is_wording = edit
        edited = load_sources(evolve(base.sources, texts={**texts, name: text}))
        if not edited.errors and tree_of(text) != tree_of(texts[name]):
            found += 1
            yield edited, name, line, is_wording


def is_overridden(base, name, line):
    """Whether a later file has put something else in place of this line."""
    return any(
        (span := each.span).source.name == name and span.line <= line <= span.end_line
        for entry in base.checker.book.entries
        for each in entry.versions[: None if entry.removed else -1]
        if entry.removed or type(each).__name__ in ("Setting", "Field", "Value", "Routine")
    )


@pytest.mark.parametrize("names", GAMES, ids=lambda names: names[0])
def test_every_edit_is_named(names):
    base, missed = load(names[0], names[1:]), []
    before = Inventory(base.checker)
    for edited, name, line, is_wording in edits(base, names[0]):
        changes = in_words(Differences(before, Inventory(edited.checker)))
        is_named = any(is_wording or not each.is_wording for each in changes)
        if not (is_named or is_overridden(base, name, line)):
            missed.append((name, line, edited.sources.texts[name].split("\n")[line - 1]))
    assert missed == []
