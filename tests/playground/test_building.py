"""With a stand-in for npm. test_browser.py builds the real site."""

import io
import os
import sys
import tarfile
from hashlib import sha256
from pathlib import Path

import pytest

from skirmishlang.diagnostics import SkirmishError
from skirmishlang.playground.site import npm
from skirmishlang.playground.site.folder import write_folder
from skirmishlang.playground.site.pins import Package

SITE = {"index.html": b"new", "page/main.js": b"new"}


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


@pytest.fixture
def fake_npm(tmp_path, monkeypatch):
    """Makes `npm` do what some lines of Python do. Until then there is none."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(npm, "cache_folder", lambda: tmp_path / "cache")

    def install(code):
        (tmp_path / "bin/npm").write_text(f"#!{sys.executable}\nimport sys\n{code}\n")
        (tmp_path / "bin/npm").chmod(0o755)

    return install


def package_and_tarball():
    buffer, entry = io.BytesIO(), tarfile.TarInfo("package/index.js")
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        entry.size = 2
        archive.addfile(entry, io.BytesIO(b"ok"))
    return Package("@a/b", "1.0.0", sha256(buffer.getvalue()).hexdigest()), buffer.getvalue()


def test_without_npm_it_says_so_and_writes_nothing(skirmish, fake_npm):
    assert "needs `npm`" in skirmish("playground", "site", status=1).output
    assert not Path("site").exists()


def test_it_passes_on_why_npm_failed(skirmish, fake_npm):
    fake_npm("sys.exit('npm error code ENOTFOUND\\nnpm error network is down')")
    (told,) = skirmish("playground", "site", "--json", status=1).json["diagnostics"]
    assert told["message"] == "npm could not get Pyodide and CodeMirror: network is down"


def test_a_package_is_checked_kept_and_fetched_again_if_the_cache_is_damaged(fake_npm, tmp_path):
    package, tarball = package_and_tarball()
    honest = (
        "assert '--ignore-scripts' in sys.argv and '@a/b@1.0.0' in sys.argv\n"
        f"open('a-b-1.0.0.tgz', 'wb').write({tarball!r})"
    )
    fake_npm(honest)
    assert npm.fetch([package]) == {package: {"index.js": b"ok"}}
    fake_npm(honest + "; open('a-b-1.0.0.tgz', 'ab').write(b'more')")
    assert npm.fetch([package]) == {package: {"index.js": b"ok"}}
    (tmp_path / "cache/a-b-1.0.0.tgz").write_bytes(b"damaged")
    with pytest.raises(SkirmishError, match="not the package that we checked"):
        npm.fetch([package])


def test_an_earlier_site_is_replaced(tmp_path):
    (tmp_path / "site").mkdir()
    write_folder(tmp_path / "site", {"index.html": b"old", "gone.js": b"old"})
    write_folder(tmp_path / "site", SITE)
    assert contents(tmp_path / "site").keys() - {"playground.json"} == SITE.keys()
    assert os.listdir(tmp_path) == ["site"]


@pytest.mark.parametrize("name", ["notes.txt", "page/.hidden", "index.html", "playground.json"])
def test_nobodys_file_is_lost(tmp_path, name):
    write_folder(tmp_path / "site", SITE)
    (tmp_path / "site" / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(SkirmishError, match="would be lost"):
        write_folder(tmp_path / "site", SITE)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_a_failure_leaves_the_earlier_site(tmp_path, monkeypatch, step):
    write_folder(tmp_path / "site", {"index.html": b"old"})
    before, real, calls = contents(tmp_path), getattr(Path, step), []

    def fails_the_second_time(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise OSError(28, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(Path, step, fails_the_second_time)
    with pytest.raises(SkirmishError, match="no space left"):
        write_folder(tmp_path / "site", SITE)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("folder", "reason"), [(".", "you are in"), ("a/b", "no folder a"), ("file", "not a folder")]
)
def test_a_bad_place_is_refused_before_anything_is_fetched(skirmish, fake_npm, folder, reason):
    Path("file").touch()
    assert reason in skirmish("playground", folder, status=1).output
