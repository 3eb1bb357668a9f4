"""Tries a line against the grammar, and settles which of its words are keywords."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from skirmishlang.syntax.scanner import Token
from skirmishlang.syntax.tables import END, tables

# The parser's states, newest first. Being a linked list, it can be tried and thrown away for free.
Stack: TypeAlias = "tuple[int, Stack] | None"

# Going back to read a keyword as a name could take for ever on a hostile line.
_MOST_SECOND_THOUGHTS = 64


class Stuck(NamedTuple):
    """The furthest that any reading of a line got, and what could have come next."""

    position: int
    stacks: list[Stack]


def advance(stack: Stack, terminal: str) -> Stack:
    """The stack after `terminal`, or none if it cannot come next."""
    actions, productions, starts, _ = tables()
    while stack is not None:
        action = actions[stack[0]].get(terminal)
        if action is None:
            return None
        if action >= 0:
            return action, stack
        origin, length = productions[~action][:2]
        for _step in range(length):
            stack = stack[1]  # type: ignore[index]
        assert stack is not None
        stack = actions[stack[0]][origin], stack
        if terminal == END and any(stack[0] == last for _first, last in starts.values()):
            return stack
    return None


def expected(stacks: Sequence[Stack]) -> set[str]:
    """Every terminal that can come next."""
    actions = tables().actions
    return {
        terminal
        for stack in stacks
        if stack is not None
        for terminal in actions[stack[0]]
        if terminal.isupper() and advance(stack, terminal)
    }


def recognise(stack: Stack, tokens: Sequence[Token], closer: str) -> list[str] | Stuck:
    """The terminal for each token and then `closer`, preferring keywords to names."""
    spellings = tables().spellings
    terminals: list[str] = []
    second_thoughts: list[tuple[int, Stack]] = []
    stuck = Stuck(-1, [])
    retries = 0
    as_name = False
    while len(terminals) <= len(tokens):
        position = len(terminals)
        token = tokens[position] if position < len(tokens) else None
        if token is None:
            terminal = closer
        elif token.kind == "WORD":
            terminal = "NAME" if as_name else spellings.get(token.value, "NAME")
            if terminal != "NAME":
                second_thoughts.append((position, stack))
        else:
            terminal = spellings.get(token.value, "_DASH") if token.kind == "SIGN" else token.kind
        after = advance(stack, terminal)
        as_name = after is None
        if after is not None:
            stack = after
            terminals.append(terminal)
            continue
        if position > stuck.position:
            stuck = Stuck(position, [])
        if position == stuck.position:
            stuck.stacks.append(stack)
        if not second_thoughts or retries > _MOST_SECOND_THOUGHTS:
            return stuck
        back_to, stack = second_thoughts.pop()
        retries += back_to < position
        del terminals[back_to:]
    return terminals
