"""A backlog as it was at earlier commits."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache, cached_property
from typing import TypeVar

from compiler.compilation import Compilation, compile_files
from compiler.to_model import story_model
from compiler.tools.tool import STORY_FILES
from grammar.errors import BacklogError
from grammar.model import Story
from runner.system.file_history import FileHistory
from runner.system.git import Git

MOST_REVISIONS = 40
# Each revision is compiled in full, so a large backlog gets fewer of them.
_MOST_BYTES = 3_000_000
_FEWEST_REVISIONS = 3

Item = TypeVar("Item")


@dataclass(frozen=True)
class Revision:
    """`commit` is `None` for what is not committed yet."""

    commit: str | None
    at: datetime
    stories: Sequence[Story]


@dataclass(frozen=True)
class History:
    """`times` are those of the backlog's versions, oldest first, of which `commits` are committed.

    `read` compiles a version by its number, once; it gives `None` for one that cannot be read. `affordable` is how
    many of them are worth the wait.
    """

    times: Sequence[datetime] = ()
    commits: int = 0
    read: Callable[[int], Revision | None] = lambda _: None
    affordable: int = 0
    is_shallow: bool = False

    @cached_property
    def revisions(self) -> list[Revision]:
        """A sample of the commits, and then what is not committed."""
        sample = evenly(range(self.commits), max(_FEWEST_REVISIONS, min(MOST_REVISIONS, self.affordable)))
        return list(filter(None, map(self.read, [*sample, *range(self.commits, len(self.times))])))

    @cached_property
    def days(self) -> dict[date, int]:
        """The last version of each day that has one."""
        return {at.date(): number for number, at in enumerate(self.times)}


def read_history(git: Git, paths: Sequence[str], current: Compilation, tip: str = "HEAD") -> History:
    """The history of `paths` along first parents, up to `current`."""
    if not git.commit_named(tip) or not (files := FileHistory(git, paths, _story_folders(git, current), tip)).commits:
        return History()
    commits, times = files.commits, [commit.at for commit in files.commits]

    if _comparable(git.contents(files.files_at(len(commits) - 1))) != _comparable(current.files):
        times.append(max(datetime.now(UTC), times[-1]))

    @cache
    def read(number: int) -> Revision | None:
        try:
            if number == len(times) - 1:
                backlog = current
            elif then := git.contents(files.files_at(number)):
                backlog = compile_files(then, current.settings)
            else:
                return None
        except BacklogError:
            return None
        commit = commits[number].id if number < len(commits) else None
        return Revision(commit, times[number], [story_model(story) for story in backlog.stories.all])

    affordable = _MOST_BYTES // (sum(map(len, current.files.values())) or 1)
    return History(times, len(commits), read, affordable, git("rev-parse", "--is-shallow-repository") == "true")


def evenly(items: Sequence[Item], most: int) -> Sequence[Item]:
    """With the first and the last."""
    if len(items) <= most:
        return items
    return [items[step * (len(items) - 1) // (most - 1)] for step in range(most)]


def _story_folders(git: Git, backlog: Compilation) -> set[str]:
    """Where each story is a file, files come and go."""
    names = (name for name, document in backlog.documents.items() if document.layout.files.holds == STORY_FILES)
    return {posixpath.dirname(path) for name in names if (path := git.name_of(git.top / backlog.folder / name))}


def _comparable(files: dict[str, bytes]) -> list[bytes]:
    """A checkout may have other line ends than its commit."""
    return [data.replace(b"\r\n", b"\n") for data in files.values()]
