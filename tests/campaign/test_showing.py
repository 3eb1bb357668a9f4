"""The page, the rosters, the spreadsheet and the playtest."""

import csv
import random
from collections import Counter
from pathlib import Path

from skirmishlang.campaign.findings import SeasonFindings
from skirmishlang.campaign.playtest import SeasonPlayed
from tests.campaign.club import RULES, force, write

NASTY = "=<img src=x onerror=alert(1)>\x1b[2J"


def test_names_stay_text_everywhere(club):
    club.start()
    Path("own.skirm").write_text(force("Pinks", f'    "{NASTY}": Brawler\n'), "utf-8")
    assert "\x1b" not in club("join", "own.skirm", "--player", NASTY).output
    club("correct", 'kill("Red Chief")')
    club("page", "-o", "page.html", "--rosters", "rosters.html", "--csv", "season.csv")
    for page in (Path("page.html").read_text("utf-8"), Path("rosters.html").read_text("utf-8")):
        assert "<img" not in page and "&lt;img" in page and "Red Mob 2" in page
    assert "Red Chief dies" in Path("page.html").read_text("utf-8")
    rows = [*csv.DictReader(Path("season.csv").read_text("utf-8-sig").splitlines())]
    assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
    assert {row["table"] for row in rows} == {"standings", "rosters", "graveyard"}
    assert "\x1b" not in club("status", "Pinks").output + club("history", "--full").output


def test_a_secret_is_not_shown(club):
    club.start(RULES + "lasting secret state side.plot = 4711\n")
    club("page")
    assert "4711" not in Path("club.html").read_text("utf-8") + str(club.status)


def test_the_playtest_finds_a_snowball_and_counts_what_was_earned(skirmish):
    snowball = (
        "at end of aftermath when winner is not none:\n"
        "    for each model in winner.roster: add 9 to model.wounds\n"
    )
    write(RULES + snowball + "lasts 9 turns\n", players=2)
    said = skirmish(
        "campaign", "playtest", "club.skirm", "--seasons", 10, "--seed", 1, "--json"
    ).json
    assert "runs away" in said["verdict"] and said["head_start"]["after_a_win"] > 0.9
    assert said["gains"]["gold"] == 15 and said["rounds"][0] == {
        "figures": 3,
        "gold": 10,
        "experience": 0,
    }
    assert 0 < said["deaths"] < 6 and said["battles"] == 30


def test_the_playtest_is_the_same_on_any_number_of_cores(skirmish):
    write(players=2)
    options = ["campaign", "playtest", "club.skirm", "--seasons", 2, "--seed", 1, "--jobs"]
    assert skirmish(*options, 1).output == skirmish(*options, 2).output


def test_a_stronger_force_does_not_pass_for_a_head_start():
    """Here a first win changes nothing, so its range should hold nought 19 times in 20."""
    luck = random.Random(1)

    def season():
        first, *later = (luck.random() < 0.75 for _ in range(6))
        starts = {"A": (first, sum(later), 5), "B": (not first, 5 - sum(later), 5)}
        return SeasonPlayed("A", True, starts, [], {}, 0, 1, Counter(), frozenset())

    ranges = [SeasonFindings([season() for _ in range(60)]).head_start.interval for _ in range(100)]
    assert sum(low < 0 < high for low, high in ranges) >= 92
