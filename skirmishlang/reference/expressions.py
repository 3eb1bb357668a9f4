"""An expression as plain text, for those who have no use for its terms."""

from __future__ import annotations

from skirmishlang.limits import deep_stack
from skirmishlang.reference.english.phrases import Phraser
from skirmishlang.reference.english.terms import unmarked
from skirmishlang.reference.values import Reckoner
from skirmishlang.syntax import ast


def value_words(reckoner: Reckoner, node: ast.Node) -> str:
    with deep_stack():
        return unmarked(
            Phraser(reckoner).value(node.expression if isinstance(node, ast.Do) else node)
        )
