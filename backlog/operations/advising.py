"""What to say of a file that is being edited, if that file is the backlog."""

from pathlib import Path

from backlog.operations.linting import BaselineUse, Linted, lint
from backlog.project import Project
from backlog.project.discovery import has_usual_name, is_among, usual_files
from backlog.project.tool_files import is_of_a_tool
from grammar.errors import BacklogError


def lint_after_edit(project: Project, edited: Path) -> Linted | None:
    """`None` if there is nothing to say."""
    linted = lint_if_backlog(project, edited, BaselineUse.IGNORE)
    return linted if linted and linted.diagnostics else None


def lint_if_backlog(project: Project, edited: Path, use: BaselineUse = BaselineUse.APPLY) -> Linted | None:
    """The whole backlog that the file is part of. It fails only if there may be one."""
    path, project = project.path_of(edited), project.with_backlog(edited)
    try:
        is_configured = bool(project.settings.backlog or project.settings.tools)
    except BacklogError:
        if _looks_like_one(path):
            raise
        return None
    if not (is_among(path, project.configured_files) if is_configured else _looks_like_one(path)):
        return None
    (linted,) = lint(project, use=use)
    # A `plan.md` without stories, which no config names, is some other document.
    return linted if linted.backlog.stories.all or is_configured else None


def _looks_like_one(path: Path) -> bool:
    return is_of_a_tool(path) or (is_among(path, usual_files(path.parent)) if path.exists() else has_usual_name(path))
