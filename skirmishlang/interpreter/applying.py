"""Closures that call built-ins. These are the hottest in the interpreter."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from skirmishlang.diagnostics import Fault
from skirmishlang.interpreter.closures import Frame, Run, nothing_there, spend
from skirmishlang.program import code

if TYPE_CHECKING:
    from skirmishlang.interpreter.battle import Battle

_SHORT_LIST = 32


def bound(battle: Battle, builtin: code.Builtin) -> Callable[..., Any]:
    return partial(builtin.run, battle) if builtin.takes_referee else builtin.run


def application(battle: Battle, node: code.Apply, arguments: list[Run]) -> Run:
    builtin, span = node.builtin, node.span
    function = bound(battle, builtin)
    for position, argument in enumerate(node.arguments):
        if argument.type.item and builtin.name != "count":
            arguments[position] = _weighed(battle, arguments[position], argument)
    strict = not builtin.takes_none

    def general(frame: Frame) -> Any:
        values = [argument(frame) for argument in arguments]
        if strict:
            for position, value in enumerate(values):
                if value is None:
                    raise nothing_there(node.arguments[position])
        battle.at = span
        try:
            return function(*values)
        except Fault as fault:
            raise fault.at(span) from None
        finally:
            if battle.board.work > battle.allowance:
                spend(battle, 0, span)

    searches = builtin.run.__module__.endswith(("moving", "spatial"))
    if builtin.effect == "acts" or not 1 <= len(arguments) <= 2:
        return general
    if len(arguments) == 1:
        (only,) = arguments

        def unary(frame: Frame) -> Any:
            a = only(frame)
            if a is None and strict:
                raise nothing_there(node.arguments[0])
            try:
                return function(a)
            except Fault as fault:
                raise fault.at(span) from None

        return general if searches else unary
    first, second = arguments

    def binary(frame: Frame) -> Any:
        a, b = first(frame), second(frame)
        if (a is None or b is None) and strict:
            raise nothing_there(node.arguments[a is not None])
        try:
            if battle.board.work > battle.allowance:
                battle.spend(0)
            return function(a, b)
        except Fault as fault:
            raise fault.at(span) from None

    return binary


def _weighed(battle: Battle, argument: Run, node: code.Expression) -> Run:
    """Going through a long list counts against the limits."""
    if isinstance(node, code.Apply) and "." in node.builtin.name:
        return argument  # a side's or unit's own list, which the board searches by its index
    nested = bool(node.type.item and node.type.item.item)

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
