"""A backlog as it was at earlier commits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from compiler.compilation import Compilation, compile_files
from compiler.to_model import story_model
from grammar.errors import BacklogError
from grammar.model import Story
from runner.system.git import Git

MOST_REVISIONS = 40
# Each revision is compiled in full, so a large backlog gets fewer of them.
_MOST_BYTES = 3_000_000
_FEWEST_REVISIONS = 3
_CHANGE = re.compile(r":\d+ (?P<mode>\d+) \w+ (?P<blob>\w+) \w+\0(?P<path>[^\0]*)")


@dataclass(frozen=True)
class Revision:
    """`commit` is `None` for what is not committed yet."""

    commit: str | None
    at: datetime
    stories: Sequence[Story]


@dataclass(frozen=True)
class History:
    """`revisions` are a sample, oldest first, of the `commits` that changed the backlog."""

    revisions: Sequence[Revision] = ()
    commits: int = 0


@dataclass(frozen=True)
class _Commit:
    id: str
    at: datetime
    blobs: dict[str, str]


def read_history(git: Git, paths: Sequence[str], current: Compilation, tip: str = "HEAD") -> History:
    """The history of `paths` along first parents, up to `current`. A revision that cannot be read is left out."""
    commits = list(_commits(git, paths, tip)) if git.commit_named(tip) else []
    affordable = _MOST_BYTES // (sum(map(len, current.files.values())) or 1)
    sample = _evenly(commits, max(_FEWEST_REVISIONS, min(MOST_REVISIONS, affordable)))
    blobs = git.blobs(blob for commit in sample for blob in commit.blobs.values())
    revisions, is_current = [], False
    for commit in sample:
        files = {path: blobs[blob] for path, blob in commit.blobs.items()}
        is_current = _contents(files) == _contents(current.files)
        try:
            backlog = current if is_current else compile_files(files, current.settings)
        except BacklogError:
            continue
        revisions.append(Revision(commit.id, commit.at, [story_model(story) for story in backlog.stories.all]))
    if revisions and not is_current:
        revisions.append(Revision(None, max(datetime.now(UTC), revisions[-1].at), current.model.stories))
    return History(revisions, len(commits))


def _commits(git: Git, paths: Sequence[str], tip: str) -> Iterator[_Commit]:
    """Oldest first, each with the blob of every file. Git can follow the renames of a single file only."""
    is_single = len(paths) == 1
    options = ("--first-parent", "-m", "--root", "--raw", "--no-abbrev", "-z", "--format=%x01%H %ct")
    log = git("log", *options, "--follow" if is_single else "--no-renames", tip, "--", *paths)
    blobs: dict[str, str] = {}
    latest = 0
    for entry in reversed(log.split("\x01")[1:]):
        head, _, changes = entry.partition("\0")
        for change in _CHANGE.finditer(changes):
            is_file = change["mode"].startswith("100")
            blobs[paths[0] if is_single else change["path"]] = change["blob"] if is_file else ""
        commit, seconds = head.split()
        latest = max(latest, int(seconds))  # A wrong clock must not send the chart backwards.
        if present := {path: blobs[path] for path in paths if blobs.get(path)}:
            yield _Commit(commit, datetime.fromtimestamp(latest, UTC), present)


def _evenly(commits: list[_Commit], most: int) -> list[_Commit]:
    """With the first and the last."""
    if len(commits) <= most:
        return commits
    return [commits[step * (len(commits) - 1) // (most - 1)] for step in range(most)]


def _contents(files: dict[str, bytes]) -> list[bytes]:
    """A checkout may have other line ends than its commit."""
    return [data.replace(b"\r\n", b"\n") for data in files.values()]
