"""The quick reference: the rules as they stand after the house rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define, field

from skirmishlang.layers.rulebook import FIELDS, Entry, Stage
from skirmishlang.layers.stack import COMMAND_LINE, Layer
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.views.clauses import spaced
from skirmishlang.views.pages import clipped
from skirmishlang.views.rule_words import UNKNOWN
from skirmishlang.views.sheet.grids import Cell, Grid, Row
from skirmishlang.views.sheet.rules import Passage, Rule, rule_of
from skirmishlang.views.sheet.stats import Stats
from skirmishlang.views.sheet.survey import Survey, heading, wording_of


@define
class Step:
    """A phase, or with `inner` something that repeats."""

    rule: Rule
    inner: list[Step] = field(factory=list)


@define
class Source:
    """A file, as it describes itself."""

    title: str
    summary: str
    credits: list[str]
    removed: list[str]


class Reference:
    def __init__(self, survey: Survey) -> None:
        self.survey, self._told = survey, set[Entry]()
        book, stats = survey.book, Stats(survey)
        main = survey.ruleset or survey.checker.top
        self.game = source_of(survey, main)
        self.house_rules = [
            source_of(survey, layer)
            for layer in book.layers
            if layer is not main and layer not in survey.game_layers
            if layer.kind == "house rules" or self._changes_the_rules(layer)
        ]
        self.order_of_play = [
            (title, steps, self._is_reordered(name))
            for name, title in (("setup", "Setting up"), ("turn", "Each turn"))
            if (steps := self._sequence(name))
        ]
        self.actions = self._rules("action")
        self.tables = self._rules("table", "die")
        self.profiles, self.markers = stats.grid("profile"), stats.grid("marker")
        self.weapons, self.gear = stats.grid("weapon"), stats.grid("gear", "keyword")
        self.terrain = stats.terrain()
        self.victories = victories(survey)
        self.limits = self._rules("check")
        self.others = self._rules("rule", "value", "deck")
        self.others += self._rules("setting", *FIELDS)
        self.glossary = [
            (heading(each.name), survey.worded(wording))
            for each in stats.shown
            if (entry := stats.entries[each]).layer is not survey.core
            if (wording := wording_of(entry.versions[0]))
        ]
        self.settings = self._settings()  # last, as it leaves out those that were spelt out above

    def _changes_the_rules(self, layer: Layer) -> bool:
        staging = (written.Header, written.Credit, written.Uses, ast.Wording, written.Board)
        playing = (written.Side, written.Orders, written.Expect, written.Tactics, written.Lasts)
        return not all(isinstance(each, staging + playing) for each in layer.declarations)

    def _is_reordered(self, name: str) -> bool:
        lines = (
            each.declaration if isinstance(each, written.Amendment) else each
            for layer in self.survey.book.layers
            if layer not in self.survey.game_layers
            for each in layer.declarations
        )
        return any(isinstance(each, written.Schedule) and each.kind == name for each in lines)

    def _sequence(self, name: str) -> list[Step]:
        edges = [
            rule_of(self.survey, self.survey.edge(f"{it}_of_{name}")) for it in ("start", "end")
        ]
        start, end = ([Step(Rule(it.name, riders=it.riders))] if it.riders else [] for it in edges)
        return start + list(self._steps(self.survey.book.schedules[name])) + end

    def _steps(self, stages: Sequence[Stage]) -> Iterator[Step]:
        for stage in stages:
            if stage.phase and not (entry := self.survey.phase(stage.phase)).removed:
                is_again, rule = entry in self._told, rule_of(self.survey, entry)
                self._told.add(entry)
                yield Step(Rule(rule.name, Passage("As above.")) if is_again else rule)
            elif stage.header and (inner := list(self._steps(stage.stages))):
                yield Step(Rule(_repeating(stage.header)), inner)

    def _rules(self, *categories: str) -> list[Rule]:
        survey = self.survey
        entries = (each for each in survey.entries(*categories) if each in survey.in_play)
        rules = ((each, rule_of(survey, each)) for each in entries)
        return [rule for entry, rule in rules if not rule.is_empty and self._matters(entry, rule)]

    def _matters(self, entry: Entry, rule: Rule) -> bool:
        """Of the common core, a player needs only sight and cover, and what has been changed."""
        is_needed = entry.name.key in ("can_see", "in_cover") or len(entry.versions) > 1
        return entry.layer is not self.survey.core or is_needed or bool(rule.riders)

    def _settings(self) -> Grid | None:
        survey, rows = self.survey, []
        for entry in survey.entries("setting", *FIELDS):
            is_set = any(survey.is_clubs(each.span) for each in entry.versions[1:])
            is_listed = entry.category == "setting" and entry.layer is not survey.core
            is_needed = is_listed and entry in survey.in_play and entry not in survey.spelt_out
            last = entry.versions[-1]
            if not (is_set or is_needed) or not hasattr(last, "value"):
                continue
            value = (
                survey.reader.setting(entry)
                if entry.category == "setting"
                else survey.reader.expression(last.value)[0]
            )
            if is_set or value is not None:
                rows.append(self._setting(entry, self._text(value, last.value), is_set))
        return Grid([], rows) if rows else None

    def _setting(self, entry: Entry, text: str, is_set: bool) -> Row:
        survey, was = self.survey, ""
        own = [each for each in entry.versions if not survey.is_clubs(each.span)]
        if is_set and own and isinstance(node := getattr(own[-1], "value", None), ast.Node):
            was = self._text(survey.reader.expression(node)[0], node)
        wording = next(filter(None, map(wording_of, reversed(entry.versions))), ())
        name = Cell(heading(entry.name.text), survey.is_clubs(entry.name.span))
        cell = Cell(text, is_set, "" if was == text else was)
        return Row(name, (cell,), words=survey.worded(wording))

    def _text(self, value: object, node: ast.Node) -> str:
        return (
            clipped(spaced(node.span.text)) if value is UNKNOWN else self.survey.reader.shown(value)
        )


def _repeating(header: ast.Node) -> str:
    if isinstance(header, written.StageForEach):
        words = f"for each {header.variable.text} in {header.items.span.text}"
    else:
        assert isinstance(header, written.StageWhile | written.StageIf)
        word = "while" if isinstance(header, written.StageWhile) else "if"
        words = f"{word} {header.condition.span.text}"
    return clipped(spaced(words[0].upper() + words[1:]), 300)


def victories(survey: Survey) -> list[Rule]:
    rules = [rule_of(survey, each) for each in survey.entries("victory")]
    if lasts := survey.program.lasts:
        turns = survey.reader.value(lasts)
        shown = spaced(lasts.span.text) if turns is UNKNOWN else survey.reader.shown(turns)
        words = f"The battle ends after turn {shown}, in a draw if nobody has won."
        is_house_rule = survey.book.layer_of(lasts.span.source).kind == "house rules"
        rules.append(Rule("Time limit", Passage(words, is_clubs=is_house_rule)))
    return rules


def source_of(survey: Survey, layer: Layer) -> Source:
    lines = layer.files[0].declarations
    credits = [
        f"{'Author' if each.kind == 'author' else 'Licence'}: {clipped(each.text.text, 300)}"
        for each in lines
        if isinstance(each, written.Credit)
    ]
    removed = [
        clipped(spaced(each.name.text))
        for each in survey.book.entries
        if each.removed and survey.book.layer_of(each.removed.source) is layer
    ]
    title = "Settings for this game" if layer.title == COMMAND_LINE else clipped(layer.title, 200)
    return Source(title, survey.worded(ast.wording_of(lines)), credits, removed)
