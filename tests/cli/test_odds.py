import signal
from pathlib import Path

import pytest

from skirmishlang.analysis.odds import effort

CASES = Path(__file__).parents[1] / "acceptance" / "odds"
VOLLEY = CASES / "twenty_dice.skirm"


def rows(result):
    return [line.split() for line in result.stdout.splitlines()]


def test_bare_dice_are_drawn_with_at_least_and_the_mean(skirmish):
    result = skirmish("odds", "2d6+1")
    assert ["8", "16.67%", "1/6", "58.33%"] in [row[:4] for row in rows(result)]
    assert "On average 8\n" in result.stdout
    assert result.stdout.endswith("Exact.\n")


def test_json(skirmish):
    found = skirmish("odds", CASES / "long_shot_at_cover.skirm", "--json").json
    assert (found["method"], found["unresolved"], found["diagnostics"]) == ("exact", 0, [])
    assert found["outcomes"] == [
        {"value": "Red", "probability": 1 / 6, "fraction": "1/6"},
        {"value": None, "probability": 5 / 6, "fraction": "5/6"},
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("roll d2 = 1", [False, True]),
        ('d2"', [1.0, 2.0]),
        ("roll d2 / 2", [0.5, 1]),
        ("rolls(1, d2)", ["[1]", "[2]"]),
        ("1 + 1", [2]),
        ("roll d2", [1, 2]),
    ],
)
def test_kinds_of_value(skirmish, text, values):
    assert [each["value"] for each in skirmish("odds", text, "--json").json["outcomes"]] == values
    assert "%" in skirmish("odds", text).stdout


def test_settings_and_house_rules_count(skirmish):
    def losses(*more):
        return skirmish("odds", VOLLEY, "--of", "20 - Blues.size", "--json", *more).json["mean"]

    Path("sharp.skirm").write_text('house rules "S"\namends basic_hammer\nset shoot_on = 3+\n')
    assert losses("--set", "shoot_on=4+") == pytest.approx(10)
    assert losses("--with", "sharp.skirm") == pytest.approx(40 / 3)


def test_dice_under_a_ruleset(skirmish):
    found = skirmish("odds", "basic_hammer", "--of", "successes(6, d6, shoot_on)", "--json").json
    assert found["mean"] == pytest.approx(1)


def test_sampling_says_so_and_gives_intervals(skirmish):
    arguments = "odds", VOLLEY, "--bot", "Red=random", "--max-turns", 1, "--samples", 3, "--seed", 5
    said = " ".join(skirmish(*arguments).stdout.split())
    assert "Sampled from 3 tries (seed 5), since the random bot" in said
    assert "95% interval" in said
    assert "unfinished" in said
    found = skirmish(*arguments, "--json").json
    assert (found["method"], found["samples"], found["seed"]) == ("sampled", 3, 5)
    assert found["outcomes"][0]["interval"] == [pytest.approx(0.4385, abs=1e-4), 1]


def test_many_values_are_grouped(skirmish):
    result = skirmish("odds", "100d6")
    assert len(rows(result)) < 42
    assert "or more" in result.stdout


def test_names_stay_text(skirmish):
    text = (CASES / "long_shot_at_cover.skirm").read_text()
    Path("d6.skirm").write_text(text.replace("side Red", 'side "[bold]Red"'))
    assert "[bold]Red" in skirmish("odds", "d6.skirm").stdout


@pytest.mark.parametrize(
    ("arguments", "file", "words"),
    [
        (["2d6+"], "the expression", ""),
        (["old_wal"], "old_wal", "old_wall"),
        (["battles/d6.skirm"], "battles/d6.skirm", ""),
        (["basic_hammer"], "basic_hammer", "not a scenario"),
        ([VOLLEY, "--of", "Blues.sise"], "--of", "size"),
        ([VOLLEY, "--of", ""], "--of", ""),
        ([VOLLEY, "--of", "win(Red)"], "--of", ""),
    ],
)
def test_mistakes(skirmish, arguments, file, words):
    (found,) = skirmish("odds", *arguments, "--json", status=1).json["diagnostics"]
    assert file in found["file"]
    assert words in f"{found['message']} {found['help']}"


@pytest.mark.parametrize("more", [["--of", "turn"], ["--set", "a=1"], ["--bot", "Red=random"]])
def test_options_that_bare_dice_cannot_use_are_refused(skirmish, more):
    skirmish("odds", "2d6", *more, status=2)


def test_ctrl_c_gives_what_there_is(skirmish, monkeypatch):
    spend = effort.Effort.spend

    def interrupted(effort, work):
        if effort.spent <= 30_000 < effort.spent + work:
            signal.raise_signal(signal.SIGINT)
        spend(effort, work)

    monkeypatch.setattr(effort.Effort, "spend", interrupted)
    handler = signal.getsignal(signal.SIGINT)
    assert "Stopped early" in skirmish("odds", CASES / "six_against_five.skirm").stdout
    assert signal.getsignal(signal.SIGINT) is handler


def test_an_order(skirmish):
    shot = "odds", CASES / "long_shot_at_cover.skirm", "--order", "Ash: shoot Grub"
    result = skirmish(*shot)
    assert "Models that Blue would lose" in result.stdout
    assert ["1", "16.67%", "1/6", "16.67%"] in [row[:4] for row in rows(result)]
    found = skirmish(*shot, "--json").json
    assert (found["method"], found["sides"]["Red"]["losses"]["mean"]) == ("exact", 0)
    assert found["outcomes"] == found["sides"]["Blue"]["losses"]["outcomes"]
    found = skirmish(*shot, "--of", "Grub.size = 1", "--json").json
    assert {it["value"]: it["fraction"] for it in found["outcomes"]} == {True: "5/6", False: "1/6"}


def test_a_report_has_a_bar_for_each_value_and_keeps_text_as_text(skirmish, tmp_path):
    page = tmp_path / "odds.html"
    skirmish("odds", 'pick(["<b>", "x", "x"])', "--report", page, "--json")
    html = page.read_text("utf-8")
    assert html.count("<rect") == 2
    assert ('<rect width="50.00%"' in html, "33.33%" in html, "<b>" in html) == (True, True, False)


def test_a_page_of_odds_says_what_was_changed(skirmish):
    skirmish("odds", "simplified", "--of", "d6", "--set", "melee_hit=2+", "--report", "a.html")
    assert "This is with melee_hit=2+." in Path("a.html").read_text("utf-8")


def test_an_option_that_is_given_twice_is_told_of(skirmish):
    assert "warning" not in skirmish("odds", "simplified", "--of", "d6").stderr
    told = skirmish("odds", "simplified", "--of", "d6", "--of=d4").stderr
    assert "--of takes one value, so only the last counts" in told
