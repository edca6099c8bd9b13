from typing import Annotated

import typer

from backlog.cli.completion import story_ids
from backlog.cli.editing import edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command


@command(Panel.EDIT, 3)
def done(
    stories: Annotated[
        list[str], typer.Argument(metavar="ID...", help="The stories' ids, or titles.", autocompletion=story_ids)
    ],
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Mark stories done.

    Example: `backlogc done TD-001 TD-002`
    """
    edit([{"op": "set_status", "story": story, "status": "done"} for story in stories], file, dry_run, as_json)
