"""Asks the organiser what happened on a real table. The answers are lines of a typed result."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from skirmishlang.board.pieces import Model
from skirmishlang.campaign.enquiries import Enquiry
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.result_reader import ResultReader
from skirmishlang.campaign.season import Force
from skirmishlang.campaign.typed_results import Heading, ResultLine
from skirmishlang.cli.campaign.office import Office, sentence
from skirmishlang.diagnostics import Fault, SkirmishError, Source, Span, whole_file
from skirmishlang.names import key_of, listed, spaced

_T = TypeVar("_T")
_NOWHERE = whole_file("your answers")
_DONE = ("", "done", "nobody", "none", "no")


def heading(office: Office, is_extra: bool) -> Heading:
    season = office.league.season
    office.league.check_open()
    scenario = None
    if season.to_fight and not is_extra:
        meeting = season.to_fight[
            _pick(office, "Which battle?", [it.title for it in season.to_fight])
        ]
        forces, scenario = meeting.forces, meeting.scenario
    else:
        office.prompt("Which forces met? Put commas between them.", "bold")
        forces = _until_right(office, lambda line: _forces(office, line))
        names = [*office.league.rules.backdrop().campaign.scenarios]
        scenario = names[_pick(office, "In which scenario?", names)]
    sides = office.league.rules.backdrop(scenario)
    others = [sides.state.board.sides[seat].name for seat in sides.seats[len(forces) :]]
    winners: list[Force | str | None] = [*forces, *others, None]
    names = [*(each.name for each in forces), *others, "draw"]
    return Heading(tuple(forces), winners[_pick(office, "Who won?", names)], scenario, _NOWHERE)


def _forces(office: Office, line: str) -> tuple[Force, ...]:
    return tuple(office.league.season.force_named(each) for each in line.split(","))


def rest(office: Office, heading: Heading, muster: Muster) -> ResultReader:
    reading = ResultReader(muster, heading)
    for force, figures in muster.fighters.items():
        office.prompt(f"{force.name}: {listed((each.name for each in figures), most=60)}")
    office.prompt("Who fell, and to whom? One to a line, and then an empty line.", "bold")
    example = [figures[-1].name for figures in muster.fighters.values() if figures]
    one, other = (example * 2 or ["Hawk", "Grim"])[:2]
    forms, campaign = [one, f"{one} fell to {other}", f"{one} left"], muster.camp.backdrop.campaign
    forms += [f"{one} was captured by {other}"] * campaign.minds_prisoners
    markers = [it for it in muster.camp.own_pieces if isinstance(it, Model) and it.is_marker]
    forms += [f"{one} carried off {it.profile.name}" for it in markers[: campaign.minds_cargo]]
    office.prompt(f"  Such as {listed((f'`{each}`' for each in forms), 'or')}.", "dim")
    while _until_right(office, lambda line: _take(reading, line, "fell")):
        pass
    backdrop = muster.camp.backdrop
    for field in backdrop.campaign.reported:
        about = f"{sentence(spaced(field.name))} {backdrop.about(field)}".strip()
        if field.owner in ("", "side"):
            for whose in [f"{each.name}." for each in muster.seats] if field.owner else [""]:
                office.prompt(f"{whose} {about} (Leave it empty for no change.)".strip(), "bold")
                _until_right(office, partial(_take_value, reading, f"{whose}{field.name}"))
        else:
            office.prompt(f"{about} Give any that changed, and then an empty line.", "bold")
            office.prompt(f"  Such as `{reading.example(field)}`.", "dim")
            while _until_right(office, lambda line: _take(reading, line)):
                pass
    return reading


def _take(reading: ResultReader, text: str, verb: str = "") -> bool:
    """Whether there may be more. With a verb, bare names are taken to have done that."""
    if key_of(text) in _DONE:
        return False
    span = Span(Source("your answer", text), 1, 1, 1, len(text) + 1)
    try:
        reading.take(ResultLine(text, span))
    except SkirmishError as failure:
        if not verb or failure.diagnostics[0].code != "syntax":
            raise
        reading.take(ResultLine(f"{text} {verb}", span))
    return True


def _take_value(reading: ResultReader, target: str, text: str) -> None:
    if text:
        _take(reading, f"{target} = {text}")


def _pick(office: Office, text: str, names: list[str]) -> int:
    if not names[1:]:
        return 0
    question = Enquiry(None, text, (), tuple((spaced(each), "") for each in names))
    office.show(question)

    def place(line: str) -> int:
        if (found := question.answer(line)) is None:
            raise Fault("no-answer", "no bot can know that")
        return int(found)

    return _until_right(office, place)


def _until_right(office: Office, take: Callable[[str], _T]) -> _T:
    while True:
        try:
            return take(office.read())
        except (Fault, SkirmishError) as failure:
            office.refuse(failure)
