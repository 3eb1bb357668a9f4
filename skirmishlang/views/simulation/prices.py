"""What `price` found: in words, in the terminal and as a page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from skirmishlang.analysis.pricing.price_list import Matchup, Price, PriceList, rounded
from skirmishlang.analysis.pricing.pricing import Pricing
from skirmishlang.analysis.simulation.caveats import Caveat
from skirmishlang.names import counted, listed
from skirmishlang.views.pages import page
from skirmishlang.views.simulation.verdicts import on_the_bots, with_doubt

if TYPE_CHECKING:
    from rich.console import Console

_RANGES = "A price is for a mixed bag of opponents, on this table and with these bots."
_MATCHUPS = "A cell is what one of the row is worth in points, against an army of the column."
_MOST_TOLD, _MOST_COLUMNS = 5, 10


@frozen
class PriceResults:
    title: str
    found: PriceList
    verdict: Sequence[str]
    caveats: Sequence[Caveat]

    @staticmethod
    def of(pricing: Pricing) -> PriceResults:
        """Raises an error unless it `has_prices`."""
        found, caveats = pricing.price_list(), pricing.caveats()
        verdict = [*with_doubt(_verdict(found), caveats), *on_the_bots(pricing, practised=False)]
        return PriceResults(pricing.cases[0].game.program.title, found, verdict, caveats)

    @property
    def extent(self) -> str:
        return f"{counted(self.found.battles, 'battle')}, seed {self.found.seed}"

    @property
    def troops(self) -> dict[str, float]:
        return {each.troop: each.listed_points for each in self.found.matchups}

    def row(self, troop: str) -> list[Matchup | None]:
        own = {each.against: each for each in self.found.matchups if each.troop == troop}
        return [own.get(each) for each in self.troops]


def _points(points: float) -> str:
    return f"{rounded(points):,g}"


def _points_of(price: Price) -> str:
    return "+" * (price.kind == "gear" and price.points >= 0) + _points(price.points)


def _between(interval: tuple[float | None, float | None]) -> str:
    low, high = interval
    return "" if low is None or high is None else f"{_points(low)} to {_points(high)}"


def _label(name: str, price: Price) -> str:
    return f"{name} with {listed(price.includes)}" if price.includes else name


def _worth(matchup: Matchup) -> str:
    low, high = matchup.interval
    if low is None:
        return "?" if high is None else f"under {_points(high)}"
    return f"over {_points(low)}" if high is None else _points(matchup.points)


def _verdict(found: PriceList) -> list[str]:
    prices = (f"{it} {_points_of(price)}" for it, price in found.prices.items() if it != found.base)
    base = f"If {found.base} costs {_points_of(found.prices[found.base])}"
    return [f"{base}: {listed(prices, most=len(found.prices))}.", *_on_opponents(found)]


def _on_opponents(found: PriceList) -> list[str]:
    """The troops whose worth swings most, each with its best and its worst opponent."""
    swings = []
    for troop in dict.fromkeys(each.troop for each in found.matchups if each.stands_out):
        own = [it for it in found.matchups if it.troop == troop and it.interval != (None, None)]
        best, worst = (pick(own, key=lambda each: each.points) for pick in (max, min))
        if troop != found.base and best is not worst:
            ends = (f"{_worth(each)} against {each.against}" for each in (best, worst))
            words = f"{troop} depends on the opponent: {listed(ends)}."
            swings.append((worst.points / best.points, words))
    if not swings and len({each.troop for each in found.matchups}) > 2:
        return ["No price was shown to depend on the opponent."]
    return [words for _, words in sorted(swings)[:_MOST_TOLD]]


def print_prices(console: Console, results: PriceResults) -> None:
    from skirmishlang.views.simulation import terminal_parts as parts

    found, troops = results.found, results.troops
    parts.opening(console, results.title, results.extent, results.caveats)
    prices = [
        (
            _label(name, it),
            _points_of(it),
            "the base" if name == found.base else _between(it.interval),
        )
        for name, it in found.prices.items()
    ]
    parts.section(console, "Prices", parts.columns("<>>", prices, "", "points", "likely range"))
    parts.note(console, _RANGES)
    rows = [
        [f"{number} {troop}", _points(points)]
        + [_worth(it) + "*" * it.stands_out if it else "" for it in results.row(troop)]
        for number, (troop, points) in enumerate(troops.items(), 1)
    ]
    for first in range(0, len(troops), _MOST_COLUMNS):
        numbers = range(first + 1, len(troops) + 1)[:_MOST_COLUMNS]
        cells = [row[:2] + row[numbers[0] + 1 : numbers[-1] + 2] for row in rows]
        table = parts.columns("<>" + ">" * len(numbers), cells, "", "price", *map(str, numbers))
        parts.section(console, "Each against each", table)
    parts.note(console, _MATCHUPS)
    parts.note(console, "A * marks one that is off its price by more than luck.")
    parts.closing(console, results.verdict)


def prices_page(results: PriceResults) -> str:
    prices = results.found.prices.values()
    dearest = max(min(each.interval[1], 2 * each.points) for each in prices)
    words = {"points": _points, "points_of": _points_of, "between": _between, "label": _label}
    return page(
        "simulation/prices.html",
        results.title,
        ["simulation/charts.css"],
        results=results,
        found=results.found,
        words={**words, "worth": _worth, "RANGES": _RANGES, "MATCHUPS": _MATCHUPS},
        scaled=lambda points: min(1.0, max(0.0, points / dearest)),
    )
