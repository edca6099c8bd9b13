from typing import Annotated

import typer

from backlog.cli.editing import Priority, edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command


@command(Panel.EDIT, 8)
def add_epic(
    title: Annotated[str, typer.Argument(help="The epic's title.")],
    identifier: Annotated[str | None, typer.Option("--id", help="Its id; the next one if left out.")] = None,
    after: Annotated[str | None, typer.Option(help="The epic that it follows; the last one if left out.")] = None,
    priority: Priority = None,
    stories: Annotated[
        list[str] | None, typer.Option("--story", help="The title of a first story. May be repeated.")
    ] = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Add an epic, and its row in the summary.

    Example: `backlogc add-epic "Billing" --after E2`
    """
    ops: list[dict[str, object]] = [
        {"op": "add_epic", "title": title, "id": identifier, "after": after, "priority": priority}
    ]
    ops += [{"op": "add_story", "epic": identifier or title, "title": each} for each in stories or ()]
    edit(ops, file, dry_run, as_json)
