import pytest

from skirmishlang.live.builder import builder_for
from skirmishlang.live.menu import EntryKind
from skirmishlang.live.terminal.menu_text import menu_text
from skirmishlang.playground.worker.buttons import prompt_of, words_of
from tests.cases import game_of
from tests.live.tabletop import FORD, seated, sit

GAME = game_of(FORD)
PARLEY = game_of(
    FORD.replace("side Blue", 'side "Blue Host"')
    + """\
action parley(side: Side):
    let other = ask side to choose other from sides
    say "{other} is hailed"
replace phase movement:
    offer parley to one of [side]
"""
)


def test_an_order_is_built_a_step_at_a_time():
    session = seated(GAME, "Red")
    builder = builder_for(session)
    actors = builder.menu(None)
    assert actors.asks_for is EntryKind.ACTOR and actors.passing.kind is EntryKind.PASS
    assert [each.label for each in actors.entries] == ["Hawk", "Red Levy[1]", "Red Levy[2]"]

    hawk = actors.entries[0].value
    places = builder.menu(builder.take(actors.entries[0].pick))
    assert (places.asks_for, places.subject, places.verbs) == (EntryKind.PLACE, hawk, ["move"])
    wall = next(each for each in places.entries if each.label == "toward Old Wall")
    assert (wall.kind, wall.subject, wall.landmark.name) == (EntryKind.TOWARD, hawk, "Old Wall")

    assert builder.take(wall.pick) is None
    assert session.state.own(hawk).position == pytest.approx(wall.value.points[0])


def test_the_terminal_spells_a_name_for_typing_and_the_page_for_reading():
    session = seated(PARLEY, "Red")
    builder = builder_for(session)
    builder.take(builder.menu(None).entries[0].pick)
    menu = builder_for(session).menu(None)
    text = menu_text(session, menu, can_go_back=False)
    assert (text.heading, prompt_of(menu, session.state)) == ("Red: which other?",) * 2
    assert [each.words for each in text.entries] == ["Red", '"Blue Host"']
    assert [words_of(each)[0] for each in menu.entries] == ["Red", "Blue Host"]


def test_a_side_cannot_be_told_to_walk():
    sitting = sit(seated(PARLEY, "Red"), ['1 5" north'])
    assert sitting.saves[0] == sitting.saves[-1]
    assert "`north` has no meaning here" in sitting.last


def test_the_terminal_too_is_told_left_from_right_and_whom_a_choice_is_for():
    rules = """\
action about(model: Model):
    face(model, model.facing + (ask model.side to choose angle from [-45, 0, 90]))
replace phase movement: offer about to each of side.models
"""
    screen = sit(seated(game_of(FORD + rules), "Red"), ["Hawk: about"]).last
    assert "Hawk: which angle? -45 45° left 0 straight on 90 90° right" in screen
