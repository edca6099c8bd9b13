"""One sprint of one repository: its journal, its worktree, and the settings of its base."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from compiler.compilation import Compilation, compile_files
from grammar.errors import RefusedError
from grammar.execution.agent_settings import Budget
from grammar.settings import Settings
from grammar.yaml import loading
from runner.sprint.machine.events import Event
from runner.sprint.machine.state import State
from runner.sprint.session.journal import Journal
from runner.sprint.session.worktree import Worktree
from runner.system.git import Git
from runner.system.store import store_path


class Sprint:
    def __init__(self, git: Git, name: str) -> None:
        self.git, self.name = git, name
        self.folder = store_path(git, "sprints", name)
        self.journal = Journal(self.folder)
        self.worktree = Worktree(git, name)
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
        return settings_at(self.git, self.state.start.base, self.state.start.settings_file)

    @property
    def budget(self) -> Budget:
        return self.state.budget or self.settings.budget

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

    def dispatch_folder(self, dispatch: str) -> Path:
        return self.folder / "dispatches" / dispatch

    def target_tip(self) -> str:
        start = self.state.start
        if not (tip := self.git.commit_named(f"refs/heads/{start.target}")):
            hint = f"git branch {start.target} {start.base[:12]}"
            raise RefusedError(f"the target branch {start.target} is gone", hint=hint)
        return tip

    def backlog_at(self, revision: str) -> Compilation:
        start, files = self.state.start, {}
        for path in start.backlog_files:
            if (data := self.git.file_at(revision, path)) is None:
                hint = "restore it, commit, and run again"
                raise RefusedError(f"the backlog {path} is gone from {start.target}", hint=hint)
            files[path] = data
        return compile_files(files, self.settings)


def settings_at(git: Git, revision: str, name: str) -> Settings:
    return loading.load(Settings, git.file_at(revision, name) or b"", name).value
