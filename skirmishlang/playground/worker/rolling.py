"""Dice and cards that people throw and draw themselves, beside a real table."""

from __future__ import annotations

from functools import partial

from skirmishlang.engine.display import show
from skirmishlang.live import luck
from skirmishlang.live.orders import give_luck
from skirmishlang.live.session.questions import CardWanted, DiceWanted
from skirmishlang.live.session.viewpoint import Viewpoint
from skirmishlang.live.terminal.screen import luck_wanted
from skirmishlang.playground.worker.asking import Asking, Button, Poster

_MOST_BUTTONS = 60


class Rolling(Asking):
    def __init__(self, viewpoint: Viewpoint, question: DiceWanted | CardWanted) -> None:
        self._viewpoint, self._session, self._question = viewpoint, viewpoint.session, question

    def poster(self) -> Poster:
        session, question = self._session, self._question
        wanted = luck_wanted(question, luck.needed(session), session.state)
        if isinstance(question, DiceWanted):
            faces = sorted(set(question.faces)) if len(question.faces) <= _MOST_BUTTONS else []
            entries = [Button(show(each), partial(session.throw, [each])) for each in faces]
            verb, how, typed = "Roll", "Press what each die shows.", "Or type them, as 6 1 4"
        else:
            cards = {show(each, session.state): each for each in question.cards}
            # What is missing from the deck would tell what is in a hand.
            is_listed = len(cards) <= _MOST_BUTTONS and not session.battle.hides
            entries = [Button(it, partial(session.draw, cards[it])) for it in cards if is_listed]
            verb, how, typed = "Draw", "Press the card that you drew.", "Or type it, as 7H"
        return Poster(
            prompt=session.veil(self._viewpoint.side).mask(wanted),
            how=f"{self._viewpoint.purpose()}. {how if entries else ''}".strip(),
            entries=entries,
            tools=[Button(f"{verb} for me", session.auto)],
            typed=typed if entries else typed.replace("Or type", "Type"),
        )

    def type(self, text: str) -> None:
        give_luck(self._session, text)

    def auto(self) -> None:
        self._session.auto()
