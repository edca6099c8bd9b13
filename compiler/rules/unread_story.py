from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule


@rule("warning")
def unread_story(backlog: Compilation) -> Iterator[Violation]:
    """Something looks like a story and was not read as one.

    If it is work, write it like its neighbours, or add its shape to `stories` in `backlogc.yaml`; a whole
    family is reported once. If it is not, say `headings: {Its heading: ignore}`.
    """
    for unread in backlog.unread:
        yield Violation(unread.span, f"not read as a story: {unread.reason}", "backlogc rules unread-story")
