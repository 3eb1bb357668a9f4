"""A game by post at the worker's level. Two browsers exchange links in test_club.py."""

import pytest

from skirmishlang.limits import Limits
from skirmishlang.live.post import mailbox
from skirmishlang.playground.worker.club.letters import as_letters
from tests.playground.asking import DUEL, Page, Refusal, work_of

SITE = "https://example.org/our%20club/#"


def play_a_go(page):
    while not page.ask("match.view")["post"]["can_send"]:
        page.ask("match.auto")
    view = page.ask("match.send")
    return view["log"], page.ask("match.letter", number=view["post"]["last_sent"])


def begun(text=DUEL + "lasts 2 turns\n"):
    page = Page()
    page.ask("match.post.begin", work=work_of(text), side="Red", seed="1")
    return page, *play_a_go(page)


def test_a_whole_game_goes_by_link_and_each_sees_only_what_is_new():
    red, log, letter = begun()
    blue = Page()
    texts = [SITE + letter["fragment"]]
    assert blue.ask("match.post.envelope", texts=texts)["sides"] == ["Blue"]
    view = blue.ask("match.post.join", texts=texts)
    assert view["post"]["side"] == "Blue" and "honest" in view["post"]["foreword"][-1]
    pages, logs, stories = [blue, red], {red: log}, []
    while view["post"]["holder"]:
        sender, taker = pages
        logs[sender], letter = play_a_go(sender)
        assert not sender.ask("match.view")["can_undo"]
        view = taker.ask("match.post.take", log=logs[taker], texts=[letter["fragment"]])
        stories.append([each["text"] for each in view["story"] if each["kind"] == "turn"])
        pages.reverse()
    assert view["is_over"] and len(stories) > 2 and "Turn 1" not in stories[-1]
    assert red.ask("match.view")["prompt"] == blue.ask("match.view")["prompt"]
    assert "<html" in taker.ask("match.report")


def test_a_link_holds_the_very_letter_whatever_mail_does_to_it():
    _, _, letter = begun()
    link = SITE + letter["fragment"]
    broken = "\r\n> ".join(link[n : n + 60] for n in range(0, len(link), 60))
    for text in (link, f"Your go ({link}).", broken + "\nBye", letter["text"]):
        assert as_letters(text) == letter["text"]
    joined = mailbox.join([mailbox.Mail("it", letter["text"])], None, Limits())
    assert joined.own_side.name == "Blue"


def test_letters_are_refused_by_name():
    _, log, letter = begun()
    link, blue = letter["fragment"], Page()
    blues = blue.ask("match.post.join", texts=[link])["log"]
    other = begun()[2]["fragment"]
    for saved, text, words in (
        (log, link, "is your own"),
        (blues, link, "taken already"),
        (blues, other, "another game"),
        (blues, link[:-30], "cut short"),
        (blues, link[:60] + link[61:], "altered"),
        (blues, link.replace("post1", "post2"), "newer playground"),
        (blues, "hello", "not a letter"),
    ):
        with pytest.raises(Refusal, match=words):
            blue.ask("match.post.take", log=saved, texts=[text])


def test_a_saved_game_waits_sends_again_and_restores_a_lost_one():
    red, log, first = begun()
    view = red.ask("match.resume", log=log)
    assert view["prompt"] == "Waiting for Blue" and red.ask("match.letter", number=1) == first
    blue = Page()
    blue.ask("match.post.join", texts=[first["text"]])
    play_a_go(blue)
    texts = [blue.ask("match.letter", number=2, with_earlier=True)["text"]]
    assert red.ask("match.post.envelope", texts=texts)["sides"] == ["Red"]
    assert red.ask("match.post.join", texts=texts, side="Red")["post"]["holder"] == "Red"


def test_standing_orders_are_saved_at_once_and_withdrawn():
    red, _, _ = begun()
    assert "interrupts" in [each["name"] for each in red.ask("match.standing")["leavable"]]
    assert "nothing by the name" in red.ask("match.leave", text="nonsense")["refusal"]
    red.ask("match.resume", log=red.ask("match.leave", text="interrupts")["log"])
    assert red.ask("match.standing")["orders"] == [{"text": "interrupts", "key": "interrupts"}]
    red.ask("match.resume", log=red.ask("match.keep", name="interrupts")["log"])
    assert red.ask("match.standing")["orders"] == []
