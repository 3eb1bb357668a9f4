"""Lists as people type them, with the profiles, gear and stats of a game that is known."""

import pytest

from skirmishlang.formats.roster.importing import Request, import_lists
from skirmishlang.loading import load
from tests.cases import game_of
from tests.formats.test_army_lists import army, said, totals

RULES = load("simplified")
CLUB = 'Profile,Speed,Wounds,Points\nOgre,4",5,40\nBoss,,9,30\nTroll,3",7,60'


def imported(text, **tables):
    files = {f"{name}.csv": each.encode() for name, each in tables.items()}
    files["reds.txt"] = text.encode()
    return import_lists(files, Request(RULES, ["simplified"], game_of))


def lines(result):
    """Those of the side, without the name of the first unit."""
    body = result.text.partition("side reds:\n")[2].partition(": ")[2]
    return "; ".join(each.partition("  #")[0].strip() for each in body.splitlines())


def codes(result):
    return {each.code for each in result.diagnostics} - {"one-side", "forces", "set-up"}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("6 Chumps, 3 with Bows", "3 Chump with Bow, 3 Chump"),
        ("6 Chumps, two with Bows", "2 Chump with Bow, 4 Chump"),
        ("6 Chumps, 2 models with Bows", "2 Chump with Bow, 4 Chump"),
        ("6 Chumps, of which 2 have bows", "2 Chump with Bow, 4 Chump"),
        ("6 Chumps, half with Bows", "3 Chump with Bow, 3 Chump"),
        ("5 Chumps (2 have bows)", "2 Chump with Bow, 3 Chump"),
        ("6 Chumps, 2 with Bows and Horses", "2 Chump with Bow and Horse, 4 Chump"),
        ("6 Chumps - 2 with Bows and Horses", "2 Chump with Bow and Horse, 4 Chump"),
        ("6 Chumps, Horses, 2 with Bows", "2 Chump with Horse and Bow, 4 Chump with Horse"),
        ("6 Chumps (2 with Bows, 4 without)", "2 Chump with Bow, 4 Chump"),
        ("6 Chumps: 2 Chumps with Bows, 4 Chumps with Guns", "2 Chump with Bow, 4 Chump with Gun"),
        ("Boss with Bow, Veteran with Gun", "Boss with Bow, Veteran with Gun"),
        ("2 Veterans on horses", "2 Veteran with Horse"),
        ("Two Veterans with guns", "2 Veteran with Gun"),
        ("Twenty-four Chumps", "24 Chump"),
        ("A Boss with two guns", "Boss with Gun and Gun"),
        ("3 Chumps with Bows and 1 Veteran with Gun", "3 Chump with Bow, Veteran with Gun"),
        ("3 Chumps and 1 Veteran", "3 Chump, Veteran"),
        ('2 Veterans\n  Speed: 8"', '2 Veteran; speed = 8"'),
        ('2 Veterans, speed: 12"', '2 Veteran; speed = 12"'),
        ("1 Boss\n  Wounds: 4", "Boss; wounds = 4"),
        ("1 Boss\nWounds: 4", "Boss; wounds = 4"),
        ("1 Boss\n- 4 wounds", "Boss; wounds = 4"),
        ("1 Boss, wounds 12", "Boss; wounds = 12"),
        ("1 Boss (wounds: 4)", "Boss; wounds = 4"),
        ("1 Veteran, 3 wounds", "Veteran; wounds = 3"),
        ("1 Veteran with Bow and three wounds", "Veteran with Bow; wounds = 3"),
        ('1 Boss with Bow\n  Wounds 4\n  Speed 8"', 'Boss with Bow; wounds = 4; speed = 8"'),
        ('1 Boss\n  Bow\n  Wounds 4 Speed 8"', 'Boss with Bow; wounds = 4; speed = 8"'),
    ],
)
def test_a_typed_line_is_read_as_it_was_meant(text, wanted):
    result = imported(text)
    assert (lines(result), codes(result)) == (wanted, set())


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Hawk: Veteran with Gun and Horse", "Veteran with Gun and Horse"),
        ("Hawk - Veteran, Gun", "Veteran with Gun"),
        ("Hawk (Boss)", "Boss"),
        ("Hawk (Boss) with Bow", "Boss with Bow"),
        ("Hawk (Boss)\n- Bow", "Boss with Bow"),
        ("Hawk the Boss with Bow\n2 Chumps", "Boss with Bow; Chumps: 2 Chump"),
        ("Hawk: Veteran with Gun, 4 Chump", "Veteran with Gun, 4 Chump"),
        ("5 Hawk (Chumps)", "5 Chump"),
    ],
)
def test_a_unit_may_have_a_name_of_its_own(text, wanted):
    result = imported(text)
    assert f"    Hawk: {wanted.partition(';')[0]}\n" in result.text
    assert (lines(result), codes(result)) == (wanted, set())


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("6 Chumps, 3, Bows", "kept-as-note", "`3` on line 1"),
        ("6 Chumps (5 models)", "kept-as-note", "`6` on line 1"),
        ("6 Chumps (2, 30 pts)", "kept-as-note", "`2` on line 1"),
        ("6 Chumps, 8 with Bows", "kept-as-note", "8 of only 6"),
        ('2 Veterans\n  Pace: 8"', "kept-as-note", '`8"` on line 2'),
        ("1 Boss\n  Wounds: 4\n  Wounds: 5", "kept-as-note", "`Wounds: 5`"),
        ("1 Boss\n  Horse\n    Wounds: 2", "kept-as-note", "`Wounds: 2`"),
        ("4 Chumps without bows", "kept-as-note", "without bows"),
        ("1 Boss, +1 wound", "new-gear", "wound"),
        ("1 Boss (30 pts) with Bow (5 pts)", "included-points", "Boss"),
        ("4 Chumps, Boss", "added-models", "4 models and 1 more"),
        ("5 Chumps, half with Bows", "shared-gear", "Chumps"),
        ("1 Wizard with Chump", "new-profiles", "Wizard"),
    ],
)
def test_what_is_not_used_or_is_guessed_is_told(text, code, words):
    assert words in said(imported(text), code)


def test_a_number_in_words_may_be_part_of_a_name():
    result = imported("Seven Hills\n\nTen Pikes\n- Two hand weapons\nTwo units of five Chumps")
    assert totals(result) == {"Seven Hills": (20, 0)}
    assert army(result)["Pikes 1", "Two hand weapons"] == 10


@pytest.mark.parametrize("name", ["Ogre", "Ogres"])
def test_a_table_of_profiles_describes_the_lists_models(name):
    result = imported(f"2 {name}\n1 Boss (35 pts)", club=CLUB)
    assert totals(result) == {"reds": (3, 115)} and "Ogre" in said(result, "taken-as-profiles")
    assert {key[2:]: n for key, n in army(result, "wounds").items()} == {(5,): 2, (9,): 1}
    assert result.text.count("profile ") == 1 and 'speed = 4"' in result.text


@pytest.mark.parametrize("blues", ["Name,Wounds\nBoss,9", "Profile,Count,Wounds\nOgre,1,5"])
def test_a_warband_with_stats_is_still_a_side(blues):
    assert totals(imported("2 Ogres\n1 Boss", blues=blues)) == {"blues": (1, 0), "reds": (3, 0)}
