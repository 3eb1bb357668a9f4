"""Sits people at the prompt, without a terminal or a disk."""

import io
from typing import NamedTuple

from attrs import evolve
from rich.console import Console

from skirmishlang.formats.log import parse_log
from skirmishlang.formats.stored_state import state_hash
from skirmishlang.limits import Limits
from skirmishlang.live.post.session import PostalSession
from skirmishlang.live.session.session import Session
from skirmishlang.live.terminal.post_prompt import PostPrompt
from skirmishlang.live.terminal.prompt import Prompt
from skirmishlang.recorder import terms_of

# Red wins the first roll-off with seed 3.
FORD = """\
scenario "The Ford"
uses simplified
set check_forces = no

board 2' x 2':
    "Old Wall": Wall rectangle (14, 10) to (20, 10.5)
side Red:
    Hawk: Boss with Bow at (10, 4)
    "Red Levy": 2 Chump with Bow at (16, 4)
side Blue:
    Grim: Veteran at (10, 22)
    Mob: 2 Chump with Bow at (16, 20)
"""


def seated(game, *people, seed=3, own_dice=False, max_turns=300):
    people = people or [side.name for side in game.battle().board.sides if not side.neutral]
    terms = terms_of(game, seed, None, max_turns)
    return Session(game, evolve(terms, people=tuple(people), own_dice=own_dice))


def read(log):
    return parse_log(log.encode(), "game.log", Limits())


def resumed(game, log):
    logged = read(log)
    return Session(game, logged.terms, logged, "game.log")


def finished(session):
    """The log of the game, once the standard tactics have made every answer that is left."""
    while session.question:
        session.auto()
    return session.log()


class Sitting(NamedTuple):
    screens: list  # what was printed before each line was typed, and after the last
    saves: list  # the saved game at each of those times
    viewers: list  # whose eyes each screen was for
    end: str  # the state's hash

    @property
    def last(self):
        """The reply to the last line, as one line."""
        return " ".join(self.screens[-1].split())


class _Table:
    """Both the keyboard and the saved game."""

    path = "game.log"

    def __init__(self, lines):
        self.lines, self.out, self.text, self.viewer = iter(lines), io.StringIO(), "", None
        self.screens, self.saves, self.viewers = [], [], []

    def save(self, text):
        self.text = text
        return ""

    def note(self):
        self.screens.append(self.out.getvalue())
        self.saves.append(self.text)
        self.viewers.append(self.viewer)
        self.out.seek(0)
        self.out.truncate()

    def read(self, prompt, words, whose):
        line = next(self.lines, None)
        if line is not None:
            self.note()
        return line

    def hand_over(self, words, clears):
        self.note()
        self.viewer = words.removeprefix("Pass the keyboard to ")
        return True


def sit(session, lines):
    table = _Table(lines)
    prompt = PostPrompt if isinstance(session, PostalSession) else Prompt
    prompt(session, Console(file=table.out, width=80), table, table).play(is_resumed=False)
    table.note()
    return Sitting(table.screens, table.saves, table.viewers, state_hash(session.state))
