import re
from typing import Annotated

import typer

from backlog.cli.completion import StoryName
from backlog.cli.editing import edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command
from grammar.errors import BacklogError


@command(Panel.EDIT, 5)
def split(
    story: StoryName,
    parts: Annotated[list[str], typer.Argument(metavar="TITLE[=POINTS]...", help="Two or more parts.")],
    file: BacklogFile = None,
    dry_run: DryRun = False,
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
    edit([{"op": "split", "story": story, "into": into}], file, dry_run, as_json)
