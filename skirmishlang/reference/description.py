"""All that there is to say of one name, as data for a terminal, an editor or a page to draw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from skirmishlang.builtins import BUILTINS
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.checker.references import SPECIAL_CALLS
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import Entry, Stage
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.reference.edition import Edition, declarations, declared, orders_of_play
from skirmishlang.reference.origins import (
    Part,
    full_name,
    lines_of,
    origins,
    part,
    users,
    versions,
)
from skirmishlang.reference.values import UNKNOWN, Reckoner
from skirmishlang.reference.wording import filled_in
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

BUILT_IN = "built-in"
_DECLARED_WITH = {"value": "define", "feature": "terrain"}
Values = tuple[tuple[str, str], ...]


@frozen
class Explanation:
    name: str
    category: str  # This is the word that declares it, or built-in, word, unit, trigger and so on.
    # It has a line for each form, such as `action shoot(shooter: Model, target: Model)`.
    heading: str
    wording: str = ""  # Its values are filled in.
    value: str | None = None  # It is None unless the name has just one value.
    # These are a profile's fields, a field in each profile, or a rule's settings.
    values: Values = ()
    parts: tuple[Part, ...] = ()
    used_by: tuple[str, ...] = ()


def named_built_ins() -> list[str]:
    """Those that are written as a name, and not as a sign or a keyword."""
    named = (code.Notation.CALL, code.Notation.FIELD)
    return [name for name, forms in BUILTINS.items() if forms[0].notation in named]


def describe_built_in(key: str) -> Explanation:
    if key in SPECIAL_CALLS and key not in BUILTINS:
        return Explanation(key, BUILT_IN, key, SPECIAL_CALLS[key])
    forms = BUILTINS[key]
    headings = dict.fromkeys(each.signature + _giving(each.gives) for each in forms)
    words = dict.fromkeys(each.help for each in forms)
    return Explanation(key, BUILT_IN, "\n".join(headings), " ".join(filter(None, words)))


def _giving(kind: t.Type) -> str:
    return "" if kind in (t.VOID, t.UNKNOWN) else f": {kind}"


class Describer:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.book, self.reckoner = checker, checker.book, Reckoner(checker)
        self.edition = Edition(checker)

    def describe(self, entry: Entry) -> Explanation:
        parts = (*origins(self.checker, entry), *self._inherited(entry))
        return Explanation(
            full_name(entry),
            self.category(entry),
            self.heading(entry),
            self.wording(entry),
            self.value(entry),
            tuple(self._values(entry, parts)),
            parts,
            tuple(users(self.checker, entry)),
        )

    @staticmethod
    def category(entry: Entry) -> str:
        return _DECLARED_WITH.get(entry.category, entry.category)

    def heading(self, entry: Entry) -> str:
        heading = f"{self.category(entry)} {full_name(entry)}"
        if field := self.checker.fields.get(entry):
            return (
                "shared " * bool(entry.shared_with)
                + "lasting " * field.lasts
                + heading
                + _giving(field.type)
            )
        if routine := self.checker.routines.get(entry):
            own = routine.parameters[bool(entry.owner) :]
            inside = ", ".join(f"{each.name}{_giving(each.type)}" for each in own)
            return heading + (f"({inside})" if inside else "") + _giving(routine.gives)
        if template := self.checker.templates.get(entry):
            inside = ", ".join(f"{each.name}{_giving(each.type)}" for each in template.parameters)
            like = "".join(f" like {each.name}" for each in template.kind.lineage[:1])
            return heading + (f"({inside})" if inside else "") + like
        if entry.category == Category.WORD:
            return heading + _giving(self.checker.type_of_word(entry))
        return heading

    def wording(self, entry: Entry) -> str:
        return filled_in(self.reckoner, self.edition.wording(entry))

    def value(self, entry: Entry) -> str | None:
        value = UNKNOWN if entry.removed else self._value(entry)
        field = self.checker.fields.get(entry)
        return None if value is UNKNOWN else self.reckoner.exactly(value, field)

    def _value(self, entry: Entry) -> object:
        if entry.category == Category.SETTING:
            return self.reckoner.setting(entry)
        if (field := self.checker.fields.get(entry)) and field.initial:
            return self.reckoner.value(field.initial)
        routine = self.checker.routines.get(entry)
        if routine and not routine.parameters and routine.category == Category.VALUE:
            return self.reckoner.value(routine)
        return UNKNOWN

    def _value_or_text(self, formula: whole.Formula) -> str:
        value = self.reckoner.value(formula)
        return formula.span.text if value is UNKNOWN else self.reckoner.exactly(value)

    def _values(self, entry: Entry, parts: Sequence[Part]) -> Iterator[tuple[str, str]]:
        checker = self.checker
        if template := checker.templates.get(entry):
            for field, formula in self._all_fields(template).items():
                yield field.name, self._value_or_text(formula)
        elif own := checker.fields.get(entry):
            for other, each in checker.templates.items():
                if each and own in each.values and not other.removed:
                    yield other.name.text, self._value_or_text(each.values[own])
        else:
            lines = lines_of(each.span for each in parts if each.in_force)
            settings = {
                meaning: None
                for span, meaning in checker.mentions.items()
                if isinstance(meaning, Entry) and meaning.category == Category.SETTING
                if meaning is not entry and (span.source, span.line) in lines
            }
            for setting in settings:
                if (value := self.value(setting)) is not None:
                    yield setting.name.text, value

    def _all_fields(self, template: whole.Template) -> dict[code.Field, whole.Formula]:
        """A profile's fields, with the game's own stats that it leaves at their defaults."""
        core = self.edition.core
        defaults = {
            field: field.initial
            for entry, field in self.checker.fields.items()
            if template.kind.category == Category.PROFILE and entry.layer is not core
            if field.initial and (entry.category, entry.owner) == ("stat", "model")
        }
        return template.values | {k: v for k, v in defaults.items() if k not in template.values}

    def _inherited(self, entry: Entry) -> Iterator[Part]:
        template = self.checker.templates.get(entry)
        for kind in template.kind.lineage if template else ():
            for other, each in self.checker.templates.items():
                if each and each.kind is kind:
                    for it in versions(self.book, other):
                        yield part(self.book, f"from {kind.name}", it.span, it.in_force)

    def describe_schedule(self, kind: str) -> Explanation:
        """The order of play of the `turn` or of the `setup`."""
        book, stages = self.book, self.book.schedules[kind]
        played = list(_phases_in(stages))
        orders = orders_of_play(book, kind)
        parts = [
            part(book, "changed" if n else "declared", each.span, each is orders[-1])
            for n, each in enumerate(orders)
        ]
        for line in map(declared, declarations(book)):
            if isinstance(line, written.NewPhase) and line.name in played:
                parts.append(part(book, "added phase", line.span))
        for edge in ("start", "end"):
            for entry in book.named(f"{edge}_of_{kind}"):
                parts += [each for each in origins(self.checker, entry) if each.role == "trigger"]
        parts += [part(book, "removed", at) for name in played if (at := self._removal(name))]
        heading = "\n".join([f"{kind}:", *self._order_of_play(stages, 1)])
        return Explanation(kind, "order of play", heading, parts=tuple(parts))

    def _removal(self, phase: ast.Name) -> Span | None:
        found = self.book.find(phase.key, phase.span.source, (Category.PHASE,))
        return found[0].removed if found else None

    def _order_of_play(self, stages: Sequence[Stage], depth: int) -> Iterator[str]:
        margin = "    " * depth
        for stage in stages:
            match stage.header:
                case written.StageForEach(variable=variable, items=items):
                    yield f"{margin}for each {variable.span.text} in {items.span.text}:"
                case written.StageRepeat(times=times):
                    yield f"{margin}repeat {times.span.text} times:"
                case written.StageWhile(condition=condition):
                    yield f"{margin}while {condition.span.text}:"
                case written.StageIf(condition=condition):
                    yield f"{margin}if {condition.span.text}:"
            if stage.phase and not self._removal(stage.phase):
                yield margin + (stage.call or stage.phase).span.text
            yield from self._order_of_play(stage.stages, depth + 1)


def _phases_in(stages: Sequence[Stage]) -> Iterator[ast.Name]:
    for stage in stages:
        if stage.phase:
            yield stage.phase
        yield from _phases_in(stage.stages)
