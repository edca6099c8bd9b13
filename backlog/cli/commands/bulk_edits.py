"""The everyday edits that take several stories, as one patch."""

import shlex
from typing import Annotated

import typer

from backlog.cli.completion import epic_ids, story_ids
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
    StoryNames,
    named_owners,
    named_values,
    report_edit,
)
from backlog.cli.options import BacklogFile, DryRun, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations.editing import Op, edit_each
from backlog.shell import here
from grammar.errors import BacklogError


@command(Panel.EDIT, 2)
def set_(
    stories: StoryNames,
    status: NewStatus = None,
    points: Points = None,
    priority: Priority = None,
    title: Annotated[str | None, typer.Option(help="The new title.")] = None,
    description: Description = None,
    criteria: Criteria = None,
    notes: Annotated[list[str] | None, typer.Option("--note", help="A note to add. May be repeated.")] = None,
    depends_on: Needs = None,
    unneeded: Annotated[
        list[str] | None,
        typer.Option("--drop-dependency", help="A story or epic to stop waiting for. May be repeated."),
    ] = None,
    owners: Owners = None,
    labels: Labels = None,
    unlabelled: Annotated[
        list[str] | None, typer.Option("--drop-label", metavar="NAME", help="A label to take off. May be repeated.")
    ] = None,
    due: Due = None,
    fields: Fields = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Change the values of stories, and the figures that depend on them.

    Example: `backlogc set TD-010 TD-012 --status wip --owner ana`
    """
    lists = (
        ("add_criterion", "text", criteria),
        ("add_note", "text", notes),
        ("remove_dependency", "on", unneeded),
        ("add_dependency", "on", depends_on),
        ("remove_label", "label", unlabelled),
        ("add_label", "label", labels),
    )
    own = {"status": status, "points": points, "priority": priority, "description": description}
    team = {"owners": owners and named_owners(owners), "due": due}
    values = {**own, **team, "title": title}  # The title comes last, since a story may be named by it.
    ops: list[Op] = [{"op": op, key: each} for op, key, items in lists for each in items or ()]
    ops += [{"op": "set_field", "name": name, "value": value} for name, value in named_values(fields).items()]
    ops += [{"op": f"set_{name}", name: value} for name, value in values.items() if value is not None]
    if not ops:
        raise BacklogError(
            "nothing to set", hint=f"say what, as in: backlogc set {shlex.quote(stories[0])} --status wip"
        )

    def ops_for(names: list[str]) -> list[Op]:
        _refuse_several(names, title and "--title")
        return [{**op, "story": name} for name in names for op in ops]

    report_edit(edit_each(here(file, plan), stories, ops_for, save=not dry_run), dry_run, as_json)


@command(Panel.EDIT, 3)
def done(
    stories: StoryNames, file: BacklogFile = None, dry_run: DryRun = False, plan: InPlan = None, as_json: Json = False
) -> None:
    """Mark stories done.

    Example: `backlogc done TD-001 TD-010..TD-012`
    """

    def ops_for(names: list[str]) -> list[Op]:
        return [{"op": "set_status", "story": name, "status": "done"} for name in names]

    report_edit(edit_each(here(file, plan), stories, ops_for, save=not dry_run), dry_run, as_json)


@command(Panel.EDIT, 4)
def move(
    stories: StoryNames,
    epic: Annotated[str | None, typer.Option(help="To the end of this epic.", autocompletion=epic_ids)] = None,
    after: Annotated[str | None, typer.Option(help="To just after this story.", autocompletion=story_ids)] = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Move stories to another epic or place, in the order given.

    Example: `backlogc move TD-013 --epic E3`
    """

    def ops_for(names: list[str]) -> list[Op]:
        places = zip(names, [after, *(names if after else [None] * len(names))], strict=False)
        return [{"op": "move", "story": name, "epic": epic, "after": above} for name, above in places]

    report_edit(edit_each(here(file, plan), stories, ops_for, save=not dry_run), dry_run, as_json)


@command(Panel.EDIT, 6)
def remove(
    stories: StoryNames,
    line: Line = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Delete stories. Their ids stay in a comment, so that they are never handed out again.

    Example: `backlogc remove TD-032`
    """

    def ops_for(names: list[str]) -> list[Op]:
        _refuse_several(names, line and "--line")
        return [{"op": "remove", "story": name, "line": line} for name in names]

    report_edit(edit_each(here(file, plan), stories, ops_for, save=not dry_run), dry_run, as_json)


def _refuse_several(names: list[str], option: object) -> None:
    if option and len(names) > 1:
        raise BacklogError(f"{option} is for one story, and {len(names)} are named", hint="name one at a time")
