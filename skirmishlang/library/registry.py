"""The table of built-ins, by name, each with its overloads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from skirmishlang.diagnostics import Fault
from skirmishlang.engine.showing import show
from skirmishlang.program import types
from skirmishlang.program.code import Builtin, Effect
from skirmishlang.values import Number

BUILTINS: dict[str, list[Builtin]] = {}
_F = TypeVar("_F", bound=Callable[..., Any])


def builtin(*signatures: str, effect: Effect = "none", none: bool = False) -> Callable[[_F], _F]:
    """Register a function as `name(a: Type, b: Type) -> Type`.

    `owner.name` is a field. A name that starts with `$` is one that only the checker uses. If
    the function's first parameter is `referee`, it is given the referee. With `none`, it is also
    called with values that are `none`; otherwise those are a fault.
    """

    def register(run: _F) -> _F:
        code = getattr(run, "__code__", None)
        takes_referee = code is not None and code.co_varnames[:1] == ("referee",)
        for signature in signatures:
            head, _, gives = signature.partition(" -> ")
            name, _, inside = head.removesuffix(")").partition("(")
            pairs = [part.partition(": ") for part in inside.split(", ") if part]
            parameters = tuple((label, _type(kind or label)) for label, _, kind in pairs)
            if "." in name:
                owner = name.partition(".")[0]
                parameters = ((owner, _type(owner)),)
            made = Builtin(name, parameters, _type(gives), effect, run, takes_referee, none)
            BUILTINS.setdefault(name, []).append(made)
        return run

    return register


def _type(text: str) -> types.Type:
    if text.startswith("List of "):
        return types.list_of(_type(text.removeprefix("List of ")))
    return {"": types.VOID, "T": types.ANY}.get(text) or types.NAMED[text.lower()]


def whole(number: Number, what: str) -> int:
    """A count of things, which cannot be a fraction or below nought."""
    if number < 0:
        raise Fault("bad-count", f"{what} cannot be {show(number)}", "use max(0, ...) to stop at 0")
    if not isinstance(number, int):
        advice = "say how to round it, with round_down(...) or round_up(...)"
        raise Fault("bad-count", f"{what} cannot be {show(number)}", advice)
    return number
