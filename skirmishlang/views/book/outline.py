"""Which chapter each thing goes in: where its writer put it, or else where it comes into play."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator

from attrs import define, field

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import FIELDS, GEAR, PROFILES, Entry, Stage
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.layers.stack import COMMAND_LINE, Layer
from skirmishlang.names import clipped, key_of
from skirmishlang.program.core_names import CoreRule
from skirmishlang.reference.edition import declared, orders_of_play
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.views.book.order_of_play import SCHEDULES, schedules_of, stages_of
from skirmishlang.views.sheet.survey import Survey, heading

FURTHER_RULES, VICTORY = "Further rules", "Victory"
_RULES = (
    *(Category.PHASE, Category.ACTION, Category.RULE, Category.TABLE, Category.VALUE),
    *(Category.DECK, Category.DIE, Category.TRIGGER),
)
_ENDS = (Category.VICTORY, Category.CHECK)
_OF_THE_GROUND = (CoreRule.CAN_ENTER, CoreRule.MOVE_COST, CoreRule.CAN_SEE, CoreRule.IN_COVER)
_NOT_PRINTED = (
    *(Category.TACTICS, Category.WORD, Category.REQUIREMENT),
    *(Category.SIDE, Category.UNIT, Category.FEATURE, Category.PLAYER, Category.SCENARIO),
)


@define
class Paragraph:
    lines: list[ast.Name]


@define
class Subheading:
    title: str


# The name of a schedule stands for its order of play.
Matter = Paragraph | Subheading | Entry | written.Example | str


@define(eq=False)
class ChapterPlan:
    title: str
    matter: list[Matter] = field(factory=list)
    club: Layer | None = None  # These are the house rules that it is of.

    @property
    def has_prose(self) -> bool:
        return any(isinstance(each, Paragraph) for each in self.matter)


class Outline:
    def __init__(self, survey: Survey) -> None:
        self.survey, book = survey, survey.book
        edition, top = survey.edition, survey.checker.top
        self.main = top if top.kind == "campaign" else edition.ruleset or top
        # These rules are in another book. This one has only what it changes of them, or names.
        self.elsewhere = {edition.core}
        if self.main.kind == "campaign":
            self.elsewhere |= edition.game_layers if edition.ruleset else set()
            edition.game_layers |= {top, *(it for it in top.sees if it.kind != "house rules")}
        self.introduction = ChapterPlan("")
        self._first_lines: dict[ast.Node, list[Entry]] = {}
        for entry in book.entries:
            if entry.category not in _NOT_PRINTED and not entry.removed:
                self._first_lines.setdefault(entry.versions[0], []).append(entry)
        self._unread = [
            file for layer in book.layers if layer not in self.elsewhere for file in layer.files
        ]
        self._own: list[ChapterPlan] = []
        self._read(self.main.files[0], None)
        for file in [each for each in self._unread if self._is_the_games(each)]:
            self._read(file, None)
        clubs = [self._club(each) for each in book.layers if each.files[0] in self._unread]
        self._placed = {it for each in (*self._own, *clubs) for it in each.matter if _is_a_rule(it)}
        self.chapters = [*self._of_play(), *self._own, *self._of_the_rest(), *clubs]
        self.told = self._told_in_prose()

    def _is_the_games(self, file: ast.File) -> bool:
        layer = self.survey.book.layer_of(file.source)
        return layer is self.main or layer in self.survey.edition.game_layers

    # As the writer arranged it

    def _read(self, file: ast.File, chapter: ChapterPlan | None) -> None:
        """With no chapter to go in, a rule is left to be arranged by the order of play."""
        if file not in self._unread:
            return
        self._unread.remove(file)
        headers = [each for each in file.declarations if isinstance(each, written.Header)]
        title = headers[0].title.text if headers else ""
        is_main = file is self.main.files[0]
        is_part = file is not self.survey.book.layer_of(file.source).files[0]
        has_sections = chapter is not None or is_part
        if chapter is None and is_part:
            self._own.append(chapter := ChapterPlan(clipped(title, 200)))
        elif chapter and chapter.matter and is_part:
            chapter.matter.append(Subheading(clipped(title, 200)))
        # What a library says of itself is no part of the game that uses it.
        is_borrowed = not (is_main or is_part or (chapter and chapter.club))
        blurb = written.introduction(file.declarations)
        last: ast.Node | None = None
        for line in file.declarations:
            home = chapter or (self.introduction if is_main else ChapterPlan(""))
            if is_borrowed and isinstance(line, ast.Wording) and line.text in blurb:
                continue
            match line:
                case written.Chapter() if chapter and has_sections:
                    chapter.matter += [
                        Subheading(clipped(line.title.text, 200)),
                        *_prose(line.body),
                    ]
                case written.Chapter():
                    chapter = ChapterPlan(clipped(line.title.text, 200), _prose(line.body))
                    self._own.append(chapter)
                case ast.Wording() if _runs_on(last, line) and isinstance(
                    above := home.matter[-1], Paragraph
                ):
                    above.lines.append(line.text)
                case ast.Wording():
                    home.matter.append(Paragraph([line.text]))
                case written.Example():
                    (chapter or self.introduction).matter.append(line)
                case written.Uses():
                    self._follow(line, file, chapter)
                case _ if chapter:
                    chapter.matter += self._declared_by(line)
            last = line

    def _follow(self, line: written.Uses, user: ast.File, chapter: ChapterPlan | None) -> None:
        """A part of the game is a chapter. A library's rules go in the chapter that uses it."""
        book = self.survey.book
        for used in [it for name in line.names for it in self._unread if _is_called(it, name)]:
            layer, is_clubs = book.layer_of(used.source), bool(chapter and chapter.club)
            is_part = used is not layer.files[0]
            if is_clubs and is_part:
                self._read(used, chapter)
            elif self._is_the_games(used) and not is_clubs:
                is_whole = is_part or layer.kind == "ruleset"
                self._read(used, None if is_whole else chapter)

    def _declared_by(self, line: ast.Node) -> list[Matter]:
        line = declared(line)
        if isinstance(line, written.Schedule):
            return [line.kind] if line is orders_of_play(self.survey.book, line.kind)[-1] else []
        return [*self._first_lines.get(line, ())][:1]

    def _club(self, layer: Layer) -> ChapterPlan:
        title = "Set for this game" if layer.title == COMMAND_LINE else clipped(layer.title, 200)
        chapter = ChapterPlan(title, club=layer)
        for file in layer.files:
            self._read(file, chapter)
        # The game's own chapter has the order of play, as it now stands.
        chapter.matter = [each for each in chapter.matter if not isinstance(each, str)]
        return chapter

    # By the order of play

    def _take(self, entries: Iterable[Entry]) -> list[Matter]:
        found: list[Matter] = []
        for entry in entries:
            if entry not in self._placed and not entry.removed:
                self._placed.add(entry)
                found.append(entry)
        return found

    def _needed_by(self, roots: Iterable[Entry]) -> list[Matter]:
        """The nearest first: a phase, its actions, and then the rules that those call on."""
        survey, waiting, found = self.survey, list(roots), list[Matter]()
        for entry in waiting:
            if entry.layer in self.elsewhere or entry.category not in (*_RULES, *_ENDS):
                continue
            for each in self._take([entry]):
                found.append(each)
                named = [it for line in entry.versions for it in survey.named_in(line.span)]
                named += (
                    it for line in entry.modifiers for it in survey.named_in(line.versions[0].span)
                )
                waiting += (*named, *entry.triggers)
        return sorted(found, key=lambda it: isinstance(it, Entry) and it.category == Category.VALUE)

    def _phases(self, stages: Iterable[Stage]) -> Iterator[Entry]:
        for stage in stages:
            yield from [self.survey.phase(stage.phase)] if stage.phase else ()
            yield from self._phases(stage.stages)

    def _of_play(self) -> Iterator[ChapterPlan]:
        survey = self.survey
        schedules = schedules_of(survey)
        yield ChapterPlan("The order of play", [it for it in schedules if it not in self._placed])
        for name in schedules:
            start, end = (survey.edge(f"{each}_of_{name}").triggers for each in ("start", "end"))
            phases = list(self._phases(it for each in stages_of(survey, name) for it in each))
            if name == "turn":
                yield ChapterPlan("The start of the turn", self._needed_by(start))
                for phase in phases:
                    yield ChapterPlan(heading(phase.name.text), self._needed_by([phase]))
                yield ChapterPlan("The end of the turn", self._needed_by(end))
            else:
                matter = [it for each in (*start, *phases, *end) for it in self._needed_by([each])]
                yield ChapterPlan("Setting up" if name == "setup" else SCHEDULES[name], matter)

    def _of_the_rest(self) -> list[ChapterPlan]:
        survey, core = self.survey, self.survey.edition.core
        victory = ChapterPlan(VICTORY, self._needed_by(survey.entries("victory")))
        forces = self._take(it for each in (*PROFILES, *GEAR) for it in survey.entries(each))
        forces += self._needed_by(survey.entries("check"))
        ground = self._take(survey.entries("terrain"))
        ground += self._take(
            it for key in _OF_THE_GROUND for it in survey.book.find(key, core.source)
        )
        other = self._take(survey.entries(*_RULES, Category.MODIFIER))
        fields = survey.entries(*FIELDS, Category.KIND)
        fields.sort(key=lambda each: each.category != Category.STAT)
        terms = self._take(each for each in fields if not each.twin)
        return [
            ChapterPlan(FURTHER_RULES, other),
            victory,
            ChapterPlan("Forces", forces),
            ChapterPlan("Terrain and sight", ground),
            ChapterPlan("Terms and figures", terms + self._take(survey.entries("setting"))),
        ]

    def _told_in_prose(self) -> set[Entry]:
        """What a writer has explained needs none of our steps beneath its wording."""
        chapters = (each for each in self.chapters if each.has_prose)
        told = {it for each in chapters for it in each.matter if isinstance(it, Entry)}
        libraries = [
            each
            for each in self.survey.book.layers
            if each.kind == "library" and each is not self.main
            if written.introduction(each.files[0].declarations)
        ]
        libraries += self.elsewhere
        return told | {each for each in self.survey.book.entries if each.layer in libraries}


def _is_a_rule(matter: Matter) -> bool:
    return isinstance(matter, Entry | str)


def _is_called(file: ast.File, name: ast.Name) -> bool:
    own = file.source.name
    if not name.text.lower().endswith(SUFFIX):
        return file.source.is_shipped and key_of(posixpath.basename(own)) == name.key + SUFFIX
    folder = posixpath.dirname(name.span.source.name)
    path = posixpath.normpath(posixpath.join(folder, name.text.replace("\\", "/")))
    return own.casefold() == path.casefold()


def _runs_on(last: ast.Node | None, line: ast.Node) -> bool:
    """A blank line ends a paragraph."""
    return isinstance(last, ast.Wording) and _is_next(last.span, line.span)


def _is_next(one: Span, other: Span) -> bool:
    return other.line == one.end_line + 1


def paragraphs(body: tuple[ast.Node, ...]) -> list[Paragraph]:
    found: list[Paragraph] = []
    for line in ast.wording_of(body):
        if found and _is_next(found[-1].lines[-1].span, line.span):
            found[-1].lines.append(line)
        else:
            found.append(Paragraph([line]))
    return found


def _prose(body: tuple[ast.Node, ...]) -> list[Matter]:
    return [*paragraphs(body)]
