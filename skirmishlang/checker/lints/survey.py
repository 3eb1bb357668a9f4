"""What all the lints need to know of a checked program: its code, and which of that can be run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, TypeVar

from attrs import fields, has

from skirmishlang.board.pieces import Kind
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import Entry
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CampaignName, CoreRule, Occasion
from skirmishlang.syntax import ast

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker

_N = TypeVar("_N", bound=code.Code)
# Python knows these, but only rules call them. The engine itself may call any other of the core's.
_LEFT_TO_THE_RULES = (
    CoreRule.WOUND,
    CoreRule.REMOVE,
    CoreRule.LOSE,
    CoreRule.CAN_SEE,
    CoreRule.IN_COVER,
)
_HOLD_NO_CODE = (Span, t.Type, Kind, code.Builtin, code.Field, code.Constant)


class CodeSurvey:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.program = checker, checker.program
        self._named = set(checker.routines.values())
        self._named |= {each.modified for each in checker.fields.values() if each.modified}
        self._code: dict[code.Routine, list[code.Code]] = {}

    def warn(self, name: str, message: str, span: Span, advice: str) -> None:
        """Shipped rules are not the writer's to mend."""
        if not span.source.is_shipped:
            self.checker.report.warn(name, message, span, advice)

    def is_for_others(self, span: Span) -> bool:
        """A library may leave it to the files that use it to set, read or call something."""
        checker, layer = self.checker, self.checker.book.layer_of(span.source)
        # So may a campaign to its scenarios. It is judged with them all, when it is checked itself.
        is_in_passing = layer is not checker.top and not checker.awaits_forces
        return layer.kind == "library" or (layer.kind == "campaign" and is_in_passing)

    def code_of(self, routine: code.Routine) -> list[code.Code]:
        """All that is written for a routine, with its modifiers and triggers."""
        if routine not in self._code:
            tests = routine.parameters, routine.guard, routine.modifiers
            parts = *tests, routine.told, routine.body, routine.before, routine.after
            self._code[routine] = list(self._code_in(parts))
        return self._code[routine]

    def _code_in(self, holder: object) -> Iterator[code.Code]:
        """It goes into formulas and older versions, but not into anything that has a name."""
        waiting = [holder]
        while waiting:
            item = waiting.pop()
            if isinstance(item, code.Code):
                yield item
            if isinstance(item, code.Read):
                waiting.append(item.field.general)
            if isinstance(item, tuple | list):
                waiting += item
            elif isinstance(item, dict):
                waiting += item.values()
            elif isinstance(item, code.Routine):
                if item not in self._named and item not in self._code:
                    self._code[item] = []  # An older version may call itself.
                    self._code[item] = list(self._code_in((item.guard, item.body)))
                yield from () if item in self._named else self._code[item]
            else:
                sort: type = type(item)
                waiting += [getattr(item, name) for name in _parts_of(sort)]

    @cached_property
    def layout(self) -> list[code.Code]:
        """What is worked out once, when the table is laid out."""
        program, scenario = self.program, self.program.scenario
        defaults = [field.initial for field in self.checker.fields.values()]
        pieces = scenario and (scenario.features, scenario.armies, scenario.forces)
        board = scenario and (scenario.size, scenario.grid)
        return list(
            self._code_in((defaults, program.templates, program.changed_dice, pieces, board))
        )

    @cached_property
    def outside_the_rules(self) -> list[code.Code]:
        """Orders and expectations, the words for states, and how long the battle lasts."""
        program, scenario = self.program, self.program.scenario
        script = scenario and (scenario.turns, scenario.every_turn, scenario.expectations)
        words = [field.told for field in self.checker.fields.values()]
        return list(self._code_in((program.lasts, script, words)))

    @cached_property
    def tactics(self) -> dict[code.Routine, list[code.Code]]:
        found: dict[code.Routine, list[code.Code]] = {}
        for bot in self.program.tactics.values():
            for (subject, _), plans in bot.items():
                found.setdefault(subject, []).extend(self._code_in(plans))
        return found

    @cached_property
    def everything(self) -> list[code.Code]:
        return self._with_the_rest(self.routines)

    def _with_the_rest(self, named: Iterable[code.Routine]) -> list[code.Code]:
        routines = (node for each in named for node in self.code_of(each))
        stages = [
            *self._code_in((self.program.setup, self.program.turn)),
            *self.stages_of(*Occasion),
        ]
        tactics = (node for each in self.tactics.values() for node in each)
        rest = (*stages, *tactics, *self.layout, *self.outside_the_rules)
        return list(dict.fromkeys((*routines, *rest)))

    @cached_property
    def routines(self) -> list[code.Routine]:
        modified = (each.modified for each in self.checker.fields.values() if each.modified)
        return [each for each in (*self.checker.routines.values(), *modified) if not each.removed]

    def all_of(self, sort: type[_N]) -> list[_N]:
        return [each for each in self.everything if isinstance(each, sort)]

    @cached_property
    def kinds_in_use(self) -> list[Kind]:
        """Rules may hand gear out, or read its fields. To test for it is not to use it."""
        tests = (each for each in self.all_of(code.Apply) if each.type == t.TRUTH)
        tested = {argument for each in tests for argument in each.arguments}
        constants = (each.value for each in self.all_of(code.Constant) if each not in tested)
        return [each for each in constants if isinstance(each, Kind)]

    def own(self, sort: type[_N]) -> list[_N]:
        """Those that stand in the writer's own files."""
        return [each for each in self._own if isinstance(each, sort)]

    def own_in_battle(self, sort: type[_N]) -> list[_N]:
        """The same, less what is run only between a campaign's battles."""
        apart = set(self.run_by_all(self.run_between_battles - self.run_in_battle))
        return [each for each in self.own(sort) if each not in apart]

    @cached_property
    def _own(self) -> list[code.Code]:
        # Most battles are a short scenario over long shipped rules, which need not be gone through.
        amended = (
            routine
            for entry, routine in self.checker.routines.items()
            if not (routine.removed or all(map(_is_shipped, _lines_of(entry))))
        )
        modified = (each.modified for each in self.checker.fields.values() if each.modified)
        return [
            node for node in self._with_the_rest((*amended, *modified)) if not _is_shipped(node)
        ]

    def _reached(
        self, nodes: Iterable[code.Code], first: Iterable[code.Routine] = ()
    ) -> set[code.Routine]:
        waiting, seen = [*first, *_named_in(nodes)], set()
        while waiting:
            if (routine := waiting.pop()) not in seen and not routine.removed:
                seen.add(routine)
                if routine in self._named:
                    waiting += _named_in((*self.code_of(routine), *self.tactics.get(routine, ())))
        return seen

    def run_by(self, nodes: Iterable[code.Code]) -> list[code.Code]:
        """These, and all that they can set going, triggers included."""
        given = list(nodes)
        return given + [node for each in self._reached(given) for node in self.code_of(each)]

    def run_by_all(self, routines: set[code.Routine]) -> list[code.Code]:
        return [node for each in self.routines if each in routines for node in self.code_of(each)]

    def stages_of(self, *occasions: Occasion) -> list[code.Code]:
        campaign = self.program.campaign
        return list(self._code_in([campaign.stages[it] for it in occasions] if campaign else ()))

    @cached_property
    def run_in_play(self) -> set[code.Routine]:
        return self.run_in_battle | self.run_between_battles

    @cached_property
    def run_between_battles(self) -> set[code.Routine]:
        campaign = self.program.campaign
        return self._reached(
            self.stages_of(*Occasion), campaign.routines.values() if campaign else ()
        )

    @cached_property
    def run_on_coming_and_going(self) -> set[code.Routine]:
        campaign, names = self.program.campaign, (CampaignName.JOIN, CampaignName.RETIRE)
        return self._reached((), [campaign.routines[each] for each in names] if campaign else ())

    @cached_property
    def run_in_battle(self) -> set[code.Routine]:
        program = self.program
        core = (r for name, r in program.core_routines.items() if name not in _LEFT_TO_THE_RULES)
        stages = self._code_in((program.setup, program.turn))
        first = (*core, *program.all_of(Category.VICTORY))
        return self._reached((*stages, *self.outside_the_rules), first)

    @cached_property
    def run_beforehand(self) -> set[code.Routine]:
        return self._reached(self.layout, self.program.all_of(Category.CHECK))


@cache
def _parts_of(sort: type) -> tuple[str, ...]:
    if not has(sort) or issubclass(sort, _HOLD_NO_CODE):
        return ()
    return tuple(each.name for each in fields(sort) if each.name not in ("span", "type"))


def _lines_of(entry: Entry) -> list[ast.Node]:
    added = (each.versions[0] for each in (*entry.modifiers, *entry.triggers))
    return [*entry.versions, *entry.restrictions, *added]


def _is_shipped(line: ast.Node | code.Code) -> bool:
    return line.span.source.is_shipped


def _named_in(nodes: Iterable[code.Code]) -> Iterator[code.Routine]:
    for node in nodes:
        if isinstance(node, code.Invoke):
            yield node.routine
        elif isinstance(node, code.Allowed):
            yield node.action
        elif isinstance(node, code.Offer):
            yield from node.actions
        elif isinstance(node, whole.PlayPhase):
            yield node.phase


def constant_of(formula: whole.Formula | None) -> code.Constant | None:
    """Its value, if that is written as it stands."""
    line = formula.body[0] if formula and formula.body else None
    value = line.value if isinstance(line, code.Give) else None
    return value if isinstance(value, code.Constant) else None
