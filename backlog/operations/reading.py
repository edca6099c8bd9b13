"""Looking up stories, and what each line was read as."""

from collections.abc import Collection

from backlog.project import Project
from compiler.explain import Explanation, explain
from compiler.lookup import epic_named, story_named
from compiler.next_work import Schedule
from compiler.resolve.resolved import ResolvedStory
from compiler.story_text import held_up_by, whole_text
from compiler.to_model import story_model
from grammar.model import SET_ASIDE, Status, Story

# A board has these even if they are empty.
USUAL_COLUMNS = (Status.TODO, Status.WIP, Status.DONE)


class WholeStory(Story):
    """`text` is its Markdown, and `blocks` names what waits for it."""

    text: str
    blocks: tuple[str, ...]


def find_story(project: Project, name: str) -> WholeStory:
    story = story_named(backlog := project.compile(), name)
    waiting, sole_name = held_up_by(story, backlog), backlog.stories.sole_name
    blocks = (sole_name(each) if isinstance(each, ResolvedStory) else f"epic {each.id}" for each in waiting)
    return WholeStory(**dict(story_model(story)), text=whole_text(story), blocks=tuple(blocks))


def list_stories(
    project: Project,
    *,
    statuses: Collection[Status] = (),
    epic: str | None = None,
    priority: str | None = None,
    search: str | None = None,
    ready: bool = False,
    owner: str | None = None,
    label: str | None = None,
) -> list[Story]:
    backlog = project.compile()
    stories = epic_named(backlog, epic).stories if epic else backlog.stories.all
    if ready:
        schedule = Schedule(backlog)
        stories = [story for story in schedule.ready(stories) if not schedule.unmet(story)]

    def level(name: str | None) -> str:
        return backlog.lexicon.priority(name or "") or (name or "").casefold()

    return [
        story
        for story in map(story_model, stories)
        if (not statuses or (story.status or Status.TODO) in statuses)
        and (not priority or level(story.priority) == level(priority))
        and (not owner or _has_name(owner, story.owners or ("none",)))
        and (not label or _has_name(label, story.labels))
        and (not search or search.casefold() in f"{story.title}\n{story.description or ''}".casefold())
    ]


def _has_name(name: str, names: Collection[str]) -> bool:
    return name.lstrip("@#").casefold() in map(str.casefold, names)


def in_columns(stories: list[Story]) -> dict[Status, list[Story]]:
    order = (Status.TODO, Status.WIP, Status.BLOCKED, Status.DONE, *SET_ASIDE, Status.UNKNOWN)
    columns = {status: [story for story in stories if (story.status or Status.TODO) is status] for status in order}
    return {status: own for status, own in columns.items() if own or status in USUAL_COLUMNS}


def explain_lines(project: Project, line: int | None = None) -> list[Explanation]:
    """Those of the file that was asked for, if one was."""
    file = project.backlog and project.name_of(project.backlog)
    found = [each for each in explain(project.compile()) if not file or each.file == file]
    return [each for each in found if line is None or each.line <= line <= each.end_line]
