"""From the bytes of army lists to text in the language, checked against its rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from attrs import Factory, evolve, frozen

from skirmishlang.advice import Facility, NameColumn, advise
from skirmishlang.diagnostics import Diagnostic, Fault, Report, SkirmishError, whole_file
from skirmishlang.formats.roster.army import ArmyList
from skirmishlang.formats.roster.brackets import BracketQuestion, Brackets
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.excerpts import tidied
from skirmishlang.formats.roster.forces import Forces, SideTotals
from skirmishlang.formats.roster.placing import Placing, placings, trouble_in
from skirmishlang.formats.roster.profile_tables import without_tables
from skirmishlang.formats.roster.reading import ListReader
from skirmishlang.formats.roster.vocabulary import Vocabulary
from skirmishlang.formats.roster.writing import Line, written
from skirmishlang.loading import Game
from skirmishlang.names import as_written, key_of, listed


@frozen
class Request:
    rules: Game
    uses: Sequence[str]  # The `uses` line has these names.
    load: Callable[[str], Game]  # It checks a text, as if that were saved where it is to go.
    side: str | None = (
        None  # This is the side of whatever names none, or with `as_force` the one to keep.
    )
    columns: Mapping[str, str] = Factory(dict)
    brackets: Mapping[str, str] = Factory(dict)  # These are the answers that `Brackets` takes.
    as_force: bool = False


@frozen
class Imported:
    diagnostics: tuple[Diagnostic, ...]
    text: str | None = None  # It is None if there is an error.
    sides: Mapping[str, SideTotals] = Factory(dict)
    questions: tuple[BracketQuestion, ...] = ()  # Each is also among the errors.


def import_lists(files: Mapping[str, bytes], request: Request) -> Imported:
    """`files` are by their names. Nothing is read from disk, and nothing is asked."""
    report, first = Report(), next(iter(files))
    headings = Headings(Vocabulary(request.rules), request.columns)
    brackets = Brackets(request.brackets, report)
    reader = ListReader(headings, brackets, request.rules.limits, report)
    lists = []
    for name, data in files.items():
        try:
            lists.append(reader.read(data, name, tidied(request.side or "") or None))
        except Fault as fault:
            report.extend(fault.at(whole_file(name)).diagnostics)
        except SkirmishError as failure:
            report.extend(failure.diagnostics)
    if brackets.questions or len(lists) < len(files):
        errors = tuple(each for each in report.in_order() if each.severity == "error")
        return Imported(errors, questions=tuple(brackets.questions.values()))
    lists = without_tables(lists, headings.vocabulary, report)
    try:
        if request.as_force:
            _keep_one_side(lists, request.side, report)
        forces = Forces(lists, headings, report)
        if unheeded := headings.told.keys() - headings.heeded:
            report = Report()  # What else is wrong may only follow from this.
            message = f"there is no column or stat called {min(unheeded)}"
            raise Fault("unknown-column", message, "give a heading, a column's letter, or a stat")
        if not (forces.sides or report.failed):
            raise Fault("empty-roster", "this roster has no troops in it")
    except Fault as fault:
        report.extend(fault.at(whole_file(first)).diagnostics)
    except SkirmishError as failure:
        report.extend(failure.diagnostics)
    if report.failed:
        return Imported(report.in_order())
    if len(forces.sides) == 1 and not request.as_force:
        advice = advise(
            "name the enemy's list too, or ",
            Facility.IMPORT_AS_FORCE,
            " to write a force for any scenario",
        )
        message = "this makes only one side, and a battle needs two"
        report.warn("one-side", message, whole_file(first), advice)
    draft = _Draft.of(forces, lists, request, Placing())
    if not (request.as_force or draft.game.errors):
        draft = _playable(draft, partial(_Draft.of, forces, lists, request), first, report)
    report.extend(_traced(each, draft, first) for each in draft.game.diagnostics)
    if report.failed:
        return Imported(report.in_order())
    return Imported(report.in_order(), draft.text, {e.name: e.totals for e in forces.sides})


@frozen
class _Draft:
    lines: list[Line]
    text: str
    game: Game

    @classmethod
    def of(
        cls, forces: Forces, lists: list[ArmyList], request: Request, placing: Placing
    ) -> _Draft:
        lines = written(forces, lists, request.uses, request.as_force, placing)
        text = "".join(f"{line}\n" for line, _ in lines)
        return cls(lines, text, request.load(text))


def _playable(
    bare: _Draft, drafted: Callable[[Placing], _Draft], name: str, report: Report
) -> _Draft:
    if (first := trouble_in(bare.game, 0)) is None:
        return bare
    best, trouble = bare, first
    for draft in (each for each in map(drafted, placings(bare.game)) if not each.game.errors):
        if (found := trouble_in(draft.game, 1)) is None:
            message = "these rules must be told where troops start, so places have been chosen"
            report.warn("set-up", message, whole_file(name), "change them to suit")
            return draft
        if found != trouble:
            best, trouble = draft, found
    advice = advise(
        "give the scenario what they need, or ",
        Facility.IMPORT_AS_FORCE,
        " and use a scenario made for them",
    )
    report.warn(
        "set-up", f"these rules cannot play on a bare board: {trouble}", whole_file(name), advice
    )
    return best


def _keep_one_side(lists: list[ArmyList], wanted: str | None, report: Report) -> None:
    sides = [side for each in lists for side in each.sides if side.units]
    names = {key_of(side.name.text): side.name.text for side in sides}
    key = key_of(wanted) if wanted else next(iter(names), "") if len(names) < 2 else None
    if names and key not in names:
        message = (
            f"there is no side called {wanted}"
            if wanted
            else f"a force is one side, and here are {len(names)}"
        )
        choice = listed(map(as_written, names.values()), "or", most=20)
        raise Fault("which-side", message, advise(Facility.NAME_THE_SIDE, f" with one of {choice}"))
    for each in lists:
        each.sides = [evolve(s, may_join=True) for s in each.sides if key_of(s.name.text) == key]
    placed = [unit for each in lists for s in each.sides for unit in s.units if unit.position]
    for unit in placed:
        unit.notes, unit.position = [*unit.notes, f"Starts {unit.position}"], ""
    if placed:
        message = "the scenario says where a force starts, so positions are kept only as notes"
        report.extend([placed[0].name.warning("kept-as-note", message)])


def _traced(found: Diagnostic, draft: _Draft, name: str) -> Diagnostic:
    """What the checker says of a line, said of the place in the list that it came from."""
    if found.span.source.text not in (draft.text, ""):
        return found
    line, place = draft.lines[min(found.span.line, len(draft.lines)) - 1]
    if place is None:
        return evolve(found, span=whole_file(name))
    advice = found.advice
    if line.startswith("stat "):
        heading, stat = place.letters or as_written(place.text), key_of(line.split()[1].strip(":"))
        advice = advise("give it another name, as in ", NameColumn(heading, f"our_{stat}"))
    return evolve(place.warning(found.code, found.message, advice), severity=found.severity)
