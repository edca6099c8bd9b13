"""How far the work has come, and what is next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from backlog.project import Project
from compiler.compilation import Compilation
from compiler.next_work import NextWork, Schedule
from grammar.model import SET_ASIDE, Backlog, Frozen, Number, Status, Story, total_points


class Progress(Frozen):
    """Parked and dropped stories are counted in `statuses` only."""

    id: str | None
    title: str
    stories: int
    done: int
    points: Number
    done_points: Number
    statuses: dict[str, int]

    @classmethod
    def of(cls, identifier: str | None, title: str, stories: Sequence[Story]) -> "Progress":
        counted = [story for story in stories if story.status not in SET_ASIDE]
        done = [story for story in counted if story.status is Status.DONE]
        statuses = Counter(str(story.status or Status.TODO) for story in stories)
        return cls(
            id=identifier,
            title=title,
            stories=len(counted),
            done=len(done),
            points=total_points(counted),
            done_points=total_points(done),
            statuses=statuses,
        )

    @property
    def share(self) -> float:
        """By points, unless that would show work without an estimate as finished."""
        by_points = self.points and (self.done_points < self.points or self.done == self.stories)
        return self.done_points / self.points if by_points else self.done / (self.stories or 1)


@dataclass(frozen=True)
class Standing:
    """`epics` are in build order."""

    epics: list[Progress]
    total: Progress

    @classmethod
    def of(cls, model: Backlog) -> "Standing":
        stories = defaultdict(list)
        for story in model.stories:
            stories[story.epic].append(story)
        titles = {epic.id: epic.title for epic in model.epics}
        epics = [Progress.of(epic, titles[epic], stories[epic]) for epic in model.build_order]
        if epics and stories[None]:
            epics.append(Progress.of(None, "(no epic)", stories[None]))
        return cls(epics, Progress.of(None, "Total", model.stories))


class Outlook(NamedTuple):
    """The next work, and the backlog whose stories it names."""

    next_work: NextWork
    backlog: Compilation

    @classmethod
    def of(cls, backlog: Compilation) -> "Outlook":
        return cls(Schedule(backlog).next_work(), backlog)


def standing(project: Project) -> Standing:
    return Standing.of(project.compile().model)


def outlook(project: Project) -> Outlook:
    return Outlook.of(project.compile())
