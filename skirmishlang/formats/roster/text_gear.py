"""Gives the models of a list in text their gear and stats."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skirmishlang.categories import Category
from skirmishlang.formats.roster.army import ListedItem, ListedSquad, ListedStat, ListedUnit
from skirmishlang.formats.roster.brackets import PRICE
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import ONE_TO_A_UNIT, Quartermaster, Stock, with_wounds
from skirmishlang.formats.roster.text_lines import STATLINE, TextLine, split_items
from skirmishlang.formats.roster.text_phrases import HAVE, IN_WORDS, Phrases, number_of
from skirmishlang.formats.roster.vocabulary import Vocabulary, named

SOME_WITH = re.compile(
    rf"(?:of (?:which|whom) )?(?:(?P<count>\d{{1,9}}|{IN_WORDS})x?|(?P<half>half)|all|each)"
    rf"(?: of (?:them|which|whom)| models?| figures?| m[ae]n)? (?:{HAVE}|on )(?P<name>.+)",
    re.IGNORECASE,
)
COUNTED = re.compile(
    r"(?P<count>\d{1,9})(?: ?[xX×])? (?!handed|mm|cm|pdr|pounder)(?P<name>\D.*)"
    r"|(?P<item>.+) [xX×](?P<times>\d{1,9})"
)
REMARK = re.compile(
    r"(attached|leading|led by|leads|supporting)\b|reinforced$"
    r"|(notes?|categories|rules|abilities|profiles?|unit) ?:",
    re.IGNORECASE,
)
_SPELT = re.compile(rf"({IN_WORDS}) (.+)", re.IGNORECASE)
_WITHOUT = re.compile(r"(?:no|without) (?:an? )?(.+)", re.IGNORECASE)
_THE_REST = re.compile(r"(\d+|the rest) without", re.IGNORECASE)
_LONGEST_NAME = 60


class Outfitter:
    """Works for one unit. What it can make nothing of is added to `unused`."""

    def __init__(
        self, unit: ListedUnit, vocabulary: Vocabulary, stores: Quartermaster, unused: list[Excerpt]
    ) -> None:
        self._unit, self._vocabulary, self._stores = unit, vocabulary, stores
        self._phrases, self._unused = Phrases(vocabulary), unused

    def equip(
        self, models: list[ListedSquad], place: Excerpt, items: list[str], lines: list[TextLine]
    ) -> None:
        runs = [(place, items)]
        for top, line in ((each, part) for each in lines for part in each.walk()):
            text = re.sub(r"^\[([^\]]*)\]$", r"\1", line.place.text)
            if REMARK.match(text) or (len(text) > _LONGEST_NAME and "," not in text):
                self._unit.notes.append(text)
            elif line.stats:
                is_gears = line is not top and not (top.stats or top.place.text.endswith(":"))
                if is_gears and len(line.stats) < STATLINE:
                    self.leave(line.place)
                else:
                    self._give(models, line.stats, line.place.saying(text))
            else:
                is_labelled = line.count is None and line.tail and text.startswith(f"{line.name}:")
                is_labelled = is_labelled and not self._phrases.stat(
                    line.place, split_items(text)[0]
                )
                runs.append(
                    (line.place, split_items(text[len(line.name) + 1 :] if is_labelled else text))
                )
                self._unit.notes += [text] * bool(is_labelled)
        if models:
            stocks = [each for at, run in runs for each in self._stocks(at, run, models)]
            self._stores.share(models, stocks, self._unit.name)

    def leave(self, words: Excerpt) -> None:
        if not any(words.text in note for note in self._unit.notes[-1:]):
            self._unit.notes.append(words.text)
        self._unused.append(words)

    def _give(self, models: list[ListedSquad], stats: list[ListedStat], words: Excerpt) -> None:
        """A second whole line of stats is most often that of a weapon or a mount."""
        stats, is_left = with_wounds(stats), False
        for model in models:
            is_second = min(len(stats), len(model.stats)) >= STATLINE
            if is_second or {e.key for e in stats} & {e.key for e in model.stats}:
                is_left |= not set(map(str, stats)) <= set(map(str, model.stats))
            else:
                model.stats = [*model.stats, *stats]
        if is_left:
            self.leave(words)

    def _stocks(
        self, place: Excerpt, items: list[str], models: list[ListedSquad]
    ) -> Iterator[Stock]:
        """`9x Pistol` is nine in all, but `4 with Gun, 2x Knife` has eight knives."""
        bearers, party, size = None, None, len(models)
        for text in items:
            if found := SOME_WITH.fullmatch(text):
                bearers, party, text = self._bearers(found, place, size), object(), found["name"]
            if party and _THE_REST.fullmatch(text):
                continue
            if PRICE.search(text):
                self._unit.notes.append(text)
                text = re.sub(r" ?(\(\s*\)|\[[^\]]*\])|[ :–-]+$", "", PRICE.sub("", text))
            is_added = text.startswith("+")
            text = re.sub(r"^(?:with|w/|and|an?) ", "", text.lstrip("+ "), flags=re.IGNORECASE)
            if stat := self._phrases.stat(place, "+" * (is_added and text[:1].isdecimal()) + text):
                self._give(models[:bearers], [stat], place.saying(text))
                if bearers not in (None, size) and len(items) > 1:
                    self._stores.guessed(self._unit.name)
                continue
            spelt = _SPELT.fullmatch(text) if bearers or size == 1 else None
            if spelt and named(spelt[2], self._vocabulary.gear):
                text = f"{number_of(spelt[1])} {spelt[2]}"
            each_has = 1 if ONE_TO_A_UNIT.search(text) else size
            number = each_has if bearers is None else bearers
            if found := COUNTED.fullmatch(text):
                text = found["name"] or found["item"]
                number = int(found["count"] or found["times"]) * (1 if bearers is None else bearers)
            lacked = _WITHOUT.fullmatch(text)
            is_lacked = lacked and named(lacked[1], self._vocabulary.gear)
            is_wordless = not re.search(r"[^\W\d_]", text)
            if is_lacked or (is_wordless and re.search(r"\d", text)):
                self.leave(place.saying(text))
            elif len(text) > _LONGEST_NAME or is_wordless:
                self._unit.notes += filter(None, [text])
            else:
                category = Category.KEYWORD if re.search(r"\w\(\d+\)$", text) else Category.GEAR
                yield Stock(ListedItem(place.saying(text), category), number, party=party)

    def _bearers(self, found: re.Match[str], place: Excerpt, size: int) -> int:
        if found["half"]:
            if size % 2:
                self._stores.guessed(self._unit.name)
            return (size + 1) // 2
        wanted = number_of(found["count"]) if found["count"] else size
        if wanted > size:
            self.leave(place.saying(f"{wanted} of only {size}"))
        return min(wanted, size)
