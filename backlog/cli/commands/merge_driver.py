from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.registry import Panel, command
from backlog.operations.merging import Versions, merge_file
from backlog.shell import here
from backlog.views.terminal import remark


@command(Panel.TEAM, 6)
def merge_driver(
    base: Path, ours: Path, theirs: Path, marker_size: int, path: Annotated[Path, typer.Argument(readable=False)]
) -> None:
    """What git calls after `git-setup`. The result replaces OURS; exits 1 on a conflict.

    Example: `backlogc merge-driver %O %A %B %L %P`
    """
    is_clean = merge_file(
        here(), path, Versions(base, ours, theirs), marker_size, lambda text: remark(f"backlogc: {text}")
    )
    raise typer.Exit(not is_clean)
