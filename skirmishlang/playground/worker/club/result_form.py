"""The form for a battle on a real table. What is filled in becomes the lines of a typed result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from skirmishlang.board.pieces import Model
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.result_reader import ResultReader
from skirmishlang.campaign.season import Force
from skirmishlang.campaign.typed_results import Heading, ResultLine
from skirmishlang.diagnostics import Fault, Source, Span
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.names import spaced
from skirmishlang.playground.worker.work import Json
from skirmishlang.program import code

_FELL, _CAPTURED = "fell", "was captured by"
_FATES = (("", "stood"), (_FELL, "fell"), (_CAPTURED, "was captured"))
_FATES_ALONE = (("left", "left the board"), ("took no part", "took no part"))
_DRAW = "a draw"


class ResultForm:
    """Its answers are texts, by the names of its fields."""

    def __init__(self, muster: Muster) -> None:
        self._muster, camp = muster, muster.camp
        forces = muster.meeting.forces
        self._fighters: dict[Force, list[Model]] = {
            force: [camp.pieces[each.id] for each in muster.fighters[force]] for force in forces
        }
        self._ours = [model for models in self._fighters.values() for model in models]
        self._things = [each for each in camp.own_pieces if isinstance(each, Model)]
        self._theirs = [each for each in self._things if each.side and not each.is_marker]
        sides = camp.battle.board.sides
        self._winners: dict[str, Force | str] = {each.name: each for each in forces}
        self._winners |= {sides[n].name: sides[n].name for n in camp.backdrop.seats[len(forces) :]}

    def as_json(self) -> Json:
        meeting = self._muster.meeting
        winners = [("", "Choose…"), *((each, each) for each in (*self._winners, _DRAW))]
        winner = {"name": "winner", "label": "Who won?", "options": winners, "required": True}
        sections = [
            _section("", [("Who won?", [winner])]),
            *(_section(it.name, self._fates(models)) for it, models in self._fighters.items()),
            _section("The scenario’s own figures", self._fates(self._theirs), is_folded=True),
            _section("What was carried off", self._cargo(), is_folded=True),
            *map(self._reported, self._muster.camp.backdrop.campaign.reported),
        ]
        return {
            "title": f"{meeting.title}: {spaced(meeting.scenario)}",
            "sections": [each for each in sections if each["rows"]],
        }

    def _fates(self, models: Sequence[Model]) -> Iterator[tuple[str, list[Json]]]:
        for model in models:
            foes = [it for it in (*self._ours, *self._theirs) if it.side is not model.side]
            sides = dict.fromkeys(each.side.name for each in foes if each.side)
            fates = [it for it in (*_FATES, *_FATES_ALONE) if sides or it[0] != _CAPTURED]
            killers = [("", "to nobody"), *((it.name, f"to {it.name}") for it in foes)]
            name, fate = model.name, f"fate {model.name}"
            yield name, [
                {"name": fate, "label": f"What became of {name}", "options": fates},
                {"name": f"killer {name}", "label": f"{name} fell to", "options": killers}
                | {"needs": (fate, _FELL)},
                {"name": f"captor {name}", "label": f"{name} was captured by"}
                | {"options": [(it, f"by {it}") for it in sides], "needs": (fate, _CAPTURED)},
            ]  # fmt: skip

    def _cargo(self) -> Iterator[tuple[str, list[Json]]]:
        for thing in self._things:
            figures = (each.name for each in (*self._ours, *self._theirs) if each is not thing)
            options = [("", "by nobody"), *((each, f"by {each}") for each in figures)]
            label = f"{thing.name} was carried off by"
            yield (
                thing.name,
                [{"name": f"carrier {thing.name}", "label": label, "options": options}],
            )

    def _targets(self, field: code.Field) -> dict[str, str]:
        """Each as a result writes it, with its label."""
        if not field.owner:
            return {field.name: spaced(field.name)}
        camp = self._muster.camp
        pieces: list[Owner] = [*map(camp.side_of, self._fighters), *self._ours]
        pieces += [*(each.unit for each in self._ours), *camp.own_pieces]
        owners = (each.name for each in pieces if owner_word(each) == field.owner)
        return {f"{each}.{field.name}": each for each in owners}

    def _reported(self, field: code.Field) -> Json:
        box: Json = {"placeholder": "no change"}
        if field.type.example in ("yes", "no"):
            box = {"options": [("", "no change"), ("yes", "yes"), ("no", "no")]}
        words = spaced(field.name).capitalize()
        rows = (
            (label, [{"name": f"value {target}", "label": f"{words}: {label}", **box}])
            for target, label in self._targets(field).items()
        )
        about = self._muster.camp.backdrop.about(field)
        return _section(words, rows, is_folded=field.owner not in ("", "side")) | {"words": about}

    def result(self, answers: Mapping[str, str]) -> c.Fought:
        if (winner := answers.get("winner")) not in (*self._winners, _DRAW):
            raise Fault("incomplete", "say who won")
        forces, nowhere = self._muster.meeting.forces, Span(Source("the form", ""))
        reader = ResultReader(
            self._muster, Heading(forces, self._winners.get(winner or ""), None, nowhere)
        )
        for line in self._lines(answers):
            reader.take(ResultLine(line, Span(Source("the form", line), 1, 1, 1, len(line) + 1)))
        return reader.result

    def _lines(self, answers: Mapping[str, str]) -> Iterator[str]:
        for name in (each.name for each in (*self._ours, *self._theirs)):
            fate, killer = answers.get(f"fate {name}"), answers.get(f"killer {name}")
            if fate == _CAPTURED:
                yield f"{name} {fate} {answers.get(f'captor {name}', '')}"
            elif fate:
                yield f"{name} {fate} to {killer}" if fate == _FELL and killer else f"{name} {fate}"
        for thing in self._things:
            if carrier := answers.get(f"carrier {thing.name}"):
                yield f"{carrier} carried off {thing.name}"
        for field in self._muster.camp.backdrop.campaign.reported:
            for target in self._targets(field):
                if value := " ".join(answers.get(f"value {target}", "").split()):
                    yield f"{target} = {value}"


def _section(title: str, rows: Iterable[tuple[str, list[Json]]], is_folded: bool = False) -> Json:
    return {"title": title, "rows": [*rows], "is_folded": is_folded}
