"""The result of a battle on a real table as a player writes it, and who it says met and won."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import NamedTuple, TypeVar

from skirmishlang.campaign.season import Force, Season
from skirmishlang.diagnostics import Fault, Source, Span, error
from skirmishlang.names import key_of

_T = TypeVar("_T")
_VERDICTS = {
    "won": r"beats?|defeats?|defeated|w[io]ns?(?: against)?",
    "lost": r"lost(?: to)?|loses?(?: to)?",
    "drew": r"(?:drew|draws?)(?: with)?",
}


class ResultLine(NamedTuple):
    text: str
    span: Span


class Heading(NamedTuple):
    """What must be known before the rest can be read."""

    forces: tuple[Force, ...]
    winner: Force | str | None  # A text is the name of one of the scenario's own sides.
    scenario: str | None
    span: Span


class TypedResult:
    def __init__(self, source: Source) -> None:
        self.source, self._lines = source, []
        for number, typed in enumerate(source.text.split("\n"), 1):
            text = " ".join(typed.partition("#")[0].split()).rstrip(".;").lstrip("-*• ")
            if text:
                self._lines.append(
                    ResultLine(text, Span(source, number, 1, number, len(typed) + 1))
                )
        self.digest = sha256(key_of("\0".join(it.text for it in self._lines)).encode()).hexdigest()
        self.rest: list[ResultLine] = []

    def heading(self, season: Season) -> Heading:
        found, scenario, self.rest = None, None, []
        for line in self._lines:
            with on_line(line):
                if said := re.fullmatch(r"round:? ?(\d{1,6})", line.text, re.IGNORECASE):
                    if int(said[1]) != season.round:
                        message = f"this is for round {said[1]}, and it is round {season.round}"
                        raise Fault("wrong-round", message)
                elif said := re.fullmatch(r"scenario:? (.+)", line.text, re.IGNORECASE):
                    scenario = said[1].strip('"')
                elif found is None:
                    found = _verdict(line, season)
                else:
                    self.rest.append(line)
        if found is None:
            advice = "begin with a line such as `Greys beat Reds`, or `Greys drew with Reds`"
            raise error("incomplete", "this does not say who won", Span(self.source), advice)
        return found._replace(scenario=scenario)


@contextmanager
def on_line(line: ResultLine) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise fault.at(line.span) from None


def split_at_verb(
    text: str, verbs: dict[str, str], subjects: Callable[[str], _T]
) -> tuple[_T, str, str] | None:
    """A name may hold a verb, as Fell Rider does, so each place where one stands is tried."""
    pattern = "|".join(f"(?P<{name}>{verb})" for name, verb in verbs.items())
    first: Fault | None = None
    for found in re.finditer(rf"(?<= )(?:{pattern})(?= |$)", text, re.IGNORECASE):
        try:
            return (
                subjects(text[: found.start()].strip()),
                str(found.lastgroup),
                text[found.end() :].strip(),
            )
        except Fault as fault:
            first = first or fault
    if first:
        raise first
    return None


def each_named(text: str, named: Callable[[str], Sequence[_T]]) -> list[_T]:
    try:
        return [*named(text)]
    except Fault:
        parts = re.split(r"\s*,\s*(?:and )?| and | v | & ", text, flags=re.IGNORECASE)
        if len(parts) == 1:
            raise
        return [each for part in parts for each in named(part)]


def bare(name: str) -> str:
    return name.strip().strip('"“”')


def _verdict(line: ResultLine, season: Season) -> Heading:
    def forces(text: str) -> list[Force]:
        return each_named(text, lambda name: [_force(season, name)])

    parts = split_at_verb(line.text, _VERDICTS, forces)
    if parts is None:
        advice = "begin with a line such as `Greys beat Reds`, or `Greys drew with Reds`"
        raise Fault("syntax", "this does not say who won", advice)
    subjects, verb, rest = parts
    winner: Force | str | None = None
    try:
        others = forces(rest) if rest else []
    except Fault:
        if verb != "lost":
            raise
        others, winner = [], bare(rest)
    winners = {"won": subjects, "lost": others}.get(verb, [])
    if len(winners) > 1 or (verb == "lost" and not rest):
        raise Fault("syntax", "a battle has one winner", "write `Greys beat Reds`")
    return Heading((*subjects, *others), next(iter(winners), winner), None, line.span)


def _force(season: Season, name: str) -> Force:
    try:
        return season.force_named(bare(name))
    except Fault:
        if not key_of(name).startswith("the_"):
            raise
        return season.force_named(bare(name[4:]))
