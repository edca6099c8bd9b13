"""One sprint of one repository: its journal, its worktree, and the settings of its base."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from compiler.compilation import Compilation
from grammar.errors import BacklogError, RefusedError
from grammar.execution.agent_settings import Budget
from grammar.execution.reports import RefineOperation, TaskPlan
from grammar.patch import Patch, Policy
from grammar.settings import Settings
from grammar.yaml import loading
from runner.evidence.prepared import Checkouts
from runner.evidence.trees import Tree
from runner.sprint.machine.events import Event
from runner.sprint.machine.state import Dispatch, State
from runner.sprint.session.backlog_files import backlog_in
from runner.sprint.session.commit_style import CommitStyle
from runner.sprint.session.inbox import Inbox
from runner.sprint.session.journal import Journal
from runner.sprint.session.plan_checks import plan_problems
from runner.sprint.session.worktree import Worktree
from runner.system.git import Git
from runner.system.store import store_path
from writer.write import write

# These say what does the work and what it is done with, and not what it is judged by.
_SURROUNDINGS = ("agent", "stages", "setup", "setup_inputs", "copied", "notify", "jobs")


class Sprint:
    def __init__(self, git: Git, name: str) -> None:
        self.git, self.name = git, name
        self.folder = store_path(git, "sprints", name)
        self.journal = Journal(self.folder)
        self.inbox = Inbox(self.folder)
        self._worktrees: dict[int | None, Worktree] = {}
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
        """Read from the base, so that no agent can weaken its own checks. A person may mend the surroundings."""
        start = self.state.start
        settings = settings_at(self.git, start.base, start.settings_file)
        with suppress(BacklogError):
            tip = self.target_tip()
            # A fork's base has settings that the target may never have had.
            earlier = settings_at(self.git, self.git("merge-base", tip, start.base), start.settings_file)
            if self.git.file_at(tip, start.settings_file) is not None:
                now = dict(settings_at(self.git, tip, start.settings_file))
                mended = {name: now[name] for name in _SURROUNDINGS if now[name] != getattr(earlier, name)}
                return settings.model_copy(update=mended)
        return settings

    @property
    def worktree(self) -> Worktree:
        return self.worktree_for(None)

    def worktree_for(self, job: int | None) -> Worktree:
        if job not in self._worktrees:
            self._worktrees[job] = Worktree(self.git, self.name, self.journal.records[0].at, job)
        return self._worktrees[job]

    def worktree_of(self, dispatch: Dispatch) -> Worktree:
        return self.worktree_for(dispatch.queued.job)

    @property
    def checkouts(self) -> Checkouts:
        return Checkouts(self.worktree.git, self.settings, self.settings.deadline, self.progress, self.worktree.shelf)

    def remove_worktrees(self, with_branch: bool) -> None:
        for job in {None, *(each.queued.job for each in self.state.dispatches)}:
            self.worktree_for(job).remove()
        self.worktree.remove_refs(with_branch)

    def follow_head(self) -> None:
        """Put the branch at the commit that the journal has named."""
        if self.state.unsynced_from and self.worktree.tip == self.state.unsynced_from:
            self.worktree.reset(self.state.head, self.litter)

    @cached_property
    def commit_style(self) -> CommitStyle:
        return CommitStyle.at(self.git, self.state.start.base)

    def subject(self, words: str, kind: str) -> str:
        """Of a commit that is the sprint's own, and no task's."""
        return self.commit_style.subject(words, kind, ticket=self.state.stories[0].name)

    def ignores(self, name: str) -> bool:
        """Whether the user keeps this path out of git."""
        return self.git.main_worktree.ignores(name)

    @property
    def memory_files(self) -> tuple[str, str]:
        """Where remembered words are committed: among the records, or else beside the settings."""
        beside = posixpath.join(posixpath.dirname(self.state.start.settings_file), "REMEMBERED.md")
        return posixpath.join(self.settings.records, "remembered.md"), beside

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
        ours = [start.settings_file, self.records, *self.memory_files, *filter(None, [self.settings.prompts])]
        return [*start.backlog_paths, *start.other_plans, *ours]

    def problems_of(self, plan: TaskPlan) -> Iterator[str]:
        return plan_problems(plan, self.state.stories, self.state.amendments, self.protected)

    @property
    def litter(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for each in self.state.set_up.values() for path in each.litter))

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
        if not (tip := self.git.tip_of(start.target)):
            hint = f"git branch {start.target} {start.base[:12]}"
            raise RefusedError(f"the target branch {start.target} is gone", hint=hint)
        return tip

    def base_backlog(self) -> Compilation:
        """The backlog from which the sprint's stories were chosen."""
        return with_inherited(self.backlog_at(self.state.start.base), self.state.start.inherited)

    def backlog_at(self, revision: str) -> Compilation:
        start, tree = self.state.start, Tree(self.git, revision)
        for path in start.backlog_paths:
            if path not in tree.files and path not in start.backlog_globs:
                hint = "restore it, commit, and run again"
                raise RefusedError(f"the backlog {path} is gone from {start.target}", hint=hint)
        return backlog_in(tree, start.backlog_files, start.backlog_globs, self.settings)


def with_inherited(backlog: Compilation, ops: Sequence[RefineOperation]) -> Compilation:
    return write(backlog, Patch(ops=tuple(ops)), Policy.REFINE).after if ops else backlog


def settings_at(git: Git, revision: str, name: str) -> Settings:
    return loading.load(Settings, git.file_at(revision, name) or b"", name).value
