"""Lines, triggers and expressions, each as a stretch of steps that follow one another."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from skirmishlang.analysis.odds.merging.effects import (
    ASKS,
    CARDS,
    CHANGES,
    LUCK,
    NOT_FOR_TRYING,
    PLACES,
    READS,
    assigned,
    children,
    free_in,
)
from skirmishlang.analysis.odds.merging.junctures import can_be_merged
from skirmishlang.analysis.odds.merging.liveness import Live
from skirmishlang.analysis.odds.merging.stretches import Juncture, Leg, Onward
from skirmishlang.analysis.odds.merging.tails import tail_of
from skirmishlang.analysis.odds.merging.uses import EVERYTHING, Uses, stages_of
from skirmishlang.engine.distributions import Distribution
from skirmishlang.interpreter import statements
from skirmishlang.interpreter.closures import Frame, Run
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.merging.compiler import MergingCompiler

Lines = tuple[code.Code, ...]


def leg_of(run: Run, after: Juncture, leaving: Juncture | None = None) -> Leg:
    return Leg(lambda frame, item: run(frame), after, leaving)


def stretch(
    compiler: MergingCompiler,
    start: Juncture,
    legs: Sequence[Leg],
    plain: Run,
    looks: Sequence[code.Expression] | None = None,
) -> Run:
    """With `looks`, it changes nothing, and these are all that it reads of the battle."""
    merger, situations, tried = (
        compiler.merger,
        compiler.merger.situations,
        compiler.junctures.tried,
    )
    course = [*([Onward(leg, None, n)] for n, leg in enumerate(legs, 1)), []].__getitem__
    if looks is None:

        def in_any_situation(frame: Frame) -> Any:
            return (
                merger.go_through(frame, start, course, 0) if merger.can_merge() else plain(frame)
            )

        compiler.courses[in_any_situation] = course
        return in_any_situation
    readings = [compiler.expression(each) for each in looks]

    def ends(frame: Frame) -> Distribution:
        bearings, situation = situations.bearings(), situations.now(merger.dealer.drawn)
        found = merger.ends(frame, start, course, 0, bearings)
        situations.go_to(situation, bearings, has_changed=False)
        return found

    def recalled(frame: Frame) -> Distribution:
        values = [frame[slot] for slot in start.slots]
        values += [tried(each, frame.copy()) for each in readings]
        return merger.recalled((start, *values), ends, frame)

    def run(frame: Frame) -> Any:
        if not merger.can_merge():
            return plain(frame)
        return merger.arrive(frame, merger.pick(lambda: recalled(frame)))

    return run


def looks_of(
    compiler: MergingCompiler, lines: Lines, ends: Sequence[tuple[Live, Uses]]
) -> list[code.Expression] | None:
    """What some code reads of the battle, if it changes nothing and that can be read beforehand."""
    effects, own = compiler.effects, assigned(lines)
    if effects.of(lines) & (CHANGES | ASKS | CARDS | PLACES):
        return None
    all_uses = [uses for live, given in ends for uses in (*live.values(), given)]
    if any(stage.reads for uses in all_uses for stage in stages_of(uses)):
        return None
    looks: list[code.Expression] = []
    waiting = list(lines)
    for node in waiting:
        if not (does := effects.of(node)) & READS:
            continue
        is_a_value = isinstance(node, code.Expression) and not isinstance(node, code.Effectful)
        if is_a_value and not does & NOT_FOR_TRYING and own.isdisjoint(free_in(node)):
            assert isinstance(node, code.Expression)
            looks.append(node)
        elif effects.beyond_its_parts(node) & READS:
            return None
        else:
            waiting += children(node)
    return looks


def expression(compiler: MergingCompiler, node: code.Expression, plain: Run) -> Run:
    liveness, junctures = compiler.liveness, compiler.junctures
    before, after, wanted = liveness.before[node], liveness.after[node], liveness.wanted[node]
    if not can_be_merged(before, after, {0: wanted}):
        return plain

    def given(frame: Frame) -> tuple[Any]:
        return (plain(frame),)

    legs = [leg_of(given, junctures.at(after, wanted))]
    legs[0].is_quiet = _is_quiet(compiler, (node,))
    looks = looks_of(compiler, (node,), [(after, wanted)])
    run = stretch(compiler, junctures.at(before), legs, given, looks)
    return lambda frame: run(frame)[0]


def block(compiler: MergingCompiler, lines: Lines) -> Run:
    """Ways are merged before and after each line that takes luck."""
    liveness, effects = compiler.liveness, compiler.effects
    ends = [liveness.after[lines[-1]], *(liveness.on_leaving[each][0] for each in lines)]
    if not can_be_merged(*ends):
        return statements.block(compiler, lines)
    if not can_be_merged(liveness.before[lines[0]]):
        first, rest = compiler.statement(lines[0]), compiler.block(lines[1:])
        return lambda frame: first(frame) or rest(frame)
    first_line = lines[0]
    is_one_roll = isinstance(first_line, code.Let) and not first_line.value.type.item
    if is_one_roll and compiler.throws_in(first_line) == 1 and not effects.of(lines[1:]) & LUCK:
        # Its few results are all different, so nothing would be gained by stopping after it.
        return _stretch_of(compiler, lines, 0, [(len(lines), statements.block(compiler, lines))])
    legs: list[tuple[int, Run]] = []  # Each has the number of the line after it.
    done = 0
    for is_quiet, group in groupby(lines, lambda line: _is_quiet(compiler, (line,))):
        run = tuple(group)
        lucky = [n for n, line in enumerate(run, 1) if effects.of(line) & LUCK]
        if lucky and is_quiet and len(run) < len(lines):
            quiet = _stretch_of(compiler, lines, done, _legs(compiler, run[: lucky[-1]], done))
            legs.append((done + lucky[-1], quiet))
            legs += _legs(compiler, run[lucky[-1] :], done + lucky[-1])
        else:
            legs += _legs(compiler, run, done)
        done += len(run)
    return _stretch_of(compiler, lines, 0, legs)


def _legs(compiler: MergingCompiler, lines: Lines, first: int) -> list[tuple[int, Run]]:
    legs, done = [], first
    for is_lucky, group in groupby(lines, lambda line: bool(compiler.effects.of(line) & LUCK)):
        for part in [(each,) for each in group] if is_lucky else [tuple(group)]:
            done += len(part)
            legs.append((done, statements.block(compiler, part)))
    return legs


def _stretch_of(
    compiler: MergingCompiler, lines: Lines, first: int, parts: list[tuple[int, Run]]
) -> Run:
    """Of some of a block's lines, in these parts."""
    liveness, junctures, last = compiler.liveness, compiler.junctures, parts[-1][0]
    own, later = lines[first:last], lines[last:]
    plain = statements.block(compiler, own)
    if not can_be_merged(liveness.before[own[0]], liveness.after[own[-1]]):
        return plain
    leaving = liveness.on_leaving[own[0]]
    on_leaving, legs, runs, begun = junctures.at(*leaving), [], [], first
    for end, run in parts:
        runs.append(run)
        if can_be_merged(live := liveness.after[lines[end - 1]]):
            ahead = junctures.ahead_of(later) if later and end == last else None
            legs.append(leg_of(_in_turn(runs), junctures.at(live, outlined=ahead), on_leaving))
            if not ahead and not _is_quiet(compiler, lines[begun:end]):
                legs[-1].tail = tail_of(compiler, lines[begun:end], tuple(live))
            legs[-1].is_quiet = _is_quiet(compiler, lines[begun:end])
            runs, begun = [], end
    looks = looks_of(compiler, own, [(liveness.after[own[-1]], EVERYTHING), leaving])
    return stretch(compiler, junctures.at(liveness.before[own[0]]), legs, plain, looks)


def _is_quiet(compiler: MergingCompiler, lines: Lines) -> bool:
    return not compiler.effects.of(lines) & (CHANGES | CARDS)


def _in_turn(runs: Sequence[Run]) -> Run:
    first, rest = runs[0], _in_turn(runs[1:]) if runs[1:] else None
    return (lambda frame: first(frame) or rest(frame)) if rest else first
