"""Simulate: who wins, balance and prices, as several workers play them."""

import re

import pytest

from tests.playground.asking import DUEL, Page, Refusal, ask, shipped_work, work_of

BRAWL = """\
scenario "Brawl"
uses simplified
set check_forces = no
setting spare = 4
board 12" x 12"
side Red:
    zone = rectangle (0, 0) to (12, 4)
    Mob: 3 Chump
side Blue:
    zone = rectangle (0, 8) to (12, 12)
    "Grim's Own": Boss
"""


def simulated(work, batches, compare=False):
    """Gives the last standing and the results. Each batch is played by another worker."""
    page, battles = Page(), max(stop for _, stop in batches)
    terms = {"work": work, "sort": "wins", "compare": compare, "seed": "3", "battles": battles}
    begun = page.ask("simulation.begin", **terms)
    whole = {"briefing": begun["briefing"], "batch": begun["batches"][0]["batch"]}
    for start, stop in batches:
        findings = ask("play_batch", **whole, start=start, stop=stop)["findings"]
        standing = page.ask("simulation.count", first=start, findings=findings)
    return standing, page.ask("simulation.results")


def carried_out(work, sort, rounds=1000, **terms):
    """Each round's batches come in last first."""
    page = Page()
    standing = begun = page.ask("simulation.begin", work=work, sort=sort, seed="3", **terms)
    for _ in range(rounds):
        for each in reversed(standing["batches"]):
            part = {"batch": each["batch"], "start": 0, "stop": each["battles"]}
            findings = ask("play_batch", briefing=begun["briefing"], **part)["findings"]
            standing = page.ask("simulation.count", first=each["first"], findings=findings)
    return page.ask("simulation.results")


def words_of(page):
    return " ".join(re.sub("(?s)<style>.*</style>|<[^>]*>", " ", page).split())


def test_batches_in_any_order_count_as_the_command_does(skirmish):
    standing, _ = simulated(shipped_work("old_wall"), [(7, 12), (0, 3), (3, 7)])
    wins = skirmish("simulate", "old_wall", "--battles=12", "--seed=3", "--jobs=1", "--json")
    counts = ", ".join(f"{side} {count}" for side, count in wins.json["wins"].items() if count)
    assert standing["so_far"] == f"12 of 12: {counts}"
    assert standing["is_finished"]


def test_a_stopped_simulation_leaves_out_no_battle_before_its_last():
    standing, results = simulated(work_of(DUEL), [(0, 2), (4, 6)])
    assert (standing["is_finished"], results["played"]) == (False, 2)


def test_a_fault_in_another_worker_ends_the_simulation_and_has_its_line():
    standing, results = simulated(
        work_of(DUEL + 'at end of turn:\n    if 1 / (turn - 1) > 0: say "so"\n'), [(0, 2)]
    )
    (mistake,) = results["mistakes"]
    assert (standing["is_finished"], results["page"]) == (True, None)
    assert (mistake["file"], mistake["line"]) == ("a.skirm", DUEL.count("\n") + 2)


def test_the_results_name_no_command_even_when_no_battle_ends():
    work = work_of(DUEL + "orders:\n    turn 1:\n        Hawk: shoot Mob\n")
    words = words_of(simulated(work, [(0, 3)])[1]["page"])
    assert "Unfinished" in words
    assert not re.search(r"skirmish |--[a-z]", words)


def test_house_rules_can_be_compared_with_none():
    work = work_of(DUEL, ["club.skirm"], club='house rules "Club"\namends simplified\n')
    assert "without house rules" in simulated(work, [(0, 2)], compare=True)[1]["page"]


def test_reasons_for_doubt_come_first_and_what_was_played_is_told():
    work = work_of(DUEL + "orders:\n    turn 1:\n        Hawk: shoot Mob\n")
    words = words_of(simulated(work, [(0, 3)])[1]["page"])
    assert (
        words.index("Reasons for doubt") < words.index("Who wins") < words.index("What was played")
    )


def test_balance_finds_what_the_command_does_and_the_value_can_be_taken_up(skirmish, tmp_path):
    (file := tmp_path / "a.skirm").write_text(BRAWL)
    flags = ["--vary=Mob.size=1..6", "--battles=150", "--seed=3", "--jobs=1", "--json"]
    expected = skirmish("balance", file, *flags).json
    work = work_of(BRAWL, settings=["mob.size=9"])
    found = carried_out(work, "balance", vary="Mob.size=1..6", battles=150)
    assert (found["setting"], found["played"]) == (f"Mob.size={expected['value']}", 150)
    assert ask("add_setting", work=work, setting=found["setting"])["work"]["set"] == [
        found["setting"]
    ]


def test_prices_are_the_commands_and_come_into_force_beside_a_file_of_that_name(skirmish, tmp_path):
    (file := tmp_path / "a.skirm").write_text(BRAWL)
    flags = ["--base=Boss=30", "--battles=32", "--seed=3", "--jobs=1", "--json"]
    work = work_of(BRAWL, prices="# mine\n")
    text = carried_out(work, "prices", base="Boss", points=30, battles=32)["house_rules"]
    assert text == skirmish("price", file, *flags).json["house_rules"]
    added = ask("add_house_rules", work=work, name="prices.skirm", text=text)["work"]
    assert (added["with"], added["files"]["prices.skirm"]) == (["prices_2.skirm"], "# mine\n")
    assert "points_limits" in ask("check", work=added, name="a.skirm")["in_use"]


def test_prices_that_are_stopped_at_once_are_not_offered():
    found = carried_out(work_of(BRAWL), "prices", rounds=0)
    assert (found["page"], found["is_cut_short"], found.get("house_rules")) == (None, True, None)


def test_ideas_to_vary_lie_round_what_there_is_and_can_all_be_tried():
    ideas = ask("what_to_vary", work=work_of(BRAWL))
    assert ideas == ["spare=2..9", "Mob.size=1..7", '"Grim\'s Own".size=1..3']
    for each in ideas:
        assert ask("simulation.begin", work=work_of(BRAWL), sort="balance", vary=each)["batches"]


@pytest.mark.parametrize(
    ("sort", "terms", "reason"),
    [
        ("balance", {"vary": "Mob.size"}, "does not say what to vary"),
        ("balance", {"vary": "Mbo.size=1..3"}, "Mob"),
        ("prices", {"names": "Boss, Chmup"}, "called Chmup.*Chump"),
        ("prices", {"base": "Bow"}, "must be a profile"),
    ],
)
def test_a_slip_gets_a_sentence_with_no_flag(sort, terms, reason):
    with pytest.raises(Refusal, match=reason) as refusal:
        ask("simulation.begin", work=work_of(BRAWL), sort=sort, **terms)
    assert "--" not in str(refusal.value)
