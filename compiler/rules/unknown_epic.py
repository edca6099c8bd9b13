from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule


@rule("error")
def unknown_epic(backlog: Compilation) -> Iterator[Violation]:
    """The summary table lists an epic that the backlog does not have.

    No fix deletes the row, because it holds text that someone wrote.
    """
    if (summary := backlog.summary) and summary.columns.lists_epics:
        for row, epic in summary.rows.items():
            if epic is None and row.cells[summary.key]:
                span = summary.columns.table.span(row, summary.key)
                message = f"the summary lists {row.cells[summary.key].strip('*')}, but there is no such epic"
                yield Violation(span, message, "write the epic, or delete the row")
