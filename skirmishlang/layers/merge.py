"""Enters each layer's declarations in the rulebook, then makes its changes."""

from __future__ import annotations

from skirmishlang.advice import Facility, advise
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report, Span
from skirmishlang.layers.fixed_fields import instead_of_changing, is_fixed
from skirmishlang.layers.forces import seat_forces
from skirmishlang.layers.namesakes import settle_namesakes
from skirmishlang.layers.order_of_play import change_schedule, insert_phase
from skirmishlang.layers.own_fields import (
    KINDS,
    SIZE,
    as_a_change,
    pieces_called,
    warn_of_namesakes,
)
from skirmishlang.layers.rulebook import (
    BATTLE,
    FIELDS,
    GEAR,
    PIECES,
    PROFILES,
    ROUTINES,
    Entry,
    Rulebook,
    owner_named,
    qualified,
    unit_name,
)
from skirmishlang.layers.stack import COMMAND_LINE, Layer
from skirmishlang.layers.table_rows import split, warn_of_dropped_rows, with_rows_changed
from skirmishlang.names import with_article
from skirmishlang.program.core_names import YIELDING, CoreField, CoreRule
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

CHANGE_ROWS = "change rows of"
OWNERS = ("model", "unit", "side", "terrain", "gear")
_CALLED = (Category.VALUE, Category.SETTING, Category.TABLE, *ROUTINES)
_REMOVABLE = (
    *_CALLED,
    *PROFILES,
    *GEAR,
    Category.TERRAIN,
    Category.TACTICS,
    Category.TRIGGER,
    Category.MODIFIER,
    Category.REQUIREMENT,
    Category.PLAYER,
)
_TRIGGERED = (Category.ACTION, Category.RULE, Category.PHASE, Category.TABLE)
_SAME_SORT = (PROFILES, GEAR, FIELDS, _CALLED, PIECES)
_CATEGORIES: dict[type, Category] = {
    written.Setting: Category.SETTING,
    written.WordKind: Category.KIND,
    written.Die: Category.DIE,
    written.Deck: Category.DECK,
    written.Table: Category.TABLE,
    written.Tactics: Category.TACTICS,
    written.Side: Category.SIDE,
    written.NewPhase: Category.PHASE,
}


def merge(layers: list[Layer], report: Report) -> Rulebook:
    merger = _Merger(Rulebook(layers, report))
    for layer in layers:
        for step in (merger.declare, merger.declare_fields, merger.amend):
            for line in layer.declarations:
                step(line, layer)
    settle_namesakes(merger.book)
    merger.hand_out_units()
    seat_forces(merger.book, merger.enter_unit)
    merger.set_fields_of_pieces()
    return merger.book


def _sort_of(category: Category) -> tuple[Category, ...]:
    return next((sort for sort in _SAME_SORT if category in sort), (category,))


def field_owner(category: Category) -> str:
    return "model" if category in PROFILES else "gear" if category in GEAR else "terrain"


def _heading(line: ast.Node) -> tuple[Category, ast.Name, str] | None:
    """The category, name and owner of a line that declares something."""
    match line:
        case written.Field(kind=kind, dotted=dotted):
            owner = owner_named(dotted.owner) or ("model" if kind.endswith("stat") else "")
            return Category(kind.split()[-1]), dotted.name, owner
        case written.Value(dotted=dotted):
            return Category.VALUE, dotted.name, owner_named(dotted.owner)
        case written.Template() | written.Routine():
            return Category(line.kind), line.name, ""
    name = getattr(line, "name", None)
    if type(line) in _CATEGORIES and isinstance(name, ast.Name):
        return _CATEGORIES[type(line)], name, ""
    return None


class _Merger:
    def __init__(self, book: Rulebook) -> None:
        self.book, self.report = book, book.report
        self._overwritten: dict[tuple[object, str], tuple[Layer, Span]] = {}
        self._for_pieces: list[tuple[written.Assignment, ast.Name, Layer]] = []

    def declare(self, line: ast.Node, layer: Layer) -> None:
        if isinstance(line, written.Side) and layer.is_a_force and not self._is_alone(layer):
            return  # Its figures go to the side that uses it.
        if (heading := _heading(line)) and not self._adds_to_tactics(line, layer):
            entry = self._enter(heading[0], heading[1], layer, line, heading[2])
            if isinstance(line, written.Setting) and line.owner:
                entry.twin = self._enter(
                    Category.STAT, line.name, layer, line, owner_named(line.owner)
                )
                entry.twin.twin = entry
        inner = line.declaration if isinstance(line, written.Amendment) else line
        match inner:
            case written.WordKind():
                for word in inner.words:
                    self.book.add(Entry(Category.WORD, word, layer, [inner]))
            case written.EachSide():
                for part in inner.body:
                    if isinstance(part, written.Force):
                        self._enter(Category.UNIT, part.name, layer, part, "side")
                        self._refuse_named_figures(part)
            case written.Board() | written.Scenery() | written.Side():
                for part in inner.body:
                    if isinstance(part, written.Force):
                        self.enter_unit(part, layer)
                    elif isinstance(part, written.Feature):
                        self._enter(Category.FEATURE, part.name, layer, part)
            case written.Listing():
                self._enter_listed(inner, layer)
            case written.Routine() | written.Trigger():
                for part in ast.walk(inner.body):
                    if isinstance(part, ast.Require) and part.name:
                        self._enter(Category.REQUIREMENT, part.name, layer, part)

    def _is_alone(self, force: Layer) -> bool:
        """A force that is checked by itself stands on a table of its own."""
        if force.is_given and any(each.kind == "scenario" for each in self.book.layers):
            advice = advise("it is no house rule for a scenario; ", Facility.GIVE_FORCE)
            self.report.error("not-house-rules", "this is a force", force.span, advice)
            return False
        return force.is_given

    def enter_unit(self, line: written.Force, layer: Layer, side: Entry | None = None) -> None:
        unit = self._enter(Category.UNIT, line.name, layer, line)
        unit.side = side
        for squad in line.squads:
            if squad.name:
                unit.figures[squad] = self._enter(Category.FIGURE, squad.name, layer, squad)
                unit.figures[squad].unit = unit

    def _refuse_named_figures(self, line: written.Force) -> None:
        for name in (each.name for each in line.squads if each.name):
            message = "every side would have a figure of this name"
            self.report.error("duplicate-name", message, name.span, "take out the name")

    def _enter_listed(self, line: written.Listing, layer: Layer) -> None:
        if self.book.campaigns is None:
            advice = "move it to a file that starts with `campaign`"
            self.report.error("not-here", f"only a campaign has {line.kind}", line.span, advice)
            return
        category = Category(line.kind.removesuffix("s"))
        for part in (each for each in line.body if isinstance(each, written.Listed)):
            self._enter(category, part.name, layer, part)

    def _adds_to_tactics(self, line: ast.Node, layer: Layer) -> bool:
        if not isinstance(line, written.Tactics) or line.like:
            return False
        found = self.book.find(line.name.key, layer.source, (Category.TACTICS,))
        return bool(found) and found[0].versions[0] is not line

    def _enter(
        self, category: Category, name: ast.Name, layer: Layer, line: ast.Node, owner: str = ""
    ) -> Entry:
        entry = Entry(category, name, layer, [line], owner)
        if owner and owner not in OWNERS:
            advice = "a field belongs to `model`, `unit`, `side`, `terrain` or `weapon`"
            self.report.error("unknown-owner", f"nothing is called {owner}", name.span, advice)
            return entry
        others = self.book.find(entry.key, layer.source, _sort_of(category)) if name.text else []
        if category in PIECES:  # All the pieces stand on one table, whichever file lists them.
            others = [each for each in self.book.named(name.text, owner) if each.category in PIECES]
        if others and not others[0].removed and (others[0].layer is layer or category in PIECES):
            message = f"there is already {with_article(others[0].category)} called {name.text}"
            advice = f"the first is at {others[0].name.span}; give this one another name"
            self.report.error("duplicate-name", message, name.span, advice)
            return entry
        if (
            others
            and not others[0].removed
            and (self._yields(others[0]) or self._is_unseen(others[0]))
        ):
            entry.hides = others[0]
        elif others and not others[0].removed:
            how = "set" if category in (Category.SETTING, *FIELDS) else "change"
            advice = f"to change that one, start the line with `{how}`; otherwise pick another name"
            if layer.is_a_force:
                advice = "only this force's figures go by it. To have that one, take this out"
            self.report.warn(
                "hidden-name",
                f"this hides the {others[0].category} {name.text} of {others[0].name.span}, "
                "which the rules there go on using",
                name.span,
                advice,
            )
        self.book.add(entry)
        return entry

    def _yields(self, entry: Entry) -> bool:
        return entry.layer is self.book.layers[0] and entry.key in YIELDING

    def _is_unseen(self, entry: Entry) -> bool:
        """A shipped game's book-keeping, and the stat behind a setting, are no names to avoid."""
        line = entry.versions[0]
        is_quiet = isinstance(line, written.Field) and "quiet" in line.kind
        is_a_twin = entry.twin is not None and entry.category == Category.STAT
        return entry.name.span.source.is_shipped and (is_a_twin or is_quiet)

    def hand_out_units(self) -> None:
        """Each side that is not neutral gets its own unit for each line under `each side:`."""
        book = self.book
        lines = [each for each in book.entries if each.category == Category.UNIT and each.owner]
        for side in [each for each in book.entries if each.category == Category.SIDE]:
            for line in lines if not _is_neutral(side) else ():
                name = ast.Name(line.name.span, unit_name(side.name.text, line.name.text), True)
                self._enter(Category.UNIT, name, line.layer, line.versions[0]).side = side

    def declare_fields(self, line: ast.Node, layer: Layer) -> None:
        """A new profile brings in any field that it is the first to mention."""
        if not isinstance(line, written.Template):
            return
        owner = field_owner(Category(line.kind))
        mentioned: list[tuple[str, written.FieldValue | written.Parameter]] = [
            *((owner, each) for each in line.body if isinstance(each, written.FieldValue)),
            *(("model", each) for each in line.parameters or ()),
        ]
        for owner, part in mentioned:
            found = self.book.find(qualified(owner, part.name.key), layer.source)
            # A yielding `stat` of the core is there to be given, but nothing else of that name is.
            if all(self._yields(each) and each.category != Category.STAT for each in found):
                self.book.add(Entry(Category.STAT, part.name, layer, [part], owner))

    def amend(self, line: ast.Node, layer: Layer) -> None:
        assert isinstance(line, written.Declaration)
        match line:
            case written.Amendment():
                self._change(line, layer)
            case written.Tactics() if self._adds_to_tactics(line, layer):
                self.book.find(line.name.key, layer.source, (Category.TACTICS,))[0].versions.append(
                    line
                )
            case written.Schedule():
                self._overwrite(line.kind, "", layer, line.span, f"the {line.kind}")
                change_schedule(self.book, line)
            case written.NewPhase():
                insert_phase(self.book, line)
            case written.Assignment(dotted=ast.Dotted(owner=ast.Name() as owner)) if (
                owner_named(owner) not in OWNERS
            ):
                kinds = self.book.find(owner.key, owner.span.source, KINDS)
                if kinds and not self.book.find(owner.key, owner.span.source, PIECES):
                    self._set_own_field(line, kinds[0], layer)
                else:  # The units of `each side:` are not handed out yet.
                    self._for_pieces.append((line, owner, layer))
            case written.Assignment(dotted=dotted):
                if entry := self._target(
                    dotted, "setting", (Category.SETTING, Category.VALUE, Category.DECK, *FIELDS)
                ):
                    self._overwrite(entry, "", layer, dotted.span, entry.name.text)
                    entry.versions.append(line)
            case written.Modifier(dotted=dotted):
                entry = self._target(
                    dotted,
                    "value",
                    (Category.VALUE, Category.SETTING, Category.TABLE, Category.RULE, *FIELDS),
                )
                if entry:
                    # The setting keeps the modifiers, for its stat as well.
                    entry = entry.twin if entry.twin and entry.owner else entry
                    name = line.name or ast.Name(line.span, "")
                    entry.modifiers.append(self._enter(Category.MODIFIER, name, layer, line))
                    if line.how == "to" and not line.condition:
                        self._overwrite(entry, "modify", layer, dotted.span, entry.name.text)
            case written.Trigger():
                self._attach(line, layer)
            case written.Alongside():
                for anchor in line.anchors:
                    if entry := self.book.need(anchor, "action", (Category.ACTION,)):
                        entry.companions += line.actions
            case written.Removal():
                self._remove(line)
            case written.Die(name=ast.Literal()):
                self.book.changed_dice.append(line)
            case written.Lasts():
                self._overwrite("lasts", "", layer, line.span, "how long the battle lasts")
            case _:
                _only_declares(line)

    def set_fields_of_pieces(self) -> None:
        for line, owner, layer in self._for_pieces:
            pieces = pieces_called(self.book, owner)
            for entry in pieces:
                self._set_own_field(line, entry, layer)
            if not pieces:
                self._nothing_to_set(owner)
            elif line.dotted.name.key != SIZE:
                warn_of_namesakes(self.book, owner, pieces[0])

    def _set_own_field(self, line: written.Assignment, entry: Entry, layer: Layer) -> None:
        name = line.dotted.name
        self._overwrite(
            entry, name.key, layer, line.dotted.span, f"{entry.name.text}'s {name.text}"
        )
        entry.versions.append(as_a_change(line, entry))

    def _nothing_to_set(self, owner: ast.Name) -> None:
        book, among = self.book, (*KINDS, *PIECES)
        if later := [each for each in book.named(owner.text) if each.category in among]:
            message = (
                f"{owner.text} belongs to {later[0].layer.title}, which this file does not use"
            )
            advice = "put this line in that file, or in house rules that are added on top of it"
            self.report.error("unknown-owner", message, owner.span, advice)
        else:
            message = f"there is no profile, gear, terrain, unit or side called {owner.text}"
            known = [each.name.text for each in book.visible(owner.span.source, among)]
            book.unknown(owner, "owner", message, known)

    def _target(self, dotted: ast.Dotted, what: str, among: tuple[Category, ...]) -> Entry | None:
        owner, name = owner_named(dotted.owner), dotted.name
        if owner and owner not in OWNERS:
            message = f"{dotted.span.text} cannot be changed in this way"
            advice = f"write `change profile {dotted.span.text.split('.')[0]}:` with "
            advice += f"`{name.text} = ...` under it (or `change weapon`, `change terrain`)"
            if self.book.find(owner, dotted.span.source, PIECES):
                advice = (
                    f"write `{name.text} = ...` under it where it is listed. To change it in play, "
                    "put this line in a trigger, such as `at start of turn when turn = 3:`"
                )
            if fixed := next((each for each in OWNERS if is_fixed(each, name.key)), None):
                advice = instead_of_changing(fixed, name.text)
            self.report.error("unknown-owner", message, dotted.span, advice)
            return None
        if not owner and not self.book.find(name.key, name.span.source, among):
            owner = "model" if self.book.find(f"model.{name.key}", name.span.source, among) else ""
            if not owner and self._is_anothers_field(name, among):
                return None
        return self.book.need(name, "field" if owner else what, among, owner)

    def _is_anothers_field(self, name: ast.Name, among: tuple[Category, ...]) -> bool:
        """Only a model's fields go without their owner. If this is another's, that is reported."""
        for owner in OWNERS:
            if self.book.find(qualified(owner, name.key), name.span.source, among):
                advice = f"write {owner}.{name.text}"
                if is_fixed(owner, name.key):
                    advice = f"it is fixed for the battle: {instead_of_changing(owner, name.text)}"
                whose = owner if owner in ("terrain", "gear") else f"a {owner}"
                message = f"{name.text} is a field of {whose}"
                self.report.error("unknown-owner", message, name.span, advice)
                return True
        return False

    def _change(self, line: written.Amendment, layer: Layer) -> None:
        inner = line.declaration
        heading = _heading(inner)
        if line.kind == CHANGE_ROWS and not isinstance(inner, written.Table):
            advice = "write `change rows of table NAME:`, or leave out `rows of`"
            self.report.error("not-here", "only a table has rows", line.span, advice)
            return
        if heading is None:
            self.amend(inner, layer)
            return
        category, name, owner = heading
        sort = (category,) if category in _CALLED else _sort_of(category)
        entry = self.book.need(name, category, sort, owner)
        if entry is None:
            return
        adds, last = line.kind == "change", entry.versions[-1]
        if isinstance(inner, written.Table) and isinstance(last, written.Table):
            if line.kind == CHANGE_ROWS:
                for key in (row.cells[0].span for row in split(inner)[1]):
                    self._overwrite(entry, key.text, layer, key, f"the row {key.text}")
                entry.versions.append(with_rows_changed(last, inner, self.report))
                return
            if adds and not self.book.unread:
                warn_of_dropped_rows(last, inner, self.report)
        if adds and isinstance(inner, written.Routine | written.Value) and _only_adds(inner):
            entry.restrictions.append(inner)
            return
        if adds and isinstance(inner, written.Template):
            for part in inner.body:
                if isinstance(part, written.FieldValue):
                    what = f"{entry.name.text}'s {part.name.text}"
                    self._overwrite(entry, part.name.key, layer, part.span, what)
        elif not (adds and category in (Category.TACTICS, Category.KIND)) and not calls_previous(
            inner
        ):
            self._overwrite(entry, "", layer, name.span, entry.name.text)
        if not adds and category in (
            Category.TACTICS,
            Category.KIND,
            Category.TERRAIN,
            *PROFILES,
            *GEAR,
        ):
            entry.versions.append(line)  # marks that what went before is dropped
        entry.versions.append(inner)

    def _attach(self, line: written.Trigger, layer: Layer) -> None:
        found = [self._subject(each, line.moment) for each in line.subjects]
        if entries := dict.fromkeys(filter(None, found)):
            trigger = self._enter(
                Category.TRIGGER, line.name or ast.Name(line.span, ""), layer, line
            )
            for entry in entries:
                entry.triggers.append(trigger)

    def _subject(self, name: ast.Name, moment: str) -> Entry | None:
        book, is_before = self.book, moment in ("before", "at start of")
        if book.stretch_named(name):
            name = ast.Name(name.span, f"{'start' if is_before else 'end'}_of_{name.key}")
        elif name.key == BATTLE and not book.find(BATTLE, name.span.source, _TRIGGERED):
            edge = CoreRule.END_OF_SETUP if is_before else CoreRule.END_OF_BATTLE
            if found := book.find(edge, book.layers[0].source, (Category.PHASE,)):
                return found[0]
        return book.need(name, "action", _TRIGGERED)

    def _remove(self, line: written.Removal) -> None:
        kind = line.kind and {"define": "value"}.get(line.kind.key, line.kind.key)
        if kind and kind not in _REMOVABLE:
            advice = "write `remove` and the name, such as `remove phase shooting`"
            self.report.error("not-removable", f"a {kind} cannot be removed", line.span, advice)
        elif entry := self._target(
            line.dotted, kind or "rule", (Category(kind),) if kind else _REMOVABLE
        ):
            entry.removed = line.span

    def _overwrite(self, subject: object, part: str, layer: Layer, span: Span, what: str) -> None:
        earlier, earlier_span = self._overwritten.get((subject, part), (None, None))
        self._overwritten[subject, part] = layer, span
        if earlier is None or (layer is not earlier and layer.source.name == COMMAND_LINE):
            return
        if earlier is layer or earlier.kind == "house rules":
            message = f"this changes {what}, and so does {earlier_span}"
            advice = "this one comes later, so it wins; take out the one that you do not want"
            self.report.warn("clash", message, span, advice)


def _only_declares(
    line: written.Named
    | written.Header
    | written.Credit
    | ast.Wording
    | written.Uses
    | written.Chapter
    | written.Example
    | written.Board
    | written.Scenery
    | written.EachSide
    | written.Side
    | written.NewForce
    | written.Listing
    | written.Orders
    | written.Expect,
) -> None:
    """These lines change no others. mypy refuses a new sort of line until it has a case."""


def _is_neutral(side: Entry) -> bool:
    lines = (each for each in ast.walk(side.versions[0]) if isinstance(each, written.FieldValue))
    return any(
        each.name.key == CoreField.NEUTRAL and getattr(each.value, "key", "") == "yes"
        for each in lines
    )


def _only_adds(line: written.Routine | written.Value) -> bool:
    """Whether a `change` leaves the rest of the rule as it is."""
    if isinstance(line, written.Value):
        return only_tells(line.body)
    return line.kind == Category.ACTION or (only_tells(line.body) and not line.condition)


def only_tells(body: tuple[ast.Node, ...]) -> bool:
    return {type(line) for line in body} - {ast.Wording} == {ast.Told}


def calls_previous(line: ast.Node) -> bool:
    return any(isinstance(each, ast.Name) and each.key == "previous" for each in ast.walk(line))
