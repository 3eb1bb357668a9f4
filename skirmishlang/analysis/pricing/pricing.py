"""Fights varied forces in rounds, each bought at the prices that the earlier rounds suggest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import exp, inf

from skirmishlang.analysis.pricing.armies import Recruiter
from skirmishlang.analysis.pricing.model import Army, Clash, Fit, log_chance
from skirmishlang.analysis.pricing.price_list import Matchup, Price, PriceList
from skirmishlang.analysis.pricing.rates import Rates
from skirmishlang.analysis.pricing.troops import Catalogue, Priced, Troop
from skirmishlang.analysis.simulation.batches import Batch
from skirmishlang.analysis.simulation.caveats import Caveat, Doubter
from skirmishlang.analysis.simulation.experiment import Case, Experiment
from skirmishlang.analysis.simulation.line_ups import LineUp
from skirmishlang.analysis.simulation.tally import CaseTally, Findings
from skirmishlang.analysis.statistics import DOUBT
from skirmishlang.battle.battle import MAX_TURNS
from skirmishlang.battle.first_values import IDLE_SETTING
from skirmishlang.bots.seats import seats_of
from skirmishlang.diagnostics import Diagnostic, error
from skirmishlang.loading import Game
from skirmishlang.names import counted, listed, percent

BASE_POINTS = 10.0
_BATTLES_FOR_A_TROOP = 300
_ROUNDS = 8
_FEWEST_PAIRS, _PAIRS_FOR_A_MATCHUP = 48, 5
_FEWEST_DECIDED = 20
_MATTERS = 1.2  # A troop is worth this many times more or less than its price.
_MANY_BENCHED = 0.1
_FLAT, _LOPSIDED, _VAGUE = 1.0, 0.85, 3.0


class Pricing(Experiment):
    """Each pair of forces fights as often from one seat as from the other."""

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        seed: int,
        bots: Mapping[str, str] | None = None,
        max_turns: int = MAX_TURNS,
        *,
        base: str | None = None,
        points: float = BASE_POINTS,
        battles: int | None = None,
    ) -> None:
        super().__init__([Case(game)], seed, bots, max_turns)
        self._venue, self._points = self.tables.venue, points
        self.catalogue = Catalogue(game, self._venue, names, base)
        troops = self.catalogue.troops
        battles = battles or _BATTLES_FOR_A_TROOP * len(troops)
        matchups = len(troops) * (len(troops) - 1) // 2
        pairs = max(_FEWEST_PAIRS, _PAIRS_FOR_A_MATCHUP * matchups)
        self._seeds = max(2, battles // (2 * pairs))  # To lay out a table costs about two battles.
        self._pairs = max(1, battles // (2 * self._seeds))
        self._recruiter = Recruiter(troops, self.catalogue.heads, seed)
        self._armies: list[tuple[Army, Army]] = []
        self._wins: dict[tuple[int, int, int], int] = {}  # by pair, its order, and seat
        self._tally = CaseTally()
        self._fits: dict[int, Fit] = {}  # The latest is kept, by the battles that it is of.
        self._doubter = Doubter(max_turns, self.first_seed)
        # One of everything shows any mistake before a battle, and what the bots might have done.
        everyone = dict.fromkeys(troops, 1)
        self._sample = self._venue.game_for(_line_up(everyone, everyone))
        self._sample_table = self.tables.table_of(self._sample)
        self.seats = seats_of([self._sample_table.battle])
        self.round = self._plan()

    @property
    def expected(self) -> int:
        return 2 * self._pairs * self._seeds

    def diagnostics(self) -> list[Diagnostic]:
        return [*self._idle_settings(), *super().diagnostics()]

    def _idle_settings(self) -> Iterator[Diagnostic]:
        """They are judged by the troops that are fielded here, and not by the scenario's."""
        for span in self._venue.dropped_settings:
            message = "nothing takes this value: other units take this one's place, for prices"
            yield Diagnostic(IDLE_SETTING, message, span, "set it for a profile", "warning")
        own, fielded = (
            {it.span.text: it for it in game.diagnostics if it.code == IDLE_SETTING}
            for game in (self.cases[0].game, self._sample)
        )
        yield from (own.get(line, each) for line, each in fielded.items())

    def _clashes(self) -> list[Clash]:
        def wins(pair: int, order: int, seat: int) -> int:
            return self._wins.get((pair, order, seat), 0)

        return [
            Clash(one, other, (wins(n, 0, 0), wins(n, 1, 1)), (wins(n, 0, 1), wins(n, 1, 0)))
            for n, (one, other) in enumerate(self._armies[: self.played // (2 * self._seeds)])
        ]

    def _fit(self) -> Fit:
        if self.played not in self._fits:
            self._fits = {self.played: Fit(self.catalogue.items, self._clashes())}
        return self._fits[self.played]

    def _plan(self) -> list[Batch]:
        clashes, so_far = self._clashes(), len(self._armies)
        fit = self._fit()
        rates, batches = Rates(fit, clashes), []
        for number in range(so_far, min(self._pairs, so_far - (-self._pairs // _ROUNDS))):
            one, other = self._recruiter.pair(fit, rates)
            self._armies.append((one, other))
            first = self.first_seed + 2 * number * self._seeds
            for order, line_up in enumerate((_line_up(one, other), _line_up(other, one))):
                seeds = range(first + order * self._seeds, first + (order + 1) * self._seeds)
                batches.append(Batch((0,), seeds, line_up, stays_whole=True))
        return batches

    def _count(self, batch: Batch, findings: Findings) -> None:
        (tally,) = findings.tallies
        pair, order = divmod((batch.seeds.start - self.first_seed) // self._seeds, 2)
        for seat, side in enumerate(self._venue.seats):
            key = pair, order, seat
            self._wins[key] = self._wins.get(key, 0) + tally.results[side.index]
        self._tally += tally

    @property
    def has_prices(self) -> bool:
        return sum(sum(each.wins + each.losses) for each in self._clashes()) >= _FEWEST_DECIDED

    def price_list(self) -> PriceList:
        """Raises an error unless it `has_prices`."""
        if not self.has_prices:
            decided = sum(self._wins.values())
            message = f"only {decided} of {counted(self.played, 'battle')} had a winner"
            advice = "play more, or use a scenario that the bots can win by fighting"
            span = self.cases[0].game.program.span
            raise error("no-prices", f"{message}, which is too few for prices", span, advice)
        clashes, fit = self._clashes(), self._fit()
        intervals = fit.intervals
        return PriceList(
            self.seed,
            self.catalogue.base.name,
            self.played,
            {
                it.name: self._price(fit, it, intervals.get(it, (1, 1)))
                for it in self.catalogue.items
            },
            tuple(self._matchups(fit, Rates(fit, clashes))),
            tuple(each.words for each in self.caveats()),
            tuple(self.diagnostics()),
        )

    def _price(self, fit: Fit, item: Priced, interval: tuple[float, float]) -> Price:
        points, (low, high) = self._points, interval
        kit = tuple(each.name for each in self.catalogue.kits.get(item, ()))
        kind = "gear" if item.is_gear else "profile"
        return Price(points * fit.price(item), (points * low, points * high), kind, kit)

    def _matchups(self, fit: Fit, rates: Rates) -> Iterator[Matchup]:
        troops = self.catalogue.troops
        for one, other in ((a, b) for a in troops for b in troops if rates.has(a, b)):
            own, each = (self._points * fit.cost(it) for it in (one, other))
            low, high = (end and end * each for end in rates.interval(one, other))
            points = rates.rate(one, other) * each
            # Of many matchups some will miss by luck, so they share the doubt between them.
            least, most = rates.interval(one, other, DOUBT / len(troops))
            is_beyond = (least or 0) * each > own or (most or inf) * each < own
            stands_out = is_beyond and max(points / own, own / points) >= _MATTERS
            yield Matchup(one.name, other.name, points, (low, high), own, stands_out)

    def caveats(self) -> list[Caveat]:
        found = [
            *self._doubter.of([(self._sample, self._sample_table, self._tally)]),
            *self._doubter.of_endings(self.cases, [self._tally]),
            *self._on_the_table(),
            *self._on_the_fit(self._fit()),
        ]
        return sorted(found, key=lambda each: not each.is_grave)

    def _on_the_table(self) -> Iterator[Caveat]:
        venue = self._venue
        if venue.kept:
            names = listed(each.name for each in venue.kept)
            yield Caveat(f"The rules name {names}, which therefore fought in every battle.")
        for gear in self.catalogue.items:
            if others := listed((it.name for it in self.catalogue.untried_bearers(gear)), "or"):
                words = f"{gear.name} was not tried on {others}, though the scenario has it so."
                yield Caveat(f"{words} Its price may not be true there.")
        if venue.left_out:
            yield Caveat(f"Two sides fought, without {listed(it.name for it in venue.left_out)}.")
        if (benched := self._tally.benched / max(1, self._tally.figures)) >= _MANY_BENCHED:
            words = f"{percent(benched, 0)} of the models that were bought never left the reserve."
            yield Caveat(f"{words} Prices need rules that let a whole force fight.", True)
        if venue.has_orders:
            yield Caveat("The scenario's orders were left out, and bots played instead.")
        if (decided := sum(self._wins.values()) / max(1, self.played)) < 0.5:
            yield Caveat(f"Only {percent(decided, 0)} of the battles had a winner.", decided < 0.2)

    def _on_the_fit(self, fit: Fit) -> Iterator[Caveat]:
        if fit.steepness < _FLAT:
            words = (
                "A larger force hardly wins more often here, so this table says little of prices."
            )
            yield Caveat(words, True)
        if (edge := exp(log_chance(abs(fit.seat)))) > _LOPSIDED:
            side = self._venue.seats[fit.seat < 0].name
            yield Caveat(f"Between equal forces, whoever plays {side} wins {percent(edge, 0)}.")
        vague = [it.name for it, (low, high) in fit.intervals.items() if _is_vague(it, low, high)]
        if vague:
            yield Caveat(f"These battles hardly settle the price of {listed(vague)}.", True)


def _is_vague(item: Priced, low: float, high: float) -> bool:
    """Gear may be worth nothing, so it is judged with a model of the base to carry it."""
    return high + item.is_gear > _VAGUE * (max(0.0, low) + item.is_gear)


def _line_up(one: Army, other: Army) -> LineUp:
    def units(army: Mapping[Troop, int]) -> tuple[str, ...]:
        return tuple(unit for troop, models in army.items() for unit in troop.units(models))

    return LineUp((units(one), units(other)))
