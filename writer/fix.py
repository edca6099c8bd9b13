"""Repairs of what lint has proven, and on request of what is only likely."""

from compiler.compilation import Compilation
from compiler.lint import violations
from compiler.rules.conflict_marker import conflict_marker
from compiler.to_model import values_of
from grammar.errors import RefusedError
from grammar.model import Span
from writer.apply.operations import Outcome
from writer.reach import refuse_stray_changes, summary_lines
from writer.render.figures import finish
from writer.style.context import RenderContext
from writer.write import Rewrite

# A fix can make another certain, as a count does the percentage beside it.
_MOST_PASSES = 3


def fix(backlog: Compilation, unsafe: bool = False, only: Span | None = None) -> Rewrite:
    """`only` is the place of the one violation to fix."""
    fixed = {plan: _fixed(part, unsafe, only) for plan, part in backlog.live_parts.items()}
    after = backlog.with_parts({plan: each.after for plan, each in fixed.items()})
    return Rewrite(backlog, after, tuple(outcome for each in fixed.values() for outcome in each.outcomes))


def _fixed(backlog: Compilation, unsafe: bool, only: Span | None) -> Rewrite:
    current, outcomes = backlog, []
    for _ in range(1 if only else _MOST_PASSES):
        found = violations(current)
        wanted = (each for _, each in found if only in (None, each.span))
        fixable = [(each, each.fix) for each in wanted if each.fix and (unsafe or each.is_safe)]
        if not fixable or any(rule is conflict_marker for rule, _ in found):
            break
        context = RenderContext(current)
        context.apply(edit for _, edits in fixable for edit in edits())
        outcomes += [Outcome(changed=True, says=each.message) for each, _ in fixable]
        after, places, _ = finish(context)
        # The fix of a figure may change its number, and nothing else of its line.
        free = [each.span.place for each, _ in fixable if each.stated is None]
        refuse_stray_changes(current, after, free, [*summary_lines(after), *filter(None, map(places.get, free))])
        current = after
    if list(map(values_of, current.stories.all)) != list(map(values_of, backlog.stories.all)):
        raise RefusedError("the fixes would change how the stories are read", hint="correct the findings by hand")
    return Rewrite(backlog, current, tuple(outcomes))
