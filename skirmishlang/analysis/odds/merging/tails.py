"""Finds the stretch that some lines end with, so that what follows it is worked out only once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skirmishlang.analysis.odds.merging.effects import ASKS, LUCK, assigned
from skirmishlang.analysis.odds.merging.stretches import Course, Tail
from skirmishlang.categories import Category
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.merging.compiler import MergingCompiler


def tail_of(
    compiler: MergingCompiler, lines: code.Block, live: Sequence[int], is_a_block: bool = False
) -> Tail | None:
    """`live` has the slots that are read afterwards. Lines that are a block may be a stretch."""
    own: set[Course] = set()  # These leave all that is live in the frame.
    called: set[code.Routine] = set()
    calls = [each.routine for each in code.walk(lines) if isinstance(each, code.Invoke)]

    def search(part: code.Block, is_a_block: bool) -> None:
        if not compiler.effects.of(part) & (LUCK | ASKS):
            return
        last, courses = part[-1], compiler.courses
        course = courses.get(compiler.block(part)) if is_a_block else None
        if course := course or courses.get(compiler.statement(last)) or courses.get(last):
            own.add(course)
        elif isinstance(last, code.If):
            search(last.then, True)
            search(last.otherwise, True)
        elif isinstance(last, code.Invoke) and last.routine.category != Category.ACTION:
            is_alone = calls.count(last.routine) == 1 and assigned(lines).isdisjoint(live)
            called.update([last.routine] * is_alone)

    def is_it(course: Course, deeper: int) -> bool:
        if deeper == 1:
            return compiler.merger.wholes.get(course) in called
        return deeper == 0 and course in own

    search(lines, is_a_block)
    return Tail(is_it, live if called else ()) if own or called else None
