"""Quotes words so that they can be pasted into the user's shell."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_quoted_for_windows if os.name == "nt" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """A name may be a stranger's, and must not start a command in either shell."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    # No way of escaping these works in both shells. Two apostrophes are an inch mark too.
    word = re.sub('["“”„]', "''", word)
    return '"' + re.sub("[$`%]", "?", word) + '"'
