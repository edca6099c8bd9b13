from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule


@rule("error")
def broken_front_matter(backlog: Compilation) -> Iterator[Violation]:
    """The YAML of a story's file, or of a file of statuses, cannot be read.

    That file's stories are left out until it is mended. The other files are read as ever.
    """
    for document in backlog.documents.values():
        if fault := document.fault:
            hint = "check the indentation and brackets, and put quotes around text that holds `:` or `#`"
            yield Violation(document.source.span(fault.line or 1), fault.message, hint)
