"""What a rule is: a function from a compilation to violations, with a stable name."""

import inspect
from collections.abc import Callable, Iterable
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown.edits import Edit
from grammar.diagnostics import Severity
from grammar.model import Number, Span


class Violation(NamedTuple):
    """`fix` gives the edits that repair it, unasked only if it `is_safe`.

    In `hint`, `{file}` stands for the backlog.
    """

    span: Span
    message: str
    hint: str = ""
    fix: Callable[[], Iterable[Edit]] | None = None
    is_safe: bool = True
    severity: Severity | None = None
    stated: Number | None = None
    actual: Number | None = None


Check = Callable[[Compilation], Iterable[Violation]]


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


REGISTERED: dict[str, Rule] = {}


def rule(severity: Severity, can_fix: bool = False) -> Callable[[Check], Rule]:
    """The function's name is the rule's, and its docstring is what `backlogc rules` prints."""

    def register(check: Check) -> Rule:
        name = check.__name__.replace("_", "-")
        REGISTERED[name] = Rule(name, severity, can_fix, check)
        return REGISTERED[name]

    return register
