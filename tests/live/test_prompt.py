import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmishlang.live.terminal.hints import COMMANDS, next_words
from skirmishlang.live.terminal.keyboard import completions
from skirmishlang.loading import load
from tests.cases import game_of
from tests.live.tabletop import FORD, resumed, seated, sit

GAME = game_of(FORD)


def typed(*lines, game=GAME, **terms):
    return sit(seated(game, "Red", **terms), lines)


def test_it_shows_the_map_whose_go_it_is_and_what_is_legal():
    shown = typed().last
    assert "H Hawk" in shown and "= Old Wall" in shown
    assert "Turn 1, movement. Red may move" in shown
    assert '1 Hawk (10, 4) 2 "Red Levy"[1] (16, 4) 3 "Red Levy"[2] (17.5, 4)' in shown


def test_an_action_is_explained_only_the_first_time():
    first, second = typed("Hawk: move to (10, 5)").screens
    assert "  move: " in first and "  move: " not in second


@pytest.mark.parametrize(
    "lines",
    [
        ["HAWK: Move to (10, 9)"],
        ["hawk move to 10, 9"],
        ["Hawk: move to 10 9"],
        ["1", "10, 9"],
        ["1", "to 10 9"],
        ["1 10 9"],
        ["Hawk", "move to (10, 9)"],
        ["Hawk: move", "(10, 9)"],
        ['Hawk: move 5" north'],
        ["Hawk move 5in toward Grim"],
        ["1", '5" toward Grim'],
        ['1 5" north'],
        ["2", "back", "1 10, 9"],
        ["2 16 6", "undo", "1 10 9"],
    ],
    ids=" / ".join,
)
def test_ways_to_give_one_order(lines):
    assert typed(*lines).saves[-1] == typed("Hawk: move to (10, 9)").saves[-1] != typed().saves[-1]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("Red Levy[2] move toward Old Wall", 'Red Levy[2] moves 6" into Old Wall'),
        ('Hawk: move 3" north-west', 'Hawk moves 3" north-west, to (7.9, 6.1)'),
        ("measure Hawk to Grim", 'Hawk to Grim: 17" north, in sight'),
        ("measure Hawk Old Wall", 'Hawk to Old Wall: 6.71" north-east'),
        ("measure Hawk to 10, 9", 'Hawk to (10, 9): 4.5" north'),
        ("measure Red Levy", 'Red Levy to Mob: 15" north, in sight, across Old Wall'),
        ("look Hawk", "Hawk: Boss with Bow, at (10, 4), 3 wounds"),
        ("rules Bow", 'range = 18"'),
        ("rules shoot in full", 'told "{shooter} shoots at {target}"'),
        ("rules", "action move"),
        ("map", "H Hawk"),
        ("roll-off", "To settle a dispute: roll-off Red"),
        ("correct Hawk.wounds = 1", "The umpire corrects: Hawk.wounds = 1"),
        ("correct Red Levy[1] at 3, 3", "Red Levy[1] is set down at (3, 3)"),
        ("correct Hawk in reserve", 'Red may move 1 "Red Levy"[1]'),
        ("auto", "moves"),
    ],
)
def test_replies(line, reply):
    assert reply in typed(line).last


def test_help_has_every_command():
    assert all(f"  {name} " in typed("help").screens[-1] for name in COMMANDS)


def test_a_rule_is_told_in_words_with_what_house_rules_add():
    reply = typed("rules shoot", game=game_of(FORD, ["night_fight"])).last
    assert "require not target.hidden" in reply and "told" not in reply and "prefer" not in reply


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Hawk: move to (10, 14)", 'it can move only 6"'),
        ('Hawk: move 7" north', 'it can move only 6"'),
        ("Hawk: shoot Grim", "This is not the time to shoot"),
        ("Grim: move to (10, 20)", "Grim is not yours to order"),
        ("Blue: pass", "Blue is not yours to order"),
        ("Hwak: move to (10, 5)", "Did you mean Hawk?"),
        ("Hwak move to 10 5", "Did you mean Hawk?"),
        ("Hawk: move to (10, 5) rolling 6", "no use for 6"),
        ("Hawk: move to (10, 5), Grim", "no use for Grim"),
        ('Hawk: move 2" toward Hawk', "no direction"),
        ("Hawk: move to (1/0, 2)", "zero"),
        ("move to (10, 5)", "Say who is to move"),
        ("9", "There is no number 9"),
        ("9" * 5000, "not an order"),
        ("x" * 30_000, "far too long"),
        ("Hawk: move to " + "(" * 5000, "never closed"),
        ("hlep", "Did you mean `help`?"),
        ("quit now", "takes nothing"),
        ("undo", "nothing to undo"),
        ("auto all", "`auto phase`"),
        ("odds 1", "a whole order"),
        ("measure Hawk to 3", "nothing that can be measured to"),
        ("rules shot_dei", "shot_die"),
        ("look Old Wall", "not a model"),
        ("correct Hawk", "not clear what to correct"),
        ("correct Hawk at (10, 22)", "Hawk cannot stand at (10, 22)"),
        ("correct Hawk.wounds = -1", "cannot have -1 wounds"),
        ("correct Hawk.speed = 9", "not something that changes"),
    ],
    ids=lambda each: each[:30],
)
def test_a_bad_line_gets_its_reason_and_changes_nothing(line, reason):
    sitting = typed(line)
    assert reason in sitting.last
    assert sitting.saves[0] == sitting.saves[-1]


def test_an_illegal_order_gets_the_rules_own_words():
    assert 'and Hawk can shoot only 18"' in typed("1 10 1", "0", "Hawk: shoot Grim").last


def test_nought_does_not_pass_in_the_middle_of_an_order():
    sitting = typed("1", "0")
    assert "`back` drops this order" in sitting.last and sitting.saves[0] == sitting.saves[-1]


def test_the_last_model_to_move_is_asked_at_once_where_to():
    assert 'Hawk: move where? Up to 6"' in typed("2 16 5", "2 18 5").last
    assert 'Hawk moves 2"' in typed("2 16 5", "2 18 5", "10, 6").last


def test_a_place_that_turns_out_to_be_too_far_is_asked_for_again():
    def moved(order):
        lines = ["6 1", "auto phase", "6 1", "0", order, "2"]
        return sit(seated(load("crossroads"), "Green", own_dice=True), lines).last

    assert 'goes 1.5"' in moved('Able move 1.5" north')
    reply = moved('Able move 3" north')
    assert 'only 2"' in reply and "Able: where?" in reply


def test_a_model_that_the_umpire_lifts_is_not_offered_to_the_other_side():
    lines = ['correct "Eastern Horse" removed', "0"]
    shown = sit(seated(load("cropley_heath")), lines).last.partition("Parliament may")[2]
    assert "Lobsters" in shown and "Eastern Horse" not in shown


def test_odds_come_before_the_order_and_leave_the_dice_alone():
    asked = typed("1 10 10", "0", "odds Hawk shoot Grim", "Hawk: shoot Grim")
    assert re.search(r"1 +33.33% +1/3", asked.screens[-2])
    assert asked.saves[-1] == typed("1 10 10", "0", "Hawk: shoot Grim").saves[-1]


def test_a_roll_off_leaves_the_battles_dice_alone():
    rest = ["auto phase"] * 6
    assert typed("roll-off", *rest).end == typed(*rest).end


def test_undo_goes_back_through_every_answer():
    lines = ["1 10 9", "correct Grim.wounds = 1", "0", "Hawk: shoot Grim", "auto", "auto", "auto"]
    sitting = typed(*lines, *["undo"] * len(lines))
    saves = [re.sub(r'{"event":"undone".*\n', "", each) for each in sitting.saves]
    assert saves == saves[::-1] and len(set(saves)) == len(lines) + 1
    assert "Taken back: the order to Hawk." in sitting.last


def test_the_bot_says_its_moves_for_a_tape_measure():
    assert 'Grim moves 6" toward Hawk, to (10, 16)' in " ".join(typed("0", "0").screens)


def test_own_dice():
    sitting = typed(
        "3 3", "7 1", "6 1 2", "x", "61", "1 10 10", "0", "Hawk: shoot Grim", "6", own_dice=True
    )
    said = [" ".join(each.split()) for each in sitting.screens]
    assert "Roll off: a d6 for Red then Blue." in said[0] and "A tie, so roll again" in said[1]
    assert "it has no 7" in said[2] and "need 2 dice" in said[3] and "each die" in said[4]
    assert "Red 6, Blue 1, won by Red" in said[5]
    assert "Roll a d6, needing 5+." in said[-2] and "Grim is wounded" in said[-1]


def test_an_order_may_give_its_own_dice():
    replies = [typed("1 10 10", "0", f"Hawk: shoot Grim rolling {n}").last for n in (1, 6)]
    assert ["Grim is wounded" in each for each in replies] == [False, True]


def test_own_cards():
    session = seated(load("first_cards"), "Patrol", own_dice=True)
    lines = ["0", "0", "Rifles: shoot Horde", "7h", "7H", "zz", "q♦ 7c"]
    said = [" ".join(each.split()) for each in sit(session, lines).screens]
    assert "own orders are left out" in said[0]
    assert "Draw from the pack." in said[3] and "draws 7♥" in said[4]
    assert "7♥ is not in the pack" in said[5] and "`zz` is not a card" in said[6]
    assert "draws Q♦" in said[7] and "draws 7♣" in said[7]


def test_a_fault_in_the_rules_can_be_undone():
    game = game_of(FORD + 'after move when turn = 1:\n    say "{1 / (turn - 1)}"\n')
    sitting = typed("1 10 9", "1", "undo", game=game)
    assert all("cannot go on" in each for each in sitting.screens[1:3])
    assert sitting.saves[-1] == sitting.saves[0]


@pytest.mark.parametrize(
    ("start", "offered"),
    [
        ("Ha", ["Hawk:"]),
        ("me", ["measure"]),
        ('"Red', ['"Red Levy"[1]:', '"Red Levy"[2]:']),
        ("Hawk: m", ["move"]),
        ("Hawk m", ["move"]),
        ("Hawk: move ", ["to", "toward", "via"]),
        ("Hawk: move toward O", ['"Old Wall"']),
        ("rules shoot", ["shoot", "shooting"]),
        ("Nobody: fly ", []),
    ],
)
def test_completion(start, offered):
    session = seated(GAME, "Red")
    found = completions(start, lambda line: next_words(session, session.side, None, line))[1]
    assert sorted(found) == offered


WORDS = [
    *(each for each in COMMANDS if each != "quit"),
    *("Hawk", "Hawk:", "Red Levy", "Red", "Mob", "[2]", "Grim", "Old Wall", ":", ",", '"', "("),
    *("move", "shoot", "pass", "choose", "to", "toward", "at", "rolling", "drawing", "north", "7H"),
    *("0", "1", "2", "9", '3"', '0"', "(10, 8)", ".wounds", "=", "none", "removed", "[]", "\0²"),
]


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join), min_size=12), st.booleans()
)
def test_whatever_is_typed_the_game_stands_and_resumes(lines, own_dice):
    session = seated(GAME, "Red", own_dice=own_dice)
    saved = sit(session, lines).saves[-1]
    for line in lines:
        completions(line, lambda start: next_words(session, session.side, None, start))
    assert resumed(GAME, saved).log() == saved


HOST = game_of(
    FORD.replace("2 Chump with Bow at (16, 4)", "24 Chump at (4, 8)").replace("2' x", "6' x")
)


def test_a_long_list_is_whole_only_at_first_and_when_asked_for():
    first, second, third = typed("Hawk: move to (10, 5)", "back", game=HOST).screens
    assert '"Red Levy"[24]' in first and '"Red Levy"[24]' in third
    assert '"Red Levy"[20]' in second and '"Red Levy"[21]' not in second
    assert ["`back` lists them all" in it for it in (first, second, third)] == [False, True, False]


def test_a_number_beyond_a_brief_list_means_what_it_does_in_the_whole():
    by_number, by_name, neither = (
        typed("Hawk: move to (10, 5)", line, game=HOST)
        for line in ('24 1" north', 'Red Levy[24]: move 1" north', "25")
    )
    assert by_number.saves[-1] == by_name.saves[-1] != neither.saves[-1]
    assert "from 1 to 24" in neither.last
