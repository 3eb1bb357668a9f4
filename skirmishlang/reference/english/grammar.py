"""Makes verbs of a writer's names, as far as their spelling shows what part of speech they are."""

from __future__ import annotations

import re

from skirmishlang.reference.english.terms import unmarked

_OPPOSITES = {"is": "is not", "has": "does not have", "can": "cannot", "may": "may not"}
_OPPOSITES |= {"must": "need not", "was": "was not", "are": "are not"}
_FOR_SEVERAL = {"is": "are", "has": "have", "does": "do", "was": "were"}
_PREPOSITIONS = "in|on|at|near|under|out|off|within|behind|of|to|by|for|from|with|against|next"
_DESCRIBES = re.compile(
    rf"({_PREPOSITIONS})( .+)?|(\w+ )?\w+(ed|en|ing)( ({_PREPOSITIONS}|down|up))?"
)
_DEEDS = re.compile(
    "(acted|arrived|attacked|charged|escaped|fired|fled|fought|moved|rallied|shot|tried)( .+)?"
)
_TAKES_AN_OBJECT = re.compile(rf"(can|may|must) \w+|(.+ )?({_PREPOSITIONS})|\w+[^su]s")


def sounds_plural(words: str) -> bool:
    return words.endswith("s") and not words.endswith(("ss", "us", "is"))


def _stem(verb: str) -> str:
    if re.search("..ies$", verb):
        return verb[:-3] + "y"
    return re.sub("(?<=ss|sh|ch)es$|(?<=[xo])es$|s$", "", verb)


def predicate(name: str, shown: str, holds: bool, is_a_state: bool = False) -> str:
    """`is pinned` for `pinned`, `has not moved` for `moved`. `shown` is the name as a term."""
    name, no = name.lower(), "" if holds else "not "
    verb, _, rest = name.partition(" ")
    if verb in _OPPOSITES and rest:
        if (verb == "has" and _DESCRIBES.fullmatch(rest)) or rest in ("lost", "shot", "fought"):
            return f"{verb} {no}{_respelt(shown, rest)}"
        return f"{verb if holds else _OPPOSITES[verb]} {_respelt(shown, rest)}"
    if _DEEDS.fullmatch(name):
        return f"has {no}{shown}"
    if sounds_plural(verb):
        return shown if holds else f"does not {_respelt(shown, f'{_stem(verb)} {rest}'.strip())}"
    return f"is {no}{'marked ' * (is_a_state and not _DESCRIBES.fullmatch(name))}{shown}"


def _respelt(shown: str, words: str) -> str:
    """Other words under the same marks."""
    before, _, after = shown.rpartition(unmarked(shown))
    return before + words + after


def takes_an_object(name: str) -> bool:
    """As `may shoot` and `stayed by` do."""
    return bool(_TAKES_AN_OBJECT.fullmatch(name.lower()))


def for_several(words: str) -> str:
    """`are not pinned` for `is not pinned`."""
    found = re.match("(\x01[^\x02]*\x02)?([a-z]+)", words)
    if not found:
        return words
    verb = _FOR_SEVERAL.get(found[2]) or (_stem(found[2]) if sounds_plural(found[2]) else found[2])
    return (found[1] or "") + verb + words[found.end() :]


def possessive(words: str) -> str:
    return f"{words}’" if sounds_plural(unmarked(words)) else f"{words}’s"
