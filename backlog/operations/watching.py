"""Noticing that a backlog or a sprint has changed, without reading it.

A stamp is taken before the reading that it stands for, so a change in between shows at the next look.
"""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock

from backlog.operations.linting import BASELINE
from backlog.operations.repository import repository_of, title_of
from backlog.project import Project
from backlog.project.discovery import nearest
from compiler.compilation import Compilation
from runner.sprint.session.inbox import Inbox
from runner.system.store import store_path


class Watch:
    """Several threads may share one."""

    def __init__(self, project: Project) -> None:
        self._project, self._compiling, self._asking = project, Lock(), Lock()
        self._compiled: tuple[str, Compilation] | None = None
        git = repository_of(project)
        self.title = title_of(project)
        # Sprints are looked for from a project's folder, and the backlog may be in another repository than that.
        self.repository = Project(git.top) if git else project
        self._sprints = store_path(git, "sprints") if git else None

    @property
    def project(self) -> Project:
        return self._project.anew()

    def backlog(self) -> Compilation:
        with self._compiling:
            stamp = self.backlog_stamp()
            if not self._compiled or self._compiled[0] != stamp:
                self._compiled = stamp, self.project.compile()
            return self._compiled[1]

    def backlog_stamp(self) -> str:
        project = self.project
        files = list(project.files.values())
        return _stamp(filter(None, [*files, project.settings_file, nearest(BASELINE, files[0].parent)]))

    def sprint_stamp(self) -> str:
        """Of the journals, and of the documents and plans that a person may edit at a gate."""
        return _stamp(filter(Path.is_file, self._in_sprints("*/*")))

    def activity_stamp(self) -> str:
        """Of which sprints are being run, and of what their agents have printed."""
        running = [folder for folder in self._in_sprints("*") if self.is_running(folder)]
        return _stamp(path for folder in running for path in (folder, *sorted(folder.glob("dispatches/*/*"))))

    def is_running(self, sprint_folder: Path) -> bool:
        """Asking takes the run's lock for a moment, so two threads at once would take each other for a run."""
        with self._asking:
            return Inbox(sprint_folder).is_attended

    def _in_sprints(self, pattern: str) -> list[Path]:
        return sorted(self._sprints.glob(pattern)) if self._sprints else []


def _stamp(paths: Iterable[Path]) -> str:
    digest = sha256()
    for path in paths:
        with suppress(FileNotFoundError):
            seen = path.stat()
            digest.update(ascii((path, seen.st_ino, seen.st_size, seen.st_ctime_ns)).encode())
    return digest.hexdigest()[:16]
