"""Results that are typed in, and aftermaths that people answer."""

import pytest

from tests.campaign.club import RULES

SACKS = 'state side.sacks = 0\n    "How many sacks."\nat end of battle:\n    set P1.sacks = 1\n'
SACKS += "at end of aftermath:\n    for each side in sides: add 100 * side.sacks to side.gold\n"


def fates(club):
    season = club.season
    name = season.name_of
    return {
        name(each.model): (str(each.status), each.by and name(each.by))
        for each in season.fought[-1].result.fates
    }


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("Reds beat Golds", "Reds"),
        ("\ufeffRound 1\r\n\r\n- the GOLDS defeated the reds.  # at last\r\n", "Golds"),
        ("P1 lost to P4", "Golds"),
        ("Golds win", "Golds"),
        ("Reds drew with Golds", None),
        ("Golds and Reds drew", None),
    ],
)
def test_ways_to_say_who_won(club, text, winner):
    club.start().enter(text, "--auto")
    assert [each["force"] for each in club.status["standings"] if each["won"]] == [winner] * bool(
        winner
    )


def test_ways_to_say_who_fell(club):
    text = (
        "Reds won\nGold Chief and 1 Gold Mob fell to Red Mob[2]\nGold Mob 1 killed Red_Chief\n"
        "Red Mob 1 was captured by the Golds\nRed Mob 2 carried off 2 Loot\n"
    )
    club.start().enter(text + "Reds: pass\nGolds: pass")
    assert fates(club) == {
        "Gold Chief": ("removed", "Red Mob 2"),
        "Gold Mob 2": ("removed", "Red Mob 2"),
        "Red Chief": ("removed", "Gold Mob 1"),
        "Red Mob 1": ("captured", "Golds"),
        "Red Mob 2": ("on board", None),
    }
    assert club.value("Reds", "gold") == 35


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "does not say who won"),
        ("Red Chief fell", 1, "does not say who won"),
        ("Reds beat Gold", 1, "no force or player called Gold"),
        ("round 2\nReds won", 1, "for round 2"),
        ("Reds won\nGold Cheif fell", 2, "nobody called Gold Cheif"),
        ("Reds won\nBlue Chief fell", 2, "nobody called Blue Chief"),
        ("Reds won\nRed Chief fell to Red Mob 1", 2, "is no enemy"),
        ("Reds won\nRed Chief fell to Gold Mob 1 and Gold Mob 2", 2, "only one can"),
        ("Reds won\nRed Chief fell\nRed Chief left", 3, "an earlier line"),
        ("Reds won\n3 Gold Mob fell", 2, "has only 2 more"),
        ("Reds won\nit rained", 2, "not understood"),
        ("Reds won\nReds.gold = 500", 2, "does not ask for"),
        ("Reds won\nReds: recruit\nGolds: pass", 2, "Reds have only 15 gold"),
        ("Reds won\nReds: dance\nGolds: pass", 2, "never offered"),
        ("Reds won\nRed Chief fell\nrolling 7", 3, "has no 7"),
        ("Reds won\nRed Mob fell\nrolling 3", 3, "the rules need more dice"),
        ("Reds won\nrolling 3\nReds: pass\nGolds: pass", 2, "the rules use 0"),
    ],
)
def test_a_result_that_is_at_fault_is_located_and_nothing_is_entered(club, text, line, words):
    said = club.start().refused("text", text)
    assert words in said["message"] and (said["file"], said["line"]) == ("result.txt", line)


def test_one_result_is_not_entered_twice(club):
    club.start().enter("Reds beat Golds", "--auto")
    assert club.refused("text", "Reds beat Golds")["code"] == "already-entered"
    assert club.refused("text", "Golds lost to Reds\nRed Chief fell")["code"] == "already-entered"
    assert club.refused("text", "Reds beat Blues")["code"] == "no-such-battle"
    club.enter("scenario Yard\nReds beat Blues", "--extra", "--auto")
    assert club.pairings == [("Blues", "Greens")]


def test_what_a_battle_would_have_worked_out_is_asked_for(club):
    club.start(RULES + SACKS)
    (said,) = club.enter("Reds won", "--auto", "--json").json["diagnostics"]
    assert said["code"] == "not-reported" and "How many sacks." in said["help"]
    club("undo")
    club.enter("Reds won\nGolds' sacks = 1 + 1", "--auto")
    assert (club.value("Reds", "gold"), club.value("Golds", "gold")) == (0, 200)
    asked = club("enter", "--auto", input="blues\nnobody knows\nGreen Mob 1\n\nmany\n3\n\n").output
    assert "Nobody called nobody knows" in asked and "nothing called many" in asked
    assert fates(club) == {"Green Mob 1": ("removed", None)} and club.value("Blues", "gold") == 300


def test_people_roll_and_choose_and_can_take_an_answer_back(club):
    club.start()
    typed = ["7", "1", "buy", "Red Mob 1", "undo", "Red Mob 2", "nonsense", "pass"]
    told = club.enter(
        "Reds won\nRed Chief fell", "--own-dice", input="\n".join(typed) + "\n"
    ).output
    assert "Injuries for Red Chief: roll a d6" in told and "has no 7" in told
    assert {name: each["gear"] for name, each in club.figures("Reds").items()} == {
        "Red Mob 1": [],
        "Red Mob 2": ["Club"],
    }
    assert club.value("Golds", "gold") == 15


def test_an_aftermath_that_is_broken_off_goes_on_later(club):
    club.start()
    assert club.enter("Reds won", "--json", input="buy\n").json["paused"]
    assert (club.status["waiting_for"], club.value("Reds", "gold")) == ("After Reds v Golds", 10)
    club("next", input="pass\npass\n")
    assert (club.status["waiting_for"], club.value("Reds", "gold")) == (None, 15)


def test_a_choice_is_answered_by_a_line_a_person_or_chance(club):
    rules = (
        "kind Land: mill, mine\nlasting state side.land: Land = none\n"
        "at start of round:\n    meet([P1, P2], Yard)\n"
        "at start of aftermath:\n"
        "    set winner.land = ask winner to choose land from [mill, mine]\n"
    )
    club.start(rules, players=2).enter("Reds won\nReds: choose the mine")
    club.enter("Blues won", input="1\n")
    assert (club.value("Reds", "land"), club.value("Blues", "land")) == ("mine", "mill")
    assert "no tactics for land" in club.enter("round 3\nReds won", "--auto").output


def test_a_result_in_a_players_own_words(club):
    club.start(
        RULES
        + "action hire_chief(side: Side):\n    hire(side, Chief)\noffer hire_chief alongside buy\n"
    )
    lines = ["Reds won", "Red Mob killed both Gold Mob", "Red Chief carried off a Chest"]
    lines += [
        "Red Mob 2 was captured by Golds",
        "rolling 3, 3",
        "Reds: hire a Chief",
        "Golds: pass",
    ]
    story = club.enter("\n".join(lines), "--json").json["entries"][0]["story"]
    assert fates(club)["Gold Mob 2"] == ("removed", "Red Mob 1") and "Chief 1" in club.figures(
        "Reds"
    )
    assert club.value("Reds", "gold") == 25 and "nothing with prisoners" in story[-1]


def test_each_roll_is_told_with_whom_it_is_for_also_after_a_question(club):
    told = (
        club.start()
        .enter("Reds won\nRed Mob fell", "--own-dice", input="3\n1\npass\npass\n")
        .output
    )
    assert "Injuries for Red Mob 1: rolls 3\n" in told
    assert "Injuries for Red Mob 2: rolls 1. Red Mob 2 dies\n" in told
    assert club.status["graveyard"][0]["cause"] == "Injuries for Red Mob 2: rolls 1. Red Mob 2 dies"
