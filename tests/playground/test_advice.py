"""Advice is worded for the page, which has no commands and no flags."""

import ast
import re
from pathlib import Path

import pytest

import skirmishlang
from skirmishlang.advice import (
    ExplainRule,
    Facility,
    UseSeed,
    WatchBattle,
    advise,
    with_aside,
    with_clause,
    worded,
)
from skirmishlang.limits import Limits
from skirmishlang.playground.worker.mistakes import for_the_page
from tests.playground.asking import DUEL, ask, work_of

PACKAGE = Path(skirmishlang.__file__).parent
COMMAND = re.compile(r"`skirmish |[\s`]--[a-z]|pip install")
# The page shows no diagnostic that these make.
COMMAND_LINE_ONLY = (
    *(
        "advice.py",
        "inputs.py",
        "verifying.py",
        "cli/",
        "tools/export/",
    ),
    *("live/session/saved_game.py", "analysis/simulation/cluster.py"),
    *("analysis/simulation/workers.py", "views/simulation/terminal.py"),
)


@pytest.mark.parametrize(
    ("advice", "at_the_command_line", "in_the_page"),
    [
        (
            with_clause("Mend it.", WatchBattle("skirmish run a", 7)),
            "Mend it; watch it with: skirmish run a --seed 7",
            "Mend it",
        ),
        (
            with_aside(with_clause("change it", ExplainRule("a", "shoot")), "With ", UseSeed(3)),
            "change it; `skirmish explain a shoot` shows the rule (With --seed 3)",
            "change it (With seed 3)",
        ),
        (
            advise("Modify a value: ", Facility.LIST_VALUES, "."),
            "Modify a value: `skirmish explain` lists them.",
            "Modify a value.",
        ),
        (
            with_aside(Limits().exceeded("dice", "too many", "Roll fewer.").help, "Here."),
            "Roll fewer. If this is meant, raise it with --limit dice=20000 (Here.)",
            "Roll fewer. Only the command line can raise it (Here.)",
        ),
    ],
)
def test_each_edge_has_its_own_words(advice, at_the_command_line, in_the_page):
    assert str(advice) == at_the_command_line
    assert worded(advice, for_the_page) == in_the_page


def test_what_never_came_into_play_comes_with_its_place():
    work = work_of(DUEL + 'at end of turn when turn < 0:\n    say "so"\n')
    (note,) = ask("run", work=work, seed="1")["unused"]
    assert (note["severity"], note["line"]) == ("note", DUEL.count("\n") + 1)
    assert "`turn < 0` was never true" in note["message"]


def test_a_false_expectation_points_to_the_page():
    work = work_of(DUEL + "orders:\n    turn 1:\n        expect Hawk.wounds = 9\n")
    assert "see in “Watch” where" in ask("run", work=work, seed="1")["mistakes"][0]["help"]


def test_a_users_words_are_not_taken_for_a_flag():
    work = work_of(DUEL.replace("uses simplified", 'uses "--seed.skirm"'))
    assert "--seed.skirm" in ask("check", work=work, name="a.skirm")["mistakes"][0]["message"]


def test_no_message_that_the_page_can_show_names_a_command():
    found = []
    for path in PACKAGE.rglob("*.py"):
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(COMMAND_LINE_ONLY):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
            remedies = (
                n for n in nodes if getattr(getattr(n, "func", None), "id", "") == "ByCommand"
            )
            unseen = docstrings | {part for each in remedies for part in ast.walk(each)}
            texts = (n for n in nodes if isinstance(n, ast.Constant) and n not in unseen)
            found += [f"{name}:{each.lineno}" for each in texts if COMMAND.search(str(each.value))]
    assert not found, "name a remedy from advice.py instead"
