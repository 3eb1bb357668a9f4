"""What should make one doubt a verdict, in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from skirmishlang.analysis.simulation import rule_parts as kinds
from skirmishlang.analysis.simulation.batches import CaseTable
from skirmishlang.analysis.simulation.experiment import Case
from skirmishlang.analysis.simulation.line_ups import skip_practice
from skirmishlang.analysis.simulation.rule_parts import RulePart, counts_in
from skirmishlang.analysis.simulation.tally import UNFINISHED, CaseTally
from skirmishlang.battle.legality import Legality
from skirmishlang.diagnostics import SkirmishError, Span
from skirmishlang.interpreter.constant_folding import counts_only_heads
from skirmishlang.layers.rulebook import Rulebook
from skirmishlang.layers.stack import COMMAND_LINE, Layer
from skirmishlang.loading import Game
from skirmishlang.names import clipped, counted, listed, percent
from skirmishlang.program import whole
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_FEWEST_ANSWERS = 10  # Fewer may all be the same by chance.
_SOME_UNFINISHED, _MANY_UNFINISHED = 0.05, 0.2
_BATTLES_TO_TRY, _STEPS_TO_TRY = 5, 1_000_000
_MOST_NAMED = 6
_CHANGES = (kinds.ACTION, kinds.TRIGGER, kinds.MODIFIER, kinds.CHANGE, kinds.REQUIREMENT)

Played = tuple[Game, CaseTable, CaseTally]


class Caveat(NamedTuple):
    words: str
    is_grave: bool = False  # The verdict may well be wrong.


class Doubter:
    def __init__(self, max_turns: int, first_seed: int) -> None:
        self._max_turns, self._first_seed = max_turns, first_seed
        self._legal: dict[tuple[Game, str], bool] = {}

    def of(self, played: Sequence[Played]) -> list[Caveat]:
        """Of several versions of one game, a part is idle only if it is so in all."""
        game, first, _ = played[0]
        uses: dict[tuple[str, str, int], tuple[RulePart, Counter[str]]] = {}
        for _, table, tally in played:
            for part, counts in counts_in(tally, table.parts).items():
                key = part.kind, part.name, part.span.line
                uses.setdefault(key, (part, Counter()))[1].update(counts)
        used = dict(uses.values())
        return [
            *_on_orders(game.program, any(tally.with_luck for _, _, tally in played)),
            *self._on_actions(game, first, used),
            *_on_choices(used),
            *_on_goals(game, used),
        ]

    def _on_actions(
        self, game: Game, table: CaseTable, used: dict[RulePart, Counter[str]]
    ) -> Iterator[Caveat]:
        idle = [part for part, n in used.items() if part.kind == kinds.ACTION and not n]
        offered = {part.name for part, n in used.items() if part.kind == kinds.OFFER and n}
        self._try_out(game, table, [each for each in idle if each.name in offered])
        if passed_over := [each for each in idle if self._legal.get((game, each.name))]:
            # Shipped tactics know their own game, and have reasons to leave an action or two alone.
            taken = sum(part.kind == kinds.ACTION for part in used) - len(idle)
            is_grave = any(map(_is_own, passed_over)) or 2 * len(passed_over) >= taken
            which = _some("action", (each.name for each in passed_over))
            yield Caveat(f"Nobody ever took the {which}, though a player could have.", is_grave)
        # Shipped games have many actions for gear and troops that one scenario lacks.
        if shut := [it.name for it in idle if it not in passed_over and _is_own(it)]:
            yield Caveat(f"Nobody ever took the {_some('action', shut)}. Perhaps nobody could.")

    def _try_out(self, game: Game, table: CaseTable, actions: Sequence[RulePart]) -> None:
        """Fight a few more battles, to see whether these were legal when they were offered."""
        unknown = [
            it.routine for it in actions if it.routine and (game, it.name) not in self._legal
        ]
        if not unknown:
            return
        battle = game.battle(table.bots, self._max_turns, checks_expectations=False)
        skip_practice(battle)
        battle.listen(lambda event, cause: None, story=True)
        legality, steps = Legality(battle, unknown), 0
        for seed in range(self._first_seed, self._first_seed + _BATTLES_TO_TRY):
            if legality.ruled_out and steps < _STEPS_TO_TRY:
                with suppress(SkirmishError):
                    battle.begin(seed)
                    battle.play()
                steps += battle.meter.steps
        self._legal |= {(game, each.name): each in legality.legal for each in unknown}

    def of_endings(self, cases: Sequence[Case], tallies: Sequence[CaseTally]) -> Iterator[Caveat]:
        shares = [each.results[UNFINISHED] / max(1, each.results.total()) for each in tallies]
        if (most := max(shares)) >= _SOME_UNFINISHED:
            case = cases[shares.index(most)]
            where = f" ({case.label})" if case.label else ""
            why = "ran out of orders, or " * _scenario(case.game.program).has_orders
            yield Caveat(
                f"{percent(most, 0)} of the battles were unfinished{where}: they {why}reached the "
                f"limit of {counted(self._max_turns, 'turn')}.",
                most >= _MANY_UNFINISHED,
            )


def _scenario(program: whole.Program) -> whole.Scenario:
    assert program.scenario is not None
    return program.scenario


def _is_own(part: RulePart) -> bool:
    return not part.span.source.is_shipped


def _some(noun: str, names: Iterable[str], last: str = "or") -> str:
    names = list(dict.fromkeys(names))
    return f"{noun}{'s' * bool(names[1:])} {_quoted(names, last)}"


def _quoted(names: Iterable[str], last: str = "and") -> str:
    return listed((f"`{each}`" for each in dict.fromkeys(names)), last, _MOST_NAMED)


def _on_orders(program: whole.Program, has_luck: bool) -> Iterator[Caveat]:
    scenario = _scenario(program)
    turns = [*scenario.turns.values(), *filter(None, [scenario.every_turn])]
    orders = [order for turn in turns for order in turn.orders]
    is_scripted = any(turn.luck for turn in turns) or any(order.luck for order in orders)
    if not has_luck:
        why = "The dice are all scripted in the orders" if is_scripted else "No die was ever rolled"
        yield Caveat(f"{why}, so every battle is the same one.", True)
    elif is_scripted:
        yield Caveat("Some dice are scripted in the orders, and fall the same every time.", True)
    elif orders:
        yield Caveat("The scenario has orders, so the figures are for that plan, good or bad.")


def _on_choices(used: dict[RulePart, Counter[str]]) -> Iterator[Caveat]:
    settled = [
        (part, next(iter(answers)))
        for part, answers in used.items()
        if part.kind == kinds.FREE_CHOICE and len(answers) == 1
        if answers.total() >= _FEWEST_ANSWERS
    ]
    if settled:
        each = listed((f"`{it.name}` ({answer})" for it, answer in settled), most=_MOST_NAMED)
        words = f"The choice{'s' * bool(settled[1:])} {each} always got the same answer."
        yield Caveat(words, any(_is_own(part) for part, _ in settled))


def _on_goals(game: Game, used: dict[RulePart, Counter[str]]) -> Iterator[Caveat]:
    """That nobody was ever wiped out is no news, if the rule for it is a shipped one."""
    layer_of = game.checked.book.layer_of
    goals = [
        part
        for part in used
        if part.kind == kinds.VICTORY
        if _is_own(part) or not (part.routine and counts_only_heads([part.routine]))
    ]
    if idle := [each for each in goals if not used[each]]:
        set_here = [each for each in goals if layer_of(each.span.source).kind == "scenario"]
        is_grave = bool(set_here) and not any(used[each] for each in set_here)
        names = (each.name for each in idle)
        yield Caveat(f"The {_some('goal', names, 'and')} never decided a battle.", is_grave)


def on_the_change(before: Game, game: Game, table: CaseTable, tally: CaseTally) -> Iterator[Caveat]:
    """Of the rules that the second case has and the first has not."""
    book, counts = game.checked.book, counts_in(tally, table.parts)
    known = {each.source.text for each in before.checked.book.layers}
    added = [each for each in book.layers if each.source.text not in known]
    overridden = list(_on_overrides(book, added))
    yield from overridden
    has_told = bool(overridden)
    for layer in (each for each in added if each.kind in ("house rules", "library")):
        parts = [
            it for it in counts if it.kind in _CHANGES and book.layer_of(it.span.source) is layer
        ]
        idle = [each.name for each in parts if not counts[each]]
        is_all = len(idle) == len(parts)
        if idle and is_all and not tally.unlike_first:
            has_told = True
            yield Caveat(
                f"The house rules {_name(layer)} never applied: see {_quoted(idle)}.", True
            )
        elif idle:
            yield Caveat(f"In {_name(layer)}, {_quoted(idle)} never applied.", is_all)
    if not tally.unlike_first and not has_told:
        what = listed(map(_name, added)) or "the other version"
        words = (
            f"Every battle went just the same with {what}, so the change may never have applied."
        )
        yield Caveat(words, True)


def _on_overrides(book: Rulebook, added: Sequence[Layer]) -> Iterator[Caveat]:
    """Settings go on top of both cases, and so on top of what is being tried."""
    for entry in book.entries:
        lines = [pair for version in entry.versions[1:] for pair in _values_given(version)]
        typed = {key: span for key, span in lines if span.source.name == COMMAND_LINE}
        for key, span in lines:
            layer = book.layer_of(span.source)
            if key in typed and layer in added and span.source.name != COMMAND_LINE:
                yield Caveat(
                    f"The setting `{typed[key].text.removeprefix('set ')}` holds in both cases, "
                    f"and overrides `{clipped(span.text)}` in {_name(layer)}.",
                    True,
                )


def _values_given(version: ast.Node) -> list[tuple[str, Span]]:
    """Each is for one field of a profile or a piece, or with no name for the entry as a whole."""
    if isinstance(version, written.Template):
        return [(it.name.key, it.span) for it in version.body if isinstance(it, written.FieldValue)]
    return [("", version.span)]


def _name(layer: Layer) -> str:
    name = layer.source.name
    return "the settings" if name == COMMAND_LINE else PurePosixPath(name).stem


def on_the_sweep(tallies: Sequence[CaseTally]) -> Iterator[Caveat]:
    if tallies[1:] and not any(each.unlike_first for each in tallies):
        yield NO_EFFECT


NO_EFFECT = Caveat("Every value gave the very same battles, so it may never have applied.", True)
