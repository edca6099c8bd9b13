"""Adding up the stories of a scope, in each way that a person might."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from compiler.figures.story_sets import Scope
from compiler.resolve.resolved import ResolvedStory, points_of
from grammar.model import SET_ASIDE, Measure, Number, Status, tidy_number
from grammar.words import stems


class Part(NamedTuple):
    """The stories of a scope that a figure counts. A count of parked stories cannot leave the parked ones out."""

    name: str
    includes: Callable[[ResolvedStory], bool]
    may_leave_out: bool = True
    is_by_priority: bool = False

    @classmethod
    def with_status(cls, status: Status | None) -> "Part":
        return cls(str(status), lambda story: (story.status or Status.TODO) is status, may_leave_out=False)


WHOLE = Part("", lambda story: True)
NOT_DONE = Part("not done", lambda story: story.status is not Status.DONE)


class Sum(NamedTuple):
    points: Number
    stories: int

    @classmethod
    def of(cls, stories: Sequence[ResolvedStory]) -> "Sum":
        return cls(tidy_number(sum([story.points or 0 for story in stories])), len(stories))

    def by(self, measure: Measure) -> Number:
        return self.points if measure == "points" else self.stories


@cache
def _is_wont(priority: str | None) -> bool:
    return re.match(stems.WONT_HAVE, priority or "", re.IGNORECASE) is not None


def _is_not_planned(story: ResolvedStory) -> bool:
    return story.status in SET_ASIDE or _is_wont(story.priority)


_LEFT_OUT: dict[str, Callable[[ResolvedStory], bool]] = {
    "without dropped": lambda story: story.status is Status.DROPPED,
    "without parked or dropped": lambda story: story.status in SET_ASIDE,
    "without won't-haves": _is_not_planned,
}


def _by_level(stories: list[ResolvedStory]) -> dict[str, Sum]:
    points = points_of(stories)
    return {
        "without sub-tasks": Sum.of([story for story in stories if not story.parent]),
        "by sub-tasks": Sum(points, sum(not story.children for story in stories)),
        "with sub-tasks": Sum(points, len(stories)),
    }


class Sums:
    def __init__(self) -> None:
        self._known: dict[tuple[Scope, str], dict[str, Sum]] = {}

    def of(self, scope: Scope, part: Part) -> dict[str, Sum]:
        """By what is left out, which is nothing under `""`."""
        if (scope, part.name) not in self._known:
            self._known[scope, part.name] = self._add_up(scope.stories, part)
        return self._known[scope, part.name]

    def _add_up(self, stories: Sequence[ResolvedStory], part: Part) -> dict[str, Sum]:
        counted = list(filter(part.includes, stories))
        by_level = _by_level(counted) if any(story.parent or story.children for story in stories) else {}
        counted = [story for story in counted if not story.is_nested] if by_level else counted
        sums = {"": Sum.of(counted), **by_level}
        if not part.may_leave_out:
            return sums
        if not any(map(_is_not_planned, counted)):
            return sums | dict.fromkeys(_LEFT_OUT, sums[""])
        return sums | {way: Sum.of([s for s in counted if not is_out(s)]) for way, is_out in _LEFT_OUT.items()}
