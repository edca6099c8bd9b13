"""Adding the stories of another tool's table."""

from collections.abc import Mapping

from backlog.exchange.columns import Roles
from backlog.exchange.importing import Imported, import_tickets
from backlog.exchange.sheet import read_sheet
from backlog.exchange.tickets import Tickets
from backlog.operations.editing import change
from backlog.project import Project
from compiler.compilation import Compilation
from writer.write import Rewrite


def import_sheet(
    project: Project, data: bytes, name: str, columns: Mapping[str, str], epic: str | None, save: bool
) -> Imported:
    """`columns` gives roles to headers, and `epic` takes the stories that name none."""
    imported: Imported

    def importing(backlog: Compilation) -> Rewrite:
        nonlocal imported
        roles = Roles(backlog.lexicon, columns)
        tickets = Tickets(read_sheet(data, name, roles), roles, backlog.lexicon)
        imported = import_tickets(tickets, backlog, epic and epic.strip())
        return imported.rewrite

    change(project, importing, save)
    return imported
