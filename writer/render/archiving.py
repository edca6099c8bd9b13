"""Moving finished stories: to a second file under their own headings, or to where their tool keeps them."""

import posixpath
from collections.abc import Iterator
from itertools import groupby

from compiler.markdown.blocks import end_of_text
from compiler.markdown.inline import plain
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.outline import Section
from compiler.tools.archives import MARK, archive_name
from grammar.errors import RefusedError
from writer.apply.draft import StoryDraft
from writer.apply.finished import archive_for
from writer.forms.form_writer import writer_of
from writer.style.context import RenderContext
from writer.text.edit_buffer import GAP, Line, Rank
from writer.text.line_prefixes import first_line


def put_away(finished: list[StoryDraft], context: RenderContext) -> None:
    stories = (each for story in finished if story.origin for each in (story.origin, *story.origin.descendants()))
    for file, own in groupby((each for each in stories if not each.is_nested), key=lambda story: story.span.file):
        place = archive_for(context.backlog.documents[file].layout)
        if place == "file":
            _into_file(file, list(own), context)
        elif place == "lane":
            _into_lane(file, list(own), context)
        else:
            _into_folder(file, place, context)


def _into_folder(file: str, folder: str, context: RenderContext) -> None:
    if not context.backlog.documents[file].layout.files.glob:
        hint = "set `tools: [front matter]` in backlogc.yaml, so that they are found there"
        raise RefusedError(f"files in {folder} would be no part of the backlog", hint=hint)
    name = posixpath.normpath(posixpath.join(posixpath.dirname(file), folder, posixpath.basename(file)))
    if context.buffer.has_file(name):
        raise RefusedError("there is such a file already", file=name, hint="rename one of the two")
    if not context.backlog.stories.shelves[file].is_archived:
        context.buffer.rename_file(file, name)


def _into_lane(file: str, cards: list[ResolvedStory], context: RenderContext) -> None:
    document = context.backlog.documents[file]
    for card in cards:
        context.put(card.slots["box"], "[x]")
    lines = [line for card in cards for line in writer_of(card).lift(card, context)]
    lane = next((section for section in document.root.walk() if section.text == "Archive"), None)
    if lane and lane.blocks:
        context.buffer.insert(file, lane.end, lines, Rank.GROUP)
    else:
        opening = [] if lane else [GAP, Line("***"), GAP, Line("## Archive")]
        context.buffer.insert(file, end_of_text(document.source), [*opening, GAP, *lines, GAP], Rank.EPIC)


def _into_file(file: str, stories: list[ResolvedStory], context: RenderContext) -> None:
    lines: list[Line] = []
    opened: list[Section] = []
    for (section, _), batch in groupby(stories, key=lambda story: (story.section, story.batch)):
        above = [each for each in section.lineage() if each.role != "title"][::-1]
        lines += (line for depth, each in enumerate(above) if each not in opened for line in _heading(each, depth))
        lines += _lifted(list(batch), context)
        opened = above
    name, reading = archive_name(file), context.backlog.readings[file]
    if archive := context.backlog.documents.get(name):
        context.buffer.insert(name, len(archive.source.lines), lines, Rank.EPIC)
        return
    is_of_a_tool = context.backlog.documents[file].layout.files.glob
    dialect = [] if is_of_a_tool else [f"<!-- backlogc: stories {reading.lasting} -->"]
    head = [f"# Finished work of {context.inline(posixpath.basename(file))}", "", MARK, *dialect]
    context.buffer.create_file(name, [*map(Line, head), *lines], like=file)


def _heading(section: Section, depth: int) -> list[Line]:
    """Up to the end of its title, which leaves its figures out."""
    assert section.opener
    span, title = section.opener.span, section.headline.slots["title"].span
    level = section.opener.level if section.opener.kind == "heading" else depth + 2
    return [GAP, Line(f"{'#' * min(level, 6)} {plain(section.source.text(span._replace(end=title.end)))}"), GAP]


def _lifted(batch: list[ResolvedStory], context: RenderContext) -> Iterator[Line]:
    first = batch[0]
    yield GAP
    if table := context.buffer.table_at(first.span):
        yield from (Line(table.source.lines[row.line - 1]) for row in (table.header, table.ruler))
    indent = " " * (len(first_line(first)) - len(first_line(first).lstrip(" ")))
    for story in batch:
        for line in writer_of(story).lift(story, context):
            yield line._replace(text=line.text.removeprefix(indent))
        if story.batch is story.section:
            yield GAP
    yield GAP
