"""Looking up stories, and what each line was read as."""

from collections.abc import Collection

from backlog.project import Project
from compiler.explain import Explanation, explain
from compiler.lookup import epic_named, story_named
from compiler.next_work import Schedule
from compiler.to_model import story_model
from grammar.model import Status, Story


def find_story(project: Project, name: str) -> Story:
    return story_model(story_named(project.compile(), name))


def list_stories(
    project: Project,
    *,
    statuses: Collection[Status] = (),
    epic: str | None = None,
    priority: str | None = None,
    search: str | None = None,
    ready: bool = False,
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
        and (not search or search.casefold() in f"{story.title}\n{story.description or ''}".casefold())
    ]


def explain_lines(project: Project, line: int | None = None) -> list[Explanation]:
    """Those of the file that was asked for, if one was."""
    file = project.backlog and project.name_of(project.backlog)
    found = [each for each in explain(project.compile()) if not file or each.file == file]
    return [each for each in found if line is None or each.line <= line <= each.end_line]
