"""The types of the language. Only lists and an author's own kinds of word add to this set."""

from __future__ import annotations

from attrs import field, frozen

from skirmishlang.names import listed, with_article
from skirmishlang.values import Word


@frozen
class Type:
    name: str
    item: Type | None = None  # What a list holds.
    words: tuple[Word, ...] = ()  # The words of a `kind`.
    example: str = field(default="", eq=False)

    def __str__(self) -> str:
        return f"List of {self.item}" if self.item else self.name

    @property
    def noun(self) -> str:
        """As a message names it: `a length`."""
        if self.item:
            return "a list" if self.item == NOTHING else f"a list of {self.item.plural}"
        if self.words:
            return listed(self.words, "or")
        return _NOUNS.get(self.name) or with_article(self.name.lower())

    @property
    def plural(self) -> str:
        return "lists" if self.item else _PLURALS.get(self.name) or f"{self.name.lower()}s"


_NOUNS = {
    "Truth": "yes or no",
    "Text": "text",
    "Target": "a roll to make",
    "Dice": "dice",
    "Length_Dice": "dice for a length",
    "Point": "a position",
    "Place": "a place to move to",
    "Region": "a choice of places",
    "Terrain": "a piece of terrain",
    "Terrain_Type": "a type of terrain",
    "Gear": "a weapon, gear or keyword",
    "Location": "something on the board",
    "Piece": "a model or unit",
    "Nothing": "none",
    "Void": "no value",
    "T": "one thing",
}
_PLURALS = {"Dice": "dice", "Gear": "gear", "Terrain": "terrain", "T": "things", "Truth": "answers"}


def list_of(item: Type) -> Type:
    return Type("List", item)


def kind(name: str, *words: str) -> Type:
    return Type(name, words=tuple(map(Word, words)))


NUMBER = Type("Number", example="3")
LENGTH = Type("Length", example='6"')
TRUTH = Type("Truth")
TEXT = Type("Text", example='"some words"')
TARGET = Type("Target", example="4+")
DICE = Type("Dice", example="2d6")
LENGTH_DICE = Type("Length_Dice", example='d6"')
CARD = Type("Card", example="7H")
POINT = Type("Point", example="(10, 4)")
SHAPE = Type("Shape", example="rectangle (0, 0) to (36, 6)")
PLACE = Type("Place")
REGION = Type("Region", example='reach(model, 6")')
MODEL = Type("Model")
UNIT = Type("Unit")
SIDE = Type("Side")
TERRAIN = Type("Terrain")
PROFILE = Type("Profile")
GEAR = Type("Gear")
TERRAIN_TYPE = Type("Terrain_Type")
LOCATION = Type("Location")  # anything that can be measured to
SCENARIO = Type("Scenario")  # one that a campaign lists
PIECE = Type("Piece")  # a model or a unit
OUTCOME = kind("Outcome", "victory", "draw", "unfinished")
SUIT = kind("Suit", "spades", "hearts", "diamonds", "clubs")
ARC = kind("Arc", "front", "left", "right", "rear")

NOTHING = Type("Nothing")  # The type of `none`, which any other type can hold.
VOID = Type("Void")  # A rule that gives nothing has this type.
UNKNOWN = Type("Unknown")  # after a mistake, fits everything so that one slip gives one message
ANY = Type("T")  # In a built-in's signature it stands for any one type.

NAMED = {
    each.name.lower(): each
    for each in (
        *(NUMBER, LENGTH, TRUTH, TEXT, TARGET, DICE, LENGTH_DICE, CARD, POINT, SHAPE, PLACE),
        *(REGION, MODEL, UNIT, SIDE, TERRAIN, PROFILE, GEAR, TERRAIN_TYPE, LOCATION, PIECE),
        *(OUTCOME, SUIT, ARC, SCENARIO),
    )
} | {"weapon": GEAR, "keyword": GEAR, "marker": MODEL, "zone": SHAPE}
OWNER_TYPES = {"model": MODEL, "unit": UNIT, "side": SIDE, "terrain": TERRAIN, "gear": GEAR}
