"""Turns written tactics into a plan for each question that they answer.

A tactic is named after an action, rule or phase, and sees its parameters and the choices that it
asks for. A line that mentions a choice is about that choice. Other lines are about the action.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, assert_never

from skirmishlang.builtins import BUILTINS
from skirmishlang.categories import Category
from skirmishlang.checker import expressions, references, statements
from skirmishlang.checker.coercion import fit, will_do
from skirmishlang.checker.scope import Scope, Variable
from skirmishlang.diagnostics import Source
from skirmishlang.layers.rulebook import Entry
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker

STANDARD = "standard"
TAKING = ""  # the question whether, and how, to take the action itself


def check_tactics(checker: Checker) -> None:
    built: dict[Entry, whole.Tactics | None] = {}

    def plans_of(entry: Entry) -> whole.Tactics:
        if entry not in built:
            built[entry] = None
            built[entry] = _own_plans(checker, entry)
            first = entry.versions[0]
            like = first.like if isinstance(first, written.Tactics) else None
            if like and (parent := checker.book.need(like, "tactics", (Category.TACTICS,))):
                built[entry] = plans_of(parent) | (built[entry] or {})
        return built[entry] or {}

    for entry in checker.book.entries:
        if entry.category == Category.TACTICS and not entry.removed:
            checker.program.tactics[entry.name.key] = plans_of(entry)
    layers = [each for each in checker.book.layers if each.kind == "ruleset"] or [checker.top]
    is_written = any(isinstance(d, written.Tactics) for each in layers for d in each.declarations)
    checker.program.improvises = not (is_written and checker.program.tactics)
    for layer in checker.book.layers:
        seen = frozenset(file.source for each in (layer, *layer.sees) for file in each.files)
        checker.program.sees |= {file.source: seen for file in layer.files}


def warn_of_actions_without_tactics(checker: Checker) -> None:
    """The default bot would judge them for itself, but tactics that a side names do not."""
    program = checker.program
    if program.improvises or not program.scenario or program.scenario.has_orders:
        return
    armies = program.scenario.armies
    bots = [each.tactics for each in armies if each.tactics in program.tactics.keys() - {STANDARD}]
    if not bots:
        return
    planned = {routine for plans in program.tactics.values() for routine, _ in plans}
    for action in program.all_of(Category.ACTION):
        if action in checker.offered and action not in planned and not action.removed:
            advice = (
                f"under `tactics standard:`, write `{action.name}: always`, or "
                f"`{action.name} when ...: always`. If only people should, write `never`."
            )
            message = f"the bot {bots[0]} will never {action.name}, since no tactics mention it"
            checker.report.warn("no-tactic", message, action.span, advice)


def _own_plans(checker: Checker, entry: Entry) -> whole.Tactics:
    plans: whole.Tactics = {}
    for version in entry.versions:
        if not isinstance(version, written.Tactics):  # a `replace` starts afresh
            plans = {}
            continue
        added: whole.Tactics = {}
        for line in version.body:
            if not isinstance(line, written.Tactic):
                continue
            for subject in _subjects(checker, line.name):
                for question, plan in plans_of_tactic(checker, subject, line).items():
                    added.setdefault((subject, question), []).append(plan)
        for question_key, newer in added.items():
            plans[question_key] = newer + plans.get(question_key, [])
    return plans


def plans_of_tactic(
    checker: Checker, subject: code.Routine, line: written.Tactic
) -> dict[str, whole.Plan]:
    """By the name of each question of the subject that it answers."""
    return _Planner(checker, subject, line).plans()


def _subjects(checker: Checker, name: ast.Name) -> list[code.Routine]:
    """There is more than one only for a trigger that several rules share."""
    entry = checker.book.need(
        name,
        "action",
        (Category.ACTION, Category.RULE, Category.PHASE, Category.TABLE, Category.TRIGGER),
    )
    if entry is None:
        return []
    checker.mention(name.span, entry)
    owners = [each for each in checker.book.entries if entry in each.triggers] or [entry]
    routines = [checker.routine(each) for each in owners]
    found = [each for each in routines if each.category == Category.ACTION or each.asks]
    if not (found or checker.report.failed) and len(owners[0].versions) == 1:
        advice = "tactics are written for an action, or for a rule that has an `ask`"
        checker.report.error("nothing-to-decide", f"{name.text} asks nothing", name.span, advice)
    return found


def lets_seen_by_tactics(
    checker: Checker, subject: code.Routine, source: Source
) -> dict[str, code.Local]:
    """A name that means something already, outside the rule, keeps that meaning."""
    lets = {key: local for known in subject.known_at.values() for key, local in known.items()}
    return {
        key: local
        for key, local in lets.items()
        if not (key in BUILTINS or checker.book.find(key, source, references.VALUES))
    }


class _Planner:
    def __init__(self, checker: Checker, subject: code.Routine, line: written.Tactic) -> None:
        self.subject, self.line = subject, line
        self.frame = code.Routine(subject.name, Category.VALUE, line.span, subject.parameters)
        self.frame.slots = subject.slots
        self.scope = Scope.of(checker, self.frame, "a tactic")
        self.is_action = subject.category == Category.ACTION
        # The slots that hold a candidate, or something worked out from one, for each question.
        self.open: dict[str, set[int]] = {}
        self.types: dict[int, t.Type] = dict(enumerate(each.type for each in subject.parameters))
        self.by_question: dict[str, whole.Plan] = {}
        if self.is_action:
            self.open[TAKING] = set(range(1, len(subject.parameters)))
            self.by_question[TAKING] = whole.Plan(line.span)
        for name, ask in subject.asks.items():
            slot = self.scope.new_slot()
            self.scope.variables[name] = Variable(slot, ask.type)
            self.open[name], self.types[slot] = {slot}, ask.type
            self.by_question[name] = whole.Plan(line.span, answer_slot=slot)
        self.candidates = {question: sorted(slots) for question, slots in self.open.items()}
        self.touched = {TAKING}
        # The slots of the rule's own `let`s that each choice can see.
        self.known: dict[str, set[int]] = {name: set() for name in subject.asks}
        for key, local in lets_seen_by_tactics(checker, subject, line.span.source).items():
            self.scope.variables.setdefault(key, Variable(local.slot, local.type))
            for name, known in subject.known_at.items():
                if key in known and known[key].slot == local.slot:
                    self.known[name].add(local.slot)

    def plans(self) -> dict[str, whole.Plan]:
        if self.line.condition:
            self._step(self._filter(self.line.condition), everywhere=True)
        for clause in self.line.clauses:
            self._clause(clause)
        if self.touched - {TAKING} and self.is_action:
            self._drop_unused_lets(self.by_question[TAKING])
        for plan in self.by_question.values():
            plan.slots = self.frame.slots
        self._warn_of_idle_preferences()
        return {name: plan for name, plan in self.by_question.items() if name in self.touched}

    def _warn_of_idle_preferences(self) -> None:
        for question, plan in self.by_question.items():
            for score, _ in plan.scores:
                about = _slots_in(score) & self.open[question]
                if about and about <= plan.chosen.keys():
                    message = "this preference never counts, since `choose` settles the matter"
                    advice = "for a fallback, change the `choose` line to a last `prefer`"
                    self.scope.checker.report.warn("idle-preference", message, score.span, advice)
                    return

    @staticmethod
    def _drop_unused_lets(plan: whole.Plan) -> None:
        """Those that only a choice needs would otherwise be worked out twice."""
        while plan.before and isinstance(last := plan.before[-1], code.Let):
            rest = (*plan.each, *plan.chosen.values(), *(score for score, _ in plan.scores))
            places = tuple((each.goal, each.gap) for each in plan.headings)
            if last.slot in _slots_in((rest, places, plan.nearest, plan.priority)):
                break
            plan.before.pop()

    def _filter(self, condition: ast.Node) -> code.Code:
        return code.Require(condition.span, expressions.condition(self.scope, condition), None)

    def _about(self, part: code.Code) -> list[str]:
        """The choices that some code mentions."""
        used = _slots_in(part)
        named = [name for name, slots in self.open.items() if name != TAKING and slots & used]
        lets = used & set().union(*self.known.values())
        if not lets:
            return named
        found = [name for name in named or self.known if lets <= self.known[name]]
        if not found or (named and found != named):
            message = "this speaks of a `let` that has no value yet when that choice is made"
            self.scope.fail("not-here", message, part.span, "move the `let` above the `ask`")
        return found

    def _default(self) -> list[str]:
        return [TAKING] if self.is_action else list(self.by_question)

    def _step(self, step: code.Code, everywhere: bool) -> None:
        questions = self._about(step)
        if not isinstance(step, code.Let):
            self.touched.update(questions or self._default())
        for question in questions or (list(self.by_question) if everywhere else self._default()):
            plan = self.by_question[question]
            if self.open[question] & _slots_in(step):
                plan.each.append(step)
                if isinstance(step, code.Let):
                    self.open[question].add(step.slot)
            else:
                plan.before.append(step)
                if isinstance(step, code.Let) and questions:
                    self.known[question].add(step.slot)

    def _wanting(
        self, clause: ast.Node, given: code.Expression, fits: t.Type
    ) -> tuple[str, int] | None:
        """The first question, and its slot, that takes this sort of answer."""
        lets = _slots_in(given) & set().union(*self.known.values())
        for question, slots in self.candidates.items():
            if not lets <= self.known.get(question, set()):
                continue
            for slot in slots:
                if (
                    will_do(self.types[slot], fits)
                    and slot not in self.by_question[question].chosen
                ):
                    if set(self.open[question]) & _slots_in(given) - set(
                        slots[: slots.index(slot)]
                    ):
                        message = "this cannot depend on the very thing that it chooses"
                        self.scope.fail("circular", message, given.span, "use `prefer` for that")
                    self.touched.add(question)
                    return question, slot
        if given.type != t.UNKNOWN and not self.scope.checker.report.failed:
            message = f"{self.subject.name} does not ask for {fits.noun}"
            self.scope.fail("nothing-to-decide", message, clause.span, "take this line out")
        return None

    def _clause(self, clause: written.Clause) -> None:
        scope = self.scope
        match clause:
            case written.Stance():
                for question in self._default():
                    self.by_question[question].never = clause.kind == "never"
                    self.touched.add(question)
            case written.OnlyIf():
                self._step(self._filter(clause.condition), everywhere=False)
            case ast.Let():
                self._step(statements.let(scope, clause, settable=False), True)
            case written.Prefer():
                check = expressions.rankable if clause.extreme else expressions.condition
                score = check(scope, clause.score)
                for question in self._about(score) or self._default():
                    self.by_question[question].scores.append((score, clause.extreme != "lowest"))
                    self.touched.add(question)
            case written.Priority():
                priority = expressions.check(scope, clause.score, t.NUMBER, "a priority")
                if self.is_action and not self._about(priority):
                    self.by_question[TAKING].priority = priority
                else:
                    message = "a priority says which action to take first, not what to choose"
                    scope.fail("not-here", message, clause.span, "use `prefer`")
            case written.PreferNearest():
                self._prefer_nearest(clause)
            case written.HeadFor() | written.BackAway():
                heading = self._heading(clause)
                if found := self._wanting(clause, heading.goal, t.PLACE):
                    self.by_question[found[0]].headings.append(heading)
            case written.Choose():
                self._choose(clause)
            case _:
                assert_never(clause)

    def _prefer_nearest(self, clause: written.PreferNearest) -> None:
        if clause.origin:
            origin = expressions.check(self.scope, clause.origin, t.LOCATION)
        elif self.subject.parameters and will_do(self.types[0], t.LOCATION):
            origin = code.Local(clause.span, self.types[0], 0)
        else:
            advice = "write `prefer nearest to` something"
            origin = self.scope.fail("wrong-type", "nearest to what?", clause.span, advice)
        if found := self._wanting(clause, origin, t.LOCATION):
            self.by_question[found[0]].nearest = origin

    def _heading(self, clause: written.HeadFor | written.BackAway) -> whole.Heading:
        scope = self.scope
        if isinstance(clause, written.BackAway):
            return whole.Heading(expressions.check(scope, clause.threat, t.LOCATION), away=True)
        gap = clause.gap and expressions.check(scope, clause.gap, t.LENGTH)
        with scope.block():
            slot = scope.declare(clause.each, t.MODEL) if clause.each else None
            return whole.Heading(expressions.check(scope, clause.goal, t.LOCATION), gap, slot)

    def _choose(self, clause: written.Choose) -> None:
        slots = [slot for slots in self.candidates.values() for slot in slots]
        answer = expressions.value(
            self.scope, clause.answer, self.types[slots[0]] if slots else None
        )
        takes_model = answer.type == t.UNIT and all(self.types[slot] != t.UNIT for slot in slots)
        if found := self._wanting(clause, answer, t.MODEL if takes_model else answer.type):
            question, slot = found
            wanted = t.POINT if self.types[slot] == t.PLACE else self.types[slot]
            self.by_question[question].chosen[slot] = fit(self.scope, answer, wanted)


def _slots_in(part: object) -> set[int]:
    return {each.slot for each in code.walk(part) if isinstance(each, code.Local)}
