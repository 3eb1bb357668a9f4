"""A rule's statements as instructions to a player."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import with_article
from skirmishlang.program import types as t
from skirmishlang.reference.english import conditions, lists, phrasebook
from skirmishlang.reference.english.lexicon import is_a_thing, noun_of
from skirmishlang.reference.english.phrases import Phraser
from skirmishlang.reference.english.terms import capitalised, said
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_SORTS = {t.TRUTH: "a yes or no", t.TARGET: "a roll to make", t.DICE: "dice"}
_LONGEST_FOLDED = 160  # One instruction shares the sentence of its `if`, up to this many letters.


class Direction(NamedTuple):
    """Without its capital and its full stop. With `inner`, it leads into those."""

    words: str
    inner: tuple[Direction, ...] = ()

    @property
    def sentence(self) -> str:
        return capitalised(self.words) + (":" if self.inner else ".")


class Instructor(Phraser):
    def rule_steps(self, entry: Entry, version: ast.Node) -> list[Direction]:
        """All that one version of a rule does, from who may do it."""
        self.cast(entry)
        body = getattr(version, "body", ())
        if isinstance(version, written.Assignment | written.Deck):
            body = (ast.Give(version.span, version.value),)
        elif not isinstance(version, written.Routine | written.Value):
            return []
        lines = [each for each in body if not isinstance(each, ast.Wording | ast.Told)]
        match lines:
            case [ast.Give(value=value)] if entry.category != Category.RULE:
                is_a_test = self.type_of(value) == t.TRUTH and not _is_yes_or_no(value)
                lead = "it is now " if isinstance(version, written.Assignment) else ""
                words = f"yes if {self.condition(value)}" if is_a_test else self.value(value)
                return [Direction(lead + words)]
        choices = list(self.choices(version)) if entry.category == Category.ACTION else []
        steps = self.steps(lines) or tuple(self._talk(lines))
        return [*choices, *self.guard(version), *steps]

    def guard(self, version: ast.Node) -> list[Direction]:
        condition = getattr(version, "condition", None)
        return [Direction(f"only if {self.condition(condition)}")] if condition else []

    def _talk(self, lines: Sequence[ast.Node]) -> Iterator[Direction]:
        """Of a rule that does nothing but say something, that is all there is to print."""
        for line in lines:
            if isinstance(line, ast.Say):
                yield Direction(self.cell(line, False).removesuffix("."))

    def steps(self, body: Sequence[ast.Node], is_the_end: bool = True) -> tuple[Direction, ...]:
        """What is only for the story is left out."""
        with self.block():
            return tuple(
                step for line in body for step in self._steps(line, is_the_end and line is body[-1])
            )

    def _steps(self, line: ast.Node, is_the_end: bool) -> Iterator[Direction]:
        match line:
            case ast.If():
                yield from self._choice(line, is_the_end)
            case ast.ForEach():
                with self.block():
                    yield from over(self.loop(line), self.steps(line.body, False))
            case ast.Repeat() | ast.While():
                yield from over(self.loop(line), self.steps(line.body, False))
            case ast.Give():
                yield Direction(self._result(line.value, is_the_end))
            case _ if words := self.deed(line):
                yield Direction(words)

    def _choice(self, line: ast.If, is_the_end: bool, lead: str = "if") -> Iterator[Direction]:
        test, rest = self.condition(line.condition), line.otherwise or ()
        match conditions.parts_of(line.condition, True):
            case "", [(ast.Offer() as offer, is_taken)] if lead == "if":
                yield Direction(self.deed(offer))
                test = "an action is taken" if is_taken else "no action is taken"
        then = self.steps(line.then, is_the_end)
        if len(rest) == 1 and isinstance(rest[0], ast.If):
            others = tuple(self._choice(rest[0], is_the_end, "otherwise, if"))
        else:
            others = tuple(over("otherwise", self.steps(rest, is_the_end)))
        # A test may roll or offer, and so it matters even if nothing follows from it.
        acts = any(
            isinstance(each, ast.Offer | ast.Roll | ast.Draw) for each in ast.walk(line.condition)
        )
        if then or others or acts:
            yield from over(f"{lead} {test}", then or (Direction("nothing happens"),))
        yield from others

    def loop(self, line: ast.ForEach | ast.Repeat | ast.While | written.StageGroup) -> str:
        """The words that lead into a block. It declares the loop's variable."""
        match line:
            case ast.ForEach() | written.StageForEach():
                those = self.value(line.items)
                item = lists.declare_item(self, line.variable, line.items, "the")
                if condition := getattr(line, "condition", None):
                    clause = lists.relative(self, condition, item)
                    if lists.FOR_WHICH in clause:
                        return f"for {lists.each_of(item, those)}, if {self.condition(condition)}"
                    those = f"{self.inner(line.items)} {clause}"
                return f"for {lists.each_of(item, those)}"
            case ast.Repeat() | written.StageRepeat():
                return f"repeat {self.count(line.times)} times"
            case written.StageIf():
                return f"if {self.condition(line.condition)}"
        return f"repeat while {self.condition(line.condition)}"

    def _result(self, value: ast.Node, is_the_end: bool) -> str:
        stop = "" if is_the_end else "stop here: "
        is_a_word = _is_yes_or_no(value)
        if self.type_of(value) == t.TRUTH and not is_a_word:
            return f"{stop}the answer is yes if {self.condition(value)}"
        return f"{stop}the {'answer' if is_a_word else 'result'} is {self.value(value)}"

    def deed(self, line: ast.Node) -> str:
        """A statement of one line, or a table's cell that does something."""
        match line:
            case ast.Let():
                return self._let(line)
            case ast.Set():
                return self._set(line)
            case ast.Add():
                return f"add {self.inner(line.value)} to {self.value(line.target)}"
            case ast.Take():
                return f"take {self.inner(line.value)} from {self.value(line.target)}"
            case ast.Exit():
                return "stop here" if line.kind == "stop" else "it does not happen"
            case ast.Require() if not self.is_removed(line):
                return f"only if {self.condition(line.condition)}"
            case ast.Do():
                return self.deed(line.expression)
            case ast.Offer():
                verb = "must, if it can," if line.kind == "demand" else "may"
                return f"{conditions.actors(self, line)} {verb} {conditions.choices(self, line)}"
            case ast.Draw():
                return f"discard {self.value(line)}"
            case ast.Call():
                return self._call(line.name, line.arguments)
            case ast.Name():
                return self._call(line, ())
            case ast.Member():
                return self._call(line.name, [line.owner])
        return ""

    def is_removed(self, line: ast.Require) -> bool:
        if not line.name:
            return False
        found = self.checker.book.find(line.name.key, line.span.source, (Category.REQUIREMENT,))
        return any(each.removed for each in found if each.versions[0] is line)

    def _let(self, line: ast.Let) -> str:
        value, kind = line.value, self.type_of(line.value)
        kind = self.checker.type_named(line.type) if line.type else kind
        match value:
            case ast.Ask():
                form = (self.inner(value.side), " chooses ", f" from {self.value(value.options)}")
            case ast.Roll(dice=dice):
                form = (f"roll {self.inner(dice)}", ", and call the result ", "")
            case ast.Draw(deck=deck):
                form = (f"draw from {self.inner(deck)}", ", and call it ", "")
            case _:
                form = ("", "let ", f" be {self.value(value)}")
        return form[0] + form[1] + self.declare(line.name.text, kind) + form[2]

    def _set(self, line: ast.Set) -> str:
        target, value = line.target, line.value
        if isinstance(target, ast.Member) and isinstance(value, ast.Name):
            meaning = self.meaning(target.name)
            if isinstance(meaning, Entry) and value.key in ("yes", "no"):
                owner, mark = self.inner(target.owner), self.rule(meaning)
                is_on = value.key == "yes"
                return f"mark {owner} as {mark}" if is_on else f"{owner} is no longer marked {mark}"
        is_a_flag = self.type_of(value) == t.TRUTH and isinstance(target, ast.Member)
        if is_a_flag and isinstance(target, ast.Member):
            subject = self.applied(target.name, [target.owner], is_a_field=True).words
            return f"{subject} mark now shows {self.value(value)}"
        return f"set {self.inner(target)} to {self.value(value)}"

    def _call(self, name: ast.Name, given: Sequence[ast.Node]) -> str:
        meaning = self.meaning(name)
        if isinstance(meaning, Entry) and meaning.removed:
            return ""
        if name.key == "previous" and meaning is None:
            changed = f", but for {self.all_of(given)}" if given else ""
            return f"do as the rule did before this change{changed}"
        if move := self._plain_move(name, given):
            return move
        if not isinstance(meaning, Entry) or self.form_of(name, given):
            return self.applied(name, given).words
        if meaning.category == Category.TABLE and given:
            keys = self.keys_of(meaning)
            whom = f", for {self.all_of(given[keys:])}" if given[keys:] else ""
            return f"look up {self.all_of(given[:keys])} on the {self.rule(meaning)} table{whom}"
        return f"carry out {self.rule(meaning)} {self.arguments(meaning, given)}".strip()

    def _plain_move(self, name: ast.Name, given: Sequence[ast.Node]) -> str:
        """`move_to(unit, toward(reach(unit, 6"), foe))`."""
        ways = {phrasebook.TOWARD: "toward", phrasebook.AWAY_FROM: "away from"}
        match given:
            case [piece, ast.Call(arguments=[ast.Call(arguments=[_, far]) as region, goal]) as way]:
                called = self.built_in(name), self.built_in(region)
                if called == (phrasebook.MOVE_TO, phrasebook.REACH) and self.built_in(way) in ways:
                    how = f"{ways[self.built_in(way)]} {self.inner(goal)}"
                    limit = f"as far as it can go with a move of {self.value(far)}"
                    return f"move {self.inner(piece)} {how}, {limit}"
        return ""

    def keys_of(self, table: Entry) -> int:
        """How many of a table's parameters are its row and its column."""
        own = getattr(table.versions[0], "parameters", None) or ()
        return len(self.checker.routines[table].parameters) - len(own)

    def cell(self, node: ast.Node, acts: bool) -> str:
        if isinstance(node, ast.Say):
            return self.text(node.text)
        return capitalised(self.deed(node)) if acts else self.value(node)

    def cast(self, entry: Entry) -> list[str]:
        """Declares a rule's parameters, and gives them as `a model` and `a bonus`."""
        routine = self.checker.routines.get(entry)
        found = []
        for each in routine.parameters if routine else ():
            words = self.declare(each.name, each.type)
            if is_a_thing(each.type):
                found.append(with_article(noun_of(words) or "thing"))
            else:
                sort = _SORTS.get(each.type) or with_article(said(each.type.name).lower())
                found.append(f"{sort} called {words}")
        return found

    def choices(self, action: ast.Node) -> Iterator[Direction]:
        """What the player picks, after the piece that acts."""
        for each in (getattr(action, "parameters", None) or ())[1:]:
            item = self.declare(each.name.text, self.checker.type_named(each.type))
            if isinstance(each.domain, ast.ListOf) and each.domain.items:
                yield Direction(f"choose {item}: {self.all_of(each.domain.items, 'or')}")
            elif each.domain:
                among = self.value(each.domain)
                is_plain = item == "the place" and among.startswith("the places ")
                words = (
                    among.replace("the places", "a place", 1)
                    if is_plain
                    else f"{item} from {among}"
                )
                yield Direction(f"choose {words}")
            else:
                kind = self.checker.type_named(each.type)
                yield Direction(f"choose {item}: {said(kind.noun, 300)}")


def _is_yes_or_no(node: ast.Node) -> bool:
    return isinstance(node, ast.Name) and node.key in ("yes", "no")


def over(lead: str, inner: tuple[Direction, ...]) -> Iterator[Direction]:
    """A block that holds nothing for a player to do is left out."""
    if len(inner) == 1 and not inner[0].inner and len(lead + inner[0].words) <= _LONGEST_FOLDED:
        is_repeat = lead.startswith("repeat ") or ", " in lead.removeprefix("otherwise, ")
        yield Direction(f"{lead}{':' if is_repeat else ','} {inner[0].words}")
    elif inner:
        yield Direction(lead, inner)
