"""Version numbers, as programs print them."""

import re
import subprocess
from pathlib import Path

from grammar.errors import BacklogError

_DEADLINE = 60


def version_of(program: str, folder: Path) -> str | None:
    """What the program says to `--version`; `None` if that holds no number."""
    asked = f"`{program} --version`"
    try:
        done = subprocess.run(
            [program, "--version"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_DEADLINE
        )
    except subprocess.TimeoutExpired:
        raise BacklogError(f"{asked} gave no answer in {_DEADLINE} seconds") from None
    except OSError as error:
        raise BacklogError(f"{asked} could not start: {(error.strerror or str(error)).lower()}") from None
    if done.returncode:
        last_line = (done.stderr or done.stdout).decode(errors="replace").strip().rpartition("\n")[2]
        raise BacklogError(f"{asked} exited {done.returncode}: {last_line}".removesuffix(": "))
    number = re.search(rb"\d+(\.\d+)+", done.stdout)
    return number[0].decode() if number else None


def is_older(version: str, other: str) -> bool:
    return _numbers(version) < _numbers(other)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]
