"""The chapters of the book, as numbered articles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import define, evolve, field
from markupsafe import Markup

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.program.core_names import CoreRule
from skirmishlang.reference.edition import is_an_edge, wording_of
from skirmishlang.reference.english.terms import capitalised, unmarked
from skirmishlang.reference.english.triggers import moment_of
from skirmishlang.reference.examples import Examples
from skirmishlang.syntax import declarations as written
from skirmishlang.views.book.diagrams import Illustration, illustration_of
from skirmishlang.views.book.glossary import definition_of
from skirmishlang.views.book.order_of_play import SCHEDULES, schedules_of, sequence_of
from skirmishlang.views.book.outline import (
    FURTHER_RULES,
    VICTORY,
    ChapterPlan,
    Matter,
    Outline,
    Paragraph,
    Subheading,
)
from skirmishlang.views.sheet.grids import PrintedGrid
from skirmishlang.views.sheet.reference import Imprint, PlayStep, source_of, time_limit
from skirmishlang.views.sheet.rules import (
    Passage,
    Rule,
    changed_dice,
    changes_play,
    modifier_passage,
    rule_of,
    trigger_passage,
)
from skirmishlang.views.sheet.settings import settings_grid
from skirmishlang.views.sheet.stats import LISTS, Stats
from skirmishlang.views.sheet.survey import Survey, heading

_RUNS = {category: title for title, categories in LISTS.items() for category in categories}
_RUNS |= {Category.TERRAIN: "Types of terrain", Category.SETTING: "Settings"}
_RUNS |= dict.fromkeys((*FIELDS, Category.KIND), "Terms")
_HELPERS = (Category.RULE, Category.VALUE, Category.DECK, Category.KIND, *FIELDS)
_TAGS = {Category.PHASE: "phase", Category.ACTION: "action", Category.TABLE: "table"}


@define(eq=False)
class Article:
    """One of the things that a chapter is made of. It has one of the parts after its number."""

    matter: Sequence[Matter]
    title: str = ""
    number: str = ""  # Prose goes by the number of what it follows.
    is_numbered: bool = False
    tag: str = ""
    prose: str = ""
    rule: Rule | None = None
    grid: PrintedGrid | None = None
    terms: list[Rule] = field(factory=list)
    sequence: list[PlayStep] = field(factory=list)
    example: Illustration | None = None

    @property
    def is_subheading(self) -> bool:
        return isinstance(self.matter[0], Subheading) if self.matter else False

    @property
    def is_a_helper(self) -> bool:
        return self.rule is not None and any(it.category == Category.VALUE for it in self.entries)

    @property
    def entries(self) -> list[Entry]:
        return [each for each in self.matter if isinstance(each, Entry)]


@define
class BookChapter:
    title: str
    articles: list[Article]
    number: str = ""
    club: Imprint | None = None
    changes: list[str] = field(factory=list)  # These lead to what its house rules have changed.

    @property
    def headlines(self) -> list[Article]:
        """What the contents list. A chapter with sections goes by those."""
        has_sections = any(each.is_subheading for each in self.articles)
        return [
            each
            for each in self.articles
            if each.is_numbered and each.title != self.title
            if each.is_subheading or each.example or not (has_sections or each.is_a_helper)
        ]

    @property
    def stretches(self) -> list[tuple[bool, list[Article]]]:
        """Examples take the page's width, and what is between them is set in columns."""
        return [(key, [*run]) for key, run in groupby(self.articles, lambda it: bool(it.example))]


class Chapters:
    """With `in_full`, every rule has its steps, however well its writer has told of it."""

    def __init__(self, survey: Survey, examples: Examples, in_full: bool) -> None:
        self.survey, self.outline, self.stats = survey, Outline(survey), Stats(survey)
        self._examples, self._told = (
            examples,
            {it for it in self.outline.told if not in_full or it.layer in self.outline.elsewhere},
        )
        self._homes = {
            it: plan
            for plan in self.outline.chapters
            for it in plan.matter
            if isinstance(it, Entry)
        }
        self._printed = self._choose()
        self.introduction = BookChapter("", self._articles(self.outline.introduction))
        plans = [(plan, self._articles(plan)) for plan in self.outline.chapters]
        self._add_loose_rules(plans)
        plans = [(plan, articles) for plan, articles in plans if articles or self._changed_by(plan)]
        self.all = [BookChapter(plan.title, articles) for plan, articles in plans]
        # Sentences give the numbers of other rules, and settings are left out once one has them.
        self._number()
        for chapter, (plan, _) in zip(self.all, plans, strict=True):
            chapter.club = source_of(survey, plan.club) if plan.club else None
            chapter.changes = [
                survey.link(it, heading(it.name.text)) for it in self._changed_by(plan)
            ]
        articles = [it for each in (self.introduction, *self.all) for it in each.articles]
        for article in sorted(articles, key=lambda each: each.title == _RUNS[Category.SETTING]):
            self._write(article)

    @property
    def left_to_the_prose(self) -> list[Entry]:
        """The game's helping rules that have no wording, and that no printed steps call on."""
        survey = self.survey
        return [
            each
            for each in survey.entries("rule", "value")
            if each in survey.in_play and each not in self._printed
            if not each.name.span.source.is_shipped and not survey.edition.wording(each)
        ]

    # What is printed

    def _choose(self) -> set[Entry]:
        chosen = {each for each in self._homes if self._is_wanted(each)}
        for entry in chosen:
            self._rule(entry)
        for name in schedules_of(self.survey):
            sequence_of(self.survey, name)
        for entry in self.survey.each_referred():
            # The core's `north_edge` explains itself, and so does a stat that is only in the lists.
            first = entry.versions[0]
            is_plain = entry.layer in self.outline.elsewhere and not wording_of(first)
            is_plain |= isinstance(first, written.FieldValue) or is_an_edge(self.survey.book, entry)
            if entry in self._homes and entry not in chosen and not is_plain:
                chosen.add(entry)
                self._rule(entry)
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
        if entry.category in _RUNS and entry.category not in (*_HELPERS, Category.SETTING):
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

    def _changed_by(self, plan: ChapterPlan) -> list[Entry]:
        book = self.survey.book
        return [
            entry
            for entry in book.entries
            if plan.club and entry.layer is not plan.club and entry in self._printed
            if any(
                book.layer_of(line.span.source) is plan.club
                for line in (*entry.versions, *entry.restrictions)
            )
        ]

    def _articles(self, plan: ChapterPlan) -> list[Article]:
        matter = list(filter(self._is_printed, plan.matter))
        found = []
        for title, run in groupby(
            matter, lambda it: isinstance(it, Entry) and _RUNS.get(it.category)
        ):
            if title:
                is_numbered = not plan.has_prose and title != _RUNS[Category.SETTING]
                found.append(Article(list(run), title, is_numbered=is_numbered))
            else:
                found += [
                    Article([each], is_numbered=not isinstance(each, Paragraph)) for each in run
                ]
        # A section may have been of nothing but tactics.
        ends = [*(each.is_subheading for each in found[1:]), True]
        found = [
            it for it, is_end in zip(found, ends, strict=False) if not (it.is_subheading and is_end)
        ]
        is_scenario = plan.club is not None and plan.club.kind == "scenario"
        has_rules = any(each.entries for each in found) or self._changed_by(plan)
        return found if has_rules or not is_scenario else []

    def _is_printed(self, matter: Matter) -> bool:
        match matter:
            case Entry():
                return matter in self._printed
            case written.Example():
                return matter.span in self._examples.worked
            case str():
                return bool(sequence_of(self.survey, matter))
        return True

    def _add_loose_rules(self, plans: list[tuple[ChapterPlan, list[Article]]]) -> None:
        """Changed dice and the time limit have no names, and so no place of their own."""
        loose = {FURTHER_RULES: changed_dice(self.survey)}
        loose[VICTORY] = [*filter(None, [time_limit(self.survey)])]
        for plan, articles in reversed(plans):
            for rule in [] if plan.club else loose.pop(plan.title, []):
                articles.append(Article((), rule.name, is_numbered=True, rule=rule))

    def _number(self) -> None:
        for count, chapter in enumerate(self.all, 1):
            chapter.number, done = str(count), 0
            for article in chapter.articles:
                done += article.is_numbered
                article.number = f"{count}.{done}" if done else str(count)
                self.survey.numbers |= dict.fromkeys(article.entries, article.number)

    # What each says

    def _write(self, article: Article) -> None:
        survey, entries = self.survey, article.entries
        match article.matter[0] if article.matter else None:
            case Paragraph(lines=lines):
                article.prose = survey.worded(lines)
            case Subheading(title=title):
                article.title = title
            case written.Example() as line:
                article.example = illustration_of(survey, line, self._examples.worked[line.span])
                article.title, article.tag = article.example.title, "example"
            case str(name):
                article.title, article.sequence = SCHEDULES[name], sequence_of(survey, name)
            case Entry(category=Category.SETTING):
                article.grid = settings_grid(survey, entries, with_all_worded=True)
                article.terms = [it for it in map(self._rule, entries) if it.riders]
            case Entry(category=Category.TERRAIN):
                article.grid = self.stats.terrain(entries)
            case Entry(category=category) if category in (*FIELDS, Category.KIND):
                article.terms = [self._rule(each) for each in entries]
                if len(owners := {each.cast for each in article.terms}) == 1 and all(owners):
                    article.title += f" {owners.pop()}"
                    article.terms = [evolve(each, cast="") for each in article.terms]
            case Entry(category=category) if category in _RUNS:
                article.grid = self.stats.grid(entries)
            case Entry() as entry:
                article.rule = self._rule(entry)
                article.title, article.tag = article.rule.name, _TAGS.get(entry.category, "")

    def _rule(self, entry: Entry) -> Rule:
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
        if entry.category in _RUNS and entry.category != Category.SETTING:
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
