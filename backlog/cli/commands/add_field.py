from typing import Annotated

import typer

from backlog.cli.editing import edit
from backlog.cli.options import BacklogFile, DryRun, Json
from backlog.cli.registry import Panel, command
from grammar.patch import FIELDS


@command(Panel.EDIT, 9)
def add_field(
    field: Annotated[str, typer.Argument(help=f"One of: {', '.join(FIELDS)}.")],
    file: BacklogFile = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Give every story a place for a value: a column in a table, a field under a heading.

    Example: `backlogc add-field status`
    """
    edit([{"op": "add_field", "field": field}], file, dry_run, as_json)
