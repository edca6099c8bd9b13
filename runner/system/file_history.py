"""The commits that changed some files, under whatever names they had then. Git's `--follow` takes one file only."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from runner.system.git import Git, as_lines

_CHANGE = re.compile(r":\d+ (?P<mode>\d+) \w+ (?P<blob>\w+) (?P<kind>\w+)\0(?P<path>[^\0]*)")
_RENAME = re.compile(r"R\d+\0(?P<old>[^\0]*)\0(?P<new>[^\0]*)\0|(?P<commit>[0-9a-f]{40,})\0")


class Commit(NamedTuple):
    """`changes` has the new blob of each file, or nothing for one that went."""

    id: str
    parent: str
    at: datetime
    changes: Mapping[str, str]
    added: Collection[str]


class FileHistory:
    """Along first parents, oldest first. Markdown files that are gone from one of the `folders` count too."""

    def __init__(self, git: Git, paths: Sequence[str], folders: Collection[str], tip: str) -> None:
        self._git, self._paths, self._folders = git, paths, folders
        self._renames: dict[str, dict[str, str]] = {}
        self._order = {path: place for place, path in enumerate(paths)}
        logged: set[str] = set()
        self.commits: list[Commit] = []
        while places := {self._place(path) for path in self._order} - logged:
            logged |= places
            log = list(_log(git, tip, sorted(logged)))
            self._find_renames([commit for commit in log if commit.added and commit.parent])
            self.commits = list(self._own(log))[::-1]

    def files_at(self, number: int) -> dict[str, str]:
        """The blobs after this many commits more than the first, in the order of today's paths."""
        blobs: dict[str, str] = {}
        for commit in self.commits[: number + 1]:
            blobs |= commit.changes
        return {path: blobs[path] for path in sorted(blobs, key=self._order.__getitem__) if blobs[path]}

    def _place(self, path: str) -> str:
        return folder if (folder := posixpath.dirname(path)) and folder in self._folders else path

    def _own(self, log: list[Commit]) -> Iterator[Commit]:
        """Newest first, since a name is a file's only until it was renamed."""
        names = set(self._paths)
        for commit in reversed(log):
            renames = {new: old for new, old in self._renames.get(commit.id, {}).items() if new in names}
            for new, old in renames.items():
                self._order.setdefault(old, self._order[new])
            for path in filter(self._is_gone, commit.changes.keys() - names):
                self._order.setdefault(path, len(self._paths))
                names.add(path)
            names |= set(renames.values())
            if changes := {path: blob for path, blob in commit.changes.items() if path in names}:
                yield commit._replace(changes=changes)
            names -= renames.keys()

    def _is_gone(self, path: str) -> bool:
        return path.endswith(".md") and posixpath.dirname(path) in self._folders and not (self._git.top / path).exists()

    def _find_renames(self, commits: list[Commit]) -> None:
        pairs = as_lines(f"{commit.id} {commit.parent}" for commit in commits if commit.id not in self._renames)
        self._renames = {commit.id: {} for commit in commits} | self._renames
        options = ("--stdin", "-r", "-z", "-M", "-l2000", "--name-status", "--diff-filter=R")
        renames: dict[str, str] = {}
        for found in _RENAME.finditer(self._git("diff-tree", *options, stdin=pairs) if pairs else ""):
            if found["commit"]:
                renames = self._renames[found["commit"]]
            else:
                renames[found["new"]] = found["old"]


def _log(git: Git, tip: str, places: Sequence[str]) -> Iterator[Commit]:
    options = ("--first-parent", "-m", "--root", "--raw", "--no-abbrev", "--no-renames", "--no-follow", "-z")
    latest = 0
    for entry in reversed(git("log", *options, "--format=%x01%H %ct %P", tip, "--", *places).split("\x01")[1:]):
        head, _, rest = entry.partition("\0")
        commit, seconds, parent, *_ = *head.split(), ""
        latest = max(latest, int(seconds))  # A wrong clock must not send history backwards.
        changes = list(_CHANGE.finditer(rest))
        blobs = {each["path"]: each["blob"] if each["mode"].startswith("100") else "" for each in changes}
        added = [each["path"] for each in changes if each["kind"] == "A"]
        yield Commit(commit, parent, datetime.fromtimestamp(latest, UTC), blobs, added)
