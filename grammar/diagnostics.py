"""What lint has to say about one place in a file."""

from typing import Literal

from grammar.model import Frozen, Number

Severity = Literal["error", "warning"]


class Diagnostic(Frozen):
    """Lines and columns count from 1. `stated` and `actual` are set for a wrong figure."""

    file: str
    line: int
    column: int
    end_column: int
    rule: str
    severity: Severity
    message: str
    hint: str = ""
    fixable: bool = False
    stated: Number | None = None
    actual: Number | None = None
