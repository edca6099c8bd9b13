"""How far the work has come, and what is next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from backlog.project import Project
from compiler.compilation import Compilation
from compiler.next_work import NextWork, Schedule
from grammar.model import SET_ASIDE, Backlog, Frozen, Number, Status, Story, estimated, leaves, total_points


class Progress(Frozen):
    """A story with sub-tasks counts as those. Parked and dropped stories are counted in `statuses` only."""

    id: str | None
    title: str
    stories: int
    done: int
    points: Number
    done_points: Number
    statuses: dict[str, int]
    unestimated: int = Field(0, exclude=True)

    @classmethod
    def of(cls, identifier: str | None, title: str, stories: Sequence[Story]) -> "Progress":
        stories = under_their_parents(stories)
        statuses = Counter(str(story.status or Status.TODO) for story in leaves(stories))
        pointed = [story for story in estimated(stories) if story.status not in SET_ASIDE]
        return cls(
            id=identifier,
            title=title,
            stories=sum(number for status, number in statuses.items() if status not in SET_ASIDE),
            done=statuses[Status.DONE],
            points=total_points(pointed),
            done_points=total_points(story for story in pointed if story.status is Status.DONE),
            statuses=statuses,
            unestimated=len(unestimated(stories)),
        )

    @property
    def is_by_points(self) -> bool:
        """Points would leave out the work that has no estimate."""
        return bool(self.points) and not self.unestimated

    @property
    def share(self) -> float:
        return self.done_points / self.points if self.is_by_points else self.done / (self.stories or 1)


def unestimated(stories: Sequence[Story]) -> list[Story]:
    """Those that have no points, and are no part of a story whose points count."""
    named = {(story.plan, story.name): story for story in stories}
    pointed = {(story.plan, story.name) for story in estimated(stories)}

    def is_covered(story: Story) -> bool:
        parent = named.get((story.plan, story.parent)) if story.parent else None
        return parent not in (None, story) and ((parent.plan, parent.name) in pointed or is_covered(parent))

    lacking = (story for story in leaves(under_their_parents(stories)) if story.points is None)
    return [story for story in lacking if story.status not in SET_ASIDE and not is_covered(story)]


def under_their_parents(stories: Sequence[Story]) -> list[Story]:
    """What is open under a story that is set aside, is set aside too."""
    aside: dict[tuple[str | None, str | None], Status | None] = {}
    settled = []
    for story in stories:
        if story.is_open and (status := aside.get((story.plan, story.parent))):
            story = story.model_copy(update={"status": status})
        if story.status in SET_ASIDE:
            aside[story.plan, story.name] = story.status
        settled.append(story)
    return settled


@dataclass(frozen=True)
class Standing:
    """`epics` are in build order. `tools` are those whose plans these are."""

    epics: list[Progress]
    total: Progress
    plans: list[Progress]
    tools: list[str]

    @classmethod
    def of(cls, model: Backlog, tools: Sequence[str] = ()) -> "Standing":
        stories, by_plan = defaultdict(list), defaultdict(list)
        for story in model.stories:
            stories[story.epic].append(story)
            by_plan[story.plan].append(story)
        titles = {epic.id: epic.title for epic in model.epics}
        epics = [Progress.of(epic, titles[epic], stories[epic]) for epic in model.build_order]
        if epics and stories[None]:
            epics.append(Progress.of(None, "(no epic)", stories[None]))
        plans = [Progress.of(plan, plan, own) for plan, own in by_plan.items() if plan]
        return cls(epics, Progress.of(None, "Total", model.stories), plans, list(tools))


class Outlook(NamedTuple):
    """The next work, and the backlog whose stories it names."""

    next_work: NextWork
    backlog: Compilation

    @classmethod
    def of(cls, backlog: Compilation) -> "Outlook":
        return cls(Schedule(backlog).next_work(), backlog)


def standing(project: Project) -> Standing:
    backlog = project.compile()
    return Standing.of(backlog.model, backlog.tools)


def outlook(project: Project, limit: int | None = None, points: float | None = None) -> Outlook:
    backlog = project.compile()
    if limit is None and points is None:
        return Outlook.of(backlog)
    return Outlook(Schedule(backlog).filled(limit, points), backlog)
