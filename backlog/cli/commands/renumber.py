from typing import Annotated

import typer

from backlog.cli.completion import StoryName
from backlog.cli.editing import Line, edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command


@command(Panel.EDIT, 7)
def renumber(
    story: StoryName,
    new_id: Annotated[str | None, typer.Argument(help="The new id; the next free one if left out.")] = None,
    line: Line = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Give a story another id. Dependencies on it follow.

    Example: `backlogc renumber 3.4 --line 58`
    """
    edit([{"op": "renumber", "story": story, "id": new_id, "line": line}], file, dry_run, as_json)
