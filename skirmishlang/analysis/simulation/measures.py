"""Any value at a battle's end, over many battles."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import fsum, isfinite, sqrt

from attrs import frozen

from skirmishlang.advice import ByCommand, advise
from skirmishlang.analysis.simulation.tally import CaseTally, Measured
from skirmishlang.analysis.statistics import DOUBT, z_for
from skirmishlang.battle.battle import Battle
from skirmishlang.diagnostics import error
from skirmishlang.engine.display import show
from skirmishlang.loading import Game
from skirmishlang.program import types as t
from skirmishlang.program import whole

MEASURE = "--measure"
_CM_TO_AN_INCH = 2.54


@frozen
class Measure:
    expression: str
    unit: str  # It is empty unless the amounts are lengths.
    values: dict[Measured, int]  # This counts battles: amounts in order, then the rest by number.

    @property
    def amounts(self) -> dict[float, int]:
        return {value: n for value, n in self.values.items() if not isinstance(value, str)}

    @property
    def mean(self) -> float | None:
        amounts = self.amounts
        total = fsum(value * n for value, n in amounts.items())
        return total / sum(amounts.values()) if amounts else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Of the mean."""
        mean, battles = self.mean, sum(self.amounts.values())
        if mean is None or battles < 2:
            return None
        squares = fsum((value - mean) ** 2 * n for value, n in self.amounts.items())
        z = z_for(DOUBT)
        student = z + (z**3 + z) / (4 * (battles - 1))  # It allows for having few battles.
        reach = student * sqrt(squares / (battles - 1) / battles)
        return mean - reach, mean + reach

    def as_json(self) -> dict[str, object]:
        return {
            "expression": self.expression,
            "mean": self.mean,
            "interval": self.interval and list(self.interval),
            "values": [{"value": value, "battles": n} for value, n in self.values.items()],
        }


def measure_in(game: Game, text: str) -> whole.Formula:
    formula = game.formula(text, MEASURE)
    if {formula.gives, formula.gives.item} & {t.DICE, t.LENGTH_DICE}:
        message = "these are dice, and nobody rolls them at the end of a battle"
        odds = ByCommand("`skirmish odds` tells how dice fall")
        advice = advise("measure something of the battle, such as `turn`; ", odds)
        raise error("wrong-type", message, formula.span, advice)
    return formula


def measured(battle: Battle, formula: whole.Formula) -> Measured:
    """Amounts are kept to a hundredth, so that there are not as many of them as battles."""
    value = battle.value_of(formula)
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction):
        return show(value, battle.state)
    amount = float(value) * (_CM_TO_AN_INCH if _unit(battle, formula) == "cm" else 1)
    return round(amount, 2) + 0.0 if isfinite(amount) else show(value, battle.state)


def _unit(battle: Battle, formula: whole.Formula) -> str:
    return "" if formula.gives != t.LENGTH else "cm" if battle.state.metric else '"'


def measures_in(
    tally: CaseTally, battle: Battle, formulas: Sequence[whole.Formula]
) -> tuple[Measure, ...]:
    def order(item: tuple[Measured, int]) -> tuple[bool, float, str]:
        value, count = item
        return (True, -count, value) if isinstance(value, str) else (False, value, "")

    return tuple(
        Measure(
            formula.span.source.text,
            _unit(battle, formula),
            dict(
                sorted(((v, n) for (m, v), n in tally.measured.items() if m == number), key=order)
            ),
        )
        for number, formula in enumerate(formulas)
    )
