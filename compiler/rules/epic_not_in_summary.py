from collections.abc import Iterator
from functools import partial

from compiler.compilation import Compilation
from compiler.markdown.escape import Caution, inline
from compiler.rules.rule import Violation, rule
from compiler.summary_row import Listing, summary_row


@rule("error", can_fix=True)
def epic_not_in_summary(backlog: Compilation) -> Iterator[Violation]:
    """An epic with stories has no row in the summary table.

    The summary sets the build order, so whoever reads only the summary never gets to this epic. The
    fix adds its row after that of the epic above it in the document.
    """
    if summary := backlog.summary:
        above = dict(zip(backlog.stated_order[1:], backlog.stated_order, strict=False))
        for epic in backlog.epics.all:
            if epic.stories and epic not in summary.row_of and (epic.kind == "epic" or summary.columns.lists_epics):
                message = f"epic {epic.id} is missing from the summary on line {summary.columns.table.header.line}"
                listing = Listing(epic.id, epic.title, inline(epic.title, Caution.STRUCTURE), epic.priority)
                yield Violation(epic.span, message, fix=partial(summary_row, listing, above.get(epic), backlog))
