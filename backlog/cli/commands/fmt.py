from typing import Annotated

import typer

from backlog.cli.options import File, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations.editing import Change
from backlog.operations.formatting import format_backlog
from backlog.shell import here
from backlog.views.change import print_diff
from backlog.views.terminal import remark, say_json


@command(Panel.EDIT, 13)
def fmt(
    file: File = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if the file would change, and save nothing.")] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show the diff, and save nothing. Exits as --check does.")
    ] = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Format the backlog with mdformat. Refused if any story or text would be lost.

    Example: `backlogc fmt docs/backlog.md --diff`
    """
    saving = not (check or diff)
    rewrite = format_backlog(here(file, plan), saving)
    files = ", ".join(rewrite.changed_files)
    if as_json:
        say_json(Change.of(rewrite, saving))
    else:
        if diff:
            print_diff(rewrite)
        remark("Already formatted." if not files else f"Formatted {files}." if saving else f"Would format {files}.")
    raise typer.Exit(bool(files) and not saving)
