"""Timing whole processes."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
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


def typical(runs: Sequence[Callable[[], Cost]], rounds: int) -> list[Cost]:
    """The mean cost of each run. They take turns, so that a busy moment slows them all alike.

    The best or the median time would favour a short run, which can fit between two busy moments.
    """
    costs = [[run() for run in runs] for _ in range(rounds)]
    return [Cost(*map(fmean, zip(*each, strict=True))) for each in zip(*costs, strict=True)]
