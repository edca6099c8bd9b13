"""Changing the values of a story where it stands, and wherever it is mentioned."""

import re
from dataclasses import replace

from compiler.forms.candidate import ResolvedStory, status_under
from compiler.syntax.slots import Slot
from grammar.errors import RefusedError
from grammar.model import Span, Status, Story
from grammar.words.plurals import agreeing
from writer.forms import long_values as passages
from writer.forms import tags_and_fields as labels
from writer.forms.add_value import add_field_line, add_value
from writer.render.dependencies import edit_references
from writer.style.context import RenderContext, no_column


def edit_story(entry: ResolvedStory, was: Story, now: Story, changes_column: bool, context: RenderContext) -> None:
    """`changes_column` says that the story goes to another column of a board, which states its status."""
    _refuse_short_row(entry)
    if now.id != was.id:
        _edit_id(entry, now, context)
    if now.title != was.title:
        _edit_title(entry, now, context)
    if now.status != was.status:
        _edit_status(entry, now, changes_column, context)
    if now.points != was.points:
        for slot in _slots_to_change(entry, "points", now, context):
            _put_points(slot, now, context)
    if now.priority != was.priority:
        for slot in _slots_to_change(entry, "priority", now, context):
            _put_priority(slot, now, context)
    if now.epic != was.epic:
        _edit_epic(entry, now, context)
    if set(now.depends_on) != set(was.depends_on) and not edit_references(entry, now.depends_on, context):
        add_value(entry, "depends_on", now, context)
    _edit_texts(entry, was, now, context)


def _edit_texts(entry: ResolvedStory, was: Story, now: Story, context: RenderContext) -> None:
    for name, text in now.fields.items():
        if text != was.fields.get(name):
            _edit_field(entry, name, text, context)
    if now.description != was.description:
        passages.edit_description(entry, now, context)
    if criteria := now.criteria[len(was.criteria) :]:
        passages.add_criteria(entry, now, criteria, context)
    if notes := now.notes[len(was.notes) :]:
        passages.add_notes(entry, now, notes, context)


def _refuse_short_row(entry: ResolvedStory) -> None:
    if entry.row and entry.columns and len(entry.row.cells) < entry.columns.table.width:
        problem = f"the row of {entry.name} has fewer cells than the header"
        raise RefusedError(problem, file=entry.span.file, line=entry.span.line, hint="give it one cell for each column")


def _places(entry: ResolvedStory) -> tuple[ResolvedStory, ...]:
    return entry, *entry.mentions


def _edit_id(entry: ResolvedStory, now: Story, context: RenderContext) -> None:
    if "id" not in entry.slots:
        context.buffer.replace(entry.slots["title"].span.part(0, 0), f"{now.id}: ")
        return
    for place in _places(entry):
        if slot := place.slots.get("id"):
            context.buffer.replace(slot.span, now.id or "")
    for annex in entry.annexes:
        context.buffer.replace(annex.span, now.id or "")


def _edit_title(entry: ResolvedStory, now: Story, context: RenderContext) -> None:
    for place in _places(entry):
        if not (slot := place.slots.get("title")):
            continue
        if place.title != entry.title:
            if entry.title and slot.text.startswith(f"{entry.title} ("):  # The list has a remark of its own.
                context.put(replace(slot, span=slot.span.part(0, len(entry.title))), context.inline(now.title))
            continue
        opens_item = place.form == "checklist" and not place.id
        follows_bare_id = (
            slot.kind == "text" and not slot.text and context.line_at(slot.span)[slot.span.start - 1] != " "
        )
        markdown = context.line(now.title) if opens_item else context.inline(now.title)
        context.put(slot, f": {markdown}" if follows_bare_id else markdown)


def _edit_epic(entry: ResolvedStory, now: Story, context: RenderContext) -> None:
    for place in _places(entry):
        if slot := place.slots.get("epic"):
            context.put(slot, context.value("epic", now) or "")


def _edit_field(entry: ResolvedStory, name: str, text: str, context: RenderContext) -> None:
    if slot := entry.fields.get(name):
        context.put(slot, context.inline(text))
    elif entry.columns:
        raise no_column(entry.name, name, entry.columns)
    else:
        add_field_line(entry, labels.labelled(context.inline(name), context.inline(text), entry, context), context)


def _slots_to_change(entry: ResolvedStory, role: str, now: Story, context: RenderContext) -> list[Slot]:
    """Where the old value stands. A story that has no such slot is given the new value here."""
    if role not in entry.slots:
        add_value(entry, role, now, context)
    agreed = (place for place in _places(entry) if getattr(place, role) == getattr(entry, role))
    return [place.slots[role] for place in agreed if role in place.slots]


def _put_points(slot: Slot, now: Story, context: RenderContext) -> None:
    at = context.backlog.lexicon.estimate(slot.text).at
    if at and now.points is not None:
        # The text is as the file has it, so its pipes are escaped already.
        after = context.buffer.raw(slot.span.file, slot.span.line)[slot.span.start + at[1] : slot.span.end]
        context.buffer.replace(
            slot.span.part(at[0], at[1] + len(after)), context.style.number(now.points) + agreeing(after, now.points)
        )
    else:
        context.put(slot, context.points(now.points, slot))


def _put_priority(slot: Slot, now: Story, context: RenderContext) -> None:
    value = context.value("priority", now) or ""
    is_bare_tag = slot.kind == "tag" and ":" not in context.line_at(slot.span)[: slot.span.start][-3:]
    needs_label = is_bare_tag and not labels.speaks_for_itself("priority", now, context)
    context.put(slot, labels.with_label("priority", value, context) if needs_label else value)


def _edit_status(entry: ResolvedStory, now: Story, changes_column: bool, context: RenderContext) -> None:
    status = now.status or Status.TODO
    if not changes_column:
        _refuse_overruled(entry, status, context)
        if not entry.status_slot:
            add_value(entry, "status", now, context)
    _put_status(entry, status, changes_column, context)
    for mention in entry.mentions:
        # An empty box says no more than "not done".
        is_open_box = "box" in mention.slots and mention.status is Status.TODO and entry.status is not Status.DONE
        if mention.status is entry.status or is_open_box:
            _put_status(mention, status, False, context)


def _refuse_overruled(entry: ResolvedStory, status: Status, context: RenderContext) -> None:
    if status_under(entry.section, status, context.backlog.lexicon) is not status:
        above = next(section for section in entry.section.lineage() if section.status)
        hint = f"move it first: backlogc move {entry.name} --epic EPIC"
        raise RefusedError(f'{entry.name} stands under "{above.text}", which makes it {above.status}', hint=hint)


def _put_status(entry: ResolvedStory, status: Status, changes_column: bool, context: RenderContext) -> None:
    box, worded = entry.slots.get("box"), entry.slots.get("status")
    if "strike" in entry.slots and status is not Status.DROPPED:
        _remove_strike(entry, context)
    if box:
        is_said_elsewhere = (changes_column or worded is not None) and status is not Status.DONE
        context.put(box, context.style.box(Status.TODO if is_said_elsewhere else status))
    if worded and box:
        _put_status_tag(entry, worded, status, context)
    elif worded:
        context.put(worded, context.style.status(status, worded.text))
    elif tick := entry.slots.get("tick"):
        context.put(tick, context.style.tick(status))
    _put_repeated_status(entry, status, context)


def _put_repeated_status(entry: ResolvedStory, status: Status, context: RenderContext) -> None:
    """A headline may say again, in a mark or a word, what another mark or a field says."""
    for role, tag in entry.headline.tags if entry.headline else ():
        if (
            role != "status"
            or tag is entry.slots.get("status")
            or context.backlog.lexicon.status(tag.text) != entry.status
        ):
            continue
        _put_status_tag(entry, tag, status, context)


def _put_status_tag(entry: ResolvedStory, tag: Slot, status: Status, context: RenderContext) -> None:
    """A tag in a bracket of its own is left out for a story that is still to do."""
    if status is Status.TODO and labels.has_own_bracket(tag, entry):
        context.buffer.replace(tag.outer or tag.span, "")
    else:
        context.put(tag, context.style.status(status, tag.text))


def _remove_strike(entry: ResolvedStory, context: RenderContext) -> None:
    for mark in re.finditer("~~", context.line_at(entry.span)):
        context.buffer.replace(Span(entry.span.file, entry.span.line, *mark.span()), "")
