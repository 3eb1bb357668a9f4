"""Code that the checker never makes, which lets the usual closures do something more."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from attrs import evolve

from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.code import Notation, Trait

_Node = TypeVar("_Node", bound=code.Code)


def altered(node: _Node, **parts: Any) -> _Node:
    """A copy of a node, with some other parts."""
    original: Any = node
    copy: _Node = evolve(original, **parts)
    return copy


def on_names(node: code.Apply) -> code.Apply:
    """The same call, of a frame that holds its arguments."""
    names = [code.Local(each.span, each.type, slot) for slot, each in enumerate(node.arguments)]
    return altered(node, arguments=tuple(names))


def applying(
    function: Callable[..., Any], like: code.Expression, *arguments: code.Expression
) -> code.Apply:
    """A call of a function, with the place and the type of an expression."""
    parameters = tuple(("", t.ANY) for _ in arguments)
    traits = Trait.QUICK | Trait.FACE_DOWN
    builtin = code.Builtin(
        "", parameters, like.type, Notation.SIGN, "reads", traits, "", "", function, False, True
    )
    return code.Apply(like.span, like.type, builtin, arguments)


def passed_through(node: code.Expression, function: Callable[[Any], Any]) -> code.Expression:
    """The same value, after a function has had it. It may still be none."""
    return code.Conditional(node.span, node.type, _yes(node), applying(function, node, node), node)


def _yes(like: code.Expression) -> code.Expression:
    return applying(lambda: True, code.Constant(like.span, t.TRUTH, True))
