"""An expression as a player would say it: `not unit.fleeing` is "the unit is not fleeing"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import FIELDS, PROFILES, Entry
from skirmishlang.names import listed, with_article
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.reference.english import conditions, lists, phrasebook
from skirmishlang.reference.english.grammar import (
    possessive,
    predicate,
    sounds_plural,
    takes_an_object,
)
from skirmishlang.reference.english.lexicon import Lexicon, is_a_thing, noun_of
from skirmishlang.reference.english.terms import (
    LOOSE,
    PRODUCT,
    SUM,
    TIGHT,
    Words,
    said,
    term,
    unmarked,
)
from skirmishlang.reference.values import UNKNOWN
from skirmishlang.reference.wording import filled_in
from skirmishlang.syntax import ast

_SIGNS = {"+": ("+", SUM), "-": ("−", SUM), "*": ("×", PRODUCT), "/": ("÷", PRODUCT)}
_SIGNS["of"] = "of", PRODUCT
_PLACE = re.compile(r"\{(\d)(:[sno])?\}")
_TRAILS_OFF = re.compile(r", | that | where | when ")
_SHORT = 3  # words
_COMMON_NOUNS = (Category.VALUE, Category.DECK, Category.SETTING, Category.DIE)
_AMOUNTS = (t.NUMBER, t.LENGTH, t.TARGET, t.DICE, t.LENGTH_DICE)
_SHAPES = (ast.Rectangle, ast.Circle, ast.Polygon, ast.LineShape, ast.CellsShape, ast.SidesShape)


class Phraser(Lexicon):
    def value(self, node: ast.Node) -> str:
        return self.phrase(node).words

    def condition(self, node: ast.Node, holds: bool = True) -> str:
        return conditions.clause(self, node, holds)

    def inner(self, node: ast.Node) -> str:
        """With more of the sentence to follow it."""
        return self.phrase(node).held(SUM)

    def text(self, quoted: ast.Name) -> str:
        return said(filled_in(self.reckoner, [quoted], lambda it: unmarked(self.value(it))), 1000)

    def count(self, node: ast.Node) -> str:
        """Before the thing that it counts."""
        return _as_a_count(self.phrase(node))

    def phrase(self, node: ast.Node) -> Words:
        if conditions.is_a_test(self, node):
            return Words(f"whether {self.condition(node)}", LOOSE)
        match node:
            case ast.Name():
                return self._name(node)
            case ast.Member():
                return self.applied(node.name, [node.owner], is_a_field=True)
            case ast.Call():
                return self._bounded(node) or self.applied(node.name, node.arguments)
            case ast.Binary():
                return self._arithmetic(node)
            case ast.Query() | ast.Each() | ast.ListOf() | ast.Index() | ast.AllOf():
                return lists.phrase(self, node)
            case ast.Conditional():
                then, test = self.inner(node.then), self.condition(node.condition)
                return Words(f"{then} if {test}, otherwise {self.value(node.otherwise)}", LOOSE)
            case ast.Ask():
                what = f"the {said(node.name.text)} that" if node.name else "whichever"
                options = self.value(node.options)
                return Words(f"{what} {self.inner(node.side)} chooses from {options}", LOOSE)
            case ast.Roll(dice=ast.Literal()):
                return Words(f"a {self.value(node.dice)} roll")
            case ast.Roll():
                return Words(f"a roll of {self.phrase(node.dice).held(TIGHT)}")
            case ast.Draw():
                return Words(f"a card drawn from {self.inner(node.deck)}")
            case ast.Negative():
                return Words(f"−{self.phrase(node.operand).held(TIGHT)}")
            case ast.Between():
                return Words(f"{self.inner(node.low)} to {self.inner(node.high)}", SUM)
            case ast.InCells():
                return Words(f"{self.phrase(node.count).held(TIGHT)} {node.word}")
            case ast.Point():
                return Words(f"({self.inner(node.x)}, {self.inner(node.y)})")
            case ast.Size():
                return Words(f"{self.inner(node.across)} by {self.inner(node.deep)}")
            case ast.Border():
                return Words(f"the border of {self.inner(node.area)}")
            case _ if isinstance(node, _SHAPES):
                return Words(self._shape(node))
            case ast.Literal(value=float()) if self.reckoner.is_on_a_grid:
                return Words(self.reckoner.shown(node.value))
        return Words(said(" ".join(node.span.text.split()), 300))

    def _shape(self, node: ast.Node) -> str:
        def all_of(corners: Sequence[ast.Node]) -> list[str]:
            return [self.inner(each) for each in corners]

        match node:
            case ast.Rectangle():
                return "the rectangle from {} to {}".format(*all_of((node.corner, node.opposite)))
            case ast.Circle():
                return "the area within {} of {}".format(*all_of((node.radius, node.centre)))
            case ast.Polygon():
                return f"the area with corners at {listed(all_of(node.corners), most=60)}"
            case ast.LineShape():
                wide = f"{self.inner(node.width)} wide " if node.width else ""
                return f"the line {wide}from {' to '.join(all_of(node.corners))}"
            case ast.CellsShape():
                return f"the spaces {listed(all_of(node.cells), most=60)}"
        assert isinstance(node, ast.SidesShape)
        pairs = (" and ".join(all_of((each.one, each.other))) for each in node.pairs)
        return f"the edges between {', '.join(pairs)}"

    def _name(self, name: ast.Name) -> Words:
        """A setting that is a figure is given as that figure."""
        if words := self.variable(name):
            return Words(words)
        meaning = self.meaning(name)
        if name.quoted and meaning is None:
            return Words(f"“{self.text(name)}”")
        if isinstance(meaning, Entry) and meaning.category == Category.SETTING:
            value = self.reckoner.setting(meaning)
            is_figure = not (value is UNKNOWN or value is None or isinstance(value, bool | tuple))
            if is_figure and not meaning.modifiers and self.type_of(name) != t.SHAPE:
                shown = self.reckoner.shown(value, meaning)
                return Words(term(shown, "figure", self.reckoner.numbers[meaning]))
        return self.applied(name, ())

    def _arithmetic(self, node: ast.Binary) -> Words:
        if node.operator == "/" and {type(node.left), type(node.right)} == {ast.Literal}:
            return Words(said(node.span.text.replace(" ", "")))
        left, right = self.phrase(node.left), self.phrase(node.right)
        if self.type_of(node).item:
            word = "together with" if node.operator == "+" else "other than"
            return Words(f"{left.held(SUM)} {word} {right.held(PRODUCT)}", SUM)
        if node.operator == "*" and self.built_in(node.right) == phrasebook.CELL:
            return Words(f"{_as_a_count(left)} spaces")
        sign, hold = _SIGNS[node.operator]
        return Words(f"{left.held(hold)} {sign} {right.held(hold + 1)}", hold)

    def built_in(self, node: ast.Node) -> str:
        """The name of the built-in that this calls, if it does."""
        name = node.name if isinstance(node, ast.Call | ast.Member) else node
        meaning = self.meaning(name) if isinstance(name, ast.Name) else None
        return meaning.name if isinstance(meaning, code.Builtin) else ""

    def _bounded(self, call: ast.Call) -> Words | None:
        """`max(0, x)` is x, but at least 0."""
        bound = "at least" if self.built_in(call) == phrasebook.MAX else "at most"
        if not self._is_a_bound(call):
            return None
        figures = [each for each in call.arguments if isinstance(each, ast.Literal)]
        (other,) = (each for each in call.arguments if each is not figures[0])
        if self.type_of(figures[0]) == t.TARGET:
            bound = "never easier than" if bound == "at least" else "never harder than"
        is_bounded_too = isinstance(other, ast.Call) and self._is_a_bound(other)
        lead = f"{self.value(other)} and" if is_bounded_too else f"{self.inner(other)}, but"
        return Words(f"{lead} {bound} {self.value(figures[0])}", LOOSE)

    def _is_a_bound(self, call: ast.Call) -> bool:
        figures = sum(isinstance(each, ast.Literal) for each in call.arguments)
        is_extreme = self.built_in(call) in (phrasebook.MIN, phrasebook.MAX)
        return is_extreme and (len(call.arguments), figures) == (2, 1)

    def applied(
        self,
        name: ast.Name,
        given: Sequence[ast.Node],
        holds: bool = True,
        is_a_field: bool = False,
    ) -> Words:
        """A name with its arguments, or a field with its owner."""
        meaning = self.meaning(name)
        if (form := self.form_of(name, given, holds)) is not None:
            return self._filled(form, given)
        words = self.rule(meaning) if isinstance(meaning, Entry) else said(name.text)
        if is_a_field:
            owner = self.inner(given[0])
            is_long = len(unmarked(owner).split()) > _SHORT or owner.endswith(")")
            return Words(f"the {words} of {owner}" if is_long else f"{possessive(owner)} {words}")
        if not isinstance(meaning, Entry):
            if name.key == "previous":
                words = "what it was before this change"
            return Words(f"{words} (for {self.all_of(given)})" if given else words)
        return self._invoked(meaning, given)

    def form_of(self, name: ast.Name, given: Sequence[ast.Node], holds: bool = True) -> str | None:
        meaning = self.meaning(name)
        if isinstance(meaning, Entry):
            is_cores = meaning.layer is self.checker.book.layers[0] and not meaning.owner
            forms = phrasebook.CORE_PHRASES.get(meaning.name.key) if is_cores else None
        else:
            forms = phrasebook.PHRASES.get(meaning.name if meaning else name.key if given else "")
        return forms and phrasebook.form_for(forms, given, holds)

    def _filled(self, form: str, given: Sequence[ast.Node]) -> Words:
        parts = [self.phrase(each) for each in given]

        def fill(place: re.Match[str]) -> str:
            part, after = parts[int(place[1])], form[place.end() :]
            # Limits on a move follow one another, and need no brackets.
            runs_on = after.startswith(",") and self.type_of(given[int(place[1])]) == t.REGION
            if place[2] == ":n":
                return _as_a_count(part)
            is_one_of_several = given[1:] and self.type_of(given[int(place[1])]) in _AMOUNTS
            is_free = runs_on or not (after or is_one_of_several)
            words = part.held(LOOSE if is_free else SUM)
            if place[2] == ":o":
                return words + self._less_itself(given[0], given[int(place[1])])
            return possessive(words) if place[2] else words

        words = re.sub(r"\b1 (wound|step|time)s\b", r"1 \1", _PLACE.sub(fill, form))
        last = re.search(r"\{(\d)\}$", form)
        ends_open = last and (
            parts[int(last[1])].hold < TIGHT or self.type_of(given[int(last[1])]) in _AMOUNTS
        )
        return Words(words, LOOSE if ends_open or _TRAILS_OFF.search(form) else TIGHT)

    def _less_itself(self, origin: ast.Node, among: ast.Node) -> str:
        are_foes = isinstance(among, ast.Member) and among.name.key.startswith("enem")
        may_be_there = self.type_of(origin) == self.item_of(among) and not are_foes
        return f" (other than {self.inner(origin)})" if may_be_there else ""

    def _invoked(self, entry: Entry, given: Sequence[ast.Node]) -> Words:
        words, name = self.rule(entry), said(entry.name.text)
        is_closed = not given or self.type_of(given[-1]) not in _AMOUNTS
        if entry.category == Category.TABLE:
            words = f"the entry in the {words} table for {self.all_of(given)}"
            return Words(words, LOOSE)
        if entry.category == Category.RULE:
            return Words(f"the result of {words} {self.arguments(entry, given)}".strip(), LOOSE)
        if not given:
            if entry.category not in (*FIELDS, *_COMMON_NOUNS):
                return Words(name)
            return Words(f"the {words}" if name[:1].islower() else words)
        gives = self.checker.routines[entry].gives
        if gives.item and not sounds_plural(name) and " " not in name:
            words += f" {said(gives.item.plural)}"
        if len(given) == 1:
            joint = "" if " " in name and takes_an_object(name) and name[-1] != "s" else " of"
            joint = f" value{joint}" if joint and not is_closed else joint
            return Words(f"the {words}{joint} {self.phrase(given[0]).held(TIGHT)}")
        if all(is_a_thing(self.type_of(each)) for each in given):
            return Words(f"the {words} for {self.all_of(given)}")
        return Words(f"the {words} value {self.arguments(entry, given)}", LOOSE)

    def all_of(self, nodes: Sequence[ast.Node], last: str = "and") -> str:
        *early, final = [self.phrase(each) for each in nodes] or [Words("nothing")]
        words = [*(each.held(SUM) for each in early), final.held(SUM if early else LOOSE)]
        return listed(words, last, most=200)

    def arguments(self, entry: Entry, given: Sequence[ast.Node]) -> str:
        """`for the unit, with 1 as the bonus`. One whose part is not plain is told it."""
        routine = self.checker.routines.get(entry)
        plain: list[str] = []
        parts: list[str] = []
        with self.block():
            self._variables = {}
            roles = [
                noun_of(self.declare(each.name, each.type))
                for each in (routine.parameters if routine else ())
            ]
        for node, role in zip(given, roles or [""] * len(given), strict=False):
            words = self.inner(node) if given[1:] else self.value(node)
            is_plain = unmarked(noun_of(words)) == unmarked(role) or not (given[1:] and role)
            is_first_thing = node is given[0] and is_a_thing(self.type_of(node))
            if is_plain or is_first_thing:
                plain.append(words)
            elif self.type_of(node) == t.TRUTH and words in ("yes", "no"):
                parts.append(f"{role} as {words}")
            else:
                parts.append(f"{words} as {'' if role.startswith(chr(1)) else 'the '}{role}")
        lead = f"for {listed(plain, most=60)}" if plain else ""
        rest = f"with {listed(parts, most=60)}" if parts else ""
        return ", ".join(filter(None, (lead, rest)))

    def test(self, name: ast.Name, given: Sequence[ast.Node], holds: bool) -> str:
        """A yes or no that has a name."""
        meaning = self.meaning(name)
        if self.form_of(name, given) is not None:
            return self.applied(name, given, holds).words
        entry = meaning if isinstance(meaning, Entry) else None
        text, shown = said(name.text), self.rule(entry) if entry else said(name.text)
        if entry and entry.category == Category.ACTION:
            outcome = "carries out" if holds else "cannot carry out"
            rest = f" against {self.all_of(given[1:])}" if given[1:] else ""
            return f"{self.inner(given[0])} {outcome} {shown}{rest}"
        if entry and entry.category == Category.RULE:
            whose = f" {self.arguments(entry, given)}" if given else ""
            return f"the answer to {shown}{whose} is {'yes' if holds else 'no'}"
        is_about = given and (is_a_thing(self.type_of(given[0])) or len(given) == 1)
        if is_about and not (entry and entry.category == Category.TABLE):
            is_a_state = entry is not None and entry.category == Category.STATE
            words = f"{self.inner(given[0])} {predicate(text, shown, holds, is_a_state)}"
            if len(given) == 2 and takes_an_object(text):
                return f"{words} {self.inner(given[1])}"
            return f"{words} (for {self.all_of(given[1:])})" if given[1:] else words
        subject = self.variable(name) or shown
        whose = f" {self.arguments(entry, given)}" if entry and given else ""
        return f"{subject} {'applies' if holds else 'does not apply'}{whose}"

    def sort(self, node: ast.Node) -> str:
        """What stands after `is` or `has`: `a Boss`, but `Woods` and `Archers`."""
        meaning, words = isinstance(node, ast.Name) and self.meaning(node), self.value(node)
        is_counted = isinstance(meaning, Entry) and meaning.category in (*PROFILES, Category.WEAPON)
        return with_article(words) if is_counted and words and not sounds_plural(words) else words


def _as_a_count(amount: Words) -> str:
    is_short = len(unmarked(amount.words).split()) <= _SHORT
    return amount.held(TIGHT) if is_short else f"({amount.words})"
