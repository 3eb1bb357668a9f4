"""What the figures mean, in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import floor, log10

from attrs import evolve, frozen

from skirmishlang import names
from skirmishlang.analysis.simulation.caveats import Caveat
from skirmishlang.analysis.simulation.comparison import (
    Comparison,
    Shift,
    compare,
    is_a_stand_off,
    leader,
    most_even,
)
from skirmishlang.analysis.simulation.experiment import Experiment
from skirmishlang.analysis.simulation.measures import Measure
from skirmishlang.analysis.simulation.simulation import Simulation
from skirmishlang.analysis.simulation.summary import Example, Share, Summary
from skirmishlang.analysis.simulation.tally import DRAW
from skirmishlang.bots.seats import played_by
from skirmishlang.names import counted, listed

KILLS = "A kill goes to the enemy unit that struck the blow. Other losses are nobody's kill."
NOBODY = "(nobody)"
PRACTICE = "The ranges cover the luck of the dice, and not that of any practice that the bots had."
_NOT_LUCK = "That is more than luck"
INTERVALS = "The true share lies in its likely range 19 times in 20."


@frozen
class Results:
    """All that a view shows."""

    title: str
    seed: int
    summaries: Sequence[Summary]
    verdict: Sequence[str]  # The first sentence is the answer.
    caveats: Sequence[Caveat]

    @staticmethod
    def of(simulation: Simulation, compared: bool = False) -> Results:
        """Several cases are a sweep, unless the second is `compared` with the first."""
        summaries = simulation.summaries()
        compared = compared or simulation.compared
        caveats = simulation.caveats(compared)
        if compared:
            verdict = _on_the_change(compare(simulation))
        else:
            verdict = _on_the_sweep(summaries) if summaries[1:] else _on_fairness(summaries[0])
        verdict = [
            *with_doubt(verdict, caveats),
            *_on_stopping(simulation),
            *on_the_bots(simulation),
        ]
        title = simulation.cases[0].game.program.title
        return Results(title, simulation.seed, summaries, verdict, caveats)

    @property
    def extent(self) -> str:
        each = " for each case" if self.summaries[1:] else ""
        return f"{counted(self.summaries[0].battles, 'battle')}{each}, seed {self.seed}"


def with_doubt(verdict: Sequence[str], caveats: Sequence[Caveat]) -> list[str]:
    """Under a grave caveat, the figures are only of how the bots played, whatever luck did."""
    if not any(each.is_grave for each in caveats):
        return list(verdict)
    answer, *rest = verdict
    rest = [each for each in rest if not each.startswith(_NOT_LUCK)]
    return [f"In doubt, for the reasons above. As it was played: {answer}", *rest]


def on_the_bots(experiment: Experiment, practised: bool = True) -> list[str]:
    players = experiment.tables.tables[0].battle.players
    may_practise = practised and any(hasattr(each, "study") for each in players)
    return [*filter(None, [played_by(experiment.seats)]), *[PRACTICE] * may_practise]


def _on_stopping(simulation: Simulation) -> list[str]:
    if simulation.within is None:
        return []
    what = "change" if simulation.compared else "share"
    within = f"within {100 * simulation.within:g} in 100"
    if simulation.is_sure:
        return [f"Every {what} is known to {within}."]
    return [f"It was stopped before every {what} was known to {within}."]


def amount(measure: Measure, value: float) -> str:
    return f"{round(value, 2) + 0.0:,g}{measure.unit}"


def on_the_mean(measure: Measure) -> str:
    """It is empty if the values are not amounts."""
    if measure.mean is None:
        return ""
    words = f"{amount(measure, measure.mean)} on average"
    if measure.interval:
        low, high = (amount(measure, each) for each in measure.interval)
        words += f" (likely {low} to {high})"
    return words


def spread(measure: Measure, most: int) -> list[tuple[str, int]]:
    """A histogram of about this many bars. What is not an amount has bars of its own."""
    amounts = measure.amounts
    others = [(value, n) for value, n in measure.values.items() if isinstance(value, str)]
    if others[most:]:
        others[most - 1 :] = [("(others)", sum(n for _, n in others[most - 1 :]))]
    if len(amounts) <= most:
        return [*((amount(measure, value), n) for value, n in amounts.items()), *others]
    rough = (max(amounts) - min(amounts)) / most
    width = next(w for w in (n * 10 ** floor(log10(rough)) for n in (1, 2, 5, 10)) if w >= rough)
    counts: Counter[int] = Counter()
    for value, count in amounts.items():
        counts[floor(value / width + 1e-9)] += count
    every = range(min(counts), max(counts) + 1)
    return [*((f"from {amount(measure, n * width)}", counts[n]) for n in every), *others]


def percent(fraction: float) -> str:
    return names.percent(fraction, places=1)


def likely_range(share: Share) -> str:
    return "{:.1%} to {:.1%}".format(*share.interval)


def describe(example: Example) -> str:
    others = "draw" if example.outcome == "draw" else "unfinished battle"
    result = f"win for {example.winner}" if example.winner else others
    if example.turns is None:
        return f"{example.kind.title()} {result}: {counted(example.models_left or 0, 'model')} left"
    turns = counted(example.turns, "turn")
    if example.kind == "typical":
        return f"Typical {result}: {turns}"
    return f"{example.kind.title()}: {turns}, {result}"


def bands(lengths: dict[int, int], most: int, span: range | None = None) -> list[tuple[str, int]]:
    """A histogram with at most this many bars, each of the same number of turns."""
    span = span or range(min(lengths), max(lengths) + 1)
    width = -(-len(span) // most)
    return [
        (
            str(first) if width == 1 else f"{first}-{first + width - 1}",
            sum(count for turns, count in lengths.items() if first <= turns < first + width),
        )
        for first in span[::width]
    ]


def _on_fairness(summary: Summary) -> list[str]:
    if not any(each.count for each in summary.wins):
        return ["No side won a battle."]
    first, *others = sorted(summary.wins, key=lambda each: -each.count)
    if not others:
        return [f"{percent(first.fraction)} of the battles are a win for {first.name}."]
    second = others[0]
    score = f"{percent(first.fraction)} against {percent(second.fraction)}"
    if leader(summary):
        return [
            f"This battle favours {first.name}: {score} for {second.name}.",
            "That is more than luck.",
        ]
    most = evolve(first, battles=first.count + second.count).interval[1]
    return [
        f"{first.name} and {second.name} may be evenly matched: {score} could be luck.",
        f"These battles cannot rule out a split as wide as {most * 100:.0f} to "
        f"{100 - most * 100:.0f}. More battles would narrow that.",
    ]


def _on_the_change(comparison: Comparison) -> list[str]:
    before, after = comparison.before, comparison.after
    moved = [each for each in comparison.shifts if each.gained or each.lost]
    real = [each for each in moved if each.more_than_luck]
    lead = after.label[:1].upper() + after.label[1:]
    if real:
        verdict = [
            f"{lead}, {listed(map(_movement, real))}.",
            "That is more than luck, which would give so big a difference "
            f"{_how_often(max(each.by_luck for each in real))}.",
        ]
    elif moved:
        biggest = max(moved, key=lambda each: abs(each.gained - each.lost))
        low, high = (f"{100 * each:+.1f}" for each in biggest.interval)
        verdict = [
            f"{lead}, {_movement(biggest)}. That could be luck.",
            f"The true change is likely to be between {low} and {high} battles in 100. "
            "More battles would narrow that.",
        ]
    else:
        verdict = [f"{lead}, every battle has the same result as without."]
    if comparison.length_differs:
        way = "longer" if after.mean_turns > before.mean_turns else "shorter"
        turns = f"{after.mean_turns:.1f} turns against {before.mean_turns:.1f}"
        verdict.append(f"Battles are {way}, by more than luck: {turns}.")
    return verdict


def _movement(shift: Shift) -> str:
    share = shift.before
    others = "draws" if share.result == DRAW else "unfinished battles"
    subject = f"wins for {share.side}" if share.side else others
    if shift.gained == shift.lost:
        return f"{subject} stay at {percent(share.fraction)}"
    verb = "rise" if shift.gained > shift.lost else "fall"
    return f"{subject} {verb} from {percent(share.fraction)} to {percent(shift.after.fraction)}"


def _how_often(chance: float) -> str:
    times = next(each for each in (1_000, 100, 20) if chance < 1 / each)
    return f"less than once in {times:,} tries"


def _on_the_sweep(summaries: Sequence[Summary]) -> list[str]:
    best = most_even(summaries)
    if best is None:
        return ["No case has sides to compare: there is only one, or none won a battle."]
    score = listed(f"{each.name} {percent(each.fraction)}" for each in best.wins)
    verdict = [f"The most even is {best.label}: {score}."]
    fought = [each for each in summaries if not is_a_stand_off(each)]
    if ahead := leader(best):
        verdict.append(f"It still favours {ahead.name}, by more than luck.")
    elif close := [each.label for each in fought if each is not best and not leader(each)]:
        verdict.append(f"No side leads by more than luck there, nor with {listed(close, 'or')}.")
    elif fought:
        verdict.append("No side leads there by more than luck.")
    if stalled := [each for each in summaries if is_a_stand_off(each)]:
        few = "Few battles" if any(it.count for s in stalled for it in s.wins) else "No battle"
        verdict.append(f"{few} had a winner with {listed((it.label for it in stalled), 'or')}.")
    return verdict
