"""A new story as a heading or a list item, modelled on a neighbour."""

import re
from itertools import groupby

from compiler.forms.candidate import ResolvedStory, status_under
from compiler.syntax.slots import Slot
from grammar.model import Status, Story
from writer.forms import tags_and_fields as labels
from writer.forms.clone_headline import clone_headline
from writer.forms.field_tables import cloned_table, field_table, has_one_to_a_row, new_row
from writer.forms.long_values import new_criteria, new_note
from writer.forms.tags_and_fields import SHORT_VALUES
from writer.style.context import RenderContext
from writer.text.edit_buffer import GAP, Line, splice
from writer.text.line_prefixes import child_indent, first_line, line_prefix, underline

_BETWEEN_FIELDS = re.compile(r"\s*[|·•,;—–]\s*")


def new_headed_story(story: Story, template: ResolvedStory, context: RenderContext) -> list[Line]:
    headline, written = _headline(story, template, context)
    fields = _cloned_fields(story, template, written, context)
    table_lines: list[Line] = []
    if table := field_table(template, context):
        table_lines, in_table = cloned_table(table, story, template, context)
        written |= in_table
    prefix = labels.field_prefix(template, context)
    for role in SHORT_VALUES:
        if role in written or not _needs_writing(role, story, template, context):
            continue
        if table and has_one_to_a_row(table):
            table_lines.append(Line(new_row(table, role, story, context)))
        elif labels.prefers_tag(template.form, role, context):
            headline = headline.rstrip() + labels.new_tag(role, story, template.form, context)
        else:
            fields.append(prefix + labels.new_field(role, story, template, context))
    for name, text in story.fields.items():
        fields.append(prefix + labels.labelled(context.inline(name), context.inline(text), template, context))
    head = [Line(text) for text in (headline, underline(template)) if text]
    below = [*table_lines, GAP] if table_lines else []
    return head + _body(story, template, below + _laid_out(fields, template, context), context)


def _headline(story: Story, template: ResolvedStory, context: RenderContext) -> tuple[str, set[str]]:
    """The story's first line, and the roles of the values that it states."""
    assert template.headline
    opens_item = template.form == "checklist" and not template.id
    title = context.line(story.title) if opens_item else context.inline(story.title)
    line, written = clone_headline(
        first_line(template),
        template.headline,
        story.id,
        title,
        lambda role, slot: _tag(role, slot, story, template, context),
    )
    if box := template.slots.get("box"):
        line = splice(line, [(box.span.start, box.span.end, context.style.box(_box_status(story, template, context)))])
        written.add("status")
    return line, written


def _tag(role: str, like: Slot, story: Story, template: ResolvedStory, context: RenderContext) -> str | None:
    if role not in SHORT_VALUES or (role == "status" and "box" in template.slots):
        return None
    if role == "status" and story.status in (None, Status.TODO):
        return like.text if template.status is Status.TODO else None
    if role == "priority" and len(like.text) > 1 and not labels.speaks_for_itself(role, story, context):
        return None
    return context.value(role, story, like)


def _box_status(story: Story, template: ResolvedStory, context: RenderContext) -> Status:
    """A box stays empty where that says enough, as it does under "Doing"."""
    is_said_above = status_under(template.section, Status.TODO, context.backlog.lexicon) is story.status
    return Status.TODO if is_said_above else story.status or Status.TODO


def _needs_writing(role: str, story: Story, template: ResolvedStory, context: RenderContext) -> bool:
    """What the heading above says need not be said again."""
    if role == "status":
        return story.status not in (None, status_under(template.section, None, context.backlog.lexicon) or Status.TODO)
    if role == "priority":
        ranked = template.section.nearest("priority")
        return story.priority not in (None, ranked.priority if ranked else None)
    return role != "epic" and getattr(story, role) not in (None, ())


def _cloned_fields(story: Story, template: ResolvedStory, written: set[str], context: RenderContext) -> list[str]:
    """The template's lines of fields, less those for which the story has no value. Adds to `written`."""
    role_at = {slot.span: role for role, slot in template.slots.items()}
    lines = []
    for _, group in groupby(labels.own_fields(template, (*SHORT_VALUES, "id")), key=lambda slot: slot.span.line):
        slots, parts = list(group), []
        for slot in slots:
            role = role_at[slot.span]
            if value := context.value(role, story, slot) or context.style.blank(role):
                parts.append(labels.relabelled(slot, value, context))
                written.add(role)
        old = context.line_at(slots[0].span)
        between = _BETWEEN_FIELDS.match(old, (slots[0].outer or slots[0].span).end)
        if parts:
            lines.append(line_prefix(old) + (between[0] if between else " | ").join(parts))
    return lines


def _laid_out(fields: list[str], template: ResolvedStory, context: RenderContext) -> list[Line]:
    """With the hard breaks or the blank lines that part the template's fields."""
    own = labels.own_fields(template)
    ending = labels.hard_break(context.line_at(own[0].span)) if own else ""
    is_spaced = len(own) > 1 and own[0].span.line < own[1].span.line and context.is_blank_below(own[0].span)
    lines = []
    for text in fields[:-1]:
        lines += [Line(text), GAP] if is_spaced else [Line(text + ending)]
    return lines + [Line(text) for text in fields[-1:]]


def _body(story: Story, template: ResolvedStory, fields: list[Line], context: RenderContext) -> list[Line]:
    description = [Line(child_indent(template) + context.line(line)) for line in (story.description or "").splitlines()]
    if template.form == "checklist":
        lines = description + fields
    else:
        own = labels.own_fields(template)
        is_told_first = bool(own and template.description and template.description[0].span < own[0].span)
        first, second = (description, fields) if is_told_first else (fields, description)
        is_tight = template.end > template.span.line and not context.is_blank_below(template.span)
        lines = [*([] if is_tight else [GAP]), *first, GAP, *second]
    if story.criteria:
        lines += new_criteria(story.criteria, template, context)
    return lines + [line for note in story.notes for line in new_note(note, template, context)]
