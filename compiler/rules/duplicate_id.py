from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Finding, rule
from grammar.ids import id_key


@rule("error")
def duplicate_id(backlog: Compilation) -> Iterator[Finding]:
    """Two different stories, or two epics, have the same id.

    A patch aimed at such an id is refused. Row numbers that start again in each table are not ids in
    this sense, and a story that is only listed again is a mention.
    """
    restarts = len({story.batch for story in backlog.stories.by_key.get("1", [])}) > 1
    for first, *others in backlog.stories.by_key.values():
        for story in others:
            if first.id and story.id and not (restarts and story.id.isdigit() and story.batch is not first.batch):
                place = f"{first.span.file}:" * (first.span.file != story.span.file) or "line "
                yield Finding(
                    story.slots["id"].span,
                    f'{story.id} is the id of "{story.title}" and of "{first.title}" ({place}{first.span.line})',
                    f"backlogc renumber {story.id} --line {story.span.line} -b {{file}}".replace(" #", " \\#"),
                )
    for group in backlog.epics.all:
        filled = [section for section in group.sections if section.stories and section.role == "epic"]
        for section in filled[1:]:
            if "id" in section.headline.slots and not id_key(section.headline.title).startswith(id_key(group.title)):
                message = f'{group.id} is the id of "{section.headline.title}" and of "{group.title}" (line {group.span.line})'
                yield Finding(section.headline.slots["id"].span, message, "give one of the two epics another id")
