"""How the time to open a ledger grows with its length.

    python benchmarks/campaigns.py

Twelve forces play a small game until the ledger holds 300 battles. Each length is then opened and
shown, as `campaign status` does, and the times are given as ratios to the shortest.
"""

from __future__ import annotations

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from skirmishlang.campaign import meetings
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import ledger_bytes, parse_ledger
from skirmishlang.campaign.overview import Overview
from skirmishlang.campaign.players import found_league
from skirmishlang.campaign.playtest import Trial, fight
from skirmishlang.limits import Limits
from skirmishlang.loading import load
from tests.campaign import club

LENGTHS = (75, 150, 300)


def ledgers() -> dict[int, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        rules = club.RULES.replace("3 rounds", "60 rounds").replace(
            "recruit: never", "recruit: always"
        )
        club.write(rules, players=12, folder=Path(folder))
        league = found_league(load(Path(folder, "club.skirm")), 1)
    trial, found = Trial.of(league, None, None, 300), {}
    for battles in range(1, max(LENGTHS) + 1):
        league.settle(Answers())
        meeting = meetings.next_meeting(league)
        assert meeting
        fight(league, meeting, trial)
        if battles in LENGTHS:
            found[battles] = ledger_bytes(league.ledger)
    return found


def seconds(data: bytes, shows: bool) -> float:
    began = time.process_time()
    ledger, season = parse_ledger(data, "")
    if shows:
        Overview(League(ledger, season, Limits())).as_json()
    return time.process_time() - began


def main() -> None:
    found = ledgers()
    print("battles  kilobytes  to open  to open and show")
    times = {
        n: [min(seconds(it, shows) for _ in range(7)) for shows in (False, True)]
        for n, it in found.items()
    }
    for battles, (opening, showing) in times.items():
        first = times[min(LENGTHS)]
        size = len(found[battles]) // 1000
        print(f"{battles:7}  {size:9}  {opening / first[0]:7.2f}  {showing / first[1]:16.2f}")


if __name__ == "__main__":
    main()
