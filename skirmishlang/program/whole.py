"""A whole checked program: the rules, the order of play, the tactics and the scenario."""

from __future__ import annotations

from attrs import define, field

from skirmishlang.board.pieces import Kind
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Source, Span
from skirmishlang.program.code import Apply, Block, Code, Expression, Field, Invoke, Routine, Trait
from skirmishlang.program.core_names import CampaignName, CoreField, CoreRule, Occasion
from skirmishlang.syntax.ast import node

# A formula is a routine without a name: one expression, with the frame that it needs.
Formula = Routine


@node
class Template:
    """A profile, piece of gear or type of terrain, with what it inherits filled in."""

    kind: Kind
    span: Span
    values: dict[Field, Formula]
    parameters: tuple[Field, ...]  # the stats that `with Tough(3)` fills


# The order of play


@node
class PlayPhase(Code):
    phase: Routine
    arguments: tuple[Expression, ...]


@node
class PlayForEach(Code):
    slot: int
    items: Expression
    stages: Block


@node
class PlayIf(Code):
    condition: Expression
    stages: Block
    repeats: bool


# Tactics


@node
class Heading:
    """Where a tactic sends a model or unit."""

    goal: Expression
    gap: Expression | None = None
    each_slot: int | None = None
    away: bool = False


@define(eq=False, repr=False)
class Plan:
    """One way to answer one question. The routine's parameters are the first slots of its frame."""

    span: Span
    slots: int = 0
    answer_slot: int = 0  # for a choice: where the candidate goes
    never: bool = False
    before: list[Code] = field(factory=list)  # `let`s and conditions that need no candidate
    each: list[Code] = field(factory=list)  # The `let`s and conditions that need the candidate.
    scores: list[tuple[Expression, bool]] = field(factory=list)  # True means that highest is best.
    nearest: Expression | None = None
    headings: list[Heading] = field(factory=list)
    chosen: dict[int, Expression] = field(factory=dict)  # What `choose` gives for each slot.
    priority: Expression | None = None


# By the routine, and the name of its choice, which is empty for taking an action.
Tactics = dict[tuple[Routine, str], list[Plan]]


# The scenario


@node
class Feature:
    name: str
    span: Span
    kind: Kind
    shape: Formula
    values: dict[Field, Formula]


@node
class Squad:
    count: Formula | None
    profile: Kind
    gear: tuple[Kind, ...]
    values: dict[Field, Formula]  # the arguments of its keywords, and a named figure's own values
    name: str = ""


@node
class Force:
    name: str
    span: Span
    side: int | None
    squads: tuple[Squad, ...]
    positions: tuple[Formula, ...]
    in_reserve: bool
    facing: Formula | None
    values: dict[Field, Formula]


@node
class Army:
    name: str
    span: Span
    tactics: str | None
    values: dict[Field, Formula]


@node
class Luck:
    span: Span
    dice: tuple[Formula, ...]
    cards: tuple[Formula, ...]


@node
class Argument:
    value: Formula
    toward: bool
    via: tuple[Formula, ...] = ()


@node
class Order:
    span: Span
    actor: Formula
    verb: str  # `act`, or `pass` or `choose` for a side
    action: Routine | None
    arguments: tuple[Argument, ...]
    luck: Luck | None


@node
class Correction:
    span: Span
    how: str  # at, =, removed or in reserve
    subject: Formula | None  # none for a field of the battle
    field: Field | None
    values: tuple[Formula, ...]
    after: int  # how many of its turn's orders stand above it


@node
class Expectation:
    span: Span
    condition: Formula
    shown: tuple[Formula, ...]  # the values to show if it is false


@define(eq=False, repr=False)
class TurnOrders:
    orders: list[Order] = field(factory=list)
    corrections: list[Correction] = field(factory=list)
    luck: dict[Routine, Luck] = field(factory=dict)
    expectations: list[Expectation] = field(factory=list)


@define(eq=False, repr=False)
class Scenario:
    span: Span
    size: tuple[Formula, Formula] | None = None
    grid: tuple[str, Formula | None] | None = None
    features: list[Feature] = field(factory=list)
    armies: list[Army] = field(factory=list)
    forces: list[Force] = field(factory=list)
    has_orders: bool = False
    turns: dict[int, TurnOrders] = field(factory=dict)  # the set-up is turn 0
    every_turn: TurnOrders | None = None
    expectations: list[Expectation] = field(factory=list)


@define(eq=False, repr=False)
class Campaign:
    """What is played between battles."""

    stages: dict[Occasion, Block] = field(factory=dict)
    routines: dict[CampaignName, Routine] = field(factory=dict)
    fields: dict[CampaignName, Field] = field(factory=dict)
    # Each name that it lists, and the file.
    players: dict[str, Source] = field(factory=dict)
    scenarios: dict[str, Source] = field(factory=dict)
    # What a battle can change and the campaign then needs, so that a result must tell of it.
    reported: list[Field] = field(factory=list)
    parts_with: set[Routine] = field(factory=set)  # These can cost a force a figure or its gear.
    shifts: set[Span] = field(factory=set)  # These lines change a field by so much.
    minds_prisoners: bool = False
    minds_cargo: bool = False


@define(eq=False, repr=False)
class Program:
    title: str
    span: Span
    metric: bool = False
    fields: dict[str, list[Field]] = field(factory=dict)  # by owner
    templates: dict[Kind, Template] = field(factory=dict)
    routines: list[Routine] = field(factory=list)
    setup: Block = ()
    turn: Block = ()
    schedule_slots: int = 0
    changed_dice: dict[str, Routine] = field(factory=dict)  # new faces for `d6` and the like
    tactics: dict[str, Tactics] = field(factory=dict)  # By the key of the bot's name.
    lasts: Formula | None = None
    scenario: Scenario | None = None
    campaign: Campaign | None = None
    # The parts of the common core that the engine itself looks at.
    core_fields: dict[CoreField, Field] = field(factory=dict)
    core_routines: dict[CoreRule, Routine] = field(factory=dict)
    improvises: bool = False  # the game itself has no tactics, though its parts may
    # For each file, those that its writer had before them. Tactics know of nothing else.
    sees: dict[Source, frozenset[Source]] = field(factory=dict)
    reads_travel: bool = False
    has_modifiers: bool = False
    reads_blows: bool = False  # Some rule asks who harmed whom.
    sides_can_lose: bool = False

    def is_for_battles(self, routine: Routine) -> bool:
        """No battle comes to a campaign's rules between battles."""
        return not self.campaign or routine in self.routines

    def is_ending(self, line: Code) -> bool:
        """Whether it is a `win`, a `lose` or a `declare_draw`."""
        if isinstance(line, Invoke):
            return line.routine is self.core_routines.get(CoreRule.LOSE)
        return isinstance(line, Apply) and bool(line.builtin.traits & (Trait.WINS | Trait.DRAWS))

    def all_of(self, category: Category) -> list[Routine]:
        return [each for each in self.routines if each.category == category and not each.removed]
