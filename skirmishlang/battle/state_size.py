"""What it costs to copy or compare a battle's state, which the rules' own steps do not count."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from skirmishlang.dice import Dice
from skirmishlang.program import types as t

if TYPE_CHECKING:
    from skirmishlang.battle.battle import Battle, Snapshot

_STEPS_FOR_A_PIECE: Final = 3
_FIELDS_IN_A_STEP: Final = 16
_SIDES_IN_A_STEP: Final = 4
_LETTERS_IN_AN_ITEM: Final = 16
_OF_ANY_SIZE = (t.TEXT, t.DICE, t.LENGTH_DICE)


def items_in(value: Any, most: int) -> int:
    """How much a value holds, lists within lists included. Counting stops past `most`."""
    count, waiting = 0, [value]
    while waiting and count <= most:
        each = waiting.pop()
        if type(each) is tuple:
            count += len(each)
            waiting += each
        elif isinstance(each, str):
            count += len(each) // _LETTERS_IN_AN_ITEM
        elif isinstance(each, Dice):
            count += each.bulk.listed + each.bulk.parts - 1
    return count


class StateSize:
    def __init__(self, battle: Battle) -> None:
        board, fields = battle.board, battle.program.fields
        self._most = battle.limits.battle_steps
        owners = {
            "": [battle.state],
            "model": board.models,
            "unit": board.units,
            "side": board.sides,
            "terrain": board.terrain,
        }
        # For a state with no lists or texts in it.
        self.least = len(board.models) * (len(board.sides) // _SIDES_IN_A_STEP) + sum(
            len(pieces) * (_STEPS_FOR_A_PIECE + len(fields[word]) // _FIELDS_IN_A_STEP)
            for word, pieces in owners.items()
        )
        self._roomy: list[tuple[Any, list[int]]] = [
            (pieces, [f.slot for f in fields[word] if f.type.item or f.type in _OF_ANY_SIZE])
            for word, pieces in owners.items()
        ]

    def contents(self, snapshot: Snapshot | None = None) -> int:
        """The steps for what is in the lists and texts of the present state and its snapshot."""
        values = [
            piece.fields[slot]
            for pieces, slots in self._roomy
            for slot in slots
            for piece in pieces
        ]
        loops = snapshot.loops if snapshot else ()
        return items_in((*filter(None, values), loops), self._most) + len(values) // 4
