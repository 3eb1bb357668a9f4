"""Each shipped game with and without each of its house rules."""

from functools import cache

import pytest
from attrs import evolve

from skirmishlang.loading import load, load_sources
from skirmishlang.reference.changes.changes import in_words
from skirmishlang.reference.changes.differences import Differences
from skirmishlang.reference.changes.house_rules import as_house_rules
from skirmishlang.reference.changes.inventory import Inventory
from skirmishlang.shipped_files import shipped
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

SCENARIOS = {
    "simplified": "old_wall",
    "basic_hammer": "crossroads",
    "fast_rules": "landing_field",
    "inradic": "lost_temple",
    "front_line": "river_crossing",
    "heads_down": "three_farms",
    "sealed_orders": "cropley_heath",
}


def pairs():
    for name, path in shipped("stdlib").items():
        if path.parent.name == "house_rules":
            lines = path.read_text("utf-8").splitlines()
            games = [each.split(None, 1)[1] for each in lines if each.startswith("amends ")]
            for game in games[0].split(", ") if games else SCENARIOS:
                yield SCENARIOS[game], name


@cache
def game(scenario, *house_rules):
    return load(scenario, house_rules)


@cache
def inventory(of):
    return Inventory(of.checker)


def changes(before, after):
    return in_words(Differences(inventory(before), inventory(after)))


def with_text(base, text):
    sources = base.sources
    texts = {**sources.texts, "written.skirm": text}
    found = load_sources(evolve(sources, texts=texts, extras=(*sources.extras, "written.skirm")))
    assert not found.errors
    return found


def added_lines(plain, amended):
    had = {each.source.name for each in plain.checker.book.layers}
    layers = [e for e in amended.checker.book.layers if e.source.name not in had]
    return [line for each in layers for line in each.declarations]


def names_in(line):
    """What a line of house rules is about, read from the line alone."""
    match line:
        case written.Header() | written.Uses():
            return []
        case ast.Wording() | written.Credit() | written.Chapter() | written.Example():
            return ["introduction"]
        case written.Amendment():
            return names_in(line.declaration)
        case written.Schedule():
            return [line.kind]
        case written.NewPhase():
            return [line.name.text, "turn"]
        case written.Trigger(name=None):
            return [f"{line.moment} {', '.join(each.text for each in line.subjects)}"]
        case written.Alongside():
            return [each.text for each in line.actions]
        case written.Side():
            units = [each.name.text for each in line.body if isinstance(each, written.Force)]
            return [line.name.text, *units]
    return [(getattr(line, "name", None) or line.dotted.name).span.text]


@pytest.mark.parametrize(("scenario", "rule"), list(pairs()))
def test_it_names_the_rules_changes_and_nothing_else(scenario, rule):
    plain, amended = game(scenario), game(scenario, rule)
    wanted = {name for line in added_lines(plain, amended) for name in names_in(line)}
    for one, other in ((plain, amended), (amended, plain)):
        assert {each.name.rpartition(".")[2] for each in changes(one, other)} == wanted


@pytest.mark.parametrize(("scenario", "rule"), list(pairs()))
def test_the_written_house_rules_leave_no_difference(scenario, rule):
    plain, amended = game(scenario), game(scenario, rule)
    text, left_out = as_house_rules(plain, amended, "Ours")
    assert left_out == []
    assert changes(with_text(plain, text), amended) == []


@pytest.mark.parametrize(("scenario", "rule"), list(pairs()))
def test_written_the_other_way_round_they_say_just_what_they_lack(scenario, rule):
    plain, amended = game(scenario), game(scenario, rule)
    text, left_out = as_house_rules(amended, plain, "Ours")
    still = changes(with_text(amended, text), plain)
    assert [each.text for each in left_out] == [each.text for each in still]
    assert all(f"#   {each.text[:60]}" in text for each in still)
    # Whatever else was changed is put back. A `require` with no name is beyond reach.
    assert {each.kind for each in still if each.how != "removed"} <= {"action", "wording"}
