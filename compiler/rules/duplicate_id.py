import shlex
from collections.abc import Iterator

from compiler.compilation import Compilation
from compiler.resolve.epics import rival_headings
from compiler.resolve.resolved import ResolvedStory
from compiler.rules.rule import Violation, rule
from grammar.ids import id_key
from grammar.model import Span, Status


@rule("error")
def duplicate_id(backlog: Compilation) -> Iterator[Violation]:
    """Two different stories, or two epics, have the same id.

    An edit that could mean either is refused. Ids may start again in each file, and row numbers in
    each table. A story that is only listed again is a mention.
    """
    yield from _among_stories(backlog)
    yield from _among_epics(backlog)


def _among_stories(backlog: Compilation) -> Iterator[Violation]:
    restarts = len({story.batch for story in backlog.stories.by_key.get("1", [])}) > 1
    starts = {file: id_key(stories[0].name) for file, stories in backlog.stories.of_file.items()}
    for namesakes in (same for same in backlog.stories.by_key.values() if len(same) > 1):
        namesakes = [story for story in namesakes if story.status is not Status.DROPPED or not story.is_archived]
        firsts: dict[object, ResolvedStory] = {}
        for story in (story for story in namesakes if story.id):
            first, file = namesakes[0], story.span.file
            if restarts and story.name.isdigit():
                first = firsts.setdefault(story.batch, story)
            elif starts[file] == starts[first.span.file] and not story.form.reads_file:
                first = firsts.setdefault(file, story)
            if first.id and first is not story:
                message = _both(story.name, story.title, first.title, story.span, first.span)
                hint = f"backlogc renumber {shlex.quote(story.name)} --line {story.span.line} -b {{file}}"
                if first.span.file != file:
                    hint = f"backlogc renumber {shlex.quote(backlog.stories.sole_name(story))}"
                yield Violation(story.slots["id"].span, message, hint)


def _among_epics(backlog: Compilation) -> Iterator[Violation]:
    for epic in backlog.epics.all:
        for rival in rival_headings(epic, backlog.stories):
            span = rival.headline.slots["id"].span
            message = _both(epic.id, rival.headline.title, epic.title, span, epic.span)
            yield Violation(span, message, "give one of the two epics another id")


def _both(identifier: str, title: str, other_title: str, here: Span, there: Span) -> str:
    place = f"line {there.line}" if here.file == there.file else f"{there.file}:{there.line}"
    return f'{identifier} is the id of "{title}" and of "{other_title}" ({place})'
