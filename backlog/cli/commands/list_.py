from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.completion import OfEpic
from backlog.cli.options import BacklogFile, InPlan, Json, OfLabel, OfOwner
from backlog.cli.registry import Panel, command
from backlog.operations.reading import list_stories
from backlog.shell import here
from backlog.views.progress import show_stories
from backlog.views.terminal import remark, say, say_json
from grammar.model import Status


@command(Panel.CHECK, 4)
def list_(
    argument: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The same as -b.", readable=False)] = None,
    file: BacklogFile = None,
    status: Annotated[
        list[Status] | None, typer.Option(case_sensitive=False, help="Only with this status. May be repeated.")
    ] = None,
    epic: OfEpic = None,
    priority: Annotated[str | None, typer.Option(help="Only with this priority.")] = None,
    search: Annotated[str | None, typer.Option(help="Only with this text in the title or description.")] = None,
    ready: Annotated[bool, typer.Option("--ready", help="Only open stories that wait for nothing.")] = False,
    owner: OfOwner = None,
    label: OfLabel = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """List stories, with filters.

    Example: `backlogc list --epic E2 --status todo --status wip`
    """
    project = here(file or argument, plan)
    stories = list_stories(
        project,
        statuses=status or (),
        epic=epic,
        priority=priority,
        search=search,
        ready=ready,
        owner=owner,
        label=label,
    )
    if as_json:
        say_json({"stories": stories})
    elif stories:
        say(show_stories(stories))
    else:
        remark("No story matches.")
