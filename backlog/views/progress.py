"""Progress by epic, the next work, and lists of stories."""

from collections.abc import Sequence

from backlog.operations.progress import Outlook, Progress, Standing
from backlog.views.terminal import STATUS_COLOURS, can_show, paint, table
from compiler.compilation import Compilation
from compiler.next_work import NextWork
from compiler.to_model import story_model
from grammar.model import Story
from grammar.text.wording import count, shorten

_BAR = 20
_MOST_BLOCKED = 30


def show_status(standing: Standing) -> str:
    groups = standing.plans if len(standing.plans) > 1 else standing.epics
    rows = table([_row(progress) for progress in (*groups, standing.total)])
    return f"{show_layout(standing.tools, [plan.title for plan in standing.plans])}\n{rows}" if standing.tools else rows


def show_layout(tools: Sequence[str], plans: Sequence[str]) -> str:
    which = count(len(plans), "plan") if len(plans) > 1 else f"The plan {plans[0]}" if plans else "A plan"
    return f"{which}, in the layout of {' and '.join(tools)}"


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


def show_outlook(outlook: Outlook) -> str:
    work, backlog = outlook
    if not (work.stories or work.blocked):
        return "Nothing is left to build." if backlog.stories.all else "The backlog has no stories."
    lines = _ready(work, backlog) if work.stories else []
    if work.blocked:
        lines.append(paint("Not ready:" if work.stories else "Nothing is ready:", "bold"))
        lines += [f"  {waiting.story} {waiting.reason}" for waiting in work.blocked[:_MOST_BLOCKED]]
    if len(work.blocked) > _MOST_BLOCKED:
        lines.append(f"  and {len(work.blocked) - _MOST_BLOCKED} more; --json lists all")
    return "\n".join(lines)


def _ready(work: NextWork, backlog: Compilation) -> list[str]:
    epic = backlog.epics.with_id(work.epic) if work.epic else None
    by_name = {backlog.stories.sole_name(story): story for story in (epic.stories if epic else backlog.stories.all)}
    name = dict.fromkeys((epic.id, epic.title) if epic else filter(None, [work.plan]))
    size = count(len(work.stories), "story", "stories") + (f", {count(work.points, 'pt')}" if work.points else "")
    stories = [story_model(by_name[each]) for each in work.stories]
    head = f"Next: {' '.join(name)} ({size})" if name else f"Next: {size}"
    return [paint(head, "bold"), show_stories(stories, "  ", with_epic=False)]


def show_stories(stories: Sequence[Story], indent: str = "", with_epic: bool = True) -> str:
    has_plans = len({story.plan for story in stories}) > 1
    rows = [
        [
            paint(f"{story.plan}/{story.id or ''}" if has_plans and story.plan else story.id or "", "bold"),
            paint(story.status or "", STATUS_COLOURS.get(story.status or "", "")),
            "" if story.points is None else count(story.points, "pt"),
            shorten(story.priority or "", 12),
            shorten((story.epic or "").removeprefix(f"{story.plan}/"), 16) if with_epic else "",
            shorten(", ".join(story.owners), 24),
            story.due or "",
            "  " * bool(story.parent) + shorten(story.title, 90),
        ]
        for story in stories
    ]
    return table(rows, indent)
