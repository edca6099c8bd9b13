"""The order of the epics: as the file states it, and as their dependencies allow."""

import heapq
from collections import defaultdict

from compiler.resolve.resolved import Link, ResolvedEpic
from compiler.resolve.summary import Summary


def stated_order(epics: list[ResolvedEpic], summary: Summary | None) -> list[ResolvedEpic]:
    """The summary's order. An epic that it omits follows the nearest listed epic above it."""
    if not summary:
        return epics
    listed = set(summary.listed)
    followers: dict[ResolvedEpic | None, list[ResolvedEpic]] = defaultdict(list)
    above = None
    for epic in epics:
        above = epic if epic in listed else above
        followers[above].append(epic)
    return [epic for leader in (None, *summary.listed) for epic in followers[leader]]


def build_order(stated: list[ResolvedEpic], links: list[Link]) -> list[ResolvedEpic]:
    """The stated order, with each epic held back until those that it needs are placed."""
    rank = {epic: number for number, epic in enumerate(stated)}
    waiting = dict.fromkeys(stated, 0)
    needed_by = defaultdict(list)
    for waiter, needed in {link.epics for link in links}:
        if waiter and needed and waiter is not needed:
            waiting[waiter] += 1
            needed_by[needed].append(waiter)
    ready = [rank[epic] for epic in stated if not waiting[epic]]
    order: dict[ResolvedEpic, None] = {}
    unplaced = (epic for epic in stated if epic not in order)
    while len(order) < len(stated):
        # In a cycle nothing is ready, and the stated order decides.
        epic = stated[heapq.heappop(ready)] if ready else next(unplaced)
        order[epic] = None
        for other in needed_by[epic]:
            waiting[other] -= 1
            if not waiting[other] and other not in order:
                heapq.heappush(ready, rank[other])
    return list(order)
