"""Timing whole processes."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def once(command: Sequence[str], folder: Path, statuses: Sequence[int] = (0,)) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise SystemExit(f"{' '.join(command)} exited with status {process.returncode}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024)


def fastest(commands: Sequence[Sequence[str]], folder: Path, rounds: int) -> list[Cost]:
    """The best run of each command. They take turns, so that a busy moment slows them all alike."""
    runs = [[once(command, folder) for command in commands] for _ in range(rounds)]
    return [min(costs) for costs in zip(*runs, strict=True)]
