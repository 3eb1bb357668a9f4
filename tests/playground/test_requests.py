import pytest

from tests.playground.asking import DUEL, Refusal, ask, shipped_work, work_of


def cut(text, found):
    return text.encode("utf-16-le")[2 * found["from"] : 2 * found["to"]].decode("utf-16-le")


def offset_of(text, words):
    return len(text[: text.index(words)].encode("utf-16-le")) // 2


def test_a_mistake_is_placed_in_the_editors_units():
    text = DUEL + 'setting motto = ["🎲", spede]\n'
    (mistake,) = ask("check", work=work_of(text), name="a.skirm")["mistakes"]
    assert (cut(text, mistake), mistake["line"]) == ("spede", 11)


def test_a_file_outside_the_battle_is_checked_when_it_is_shown():
    work = work_of(DUEL, club='house rules "Club"\namends simplified\nset nonsense = 1\n')
    assert ask("check", work=work, name="a.skirm")["mistakes"] == []
    assert ask("check", work=work, name="club.skirm")["mistakes"][0]["file"] == "club.skirm"


def test_advice_does_not_speak_of_commands():
    work = work_of(DUEL.replace("simplified", "qqqqqq"))
    assert "“Examples”" in ask("check", work=work, name="a.skirm")["mistakes"][0]["help"]


def test_colours_completion_hover_and_tidying():
    text = "# 🎲\n" + DUEL + "set   melee_hit = 3+\n"
    place = {"work": work_of(text), "name": "a.skirm"}
    looks = {cut(text, {"from": a, "to": b}): look for a, b, look in ask("colours", text=text)}
    assert (looks["scenario"], looks["3+"]) == ("keyword", "literal number")
    offered = ask("complete", **place, offset=offset_of(text, "oss with"))
    assert cut(text, offered) == "Boss"
    assert "Veteran" in [each["text"] for each in offered["items"]]
    told = ask("hover", **place, offset=offset_of(text, "lee_hit"))
    assert (cut(text, told), told["heading"][-4:]) == ("melee_hit", "= 3+")
    assert ask("tidy", **place).endswith("\nset melee_hit = 3+\n")


def test_the_board_shows_where_the_rules_would_deploy():
    assert ask("board", work=work_of(DUEL))["deployed"] == []
    board = ask("board", work=shipped_work("old_wall"))
    assert len(board["deployed"]) == board["map"].count('class="model"') > 0
    assert ask("board", work=work_of(DUEL + "nonsense\n")) is None


def test_odds_of_dice_and_of_a_battle():
    rows = ask("odds", work=work_of(DUEL), of="2d6", is_of_dice=True)["answers"][0]["tables"][0][
        "rows"
    ]
    assert {label: share for label, _, share in rows}["7"] == pytest.approx(1 / 6)
    text = DUEL + "orders:\n    turn 1:\n        Hawk: shoot Mob\n"
    rows = ask("odds", work=work_of(text), of="count(Blue.models)", is_of_dice=False)["answers"][0][
        "tables"
    ][0]["rows"]
    assert [label for label, _, _ in rows] == ["1", "2"]


@pytest.mark.parametrize(
    ("request_name", "arguments", "reason"),
    [
        ("run", {"seed": "1e3"}, "A seed is a whole number"),
        ("run", {"seed": "9" * 19}, "A seed is a whole number"),
        ("simulation.begin", {"sort": "wins", "battles": 0}, "from 1 to"),
        ("odds", {"of": "shoot(Hawk, Mob)", "is_of_dice": True}, "is an action.*One attack"),
        ("odds", {"of": "shoot(Hawk, Mob)", "is_of_dice": False}, "is an action.*One attack"),
        ("odds", {"of": "winer", "is_of_dice": False}, "winner"),
    ],
)
def test_a_bad_entry_gets_a_sentence(request_name, arguments, reason):
    with pytest.raises(Refusal, match=reason):
        ask(request_name, work=work_of(DUEL), **arguments)
