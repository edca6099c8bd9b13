"""What has been edited inside a worktree's submodules. No tree of the project holds it, so it is kept as a patch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from runner.evidence.seal import snapshot
from runner.evidence.trees import changed_paths
from runner.sprint.session.git_objects import tree_with_paths
from runner.system.git import Git
from runner.system.globs import matches
from runner.system.submodules import filled_submodules, submodules_of


@dataclass(frozen=True)
class SubmoduleEdit:
    """The files `inside` differ between the commit `since` and the `tree` on disk."""

    git: Git
    path: str
    since: str
    tree: str
    inside: list[str]

    @property
    def paths(self) -> list[str]:
        return [f"{self.path}/{name}" for name in self.inside]

    @property
    def patch(self) -> bytes:
        """`git apply` takes it at the top of the project."""
        return self.git.patch(self.since, tree_with_paths(self.git, self.since, self.tree, self.inside), self.path)

    def undo(self) -> None:
        self.git("read-tree", "--reset", self.tree)
        self.git("read-tree", "--reset", "-u", tree_with_paths(self.git, self.tree, self.since, self.inside))
        self.git("update-ref", "--no-deref", "HEAD", self.since)
        self.git("reset", "--quiet")


def submodule_edits(worktree: Git, litter: Sequence[str]) -> Iterator[SubmoduleEdit]:
    for path, commit in filled_submodules(worktree):
        git = Git(worktree.top / path)
        candidate = snapshot(git)
        since, nested = git.commit_named(commit) or candidate.head, dict(submodules_of(git))
        changed = changed_paths(git, since, candidate.tree)
        if inside := [name for name in changed if name not in nested and not matches(f"{path}/{name}", litter)]:
            yield SubmoduleEdit(git, path, since, candidate.tree, inside)
