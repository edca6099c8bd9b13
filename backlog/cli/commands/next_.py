from typing import Annotated

import typer

from backlog.cli.options import File, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations.progress import outlook
from backlog.shell import here
from backlog.views.progress import show_outlook
from backlog.views.terminal import say, say_json


@command(Panel.CHECK, 3)
def next_(
    file: File = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Up to N stories, in build order.")] = None,
    points: Annotated[float | None, typer.Option(metavar="N", min=0, help="Up to N points, in build order.")] = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Show the first epic with work that is ready, or what blocks each story.

    Example: `backlogc next docs/backlog.md --points 13`
    """
    found = outlook(here(file, plan), limit, points)
    if as_json:
        say_json(found.next_work)
    else:
        say(show_outlook(found))
