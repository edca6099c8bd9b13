"""Agents that run at once. Each is watched by a process of its own, which adopts and ends that agent's tree alone."""

import pickle
import select
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from grammar.errors import BacklogError
from runner.agents.protocol import Call
from runner.sprint.dispatch import watcher
from runner.system.process_trees import end_leftovers
from runner.system.processes import Exit, noting_its_pid

# With this process's own path, on which no module of the user's stands before ours.
_START_WATCHER = f"import sys; sys.path[:] = sys.argv[1:]; from {watcher.__name__} import main; main()"


class Crew:
    """`size` is how many dispatches may be open. It knows only those agents that this run has started."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._watchers: dict[str, subprocess.Popen[bytes]] = {}

    def __contains__(self, dispatch: str) -> bool:
        return dispatch in self._watchers

    def is_at_work(self, dispatch: str) -> bool:
        return dispatch in self and self._watchers[dispatch].poll() is None

    def start(self, call: Call, committer: str, variables: Mapping[str, str]) -> None:
        python = [sys.executable, f"-Xutf8={sys.flags.utf8_mode}", "-c", _START_WATCHER, *sys.path]
        command, pipe = noting_its_pid(python, _pid_file(call)), subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        self._watchers[call.id] = process
        assert process.stdin
        process.stdin.write(pickle.dumps((call, committer, variables)))
        process.stdin.flush()

    def wait(self) -> None:
        """Until an agent has ended."""
        by_stream = {each.stdout: each for each in self._watchers.values() if each.stdout}
        for stream in select.select(list(by_stream), [], [])[0]:
            by_stream[stream].wait()

    def interrupt(self) -> None:
        for process in self._watchers.values():
            process.terminate()

    def take(self, call: Call) -> Exit | None:
        """How its agent ended, once it has. `None` if the watcher itself was ended."""
        process = self._watchers.pop(call.id)
        output, errors = process.communicate()
        if not process.returncode:
            return watcher.exit_in(output)
        end_strays(call)
        if process.returncode > 0 and errors:
            cause = errors.decode(errors="replace").strip().splitlines()[-1]
            raise BacklogError(f"the job of {call.id} failed: {cause}", hint="mend that, then run the command again")
        return None


def end_strays(call: Call) -> bool:
    """End the agent and its watcher, if a killed run has left them. True if the agent was still running."""
    was_running = end_leftovers(call.pid_file)
    end_leftovers(_pid_file(call))
    return was_running


def _pid_file(call: Call) -> Path:
    return call.folder / "watcher.pid"
