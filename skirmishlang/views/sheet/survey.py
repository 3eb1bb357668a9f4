"""Which of a game's rules come into play, and their wording as a sheet prints it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from markupsafe import Markup

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Source, Span
from skirmishlang.layers.rulebook import FIELDS, Entry, Stage
from skirmishlang.loading import Game
from skirmishlang.names import clipped, spaced
from skirmishlang.program.core_names import LEVELS, CampaignName, CoreRule
from skirmishlang.reference.edited_edition import EditedEdition
from skirmishlang.reference.edition import TEMPLATES, is_an_edge
from skirmishlang.reference.english.terms import Term, terms_in
from skirmishlang.reference.values import Reckoner
from skirmishlang.reference.wording import phrases
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_CALLED_BY_THE_ENGINE = (
    *(CoreRule.STEP, CoreRule.CAN_ENTER, CoreRule.MOVE_COST),
    *(CoreRule.CAN_PASS, CoreRule.CAN_SHARE),
)
_VALUE, _MARK, _TERM = Markup("<b>{}</b>"), Markup("<mark>{}</mark>"), Markup("<i>{}</i>")
_LINK = Markup(
    '<a class="see" href="#rule-{0}"><i>{1}</i><small>\N{NO-BREAK SPACE}({0})</small></a>'
)
_IN_BACKTICKS = re.compile(r"`([^`]+)`")


def heading(name: str) -> str:
    words = clipped(spaced(name))
    return words[:1].upper() + words[1:]


def _prose(text: str) -> Markup:
    """A word of the language, which wording puts in backticks, is in italics."""
    parts = enumerate(_IN_BACKTICKS.split(text))
    return Markup().join(_TERM.format(spaced(part)) if n % 2 else part for n, part in parts)


class Survey:
    def __init__(self, game: Game) -> None:
        self.program = game.program
        assert game.checker
        self.checker, self.book = game.checker, game.checker.book
        self.reckoner, self.edition = Reckoner(game.checker), EditedEdition(game.checker)
        self.state = self.reckoner.battle.state
        self.spelt_out: set[Entry] = set()  # settings whose values some wording has given
        self.referred: dict[Entry, None] = {}  # what the sentences made so far have named
        self.numbers: dict[Entry, str] = {}  # where a book has each thing
        self._named_on: dict[tuple[Source, int], list[Entry]] = defaultdict(list)
        for span, meaning in self.checker.mentions.items():
            if isinstance(meaning, Entry):
                self._named_on[span.source, span.line].append(meaning)
        self.in_play = self._reached(self._roots())

    def entries(self, *categories: str) -> list[Entry]:
        return [it for it in self.book.entries if it.category in categories and not it.removed]

    def phase(self, name: ast.Name) -> Entry:
        return self.book.find(name.key, name.span.source, (Category.PHASE,))[0]

    def edge(self, name: str) -> Entry:
        return next(each for each in self.book.named(name) if is_an_edge(self.book, each))

    def reached_in(self, schedule: str) -> set[Entry]:
        """All that the `setup`, or the `turn`, can come to."""
        edges = (self.edge(f"{each}_of_{schedule}") for each in ("start", "end"))
        return self._reached([*edges, *self._named_by(self.book.schedules[schedule])])

    def _named_by(self, stages: Iterable[Stage]) -> Iterator[Entry]:
        waiting = list(stages)
        for stage in waiting:
            waiting += stage.stages
            if stage.phase:
                yield self.phase(stage.phase)
                yield from self.named_in(stage.call.span) if stage.call else ()
            elif stage.header:
                yield from self.named_in(stage.header.span)

    def _roots(self) -> Iterator[Entry]:
        for stages in self.book.schedules.values():
            yield from self._named_by(stages)
        yield from (each for each in self.entries("phase") if is_an_edge(self.book, each))
        if library := self.book.campaigns:
            yield from self._named_by(it for each in self.book.added_at.values() for it in each)
            yield from (it for name in CampaignName for it in self.book.find(name, library.source))
        yield from self.entries(
            "victory", "check", "profile", "marker", "weapon", "gear", "keyword"
        )
        for name in (*_CALLED_BY_THE_ENGINE, *(LEVELS if self.state.has_heights else ())):
            yield from self.book.find(name, self.edition.core.source)

    def _reached(self, roots: Iterable[Entry]) -> set[Entry]:
        reached: set[Entry] = set()
        waiting = list(roots)
        while waiting:
            entry = waiting.pop()
            if entry not in reached and not entry.removed:
                reached.add(entry)
                waiting += (*entry.modifiers, *entry.triggers)
                for line in (*entry.versions, *entry.restrictions):
                    # That a type of terrain gives cover does not show that any rule asks.
                    unread = FIELDS if entry.category == Category.TERRAIN else ()
                    waiting += (it for it in self.named_in(line.span) if it.category not in unread)
                for name in entry.companions:
                    waiting += self.book.find(name.key, name.span.source, (Category.ACTION,))
        return reached

    def named_in(self, span: Span) -> list[Entry]:
        lines = range(span.line, span.end_line + 1)
        return [each for line in lines for each in self._named_on.get((span.source, line), ())]

    def is_switched_off(self, entry: Entry) -> bool:
        """Whether its `when` can never hold, with the settings as they are."""
        last = entry.versions[-1]
        condition = last.condition if isinstance(last, written.Routine) else None
        return condition is not None and self.reckoner.expression(condition)[0] is False

    def is_touched(self, span: Span) -> bool:
        """Whether the club wrote this value, or changed a setting that it is made from."""
        settings = (each for each in self.named_in(span) if each.category == Category.SETTING)
        return self.edition.is_clubs(span) or any(map(self.edition.is_changed, settings))

    def sentence(self, words: str) -> Markup:
        """Our own English, with its terms set as the writer's would be."""
        return Markup().join(map(self._term, terms_in(words)))

    def _term(self, term: Term) -> str:
        if term.entry is None:
            return _TERM.format(term.words) if term.sort else term.words
        entry = self.book.entries[term.entry]
        if term.sort == "figure":
            self.spelt_out.add(entry)
            figure = _VALUE.format(term.words)
            return _MARK.format(figure) if self.edition.is_changed(entry) else figure
        self.referred[entry] = None
        if entry.category in FIELDS:
            return term.words if entry.owner else _TERM.format(term.words)
        return self.link(entry, term.words)

    def links_to_users(self, entry: Entry) -> Markup:
        """In a book, the rules that speak of it."""
        users = [
            self.link(each, heading(each.name.text))
            for each in self.numbers
            if each.name.text and each.category not in (*TEMPLATES, *FIELDS)
            for lines in [(*each.versions, *(it.versions[0] for it in each.modifiers))]
            if any(entry in self.named_in(line.span) for line in lines)
        ]
        return Markup("See {}.").format(Markup(", ").join(users[:8])) if users else Markup()

    def each_referred(self) -> Iterator[Entry]:
        """It goes on to those that are first named while it is being gone through."""
        done = 0
        while fresh := list(self.referred)[done:]:
            done += len(fresh)
            yield from fresh

    def link(self, entry: Entry, words: str) -> Markup:
        number = self.numbers.get(entry)
        return _LINK.format(number, words) if number else _TERM.format(words)

    def worded(self, wording: Sequence[ast.Name]) -> Markup:
        """Values are in bold, and marked if the club has changed them."""
        parts = []
        for phrase in phrases(self.reckoner, wording):
            part = _VALUE.format(phrase.text) if phrase.is_value else _prose(phrase.text)
            values = [
                each
                for each in phrase.mentions
                if each.category in (Category.SETTING, Category.VALUE)
            ]
            if phrase.is_value and len(values) == 1:
                self.spelt_out.update(values)
            is_new = any(map(self.edition.is_changed, values))
            is_new = is_new and not self.edition.is_clubs(wording[0].span)
            parts.append(_MARK.format(part) if is_new else part)
        return Markup().join(parts)
