"""Exact odds against plain enumeration, on rules that are made up by chance.

    python -m benchmarks.odds_agree [--rules 500] [--seed 0]

The exit status is 1 if any fraction differs. The rules for which it does are printed.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter

from skirmishlang.analysis.odds.odds import battle_odds
from skirmishlang.diagnostics import SkirmishError
from tests.cases import game_of
from tests.enumeration import TooManyFalls, plain_odds
from tests.generated_rules import generated


def compared(seed: int, most: int) -> str:
    """How it went. Plain enumeration may run the battle at most so often."""
    text, of = generated(seed)
    game = game_of(text)
    try:
        wanted = plain_odds(game, of, most)
    except TooManyFalls:
        return "too many falls"
    except SkirmishError:
        if game.errors:
            raise
        wanted = None
    try:
        found = {each.value: each.fraction for each in battle_odds(game, of).outcomes}
    except SkirmishError:
        found = None
    if found != wanted:
        return "DIFFER"
    return "both fail" if wanted is None else "agree" if len(wanted) > 1 else "agree on one outcome"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    verdicts: Counter[str] = Counter()
    for seed in range(given.seed, given.seed + given.rules):
        verdicts[verdict := compared(seed, most=2_000)] += 1
        if verdict == "DIFFER":
            print(f"# seed {seed}", *generated(seed), sep="\n")
    print(dict(verdicts))
    return int("DIFFER" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
