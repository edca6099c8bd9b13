"""`report`, and the page that Gate 3 leaves in a sprint's folder."""

from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import File, Json
from backlog.project import Project, configured_paths, shown
from backlog.views.gates import page_file
from backlog.views.report.page import render_page
from backlog.views.terminal import remark, say, say_json
from grammar.errors import BacklogError, RefusedError
from grammar.settings import FILE_NAME
from runner.backlog_history import History, read_history
from runner.sprint.session.find_sprint import find_sprint, sprint_names
from runner.sprint.session.sprint import Sprint
from runner.system.git import Git
from writer import disk


def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.html", help="Where to save the page.", readable=False)
    ],
    file: File = None,
    name: Annotated[
        str | None, typer.Option("--sprint", metavar="NAME", help="The sprint to show; the latest if left out.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write one HTML page that needs no network: progress, dependencies, a board, burn-up, lint and a sprint.

    Example: `backlogc report docs/backlog.md -o report.html`
    """
    project = Project.find(file)
    backlog = project.compile()
    _refuse_to_overwrite(output, project)
    files = [path.resolve() for path in project.files.values()]
    title, history, sprint = project.root.resolve().name, History(), None
    if git := Git.at(files[0].parent) if name else Git.if_at(files[0].parent):
        paths = list(filter(None, map(git.name_of, files)))
        title = git.main_top.name
        history = read_history(git, paths, backlog) if paths else History()
        sprint = find_sprint(git, name) if name else _latest_sprint(git, paths)
    disk.save({output: render_page(title, backlog, history, sprint)})
    if as_json:
        say_json({"report": shown(output), "sprint": sprint and sprint.name})
    else:
        say(f"Wrote {shown(output)}")


def write_gate_page(sprint: Sprint) -> None:
    """The gate can be decided without its page, so a failure is only a warning."""
    try:
        page_file(sprint).unlink(missing_ok=True)
        tip = sprint.target_tip()
        backlog = sprint.backlog_at(tip)
        history = read_history(sprint.git, sprint.state.start.backlog_files, backlog, tip)
        disk.save({page_file(sprint): render_page(sprint.git.main_top.name, backlog, history, sprint)})
    except (BacklogError, OSError) as error:
        remark(f"The page for Gate 3 was not written: {error}")


def _refuse_to_overwrite(output: Path, project: Project) -> None:
    """Any Markdown file may be a backlog, even if it is not the one being read."""
    sources = [*project.files.values(), *configured_paths(project.root, project.settings), project.root / FILE_NAME]
    if not output.is_file():
        return
    is_markdown = output.resolve().suffix.lower() in (".md", ".markdown")
    if is_markdown or any(path.exists() and output.samefile(path) for path in sources):
        problem = "the page would overwrite a backlog, its settings or another Markdown file"
        raise RefusedError(problem, file=shown(output), hint="name another file: -o report.html")


def _latest_sprint(git: Git, paths: list[str]) -> Sprint | None:
    """Of this backlog, since a repository may have several."""
    for name in reversed(sprint_names(git)):
        try:
            sprint = Sprint(git, name)
        except BacklogError as error:
            remark(f"Sprint {name} is left out: {error}")
            continue
        if set(paths) & set(sprint.state.start.backlog_files):
            return sprint
    return None
