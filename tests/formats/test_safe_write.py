"""What cannot be made again is replaced only by another of its sort."""

import gzip
from pathlib import Path

import pytest

from skirmishlang.diagnostics import SkirmishError
from skirmishlang.formats.safe_write import write_whole

TESTS = Path(__file__).parents[1]
RELEASED = TESTS / "release" / "fixtures" / "0.1.0"
LEDGER = (TESTS / "campaign" / "version_1.ledger").read_bytes()
SAVE, LOG = (
    gzip.decompress(min((RELEASED / each).iterdir()).read_bytes()) for each in ("saves", "logs")
)
PAGE, RULES = b"<!doctype html>", b'house rules "Club"'
SORTS = {"ledger": LEDGER, "save": SAVE, "log": LOG, "html": PAGE, "skirm": RULES}


@pytest.mark.parametrize("new", SORTS)
@pytest.mark.parametrize("old", SORTS)
def test_what_may_be_written_over(tmp_path, old, new):
    path = tmp_path / f"a.{old}"
    path.write_bytes(SORTS[old])
    if old in ("log", "html", new):
        write_whole(path, SORTS[new] + b"\n")
        assert path.read_bytes() == SORTS[new] + b"\n"
    else:
        with pytest.raises(SkirmishError, match="would be lost"):
            write_whole(path, SORTS[new])
        assert (path.read_bytes(), [*tmp_path.iterdir()]) == (SORTS[old], [path])
