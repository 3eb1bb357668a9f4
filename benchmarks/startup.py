"""How long `skirmish check` takes, against importing its libraries, in one run.

python benchmarks/startup.py
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from statistics import median

ROUNDS = 15
CHECK = ["-m", "skirmishlang", "check", "old_wall"]
IMPORTS = ["-c", "import lark, attrs, rich.console"]
# The libraries were compiled when they were installed, so a checkout must keep its bytecode too.
USUAL = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def seconds(arguments: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, env=USUAL)
    return time.perf_counter() - start


if __name__ == "__main__":
    seconds(CHECK)  # the first run builds the grammar's tables
    pairs = [(seconds(CHECK), seconds(IMPORTS)) for _ in range(ROUNDS)]
    check, imports = map(median, zip(*pairs, strict=True))
    print(
        f"check takes {check / imports:.2f} times as long ({check:.3f} s against {imports:.3f} s)"
    )
