from pathlib import Path

import pytest

from skirmishlang.analysis.simulation.simulation import Case, Simulation
from skirmishlang.loading import load
from skirmishlang.views.simulation.verdicts import Results
from tests.analysis.simulation.duel import DUEL
from tests.cases import game_of

WITH_A_DUCK = DUEL.replace("offer shoot to", "offer shoot, duck to") + (
    "state model.low = no\naction duck(model: Model):\n    require {}\n    set model.low = yes\n"
    "tactics standard:\n    duck: never\n"
)
SCRIPTED = DUEL + "orders:\n    turn 1:\n        Ann: shoot Bob rolling {}\n"


def played(*texts, battles=40, **options):
    cases = [Case(game_of(each), f"case {n}") for n, each in enumerate(texts)]
    simulation = Simulation(cases, battles, 1, **options)
    while not simulation.finished:
        simulation.play(battles)
    assert not simulation.faults
    return simulation


def doubts(*texts, **options):
    return [(each.words, each.is_grave) for each in played(*texts, **options).caveats()]


def test_a_plain_battle_has_no_caveats_and_a_plain_verdict():
    results = Results.of(played(DUEL, battles=200))
    assert not results.caveats and results.verdict[0].startswith("This battle favours Red")


def test_an_action_that_was_passed_over_puts_the_verdict_in_doubt():
    results = Results.of(played(WITH_A_DUCK.format("not model.low"), battles=200))
    ((words, is_grave),) = results.caveats
    assert "`duck`, though a player could have" in words and is_grave
    assert results.verdict[0].startswith("In doubt")
    assert not any("more than luck" in each for each in results.verdict)


def test_an_action_that_was_never_legal_is_a_lesser_doubt():
    assert doubts(WITH_A_DUCK.format("model.low")) == [
        ("Nobody ever took the action `duck`. Perhaps nobody could.", False)
    ]


def test_scripted_dice():
    ((words, is_grave),) = doubts(SCRIPTED.format(6))
    assert "all scripted" in words and is_grave
    assert "Some dice are scripted" in doubts(SCRIPTED.format(1) + "        Bob: shoot Ann\n")[0][0]


@pytest.mark.parametrize(("options", "expected"), [("[1, 2]", 1), ("[2]", 0)])
def test_a_choice_with_one_answer_matters_only_if_there_were_others(options, expected):
    text = DUEL + f"before shoot:\n    let risk = ask model.side to choose risk from {options}\n"
    simulation = played(text)
    usage = {(each.kind, each.name): each.count for each in simulation.summaries()[0].usage}
    assert usage["answer", "shoot.risk: 2"] == usage["action", "shoot"] > 40
    assert sum("`shoot.risk` (2)" in each.words for each in simulation.caveats()) == expected


def test_a_goal_that_never_decided_and_battles_left_unfinished():
    text = DUEL + "victory hold_out:\n    if turn > 50:\n        win(Blue)\n"
    assert doubts(text) == [("The goal `hold_out` never decided a battle.", True)]
    ((words, is_grave),) = doubts(DUEL.replace("= 4+", "= 6+"), max_turns=1)
    assert "were unfinished" in words and is_grave


def test_every_kind_of_part_is_counted():
    text = DUEL + (
        "table mood:\n    | 1 | 10 |\n    | 2 | 20 |\n"
        "modify hit_on to 3+ when turn = 1 as Fresh\n"
        "at start of turn when turn = 1 as Dawn:\n    let felt = mood(turn)\n"
    )
    usage = {(each.kind, each.name): each.count for each in played(text).summaries()[0].usage}
    assert usage["trigger", "Dawn"] == usage["row", "mood: 1"] == 40 <= usage["modifier", "Fresh"]
    assert usage["row", "mood: 2"] == 0
    assert sum(n for (kind, _), n in usage.items() if kind == "victory") == 40


def test_what_bots_imagine_is_not_counted():
    summary = played(DUEL.replace("= 4+", "= 1+"), battles=3, bots={"Red": "search"}).summaries()[0]
    assert [each.count for each in summary.usage if each.kind == "action"] == [3]


def test_what_a_table_remembers_counts_alike_on_any_number_of_tables():
    def simulation():
        return Simulation([Case(load("over_the_rooftops"))], 2, 1, max_turns=2)

    on_one, on_two = simulation(), simulation()
    on_one.play(2)
    for seed in on_two.seeds:
        on_two.add(on_two.briefing.lay_out().play(range(seed, seed + 1)))
    assert on_one.tallies == on_two.tallies


def test_house_rules_that_never_applied(skirmish):
    Path("duel.skirm").write_text(DUEL)
    idle = "modify hit_on to 2+ when turn > 99 as Late\n"
    Path("late.skirm").write_text('house rules "L"\n' + idle)
    Path("both.skirm").write_text('house rules "B"\nset reds = 2\n' + idle)
    Path("blank.skirm").write_text('house rules "N"\nset Duellist.wounds = 1\n')

    def caveats(name):
        flags = "--battles", 20, "--seed", 1, "--against", f"{name}.skirm", "--json"
        return skirmish("simulate", "duel.skirm", *flags).json["caveats"]

    assert caveats("late") == ["The house rules late never applied: see `Late`."]
    assert caveats("both") == ["In both, `Late` never applied."]
    assert "just the same with blank" in caveats("blank")[0]


def test_a_sweep_that_changes_nothing():
    assert "very same battles" in doubts(DUEL, DUEL + "setting spare = 1\n")[0][0]
