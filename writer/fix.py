"""Repairs of what lint is certain about."""

from compiler.compilation import Compilation
from compiler.lint import violations
from compiler.to_model import values_of
from grammar.errors import RefusedError
from writer.apply.operations import Outcome
from writer.render.figures import finish
from writer.style.context import RenderContext
from writer.write import Rewrite

# A fix can make another certain, as a count does the percentage beside it.
_MOST_PASSES = 3


def fix(backlog: Compilation) -> Rewrite:
    current, outcomes = backlog, []
    for _ in range(_MOST_PASSES):
        found = violations(current)
        if not any(violation.fix for _, violation in found) or any(rule.name == "conflict-marker" for rule, _ in found):
            break
        context = RenderContext(current)
        context.apply(edit for _, violation in found if violation.fix for edit in violation.fix())
        outcomes += [Outcome(changed=True, says=violation.message) for _, violation in found if violation.fix]
        current = finish(context)[0]
    if list(map(values_of, current.stories.all)) != list(map(values_of, backlog.stories.all)):
        raise RefusedError("the fixes would change how the stories are read", hint="correct the findings by hand")
    return Rewrite(backlog, current, tuple(outcomes))
