#!/usr/bin/env python3
"""Runs skirmishlang from this folder, on a machine that has only Python.

    python3 start.py run old_wall     any `skirmish` command
    python3 start.py tests            the project's own tests

The first time, it installs what is needed into .venv here, and nowhere else.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = HERE / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"tests": "test", "lsp": "lsp", "roster": "xlsx"}


def install(extra: str) -> None:
    wanted = hashlib.sha256(str(HERE).encode() + (HERE / "pyproject.toml").read_bytes()).hexdigest()
    receipt = HOME / f"installed-{extra or 'plain'}"
    if PYTHON.exists() and receipt.exists() and receipt.read_text() == wanted:
        return
    print("Setting up. This is needed only once.", file=sys.stderr)
    try:
        if not any(PYTHON.parent.glob("pip*")):
            venv.create(HOME, with_pip=True)
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        package = f".[{extra}]" if extra else "."
        subprocess.run([*pip, "--editable", package], cwd=HERE, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(
            "Setting up failed. It needs the internet, and leave to write in this folder. "
            "On Debian or Ubuntu it also needs the package python3-venv."
        )
    receipt.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is how an older one finds out
        sys.exit("skirmishlang needs Python 3.11 or later.")
    first = arguments[0] if arguments else ""
    install(EXTRAS.get(first, ""))
    if first == "tests":
        pytest = [str(PYTHON), "-m", "pytest", "-q", "-rs", "-n", "auto", "--dist", "loadfile"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=HERE)
    with subprocess.Popen([str(PYTHON), "-m", "skirmishlang", *arguments]) as command:
        while True:
            try:
                return command.wait()
            except KeyboardInterrupt:
                continue  # the command gets Ctrl-C too, and may have something to say


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
