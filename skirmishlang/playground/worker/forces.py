"""Has a side fought by a force file. That takes a file of house rules, which is written here."""

from __future__ import annotations

import posixpath

from attrs import evolve

from skirmishlang.diagnostics import SkirmishError
from skirmishlang.layers.sources import SUFFIX, gift_of
from skirmishlang.playground.worker.work import Json, Work, file_stem


def sides_to_take(work: Work) -> list[str]:
    """None, unless the work is a battle."""
    if work.game.program.scenario is None:
        return []
    return [side.name for side in work.game.battle().board.sides]


def give_force(work: Work, name: str, side: str) -> Json:
    given = with_force(work, name, side)
    return given.as_changed(name, [now_fights(name, side)])


def now_fights(name: str, side: str) -> str:
    return f"{name} now fights as {side}. The × beside the title takes that back."


def with_force(work: Work, name: str, side: str) -> Work:
    """It takes the place of any that the side was given before. Raises if the battle refuses it."""
    earlier = {each for each, text in work.files if _is_a_gift(work, each, text, side)}
    rest = evolve(
        work,
        files=tuple(each for each in work.files if each[0] not in earlier),
        house_rules=tuple(each for each in work.house_rules if each not in earlier),
    )
    gift = rest.unused_name(f"{name[: -len(SUFFIX)]}_as_{file_stem(side, 'side')}{SUFFIX}")
    given = evolve(rest, house_rules=(*rest.house_rules, gift))
    given = given.with_texts({gift: gift_of(posixpath.basename(name), side)})
    if given.game.errors:
        raise SkirmishError(*given.game.errors)
    return given


def _is_a_gift(work: Work, name: str, text: str, side: str) -> bool:
    """Only a file that is just as it was written may be thrown away."""
    forces = map(posixpath.basename, work.texts)
    return name != work.main and any(text == gift_of(each, side) for each in forces)
