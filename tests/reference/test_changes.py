"""What counts as a difference, and the words for it."""

import pytest
from attrs import evolve

from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import load_sources
from skirmishlang.reference.changes.changes import changes_between
from skirmishlang.reference.changes.house_rules import as_house_rules
from skirmishlang.syntax import ast

GAME = """\
scenario "Scrap"
"A small fight. It is soon over."
turn: moving, punching
setting hit_on = 4+
setting share = 50%
stat speed = 12"
stat pace = model.speed
kind Mood: calm, cross
profile Boss:
    wounds = 3
profile Chump
profile Ogre like Boss
gear Horse
gear Hat
table luck:
    |     | calm | cross |
    | 1-3 | 0    | 1     |
    | 4-6 | 1    | 2     |
phase moving:
    say "all is still"
phase punching:
    offer punch to each of models
action punch(model: Model, target: Model in model.enemies):
    "A punch wounds on {hit_on}."
    require touching(model, target) else "too far" as in_reach
    if roll d6 is hit_on:
        wound(target, 1)
        heal(model, 1)
after punch as gloating: heal(model, 2)
after punch as reeling: wound(model, 1)
before punch: heal(target, 3)
modify hit_on to 3+ when turn = 1 as fresh
modify hit_on to 5+ when turn < 3 as cold
modify speed by 1" when turn = 2
modify speed by 2" when turn = 3
victory early when turn = 8: declare_draw
victory late when turn = 9: declare_draw
check numbers: warn(Red, "so few")
tactics standard:
    punch when model is Boss: never
    punch: always
board 3' x 2':
    Crag: Rock circle (28, 12) radius 2"
    "Old Wall": Wall rectangle (5, 10) to (15, 11)
side Red:
    Ann: Boss with Horse and Hat at (2, 2)
    Levy: 3 Chump at (6, 2)
side Blue:
    Bob: Chump at (2, 9)
lasts 6 turns
orders:
    turn 1:
        moving rolling 1
"""


def game(*edits, settings=(), **files):
    text = GAME
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    texts = {"main.skirm": text} | {f"{name}.skirm": each for name, each in files.items()}
    found = load_sources(SourceSet(texts, "main.skirm"), settings, installed=True)
    assert not found.errors
    return found


def swapped(one, other):
    lines = [next(e for e in GAME.split("\n") if each in e) + "\n" for each in (one, other)]
    return "".join(lines), "".join(reversed(lines))


@pytest.fixture(scope="module")
def plain():
    return game()


def changes(before, after):
    return changes_between(before.checker, after.checker)


@pytest.mark.parametrize(
    "edit",
    [
        ('speed = 12"', "SPEED  =  1'   # a foot"),
        ("50%", "1/2", "| 1-3 |", "| 1 to 3 |", "Bob: Chump", "bob: 1 chump"),
        ('"Old Wall"', "old_wall", "Horse and Hat", "Horse, Hat", "roll d6", "roll 1d6"),
        ("turn: moving, punching", "turn:\n\tmoving\n\tpunching"),
        ("small fight. It", 'small"\n"fight. It', "before punch", "at start of punch"),
        (*swapped("setting hit_on", "setting share"), *swapped("| 1-3", "| 4-6")),
        (*swapped('by 1"', 'by 2"'), *swapped("gear Horse", "gear Hat")),
        ("profile Chump", "profile Chump:\n    wounds = 1"),
        (
            "hit_on = 4+",
            "hit_on = 2+\nset hit_on = 4+",
            "wounds = 3",
            "wounds = 9\nset Boss.wounds = 3",
        ),
        ("3 Chump at (6, 2)", "2 Chump at (6, 2)", "lasts", "set Levy.size = 3\nlasts"),
        ("lasts", 'rule idle: say "hm"\nafter idle: say "so"\nremove idle\nlasts'),
    ],
)
def test_these_make_no_difference(plain, edit):
    assert changes(plain, game(*edit)) == []


def test_nor_does_the_splitting_into_files(plain):
    lines = "setting hit_on = 4+\nsetting share = 50%\n"
    assert changes(plain, game(lines, 'uses "more.skirm"\n', more=f'library "M"\n{lines}')) == []


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("wounds = 3", "wounds = 4"), "Boss: wounds 3 → 4"),
        (("profile Chump", 'profile Chump:\n    speed = 5"'), 'Chump: speed 12" → 5"'),
        (("gear Hat", 'gear Hat:\n    speed = 12"'), 'Hat: now has speed = 12"'),
        (("Ogre like Boss", "Ogre like Chump"), "Ogre: like Boss → Chump"),
        (("hit_on = 4+", "hit_on = 5+"), "hit_on: 4+ → 5+"),
        (("calm, cross", "cross, calm"), "Mood: calm, cross → cross, calm"),
        (("(28, 12)", "(31, 12)"), 'Crag is 3" further east'),
        (
            ("(5, 10) to (15, 11)", "(4, 8) to (14, 9)"),
            'Old Wall is 1" further west and 2" further south',
        ),
        (('radius 2"', 'radius 3"'), 'Crag: circle (28, 12) radius 2" → circle (28, 12) radius 3"'),
        (("at (2, 9)", "in reserve"), "Bob: at (2, 9) → in reserve"),
        (("3 Chump", "4 Chump"), "Levy: 3 Chump → 4 Chump"),
        (("3' x 2'", "91.44cm x 60.96cm"), "the board: 3' x 2' → 91.44cm x 60.96cm"),
        (("lasts 6", "lasts 7"), "lasts: 6 turns → 7 turns"),
        (("rolling 1", "rolling 2"), "orders"),
        (("moving, punching", "punching, moving"), "the turn"),
        (("gear Hat", "gear Hat\ngear Cape"), "new: gear Cape"),
        (("profile Ogre like Boss\n", ""), "removed: profile Ogre like Boss"),
        (swapped("Ann:", "Levy:"), "the order of the units: Ann, Levy → Levy, Ann"),
        (swapped("Crag:", "Old Wall"), "the order of the terrain: Crag, Old Wall → Old Wall, Crag"),
        (swapped("early", "late"), "the order of the victory rules: early, late → late, early"),
        (
            swapped("fresh", "cold"),
            "the order of the modifiers of hit_on: fresh, cold → cold, fresh",
        ),
        (swapped("punch when", "punch: always"), "tactics standard for punch"),
        (
            swapped("gloating", "reeling"),
            "the order of the triggers after punch: gloating, reeling → reeling, gloating",
        ),
        (
            swapped("stat speed", "stat pace"),
            "the order of the fields that make up pace: speed, pace → pace, speed",
        ),
    ],
)
def test_a_change_of_play_is_said_as_a_player_would(plain, edit, said):
    assert [(e.text, e.is_wording) for e in changes(plain, game(*edit))] == [(said, False)]


@pytest.mark.parametrize(
    "edit",
    [
        ("A punch wounds", "A blow wounds"),
        ("all is still", "nothing stirs"),
        ("so few", "too few"),
        ("too far", "out of reach"),
        ("as gloating", "as crowing"),
        ('"Scrap"', '"Brawl"'),
        ("soon over", "not long"),
        ("A small fight. It is soon over.", "It is soon over. A small fight."),
        ("    require", '    told "{model} swings"\n    require'),
        ("turn:", 'author "Ann"\nchapter "Play"\nexample "one.skirm"\nturn:'),
    ],
)
def test_wording_is_told_apart(plain, edit):
    assert [each.is_wording for each in changes(plain, game(*edit))] == [True]


def test_only_the_lines_that_differ_are_shown_under_what_they_stand_in(plain):
    (change,) = changes(plain, game("heal(model, 1)", "heal(model,\n            2)  # more"))
    assert change.lines == [
        (" ", "if roll d6 is hit_on:"),
        ("-", "    heal(model, 1)"),
        ("+", "    heal(model, 2)"),
    ]


def test_a_new_else_leaves_its_if_unchanged(plain):
    (change,) = changes(plain, game("heal(model, 1)", "heal(model, 1)\n    else: stop"))
    assert change.lines == [("+", "else:"), ("+", "    stop")]


def test_a_line_that_leaves_its_block_is_a_change(plain):
    (change,) = changes(plain, game("        heal(model, 1)", "    heal(model, 1)"))
    assert (change.name, change.is_wording) == ("punch", False)


def test_the_same_line_may_come_to_mean_something_else():
    files = {"one": 'library "One"\ndefine bonus = 1\n', "two": 'library "Two"\ndefine bonus = 2\n'}
    games = [
        game(
            "turn:", f'uses "{a}.skirm", "{b}.skirm"\nturn:', "target, 3", "target, bonus", **files
        )
        for a, b in (("one", "two"), ("two", "one"))
    ]
    assert [each.text for each in changes(*games)] == [
        "before punch: `bonus` now stands for something else of that name"
    ]


@ast.node
class Novelty(ast.Node):
    name: ast.Name
    value: ast.Node


def test_a_sort_of_declaration_that_it_has_no_words_for_is_still_compared():
    games = [game("lasts", f"set share = {share}\nlasts") for share in (1, 2)]
    for each in games:
        layer = each.checker.book.layers[-1]
        *_, line, _, _ = lines = layer.files[0].declarations
        each.checker.book.named("share")[0].versions.pop()
        novelty = Novelty(line.span, line.dotted.name, line.value)
        layer.files[0] = evolve(layer.files[0], declarations=(*lines, novelty))
    (change,) = changes(*games)
    assert (change.name, change.lines) == (
        "share",
        [("-", "set share = 1"), ("+", "set share = 2")],
    )


@pytest.mark.parametrize(
    ("edit", "written"),
    [
        (("wounds = 3", "wounds = 4"), "change profile Boss:\n    wounds = 4\n"),
        (("hit_on = 4+", "hit_on = 5+"), "set hit_on = 5+\n"),
        (("| 1    | 2 ", "| 1    | 3 "), "change rows of table luck:\n"),
        (("heal(model, 1)", "heal(model, 2)"), "replace action punch("),
        (
            ('    require touching(model, target) else "too far" as in_reach\n', ""),
            "remove in_reach",
        ),
        (("    if roll", "    require turn > 1\n    if roll"), "change action punch:\n"),
        (("heal(model, 2)", "heal(model, 5)"), "remove trigger gloating\n"),
        (swapped("fresh", "cold"), "remove modifier fresh\n"),
        (("moving, punching", "punching, moving"), "change turn:\n"),
        (("gear Hat", "gear Hat\ndie d6: 1, 6"), "die d6: 1, 6\n"),
        (
            ('speed = 12"', 'speed = 9"', "profile Chump", 'profile Chump:\n    speed = 12"'),
            'change profile Chump:\n    speed = 12"',
        ),
    ],
)
def test_an_edit_is_written_as_house_rules_and_so_is_its_undoing(plain, edit, written):
    edited = game(*edit)
    text, left_out = as_house_rules(plain, edited, "Ours")
    assert (written in text, left_out) == (True, [])
    assert as_house_rules(edited, plain, "Back").left_out == []


def test_what_house_rules_cannot_say_is_left_out_and_named(plain):
    edited = game("target, 3", "target, 4", "(28, 12)", "(28, 14)", "50%", "25%")
    text, left_out = as_house_rules(plain, edited, "Ours")
    assert [each.name for each in left_out] == ["before punch", "Crag"]
    assert text.endswith('#   before punch\n#   Crag is 2" further north\n\nset share = 25%\n')


def test_house_rules_cannot_outdo_a_setting_of_the_command_line(plain):
    _, left_out = as_house_rules(game(settings=["hit_on=6+"]), plain, "Ours")
    assert [each.text for each in left_out] == ["hit_on: 6+ → 4+"]


def test_a_part_that_would_break_the_first_scenario_is_left_out_alone(plain):
    wide = ("profile Chump", 'profile Chump:\n    base = 5"', "50%", "25%")
    edited = game(*wide, "(6, 2)", "(9, 4)", "(2, 9)", "(4, 19)")
    text, left_out = as_house_rules(plain, edited, "Ours")
    assert [each.name for each in left_out] == ["Chump", "Levy", "Bob"]
    assert "set share = 25%" in text
