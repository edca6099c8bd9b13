"""Where a sprint's worktree lies: outside the project's folder, so that no test runner or watcher finds it."""

import os
import tempfile
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from runner.system.git import Git
from runner.system.scratch import remove_folder
from runner.system.store import store_path


class Place:
    """`path` is the worktree's. `home` is the sprint's own folder, for all else that must not be in the project."""

    def __init__(self, repository: Git, name: str, started_at: str) -> None:
        self._repository, top = repository, repository.main_top
        self._in_store = store_path(repository, "worktrees", name)  # Where the first release put it.
        self._mark = f"-{_digest(name + started_at)}"
        # When it was made, the project may have had another path, or the user another home.
        known = next((path for entry, path in self._entries() if self._is_ours(entry, path)), None)
        new = f"{top.name}-{_digest(str(top))}{self._mark}"
        self.home = known.parent if known else _state_folder(top) / "backlogc" / new
        self.path = self._in_store if self._in_store.is_dir() else self.home / name

    @property
    def is_linked(self) -> bool:
        return any(path == self.path and _entry_named_in(path) == entry for entry, path in self._entries())

    def relink(self) -> None:
        """After a move. `git worktree repair` would not do: in a copy of the project, it takes the original's."""
        for entry, path in self._entries():
            if path == self.path or self.path == self._in_store:
                (entry / "gitdir").write_bytes(os.fsencode(self.path / ".git") + b"\n")
                (self.path / ".git").write_bytes(b"gitdir: " + os.fsencode(entry) + b"\n")

    def forget(self) -> None:
        """Have git forget the sprint's worktree. None of its files is touched."""
        for entry, _ in self._entries():
            remove_folder(entry)

    def _entries(self) -> Iterator[tuple[Path, Path]]:
        """Git's record of the sprint's worktree, and the path that it holds."""
        for file in self._repository.common_folder.glob("worktrees/*/gitdir"):
            path = _path_in(file).parent
            if path.parent.name.endswith(self._mark) or path.parts[-3:] == self._in_store.parts[-3:]:
                yield file.parent, path

    def _is_ours(self, entry: Path, path: Path) -> bool:
        """A copy of the project has the original's records, but the worktree answers to the original."""
        if not (path.parent.name.endswith(self._mark) and path.is_dir()):
            return False
        named = _entry_named_in(path)
        return named == entry or not (named and named.exists())


def _digest(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()[:6]


def _entry_named_in(worktree: Path) -> Path | None:
    return _path_in(worktree / ".git") if (worktree / ".git").is_file() else None


def _path_in(file: Path) -> Path:
    return (file.parent / os.fsdecode(file.read_bytes()).removeprefix("gitdir: ").removesuffix("\n")).resolve()


def _state_folder(project: Path) -> Path:
    """The temporary folder stands in for one that is read-only, or is itself part of the project."""
    stated = Path(os.environ.get("XDG_STATE_HOME", ""))
    folder = (stated if stated.is_absolute() else Path.home() / ".local/state").resolve()
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if nearest.is_dir() and os.access(nearest, os.W_OK) and not folder.is_relative_to(project):
        return folder
    return Path(tempfile.gettempdir(), f"state-{os.getuid()}").resolve()
