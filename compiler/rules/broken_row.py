from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Finding, rule
from grammar.diagnostics import Severity


@rule("error")
def broken_row(backlog: Compilation) -> Iterator[Finding]:
    """A row of a table of stories or epics does not fit its header.

    The row is still read as well as it can be, but Markdown viewers cut it short or show it as text.
    A row that only a blank line or a comment parts from its table is a warning.
    """
    tables = [*dict.fromkeys(story.columns.table for story in backlog.stories.all if story.columns)]
    if backlog.summary:
        tables.append(backlog.summary.columns.table)
    stories = {story.row for story in backlog.stories.all}
    for table in tables:
        for row in (table.header, *table.rows):
            if row.misfit:
                severity: Severity = "error" if row in stories or row is table.header else "warning"
                hint = "give it one cell for each column"
                yield Finding(table.source.span(row.line), row.misfit, hint, severity=severity)
            elif row.is_cut_off:
                problem = "a gap above this row cuts it off from its table"
                yield Finding(table.source.span(row.line), problem, "close the gap", severity="warning")
