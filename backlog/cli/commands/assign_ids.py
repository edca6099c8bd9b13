from typing import Annotated

import typer

from backlog.cli.editing import edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command


@command(Panel.EDIT, 10)
def assign_ids(
    prefix: Annotated[
        str | None, typer.Option(help="The ids' letters; those of the other stories if left out.")
    ] = None,
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Give an id to every story that has none.

    Example: `backlogc assign-ids --prefix APP`
    """
    edit([{"op": "assign_ids", "prefix": prefix}], file, dry_run, as_json)
