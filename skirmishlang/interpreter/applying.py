"""Closures that call built-ins. These are the hottest of all, so each common shape has its own."""

from __future__ import annotations

from collections.abc import Callable
from types import MethodType
from typing import TYPE_CHECKING, Any

from skirmishlang.diagnostics import Fault
from skirmishlang.interpreter.closures import Frame, Run, constant, nothing_there, spend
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
    # An argument that is only a name is read here, which saves a call.
    slots = [n.slot if isinstance(n, code.Local) and not n.type.item else -1 for n in nodes]
    first, second, third = [*runs, *[constant(None)] * 3][:3]
    i, j, k = [*slots, -1, -1, -1][:3]
    # What acts or searches the board can be slow, and the events of an act name this line.
    watched = builtin.effect == "acts" or builtin.run.__module__.endswith(("moving", "spatial"))

    def check(*values: Any) -> None:
        for value, argument in zip(values, node.arguments, strict=True):
            if value is None and strict:
                raise nothing_there(argument)

    def of_one(frame: Frame) -> Any:
        a = first(frame) if i < 0 else frame[i]
        if a is None:
            check(a)
        try:
            if watched:
                battle.at = span
                if battle.board.work > battle.allowance:
                    battle.spend(0)
            return function(a)
        except Fault as fault:
            raise fault.at(span) from None

    def of_two(frame: Frame) -> Any:
        a = first(frame) if i < 0 else frame[i]
        b = second(frame) if j < 0 else frame[j]
        if a is None or b is None:
            check(a, b)
        try:
            if watched:
                battle.at = span
                if battle.board.work > battle.allowance:
                    battle.spend(0)
            return function(a, b)
        except Fault as fault:
            raise fault.at(span) from None

    def of_three(frame: Frame) -> Any:
        a = first(frame) if i < 0 else frame[i]
        b = second(frame) if j < 0 else frame[j]
        c = third(frame) if k < 0 else frame[k]
        if a is None or b is None or c is None:
            check(a, b, c)
        try:
            battle.at = span
            if battle.board.work > battle.allowance:
                battle.spend(0)
            return function(a, b, c)
        except Fault as fault:
            raise fault.at(span) from None

    def of_any_number(frame: Frame) -> Any:
        values = [run(frame) for run in runs]
        check(*values)
        battle.at = span
        try:
            return function(*values)
        except Fault as fault:
            raise fault.at(span) from None

    return {1: of_one, 2: of_two, 3: of_three}.get(len(runs), of_any_number)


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


def weight(items: tuple[Any, ...], enough: int) -> int:
    """How many items a list holds, with those of the lists in it."""
    total = len(items)
    if items and type(items[0]) is tuple:
        for inner in items:
            if total > enough:
                break
            total += weight(inner, enough - total)
    return total
