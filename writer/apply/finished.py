"""Which stories can be archived."""

from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedStory
from compiler.tools.layout import Layout
from grammar.errors import RefusedError
from grammar.model import Status


def finished_stories(backlog: Compilation) -> Iterator[ResolvedStory]:
    """Those that are done with all their sub-tasks. A sub-task goes only with its parent."""
    for story in backlog.stories.all:
        is_finished = not story.parent and all(each.status is Status.DONE for each in (story, *story.descendants()))
        if is_finished and not story.is_archived:
            layout = backlog.documents[story.span.file].layout
            if not (place := archive_for(layout)):
                problem = f"{layout.tool.name} has no place for finished tasks"
                hint = "finished work stays in its plan; if the tool has a command to archive a plan, use that"
                raise RefusedError(problem, file=story.span.file, hint=hint)
            if not _is_there(story, place):
                yield story


def archive_for(layout: Layout) -> str:
    """A file that only has a tool's marks is its author's own."""
    return layout.tool.archive or ("" if layout.files.glob else "file")


def _is_there(story: ResolvedStory, place: str) -> bool:
    if place == "lane":
        return story.section.text == "Archive"
    return place != "file" and story.span.file.rpartition("/")[0].endswith(place.strip("./"))
