"""Whole seasons, through the commands."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from skirmishlang.campaign import meetings
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import ledger_bytes, parse_ledger
from skirmishlang.campaign.players import found_league
from skirmishlang.campaign.playtest import Trial, fight, play_season
from skirmishlang.loading import load
from tests.campaign.club import RULES, force, write

IN_TURN = "meet(all of in_turn, Yard)"


def test_a_season_that_mixes_every_way_of_getting_a_result(club, skirmish):
    club.start()
    assert club.pairings == [("Reds", "Golds"), ("Blues", "Greens")]
    club("fight")
    club.enter(
        "Blues beat Greens\nGreen Chief fell to Blue Mob 2\n"
        "rolling 1\nBlues: pass\nGreens: buy for Green Mob 1"
    )
    assert club.status["graveyard"][-1]["name"] == "Green Chief"
    assert club.figures("Blues")["Blue Mob 2"]["values"]["experience"] == 1
    assert club.figures("Greens")["Green Mob 1"]["gear"] == ["Club"]

    club("fight", "--as", "Reds", input="auto\n" * 60)
    club("prepare", "-o", "next.skirmz", "--auto")
    elsewhere = skirmish("run", "next.skirmz", "--seed", 5, "--log", "next.log", "--json").json
    club("enter", "next.log", "--auto")
    logged = club.season.fought[-1].result
    seats = dict(zip(("Left", "Right"), club.season.fought[-1].forces, strict=True))
    assert logged.winner == (elsewhere["winner"] and seats[elsewhere["winner"]].id)

    one, other = club.pairings[0]
    club("enter", input=f"1\n{other}\n\n" + "pass\n" * 2)
    club("fight")
    status, season = club.status, club.season
    assert [each.result.how for each in season.fought] == [
        "bots",
        "table",
        "live",
        "log",
        "table",
        "bots",
    ]
    assert season.name_of(season.fought[4].result.winner) == other != one
    assert (status["battles_played"], status["is_over"]) == (6, True)
    assert all(each["won"] + each["drawn"] + each["lost"] == 3 for each in status["standings"])
    assert all(each["points"] == 3 * each["won"] + each["drawn"] for each in status["standings"])
    assert club.refused("fight")["code"] == "campaign-over"


def test_a_season_that_is_stopped_after_every_entry_equals_an_unbroken_one(club):
    club.start()
    club.finish()
    league = found_league(load("club.skirm"), 1)
    trial = Trial.of(league, None, None, 300)
    while not league.season.is_over:
        league.settle(Answers())
        if meeting := meetings.next_meeting(league):
            fight(league, meeting, trial)
    assert ledger_bytes(league.ledger) == club.bytes

    resumed = found_league(load("club.skirm"), 1)
    while not resumed.season.is_over:
        resumed = League(*parse_ledger(ledger_bytes(resumed.ledger), ""), resumed.limits)
        if due := resumed.due:
            resumed.play(due, Answers())
        else:
            fight(resumed, meetings.next_meeting(resumed), trial)
    assert ledger_bytes(resumed.ledger) == club.bytes


def test_the_ledger_holds_its_own_rules(club):
    club.start()
    for path in Path().glob("*.skirm"):
        path.unlink()
    club.finish()
    assert club.status["battles_played"] == 6


def who_met(rules, players, rounds):
    write(f"lasts {rounds} rounds\nat start of round:\n    {rules}\n", players)
    league = found_league(load("club.skirm"), 3)
    trial = Trial.of(league, None, None, 300)
    while not league.season.is_over:
        league.settle(Answers())
        if meeting := meetings.next_meeting(league):
            fight(league, meeting, trial)
        elif not league.season.is_over:
            league.go_on(Answers())
    return [(each.round, [it.name for it in each.forces]) for each in league.season.fought]


@pytest.mark.parametrize("players", [2, 3, 5, 6])
def test_in_turn_everyone_meets_everyone_once(skirmish, players):
    met = who_met(IN_TURN, players, players - 1 + players % 2)
    assert (
        len({frozenset(pair) for _, pair in met})
        == len(met)
        == len([*combinations(range(players), 2)])
    )
    assert set(Counter((number, name) for number, pair in met for name in pair).values()) == {1}


@pytest.mark.parametrize(
    "rules", ["meet(all of by_standing, Yard)", "meet(all of by_lot, Yard)", "meet_freely(Yard)"]
)
def test_other_pairings_give_each_one_battle_a_round(skirmish, rules):
    met = who_met(rules, 5, 2)
    assert [number for number, _ in met] == [1, 1, 2, 2]
    assert set(Counter((number, name) for number, pair in met for name in pair).values()) == {1}
    assert len({name for _, pair in met for name in pair}) == 5  # Nobody sits out twice.


def test_by_standing_the_winners_meet(club):
    club.start("at start of round:\n    meet(all of by_standing, Yard)\n")
    club.enter("Blues beat Reds")
    club.enter("Golds beat Greens")
    assert club.pairings == [("Blues", "Golds"), ("Reds", "Greens")]


def test_whoever_turns_up_may_fight_until_the_round_is_ended(club):
    club.start("lasts 1 round\nat start of round:\n    meet_freely(Yard)\n")
    club.enter("Reds beat Blues")
    assert club.refused("text", "reds  beat Blues.\n")["code"] == "already-entered"
    club.enter("Reds beat Blues", "--again")
    club("fight", "Golds", "Reds")
    club("next")
    assert (club.status["battles_played"], club.status["champion"]) == (3, "Reds")


def test_players_join_late_miss_a_round_start_again_and_leave(club):
    club.start(RULES + "after join when round > 0:\n    add 100 to side.gold\n", players=3)
    Path("late.skirm").write_text(force("Reds").replace("uses", 'player "Latecomer"\nuses'))
    club("join", "late.skirm")
    assert club.value("Reds 2", "gold") == 110
    assert [*club.figures("Reds 2")][:2] == ["Reds 2 Red Chief", "Reds 2 Red Mob 1"]
    assert club.refused("join", "late.skirm")["code"] == "already-joined"

    club("absent", "Latecomer", "--round", 2)
    club("absent", club.pairings[0][0], "--auto")
    club("next")
    assert club.status["round"] == 2 and "Reds 2" not in sum(club.pairings, ())

    ((old, enemy),) = club.pairings
    Path("new.skirm").write_text(force("Pinks"))
    club("join", "new.skirm", "--again", "--player", club.status["forces"][old]["player"])
    assert club.pairings == [("Pinks", enemy)] and old not in club.status["forces"]
    club("absent", "Pinks", "--for-good")
    assert club.pairings == [] and len(club.status["standings"]) == 3


def test_a_campaign_with_no_players_waits_for_them(club):
    club.start(players=0)
    assert club.refused("next")["code"] == "no-forces"
    for name in ("Reds", "Blues"):
        Path("own.skirm").write_text(force(name))
        club("join", "own.skirm")
    club("next")
    assert club.pairings == [("Reds", "Blues")]


def test_an_entry_is_taken_back_with_what_rests_on_it(club):
    club.start()
    fresh = club.status
    club.enter("Reds beat Golds", "--auto")
    first = club.season.fought[0].entry
    club.enter("Blues beat Greens", "--auto")
    club("undo")
    assert (club.status["round"], club.pairings) == (1, [("Blues", "Greens")])

    club("correct", "set Blues.gold = 99")
    club("undo", first)  # The correction is of another force, so it stays.
    assert club.value("Blues", "gold") == 99 and club.value("Reds", "gold") == 10
    club("undo")
    assert club.status == fresh
    history = club("history", "--json").json["entries"]
    assert next(each for each in history if each["number"] == first)["taken_back_by"]

    club("fight")
    club("correct", "set Reds.gold = 1")
    assert club.refused("undo", club.season.fought[0].entry)["code"] == "has-dependants"
    club("undo", club.season.fought[0].entry, "--all")
    assert club.status == fresh
    assert club.refused("undo", 1)["code"] == "no-such-entry"


def test_what_is_taken_back_and_done_again_has_the_same_dice(club):
    club.start()
    club("fight")
    once = club.status
    club("undo")
    club("fight")
    assert club.status == once


def test_a_rule_is_changed_in_mid_season(club):
    club.start()
    club.enter("Reds beat Golds", "--auto")
    Path("rich.skirm").write_text(
        'house rules "Rich"\namends "club.skirm"\n'
        "add phase bonus after injuries:\n    add 100 to side.gold\n"
    )
    said = club("amend", "--with", "rich.skirm", "--set", "points_for_a_win=5", "--json").json
    story = " ".join(said["entries"][0]["story"])
    assert "bonus" in story and "3 → 5" in story
    club.enter("Blues beat Greens\nBlues: pass\nGreens: pass")
    assert (club.value("Reds", "gold"), club.value("Blues", "gold")) == (0, 115)
    assert club.status["standings"][0]["points"] == 5


def test_new_rules_must_hold_the_forces_and_say_what_they_forget(club):
    club.start()
    Path("scrap.skirm").write_text(Path("scrap.skirm").read_text().replace("Chief", "Boss"))
    Path("club.skirm").write_text(
        'campaign "C"\nuses "scrap.skirm"\nscenarios:\n    Yard: "yard.skirm"\n'
    )
    assert "Red Chief (Reds) needs it" in club.refused("amend", "club.skirm")["message"]
    write(f"at start of round:\n    {IN_TURN}\n")
    said = club("amend", "club.skirm", "--json").json["diagnostics"]
    assert {each["code"] for each in said} == {"lost-value"}
    write()
    club("amend", "club.skirm")
    assert club.value("Reds", "gold") == 10


def test_a_log_is_taken_once_and_only_for_its_own_battle(club, skirmish):
    club.start()
    club("prepare", "-o", "next.skirmz")
    skirmish("run", "next.skirmz", "--log", "next.log")
    skirmish(
        "run",
        "yard.skirm",
        "--force",
        "Left=Reds.skirm",
        "--force",
        "Right=Golds.skirm",
        "--log",
        "other.log",
    )
    assert club.refused("enter", "other.log")["code"] == "other-battle"
    lines = Path("next.log").read_text().splitlines(keepends=True)
    Path("short.log").write_text("".join(lines[:5]))
    assert "not over" in club.refused("enter", "short.log")["message"]
    skirmish("run", "next.skirmz", "--set", "Brawler.wounds=9", "--log", "easy.log")
    assert club.refused("enter", "easy.log")["code"] == "other-rules"
    skirmish("export", "next.log", "-o", "again.skirm")
    club("enter", "next.log", "--auto")
    assert club.refused("enter", "next.log")["code"] == "already-entered"


def test_a_live_battle_that_is_broken_off_is_finished_and_entered_later(club, skirmish):
    club.start()
    saved = club("fight", "--as", "Reds", "--json", input="quit\n").json["saved"]
    assert club.status["battles_played"] == 0
    skirmish("play", "--resume", saved, input="auto\n" * 60)
    club("enter", saved, "--auto")
    assert club.status["battles_played"] == 1


def test_a_season_is_packed_and_begun_elsewhere(club, skirmish):
    write()
    skirmish("pack", "club.skirm", "-o", "club.skirmz")
    skirmish("unpack", "club.skirmz", "there")
    for campaign in ("club.skirmz", "there/club.skirm"):
        club.ledger = f"{len(campaign)}.ledger"
        skirmish("campaign", "start", campaign, club.ledger)
        assert club("fight", "--json").json["battles_played"] == 1


@pytest.mark.parametrize("name", ["winter_league", "sunken_city"])
def test_a_shipped_campaign_is_played_for_a_round(name):
    game = load(name)
    assert not game.diagnostics
    league = found_league(game, 1)
    played = play_season(Trial.of(league, 1, None, 300), 1)
    assert played.battles.total() == len(league.season.forces) / 2 and not played.guessed


def test_the_story_branches_on_who_won(club, skirmish):
    for winner, scenario in (("Heroes", "Causeway"), ("Villains", "Night_Raid")):
        club.ledger = f"{winner}.ledger"
        skirmish("campaign", "start", "sunken_city", club.ledger)
        club.enter(f"{winner} won", "--auto")
        assert [each["scenario"] for each in club.status["to_fight"]] == [scenario]
