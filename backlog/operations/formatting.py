"""Formatting a backlog. It stands apart from the other edits because mdformat is slow to import."""

from backlog.operations.editing import change
from backlog.project import Project
from writer.format import tidy
from writer.write import Rewrite


def format_backlog(project: Project, save: bool) -> Rewrite:
    return change(project, tidy, save)
