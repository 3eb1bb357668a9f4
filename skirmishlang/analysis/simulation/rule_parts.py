"""The parts of a game that a simulation counts: actions, choices, triggers, modifiers and more."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import frozen

from skirmishlang.analysis.simulation.tally import CaseTally
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Span
from skirmishlang.interpreter.usage import Mark, Usage, Use
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import clipped
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.code import Trait
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

ACTION, ANSWER, TRIGGER, MODIFIER, ROW, VICTORY = (
    "action",
    "answer",
    "trigger",
    "modifier",
    "row",
    "victory",
)
_LISTED = (ACTION, ANSWER, TRIGGER, MODIFIER, ROW, VICTORY)
# These are counted only to find what should make one doubt a verdict.
OFFER, FREE_CHOICE, CHANGE, REQUIREMENT = "offer", "free choice", "change", "requirement"
_PIECES = (t.MODEL, t.UNIT, t.SIDE, t.TERRAIN, t.PIECE, t.LOCATION)


@frozen(eq=False)
class RulePart:
    kind: str
    name: str
    span: Span  # This is where it is written.
    use: Use
    counted_at: tuple[Span, ...]
    routine: code.Routine | None = None


@frozen
class Used:
    kind: str
    name: str
    count: int


def parts_of(checker: Checker) -> list[RulePart]:
    """In an order that rests on the texts alone, so that a worker can go by their numbers."""
    lines = {
        entry.versions[0].span: entry.versions[0]
        for entry in checker.book.entries
        if entry.category in (Category.TRIGGER, Category.MODIFIER)
    }
    routines = {
        entry: each
        for entry, each in checker.routines.items()
        if not entry.removed and checker.program.is_for_battles(each)
    }
    modified = [each.modified for each in checker.fields.values() if each.modified]
    parts: list[RulePart] = []
    for entry, routine in routines.items():
        parts += _of_routine(checker, entry, routine)
        for trigger in (*routine.before, *routine.after):
            name, span = _heading(lines[trigger.span]), trigger.span
            parts.append(RulePart(TRIGGER, name, span, Use.FIRED, (span,)))
            parts += _within(checker, routine, trigger.body)
    for routine in (*routines.values(), *modified):
        for span in (each.span for each in routine.modifiers):
            parts.append(RulePart(MODIFIER, _heading(lines[span]), span, Use.CHANGED, (span,)))
    return list({(each.kind, each.span): each for each in parts}.values())


def _heading(line: ast.Node) -> str:
    assert isinstance(line, written.Trigger | written.Modifier)
    if line.name:
        return line.name.text
    return clipped(line.span.source.line(line.span.line).partition("#")[0].strip().rstrip(":"))


def _of_routine(checker: Checker, entry: Entry, routine: code.Routine) -> Iterator[RulePart]:
    name, span, itself = routine.name, entry.versions[-1].span, (routine.span,)
    if entry.category == Category.ACTION:
        yield RulePart(ACTION, name, span, Use.RAN, itself, routine)
        yield RulePart(OFFER, name, span, Use.OFFERED, itself, routine)
    elif entry.category == Category.VICTORY:
        bodies = tuple(each.body for each in code.with_callees([routine]))
        wins = tuple(each.span for each in code.walk(bodies) if checker.program.is_ending(each))
        if wins:
            yield RulePart(VICTORY, name, span, Use.ENDING, wins, routine)
    elif _is_a_change(checker, entry):
        yield RulePart(CHANGE, name, span, Use.RAN, itself)
    added = {each.span for each in ast.walk(tuple(entry.restrictions))}
    for line in code.walk(routine.guard):
        if isinstance(line, code.Require) and line.span in added:
            words = clipped(line.span.text)
            yield RulePart(REQUIREMENT, words, line.span, Use.FAILED, (line.condition.span,))
    yield from _within(checker, routine, routine.body)


def _is_a_change(checker: Checker, entry: Entry) -> bool:
    """Whether house rules have changed it, or added it to the order of play."""
    layer = checker.book.layer_of(entry.versions[-1].span.source)
    is_new = bool(entry.versions[1:]) or entry.category == Category.PHASE
    return is_new and layer.kind in ("house rules", "library") and entry.category != Category.CHECK


def _within(checker: Checker, routine: code.Routine, body: code.Block) -> Iterator[RulePart]:
    for line in sorted(code.walk(body), key=lambda each: (each.span.line, each.span.column)):
        span = line.span
        if isinstance(line, code.Ask):
            name = f"{line.routine.name}.{line.name}"
            yield RulePart(ANSWER, name, span, Use.ANSWER, (span,))
            if line.type not in _PIECES:
                yield RulePart(FREE_CHOICE, name, span, Use.PICKED, (span,))
        elif isinstance(line, code.Lookup):
            for key in (each.span for each in line.rows):
                yield RulePart(ROW, f"{line.table}: {key.text}", key, Use.ROW, (key,))
        elif _is_a_win(checker, line) and not _serves_a_victory(checker, routine, body):
            yield RulePart(VICTORY, clipped(span.text), span, Use.ENDING, (span,))


def _is_a_win(checker: Checker, line: code.Code) -> bool:
    is_a_draw = code.applies(line, Trait.DRAWS) and not code.applies(line, Trait.WINS)
    return checker.program.is_ending(line) and not is_a_draw


def _serves_a_victory(checker: Checker, routine: code.Routine, body: code.Block) -> bool:
    return body is routine.body and routine in code.with_callees(
        checker.program.all_of(Category.VICTORY)
    )


class PartCounter:
    """Counts the parts on one table. Hand its `usage` to the battle."""

    def __init__(self, parts: Sequence[RulePart]) -> None:
        self._numbers: dict[tuple[Use, Span], list[int]] = {}
        for number, part in enumerate(parts):
            for span in dict.fromkeys(part.counted_at):
                self._numbers.setdefault((part.use, span), []).append(number)
        self.usage = Usage(frozenset(span for _, span in self._numbers))
        self._keys: dict[Mark, list[tuple[int, str]]] = {}
        self._for_every_battle: Counter[Mark] = Counter()

    def keep_for_every_battle(self) -> None:
        """What was worked out once for the table counts in each battle, as if it had its own."""
        self._for_every_battle = self.usage.counts.copy()

    def begin(self) -> None:
        self.usage.counts = self._for_every_battle.copy()

    def add_to(self, tally: CaseTally) -> None:
        for mark, count in self.usage.counts.items():
            if mark not in self._keys:
                answer = mark.name if mark.use in (Use.ANSWER, Use.PICKED) else ""
                numbers = self._numbers.get((mark.use, mark.span), ())
                self._keys[mark] = [(number, answer) for number in numbers]
            for key in self._keys[mark]:
                tally.uses[key] += count


def counts_in(tally: CaseTally, parts: Sequence[RulePart]) -> dict[RulePart, dict[str, int]]:
    """For each part, its count by answer. Only a choice has more than one."""
    found: dict[RulePart, dict[str, int]] = {part: {} for part in parts}
    for (number, answer), count in sorted(tally.uses.items()):
        found[parts[number]][answer] = count
    return found


def usage_in(tally: CaseTally, parts: Sequence[RulePart]) -> tuple[Used, ...]:
    counts = counts_in(tally, parts)
    return tuple(
        Used(kind, f"{part.name}: {answer}" if answer else part.name, count)
        for kind in _LISTED
        for part in parts
        if part.kind == kind
        for answer, count in (counts[part] or {"": 0}).items()
    )
