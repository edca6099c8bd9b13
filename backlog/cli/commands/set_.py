from typing import Annotated

import typer

from backlog.cli.completion import StoryName
from backlog.cli.editing import Criteria, Description, Needs, NewStatus, Points, Priority, edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command
from grammar.errors import BacklogError


@command(Panel.EDIT, 2)
def set_(
    story: StoryName,
    status: NewStatus = None,
    points: Points = None,
    priority: Priority = None,
    title: Annotated[str | None, typer.Option(help="The new title.")] = None,
    description: Description = None,
    criteria: Criteria = None,
    notes: Annotated[list[str] | None, typer.Option("--note", help="A note to add. May be repeated.")] = None,
    depends_on: Needs = None,
    dropped: Annotated[list[str] | None, typer.Option("--drop-dependency", help="Stop waiting for this.")] = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Change a story's values, and the figures that depend on them.

    Example: `backlogc set TD-010 --status wip --points 5`
    """
    lists = (
        ("add_criterion", "text", criteria),
        ("add_note", "text", notes),
        ("remove_dependency", "on", dropped),
        ("add_dependency", "on", depends_on),
    )
    values = {"status": status, "points": points, "priority": priority, "description": description, "title": title}
    ops: list[dict[str, object]] = [
        {"op": op, "story": story, key: each} for op, key, items in lists for each in items or ()
    ]
    ops += [{"op": f"set_{name}", "story": story, name: value} for name, value in values.items() if value is not None]
    if not ops:
        raise BacklogError("nothing to set", hint=f"say what, as in: backlogc set {story} --status wip")
    edit(ops, file, dry_run, as_json)
