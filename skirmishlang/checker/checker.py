"""Holds what the checking of one program has found so far, and drives it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from skirmishlang.board.pieces import Kind
from skirmishlang.builtins import BUILTINS
from skirmishlang.categories import Category
from skirmishlang.checker import core, expressions, routines, scenario, schedule, tactics, templates
from skirmishlang.checker.campaign import check_campaign
from skirmishlang.checker.lints.every_lint import warn_of_the_unlikely
from skirmishlang.checker.scope import Scope
from skirmishlang.checker.telling import check_telling
from skirmishlang.diagnostics import Report, Span
from skirmishlang.layers.fixed_fields import instead_of_changing
from skirmishlang.layers.rulebook import BATTLE, FIELDS, GEAR, PROFILES, ROUTINES, Entry, Rulebook
from skirmishlang.layers.stack import Layer
from skirmishlang.limits import Limits, deep_stack
from skirmishlang.names import key_of, suggestion
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreRule, Occasion
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_CALLED = (Category.SETTING, Category.VALUE, Category.TABLE, Category.DIE, *ROUTINES)


def _top_of(book: Rulebook) -> Layer:
    """The file that the program is named after."""
    given = [each for each in book.layers if each.is_given or each.kind == "scenario"]
    kinds = ("scenario", "force", "campaign")
    return next((it for kind in kinds for it in given if it.kind == kind), book.layers[-1])


class Checker:
    def __init__(self, book: Rulebook, limits: Limits, awaits_forces: bool = False) -> None:
        """A scenario that `awaits_forces` is a campaign's, and may leave its sides empty."""
        self.book, self.report, self.limits = book, book.report, limits
        self.top, self.awaits_forces = (top := _top_of(book)), awaits_forces
        self.program = whole.Program(top.title, top.span)
        self.pieces = whole.Scenario(
            top.span
        )  # Rules bring pieces even where there is no scenario.
        self.program.fields = {owner: [] for owner in ("", *t.OWNER_TYPES)}
        self.routines: dict[Entry, code.Routine] = {}
        self.fields: dict[Entry, code.Field] = {}
        self.templates: dict[Entry, whole.Template | None] = {}
        self.kinds: dict[Entry, Kind] = {}
        self.mentions: dict[Span, Entry | code.Builtin] = {}  # what each name in the text means
        self.piece_numbers: dict[Entry, int] = {}
        self.listed_sizes: dict[int, int] = {}
        self.phase_parameters: dict[Entry, tuple[code.Parameter, ...]] = {}
        self.unfinished: dict[code.Routine, Scope | None] = {}
        self.wordings: dict[code.Routine, tuple[ast.Name, ...]] = {}
        self.expiries: list[tuple[code.Field, ast.Name]] = []
        self.fixed_fields: set[code.Field] = set()
        self.offered: set[code.Routine] = (
            set()
        )  # The actions that some `offer` lets a side decline.
        self.first_set: dict[code.Routine, Span] = {}  # For stats that are modified, yet set.
        self.played: set[code.Routine] = set()
        self._built: set[code.Routine] = set()
        self._assumed: dict[code.Routine, tuple[t.Type, Span]] = {}
        self._word_types: dict[Entry, t.Type] = {}

    def check(self) -> whole.Program:
        entries, program = self.book.entries, self.program
        scenario.number_pieces(self)
        if not core.find_core(self):
            return program
        schedule.check_schedules(self)
        for entry in entries:
            if entry.category in (*FIELDS, Category.DECK):
                self.field(entry)
            elif entry.category in (*PROFILES, *GEAR, Category.TERRAIN) and not entry.removed:
                self.template(entry, entry.name)
            elif entry.category in _CALLED:
                program.routines.append(self.routine(entry))
        core.add_other_fields(self)
        for entry in entries:
            if entry.triggers:
                routines.attach_triggers(self, entry, self.routine(entry))
        for words in list(self.wordings.values()):
            self.check_wording(words)
        self._check_loose_ends()
        check_telling(self)
        tactics.check_tactics(self)
        if self.top.kind == "scenario":
            program.scenario = self.pieces = scenario.check_scenario(self, self.top)
        else:
            scenario.check_pieces(self, self.pieces)
        if program.campaign:
            check_campaign(self, program.campaign)
        if not self.report.failed:
            warn_of_the_unlikely(self)
            tactics.warn_of_actions_without_tactics(self)
            if program.scenario:
                scenario.warn_of_stranded_markers(self, program.scenario)
        return program

    def _check_loose_ends(self) -> None:
        program = self.program
        for field, until in self.expiries:
            stretch = self.book.stretch_named(until)
            if stretch in (Occasion.PREPARATION, Occasion.AFTERMATH):
                continue  # It is forgotten by then, as is every state that does not last.
            if stretch in self.book.schedules and field.waits_for_its_go:
                advice = "name the phase in which it matters, as in `until after its next movement`"
                message = f"the {until.key} belongs to all sides, so it is nobody's own"
                self.report.error("not-here", message, until.span, advice)
            elif stretch in self.book.schedules:
                field.expires = program.core_routines[CoreRule(f"end_of_{until.key}")]
            elif until.key == BATTLE and not self.book.find(BATTLE, until.span.source):
                continue  # Every field lasts that long.
            elif entry := self.book.need(until, "phase", (Category.PHASE,)):
                field.expires = self.routine(entry)
        for file in (file for layer in self.book.layers for file in layer.files):
            self.check_wording(written.book_prose(file.declarations))
        for die in self.book.changed_dice:
            assert isinstance(die.name, ast.Literal)
            faces = ast.ListOf(die.span, die.faces)
            program.changed_dice[die.name.value.pool.die.name] = self.formula(
                faces, t.list_of(t.NUMBER)
            )
        for layer in self.book.layers:
            for line in layer.declarations:
                if isinstance(line, written.Lasts):
                    program.lasts = self.formula(line.turns, t.NUMBER, what="the number of turns")
        for entry, field in self.fields.items():
            if field.modified and field in self.fixed_fields:
                message = f"{field.name} is fixed for the whole battle, so it takes no `modify`"
                span = entry.modifiers[0].versions[0].span
                advice = instead_of_changing(field.owner, field.name)
                self.report.error("not-settable", message, span, advice)

    @contextmanager
    def aside(self) -> Iterator[Report]:
        """Check text that is no part of the game, such as a typed order.

        Its mistakes go to the report that this gives, and `mentions` holds its names alone.
        """
        kept, mentions = self.report, self.mentions
        self.report = self.book.report = Report()
        self.mentions = {}
        try:
            with deep_stack():
                yield self.report
        finally:
            self.report = self.book.report = kept
            self.mentions = mentions

    def mention(self, span: Span, meaning: Entry | code.Builtin) -> None:
        self.mentions[span] = meaning

    def signature(self, entry: Entry) -> code.Routine:
        if entry not in self.routines:
            self.routines[entry] = routines.signature(self, entry)
        return self.routines[entry]

    def routine(self, entry: Entry, called_at: Span | None = None) -> code.Routine:
        """A routine, checked first if its type can only be learnt from its body."""
        routine = self.signature(entry)
        if routine in self._built or (
            called_at and routine.gives == t.VOID and routine.category != Category.TABLE
        ):
            return routine
        if routine in self.unfinished:
            self._assume_type(routine, called_at or routine.span)
        elif len(self.unfinished) > self.limits.call_depth:
            fault = self.limits.exceeded("call_depth", "too many values depend on one another")
            self.report.extend(fault.at(called_at or routine.span).diagnostics)
        else:
            self.unfinished[routine] = None
            routines.build(self, entry, routine)
            del self.unfinished[routine]
            self._built.add(routine)
            assumed, span = self._assumed.get(routine, (routine.gives, routine.span))
            if assumed != routine.gives != t.UNKNOWN:
                message = f"what {routine.name} gives is unclear here, where it calls itself"
                self.report.error(
                    "unclear-type", message, span, "let it `give` a plain value first"
                )
        return routine

    def _assume_type(self, routine: code.Routine, span: Span) -> None:
        if not routine.parameters and not routine.acts:
            message = f"{routine.name} depends on itself"
            advice = "to build on its old value, write `previous` in its place"
            self.report.error("circular", message, span, advice)
        elif routine.gives == t.UNKNOWN:
            scope = self.unfinished[routine]
            routine.gives = (scope and scope.gives) or t.NUMBER
            self._assumed[routine] = routine.gives, span

    def gives_nothing(self, name: ast.Name) -> bool:
        if entries := self.book.find(
            name.key, name.span.source, (Category.RULE, Category.ACTION, Category.TABLE)
        ):
            routine = self.signature(entries[0])
            if routine.category == Category.TABLE and routine not in self.unfinished:
                self.routine(entries[0])
            return routine.gives == t.VOID
        return any(each.gives == t.VOID for each in BUILTINS.get(name.key, ()))

    def field(self, entry: Entry) -> code.Field:
        if entry not in self.fields:
            siblings = self.program.fields[entry.owner]
            field = code.Field(entry.name.text, entry.owner, len(siblings), entry.name.span)
            field.category, self.fields[entry] = entry.category, field
            siblings.append(field)
            templates.build_field(self, entry, field)
        return self.fields[entry]

    def template(self, entry: Entry, used_as: ast.Name) -> whole.Template | None:
        if entry.removed and self.book.layer_of(used_as.span.source).kind == "scenario":
            message = f"{entry.name.text} was removed from the rules at {entry.removed}"
            self.report.error("removed", message, used_as.span, "use something else")
        if entry not in self.templates:
            self.templates[entry] = None
            made = self.templates[entry] = templates.build_template(self, entry)
            self.program.templates[made.kind] = made
        elif self.templates[entry] is None:
            message = f"{entry.name.text} is built on itself"
            advice = f"make it `like` another, or alter it with `change {entry.category}`"
            self.report.error("circular", message, used_as.span, advice)
        return self.templates[entry]

    def kind(self, entry: Entry, used_as: ast.Name) -> Kind:
        """A profile, gear or type of terrain as a value, even while its own fields are checked."""
        if all(self.templates.get(each, True) for each in templates.ancestry(self, entry)):
            self.template(entry, used_as)
        return templates.kind_of(self, entry)

    def formula(
        self,
        node: ast.Node,
        wanted: t.Type | None,
        owner: str = "",
        what: str = "",
        hint: t.Type | None = None,
        in_expect: bool = False,
        rolls: bool = False,
    ) -> whole.Formula:
        """An expression that stands on its own. With an owner, it can speak of that."""
        parameters = (code.Parameter(owner, t.OWNER_TYPES[owner]),) if owner else ()
        formula = code.Routine(what, Category.VALUE, node.span, parameters)
        only_looks = what if in_expect else "a value that is given like this"
        scope = Scope.of(self, formula, None if rolls else only_looks)
        scope.in_expect = in_expect
        if wanted:
            value = expressions.check(scope, node, wanted, what)
        else:
            value = expressions.value(scope, node, hint)
        formula.gives, formula.body = value.type, (code.Give(node.span, value),)
        return formula

    def check_wording(self, words: Sequence[ast.Name]) -> None:
        for each in words:
            self.formula(each, t.TEXT)

    @staticmethod
    def parameter_keys(routine: code.Routine) -> list[str]:
        return [key_of(each.name) for each in routine.parameters]

    def type_named(self, node: ast.TypeName) -> t.Type:
        name = node.name
        if name.key == "list" and node.item:
            return t.list_of(self.type_named(node.item))
        if not node.item:
            if kinds := self.book.find(name.key, name.span.source, (Category.KIND,)):
                return self._kind_type(kinds[0])
            if name.key in t.NAMED:
                return t.NAMED[name.key]
        known = [each.name for each in t.NAMED.values()]
        known += [each.name.text for each in self.book.visible(name.span.source, (Category.KIND,))]
        advice = suggestion(name.text, known) or "Model, Unit, Side, Number and Length are common."
        if name.key not in self.book.unread:
            message = f"there is no type called {node.span.text}"
            self.report.error(
                "unknown-type", message, node.span, f"{advice} A list is `List of Model`."
            )
        return t.UNKNOWN

    def type_of_word(self, word: Entry) -> t.Type:
        declared = word.versions[0]
        assert isinstance(declared, written.WordKind)
        kinds = self.book.find(declared.name.key, declared.span.source, (Category.KIND,))
        return self._kind_type(kinds[0]) if kinds else t.UNKNOWN

    def _kind_type(self, entry: Entry) -> t.Type:
        if entry not in self._word_types:
            words: dict[str, str] = {}
            for version in entry.versions:
                if isinstance(version, written.WordKind):
                    words |= {each.key: each.text for each in version.words}
                else:
                    words = {}
            self._word_types[entry] = t.kind(entry.name.text, *words.values())
        return self._word_types[entry]
