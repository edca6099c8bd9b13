from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.next_work import is_open
from compiler.resolve.resolved import ResolvedStory
from compiler.rules.rule import Violation, rule


@rule("warning")
def build_order(backlog: Compilation) -> Iterator[Violation]:
    """An epic stands before one that its open work waits for.

    Dependencies override the stated order, so `next` is right all the same, but a reader is misled.
    """
    rank = {epic: number for number, epic in enumerate(backlog.stated_order)}
    reported = set()
    for link in backlog.links:
        early, late = link.epics
        if not (early and late and rank[early] < rank[late]) or (early, late) in reported:
            continue
        if all(is_open(side) for side in (link.waiter, link.target) if isinstance(side, ResolvedStory)):
            reported.add((early, late))
            waiter = link.waiter.id or link.waiter.title
            message = f"epic {early.id} comes before epic {late.id}, but {waiter} waits for {link.name}"
            yield Violation(link.span, message, f"put {late.id} before {early.id}, or move the story")
