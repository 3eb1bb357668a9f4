"""Lists, and the questions that are asked of them, with `where` as a relative clause."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from skirmishlang.program import types as t
from skirmishlang.reference.english import conditions
from skirmishlang.reference.english.grammar import for_several, possessive
from skirmishlang.reference.english.lexicon import is_a_thing, noun_of, predicate_in
from skirmishlang.reference.english.terms import LOOSE, SUM, Words, unmarked
from skirmishlang.syntax import ast

if TYPE_CHECKING:
    from skirmishlang.reference.english.phrases import Phraser


FOR_WHICH = "for which"


def phrase(
    phraser: Phraser, node: ast.Query | ast.Each | ast.ListOf | ast.Index | ast.AllOf
) -> Words:
    match node:
        case ast.ListOf(items=[ast.Node() as only]):
            return phraser.phrase(only)
        case ast.ListOf():
            return (
                Words(phraser.all_of(node.items), LOOSE) if node.items else Words("an empty list")
            )
        case ast.Index():
            return Words(f"number {phraser.count(node.index)} of {phraser.inner(node.owner)}", SUM)
        case ast.AllOf():
            return Words(f"each of {phraser.inner(node.items)}")
    items = phraser.inner(node.items)
    with phraser.block():
        item = declare_item(phraser, node.variable, node.items, "that")
        those = _those(phraser, items, node, item)
        if isinstance(node, ast.Each):
            return Words(f"{phraser.inner(node.result)} for {each_of(item, those)}", LOOSE)
        return Words(_ranked(phraser, node, those, item), LOOSE)


def declare_item(phraser: Phraser, variable: ast.Name, items: ast.Node, article: str) -> str:
    are_enemies = isinstance(items, ast.Member) and items.name.key == "enemies"
    return phraser.declare(variable.text, phraser.item_of(items), article, "enemy" * are_enemies)


def each_of(item: str, those: str, how_many: str = "each") -> str:
    """The item is named, unless the list's own name makes plain what it is called."""
    noun = noun_of(item)
    plural = re.sub("y$", "ie", noun) + "s"
    if unmarked(those) == f"the {plural}":
        return f"{how_many} {noun}"
    head = re.split(" that | whose | for which | [(]", unmarked(those))[0]
    is_plain = head.endswith(f" {plural}") or head.startswith(f"the {plural} ")
    return f"{how_many} of {those}" if is_plain else f"{how_many} {noun} among {those}"


def _those(phraser: Phraser, items: str, node: ast.Query | ast.Each, item: str) -> str:
    """`that model` can only be the item, but any other name for it must be brought in."""
    clause = relative(phraser, node.condition, item) if node.condition else ""
    is_named_later = isinstance(node, ast.Query) and (item in clause or node.ranking)
    aside = f"(each in turn being {item})" if is_named_later and noun_of(item) == item else ""
    if clause and isinstance(node.items, ast.Name) and phraser.variable(node.items):
        items = f"those of {items}"
    return " ".join(filter(None, (items, aside, clause)))


def relative(phraser: Phraser, condition: ast.Node, item: str) -> str:
    """`that are pinned and whose wounds are 1`, of several."""
    word, links = conditions.parts_of(condition, True)
    found: list[tuple[str, str]] = []
    for each in links:
        clause = conditions.link(phraser, *each, is_last=each is links[-1])
        if verb := predicate_in(clause, item):
            found.append(("that", for_several(verb)))
        elif clause.startswith(f"{possessive(item)} "):
            found.append(("whose", clause.removeprefix(f"{possessive(item)} ")))
        else:
            found.append((FOR_WHICH, clause))
    leads = ["", *(lead for lead, _ in found)]
    parts = (
        words if lead == before != "whose" else f"{lead} {words}"
        for before, (lead, words) in zip(leads, found, strict=False)
    )
    return f" {word} ".join(parts).replace(f"{FOR_WHICH} for ", f"{FOR_WHICH}, for ")


def _ranked(phraser: Phraser, node: ast.Query, those: str, item: str) -> str:
    if not node.ranking:
        return those if node.kind == "every" else f"the first of {those}"
    extreme, score = node.ranking.extreme, node.ranking.score
    if phraser.type_of(score) == t.TRUTH:
        first = f"those where {phraser.condition(score, extreme == 'highest')}"
        if node.ranking.kind == "by":
            return f"{those}, starting with {first}"
        how_many = "the first" if node.kind == "the" else "all"
        return f"{how_many} of {those}, but only {first} if there are any"
    measure = phraser.value(score)
    measure = measure.removeprefix(f"{possessive(item)} ").removeprefix("the ")
    if node.kind == "the":
        return f"whichever of {those} has the {extreme} {measure}"
    if node.ranking.kind == "tied for":
        return f"all of {those} that share the {extreme} {measure}"
    return f"{those}, in order from the {extreme} {measure}"


def some(phraser: Phraser, node: ast.Query, does: bool) -> str:
    """`any` or `no`."""
    assert node.condition
    items = phraser.inner(node.items)
    with phraser.block():
        item = declare_item(phraser, node.variable, node.items, "that")
        # That none is not so is better said as that all are.
        is_of_all = not does and isinstance(node.condition, ast.Not)
        word, links = conditions.parts_of(node.condition, not is_of_all)
        clauses = [conditions.link(phraser, *each, is_last=each is links[-1]) for each in links]
        verbs = [predicate_in(each, item) for each in clauses]
        how_many = "at least one" if does else "every one" if is_of_all else "none"
        if all(verbs) and is_a_thing(phraser.item_of(node.items)):
            both = "both " * (word == "and" and how_many == "none" and len(verbs) == 2)
            return f"{how_many} of {items} {both}{f' {word} '.join(verbs)}"
        if how_many == "none":
            lead = f"there is no {noun_of(item)} among {items} {FOR_WHICH}"
        else:
            lead = f"for {each_of(item, items, 'at least one' if does else 'each')},"
        return f"{lead} {f' {word} '.join(clauses)}"
