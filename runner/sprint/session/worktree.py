"""A sprint's branch and worktree. The user's checkout is never touched here."""

import os
from collections.abc import Sequence

from grammar.errors import RefusedError
from grammar.settings import Settings
from runner.environment import copies
from runner.environment.redirect import Redirect
from runner.environment.toolbox import build_toolbox, is_installed_editable, toolbox_variables
from runner.evidence.prepared import Shelf
from runner.evidence.seal import snapshot
from runner.evidence.trees import Tree, edited_tree
from runner.sprint.session.submodule_edits import submodule_edits
from runner.sprint.session.worktree_place import Place
from runner.system.git import Git
from runner.system.globs import matches
from runner.system.scratch import remove_folder
from runner.system.store import make_folder
from runner.system.submodules import fill_submodules, filled_submodules, relink_submodules


def branch_of(name: str) -> str:
    return f"sprint/{name}"


class Worktree:
    """That of a `job` is on no branch."""

    def __init__(self, repository: Git, name: str, started_at: str, job: int | None = None) -> None:
        self.repository, self.job = repository, job
        self.branch = branch_of(name)
        self.ref = f"refs/heads/{self.branch}"
        self._kept_refs = f"refs/backlogc/{name}/"
        self._place = Place(repository, f"{name}.job{job}" if job else name, started_at)
        self.path = self._place.path
        self._git = Git(self.path)
        self.toolbox = self._place.home / "_toolbox"
        self.shelf = Shelf(self._place.home / "_checkouts")

    @property
    def variables(self) -> dict[str, str]:
        """For setup and agents, so that they use what is installed for this worktree."""
        installed = toolbox_variables(self.toolbox, os.environ.get("PATH", os.defpath))
        return installed | {"BACKLOGC_JOB": str(self.job or 1)}

    @property
    def exists(self) -> bool:
        return self.path.is_dir()

    @property
    def git(self) -> Git:
        # The project may have moved. And without its .git file, git may take the folder for part of another checkout.
        if self.exists and not self._place.is_linked:
            self._place.relink()
            if self._place.is_linked:
                relink_submodules(self._git, self.repository.main_top)
        if not self._place.is_linked:
            raise RefusedError(f"{self.path} is no longer a worktree", hint="move the folder away, then run again")
        return self._git

    @property
    def tip(self) -> str | None:
        return self.repository.tip_of(self.branch)

    def create(self, head: str) -> None:
        remove_folder(self.path)
        self._place.forget()
        make_folder(self.path.parent)
        if not self.tip:
            self.repository("update-ref", self.ref, head)
        where = ("--detach", str(self.path), head) if self.job else (str(self.path), self.branch)
        # It is whole, even where the user's checkout is sparse.
        self.repository("-c", "core.sparseCheckout=false", "worktree", "add", "--quiet", *where)

    def furnish(self, settings: Settings) -> list[str]:
        """Give it the copied files, a toolbox if it needs one, and its submodules. Returns those that stay empty."""
        remove_folder(self.toolbox)
        self.ready_for_setup(settings)
        return list(fill_submodules(self.git, [self.repository.top, self.repository.main_top]))

    def ready_for_setup(self, settings: Settings) -> None:
        redirect = Redirect.to(self.path, self.repository)
        self.bring(settings.copied)
        if not self.toolbox.exists() and (settings.setup or is_installed_editable(redirect)):
            build_toolbox(self.toolbox, redirect)

    def bring(self, copied: Sequence[str]) -> None:
        copies.bring(self.repository.main_worktree, copied, self.path)

    def remove(self) -> None:
        remove_folder(self._place.home)
        remove_folder(self.path)
        self._place.forget()

    def remove_refs(self, with_branch: bool) -> None:
        if kept := self.repository("for-each-ref", "--format=delete %(refname)", self._kept_refs):
            self.repository("update-ref", "--stdin", stdin=f"{kept}\n".encode())
        if with_branch:
            self.repository.attempt("branch", "--delete", "--force", self.branch)

    def tree(self, copied: Sequence[str]) -> str:
        """Without the `copied` files, even if an agent has made git see them."""
        tree = snapshot(self.git).tree
        if not (private := copies.copied_paths(self.repository.main_worktree, copied)):
            return tree
        exposed = [path for path in Tree(self.git, tree).files if matches(path, private)]
        return edited_tree(self.git, tree, dict.fromkeys(exposed))

    def keep(self, dispatch: str, tree: str) -> None:
        """A blocker may wait for longer than git keeps what nothing points at."""
        self.repository("update-ref", self._kept_refs + dispatch, tree)

    def uncommitted(self, litter: Sequence[str]) -> list[str]:
        if not self.exists:
            return []
        changes = self.git.status("--untracked-files=all", "--ignore-submodules=dirty")
        return [change.path for change in changes if not matches(change.path, litter)] + self._edited_inside(litter)

    def litter(self) -> tuple[str, ...]:
        changes = self.git.status("--untracked-files=normal", "--ignore-submodules=dirty")
        return (*(change.path for change in changes), *self._edited_inside(()))

    def _edited_inside(self, litter: Sequence[str]) -> list[str]:
        return [path for edit in submodule_edits(self.git, litter) for path in edit.paths]

    def reset(self, head: str, litter: Sequence[str], tree: str | None = None) -> None:
        """Put the branch at `head` and the files at `tree`, or at `head` too. Ignored files stay."""
        git = self.git
        git.index_file.with_suffix(".lock").unlink(missing_ok=True)  # An agent that was ended may have left it.
        git(*(("update-ref", "--no-deref", "HEAD", head) if self.job else ("symbolic-ref", "HEAD", self.ref)))
        git("reset", "--quiet", "--hard", head)
        git("clean", "--quiet", "-ffd", *(f"--exclude=/{path}" for path in litter))
        for edit in submodule_edits(git, litter):
            edit.undo()
        if tree:
            git("read-tree", "--reset", "-u", tree)
            git("reset", "--quiet")

    def commits_by(self, committer: str, since: str) -> tuple[list[str], list[str]]:
        """The commits that this committer made in the worktree, and those that are anywhere else."""
        log = ("log", "--format=%h %s", "--fixed-strings", f"--committer={committer} <")
        search = (*log, f"^{since}")
        but_its_own = () if self.job else (f"--exclude={self.branch}",)
        elsewhere = self.git(*search, *but_its_own, "--branches", "--tags", "--remotes").splitlines()
        own = [line for line in self.git(*search, "HEAD").splitlines() if line not in elsewhere]
        for path, commit in filled_submodules(self.git):
            own += (Git(self.path / path).ask(*log, f"{commit}..HEAD") or "").splitlines()
        return own, elsewhere
