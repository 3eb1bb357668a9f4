"""What the campaign commands share: the ledger on disk, and asking people what the rules ask."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import Any

import click
from attrs import evolve

from skirmishlang.campaign.changes import LedgerEntry
from skirmishlang.campaign.clerk import Answers
from skirmishlang.campaign.enquiries import AUTO, PASS, Enquiry, NeedsAnswer
from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import ledger_bytes, parse_ledger
from skirmishlang.cli.options import FILE, Body
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import Fault, SkirmishError, error, whole_file
from skirmishlang.formats.safe_write import check_writable, write_whole
from skirmishlang.layers.sources import read_bytes
from skirmishlang.live.terminal.keyboard import Keyboard, open_keyboard
from skirmishlang.names import key_of, listed
from skirmishlang.views.terminal.battle import print_hanging
from skirmishlang.views.terminal.console import plain

_UNDO, _QUIT = "undo", ("quit", "exit")
_HOW_TO_ANSWER = f"`{AUTO}` leaves an answer to a bot, `undo` takes one back, and `quit` pauses."
auto_option = click.option("--auto", is_flag=True, help="Let bots make the players' choices.")
own_dice_option = click.option("--own-dice", is_flag=True, help="Ask for each roll.")


class Paused(Exception):
    """There is nobody left to answer. What is whole by now is kept."""


class Office:
    def __init__(self, path: Path, league: League, on_disk: bytes | None, reply: Reply) -> None:
        self.path, self.league, self.reply, self._on_disk = path, league, reply, on_disk
        self._saved = self._first = len(league.entries) if on_disk else 0
        self._told = self._saved
        self._lines_told: tuple[str, ...] | None = None  # Those of an entry that is under way.
        self.is_all_or_nothing = False  # While it is set, only a pause or the end saves anything.

    @staticmethod
    def opened(path: Path, reply: Reply) -> Office:
        data = read_bytes(path, reply.limits, "log_bytes")
        return Office(path, League(*parse_ledger(data, str(path)), reply.limits), data, reply)

    def command(self, words: str) -> str:
        verb, _, rest = words.partition(" ")
        return f"skirmish campaign {verb} {shlex.quote(str(self.path))} {rest}".strip()

    # The file

    def keep(self) -> None:
        """Save the entries that are new, and tell of them."""
        if not self.is_all_or_nothing and len(self.league.entries) > self._saved:
            data = ledger_bytes(self.league.ledger)
            if len(data) > self.reply.limits.log_bytes:
                raise self.reply.limits.exceeded("log_bytes", "this ledger would be too long")
            self._check_unchanged()
            write_whole(self.path, data)
            self._on_disk, self._saved = data, len(self.league.entries)
            self.reply.keys["entries"] = [*map(entry_as_json, self.league.entries[self._first :])]
        if not self.is_all_or_nothing:
            self.tell()

    def _check_unchanged(self) -> None:
        is_there = os.path.lexists(self.path)
        if (
            read_bytes(self.path, self.reply.limits, "log_bytes") if is_there else None
        ) != self._on_disk:
            message = "something else has changed this ledger meanwhile, so it is left as it is"
            raise error("ledger-changed", message, whole_file(self.path), "give the command again")

    # Telling

    def tell(self) -> None:
        for entry in self.league.entries[self._told :]:
            if self._lines_told is not None:
                self._tell_what_is_new(entry.story)
            elif entry.story or not entry.follows:
                self.heading(f"{entry.number}. {entry.title}")
                self.lines(entry.story)
            self._told, self._lines_told = self._told + 1, None
        self.reply.report(self.league.warnings)

    def heading(self, words: str) -> None:
        self.reply.say("")
        self.reply.say(words, "bold")

    def lines(self, lines: Sequence[str]) -> None:
        for line in () if self.reply.as_json else lines:
            print_hanging(self.reply.console, plain(line), 2)

    # NeedsAnswer

    @cached_property
    def keyboard(self) -> Keyboard:
        return open_keyboard(self.reply.aside if self.reply.as_json else self.reply.console)

    def prompt(self, words: str, style: str = "") -> None:
        """Part of a question, which is seen even when the answer is to be JSON."""
        console = self.reply.aside if self.reply.as_json else self.reply.console
        print_hanging(console, plain(words.lstrip(), style), len(words) - len(words.lstrip()))

    def read(self, words: Sequence[str] = ()) -> str:
        try:
            line = self.keyboard.read("> ", lambda start: () if start.strip() else words, "")
        except KeyboardInterrupt:
            raise Paused from None
        if line is None or key_of(line) in _QUIT:
            raise Paused
        return line.strip()

    def refuse(self, failure: Fault | SkirmishError) -> None:
        first = failure if isinstance(failure, Fault) else failure.diagnostics[0]
        self.prompt(f"  {sentence(first.message)} {sentence(str(first.help or ''))}", "yellow")

    def converse(self, title: str, play: Callable[[Answers], None], answers: Answers) -> None:
        """Rules are played again from their start after each answer, so `undo` costs nothing."""
        typed: list[Any] = []
        while True:
            try:
                play(evolve(answers, typed=tuple(typed)))
            except NeedsAnswer as asking:
                self._tell_so_far(title, asking.question)
                self._ask(asking.question, typed)
            else:
                return self.keep()

    def _tell_so_far(self, title: str, question: Enquiry) -> None:
        self.tell()
        if self._lines_told is None:
            self.heading(f"{len(self.league.entries) + 1}. {title}")
            self.prompt(_HOW_TO_ANSWER, "dim")
        self._tell_what_is_new(question.story)

    def _tell_what_is_new(self, story: tuple[str, ...]) -> None:
        """A line that a question cut short, or that `undo` has changed, is told again."""
        pairs = enumerate(zip(story, self._lines_told or (), strict=False))
        same = next((n for n, (new, old) in pairs if new != old), len(self._lines_told or ()))
        self.lines(story[same:])
        self._lines_told = story

    def show(self, question: Enquiry) -> None:
        self.prompt(
            f"{question.force}. {question.text}" if question.force else question.text, "bold"
        )
        options = [*question.options, *[(PASS, "Nothing more.")] * question.may_pass]
        for number, (name, words) in enumerate(options, 1):
            lead = f"{number}. " if question.is_numbered else ""
            self.prompt(f"  {lead}{name}{f' – {words}' if words else ''}")

    def _ask(self, question: Enquiry, typed: list[Any]) -> None:
        self.show(question)
        while True:
            line = self.read([name for name, _ in question.options])
            if key_of(line) == _UNDO and typed:
                typed.pop()
                return
            try:
                return typed.append(question.answer(line))
            except Fault as fault:
                self.refuse(fault)

    def settle(self, answers: Answers) -> None:
        """Play all that is due. Orders and dice that were given are for the first of it."""
        league = self.league
        while due := league.due:
            self.converse(due.title, partial(league.play, due), answers)
            answers = evolve(answers, orders=(), rolling=())
            self.is_all_or_nothing = False
            self.keep()

    def everyone(self, auto: bool, own_dice: bool = False) -> Answers:
        forces = self.league.season.all_forces
        return Answers(frozenset(() if auto else forces), own_dice=own_dice)

    def say_what_is_next(self) -> None:
        season = self.league.season
        if guessed := sorted(self.league.guessed):
            self.reply.say(
                f"The bots have no tactics for {listed(guessed)}, so they went by chance.", "dim"
            )
        if not season.is_over:
            self.reply.say("")
        if due := self.league.due:
            self.reply.say(f"Still to be played: {due.title}. To go on: {self.command('next')}")
        elif season.to_fight:
            battles = "; ".join(each.title for each in season.to_fight)
            self.reply.say(f"Still to fight in round {season.round}: {battles}.")
        elif not season.is_over:
            what = "To end this round" if season.has_begun else "When all have joined"
            self.reply.say(f"{what}: {self.command('next')}")


def sentence(words: str) -> str:
    return words and words[0].upper() + words[1:] + "." * (words[-1] not in ".?")


def entry_as_json(entry: LedgerEntry) -> dict[str, object]:
    return {"number": entry.number, "title": entry.title, "story": entry.story}


@contextmanager
def working(office: Office) -> Iterator[None]:
    """Whatever happens, the entries that were finished before it are kept."""
    try:
        yield
    except (Paused, KeyboardInterrupt):
        office.reply.keys["paused"] = True
    office.is_all_or_nothing = False
    office.keep()
    season = office.league.season
    office.reply.keys |= {"battles_played": len(season.fought), "is_over": season.is_over}
    office.say_what_is_next()


def in_the_office(body: Body) -> Body:
    """Adds the argument LEDGER, and hands the command a `office`."""

    @wraps(body)
    def command(reply: Reply, ledger: Path, **rest: Any) -> None:
        try:
            body(office=Office.opened(ledger, reply), **rest)
        except Fault as fault:
            raise fault.at(whole_file(ledger)) from None

    return click.argument("ledger", type=FILE)(replying(command))


def new_office(path: Path, league: League, reply: Reply) -> Office:
    check_writable(path)
    if os.path.lexists(path):
        message = f"{path} is there already, and a ledger is never written over"
        raise error("file-exists", message, whole_file(path), "give another name")
    return Office(path, league, None, reply)
