import csv
import shlex
from pathlib import Path

import pytest

from skirmishlang.analysis.simulation.comparison import compare
from skirmishlang.analysis.simulation.simulation import Case, Simulation
from skirmishlang.views.simulation.spreadsheet import as_text
from skirmishlang.views.simulation.verdicts import bands
from tests.analysis.simulation.duel import DUEL, FAULTY, figures
from tests.browser import PHONE, chromium, scrolls_sideways, visit  # noqa: F401
from tests.cases import game_of

BLUE_AIMS = 'house rules "Aim"\nafter shoot when model.side = Blue:\n    wound(target, 1)\n'


@pytest.fixture
def simulate(skirmish):
    def call(*flags, text=DUEL, battles=300, **options):
        Path("duel.skirm").write_text(text, encoding="utf-8")
        return skirmish(
            "simulate", "duel.skirm", "--battles", battles, "--seed", 1, *flags, **options
        )

    return call


def test_shares_and_length_are_those_of_the_arithmetic(simulate):
    answer = simulate("--json", "--jobs", 1, battles=2000).json
    low, high = answer["intervals"]["Red"]
    assert low < 2 / 3 < high and high - low < 0.05
    assert answer["mean_turns"] == pytest.approx(4 / 3, abs=0.05)
    assert sum(answer["wins"].values()) == answer["battles"] == 2000
    assert sum(each["battles"] for each in answer["lengths"]) == 2000
    ann, bob = answer["units"]
    assert ann["kills"] == bob["losses"] == answer["wins"]["Red"] / 2000


def test_draws_and_unfinished_battles_are_told_apart(simulate):
    never = ["--set", "hit_on=7+", "--json"]
    cut = simulate(*never, "--max-turns", 2, battles=5).json
    drawn = simulate(*never, text=DUEL + "lasts 3 turns\n", battles=5).json
    assert (cut["draws"], cut["unfinished"], cut["mean_turns"]) == (0, 5, 2)
    assert (drawn["draws"], drawn["unfinished"], drawn["mean_turns"]) == (5, 0, 3)
    assert "No side won" in simulate(*never[:2], "--max-turns", 2, battles=5).output


def test_run_reproduces_each_listed_battle(simulate, skirmish):
    flags = ["--set", "reds=3", "--bot", "Blue=random", "--set", "hit_on=6+"]
    examples = simulate(*flags, "--json").json["examples"]
    assert {each["kind"] for each in examples} == {
        "typical",
        "best",
        "narrowest",
        "shortest",
        "longest",
    }
    command = simulate(*flags).output.partition("Battles to watch: ")[2].partition(" N\n")[0]
    for example in examples:
        run = skirmish(*shlex.split(command)[1:], example["seed"], "--json").json
        assert run["winner"] == example["winner"]
        assert example["turns"] in (None, run["turns"])
        assert example["models_left"] in (None, run["sides"][run["winner"]]["models"])


def test_the_size_of_the_batches_makes_no_difference():
    def played(at_a_time):
        simulation = Simulation([Case(game_of(DUEL, settings=["reds=2"]))], 100, seed=3)
        while not simulation.finished:
            simulation.play(at_a_time)
        return simulation.summaries()

    assert played(1) == played(7) == played(1000)


def test_the_number_of_jobs_makes_no_difference(simulate):
    flags = ["--sweep", "reds=1,2", "--bot", "Red=random", "--json"]
    assert figures(simulate(*flags, "--jobs", 3).json) == figures(
        simulate(*flags, "--jobs", 1).json
    )


def test_neighbouring_seeds_share_no_battles():
    one, two = (Simulation([Case(game_of(DUEL))], 10_000, seed).seeds for seed in (1, 2))
    assert not set(one) & set(two)


def test_a_fault_names_its_seed_and_its_line(simulate, skirmish):
    answer = simulate("--json", "--jobs", 2, "--csv", "out.csv", text=FAULTY, status=1).json
    assert figures(answer) == figures(simulate("--json", "--jobs", 1, text=FAULTY, status=1).json)
    (fault,) = answer["diagnostics"]
    assert (fault["file"], fault["line"]) == ("duel.skirm", FAULTY.count("\n"))
    again = skirmish(*shlex.split(fault["help"].partition("skirmish ")[2]), "--json", status=1).json
    assert f"seed {again['seed']}" in fault["message"]
    assert again["diagnostics"][0]["code"] == fault["code"]
    assert not Path("out.csv").exists()


def test_a_fault_of_our_own_names_its_seed_too(simulate, monkeypatch):
    monkeypatch.setattr("skirmishlang.analysis.simulation.casualties.Casualties.fight", None)
    (fault,) = simulate("--json", "--jobs", 1, status=1).json["diagnostics"]
    assert fault["code"] == "our-fault" and "--seed" in fault["help"]


def test_a_warning_in_play_is_given_once(simulate):
    text = DUEL + 'at end of turn:\n    warn(Red, "it is turn {turn}")\n'
    (warning,) = simulate("--json", text=text).json["diagnostics"]
    assert warning["message"].startswith("it is turn 1 (in the battle of seed")


def test_against_finds_a_real_change(simulate):
    Path("aim.skirm").write_text(BLUE_AIMS.replace("Blue", "sides[2]"))
    answer = simulate("--against", "aim.skirm", "--json").json
    against = answer["against"]
    assert answer["wins"] == simulate("--json").json["wins"]
    assert against["wins"] == simulate("--with", "aim.skirm", "--json").json["wins"]
    low, high = against["changes"]["wins"]["Red"]["interval"]
    assert low < 1 / 2 - 2 / 3 < high < 0 and against["more_than_luck"]
    told = simulate("--against", "aim.skirm").output
    assert "With aim, wins for Red fall from" in told and "That is more than luck" in told
    assert "Battles are shorter" in told


def test_against_is_not_fooled_by_other_dice():
    spare_roll = DUEL + "at start of turn:\n    let wasted = roll d6\n"
    cases, alarms = [Case(game_of(DUEL)), Case(game_of(spare_roll))], 0
    for seed in range(40):
        simulation = Simulation(cases, 60, seed)
        simulation.play(60)
        shifts = compare(simulation).shifts
        assert shifts[0].gained and shifts[0].lost
        alarms += any(each.more_than_luck for each in shifts)
    assert alarms <= 4  # one in twenty is due


def test_against_says_when_it_cannot_tell_and_when_nothing_changes(simulate):
    Path("spare.skirm").write_text('house rules "S"\nat start of turn:\n    let x = roll d6\n')
    Path("same.skirm").write_text('house rules "Same"\nset hit_on = 4+\n')
    assert "could be luck" in simulate("--against", "spare.skirm").output
    assert "every battle has the same result" in simulate("--against", "same.skirm").output


def test_a_sweep_finds_the_size_that_makes_it_even(simulate):
    text = DUEL.replace("Bob: Duellist", "Bob: 3 Duellist").replace("= 4+", "= 6+")
    sweep = simulate("--sweep", "reds=1, 3,5", "--json", text=text, battles=100).json["sweep"]
    wins = [case["wins"]["Red"] for case in sweep["cases"]]
    assert wins == sorted(wins) and sweep["most_even"] == "3"
    assert [case["units"][0]["models"] for case in sweep["cases"]] == [1, 3, 5]
    assert "most even is reds=3" in simulate("--sweep", "reds=1,3", text=text, battles=100).output


def test_a_value_in_a_sweep_may_hold_commas(simulate):
    text = DUEL + "setting spot = (1, 1)\n"
    answer = simulate("--sweep", "spot=(1, 2),(3,4)", "--json", text=text, battles=1).json
    assert [case["value"] for case in answer["sweep"]["cases"]] == ["(1, 2)", "(3,4)"]


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--sweep reds=1", 2, "two values"),
        ("--sweep reds=1,,2", 2, "two values"),
        ("--sweep reds=1,2 --sweep hit_on=3+,4+", 2, "one setting"),
        ("--sweep reds=1,2 --set Reds=3", 2, "not both"),
        ("--sweep reds=1,2 --against x", 2, "--with"),
        ("--jobs 2 --cluster x", 2, "not both"),
        ("--csv a --report a", 2, "a file each"),
        ("--sweep redz=1,2", 1, "did you mean reds"),
        ("--against nowhere.skirm", 1, "no file"),
        ("--bot Green=random", 1, "no side"),
        ("--csv duel.skirm", 1, "being read"),
    ],
)
def test_a_bad_request_is_refused(simulate, flags, status, words):
    assert words in simulate(*flags.split(), status=status).output


def test_the_csv_holds_the_figures_and_keeps_names_as_text(simulate):
    answer = simulate("--csv", "out.csv", "--json", text=DUEL.replace("Red:", '"=1+1":')).json
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = {(row["figure"], row["side"]): row for row in csv.DictReader(file)}
    assert int(rows["wins", "'=1+1"]["battles"]) == answer["wins"]["=1+1"]
    assert float(rows["kills", "Blue"]["value"]) == round(answer["units"][1]["kills"], 6)


def test_what_a_spreadsheet_would_not_keep_as_text_is_marked():
    for name in ("=A1", "+1", "-x", "@sum", "\t=1", "007", "1/2", "TRUE", "May 5", "＝1"):
        assert as_text(name).startswith("'")
    assert as_text("a;=1") == "a;'=1"
    for name in ("Red", "Red_1", "Marines 2", "Ölund", "reds=3", ""):
        assert as_text(name) == name


def test_a_long_histogram_is_cut_into_equal_bands():
    assert bands({3: 1, 4: 2, 8: 5}, 3) == [("3-4", 3), ("5-6", 0), ("7-8", 5)]


def test_names_stay_text_in_the_terminal_and_on_the_page(simulate, visit):  # noqa: F811
    name = "<script>alert(1)</script>[blink]\x1b[2J"
    text = DUEL.replace("Red:", f'"{name}":').replace("Ann:", f'"{name}!":')
    told = simulate("--report", "out.html", "--sweep", "reds=1,2", text=text, battles=50).output
    assert "[blink]" in told and "\x1b" not in told
    page = visit(Path("out.html"), viewport=PHONE)
    assert "<script>alert(1)</script>" in page.inner_text(".shares")
    assert len(page.requests) == 1 and not scrolls_sideways(page)
    red, blue = (bar.bounding_box()["width"] for bar in page.locator(".share .bar").all()[2:])
    assert red > 3 * blue > 0


def test_a_measure_is_any_value_at_the_end(simulate):
    flags = "--measure", "count(Red.models) - count(Blue.models)", "--measure", "winner"
    answer = simulate(*flags, "--json").json
    margin, winner = answer["measures"]
    red, blue = answer["wins"].values()
    assert margin["mean"] == pytest.approx((red - blue) / 300)
    assert margin["interval"][0] < 1 / 3 < margin["interval"][1]
    assert {each["value"]: each["battles"] for each in winner["values"]} == answer["wins"]
    assert "on average (likely" in simulate(*flags, "--csv", "a.csv", "--report", "a.html").output
    (fault,) = simulate("--measure", "Rad.models", "--json", status=1).json["diagnostics"]
    assert fault["file"] == "--measure" and "Rad" in fault["message"]


def test_against_takes_a_bundle_of_another_version(simulate, skirmish):
    plain = simulate("--set", "reds=2", "--json", battles=50).json
    skirmish("pack", "duel.skirm", "--set", "reds=2", "-o", "new.skirmz")
    against = simulate("--against", "new.skirmz", "--json", battles=50).json["against"]
    assert against["wins"] == plain["wins"]
    other = DUEL.replace("side Red", "side Green")
    assert "no version" in simulate("--against", "new.skirmz", text=other, status=1).output
