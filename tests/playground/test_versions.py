"""What changed between the open work and another version."""

import pytest

from tests.playground.asking import DUEL, Refusal, ask, shipped_work, work_of
from tests.playground.test_lists import sent

TOUGH = 'house rules "Tough"\namends simplified\nset Boss.wounds = 4\n'
OURS = work_of(DUEL, ["club.skirm"], club=TOUGH)


def changes(other, work=OURS, **given):
    groups = ask("compare", work=work, other=other, **given)["groups"]
    return [
        it["text"] for each in groups if each["heading"] != "Wording only" for it in each["changes"]
    ]


def test_kept_work_a_link_and_a_bundle_are_compared_alike():
    plain = work_of(DUEL)
    link = f"https://example.org/#{ask('share', work=plain)}"
    bundle = [("a.skirmz", ask("save_bundle", work=plain)["content"])]
    for other in ({"work": plain, "title": "Duel"}, {"link": link}, {"files": bundle}):
        assert changes(other) == ["Boss: wounds 3 → 4"]
    assert changes({"link": link}, backwards=True) == ["Boss: wounds 4 → 3"]


def test_against_the_shipped_rules_the_scenarios_rules_count_and_its_table_does_not():
    assert sorted(changes({})) == ["Boss: wounds 3 → 4", "check_forces: yes → no"]
    assert "Crag" not in ask("difference_as_rules", work=OURS, other={})["text"]
    assert ask("compare", work=shipped_work("old_wall"), other={})["total"] == "No difference."


@pytest.mark.parametrize("name", ["club_skirm", "older_skirm"])
def test_a_loose_file_stands_in_for_its_like(name):
    other = {"files": sent(**{name: TOUGH.replace("4", "5")})}
    assert changes(other) == ["Boss: wounds 5 → 4"]
    assert "in place of club.skirm" in ask("compare", work=OURS, other=other)["words"]


def test_a_file_that_would_not_be_used_is_not_called_the_same():
    with pytest.raises(Refusal, match="no part in this battle"):
        changes({"files": sent(spare_skirm='library "Spare"\nsetting x = 1\n')})


def test_a_mistake_in_the_other_version_does_not_point_into_ours():
    with pytest.raises(Refusal, match=r"mistake in Old.*a\.skirm, line 11"):
        changes({"work": work_of(DUEL + "set nonsense = 1\n"), "title": "Old"})


def test_the_difference_as_house_rules_leaves_only_what_it_warns_of():
    work, other = work_of(DUEL.replace("(23, 23)", "(22, 22)")), {"work": OURS, "title": "Theirs"}
    rules = ask("difference_as_rules", work=work, other=other, backwards=True)
    added = ask("add_house_rules", work=work, name=rules["name"], text=rules["text"])["work"]
    (left,) = changes(other, added)
    assert "Far" in left
    assert "Far" in rules["mistakes"][0]["message"]
