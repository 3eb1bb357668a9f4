"""The index: where each thing is laid down, and which other rules speak of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from skirmishlang.categories import Category
from skirmishlang.reference.english.terms import capitalised
from skirmishlang.views.book.chapters import Article, BookChapter
from skirmishlang.views.sheet.survey import heading

_MOST_MENTIONS = 6  # A word that is in more rules than this is not worth following.
_WORD = re.compile(r"\w+")


class IndexLine(NamedTuple):
    name: str
    places: list[str]
    mentions: list[str]


def index_of(chapters: Sequence[BookChapter]) -> list[tuple[str, list[IndexLine]]]:
    """By first letter."""
    articles = [each for chapter in chapters for each in chapter.articles]
    places: dict[str, dict[str, None]] = defaultdict(dict)
    texts: dict[str, str] = defaultdict(str)
    for chapter in chapters:
        places[chapter.title][chapter.number] = None
    for article in articles:
        for name in _names(article):
            places[name][article.number] = None
        texts[article.number] += _searchable(" ".join(_sentences(article)))
    lines = []
    for name in filter(None, places):
        sought = _searchable(name)
        found = [number for number, text in texts.items() if sought in text]
        mentions = [each for each in found if each not in places[name]]
        is_worth_it = len(mentions) <= _MOST_MENTIONS and sought.strip()
        filed = re.sub("^The (.+)", lambda it: f"{capitalised(it[1])}, the", name)
        lines.append(IndexLine(filed, [*places[name]], mentions if is_worth_it else []))
    lines.sort(key=lambda each: each.name.casefold())
    return [(letter, [*each]) for letter, each in groupby(lines, lambda it: it.name[0].upper())]


def _names(article: Article) -> Iterator[str]:
    if article.example:
        yield f"Example: {article.title}"
    elif article.rule and not all(each.name.text for each in article.entries):
        return  # A trigger or a modifier with no name is nothing to look for.
    elif article.rule or article.is_subheading or article.sequence:
        yield article.title
    else:
        listed = {row.name.text for row in article.grid.rows} if article.grid else set()
        for entry in article.entries:
            name = heading(entry.name.text)
            yield from [name] if entry.category != Category.SETTING or name in listed else ()


def _sentences(article: Article) -> Iterator[str]:
    rules = filter(None, (article.rule, *article.terms))
    passages = (each for rule in rules for each in (rule.text, *rule.riders))
    for words in (article.prose, *(it for each in passages for it in (each.words, each.steps))):
        yield Markup("{}").format(words).replace(Markup("<p>"), " ").striptags()


def _searchable(text: str) -> str:
    """Plurals are found by their singulars."""
    return f" {' '.join(word.removesuffix('s') for word in _WORD.findall(text.casefold()))} "
