from typing import Annotated

import typer

from backlog.cli.options import By, Json, Which
from backlog.cli.registry import Panel, command
from backlog.operations.deciding import resolve_blocker
from backlog.shell import here
from backlog.views.sprints import report_decision


@command(Panel.SPRINTS, 4)
def resolve(
    blocker: Annotated[str, typer.Argument(help="The blocker's id, such as B1.")],
    answer: Annotated[str, typer.Argument(help="Your answer, or an option's number.")] = "",
    response: Annotated[str, typer.Option(help="The answer, as an option.")] = "",
    skip: Annotated[bool, typer.Option("--skip", help="Give the task up. Its story is marked blocked.")] = False,
    by: By = None,
    name: Which = None,
    as_json: Json = False,
) -> None:
    """Answer a blocker. Its work is queued again, with fresh attempts.

    Example: `backlogc resolve B1 "Use SQLite"`
    """
    report_decision(resolve_blocker(here(), name, blocker, answer or response, skip, by), as_json)
