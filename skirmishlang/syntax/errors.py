"""Says in a player's words why a line does not fit the grammar."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skirmishlang.advice import ByCommand, advise
from skirmishlang.diagnostics import Diagnostic, Source, Span
from skirmishlang.names import closest, listed
from skirmishlang.syntax.outline import span_of
from skirmishlang.syntax.recogniser import Stuck, expected
from skirmishlang.syntax.scanner import Token
from skirmishlang.syntax.tables import tables

# Words that people bring from other languages, and what we say instead.
_OUR_WORD = {
    "elif": "else if",
    "otherwise": "else",
    "return": "give",
    "print": "say",
    "subtract": "take",
    "deduct": "take",
    "import": "uses",
    "include": "uses",
    "def": "define",
    "function": "rule",
    "army": "side",
    "when": "if",
    "if": "when",
    "then": ":",
}
_SHAPE_OF_LINE = {
    "board": 'board 36" x 24"',
    "lasts": "lasts 6 turns",
    "set": "set name = value",
    "setting": "setting name = value",
    "let": "let name = value",
    "for": "for each model in models:",
    "repeat": "repeat 3 times:",
    "modify": "modify name by -1 when something holds",
    "change": "change profile Name:",
    "replace": "replace action name:",
    "scenario": 'scenario "Its Title"',
    "ruleset": 'ruleset "Its Title"',
    "house": 'house rules "Their Title"',
    "force": 'force "Its Title"',
    "campaign": 'campaign "Its Title"',
    "chapter": 'chapter "Its Title"',
    "example": 'example "examples/long_shot.skirm"',
    "require": 'require condition else "the reason"',
    "action": "action name(model: Model, target: Model):",
    "rule": "rule name(model: Model):",
    "define": "define name(model: Model) = value",
    "add": "add 1 to name",
    "offer": "offer action to each of side.models",
    "turn": "turn 1:",
    "|": "| key | value |",
}
# What comes before the place where a line sticks, what comes from there on, and what to say.
# In these patterns `w` is a word, `9` a number, and a sign is itself.
_HABITS = (
    ("^", "//", "a remark starts with #", "change `//` to `#`"),
    ("w", "[-+]=", "values are not changed in this way", "write `add 1 to x` or `take 1 from x`"),
    (r"\(9", r"9\)", "a comma is missing here", "write a position as (10, 4)"),
    (r"\(9,9", r",9(,9)?\)", "a position has only two numbers", "a half is written 10.5, not 10,5"),
    (r"^\|.*[^|]", "$", "this row is not closed", "end it with `|`"),
    (r"^ww\((.*,)?w", "[,)]", "say what sort of thing this is", "as in `model: Model`"),
    (
        "^w",
        "w(,.*)?$",
        "brackets are missing here",
        "write a rule's name and then (...) round the rest",
    ),
)
# Plain English that comes near to ours: the words round the place where it sticks, and the fix.
_PHRASES = (
    (r"has an? \^", "leave out the `a`, as in `model has Bow`"),
    (r"has not \^", "write `not model.moved` for a field, or `model has no Bow` for gear"),
    (r"within \^|\^ within", 'write `distance(a, b) <= 6"`, or `any_within(a, 6", some_models)`'),
    (r"^offer \w+ \^ instead", "write `offer new alongside old`; a model then takes one of them"),
    (r"^choose .*\^ (when|if)", "put the condition before the colon: `action when ...: choose x`"),
    (r"^\^ when(ever)? ", "write a trigger, such as `after remove when model is Name:`"),
    (r"^(after|before) \w+ \^ \w+ :$", "put a condition after `when`: `after x when ...:`"),
    (r"^set .*\^ to ", "write `=` in place of `to`"),
    (r"^if .*\^ then ", "write `:` in place of `then`"),
)
_BARE_SHAPE = r"(?<![=:(] )\b(rectangle|circle|polygon|line|cells) \( [^()]* \) (to|radius|,)$"
_CLOSER = {"(": ")", "[": "]"}


def explain_error(source: Source, tokens: Sequence[Token], stuck: Stuck) -> Diagnostic:
    if bad := next((token for token in tokens if token.kind == "BAD"), None):
        return Diagnostic(bad.value.code, bad.value.message, span_of(source, bad), bad.value.help)
    slip = _Slip(source, tokens, stuck)
    return (
        slip.several_values()
        or slip.dash()
        or slip.answer_without_a_name()
        or slip.bare_shape()
        or slip.phrase()
        or slip.habit()
        or slip.name_needing_quotes()
        or slip.misspelt_keyword()
        or slip.bracket()
        or slip.bare_assignment()
        or slip.missing_colon()
        or slip.anything_else()
    )


def _sketch(tokens: Sequence[Token]) -> str:
    marks = {"WORD": "w", "NUMBER": "9"}
    return "".join(t.value if t.kind == "SIGN" else marks.get(t.kind, "?") for t in tokens)


class _Slip:
    def __init__(self, source: Source, tokens: Sequence[Token], stuck: Stuck) -> None:
        self.source, self.tokens, self.at = source, tokens, stuck.position
        self.token = tokens[self.at] if self.at < len(tokens) else None
        self.terminals = expected(stuck.stacks)
        self.wanted = sorted(
            spelling for spelling, name in tables().spellings.items() if name in self.terminals
        )
        last = tokens[-1]
        after_the_end = Span(source, last.line, last.end, last.line, last.end + 1)
        self.span = span_of(source, self.token) if self.token else after_the_end

    def _is(self, position: int, *kinds: str) -> bool:
        return 0 <= position < len(self.tokens) and self.tokens[position].kind in kinds

    def dash(self) -> Diagnostic | None:
        if not self.token or self.token.value != "–" or self.token.kind != "SIGN":
            return None
        message = f"`{self.token.text}` is a long dash, not a minus sign"
        advice = "type a plain `-`; word processors swap it for the long one"
        return Diagnostic("long-dash", message, self.span, advice)

    def answer_without_a_name(self) -> Diagnostic | None:
        if self.at != 1 or self.tokens[0].value not in ("ask", "draw", "roll"):
            return None
        whole = span_of(self.source, self.tokens[0], self.tokens[-1])
        message = f"`{self.tokens[0].text}` gives a result, and nothing here takes it"
        return Diagnostic("syntax", message, whole, f"give it a name: `let result = {whole.text}`")

    def bare_shape(self) -> Diagnostic | None:
        """Where no shape can stand, its first word reads as a name, and it sticks further on."""
        before = " ".join(token.text.lower() for token in self.tokens[: self.at + 1])
        found = re.search(_BARE_SHAPE, before)
        if not found:
            return None
        message = "this shape needs brackets round it"
        advice = f"write `({found[1]} ...)`, or give it a name first with `let` or `define`"
        return Diagnostic("syntax", message, self.span, advice)

    def phrase(self) -> Diagnostic | None:
        words = [token.text.lower() for token in self.tokens]
        line = " ".join([*words[: self.at], "^", *words[self.at :]])
        for pattern, advice in _PHRASES:
            if self.token and re.search(pattern, line):
                message = "this is good English, but not how the language says it"
                return Diagnostic("syntax", message, self.span, advice)
        return None

    def several_values(self) -> Diagnostic | None:
        """A range or a list, as for a sweep, in a setting that was typed."""
        if not (self.source.is_typed and self.token and self.tokens[0].value == "set"):
            return None
        signs = [token.text for token in self.tokens[: self.at]]
        if "=" not in signs:
            return None
        span = span_of(self.source, self.tokens[signs.index("=") + 1], self.tokens[-1])
        if ".." not in span.text and (self.token.text != "," or "(" in signs):
            return None
        sweep = ByCommand("to try each, give them to `simulate --sweep` or `balance --vary`")
        message = f"`{span.text}` is several values, and a setting has only one"
        return Diagnostic("syntax", message, span, advise("give one of them; ", sweep))

    def habit(self) -> Diagnostic | None:
        """A form that is right elsewhere, known by how the line goes on from where it sticks."""
        before = _sketch(self.tokens[: self.at])
        after = _sketch(self.tokens[self.at :])
        for lead, rest, message, advice in _HABITS:
            is_call = "(" in self.wanted and ":" not in self.wanted
            if (
                re.search(f"{lead}$", before)
                and re.match(rest, after)
                and (is_call or lead != "^w")
            ):
                return Diagnostic("syntax", message, self.span, advice)
        return None

    def name_needing_quotes(self) -> Diagnostic | None:
        if not self.token or not self._is(self.at - 1, "WORD"):
            return None
        first = last = self.at - 1
        if self.token.text in ("-", ".", "/") and self.token.column == self.tokens[first].end:
            while last + 1 < len(self.tokens) and self._touches_next(last):
                last += 1
        elif self.at <= 2 and self._is(self.at, "WORD", "NUMBER") and ":" in self.wanted:
            while self._is(last + 1, "WORD", "NUMBER"):
                last += 1
            if last + 1 >= len(self.tokens) or self.tokens[last + 1].text != ":":
                return None
        if last == first or not self._is(last, "WORD", "NUMBER"):
            return None
        span = span_of(self.source, self.tokens[first], self.tokens[last])
        message = f"the name {span.text} is more than one word"
        return Diagnostic("needs-quotes", message, span, f'put it in quotes: "{span.text}"')

    def _touches_next(self, position: int) -> bool:
        following = self.tokens[position + 1]
        joins = following.kind in ("WORD", "NUMBER") or following.text in ("-", ".", "/")
        return joins and following.column == self.tokens[position].end

    def misspelt_keyword(self) -> Diagnostic | None:
        token = self.token
        if self.at == 1 and self.tokens[0].value in _OUR_WORD.keys() - tables().spellings.keys():
            token, meant = self.tokens[0], _OUR_WORD.get(self.tokens[0].value)
        elif token and token.kind == "WORD":
            meant = _OUR_WORD.get(token.value, "")
            if meant.partition(" ")[0] not in self.wanted:
                meant = closest(token.value, (word for word in self.wanted if len(word) > 2))
        else:
            return None
        if not meant:
            return None
        message = f"`{token.text}` has no meaning here"
        return Diagnostic(
            "syntax", message, span_of(self.source, token), f"did you mean `{meant}`?"
        )

    def bracket(self) -> Diagnostic | None:
        unclosed: list[Token] = []
        for token in self.tokens:
            if token.kind == "SIGN" and token.value in _CLOSER:
                unclosed.append(token)
            elif token.kind == "SIGN" and token.value in _CLOSER.values():
                if not unclosed:
                    message = f"this `{token.text}` closes nothing"
                    advice = "take it out, or add its opening bracket"
                    return Diagnostic("bracket", message, span_of(self.source, token), advice)
                unclosed.pop()
        if not unclosed:
            return None
        opener = unclosed[-1]
        message, advice = f"this `{opener.text}` is never closed", f"add `{_CLOSER[opener.text]}`"
        return Diagnostic("bracket", message, span_of(self.source, opener), advice)

    def bare_assignment(self) -> Diagnostic | None:
        signs = [token.value for token in self.tokens if token.kind == "SIGN"]
        whole = span_of(self.source, self.tokens[0], self.tokens[-1])
        if self.token and self.token.text == ":" and "=" in self.wanted and "=" not in signs:
            return Diagnostic("syntax", "a value is given with `=`", self.span, "change `:` to `=`")
        starts_plainly = self._is(0, "WORD") and self.tokens[0].value not in _SHAPE_OF_LINE
        at_equals = self.token is not None and self.token.text == "=" and "." in self.wanted
        at_margin = self.at == 0 and "set" in self.wanted and signs[:1] == ["="]
        if not (starts_plainly and (at_equals or at_margin)) or ":" in signs:
            return None
        message = "a line that changes a value starts with `set`"
        return Diagnostic("missing-set", message, whole, f"write `set {whole.text}`")

    def missing_colon(self) -> Diagnostic | None:
        has_colon = any(token.text == ":" for token in self.tokens)
        if has_colon or ":" not in self.wanted or (self.token and self.at > 1):
            return None
        before = self.tokens[self.at - 1]
        span = Span(self.source, before.line, before.end, before.line, before.end + 1)
        advice = f"add `:` after `{before.text}`"
        if self.token and "=" in self.wanted:
            advice += ", or `=` if this gives it a value"
        return Diagnostic("missing-colon", "a colon is missing here", span, advice)

    def anything_else(self) -> Diagnostic:
        if self.at == 0:
            return self._misplaced_line()
        found = (
            f"`{self.token.text}` has no meaning here" if self.token else "this line stops short"
        )
        advice = f"after `{self.tokens[self.at - 1].text}` comes {self._what_fits()}"
        if shape := _SHAPE_OF_LINE.get(str(self.tokens[0].value)):
            advice += f". Such a line looks like `{shape}`"
        elif self.token and self.token.text == "," and "(" in self.wanted:
            advice += ". A position goes in brackets, as in (10, 4)"
        return Diagnostic("syntax", found, self.span, advice)

    def _misplaced_line(self) -> Diagnostic:
        message = f"a line here cannot start with `{self.tokens[0].text}`"
        if self.tokens[0].value == "else":
            advice = "line `else` up with its `if`"
        elif "scenario" in self.wanted:
            advice = (
                "indent it if it belongs to a block above, or start it with # if it is a remark. "
                "Rules that do something go in a phase, an action or a trigger."
            )
        else:
            advice = f"lines in this block start with {self._what_fits()}"
        return Diagnostic("syntax", message, self.span, advice)

    def _what_fits(self) -> str:
        if {"NUMBER", "LENGTH", "NAME"} <= self.terminals:
            return "a value, such as a number, a length or a name"
        described = {"NAME": "a name", "NUMBER": "a number", "_NL": "the end of the line"}
        things = [text for terminal, text in described.items() if terminal in self.terminals]
        if "STRING" in self.terminals and "NAME" not in self.terminals:
            things.append("some words in double quotes")
        wanted = self.wanted
        if "*" in wanted:  # after a value any operator fits, and listing them would not help
            operators = {*"+-*/=<>.[(", "!=", "<=", ">=", "is", "has", "and", "or"}
            units = {"in", "inch", "inches", "cm", "mm", "ft", "foot", "feet"}
            units |= {"hex", "hexes", "square", "squares", "cell", "cells"}
            wanted = [word for word in wanted if word not in operators | units]
            things = things if things or wanted else ["a sign, such as + or >"]
        return listed([*(f"`{word}`" for word in wanted), *things], "or", most=20)
