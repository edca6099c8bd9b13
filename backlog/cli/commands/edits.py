"""The everyday edits. Each is one patch under the operator policy, saved at once."""

import re
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.completion import StoryName, epic_ids, story_ids
from backlog.cli.options import BacklogFile, DryRun, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations import editing
from backlog.shell import here
from backlog.views.change import report_change
from grammar.errors import BacklogError
from grammar.patch import ADDABLE_FIELDS
from grammar.yaml.field_types import SETTABLE

Points = Annotated[str | None, typer.Option(metavar="N", help="The estimate; `?` for none.")]
Priority = Annotated[str | None, typer.Option(help="The priority, in the file's words.")]
NewStatus = Annotated[
    str | None, typer.Option(help="todo, wip, done, blocked, parked or dropped.", autocompletion=lambda: SETTABLE)
]
Description = Annotated[str | None, typer.Option(help="The description.")]
Criteria = Annotated[list[str] | None, typer.Option("--criterion", help="An acceptance criterion. May be repeated.")]
Needs = Annotated[list[str] | None, typer.Option("--depends-on", help="A story or epic to wait for. May be repeated.")]
Line = Annotated[int | None, typer.Option(help="The story's line, if its id is ambiguous.")]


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
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Add a story, in the style of its neighbours.

    Example: `backlogc add "Export as CSV" --epic E2 --points 3`
    """
    values = {"title": title, "epic": epic, "points": points, "priority": priority, "status": status, "id": identifier}
    details = {"description": description, "criteria": criteria, "depends_on": depends_on}
    _edit([{"op": "add_story", **values, **details}], file, plan, dry_run, as_json)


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
    plan: InPlan = None,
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
    _edit(ops, file, plan, dry_run, as_json)


@command(Panel.EDIT, 3)
def done(
    stories: Annotated[
        list[str], typer.Argument(metavar="ID...", help="The stories' ids, or titles.", autocompletion=story_ids)
    ],
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Mark stories done.

    Example: `backlogc done TD-001 TD-002`
    """
    _edit([{"op": "set_status", "story": story, "status": "done"} for story in stories], file, plan, dry_run, as_json)


@command(Panel.EDIT, 4)
def move(
    story: StoryName,
    epic: Annotated[str | None, typer.Option(help="To the end of this epic.", autocompletion=epic_ids)] = None,
    after: Annotated[str | None, typer.Option(help="To just after this story.", autocompletion=story_ids)] = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Move a story to another epic or place.

    Example: `backlogc move TD-013 --epic E3`
    """
    _edit([{"op": "move", "story": story, "epic": epic, "after": after}], file, plan, dry_run, as_json)


@command(Panel.EDIT, 5)
def split(
    story: StoryName,
    parts: Annotated[list[str], typer.Argument(metavar="TITLE[=POINTS]...", help="Two or more parts.")],
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Replace a story with its parts.

    Example: `backlogc split TD-011 "Read the playlist=2" "Queue its items=3"`
    """
    if len(parts) < 2:
        raise BacklogError(
            "a split needs two or more parts", hint=f'backlogc split {story} "First part=2" "Second part=3"'
        )
    sized = [(part, re.fullmatch(r"(.+)=\s*([\d.,]+)", part)) for part in parts]
    into = [{"title": found[1], "points": found[2]} if found else {"title": part} for part, found in sized]
    _edit([{"op": "split", "story": story, "into": into}], file, plan, dry_run, as_json)


@command(Panel.EDIT, 6)
def remove(
    story: StoryName,
    line: Line = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Delete a story. Its id stays in a comment, so that it is never handed out again.

    Example: `backlogc remove TD-032`
    """
    _edit([{"op": "remove", "story": story, "line": line}], file, plan, dry_run, as_json)


@command(Panel.EDIT, 7)
def renumber(
    story: StoryName,
    new_id: Annotated[str | None, typer.Argument(help="The new id; the next free one if left out.")] = None,
    line: Line = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Give a story another id. Dependencies on it follow.

    Example: `backlogc renumber 3.4 --line 58`
    """
    _edit([{"op": "renumber", "story": story, "id": new_id, "line": line}], file, plan, dry_run, as_json)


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
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Add an epic, and its row in the summary.

    Example: `backlogc add-epic "Billing" --after E2`
    """
    ops: list[dict[str, object]] = [
        {"op": "add_epic", "title": title, "id": identifier, "after": after, "priority": priority}
    ]
    ops += [{"op": "add_story", "epic": identifier or title, "title": each} for each in stories or ()]
    _edit(ops, file, plan, dry_run, as_json)


@command(Panel.EDIT, 9)
def add_field(
    field: Annotated[str, typer.Argument(help=f"One of: {', '.join(ADDABLE_FIELDS)}.")],
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Give every story a place for a value: a column in a table, a field under a heading.

    Example: `backlogc add-field status`
    """
    _edit([{"op": "add_field", "field": field}], file, plan, dry_run, as_json)


@command(Panel.EDIT, 10)
def assign_ids(
    prefix: Annotated[
        str | None, typer.Option(help="The ids' letters; those of the other stories if left out.")
    ] = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Give an id to every story that has none.

    Example: `backlogc assign-ids --prefix APP`
    """
    _edit([{"op": "assign_ids", "prefix": prefix}], file, plan, dry_run, as_json)


def _edit(ops: list[dict[str, object]], file: Path | None, plan: str | None, dry_run: bool, as_json: bool) -> None:
    report_change(
        editing.edit(here(file, plan), ops, save=not dry_run), not dry_run, as_json, "Leave out --dry-run to save."
    )
