"""Spoils good files at random. Whatever comes of it must be a battle or a message, never a crash.

SKIRMISH_FUZZ_ROUNDS sets how many are tried, and SKIRMISH_FUZZ_FROM the first seed.
"""

import os
import random
import re
from pathlib import Path

import pytest

from skirmishlang.diagnostics import Fault, Report, SkirmishError, Source
from skirmishlang.layers.sources import SourceSet
from skirmishlang.limits import Limits, deep_stack
from skirmishlang.loading import load_sources
from skirmishlang.syntax.encoding import decode
from skirmishlang.syntax.parser import parse
from skirmishlang.views.terminal.messages import draw_diagnostic
from tests.cases import fought, game_of

TESTS = Path(__file__).parent
FIRST = int(os.environ.get("SKIRMISH_FUZZ_FROM", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("SKIRMISH_FUZZ_ROUNDS", "120")))
LIMITS = Limits(turn_steps=200_000, battle_steps=1_000_000)
TOKEN = re.compile(r"\w+|\s+|.")
ODD_NUMBERS = ["0", "-1", "1/2", "0.001", "99999", "9" * 40, "1e9", "٣", "²", "none"]
ODD_TOKENS = [
    *"\"'“″{}()[]|:,.=+-*/#\\\t\n\0\x1b♥\u202e",
    "\n    ",
    "d0",
    "0d6",
    "[]",
    "none",
    "7+",
]


def good_texts():
    books = sorted((*TESTS.glob("language/*.cases"), *TESTS.glob("rules/**/*.cases")))
    return [[text + "\n" for text in book.read_text("utf-8").split("\n---\n")] for book in books]


def spoiled(text, other, luck):
    """Mostly slips that still parse, since those get furthest."""
    for _ in range(luck.choice([1, 1, 1, 2, 4])):
        lines, tokens = text.splitlines(keepends=True) or [""], TOKEN.findall(text) or [""]
        line, how = luck.randrange(len(lines)), luck.randrange(10)
        if how < 3:
            stranger = luck.choice(other.splitlines(keepends=True))
            lines[line] = ["", lines[line] + luck.choice(lines), lines[line] + stranger][how]
            text = "".join(lines)
            continue
        words = [n for n, token in enumerate(tokens) if token.isidentifier()] or [0]
        numbers = [n for n, token in enumerate(tokens) if token.isdigit()] or [0]
        if how < 6:
            tokens[luck.choice(words)] = luck.choice([tokens[n] for n in words] + ["none"] * 5)
        elif how < 8:
            tokens[luck.choice(numbers)] = luck.choice(ODD_NUMBERS)
        else:
            tokens[luck.randrange(len(tokens))] = luck.choice(["", *ODD_TOKENS])
        text = "".join(tokens)
    return text


def has_a_battle(game):
    for diagnostic in game.diagnostics:
        assert diagnostic.line >= 1 and diagnostic.column >= 1
        assert draw_diagnostic(diagnostic).plain
    return not game.errors and game.program.scenario is not None


def try_to_play(game, luck):
    if has_a_battle(game):
        bots = {side.name: "random" for side in game.table().board.sides if luck.random() < 0.2}
        try:
            fought(game, luck.randrange(100), bots, max_turns=2)
        except SkirmishError as failure:
            pytest.fail(f"its log does not replay: {failure}")
        return True
    return False


@pytest.mark.slow
def test_spoiled_scenarios():
    books, played = good_texts(), 0
    for seed in SEEDS:
        luck = random.Random(seed)
        text = spoiled(luck.choice(luck.choice(books)), luck.choice(luck.choice(books)), luck)
        try:
            played += try_to_play(game_of(text, limits=LIMITS), luck)
        except BaseException as crash:
            crash.add_note(f"seed {seed}:\n{text}")
            raise
    assert played > len(SEEDS) / 20, "too few get as far as the interpreter"


@pytest.mark.slow
def test_spoiled_rules():
    names = ["old_wall", "crossroads", "three_farms", "cropley_heath", "river_crossing"]
    whole = [
        game_of(Path(TESTS.parent, "scenarios", f"{n}.skirm").read_text("utf-8")) for n in names
    ]
    for seed in SEEDS[: len(SEEDS) // 2]:
        luck = random.Random(seed)
        sources = luck.choice(whole).sources
        (name,) = luck.choices(list(sources.texts), list(map(len, sources.texts.values())))
        text = spoiled(sources.texts[name], sources.texts[sources.main], luck)
        changed = SourceSet({**sources.texts, name: text}, sources.main, (), sources.aliases)
        try:
            try_to_play(load_sources(changed, limits=LIMITS), luck)
        except BaseException as crash:
            lines = set(text.split("\n")) ^ set(sources.texts[name].split("\n"))
            crash.add_note(f"seed {seed}, {name}: {lines}")
            raise


@pytest.mark.slow
def test_spoiled_bytes():
    books = good_texts()
    for seed in range(FIRST * 10, FIRST * 10 + len(SEEDS) * 10):
        luck = random.Random(seed)
        data = bytearray(luck.choice(luck.choice(books)).encode(luck.choice(["utf-8", "utf-16"])))
        for _ in range(luck.choice([1, 3, 20])):
            at = luck.randrange(len(data) + 1)
            data[at : at + luck.randrange(9)] = luck.randbytes(luck.randrange(3))
        report = Report()
        try:
            text = decode(bytes(data))
        except Fault as fault:
            assert fault.help
            continue
        with deep_stack():
            parse(Source("spoiled.skirm", text), report, LIMITS)
        for diagnostic in report.in_order():
            assert 1 <= diagnostic.line <= text.count("\n") + 1, (seed, text)
            assert "\x1b" not in draw_diagnostic(diagnostic).plain
