"""The everyday edits that take one story, or none. Each is one patch under the operator policy, saved at once."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.completion import StoryName, epic_ids
from backlog.cli.editing import (
    Criteria,
    Description,
    Due,
    Fields,
    Labels,
    Line,
    Needs,
    NewStatus,
    Owners,
    Points,
    Priority,
    named_owners,
    named_values,
    report_edit,
)
from backlog.cli.options import BacklogFile, DryRun, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations import editing
from backlog.shell import here
from grammar.errors import BacklogError
from grammar.patch import ADDABLE_FIELDS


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
    owners: Owners = None,
    labels: Labels = None,
    due: Due = None,
    fields: Fields = None,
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
    team = {"owners": named_owners(owners or []), "labels": labels, "due": due, "fields": named_values(fields)}
    _edit([{"op": "add_story", **values, **details, **team}], file, plan, dry_run, as_json)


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
        hint = f'backlogc split {shlex.quote(story)} "First part=2" "Second part=3"'
        raise BacklogError("a split needs two or more parts", hint=hint)
    sized = [(part, re.fullmatch(r"(.+)=\s*([\d.,]+)", part)) for part in parts]
    into = [{"title": found[1], "points": found[2]} if found else {"title": part} for part, found in sized]
    _edit([{"op": "split", "story": story, "into": into}], file, plan, dry_run, as_json)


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
    identifier: Annotated[str | None, typer.Option("--id", help="Its id; the next free one if left out.")] = None,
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
    ops: list[editing.Op] = [{"op": "add_epic", "title": title, "id": identifier, "after": after, "priority": priority}]
    ops += [{"op": "add_story", "epic": identifier or title, "title": each} for each in stories or ()]
    _edit(ops, file, plan, dry_run, as_json)


@command(Panel.EDIT, 10)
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


@command(Panel.EDIT, 11)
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


@command(Panel.EDIT, 12)
def archive(file: BacklogFile = None, dry_run: DryRun = False, plan: InPlan = None, as_json: Json = False) -> None:
    """Move the finished stories to a second file, or to where their tool keeps them. They still count.

    Example: `backlogc archive --dry-run`
    """
    _edit([{"op": "archive"}], file, plan, dry_run, as_json)


def _edit(ops: list[editing.Op], file: Path | None, plan: str | None, dry_run: bool, as_json: bool) -> None:
    report_edit(editing.edit(here(file, plan), ops, save=not dry_run), dry_run, as_json)
