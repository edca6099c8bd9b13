from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Finding, rule


@rule("error")
def conflict_marker(backlog: Compilation) -> Iterator[Finding]:
    """A merge conflict was left in the file.

    Both sides are read as if they were meant, so nothing is written until it is resolved.
    """
    for document in backlog.documents.values():
        fenced = {line for b in document.blocks if b.kind == "fence" for line in range(b.line, b.end + 1)}
        for number, line in enumerate(document.source.lines, 1):
            if line.startswith("<<<<<<< ") and number not in fenced:
                yield Finding(
                    document.source.span(number), "unresolved merge conflict", "keep one side, and delete the markers"
                )
