"""The files of a git tree, and the differences between two trees."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from runner.evidence.receipts import ChangeKind, PathChange, Where
from runner.evidence.seal import Candidate
from runner.system.git import Git
from runner.system.globs import is_glob, matches
from runner.system.scratch import scratch_folder

SYMLINK, SUBMODULE = "120000", "160000"
_MOST_LINKS = 40


class File(NamedTuple):
    mode: str
    blob: str


class Difference(NamedTuple):
    path: str
    old_path: str
    old: File | None
    new: File | None


class BrokenLinkError(Exception):
    """Says where a symlink leads."""


class Tree:
    def __init__(self, git: Git, name: str) -> None:
        self.git = git
        entries = (entry.split("\t", 1) for entry in git.fields("ls-tree", "-r", "-z", "--full-tree", name))
        self.files = {path: File(about[:6], about.split()[2]) for about, path in entries}

    @cached_property
    def folders(self) -> set[str]:
        folders = {"."}
        for path in self.files:
            while (path := posixpath.dirname(path)) and path not in folders:
                folders.add(path)
        return folders

    def matching(self, pattern: str) -> list[str]:
        """The file of that name; else the files under it, or that it matches as a glob."""
        if pattern in self.files:
            return [pattern]
        if is_glob(pattern) or pattern.rstrip("/") in self.folders:
            return [path for path in self.files if matches(path, [pattern])]
        return []

    def content(self, path: str) -> bytes:
        return self.git.raw("cat-file", "blob", self.files[path].blob)

    def resolve(self, path: str) -> str:
        """Where `path` leads once its symlinks are followed, within this tree alone."""
        reached: list[str] = []
        ahead, links = path.split("/"), 0
        while ahead:
            part = ahead.pop(0)
            if part == "..":
                if not reached:
                    raise BrokenLinkError("is a symlink that leaves the repository")
                reached.pop()
            elif part not in ("", "."):
                here = "/".join([*reached, part])
                if here not in self.files or self.files[here].mode != SYMLINK:
                    reached.append(part)
                    continue
                target, links = os.fsdecode(self.content(here)), links + 1
                if target.startswith("/"):
                    raise BrokenLinkError("is a symlink that leaves the repository")
                if links > _MOST_LINKS:
                    raise BrokenLinkError("is a symlink that loops")
                ahead[:0] = target.split("/")
        found = "/".join(reached) or "."
        if links and found not in self.files and found not in self.folders:
            raise BrokenLinkError("is a dangling symlink")
        return found


def edited_tree(git: Git, base: str, files: Mapping[str, File | None]) -> str:
    """The tree of `base` with these files, or without them. Only git's database changes."""
    # Deletions go first, to make room for a file that takes a folder's place.
    entries = [f"0 {'0' * len(base)}\t{path}\0" for path, file in files.items() if not file]
    entries += [f"{file.mode} {file.blob}\t{path}\0" for path, file in files.items() if file]
    with scratch_folder() as folder:
        env = {"GIT_INDEX_FILE": str(folder / "index")}
        git("read-tree", base, env=env)
        git("update-index", "--replace", "-z", "--index-info", stdin=os.fsencode("".join(entries)), env=env)
        return git("write-tree", "--missing-ok", env=env)


def differences(git: Git, old: str, new: str) -> list[Difference]:
    options = ("-r", "-z", "--raw", "--no-abbrev", "-M", "-l5000", "--ignore-submodules=none")
    fields = iter(git.fields("diff-tree", *options, old, new))
    found = []
    for about in fields:
        old_mode, new_mode, old_blob, new_blob, status = about.removeprefix(":").split()
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        before = File(old_mode, old_blob) if int(old_mode) else None
        after = File(new_mode, new_blob) if int(new_mode) else None
        found.append(Difference(path, old_path, before, after))
    return found


def changed_paths(git: Git, old: str, new: str) -> list[str]:
    """Both ends of a rename count."""
    return git.fields("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)


def path_changes(git: Git, base: str, candidate: Candidate, found: list[Difference]) -> tuple[PathChange, ...]:
    where: dict[str, list[Where]] = defaultdict(list)
    for path in changed_paths(git, base, candidate.head):
        where[path].append("committed")
    for staged, unstaged, path in git.status("--untracked-files=all"):
        flags: dict[Where, bool] = {
            "untracked": staged == "?",
            "staged": staged not in " ?",
            "unstaged": unstaged not in " ?",
        }
        where[path] += [name for name, is_set in flags.items() if is_set]
    changes = [
        PathChange(
            path=each.path,
            change=_kind(each),
            old_path=each.old_path if each.old_path != each.path else None,
            where=tuple(where.get(each.path) or ["unstaged"]),
        )
        for each in found
    ]
    # A change that the files on disk undo again is still in a commit or the index.
    undone = where.keys() - {path for each in found for path in (each.path, each.old_path)}
    changes += [PathChange(path=path, change="reverted", where=tuple(where[path])) for path in undone]
    return tuple(sorted(changes, key=lambda change: change.path))


def _kind(difference: Difference) -> ChangeKind:
    old, new = difference.old, difference.new
    if not old or not new:
        return "added" if new else "deleted"
    if difference.path != difference.old_path:
        return "renamed"
    if old.mode[:2] != new.mode[:2]:
        return "type"
    return "mode" if old.blob == new.blob else "modified"
