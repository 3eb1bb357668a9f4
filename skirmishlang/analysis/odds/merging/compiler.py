"""A compiler whose closures merge equal ways inside a rule. Only the odds use it.

Where a stretch of a rule takes luck, its closure works out every way that the stretch can end, and
hands those to whatever is enumerating around it as one pick. So no call stack is ever saved.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Final

from skirmishlang.analysis.odds.effort import Effort
from skirmishlang.analysis.odds.merging import blocks, loops, offers
from skirmishlang.analysis.odds.merging.card_rules import CardRules
from skirmishlang.analysis.odds.merging.effects import (
    ASKS,
    CARDS,
    LUCK,
    OFFERS,
    PLACES,
    Effects,
    holds,
    locals_in,
)
from skirmishlang.analysis.odds.merging.fresh_pools import is_unranked
from skirmishlang.analysis.odds.merging.junctures import Junctures, can_be_merged
from skirmishlang.analysis.odds.merging.list_uses import amount_added
from skirmishlang.analysis.odds.merging.liveness import Liveness
from skirmishlang.analysis.odds.merging.situations import SMALL
from skirmishlang.analysis.odds.merging.stand_ins import altered
from skirmishlang.analysis.odds.merging.stretches import FINISHED, Course, Merger
from skirmishlang.analysis.odds.result import Progress
from skirmishlang.battle.battle import Battle
from skirmishlang.categories import Category
from skirmishlang.interpreter import expressions, statements
from skirmishlang.interpreter.closures import CANCELLED, Frame, Run, constant
from skirmishlang.interpreter.compiler import Compiler
from skirmishlang.interpreter.losses import once_losses_are_settled
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.code import Trait
from skirmishlang.program.core_names import CoreField

_DEAR: Final = LUCK | ASKS  # A choice is not worth making twice, either.


def merging(
    budget: float, progress: Progress | None, has_thinkers: bool = False
) -> Callable[[Battle], MergingCompiler]:
    """What a battle is to be made with, if its odds are wanted."""
    return lambda battle: MergingCompiler(battle, Effort(battle, budget, progress), has_thinkers)


def merger_of(battle: Battle) -> Merger:
    assert isinstance(battle.compiler, MergingCompiler)
    return battle.compiler.merger


class MergingCompiler(Compiler):
    def __init__(self, battle: Battle, effort: Effort, has_thinkers: bool) -> None:
        """A bot that thinks for itself copies the battle, and whole frames of its rules."""
        super().__init__(battle, folds=True)
        program = self._program = battle.program
        self._has_thinkers = has_thinkers
        self.merger, self.effects = Merger(effort), Effects(program)
        self.liveness = Liveness(self.effects, self._seen_at, effort.spend, not has_thinkers)
        self.junctures = Junctures(self, self.liveness)
        fields = [each for own in program.fields.values() for each in own]
        self._merges = not any(holds(each.type, t.PLACE, t.REGION) for each in fields)
        has_decks = any(each.category == Category.DECK for each in fields)
        must_see = has_thinkers or self.effects.has_corrections or _combines_cards(program)
        self._cards = CardRules(self) if self._merges and has_decks and not must_see else None
        self._closures: dict[code.Code | tuple[code.Code, ...], Run] = {}
        self.courses: dict[Run | code.Code, Course] = {}  # of those that are just one stretch
        self._statements: dict[code.Code, Run] = {}
        self._on_their_own: set[code.Code] = set()  # Expressions that are worth a stretch.

    def plainly(self, node: code.Expression) -> Run:
        """The usual closure, whose parts may still merge."""
        return expressions.closure(self, node)

    def _seen_at(self, ask: code.Ask) -> Iterable[int]:
        routine = ask.routine
        if self._has_thinkers:
            return range(routine.slots)
        plans = [
            it
            for each in self._program.tactics.values()
            for it in each.get((routine, ask.name), ())
        ]
        read = {slot for plan in plans for slot in locals_in(_code_of(plan))}
        given = [
            *range(len(routine.parameters)),
            *(it.slot for it in routine.known_at[ask.name].values()),
        ]
        # Instinct goes by the first argument.
        return [slot for slot in given if slot in read or (slot == 0 and routine.parameters)]

    def _is_studied(self, node: code.Code) -> bool:
        return node in self.liveness.after

    def _build(self, routine: code.Routine) -> Run:
        if self._merges and self.effects.of_routine(routine) & (_DEAR | CARDS):
            self.liveness.study(routine)
            first = routine.body[0] if len(routine.body) == 1 else None
            if isinstance(first, code.Give) and first.value:
                self._on_their_own.add(first.value)
        run = super()._build(routine)
        return self._cards.set_aside(run) if self._cards and self._is_blind(routine) else run

    def _is_blind(self, routine: code.Routine) -> bool:
        """Whether it is worth merging, and neither it nor those whom it asks can see a card."""
        does = self.effects.of_routine(routine)
        if (
            does & (CARDS | OFFERS | PLACES)
            or not does & _DEAR
            or routine.category != Category.RULE
        ):
            return False
        is_given_cards = any(holds(each.type, t.CARD) for each in routine.parameters)
        return not (is_given_cards or (does & ASKS and self._choices_see_cards))

    @cached_property
    def _choices_see_cards(self) -> bool:
        written = [each.items() for each in self._program.tactics.values()]
        plans = [it for each in written for (_, choice), own in each if choice for it in own]
        return any(
            self.effects.of(node) & CARDS for it in plans for node in code.walk(_code_of(it))
        )

    def _procedure(self, routine: code.Routine, cost: int) -> Run:
        if not self.effects.of(routine.body) & _DEAR:
            return super()._procedure(routine, cost)
        body = self._all_of(routine, self.block(routine.body))
        return self.counted(routine, lambda frame: body(frame) and None, cost)

    def _has_a_memo(self, routine: code.Routine) -> bool:
        """Looking at a card may be a pick, and no way may skip one that another has made."""
        return not self.effects.of_routine(routine) & CARDS and super()._has_a_memo(routine)

    def _told(self, routine: code.Routine, run: Run) -> Run:
        return run

    def _with_triggers(self, routine: code.Routine, body: Run) -> Run:
        plain, triggers = super()._with_triggers(routine, body), (*routine.before, *routine.after)
        is_lucky = any(
            self.effects.of(it.body) & LUCK or self.effects.of(it.condition) & LUCK
            for it in triggers
        )
        first = self.liveness.study(routine) if self._merges and is_lucky else None
        if first is None or routine.gives != t.VOID or not can_be_merged(first):
            return plain
        if routine.before and routine.category == Category.PHASE:
            body = once_losses_are_settled(self.host, body)
        earlier, later = map(self.junctures.at, (first, self.liveness.for_triggers[routine]))
        legs = [
            *(blocks.leg_of(_cancelling(self._trigger(it)), earlier) for it in routine.before),
            *(
                blocks.leg_of(_going_on(it), later)
                for it in (body, *map(self._trigger, routine.after))
            ),
        ]
        return self._all_of(routine, blocks.stretch(self, earlier, legs, plain))

    def _all_of(self, routine: code.Routine, run: Run) -> Run:
        if run in self.courses and self.host.around(routine, run) is run:
            self.merger.wholes[self.courses[run]] = routine
        return run

    def throws_in(self, node: code.Code) -> int:
        return sum(map(code.may_take_luck, code.walk(node))) if self.effects.of(node) & LUCK else 0

    def invocation(self, node: code.Invoke) -> Run:
        liveness = self.liveness
        if node in liveness.dealing:
            node = altered(node, routine=liveness.dealing[node])
        elif self._is_studied(node) and self.effects.of_routine(node.routine) & LUCK:
            node = altered(node, routine=liveness.variant(node, liveness.wanted[node]))
        return super().invocation(node)

    def block(self, body: Sequence[code.Code]) -> Run:
        lines = tuple(body)
        if lines not in self._closures:
            is_merged = self.effects.of(lines) & _DEAR and all(map(self._is_studied, lines))
            # The one line of a routine is a stretch, so that a call is worked out only once.
            is_merged = is_merged and (len(lines) > 1 or lines[0] in self._only_lines)
            self._closures[lines] = blocks.block(self, lines) if is_merged else super().block(lines)
        return self._closures[lines]

    @cached_property
    def _only_lines(self) -> set[code.Code]:
        bodies = [each.body for each in self._program.routines if len(each.body) == 1]
        return {
            body[0]
            for body in bodies
            if not isinstance(body[0], code.Repeat | code.While | code.ForEach)
        }

    def statement(self, line: code.Code) -> Run:
        if line not in self._statements:
            self._statements[line] = self._statement(line)
        return self._statements[line]

    def _statement(self, line: code.Code) -> Run:
        if isinstance(line, code.Say):
            return constant(None)
        if isinstance(line, code.Write) and line.field in self._unread:
            return self._idle_write(line)
        if self._cards and (run := self._cards.statement(line)):
            return run
        if isinstance(line, code.Write) and not line.owner and line.field.type in SMALL:
            return self._small_write(line)
        if self._is_studied(line):
            if isinstance(line, code.If) and self.effects.of((*line.then, *line.otherwise)) & LUCK:
                self._on_their_own.add(line.condition)
            if isinstance(line, code.ForEach | code.Repeat | code.While):
                does = self.effects.of(line)
                if does & _DEAR or self._is_fresh(line):
                    return loops.loop(self, line, self.merger.can_merge)
                if self._cards and does & CARDS:
                    return loops.loop(self, line, self.merger.can_merge_cards)
        return statements.closure(self, line)

    def _is_fresh(self, line: code.Code) -> bool:
        """Whether it goes through dice that are not yet rolled, or not yet in any order."""
        return line in self.liveness.dealt or line in self.liveness.deferred.values()

    @cached_property
    def _unread(self) -> set[code.Field]:
        """A tally that a game keeps for house rules must not tell ways apart if none reads it."""
        lines = {
            node
            for each in self._program.routines
            for node in code.walk((each.body, *(it.body for it in (*each.before, *each.after))))
            if isinstance(node, code.Write) and amount_added(node)
        }
        own_lookups = Counter(each.field for each in lines)
        return {
            each
            for own in self._program.fields.values()
            for each in own
            if each.is_set and each.lookups == own_lookups[each] and each.name not in set(CoreField)
            if each.category != Category.DECK and not self.host.watcher_of(each)
        }

    def _idle_write(self, line: code.Write) -> Run:
        host, slot = self.host, line.field.slot
        owner, value = expressions.holder(self, line.owner), self.expression(line.value)

        def write(frame: Frame) -> None:
            if (owner(frame) or host.state).fields[slot] != value(frame):
                host.note_change()

        return write

    def _small_write(self, line: code.Write) -> Run:
        """It is worth knowing that nothing but one of the battle's own fields has changed."""
        value, set_field = self.expression(line.value), self.merger.situations.set_field
        return lambda frame: set_field(line.field.slot, value(frame), line.span)

    def simplified(self, node: code.Expression) -> code.Expression:
        node = super().simplified(node)
        if self._cards and node not in self._closures and (simpler := self._cards.simpler(node)):
            self._simplified[node] = node = simpler
        return node

    def expression(self, node: code.Expression) -> Run:
        node = self.simplified(node)
        if node not in self._closures:
            self._closures[node] = self._expression(node)
        return self._closures[node]

    def _expression(self, node: code.Expression) -> Run:
        for_cards = self._cards.expression(node) if self._cards else None
        if not self._is_studied(node):
            return for_cards or super().expression(node)
        if isinstance(node, code.Apply) and Trait.POOL in node.builtin.traits:
            return loops.pool(self, node)
        if isinstance(node, code.Query) and is_unranked(node) and not for_cards:
            inside = self.effects.of(node.condition) | self.effects.of(node.measure)
            if inside & _DEAR:
                return loops.query(self, node, self.merger.can_merge)
            if self._cards and inside & CARDS:
                return loops.query(self, node, self.merger.can_merge_cards)
        plain = for_cards or super().expression(node)
        if isinstance(node, code.Offer) and self.effects.beyond_its_parts(node) & LUCK:
            return offers.offer(self, node, plain)
        if node.type != t.VOID and self.throws_in(node) > (node not in self._on_their_own):
            return blocks.expression(self, node, plain)
        return plain


def _cancelling(trigger: Run) -> Run:
    return lambda frame: FINISHED if trigger(frame) is CANCELLED else None


def _going_on(part: Run) -> Run:
    def run(frame: Frame) -> None:
        part(frame)

    return run


def _code_of(plan: whole.Plan) -> tuple[Any, ...]:
    headings = [(each.goal, each.gap) for each in plan.headings]
    lines = (*plan.before, *plan.each, *plan.scores, *plan.chosen.values(), *headings)
    return (*lines, plan.nearest, plan.priority)


def _combines_cards(program: whole.Program) -> bool:
    """A modifier calls a built-in by a way of its own, which would not turn cards up."""
    return any(
        holds(routine.gives, t.CARD) and any(each.combine for each in routine.modifiers)
        for routine in program.routines
    )
