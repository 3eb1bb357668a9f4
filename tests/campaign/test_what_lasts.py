"""What goes from one battle to the next, and the warnings for what would not."""

from pathlib import Path

import pytest

from skirmishlang.campaign import meetings
from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import parse_ledger
from skirmishlang.limits import Limits
from skirmishlang.loading import load
from tests.campaign.club import SCENARIO, force, write

MEET = "at start of round:\n    meet([P1, P2], Yard)\n"


def next_battle(club):
    """The opening position of the next battle, with its pieces by name."""
    league = League(*parse_ledger(club.bytes, ""), Limits())
    state = meetings.muster(league, league.season.to_fight[0]).game().battle().state
    pieces = {each.name: each for each in (*state.others(), *state.board.models)}
    return pieces, lambda name, field: state.field_of(pieces.get(name), field)


def after(lines):
    return MEET + "at start of aftermath:\n" + "".join(f"    {each}\n" for each in lines)


def test_stats_gear_and_lasting_states_reach_the_next_battle(club):
    declared = (
        'lasting state model.motto = ""\nlasting state model.foe: Model = none\n'
        "lasting state unit.honours = 1/2\nlasting state holder: Side = none\n"
        "kind Land: mill, mine\nlasting state side.lands: List of Land = []\n"
        "lasting state side.grudges: List of Side = []\nlasting state model.luck = d6\n"
    )
    lines = [
        "let chief = first(winner.roster)",
        "add 1 to chief.wounds",
        "add Club to chief.gear",
        "add Tough to chief.gear",
        "set chief.toughness = 2",
        'set chief.motto = "{{Ours}}"',
        "set chief.foe = last(P2.roster)",
        "set chief.luck = 2d6 + 1",
        "add 1 to last(P1.roster).unit.honours",
        "set holder = P2",
        "add mine to winner.lands",
        "set P1.grudges = [P3, P2]",
    ]
    club.start(declared + after(lines), players=3).enter("Reds beat Blues")
    pieces, field = next_battle(club)
    chief = [field("Red Chief", name) for name in ("wounds", "toughness", "motto", "foe")]
    assert chief == [3, 2, "{Ours}", pieces["Blue Mob 2"]]
    assert field("Red Chief", "hits_on").needs == 3 and field("Red Mob 1", "hits_on").needs == 4
    assert (field("Red Mob", "honours"), field(None, "holder")) == (1.5, pieces["Right"])
    assert (field("Left", "lands"), field("Left", "grudges")) == (("mine",), (pieces["Right"],))
    assert club.figures("Reds")["Red Chief"]["values"]["luck"] == "2d6+1"


def test_what_a_battle_changes_lasts_only_if_it_is_said_to(club):
    club.start(
        MEET + "lasting state model.blows = 0\nlasting state side.grudges: List of Side = []\n"
        "after punch:\n    add 1 to model.blows\n    add Club to model.gear\n"
        "    set model.side.grudges = distinct(model.side.grudges + target.side)\n"
        "at start of campaign:\n    add P3 to P1.grudges\n",
        players=3,
    )
    club("fight")
    chief = club.figures("Reds")["Red Chief"]
    assert chief["values"]["blows"] > 0 and (chief["gear"], chief["values"]["wounds"]) == ([], 2)
    assert club.value("Reds", "grudges") == "Greens and Blues"


def test_the_preparation_is_for_one_battle(club):
    rules = (
        "state side.help = 0\nat start of preparation when round = 1:\n"
        "    set P1.help = roll d6 + 10\n"
    )
    club.start(MEET + rules + "modify hits_on by model.side.help\n", players=2)("prepare")
    assert next_battle(club)[1]("Left", "help") > 10
    club.enter("Reds won")
    club("prepare")
    assert next_battle(club)[1]("Left", "help") == 0


def test_the_aftermath_sees_what_became_of_each_figure(club):
    lists = ("models", "casualties", "captured", "departed", "reserves", "prisoners")
    told = " / ".join(f"{{side.{each}}}" for each in lists)
    club.start(after([f'for each side in sides: say "{told}"']), players=3)
    text = (
        "Reds beat Blues\nRed Mob 1 fell\nBlue Chief captured Red Mob 2\n"
        "Blue Mob 1 escaped\nBlue Mob 2 took no part"
    )
    story = club.enter(text, "--json").json["entries"][1]["story"][0]
    assert "Red Chief / Red Mob 1 / Red Mob 2 / nothing / nothing / nothing" in story
    assert "Blue Chief / nothing / nothing / Blue Mob 1 / Blue Mob 2 / Red Mob 2" in story


def test_figures_miss_games_are_held_and_change_sides(club):
    lines = [
        "if round = 1:",
        "    miss_games(P1.roster[1], 1)",
        "    set P1.roster[2].held_by = P2",
        "    hand_over(P2.roster[1], P1)",
        "    add Club to reinforce(last(P2.roster).unit, Chief).gear",
        "    dismiss(first(P2.roster))",
    ]
    club.start(after(lines), players=2).enter("Reds won")
    pieces, field = next_battle(club)
    assert [each.name for each in pieces["Left"].models] == ["Red Mob 2", "Blue Chief"]
    assert [each.name for each in pieces["Blue Mob"].models] == ["Blue Mob 2", "Chief 1"]
    assert field("Chief 1", "hits_on").needs == 3 and not club.status["graveyard"]
    assert "was missing" in club.refused("text", "Blues won\nRed Chief fell")["message"]
    club.enter("Blues won")
    assert [each["takes_part"] for each in club.figures("Reds").values()] == [
        True,
        False,
        True,
        True,
    ]


def test_a_force_with_nobody_left_gives_a_walkover(club):
    club.start(after(["kill(all of P2.roster)"]), players=2).enter("Blues won")
    club("fight")
    result = club.season.fought[-1].result
    assert (result.how, club.season.name_of(result.winner)) == ("walkover", "Reds")


def test_a_scenario_has_its_own_enemies_and_rewards(club):
    scenario = SCENARIO.replace('"scrap.skirm"', '"club.skirm"').replace(
        "lasts",
        "    Troll: Chief at (12, 20)\nat end of aftermath when not Troll.on_board:\n"
        "    add 7 to Troll.killer.side.gold\nlasts",
    )
    rules = "lasting state side.gold = 0\nat start of round:\n    meet([P1], Yard)\n"
    club.start(rules, players=1, scenario=scenario)
    club.enter("Reds lost to Right\nRed Chief killed the Troll\nRed Mob fell to Troll")
    assert (club.value("Reds", "gold"), club.status["standings"][0]["lost"]) == (7, 1)
    club("fight")
    assert club.status["battles_played"] == 2


def test_a_forces_own_profiles_stay_its_own(club):
    write(MEET, players=0)
    for name, wounds in (("Reds", 4), ("Blues", 6)):
        own = f"    {name}_Ogre: Ogre with Tough(1)\nprofile Ogre:\n    wounds = {wounds}\n"
        Path(f"{name}.skirm").write_text(force(name, own))
    text = (
        Path("club.skirm").read_text() + 'players:\n    P1: "Reds.skirm"\n    P2: "Blues.skirm"\n'
    )
    Path("club.skirm").write_text(text)
    club.skirmish("campaign", "start", "club.skirm", club.ledger)
    _, field = next_battle(club)
    assert [field(f"{name}_Ogre", "wounds") for name in ("Reds", "Blues")] == [4, 6]
    assert club.figures("Blues")["Blues_Ogre"]["values"]["wounds"] == 6


def test_a_correction_is_any_statement_and_a_figure_can_be_renamed(club):
    club.start()
    club("correct", "hire(Reds, Brawler)")
    club("rename", "brawler_1", "Big Ned")
    club("correct", 'add Club to "Big Ned".gear')
    assert club.figures("Reds")["Big Ned"]["gear"] == ["Club"]
    assert "Big Ned" in next_battle(club)[0]
    assert club.refused("rename", "Big Ned", "Red Chief")["code"] == "duplicate-name"
    assert club.refused("rename", "Big Ned", 'a"b')["code"] == "bad-name"
    assert club.refused("correct", "set Red.gold = 4")["code"] == "unknown-name"
    assert club.refused("correct", "set Reds.gold = 10")["code"] == "no-change"


def test_a_fault_in_the_aftermath_keeps_the_result_until_the_rules_are_mended(club):
    table = "table pay:\n    | 1 | 5 |\nlasting state side.gold = 0\n"
    club.start(table + after(["add pay(round + 1) to P1.gold"]), players=2)
    club("fight", status=1)
    assert club.status["waiting_for"] == "After Reds v Blues"
    write(table + after(["add pay(round) to P1.gold"]), players=2)
    club("amend", "club.skirm")
    club("next")
    assert (club.value("Reds", "gold"), club.status["round"]) == (5, 2)


def test_rules_that_hire_for_ever_or_arrange_nothing_are_stopped(club):
    club.start(after(["while yes: hire(P1, Brawler)"]), players=2)
    assert club.refused("text", "Reds won")["code"] == "too-many"
    club.ledger = "other.ledger"
    club.start("at start of round when round = 0:\n    meet([P1, P2], Yard)\n", players=2)
    assert club.refused("fight")["code"] == "no-battles"


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        ("state side.gold = 0\n" + after(["add 1 to P1.gold"]), "forgotten-state"),
        (after(["remove(first(P1.roster))"]), "no-board"),
        (after(['say "{distance(first(P1.roster), board_centre)}"']), "no-board"),
        (MEET + "after remove:\n    kill(model)\n", "not-in-a-battle"),
        (
            MEET + "lasting state side.gold = 0\nat end of battle:\n    add roll d6 to P1.gold\n",
            "aftermath-in-battle",
        ),
        ("lasts 2 rounds\n", "no-battles"),
        (MEET + "lasting state side.x = 0 until end of turn\n", "not-here"),
        (MEET + 'scenarios:\n    Other: "Reds.skirm"\n', "not-a-scenario"),
        (MEET + 'players:\n    P9: "yard.skirm"\n', "not-a-force"),
        (MEET + 'players:\n    P9: "gone.skirm"\n', "missing-file"),
        ("state side.gold = 0 until end of aftermath\n" + after(["add 1 to P1.gold"]), None),
    ],
)
def test_check_tells_of_lines_in_the_wrong_place(skirmish, rules, code):
    write(rules, players=2)
    assert [each.code for each in load("club.skirm").diagnostics] == [code] * bool(code)


def test_check_looks_into_a_campaigns_scenarios_and_forces(skirmish):
    write(MEET, players=2, scenario=SCENARIO + "set nothing = 1\n")
    Path("Blues.skirm").write_text(force("Blues", "    Dog: Hound\n"))
    assert [Path(each.file).name for each in load("club.skirm").errors] == [
        "yard.skirm",
        "Blues.skirm",
    ]


def test_a_kill_counts_though_its_victim_has_died_since(club):
    club.start().enter("Reds won\nRed Chief fell to Gold Chief\nrolling 1", "--auto")
    assert club.figures("Golds")["Gold Chief"]["values"]["experience"] == 1


def test_an_advance_goes_with_the_figure_and_not_with_its_gear(club):
    lines = ["set P1.roster[1].hits_on = P1.roster[1].hits_on - 1", "set P1.roster[2].hits_on = 6+"]
    club.start(after(lines) + "modify hits_on by 1 when turn = 2\n", players=2).enter("Reds won")

    def needs():
        return [next_battle(club)[1](name, "hits_on").needs for name in ("Red Chief", "Red Mob 1")]

    assert needs() == [3, 6]
    club("correct", "for each model in Reds.roster: add Club to model.gear")
    assert needs() == [2, 6]
    club("correct", 'take Club from "Red Chief".gear')
    assert needs() == [3, 6]
    assert club.refused("correct", 'add Club to "Red Mob".gear')["code"] == "whole-unit"


def test_a_modified_stat_still_cannot_be_set_in_a_battle(skirmish):
    write(MEET + "modify hits_on by 1\nafter punch:\n    set model.hits_on = 2+\n", players=2)
    assert [each.code for each in load("club.skirm").errors] == ["not-settable"]


def test_land_is_seen_to_change_hands_and_a_force_that_leaves_gives_up_what_it_holds(club):
    rules = (
        "kind Land: mill\nlasting state free = [mill]\n"
        "lasting state side.lands: List of Land = []\n"
    )
    rules += "before retire:\n    add side.lands to free\n"
    lines = ["add draw from free to P1.lands", "set P2.roster[1].held_by = P1"]
    entries = (
        club.start(rules + after(lines), players=2).enter("Reds won", "--json").json["entries"]
    )
    assert "mill added to the lands of Reds" in " ".join(entries[1]["story"])
    assert (
        "Blue Chief is free again"
        in club("absent", "Reds", "--for-good", "--json").json["entries"][0]["story"][0]
    )
    assert club.status["values"] == {"free": "mill"}
