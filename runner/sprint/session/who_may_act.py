"""Who may move a sprint on: a person, with one command at a time."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from grammar.errors import RefusedError
from runner.system.git import Git
from runner.system.store import store_folder
from writer.disk import lock_folder


class BusyError(RefusedError):
    """Another command has the lock."""


@contextmanager
def conducting(git: Git) -> Iterator[None]:
    """Keeps every other command from moving this repository's sprints on."""
    with ExitStack() as stack:
        try:
            stack.enter_context(lock_folder(store_folder(git.main_top, "sprints"), wait=False))
        except BlockingIOError:
            problem = "another backlogc is running a sprint in this repository"
            raise BusyError(problem, hint="wait for it; see: backlogc sprint show") from None
        yield


def refuse_inside_dispatch() -> None:
    if "BACKLOGC_DISPATCH" in os.environ:
        problem = "this is a person's decision, and cannot be made from inside a dispatch"
        raise RefusedError(problem, hint="return a blocker in the report")


def person(git: Git, named: str | None = None) -> str:
    return named or git.ask("config", "user.name") or os.environ.get("USER", "unnamed")
