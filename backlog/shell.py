"""What the command line and the Python API take from their process: the current folder and standard input."""

import os
import sys
from pathlib import Path

from backlog.project import Project

PIPED = Path("-")
PIPED_NAME = "<stdin>"


def here(backlog: str | os.PathLike[str] | None = None, plan: str | None = None) -> Project:
    return Project(Path.cwd(), None if backlog is None else Path(backlog), plan=plan)


def read_input(project: Project, path: Path, limit: int) -> tuple[bytes, str]:
    """The content and the name of a file, or of standard input. One byte past the limit is enough to refuse it."""
    if path == PIPED:
        return sys.stdin.buffer.read(limit + 1), PIPED_NAME
    return project.read(path), project.name_of(path)
