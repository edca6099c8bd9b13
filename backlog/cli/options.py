"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

_FOUND = "Without it, backlogc.yaml names it, or it is found by its usual names."

File = Annotated[Path | None, typer.Argument(help=f"The backlog. {_FOUND}", show_default=False, readable=False)]
BacklogFile = Annotated[Path | None, typer.Option("--backlog", "-b", help=f"The backlog. {_FOUND}", readable=False)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AlwaysJson = Annotated[bool, typer.Option("--json", hidden=True)]
Write = Annotated[bool, typer.Option("--write", help="Save the result.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff, and save nothing.")]
WhichSprint = Annotated[
    str | None, typer.Option("--sprint", metavar="NAME", help="The sprint, if more than one is waiting.")
]
ShownSprint = Annotated[
    str | None, typer.Option("--sprint", metavar="NAME", help="The sprint to show; the latest if left out.")
]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who decides; git's user.name if left out.")]
InPlan = Annotated[str | None, typer.Option("--in", metavar="PLAN", help="Only this one of several plans.")]
OfOwner = Annotated[str | None, typer.Option(metavar="NAME", help="Only of this owner; `none` for no one's.")]
OfLabel = Annotated[str | None, typer.Option(metavar="NAME", help="Only with this label.")]
