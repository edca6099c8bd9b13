from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.next_work import is_open, unfinished_epics
from compiler.resolve.resolved import ResolvedStory
from compiler.rules.rule import Violation, rule
from grammar.model import Status


@rule("warning")
def done_before_dependency(backlog: Compilation) -> Iterator[Violation]:
    """A story is done while something that it waits for is still open.

    Either the tick came too early, or the dependency is not real.
    """
    unfinished = unfinished_epics(backlog)
    for link in backlog.links:
        still_open = is_open(link.target) if isinstance(link.target, ResolvedStory) else link.target in unfinished
        if still_open and isinstance(link.waiter, ResolvedStory) and link.waiter.status is Status.DONE:
            message = f"{link.waiter.name} is done, but waits for {link.name}, which is open"
            yield Violation(link.span, message, "reopen the story, or remove the dependency")
