import os
import subprocess
import sys

import pytest

from skirmishlang.shipped_files import GRAMMAR
from skirmishlang.syntax import tables


def test_the_grammar_has_no_conflicts():
    strictly = tables.build(GRAMMAR.read_text("utf-8"), strict=True)  # Lark raises on a conflict
    assert strictly["productions"] == tables.tables().productions


@pytest.mark.parametrize("store", ["damaged", "a file"])
def test_a_bad_store_of_tables_is_only_slower(store, tmp_path, monkeypatch):
    monkeypatch.setenv("SKIRMISH_CACHE", str(tmp_path / "cache"))
    if store == "damaged":
        (tmp_path / "cache").mkdir(mode=0o700)
        tables.store_for(GRAMMAR.read_text("utf-8")).write_text('{"half": [')
    else:
        (tmp_path / "cache").touch()
    command = [sys.executable, "-m", "skirmishlang", "check", "old_wall"]
    done = subprocess.run(command, env=os.environ, capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("old_wall: no mistakes\n", "")
