"""One scenario, ready to be fought, taken back to any snapshot and fought again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, Final, NamedTuple

from skirmishlang.battle import ask
from skirmishlang.battle.blows import BlowNotes, Blows, reads_killers
from skirmishlang.battle.bookmarks import Bookmarks
from skirmishlang.battle.deployment import not_deployed
from skirmishlang.battle.loop_watch import LoopWatch, watched
from skirmishlang.battle.orders import expectations
from skirmishlang.battle.orders.script import OrdersStanding, Script
from skirmishlang.battle.questions import Offer, Player
from skirmishlang.battle.schedule import Instruction, aftermath, is_go_of, sequence
from skirmishlang.battle.setup import Layout, blank_value, empty_board
from skirmishlang.battle.tactics.tactician import Tactician
from skirmishlang.battle.victory import Victories
from skirmishlang.board.board import Board, Lists
from skirmishlang.board.pieces import Model, Side, Status
from skirmishlang.builtins.dice import roll
from skirmishlang.builtins.registry import whole as whole_number
from skirmishlang.diagnostics import Fault, Report, SkirmishError, Span
from skirmishlang.engine.chance import Chance, SeededChance
from skirmishlang.engine.events import Ended, Expired, Lifted, PhaseBegan, TurnBegan
from skirmishlang.engine.referee import BattleOver, Listener
from skirmishlang.engine.state import Owner, Picture, State, plain
from skirmishlang.interpreter.closures import Frame, Run, nothing_there
from skirmishlang.interpreter.compiler import Compiler
from skirmishlang.interpreter.counting_compiler import CountingCompiler
from skirmishlang.interpreter.host import Host, Loop, Rounds
from skirmishlang.interpreter.usage import Usage
from skirmishlang.limits import Limits, budgets_for, deep_stack
from skirmishlang.meter import Meter, MeterReading
from skirmishlang.program import code, whole
from skirmishlang.program.core_names import CoreField, CoreRule

MAX_TURNS: Final = 300
_STEPS_FOR_A_STAGE: Final = 5


class Snapshot(NamedTuple):
    """A battle between two phases. The first four parts decide how it can go on."""

    picture: Picture
    step: int
    loops: tuple[Any, ...]
    orders: tuple[Any, ...]
    dice: int  # the generator's position
    decisions: int
    meter: MeterReading
    verdicts: expectations.Verdicts
    board: Board  # whose pieces the values are


class Standing(NamedTuple):
    """A battle with no orders in the middle of a phase, less the rules that are running."""

    picture: Picture
    decisions: int
    meter: MeterReading
    at: Span
    halted: frozenset[Model]
    blows: BlowNotes | None


# What a battle holds in mid-phase beside its picture. With equal ones, play goes on alike. They are
# the actions under way, who is halted, the blows, the orders, whether time is up, and the result.
Asides = tuple[
    tuple[tuple[Any, ...], ...],
    frozenset[Model],
    tuple[tuple[tuple[int, Model], ...], frozenset[Model]] | None,
    OrdersStanding | None,
    bool,
    tuple[str, Side | None] | None,
]

# Gives a battle's players, one for each side. None does only what the orders say.
Seating = Callable[["Battle"], Sequence[Player | None]]
# Gives the compiler that a battle is to play with, once it is laid out.
Compiling = Callable[["Battle"], Compiler]


def _state_for(program: whole.Program, meter: Meter) -> State:
    fields = [field for each in program.fields.values() for field in each]
    return State(
        program.title,
        empty_board(1.0, 1.0, None, meter),
        program.metric,
        {owner: tuple(each.name for each in own) for owner, own in program.fields.items()},
        frozenset((each.owner, each.slot) for each in fields if each.secret),
        frozenset((each.owner, each.slot) for each in fields if each.quiet),
        {(kind.category, kind.name): kind for kind in program.templates},
    )


class Battle(Host):
    """With a report, mistakes in the lay-out go there. Without one they are raised."""

    def __init__(
        self,
        program: whole.Program,
        limits: Limits,
        report: Report | None = None,
        *,
        seating: Seating | None = None,
        max_turns: int = MAX_TURNS,
        follows_orders: bool = True,
        checks_expectations: bool = True,
        usage: Usage | None = None,
        compiling: Compiling | None = None,
    ) -> None:
        hidden_slot = program.core_fields[CoreField.HIDDEN].slot
        super().__init__(_state_for(program, Meter(limits)), limits, hidden_slot)
        self.meter.at = program.span
        self.program = program
        self.has_board = program.scenario is not None
        self.scenario = program.scenario or whole.Scenario(program.span)
        self.seed, self.max_turns = 0, max_turns
        self.decisions = 0
        self.under_way: list[Sequence[Any]] = []  # Each action's arguments, the innermost last.
        self.verdicts: expectations.Verdicts = {}
        self.random_squads: list[tuple[whole.Formula, list[Model]]] = []
        # The lines that gave each piece, and each sort of gear, its first values.
        self.given: dict[Any, dict[code.Field, whole.Formula]] = {}
        self.opening_fields: dict[Owner | None, tuple[Any, ...]] = {}
        self._checks_expectations = checks_expectations
        self._wants_story = False
        self._blows: Blows | None = None
        self.bookmarks: Bookmarks | None = None
        self._watches: dict[code.Code, LoopWatch] = {}  # These are on the order of play's loops.
        self.on_offer: Callable[[Offer], None] | None = None
        self.compiler = self._compiler(usage, folds=False)
        if left_with := program.core_fields.get(CoreField.LEFT_WITH):
            self.left_with_slot = left_with.slot
        self._lay_out(report)
        if program.reads_blows or reads_killers(program):
            self._blows = Blows(self)
        if program.sides_can_lose and CoreField.HAS_LOST in program.core_fields:
            self.lost_slot = program.core_fields[CoreField.HAS_LOST].slot
        self._aftermath = aftermath(program)
        self.has_aftermath = bool(self._aftermath)
        self.hides = self._has_secrets()
        self.compiler = compiling(self) if compiling else self._compiler(usage, folds=True)
        has_orders = follows_orders and self.scenario.has_orders
        self.script = Script(self, self.scenario) if has_orders else None
        self.chance_source = self.chance  # It throws the dice that the orders do not give.
        step = program.core_routines[CoreRule.STEP]
        if (step.body or step.before or step.after) and not step.removed:
            self.on_step = partial(self.compiler.call, step)
        self.has_routes = CoreRule.CAN_PASS in program.core_routines
        self._first_phase = program.core_routines[CoreRule.START_OF_SETUP]
        self.check_victory = Victories(self).check
        self._expiring: dict[code.Routine, list[code.Field]] = {}
        self._expiring_in_its_go: dict[code.Routine, list[code.Field]] = {}
        for field in (field for each in program.fields.values() for field in each):
            if field.expires and (field.is_set or self._blows):
                expiring = self._expiring_in_its_go if field.waits_for_its_go else self._expiring
                expiring.setdefault(field.expires, []).append(field)
        self._steps = sequence(program, bool(self.random_squads))
        self._next = 0
        self._loops: list[Any] = [None] * program.schedule_slots
        self._opening = self.state.picture()
        self.standard = Tactician(self)
        self.players: Sequence[Player | None] = [self.standard] * len(self.board.sides)
        if seating:
            self.players = seating(self)

    def _compiler(self, usage: Usage | None, folds: bool) -> Compiler:
        if usage is None:
            return Compiler(self, folds)
        return CountingCompiler(self, folds, usage, self.program.is_ending)

    # Who listens, who answers, and whose dice are thrown

    def listen(self, listener: Listener, story: bool) -> None:
        """With `story`, the listener also hears the events that change nothing."""
        self.listener, self._wants_story = listener, story

    def watch_offers(self, watcher: Callable[[Offer], None]) -> None:
        """In a battle whose story is told, it sees each offer before anyone answers."""
        self.on_offer = watcher

    def keep_calls(self) -> None:
        """A person who throws the dice is told what they are for. Ask before any rule is run."""
        self.calls = []

    def keep_bookmarks(self, bookmarks: Bookmarks) -> None:
        """Ask before any rule is run."""
        assert not self.script, "a bookmark does not hold how far the orders have got"
        self.bookmarks = bookmarks

    def aloud(self) -> AbstractContextManager[None]:
        """Within this, rules are being played, so whoever wants the story hears it."""
        return self.narrating(self._wants_story)

    def stand_in(self, players: Sequence[Player | None], standard: Tactician | None = None) -> None:
        """Put others in the players' seats, to replay answers or to try things out."""
        self.players, self.standard = players, standard or self.standard

    def use_chance(self, source: Chance) -> None:
        self.chance_source = source
        self.chance = self.script.dice_over(source) if self.script else source

    # What the rules ask of it

    def offering(self, node: code.Offer, actors: Run) -> Run:
        return ask.offering(self, node, actors)

    def asking(self, node: code.Ask, side: Run, options: Run) -> Run:
        return ask.asking(self, node, side, options)

    def looping(self, node: Loop, rounds: Rounds) -> Rounds:
        is_large = budgets_for(len(self.board.models)) > 1
        bookmarks = self.bookmarks if any(map(code.may_act, code.walk(node))) else None

        def each_round(frame: Frame) -> Iterable[Any]:
            items = watched(self, rounds(frame), frame, node.span) if is_large else rounds(frame)
            if bookmarks and self.narrates:
                return bookmarks.rounds(items, frame, not isinstance(node, code.While))
            return items

        return each_round if is_large or bookmarks else rounds

    def compel(self, action: code.Routine, arguments: list[Any]) -> bool:
        return ask.compel(self, action, arguments)

    def harmed(self) -> tuple[Model, ...]:
        return self._blows.harmed() if self._blows else ()

    def note_fall(self, model: Model) -> None:
        if self._blows:
            self._blows.note_fall(model)

    def watcher_of(self, field: code.Field) -> Callable[[Any, code.Field, Any], None] | None:
        return self._blows.note_write if self._blows and field in self._blows.watched else None

    def around(self, routine: code.Routine, run: Run) -> Run:
        is_removal = routine is self.program.core_routines.get(CoreRule.REMOVE)
        return self._blows.round_removal(run) if self._blows and is_removal else run

    def starting(self, owner: Owner | None, field: code.Field) -> Any:
        if field.owner == "gear":
            return self.kind_fields[owner][field.slot]  # type: ignore[index]
        if self.viewer and isinstance(owner, Model) and self.conceals(owner):
            return self.blank(field)
        first = self.opening_fields.get(owner, (owner or self.state).fields)[field.slot]
        return self.compiler.call(field.general) if first is None and field.general else first

    def blank(self, field: code.Field) -> Any:
        formula = field.initial
        fixed = formula and all(
            isinstance(line, code.Give) and line.value and self.compiler.is_fixed(line.value)
            for line in formula.body
        )
        if formula and fixed:
            return self.compiler.call(formula, *[None] * len(formula.parameters))
        return None if field.general else blank_value(field.type)

    def value_of(self, formula: whole.Formula, *arguments: Any) -> Any:
        """Work something out without a word of it in the story."""
        depth = self.meter.depth
        try:
            with self.silently():
                return self.compiler.call(formula, *arguments)
        finally:
            self.meter.depth = depth

    # The lay-out

    def use(self, board: Board) -> None:
        """Each stage of the lay-out has a fresh count, so that one endless loop gives one error."""
        self.board = self.state.board = board
        board.metric = self.state.metric
        self.meter.steps = 0

    def count_cells(self, counts: bool) -> None:
        self.counts_cells = counts

    def _lay_out(self, report: Report | None) -> None:
        found = Report() if report is None else report
        self.meter.allow(self.limits.battle_steps)
        with deep_stack():
            Layout(self, found).lay_out()
        if report is None and found.failed:
            raise SkirmishError(*found.in_order())
        pieces = (*self.board.models, *self.state.others())
        self.opening_fields = {None: self.state.fields} | {each: each.fields for each in pieces}

    def _has_secrets(self) -> bool:
        hidden = self.program.core_fields[CoreField.HIDDEN]
        starts_hidden = any(model.fields[hidden.slot] for model in self.board.models)
        return hidden.is_set or starts_hidden or bool(self.state.secret)

    # Starting, stopping and going back

    def begin(self, seed: int) -> None:
        """Go back to the opening position, with fresh dice."""
        self.reseed(seed)
        self.state.restore(self._opening)
        self._next, self._loops = 0, [None] * len(self._loops)
        self.verdicts, self.meter.steps = {}, 0
        self._settle()
        self.meter.begin_turn(len(self.board.models))
        if self.script:
            self.script.begin_turn()

    def reseed(self, seed: int) -> None:
        """From here on, the dice and the bots' whims come from this seed."""
        self.seed, self.decisions = seed, 0
        self.use_chance(SeededChance(seed))

    def snapshot(self, picture: Picture | None = None) -> Snapshot:
        """Whoever has its picture already may give it."""
        return Snapshot(
            picture or self.state.picture(),
            self._next,
            tuple(self._loops),
            self.script.progress() if self.script else (),
            self.chance_source.position,
            self.decisions,
            self.meter.reading(),
            self.verdicts,
            self.board,
        )

    def before_a_turn(self) -> Snapshot:
        """The battle as it stands, but about to begin its next turn."""
        step = next(n for n, each in enumerate(self._steps) if each.kind == "begin turn")
        return self.snapshot()._replace(step=step, loops=(None,) * len(self._loops))

    def restore(self, snapshot: Snapshot, lists: Lists | None = None) -> None:
        """Go to a snapshot of this battle, or of another of the same program."""
        picture, loops = snapshot.picture, snapshot.loops
        if snapshot.board is not self.board:
            picture, loops = Picture(*self.state.own(tuple(picture))), self.state.own(loops)
        self.state.restore(picture, lists)
        self._next, self._loops = snapshot.step, list(loops)
        self.chance_source.position, self.decisions = snapshot.dice, snapshot.decisions
        self.meter.set_back(snapshot.meter)
        self.verdicts = snapshot.verdicts
        self._settle()
        if self.script:
            self.script.resume(snapshot.orders)

    def go_on_from(self, snapshot: Snapshot) -> None:
        """Take one of its own snapshots' place in the order of play, and nothing else of it."""
        self._next, self._loops = snapshot.step, list(snapshot.loops)
        self._settle()

    def standing(self) -> Standing:
        return Standing(
            self.state.picture(),
            self.decisions,
            self.meter.reading(),
            self.meter.at,
            frozenset(self.halted),
            self._blows.notes() if self._blows else None,
        )

    def skip_to(self, standing: Standing, changes: int) -> None:
        """Go on to a later point of this phase, at which the same actions are under way."""
        self.state.restore(standing.picture)
        self.decisions, self.changes = standing.decisions, self.changes + changes
        self.meter.set_back(standing.meter)
        self.meter.at, self.halted, self.legal_place = standing.at, set(standing.halted), None
        if self._blows and standing.blows:
            self._blows.resume(standing.blows)

    def asides(self) -> Asides:
        notes = self._blows.notes() if self._blows else None
        return (
            tuple([tuple(map(plain, each)) for each in self.under_way]) if self.under_way else (),
            frozenset(self.halted),
            (tuple(dict.fromkeys(notes[0])), frozenset(notes[1])) if notes else None,
            self.script.standing() if self.script else None,
            self.time_up,
            (self.ending.outcome, self.ending.winner) if self.ending else None,
        )

    def take_up(self, asides: Asides, changes: int, decisions: int) -> None:
        """Go to another way that this phase could have gone, within the same actions."""
        self.changes, self.decisions, self.legal_place = changes, decisions, None
        _, halted, blows, orders, self.time_up, _ = asides
        self.halted = set(halted)
        if self._blows and blows:
            self._blows.resume((list(blows[0]), list(blows[1])))
        if self.script and orders:
            self.script.take_up(orders)

    def skip_turns(self, turns: int) -> None:
        """Between two turns, count some as played that would have left everything as it is."""
        self.state.turn += turns

    def drop_actions(self) -> None:
        """Forget the rules and actions that were under way when play was broken off."""
        self.meter.depth, self.under_way, self.rechecks = 0, [], False
        if self.calls:
            self.calls.clear()
        if self._blows:
            self._blows.forget()

    def _settle(self) -> None:
        self.drop_actions()
        self.time_up, self.legal_place, self.ending = False, None, None
        self._watches.clear()

    # Playing

    def play(self) -> None:
        """Play to the end."""
        with deep_stack(), self.aloud():
            while self.state.outcome is None:
                self._play_on()

    def play_phase(self) -> None:
        """Play on to the end of the next phase or turn. Call it within `deep_stack()`."""
        with self.aloud():
            self._play_on()

    def play_alone(self, run: Run) -> None:
        """Play something that is no part of the order of play, as if it were a phase."""
        with self.aloud():
            self._play_on(run)

    def _play_on(self, instead: Run | None = None) -> None:
        try:
            try:
                if instead is not None:
                    instead([])
                else:
                    while not self._take_step(self._steps[self._next]):
                        pass
            except BattleOver as over:
                self._end(self._after(over) if self._aftermath else over)
        except Fault as fault:
            raise fault.at(self.meter.at) from None
        except RecursionError:
            too_deep = self.limits.exceeded("call_depth", "these rules nest too deeply")
            raise too_deep.at(self.meter.at) from None

    @property
    def is_between_turns(self) -> bool:
        return self.state.outcome is None and self._steps[self._next].kind == "begin turn"

    def is_last_turn(self) -> bool:
        lasts = self.program.lasts
        return lasts is not None and self.read_turn() >= (self.value_of(lasts) or 0)

    def call_time(self) -> None:
        self.time_up, self.is_judging = True, False
        self.board.version += 1
        self.check_victory()

    @contextmanager
    def as_if_time_were_up(self) -> Iterator[None]:
        was, self.time_up = self.time_up, True
        self.board.version += 1
        try:
            yield
        finally:
            self.time_up = was
            self.board.version += 1

    def judge_as_if_time_were_up(self) -> None:
        with self.as_if_time_were_up():
            self.check_victory()

    def _take_step(self, step: Instruction) -> bool:
        """Whether that was a phase, or the end of a turn."""
        stage, loops = step.stage, self._loops
        self._next += 1
        if type(stage) is whole.PlayPhase:
            subjects = tuple(map(self._subject, stage.arguments)) if stage.arguments else ()
            self._play(stage.phase, subjects)
            return True
        kind, target = step.kind, step.target
        if kind == "end turn":
            self._next = target
            self._end_turn()
            return True
        if stage is None:
            self._begin_turn()
            return False
        self.meter.spend_at(_STEPS_FOR_A_STAGE, stage.span)
        if kind == "jump":
            self._next = target
            if isinstance(stage, whole.PlayIf) and budgets_for(len(self.board.models)) > 1:
                self._watches.setdefault(stage, LoopWatch(self, stage.span)).end_round(loops)
        elif isinstance(stage, whole.PlayIf):
            if not self._look(stage.condition):
                self._next = target
                self._watches.pop(stage, None)
        elif isinstance(stage, whole.PlayForEach):
            slot = stage.slot
            if kind == "list":
                loops[slot + 1] = self._look(stage.items)
            elif loops[slot + 1]:
                self.meter.spend_at(len(loops[slot + 1]) // 16, stage.span)
                loops[slot], loops[slot + 1] = loops[slot + 1][0], loops[slot + 1][1:]
            else:
                loops[slot] = loops[slot + 1] = None
                self._next = target
        return False

    def _subject(self, argument: code.Expression) -> Any:
        if type(argument) is code.Local:
            return self._loops[argument.slot]
        if (subject := self._look(argument)) is None:
            raise nothing_there(argument)
        return subject

    def _look(self, expression: code.Expression) -> Any:
        with self.silently():
            return self.compiler.expression(expression)(self._loops.copy())

    def _play(self, phase: code.Routine, subjects: tuple[Any, ...]) -> None:
        self.meter.at = phase.span
        if self.narrates:
            self.emit(PhaseBegan(phase.name, subjects))
        if self.script:
            self.script.begin_phase(phase)
        if phase is self._first_phase:
            self._muster()
        run, padding = self.compiler.entry(phase)
        due = self._due_after(phase, subjects) if phase in self._expiring_in_its_go else None
        run([*subjects, *padding])
        if self._blows:
            self._blows.end_phase()
        if phase in self._expiring and phase.name not in (
            CoreRule.END_OF_TURN,
            CoreRule.END_OF_SETUP,
        ):
            self._expire(phase)
        for field, owner, value in due or ():
            if (owner or self.state).fields[field.slot] == value:  # A new value starts afresh.
                self.emit(
                    Expired(owner, field.slot, self.opening_fields[owner][field.slot]), field.span
                )
        self.check_victory()

    def _muster(self) -> None:
        for formula, models in self.random_squads:
            self.meter.at = formula.span
            size = max(0, roll(self, self.value_of(formula)))
            for model in models[whole_number(size, "the number of models") :]:
                self.emit(Lifted(model, Status.ABSENT))

    def _expire(self, phase: code.Routine) -> None:
        for field in self._expiring.get(phase, ()):
            self.meter.at = field.span
            for owner in self._owners_of(field):
                first = self.opening_fields[owner][field.slot]
                if (owner or self.state).fields[field.slot] != first:
                    self.emit(Expired(owner, field.slot, first))

    def _owners_of(self, field: code.Field) -> Any:
        owners: Any = {"": [None], "terrain": self.board.terrain}.get(field.owner)
        return getattr(self.board, f"{field.owner}s", ()) if owners is None else owners

    def _due_after(
        self, phase: code.Routine, subjects: tuple[Any, ...]
    ) -> list[tuple[code.Field, Any, Any]]:
        """What lasts `until after its next` go in this phase, which is about to begin."""
        return [
            (field, owner, value)
            for field in self._expiring_in_its_go[phase]
            for owner in self._owners_of(field)
            if (value := (owner or self.state).fields[field.slot])
            != self.opening_fields[owner][field.slot]
            and is_go_of(owner, subjects)
        ]

    def _begin_turn(self) -> None:
        self.meter.at = self.program.span
        self.emit(TurnBegan(self.state.turn + 1))
        self.meter.begin_turn(len(self.board.models))
        if self.script:
            self.script.begin_turn()

    def _end_turn(self) -> None:
        turn, lasts, scenario = self.state.turn, self.program.lasts, self.scenario
        if self.script:
            self.script.end_phase()
        if turn == 0:
            self._check_all_deployed()
        if lasts and turn >= (self.value_of(lasts) or 0):
            self.call_time()
            self.meter.at = lasts.span
            raise BattleOver("draw")
        self.meter.at = self.program.span
        only_numbered = self.script and not scenario.every_turn and not any(self.players)
        if turn >= self.max_turns or (only_numbered and turn >= max(scenario.turns, default=0)):
            raise BattleOver("unfinished")
        if self.script:
            self.script.end_turn(battle_is_over=False)
            if self._checks_expectations:
                expectations.check(self, expectations.of_turn(scenario, turn))
        self._expire(
            self.program.core_routines[CoreRule.END_OF_TURN if turn else CoreRule.END_OF_SETUP]
        )

    def _check_all_deployed(self) -> None:
        for model in self.board.models:
            if model.status is Status.WAITING:
                raise not_deployed(self.program, model).at(self.places_of[model])

    def _after(self, over: BattleOver) -> BattleOver:
        """Play `at end of battle`, which may settle on another result."""
        phase = self.program.core_routines[CoreRule.END_OF_BATTLE]
        self.drop_actions()
        self.ending, self.meter.at = over, phase.span
        if self.narrates:
            self.emit(PhaseBegan(phase.name, ()))
        if self.script:
            self.script.finish_all()
            self.script.begin_phase(phase)
        for part in self._aftermath:
            self.board.version += 1  # The result may be another one.
            try:
                self.compiler.call(part)
            except BattleOver as overruling:
                self.drop_actions()
                self.ending = overruling
        over, self.ending = self.ending, None
        return over

    def _end(self, over: BattleOver) -> None:
        self.meter.depth = 0
        self.emit(Ended(over.outcome, over.winner))
        if self._checks_expectations:
            last_turn = expectations.of_turn(self.scenario, self.state.turn)
            expectations.check(self, last_turn + self.scenario.expectations)
            expectations.mark_unreached(self)
        if self.script:
            self.script.end_turn(battle_is_over=True)
