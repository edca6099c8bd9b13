from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Finding, rule


@rule("error")
def unknown_epic(backlog: Compilation) -> Iterator[Finding]:
    """The summary table lists an epic that the backlog does not have.

    No fix deletes the row, because it holds text that someone wrote.
    """
    if (summary := backlog.summary) and summary.columns.lists_epics:
        for row, group in summary.rows.items():
            if group is None and row.cells[summary.key]:
                span = summary.columns.table.span(row, summary.key)
                message = f"the summary lists {row.cells[summary.key].strip('*')}, but there is no such epic"
                yield Finding(span, message, "write the epic, or delete the row")
