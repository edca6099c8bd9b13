from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule
from grammar.model import Span


@rule("error")
def no_stories(backlog: Compilation) -> Iterator[Violation]:
    """No story was found.

    Stories are table rows, headings with fields, or checklist items. If the file has some, `backlogc
    explain` says what they were taken for, and `columns` or `headings` in `backlogc.yaml` corrects it.
    """
    if not backlog.stories.all:
        yield Violation(
            Span(next(iter(backlog.documents)), 1, 0, 0), "no stories were found", "backlogc explain {file}"
        )
