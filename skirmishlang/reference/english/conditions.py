"""A yes or no as a clause. A `not` is worked into the verbs, and never left in front."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skirmishlang.layers.rulebook import Entry
from skirmishlang.layers.table_rows import as_range
from skirmishlang.names import listed, with_article
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.reference.english import lists, phrasebook
from skirmishlang.reference.english.grammar import for_several, possessive, sounds_plural
from skirmishlang.reference.english.lexicon import predicate_in
from skirmishlang.reference.english.terms import said, unmarked
from skirmishlang.syntax import ast

if TYPE_CHECKING:
    from skirmishlang.reference.english.phrases import Phraser

_OPPOSITES = {"=": "!=", "<": ">=", ">": "<=", "is": "is not", "has": "has no", "and": "or"}
_OPPOSITES |= {"is in": "is not in", "crosses": "does not cross"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
_VERBS = {"=": "is", "!=": "is not", "<": "is under", "<=": "is at most"}
_VERBS |= {"has no": "does not have", ">": "is over", ">=": "is at least"}
_APART = {"<=": "is within {} of", "<": "is less than {} from", ">": "is more than {} from"}
_APART |= {">=": "is at least {} from", "=": "is exactly {} from", "!=": "is not exactly {} from"}
_HOW_MANY: dict[tuple[str, object], bool] = {(">", 0): True, (">=", 1): True, ("!=", 0): True}
_HOW_MANY |= {("=", 0): False, ("<=", 0): False, ("<", 1): False}


def is_a_test(phraser: Phraser, node: ast.Node) -> bool:
    match node:
        case ast.Binary():
            return node.operator in _OPPOSITES
        case ast.Query():
            return node.kind in ("any", "no")
        case ast.Member() | ast.Call():
            return phraser.type_of(node) == t.TRUTH
        case ast.Name():
            return phraser.type_of(node) == t.TRUTH and bool(phraser.built_in(node))
    return isinstance(node, ast.Not | ast.Offer)


def parts_of(node: ast.Node, holds: bool) -> tuple[str, list[tuple[ast.Node, bool]]]:
    """The word that joins a chain of conditions, and its links. One alone has no such word."""
    if isinstance(node, ast.Not):
        return parts_of(node.operand, not holds)
    if not (isinstance(node, ast.Binary) and node.operator in ("and", "or")):
        return "", [(node, holds)]
    word, links = node.operator if holds else _OPPOSITES[node.operator], []
    for side in (node.left, node.right):
        own, inner = parts_of(side, holds)
        links += inner if own in (word, "") else [(side, holds)]
    return word, links


def clause(phraser: Phraser, node: ast.Node, holds: bool = True) -> str:
    word, links = parts_of(node, holds)
    if not word:
        return _simple(phraser, *links[0])
    clauses = [link(phraser, *each, is_last=each is links[-1]) for each in links]
    subjects = ["", *map(phraser.subject_of, clauses)]
    clauses = [
        predicate_in(words, own) if own and own == before else words
        for words, before, own in zip(clauses, subjects, subjects[1:], strict=False)
    ]
    are_long = len(clauses) > 2 or any(" and " in it or " or " in it for it in clauses)
    return f"{',' * are_long} {word} ".join(clauses)


def link(phraser: Phraser, node: ast.Node, holds: bool, is_last: bool) -> str:
    """In brackets, if what follows could be taken for a part of it."""
    word, links = parts_of(node, holds)
    words = clause(phraser, node, holds)
    inner = getattr(links[0][0], "condition", None)
    runs_on = not is_last and inner is not None and (parts_of(inner, True)[0] or ", " in words)
    return f"({words})" if word or runs_on else words


def _simple(phraser: Phraser, node: ast.Node, holds: bool) -> str:
    match node:
        case ast.Binary() if node.operator in _OPPOSITES:
            sign = node.operator if holds else _OPPOSITES[node.operator]
            return _idiom(phraser, node, sign) or _comparison(phraser, node, sign)
        case ast.Query(kind="any" | "no"):
            return lists.some(phraser, node, (node.kind == "any") == holds)
        case ast.Offer():
            outcome = "takes it up" if holds else "declines"
            return (
                f"{actors(phraser, node)}, given the chance to {choices(phraser, node)}, {outcome}"
            )
        case ast.Member():
            return phraser.test(node.name, [node.owner], holds)
        case ast.Call(arguments=[ast.Call() as action]) if node.name.key == "allowed":
            rest = f" against {phraser.all_of(action.arguments[1:])}" * bool(action.arguments[1:])
            may, actor = "may" if holds else "may not", phraser.inner(action.arguments[0])
            return f"{actor} {may} carry out {_action(phraser, action.name)}{rest}"
        case ast.Call():
            return phraser.test(node.name, node.arguments, holds)
        case ast.Name(key="yes" | "no") if not phraser.meaning(node):
            return "always" if (node.key == "yes") == holds else "never"
        case ast.Name():
            return phraser.test(node, (), holds)
        case ast.Conditional():
            then, other = (clause(phraser, each, holds) for each in (node.then, node.otherwise))
            return f"({then}, if {clause(phraser, node.condition)}; otherwise {other})"
    return f"{phraser.inner(node)} is {'yes' if holds else 'no'}"


def _comparison(phraser: Phraser, node: ast.Binary, sign: str) -> str:
    left, verb = phraser.inner(node.left), _VERBS.get(sign, sign)
    right, is_a_roll = phraser.sort(node.right), isinstance(node.left, ast.Roll)
    kinds = t.NUMBER if is_a_roll else phraser.type_of(node.left), phraser.type_of(node.right)
    if sign.startswith("is") and kinds == (t.NUMBER, t.TARGET):
        verb = "scores" if sign == "is" else "fails to score"
    elif sign.endswith(" in") and kinds[1].item:
        verb = verb.removesuffix("in") + "one of"
    elif sign in ("is", "is not") and isinstance(run := as_range(node.right), ast.Between):
        right = phraser.value(run)
    if isinstance(node.right, ast.ListOf) and node.right.items and sign.endswith(" in"):
        verb, right = sign.removesuffix(" in"), phraser.all_of(node.right.items, "or")
    field = said(node.left.name.text) if isinstance(node.left, ast.Member) else ""
    if sounds_plural(field) and unmarked(left).endswith(field):
        verb = for_several(verb)
    return f"{left} {verb} {right}"


def _idiom(phraser: Phraser, node: ast.Binary, sign: str) -> str:
    left, right = node.left, node.right
    if isinstance(right, ast.Name) and right.key == "none" and sign in ("is", "is not", "=", "!="):
        return _exists(phraser, left, sign in ("is not", "!="))
    if sign in ("=", "!=") and is_a_test(phraser, left):
        return f"({clause(phraser, left)} exactly when {clause(phraser, right, sign == '=')})"
    if not isinstance(left, ast.Call):
        return ""
    name, meaning = phraser.built_in(left), phraser.meaning(left.name)
    figure = right.value if isinstance(right, ast.Literal) else None
    if name == phrasebook.COUNT and (sign, figure) in _HOW_MANY:
        return _any_at_all(phraser, left.arguments[0], _HOW_MANY[sign, figure])
    is_a_gap = isinstance(meaning, code.Builtin) and code.Trait.GAP in meaning.traits
    if (is_a_gap or name == phrasebook.STEPS) and sign in _APART:
        one, other = map(phraser.inner, left.arguments)
        if other.startswith("that ") and not one.startswith("that "):
            one, other = other, one  # The item of a list that is being asked about comes first.
        far = phraser.inner(right)
        far += "" if name != phrasebook.STEPS else " step" if far == "1" else " steps"
        return f"{one} {_APART[sign].format(far)} {other}"
    return ""


def _any_at_all(phraser: Phraser, items: ast.Node, are_some: bool) -> str:
    words = phraser.value(items)
    if isinstance(items, ast.Name) and phraser.variable(items):
        return f"{words} is {'not ' * are_some}empty"
    if isinstance(items, ast.Member):
        owner = phraser.inner(items.owner)
        if (rest := words.removeprefix(f"{possessive(owner)} ")) != words:
            return f"{owner} has {'any' if are_some else 'no'} {rest}"
    return f"there {'is at least one' if are_some else 'are none'} of {words}"


def _exists(phraser: Phraser, node: ast.Node, does: bool) -> str:
    if isinstance(node, ast.Member) and isinstance(entry := phraser.meaning(node.name), Entry):
        article = with_article(entry.name.text or "?").partition(" ")[0] if does else "no"
        return f"{phraser.inner(node.owner)} has {article} {phraser.rule(entry)}"
    return f"{phraser.inner(node)} {'exists' if does else 'does not exist'}"


def _action(phraser: Phraser, name: ast.Name) -> str:
    meaning = phraser.meaning(name)
    return phraser.rule(meaning) if isinstance(meaning, Entry) else said(name.text)


def actors(phraser: Phraser, offer: ast.Offer) -> str:
    who = phraser.value(offer.actors)
    who = phraser.inner(offer.actors) if "," in who or " which " in who else who
    return f"{offer.spread or ''} {who}".strip()


def choices(phraser: Phraser, offer: ast.Offer) -> str:
    """`take the action shoot`, as house rules have added to the choice or taken from it."""
    found = [each for name in offer.actions if isinstance(each := phraser.meaning(name), Entry)]
    for entry in found:
        for name in entry.companions:
            others = phraser.checker.book.find(name.key, name.span.source, (entry.category,))
            found += [each for each in others[:1] if each not in found]
    names = [phraser.rule(each) for each in found if not each.removed]
    if len(names) == 1:
        return f"take the action {names[0]}"
    return f"take one action: {listed(names, 'or', most=60)}" if names else "take no action"
