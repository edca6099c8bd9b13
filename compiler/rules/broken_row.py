from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule
from grammar.diagnostics import Severity


@rule("error")
def broken_row(backlog: Compilation) -> Iterator[Violation]:
    """A row of a table of stories or epics does not fit its header.

    The row is still read as well as it can be, but Markdown viewers cut it short or show it as text.
    A row that only a blank line or a comment parts from its table is a warning.
    """
    batches = {story.batch for story in backlog.stories.all}
    tables = [table for document in backlog.documents.values() for table in document.columns if table in batches]
    if backlog.summary:
        tables.append(backlog.summary.columns.table)
    for table in tables:
        for row in (table.header, *table.rows):
            if row.misfit:
                is_story = table in batches and row.line in backlog.story_lines[table.source.name]
                severity: Severity = "error" if is_story or row is table.header else "warning"
                hint = "give it one cell for each column"
                yield Violation(table.source.span(row.line), row.misfit, hint, severity=severity)
            elif row.is_cut_off:
                problem = "a gap above this row cuts it off from its table"
                yield Violation(table.source.span(row.line), problem, "close the gap", severity="warning")
