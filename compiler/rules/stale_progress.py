from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule


@rule("error", can_fix=True)
def stale_progress(backlog: Compilation) -> Iterator[Violation]:
    """A GSD roadmap's overview, or its table of progress, disagrees with the boxes of a phase's plans.

    A line that lags behind the boxes is fixed. Where it says more than they show, the boxes may be the
    stale ones, so it is fixed only with `--unsafe-fixes`.
    """
    for echo in (each for each in backlog.echoes if each.edits):
        yield Violation(
            echo.edits[0].span,
            f"this is out of step with {echo.epic.id}, whose plans are {echo.done}/{echo.total} done",
            hint="tick the plans that are done, or correct this line",
            fix=echo.edits.copy,
            is_safe=not echo.is_ahead,
        )
