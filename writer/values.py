"""Changing the values of a story where it stands."""

import re

from compiler.entries import Entry, status_under
from compiler.slots import Slot
from grammar.errors import RefusedError
from grammar.model import Span, Status, Story
from writer import passages
from writer.headlines import new_field, new_tag, own_fields, prefers_tag
from writer.pen import Pen, no_place
from writer.references import edit_references
from writer.rows import tick
from writer.sheet import GAP, Line


def edit_story(entry: Entry, was: Story, now: Story, changes_column: bool, pen: Pen) -> None:
    """`changes_column` says that the story goes to another column of a board, which states its status."""
    if entry.row and entry.columns and len(entry.row.cells) < entry.columns.table.width:
        problem = f"the row of {entry.name} has fewer cells than the header"
        raise RefusedError(problem, file=entry.span.file, line=entry.span.line, hint="give it one cell for each column")
    if now.id != was.id:
        _edit_id(entry, now, pen)
    if now.title != was.title:
        for place in (place for place in (entry, *entry.mentions) if place.title == was.title):
            is_first = place.form == "checklist" and not place.id
            _put_title(place, pen.line(now.title) if is_first else pen.inline(now.title), pen)
    if now.status != was.status:
        _edit_status(entry, now, changes_column, pen)
    for role in ("points", "priority"):
        if getattr(now, role) != getattr(was, role):
            _edit_value(entry, role, now, pen)
    if now.epic != was.epic:
        for place in (place for place in (entry, *entry.mentions) if "epic" in place.slots):
            pen.put(place.slots["epic"], pen.value("epic", now) or "")
    if set(now.depends_on) != set(was.depends_on) and not edit_references(entry, now.depends_on, pen):
        add_value(entry, "depends_on", now, pen)
    if now.description != was.description:
        passages.edit_description(entry, now, pen)
    passages.add_criteria(entry, now, list(now.criteria[len(was.criteria) :]), pen)
    passages.add_notes(entry, now, list(now.notes[len(was.notes) :]), pen)


def add_value(entry: Entry, role: str, story: Story, pen: Pen) -> None:
    """Write a value for which the story has no slot yet."""
    if entry.form == "table":
        raise no_place(entry.name, role, entry.span.file)
    if role == "status" and entry.form == "checklist" and not pen.style.sample("checklist", "status"):
        pen.sheet.replace(entry.span.part(0, 0), pen.style.box(story.status or Status.TODO) + " ")
    elif prefers_tag(entry.form, role, pen):
        pen.sheet.replace(entry.span._replace(start=entry.span.end), new_tag(role, story, entry.form, pen))
    else:
        line = Line(new_field(role, pen.value(role, story) or "?", entry, pen))
        if fields := own_fields(entry):
            pen.sheet.insert(entry.span.file, fields[-1].span.line, [line])
        else:
            lines = [GAP, line, GAP] if entry.form == "heading" else [line]
            pen.sheet.insert(entry.span.file, passages.end_of_headline(entry), lines)


def _put_title(entry: Entry, markdown: str, pen: Pen) -> None:
    slot = entry.slots.get("title")
    if slot:
        is_bare_id = (
            not slot.text and slot.kind == "text" and not pen.sheet.raw(*slot.span[:2])[: slot.span.start].endswith(" ")
        )
        pen.put(slot, ": " * is_bare_id + markdown)


def _edit_id(entry: Entry, now: Story, pen: Pen) -> None:
    identifier = now.id or ""
    if "id" in entry.slots:
        named = [place.slots["id"].span for place in (entry, *entry.mentions) if "id" in place.slots]
        for span in named + [annex.span for annex in entry.annexes]:
            pen.sheet.replace(span, identifier)
    else:
        title = entry.slots["title"].span
        pen.sheet.replace(title._replace(end=title.start), f"{identifier}: ")


def _edit_value(entry: Entry, role: str, now: Story, pen: Pen) -> None:
    if role not in entry.slots:
        add_value(entry, role, now, pen)
    for place in (entry, *entry.mentions):
        slot = place.slots.get(role)
        if not slot or getattr(place, role) != getattr(entry, role):
            continue
        at = pen.backlog.lexicon.estimate(slot.text).at if role == "points" else None
        if at and now.points is not None:
            pen.sheet.replace(slot.span.part(*at), pen.style.number(now.points))
        elif role == "points":
            pen.put(slot, pen.points(now.points, slot))
        elif (
            slot.kind == "tag"
            and slot.outer
            and not (pen.backlog.lexicon.words.exact(now.priority or "", "priority") and len(now.priority or "") > 1)
            and ":" not in pen.sheet.raw(*slot.span[:2])[slot.outer.start : slot.span.start][-3:]
        ):
            pen.put(slot, f"{pen.style.word('field.priority').lower()}: {pen.value(role, now)}")
        else:
            pen.put(slot, pen.value(role, now) or "")


def _edit_status(entry: Entry, now: Story, changes_column: bool, pen: Pen) -> None:
    status = now.status or Status.TODO
    if not changes_column and status_under(entry.section, status, pen.backlog.lexicon) is not status:
        above = next(section for section in entry.section.lineage() if section.status)
        hint = f"move it first: backlogc move {entry.name} --epic EPIC"
        raise RefusedError(f'{entry.name} stands under "{above.text}", which makes it {above.status}', hint=hint)
    if not changes_column and not {"status", "box", "tick"} & entry.slots.keys():
        add_value(entry, "status", now, pen)
    for place in (entry, *entry.mentions):
        is_empty_box = place.status is Status.TODO and "box" in place.slots and entry.status is not Status.DONE
        if place is entry or place.status is entry.status or is_empty_box:
            _put_status(place, status, changes_column and place is entry, pen)


def _put_status(entry: Entry, status: Status, changes_column: bool, pen: Pen) -> None:
    slots = entry.slots
    if "strike" in slots and status is not Status.DROPPED:
        for mark in re.finditer("~~", pen.sheet.raw(entry.span.file, entry.span.line)):
            pen.sheet.replace(Span(entry.span.file, entry.span.line, *mark.span()), "")
    worded = slots.get("status")
    if "box" in slots:
        is_said_elsewhere = changes_column or (
            worded is not None and (worded.kind != "tag" or status is not Status.TODO)
        )
        pen.put(slots["box"], pen.style.box(Status.TODO if is_said_elsewhere and status is not Status.DONE else status))
    if worded and worded.kind == "tag" and "box" in slots and status is Status.TODO and _is_alone(worded, entry):
        pen.sheet.replace(worded.outer or worded.span, "")
    elif worded:
        pen.put(worded, pen.style.status(status, worded.text))
    elif "tick" in slots:
        pen.put(slots["tick"], tick(status, pen))


def _is_alone(tag: Slot, entry: Entry) -> bool:
    return entry.headline is not None and sum(slot.outer == tag.outer for _, slot in entry.headline.tags) == 1
