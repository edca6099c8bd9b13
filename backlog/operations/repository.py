"""The repository that a backlog is in, which need not be that of the project's folder."""

from pathlib import Path

from backlog.project import Project
from compiler.compilation import Compilation
from runner.backlog_history import History, read_history
from runner.system.git import Git


def folder_of(project: Project) -> Path:
    return next(iter(project.files.values())).resolve().parent


def repository_of(project: Project) -> Git | None:
    return Git.if_at(folder_of(project))


def title_of(project: Project) -> str:
    git = repository_of(project)
    return (git.main_top if git else project.root.resolve()).name


def paths_in(git: Git, project: Project) -> list[str]:
    """The backlog's files from the top of the repository, less those outside it."""
    return list(filter(None, map(git.name_of, project.files.values())))


def history_of(project: Project, backlog: Compilation) -> History:
    git = repository_of(project)
    paths = paths_in(git, project) if git else []
    return read_history(git, paths, backlog) if git and paths else History()
