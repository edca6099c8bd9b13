from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.registry import Panel, command
from backlog.operations.merging import Versions, merge_file
from backlog.shell import here
from backlog.views.terminal import remark


@command(Panel.TEAM, 8)
def merge_driver(
    base: Annotated[Path, typer.Argument(help="The common ancestor's version.")],
    ours: Annotated[Path, typer.Argument(help="Our version.")],
    theirs: Annotated[Path, typer.Argument(help="Their version.")],
    marker_size: Annotated[int, typer.Argument(help="The length of a conflict marker.")],
    path: Annotated[Path, typer.Argument(help="The file's path in the repository.", readable=False)],
) -> None:
    """What git calls after `git-setup`. The result replaces OURS; exits 1 on a conflict.

    Example: `backlogc merge-driver %O %A %B %L %P`
    """
    versions = Versions(base, ours, theirs)
    is_clean = merge_file(here(), path, versions, marker_size, lambda text: remark(f"backlogc: {text}"))
    raise typer.Exit(not is_clean)
