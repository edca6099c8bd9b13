"""How much work was finished on each day of a backlog's history."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal

from backlog.operations.progress import under_their_parents, unestimated
from grammar.model import SET_ASIDE, Status, Story, estimated, leaves
from runner.backlog_history import History, evenly

_RECENT = timedelta(weeks=12)
FEWEST_DAYS, FEWEST_FINISHING_DAYS = 7, 3
_FEWEST_VERSIONS = 7
# A story outlasts a new file, and one of: a new name for its plan, a new id, a new title.
_KEYS: tuple[Callable[[Story], Hashable], ...] = (
    lambda story: (story.plan, story.id, story.title),
    lambda story: (story.id, story.title),
    lambda story: (story.plan, story.title),
    lambda story: story.id and (story.plan, story.id),
)


def counted(stories: Sequence[Story], in_points: bool) -> list[Story]:
    """Those that are work, so that none is counted twice."""
    own = (estimated if in_points else leaves)(under_their_parents(stories))
    return [story for story in own if story.status not in SET_ASIDE]


def amount(stories: Sequence[Story], in_points: bool) -> float:
    return sum(story.points or 0 for story in stories) if in_points else len(stories)


def has_points(stories: Sequence[Story]) -> bool:
    """Points measure the work only if all of it has them."""
    return not unestimated(stories) and amount(counted(stories, in_points=True), in_points=True) > 0


def successors(before: Sequence[Story], after: Sequence[Story]) -> list[tuple[Story, Story]]:
    """Each story that is still there, and what it has become."""
    pairs = []
    for key in _KEYS:
        unclaimed = defaultdict(list)
        for story in reversed(after):
            unclaimed[key(story)].append(story)
        pairs += [(old, alike.pop()) for old in before if key(old) and (alike := unclaimed[key(old)])]
        paired = {id(story) for pair in pairs for story in pair}
        before, after = ([story for story in side if id(story) not in paired] for side in (before, after))
    return pairs


@dataclass(frozen=True)
class Pace:
    """`daily` has the work of each day after `start`. `finishes` counts the versions in which there was any.

    Of the days that changed the backlog, `skipped` were not read.
    """

    start: date
    daily: Sequence[float]
    finishes: int
    in_points: bool
    skipped: int

    @property
    def unit(self) -> Literal["points", "stories"]:
        return "points" if self.in_points else "stories"

    @property
    def is_telling(self) -> bool:
        return len(self.daily) >= FEWEST_DAYS and self.finishes >= FEWEST_FINISHING_DAYS


def recent_pace(history: History, today: date, in_points: bool) -> Pace:
    """That of the last weeks; if those say too little, that of all time."""
    first = min(history.days, default=today)
    pace = pace_between(history, max(first, today - _RECENT), today, in_points)
    return pace if pace.is_telling or pace.start == first else pace_between(history, first, today, in_points)


def pace_between(history: History, start: date, end: date, in_points: bool) -> Pace:
    """Work counts once, when a story that was seen open is seen done. So importing or archiving is no work.

    It is by count after all if a story was finished without an estimate.
    """
    changes = [day for day in history.days if start < day <= end]
    base = [day for day in history.days if day <= start][-1:]
    sample = evenly([*base, *changes], max(_FEWEST_VERSIONS, history.affordable))
    versions = [(day, each.stories) for day in sample if (each := history.read(history.days[day]))]
    daily, finishes = [0.0] * (end - start).days, 0
    ever_done: set[Hashable] = set()
    for (since, before), (until, after) in pairwise(versions):
        ever_done |= {_KEYS[0](story) for story in before if story.status is Status.DONE}
        was_open = {id(new) for old, new in successors(before, after) if old.status is not Status.DONE}
        fresh = {id(story) for story in after if story.status is Status.DONE and id(story) in was_open}
        fresh -= {id(story) for story in after if _KEYS[0](story) in ever_done}
        if in_points and any(id(story) in fresh for story in unestimated(after)):
            return pace_between(history, start, end, in_points=False)
        work = amount([story for story in counted(after, in_points) if id(story) in fresh], in_points)
        finishes += work > 0
        # Where versions were skipped, any of their days may have been the one.
        days = [day for day in changes if since < day <= until]
        for day in days:
            daily[(day - start).days - 1] = work / len(days)
    return Pace(start, daily, finishes, in_points, len(base) + len(changes) - len(sample))
