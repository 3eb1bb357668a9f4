"""Prices in a designer's terms, and as house rules."""

from __future__ import annotations

from attrs import frozen

from skirmishlang.diagnostics import Diagnostic
from skirmishlang.names import as_written


@frozen
class Price:
    points: float
    interval: tuple[float, float]
    kind: str  # It is profile or gear.
    includes: tuple[str, ...] = ()  # This is the kit that a profile was priced with.


@frozen
class Matchup:
    """What a troop is worth against one opponent, if that opponent costs what the list says."""

    troop: str
    against: str
    points: float
    interval: tuple[float | None, float | None]  # An end is none if the battles set it no bound.
    listed_points: float  # This is what the troop costs by the list.
    stands_out: bool  # The two differ, by more than luck and by enough to matter.


@frozen
class PriceList:
    seed: int
    base: str
    battles: int
    prices: dict[str, Price]
    matchups: tuple[Matchup, ...]
    caveats: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]

    @property
    def house_rules(self) -> str:
        """The text of a file that gives these prices to the part `points_limits`."""
        lines = ['house rules "Prices"', "uses points_limits", ""]
        for name, price in self.prices.items():
            field = "extra_points" if price.kind == "gear" else "points"
            low, high = map(rounded, price.interval)
            note = "the base" if name == self.base else f"likely {low:g} to {high:g}"
            lines.append(f"set {as_written(name)}.{field} = {rounded(price.points):g}    # {note}")
        included = dict.fromkeys(it for price in self.prices.values() for it in price.includes)
        for name in included:
            lines.append(f"set {as_written(name)}.extra_points = 0    # in its bearer's price")
        return "\n".join(lines) + "\n"


def rounded(points: float) -> float:
    """Whole points, unless they are so few that a whole one would be coarse."""
    return round(points, 0 if abs(points) >= 10 else 1) + 0.0
