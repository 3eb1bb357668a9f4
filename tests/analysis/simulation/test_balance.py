from math import comb
from pathlib import Path
from random import Random

import pytest

import skirmishlang
from skirmishlang.analysis.simulation.race import Race
from skirmishlang.analysis.simulation.ranges import read_values
from skirmishlang.analysis.simulation.stopping import looks_at_shares, shares_are_within
from skirmishlang.analysis.statistics import exact_interval, running_interval
from skirmishlang.diagnostics import SkirmishError
from tests.analysis.simulation.duel import DUEL, FAULTY, figures
from tests.browser import PHONE, chromium, scrolls_sideways, visit  # noqa: F401
from tests.cases import game_of

# Red shoots first, so on 6+ it wins 6/11 of the duels, and on 2+ it wins 6/7.
LOOSELY = "--within", "10%", "--seed", 1


def raced(chances, seed=1):
    rng, race = Random(seed), Race(len(chances), len(chances[0]), 0.05)
    while wanted := race.wanted():
        for value, count in wanted.items():
            odds = [*chances[value], max(0, 1 - sum(chances[value]))]
            results = rng.choices(range(len(odds)), odds, k=count)
            race.add(value, [results.count(n) for n in range(len(odds) - 1)], count)
    return race


def of_two(*shares, decided=1):
    return [(each * decided, (1 - each) * decided) for each in shares]


@pytest.mark.parametrize(
    ("chances", "best"),
    [
        (of_two(0.05, 0.2, 0.5, 0.8, 0.95), 2),
        (of_two(0.9, 0.7, 0.5, 0.1), 2),
        (of_two(0.9, 0.1, 0.9, 0.5, 0.1, 0.9), 3),
        (of_two(0.1, 0.5, 0.9, decided=0.3), 1),
        ([(0.0, 0.0), (0.01, 0.01), (0.2, 0.8), (0.5, 0.5)], 3),
        ([(0.6, 0.2, 0.2), (0.34, 0.33, 0.33), (0.45, 0.45, 0.1)], 1),
    ],
)
def test_the_race_finds_the_even_value_whatever_the_shape_of_the_odds(chances, best):
    race = raced(chances)
    assert race.best == best and not race.never_crosses
    assert all(high - low <= 0.1 for low, high in race.intervals)


def test_the_race_tells_a_jump_over_even_from_odds_that_never_get_there():
    jump, short = raced(of_two(0.1, 0.35, 0.8)), raced(of_two(0.1, 0.2, 0.35))
    assert (jump.best, jump.favoured, jump.never_crosses) == (1, 1, False)
    assert (short.best, short.favoured, short.never_crosses) == (2, 1, True)
    assert raced(of_two(0.7, 0.7, 0.7)).never_crosses
    assert raced([(0.0, 0.0)] * 3).best is None


def test_the_race_spends_its_battles_near_the_answer():
    far, near, *_ = raced(of_two(0.02, 0.45, 0.55, 0.98)).scores
    assert near.battles > 8 * far.battles


@pytest.mark.parametrize("chance", [0.03, 0.3, 0.5])
def test_an_exact_interval_misses_no_more_than_it_says(chance):
    missed = sum(
        comb(30, wins) * chance**wins * (1 - chance) ** (30 - wins)
        for wins in range(31)
        if not exact_interval(wins, 30, 0.04)[0] <= chance <= exact_interval(wins, 30, 0.04)[1]
    )
    assert 0.005 < missed <= 0.04


def test_a_running_interval_holds_after_every_battle_at_once():
    alive = {0: 1.0}  # The chance of each count of wins, with no miss so far.
    for battles in range(1, 61):
        spread = {n: (alive.get(n, 0) + alive.get(n - 1, 0)) / 2 for n in range(battles + 1)}
        intervals = {n: running_interval(n, battles) for n in spread}
        alive = {n: p for n, p in spread.items() if intervals[n][0] <= 0.5 <= intervals[n][1]}
    assert 0.95 <= sum(alive.values()) < 0.995


@pytest.mark.parametrize("within", [0.03, 0.1, 0.25])
def test_the_last_look_is_enough_for_any_share(within):
    battles, doubt = looks_at_shares(within)[-1]
    assert shares_are_within(range(0, battles + 1, 1 + battles // 100), battles, doubt, within)
    assert sum(each.doubt for each in looks_at_shares(within)) == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("4..7", "4 5 6 7"),
        ("12..6 by 3", "12 9 6"),
        ("1, 5..6,20", "1 5 6 20"),
        ('6"..8"', '6" 7" 8"'),
        ("10..30cm by 10", "10cm 20cm 30cm"),
        ("3+..5+", "3+ 4+ 5+"),
        ("0.8..1.1", "0.8 0.9 1 1.1"),
        ("-1..1", "-1 0 1"),
        ("1d6..2d6", "1d6 2d6"),
    ],
)
def test_ranges(text, values):
    assert read_values(f"x={text}", "--vary").values == tuple(values.split())


@pytest.mark.parametrize(
    ("text", "words", "column"),
    [
        ("x=1,4..", "not a range", 5),
        ("x=6in..12cm", "mixes", 3),
        ("x=1..5 by 0", "steps of 0", 3),
        ("x=1..999999999", "999,999,999 values", 3),
        ("x=3..3", "only one", 1),
        ("4..12", "what to vary", 1),
    ],
)
def test_a_bad_range_is_located(text, words, column):
    with pytest.raises(SkirmishError, match=words) as raised:
        read_values(text, "--vary")
    assert raised.value.diagnostics[0].column == column


@pytest.fixture
def balance(skirmish):
    def call(vary, *flags, text=DUEL, **options):
        Path("duel.skirm").write_text(text, encoding="utf-8")
        return skirmish("balance", "duel.skirm", "--vary", vary, *LOOSELY, *flags, **options)

    return call


def test_it_finds_a_size_on_any_number_of_jobs_and_from_python(balance):
    text = DUEL.replace("reds D", "3 D").replace("= 4+", "= 5+")
    answer = balance("Bob.size=1..5 by 2", "--json", "--jobs", 1, text=text).json
    assert answer["value"] == 3 and answer["favours"] == "Red" and answer["is_settled"]
    assert figures(balance("Bob.size=1..5 by 2", "--json", "--jobs", 2, text=text).json) == figures(
        answer
    )
    found = skirmishlang.balance("duel.skirm", "Bob.size", [1, 3, 5], within=0.1, seed=1)
    assert (found.value, found.battles) == (3, answer["battles"])


def test_it_says_when_no_value_does(balance, visit):  # noqa: F811
    assert balance("hit_on=1+..2+", "--json").json["value"] is None
    told = balance("hit_on=1+..2+", "--report", "out.html").output
    assert "No value of hit_on here makes it even: Red is ahead" in told and "hit_on=2+" in told
    page = visit(Path("out.html"), viewport=PHONE)
    assert page.inner_text(".chosen th") == "2+" and not scrolls_sideways(page)


def test_it_says_when_it_was_cut_short_or_nothing_changed_or_nobody_won(balance):
    answer = balance("reds=1..3", "--battles", 50, "--json").json
    assert answer["battles"] == 50 and not answer["is_settled"]
    spare = balance("spare=1..2", text=DUEL + "setting spare = 1\n").output
    assert "very same battles" in spare and "In doubt" in spare
    assert "hardly a battle" in balance("reds=1..2", "--set", "hit_on=7+", "--max-turns", 1).output


def test_a_mistake_stops_it_before_or_during_play(balance):
    assert "did you mean reds" in balance("redz=1..3", status=1).output
    assert "(reds=-1)" in balance("reds=1..-1", status=1).output
    assert "--set reds=" in balance("reds=1..3", text=FAULTY, status=1).output
    assert "as in 3%" in balance("reds=1..3", "--within", "0.03", status=2).output


def test_within_stops_early_when_it_can_and_alike_on_any_jobs(skirmish):
    Path("duel.skirm").write_text(DUEL)

    def simulate(*flags):
        return skirmish("simulate", "duel.skirm", *LOOSELY, "--json", *flags).json

    close, certain = simulate("--jobs", 1), simulate("--set", "hit_on=1+")
    low, high = close["intervals"]["Red"]
    assert low < 2 / 3 < high < low + 0.2 and certain["battles"] < 0.6 * close["battles"]
    assert figures(simulate("--jobs", 2)) == figures(close)
    assert simulate("--battles", 30)["battles"] == 30
    Path("more.skirm").write_text('house rules "M"\nset hit_on = 2+\n')
    low, high = simulate("--against", "more.skirm")["against"]["changes"]["wins"]["Red"]["interval"]
    assert 0 < low < high <= low + 0.2


def test_one_side_is_balanced_against_not_winning():
    text = DUEL.replace("side Blue:", "side Blue:\n    neutral = yes").replace(
        "uses last_side_standing\n", "uses core\n"
    )
    text += "lasts 1 turn\nvictory done:\n    if not Bob.on_board:\n        win(Red)\n"
    text = text.replace("model.enemies", "[Bob]")
    assert (
        skirmishlang.balance(game_of(text), "hit_on", "2+..6+ by 2", within=0.1, seed=1).value
        == "4+"
    )
