"""The odds of a value at the end of a battle, or of a roll of the dice."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from attrs import evolve

from skirmishlang.advice import ByCommand, Help, UseSeed, advise, with_aside
from skirmishlang.analysis.odds.chain import Chain
from skirmishlang.analysis.odds.effort import (
    TOO_MANY_WAYS,
    Stopped,
    in_one_block,
    room_to_work,
    settled,
)
from skirmishlang.analysis.odds.merging.cards import Drawn
from skirmishlang.analysis.odds.merging.compiler import MergingCompiler, merger_of, merging
from skirmishlang.analysis.odds.result import Odds, Progress, as_outcome
from skirmishlang.battle.battle import MAX_TURNS, Battle
from skirmishlang.battle.state_size import items_in
from skirmishlang.battle.tactics.tactician import Tactician
from skirmishlang.bots.random_bot import RandomBot
from skirmishlang.bots.seats import players_for
from skirmishlang.builtins.dice import roll
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, error
from skirmishlang.dice import Dice
from skirmishlang.engine.chance import SEEDS
from skirmishlang.engine.distributions import TooMuchWork
from skirmishlang.engine.referee import BattleOver
from skirmishlang.floats import added_up
from skirmishlang.layers.sources import SourceSet
from skirmishlang.limits import Limits
from skirmishlang.loading import Game, load_sources
from skirmishlang.program import code, whole

_WORK_FOR_A_BATTLE = 6_000_000
_WORK_FOR_A_ROLL = 3_000_000
_STEPS_TO_WRITE_AN_ITEM = 4


class _End(NamedTuple):
    value: Any
    ran_out_of_turns: bool


def battle_odds(
    game: Game,
    of: str = "winner",
    bots: Mapping[str, str] | None = None,
    max_turns: int = MAX_TURNS,
    seed: int = 0,
    effort: float = 1,
    samples: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    """How likely each value of an expression is when the battle ends.

    It is exact if `effort` times the usual work will do. Otherwise it comes from `samples`
    battles, or as many as that work allows, whose seeds count up from `seed`.
    """
    formula = game.formula(of, "--of", rolls=True)
    battle = game.battle(bots, max_turns, checks_expectations=False)
    has_thinkers = not all(each is None or isinstance(each, Tactician) for each in battle.players)
    every_way = Battle(
        game.program,
        game.limits,
        seating=lambda it: players_for(it, bots or {}),
        max_turns=max_turns,
        checks_expectations=False,
        compiling=merging(_WORK_FOR_A_BATTLE * effort, progress, has_thinkers),
    )

    def answer(ended: Battle) -> _End:
        # A battle is also unfinished when its orders run out, but that is what was asked for.
        ran_out = ended.state.outcome == "unfinished" and ended.state.turn >= max_turns
        return _End(value_in(ended, formula), ran_out)

    def one_battle(number: int) -> _End:
        own_seed = (seed + number) % SEEDS
        battle.begin(own_seed)
        try:
            while battle.state.outcome is None:
                _play_phase(battle)
            return answer(battle)
        except SkirmishError as failure:
            note = advise("This came up in the battle with ", UseSeed(own_seed), ".")
            raise _noted(failure, note) from None

    why, remarks = _why_not_exact(battle), every_way.remarks
    with room_to_work():
        ends = None if why else _exact_ends(every_way, lambda: answer(every_way))
        if ends is None:
            battle.begin(0)
            work, remarks = merger_of(every_way).effort, battle.remarks
            ends = work.sample(battle, battle.snapshot(), one_battle, samples)
            ends = evolve(ends, seed=seed, why_sampled=why or TOO_MANY_WAYS)
    unfinished = added_up(each.probability for each in ends.outcomes if each.value.ran_out_of_turns)
    odds = ends.seen_as(lambda end: end.value)
    return evolve(odds, unfinished=unfinished, warnings=(*_if_an_action(formula), *remarks))


def _if_an_action(formula: whole.Formula) -> Iterator[Diagnostic]:
    """An action's value is only whether it was taken, which is seldom what is meant."""
    for line in formula.body:
        call = line.value if isinstance(line, code.Give) else None
        if isinstance(call, code.Invoke) and call.routine.category == Category.ACTION:
            name, (actor, *rest) = call.routine.name, [each.span.text for each in call.arguments]
            order = f"{actor}: {name} {', '.join(rest)}".strip()
            message = f"this is only whether the rules allow {name} once the battle is over"
            advice = advise(ByCommand(f'for the odds of what it does, write --order "{order}"'))
            yield Diagnostic("odds-of-an-action", message, call.span, advice, "warning")


def _why_not_exact(battle: Battle) -> str | None:
    for player in battle.players:
        if isinstance(player, RandomBot):
            return f"the {player.name} bot uses chance of its own"
    return None


def _exact_ends(battle: Battle, answer: Callable[[], _End]) -> Odds | None:
    def play() -> None:
        try:
            _play_phase(battle)
        except SkirmishError as failure:
            if failure.diagnostics[0].code not in ("refused-order", "unused-order"):
                raise
            advice = (
                "The odds try every fall of the dice. For an order that some of them rule out, "
                "use `every turn:`, which skips it, with `lasts 1 turn`."
            )
            raise _noted(failure, advice) from None

    try:
        ending = in_one_block(Chain(merger_of(battle), play, answer).ending)
    except TooMuchWork:
        return None
    return evolve(Odds.of(ending.weights, unresolved=ending.unresolved), stopped=ending.stopped)


def _play_phase(battle: Battle) -> None:
    try:
        battle.play_phase()
    except SkirmishError as failure:
        # Lucky dice can win a battle before all of its orders are needed.
        won_early = battle.state.outcome in ("victory", "draw") and not battle.time_up
        if not (won_early and failure.diagnostics[0].code == "unused-order"):
            raise


def _noted(failure: SkirmishError, note: Help) -> SkirmishError:
    first, *rest = failure.diagnostics
    return SkirmishError(evolve(first, advice=with_aside(first.advice, note)), *rest)


def dice_game(limits: Limits = Limits()) -> Game:  # noqa: B008 - limits are frozen
    """No rules but the common core, for an expression that needs none."""
    name = "dice.skirm"
    return load_sources(SourceSet({name: 'library "Dice"\n'}, name), (), limits, installed=True)


def expression_odds(
    game: Game,
    text: str,
    seed: int = 0,
    effort: float = 1,
    samples: int | None = None,
    progress: Progress | None = None,
    origin: str = "the expression",
) -> Odds:
    """How likely each value of an expression is, such as `2d6+1`, with no battle fought."""
    formula = game.formula(text, origin, rolls=True)
    compiling = merging(_WORK_FOR_A_ROLL * effort, progress)
    every_way = Battle(game.program, game.limits, compiling=compiling)
    merger = merger_of(every_way)
    every_way.begin(seed)
    start = every_way.snapshot()

    def attempt(table: Battle) -> Any:
        position = table.chance_source.position
        table.restore(start)
        table.chance_source.position = position
        merger.situations.set_drawn(Drawn())
        return value_in(table, formula)

    with room_to_work():
        try:
            every_way.use_chance(merger.chance)
            return settled(merger.effort.follow(start, lambda: attempt(every_way)))
        except Stopped:
            return Odds((), unresolved=1.0, stopped=True)
        except TooMuchWork:
            table = game.table()
            table.begin(seed)
            start = table.snapshot()
            sampled = merger.effort.sample(table, start, lambda number: attempt(table), samples)
            return evolve(sampled, seed=seed, why_sampled=TOO_MANY_WAYS)


def value_in(battle: Battle, formula: whole.Formula) -> Any:
    """Dice that the expression leaves unrolled are rolled, and its cards are turned up."""
    try:
        value = battle.value_of(formula)
        if isinstance(battle.compiler, MergingCompiler):
            value = battle.compiler.merger.dealer.turned_up(value)
        items = items_in(value, battle.limits.list_items)
        if items > battle.limits.list_items:
            raise battle.limits.exceeded("list_items", "this has too many items in all")
        battle.meter.steps += items * _STEPS_TO_WRITE_AN_ITEM
        return as_outcome(roll(battle, value) if isinstance(value, Dice) else value)
    except Fault as fault:
        raise fault.at(formula.span) from None
    except BattleOver:
        message = "an expression whose odds are wanted cannot end the battle"
        raise error("not-here", message, formula.span) from None
