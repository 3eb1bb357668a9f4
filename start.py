#!/usr/bin/env python3
"""Runs skirmishlang from this folder, on a machine that has only Python.

    python3 start.py run old_wall        any `skirmish` command
    python3 start.py tests               the project's own tests
    python3 start.py tests -m slow       the rest: fuzzers, long play by bots, and pages
    python3 start.py compile             makes battles several times as fast, given a C compiler

The first time, it installs what is needed into .venv here, and nowhere else.
"""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = HERE / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"tests": "test", "lsp": "lsp", "roster": "xlsx"}
PIP = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
COMPILED = HOME / "compiled"
COMPILED_FROM = COMPILED / "compiled-from"
# The compiled build holds a copy of each of these.
SOURCES = ("skirmishlang", "grammar", "stdlib", "starters", "scenarios")


def install(extra: str) -> None:
    wanted = hashlib.sha256(str(HERE).encode() + (HERE / "pyproject.toml").read_bytes()).hexdigest()
    receipt = HOME / f"installed-{extra or 'plain'}"
    if PYTHON.exists() and receipt.exists() and receipt.read_text() == wanted:
        return
    print("Setting up. This is needed only once.", file=sys.stderr)
    try:
        if not any(PYTHON.parent.glob("pip*")):
            venv.create(HOME, with_pip=True)
        package = f".[{extra}]" if extra else "."
        subprocess.run([*PIP, "--editable", package], cwd=HERE, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(
            "Setting up failed. It needs the internet, and leave to write in this folder. "
            "On Debian or Ubuntu it also needs the package python3-venv."
        )
    receipt.write_text(wanted)


def fingerprint() -> str:
    digest = hashlib.sha256()
    for path in sorted(path for folder in SOURCES for path in (HERE / folder).rglob("*")):
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith("."):
            digest.update(os.fsencode(path.relative_to(HERE)) + b"\0" + path.read_bytes())
    return digest.hexdigest()


def has_a_c_compiler() -> bool:
    if os.name == "nt":  # Only the build knows where to look for Visual Studio.
        return True
    command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    return bool(shutil.which(command[0]))


def compile_core() -> None:
    needs = (
        "a C compiler: build-essential and python3-dev on Debian or Ubuntu, the Xcode command line "
        "tools on a Mac, or the Visual Studio Build Tools on Windows. Everything works without it."
    )
    if not has_a_c_compiler():
        sys.exit(f"Nothing was compiled, since that needs {needs}")
    install("")
    print("Compiling. This takes a few minutes.", file=sys.stderr)
    shutil.rmtree(COMPILED, ignore_errors=True)
    source = fingerprint()
    command = [*PIP, "--no-deps", "--target", str(COMPILED), "."]
    if subprocess.call(command, cwd=HERE, env=os.environ | {"HATCH_BUILD_HOOKS_ENABLE": "1"}):
        sys.exit(f"Compiling failed. It needs the internet, and {needs}")
    COMPILED_FROM.write_text(source)
    print("Compiled. From now on, start.py uses the faster build.", file=sys.stderr)


def environment() -> dict[str, str]:
    """That of a command, which leads to the compiled build if that is up to date."""
    if not COMPILED_FROM.exists():
        return dict(os.environ)
    if COMPILED_FROM.read_text() == fingerprint():
        return os.environ | {"PYTHONPATH": str(COMPILED)}
    print(
        "Files here have changed since they were compiled, so this runs in plain Python, which is "
        "slower. Run `python3 start.py compile` again.",
        file=sys.stderr,
    )
    return dict(os.environ)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is how an older one finds out
        sys.exit("skirmishlang needs Python 3.11 or later.")
    first = arguments[0] if arguments else ""
    if first == "compile":
        if arguments[1:]:
            sys.exit("`start.py compile` takes nothing more.")
        compile_core()
        return 0
    install(EXTRAS.get(first, ""))
    if first == "tests":
        pytest = [str(PYTHON), "-m", "pytest", "-q", "-rs", "-n", "auto", "--dist", "worksteal"]
        return subprocess.call([*pytest, "-m", "not slow", *arguments[1:]], cwd=HERE)
    skirmish = [str(PYTHON), "-P", "-m", "skirmishlang", *arguments]  # -P leaves out this folder.
    with subprocess.Popen(skirmish, env=environment()) as command:
        while True:
            try:
                return command.wait()
            except KeyboardInterrupt:
                continue  # the command gets Ctrl-C too, and may have something to say


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
