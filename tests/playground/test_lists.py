"""Army lists and force files in the page."""

from base64 import b64encode

import pytest

from tests.playground.asking import DUEL, Refusal, ask, work_of

FEN = "Fen Guard\n\nBoss with Bow (40 pts)\n3 Chumps (45 pts)\n"
FORCE = 'force "Fen"\nuses simplified\nside Fen:\n    Waders: 2 Chump\n'
OGRES = 'house rules "Ogres"\namends simplified\nprofile Ogre:\n    wounds = 7\n'


def sent(**files):
    return [
        (name.replace("_", "."), b64encode(text.encode()).decode()) for name, text in files.items()
    ]


def models_in(work):
    sides = ask("board", work=work)["sides"]
    return {side["name"]: sum(unit["models"] for unit in side["units"]) for side in sides}


def test_a_file_and_a_pasted_list_make_a_scenario_and_the_old_one_stays():
    form = {"files": sent(raiders_txt="Veteran with Gun\n6 Chumps\n"), "pasted": FEN}
    read = ask("read_lists", work=work_of(DUEL), **form)
    assert read["sides"] == ["raiders: 7 models", "Fen Guard: 4 models, 85 points"]
    work = ask("add_lists", work=work_of(DUEL), **form)["work"]
    assert (work["files"]["a.skirm"], work["files"][work["main"]]) == (DUEL, read["text"])
    assert models_in(work) == {"raiders": 7, "Fen Guard": 4}


def test_a_question_is_asked_and_its_answer_is_used():
    form = {"work": work_of(DUEL), "pasted": "Chumps (5)\n", "as_force": True, "fights_as": "Blue"}
    read = ask("read_lists", **form)
    assert (read["text"], read["mistakes"]) == (None, [])
    work = ask("add_lists", **form, brackets={read["questions"][0]["key"]: "models"})["work"]
    assert models_in(work) == {"Red": 1, "Blue": 5}


def test_advice_names_the_forms_own_boxes_and_can_be_followed():
    form = {"work": work_of(DUEL), "files": sent(a_csv="Unit,Count,Move\nElves,2,7in\n")}
    helps = [each["help"] for each in ask("read_lists", **form)["mistakes"]]
    assert "If it is speed, add `Move=speed` under “Columns”." in helps
    assert "speed = 7" in ask("read_lists", **form, columns="Move=speed")["text"]
    with pytest.raises(Refusal, match="cannot be read"):
        ask("read_lists", **form, columns="Move")


@pytest.mark.parametrize("as_force", [False, True])
def test_troops_of_the_house_rules_are_theirs_and_are_not_declared_again(as_force):
    work = work_of(DUEL, ["club.skirm"], club=OGRES)
    added = ask(
        "add_lists", work=work, pasted="2 Ogres\n", as_force=as_force, fights_as="Red" * as_force
    )
    text = added["work"]["files"][added["shown"]]
    assert ("club.skirm" in text, "profile" in text) == (True, False)
    assert 2 in models_in(added["work"]).values()


def test_a_new_scenario_keeps_the_house_rules_that_it_can_and_names_the_rest():
    gift = 'house rules "Gift"\nchange side Red:\n    uses "fen.skirm"\n'
    work = work_of(
        DUEL, ["club.skirm", "gift.skirm"], ["Mob.size=2"], club=OGRES, gift=gift, fen=FORCE
    )
    added = ask("add_lists", work=work, pasted=FEN)
    assert (added["work"]["with"], added["work"]["set"]) == (["club.skirm"], [])
    assert "without gift.skirm and Mob.size=2" in added["notes"][-1]


def test_an_opened_force_says_that_it_is_out_of_play_until_it_is_given_a_side():
    opened = ask("open_files", work=work_of(DUEL), files=sent(fen_skirm=FORCE))
    assert "stays out of the battle" in opened["notes"][0]
    assert ask("sides_to_take", work=opened["work"]) == ["Red", "Blue"]
    work = ask("give_force", work=opened["work"], name="fen.skirm", side="Red")["work"]
    assert models_in(work) == {"Red": 2, "Blue": 2}
    assert ask("check", work=work, name="a.skirm")["idle_files"] == []


def test_a_second_force_takes_the_place_of_the_first():
    work = work_of(DUEL, fen=FORCE, hill=FORCE.replace("2 Chump", "3 Chump"))
    for name in ("fen.skirm", "hill.skirm"):
        work = ask("give_force", work=work, name=name, side="Red")["work"]
    assert (work["with"], models_in(work)["Red"]) == (["hill_as_red.skirm"], 3)
    assert ask("check", work=work, name="a.skirm")["idle_files"] == ["fen.skirm"]


def test_a_force_of_another_game_is_refused():
    work = work_of(DUEL, fen=FORCE.replace("simplified", "inradic"))
    with pytest.raises(Refusal, match="one ruleset"):
        ask("give_force", work=work, name="fen.skirm", side="Red")
