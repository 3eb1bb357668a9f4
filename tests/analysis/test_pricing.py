from math import exp, log
from pathlib import Path
from random import Random

import pytest

import skirmishlang
from skirmishlang.analysis.pricing.model import Clash, Fit
from skirmishlang.analysis.pricing.pricing import Pricing
from skirmishlang.analysis.pricing.rates import Rates
from skirmishlang.analysis.pricing.troops import Priced, Troop
from skirmishlang.analysis.simulation.line_ups import LineUp, Venue
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.loading import ForceFor, load
from tests.analysis.simulation.duel import figures
from tests.browser import PHONE, chromium, scrolls_sideways, visit  # noqa: F401
from tests.cases import game_of

# The side with more might wins, give or take a few dice, so a price is known: it is the might.
SCALES = """\
scenario "Scales"
turn:
    weighing
stat might = 10
profile Levy
profile "Big <b>Ogre":
    might = 30
gear Pike:
    might = 15
phase weighing:
    let one = sum(model.might for each model in Red.models) * (20 + roll 2d6)
    let two = sum(model.might for each model in Blue.models) * (19 + roll 2d6)
    win(if one > two then Red else Blue)
board 30" x 20"
side Red:
    Line: 9 Levy at (2, 3)
    Pikes: 2 Levy with Pike at (20, 3)
side Blue:
    Mob: 6 Levy, "Big <b>Ogre" at (6, 17)
"""
OGRE = "Big <b>Ogre"


def test_it_finds_known_prices_and_writes_them_as_house_rules(skirmish, visit):  # noqa: F811
    Path("scales.skirm").write_text(SCALES)
    flags = (
        "--base",
        "Levy=20",
        "--seed",
        1,
        "--jobs",
        1,
        "-o",
        "prices.skirm",
        "--report",
        "p.html",
    )
    answer = skirmish("price", "scales.skirm", *flags, "--json").json
    for name, truth in {"Levy": 20, OGRE: 60, "Pike": 10}.items():
        low, high = answer["prices"][name]["interval"]
        assert low <= truth <= high < low + 10
    assert not answer["caveats"] and not any(each["stands_out"] for each in answer["matchups"])
    spent = skirmishlang.odds(
        skirmishlang.load("scales.skirm", house_rules=["prices.skirm"]), "Blue.points"
    )
    assert spent.mean == 6 * 20 + round(answer["prices"][OGRE]["points"])
    page = visit(Path("p.html"), viewport=PHONE)
    assert OGRE in page.inner_text(".matchups") and not scrolls_sideways(page)


def test_the_number_of_jobs_makes_no_difference(skirmish):
    Path("scales.skirm").write_text(SCALES)
    flags = "price", "scales.skirm", "Pike", "--battles", 20, "--seed", 1
    one, two = (skirmish(*flags, "--json", "--jobs", jobs).json for jobs in (1, 2))
    assert figures(one) == figures(two) and list(one["prices"]) == ["Levy", "Pike"]
    found = skirmishlang.price("scales.skirm", ["Pike"], battles=20, seed=1)
    assert found.prices["Pike"].points == one["prices"]["Pike"]["points"]


def test_rules_that_leave_models_in_reserve_put_the_prices_in_doubt(skirmish):
    Path("scales.skirm").write_text(SCALES.replace("at (6, 17)", "in reserve"))
    told = skirmish("price", "scales.skirm", "Pike", "--battles", 20, "--seed", 1).output
    assert "never left the reserve" in told and "As it was played: If Levy costs 10: Pike" in told


def test_a_price_that_depends_on_the_opponent_is_seen():
    items = [Priced(name, False, name) for name in ("Chump", "Ogre", "Archer")]
    chump, ogre, archer = (Troop(each, (), None, 5) for each in items)
    truth, rng, clashes = (
        {(ogre, chump): 3.4, (ogre, archer): 1.0, (archer, chump): 2.0},
        Random(1),
        [],
    )
    for (one, other), rate in [*truth.items()] * 20:
        count = round(6 * rate * rng.choice([0.7, 0.85, 1, 1.2, 1.4]))
        chance = 1 / (1 + exp(-6 * log(6 * rate / count)))
        wins = tuple(sum(rng.random() < chance for _ in range(8)) for _ in range(2))
        clashes.append(Clash({one: 6}, {other: count}, wins, (8 - wins[0], 8 - wins[1])))
    rates = Rates(Fit(items, clashes), clashes)
    for pair, rate in truth.items():
        low, high = rates.interval(*pair, 0.01)
        assert low < rate < high < 1.25 * low


def test_new_forces_take_the_places_of_the_old():
    text = SCALES.replace("(6, 17)", "(6, 17) facing 180\n    Hero: Levy at (28, 17)") + (
        "side Green:\n    Late: Levy at (15, 10)\nset Line.size = 3\n"
        "victory fallen:\n    if not Hero.on_board:\n        win(Red)\n"
        "orders:\n    turn 1:\n        expect Line.size = 3\n"
    )
    venue = Venue(game_of(text, settings=["Pikes.size=1"]))
    battle = venue.game_for(
        LineUp((("30 Levy", "2 Levy", "2 Levy"), ("4 Levy with Pike",)))
    ).battle()
    red, blue = battle.board.sides
    assert [len(unit.models) for unit in (*red.roster, *blue.roster)] == [30, 2, 2, 1, 4]
    assert max(each.y for each in red.models) < 10 and not battle.script
    first = blue.roster[1].models[0]
    assert (first.x, first.y, first.facing) == (6, 17, 180)
    assert [each.name for each in (*venue.kept, *venue.left_out)] == ["Hero", "Green"]


def test_where_all_have_gear_a_profile_is_priced_with_its_plainest_kit():
    text = SCALES.replace("9 Levy", "9 Levy with Club").replace("with Pike", "with Club and Pike")
    text = text.replace("6 Levy,", "6 Levy with Club,").replace('Ogre" at', 'Ogre" with Club at')
    text += "    Bows: 2 Levy with Bow at (20, 17)\ngear Club\ngear Bow\n"
    troops = Pricing(game_of(text), (), 1).catalogue.troops
    assert [next(each.units(1)) for each in troops] == [
        "1 Levy with Club",
        f'1 "{OGRE}" with Club',
        "1 Levy with Club and Pike",
        "1 Levy with Bow",
    ]


@pytest.mark.parametrize(
    ("names", "base", "words"),
    [
        (["Pyke"], None, "no profile or gear called Pyke"),
        (["Pike(3)"], None, "takes no value"),
        (["Levy"], None, "nothing to price"),
        ([], "Pike", "must be a profile"),
    ],
)
def test_a_bad_name_is_refused_before_any_battle(names, base, words):
    with pytest.raises(SkirmishError, match=words):
        Pricing(game_of(SCALES), names, 1, base=base)


def test_battles_that_nobody_wins_give_no_prices():
    drawn = SCALES.replace("win(if one > two then Red else Blue)", "declare_draw()")
    with pytest.raises(SkirmishError, match="only 0 of 8 battles had a winner"):
        skirmishlang.price(game_of(drawn), battles=8, seed=1)


def test_after_routs_a_range_is_wide_on_the_side_that_they_leave_open():
    items = [Priced(name, False, name) for name in ("Chump", "Ogre")]
    chump, ogre = (Troop(each, (), None, 5) for each in items)
    routs = [Clash({ogre: 4}, {chump: count}, (4, 4), (0, 0)) for count in (4, 5, 6, 7, 8)]
    sizes = [Clash({chump: 10}, {chump: 8}, (40, 40), (0, 0))] * 20
    low, high = Fit(items, routs + sizes).intervals[items[1]]
    assert 1.2 < low < 2.5 and high > 10


@pytest.mark.parametrize("is_given", [False, True])
def test_troops_from_a_force_file_are_replaced_too(skirmish, is_given):
    Path("band.skirm").write_text(
        'force "Band"\nuses simplified\nprofile Troll:\n    wounds = 5\n'
        "side Band:\n    Lump: Troll\n    Lads: 3 Chump\n"
    )
    blue = "Mob: 2 Veteran at (6, 20)" if is_given else 'uses "band.skirm"'
    Path("wall.skirm").write_text(
        'scenario "Wall"\nuses simplified\nboard 24" x 24"\n'
        f"side Red:\n    Levy: 4 Chump at (6, 2)\nside Blue:\n    {blue}\n"
    )
    game, other = load("wall.skirm", [ForceFor("Blue=band.skirm")] * is_given), "Troll"
    if is_given:
        with pytest.raises(SkirmishError, match="Troll belongs to Band, so Red cannot field it"):
            Pricing(game, (), 1)
        other = "Boss"
    pricing = Pricing(game, [other], 1)
    battle = pricing.tables.table_for(LineUp(((f"2 {other}",), ("5 Chump", f"1 {other}")))).battle
    assert [len(unit.models) for unit in battle.board.sides[0].roster] == [2]
    assert [len(unit.roster) for unit in battle.board.sides[1].roster] == [5, 1]


def test_gear_brings_its_bearers_to_be_priced():
    text = SCALES.replace("Pikes: 2 Levy", f'Pikes: 2 "{OGRE}"')
    troops = Pricing(game_of(text), ["Pike"], 1, base="Levy").catalogue.troops
    assert [each.name for each in troops] == ["Levy", OGRE, f"{OGRE} with Pike"]


def test_a_bearer_that_cannot_be_priced_is_a_caveat(monkeypatch):
    monkeypatch.setattr("skirmishlang.analysis.pricing.troops._MOST_ITEMS", 2)
    text = SCALES.replace("Pikes: 2 Levy", f'Pikes: 2 "{OGRE}"')
    caveats = Pricing(game_of(text), ["Pike"], 1, base="Levy").caveats()
    assert any(each.words.startswith(f"Pike was not tried on {OGRE}") for each in caveats)
