"""The bot that needs no tactics, as `general` and as `search`."""

import re
from itertools import permutations
from pathlib import Path

import pytest

from skirmishlang.engine.chance import SeededChance
from skirmishlang.engine.events import Acted, Chose
from skirmishlang.formats.log import log_text
from skirmishlang.limits import Limits
from skirmishlang.loading import load
from skirmishlang.recorder import record, terms_of
from skirmishlang.shipped_files import shipped
from tests.bots.test_refused_places import GAME, NARROW, OPEN
from tests.cases import fought, game_of, share_won

PUZZLES = Path(__file__).parent / "puzzles"
RED, SEARCHING = {"Red": "general"}, {"Red": "search"}
TWO_SIDES = """board 24" x 24"
side Red:
    Ash: Fighter at (4, 4)
side Blue:
    Grub: Fighter at (4, 12)
"""


def answers(recording):
    return [event.answer for event, _ in recording.happenings if isinstance(event, Chose)]


def shell_game(declared, guess):
    return game_of(f"""scenario "Shells"
profile Fighter
{declared}
turn: guessing
phase guessing:
    {guess}
        win(Red)
    win(Blue)
{TWO_SIDES}""")


GUESS = "if (ask Red to choose shell from [1, 2, 3]) = {}:"


@pytest.mark.parametrize(
    ("declared", "secrecy", "guess"),
    [
        (
            "{secrecy} state pea = 0\nat start of turn: set pea = {pea}",
            "secret",
            GUESS.format("pea"),
        ),
        (
            "{secrecy} state side.pea = 0\nat start of turn: set Blue.pea = {pea}",
            "secret",
            GUESS.format("Blue.pea"),
        ),
        (
            "{secrecy} state pea = 0\nat start of turn: set pea = {pea}",
            "secret",
            "let seen = pea\n    if seen = 0: stop\n    " + GUESS.format("seen"),
        ),
        (
            "stat pea = 0\nat start of turn:\n    set Grub[1].pea = {pea}\n    {secrecy}",
            "set Grub[1].hidden = yes",
            GUESS.format("Grub[1].pea"),
        ),
    ],
    ids=["the battle's", "a side's", "held by the rule that asks", "a hidden model's"],
)
@pytest.mark.parametrize("bots", [RED, SEARCHING], ids=["general", "search"])
def test_it_uses_what_it_can_see_and_nothing_that_is_hidden(declared, secrecy, guess, bots):
    def guesses(secrecy):
        texts = (declared.format(secrecy=secrecy, pea=pea).strip() for pea in (1, 2, 3))
        games = (shell_game(text, guess) for text in texts)
        return [answers(fought(game, 1, bots))[0] for game in games]

    assert guesses("") == [1, 2, 3]
    assert len(set(guesses(secrecy))) == 1


@pytest.mark.parametrize("chance", ["roll d3", "draw from pack"])
def test_it_cannot_foresee_dice_or_cards(chance):
    game = shell_game("deck pack = [1, 2, 3]", GUESS.format(chance))
    battle = game.battle(RED)
    wins = 0
    for seed in range(30):
        battle.begin(seed)
        battle.play()
        wins += battle.state.winner.name == "Red"
    assert wins < 17


def test_its_answer_is_the_same_whatever_the_dice_to_come_and_it_uses_none_of_them():
    battle = shell_game("", GUESS.format("roll d3")).battle(RED)
    heard, winners = [], set()
    battle.listen(lambda event, cause: heard.append(event), story=True)
    for dice in range(8):
        battle.begin(1)
        battle.use_chance(SeededChance(dice))
        before = battle.chance_source.position
        battle.play()
        assert battle.chance_source.position == before + 1
        winners.add(battle.state.winner.name)
    assert winners == {"Red", "Blue"}
    assert len({event.answer for event in heard if isinstance(event, Chose)}) == 1


def test_it_plays_the_odds():
    game = shell_game("die loaded: 1, 2, 3, 3, 3, 3, 3, 3", GUESS.format("roll loaded"))
    assert [answers(fought(game, seed, RED)) for seed in range(3)] == [[3]] * 3


def test_it_picks_the_better_attack_where_the_tactics_do_not():
    game = game_of(f"""scenario "Two Blows"
profile Fighter:
    wounds = 9
turn: fighting
phase fighting:
    offer slap, punch to each of Red.models
action slap(model: Model, foe: Model in model.enemies):
    wound(foe, successes(1, d6, 6+))
action punch(model: Model, foe: Model in model.enemies):
    wound(foe, successes(2, d6, 3+))
tactics standard:
    slap: always
{TWO_SIDES}""")

    def blows(bots):
        happenings = fought(game, 1, bots, max_turns=2).happenings
        return [event.action for event, _ in happenings if isinstance(event, Acted)]

    assert blows({"Red": "instinct"}) == ["slap"] * 2
    assert blows(RED) == blows(SEARCHING) == ["punch"] * 2


@pytest.mark.parametrize("options", list(permutations("123")), ids="".join)
def test_the_order_of_the_options_decides_nothing(options):
    guess = GUESS.replace("1, 2, 3", ", ".join(options))
    assert answers(fought(shell_game("", guess.format(1)), 1, RED)) == [1]
    assert answers(fought(shell_game("", guess.format(9)), 1, RED)) == [2]


@pytest.mark.parametrize("path", sorted(PUZZLES.glob("*.skirm")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_it_solves_a_puzzle(path, practice):
    bar, game = int(re.findall(r"at least (\d+)%", path.read_text())[0]) / 100, load(path)
    assert share_won(game, {}) >= bar


@pytest.mark.parametrize(
    "name",
    [
        "the_petard",  # A fuse does its work only later.
        "which_ford",  # It must buy a secret, and then act on it.
        "whites_of_their_eyes",  # It must hold its one shot.
        "the_mail_road",  # Only one spot will do for an ambush.
        "the_rotten_bridge",  # To leave wins, but only in the right order.
        "three_fords",  # The enemy's tactics can be misled.
    ],
)
@pytest.mark.slow
def test_it_solves_a_harder_puzzle(name, practice):
    (path,) = (PUZZLES.parents[2] / "benchmarks" / "puzzles").glob(f"*/{name}.skirm")
    assert share_won(load(path), {}) >= 0.8


def test_it_finds_the_one_legal_move_where_that_wins():
    text = GAME.format(board=OPEN, rule=NARROW, tactics="", turns=1)
    game = game_of(text + "victory east when distance(Scout, (5, 3)) > 1in: win(Red)\n")
    assert fought(game, 1, RED).state.winner.name == "Red"


@pytest.mark.parametrize(("name", "foe"), [("old_wall", "Raiders"), ("the_rescue", "Bandits")])
@pytest.mark.slow
def test_a_seed_gives_the_same_battle_whatever_was_fought_before(name, foe):
    bots = {"Rangers": "general", foe: "search"}

    def last_of(*seeds):
        game = load(name)
        battle = game.battle(bots, max_turns=2)
        return [log_text(record(battle, terms_of(game, seed, bots, 2))) for seed in seeds][-1]

    assert last_of(7) == last_of(8, 7)


@pytest.mark.parametrize("name", shipped("scenarios"))
@pytest.mark.slow
def test_it_plays_every_shipped_scenario(name):
    game = load(name)
    if game.program.scenario.has_orders:  # their dice fit only the battle as it is written
        text = re.split(r"^orders:", shipped("scenarios")[name].read_text(), flags=re.M)[0]
        game = game_of(text)
    side = next(side.name for side in game.battle().board.sides if not side.neutral)
    recording = fought(game, 1, {side: "general"}, max_turns=2)
    assert not recording.diagnostics


SPENDTHRIFT = f"""scenario "Slow Going"
profile Fighter:
    wounds = 1000
turn: fighting
phase fighting:
    {{fighting}}
action punch(model: Model, foe: Model in model.enemies):
    wound(foe, 1)
action trap(model: Model, foe: Model in model.enemies):
    {{trap}}
    wound(foe, 1)
tactics standard:
    punch: always
{TWO_SIDES}"""
DEAR = "repeat 30000 times: let idle = roll d6"
OFFER = "offer punch, trap to each of Red.models"


def spendthrift(trap, fighting=OFFER, **limits):
    text = SPENDTHRIFT.format(fighting=fighting, trap=trap)
    return game_of(text, limits=Limits(turn_steps=50_000, **limits))


def test_what_is_too_much_to_think_about_is_left_to_instinct_with_a_warning():
    dear = "require no a in numbers(1, 300) where any b in numbers(1, 9000) where a < 0"
    recording = fought(spendthrift(dear), 1, SEARCHING, max_turns=150)
    assert recording.state.field_of(recording.state.board.models[1], "wounds") == 1000 - 150
    assert [each.code for each in recording.diagnostics] == ["out-of-thought"]


def test_an_action_that_is_too_long_to_try_out_is_still_taken():
    text = SPENDTHRIFT.format(fighting=OFFER.replace("punch, ", ""), trap=DEAR)
    state = fought(game_of(text), 1, RED, max_turns=2).state
    assert state.field_of(state.board.models[1], "wounds") == 1000 - 2


def test_an_action_that_fails_is_kept_clear_of_and_told_of():
    game = spendthrift("let share = 1 / (foe.wounds - foe.wounds)")
    (warning,) = fought(game, 1, RED, max_turns=3).diagnostics
    assert (warning.code, warning.span.line) == ("fails-when-tried", 10)
    assert "a way to trap" in warning.message and "divide" in str(warning.help)


def test_a_turn_that_never_ends_is_still_an_error():
    game = spendthrift("let small = 1", f"while yes: {OFFER}", battle_steps=250_000)
    battle = game.battle(RED)
    assert "takes too long" in record(battle, terms_of(game, 1, RED)).diagnostics[-1].message
    assert battle.players[0].thought < 2_000_000


LATE_BLOW = f"""scenario "Late Blow"
profile Fighter:
    wounds = 2
state model.bet = 0 until end of turn
state mark = 0
turn: marking, betting, settling
phase marking: set mark = roll d12
phase betting: offer bet_on to each of Red.models
action bet_on(model: Model, number: Number in numbers(1, 12)): set model.bet = number
phase settling:
    if Ash[1].bet = mark: wound(Grub[1], 1)
victory felled:
    if Blue.size = 0: win(Red)
    if time_up: win(Blue)
{TWO_SIDES}lasts 2 turns
"""


def test_it_sees_what_an_order_does_later_in_the_turn_also_as_time_runs_out():
    assert share_won(game_of(LATE_BLOW), RED, 5) == 1


def test_a_sides_own_order_is_judged_by_what_comes_of_it():
    text = LATE_BLOW.replace("model.bet", "side.bet").replace("Ash[1].bet", "Red.bet")
    text = text.replace("model: Model", "side: Side").replace("each of Red.models", "Red")
    assert share_won(game_of(text), RED, 5) == 1


def test_it_drives_an_enemy_off_as_gladly_as_it_fells_one():
    text = SPENDTHRIFT.format(fighting=OFFER, trap="leave(foe)\n    stop")
    assert not fought(game_of(text), 1, RED, max_turns=1).state.board.sides[1].models
