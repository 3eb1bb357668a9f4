"""One rule as it is printed: in its own words, or failing those step by step in ours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define, field
from markupsafe import Markup

from skirmishlang.categories import Category
from skirmishlang.checker.percentages import is_percentage
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.names import clipped, listed, spaced
from skirmishlang.reference.edition import wording_of
from skirmishlang.reference.english import triggers
from skirmishlang.reference.english.steps import Direction, Instructor
from skirmishlang.reference.values import UNKNOWN, lasting_modifiers
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.views.sheet.grids import PrintedGrid, table_grid
from skirmishlang.views.sheet.survey import Survey, heading

_MODIFYING = {"times": "× ", "to": "becomes ", "to at most": "at most ", "to at least": "at least "}
_STEPS, _STEP = Markup('<ol class="instructions">{}</ol>'), Markup("<li><p>{}</p>{}</li>")


@define
class Passage:
    words: str = ""
    steps: str = ""
    is_clubs: bool = False

    def __bool__(self) -> bool:
        return bool(self.words or self.steps)


@define
class Rule:
    name: str
    text: Passage = field(factory=Passage)
    # These tell what was added to the rule, or taken from it.
    riders: list[Passage] = field(factory=list)
    grid: PrintedGrid | None = None
    cast: str = ""  # Its steps speak of these, such as `for a shooter and a target`.

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.riders or self.grid)


def rule_of(
    survey: Survey,
    entry: Entry,
    *,
    is_needed: bool = False,
    in_full: bool = False,
    with_triggers: bool = True,
) -> Rule:
    """If it `is_needed`, it has steps where it lacks wording. `in_full`, it has them anyway."""
    rule = Rule(heading(entry.name.text))
    rule.text.is_clubs = survey.edition.is_clubs(entry.name.span)
    riders = list(_riders(survey, entry, in_full, with_triggers))
    if entry.category in (Category.SETTING, *FIELDS):
        rule.riders = riders  # The values of settings and fields are in the tables.
        return rule
    versions = survey.edition.versions_to_tell(entry, in_full or is_needed)
    is_cores = entry.layer is survey.edition.core
    is_edited = bool(survey.edition.edit_of(entry))  # Its wording may no longer be true.
    for version in versions:
        is_told = is_needed or survey.edition.needs_its_lines(entry, version)
        is_told &= not (is_cores and version is entry.versions[0])
        has_steps = in_full or is_edited or (is_told and not wording_of(version))
        rule.riders.append(_passage(survey, entry, version, has_steps))
        if has_steps and entry.category != Category.PHASE:
            rule.cast = _cast(survey, entry)
    rule.text = rule.riders.pop(0)
    rule.riders = [*filter(None, rule.riders), *riders]
    if entry.category == Category.TABLE:
        rule.grid = table_grid(survey, entry)
    if entry.category == Category.VALUE:
        _give_figure(survey, entry, rule)
    return rule


def _cast(survey: Survey, entry: Entry) -> str:
    voice = Instructor(survey.reckoner)
    cast = voice.cast(entry)[voice.keys_of(entry) if entry.category == Category.TABLE else 0 :]
    if entry.category == Category.ACTION:
        return survey.sentence(f"taken by {cast[0]}")
    return survey.sentence(f"for {listed(cast, most=30)}") if cast else ""


def _give_figure(survey: Survey, entry: Entry, rule: Rule) -> None:
    """A plain figure is there for modifiers to change. Until one does, a 0 is not worth a line."""
    first, *later = entry.versions
    lines = [each for each in getattr(first, "body", ()) if not isinstance(each, ast.Wording)]
    match lines:
        case [ast.Give(value=ast.Literal(value=figure))] if not later and type(figure) is not bool:
            own = survey.worded(wording_of(first))
            if figure == 0 and entry not in survey.referred:
                rule.text = Passage(own if rule.riders else "", "", rule.text.is_clubs)
            elif rule.text or rule.riders:
                words = Markup("{} Usually <b>{}</b>.").format(own, survey.reckoner.shown(figure))
                rule.text = Passage(words, "", rule.text.is_clubs)


def _passage(survey: Survey, entry: Entry, node: ast.Node, has_steps: bool) -> Passage:
    steps: Sequence[Direction] = ()
    if isinstance(node, written.Die) and (has_steps or not wording_of(node)):
        steps = [_faces(survey, node)]
    elif has_steps:
        steps = Instructor(survey.reckoner).rule_steps(entry, node)
    return _told(survey, node, steps)


def _faces(survey: Survey, die: written.Die) -> Direction:
    faces = map(Instructor(survey.reckoner).value, die.faces[:100])
    return Direction(f"a die with the faces {', '.join(faces)}")


def _told(survey: Survey, node: ast.Node, steps: Sequence[Direction]) -> Passage:
    """One step alone is a sentence, and not a list."""
    passage = Passage(survey.worded(wording_of(node)), "", survey.edition.is_clubs(node.span))
    if len(steps) == 1 and not passage.words:
        passage.words, steps = survey.sentence(steps[0].sentence), steps[0].inner
    passage.steps = _listed(survey, steps)
    return passage


def _listed(survey: Survey, steps: Sequence[Direction]) -> Markup:
    items = (_STEP.format(survey.sentence(it.sentence), _listed(survey, it.inner)) for it in steps)
    return _STEPS.format(Markup().join(items)) if steps else Markup()


def changed_dice(survey: Survey) -> list[Rule]:
    """Ordinary dice that have been given other faces."""
    latest = {each.name.span.text.lower(): each for each in survey.book.changed_dice}
    return [
        Rule(f"Every {name}", _told(survey, die, [_faces(survey, die)]))
        for name, die in latest.items()
    ]


def changes_play(trigger: Entry) -> bool:
    """Whether it does more than add to the story."""
    lines = ast.walk(getattr(trigger.versions[0], "body", ()))
    deeds = (ast.Set, ast.Add, ast.Take, ast.Do, ast.Exit, ast.Offer, ast.Draw, ast.Let)
    return not trigger.removed and any(isinstance(each, deeds) for each in lines)


def trigger_passage(survey: Survey, trigger: Entry, in_full: bool) -> Passage:
    line = trigger.versions[0]
    assert isinstance(line, written.Trigger)
    has_steps = in_full or not wording_of(line) or bool(survey.edition.edit_of(trigger))
    return _told(survey, line, triggers.steps_of(survey.reckoner, trigger) if has_steps else ())


def _restriction(
    survey: Survey, entry: Entry, node: written.Routine | written.Value, in_full: bool
) -> Passage:
    """What `change action` adds."""
    voice = Instructor(survey.reckoner)
    voice.cast(entry)
    if all(isinstance(each, ast.Told) for each in node.body):
        return Passage()
    steps = [*voice.guard(node), *voice.steps(node.body)]
    return _told(survey, node, steps if in_full or not wording_of(node) else ())


def _riders(survey: Survey, entry: Entry, in_full: bool, with_triggers: bool) -> Iterator[Passage]:
    riders = [_restriction(survey, entry, each, in_full) for each in entry.restrictions]
    riders += [modifier_passage(survey, entry, each, in_full) for each in entry.modifiers]
    for each in filter(changes_play, entry.triggers if with_triggers else ()):
        riders.append(trigger_passage(survey, each, in_full))
    yield from filter(None, riders)
    body = (part for version in entry.versions[-1:] for part in ast.walk(version))
    for part in (each for each in body if isinstance(each, ast.Require) and each.name):
        assert part.name
        found = survey.book.find(part.name.key, part.span.source, (Category.REQUIREMENT,))
        if found and (removal := found[0].removed):
            words = f"This no longer holds: {clipped(spaced(part.name.text))}."
            yield Passage(words, is_clubs=survey.edition.is_clubs(removal))


def modifier_passage(survey: Survey, entry: Entry, modifier: Entry, in_full: bool) -> Passage:
    """`-1 when the shooter is dazed`. The game's own are shown too, as they change a number."""
    line, voice = modifier.versions[0], Instructor(survey.reckoner)
    assert isinstance(line, written.Modifier)
    if modifier.removed:
        return Passage()
    voice.cast(entry)
    in_full |= bool(survey.edition.edit_of(modifier))
    is_clubs, wording = survey.edition.is_clubs(line.span), survey.worded(wording_of(line))
    value, _ = survey.reckoner.expression(line.amount)
    if wording and not in_full and (value is UNKNOWN or isinstance(value, bool)):
        # The writer's words say more than the amount would.
        return Passage(wording, is_clubs=is_clubs)
    words = _amount(survey, voice, line, value)
    if line.condition and (in_full or not wording):
        words += survey.sentence(f" when {voice.condition(line.condition)}")
    if wording:
        words += Markup(": {}").format(wording)
    elif line.name:
        words += Markup(' <i class="faint">({})</i>').format(clipped(spaced(line.name.text)))
    stat = survey.checker.fields.get(entry)
    if stat and stat.owner == "gear" and line.span in (it.span for it in lasting_modifiers(stat)):
        words += Markup(' <span class="faint">– already counted in the lists</span>')
    return Passage(words, is_clubs=is_clubs)


def _amount(survey: Survey, voice: Instructor, line: written.Modifier, value: object) -> Markup:
    if value is UNKNOWN:
        lead = "Add " if line.how == "by" else _MODIFYING[line.how].capitalize()
        return survey.sentence(lead + voice.inner(line.amount))
    amount = survey.reckoner.shown(value)
    if is_percentage(line.amount):
        amount = "".join(line.amount.span.text.split())
    if line.how == "by":
        amount = amount if amount.startswith("-") else f"+{amount}"
    words = Markup("<b>{}{}</b>").format(_MODIFYING.get(line.how, ""), amount)
    is_changed = survey.is_touched(line.amount.span) and not survey.edition.is_clubs(line.span)
    return Markup("<mark>{}</mark>").format(words) if is_changed else words
