"""What a stat, a state or a kind of word is."""

from __future__ import annotations

from markupsafe import Markup

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import listed, spaced
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.reference.english.terms import capitalised
from skirmishlang.reference.values import UNKNOWN
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.views.sheet.rules import Passage, Rule, rule_of
from skirmishlang.views.sheet.stats import Stats
from skirmishlang.views.sheet.survey import heading

_OWNERS = {"": "the game", "terrain": "terrain", "gear": "weapons and gear"}


def definition_of(stats: Stats, entry: Entry, in_full: bool) -> Rule:
    survey = stats.survey
    words = survey.worded(survey.edition.wording(entry))
    is_clubs = survey.edition.is_clubs(entry.name.span)
    if entry.category == Category.KIND:
        kind = survey.checker.type_named(ast.TypeName(entry.name.span, entry.name, None))
        choices = listed(map(spaced, kind.words), "or", 60)
        text = Markup("{} {}.").format(words, capitalised(choices))
        return Rule(heading(entry.name.text), Passage(text, is_clubs=is_clubs))
    field = survey.checker.fields[entry]
    rule = rule_of(survey, entry, in_full=in_full)
    rule.cast = f"for {_OWNERS.get(field.owner, f'{field.owner}s')}"
    facts = [words, _at_first(stats, entry, field, bool(words)), _lasting(stats, entry)]
    facts.append("It is kept secret." * field.secret)
    rule.text = Passage(Markup(" ").join(filter(None, facts)), is_clubs=is_clubs)
    return rule


def _at_first(stats: Stats, entry: Entry, field: code.Field, is_worded: bool) -> Markup:
    is_a_state = entry.category == Category.STATE
    value = stats.reckoner.value(field.initial) if field.initial else None
    if value is UNKNOWN and field.initial:
        shown = Markup("{}").format(stats.formula_words(field.initial))
    elif field.type == t.TRUTH and not value:
        plain = "A mark, gained in play." if is_a_state else "Only those listed with it have it."
        return Markup("" if is_worded else plain)
    elif value is None or value == ():
        return Markup(
            "" if is_worded else "It starts with none." if is_a_state else "See the lists."
        )
    else:
        shown = Markup("<b>{}</b>").format(stats.reckoner.shown(value, field=field))
    if field.initial and stats.survey.is_touched(field.initial.span):
        shown = Markup("<mark>{}</mark>").format(shown)
    return Markup("It starts at {}." if is_a_state else "Usually {}.").format(shown)


def _lasting(stats: Stats, entry: Entry) -> str:
    lines = [each for each in entry.versions if isinstance(each, written.Field)]
    if not (until := lines[-1].until if lines else None):
        return ""
    phase = spaced(until.phase.text)
    if until.waits_for_its_go:
        return f"A change lasts until after its own side’s next {phase}."
    is_a_phase = stats.survey.book.find(until.phase.key, until.span.source, (Category.PHASE,))
    return f"A change lasts until the end of {'' if is_a_phase else 'the '}{phase}."
