"""A new story as a heading or a list item, modelled on a neighbour."""

import re
from itertools import groupby
from string import ascii_letters
from typing import NamedTuple

from compiler.markdown.edits import splice
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.signs import signed
from compiler.syntax.slots import Slot
from grammar.fields import FIELD_OF, SHORT_ROLES
from grammar.model import Status, Story
from writer.forms.clone_headline import clone_headline
from writer.forms.field_tables import cloned_table, field_row, has_one_to_a_row
from writer.forms.headlined import HeadlinedWriter
from writer.forms.tags_and_fields import (
    as_sign,
    hard_break,
    labelled,
    new_field,
    new_tag,
    own_fields,
    points_before_title,
    relabelled,
    speaks_for_itself,
)
from writer.style.context import RenderContext
from writer.text.edit_buffer import GAP, Line
from writer.text.line_prefixes import first_line, line_prefix

_BETWEEN_FIELDS = re.compile(r"\s*[|·•,;—–]\s*")


class StoryLines(NamedTuple):
    """The parts of a story, for its form to lay out. `lists` are its criteria and notes."""

    headline: Line
    description: list[Line]
    fields: list[Line]
    lists: list[Line]


def story_lines(story: Story, template: ResolvedStory, form: HeadlinedWriter, context: RenderContext) -> StoryLines:
    headline, written = _headline(story, template, form.title(story.title, template, context), context)
    fields = _cloned_fields(story, template, written, context)
    rows: list[Line] = []
    if table := form.field_table(template, context):
        rows, in_table = cloned_table(table, story, template, context)
        written |= in_table
    prefix = form.field_prefix(template, context)
    for role in SHORT_ROLES:
        if role in written or not _needs_writing(role, story, template, context):
            continue
        if table and has_one_to_a_row(table):
            rows.append(Line(field_row(table, role, story, context)))
        elif form.prefers_tag(role, story, template, context):
            headline = headline.rstrip() + new_tag(role, story, template.form, context)
        else:
            fields.append(prefix + new_field(role, story, template, context))
    for name, text in story.fields.items():
        if context.style.uses_signs and (sign := signed(name, text)):
            headline += sign
        else:
            fields.append(prefix + labelled(context.inline(name), context.inline(text), template, context))
    headline += _signed_id(story, template, context)
    criteria = form.criteria(story.criteria, template, False, context) if story.criteria else []
    return StoryLines(
        Line(headline),
        list(map(Line, context.prose(story.description or "", form.indent(template)))),
        ([*rows, GAP] if rows else []) + _laid_out(fields, template, context),
        criteria + form.notes(story.notes, template, context),
    )


def _headline(story: Story, template: ResolvedStory, title: str, context: RenderContext) -> tuple[str, set[str]]:
    """The story's first line, and the roles of the values that it states."""
    assert template.headline
    points = "" if "points" in template.slots else points_before_title(story, template.form, context)
    line, written = clone_headline(
        first_line(template),
        template.headline,
        None if _signed_id(story, template, context) else story.id,
        points + title,
        lambda role, slot: _tag(role, slot, story, template, context),
    )
    written |= {"points"} if points else set()
    if box := template.slots.get("box"):
        status = _box_status(story, template, context)
        # A star makes the template optional, and its parts, but no other story.
        is_part = story.id is not None and story.id.rstrip(ascii_letters) == template.id
        end = box.span.end + (line.startswith("*", box.span.end) and not is_part)
        line = splice(line, [(box.span.start, end, context.statuses.box(status))])
        if context.statuses.has_box_for(status):
            written.add("status")
    return line, written


def _signed_id(story: Story, template: ResolvedStory, context: RenderContext) -> str:
    is_in_title = template.headline and template.headline.id
    return "" if is_in_title else as_sign("id", story, context) or ""


def _tag(role: str, like: Slot, story: Story, template: ResolvedStory, context: RenderContext) -> str | None:
    if role not in SHORT_ROLES or (role == "status" and "box" in template.slots):
        return None
    if role == "status" and story.status in (None, Status.TODO):
        return like.text if template.status is Status.TODO else None
    if role == "priority" and len(like.text) > 1 and not speaks_for_itself(role, story, context):
        return None
    return context.value(role, story, like)


def _box_status(story: Story, template: ResolvedStory, context: RenderContext) -> Status:
    """A box stays empty where that says enough, as it does under "Doing"."""
    is_said_above = template.section.status_for(Status.TODO, context.backlog.lexicon) is story.status
    return Status.TODO if is_said_above else story.status or Status.TODO


def _needs_writing(role: str, story: Story, template: ResolvedStory, context: RenderContext) -> bool:
    """What the heading above says need not be said again."""
    if role == "status" and context.keys:
        return False
    if role == "status":
        return story.status not in (None, context.implied_status(story, template.section) or Status.TODO)
    if role == "priority":
        ranked = template.section.nearest("priority")
        return story.priority not in (None, ranked.priority if ranked else None)
    return role != "epic" and getattr(story, FIELD_OF[role].name) not in (None, ())


def _cloned_fields(story: Story, template: ResolvedStory, written: set[str], context: RenderContext) -> list[str]:
    """The template's lines of fields, less those for which the story has no value. Adds to `written`."""
    role_at = {slot.span: role for role, slot in template.slots.items()}
    lines = []
    for _, group in groupby(own_fields(template, (*SHORT_ROLES, "id")), key=lambda slot: slot.span.line):
        slots, parts = list(group), []
        for slot in slots:
            role = role_at[slot.span]
            if value := context.value(role, story, slot) or context.style.blank(role):
                parts.append(relabelled(slot, value, context))
                written.add(role)
        old = context.line_at(slots[0].span)
        between = _BETWEEN_FIELDS.match(old, (slots[0].outer or slots[0].span).end)
        if parts:
            lines.append(line_prefix(old) + (between[0] if between else " | ").join(parts))
    return lines


def _laid_out(fields: list[str], template: ResolvedStory, context: RenderContext) -> list[Line]:
    """With the hard breaks or the blank lines that part the template's fields."""
    own = own_fields(template)
    ending = hard_break(context.line_at(own[0].span)) if own else ""
    is_spaced = len(own) > 1 and own[0].span.line < own[1].span.line and context.is_blank_below(own[0].span)
    lines = []
    for text in fields[:-1]:
        lines += [Line(text), GAP] if is_spaced else [Line(text + ending)]
    return lines + [Line(text) for text in fields[-1:]]
