"""Reads the rest of a typed result: who fell, what else is reported, the dice and the orders."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from skirmishlang.battle.orders.dice import Supply
from skirmishlang.board.pieces import Model, Side, Status, Unit
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.clerk import Order
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.results import absentees
from skirmishlang.campaign.typed_results import (
    Heading,
    ResultLine,
    TypedResult,
    bare,
    each_named,
    on_line,
    split_at_verb,
)
from skirmishlang.campaign.values import kept, ref_of
from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, Span
from skirmishlang.engine.state import Owner, owner_word, side_of
from skirmishlang.names import key_of, listed, spaced, suggestion
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.syntax.parser import parse_expression

_WAS = r"(?:(?:is|are|was|were) )?"
_DEEDS = {
    "fell": rf"(?:falls?|fell)(?: to)?|{_WAS}(?:killed|felled|taken out) by",
    "felled": r"kill(?:s|ed)|felled|fells|took out",
    "captured": rf"{_WAS}(?:captured|taken prisoner) by",
    "took": r"captures|captured",
    "carried": r"carr(?:y|ies|ied) off",
    "left": r"(?:leaves?|left)(?: the board)?|escape[sd]?",
    "stayed": r"(?:takes?|took) no part|stay(?:s|ed)? in reserve",
}
_FORMS = (
    "a line looks like `Hawk fell to Grim`, `Ash was captured by Reds`, `Hawk carried off Chest`, "
    "`Ash left`, `Greys.loot = 2`, `Greys: buy a Bow for Ash` or `rolling 3, 5`"
)


def read_result(typed: TypedResult, heading: Heading, muster: Muster) -> ResultReader:
    reader = ResultReader(muster, heading, typed.digest)
    for line in typed.rest:
        reader.take(line)
    return reader


class ResultReader:
    """The lines after the heading. One that is at fault changes nothing."""

    def __init__(self, muster: Muster, heading: Heading, digest: str = "") -> None:
        self._muster, self._camp, self._heading, self._digest = muster, muster.camp, heading, digest
        camp = muster.camp
        pieces = [*camp.own_pieces]
        for force in muster.meeting.forces:
            pieces += (camp.pieces[it.id] for it in force.parts)
        self._pieces = {_key(each.name): each for each in pieces}
        self._pieces |= {
            key_of(it.joined.player): camp.side_of(it)
            for it in muster.meeting.forces
            if key_of(it.joined.player) not in self._pieces
        }
        for force in muster.meeting.forces:  # A name that clashed in the season may not clash here.
            for part in (it for it in force.parts if it.name.startswith(f"{force.name} ")):
                self._pieces.setdefault(_key(part.name[len(force.name) :]), camp.pieces[part.id])
        own = (each for each in camp.own_pieces if isinstance(each, Model))
        self._by_profile: dict[str, list[Owner]] = {}
        for model in own:
            self._by_profile.setdefault(_key(model.profile.name), []).append(model)
        self._absent = {each.model: each for each in absentees(muster)}
        self._fates: dict[Model, c.Fate] = {}
        self._values: dict[tuple[Owner | None, code.Field], Any] = {}
        self.orders: list[Order] = []
        self._dice: list[tuple[Span, list[int]]] = []
        self._winner = self._winning_side()

    def _winning_side(self) -> Side | None:
        winner = self._heading.winner
        with on_line(ResultLine("", self._heading.span)):
            if isinstance(winner, str):
                return self._side(winner)
            return self._camp.side_of(winner) if winner else None

    @property
    def result(self) -> c.Fought:
        ids = self._camp.ids
        values = [
            c.Noted(self._ref(owner) if owner else c.CAMPAIGN, key_of(field.name), kept(value, ids))
            for (owner, field), value in self._values.items()
        ]
        fates = (*self._absent.values(), *self._fates.values())
        winner = self._ref(self._winner) if self._winner else None
        return c.Fought(
            self._muster.meeting.id, "table", winner, fates, tuple(values), self._digest
        )

    @property
    def rolling(self) -> tuple[Supply, ...]:
        faces = [face for _, some in self._dice for face in some]
        return (Supply(self._dice[-1][0], "die", faces),) if self._dice else ()

    def untold(self) -> list[Diagnostic]:
        """What the campaign goes by, and the result has not spoken of."""
        told = {field for _, field in self._values}
        found = []
        for field in (it for it in self._camp.backdrop.campaign.reported if it not in told):
            message = f"this says nothing of {spaced(field.name)}, so that is taken to be unchanged"
            advice = f"{self._camp.backdrop.about(field)} To give it, add `{self.example(field)}`"
            found.append(
                Diagnostic("not-reported", message, self._heading.span, advice.strip(), "warning")
            )
        return found

    def example(self, field: code.Field) -> str:
        owners = (
            it.name for it in reversed(self._pieces.values()) if owner_word(it) == field.owner
        )
        whose = f"{next(owners, 'Name')}." if field.owner else ""
        return f"{whose}{field.name} = {field.type.example or '...'}"

    def take(self, line: ResultLine) -> None:
        before = self._fates.copy()
        try:
            with on_line(line):
                self._take(line)
        except Exception:
            self._fates = before
            raise

    def _take(self, line: ResultLine) -> None:
        text = line.text
        target, is_a_value, given = text.partition("=")
        if said := re.fullmatch(r"roll(?:ing|s|ed):? ([\d ,]+)", text, re.IGNORECASE):
            self._dice.append((line.span, [int(each[:9]) for each in re.findall(r"\d+", said[1])]))
        elif ":" in target:
            who, _, words = text.partition(":")
            self._order(who, words, line.span)
        elif is_a_value:
            self._value(target, given, line.span)
        elif parts := split_at_verb(text, _DEEDS, self._subjects):
            self._deed(*parts)
        else:
            raise Fault("syntax", "this line is not understood", _FORMS)

    # Names

    def _named(self, name: str) -> Owner:
        for spelling in (
            name,
            re.sub(r"^((all|both)( of)? )?(the )?", "", name, flags=re.IGNORECASE),
        ):
            if found := self._pieces.get(_key(spelling)):
                return found
        advice = suggestion(name, (each.name for each in self._pieces.values()))
        raise Fault("unknown-name", f"nobody called {bare(name)} was in this battle", advice)

    def _side(self, name: str) -> Side:
        piece = self._named(name)
        if side := side_of(piece):
            return side
        raise Fault("wrong-type", f"{piece.name} is not a side")

    def _subjects(self, text: str) -> list[Owner]:
        return each_named(text, self._some)

    def _some(self, name: str) -> list[Owner]:
        """`2 Levy` is the last two of that unit of whom nothing has been said.

        The scenario's own pieces also go by their profile, as in `a Chest`.
        """
        counted = re.fullmatch(r"(\d{1,4}|an?|one) (?:of )?(.+)", name, re.IGNORECASE)
        number, what = counted.groups() if counted else ("1", name)
        if _key(name) in self._pieces or not (counted or _key(name) in self._by_profile):
            return [self._named(name)]
        wanted = int(number) if number.isdecimal() else 1
        is_a_profile = _key(what) not in self._pieces and _key(what) in self._by_profile
        models = self._models(self._by_profile[_key(what)] if is_a_profile else [self._named(what)])
        carried = {ref for fate in self._fates.values() for ref in fate.carried}
        free = [it for it in models if it not in self._fates and self._ref(it) not in carried]
        if len(free) < wanted:
            raise Fault("wrong-count", f"{what} has only {len(free)} more")
        return [*free[len(free) - wanted :]]

    def _models(self, pieces: Sequence[Owner]) -> list[Model]:
        models: list[Model] = []
        for piece in pieces:
            if isinstance(piece, Unit):
                models += (it for it in piece.roster if self._ref(it) not in self._absent)
            elif not isinstance(piece, Model):
                raise Fault("wrong-type", f"{piece.name} is not a figure", "name its figures")
            elif self._ref(piece) in self._absent:
                raise Fault("absent", f"{piece.name} was missing this battle")
            else:
                models.append(piece)
        return models

    def _ref(self, piece: Owner) -> str:
        return ref_of(piece, self._camp.ids)

    # The lines

    def _deed(self, subjects: list[Owner], verb: str, rest: str) -> None:
        if verb in ("felled", "took"):
            for each in self._models(self._subjects(rest)):
                self._befall(
                    each, Status.REMOVED if verb == "felled" else Status.CAPTURED, subjects
                )
        elif verb == "carried":
            (carrier, *others), cargo = self._models(subjects), self._models(self._subjects(rest))
            if others:
                raise Fault("wrong-count", "say which figure carried it", "give each its own line")
            fate = self._fates.get(carrier, c.Fate(self._ref(carrier), Status.ON_BOARD))
            self._fates[carrier] = evolve(fate, carried=(*fate.carried, *map(self._ref, cargo)))
        elif rest and verb in ("left", "stayed"):
            raise Fault("syntax", f"`{rest}` has no meaning here", _FORMS)
        else:
            statuses = {"fell": Status.REMOVED, "captured": Status.CAPTURED, "left": Status.LEFT}
            for each in self._models(subjects):
                self._befall(
                    each, statuses.get(verb, Status.RESERVE), self._subjects(rest) if rest else []
                )

    def _befall(self, model: Model, status: Status, agents: Sequence[Owner]) -> None:
        fate = self._fates.get(model, c.Fate(self._ref(model), Status.ON_BOARD))
        if fate.status is not Status.ON_BOARD:
            raise Fault("duplicate-name", f"an earlier line says what became of {model.name}")
        by: Owner | None = None
        if agents and status is Status.CAPTURED:
            by = self._side(agents[0].name)
        elif agents:
            if agents[1:]:
                advice = f"name one, such as {agents[0].name}, or leave out who it was"
                raise Fault("wrong-count", f"only one can have brought down {model.name}", advice)
            by = next(iter(self._models(agents)), None)  # A unit's first figure has the credit.
        if by and model.side and side_of(by) is model.side:
            advice = "if it fell to a friend, leave out who it was"
            raise Fault("wrong-side", f"{by.name} is no enemy of {model.name}", advice)
        self._fates[model] = evolve(fate, status=status, by=self._ref(by) if by else None)

    def _order(self, who: str, words: str, span: Span) -> None:
        piece = self._named(who)
        side = side_of(piece)
        if side not in self._camp.ids or not words.strip():
            raise Fault(
                "syntax", "an order is a force or a figure, a colon, and what it does", _FORMS
            )
        actor = "" if piece is side else piece.name
        self.orders.append(Order(self._camp.ids[side], actor, words.strip(), span))

    def _value(self, target: str, given: str, span: Span) -> None:
        reported = self._camp.backdrop.campaign.reported
        for field in sorted(reported, key=lambda each: -len(each.name)):
            name = re.escape(spaced(field.name))
            whose = re.fullmatch(
                rf"(?:set )?(?:(.+?)(?:['’]s?)?[. ]+)?{name}", spaced(target).strip(), re.I
            )
            if whose and bool(whose[1]) == bool(field.owner):
                owner = self._owner(whose[1], field) if whose[1] else None
                self._values[owner, field] = self._worked_out(given.strip(), field, span)
                return
        known = listed(f"`{self.example(each)}`" for each in reported)
        advice = f"it goes by {known}" if known else "it goes only by who won and who fell"
        raise Fault("unknown-field", f"the campaign does not ask for {target.strip()}", advice)

    def _owner(self, name: str, field: code.Field) -> Owner:
        piece = self._named(name)
        piece = piece.unit if isinstance(piece, Model) and field.owner == "unit" else piece
        if owner_word(piece) != field.owner:
            message = f"{field.name} is a field of a {field.owner}, and {piece.name} is not one"
            raise Fault("wrong-type", message, f"write `{self.example(field)}`")
        return piece

    def _worked_out(self, text: str, field: code.Field, span: Span) -> Any:
        kind = field.type.item or field.type
        if kind in (t.MODEL, t.UNIT, t.SIDE) and key_of(text) != "none":
            pieces = self._subjects(text.strip("[]")) if text.strip("[]") else []
            if any(owner_word(it) != kind.name.lower() for it in pieces) or (
                not field.type.item and len(pieces) != 1
            ):
                raise Fault("wrong-type", f"{field.name} must be {field.type.noun}")
            return tuple(pieces) if field.type.item else pieces[0]
        checker = self._camp.backdrop.checker
        start = evolve(span, column=span.source.line(span.line).find("=") + 2)
        with checker.aside() as report:
            tree = parse_expression(f" {text}", start, checker.limits)
            formula = checker.formula(tree, field.type, what=field.name)
        if report.failed:
            raise SkirmishError(*report.in_order())
        return self._camp.battle.value_of(formula)


def _key(name: str) -> str:
    return key_of(re.sub(r"\[(\d+)\]", r" \1", bare(name)))
