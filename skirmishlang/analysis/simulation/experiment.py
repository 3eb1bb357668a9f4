"""A question that is put to many battles. It needs no processes or threads."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import sha256
from time import perf_counter

from attrs import evolve, frozen

from skirmishlang.advice import WatchBattle, with_clause
from skirmishlang.analysis.simulation.batches import Batch, Briefing, CaseTables
from skirmishlang.analysis.simulation.tally import Findings, Incident
from skirmishlang.bots.seats import same_for_all, seats_of
from skirmishlang.diagnostics import Diagnostic
from skirmishlang.loading import Game

# There are so many first seeds that two simulations hardly ever share a battle.
_FIRST_SEEDS = 900_000_000


@frozen
class Case:
    """One version of a scenario."""

    game: Game
    label: str = ""
    command: str = "skirmish run"  # what plays one of its battles, given a seed


def bots_for_all(games: Sequence[Game], bots: Mapping[str, str]) -> dict[str, str]:
    """If two cases had different bots, a difference between them would say nothing of the rules."""
    return same_for_all([game.battle(bots) for game in games], bots) if games[1:] else dict(bots)


class Experiment(ABC):
    """Call `play` until it is `finished`. Its results can be read at any time.

    It goes in rounds, and plans each from the results so far. So what is played rests on the seed
    alone, and not on how a round is cut up.
    """

    def __init__(
        self,
        cases: Sequence[Case],
        seed: int,
        bots: Mapping[str, str] | None,
        max_turns: int,
        measures: Sequence[str] = (),
    ) -> None:
        self.cases, self.seed = tuple(cases), seed
        self.first_seed = int.from_bytes(sha256(str(seed).encode()).digest()) % _FIRST_SEEDS
        games = [case.game for case in cases]
        self.briefing = Briefing(
            tuple((game.sources, game.settings) for game in games),
            bots_for_all(games, bots or {}),
            max_turns,
            games[0].limits,
            tuple(measures),
        )
        self.tables = CaseTables(games, self.briefing)
        self.seats = seats_of([each.battle for each in self.tables.tables])
        self.round: list[Batch] = []  # What is left of this round. A subclass plans the first.
        self.played, self.seconds = 0, 0.0
        self.faults: tuple[Incident, ...] = ()
        self._warnings: dict[tuple[str, int], Incident] = {}
        self._began = perf_counter()

    @abstractmethod
    def _count(self, batch: Batch, findings: Findings) -> None: ...

    @abstractmethod
    def _plan(self) -> list[Batch]:
        """The next round, which is empty when the question is answered."""

    @property
    @abstractmethod
    def expected(self) -> int:
        """How many it looks like having `played` in the end."""

    @property
    def finished(self) -> bool:
        return bool(self.faults) or not self.round

    def play(self, battles: int) -> None:
        """Play at most this many more."""
        if not self.finished:
            batch, _ = self.round[0].split(battles)
            self.add(self.tables.play(batch))

    def add(self, findings: Findings) -> None:
        """Count the battles that come next in the round."""
        batch, rest = self.round[0].split(findings.battles)
        self.seconds = perf_counter() - self._began
        self._count(batch, findings)
        self.played += findings.battles
        self.faults = findings.faults
        for line, warning in findings.warnings.items():
            self._warnings.setdefault(line, warning)
        rest += self.round[1:]
        self.round = rest if rest or self.faults else self._plan()

    def diagnostics(self) -> list[Diagnostic]:
        """The warnings that battles gave, and the fault that stopped them, each with its seed."""
        return [self._traced(each) for each in (*self._warnings.values(), *self.faults)]

    def _traced(self, incident: Incident) -> Diagnostic:
        case, found = self.cases[incident.case], incident.diagnostic
        # A worker knows a file by its name, and not by where the user keeps it.
        layers = case.game.checked.book.layers
        own = {file.source.name: file.source for layer in layers for file in layer.files}
        source = own.get(found.span.source.name, found.span.source)
        if incident.forces:
            is_as_written = source.line(found.line) == found.span.source.line(found.line)
            span = evolve(found.span, source=source) if is_as_written else found.span
            return evolve(found, message=f"{found.message} (with {incident.forces})", span=span)
        return evolve(
            found,
            message=f"{found.message} (in the battle of seed {incident.seed})",
            span=evolve(found.span, source=source),
            advice=with_clause(found.advice, WatchBattle(case.command, incident.seed)),
        )
