"""Rolling dice, and cards."""

from __future__ import annotations

from typing import Any, Final

from skirmishlang.builtins.arithmetic import checked, measurable, not_empty
from skirmishlang.builtins.registry import Chapter, whole
from skirmishlang.diagnostics import Fault
from skirmishlang.dice import Dice, Die
from skirmishlang.engine.chance import Faces, Reading
from skirmishlang.engine.display import show
from skirmishlang.engine.events import Picked, Rolled, RolledOff
from skirmishlang.engine.referee import Referee
from skirmishlang.engine.state import plain
from skirmishlang.engine.throwing import Thrower
from skirmishlang.program.code import Trait
from skirmishlang.program.types import SUIT
from skirmishlang.values import SUITS, Card, Number, Target, Word, tidy

builtin = Chapter("dice", Trait.DICE)

_STEPS_FOR_A_THROW: Final = 20
_SUIT_WORDS: Final = dict(zip(SUITS, SUIT.words, strict=True))


def _too_many(referee: Referee, count: int) -> Fault:
    return referee.limits.exceeded("dice", f"this rolls {count:,} dice at once")


def _throw(referee: Referee, dice: Dice, times: Number, needs: Number | None = None) -> list[Any]:
    """Roll some dice several times, and give each total."""
    rolls = whole(times, "the number of dice")
    count = rolls * dice.bulk.dice
    if count > referee.limits.dice:
        raise _too_many(referee, count)
    referee.meter.steps += count + _STEPS_FOR_A_THROW
    results: list[Any]
    if die := dice.single:
        bonus = dice.merged.bonus
        reading: Reading = "each" if needs is None else needs - bonus
        results = thrown = referee.chance.dice(die.name, referee.faces_of(die), rolls, reading)
        if bonus:
            results = [tidy(face + bonus) for face in thrown]
    else:
        real = dice.with_faces(referee.changed_faces) if referee.changed_faces else dice
        thrower = Thrower(referee.chance, referee.meter)
        thrown = thrower.thrown
        results = referee.chance.totals(real, rolls, needs) or [
            checked(referee, thrower.total(real)) for _ in range(rolls)
        ]
    if dice.inches:
        results = [measurable(float(total * dice.inches)) for total in results]
    if referee.narrates and rolls and not dice.is_fixed:
        referee.emit(Rolled(show(dice), tuple(thrown), tuple(results), needs))
    return results


def _bare(referee: Referee, die: Die, count: int, reading: Reading) -> list[Number]:
    """What `_throw` comes to for bare dice that nobody hears of."""
    if count < 0 or count > referee.limits.dice:
        raise _too_many(referee, whole(count, "the number of dice"))
    referee.meter.steps += count + _STEPS_FOR_A_THROW
    faces = referee.faces_of(die) if referee.changed_faces else die.faces
    return referee.chance.dice(die.name, faces, count, reading)


@builtin(
    "$roll(Dice) -> Number",
    "$roll(Length_Dice) -> Length",
    effect="acts",
    referee=True,
    traits=Trait.PLAIN_ROLL,
)
def roll(referee: Referee, dice: Dice) -> Any:
    die = dice.bare
    if referee.narrates or die is None:
        return _throw(referee, dice, 1)[0]
    (face,) = _bare(referee, die, 1, "each")
    return measurable(float(face * dice.inches)) if dice.inches else face


@builtin("$makes(Dice, Target) -> Truth", effect="acts", referee=True)
def _makes(referee: Referee, dice: Dice, target: Target) -> bool:
    return bool(_throw(referee, dice, 1, target.needs)[0] >= target.needs)


@builtin(
    "rolls(how_many: Number, dice: Dice) -> List of Number",
    effect="acts",
    referee=True,
    traits=Trait.POOL,
    help="Roll several times, and keep each result.",
)
def _rolls(referee: Referee, how_many: Number, dice: Dice) -> tuple[Number, ...]:
    return tuple(_throw(referee, dice, how_many))


@builtin(
    "successes(how_many: Number, dice: Dice, needed: Target) -> Number",
    effect="acts",
    referee=True,
    help="Roll a pool, and count the results that make the number.",
)
def _successes(referee: Referee, how_many: Number, dice: Dice, needed: Target) -> int:
    needs, made, die = needed.needs, 0, dice.bare
    if referee.narrates or die is None or type(how_many) is not int:
        totals = _throw(referee, dice, how_many, needs)
    else:
        totals = _bare(referee, die, how_many, needs)
    for total in totals:
        if total >= needs:
            made += 1
    return made


@builtin(
    "roll_off(rollers: List of T, die: Dice) -> List of T",
    effect="acts",
    referee=True,
    help="Each rolls a die, and those who tie roll again. Gives them from highest to lowest.",
)
def _roll_off(referee: Referee, rollers: tuple[Any, ...], dice: Dice) -> tuple[Any, ...]:
    die = dice.single
    faces: Faces = referee.faces_of(die) if die else ()
    if die is None or faces.count(faces[0]) == len(faces):
        advice = "use one plain die, such as d6"
        raise Fault("bad-dice", f"a roll-off cannot be settled with {show(dice)}", advice)
    if len(rollers) > referee.limits.dice:
        raise _too_many(referee, len(rollers))
    referee.decide_among(rollers)
    rolls, order = referee.chance.roll_off(die.name, faces, len(rollers))
    referee.meter.steps += len(rolls)
    ranking = tuple(map(rollers.__getitem__, order))
    if referee.narrates and rolls:
        who = tuple(plain(rollers[number]) for number, _ in rolls)
        referee.emit(
            RolledOff(die.name, who, tuple(face for _, face in rolls), tuple(map(plain, ranking)))
        )
    return ranking


@builtin(
    "pick(items: List of T) -> T",
    effect="acts",
    referee=True,
    help="One item, by chance. In orders it takes a die, unless there is only one item.",
)
def _pick(referee: Referee, items: tuple[Any, ...]) -> Any:
    count = len(not_empty(items, "item to pick"))
    if count == 1:
        return items[0]
    referee.decide_among(items)
    number = int(referee.chance.dice(f"d{count}", range(1, count + 1), 1, "each")[0])
    if referee.narrates:
        referee.emit(Picked(number, plain(items[number - 1])))
    return items[number - 1]


@builtin("playing_cards -> List of Card", help="The 52 cards of an ordinary pack, without jokers.")
def _playing_cards() -> tuple[Card, ...]:
    return tuple(Card(rank, suit) for suit in SUITS for rank in range(1, 14))


@builtin("card.rank -> Number", help="1 for an ace, up to 13 for a king. A joker is 0.")
def _rank(card: Card) -> int:
    return card.rank


@builtin("card.suit -> Suit", help="spades, hearts, diamonds or clubs. A joker has none.")
def _suit(card: Card) -> Word | None:
    return _SUIT_WORDS[card.suit] if card.suit else None


@builtin(
    "chance(share: Number) -> Truth",
    effect="acts",
    referee=True,
    help="Yes so often. `chance(30%)` needs 71+ on a d100, and `chance(1/6)` a 6 on a d6.",
)
def _chance(referee: Referee, share: Number) -> bool:
    sides = 100 if 100 % share.denominator == 0 else share.denominator
    if not 0 <= share <= 1:
        advice = "give a share from 0% to 100%, as in chance(30%)"
        raise Fault("bad-chance", f"nothing has a chance of {show(share)}", advice)
    if sides > referee.limits.die_sides:
        raise referee.limits.exceeded("die_sides", f"this chance needs a die of {sides:,} sides")
    sides *= 2 if sides == 66 else 1  # A d66 is not numbered from 1 to 66.
    return _makes(referee, Dice.numbered(1, sides), Target(tidy(sides + 1 - share * sides)))


@builtin("harder(steps: Number) -> Number", help="What to add to a roll to make: 4+ becomes 5+.")
def _harder(steps: Number) -> Number:
    return steps


@builtin("easier(steps: Number) -> Number", help="The same, the other way: 4+ becomes 3+.")
def _easier(steps: Number) -> Number:
    return -steps
