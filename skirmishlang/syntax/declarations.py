"""The nodes of the syntax tree that stand at the left margin, and their parts."""

from __future__ import annotations

from itertools import takewhile

from skirmishlang.syntax.ast import (
    Call,
    Dotted,
    Let,
    Literal,
    Name,
    Node,
    Size,
    TypeName,
    Wording,
    node,
    wording_of,
)

Body = tuple[Node, ...]


@node
class Header(Node):
    kind: str
    title: Name


@node
class Credit(Node):
    kind: str
    text: Name


@node
class Uses(Node):
    kind: str
    names: tuple[Name, ...]


@node
class Chapter(Node):
    title: Name
    body: Body


@node
class Example(Node):
    """A scripted scenario that the rulebook prints. Play never reads it."""

    path: Name
    body: Body


# Things with a name


@node
class Parameter(Node):
    name: Name
    type: TypeName
    domain: Node | None


@node
class Setting(Node):
    owner: Name | None  # Each of these may have a value of its own.
    name: Name
    type: TypeName | None
    value: Node
    body: Body


@node
class Expiry(Node):
    kind: str  # `end of` or `after its next`
    phase: Name

    @property
    def waits_for_its_go(self) -> bool:
        return self.kind != "end of"


@node
class Field(Node):
    kind: str
    dotted: Dotted
    type: TypeName | None
    value: Node
    until: Expiry | None
    body: Body


@node
class WordKind(Node):
    name: Name
    words: tuple[Name, ...]
    body: Body


@node
class Die(Node):
    name: Name | Literal
    faces: tuple[Node, ...]
    body: Body


@node
class Deck(Node):
    name: Name
    value: Node
    body: Body


@node
class FieldValue(Node):
    name: Name
    value: Node


@node
class Template(Node):
    """A profile, marker, weapon, gear, keyword or type of terrain."""

    kind: str
    name: Name
    parameters: tuple[Parameter, ...] | None
    like: Name | None
    body: Body


@node
class Table(Node):
    name: Name
    parameters: tuple[Parameter, ...] | None
    body: Body
    keeps_rows: bool = False  # The layers have added the rows that `change rows` left alone.


@node
class Row(Node):
    cells: tuple[Node, ...]


@node
class Blank(Node):
    pass


@node
class Band(Node):
    """A key such as `up to 9"` or `over 9" to 18"`. An end that is none is endless."""

    low: Node | None
    high: Node | None
    low_open: bool
    high_open: bool


@node
class Value(Node):
    dotted: Dotted
    parameters: tuple[Parameter, ...] | None
    body: Body


@node
class Routine(Node):
    """A rule, action, phase, victory or check."""

    kind: str
    name: Name
    parameters: tuple[Parameter, ...] | None
    condition: Node | None
    body: Body


@node
class Schedule(Node):
    kind: str
    body: Body


@node
class PhaseList(Node):
    phases: tuple[Name | Call, ...]


@node
class StageForEach(Node):
    variable: Name
    items: Node
    body: Body


@node
class StageRepeat(Node):
    times: Node
    body: Body


@node
class StageWhile(Node):
    condition: Node
    body: Body


@node
class StageIf(Node):
    condition: Node
    body: Body


StageGroup = StageForEach | StageRepeat | StageWhile | StageIf


# Tactics


@node
class Tactics(Node):
    name: Name
    like: Name | None
    body: Body


@node
class Tactic(Node):
    name: Name
    condition: Node | None
    clauses: tuple[Clause, ...]


@node
class Stance(Node):
    kind: str


@node
class OnlyIf(Node):
    condition: Node


@node
class Prefer(Node):
    extreme: str | None
    score: Node


@node
class PreferNearest(Node):
    origin: Node | None


@node
class Priority(Node):
    score: Node


@node
class HeadFor(Node):
    each: Name | None
    goal: Node
    gap: Node | None


@node
class BackAway(Node):
    threat: Node


@node
class Choose(Node):
    answer: Node


Clause = Stance | OnlyIf | Prefer | PreferNearest | Priority | Let | HeadFor | BackAway | Choose


# House rules


@node
class Amendment(Node):
    kind: str
    declaration: Node


@node
class Removal(Node):
    kind: Name | None
    dotted: Dotted
    body: Body


@node
class Assignment(Node):
    dotted: Dotted
    value: Node
    body: Body


@node
class Modifier(Node):
    dotted: Dotted
    how: str
    amount: Node
    condition: Node | None
    name: Name | None
    body: Body


@node
class Trigger(Node):
    moment: str
    subjects: tuple[Name, ...]
    condition: Node | None
    name: Name | None
    body: Body


@node
class NewPhase(Node):
    name: Name
    moment: str
    anchor: Name
    body: Body


@node
class Alongside(Node):
    actions: tuple[Name, ...]
    anchors: tuple[Name, ...]
    body: Body


# Scenarios


@node
class Grid(Node):
    kind: str
    cell: Node | None


@node
class Board(Node):
    size: Size
    grid: Grid | None
    body: Body


@node
class Scenery(Node):
    """`board:` with no size: terrain and markers for whatever board the scenario has."""

    body: Body


@node
class EachSide(Node):
    """Units that every side gets, beside those that the scenario lists."""

    body: Body


@node
class Feature(Node):
    name: Name
    kind: Name
    shape: Node
    overrides: tuple[FieldValue, ...]


@node
class Side(Node):
    name: Name
    body: Body


@node
class Squad(Node):
    count: Node | None
    profile: Name
    kit: tuple[Name | Call, ...]
    # A figure that is listed on a line of its own has a name, and may have values of its own.
    name: Name | None = None
    overrides: tuple[FieldValue, ...] = ()


@node
class InReserve(Node):
    pass


@node
class Force(Node):
    name: Name
    squads: tuple[Squad, ...]
    whereabouts: tuple[Node, ...] | InReserve | None
    facing: Node | None
    overrides: tuple[FieldValue, ...]


@node
class UsesForce(Node):
    """Under a side: its figures are those of a force file."""

    file: Name


@node
class NewForce(Node):
    """`change side`: a force file takes the place of the side's own figures."""

    side: Name
    force: UsesForce


@node
class Lasts(Node):
    turns: Node


@node
class Expect(Node):
    condition: Node


@node
class Orders(Node):
    groups: tuple[OrderGroup, ...]


@node
class OrderGroup(Node):
    time: str
    number: Literal | None
    body: Body


@node
class Luck(Node):
    rolling: tuple[Node, ...] | None
    drawing: tuple[Node, ...] | None


@node
class Toward(Node):
    goal: Node


@node
class Via(Node):
    corners: tuple[Node, ...]
    end: Node  # a position, or a `Toward`


@node
class Order(Node):
    actor: Node
    action: Name
    arguments: tuple[Node, ...]
    luck: Luck | None


@node
class Correction(Node):
    subject: Node
    field: Name | None
    how: str
    values: tuple[Node, ...] | None


@node
class PhaseLuck(Node):
    phase: Name
    luck: Luck


def introduction(lines: Body) -> tuple[Name, ...]:
    """A file's own wording, up to its first chapter."""
    return wording_of(tuple(takewhile(lambda line: not isinstance(line, Chapter), lines)))


def book_prose(lines: Body) -> tuple[Name, ...]:
    """The wording of a file's chapters and examples."""
    notes = (line.body for line in lines if isinstance(line, Chapter | Example))
    later = wording_of(lines)[len(introduction(lines)) :]
    return (*later, *(words for body in notes for words in wording_of(body)))


# Campaigns


@node
class Listing(Node):
    """A campaign's `players` or `scenarios`."""

    kind: str
    body: Body


@node
class Listed(Node):
    name: Name
    file: Name
    body: Body


Named = (
    Setting
    | Field
    | WordKind
    | Die
    | Deck
    | Template
    | Table
    | Value
    | Routine
    | Schedule
    | Tactics
)
# All that can stand at the margin. The layers match on it in full.
Declaration = (
    Header
    | Credit
    | Wording
    | Uses
    | Chapter
    | Example
    | Named
    | Amendment
    | Removal
    | Assignment
    | Modifier
    | Trigger
    | NewPhase
    | Alongside
    | Board
    | Scenery
    | EachSide
    | Side
    | NewForce
    | Listing
    | Lasts
    | Orders
    | Expect
)
