from typing import Annotated

import typer

from backlog.cli.completion import StoryName, epic_ids, story_ids
from backlog.cli.editing import edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command


@command(Panel.EDIT, 4)
def move(
    story: StoryName,
    epic: Annotated[str | None, typer.Option(help="To the end of this epic.", autocompletion=epic_ids)] = None,
    after: Annotated[str | None, typer.Option(help="To just after this story.", autocompletion=story_ids)] = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Move a story to another epic or place.

    Example: `backlogc move TD-013 --epic E3`
    """
    edit([{"op": "move", "story": story, "epic": epic, "after": after}], file, dry_run, as_json)
