"""The odds of one attack, picked on the board."""

import pytest

from tests.playground.asking import DUEL, Refusal, ask, shipped_work, work_of


def attacks(work, attacker, target):
    """Each answer by its title."""
    sides = ask("board", work=work)["sides"]
    index = {each["name"]: each["index"] for side in sides for each in side["standing"]}
    found = ask("attack_odds", work=work, attacker=index[attacker], target=index[target])
    return {each["title"]: each for each in found["answers"]}


def chances(answer):
    return {
        table["title"]: {label: pytest.approx(share) for label, _, share in table["rows"]}
        for table in answer["tables"]
    }


def test_each_attack_is_tried_where_the_two_stand_and_else_from_nearer():
    found = attacks(work_of(DUEL), "Hawk", "Mob")
    assert list(found) == ['Shoot, 7" away', "Fight, if Hawk were in contact"]
    lost = chances(found['Shoot, 7" away'])["Models that Blue would lose"]
    assert lost == {"0": 1 / 2, "1": 1 / 2}
    assert next(iter(attacks(work_of(DUEL), "Hawk", "Far"))) == 'Shoot, if Hawk were 12" away'


def test_house_rules_count():
    club = 'house rules "Club"\nmodify hit_bonus by 1 as keen\n'
    found = attacks(work_of(DUEL, ["club.skirm"], club=club), "Hawk", "Mob")
    assert chances(found['Shoot, 7" away'])["Models that Blue would lose"]["1"] == 2 / 3


def test_an_attack_that_is_never_allowed_says_why():
    refused = attacks(work_of(DUEL), "Mob", "Hawk")["Shoot"]
    assert (refused["tables"], "no ranged weapon" in refused["sentences"][0]) == ([], True)


@pytest.mark.parametrize(
    ("battle", "attacker", "target", "title"),
    [
        ("old_wall", "Spears[2]", "Grim", "Fight, if Spears were in contact"),  # deployed
        ("river_crossing", "Battery", "Garrison", "Attack, if Battery were 1 hex away"),
        (
            "cropley_heath",
            "Prince's Horse",
            "Troop of Lobsters",
            "Fight, if Prince's Horse were in contact",
        ),
        ("first_cards", "Rifles[1]", "Horde[1]", "Fight, if Rifles were in contact"),  # no target
    ],
)
def test_other_games_and_boards(battle, attacker, target, title):
    assert attacks(shipped_work(battle), attacker, target)[title]["tables"]


def test_a_game_with_no_attack_says_so():
    rules = (
        'ruleset "Peace"\nprofile Monk:\n    wounds = 1\nphase pray:\n    say "om"\nturn: pray\n'
    )
    text = 'scenario "S"\nuses "b.skirm"\nboard 9" x 9"\nlasts 1 turn\n'
    text += "side A:\n    One: Monk at (2, 2)\nside B:\n    Two: Monk at (6, 6)\n"
    with pytest.raises(Refusal, match="no action that hurts Two"):
        attacks(work_of(text, b=rules), "One", "Two")
