"""Follows `uses` and `amends`, and puts the files in the order in which they apply."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from attrs import define, field

from skirmishlang.advice import Facility, advise
from skirmishlang.diagnostics import Diagnostic, Fault, Report, Source, Span
from skirmishlang.layers.file_kinds import alters_play, check_contents
from skirmishlang.layers.sources import SHIPPED, SUFFIX, Shelf
from skirmishlang.limits import Limits
from skirmishlang.names import listed
from skirmishlang.program.core_names import CAMPAIGNS
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse

CORE = "core"
COMMAND_LINE = "--set"
_NAME_RULES = advise(
    "add a line such as `uses NAME`; ", Facility.LIST_SHIPPED, " shows the rulesets"
)
_MOST_SLIPS = 20  # Only these are looked at, since `uses` lines come first.
_SEE_ALL_BELOW = ("house rules", "force", "campaign")
_BRING_PROFILES = (written.Uses, written.Template)


@define(eq=False)
class Layer:
    """One file, together with its parts."""

    kind: str  # scenario, house rules, ruleset, library, force or campaign
    title: str
    span: Span
    files: list[ast.File]
    sees: list[Layer] = field(factory=list)  # whose names it can use, in order of precedence
    is_given: bool = False  # It was named by the user, and not by another file.
    forces: dict[written.UsesForce, Layer] = field(factory=dict)
    listed: dict[written.Listed, Source] = field(factory=dict)  # A campaign's other files.

    @property
    def is_a_force(self) -> bool:
        return self.kind == "force"

    @property
    def is_for_campaigns(self) -> bool:
        """Whether it is the library that every campaign uses."""
        name = self.source.name
        return name.startswith(f"{SHIPPED}/") and name.endswith(f"/{CAMPAIGNS}{SUFFIX}")

    @property
    def adds_rules(self) -> bool:
        """Whether a battle of its game goes otherwise just because this is in use."""
        is_an_extra = self.kind != "ruleset" and not self.is_for_campaigns
        return is_an_extra and any(map(alters_play, self.declarations))

    @property
    def source(self) -> Source:
        return self.files[0].source

    @property
    def declarations(self) -> list[ast.Node]:
        return [each for file in self.files for each in file.declarations]


@lru_cache(maxsize=64)
def _parsed(source: Source, limits: Limits) -> tuple[ast.File, tuple[Diagnostic, ...]]:
    report = Report()
    return parse(source, report, limits), report.in_order()


@lru_cache(maxsize=64)
def _same_source(name: str, text: str, path: str) -> Source:
    """One object for one text, so that an editor does not parse the ruleset at each keystroke."""
    return Source(name, text, path)


class Stack:
    """The layers of one battle, lowest first."""

    def __init__(self, shelf: Shelf, report: Report, limits: Limits) -> None:
        self.shelf, self.report, self.limits = shelf, report, limits
        self.layers: list[Layer] = []
        self.complete = True  # no file is missing, so an unknown name is a real mistake
        self._by_source: dict[Source, Layer] = {}
        self._opening: list[Source] = []
        self._bytes, self._main_kind = 0, ""

    def add(self, source: Source, on_top: bool = False) -> Layer | None:
        if not self.layers and not self._opening:
            self._add_core(source)
        layer = self._load(source, Span(source), None)
        if layer:
            layer.is_given = True
        if layer and on_top:
            self._see(layer, self.layers)
        return layer

    def add_settings(self, settings: Sequence[str]) -> None:
        lines = [f"set {' '.join(setting.splitlines())}" for setting in settings]
        self.add(Source(COMMAND_LINE, "\n".join(lines)), on_top=True)

    def _add_core(self, main: Source) -> None:
        try:
            self._load(self.shelf.by_name(CORE), Span(main), None)
        except Fault as fault:
            self._lost(fault, Span(main))

    def _lost(self, fault: Fault, span: Span) -> None:
        self.report.extend(fault.at(span).diagnostics)
        self.complete = False

    def _load(self, source: Source, used_at: Span, user: Layer | None) -> Layer | None:
        if source in self._opening:
            circle = [each.name for each in self._opening[self._opening.index(source) :]]
            message = f"{listed(circle)} use each other" if circle[1:] else "this file uses itself"
            advice = "take this line out, and move what is shared into a file of its own"
            self.report.error("circular-use", message, used_at, advice)
            return None
        if source in self._by_source:
            return self._by_source[source]
        self._bytes += len(source.text.encode(errors="replace"))
        if self._bytes > self.limits.source_bytes:
            self._lost(
                self.limits.exceeded("source_bytes", "the files are too long in all"), used_at
            )
            return None
        if len(self._opening) > self.limits.nesting:
            self._lost(self.limits.exceeded("nesting", "too many files use one another"), used_at)
            return None
        file, slips = _parsed(_same_source(source.name, source.text, source.path), self.limits)
        self.report.extend(slips)
        lines_at_fault = (source.line(each.line).lower() for each in slips[:_MOST_SLIPS])
        if any(line.startswith(("uses ", "amends ")) for line in lines_at_fault):
            self.complete = False
        layer = self._layer_for(file, used_at, user)
        self._by_source[source] = layer
        if self.layers and not self._main_kind:
            self._main_kind = layer.kind
        self._opening.append(source)
        for line in file.declarations:
            if isinstance(line, written.Uses):
                self._follow(line, source, layer)
        if layer.kind == "campaign" and layer is not user:
            library = ast.Name(layer.span, CAMPAIGNS)
            self._follow(written.Uses(layer.span, "uses", (library,)), source, layer)
        for line in file.declarations:
            self._follow_others(line, source, layer)
        self._opening.pop()
        if layer is not user:
            below = self.layers if layer.kind in _SEE_ALL_BELOW else self.layers[:1]
            self._see(layer, [each for each in below if not (each.is_a_force and layer.is_a_force)])
            self.layers.append(layer)
        return layer

    def _layer_for(self, file: ast.File, used_at: Span, user: Layer | None) -> Layer:
        headers = [each for each in file.declarations if isinstance(each, written.Header)]
        for extra in headers[1:]:
            message = "a file says only once what it is"
            self.report.error("second-header", message, extra.span, "give this a file of its own")
        if headers:
            kind, title, span = headers[0].kind, headers[0].title.text, headers[0].span
        else:
            has_sides = any(isinstance(each, written.Side) for each in file.declarations)
            kind, title = "scenario" if has_sides else "house rules", file.source.name
            span = file.declarations[0].span if file.declarations else Span(file.source)
            if not file.unread and file.source.name != COMMAND_LINE:
                advice = 'start it with scenario "Title", house rules "Title" or ruleset "Title"'
                self.report.error(
                    "missing-header", "this file does not say what it is", span, advice
                )
        if kind == "scenario" and (user or any(each.kind == kind for each in self.layers)):
            message = f"{file.source.name} is a scenario, and cannot be used by another file"
            advice = "move the rules that you want from it into a file of house rules"
            self.report.error("uses-scenario", message, used_at, advice)
        check_contents(file, kind, span, self.report)
        has_rules = any(isinstance(each, _BRING_PROFILES) for each in file.declarations)
        needs_rules = kind == "scenario" or (kind in ("force", "campaign") and not self.layers[1:])
        if needs_rules and not (has_rules or file.unread or user):
            self._lost(
                Fault("no-rules", f"this {kind} names no rules to play by", _NAME_RULES), span
            )
        if kind == "part" and user:
            user.files.append(file)
            return user
        return Layer(kind, title, span, [file])

    def _follow(self, line: written.Uses, source: Source, layer: Layer) -> None:
        found = [(name, each) for name in line.names if (each := self._find(name, source))]
        if line.kind == "amends":  # any one of several games will do
            found = ([pair for pair in found if pair[1] in self._by_source] or found)[:1]
        for name, used in found:
            playing = [each for each in self.layers if each.kind == "ruleset"]
            other = self._load(used, name.span, layer)
            if other is None or other is layer:
                continue
            self._see(layer, [*reversed(other.sees), other], first=True)
            if other.kind == "ruleset" and playing and not {*playing} & {other, *other.sees}:
                self._wrong_game(line, name, other, playing[-1])

    def _follow_others(self, line: ast.Node, source: Source, layer: Layer) -> None:
        """The forces that sides use are layers too. What a campaign lists is only looked for,
        and not in one of its battles, whose log holds none of that.
        """
        body = (line.force,) if isinstance(line, written.NewForce) else ()
        for part in line.body if isinstance(line, written.Side | written.Listing) else body:
            if isinstance(part, written.Listed) and self._main_kind == "campaign":
                if found := self._find(part.file, source):
                    layer.listed[part] = found
            elif isinstance(part, written.UsesForce) and not layer.is_a_force:
                self._follow_force(part, source, layer)

    def _follow_force(self, line: written.UsesForce, source: Source, layer: Layer) -> None:
        before, found = set(self.layers), self._find(line.file, source)
        force = self._load(found, line.span, layer) if found else None
        if force is None or not force.is_a_force:
            self.complete = False
            if force:
                advice = "a force's file starts with `force`. Other files are used at the margin"
                self.report.error("not-a-force", f"{line.file.text} is no force", line.span, advice)
            return
        layer.forces[line] = force
        self._see(layer, [force])
        if brought := [it.title for it in force.sees if it not in before and it.adds_rules]:
            message = f"this force brings the rules of {listed(brought)} into the battle"
            advice = (
                "they apply to every side. If all agree, name them in the scenario's `uses` line"
            )
            self.report.warn("rules-in-force", message, force.span, advice)

    def _wrong_game(self, line: written.Uses, name: ast.Name, game: Layer, playing: Layer) -> None:
        self.complete = False
        if line.kind == "amends":
            message = f"these house rules are for {game.title}, but the game is {playing.title}"
            advice = "leave them out of this battle, or rewrite them for its game"
        else:
            message = f"a battle has one ruleset, and this one already uses {playing.title}"
            advice = "take out one of the two"
        self.report.error("wrong-game", message, name.span, advice)

    def _find(self, name: ast.Name, beside: Source) -> Source | None:
        try:
            if name.text.lower().endswith(SUFFIX):
                return self.shelf.by_path(name.text, beside)
            return self.shelf.by_name(name.text)
        except Fault as fault:
            self._lost(fault, name.span)
            return None

    @staticmethod
    def _see(layer: Layer, others: Sequence[Layer], first: bool = False) -> None:
        """Let a layer use the names of others, of which the last takes precedence."""
        added = [each for each in reversed(others) if each is not layer]
        layer.sees = list(dict.fromkeys(added + layer.sees if first else layer.sees + added))
