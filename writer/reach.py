"""The lines that a write may change: those of the stories and epics that it names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from compiler.compilation import Compilation
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory
from grammar.errors import RefusedError
from grammar.model import Place
from grammar.text.wording import shorten
from writer.apply.draft import Draft
from writer.read_back import BY_HAND
from writer.second_check import Side, strayed
from writer.text.edit_buffer import Places


def refuse_stray_changes(
    before: Compilation, after: Compilation, free_before: Iterable[Place] = (), free_after: Iterable[Place] = ()
) -> None:
    old, new = _by_file(free_before), _by_file(free_after)
    for name in before.documents | after.documents:
        lines = [each.documents[name].source.lines if name in each.documents else [] for each in (before, after)]
        if lines[0] != lines[1] and (line := strayed(Side(lines[0], old[name]), Side(lines[1], new[name]))):
            problem = f'this cannot be written safely: it would also touch "{shorten(line, 60)}" in {name}'
            raise RefusedError(problem, hint=BY_HAND)


def reach_before(draft: Draft) -> Iterator[Place]:
    stories = [story.origin for story in draft.touched if story.origin]
    return _reach(draft, draft.backlog, stories)


def reach_after(draft: Draft, after: Compilation, places: Places) -> Iterator[Place]:
    wanted = {places.get(story) or places.get(story.origin and story.origin.span.place) for story in draft.touched}
    return _reach(draft, after, [story for story in after.stories.all if story.span.place in wanted])


def summary_lines(backlog: Compilation) -> Iterator[Place]:
    if summary := backlog.summary:
        yield from ((summary.columns.table.source.name, row.line) for row in summary.rows)


def _reach(draft: Draft, backlog: Compilation, stories: list[ResolvedStory]) -> Iterator[Place]:
    """A new field reaches every story, and a new order every epic."""
    for story in backlog.stories.all if draft.new_field else stories:
        yield from _of_story(story, backlog)
    yield from (echo.line for echo in backlog.echoes)
    if draft.archived:
        yield from _openings_of_archives(backlog)
    if draft.new_field:
        yield from _tables_of_stories(backlog)
    for each in draft.epics:
        if not (epic := backlog.epics.with_id(each.id)):
            continue
        is_moved = bool(draft.new_order) and not backlog.summary
        if is_moved or not each.origin:
            yield from _of_epic(epic)
        if each.origin and (each.depends_on != each.origin.depends_on or each.has_range_spelled_out):
            yield from (slot.span.place for slot in epic.waits)
        if each.origin and len(each.notes) > len(each.origin.notes):
            yield from (note.span.place for note in epic.notes)
    if draft.new_order or not all(epic.origin for epic in draft.epics):
        yield from summary_lines(backlog)


def _openings_of_archives(backlog: Compilation) -> Iterator[Place]:
    for name, document in backlog.documents.items():
        if document.layout.archive_of:
            yield from ((name, line) for line in range(1, len(document.source.lines) + 1))
        yield from ((name, section.line) for section in document.root.walk() if section.text == "Archive")


def _of_story(story: ResolvedStory, backlog: Compilation) -> Iterator[Place]:
    """A table's first story may have brought its header."""
    places = [(each.span, each.end) for each in (story, *story.mentions)]
    places += [(each.span, each.end) for each in story.annexes]
    yield from ((span.file, line) for span, end in places for line in range(span.line, end + 1))
    table, row = backlog.documents[story.span.file].rows.get(story.span.line, (None, None))
    if table and row is table.rows[0]:
        yield story.span.file, table.header.line


def _tables_of_stories(backlog: Compilation) -> Iterator[Place]:
    batches = {story.batch for story in backlog.stories.all}
    for name, document in backlog.documents.items():
        tables = (table for table in document.columns if table in batches)
        yield from ((name, row.line) for table in tables for row in (table.header, *table.rows))


def _of_epic(epic: ResolvedEpic) -> Iterator[Place]:
    for section in epic.sections:
        yield from ((section.source.name, line) for line in range(section.line, section.end + 1))


def _by_file(places: Iterable[Place]) -> dict[str, set[int]]:
    lines = defaultdict(set)
    for file, line in places:
        lines[file].add(line)
    return lines
