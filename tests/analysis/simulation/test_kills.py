from collections import Counter

import pytest

from skirmishlang.analysis.simulation.simulation import Case, Simulation
from skirmishlang.loading import load
from tests.analysis.simulation.duel import DUEL
from tests.cases import game_of

SIMPLIFIED = 'scenario "Kills"\nuses simplified\nset check_forces = no\nboard 24" x 24"\n'
MELEE = SIMPLIFIED + (
    "side Red:\n    Ann: Chump at (5, 5)\nside Blue:\n    Bob: Chump at (5, 6)\n"
    "orders:\n    setup:\n        initiative rolling 6, 1\n    turn 1:\n"
)


def record_of(text, battles=1):
    """Each unit's losses and kills."""
    simulation = Simulation([Case(game_of(text))], battles, seed=1)
    simulation.play(battles)
    assert not simulation.findings.faults
    return {each.unit: (each.losses, each.kills) for each in simulation.summaries()[0].units}


def test_wounds_that_land_after_the_action_go_to_whoever_struck():
    fight = MELEE + "        Ann: fight Bob rolling "
    assert record_of(fight + "6, 1\n") == {"Ann": (0, 1), "Bob": (1, 0)}
    assert record_of(fight + "1, 6\n") == {"Ann": (1, 0), "Bob": (0, 1)}
    assert record_of(fight + "6, 6\n") == {"Ann": (1, 1), "Bob": (1, 1)}


def test_a_stray_shot_is_nobodys_kill():
    text = MELEE.replace("side Blue:", "    Cat: Chump with Bow at (5, 12)\nside Blue:")
    text = text.replace("side Red:", "side Red:\n    alignment = bad")
    text += "        Cat: shoot Bob rolling 6, 1\n"
    assert record_of(text) == {"Ann": (1, 0), "Cat": (0, 0), "Bob": (0, 0)}


def test_a_plague_is_not_the_kill_of_whoever_its_victim_last_shot_at():
    text = DUEL.replace("= 4+", "= 7+") + (
        "state model.fired = no\nafter shoot:\n    set model.fired = yes\n"
        "at end of turn:\n    wound(Ann, 1)\n"
    )
    assert record_of(text) == {"Ann": (1, 0), "Bob": (0, 0)}


def test_a_model_that_leaves_or_was_never_there_is_no_loss():
    text = DUEL.replace("reds Duellist", "d3 Duellist").replace("= 4+", "= 7+")
    text += "at end of turn:\n    for each model in Ann.models:\n        leave(model)\n"
    simulation = Simulation([Case(game_of(text))], 100, seed=1)
    simulation.play(100)
    ann = simulation.summaries()[0].units[0]
    assert ann.losses == 0 and 1.8 < ann.models < 2.2


def test_a_loss_with_no_killer_goes_to_nobody():
    text = DUEL.replace("= 4+", "= 7+") + "at end of turn:\n    wound(Ann, 1)\n"
    simulation = Simulation([Case(game_of(text))], 2, seed=1)
    simulation.play(2)
    assert simulation.summaries()[0].kills_by_nobody == 1


@pytest.mark.parametrize("name", ["old_wall", "hold_the_hill", "crossroads"])
def test_kills_are_those_of_the_languages_killer(name, tmp_path):
    rules = tmp_path / "asks.skirm"
    rules.write_text(
        'house rules "A"\nstate last: Model = none\nafter remove:\n    set last = killer\n'
    )
    simulation = Simulation([Case(load(name))], 1, seed=1)
    simulation.play(1)
    battle = load(name, [rules]).battle()
    battle.begin(simulation.first_seed)
    battle.play()
    killers = [it.fields[battle.program.core_fields["killer"].slot] for it in battle.board.models]
    counted = {each.unit: each.kills for each in simulation.summaries()[0].units if each.kills}
    assert counted and counted == Counter(each.unit.name for each in killers if each)


def test_a_model_that_falls_off_the_board_has_no_killer():
    text = DUEL.replace("= 4+", "= 1+") + "    Late: Duellist in reserve\n"
    text += "after shoot:\n    remove(Late)\n"
    assert record_of(text) == {"Ann": (0, 1), "Bob": (1, 0), "Late": (1, 0)}
