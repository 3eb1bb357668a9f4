"""What `balance` found: in words, in the terminal and as a page."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from attrs import frozen

from skirmishlang.analysis.simulation.balance import Balancing, Evenness, ValueTried
from skirmishlang.analysis.simulation.caveats import Caveat
from skirmishlang.names import counted, listed, percent
from skirmishlang.views.pages import page
from skirmishlang.views.simulation.verdicts import on_the_bots, with_doubt

if TYPE_CHECKING:
    from rich.console import Console

_NOTE = "A value that was soon out of the running has few battles, and so a wide range."


@frozen
class BalanceResults:
    title: str
    found: Evenness
    verdict: Sequence[str]
    caveats: Sequence[Caveat]

    @staticmethod
    def of(balancing: Balancing) -> BalanceResults:
        found, caveats = balancing.evenness(), balancing.caveats()
        verdict = [*with_doubt(_verdict(found), caveats), *on_the_bots(balancing)]
        return BalanceResults(balancing.cases[0].game.program.title, found, verdict, caveats)

    @property
    def extent(self) -> str:
        return f"{counted(self.found.battles, 'battle')}, seed {self.found.seed}"

    @property
    def sides_shown(self) -> list[str]:
        """Of two sides, one's share tells the other's."""
        sides = list(self.found.trials[0].wins)
        return sides if sides[2:] else sides[:1]


def _share(trial: ValueTried, side: str) -> str:
    return percent(trial.share(side), 0) if trial.decided else "-"


def _range(trial: ValueTried, side: str) -> str:
    return "{:.0%} to {:.0%}".format(*trial.intervals[side]) if trial.decided else ""


def _verdict(found: Evenness) -> list[str]:
    best = found.nearest
    if best is None:
        return [f"No value of {found.setting} makes it even: hardly a battle had a winner."]
    at, sides = f"{found.setting}={best.value}", list(best.wins)
    shown = sides if sides[2:] else [found.favours or sides[0]]
    shares = listed(f"{it} wins {_share(best, it)} (likely {_range(best, it)})" for it in shown)
    there = f"Of the battles decided there, {shares}."
    if not found.is_settled:
        answer = [f"The search was cut short. The most even so far is {at}.", there]
    elif found.value is None:
        ahead = f"{found.favours} is ahead at every one"
        answer = [f"No value of {found.setting} here makes it even: {ahead}."]
        return [
            *answer,
            f"The nearest is {at}. {there}",
            "Try other values, or vary something else.",
        ]
    elif found.favours:
        answer = [f"The most even is {at}, but it still favours {found.favours}.", there]
    else:
        answer = [f"{at} makes it even, as far as these battles can tell.", there]
    if rivals := _rivals(found):
        return [*answer, f"They cannot rule out that {rivals} is as even."]
    return [*answer, "Every other value is less even, by more than luck."]


def _rivals(found: Evenness) -> str:
    """Neighbours are told as a range."""

    def is_a_rival(trial: ValueTried) -> bool:
        return trial is not found.nearest and trial.value in found.candidates

    words = []
    for run in (list(run) for is_so, run in groupby(found.trials, is_a_rival) if is_so):
        values = [str(each.value) for each in run]
        words += [f"{values[0]} to {values[-1]}"] if values[2:] else values
    return listed(words, "or")


def print_balance(console: Console, results: BalanceResults) -> None:
    from skirmishlang.views.simulation import terminal_parts as parts

    found, sides = results.found, results.sides_shown
    parts.opening(console, results.title, results.extent, results.caveats)
    rows = [
        [
            f"{'> ' * (each is found.nearest)}{each.value}",
            f"{each.battles:,}",
            *(cell for side in sides for cell in (_share(each, side), _range(each, side))),
            "" if sides[1:] else parts.bar(console, each.share(sides[0]), "cyan"),
        ]
        for each in found.trials
    ]
    headings = [found.setting, "battles", *(it for side in sides for it in (side, "likely")), ""]
    table = parts.columns(">" * (len(headings) - 1) + "<", rows, *headings)
    parts.section(console, "Share of the decided battles", table)
    parts.note(console, _NOTE)
    parts.closing(console, results.verdict)


def balance_page(results: BalanceResults) -> str:
    return page(
        "simulation/balance.html",
        results.title,
        ["simulation/charts.css"],
        results=results,
        found=results.found,
        share=_share,
        note=_NOTE,
    )
