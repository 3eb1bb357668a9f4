"""From files to a checked game."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from pathlib import Path

from attrs import define, evolve, field

from skirmishlang.advice import Facility, advise
from skirmishlang.battle.battle import MAX_TURNS, Battle
from skirmishlang.battle.extra_models import fit_resized_units, place_newcomers
from skirmishlang.battle.first_values import warn_of_idle_settings, warn_of_models_without_wounds
from skirmishlang.bots.seats import players_for
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.checker.scenario import newcomers, resized_units
from skirmishlang.diagnostics import (
    Diagnostic,
    Fault,
    Report,
    SkirmishError,
    Source,
    Span,
    error,
    whole_file,
)
from skirmishlang.engine.referee import BattleOver
from skirmishlang.interpreter.closures import AlreadyReported
from skirmishlang.interpreter.usage import Usage
from skirmishlang.layers.merge import merge
from skirmishlang.layers.sources import SUFFIX, DiskShelf, MemoryShelf, Shelf, SourceSet
from skirmishlang.layers.stack import COMMAND_LINE, Stack
from skirmishlang.limits import Limits, deep_stack
from skirmishlang.names import key_of, suggestion
from skirmishlang.program import whole
from skirmishlang.shipped_files import shipped
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse, parse_expression

_DEFAULT_LIMITS = Limits()
# A campaign may declare what only one of its scenarios sets, reads or calls.
_MENDED_BY_A_SCENARIO = (
    *("unset-state", "unread-state", "never-told", "word-never-given"),
    *("unused-rule", "unused-field", "unoffered-action"),
)


@define(eq=False)
class Game:
    """A file and all that it uses, checked. It can be played if it has no errors."""

    diagnostics: tuple[Diagnostic, ...]
    limits: Limits
    sources: SourceSet = field(repr=False)
    settings: tuple[str, ...] = ()  # from `--set`
    inputs: tuple[Path, ...] = ()  # the files that it was read from, which must not be overwritten
    checker: Checker | None = field(default=None, repr=False)  # none if a file is missing

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(each for each in self.diagnostics if each.severity == "error")

    @property
    def checked(self) -> Checker:
        """Raises all the diagnostics if any is an error."""
        if self.errors or self.checker is None:
            raise SkirmishError(*self.diagnostics)
        return self.checker

    @property
    def program(self) -> whole.Program:
        return self.checked.program

    def with_setting(self, setting: str) -> Game:
        """The same texts, with one more `--set`. It replaces any other of its name."""
        name = key_of(setting.partition("=")[0])
        kept = [each for each in self.settings if key_of(each.partition("=")[0]) != name]
        return load_sources(self.sources, [*kept, setting], self.limits)

    def table(self) -> Battle:
        """Somewhere to work out values. Unlike `battle`, it needs no scenario."""
        return Battle(self.program, self.limits)

    def battle(
        self,
        bots: Mapping[str, str] | None = None,
        max_turns: int = MAX_TURNS,
        *,
        follows_orders: bool = True,
        checks_expectations: bool = True,
        usage: Usage | None = None,
    ) -> Battle:
        """A battle of its own, with its bots seated. `begin` it with a seed, then `play`."""
        program = self.program
        if program.scenario is None:
            ways = {"force": Facility.GIVE_FORCE, "campaign": Facility.START_CAMPAIGN}
            way = ways.get(self.checker.top.kind if self.checker else "", Facility.ADD_HOUSE_RULES)
            advice = advise("name a scenario; ", way)
            raise error("not-a-scenario", "this file is not a scenario", program.span, advice)
        return Battle(
            program,
            self.limits,
            seating=lambda battle: players_for(battle, bots or {}),
            max_turns=max_turns,
            follows_orders=follows_orders,
            checks_expectations=checks_expectations,
            usage=usage,
        )

    def formula(self, text: str, origin: str, rolls: bool = False) -> whole.Formula:
        """An expression that someone typed, such as the one after `--of`."""
        with self.checked.aside() as report:
            tree = parse_expression(text, Span(Source(origin, text)), self.limits)
            formula = self.checked.formula(tree, None, rolls=rolls)
        if report.failed:
            raise SkirmishError(*report.in_order())
        return formula


def load(
    path: str | Path,
    house_rules: Sequence[str | Path] = (),
    settings: Sequence[str] = (),
    limits: Limits = _DEFAULT_LIMITS,
    unsaved: Mapping[Path, str] | None = None,
) -> Game:
    """Load a file, or a shipped scenario or ruleset by name. Mistakes go into `diagnostics`."""
    shelf = DiskShelf(limits, unsaved)
    try:
        main = _open(shelf, path, "", ("scenarios", "stdlib"))
        extras = open_house_rules(shelf, house_rules)
    except SkirmishError as failure:
        return Game(failure.diagnostics, limits, SourceSet({}, str(path)))
    game = _checked(shelf, main, extras, settings, limits)
    return evolve(game, inputs=shelf.paths())


def load_sources(
    sources: SourceSet,
    settings: Sequence[str] = (),
    limits: Limits = _DEFAULT_LIMITS,
    installed: bool = False,
    awaits_forces: bool = False,
) -> Game:
    """Load texts that travelled together. With `installed`, they may lack the shipped rules."""
    shelf = MemoryShelf(sources, limits, installed)
    try:
        main = shelf.open(sources.main)
        extras = [shelf.open(name) for name in sources.extras]
    except Fault as fault:
        return Game(fault.at(whole_file(sources.main)).diagnostics, limits, sources)
    return _checked(shelf, main, extras, settings, limits, awaits_forces)


class ForceFor(str):
    """Among house rules, `SIDE=FILE` of this type gives that force to that side."""


def open_house_rules(shelf: DiskShelf, house_rules: Sequence[str | Path]) -> list[Source]:
    opened = []
    for number, each in enumerate(house_rules, shelf.extras_before + 1):
        side, _, file = each.partition("=") if isinstance(each, ForceFor) else ("", "", each)
        source = _open(shelf, file, folder := f"with_{number}", ("stdlib",))
        opened.append(shelf.giving(side.strip(), source, folder) if side else source)
    return opened


def _open(shelf: DiskShelf, path: str | Path, folder: str, shelves: Sequence[str]) -> Source:
    text = str(path)
    is_name = isinstance(path, str) and not set(text) & set("./\\") and not _is_file(text)
    try:
        if is_name and key_of(text) in shipped("scenarios") and "scenarios" in shelves:
            return shelf.open(shipped("scenarios")[key_of(text)])
        if is_name and key_of(text) in shipped("stdlib"):
            return shelf.by_name(text)
        if is_name and not _is_file(text, or_folder=True):
            if _is_file(text + SUFFIX):
                return shelf.open(Path(text + SUFFIX), folder)
            known = [name for each in shelves for name in shipped(each)]
            advice = suggestion(text, known) or advise(
                Facility.LIST_SHIPPED, " shows what is shipped"
            )
            raise Fault(
                "missing-file", f"there is no file, and nothing shipped, called {text}", advice
            )
        return shelf.open(Path(path), folder)
    except Fault as fault:
        raise fault.at(whole_file(path)) from None


def _is_file(name: str, or_folder: bool = False) -> bool:
    try:
        return Path(name).exists() if or_folder else Path(name).is_file()
    except (OSError, ValueError):
        return False


def _checked(
    shelf: Shelf,
    main: Source,
    extras: Sequence[Source],
    settings: Sequence[str],
    limits: Limits,
    awaits_forces: bool = False,
) -> Game:
    report = Report()
    stack = Stack(shelf, report, limits)
    checker = None
    with deep_stack():
        try:
            stack.add(main)
            for extra in extras:
                _refuse_a_second_scenario(stack, extra)
                stack.add(extra, on_top=True)
            if settings:
                stack.add_settings(settings)
            if stack.complete and stack.layers:
                checker = Checker(merge(stack.layers, report), limits, awaits_forces)
                program = checker.check()
                if program.core_routines:
                    if not report.failed:
                        fit_resized_units(program, limits, resized_units(checker))
                        place_newcomers(program, limits, newcomers(checker))
                    _try_out(checker, report)
        except SkirmishError as failure:
            report.extend(failure.diagnostics)
        except RecursionError:
            fault = limits.exceeded("nesting", "too much here is built on something else")
            report.extend(fault.at(Span(main)).diagnostics)
    texts = {
        file.source.name: file.source.text
        for layer in stack.layers
        for file in layer.files
        if file.source.name != COMMAND_LINE
    }
    if checker and checker.top.kind == "campaign" and not (awaits_forces or report.failed):
        for game in _listed_games(shelf, checker, [main, *extras], settings, report):
            texts |= game.sources.texts
    sources = SourceSet(texts, main.name, tuple(each.name for each in extras), dict(shelf.aliases))
    return Game(report.in_order(), limits, sources, tuple(settings), (), checker)


def _refuse_a_second_scenario(stack: Stack, extra: Source) -> None:
    """To go on would find a clash in each of its lines."""
    has_one = any(each.kind == "scenario" for each in stack.layers)
    lines = parse(extra, Report(), stack.limits).declarations if has_one else ()
    header = next((each for each in lines if isinstance(each, written.Header)), None)
    if header and header.kind == "scenario":
        message = f"{extra.shown} is a scenario, and cannot be added to another"
        advice = "move the rules that you want from it into a file of house rules"
        raise error("uses-scenario", message, header.span, advice)


def _listed_games(
    shelf: Shelf,
    checker: Checker,
    rules: Sequence[Source],
    settings: Sequence[str],
    report: Report,
) -> Iterator[Game]:
    """Each of a campaign's scenarios and forces, under its rules."""
    campaign, limits = checker.program.campaign, checker.limits
    assert campaign
    # The campaign's own lines have been judged already, and with more in view.
    own = {file.source.name for layer in checker.book.layers for file in layer.files}
    for kind, listed in (("scenario", campaign.scenarios), ("force", campaign.players)):
        for name, source in listed.items():
            main, *extras = (source, *rules) if kind == "scenario" else (*rules, source)
            game = _checked(shelf, main, extras, settings, limits, awaits_forces=True)
            if game.checker and game.checker.top.kind != kind:
                place = checker.book.named(name)[0].name.span
                advice = f"list a file that starts with `{kind}`"
                report.error(f"not-a-{kind}", f"{source.shown} is not a {kind}", place, advice)
                continue
            is_news = [
                it.severity == "error" or it.span.source.name not in own for it in game.diagnostics
            ]
            report.extend(compress(game.diagnostics, is_news))
            if kind == "scenario" and not game.errors:
                still = {(it.code, it.span) for it in game.diagnostics}
                idle = (it for it in report.in_order() if it.code in _MENDED_BY_A_SCENARIO)
                own_idle = (it for it in idle if it.span.source.name in own)
                report.withdraw(it for it in own_idle if (it.code, it.span) not in still)
            yield game


def _try_out(checker: Checker, report: Report) -> None:
    """Lay out the table, work out each setting, and run the rules' own checks of the forces."""
    program = checker.program
    if checker.top.is_a_force:
        program = evolve(program, scenario=checker.pieces)
    battle = Battle(program, checker.limits, report)
    if report.failed:
        return
    has_forces = checker.top.is_a_force or (program.scenario and not checker.awaits_forces)
    warn_of_models_without_wounds(checker, battle)
    if has_forces and not program.campaign:  # A campaign's settings are for all of its battles.
        warn_of_idle_settings(checker, battle)
    checks = program.all_of(Category.CHECK) if has_forces else []
    for routine in program.all_of(Category.SETTING) + checks:
        try:
            battle.begin(0)
            if not routine.reads or routine.category == Category.CHECK:
                battle.compiler.call(routine)
        except SkirmishError as failure:
            report.extend(failure.diagnostics)
        except (BattleOver, AlreadyReported):
            report.error("not-here", "a check cannot end the battle", routine.span, "use `victory`")
    report.extend(battle.remarks)
