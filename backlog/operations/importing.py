"""Adding or updating the stories of another tool's table."""

from collections.abc import Mapping

from backlog.exchange.columns import Roles
from backlog.exchange.importing import Imported, import_tickets
from backlog.exchange.plans import import_by_plan
from backlog.exchange.sheet import Sheet, read_sheet
from backlog.exchange.tickets import Tickets
from backlog.operations.editing import change
from backlog.project import Project
from compiler.compilation import Compilation
from writer.write import Rewrite


def import_sheet(
    project: Project,
    data: bytes,
    name: str,
    columns: Mapping[str, str],
    epic: str | None,
    save: bool,
    update: bool = False,
) -> Imported:
    """`columns` gives roles to headers, and `epic` takes the stories that name none."""
    imported: Imported

    def importing(backlog: Compilation) -> Rewrite:
        nonlocal imported
        roles = Roles(backlog.lexicon, columns)

        def into(sheet: Sheet, plan: Compilation) -> Imported:
            return import_tickets(Tickets(sheet, roles, plan.lexicon), plan, epic and epic.strip(), update)

        imported = import_by_plan(read_sheet(data, name, roles), backlog, into)
        return imported.rewrite

    change(project, importing, save)
    return imported
