"""The report, and the page that Gate 3 leaves in a sprint's folder."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from backlog.operations.repository import folder_of, history_of, paths_in, repository_of, title_of
from backlog.operations.sprints import page_file
from backlog.project import Project
from compiler.compilation import Compilation
from grammar.errors import BacklogError, RefusedError
from runner.backlog_history import History, read_history
from runner.sprint.session.find_sprint import find_sprint, sprint_names
from runner.sprint.session.sprint import Sprint
from runner.system.git import Git


class Report(NamedTuple):
    """All that a page is made from."""

    project: Project
    title: str
    backlog: Compilation
    history: History
    sprint: Sprint | None


Render = Callable[[Report], bytes]


def gather(project: Project, backlog: Compilation, sprint: Sprint | None) -> Report:
    return Report(project, title_of(project), backlog, history_of(project, backlog), sprint)


def sprint_of(project: Project, name: str | None, warn: Callable[[str], None]) -> Sprint | None:
    """Without a name, the backlog's latest."""
    if name:
        return find_sprint(Git.at(folder_of(project)), name)
    git = repository_of(project)
    return _latest_sprint(git, paths_in(git, project), warn) if git else None


def write_report(
    project: Project, output: Path, name: str | None, render: Render, warn: Callable[[str], None]
) -> Report:
    backlog = project.compile()
    _refuse_to_overwrite(project, output)
    report = gather(project, backlog, sprint_of(project, name, warn))
    project.save(output, render(report))
    return report


def write_gate_page(project: Project, sprint: Sprint, render: Render, warn: Callable[[str], None]) -> None:
    """The gate can be decided without its page, so a failure is only a warning."""
    try:
        page_file(sprint).unlink(missing_ok=True)
        tip = sprint.target_tip()
        backlog = sprint.backlog_at(tip)
        history = read_history(sprint.git, sprint.state.start.backlog_files, backlog, tip)
        top = sprint.git.main_top  # A sprint names the backlog's files from here.
        project.save(page_file(sprint), render(Report(Project(top), top.name, backlog, history, sprint)))
    except (BacklogError, OSError) as error:
        warn(f"The page for Gate 3 was not written: {error}")


def _refuse_to_overwrite(project: Project, output: Path) -> None:
    """Any Markdown file may be a backlog, even if it is not the one being read."""
    sources = [*project.files.values(), *project.configured_files, project.settings_file]
    if not (target := project.path_of(output)).is_file():
        return
    is_markdown = target.resolve().suffix.lower() in (".md", ".markdown")
    if is_markdown or any(path.exists() and target.samefile(path) for path in sources):
        problem = "the page would overwrite a backlog, its settings or another Markdown file"
        raise RefusedError(problem, file=project.name_of(output), hint="name another file: -o report.html")


def _latest_sprint(git: Git, paths: list[str], warn: Callable[[str], None]) -> Sprint | None:
    """Of this backlog, since a repository may have several."""
    for name in reversed(sprint_names(git)):
        try:
            sprint = Sprint(git, name)
        except BacklogError as error:
            warn(f"Sprint {name} is left out: {error}")
            continue
        if set(paths) & set(sprint.state.start.backlog_files):
            return sprint
    return None
