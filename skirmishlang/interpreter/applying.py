"""Closures that call built-ins. These are the hottest of all, so each common shape has its own."""

from __future__ import annotations

from collections.abc import Callable
from types import MethodType
from typing import TYPE_CHECKING, Any

from skirmishlang.diagnostics import Fault
from skirmishlang.interpreter.closures import Frame, Run, constant, nothing_there, spend
from skirmishlang.library.lists import weight
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle
    from skirmishlang.interpreter.compiler import Compiler

_SHORT_LIST = 32


def bound(battle: Battle, builtin: code.Builtin) -> Callable[..., Any]:
    return MethodType(builtin.run, battle) if builtin.takes_referee else builtin.run


def application(compiler: Compiler, node: code.Apply) -> Run:
    battle, builtin, span = compiler.battle, node.builtin, node.span
    function, strict = bound(battle, builtin), not builtin.takes_none
    nodes = [compiler.simplified(each) for each in node.arguments]
    runs = [compiler.expression(each) for each in nodes]
    if builtin.name == "$not":
        return _negation(runs[0])
    if builtin.name != "count":
        runs = [_weighed(battle, run, each) for run, each in zip(runs, nodes, strict=True)]
    first, second, third = [*runs, *[constant(None)] * 3][:3]
    i = (
        nodes[0].slot
        if nodes and isinstance(nodes[0], code.Local) and not nodes[0].type.item
        else -1
    )
    last = nodes[-1] if nodes else None
    fixed = last.value if isinstance(last, code.Constant) and not last.type.item else None
    # What acts or searches the board can be slow, and the events of an act name this line.
    watched = builtin.effect == "acts" or builtin.run.__module__.endswith(("moving", "spatial"))

    def checked(*values: Any) -> tuple[Any, ...]:
        for value, argument in zip(values, node.arguments, strict=True):
            if value is None and strict:
                raise nothing_there(argument)
        return values

    def of_a_name(frame: Frame) -> Any:
        a = frame[i]
        try:
            return function(a) if a is not None else function(*checked(a))
        except Fault as fault:
            raise fault.at(span) from None

    def of_one(frame: Frame) -> Any:
        a = first(frame)
        try:
            return function(a) if a is not None else function(*checked(a))
        except Fault as fault:
            raise fault.at(span) from None

    def of_two(frame: Frame) -> Any:
        a = first(frame)
        b = second(frame)
        try:
            return function(*checked(a, b)) if a is None or b is None else function(a, b)
        except Fault as fault:
            raise fault.at(span) from None

    def of_one_and_a_constant(frame: Frame) -> Any:
        a = first(frame)
        try:
            return function(a, fixed) if a is not None else function(*checked(a, fixed))
        except Fault as fault:
            raise fault.at(span) from None

    def of_one_watched(frame: Frame) -> Any:
        a = first(frame)
        if a is None:
            checked(a)
        try:
            battle.at = span
            if battle.board.work > battle.allowance:
                battle.spend(0)
            return function(a)
        except Fault as fault:
            raise fault.at(span) from None

    def of_two_watched(frame: Frame) -> Any:
        a = first(frame)
        b = second(frame)
        if a is None or b is None:
            checked(a, b)
        try:
            battle.at = span
            if battle.board.work > battle.allowance:
                battle.spend(0)
            return function(a, b)
        except Fault as fault:
            raise fault.at(span) from None

    def of_three(frame: Frame) -> Any:
        a = first(frame)
        b = second(frame)
        c = third(frame)
        if a is None or b is None or c is None:
            checked(a, b, c)
        try:
            battle.at = span
            if battle.board.work > battle.allowance:
                battle.spend(0)
            return function(a, b, c)
        except Fault as fault:
            raise fault.at(span) from None

    def of_any_number(frame: Frame) -> Any:
        values = checked(*[run(frame) for run in runs])
        try:
            battle.at = span
            battle.spend(0)
            return function(*values)
        except Fault as fault:
            raise fault.at(span) from None

    if len(runs) == 1:
        return of_one_watched if watched else of_one if i < 0 else of_a_name
    if len(runs) == 2:
        return of_two_watched if watched else of_two if fixed is None else of_one_and_a_constant
    return of_three if len(runs) == 3 else of_any_number


def _negation(test: Run) -> Run:
    return lambda frame: not test(frame)


def _weighed(battle: Battle, argument: Run, node: code.Expression) -> Run:
    """Going through a long list counts against the limits."""
    if not node.type.item or (isinstance(node, code.Apply) and "." in node.builtin.name):
        return argument  # a side's or unit's own list is searched by the board's index
    nested = bool(node.type.item.item)

    def weighed(frame: Frame) -> Any:
        items = argument(frame)
        if items and (nested or len(items) > _SHORT_LIST):
            spend(battle, weight(items, battle.limits.list_items) // 4, node.span)
        return items

    return weighed
