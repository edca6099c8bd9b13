import shlex
from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.rules.rule import Violation, rule
from grammar.ids import id_key
from grammar.model import Span


@rule("error")
def duplicate_id(backlog: Compilation) -> Iterator[Violation]:
    """Two different stories, or two epics, have the same id.

    A patch aimed at such an id is refused. Row numbers that start again in each table are not ids in
    this sense, and a story that is only listed again is a mention.
    """
    yield from _among_stories(backlog)
    yield from _among_epics(backlog)


def _among_stories(backlog: Compilation) -> Iterator[Violation]:
    restarts = len({story.batch for story in backlog.stories.by_key.get("1", [])}) > 1
    for first, *others in backlog.stories.by_key.values():
        for story in others:
            is_row_number = restarts and story.name.isdigit() and story.batch is not first.batch
            if first.id and story.id and not is_row_number:
                message = _both(story.id, story.title, first.title, story.span, first.span)
                hint = f"backlogc renumber {shlex.quote(story.id)} --line {story.span.line} -b {{file}}"
                yield Violation(story.slots["id"].span, message, hint)


def _among_epics(backlog: Compilation) -> Iterator[Violation]:
    for epic in backlog.epics.all:
        headlines = [each.headline for each in epic.sections if backlog.stories.under(each) and each.role == "epic"]
        for headline in headlines[1:]:
            continues = id_key(headline.title).startswith(id_key(epic.title))
            if (slot := headline.slots.get("id")) and not continues:
                message = _both(epic.id, headline.title, epic.title, slot.span, epic.span)
                yield Violation(slot.span, message, "give one of the two epics another id")


def _both(identifier: str, title: str, other_title: str, here: Span, there: Span) -> str:
    place = f"line {there.line}" if here.file == there.file else f"{there.file}:{there.line}"
    return f'{identifier} is the id of "{title}" and of "{other_title}" ({place})'
