"""Expressions, statements and routines, with every name resolved and every type known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, Flag, auto
from typing import TYPE_CHECKING, Any, Literal

from attrs import define, field

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Span
from skirmishlang.geometry.shapes import EPSILON
from skirmishlang.program.types import UNKNOWN, Type
from skirmishlang.syntax.ast import node, parts_of

# What a built-in touches: nothing, the battle as it stands, or the course of the battle.
Effect = Literal["none", "reads", "acts"]


class Trait(Flag):
    """What the other packages may know of a built-in. None of them goes by its name."""

    NONE = 0
    DICE = auto()  # If it acts, it does so by rolling.
    PLAIN_ROLL = auto()  # It is `roll` itself.
    NAMES_FACES = auto()  # It takes some dice, and then faces that they should have.
    SLOW = auto()  # It may search the board, so the limits are checked before each call.
    QUICK = auto()  # It takes no longer for a long list.
    NEAREST = auto()  # It picks the nearest of a list, which can be done for a whole unit at once.
    REACH = auto()  # It gives the places that a piece can move to.
    MOVES = auto()  # It carries out a move.
    ROUTE = auto()  # It asks which way a move goes, and not only where it ends.
    GROUND = auto()  # A victory that rests on it depends on where the pieces stand.
    HEAD_COUNT = auto()  # It reads nothing of the battle but which figures are on the board.
    BOARD_SIZE = auto()  # It has no value without a scenario.
    GAP = auto()  # It is the distance between its two arguments.
    TOUCH = auto()  # It holds only if its two arguments are in contact.
    AT_MOST = auto()  # It holds only if one length is no more than another.
    TAPE = auto()  # It measures from the edges of bases.
    IN_CELLS = auto()  # It gives a length that was written in hexes or squares.
    READS_TURN = auto()
    READS_TRAVEL = auto()  # It reads how far a piece has moved in this turn.
    READS_MARKERS = auto()
    READS_DEPARTED = auto()
    FINDS_RESERVE_MARKERS = auto()  # A rule can come by it to a marker that is off the board.
    HARMS = auto()  # It makes a casualty of a model.
    DEPARTS = auto()  # It takes a model off the board unharmed.
    FACING = auto()  # It reads which way a model faces.
    WINS = auto()
    DRAWS = auto()
    LEAST = auto()  # It gives the smallest of a list.
    GREATEST = auto()  # It gives the greatest of a list.
    TOTAL = auto()  # It adds up a list of numbers.
    COUNTS = auto()  # It gives the length of a list.
    KEEPS_HIGHEST = auto()  # It gives the highest few of a list, in order.
    KEEPS_LOWEST = auto()
    ANY_ORDER = auto()  # The order of its lists decides at most the order of what it gives.
    FACE_DOWN = auto()  # It moves the items of a list about, and never looks at one.
    POOL = auto()  # It takes a number and some dice, and lists so many separate rolls.
    ADDS = auto()
    SUBTRACTS = auto()
    EXTENDS = auto()  # It gives a list with more on the end.
    SHORTENS = auto()  # It gives a list with something taken out.
    DIVIDES = auto()  # It may give a fraction.
    FIRST_MODEL = auto()  # It takes a unit for its first model.
    OF_GEAR = auto()  # It is written as a model's field, but is given the model's gear.
    READS_BLOWS = auto()  # It needs the battle to note who harms whom.
    READS_RESULT = auto()  # It asks how the battle has ended.
    READS_TIME_UP = auto()
    LISTS_PRESENT = auto()  # All that it lists is on the board.
    LISTS_ENEMIES = auto()
    LISTS_ABSENT = auto()  # Nothing that it lists is on the board.
    IS_PRESENT = auto()  # It is yes, or above nought, for a piece on the board.
    IS_ABSENT = auto()  # It is no for a piece on the board.
    CARRIES = auto()  # It puts a model on the board as cargo, wherever that was.
    READS_SIDES = auto()  # Its value is fixed, unless a side can drop out.
    BETWEEN_BATTLES = auto()  # It changes a campaign, so it has no meaning in a battle.
    NEEDS_A_BOARD = auto()  # It has no meaning between battles.
    ARRANGES = auto()  # It arranges a campaign's battles.
    LISTS_CAPTIVES = auto()
    READS_CARGO = auto()
    STRIKES_OFF = auto()  # It takes a figure off its roster for good.


class Notation(Enum):
    """How a built-in is written."""

    CALL = auto()  # `distance(a, b)` and `turn`
    FIELD = auto()  # `model.side`
    TEST = auto()  # `model is Boss` and `model has Bow`
    SIGN = auto()  # `a + b`, and the forms that only the checker applies


@node
class Builtin:
    name: str
    parameters: tuple[tuple[str, Type], ...]
    gives: Type
    notation: Notation
    effect: Effect
    traits: Trait
    topic: str  # The manual groups them by this.
    help: str
    run: Callable[..., Any]
    takes_referee: bool
    takes_none: bool

    @property
    def signature(self) -> str:
        parameters = ", ".join(f"{name}: {kind}" for name, kind in self.parameters)
        is_bare = not parameters or self.notation is Notation.FIELD
        return self.name if is_bare else f"{self.name}({parameters})"


@node
class Code:
    span: Span

    if TYPE_CHECKING:  # so that `node and f(node)` is known to be none or what `f` gives

        def __bool__(self) -> Literal[True]: ...


@node
class Expression(Code):
    type: Type


Block = tuple[Code, ...]


@node
class Telling:
    """The `told` lines under a name. They have a frame of their own, which starts as its does."""

    words: Expression  # It gives none if no line fits.
    arguments: int
    slots: int


@define(eq=False, repr=False)
class Field:
    """A stat, or a piece of state."""

    name: str
    owner: str  # model, unit, side, terrain, gear, or empty for the battle
    slot: int
    span: Span
    type: Type = UNKNOWN
    initial: Routine | None = None  # It takes the owner, and gives the first value.
    category: Category = Category.STAT
    secret: bool = False
    quiet: bool = False  # book-keeping, which the story leaves out
    expires: Routine | None = None  # the phase at whose end it goes back to how it began
    waits_for_its_go: bool = False  # That must be its owner's own phase, and the next to begin.
    modified: Routine | None = None  # It reads the field with its modifiers.
    told: Telling | None = None
    general: Routine | None = None  # The setting that it reads as, where it is none.
    lasts: bool = False  # In a campaign, it is kept from one battle to the next.
    is_own: bool = False  # It is a field of gear that the bearer does not take.
    is_given: bool = False  # Something in the files has a value of its own for it.
    is_set: bool = False
    is_read: bool = False
    lookups: int = 0  # The places that use its value. Being `set` is not one.


@node
class Parameter:
    name: str
    type: Type
    domain: Expression | None = None  # a list or a region


@node
class Modifier:
    span: Span
    label: str
    how: str  # to, by, times, to at most or to at least
    condition: Expression | None
    amount: Expression
    combine: Builtin | None


@node
class Trigger:
    span: Span
    label: str
    condition: Expression | None
    body: Block


@define(eq=False, repr=False)
class Routine:
    """Anything that is called. Its parameters take the first slots of its frame."""

    name: str
    category: Category
    span: Span
    parameters: tuple[Parameter, ...] = ()
    gives: Type = UNKNOWN
    slots: int = 0
    guard: Block = ()  # an action's `require` lines
    body: Block = ()
    told: Telling | None = None
    label: str = ""  # the house rules that wrote its body, for the story
    modifiers: tuple[Modifier, ...] = ()
    before: tuple[Trigger, ...] = ()
    after: tuple[Trigger, ...] = ()
    asks: dict[str, Ask] = field(factory=dict)
    # For each choice: the `let`s and loop names that stand wherever it is asked.
    known_at: dict[str, dict[str, Local]] = field(factory=dict)
    acts: bool = False  # it may roll, ask or change something
    reads: bool = False  # its result may differ from one moment to the next
    fields_read: set[Field] = field(factory=set)
    removed: bool = False


# Expressions


@node
class Constant(Expression):
    value: Any


@node
class Broken(Expression):
    """Stands where a mistake has been reported."""


@node
class Local(Expression):
    slot: int


@node
class Named(Expression):
    """A side, unit or piece of terrain of the scenario."""

    index: int


@node
class Read(Expression):
    field: Field
    owner: Expression | None


@node
class Starting(Expression):
    """The value that a field had when the battle began."""

    field: Field
    owner: Expression | None


@node
class Effectful(Expression):
    """Statements in the place of a call. Their `stop` ends only themselves."""

    body: Block


@node
class Apply(Expression):
    builtin: Builtin
    arguments: tuple[Expression, ...]


@node
class Invoke(Expression):
    routine: Routine
    arguments: tuple[Expression, ...]


@node
class Allowed(Expression):
    action: Routine
    arguments: tuple[Expression, ...]


@node
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@node
class ListOf(Expression):
    items: tuple[Expression, ...]


@node
class Text(Expression):
    parts: tuple[str | Expression, ...]


@node
class Query(Expression):
    kind: str  # every, the, any, each, or tied for all that share the first place
    slot: int
    items: Expression
    condition: Expression | None
    measure: Expression | None = None  # what `each` gives, or what the others are ranked by
    highest: bool = False


@node
class Draw(Expression):
    field: Field
    owner: Expression | None


@node
class Ask(Expression):
    name: str
    routine: Routine
    side: Expression
    options: Expression


@node
class Offer(Expression):
    actions: tuple[Routine, ...]
    actors: Expression  # It always gives a list.
    each: bool
    compulsory: bool


# Statements. An expression is one too.


@node
class Let(Code):
    slot: int
    value: Expression


@node
class Write(Code):
    field: Field
    owner: Expression | None
    value: Expression


@node
class If(Code):
    condition: Expression
    then: Block
    otherwise: Block


@node
class ForEach(Code):
    slot: int
    items: Expression
    body: Block


@node
class Repeat(Code):
    times: Expression
    body: Block


@node
class While(Code):
    condition: Expression
    body: Block


@node
class Give(Code):
    value: Expression | None


@node
class Cancel(Code):
    pass


@node
class Require(Code):
    condition: Expression
    reason: Expression | None


@node
class Say(Code):
    text: Expression


@node
class Key:
    """The heading of a table's row or column: one value, a range, or anything else."""

    span: Span
    value: Expression | None = None
    low: Any = None
    high: Any = None
    low_open: bool = False
    high_open: bool = False

    def covers(self, value: Any) -> bool:
        """Whether it is a range with this in it."""
        if self.low is None or value is None:
            return False
        slack = EPSILON if isinstance(value, float) else 0
        above = value > self.low + slack if self.low_open else value >= self.low - slack
        below = value < self.high - slack if self.high_open else value <= self.high + slack
        return bool(above and below)


@node
class Lookup(Code):
    """A table. The row's key is in slot 0, and the column's, if it has columns, in slot 1."""

    table: str
    rows: tuple[Key, ...]
    columns: tuple[Key, ...]
    cells: tuple[tuple[Block, ...], ...]


# The interpreter matches on each of these in full.
AnyExpression = (
    Constant
    | Broken
    | Local
    | Named
    | Read
    | Starting
    | Effectful
    | Apply
    | Invoke
    | Allowed
    | Conditional
    | ListOf
    | Text
    | Query
    | Draw
    | Ask
    | Offer
)
Statement = Let | Write | If | ForEach | Repeat | While | Give | Cancel | Require | Say | Lookup


def walk(code: object) -> Iterator[Code]:
    """Every node of some code, without going into the routines that it calls."""
    waiting = [code]
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple):
            waiting.extend(item)
        elif isinstance(item, Code):
            yield item
            if not isinstance(item, Constant):
                waiting.extend(parts_of(item))


def applies(code: Code, trait: Trait) -> bool:
    """Whether this is a call of a built-in that has the trait."""
    return isinstance(code, Apply) and trait in code.builtin.traits


def changes_by(write: Write, trait: Trait) -> bool:
    """Whether the new value is the old one, with something added or taken away."""
    value = write.value
    first = value.arguments[0] if isinstance(value, Apply) and applies(value, trait) else None
    return isinstance(first, Read) and first.field is write.field


def may_take_luck(code: Code) -> bool:
    """Whether this rolls or draws, or calls a rule that might."""
    if isinstance(code, Apply):
        return code.builtin.effect == "acts" and Trait.DICE in code.builtin.traits
    return isinstance(code, Draw) or (isinstance(code, Invoke) and code.routine.acts)


def may_act(code: Code) -> bool:
    """Whether this asks, rolls or draws, or calls something that might."""
    if isinstance(code, Apply):
        return code.builtin.effect == "acts"
    return isinstance(code, Ask | Offer) or may_take_luck(code)


def with_callees(first: Iterable[Routine]) -> Iterator[Routine]:
    """These routines and all that their bodies call, each once."""
    waiting = list(first)
    seen = set(waiting)
    for routine in waiting:
        yield routine
        for part in walk(routine.body):
            if isinstance(part, Invoke) and part.routine not in seen:
                seen.add(part.routine)
                waiting.append(part.routine)


def uses(code: object, trait: Trait) -> bool:
    """Whether some code calls a built-in that has the trait, itself or through other routines."""
    called = with_callees([part.routine for part in walk(code) if isinstance(part, Invoke)])
    return any(applies(part, trait) for part in walk((code, *[each.body for each in called])))


def measures_the_board(formula: Routine) -> bool:
    """Whether it asks for the board's size, and so has no value without a scenario."""
    return any(
        applies(part, Trait.BOARD_SIZE)
        for routine in with_callees([formula])
        for part in walk(routine.body)
    )
