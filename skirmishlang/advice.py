"""Help that depends on where it is read: a flag at the command line is a button in the page.

Code that finds a mistake names a remedy, and whatever shows the mistake puts that into words.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import assert_never

from attrs import frozen


class Facility(Enum):
    """A remedy that needs no particulars."""

    LIST_SHIPPED = auto()
    LIST_VALUES = auto()
    FULL_STORY = auto()
    ADD_HOUSE_RULES = auto()
    ADD_THESE_RULES = auto()
    GIVE_FORCE = auto()
    START_CAMPAIGN = auto()
    MAKE_LOG = auto()
    REMAKE_LOG = auto()
    MAKE_BUNDLE = auto()
    REMAKE_BUNDLE = auto()
    CHANGE_BUNDLE = auto()
    IMPORT_AS_FORCE = auto()
    IMPORT_WITH_RULES = auto()
    OPEN_AS_IT_IS = auto()
    NAME_THE_SIDE = auto()
    BRACKETS_ARE_POINTS = auto()


@frozen
class RaiseLimit:
    name: str
    to: int


@frozen
class ExplainRule:
    file: str
    rule: str


@frozen
class UseSeed:
    seed: int


@frozen
class WatchBattle:
    command: str  # It plays the battle, once it is given the seed.
    seed: int


@frozen
class NameColumn:
    """Says what a column or a stat of an army list holds."""

    heading: str
    meaning: str


@frozen
class ByCommand:
    """Words that only the command line has any use for."""

    words: str


Remedy = Facility | RaiseLimit | ExplainRule | UseSeed | WatchBattle | NameColumn | ByCommand
Wording = Callable[[Remedy], str]


@frozen
class Advice:
    """Plain words with remedies among them."""

    parts: tuple[str | Remedy, ...]

    def __str__(self) -> str:
        return worded(self, for_the_command_line)


Help = str | Advice


def advise(*parts: Help | Remedy) -> Advice:
    return Advice(tuple(part for each in parts for part in _parts_of(each)))


def with_aside(help: Help | None, *aside: Help | Remedy) -> Advice:
    """Any help that there was, and then a remark in brackets."""
    return advise(help, " (", *aside, ")") if help else advise("(", *aside, ")")


def with_clause(help: Help | None, remedy: Remedy) -> Advice:
    """Any help that there was, with one more remedy in its last sentence."""
    if not help:
        return advise(remedy)
    *start, last = _parts_of(help)
    return advise(*start, last.rstrip(".") if isinstance(last, str) else last, "; ", remedy)


def worded(help: Help, wording: Wording) -> str:
    """A remedy for which there are no words is left out, with the mark that leads up to it."""
    text = ""
    for part in _parts_of(help):
        if isinstance(part, str):
            text += part
        else:
            text = text + words if (words := wording(part)) else text.rstrip(":; ")
    return text


def _parts_of(help: Help | Remedy) -> tuple[str | Remedy, ...]:
    return help.parts if isinstance(help, Advice) else (help,)


def for_the_command_line(remedy: Remedy) -> str:
    """These are also the words of `Diagnostic.help`, and so of JSON and the Python API."""
    match remedy:
        case Facility.LIST_SHIPPED:
            return "`skirmish list`"
        case Facility.LIST_VALUES:
            return "`skirmish explain` lists them"
        case Facility.FULL_STORY:
            return "with `run --full`"
        case Facility.ADD_HOUSE_RULES:
            return "house rules are added to one with --with"
        case Facility.ADD_THESE_RULES:
            return "add these rules to the scenario with `--with`"
        case Facility.GIVE_FORCE:
            return "a force fights in one with --force SIDE=FILE"
        case Facility.START_CAMPAIGN:
            return "a campaign is begun with `skirmish campaign start`"
        case Facility.MAKE_LOG:
            return "`skirmish run SCENARIO --log FILE` makes one"
        case Facility.REMAKE_LOG:
            return "ask for another copy, or make one with `skirmish run --log`"
        case Facility.MAKE_BUNDLE:
            return "`skirmish pack SCENARIO` makes one"
        case Facility.REMAKE_BUNDLE:
            return "ask for another copy, made with `skirmish pack`"
        case Facility.CHANGE_BUNDLE:
            return "to change a bundle, `skirmish unpack` it, edit the files, and pack them again"
        case Facility.IMPORT_AS_FORCE:
            return "add --force"
        case Facility.IMPORT_WITH_RULES:
            return "add --with"
        case Facility.OPEN_AS_IT_IS:
            return "give it to `skirmish run` or `skirmish check`"
        case Facility.NAME_THE_SIDE:
            return "add --side"
        case Facility.BRACKETS_ARE_POINTS:
            return "add --brackets points"
        case NameColumn(heading, meaning):
            return f"--column {heading}={meaning}"
        case RaiseLimit(name, to):
            return f"If this is meant, raise it with --limit {name}={to}"
        case ExplainRule(file, rule):
            return f"`skirmish explain {file} {rule}` shows the rule"
        case ByCommand(words):
            return words
        case UseSeed(seed):
            return f"--seed {seed}"
        case WatchBattle(command, seed):
            return f"watch it with: {command} --seed {seed}"
        case _:
            assert_never(remedy)
