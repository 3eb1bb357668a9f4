"""A bare number beside a unit's name is points in some lists, and models in others."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction

from attrs import frozen

from skirmishlang.advice import ByCommand, advise
from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.names import clipped

MEANINGS = ("models", "points", "name")
SHAPES = ("round", "square", "plain")
NUMBER = r"(?:\d{1,3}(?:[,. ]\d{3}){1,2}(?!\d)|\d{1,9}(?:[.,]\d\d?(?!\d))?)"
_POINTS = r"(?:points?|pts?|pnts|punkte|pkt|puntos|punti|p|gc|credits?|cr|ducats?|gold|ss)\b\.?"
_MODELS = r"(?:models?|figures?|figs?|minis?|m[ae]n|strong)\b"
PRICE = re.compile(
    rf"(?<![\w.])(?<!\d,)([+-]?{NUMBER})(?: ?/ ?{NUMBER})? ?{_POINTS}(?![\w-])", re.I
)
SIZE = re.compile(rf"(?<![\w.])(\d{{1,9}})[ -]?{_MODELS}(?![\w-]| at )", re.I)
BARE = re.compile(rf"\( ?({NUMBER}) ?\)|\[ ?({NUMBER}) ?\]")


def amount(digits: str) -> Fraction:
    """Points come in thousands, and never in thousandths."""
    return Fraction(re.sub(r"[,. ](?=\d{3})", "", digits).replace(",", "."))


def shape_of(found: re.Match[str]) -> str:
    return "round" if found[1] else "square"


@frozen
class BracketQuestion:
    key: str  # Under this key, give one of `MEANINGS` among the answers.
    text: str


class Brackets:
    """The keys of `answers` are those of questions, or `SHAPES`, or empty for every bracket."""

    def __init__(self, answers: Mapping[str, str], report: Report) -> None:
        self._answers, self._report = answers, report
        self.questions: dict[str, BracketQuestion] = {}

    def told(self, shape: str, place: Excerpt) -> str | None:
        keys = (f"{place.source.name}:{shape}", shape, "")
        return next((self._answers[key] for key in keys if key in self._answers), None)

    def ask(self, shape: str, number: str, place: Excerpt) -> None:
        key = f"{place.source.name}:{shape}"
        if key not in self.questions:
            text = f"in `{clipped(place.text, 60)}`, is {number} the number of models, or points?"
            self.questions[key] = BracketQuestion(key, text)
            advice = ByCommand(
                "add --brackets models or --brackets points, or --brackets name if it is part of "
                f"the name. For numbers written in this way alone, --brackets {shape}=models"
            )
            self._report.extend(place.error("unclear-bracket", text, advise(advice)).diagnostics)
