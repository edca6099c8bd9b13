import sys
from typing import Annotated, Literal

import typer

from backlog.cli.options import File, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.exchange.mermaid import as_mermaid
from backlog.exchange.records import as_csv, as_records
from backlog.shell import here
from backlog.views.terminal import note, say, say_json

Format = Literal["csv", "json", "mermaid"]


@command(Panel.TEAM, 5)
def export(
    file: File = None,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to print.")] = "csv",
    bom: Annotated[bool, typer.Option("--bom", help="Start the CSV with the mark by which Excel knows UTF-8.")] = False,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Print the stories as CSV or JSON, or the plan as a Mermaid flowchart.

    Example: `backlogc export docs/backlog.md --format csv > backlog.csv`
    """
    backlog = here(file, plan).compile()
    if as_json or output == "json":
        say_json(as_records(backlog.model))
    elif output == "mermaid":
        sys.stdout.buffer.write(as_mermaid(backlog).encode())
    elif sys.stdout.isatty():
        say(as_csv(backlog.model, backlog.lexicon).replace("\r\n", "\n").rstrip("\n"))
    else:
        sys.stdout.buffer.write(as_csv(backlog.model, backlog.lexicon).encode("utf-8-sig" if bom else "utf-8"))
    for unread in backlog.unread:
        note(f"{unread.span.file}:{unread.span.line}", f"not exported: {unread.reason}")
