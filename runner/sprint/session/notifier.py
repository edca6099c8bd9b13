"""Telling the user's `notify` command that a run waits, or has ended."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from grammar.errors import BacklogError
from runner.sprint.machine.state import Stage
from runner.sprint.session.sprint import Sprint
from runner.sprint.session.surroundings import PausedError
from runner.system.errands import run_errand

DEADLINE = 30


class Notifier:
    def __init__(self, sprint: Sprint, tell: Callable[[str], None]) -> None:
        self._sprint, self._tell = sprint, tell
        self._last_text = ""

    @contextmanager
    def of_the_stop(self) -> Iterator[None]:
        """Whoever presses Ctrl-C is there already, and is not told."""
        try:
            yield
        except BacklogError as error:
            # Further lines are a command's output, which is not for a chat.
            cause = error.message.partition("\n")[0]
            is_pause = isinstance(error, PausedError)
            self._send("pause" if is_pause else "error", f"{'is paused' if is_pause else 'has stopped'}: {cause}")
            raise
        self._send(self._sprint.state.waiting_for, _news(self._sprint))

    def _send(self, waiting_for: str | None, news: str) -> None:
        """A run that waits out an outage pauses again and again, and says so once."""
        sprint, text = self._sprint, f"Sprint {self._sprint.name} {news}"
        if text == self._last_text or not (command := sprint.settings.notify):
            return
        self._last_text = text
        message = json.dumps({"sprint": sprint.name, "waiting_for": waiting_for, "text": text}) + "\n"
        try:
            problem = run_errand(["sh", "-c", command], sprint.git.top, DEADLINE, message).problem
        except OSError as error:
            problem = str(error)
        if problem:
            self._tell(f"The `notify` command failed: {problem}")


def _news(sprint: Sprint) -> str:
    state = sprint.state
    if state.waiting_for == "blocker":
        return f"waits for an answer to {', '.join(state.open_blockers)}."
    if state.waiting_for == "agent":
        return "waits for a report."
    if state.waiting_for:
        return f"waits at Gate {state.waiting_for.removeprefix('G')}."
    if state.pull_request:
        return f"is in a pull request: {state.pull_request}"
    places = {Stage.MERGED: f" into {state.start.target}", Stage.FINISHED: f" on {sprint.worktree.branch}"}
    return f"is {state.stage.lower()}{places.get(state.stage, '')}."
