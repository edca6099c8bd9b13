from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations import claiming
from backlog.shell import here
from backlog.views.story import show_story
from backlog.views.terminal import remark, say, say_json


@command(Panel.TEAM, 1)
def claim(
    owner: Annotated[str, typer.Option(metavar="NAME", help="Who takes it.")],
    file: BacklogFile = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Take the next ready story that is free or yours, and mark it started. Exits 1 if there is none.

    Example: `backlogc claim --owner ana --json`
    """
    story, rewrite = claiming.claim(here(file, plan), owner)
    if as_json:
        say_json({"story": story})
    elif story:
        say(show_story(story))
    files = ", ".join(rewrite.changed_files)
    remark(f"Saved {files}." if story else f"Nothing is ready for {owner}. See: backlogc next")
    raise typer.Exit(story is None)
