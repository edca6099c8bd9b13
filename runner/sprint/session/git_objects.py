"""Making trees and commits in git's database alone. No branch, index or file of a worktree changes."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from runner.evidence.trees import File, Tree
from runner.system.git import Git

NOBODY = ("-c", "user.name=backlogc", "-c", "user.email=backlogc@localhost")
_ORDINARY_MODE = "100644"


def tree_with_files(git: Git, base: str, files: Mapping[str, bytes]) -> str:
    """The tree of `base`, with these files written. One that was there keeps its mode."""
    modes = {path: file.mode for path, file in Tree(git, base).files.items()}
    blobs = {path: git("hash-object", "-w", "--stdin", stdin=data) for path, data in files.items()}
    return _edited(git, base, {path: File(modes.get(path, _ORDINARY_MODE), blob) for path, blob in blobs.items()})


def tree_with_paths(git: Git, base: str, source: str, paths: Sequence[str]) -> str:
    """The tree of `base`, with these paths as `source` has them, or lacks them."""
    files = Tree(git, source).files
    # Deletions go first, to make room for a file that takes a folder's place.
    deleted = dict.fromkeys((path for path in paths if path not in files), File(mode="0", blob="0" * len(base)))
    return _edited(git, base, deleted | {path: files[path] for path in paths if path in files})


def make_commit(git: Git, tree: str, parents: Iterable[str], message: str) -> str:
    """A commit that no branch points at yet, so that the journal can name it first."""
    identity = () if git.ask("var", "GIT_COMMITTER_IDENT") else NOBODY
    options = [part for parent in parents for part in ("-p", parent)]
    if git.ask("config", "--type=bool", "commit.gpgSign") == "true":
        options.append("-S")
    return git(*identity, "commit-tree", *options, tree, stdin=message.replace("\0", "").encode())


def _edited(git: Git, base: str, files: Mapping[str, File]) -> str:
    entries = "".join(f"{file.mode} {file.blob}\t{path}\0" for path, file in files.items())
    with tempfile.TemporaryDirectory(prefix="backlogc-") as folder:
        env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        git("read-tree", base, env=env)
        git("update-index", "--replace", "-z", "--index-info", stdin=os.fsencode(entries), env=env)
        return git("write-tree", env=env)
