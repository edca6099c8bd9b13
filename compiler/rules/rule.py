"""What a rule is: a function from a compilation to findings, with a stable name."""

import inspect
from collections.abc import Callable, Iterable
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.figures.checked_figure import CheckedFigure
from compiler.resolve.epics import ResolvedEpic
from grammar.diagnostics import Severity
from grammar.model import Number, Span


class Finding(NamedTuple):
    """`fix` is a figure to correct or an epic to list. In `hint`, `{file}` stands for the backlog."""

    span: Span
    message: str
    hint: str = ""
    fix: CheckedFigure | ResolvedEpic | None = None
    severity: Severity | None = None
    stated: Number | None = None
    actual: Number | None = None


Check = Callable[[Compilation], Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    can_fix: bool
    check: Check

    @property
    def explanation(self) -> str:
        return inspect.getdoc(self.check) or ""

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(severity: Severity, can_fix: bool = False) -> Callable[[Check], Rule]:
    """The function's name is the rule's, and its docstring is what `backlogc rules` prints."""
    return lambda check: Rule(check.__name__.replace("_", "-"), severity, can_fix, check)
