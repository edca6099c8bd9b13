"""What the commands that edit share."""

import shlex
from typing import Annotated

import typer

from backlog.cli.completion import story_ids
from backlog.views.change import report_change
from grammar.errors import BacklogError
from grammar.yaml.field_types import SETTABLE
from writer.write import Rewrite

Points = Annotated[str | None, typer.Option(metavar="N", help="The estimate; `?` for none.")]
Priority = Annotated[str | None, typer.Option(help="The priority, in the file's words.")]
NewStatus = Annotated[
    str | None, typer.Option(help="todo, wip, done, blocked, parked or dropped.", autocompletion=lambda: SETTABLE)
]
Description = Annotated[str | None, typer.Option(help="The description.")]
Criteria = Annotated[list[str] | None, typer.Option("--criterion", help="An acceptance criterion. May be repeated.")]
Needs = Annotated[list[str] | None, typer.Option("--depends-on", help="A story or epic to wait for. May be repeated.")]
Line = Annotated[int | None, typer.Option(help="The story's line, if its id is ambiguous.")]
Owners = Annotated[
    list[str] | None, typer.Option("--owner", metavar="NAME", help="Who has it; `none` for no one. May be repeated.")
]
Labels = Annotated[list[str] | None, typer.Option("--label", metavar="NAME", help="A label to add. May be repeated.")]
Due = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="When it is due; `none` for never.")]
Fields = Annotated[
    list[str] | None, typer.Option("--field", metavar="NAME=VALUE", help="Any other column or field. May be repeated.")
]
StoryNames = Annotated[
    list[str],
    typer.Argument(metavar="ID...", help="Ids, titles, or ranges such as US-3..US-7.", autocompletion=story_ids),
]


def named_owners(owners: list[str]) -> list[str]:
    return [name for name in owners if name.strip().lower() not in ("", "-", "none")]


def named_values(fields: list[str] | None) -> dict[str, str]:
    pairs = [each.partition("=") for each in fields or ()]
    for name, sign, _ in pairs:
        if not sign:
            raise BacklogError(f"`--field {name}` has no value", hint=f"--field {shlex.quote(f'{name}=VALUE')}")
    return {name: value.strip() or "-" for name, _, value in pairs}


def report_edit(rewrite: Rewrite, dry_run: bool, as_json: bool) -> None:
    report_change(rewrite, not dry_run, as_json, "Leave out --dry-run to save.")
