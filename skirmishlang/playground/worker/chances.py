"""The odds of an order, in few enough words to put on its target."""

from __future__ import annotations

from skirmishlang.analysis.odds.order import OrderOdds
from skirmishlang.analysis.odds.result import Odds
from skirmishlang.floats import added_up
from skirmishlang.names import percent
from skirmishlang.playground.worker.work import Json

_HAIR = 1e-9
_UNASKED_SHARE = 0.1  # of the usual work


def is_too_slow(stage: str, done: float) -> bool:
    """Odds that nobody has asked for must not keep a click waiting."""
    return stage != "exact" or done > _UNASKED_SHARE


def in_brief(found: OrderOdds, own_side: int) -> Json | None:
    """`badge` is the chance of hurting an enemy. None if nobody can be hurt."""
    odds = found.odds
    if odds.stopped:
        return {"is_slow": True}

    def others(counts: tuple[int, ...]) -> int:
        return sum(counts) - counts[own_side]

    kills = odds.seen_as(lambda end: others(end.losses))
    hurts = _any(odds.seen_as(lambda end: others(end.wounds) + others(end.losses)))
    losses = found.losses(own_side)
    is_hurt = _any(odds.seen_as(lambda end: end.wounds[own_side] + end.losses[own_side]))
    parts = [
        f"{_share(hurts)} to wound" if hurts > _any(kills) + _HAIR else "",
        _toll(kills, "to kill", "kills"),
        f"{_share(is_hurt)} to be wounded" if is_hurt > _any(losses) + _HAIR else "",
        _toll(losses, "to lose a model", "loses"),
    ]
    if not (words := ", ".join(filter(None, parts))):
        return None
    return {"badge": _share(hurts), "words": f"about {words}" if odds.samples else words}


def _any(odds: Odds) -> float:
    return added_up(each.probability for each in odds.outcomes if each.value > 0)


def _toll(odds: Odds, of_one: str, of_many: str) -> str:
    if _any(odds) < _HAIR:
        return ""
    is_many = any(each.value > 1 for each in odds.outcomes)
    mean = f" ({of_many} {odds.mean:.1f} on average)" if is_many else ""
    return f"{_share(_any(odds))} {of_one}{mean}"


def _share(probability: float) -> str:
    return percent(probability, 0)
