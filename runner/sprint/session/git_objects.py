"""Making trees and commits in git's database alone. No branch, index or file of a worktree changes."""

import os
from collections.abc import Iterable, Mapping, Sequence

from runner.evidence.trees import File, Tree, edited_tree
from runner.system.git import Git, complaint
from runner.system.scratch import scratch_folder

_NOBODY = ("-c", "user.name=backlogc", "-c", "user.email=backlogc@localhost")
_ORDINARY_MODE = "100644"


def tree_with_files(git: Git, base: str, files: Mapping[str, bytes | None]) -> str:
    """The tree of `base`, with these files written, or deleted for `None`. One that was there keeps its mode."""
    old = {path: file for path, file in Tree(git, base).files.items() if path in files}
    contents = git.contents({path: file.blob for path, file in old.items()})

    def written(path: str, data: bytes) -> File:
        if contents.get(path) == data:
            return old[path]
        return File(old[path].mode if path in old else _ORDINARY_MODE, git.write_blob(data))

    return edited_tree(git, base, {path: None if data is None else written(path, data) for path, data in files.items()})


def tree_with_paths(git: Git, base: str, source: str, paths: Sequence[str]) -> str:
    """The tree of `base`, with these paths as `source` has them, or lacks them."""
    files = Tree(git, source).files
    return edited_tree(git, base, {path: files.get(path) for path in paths})


def make_commit(git: Git, tree: str, parents: Iterable[str], message: str) -> str:
    """A commit that no branch points at yet, so that the journal can name it first."""
    identity = () if git.ask("var", "GIT_COMMITTER_IDENT") else _NOBODY
    options = [part for parent in parents for part in ("-p", parent)]
    if git.ask("config", "--type=bool", "commit.gpgSign") == "true":
        options.append("-S")
    return git(*identity, "commit-tree", *options, tree, stdin=message.replace("\0", "").encode())


def merged_tree(git: Git, ours: str, theirs: str) -> tuple[str | None, list[str]]:
    """The merge of two commits, or the paths that conflict."""
    with scratch_folder() as folder:
        # A worktree that git keeps no record of, so that a kill leaves none.
        (own := folder / "merge/.git").mkdir(parents=True)
        (own / "commondir").write_bytes(os.fsencode(git.common_folder) + b"\n")
        (own / "HEAD").write_text(f"{ours}\n")
        scratch, whole = Git(own.parent), ("-c", "core.sparseCheckout=false", "-c", "submodule.recurse=false")
        scratch(*whole, "reset", "--quiet", "--hard")
        merge = scratch.attempt(*whole, *_NOBODY, "merge", "--no-commit", "--no-ff", "--no-verify-signatures", theirs)
        if merge.returncode:
            return None, scratch.fields("diff", "--name-only", "-z", "--diff-filter=U") or [complaint(merge)]
        return scratch("write-tree"), []


def replayed_tree(git: Git, onto: str, since: str, tree: str) -> tuple[str | None, list[str]]:
    """The tree `onto`, with the change from the commit `since` to `tree`; or the paths that conflict."""
    ours, theirs = (
        git(*_NOBODY, "commit-tree", "--no-gpg-sign", "-p", since, "-m", side, f"{files}^{{tree}}")
        for side, files in (("Ours", onto), ("Theirs", tree))
    )
    return merged_tree(git, ours, theirs)
