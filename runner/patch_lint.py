"""No patch of an agent's may add a lint error."""

from collections import Counter

from compiler.compilation import Compilation
from compiler.lint import lint
from grammar.diagnostics import Diagnostic


def new_error(before: Compilation, after: Compilation) -> Diagnostic | None:
    """An error of a rule that is broken more often than before. Lines and sums move, so errors are only counted."""
    old, new = ([each for each in lint(backlog) if each.severity == "error"] for backlog in (before, after))
    worse = Counter(each.rule for each in new) - Counter(each.rule for each in old)
    suspects, known = [each for each in new if each.rule in worse], {each.message for each in old}
    return max(reversed(suspects), key=lambda each: each.message not in known, default=None)
