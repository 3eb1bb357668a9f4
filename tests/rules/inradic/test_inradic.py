"""Inradic's page says what the rules do, and its scenarios play."""

import re
from pathlib import Path

import pytest

from skirmishlang.loading import load
from tests.cases import fought, judge

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
PAGE = (ROOT / "docs/games/inradic.md").read_text(encoding="utf-8")


def test_every_change_on_the_page_is_played_in_a_case():
    lines = re.findall(r"^\| [^`|][^|]* \| `((?:[a-z]+ )[^=`][^`]*)` \|$", PAGE, re.MULTILINE)
    blocks = re.findall(r"amends inradic\n\n(.*?)\n```", PAGE, re.DOTALL)
    played = (HERE / "readings.cases").read_text(encoding="utf-8")
    assert len(lines) + len(blocks) == played.count("\nuses inradic\n")
    assert [each for each in lines + blocks if f"\n{each}\n" not in played] == []


def test_the_page_lists_every_setting_with_its_value():
    parts = (ROOT / "stdlib/games/inradic").glob("*.skirm")
    rules = "\n".join(part.read_text(encoding="utf-8") for part in parts)
    declared = re.findall(r"^setting (\w+)(?:: \w+)? = (.+)$", rules, re.MULTILINE)
    section = PAGE.partition("## Settings")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"`(\w+) = ([^`]+)`", section)) == sorted(declared)


def test_the_teaching_scenario_goes_as_its_comments_say():
    path = ROOT / "scenarios/first_cards.skirm"
    judge(path, path.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def lost_temple():
    game = load(ROOT / "scenarios/lost_temple.skirm")
    assert not game.diagnostics
    return game


@pytest.mark.parametrize("seed", [1, 2])
def test_standard_tactics_finish_the_lost_temple(lost_temple, seed):
    recording = fought(lost_temple, seed)
    assert not recording.diagnostics
    assert recording.state.outcome != "unfinished"


def test_random_sides_play_the_lost_temple_without_a_fault(lost_temple):
    recording = fought(lost_temple, bots={"Expedition": "random", "Cult": "random"}, max_turns=12)
    assert not recording.diagnostics
    assert recording.state.turn == 12
