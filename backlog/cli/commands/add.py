from typing import Annotated

import typer

from backlog.cli.completion import epic_ids
from backlog.cli.editing import Criteria, Description, Needs, NewStatus, Points, Priority, edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command


@command(Panel.EDIT, 1)
def add(
    title: Annotated[str, typer.Argument(help="The story's title.")],
    epic: Annotated[
        str | None, typer.Option(help="Its epic; the last one if left out.", autocompletion=epic_ids)
    ] = None,
    points: Points = None,
    priority: Priority = None,
    status: NewStatus = None,
    identifier: Annotated[str | None, typer.Option("--id", help="Its id; the next free one if left out.")] = None,
    description: Description = None,
    criteria: Criteria = None,
    depends_on: Needs = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Add a story, in the style of its neighbours.

    Example: `backlogc add "Export as CSV" --epic E2 --points 3`
    """
    values = {"title": title, "epic": epic, "points": points, "priority": priority, "status": status, "id": identifier}
    details = {"description": description, "criteria": criteria, "depends_on": depends_on}
    edit([{"op": "add_story", **values, **details}], file, dry_run, as_json)
