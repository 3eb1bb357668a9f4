"""A playtest of a campaign. Several workers play its seasons, and one says what they show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from skirmishlang.battle.battle import MAX_TURNS
from skirmishlang.campaign.findings import SeasonFindings
from skirmishlang.campaign.players import found_league
from skirmishlang.campaign.playtest import SeasonPlayed, Trial, play_season
from skirmishlang.campaign.playtest_report import Table, report_on
from skirmishlang.playground.worker.club.sitting import sound
from skirmishlang.playground.worker.jobs import seed_in
from skirmishlang.playground.worker.work import Json, Work


def begin(work: Work, seed: str = "") -> Json:
    """The seed, which every worker must be told, and the forces."""
    league = found_league(sound(work.game), seed_in(seed))
    return {"seed": str(league.seed), "forces": [each.name for each in league.season.forces]}


def play(work: Work, seed: str, number: int, bot: str = "", rounds: int | None = None) -> Json:
    trial = Trial.of(found_league(work.game, int(seed)), rounds, bot or None, MAX_TURNS)
    played = play_season(trial, int(seed) + number)
    return played._asdict() | {"guessed": [*played.guessed]}


def findings(seasons: Sequence[Json], forces: Sequence[str]) -> Json:
    played = (
        it._replace(battles=Counter(it.battles), guessed=frozenset(it.guessed))
        for it in (SeasonPlayed(**each) for each in seasons)
    )
    found = SeasonFindings([*played])
    parts = [it._asdict() if isinstance(it, Table) else it for it in report_on(found, forces)]
    return {"caveats": [*found.caveats], "parts": parts}
