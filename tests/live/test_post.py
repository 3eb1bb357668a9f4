"""Games by post: whole ones, and what a player may do in a go."""

import pytest

from skirmishlang.engine import events
from skirmishlang.formats.stored_state import state_hash
from skirmishlang.limits import Limits
from skirmishlang.live.session.questions import Refused
from skirmishlang.loading import load
from skirmishlang.verifying import verify
from tests.cases import game_of
from tests.live.letters import begun, go, joined, played_out, taking
from tests.live.tabletop import FORD, finished, read, seated, sit

HAMMER = """\
scenario "Volleys"
uses basic_hammer
board 2' x 2'
side Red:
    Guard: 4 Trooper at (10, 6)
side Blue:
    Mob: 4 Trooper at (10, 14)
"""
BANNERS = HAMMER + "side Green:\n    Band: 3 Trooper at (18, 10)\n"
GAMES = {
    "simplified": lambda: game_of(FORD),
    "basic_hammer": lambda: game_of(HAMMER),
    "fast_rules": lambda: load("first_foothold"),
    "inradic": lambda: load("first_cards"),
    "sealed_orders": lambda: load("cropley_heath"),
}
AMBUSH = """\
scenario "Ambush"
turn:
    for each side in sides:
        marching
profile Man
secret state model.trap = no
state springs = 0
phase marching(side: Side):
    offer march to each of side.models
action march(model: Model):
    for each foe in model.enemies:
        offer spring to foe
action spring(model: Model, force: Number in [1, 2, 3]):
    add force to springs
board 1' x 1'
side Red:
    Hawk: Man at (2, 2)
side Blue:
    Grim: Man at (8, 8)
lasts 2 turns
"""
FORD_GAME, HAMMER_GAME = game_of(FORD), game_of(HAMMER)


def answers(session, by):
    return [event for event, _ in session.happenings if getattr(event, "by", "") == by]


@pytest.mark.parametrize("standing", [(), ("interrupts",)], ids=["asked", "left"])
@pytest.mark.parametrize("rules", GAMES)
def test_a_game_by_post_ends_as_at_one_keyboard(rules, standing):
    game, most = GAMES[rules](), 1 if rules == "sealed_orders" else 3
    together = seated(game, max_turns=most)
    finished(together)
    copies = played_out(begun(game, together.terms.people[1], max_turns=most), *standing)
    assert {state_hash(each.state) for each in copies} == {state_hash(together.state)}
    assert len({each.log().partition("\n")[2] for each in copies}) == 1
    assert verify(read(copies[0].log()), "game.log", Limits())[0].startswith("Verified: ")


def test_standing_orders_save_letters():
    asked, left = (
        played_out(begun(HAMMER_GAME, max_turns=2), *each)[0] for each in ([], ["interrupts"])
    )
    assert len(left.post.letters) < len(asked.post.letters)
    assert {each.choice for each in answers(left, "standing orders")} == {"casualty"}
    assert not answers(asked, "standing orders")


@pytest.mark.parametrize("bots", [{}, {"Green": "random"}], ids=["three people", "and a bot"])
def test_three_sides(bots):
    game = game_of(BANNERS)
    copies = played_out(begun(game, bots=bots, max_turns=2), "interrupts")
    assert len(copies) == 3 - len(bots) and copies[0].state.outcome
    assert len({each.log().partition("\n")[2] for each in copies}) == 1


def test_setting_up_can_be_left_too():
    game = game_of(
        "scenario \"Zones\"\nuses simplified\nset check_forces = no\nboard 3' x 3'\n"
        + "".join(
            f"side {side}:\n    zone = rectangle (0, {y}) to (36, {y + 8})\n"
            f"    {side}Band: 4 Chump\n"
            for side, y in (("Red", 0), ("Blue", 28))
        )
    )

    def letters_of_the_set_up(*standing):
        session = played_out(begun(game, max_turns=1), *standing)[0]
        start = [type(event) for event, _ in session.happenings].index(events.TurnBegan)
        return sum(each.events <= start for each in session.post.letters)

    assert letters_of_the_set_up() >= 7 and letters_of_the_set_up("deployment") <= 2


def sprung(*standing):
    """Red's copy after marching, with these orders from Blue."""
    red = joined(go(begun(game_of(AMBUSH), "Blue"), *standing))
    sit(red, ["Hawk: march"])
    return red


@pytest.mark.parametrize(
    ("standing", "force"),
    [
        (["spring: prefer highest force"], 3),
        (["spring: only if force > 1; prefer lowest force"], 2),
        (["spring: choose 2", "interrupts to random"], 2),
        (["spring: choose 2", "spring: never"], 0),
    ],
)
def test_standing_orders_are_lines_of_tactics(standing, force):
    red = sprung(*standing)
    assert len(answers(red, "standing orders")) == 1 and red.interrupted is None
    assert red.state.field_of(None, "springs") == force


def test_a_standing_order_for_a_choice():
    blue = begun(HAMMER_GAME, "Blue", max_turns=4)
    blue.leave("casualty: prefer casualty = Mob[3]")
    chosen = answers(played_out(blue)[0], "standing orders")
    assert chosen[0].answer.name == "Mob[3]" and {each.side.name for each in chosen} == {"Blue"}


def test_a_standing_order_that_fails_costs_only_a_letter():
    red = sprung("spring: prefer highest force / springs")
    assert (red.fault, red.waits_for.name, answers(red, "standing orders")) == ((), "Blue", [])


def test_standing_orders_change_only_with_a_letter():
    blue = begun(game_of(AMBUSH), "Blue")
    red = joined(go(blue, "spring: choose 3"))
    blue.keep("spring")
    sit(red, ["Hawk: march"])
    blue = taking(blue, go(red))
    assert (blue.state.field_of(None, "springs"), blue.answered_by_orders) == (3, 1)
    assert go(blue).standing == ()


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("casulty", "asks nothing by the name of casulty"),
        ("casualty to nobody", "no bot called nobody"),
        ("casualty: prefer lowest casualty.wonds", "wonds"),
        ("casualty: prefer", "."),
        ("casualty: never", "do not say which casualty"),
        ("casualty:", "nothing follows"),
        ("casualty: prefer roll d6 > 3", "not roll"),
        ("interrupts: never", "one choice or one action"),
        ("casualty to search: choose Mob[1]", "follows no lines"),
        ("", "not a standing order"),
    ],
)
def test_a_bad_standing_order_is_refused(order, reason):
    session = begun(HAMMER_GAME)
    with pytest.raises(Refused, match=reason):
        session.leave(order)
    assert session.post.standing == ()


def test_undo_stops_at_a_letter():
    red = begun(FORD_GAME)
    blue = joined(go(red))
    before = blue.log()
    blue.auto()
    blue = taking(blue)
    blue.undo()
    assert blue.log() == before
    for session in (red, taking(red), blue):
        with pytest.raises(Refused, match="cannot be taken back"):
            session.undo()


def test_whoever_has_seen_the_others_sealed_orders_cannot_write_again():
    second = joined(go(begun(load("cropley_heath"), "King", seed=1)))
    second.auto()
    second.undo()
    second.decline()
    with pytest.raises(Refused, match="showed something hidden"):
        second.undo()
    assert second.result().interventions == ()


def test_an_undo_that_showed_an_ambush_travels_with_the_letter():
    blue = begun(game_of(AMBUSH), "Blue")
    red = joined(go(blue))
    sit(red, ["Hawk: march", "undo", "pass"])
    (record,) = taking(blue, go(red)).result().interventions
    assert "Red takes back the order to Hawk, after seeing something hidden" in record.text


def test_nobody_types_dice_corrects_or_answers_for_the_other():
    red = begun(FORD_GAME)
    red.decline()
    assert "rolls every die" in sit(red, ["Hawk: shoot Grim rolling 6"]).last
    with pytest.raises(Refused, match="no umpire"):
        red.correct("Grim removed")
    with pytest.raises(Refused, match="not over"):
        red.send()
    red.decline()
    for answer in (red.auto, red.decline, red.roll_off):
        with pytest.raises(Refused, match="next decision is for Blue"):
            answer()
