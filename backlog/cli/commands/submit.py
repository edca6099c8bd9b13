from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import Json, Which
from backlog.cli.registry import Panel, command
from backlog.operations.deciding import submit_report
from backlog.shell import here, read_input
from backlog.views.sprints import report_decision
from grammar import limits


@command(Panel.SPRINTS, 5)
def submit(
    report: Annotated[
        Path, typer.Argument(help="The report, as JSON; `-` for standard input.", allow_dash=True, readable=False)
    ],
    name: Which = None,
    as_json: Json = False,
) -> None:
    """Hand in the report of a stage that the `manual` agent is waiting for.

    Example: `backlogc submit report.json`
    """
    project = here()
    data, _ = read_input(project, report, limits.REPORT_BYTES)
    report_decision(submit_report(project, name, data, str(report)), as_json)
