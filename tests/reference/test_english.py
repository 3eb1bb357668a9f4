"""Rules that have no wording, put into English."""

import re

import pytest

from skirmishlang.builtins import BUILTINS
from skirmishlang.reference.description import named_built_ins
from skirmishlang.reference.english.axes import axes_of
from skirmishlang.reference.english.phrasebook import PHRASES, form_for
from skirmishlang.reference.english.steps import Instructor
from skirmishlang.reference.english.terms import unmarked
from skirmishlang.reference.values import Reckoner
from tests.cases import game_of

GAME = """ruleset "Plain"
profile Boss
weapon Bow
setting far = 12"
state model.pinned = no
state model.turnover = no
stat shoots = no
kind Ground: open, cover
define may_hit(model: Model, foe: Model) = yes
action hide(model: Model): stop
table to_hit:
    |          | open | cover |
    | up to 9" | 4+   | 5+    |
    | over 9"  | 5+   | 6+    |
table harm(model: Model):
    | 1-3 | wound(model, 1) |
    | 4+  | remove(model)   |
rule tried(model: Model, foe: Model):
    {}
"""


def rule_with(lines):
    game = game_of(GAME.replace("{}", lines.replace("\n", "\n    ")))
    assert not game.errors
    return Reckoner(game.checker), game.checker.book


def english(lines):
    def flat(steps):
        return " ".join(
            unmarked(each.sentence) + (f" [{flat(each.inner)}]" if each.inner else "")
            for each in steps
        )

    reckoner, book = rule_with(lines)
    (entry,) = book.named("tried")
    return flat(Instructor(reckoner).rule_steps(entry, entry.versions[0]))


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("not model.on_board", "the model is not on the board"),
        ("not (turn = 1 or turn < 5)", "the turn is not 1 and the turn is at least 5"),
        (
            "not (model.pinned and (foe.moved or foe.shoots))",
            "the model is not pinned, or (the foe has not moved and does not shoot)",
        ),
        ("turn - (2 - 1) <= (1 + 1) * 3", "the turn − (2 − 1) is at most (1 + 1) × 3"),
        ("model.turnover", "the model is marked turnover"),
        ("not may_hit(model, foe)", "the model may not hit the foe"),
        ("distance(model, foe) > far", 'the model is more than 12" from the foe'),
        ("model has no Bow", "the model does not have a Bow"),
        ("turn is 3-4", "the turn is 3 to 4"),
        ("roll d6 is not 4+", "a d6 roll fails to score 4+"),
        ("count(model.enemies) = 0", "the model has no enemies"),
        ("no e in model.enemies where not e.pinned", "every one of the model’s enemies is pinned"),
        ("not (any e in model.enemies where e is Boss)", "none of the model’s enemies is a Boss"),
        (
            "any m in models where m.wounds > model.wounds",
            "for at least one model M among the models on the board, "
            "model M’s wounds are over the model’s wounds",
        ),
    ],
)
def test_a_condition_keeps_its_meaning(condition, words):
    assert re.fullmatch(rf"If {re.escape(words)}[,:] stop here\.", english(f"if {condition}: stop"))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (
            "for each e in model.enemies where e.pinned and not e.moved:\n"
            "    set e.pinned = no\n    wound(e, roll d3)",
            "For each of the model’s enemies that are pinned and have not moved: "
            "[The enemy is no longer marked pinned. The enemy loses a d3 roll wounds.]",
        ),
        (
            "let hits = roll 2d6\nwhile hits > 0: take 1 from hits",
            "Roll 2d6, and call the result hits. Repeat while hits is over 0: take 1 from hits.",
        ),
        (
            "repeat 3 times: harm(roll d6, foe)",
            "Repeat 3 times: look up a d6 roll on the harm table, for the foe.",
        ),
        (
            'if model.pinned: say "ow"\nelse: remove(foe)',
            "If the model is pinned, nothing happens. Otherwise, remove the foe.",
        ),
        (
            "if not offer hide to model: remove(model)",
            "The model may take the action hide. If no action is taken, remove the model.",
        ),
        (
            'move_to(model, away_from(reach(model, 6"), foe))',
            'Move the model away from the foe, as far as it can go with a move of 6".',
        ),
        (
            "if model.pinned: give 0\ngive max(1, turn - 2) * 2",
            "If the model is pinned, stop here: the result is 0. "
            "The result is (the turn − 2, but at least 1) × 2.",
        ),
    ],
)
def test_statements_become_steps(lines, words):
    assert english(lines) == words


@pytest.mark.parametrize(
    ("lines", "table", "axes"),
    [
        ("give to_hit(distance(model, foe), open)", "to_hit", ("Distance", "Ground")),
        ('let range = 3"\ngive to_hit(range, cover)', "to_hit", ("Range", "Ground")),
        ("let row = roll d6\nharm(row + 1, foe)", "harm", ("d6 roll, modified", "Effect")),
        ("stop", "harm", ("Number", "Effect")),
    ],
)
def test_a_table_is_labelled_by_what_is_looked_up_in_it(lines, table, axes):
    reckoner, book = rule_with(lines)
    assert axes_of(reckoner, book.named(table)[0]) == axes


def test_the_phrasebook_has_every_form_of_every_built_in_that_is_called():
    called = [each for each in named_built_ins() if "." not in each]
    forms = [(name, form.parameters) for name in called for form in BUILTINS[name]]
    assert [each for each in forms if form_for(PHRASES[each[0]], each[1]) is None] == []
    assert {*PHRASES} - {*BUILTINS} <= {"shuffle", "starting"}
