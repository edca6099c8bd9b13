"""Progress by epic, the plan, and single stories."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from backlog.views.terminal import STATUS_COLOURS, can_show, count, paint, shorten, table
from compiler.compilation import Compilation
from compiler.emit import emit_story
from compiler.plan import Plan
from grammar.model import SET_ASIDE, Backlog, Frozen, Number, Status, Story, total_points

_BAR = 20
_MOST_BLOCKED = 30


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


def progress_by_epic(model: Backlog) -> list[Progress]:
    stories = defaultdict(list)
    for story in model.stories:
        stories[story.epic].append(story)
    titles = {epic.id: epic.title for epic in model.epics}
    rows = [Progress.of(epic, titles[epic], stories[epic]) for epic in model.build_order]
    return rows + [Progress.of(None, "(no epic)", stories[None])] * bool(rows and stories[None])


def show_status(epics: list[Progress], total: Progress) -> str:
    return table([_row(progress) for progress in (*epics, total)])


def _row(progress: Progress) -> list[str]:
    full, empty = "█░" if can_show("█░") else "#."
    filled = int(progress.share * _BAR)
    others = [
        paint(f"{n} {status}", STATUS_COLOURS[status])
        for status, n in progress.statuses.items()
        if status not in ("todo", "done")
    ]
    return [
        paint(progress.id if progress.id and progress.id != progress.title else "", "bold"),
        shorten(progress.title, 36),
        paint(full * filled, "green") + paint(empty * (_BAR - filled), "dim"),
        f"{progress.done}/{progress.stories} done",
        f"{progress.done_points}/{progress.points} pts" if progress.points else "",
        ", ".join(others),
    ]


def show_plan(plan: Plan, backlog: Compilation) -> str:
    by_name = {
        story.name: story for story in reversed(backlog.stories.all) if (story.epic and story.epic.id) == plan.epic
    }
    parts = []
    if plan.stories:
        title = next((epic.title for epic in backlog.epics.all if epic.id == plan.epic != epic.title), "")
        size = count(len(plan.stories), "story", "stories") + f", {plan.points} pts" * bool(plan.points)
        parts += [
            paint(" ".join(filter(None, ("Next:", plan.epic, title, f"({size})"))), "bold"),
            show_stories([emit_story(by_name[name]) for name in plan.stories], "  ", False),
        ]
    elif not plan.blocked:
        return "Nothing is left to build." if backlog.stories.all else "The backlog has no stories."
    if plan.blocked:
        parts.append(paint("Not ready:" if plan.stories else "Nothing is ready:", "bold"))
        parts += [f"  {waiting.story} {waiting.reason}" for waiting in plan.blocked[:_MOST_BLOCKED]]
        parts += [f"  and {len(plan.blocked) - _MOST_BLOCKED} more; --json lists all"] * (
            len(plan.blocked) > _MOST_BLOCKED
        )
    return "\n".join(parts)


def show_stories(stories: Sequence[Story], indent: str = "", with_epic: bool = True) -> str:
    rows = [
        [
            paint(story.id or "", "bold"),
            paint(story.status or "", STATUS_COLOURS.get(story.status or "", "")),
            "" if story.points is None else f"{story.points} pts",
            shorten(story.priority or "", 12),
            shorten(story.epic or "", 16) * with_epic,
            shorten(story.title, 90),
        ]
        for story in stories
    ]
    return table(rows, indent)


def show_story(story: Story) -> str:
    facts = {
        "status": story.status,
        "points": story.points,
        "priority": story.priority,
        "epic": story.epic,
        "waits for": ", ".join(story.depends_on) or None,
    }
    rows = [
        [paint(name, "dim"), str(value)]
        for name, value in {**facts, **story.fields, "at": f"{story.file}:{story.line}"}.items()
        if value is not None
    ]
    parts = [
        paint(f"{story.id}  {story.title}" if story.id else story.title, "bold") + "\n" + table(rows, "  "),
        story.description or "",
    ]
    for name, texts in (("Acceptance criteria", story.criteria), ("Notes", story.notes)):
        parts.append("\n".join([paint(name, "bold"), *(f"  - {text}" for text in texts)]) if texts else "")
    return "\n\n".join(filter(None, parts))
