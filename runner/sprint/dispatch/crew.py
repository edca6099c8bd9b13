"""Agents that run at once. Each is watched by a process of its own, which adopts and ends that agent's tree alone."""

import pickle
import select
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

from grammar.errors import BacklogError
from runner.agents.protocol import Call
from runner.sprint.dispatch import watcher
from runner.system.process_trees import end_leftovers
from runner.system.processes import Exit
from writer import disk

# With this process's own path, on which no module of the user's stands before ours.
_START_WATCHER = f"import sys; sys.path[:] = sys.argv[1:]; from {watcher.__name__} import main; main()"
_Watcher = subprocess.Popen[bytes]


class Crew:
    """`size` is how many dispatches may be open. It knows only those agents that this run has started."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._busy: dict[str, _Watcher] = {}
        self._free: list[_Watcher] = []  # Used again, since Python is slow to start.

    def __contains__(self, dispatch: str) -> bool:
        return dispatch in self._busy

    def is_at_work(self, dispatch: str) -> bool:
        return dispatch in self and not _has_news([self._busy[dispatch]], seconds=0)

    def start(self, call: Call, committer: str, variables: Mapping[str, str]) -> None:
        process = self._busy[call.id] = self._free.pop() if self._free else _new_watcher()
        assert process.stdin
        disk.save({_pid_file(call): b"%d\n" % process.pid})
        with suppress(BrokenPipeError):  # `take` tells of a watcher that is gone.
            process.stdin.write(pickle.dumps((call, committer, variables)))
            process.stdin.flush()

    def wait(self) -> None:
        """Until an agent has ended."""
        _has_news(self._busy.values(), seconds=None)

    def take(self, call: Call) -> Exit | None:
        """How its agent ended, once it has. `None` if the watcher itself was ended."""
        process = self._busy[call.id]
        assert process.stdout
        line = process.stdout.readline()
        del self._busy[call.id]
        if line:
            self._free.append(process)
            return watcher.exit_in(line)
        errors = process.communicate()[1]
        end_strays(call)
        if process.returncode > 0 and errors:
            cause = errors.decode(errors="replace").strip().splitlines()[-1]
            raise BacklogError(f"the job of {call.id} failed: {cause}", hint="mend that, then run the command again")
        return None

    def interrupt(self) -> None:
        for process in self._busy.values():
            process.terminate()

    def dismiss(self) -> None:
        """Those that have no agent."""
        while self._free:
            (process := self._free.pop()).kill()
            process.communicate()


def _has_news(watchers: Iterable[_Watcher], seconds: float | None) -> bool:
    return bool(select.select([each.stdout for each in watchers if each.stdout], [], [], seconds)[0])


def _new_watcher() -> _Watcher:
    command = [sys.executable, f"-Xutf8={sys.flags.utf8_mode}", "-c", _START_WATCHER, *sys.path]
    return subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)


def end_strays(call: Call) -> bool:
    """End the agent and its watcher, if a killed run has left them. True if the agent was still running."""
    was_running = end_leftovers(call.pid_file)
    end_leftovers(_pid_file(call))
    return was_running


def _pid_file(call: Call) -> Path:
    return call.folder / "watcher.pid"
