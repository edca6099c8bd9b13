"""`export` and `import`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from backlog.cli.options import BacklogFile, File, Json
from backlog.exchange.columns import CHOOSABLE, Roles
from backlog.exchange.importing import Imported, import_tickets
from backlog.exchange.mermaid import as_mermaid
from backlog.exchange.records import as_csv, as_records
from backlog.exchange.sheet import read_sheet
from backlog.exchange.tickets import Tickets
from backlog.operations.editing import Change, change
from backlog.project import Project, shown
from backlog.views.change import report_change
from backlog.views.terminal import paint, remark, say, say_json
from compiler.compilation import Compilation
from grammar import limits
from grammar.errors import BacklogError
from grammar.text.wording import count
from writer import disk
from writer.write import Rewrite


class Format(StrEnum):
    CSV = "csv"
    JSON = "json"
    MERMAID = "mermaid"


def export(
    file: File = None,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to print.")] = Format.CSV,
    bom: Annotated[bool, typer.Option("--bom", help="Start the CSV with the mark by which Excel knows UTF-8.")] = False,
    as_json: Json = False,
) -> None:
    """Print the stories as CSV or JSON, or the plan as a Mermaid flowchart.

    Example: `backlogc export docs/backlog.md --format csv > backlog.csv`
    """
    backlog = Project.find(file).compile()
    if as_json or output is Format.JSON:
        say_json(as_records(backlog.model))
    elif output is Format.MERMAID:
        sys.stdout.buffer.write(as_mermaid(backlog).encode())
    elif sys.stdout.isatty():
        say(as_csv(backlog.model).replace("\r\n", "\n").rstrip("\n"))
    else:
        sys.stdout.buffer.write(as_csv(backlog.model).encode("utf-8-sig" if bom else "utf-8"))
    for unread in backlog.unread:
        _note(f"{unread.span.file}:{unread.span.line}", f"not exported: {unread.reason}")


def import_(
    source: Annotated[Path, typer.Argument(help="A CSV or JSON file; `-` for standard input.", readable=False)],
    file: BacklogFile = None,
    write: Annotated[bool, typer.Option("--write", help="Save the result.")] = False,
    epic: Annotated[str | None, typer.Option(help="The epic for stories that name none.")] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--column", metavar="HEADER=ROLE", help="What a column holds. May be repeated.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Preview the stories that Jira, Linear, GitHub or a spreadsheet would add, or add them with --write.

    Stories that the backlog already has are left as they are.

    Example: `backlogc import jira.csv -b docs/backlog.md --write`
    """
    chosen = dict(map(_column, columns or ()))
    name = "<stdin>" if source == Path("-") else shown(source)
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if source == Path("-") else disk.read(source, name)
    imported: Imported

    def importing(backlog: Compilation) -> Rewrite:
        nonlocal imported
        roles = Roles(backlog.lexicon, chosen)
        tickets = Tickets(read_sheet(data, name, roles), roles, backlog.lexicon)
        imported = import_tickets(tickets, backlog, epic and epic.strip())
        return imported.rewrite

    rewrite = change(Project.find(file), importing, save=write)
    if as_json:
        left_out = [omission._asdict() for omission in imported.omissions]
        account = {"added": imported.added, "known": imported.known, "left_out": left_out}
        say_json(dict(Change.of(rewrite, write)) | account)
        return
    report_change(rewrite, write, as_json, "Add --write to save.")
    for line, message in imported.omissions:
        _note(f"{name}:{line}" if line else name, message)
    remark(f"{count(len(imported.added), 'new story', 'new stories')}; {len(imported.known)} already in the backlog.")


def _note(where: str, message: str) -> None:
    remark(f"{paint('note:', 'yellow')} {where}: {message}")


def _column(choice: str) -> tuple[str, str]:
    header, _, role = choice.rpartition("=")
    if not header or role not in (*CHOOSABLE, "ignore"):
        hint = f"write HEADER=ROLE, where ROLE is one of: {', '.join(CHOOSABLE)}, ignore"
        raise BacklogError(f"cannot read --column {choice}", hint=hint)
    return header, role
