from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import File, InPlan, Json, ShownSprint
from backlog.cli.registry import Panel, command
from backlog.operations.reporting import write_report
from backlog.shell import here
from backlog.views.report.page import render_page
from backlog.views.terminal import remark, say, say_json


@command(Panel.TEAM, 4, is_long_running=True)
def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.html", help="Where to save the page.", readable=False)
    ],
    file: File = None,
    name: ShownSprint = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Write one HTML page that needs no network: progress, dependencies, a board, burn-up, lint and a sprint.

    Example: `backlogc report docs/backlog.md -o report.html`
    """
    project = here(file, plan)
    sprint = write_report(project, output, name, render_page, remark).sprint
    if as_json:
        say_json({"report": project.name_of(output), "sprint": sprint and sprint.name})
    else:
        say(f"Wrote {project.name_of(output)}")
