from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Finding, rule


@rule("error", can_fix=True)
def epic_not_in_summary(backlog: Compilation) -> Iterator[Finding]:
    """An epic with stories has no row in the summary table.

    The summary sets the build order, so whoever reads only the summary never gets to this epic. The
    fix adds its row after that of the epic above it in the document.
    """
    if summary := backlog.summary:
        listed = set(summary.listed)
        for group in backlog.epics.all:
            if group.stories and group not in listed and (group.kind == "epic" or summary.columns.lists_epics):
                line = summary.columns.table.header.line
                yield Finding(group.span, f"epic {group.id} is missing from the summary on line {line}", fix=group)
