"""Fields, and the profiles, gear and types of terrain that give them values."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING

from attrs import evolve

from skirmishlang.board.pieces import Kind
from skirmishlang.categories import Category
from skirmishlang.checker import routines
from skirmishlang.layers.merge import field_owner
from skirmishlang.layers.rulebook import FIELDS, GEAR, PROFILES, Entry, Rulebook
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.values import LONGEST, tidy

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker

Values = dict[code.Field, whole.Formula]


def build_field(checker: Checker, entry: Entry, field: code.Field) -> None:
    for version in entry.versions:
        known = None if field.type == t.UNKNOWN else field.type
        if isinstance(version, written.Parameter):
            field.type = checker.type_named(version.type)
            continue
        if isinstance(version, written.Setting) and entry.twin:
            checker.mention(version.name.span, entry.twin)
            setting = checker.routine(entry.twin, called_at=version.span)
            field.type, field.general = setting.gives, evolve(setting, modifiers=())
            continue
        assert isinstance(
            version, written.Field | written.FieldValue | written.Deck | written.Assignment
        )
        if isinstance(version, written.Field):
            known = known or (version.type and checker.type_named(version.type))
            field.secret, field.quiet = "secret" in version.kind, "quiet" in version.kind
            field.is_own, field.lasts = "own" in version.kind, "lasting" in version.kind
            _check_lasting(checker, field, version)
            if field.is_own and field.owner != "gear":
                advice = f"take out `own`, or write `own stat gear.{field.name}`"
                checker.report.error("not-here", "only gear has `own` stats", field.span, advice)
            is_in_a_library = entry.layer.kind == "library" and entry.category == Category.STAT
            if "shared" in version.kind and not is_in_a_library:
                message, advice = "only a library's stats are shared", "take out `shared`"
                checker.report.error("not-here", message, field.span, advice)
            if version.until:
                checker.expiries.append((field, version.until.phase))
                field.waits_for_its_go = version.until.waits_for_its_go
        formula = checker.formula(version.value, known, field.owner, field.name)
        field.type = known or formula.gives
        field.is_given |= field.general is not None
        # A field that a profile brought in has no value of its own for the other profiles.
        field.initial = None if isinstance(version, written.FieldValue) else formula
        if not isinstance(version, written.FieldValue) and (words := ast.wording_of(version.body)):
            checker.check_wording(words)
    if t.NOTHING in (field.type, field.type.item) or (
        entry.category == Category.DECK and not field.type.item
    ):
        example = "List of Model" if field.type.item else "Model"
        advice = f"name its type, as in `state {field.name}: {example} = ...`"
        if entry.category == Category.DECK:
            advice = "a deck is a list, such as playing_cards or [1, 2, 2, 3]"
        if field.type != t.UNKNOWN:
            checker.report.error(
                "unclear-type", f"what {field.name} holds is unclear", field.span, advice
            )
        field.type = t.UNKNOWN
    elif {"Place", "Region"} & set(str(field.type).split()):
        message = f"{field.name} cannot keep a place to move to, since the board changes"
        advice = "keep its position, or its `place.route`, and work out the move when it is made"
        checker.report.error("wrong-type", message, field.span, advice)
        field.type = t.UNKNOWN
    if (entry.twin or entry).modifiers:
        _add_modifiers(checker, entry, field)


def _check_lasting(checker: Checker, field: code.Field, line: written.Field) -> None:
    if field.lasts and line.until:
        message = f"{field.name} cannot both last from battle to battle and wear off"
        advice = "take out `lasting`, or take out `until`"
        checker.report.error("not-here", message, line.until.span, advice)
    elif field.lasts and field.owner in ("gear", "terrain"):
        message = "only a field of a model, a unit, a side or the campaign itself can last"
        advice = f"keep it with its owner, as in `lasting state model.{field.name}`"
        checker.report.error("not-here", message, field.span, advice)


def _add_modifiers(checker: Checker, entry: Entry, field: code.Field) -> None:
    owner = t.OWNER_TYPES.get(field.owner)
    parameters = (code.Parameter(field.owner, owner),) if owner else ()
    plain = code.Read(
        field.span, field.type, field, code.Local(field.span, owner, 0) if owner else None
    )
    reader = code.Routine(
        field.name, Category.MODIFIED, field.span, parameters, field.type, len(parameters)
    )
    reader.body, field.modified = (code.Give(field.span, plain),), reader
    if field.general:
        reader.reads, reader.fields_read = field.general.reads, set(field.general.fields_read)
    reader.modifiers = routines.modifiers(checker, entry.twin or entry, reader)


def without_the_cores(book: Rulebook, entries: list[Entry]) -> list[Entry]:
    """The core's stat of a unit gives way to a field of models that a file calls the same."""
    core = book.layers[0], Category.STAT, "unit"
    return [each for each in entries if (each.layer, each.category, each.owner) != core] or entries


def field_values(checker: Checker, lines: Iterable[ast.Node], owners: tuple[str, ...]) -> Values:
    """What `name = value` lines give to the fields of any of these owners."""
    values: Values = {}
    seen: set[str] = set()
    for line in lines:
        if not isinstance(line, written.FieldValue):
            continue
        name, book = line.name, checker.book
        if name.key in seen:
            advice = "take out the one that you do not want"
            checker.report.error("duplicate-name", f"{name.text} is given twice", name.span, advice)
        seen.add(name.key)
        found = [book.find(f"{owner}.{name.key}", name.span.source, FIELDS) for owner in owners]
        if not any(found):
            book.need(name, "field", FIELDS, owners[0])
        for entry in without_the_cores(book, [entries[0] for entries in found if entries]):
            checker.mention(name.span, entry)
            field, given = checker.field(entry), line.value
            field.is_given = True
            if isinstance(given, ast.Size) and field is checker.program.core_fields[CoreField.BASE]:
                depth = checker.program.core_fields[CoreField.BASE_DEPTH]
                values[depth] = checker.formula(given.deep, t.LENGTH, field.owner, "a base")
                given = given.across
            if _is_a_height(checker, entry) and isinstance(given, ast.Literal):
                given = _in_inches(given)
            values[field] = checker.formula(given, field.type, field.owner, field.name)
            if field.is_own:
                break
    return values


def _is_a_height(checker: Checker, entry: Entry) -> bool:
    core = checker.book.layers[0].source
    return entry in checker.book.find(f"terrain.{CoreField.HEIGHT}", core, FIELDS)


def _in_inches(given: ast.Literal) -> ast.Literal:
    """A height is a number of inches, and may be written as a length."""
    if not isinstance(given.value, float) or given.value >= LONGEST:
        return given
    return ast.Literal(given.span, tidy(Fraction(given.value).limit_denominator(1_000_000)))


def build_template(checker: Checker, entry: Entry) -> whole.Template:
    owner = field_owner(entry.category)
    owners = (owner, "model") if owner == "gear" else (owner,)  # gear also changes its bearer
    sort = _sort_of(entry)
    parent: whole.Template | None = None
    values: Values = {}
    parameters: tuple[code.Field, ...] = ()
    words: tuple[ast.Name, ...] = ()
    for version in entry.versions:
        if not isinstance(version, written.Template):  # a `replace` starts afresh
            parent, values, words = None, {}, ()
            continue
        if version.like:
            base = _parent(checker, entry, version.like, sort)
            parent = checker.template(base, version.like) if base else None
        values |= field_values(checker, version.body, owners)
        words = ast.wording_of(version.body) or words
        for parameter in version.parameters or ():
            stat = checker.book.find(f"model.{parameter.name.key}", parameter.span.source, FIELDS)
            parameters += tuple(checker.field(each) for each in stat[:1])
    checker.check_wording(words)
    for given in parameters:
        given.is_given = True
    return whole.Template(
        kind_of(checker, entry),
        entry.name.span,
        (parent.values if parent else {}) | values,
        parameters or (parent.parameters if parent else ()),
    )


def kind_of(checker: Checker, entry: Entry) -> Kind:
    """It needs none of the template's values, so those may speak of it."""
    parent: Kind | None = None
    for each in reversed(ancestry(checker, entry)):
        if each not in checker.kinds:
            is_marker = parent is not None and parent.category == Category.MARKER
            lineage = (parent, *parent.lineage) if parent else ()
            category = Category.MARKER if is_marker else each.category
            checker.kinds[each] = Kind(each.name.text, category, lineage)
        parent = checker.kinds[each]
    return checker.kinds[entry]


def ancestry(checker: Checker, entry: Entry) -> list[Entry]:
    """A template, the one that it is `like`, and so on."""
    found = {entry: None}
    while True:
        like = None
        for version in entry.versions:
            like = (version.like or like) if isinstance(version, written.Template) else None
        bases = checker.book.find(like.key, like.span.source, _sort_of(entry)) if like else []
        entry = next((each for each in bases if each is not entry), entry)
        if entry in found:
            return list(found)
        found[entry] = None


def _sort_of(entry: Entry) -> tuple[Category, ...]:
    return next((each for each in (PROFILES, GEAR) if entry.category in each), (Category.TERRAIN,))


def _parent(
    checker: Checker, entry: Entry, like: ast.Name, sort: tuple[Category, ...]
) -> Entry | None:
    others = [
        each for each in checker.book.find(like.key, like.span.source, sort) if each is not entry
    ]
    return others[0] if others else checker.book.need(like, entry.category, sort)
