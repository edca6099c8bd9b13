"""What an agent should hear after it has edited a file, if that file is the backlog."""

from pathlib import Path

from backlog.operations.linting import BaselineUse, Linted, lint
from backlog.project import Project
from backlog.project.discovery import is_among, usual_files
from backlog.project.tool_files import is_of_a_tool
from grammar.errors import BacklogError


def lint_after_edit(project: Project, edited: Path) -> Linted | None:
    """`None` if there is nothing to say. It fails only if the file is the backlog."""
    path, project = project.path_of(edited), project.with_backlog(edited)
    try:
        is_configured = bool(project.settings.backlog or project.settings.tools)
    except BacklogError:
        if is_among(path, usual_files(path.parent)):
            raise
        return None
    is_a_plan = not is_configured and is_of_a_tool(path)
    if not (is_a_plan or is_among(path, project.configured_files if is_configured else usual_files(path.parent))):
        return None
    (linted,) = lint(project, use=BaselineUse.IGNORE)
    # A `plan.md` without stories, which no config names, is some other document.
    return linted if linted.diagnostics and (linted.backlog.stories.all or is_configured) else None
