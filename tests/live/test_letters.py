"""Which letters are taken, and which are refused by name."""

import json
import textwrap

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.formats.letter import letter_text, letters_in
from skirmishlang.formats.log import event_line
from skirmishlang.limits import Limits
from tests.cases import game_of
from tests.live.letters import begun, forged, go, joined, taking
from tests.live.tabletop import FORD, seated, sit
from tests.live.test_post import AMBUSH, BANNERS

GAME = game_of(FORD)


@pytest.fixture(scope="module")
def game():
    """Four letters, and each player's saved game after each of their own."""
    red = begun(GAME)
    letters = [go(red)]
    blue = joined(letters[0])
    letters.append(go(blue))
    saves = [red.log(), blue.log()]
    for _ in range(2):
        session = taking(saves[-2], letters[-1])
        letters.append(go(session))
        saves.append(session.log())
    return [None, *letters], [None, *saves]


def refusal(take, *arguments, **named):
    with pytest.raises(SkirmishError) as failure:
        take(*arguments, **named)
    (mistake,) = failure.value.diagnostics
    return mistake.code


def test_a_letter_in_the_wrong_place(game):
    letters, saves = game
    assert refusal(taking, saves[1], letters[1]) == "own-letter"
    assert refusal(joined, letters[1], side="Red") == "own-letter"
    assert refusal(taking, taking(saves[1], letters[2]), letters[2]) == "letter-taken"
    assert refusal(taking, saves[4], letters[1]) == "old-letter"
    assert refusal(taking, saves[1], letters[4]) == "early-letter"
    assert refusal(joined, letters[2]) == "not-first-letter"
    twin = go(joined(go(begun(GAME, salt="two"))))
    assert twin.events == letters[2].events and refusal(taking, saves[1], twin) == "other-game"


def test_a_go_that_was_played_twice(game):
    letters, saves = game
    blue = joined(letters[1])
    blue.decline()
    second = go(blue)
    assert refusal(taking, saves[3], second) == "rewritten-letter"
    assert refusal(taking, blue, letters[3]) == "other-history"


def test_every_letter_can_be_written_again_by_either_player(game):
    letters, saves = game
    blue = taking(saves[4])
    assert [blue.letter_text(n) for n in (1, 2, 3, 4)] == list(map(letter_text, letters[1:]))


def test_a_lost_game_is_made_again_from_its_letters(game):
    letters, saves = game
    again = joined("".join(map(letter_text, letters[:0:-1])), side="Red")
    assert again.log() == taking(saves[3], letters[4]).log()


@pytest.mark.parametrize(
    "mailed",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n",
        lambda text: f"Your go!\n\n{text}\n-- \nSent from my phone",
        lambda text: textwrap.indent(text, "> > "),
        lambda text: "\n".join(textwrap.wrap(text, 37)).replace(" ", "\xa0"),
    ],
)
def test_it_survives_mail_programs(game, mailed):
    letter = game[0][2]
    assert letters_in(mailed(letter_text(letter)), Limits()) == [letter]


def test_a_reply_may_quote_the_letter_before(game):
    letters, saves = game
    reply = letter_text(letters[4]) + textwrap.indent(letter_text(letters[3]), "> ")
    assert len(taking(saves[3], reply).post.letters) == 4


@settings(max_examples=200)
@given(st.floats(0, 1, exclude_max=True), st.sampled_from(["", "A", "7", "]", "é", "AA", None]))
def test_any_change_or_cut_is_refused(game, share, new):
    text = letter_text(game[0][2]).strip()
    at = int(share * len(text))
    changed = text[:at] if new is None else text[:at] + new + text[at + 1 :]
    try:
        (letter,) = letters_in(changed, Limits())
    except Fault as fault:
        assert fault.code in ("altered-letter", "short-letter", "not-a-letter", "newer-format")
    else:
        assert letter == game[0][2] and "".join(text.split()) in "".join(changed.split())


def test_damage_is_named(game):
    letters, saves = game
    text = letter_text(letters[2])
    lines = text.splitlines(keepends=True)
    for damaged, code in (
        (text[: len(text) // 2], "short-letter"),
        (text[len(text) // 2 :], "short-letter"),
        ("".join(lines[:3] + lines[4:]), "altered-letter"),
        (text.replace("letter 2", "letter 3"), "altered-letter"),
        (text.replace("version 1", "version 2"), "newer-format"),
        (saves[2], "not-a-letter"),
        ("", "not-a-letter"),
    ):
        assert refusal(taking, saves[1], damaged) == code
    with pytest.raises(Fault, match="log_bytes"):
        letters_in(text, Limits(log_bytes=100))


def as_if_from_red(*lines):
    """A sound letter whose events were played at one keyboard, where anything goes."""
    together = seated(GAME)
    sit(together, lines)
    events = "".join(map(event_line, together.happenings))
    return evolve(go(begun(GAME)), events=events, to=together.side.name)


def test_a_letter_is_checked_by_playing_it():
    assert joined(as_if_from_red("pass", "Hawk: shoot Grim", "pass")).side.name == "Blue"
    for lines, code in (
        (["pass", "Hawk: shoot Grim rolling 6", "pass"], "chosen-dice"),
        (["correct Grim removed", "pass", "pass"], "illegal-letter"),
        (["pass", "pass", "Grim: move to (10, 20)"], "wrong-side"),
    ):
        assert refusal(joined, as_if_from_red(*lines)) == code
    for_blue = as_if_from_red("pass", "pass", "pass")
    for by in ("no choice", "standing orders"):
        cheat = forged(for_blue, '"side":1,"by":"person"', f'"side":1,"by":"{by}"')
        assert refusal(joined, cheat) == "wrong-side"


def test_a_letter_cannot_choose_its_dice_or_break_a_rule():
    honest = as_if_from_red("Hawk: move to (10, 9)", "pass", "Hawk: shoot Grim", "pass")
    (rolled,) = (each for each in honest.events.splitlines() if '"event":"rolled",' in each)
    face = json.loads(rolled)["faces"][0] % 6 + 1
    loaded = json.dumps(json.loads(rolled) | {"faces": [face], "results": [face]}, separators=",:")
    assert refusal(joined, forged(honest, rolled, loaded)) == "chosen-dice"
    too_far = evolve(honest, events=honest.events.replace("10.0,9.0", "10.0,12.0"))
    cut = evolve(honest, events="".join(honest.events.splitlines(keepends=True)[:-2]))
    for letter in (
        too_far,
        cut,
        evolve(honest, to=None),
        evolve(honest, to="Red"),
        evolve(honest, standing=("nonsense",)),
        evolve(honest, events=honest.events + "{}\n"),
        evolve(honest, events=""),
    ):
        assert refusal(joined, letter) == "illegal-letter"


def test_the_answers_of_standing_orders_are_worked_out_again():
    blue = begun(game_of(AMBUSH), "Blue")
    first = go(blue, "spring: choose 3")
    red = joined(evolve(first, standing=("spring: never",)))
    sit(red, ["Hawk: march"])
    assert refusal(taking, blue, evolve(go(red), after=first.seal)) == "wrong-side"


def test_a_bots_answers_are_worked_out_again(monkeypatch):
    game = game_of(BANNERS)
    red = begun(game, bots={"Green": "random"}, max_turns=2)
    first = go(red, "defer", "move", "shoot", "fight", "interrupts")
    with monkeypatch.context() as patched:
        patched.setattr("skirmishlang.bots.random_bot.RandomBot.choose", lambda *_: None)
        second = go(joined(first))
    assert refusal(taking, red, second) == "wrong-side"


def test_a_saved_game_that_has_lost_part_of_a_letter_is_refused(game):
    saved = game[1][3]
    assert refusal(taking, saved[: saved.rindex("{", 0, -1)]) == "altered-log"
    assert refusal(taking, saved.replace('"by":"auto"', '"by":"person"', 1)) == "altered-log"
