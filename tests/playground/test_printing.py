"""The sheets and the rulebook in the page."""

import pytest

from tests.playground.asking import DUEL, Refusal, ask, work_of

BOOK = 'house rules "Club"\namends simplified\nchapter "Luck"\nexample "shot.skirm"\n'
SHOT = (
    DUEL.replace("Duel", "A Long Shot")
    + "orders:\n    setup:\n        initiative rolling 6, 1\n"
    + "    turn 1:\n        Hawk: move to (10, 5)\n"
)


def test_only_the_chosen_sheets_and_side_are_printed():
    page = ask("sheets", work=work_of(DUEL), paper="a4", wanted=["cards"], side="Red")["page"]
    assert ("Hawk" in page, "Mob" in page, "Crag" in page) == (True, False, False)


def test_rules_with_no_battle_have_a_reference_but_no_map():
    work = work_of('house rules "Club"\namends simplified\n')
    assert "Chump" in ask("sheets", work=work, paper="a4", wanted=["reference", "handout"])["page"]
    with pytest.raises(Refusal, match="nothing to print"):
        ask("sheets", work=work, paper="a4", wanted=["handout"])


def test_a_rulebooks_examples_are_printed_and_travel_in_a_bundle():
    work = work_of(DUEL, ["club.skirm"], club=BOOK, shot=SHOT)
    saved = ask("save_bundle", work=work)
    opened = ask("open_files", work=work_of(DUEL), files=[("a.skirmz", saved["content"])])["work"]
    assert (saved["left_out"], opened["files"]) == ([], work["files"])
    assert "A Long Shot" in ask("rulebook", work=opened, paper="a4")["page"]


def test_a_missing_example_is_told_of():
    told = ask("rulebook", work=work_of(DUEL, ["club.skirm"], club=BOOK), paper="a4")["mistakes"]
    assert (told[0]["code"], told[0]["line"]) == ("example-left-out", 4)
