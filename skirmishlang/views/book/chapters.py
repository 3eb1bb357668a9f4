"""The chapters of the book, as numbered articles."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from attrs import define, evolve, field

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.reference.examples import Examples
from skirmishlang.syntax import declarations as written
from skirmishlang.views.book.diagrams import Illustration, illustration_of
from skirmishlang.views.book.order_of_play import SCHEDULES, sequence_of
from skirmishlang.views.book.outline import (
    FURTHER_RULES,
    VICTORY,
    ChapterPlan,
    Matter,
    Outline,
    Paragraph,
    Subheading,
)
from skirmishlang.views.book.selection import RuleChoice
from skirmishlang.views.sheet.grids import PrintedGrid
from skirmishlang.views.sheet.reference import Imprint, PlayStep, source_of, time_limit
from skirmishlang.views.sheet.rules import (
    Rule,
    changed_dice,
)
from skirmishlang.views.sheet.settings import settings_grid
from skirmishlang.views.sheet.stats import LISTS, Stats
from skirmishlang.views.sheet.survey import Survey, heading

_RUNS = {category: title for title, categories in LISTS.items() for category in categories}
_RUNS |= {Category.TERRAIN: "Types of terrain", Category.SETTING: "Settings"}
_RUNS |= dict.fromkeys((*FIELDS, Category.KIND), "Terms")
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
    def __init__(self, survey: Survey, examples: Examples, in_full: bool) -> None:
        self.survey, self.outline, self.stats = survey, Outline(survey), Stats(survey)
        self.selection, self._examples = RuleChoice(self.outline, self.stats, in_full), examples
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

    def _changed_by(self, plan: ChapterPlan) -> list[Entry]:
        book = self.survey.book
        return [
            entry
            for entry in book.entries
            if plan.club and entry.layer is not plan.club and entry in self.selection.printed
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
                return matter in self.selection.printed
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
                article.terms = [it for it in map(self.selection.rule, entries) if it.riders]
            case Entry(category=Category.TERRAIN):
                article.grid = self.stats.terrain(entries)
            case Entry(category=category) if category in (*FIELDS, Category.KIND):
                article.terms = [self.selection.rule(each) for each in entries]
                if len(owners := {each.cast for each in article.terms}) == 1 and all(owners):
                    article.title += f" {owners.pop()}"
                    article.terms = [evolve(each, cast="") for each in article.terms]
            case Entry(category=category) if category in _RUNS:
                article.grid = self.stats.grid(entries)
            case Entry() as entry:
                article.rule = self.selection.rule(entry)
                article.title, article.tag = article.rule.name, _TAGS.get(entry.category, "")
