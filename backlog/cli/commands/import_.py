from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, InPlan, Json, Write
from backlog.cli.registry import Panel, command
from backlog.exchange.columns import CHOOSABLE
from backlog.operations.editing import Change
from backlog.operations.importing import import_sheet
from backlog.shell import here, read_input
from backlog.views.change import report_change
from backlog.views.terminal import note, remark, say_json
from grammar import limits
from grammar.errors import BacklogError
from grammar.text.wording import count


@command(Panel.TEAM, 6)
def import_(
    source: Annotated[Path, typer.Argument(help="A CSV or JSON file; `-` for standard input.", readable=False)],
    file: BacklogFile = None,
    write: Write = False,
    epic: Annotated[str | None, typer.Option(help="The epic for stories that name none.")] = None,
    update: Annotated[bool, typer.Option("--update", help="Also change the stories that are known.")] = False,
    columns: Annotated[
        list[str] | None, typer.Option("--column", metavar="HEADER=ROLE", help="What a column holds. May be repeated.")
    ] = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Preview the stories that Jira, Linear, GitHub or a spreadsheet would add, or add them with --write.

    Stories that the backlog already has are left as they are, unless you add --update.

    Example: `backlogc import jira.csv -b docs/backlog.md --write`
    """
    project, chosen = here(file, plan), dict(map(_column, columns or ()))
    data, name = read_input(project, source, limits.FILE_BYTES)
    imported = import_sheet(project, data, name, chosen, epic, write, update)
    if as_json:
        left_out = [omission._asdict() for omission in imported.omissions]
        account = {"added": imported.added, "known": imported.known, "updated": imported.updated, "left_out": left_out}
        say_json(dict(Change.of(imported.rewrite, write)) | account)
        return
    report_change(imported.rewrite, write, as_json, "Add --write to save.")
    for line, message in imported.omissions:
        note(f"{name}:{line}" if line else name, message)
    known = f"{len(imported.known)} already in the backlog" + f", {len(imported.updated)} of them changed" * update
    remark(f"{count(len(imported.added), 'new story', 'new stories')}; {known}.")


def _column(choice: str) -> tuple[str, str]:
    header, _, role = choice.rpartition("=")
    if not header or role not in (*CHOOSABLE, "ignore"):
        hint = f"write HEADER=ROLE, where ROLE is one of: {', '.join(CHOOSABLE)}, ignore"
        raise BacklogError(f"cannot read --column {choice}", hint=hint)
    return header, role
