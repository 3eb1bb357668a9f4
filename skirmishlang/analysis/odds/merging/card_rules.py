"""The closures that draw cards face down, and that turn them up where the rules look at them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from skirmishlang.analysis.odds.merging.cards import SET_ASIDE, Drawn, FaceDown
from skirmishlang.analysis.odds.merging.effects import (
    CARDS,
    LUCK,
    NOT_FOR_TRYING,
    READS,
    assigned,
    free_in,
    holds,
    locals_in,
)
from skirmishlang.analysis.odds.merging.junctures import FAILED
from skirmishlang.analysis.odds.merging.stand_ins import altered, applying, on_names, passed_through
from skirmishlang.categories import Category
from skirmishlang.engine.events import Changed
from skirmishlang.interpreter import expressions, statements
from skirmishlang.interpreter.closures import Frame, Run
from skirmishlang.program import code
from skirmishlang.program import types as t
from skirmishlang.program.code import Trait

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.merging.compiler import MergingCompiler

_LARGEST_PACK: Final = 120


def _has_cards(node: code.Expression | None) -> bool:
    return node is not None and holds(node.type, t.CARD)


class CardRules:
    """A face-down card may be in a frame or a list. It never comes to a field or a player."""

    def __init__(self, compiler: MergingCompiler) -> None:
        self._compiler, self._host, self._dealer = compiler, compiler.host, compiler.merger.dealer

    def _is_a_pack(self, field: code.Field) -> bool:
        is_watched = self._host.watcher_of(field) or field.expires or field.general
        return field.category == Category.DECK and not is_watched

    def simpler(self, node: code.Expression) -> code.Expression | None:
        """Counting a pack need not turn up what has been drawn from it."""
        if not (isinstance(node, code.Apply) and Trait.COUNTS in node.builtin.traits):
            return None
        (pack,) = node.arguments
        if not (isinstance(pack, code.Read) and self._is_a_pack(pack.field)) or pack.field.secret:
            return None
        if self._host.hides and pack.field.owner == "model":
            return None
        slot, state, dealer = pack.field.slot, self._host.state, self._dealer
        _, simple = self._with_its_owner(pack)
        count = self._compiler.plainly(altered(node, arguments=(simple,)))

        def left(owner: Any = None) -> Any:
            drawn = dealer.count_drawn((owner, slot))
            return len((owner or state).fields[slot]) - drawn if drawn else count([owner])

        return applying(left, node, *filter(None, [pack.owner]))

    def expression(self, node: code.Expression) -> Run | None:
        """The closure of an expression, if it needs one of its own for the cards' sake."""
        if isinstance(node, code.Ask):
            return self._ask(node)
        if not self._compiler.effects.of(node) & CARDS:
            return None
        if isinstance(node, code.Draw) and self._is_a_pack(node.field):
            return self._draw(node)
        if isinstance(node, code.Read) and self._is_a_pack(node.field):
            return self._read(node)
        if self._is_a_question(node):
            return self._question(node)
        if isinstance(node, code.Apply) and (run := self._about_a_fresh_card(node)):
            return run
        if isinstance(node, code.Apply) and Trait.FACE_DOWN not in node.builtin.traits:
            return self._application(node)
        is_action = isinstance(node, code.Invoke) and node.routine.category == Category.ACTION
        if isinstance(node, code.Allowed) or (isinstance(node, code.Invoke) and is_action):
            return self._face_up(node, arguments=tuple(map(self._seen, node.arguments)))
        if isinstance(node, code.Text):
            parts = [each if isinstance(each, str) else self._seen(each) for each in node.parts]
            return self._face_up(node, parts=tuple(parts))
        return None

    def statement(self, line: code.Code) -> Run | None:
        compiler, turned_up = self._compiler, self._dealer.turned_up
        if isinstance(line, code.Write) and self._is_a_pack(line.field):
            return self._write(line)
        if isinstance(line, code.Write) and _has_cards(line.value):
            return statements.closure(compiler, altered(line, value=self._seen(line.value)))
        if isinstance(line, code.Lookup):
            look_up, keys = statements.closure(compiler, line), 2 if line.columns else 1

            def by_real_cards(frame: Frame) -> Any:
                frame[:keys] = map(turned_up, frame[:keys])
                return look_up(frame)

            return by_real_cards
        return None

    def set_aside(self, run: Run) -> Run:
        """A rule that has nothing to do with cards need not be followed anew for each deal."""
        dealer, situations = self._dealer, self._compiler.merger.situations

        def without_cards(frame: Frame) -> Any:
            if (drawn := dealer.drawn) == Drawn():
                return run(frame)
            situations.set_drawn(SET_ASIDE)
            try:
                return run(frame)
            finally:
                situations.set_drawn(drawn)

        return without_cards

    def _seen(self, node: code.Expression) -> code.Expression:
        return passed_through(node, self._dealer.turned_up) if _has_cards(node) else node

    def _face_up(self, node: Any, **parts: Any) -> Run:
        return self._compiler.plainly(altered(node, **parts))

    def _application(self, node: code.Apply) -> Run | None:
        if not any(map(_has_cards, node.arguments)):
            return None
        simple = on_names(node)
        if not self._is_a_question(simple):
            return self._face_up(node, arguments=tuple(map(self._seen, node.arguments)))
        run = self._question(simple)
        arguments = [self._compiler.expression(each) for each in node.arguments]
        return lambda frame: run([each(frame) for each in arguments])

    def _about_a_fresh_card(self, node: code.Apply) -> Run | None:
        """`(draw from pack).rank > 10` is one question, as it would be if the card had a name."""
        slot, fresh = 1 + max([0, *locals_in(node)]), list[code.Expression]()

        def named(part: code.Expression) -> code.Expression:
            if part.type == t.CARD and self._compiler.effects.of(part) & LUCK:
                fresh.append(part)
                return code.Local(part.span, part.type, slot)
            if isinstance(part, code.Apply):
                return altered(part, arguments=tuple(map(named, part.arguments)))
            return part

        question = named(node)
        if len(fresh) != 1 or assigned(node) or not self._is_a_question(question):
            return None
        card, answer = self._compiler.expression(fresh[0]), self._question(question)

        def about_it(frame: Frame) -> Any:
            drawn = card(frame)
            return answer([*(frame + [None] * slot)[:slot], drawn])

        return about_it

    def _is_a_question(self, node: code.Expression) -> bool:
        """Whether it turns on one or two cards, and on nothing that can change."""
        if self._compiler.effects.of(node) & (NOT_FOR_TRYING & ~CARDS | READS) or _has_cards(node):
            return False
        cards = [each for each in free_in(node).values() if _has_cards(each)]
        most = 2 if node.type == t.TRUTH else 1
        return 0 < len(cards) <= most and all(each.type == t.CARD for each in cards)

    def _question(self, node: code.Expression) -> Run:
        compiler, dealer, names = self._compiler, self._dealer, free_in(node)
        run = compiler.plainly(node)
        slots = [slot for slot, each in names.items() if _has_cards(each)]

        def answer(frame: Frame) -> Any:
            down = list(dict.fromkeys(frame[n] for n in slots if type(frame[n]) is FaceDown))
            if not down:
                return run(frame)

            def with_cards(cards: Any) -> Frame:
                real = frame.copy()
                for slot in slots:
                    real[slot] = (
                        cards[down.index(frame[slot])] if frame[slot] in down else frame[slot]
                    )
                return real

            def tried(*cards: Any) -> Any:
                steps = compiler.host.meter.steps
                found = compiler.junctures.tried(run, with_cards(cards))
                compiler.host.meter.steps = steps
                return found

            given = with_cards([(None, number) for number in range(len(down))])
            found = dealer.look((node, *[given[slot] for slot in names]), down, tried)
            return run(with_cards(dealer.turned_up(tuple(down)))) if found is FAILED else found

        return answer

    def _ask(self, node: code.Ask) -> Run:
        compiler, turned_up = self._compiler, self._dealer.turned_up
        side, slots = compiler.expression(node.side), list(compiler.liveness.seen_at(node))
        options_of = expressions.present(compiler, self._seen(node.options))

        def options(frame: Frame) -> Any:
            found = options_of(frame)
            for slot in slots:
                frame[slot] = turned_up(frame[slot])
            return found

        return self._host.asking(node, side, options)

    def _with_its_owner(self, node: Any) -> tuple[Run, Any]:
        """What gives the owner, and the same node with the owner in a frame's only slot."""
        owner = node.owner and code.Local(node.owner.span, node.owner.type, 0)
        return expressions.holder(self._compiler, node.owner), altered(node, owner=owner)

    def _settled(self, slot: int) -> Callable[[Any, Any], None]:
        def settle(piece: Any, left: tuple[Any, ...] | None) -> None:
            if left is not None:
                self._dealer.close((piece, slot))
                self._host.emit(Changed(piece, slot, left))

        return settle

    def _draw(self, node: code.Draw) -> Run:
        host, dealer, merger, slot = (
            self._host,
            self._dealer,
            self._compiler.merger,
            node.field.slot,
        )
        owner, simple = self._with_its_owner(node)
        plain, settle = self._compiler.plainly(simple), self._settled(slot)
        stays_down = node.type == t.CARD

        def draw(frame: Frame) -> Any:
            piece = owner(frame)
            deck, cards = (piece, slot), (piece or host.state).fields[slot]
            if cards and dealer.count_drawn(deck) == len(cards):
                settle(piece, cards := ())
            if not merger.has_the_dice():
                settle(piece, dealer.left_in(deck))
                return plain([piece])
            if not cards and (cards := host.starting(piece, node.field)):
                host.emit(Changed(piece, slot, cards))
            if not cards or len(cards) > _LARGEST_PACK:
                return plain([piece])
            card = dealer.draw(deck, cards)
            return card if stays_down else dealer.turned_up(card)

        return draw

    def _read(self, node: code.Read) -> Run:
        slot, (owner, simple) = node.field.slot, self._with_its_owner(node)
        plain, settle = self._compiler.plainly(simple), self._settled(slot)

        def read(frame: Frame) -> Any:
            piece = owner(frame)
            settle(piece, self._dealer.left_in((piece, slot)))
            return plain([piece])

        return read

    def _write(self, line: code.Write) -> Run:
        owner, simple = self._with_its_owner(line)
        value = self._compiler.expression(self._seen(line.value))
        simple = altered(simple, value=code.Local(line.value.span, line.value.type, 1))
        plain = statements.closure(self._compiler, simple)

        def write(frame: Frame) -> None:
            piece, cards = owner(frame), value(frame)
            if self._dealer.close((piece, line.field.slot)):
                self._host.note_change()
            plain([piece, cards])

        return write
