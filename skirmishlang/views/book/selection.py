"""Which rules a book prints, and how fully."""

from __future__ import annotations

from collections.abc import Iterator

from markupsafe import Markup

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.program.core_names import CoreRule
from skirmishlang.reference.edition import TEMPLATES, is_an_edge, wording_of
from skirmishlang.reference.english.terms import capitalised, unmarked
from skirmishlang.reference.english.triggers import moment_of
from skirmishlang.syntax import declarations as written
from skirmishlang.views.book.glossary import definition_of
from skirmishlang.views.book.order_of_play import schedules_of, sequence_of
from skirmishlang.views.book.outline import (
    Outline,
)
from skirmishlang.views.sheet.rules import (
    Passage,
    Rule,
    changes_play,
    modifier_passage,
    rule_of,
    trigger_passage,
)
from skirmishlang.views.sheet.stats import Stats
from skirmishlang.views.sheet.survey import heading

_HELPERS = (Category.RULE, Category.VALUE, Category.DECK, Category.KIND, *FIELDS)


class RuleChoice:
    """With `in_full`, every rule has its steps, however well its writer has told of it."""

    def __init__(self, outline: Outline, stats: Stats, in_full: bool) -> None:
        self.survey, self.outline, self.stats = outline.survey, outline, stats
        self._told = {it for it in outline.told if not in_full or it.layer in outline.elsewhere}
        self._homes = {
            it: plan for plan in outline.chapters for it in plan.matter if isinstance(it, Entry)
        }
        self.printed = self._choose()

    @property
    def left_to_the_prose(self) -> list[Entry]:
        """The game's helping rules that have no wording, and that no printed steps call on."""
        survey = self.survey
        return [
            each
            for each in survey.entries("rule", "value")
            if each in survey.in_play and each not in self.printed
            if not each.name.span.source.is_shipped and not survey.edition.wording(each)
        ]

    def _choose(self) -> set[Entry]:
        chosen = {each for each in self._homes if self._is_wanted(each)}
        for entry in chosen:
            self.rule(entry)
        for name in schedules_of(self.survey):
            sequence_of(self.survey, name)
        for entry in self.survey.each_referred():
            # The core's `north_edge` explains itself, and so does a stat that is only in the lists.
            first = entry.versions[0]
            is_plain = entry.layer in self.outline.elsewhere and not wording_of(first)
            is_plain |= isinstance(first, written.FieldValue) or is_an_edge(self.survey.book, entry)
            if entry in self._homes and entry not in chosen and not is_plain:
                chosen.add(entry)
                self.rule(entry)
        return chosen

    def _is_wanted(self, entry: Entry) -> bool:
        survey, edition, elsewhere = self.survey, self.survey.edition, self.outline.elsewhere
        is_a_campaign = self.outline.main.kind == "campaign"
        if is_an_edge(survey.book, entry):
            return False
        if is_a_campaign and entry.layer in elsewhere:
            lines = (*entry.versions, *entry.restrictions)
            return any(survey.book.layer_of(each.span.source) not in elsewhere for each in lines)
        if entry.category == Category.TRIGGER:
            return entry in survey.in_play and changes_play(entry)
        if entry.category == Category.MODIFIER:
            subject = self._subject(entry)
            is_apart = self._homes.get(subject) is not self._homes[entry]
            plan = self._homes[entry]
            is_a_change = bool(plan.club) or (is_a_campaign and subject.layer in elsewhere)
            return subject in survey.in_play and (is_a_change or (is_apart and plan.has_prose))
        if entry.category in TEMPLATES:
            return True
        is_changed = any(not it.removed for it in entry.modifiers) or bool(entry.restrictions)
        is_changed |= len(entry.versions) > 1 or bool(edition.edit_of(entry))
        if entry.category == Category.SETTING:
            return is_changed or (entry in survey.in_play and entry.layer is not edition.core)
        if isinstance(entry.versions[0], written.FieldValue):
            return is_changed  # The lists say all that there is to say of it.
        if entry.category == Category.KIND:
            return bool(wording_of(entry.versions[0]))
        if entry not in survey.in_play or survey.is_switched_off(entry):
            return False
        if entry.layer is edition.core:
            return is_changed or entry.name.key in (CoreRule.CAN_SEE, CoreRule.IN_COVER)
        is_told = entry in self._told and entry.category in _HELPERS
        return not is_told or is_changed or bool(edition.wording(entry))

    def _subject(self, modifier: Entry) -> Entry:
        return next(each for each in self.survey.book.entries if modifier in each.modifiers)

    def rule(self, entry: Entry) -> Rule:
        survey, in_full = (
            self.survey,
            entry not in self._told,
        )
        if entry.category == Category.TRIGGER:
            name = entry.name.text or unmarked(moment_of(survey.reckoner, entry, in_brief=True))
            return Rule(capitalised(heading(name)), trigger_passage(survey, entry, in_full))
        if entry.category == Category.MODIFIER:
            subject = self._subject(entry)
            passage = modifier_passage(survey, subject, entry, in_full)
            lead = survey.link(subject, heading(subject.name.text))
            if entry.name.text or subject in survey.numbers:
                passage.words = Markup("{}: {}").format(lead, passage.words)
            return Rule(heading(entry.name.text or subject.name.text), passage)
        if entry.category in (*FIELDS, Category.KIND):
            return definition_of(self.stats, entry, in_full)
        if entry.category in TEMPLATES:
            return Rule(heading(entry.name.text))
        rule = rule_of(survey, entry, is_needed=True, in_full=in_full, with_triggers=False)
        rule.riders += self._triggers_on(entry)
        return rule

    def _triggers_on(self, entry: Entry) -> Iterator[Passage]:
        """A club's is told here too, as it changes this rule. The game's own are pointed to."""
        survey, links = self.survey, []
        for trigger in filter(changes_play, entry.triggers):
            if survey.edition.is_clubs(trigger.versions[0].span):
                yield trigger_passage(survey, trigger, in_full=False)
            else:
                name = trigger.name.text or unmarked(moment_of(survey.reckoner, trigger, True))
                links.append(survey.link(trigger, heading(name)))
        if links:
            yield Passage(Markup("See also {}.").format(Markup(", ").join(links)))
