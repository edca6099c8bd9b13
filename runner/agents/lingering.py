"""Noticing that an agent has handed in its report, and only fails to exit."""

import time
from pathlib import Path

from runner.agents import agent_of
from runner.agents.protocol import Call


class Lingering:
    """An agent that still writes may yet change its report. So it is read only after a silence, and once for each."""

    def __init__(self, call: Call) -> None:
        self._call, self._agent = call, agent_of(call.settings)
        self._last_written: list[int] | None = None
        self._read_at: float | None = None

    def is_seen(self) -> bool:
        call = self._call
        written = [_written_at(path) for path in (call.output, call.errors, call.report)]
        if written != self._last_written:
            self._last_written, self._read_at = written, time.monotonic() + self._agent.seconds_to_exit
        if self._read_at is None or time.monotonic() < self._read_at:
            return False
        self._read_at = None
        return self._agent.answer(call).has_report


def _written_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
