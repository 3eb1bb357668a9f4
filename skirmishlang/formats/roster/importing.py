"""From the bytes of army lists to text in the language, checked against its rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from attrs import Factory, evolve, frozen

from skirmishlang.diagnostics import Diagnostic, Fault, Report, SkirmishError, whole_file
from skirmishlang.formats.roster.army import ArmyList
from skirmishlang.formats.roster.brackets import BracketQuestion, Brackets
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.excerpts import tidied
from skirmishlang.formats.roster.forces import Forces, SideTotals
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
    try:
        if request.as_force:
            _keep_one_side(lists, request.side)
        forces = Forces(lists, headings, report)
        if unheeded := headings.told.keys() - headings.heeded:
            report = Report()  # What else is wrong may only follow from this.
            message = f"there is no column or stat called {min(unheeded)}"
            raise Fault("unknown-column", message, "give a heading, a column's letter, or a stat")
        if not (forces.sides or report.failed):
            raise Fault("empty-roster", "this roster has no troops in it")
    except Fault as fault:
        report.extend(fault.at(whole_file(first)).diagnostics)
    if report.failed:
        return Imported(report.in_order())
    if len(forces.sides) == 1 and not request.as_force:
        advice = "name the enemy's list too, or add --force to write a force for any scenario"
        message = "this makes only one side, and a battle needs two"
        report.warn("one-side", message, whole_file(first), advice)
    lines = written(forces, lists, request.uses, request.as_force)
    text = "".join(f"{line}\n" for line, _ in lines)
    report.extend(_traced(each, lines, text, first) for each in request.load(text).diagnostics)
    if report.failed:
        return Imported(report.in_order())
    return Imported(report.in_order(), text, {each.name: each.totals for each in forces.sides})


def _keep_one_side(lists: list[ArmyList], wanted: str | None) -> None:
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
        raise Fault("which-side", message, f"add --side with one of {choice}")
    for each in lists:
        each.sides = [evolve(s, may_join=True) for s in each.sides if key_of(s.name.text) == key]


def _traced(found: Diagnostic, lines: list[Line], text: str, name: str) -> Diagnostic:
    """What the checker says of a line, said of the place in the list that it came from."""
    if found.span.source.text not in (text, ""):
        return found
    line, place = lines[min(found.span.line, len(lines)) - 1]
    if place is None:
        return evolve(found, span=whole_file(name))
    advice = found.advice
    if line.startswith("stat "):
        heading, stat = place.letters or as_written(place.text), key_of(line.split()[1].strip(":"))
        advice = f"give it another name, as in --column {heading}=our_{stat}"
    return evolve(place.warning(found.code, found.message, advice), severity=found.severity)
