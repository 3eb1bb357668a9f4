"""The quick reference: the rules as they stand after the house rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define, evolve, field
from markupsafe import Markup

from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import FIELDS, Entry, Stage
from skirmishlang.layers.stack import COMMAND_LINE, Layer
from skirmishlang.names import clipped, spaced
from skirmishlang.program.code import Field
from skirmishlang.program.core_names import CoreRule
from skirmishlang.reference.edition import declarations, orders_of_play
from skirmishlang.reference.english.steps import Instructor
from skirmishlang.reference.english.terms import capitalised
from skirmishlang.reference.expressions import value_words
from skirmishlang.reference.values import UNKNOWN
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.views.sheet.rules import Passage, Rule, changed_dice, rule_of
from skirmishlang.views.sheet.settings import settings_grid
from skirmishlang.views.sheet.stats import LISTS, Stats
from skirmishlang.views.sheet.survey import Survey, heading


@define
class PlayStep:
    """A phase, or with `inner` something that repeats."""

    rule: Rule
    inner: list[PlayStep] = field(factory=list)


@define
class Imprint:
    """A file, as it describes itself."""

    title: str
    summary: str
    credits: list[str]
    removed: list[str]
    is_house_rules: bool = False


class Reference:
    def __init__(self, survey: Survey) -> None:
        self.survey, self._told = survey, set[Entry]()
        book, stats = survey.book, Stats(survey)
        main = survey.edition.ruleset or survey.checker.top
        self.game = source_of(survey, main)
        self.house_rules = [
            source_of(survey, layer)
            for layer in book.layers
            if layer is not main and layer not in survey.edition.game_layers
            if layer.kind == "house rules" or self._changes_the_rules(layer)
            if not self._is_part_of_house_rules(layer)
        ]
        self.house_rules += filter(None, [edits_of(survey)])
        self.order_of_play = [
            (title, steps, self._is_reordered(name))
            for name, title in (("setup", "Setting up"), ("turn", "Each turn"))
            if (steps := self._sequence(name))
        ]
        for last in book.find(CoreRule.END_OF_BATTLE, survey.edition.core.source):
            if riders := rule_of(survey, last).riders:
                self.order_of_play.append(
                    ("After the battle", [PlayStep(Rule("End of battle", riders=riders))], False)
                )
        self.actions = self._rules("action")
        self.tables = self._rules("table", "die") + changed_dice(survey)
        self.lists = [
            (title, grid)
            for title, categories in LISTS.items()
            if (grid := stats.grid(survey.entries(*categories)))
        ]
        if terrain := stats.terrain(self._terrain()):
            self.lists.append(("Terrain", terrain))
        self.victories = victories(survey)
        self.limits = self._rules("check")
        self.chapters: dict[str, list[Rule]] = {"Further rules": []}
        for entry, rule in self._further_rules().items():
            self.chapters.setdefault(self._chapter(entry.name.span), []).append(rule)
        self.glossary = [
            (heading(each.name), words)
            for each in stats.shown
            if (entry := stats.entries[each]).layer is not survey.edition.core
            if (words := survey.worded(survey.edition.wording(entry)) or self._formula(stats, each))
        ]
        # The settings come last, since they leave out any that the wording above has given.
        self.settings = settings_grid(survey, survey.entries("setting", *FIELDS))

    def _terrain(self) -> list[Entry]:
        """For a scenario, only the types that are on its table."""
        survey = self.survey
        present = {piece.kind for piece in survey.state.board.terrain}
        entries = survey.entries("terrain")
        return [
            it
            for it in entries
            if not survey.program.scenario or survey.checker.kinds[it] in present
        ]

    def _further_rules(self) -> dict[Entry, Rule]:
        """A helping rule with no wording is told too, once something that is told names it."""
        survey, helpers = self.survey, ("rule", "value", "deck")
        found = dict(self._in_play(*helpers) + self._in_play("setting", *FIELDS))
        for entry in survey.each_referred():
            is_cores = entry.layer is survey.edition.core
            if entry.category in helpers and not entry.removed:
                rule = rule_of(survey, entry, is_needed=not is_cores)
                found |= {} if rule.is_empty else {entry: rule}
        order = survey.entries(*helpers) + survey.entries("setting", *FIELDS)
        return {each: found[each] for each in order if each in found}

    def _is_part_of_house_rules(self, layer: Layer) -> bool:
        """A library that house rules use is told of by them."""
        users = (each for each in self.survey.book.layers if each.kind == "house rules")
        is_used = any(layer in each.sees for each in users)
        return layer.kind == "library" and is_used

    def _chapter(self, span: Span) -> str:
        """A ruleset that is written in parts keeps their titles."""
        parts = self.survey.book.layer_of(span.source).files[1:]
        lines = (line for part in parts if part.source is span.source for line in part.declarations)
        titles = (each.title.text for each in lines if isinstance(each, written.Header))
        return clipped(next(titles, "Further rules"))

    def _formula(self, stats: Stats, stat: Field) -> str:
        """How a stat is worked out, if it is not the same for all."""
        if stat.initial and self.survey.reckoner.value(stat.initial) is UNKNOWN:
            return capitalised(stats.formula_words(stat.initial)) + "."
        return ""

    def _changes_the_rules(self, layer: Layer) -> bool:
        staging = (written.Header, written.Credit, written.Uses, ast.Wording, written.Board)
        playing = (written.Side, written.Orders, written.Expect, written.Tactics, written.Lasts)
        book = (written.Chapter, written.Example)
        return not all(isinstance(each, staging + playing + book) for each in layer.declarations)

    def _is_reordered(self, name: str) -> bool:
        lines = orders_of_play(self.survey.book, name)
        return any(self.survey.edition.is_clubs(each.span) for each in lines)

    def _sequence(self, name: str) -> list[PlayStep]:
        edges = [
            rule_of(self.survey, self.survey.edge(f"{it}_of_{name}")) for it in ("start", "end")
        ]
        start, end = (
            [PlayStep(Rule(it.name, riders=it.riders))] if it.riders else [] for it in edges
        )
        stages = self.survey.book.schedules[name]
        return [*start, *self._steps(stages, Instructor(self.survey.reckoner)), *end]

    def _steps(self, stages: Sequence[Stage], voice: Instructor) -> Iterator[PlayStep]:
        for stage in stages:
            if stage.phase and not (entry := self.survey.phase(stage.phase)).removed:
                is_again, rule = entry in self._told, rule_of(self.survey, entry)
                self._told.add(entry)
                rule = Rule(rule.name, Passage("As above.")) if is_again else rule
                if stage.call:
                    given = self.survey.sentence(voice.all_of(stage.call.arguments))
                    rule = evolve(rule, name=Markup("{}, for {}").format(rule.name, given))
                yield PlayStep(rule)
            elif stage.header:
                with voice.block():
                    lead = self.survey.sentence(capitalised(voice.loop(stage.header)))
                    inner = list(self._steps(stage.stages, voice))
                yield from [PlayStep(Rule(lead), inner)] if inner else ()

    def _rules(self, *categories: str) -> list[Rule]:
        return [rule for _, rule in self._in_play(*categories)]

    def _in_play(self, *categories: str) -> list[tuple[Entry, Rule]]:
        survey = self.survey
        entries = (each for each in survey.entries(*categories) if each in survey.in_play)
        rules = ((it, rule_of(survey, it)) for it in entries if not survey.is_switched_off(it))
        return [(it, rule) for it, rule in rules if not rule.is_empty and self._matters(it, rule)]

    def _matters(self, entry: Entry, rule: Rule) -> bool:
        """Of the common core, a player needs only sight and cover, and what has been changed."""
        is_needed = (
            entry.name.key in (CoreRule.CAN_SEE, CoreRule.IN_COVER) or len(entry.versions) > 1
        )
        return entry.layer is not self.survey.edition.core or is_needed or bool(rule.riders)


def victories(survey: Survey) -> list[Rule]:
    rules = [
        rule_of(survey, it) for it in survey.entries("victory") if not survey.is_switched_off(it)
    ]
    return [*rules, *filter(None, [time_limit(survey)])]


def time_limit(survey: Survey) -> Rule | None:
    lines = [each for each in declarations(survey.book) if isinstance(each, written.Lasts)]
    if not (lines and (lasts := survey.program.lasts)):
        return None
    turns = survey.reckoner.value(lasts)
    when = f"after turn {survey.reckoner.shown(turns)}" if turns is not UNKNOWN else ""
    when = when or f"once the turn reaches {value_words(survey.reckoner, lines[-1].turns)}"
    words = f"The battle ends {when}. If nobody has won, it is a draw."
    is_house_rule = survey.book.layer_of(lasts.span.source).kind == "house rules"
    return Rule("Time limit", Passage(words, is_clubs=is_house_rule))


def edits_of(survey: Survey) -> Imprint | None:
    """What somebody has done to their copy of the shipped rules."""
    texts = dict.fromkeys(clipped(spaced(each.text), 200) for each in survey.edition.edits)
    summary = f"{'; '.join(texts)}."
    return Imprint("Edits to this copy of the rules", summary, [], [], True) if texts else None


def source_of(survey: Survey, layer: Layer) -> Imprint:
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
    if layer.title == COMMAND_LINE:
        settings = (each for each in lines if isinstance(each, written.Assignment))
        words = (f"{heading(it.dotted.span.text)}: {it.value.span.text}." for it in settings)
        return Imprint("Set for this game", clipped(" ".join(words), 300), [], [])
    summary = survey.worded(written.introduction(lines))
    return Imprint(
        clipped(layer.title, 200), summary, credits, removed, layer.kind == "house rules"
    )
