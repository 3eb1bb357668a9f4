"""What one player's copy of a game by post holds besides the battle. It is in the log's header."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from skirmishlang.formats.stored_values import exactly


@frozen
class Posted:
    """A letter that has been sent or taken. Its events are in the log."""

    sender: str
    to: str | None
    standing: tuple[str, ...]
    events: int  # how many the log holds, up to its end
    seal: str


@frozen
class Correspondence:
    game: str
    salt: str
    side: str  # whose copy this is
    standing: tuple[str, ...] = ()  # These go out with the next letter.
    letters: tuple[Posted, ...] = ()

    @property
    def events(self) -> int:
        """How many are in letters, and so cannot be taken back."""
        return self.letters[-1].events if self.letters else 0

    @property
    def holder(self) -> str | None:
        """Who writes the next letter. Nobody does once the last has been written."""
        return self.letters[-1].to if self.letters else self.side

    @property
    def seal(self) -> str:
        return self.letters[-1].seal if self.letters else self.game


def store_post(post: Correspondence) -> dict[str, Any]:
    letters = [[it.sender, it.to, it.standing, it.events, it.seal] for it in post.letters]
    return {
        "game": post.game,
        "salt": post.salt,
        "side": post.side,
        "standing": post.standing,
        "letters": letters,
    }


def post_from(data: Any) -> Correspondence:
    letters = tuple(
        Posted(
            exactly(str, sender),
            None if to is None else exactly(str, to),
            texts_from(standing),
            exactly(int, events),
            exactly(str, seal),
        )
        for sender, to, standing, events, seal in exactly(list, data["letters"])
    )
    game, salt, side = (exactly(str, data[key]) for key in ("game", "salt", "side"))
    return Correspondence(game, salt, side, texts_from(data["standing"]), letters)


def texts_from(data: Any) -> tuple[str, ...]:
    return tuple(exactly(str, each) for each in exactly(list, data))
