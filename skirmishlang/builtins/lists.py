"""Lists."""

from __future__ import annotations

from itertools import chain
from typing import Any

from skirmishlang.builtins.arithmetic import not_empty, ranked
from skirmishlang.builtins.registry import Chapter, whole
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.display import show
from skirmishlang.engine.referee import Referee
from skirmishlang.names import counted
from skirmishlang.program.code import Trait
from skirmishlang.values import Number

builtin = Chapter("lists")

Items = tuple[Any, ...]


def weight(items: tuple[Any, ...] | str, enough: int) -> int:
    """How many items a list holds, with those of the lists in it. Of a text, its letters."""
    total = len(items)
    if items and type(items[0]) is tuple:
        for inner in items:
            if total > enough:
                break
            total += weight(inner, enough - total)
    return total


def _make_room(referee: Referee, length: int) -> None:
    if length > referee.limits.list_items:
        raise referee.limits.exceeded("list_items", f"this list would have {length:,} items")
    referee.meter.spend(length // 4)


@builtin(
    "+(List of T, List of T) -> List of T", referee=True, traits=Trait.EXTENDS | Trait.FACE_DOWN
)
def _both(referee: Referee, a: Items, b: Items) -> Items:
    _make_room(referee, len(a) + len(b))
    return a + b


@builtin("+(List of T, T) -> List of T", referee=True, traits=Trait.EXTENDS | Trait.FACE_DOWN)
def _with_one_more(referee: Referee, items: Items, item: Any) -> Items:
    return _both(referee, items, (item,))


@builtin("-(List of T, List of T) -> List of T", traits=Trait.SHORTENS | Trait.ANY_ORDER)
def _without_all(items: Items, unwanted: Items) -> Items:
    gone = set(unwanted)
    return tuple([item for item in items if item not in gone])


@builtin("-(List of T, T) -> List of T", traits=Trait.SHORTENS | Trait.ANY_ORDER)
def _without_one(items: Items, item: Any) -> Items:
    if item not in items:
        return items
    position = items.index(item)
    return items[:position] + items[position + 1 :]


@builtin("is in(T, List of T) -> Truth", none=True, traits=Trait.ANY_ORDER)
def _is_in(item: Any, items: Items | None) -> bool:
    return item in (items or ())


@builtin("$item(List of T, Number) -> T", traits=Trait.FACE_DOWN)
def item_at(items: Items, number: Number) -> Any:
    if not isinstance(number, int) or not 1 <= number <= len(items):
        message = f"there is no number {show(number)} among {counted(len(items), 'item')}"
        raise Fault("no-such-item", message, "counting starts at 1")
    return items[number - 1]


builtin(
    "count(items: List of T) -> Number",
    traits=Trait.QUICK | Trait.COUNTS | Trait.FACE_DOWN,
    help="How many items a list has.",
)(len)


@builtin("first(items: List of T) -> T", traits=Trait.FACE_DOWN, help="The first item of a list.")
def _first(items: Items) -> Any:
    return not_empty(items, "first item")[0]


@builtin(
    "first(items: List of T, how_many: Number) -> List of T",
    traits=Trait.FACE_DOWN,
    help="The first few items, or all if there are fewer.",
)
def _first_few(items: Items, how_many: Number) -> Items:
    return items[: min(whole(how_many, "the number of items"), len(items))]


@builtin("last(items: List of T) -> T", traits=Trait.FACE_DOWN, help="The last item of a list.")
def _last(items: Items) -> Any:
    return not_empty(items, "last item")[-1]


@builtin(
    "reversed(items: List of T) -> List of T",
    traits=Trait.ANY_ORDER | Trait.FACE_DOWN,
    help="A list from back to front.",
)
def _reversed(items: Items) -> Items:
    return items[::-1]


@builtin(
    "distinct(items: List of T) -> List of T",
    traits=Trait.ANY_ORDER,
    help="A list without repeats.",
)
def _distinct(items: Items) -> Items:
    return tuple(dict.fromkeys(items))


@builtin(
    "joined(lists: List of List of T) -> List of T",
    traits=Trait.FACE_DOWN,
    referee=True,
    help="Several lists as one.",
)
def _joined(referee: Referee, lists: tuple[Items, ...]) -> Items:
    _make_room(referee, sum(map(len, lists)))
    return tuple(chain.from_iterable(lists))


@builtin(
    "copies(item: T, how_many: Number) -> List of T",
    traits=Trait.FACE_DOWN,
    referee=True,
    help="A list that holds one thing many times.",
)
def _copies(referee: Referee, item: Any, how_many: Number) -> Items:
    count = whole(how_many, "the number of copies")
    _make_room(referee, count * weight((item,), referee.limits.list_items))
    return (item,) * count


@builtin(
    "numbers(first: Number, last: Number) -> List of Number",
    referee=True,
    help="The numbers from one to another, in steps of 1.",
)
def _numbers(referee: Referee, first: Number, last: Number) -> Items:
    count = max(0, int((last - first) // 1) + 1)
    _make_room(referee, count)
    return tuple([first + step for step in range(count)])


@builtin(
    "number_in(items: List of T, item: T) -> Number",
    help="Where something comes in a list, counting from 1, or 0 if it is not there.",
)
def _number_in(items: Items, item: Any) -> int:
    return items.index(item) + 1 if item in items else 0


@builtin(
    "shifted(ladder: List of T, item: T, steps: Number) -> T",
    help="The item some steps further along a list, stopping at its ends: a column or die shift.",
)
def _shifted(ladder: Items, item: Any, steps: Number) -> Any:
    if item not in ladder:
        raise Fault("no-such-item", f"{show(item)} is not one of {show(ladder)}")
    shift = whole(steps, "a shift") if steps > 0 else -whole(-steps, "a shift")
    return ladder[max(0, min(len(ladder) - 1, ladder.index(item) + shift))]


@builtin(
    "keep_highest(values: List of Number, how_many: Number) -> List of Number",
    traits=Trait.KEEPS_HIGHEST,
    help="The highest few, highest first.",
)
def _keep_highest(values: Items, how_many: Number) -> Items:
    return _first_few(tuple(sorted(values, key=ranked, reverse=True)), how_many)


@builtin(
    "keep_lowest(values: List of Number, how_many: Number) -> List of Number",
    traits=Trait.KEEPS_LOWEST,
    help="The lowest few, lowest first.",
)
def _keep_lowest(values: Items, how_many: Number) -> Items:
    return _first_few(tuple(sorted(values, key=ranked)), how_many)


@builtin("$rounds(Number) -> List of Number", referee=True)
def _rounds(referee: Referee, times: Number) -> Items:
    return _numbers(referee, 1, whole(times, "the number of times"))
