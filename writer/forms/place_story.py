"""The lines of new and moved stories, in the form of the point that they go to."""

import re

from compiler.markdown import escape
from compiler.resolve.resolved import ResolvedStory
from grammar.errors import RefusedError
from grammar.model import Status, Story
from writer.apply.draft import StoryDraft
from writer.forms.long_values import annex_lines
from writer.forms.new_story import new_headed_story
from writer.forms.rows import moved_row, new_row
from writer.style.context import RenderContext, no_place
from writer.style.insertion_points import InsertionPoint
from writer.text.edit_buffer import GAP, Line
from writer.text.line_prefixes import blanked, counted_on, first_line, line_prefix, restarted

_FIRST_COLUMNS = ("id", "story", "points", "priority", "status", "depends_on")


def lift(entry: ResolvedStory, context: RenderContext) -> list[Line]:
    """Take a story out of the file, with the rule that sets it off from its neighbour."""
    if len(entry.section.stories) > 1 and (rule := context.style.rule_between(entry)):
        source = entry.section.source
        is_first = entry is entry.section.stories[0]
        beside = range(entry.end + 1, len(source.lines) + 1) if is_first else range(entry.span.line - 1, 0, -1)
        nearest = next((line for line in beside if not source.is_blank(line)), None)
        if nearest and source.lines[nearest - 1] == rule:
            context.buffer.delete(source.name, nearest)
    return context.buffer.take(entry.span.file, entry.span.line, entry.end)


def container(point: InsertionPoint, context: RenderContext) -> list[Line]:
    """What has to stand before the first story of a new point."""
    if point.columns:
        table = point.columns.table
        return [GAP, *(Line(context.buffer.raw(table.source.name, row.line)) for row in (table.header, table.ruler))]
    if point.template:
        return [GAP]
    names = [context.style.word(f"field.{role}") for role in _FIRST_COLUMNS]
    return [GAP, Line(f"| {' | '.join(names)} |"), Line("|---" * len(names) + "|")]


def story_lines(
    draft: StoryDraft, lifted: list[Line] | None, point: InsertionPoint, number: int, context: RenderContext
) -> list[Line]:
    """`lifted` are the lines of a moved story, and `number` counts the arrivals at this point from 1."""
    if point.template and not point.columns:
        lines = _headed(draft, lifted, point.template, point, number, context)
        lines[0] = lines[0]._replace(origin=draft)
        return _set_off(lines, point.template, point.is_new and number == 1, context)
    return [Line(_row(draft, lifted, point, context), draft)]


def annexes(draft: StoryDraft, point: InsertionPoint, context: RenderContext) -> list[Line]:
    """What a row has no column for goes below its table. A moved row's annexes stay where they are."""
    if point.template and not point.columns:
        return []
    story, has = draft.story, point.columns.of if point.columns else {}
    lines = []
    for role, texts in (("criteria", story.criteria), ("note", story.notes)):
        if role not in has and (not draft.origin or role in draft.origin.slots):
            lines += annex_lines(role, story, texts, point.file, context)
    return lines


def _row(draft: StoryDraft, lifted: list[Line] | None, point: InsertionPoint, context: RenderContext) -> str:
    story, origin = draft.story, draft.origin
    _refuse_change_of_form(draft, "table")
    if not point.columns:
        values = [context.value("title" if role == "story" else role, story) or "" for role in _FIRST_COLUMNS]
        return f"| {' | '.join(map(escape.cell, values))} |"
    if lifted and origin and origin.columns is point.columns:
        return lifted[0].text
    _refuse_lack_of_room(story, point)
    if lifted and origin and origin.columns:
        return moved_row(lifted[0].text, story, origin.columns, point.columns, point.template, context)
    return new_row(story, point.columns, point.template, context)


def _headed(
    draft: StoryDraft,
    lifted: list[Line] | None,
    template: ResolvedStory,
    point: InsertionPoint,
    number: int,
    context: RenderContext,
) -> list[Line]:
    _refuse_change_of_form(draft, template.form)
    if lifted and draft.origin and draft.origin.form == template.form:
        lines = lifted
    else:
        lines = new_headed_story(draft.story, template, context)
    if template.form == "heading":
        level = _level(first_line(template))
        return _at_level(lines, max(level, min(point.level, 6))) if level else lines
    prefix = line_prefix(first_line(template))
    if point.is_new:
        return _with_prefix(lines, counted_on(restarted(prefix), number - 1))
    return _with_prefix(lines, counted_on(prefix, number if _counts_up(template) else 0))


def _refuse_change_of_form(draft: StoryDraft, form: str) -> None:
    origin = draft.origin
    if origin and origin.form != form and origin.end > origin.span.line:
        problem = f"{draft.story.name} has text under it, and would go among stories of another form"
        raise RefusedError(problem, hint="move it by hand")


def _refuse_lack_of_room(story: Story, point: InsertionPoint) -> None:
    has = point.columns.of if point.columns else {}
    above = list(point.section.lineage()) if point.section else []
    implied = next((section.status for section in above if section.status), Status.TODO)
    needs = {
        "points": story.points is not None,
        "status": story.status not in (None, implied, Status.PARKED) and "tick" not in has,
        "priority": story.priority and story.priority not in [section.priority for section in above],
        "depends_on": any(name not in " ".join(story.fields.values()) for name in story.depends_on),
        "description": story.description,
    }
    for role, is_needed in needs.items():
        if is_needed and role not in has:
            raise no_place(story.name, role, point.file)


def _set_off(lines: list[Line], template: ResolvedStory, is_first: bool, context: RenderContext) -> list[Line]:
    """With the blank lines and the rule that part the template from its neighbours."""
    if template.form == "checklist":
        return [GAP, *lines] if _is_loose(template) else lines
    rule = None if is_first else context.style.rule_between(template)
    return [GAP, Line(rule), GAP, *lines, GAP] if rule else [GAP, *lines, GAP]


def _level(line: str) -> int:
    found = re.match(r"#{1,6}(?= )", line)
    return len(found[0]) if found else 0


def _at_level(lines: list[Line], level: int) -> list[Line]:
    """A story's heading at this level, and its subheadings as far below it as they were."""
    own = _level(lines[0].text)
    if own in (0, level):
        return lines
    shifted, is_fenced = [], False
    for line in lines:
        is_fenced ^= line.text.lstrip().startswith(("```", "~~~"))
        old = 0 if is_fenced else _level(line.text)
        shifted.append(line._replace(text="#" * min(old + level - own, 6) + line.text[old:]) if old else line)
    return shifted


def _with_prefix(lines: list[Line], prefix: str) -> list[Line]:
    """An item with another indent and bullet, and its children indented to match."""
    old = line_prefix(lines[0].text)
    indent = blanked(old)
    children = (
        line._replace(text=blanked(prefix) + line.text[len(indent) :]) if line.text.startswith(indent) else line
        for line in lines[1:]
    )
    return [lines[0]._replace(text=prefix + lines[0].text[len(old) :]), *children]


def _first_items(template: ResolvedStory) -> list[ResolvedStory]:
    return [story for story in template.section.stories[:3] if story.batch is template.batch]


def _counts_up(template: ResolvedStory) -> bool:
    """Some lists number every item 1."""
    prefixes = [line_prefix(first_line(item)) for item in _first_items(template)]
    return len(prefixes) < 2 or prefixes[0] != prefixes[1]


def _is_loose(template: ResolvedStory) -> bool:
    items = _first_items(template)
    return len(items) > 1 and items[1].span.line > items[0].end + 1
