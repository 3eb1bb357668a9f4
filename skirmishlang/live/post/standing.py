"""Standing orders: which of a side's questions are answered while its player is away, and how."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from skirmishlang.battle.battle import Battle
from skirmishlang.battle.questions import Choice, Offer, Player
from skirmishlang.battle.tactics.tactician import STANDARD, Tactician
from skirmishlang.board.pieces import Model, Side, Unit
from skirmishlang.bots.seats import bot_named
from skirmishlang.categories import Category
from skirmishlang.checker.tactics import TAKING, plans_of_tactic
from skirmishlang.diagnostics import SkirmishError, Source
from skirmishlang.engine.state import side_of
from skirmishlang.live.legal import openings
from skirmishlang.live.session.event_log import BY_STANDING, EventLog
from skirmishlang.live.session.questions import Refused
from skirmishlang.loading import Game
from skirmishlang.names import as_written, clipped, key_of, suggestion
from skirmishlang.program import code, whole
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse

INTERRUPTS = "interrupts"
MOST_ORDERS, _LONGEST = 100, 2_000
_FORMS = "write `leave interrupts`, `leave NAME to TACTICS`, or `leave NAME: prefer …`"


class Breadth(IntEnum):
    """What an order names. Where several cover a question, the narrowest answers it."""

    CHOICE = 0
    ACTION = 1
    PHASE = 2
    INTERRUPTS = 3


class StandingOrder(NamedTuple):
    text: str
    key: str
    breadth: Breadth
    tactics: str
    plans: whole.Tactics  # its own lines, which come before those of the tactics


def leavable(program: whole.Program) -> dict[str, Breadth]:
    """The names that a standing order can begin with."""
    found = {INTERRUPTS: Breadth.INTERRUPTS}
    for routine in program.routines:
        found |= {ask.name: Breadth.CHOICE for ask in routine.asks.values()}
    for phase in program.all_of(Category.PHASE):
        if any(isinstance(node, code.Ask | code.Offer) for node in _all_of(phase)):
            found[phase.name] = Breadth.PHASE
    offers = (node for routine in program.routines for node in _own(routine))
    actions = (action for node in offers if isinstance(node, code.Offer) for action in node.actions)
    return found | {action.name: Breadth.ACTION for action in actions}


def _own(routine: code.Routine) -> list[code.Code]:
    triggers = tuple(each.body for each in (*routine.before, *routine.after))
    return list(code.walk((routine.body, triggers)))


def _all_of(first: code.Routine) -> list[code.Code]:
    """With all the rules that it calls, and their triggers."""
    routines, nodes = [first], list[code.Code]()
    for routine in routines:
        nodes += (own := _own(routine))
        called = (getattr(node, "routine", None) for node in own)
        routines += {each: None for each in called if each and each not in routines}
    return nodes


def read_standing(game: Game, battle: Battle, text: str) -> StandingOrder:
    """`casualty`, `interrupts to bold` or `casualty: prefer lowest casualty.wounds`."""
    text = " ".join(text.split())
    head, colon, lines = text.partition(":")
    name, *tactics = re.split(r" to ", head.strip(), maxsplit=1, flags=re.IGNORECASE)
    if not name or len(text) > _LONGEST:
        raise Refused("this is not a standing order", _FORMS)
    known = leavable(game.program)
    breadths = {key_of(each): breadth for each, breadth in known.items()}
    if (key := key_of(name.strip('"'))) not in breadths:
        advice = suggestion(name, known, "You can leave")
        raise Refused(f"this game asks nothing by the name of {clipped(name)}", advice)
    bot = key_of(tactics[0].strip('"')) if tactics else STANDARD
    try:
        bot_named(battle, bot)
    except SkirmishError as failure:
        raise Refused(failure.diagnostics[0].message, failure.diagnostics[0].advice) from None
    if colon and bot not in (STANDARD, *game.program.tactics):
        raise Refused(f"the bot {bot} follows no lines of yours", f"leave out `to {bot}`")
    plans = _plans(game, key, breadths[key], lines.split(";")) if colon else {}
    return StandingOrder(text, key, breadths[key], bot, plans)


def _plans(game: Game, key: str, breadth: Breadth, lines: list[str]) -> whole.Tactics:
    if breadth > Breadth.ACTION:
        raise Refused("lines of tactics are for one choice or one action", "`leave` lists them")
    checker, plans = game.checker, whole.Tactics()
    assert checker is not None
    body = "".join(f"\n  {line.strip()}" for line in lines if line.strip())
    if not body:
        raise Refused("nothing follows the colon", _FORMS)
    source = Source("your standing order", f"tactics standing:\n order:{body}\n")
    mistakes = []
    for routine in game.program.routines:
        asks = [name for name in routine.asks if key_of(name) == key]
        is_the_action = routine.category == Category.ACTION and key_of(routine.name) == key
        if not (asks if breadth is Breadth.CHOICE else is_the_action):
            continue
        with checker.aside() as report:
            file = parse(source, report, game.limits)
            if not report.failed:
                tactics = file.declarations[0]
                assert isinstance(tactics, written.Tactics)
                tactic = tactics.body[0]
                assert isinstance(tactic, written.Tactic)
                found = plans_of_tactic(checker, routine, tactic)
        if report.failed:  # Another rule that asks the same may know the names that it uses.
            mistakes += [each for each in report.in_order() if each.severity == "error"]
            continue
        for question in (TAKING, *routine.asks) if is_the_action else asks:
            if question in found and not (question != TAKING and found[question].never):
                plans[routine, question] = [found[question]]
    if plans:
        return plans
    if mistakes:
        raise Refused(mistakes[0].message, mistakes[0].advice)
    raise Refused(f"these lines do not say which {as_written(key)} to pick", _FORMS)


class StandingOrders:
    """All those of one side."""

    def __init__(self, battle: Battle, orders: Sequence[StandingOrder]) -> None:
        self._battle, self._orders = battle, sorted(orders, key=lambda each: each.breadth)
        self._plans = {key: plans for each in orders for key, plans in each.plans.items()}
        self._bots: dict[tuple[str, bool], Player] = {}

    def bot_for(self, question: Offer | Choice, log: EventLog) -> Player | None:
        """Who answers this, if it has been left."""
        order = next((each for each in self._orders if self._covers(each, question, log)), None)
        if order is None:
            return None
        if isinstance(question, Offer):
            has_lines = any((each.routine, TAKING) in self._plans for each in question.actions)
        else:
            has_lines = (question.ask.routine, question.ask.name) in self._plans
        if (key := (order.tactics, has_lines)) not in self._bots:
            self._bots[key] = (
                Tactician(self._battle, order.tactics, self._plans)
                if has_lines
                else bot_named(self._battle, order.tactics)
            )
        return self._bots[key]

    def _covers(self, order: StandingOrder, question: Offer | Choice, log: EventLog) -> bool:
        if order.breadth is Breadth.PHASE:
            return log.phase is not None and key_of(log.phase.phase) == order.key
        go = whose_go(log)
        if order.breadth is Breadth.INTERRUPTS:
            return go not in (None, question.side)
        if isinstance(question, Offer):
            left = {each.key for each in self._orders if each.breadth is Breadth.ACTION}
            if go is question.side or order.key not in (key_of(a.name) for a in question.actions):
                return False
            return {order.key} <= {key_of(it.action.name) for it in openings(question)} <= left
        if order.breadth is Breadth.CHOICE:
            return go is not question.side and key_of(question.ask.name) == order.key
        begun = (each for each in log.open_actions if each.by == BY_STANDING)
        return any(it.side is question.side and key_of(it.action) == order.key for it in begun)


def whose_go(log: EventLog) -> Side | None:
    """The side that the phase is played for, or else the one whose action is under way."""
    subjects = log.phase.subjects if log.phase else ()
    sides = [side_of(each) for each in subjects if isinstance(each, Model | Unit | Side)]
    return next(filter(None, [*sides, *(each.side for each in log.open_actions)]), None)
