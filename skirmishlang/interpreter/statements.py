"""The closure for each kind of statement."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final, assert_never

from skirmishlang.board.pieces import Kind
from skirmishlang.builtins.lists import weight
from skirmishlang.builtins.registry import whole
from skirmishlang.diagnostics import Fault, error
from skirmishlang.engine.display import show
from skirmishlang.engine.events import Changed, Said
from skirmishlang.interpreter.closures import (
    CANCELLED,
    STOPPED,
    Frame,
    Run,
    constant,
    nothing_there,
    steps_in,
    tuned,
)
from skirmishlang.interpreter.expressions import present
from skirmishlang.interpreter.telling import change_teller
from skirmishlang.names import listed
from skirmishlang.program import code
from skirmishlang.program import types as t

if TYPE_CHECKING:
    from skirmishlang.interpreter.compiler import Compiler

_MOST_KEYS: Final = 500  # A table remembers the rows of so many.


def block(compiler: Compiler, body: Sequence[code.Code]) -> Run:
    runs = [tuned(compiler.statement(line)) for line in body]
    if len(runs) <= 1:
        return runs[0] if runs else constant(None)
    if len(runs) == 2:
        first, second = runs
        return lambda frame: first(frame) or second(frame)

    def run(frame: Frame) -> Any:
        for line in runs:
            leaving = line(frame)
            if leaving is not None:
                return leaving
        return None

    return run


def closure(compiler: Compiler, node: code.Code) -> Run:
    if isinstance(node, code.Expression):
        return _for_its_effect(compiler, node)
    assert isinstance(node, code.Statement)
    match node:
        case code.Let():
            slot, value = node.slot, compiler.expression(node.value)

            def let(frame: Frame) -> None:
                frame[slot] = value(frame)

            return let
        case code.Write():
            return _write(compiler, node)
        case code.If():
            test, then = compiler.expression(node.condition), compiler.block(node.then)
            if not node.otherwise:
                return lambda frame: then(frame) if test(frame) else None
            otherwise = compiler.block(node.otherwise)
            return lambda frame: then(frame) if test(frame) else otherwise(frame)
        case code.ForEach() | code.Repeat() | code.While():
            return _loop(compiler, node)
        case code.Give():
            given = node.value and compiler.expression(node.value)
            return (lambda frame: (given(frame),)) if given else constant(STOPPED)
        case code.Cancel():
            return constant(CANCELLED)
        case code.Require():
            holds, refused = compiler.expression(node.condition), (node,)
            return lambda frame: None if holds(frame) else refused
        case code.Say():
            return _say(compiler, node)
        case code.Lookup():
            return _lookup(compiler, node)
    assert_never(node)


def _for_its_effect(compiler: Compiler, node: code.Expression) -> Run:
    call = compiler.expression(node)
    if node.type == t.VOID:
        return call

    def for_its_effect(frame: Frame) -> None:
        call(frame)

    return for_its_effect


def _write(compiler: Compiler, node: code.Write) -> Run:
    host, slot = compiler.host, node.field.slot
    whose = node.owner
    owner, value = compiler.expression(whose) if whose else None, compiler.expression(node.value)
    watcher = host.watcher_of(node.field)
    is_big = node.field.type.item or node.field.type == t.TEXT
    tell = change_teller(compiler, node.field.told) if node.field.told else None

    def write(frame: Frame) -> None:
        piece: Any = None if owner is None else owner(frame)
        if piece is None and whose is not None:
            raise nothing_there(whose)
        new = value(frame)
        if (piece or host.state).fields[slot] != new:
            if is_big and new:  # it all goes into the log
                host.meter.spend_at(weight(new, host.limits.list_items), node.span)
            if watcher:
                watcher(piece, node.field, new)
            host.note_change()
            host.emit(Changed(piece, slot, new), node.span)
            if tell is not None and host.narrates:
                tell(piece)

    return write


def _say(compiler: Compiler, node: code.Say) -> Run:
    host, text = compiler.host, compiler.expression(node.text)

    def say(frame: Frame) -> None:
        if host.narrates:
            said = text(frame)
            host.emit(Said(said), node.span)

    return say


def _loop(compiler: Compiler, node: code.ForEach | code.Repeat | code.While) -> Run:
    meter, span = compiler.host.meter, node.span
    body, cost = compiler.block(node.body), steps_in(node)
    rounds: Callable[[Frame], Any]
    slot = node.slot if isinstance(node, code.ForEach) else None
    if isinstance(node, code.ForEach):
        rounds = present(compiler, node.items)
    elif isinstance(node, code.Repeat):
        times = present(compiler, node.times)

        def rounds(frame: Frame) -> range:
            try:
                return range(whole(times(frame), "the number of times"))
            except Fault as fault:
                raise fault.at(node.times.span) from None
    else:
        test = compiler.expression(node.condition)

        def rounds(frame: Frame) -> Any:
            return iter(lambda: bool(test(frame)), False)

    each_round = compiler.host.looping(node, rounds)

    def loop(frame: Frame) -> Any:
        for item in each_round(frame):
            meter.steps += cost
            if meter.steps > meter.allowance:
                meter.spend_at(0, span)
            if slot is not None:
                frame[slot] = item
            leaving = body(frame)
            if leaving is not None:
                return leaving
        return None

    return loop


def _lookup(compiler: Compiler, node: code.Lookup) -> Run:
    row_of = compiler.row_finder(node)
    column_of = finder(compiler, node, node.columns, "column")
    cells = [[block(compiler, cell) for cell in row] for row in node.cells]
    if not node.columns:
        return lambda frame: cells[row_of(frame[0])][0](frame)
    return lambda frame: cells[row_of(frame[0])][column_of(frame[1])](frame)


def finder(
    compiler: Compiler, table: code.Lookup, keys: Sequence[code.Key], what: str
) -> Callable[[Any], int]:
    values = [key.value and compiler.expression(key.value) for key in keys]
    fallback = next((n for n, key in enumerate(keys) if not key.value and key.low is None), None)

    known: dict[Any, int] = {}

    def recall(wanted: Any) -> int:
        number = known.get(wanted)
        if number is None:
            number = find(wanted)
            if len(known) < _MOST_KEYS:
                known[wanted] = number
        return number

    def find(wanted: Any) -> int:
        # A profile that has no row of its own uses that of the profile that it is like.
        for each in (wanted, *wanted.lineage) if isinstance(wanted, Kind) else (wanted,):
            for number, (key, value) in enumerate(zip(keys, values, strict=True)):
                if value([]) == each if value else key.covers(each):
                    return number
        if fallback is not None:
            return fallback
        message = f"the table {table.table} has no {what} for {show(wanted, compiler.host.state)}"
        advice = f"its {what}s are {listed(key.span.text for key in keys)}; add one, or `otherwise`"
        raise error("table-hole", message, keys[0].span, advice)

    is_fixed = all(key.value is None or compiler.is_fixed(key.value) for key in keys)
    return recall if is_fixed and compiler.remembers else find
