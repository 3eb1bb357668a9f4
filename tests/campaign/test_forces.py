"""Force files, outside any campaign."""

from pathlib import Path

import pytest

from skirmishlang.loading import ForceFor, load
from tests.campaign import club

GREYS = """force "The Greys"
uses simplified
profile Ogre:
    wounds = 5
side Greys:
    alignment = bad
    Hawk: Ogre with Bow
    Archers:
        Ginger: Veteran with Bow
            wounds = 7
        2 Chump
"""


@pytest.fixture(autouse=True)
def greys(skirmish):
    Path("greys.skirm").write_text(GREYS)


def opening(scenario, *forces):
    game = load(scenario, [*map(ForceFor, forces)], ["check_forces=no"])
    battle = game.battle()
    return game, {side.name: side for side in battle.board.sides}, battle.state


def names(side):
    return [model.name for unit in side.roster for model in unit.roster]


def test_a_force_takes_the_place_of_a_sides_figures():
    game, sides, state = opening("old_wall", "Rangers=greys.skirm")
    assert not game.diagnostics
    assert names(sides["Rangers"]) == ["Hawk", "Ginger", "Archers[2]", "Archers[3]"]
    wounds = [state.field_of(m, "wounds") for unit in sides["Rangers"].roster for m in unit.roster]
    assert wounds == [5, 7, 1, 1]
    assert state.field_of(sides["Rangers"], "alignment") == "good"  # The scenario has the say.


def test_a_force_can_fight_itself():
    _, sides, _ = opening("old_wall", "Rangers=greys.skirm", "Raiders=greys.skirm")
    assert names(sides["Raiders"])[:2] == ["Raiders Hawk", "Raiders Ginger"]


def test_newcomers_stand_where_the_sides_own_stood_and_its_orders_are_left_out():
    game, sides, _ = opening(
        "first_blood", f"{load('first_blood').program.scenario.armies[0].name}=greys.skirm"
    )
    own = load("first_blood").battle().board.sides[0].models
    models = next(iter(sides.values())).models
    assert len(models) == 4
    assert all(min(abs(m.x - o.x) + abs(m.y - o.y) for o in own) < 5 for m in models)
    assert [each.code for each in game.diagnostics] == ["orders-left-out"]


def test_a_game_with_no_set_up_puts_a_force_in_its_zone():
    club.write()
    _, sides, _ = opening("yard.skirm", "Left=Reds.skirm", "Right=Blues.skirm")
    assert [len(side.models) for side in sides.values()] == [3, 3]
    assert max(m.y for m in sides["Left"].models) < 8 < 16 < min(m.y for m in sides["Right"].models)


def test_a_figure_that_the_rules_speak_of_stays():
    Path("vip.skirm").write_text(
        'scenario "VIP"\nuses simplified\nboard 24" x 24"\n'
        "side Red:\n    Prince: Chump\n    Guard: 2 Chump\nside Blue:\n    Mob: 3 Chump\n"
        "victory slain:\n    if not Prince.on_board: win(Blue)\n"
    )
    game, sides, _ = opening("vip.skirm", "Red=greys.skirm")
    assert names(sides["Red"])[:2] == ["Prince", "Hawk"]
    assert [each.code for each in game.diagnostics] == ["kept-unit"]


def test_a_battle_of_forces_is_logged_packed_and_exported(skirmish):
    forces = ["--force", "Rangers=greys.skirm", "--force", "Raiders=greys.skirm"]
    played = skirmish("run", "old_wall", *forces, "--seed", 1, "--log", "a.log", "--json").json
    skirmish("pack", "old_wall", *forces, "-o", "a.skirmz")
    Path("greys.skirm").unlink()
    skirmish("export", "a.log", "-o", "again.skirm")
    for again in (["replay", "a.log", "--verify"], ["run", "a.skirmz", "--seed", 1]):
        assert skirmish(*again, "--json").json["state_hash"] == played["state_hash"]
    assert skirmish("run", "again.skirm", "--json").json["sides"] == played["sides"]


def test_a_force_is_checked_against_the_games_limits(skirmish):
    Path("two.skirm").write_text('force "T"\nuses simplified\nside T:\n    Pair: 2 Boss\n')
    (said,) = skirmish("check", "two.skirm", "--json").json["diagnostics"]
    assert (said["line"], said["message"]) == (3, "T has 2 Bosses, and the rules allow 1")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("side A:\n    B: Boss\nset melee_hit = 2+", "change no rule"),
        ("side A:\n    B: Boss at (1, 1)", "no positions"),
        ("side A:\n    B: Boss\nside C:\n    D: Boss", "only one side"),
        ("", "lists nobody"),
        ("side A:\n    B:\n        C: 2 Chump", "a name is for one figure"),
        ("side A:\n    B:\n        C: Chump\n        C: Chump", "already a figure called C"),
    ],
)
def test_what_a_force_may_not_hold(text, words):
    Path("bad.skirm").write_text(f'force "A"\nuses simplified\n{text}\n')
    assert words in load("bad.skirm").errors[0].message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--with", "greys.skirm"], "this is a force"),
        (["--force", "Ranger=greys.skirm"], "no side called Ranger"),
        (["--force", "Rangers=night_fight"], "is no force"),
        (["--force", "Rangers=gone.skirm"], "no file gone.skirm"),
    ],
)
def test_a_force_that_is_given_wrongly(skirmish, options, words):
    said = skirmish("run", "old_wall", *options, "--json", status=1).json["diagnostics"]
    assert words in said[0]["message"]


def test_a_force_of_another_game_is_refused(skirmish):
    said = skirmish("check", "crossroads", "--force", "Tan=greys.skirm", "--json", status=1).json
    assert said["diagnostics"][0]["code"] == "wrong-game"


@pytest.mark.parametrize(
    ("used", "is_told"),
    [("winter_league", True), ("simplified, weather", True), ("simplified, points_limits", False)],
)
def test_a_force_that_brings_rules_into_a_battle_is_told_of(used, is_told):
    Path("more.skirm").write_text(f'force "More"\nuses {used}\nside More:\n    Ann: Boss\n')
    game = load("old_wall", [ForceFor("Rangers=more.skirm")], ["check_forces=no"])
    assert [each.code for each in game.diagnostics] == ["rules-in-force"] * is_told


@pytest.mark.parametrize(
    ("used", "words"),
    [("weather", "the rules of Weather into"), ('"ours.skirm"', 'has no file "ours.skirm"')],
)
def test_a_campaign_takes_no_rules_from_a_force(skirmish, used, words):
    text = f'force "More"\nuses simplified, {used}\nside More:\n    Ann: Boss\n'
    Path("more.skirm").write_text(text)
    skirmish("campaign", "start", "winter_league", "club.ledger")
    assert words in club.Club(skirmish).refused("join", "more.skirm")["message"]


def test_one_battle_is_not_blamed_for_what_a_campaign_plays_between_battles(skirmish):
    skirmish("new", "campaign", "war")
    told = skirmish("simulate", "war_border.skirm", "--battles", 1, "--jobs", 1, "--json").json
    assert {each["name"] for each in told["usage"] if each["kind"] == "action"} >= {"shoot"}
    assert [each for each in told["usage"] if "win_or_draw(leaders)" in each["name"]] == []
