"""Names what, in the writer's own files, never came into play in a battle."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from attrs import field, frozen

from skirmishlang.battle.battle import MAX_TURNS, Battle
from skirmishlang.battle.legality import Legality
from skirmishlang.board.pieces import Status
from skirmishlang.categories import Category
from skirmishlang.checker.lints.stats import writes_of_wounds
from skirmishlang.checker.lints.survey import CodeSurvey
from skirmishlang.diagnostics import SkirmishError, Span
from skirmishlang.interpreter.usage import Usage, Use
from skirmishlang.layers.rulebook import Entry
from skirmishlang.loading import Game
from skirmishlang.names import clipped, counted
from skirmishlang.program import code
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_CHANGEABLE = {
    Category.RULE: "rule",
    Category.TABLE: "table",
    Category.SETTING: "setting",
    Category.VALUE: "define",
    Category.DIE: "die",
}
_LONGEST_QUOTE = 60
MISHAP = "call"  # The kind of a line that was run, but did not go as it is written.


@frozen
class Unused:
    kind: str
    name: str
    message: str
    span: Span = field(repr=False)

    @property
    def file(self) -> str:
        return self.span.source.shown

    @property
    def line(self) -> int:
        return self.span.line

    def as_json(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("kind", "name", "file", "line", "message")}


class SafetyNet:
    """Fight its `battle`, and then ask what was `unused`."""

    def __init__(
        self, game: Game, bots: Mapping[str, str] | None = None, max_turns: int = MAX_TURNS
    ) -> None:
        self._program, self._usage = game.program, Usage()
        self.battle = game.battle(bots, max_turns, usage=self._usage)
        assert game.checker is not None
        self._checker, self._book = game.checker, game.checker.book
        self._routines = {
            entry: routine
            for entry, routine in game.checker.routines.items()
            if not entry.removed and game.program.is_for_battles(routine)
        }
        self._modified = [each.modified for each in game.checker.fields.values() if each.modified]
        self._legality = Legality(
            self.battle,
            (r for e, r in self._routines.items() if e.category == Category.ACTION and _line(e)),
        )

    def unused(self) -> tuple[Unused, ...]:
        """In the order of the files. A battle that a fault broke off shows nothing."""
        if self.battle.state.outcome is None:
            return ()
        self._count_the_checks()
        found: list[Unused] = []
        for entry, routine in self._routines.items():
            found += self._of_routine(entry, routine)
            found += self._of_requirements(entry, routine)
            for trigger in (*routine.before, *routine.after):
                found += self._of_trigger(trigger)
        for routine in (*self._routines.values(), *self._modified):
            for modifier in routine.modifiers:
                found += self._of_modifier(routine, modifier)
        found += self._of_kinds()
        found += self._of_calls()
        found += self._of_numbers()
        found += self._of_ties()
        found += self._of_reserves()
        files = [file.source for layer in self._book.layers for file in layer.files]
        own = dict.fromkeys(each for each in found if not each.span.source.is_shipped)
        return tuple(sorted(own, key=lambda each: (files.index(each.span.source), each.line)))

    def _count_the_checks(self) -> None:
        """They were run when the files were loaded, and what only they use has had its effect."""
        if checks := self._program.all_of(Category.CHECK):
            table = Battle(self._program, self.battle.limits, usage=self._usage)
            for check in checks:
                table.begin(0)
                with suppress(SkirmishError):
                    table.compiler.call(check)

    def _of_routine(self, entry: Entry, routine: code.Routine) -> Iterator[Unused]:
        span, name, times = _line(entry), routine.name, self._usage.times
        if span is None or entry.category == Category.CHECK:
            return
        has_run, is_changed = times(Use.RAN, routine.span), len(entry.versions) > 1
        endings = self._endings(routine.body)
        if entry.category == Category.ACTION and not has_run:
            yield Unused("action", name, f"{name} {self._why_not_taken(routine)}", span)
        elif entry.category == Category.PHASE and not has_run:
            yield Unused("phase", name, f"the phase {name} was never played", span)
        elif entry.category == Category.VICTORY and endings and not self._any_reached(endings):
            yield Unused("victory", name, f"the victory {name} never decided the battle", span)
        elif is_changed and entry.category in _CHANGEABLE and not has_run:
            if not self._is_a_goal(routine):
                message = f"{name} is changed here, but was never used"
                yield Unused(_CHANGEABLE[entry.category], name, message, span)
        elif entry.category == Category.PHASE and not is_changed and self._idled(routine.body):
            message = f"the phase {name} was played, but {self._why_idle(routine.body)}"
            yield Unused("phase", name, message, span)
        else:
            yield from self._of_endings(endings)
            if is_changed and self._missed_the_new_rows(routine, span):
                message = f"{name} was used, but never the rows that are changed here"
                yield Unused("table", name, message, span)

    def _of_calls(self) -> Iterator[Unused]:
        """A call that only now and then finds its piece gone is as it should be."""
        usage = self._usage
        for use in (Use.IDLE, Use.REFUSED, Use.ASTRAY):
            for span, why in usage.first_names(use).items():
                times, calls = usage.times(use, span), usage.times(Use.CALLED, span)
                often = "" if calls == 1 else f" {counted(times, 'time')} out of {calls:,}"
                if use is Use.REFUSED:
                    what = f"was refused{often}"
                elif use is Use.ASTRAY:
                    what = f"was given a model that had gone{often}"
                elif times == calls:
                    what = "did nothing"
                else:
                    continue
                line = clipped(span.text, _LONGEST_QUOTE)
                yield Unused(MISHAP, line, f"`{line}` {what}: {why}", span)

    def _of_numbers(self) -> Iterator[Unused]:
        for span, left in self._usage.first_names(Use.OVERDRAWN).items():
            line = clipped(span.text, _LONGEST_QUOTE)
            message = f"`{line}` went below nought, to {left}: `max(0, ...)` would stop it there"
            yield Unused(MISHAP, line, message, span)
        revived = self._usage.first_names(Use.REVIVED)
        if revived and not writes_of_wounds(CodeSurvey(self._checker)):
            for span, name in revived.items():
                line = clipped(span.text, _LONGEST_QUOTE)
                message = f"`{line}` brought {name} back with no wounds: `set` them as well"
                yield Unused(MISHAP, line, message, span)

    def _of_ties(self) -> Iterator[Unused]:
        if self.battle.state.outcome == "victory":
            for span, sides in self._usage.first_names(Use.TIED).items():
                message = (
                    f"{sides} each earned the `win` in this loop, and it went to the first: "
                    "`win_or_draw` makes a tie a draw"
                )
                yield Unused(MISHAP, "win", message, span)

    def _of_reserves(self) -> Iterator[Unused]:
        """A model that has never been set down still has the corner for its position."""
        for force, unit in zip(self.battle.scenario.forces, self.battle.board.units, strict=True):
            models = [each for each in unit.roster if each.status is not Status.ABSENT]
            if models and all(e.status is Status.RESERVE and not (e.x or e.y) for e in models):
                message = f"{unit.name} stayed in reserve for the whole battle"
                yield Unused("unit", unit.name, message, force.span)

    def _of_kinds(self) -> Iterator[Unused]:
        """Profiles, gear and types of terrain that are changed, and that the battle lacks."""
        changed = [
            (template.kind, span)
            for entry, template in self._checker.templates.items()
            if template and entry.versions[1:] and (span := _line(entry)) and not entry.removed
        ]
        if not changed:
            return
        scenario, survey = self.battle.scenario, CodeSurvey(self._checker)
        squads = [squad for force in scenario.forces for squad in force.squads]
        present = [kind for squad in squads for kind in (squad.profile, *squad.gear)]
        present += [each.kind for each in scenario.features]
        present += survey.kinds_in_use
        used = {each for kind in present for each in (kind, *kind.lineage)}
        for kind, span in changed:
            if kind not in used:
                message = f"{kind.name} is changed here, but this battle has none"
                yield Unused(kind.category.value, kind.name, message, span)

    def _is_a_goal(self, routine: code.Routine) -> bool:
        """`each model toward` may find all its goals at once, without working each one out."""
        plans = (p for bot in self._program.tactics.values() for own in bot.values() for p in own)
        goals = tuple(h.goal for plan in plans for h in plan.headings if h.each_slot is not None)
        called = (each.routine for each in code.walk(goals) if isinstance(each, code.Invoke))
        return routine in code.with_callees(called)

    def _missed_the_new_rows(self, table: code.Routine, change: Span) -> bool:
        rows = [
            key.span
            for line in table.body
            if isinstance(line, code.Lookup)
            for key in line.rows
            if key.span.source is change.source and key.span.line > change.line
        ]
        return bool(rows) and not any(self._usage.times(Use.ROW, each) for each in rows)

    def _why_not_taken(self, action: code.Routine) -> str:
        if not self._usage.times(Use.OFFERED, action.span):
            return "was never offered"
        if action in self._legality.legal:
            return "was offered, and was legal, but nobody took it"
        if action not in self._legality.ruled_out:
            return "was offered, but nobody took it"
        line = self._legality.last_obstacle(action)
        why = f"{_quoted(line.condition)} was not met" if line else "there was nothing to choose"
        return f"was offered, but was never legal: {why}"

    def _of_requirements(self, entry: Entry, action: code.Routine) -> Iterator[Unused]:
        added = {
            line.span: line.name
            for line in ast.walk(tuple(entry.restrictions))
            if isinstance(line, ast.Require)
        }
        times = self._usage.times
        for line in code.walk(action.guard):
            if not (isinstance(line, code.Require) and line.span in added):
                continue
            test, name = line.condition, added[line.span]
            if not times(Use.FAILED, test.span):
                how = "never refused any" if times(Use.HELD, test.span) else "was never tried on a"
                message = f"the requirement {_quoted(test)} {how} {action.name}"
                yield Unused("requirement", name.text if name else action.name, message, line.span)

    def _of_trigger(self, trigger: code.Trigger) -> Iterator[Unused]:
        if trigger.span.source.is_shipped:
            return
        line = self._declaration(Category.TRIGGER, trigger.span)
        assert isinstance(line, written.Trigger)
        heading = f"{line.moment} {', '.join(each.text for each in line.subjects)}"
        name = line.name.text if line.name else heading
        set_off = self._usage.times(Use.SET_OFF, trigger.span)
        often = "once" if set_off == 1 else counted(set_off, "time")
        if not set_off:
            why = "was never set off"
        elif trigger.condition and not self._usage.times(Use.FIRED, trigger.span):
            why = f"was set off {often}, but {_quoted(trigger.condition)} was never true"
        elif self._idled(trigger.body):
            why = f"was set off {often}, but {self._why_idle(trigger.body)}"
        else:
            yield from self._of_endings(self._endings(trigger.body))
            return
        title = f"{name} (`{heading}`)" if line.name else f"`{heading}`"
        yield Unused("trigger", name, f"{title} {why}", trigger.span)

    def _of_modifier(self, routine: code.Routine, modifier: code.Modifier) -> Iterator[Unused]:
        span, times = modifier.span, self._usage.times
        if span.source.is_shipped or times(Use.CHANGED, span):
            return
        if not times(Use.CONSULTED, span):
            why = f"never applied: nothing needed {routine.name}"
        elif times(Use.APPLIED, span):
            why = f"applied, but always left {routine.name} as it was"
        elif modifier.condition and not times(Use.HELD, modifier.condition.span):
            why = f"never applied: {_quoted(modifier.condition)} was never true when it mattered"
        else:
            why = f"never applied: {routine.name} was none"
        line = self._declaration(Category.MODIFIER, span)
        assert isinstance(line, written.Modifier)
        heading = f"modify {routine.name}"
        name = line.name.text if line.name else heading
        title = f"{name} (`{heading}`)" if line.name else f"`{heading}`"
        yield Unused("modifier", name, f"{title} {why}", span)

    def _declaration(self, category: Category, span: Span) -> ast.Node:
        lines = (each.versions[0] for each in self._book.entries if each.category == category)
        return next(line for line in lines if line.span == span)

    def _endings(self, body: code.Block) -> list[code.Code]:
        return [each for each in code.walk(body) if self._program.is_ending(each)]

    def _any_reached(self, endings: list[code.Code]) -> bool:
        return any(self._usage.times(Use.ENDING, each.span) for each in endings)

    def _of_endings(self, endings: list[code.Code]) -> Iterator[Unused]:
        for line in endings:
            if not self._any_reached([line]):
                yield Unused(
                    "victory", line.span.text, f"{_quoted(line)} was never reached", line.span
                )

    def _idled(self, body: code.Block) -> bool:
        """Whether all that it does stands under conditions that were tried and never true."""
        return bool(self._barriers(body))

    def _why_idle(self, body: code.Block) -> str:
        first, *others = self._barriers(body) or []
        if not others and self._usage.times(Use.EMPTY, first.span):
            return f"{_quoted(first)} was always empty"
        which = "none of its conditions was ever" if others else f"{_quoted(first)} was never"
        return f"{which} true"

    def _barriers(self, body: code.Block) -> list[code.Expression] | None:
        """Conditions never true and lists always empty, or none if anything may have been done."""
        found: list[code.Expression] = []
        for line in body:
            inside: code.Block = ()
            if isinstance(line, code.If):
                held, failed = (
                    self._usage.times(use, line.condition.span) for use in (Use.HELD, Use.FAILED)
                )
                found += [line.condition] if failed and not held else []
                head, inside = line.condition, (line.then if held else ())
                inside += line.otherwise if failed else ()
            elif isinstance(line, code.ForEach):
                filled, empty = (
                    self._usage.times(use, line.items.span) for use in (Use.FILLED, Use.EMPTY)
                )
                is_idle = bool(empty and not filled)
                found += [line.items] if is_idle else []
                head, inside = line.items, (() if is_idle else line.body)
            elif isinstance(line, code.Let):
                head = line.value
            else:
                return None
            if any(map(_does_something, code.walk(head))):
                return None
            if (deeper := self._barriers(inside)) is None:
                return None
            found += deeper
        return found


def _line(entry: Entry) -> Span | None:
    """Where the writer's own files last say what it is. None if shipped rules do."""
    span = entry.versions[-1].span
    return None if span.source.is_shipped else span


def _does_something(node: code.Code) -> bool:
    """A roll that leads to nothing is not counted as doing something."""
    if isinstance(node, code.Apply):
        return node.builtin.effect == "acts" and not code.applies(node, code.Trait.DICE)
    if isinstance(node, code.Invoke):
        return node.routine.acts
    return isinstance(node, code.Offer | code.Ask | code.Draw | code.Effectful)


def _quoted(node: code.Code) -> str:
    return f"`{clipped(node.span.text, _LONGEST_QUOTE)}`"
