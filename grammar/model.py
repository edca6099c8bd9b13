"""The compiled backlog."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, SkipValidation

Number = int | float
Measure = Literal["points", "stories", "epics", "percent"]
FormName = Literal["table", "heading", "checklist", "paragraph", "file", "key"]
Place = tuple[str, int]  # A file, and a line of it.


class Status(StrEnum):
    TODO = "todo"
    WIP = "wip"
    DONE = "done"
    BLOCKED = "blocked"
    PARKED = "parked"
    DROPPED = "dropped"
    UNKNOWN = "unknown"


SET_ASIDE = (Status.PARKED, Status.DROPPED)


class Span(NamedTuple):
    """Characters `start` to `end` (from 0, end excluded) of a line (from 1)."""

    file: str
    line: int
    start: int
    end: int

    @property
    def place(self) -> Place:
        return self.file, self.line

    @property
    def end_point(self) -> "Span":
        return self._replace(start=self.end)

    def part(self, start: int, end: int) -> "Span":
        """The span at these offsets from the start of this one."""
        file, line, offset, _ = self
        return tuple.__new__(Span, (file, line, offset + start, offset + end))  # Half the cost of `Span(...)`.


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Item(Frozen):
    """What stories and epics have in common."""

    title: str
    file: str
    line: int
    priority: str | None = None
    status: Status | None = None
    depends_on: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    spans: Annotated[dict[str, Span], SkipValidation] = Field(default_factory=dict)


class Story(Item):
    """One piece of work. A value that the file does not give is `None`."""

    id: str | None = None
    form: FormName = "table"
    end_line: int = 0
    epic: str | None = None
    points: Number | None = None
    description: str | None = None
    criteria: tuple[str, ...] = ()
    fields: dict[str, str] = Field(default_factory=dict)
    plan: str | None = None
    parent: str | None = None
    owners: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    due: str | None = None

    @property
    def name(self) -> str:
        """What a patch or a command calls this story."""
        return self.id or self.title

    @property
    def is_open(self) -> bool:
        return self.status is not Status.DONE and self.status not in SET_ASIDE


class Epic(Item):
    """A group of stories. Its `points` are their sum, and its `status` is only what its heading says."""

    id: str
    points: Number | None = None
    kind: Literal["epic", "group"] = "epic"


class SummaryRow(Frozen):
    """A row of the table that lists the epics. `epic` is `None` if the backlog has no such epic."""

    name: str
    epic: str | None
    span: Span


class Figure(Frozen):
    """A number in the text that claims to be a sum, count or share of stories."""

    span: Span
    measure: Measure
    scope: str
    stated: Number
    actual: Number
    approximate: bool = False


class Backlog(Frozen):
    """Everything that was read from the files of one backlog."""

    version: Literal[1] = 1
    files: tuple[str, ...]
    stories: tuple[Story, ...]
    epics: tuple[Epic, ...]
    build_order: tuple[str, ...]
    summary: tuple[SummaryRow, ...] = ()
    figures: tuple[Figure, ...] = ()
    retired: tuple[str, ...] = ()


def tidy_number(value: float) -> Number:
    """5.0 as 5, and 0.1 + 0.2 as 0.3."""
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def leaves(stories: Sequence[Story]) -> list[Story]:
    """Those that have no sub-task among them."""
    return _without_ancestors_of(stories, stories)


def estimated(stories: Sequence[Story]) -> list[Story]:
    """Those whose points count. The points of a story's sub-tasks stand in for its own."""
    pointed = [story for story in stories if story.points is not None]
    return [story for story in _without_ancestors_of(pointed, stories) if story.points is not None]


def _without_ancestors_of(below: Iterable[Story], stories: Sequence[Story]) -> list[Story]:
    parents = {(story.plan, story.name): story.parent for story in stories if story.parent}
    above: set[tuple[str | None, str]] = set()
    for story in below if parents else ():
        name = story.parent
        while name and (story.plan, name) not in above:
            above.add((story.plan, name))
            name = parents.get((story.plan, name))
    return [story for story in stories if (story.plan, story.name) not in above]


def total_points(stories: Iterable[Story]) -> Number:
    return tidy_number(sum(story.points or 0 for story in estimated(list(stories))))
