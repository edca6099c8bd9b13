from shutil import get_terminal_size
from typing import Annotated

import typer

from backlog.cli.completion import OfEpic
from backlog.cli.options import File, InPlan, Json, OfLabel, OfOwner
from backlog.cli.registry import Panel, command
from backlog.operations.reading import in_columns, list_stories
from backlog.shell import here
from backlog.views.columns import show_columns
from backlog.views.terminal import say, say_json


@command(Panel.CHECK, 6)
def board(
    file: File = None,
    epic: OfEpic = None,
    owner: OfOwner = None,
    label: OfLabel = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most cards to draw in a column.")] = 15,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Draw the stories in a column for each status.

    Example: `backlogc board --owner ana`
    """
    columns = in_columns(list_stories(here(file, plan), epic=epic, owner=owner, label=label))
    if as_json:
        say_json({"columns": columns})
    else:
        say(show_columns(columns, get_terminal_size().columns, limit))
