from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule


@rule("error")
def conflict_marker(backlog: Compilation) -> Iterator[Violation]:
    """A merge conflict was left in the file.

    Both sides are read as if they were meant, so nothing is written until it is resolved.
    """
    for document in backlog.documents.values():
        for number, line in enumerate(document.source.lines, 1):
            if line.startswith("<<<<<<< ") and number not in document.fenced_lines:
                yield Violation(
                    document.source.span(number), "unresolved merge conflict", "keep one side, and delete the markers"
                )
