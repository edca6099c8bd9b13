"""A sprint's branch and worktree. The user's checkout is never touched here."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from grammar.errors import RefusedError
from grammar.settings import Settings
from runner.environment import copies
from runner.environment.redirect import Redirect
from runner.environment.toolbox import build_toolbox, is_installed_editable, toolbox_variables
from runner.evidence.seal import snapshot
from runner.evidence.trees import Tree, edited_tree
from runner.sprint.session.git_objects import NOBODY
from runner.system.clones import fill_submodules
from runner.system.git import Git, complaint
from runner.system.globs import matches
from runner.system.store import store_path


def branch_of(name: str) -> str:
    return f"sprint/{name}"


class Worktree:
    def __init__(self, repository: Git, name: str) -> None:
        self.repository = repository
        self.branch = branch_of(name)
        self.ref = f"refs/heads/{self.branch}"
        self.path = store_path(repository, "worktrees", name)
        self.toolbox = store_path(repository, "toolboxes", name)
        self._git = Git(self.path)

    @property
    def variables(self) -> dict[str, str]:
        """For setup and agents, so that they use what is installed for this worktree."""
        return toolbox_variables(self.toolbox, os.environ.get("PATH", os.defpath))

    @property
    def exists(self) -> bool:
        return (self.path / ".git").is_file()

    @property
    def git(self) -> Git:
        # Without its .git file, git would take the folder for part of the user's checkout.
        if not self.exists:
            self.repository.attempt("worktree", "repair")
        if not self.exists:
            raise RefusedError(f"{self.path} is no longer a worktree", hint="move the folder away, then run again")
        return self._git

    @property
    def tip(self) -> str | None:
        return self.repository.commit_named(self.ref)

    def create(self, head: str) -> None:
        self._discard(self.path)
        if not self.tip:
            self.repository("update-ref", self.ref, head)
        # It is whole, even where the user's checkout is sparse.
        self.repository("-c", "core.sparseCheckout=false", "worktree", "add", "--quiet", str(self.path), self.branch)
        self._git = Git(self.path)

    def furnish(self, settings: Settings) -> list[str]:
        """Give it the copied files, a toolbox if it needs one, and its submodules. Returns those that stay empty."""
        redirect = Redirect.to(self.path, self.repository)
        self.bring(settings.copied)
        if settings.setup or is_installed_editable(redirect):
            build_toolbox(self.toolbox, redirect)
        return list(fill_submodules(self.git, [self.repository.top, self.repository.main_top]))

    def bring(self, copied: Sequence[str]) -> None:
        copies.bring(Git(self.repository.main_top), copied, self.path)

    def remove(self, with_branch: bool) -> None:
        shutil.rmtree(self.toolbox, ignore_errors=True)
        self.repository.attempt("worktree", "remove", "--force", str(self.path))
        if with_branch:
            self.repository.attempt("branch", "--delete", "--force", self.branch)

    def tree(self, copied: Sequence[str]) -> str:
        """Without the `copied` files, even if an agent has made git see them."""
        tree = snapshot(self.git).tree
        if not (private := copies.copied_paths(Git(self.repository.main_top), copied)):
            return tree
        return edited_tree(
            self.git, tree, dict.fromkeys(path for path in Tree(self.git, tree).files if matches(path, private))
        )

    def uncommitted(self, litter: Sequence[str]) -> list[str]:
        changes = self.git.status("--untracked-files=all", "--ignore-submodules=dirty") if self.exists else []
        return [change.path for change in changes if not matches(change.path, litter)]

    def litter(self) -> tuple[str, ...]:
        return tuple(change.path for change in self.git.status("--untracked-files=normal"))

    def reset(self, head: str, litter: Sequence[str], tree: str | None = None) -> None:
        """Put the branch at `head` and the files at `tree`, or at `head` too. Ignored files stay."""
        git = self.git
        git.index_file.with_suffix(".lock").unlink(missing_ok=True)  # An agent that was ended may have left it.
        git("symbolic-ref", "HEAD", self.ref)
        git("reset", "--quiet", "--hard", head)
        git("clean", "--quiet", "-ffd", *(f"--exclude=/{path}" for path in litter))
        if tree:
            git("read-tree", "--reset", "-u", tree)
            git("reset", "--quiet")

    def commits_by(self, committer: str, since: str) -> tuple[list[str], list[str]]:
        """The commits that this committer made in the worktree, and those that are anywhere else."""
        search = ("log", "--format=%h %s", "--fixed-strings", f"--committer={committer} <", f"^{since}")
        elsewhere = self.git(*search, f"--exclude={self.branch}", "--branches", "--tags", "--remotes").splitlines()
        own = [line for line in self.git(*search, "HEAD").splitlines() if line not in elsewhere]
        return own, elsewhere

    def merged_tree(self, ours: str, theirs: str) -> tuple[str | None, list[str]]:
        """The merge of two commits, or the paths that conflict. It is built in a worktree of its own."""
        scratch = Git(self.path.with_name(f"{self.path.name}.merge"))
        self._discard(scratch.top)
        shutil.rmtree(scratch.top, ignore_errors=True)
        self.repository("worktree", "add", "--quiet", "--detach", str(scratch.top), ours)
        try:
            merge = scratch.attempt(*NOBODY, "merge", "--no-commit", "--no-ff", "--no-verify-signatures", theirs)
            if merge.returncode:
                return None, scratch.fields("diff", "--name-only", "-z", "--diff-filter=U") or [complaint(merge)]
            return scratch("write-tree"), []
        finally:
            self._discard(scratch.top)

    def _discard(self, worktree: Path) -> None:
        """Forced twice, since a kill during `worktree add` leaves it locked."""
        self.repository.attempt("worktree", "remove", "--force", "--force", str(worktree))
