"""A campaign's files, and a force's, as the work that is open."""

import pytest

from skirmishlang.playground.site.examples import examples
from tests.playground.asking import DUEL, Refusal, ask, work_of
from tests.playground.club import feud, force


def test_watching_a_campaign_or_a_force_says_what_to_do_instead():
    for work, words in ((feud(), "under “Play”"), (work_of(force("Moles", "Velvet")), "a side")):
        with pytest.raises(Refusal, match=words):
            ask("run", work=work)


def test_the_bundles_of_a_shipped_campaign_and_of_its_battles_open_whole():
    work = next(each["work"] for each in examples() if each["name"] == "winter_league")
    ledger = ask("match.season.found", work=work)
    view = ask("match.season.do", ledger=ledger, task={"deed": {"do": "go_on"}})
    battle = ask("match.season.bundle", ledger=view["ledger"], battle=view["battles"][0]["id"])
    for content in (ask("save_bundle", work=work)["content"], battle):
        opened = ask("open_files", work=work_of(DUEL), files=[("it.skirmz", content)])["work"]
        assert ask("check", work=opened, name=opened["main"])["mistakes"] == []
