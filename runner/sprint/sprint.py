"""One sprint of one repository: its journal, its workspace, and the settings of its base."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from compiler.compilation import Compilation, compile_files
from grammar import yaml_input
from grammar.errors import BacklogError, RefusedError, did_you_mean
from grammar.settings import Settings
from runner.git import Git
from runner.sprint.events import Event
from runner.sprint.journal import Journal
from runner.sprint.state import State
from runner.sprint.workspace import Workspace
from runner.store import store_folder, store_path
from writer.posix import lock_folder


class Sprint:
    def __init__(self, git: Git, name: str) -> None:
        self.git, self.name = git, name
        self.folder = store_path(git, "sprints", name)
        self.journal = Journal(self.folder)
        self.workspace = Workspace(git, name)
        self.progress: Callable[[str], None] = lambda step: None
        self.warn: Callable[[str], None] = lambda warning: None
        self.on_event: Callable[[Event], None] = lambda event: None

    @property
    def state(self) -> State:
        return self.journal.state

    def record(self, event: Event) -> None:
        self.journal.append(event)
        self.on_event(event)

    @cached_property
    def settings(self) -> Settings:
        """Read from the base, so that no agent can weaken its own checks."""
        start = self.state.start
        return yaml_input.load(
            Settings, self.git.file_at(start.base, start.settings_file) or b"", start.settings_file
        ).value

    @property
    def records(self) -> str:
        """The folder of the repository that the sprint's documents are committed to."""
        return f"{self.settings.records.rstrip('/')}/{self.name}"

    @property
    def protected(self) -> list[str]:
        """What no task may change."""
        start = self.state.start
        return [*start.backlog_files, start.settings_file, self.records, *filter(None, [self.settings.prompts])]

    @property
    def litter(self) -> tuple[str, ...]:
        return self.state.prepared.litter if self.state.prepared else ()

    @property
    def document_file(self) -> Path:
        return self.folder / "sprint.md"

    @property
    def plan_file(self) -> Path:
        return self.folder / "plan.yaml"

    def backlog_at(self, revision: str) -> Compilation:
        files = {}
        for path in self.state.start.backlog_files:
            if (data := self.git.file_at(revision, path)) is None:
                raise RefusedError(
                    f"the backlog {path} is gone from {self.state.start.target}",
                    hint="restore it, commit, and run again",
                )
            files[path] = data
        return compile_files(files, self.settings)


def sprint_names(git: Git) -> list[str]:
    """The one that was last written to comes last."""
    journals = [path for path in store_path(git, "sprints").glob("*/journal.jsonl") if _has_a_record(path)]
    return [path.parent.name for path in sorted(journals, key=lambda path: path.stat().st_mtime_ns)]


def find_sprint(
    git: Git, name: str | None, wanted: Callable[[State], object] = lambda state: not state.is_over, only: bool = False
) -> Sprint:
    """The named sprint; else the latest that is `wanted`, or the latest of all.

    With `only`, two wanted are an error.
    """
    names = sprint_names(git)
    if name and name not in names:
        raise BacklogError(
            f"there is no sprint {name}", hint=did_you_mean(name, names, "see them with: backlogc sprint list")
        )
    if not names:
        raise RefusedError("there is no sprint here", hint="start one with: backlogc run NAME")
    sprints = [Sprint(git, each) for each in ([name] if name else names)]
    fitting = [sprint for sprint in sprints if wanted(sprint.state)]
    if only and len(fitting) > 1:
        raise RefusedError(
            f"which sprint: {' or '.join(each.name for each in fitting)}?", hint=f"add --sprint {fitting[-1].name}"
        )
    return (fitting or sprints)[-1]


@contextmanager
def conducting(git: Git) -> Iterator[None]:
    """Only one command at a time may move a repository's sprints on, and none from inside a dispatch."""
    refuse_inside_dispatch()
    with ExitStack() as stack:
        try:
            stack.enter_context(lock_folder(store_folder(git, "sprints"), wait=False))
        except BlockingIOError:
            raise RefusedError(
                "another backlogc is running a sprint in this repository", hint="wait for it; see: backlogc sprint show"
            ) from None
        yield


def refuse_inside_dispatch() -> None:
    if "BACKLOGC_DISPATCH" in os.environ:
        raise RefusedError(
            "this is a person's decision, and cannot be made from inside a dispatch",
            hint="return a blocker in the report",
        )


def person(git: Git) -> str:
    return git.attempt("config", "user.name").stdout.decode(errors="replace").strip() or os.environ.get(
        "USER", "unnamed"
    )


def _has_a_record(journal: Path) -> bool:
    with journal.open("rb") as file:
        return file.readline().endswith(b"\n")
