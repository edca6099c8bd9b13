"""What the everyday edits share. Each is one patch under the operator policy, saved at once."""

from pathlib import Path
from typing import Annotated

import typer

from backlog.operations import editing
from backlog.shell import here
from backlog.views.change import report_change
from grammar.yaml.field_types import SETTABLE

Points = Annotated[str | None, typer.Option(metavar="N", help="The estimate; `?` for none.")]
Priority = Annotated[str | None, typer.Option(help="The priority, in the file's words.")]
NewStatus = Annotated[
    str | None, typer.Option(help="todo, wip, done, blocked, parked or dropped.", autocompletion=lambda: SETTABLE)
]
Description = Annotated[str | None, typer.Option(help="The description.")]
Criteria = Annotated[list[str] | None, typer.Option("--criterion", help="An acceptance criterion. May be repeated.")]
Needs = Annotated[list[str] | None, typer.Option("--depends-on", help="A story or epic to wait for. May be repeated.")]
Line = Annotated[int | None, typer.Option(help="The story's line, if its id is ambiguous.")]


def edit(ops: list[dict[str, object]], file: Path | None, dry_run: bool, as_json: bool) -> None:
    report_change(editing.edit(here(file), ops, save=not dry_run), not dry_run, as_json, "Leave out --dry-run to save.")
