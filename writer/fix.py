"""Repairs of what lint is certain about."""

from compiler.compilation import Compilation
from compiler.lint import findings
from compiler.resolve.resolved import ResolvedEpic
from grammar.errors import RefusedError
from writer.apply.operations import Outcome
from writer.read_back import values_of
from writer.render.figures import finish, put_figure
from writer.render.summary import add_summary_row
from writer.style.context import RenderContext
from writer.write import Rewrite

# A fix can make another certain, as a count does the percentage beside it.
_MOST_PASSES = 3


def fix(backlog: Compilation) -> Rewrite:
    current, outcomes = backlog, []
    for _ in range(_MOST_PASSES):
        found = findings(current)
        if not any(finding.fix for _, finding in found) or any(rule.name == "conflict-marker" for rule, _ in found):
            break
        context = RenderContext(current)
        above = dict(zip(current.stated_order[1:], current.stated_order, strict=False))
        for _, finding in found:
            if isinstance(finding.fix, ResolvedEpic):
                add_summary_row(finding.fix, above.get(finding.fix), context)
            elif finding.fix:
                put_figure(finding.fix, finding.fix.actual, context.buffer)
        outcomes += [Outcome(changed=True, says=finding.message) for _, finding in found if finding.fix]
        current = finish(context)[0]
    if list(map(values_of, current.stories.all)) != list(map(values_of, backlog.stories.all)):
        raise RefusedError("the fixes would change how the stories are read", hint="correct the findings by hand")
    return Rewrite(backlog, current, tuple(outcomes))
