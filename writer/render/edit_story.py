"""Changing the values of a story where it stands, and wherever it is mentioned."""

import re
import shlex

from compiler.forms.candidate import Candidate
from compiler.resolve.mentions import is_held_to_title
from compiler.resolve.resolved import ResolvedStory
from compiler.resolve.titles import can_stand_for
from compiler.syntax.handles import start_of_handles, without_handles
from compiler.syntax.outline import Section
from compiler.syntax.slots import Slot
from grammar.errors import RefusedError
from grammar.fields import FIELDS, LONG, TEAM_FIELDS, Kind, StoryField
from grammar.model import Span, Status, Story
from grammar.words.plurals import agreeing
from writer.forms.form_writer import writer_of
from writer.forms.tags_and_fields import has_own_bracket, speaks_for_itself, with_label
from writer.forms.team import edit_team
from writer.render.dependencies import edit_references
from writer.style.context import RenderContext


def edit_story(origin: ResolvedStory, was: Story, now: Story, column: Section | None, context: RenderContext) -> None:
    """`column` is the other column of a board that the story goes to, and that states its status."""
    form = writer_of(origin)
    form.refuse_unfit(origin)
    changed = [field for field in FIELDS if getattr(now, field.name) != getattr(was, field.name)]
    short = (field for field in changed if field.kind not in LONG)
    for field in sorted(short, key=lambda field: field not in TEAM_FIELDS):  # Their marks go before any new tag.
        _edit_short(origin, field, now, column, context)
    if now.parent != was.parent and "parent" in origin.slots:
        context.put(origin.slots["parent"], context.inline(now.parent or ""))
    for name, text in now.fields.items():
        if text != was.fields.get(name) and name in origin.others:
            context.put(origin.others[name], context.inline(text))
        elif text != was.fields.get(name):
            form.add_other(origin, name, text, context)
    for field in changed:
        old, new = getattr(was, field.name), getattr(now, field.name)
        if field.kind is Kind.PROSE:
            form.set_description(origin, new or "", context)
        elif field.kind is Kind.LIST and (added := new[len(old) :]):
            form.add_items(origin, field.role, now, added, context)


def _edit_short(
    origin: ResolvedStory, field: StoryField, now: Story, column: Section | None, context: RenderContext
) -> None:
    match field.kind:
        case Kind.ID:
            _edit_id(origin, now, context)
        case Kind.TITLE:
            _edit_title(origin, now, context)
        case Kind.STATUS:
            _edit_status(origin, now, column, context)
        case Kind.POINTS | Kind.TEXT:
            _edit_value(origin, field, now, context)
        case Kind.REFERENCES if set(now.depends_on) != set(origin.depends_on):
            form = writer_of(origin)
            if not (form.sets_references(origin, now, context) or edit_references(origin, now.depends_on, context)):
                form.add_value(origin, field.role, now, context)
        case Kind.NAMES | Kind.DATE:
            edit_team(origin, field.role, now, context)
        case Kind.EPIC if origin.form.reads_file and field.role not in origin.slots:
            writer_of(origin).add_value(origin, field.role, now, context)
        case Kind.EPIC:
            for slot in filter(None, (place.slots.get(field.role) for place in _places(origin))):
                context.put(slot, context.value(field.role, now) or "")


def _edit_value(origin: ResolvedStory, field: StoryField, now: Story, context: RenderContext) -> None:
    """Wherever the old value stands."""
    if field.role not in origin.slots:
        writer_of(origin).add_value(origin, field.role, now, context)
    for place in (place for place in _places(origin) if field.role in place.slots):
        if field.kind is Kind.POINTS and place.points == origin.points:
            _put_points(place.slots[field.role], now, context)
        elif field.kind is Kind.TEXT and place.texts.get(field.name) == origin.texts.get(field.name):
            _put_text(place.slots[field.role], field.role, now, context)


def _places(origin: ResolvedStory) -> tuple[Candidate, ...]:
    return origin, *origin.mentions


def _edit_id(origin: ResolvedStory, now: Story, context: RenderContext) -> None:
    for place in (origin, *(mention for mention in origin.mentions if "id" in mention.slots)):
        writer_of(place).set_id(place, now.id or "", context)
    for annex in origin.annexes:
        context.buffer.replace(annex.span, now.id or "")


def _edit_title(origin: ResolvedStory, now: Story, context: RenderContext) -> None:
    for place in _places(origin):
        if not (slot := place.slots.get("title")):
            continue
        if place.title != origin.title:
            if origin.title and slot.text.startswith(f"{origin.title} ("):  # The list has a remark of its own.
                context.put(slot._replace(span=slot.span.part(0, len(origin.title))), context.inline(now.title))
                continue
            if not is_held_to_title(place) or can_stand_for(place.title, now.title, context.backlog.lexicon):
                continue
        follows_bare_id = (
            slot.kind == "text" and not slot.text and context.line_at(slot.span)[slot.span.start - 1] != " "
        )
        title, marks = now.title, slot.text[start_of_handles(slot.text) :]
        if slot.kind != "yaml" and marks and title.endswith(marks.lstrip()) and title != marks.lstrip():
            # The marks stay, and may be edited too.
            title, slot = without_handles(title), slot._replace(span=slot.span.part(0, len(slot.text) - len(marks)))
        markdown = writer_of(place).title(title, place, context)
        context.put(slot, f": {markdown}" if follows_bare_id else markdown)


def _put_points(slot: Slot, now: Story, context: RenderContext) -> None:
    at = context.backlog.lexicon.estimate(slot.text).at
    if at and now.points is not None:
        # The text is as the file has it, so its pipes are escaped already.
        after = context.buffer.raw(slot.span.file, slot.span.line)[slot.span.start + at[1] : slot.span.end]
        text = context.style.number(now.points) + agreeing(after, now.points)
        context.buffer.replace(slot.span.part(at[0], at[1] + len(after)), text)
    else:
        context.put(slot, context.points(now.points, slot))


def _put_text(slot: Slot, role: str, now: Story, context: RenderContext) -> None:
    value = context.value(role, now) or ""
    is_bare_tag = slot.kind == "tag" and ":" not in context.line_at(slot.span)[: slot.span.start][-3:]
    needs_label = is_bare_tag and not speaks_for_itself(role, now, context)
    context.put(slot, with_label(role, value, context) if needs_label else value)


def _edit_status(origin: ResolvedStory, now: Story, column: Section | None, context: RenderContext) -> None:
    status = now.status or Status.TODO
    if not column:
        _refuse_overruled(origin, status, context)
        if not _has_room_for(status, origin, now, context):
            writer_of(origin).add_value(origin, "status", now, context)
    _put_status(origin, status, column, context)
    for step in origin.steps if status in (Status.DONE, Status.TODO) else ():
        if context.backlog.lexicon.mark(step.text) is not status:
            context.put(step, context.statuses.box(status))
    for mention in origin.mentions:
        # An empty box says no more than "not done".
        is_open_box = "box" in mention.slots and mention.status is Status.TODO and origin.status is not Status.DONE
        is_kept_in_step = context.backlog.lexicon.tool.has_one_series and mention.status is not Status.UNKNOWN
        if mention.status is origin.status or is_open_box or (is_kept_in_step and mention.status is not status):
            _put_status(mention, status, None, context)


def _has_room_for(status: Status, origin: ResolvedStory, now: Story, context: RenderContext) -> bool:
    """A box cannot say every status. Where keys hold the statuses, a story that has none is given one."""
    if "status" in origin.slots or context.keys:
        return True
    if "box" in origin.slots:
        is_implied = not origin.is_nested and context.implied_status(now, origin.section) is status
        return context.statuses.has_box_for(status) or is_implied
    return status in (Status.DONE, Status.TODO) if origin.steps else "tick" in origin.slots


def _refuse_overruled(origin: ResolvedStory, status: Status, context: RenderContext) -> None:
    shelved = context.backlog.stories.shelves[origin.span.file].status
    if shelved and (status, shelved) != (Status.DONE, Status.PARKED):
        problem = f"{origin.name} lies in a folder that makes it {shelved}"
        raise RefusedError(problem, file=origin.span.file, hint="move it back among the live ones first")
    if not origin.is_nested and origin.section.status_for(status, context.backlog.lexicon) is not status:
        above = next(section for section in origin.section.lineage() if section.status)
        hint = f"move it first: backlogc move {shlex.quote(origin.name)} --epic EPIC"
        raise RefusedError(f'{origin.name} stands under "{above.text}", which makes it {above.status}', hint=hint)


def _put_status(place: Candidate, status: Status, column: Section | None, context: RenderContext) -> None:
    box, worded = place.slots.get("box"), place.slots.get("status")
    if "strike" in place.slots and status is not Status.DROPPED:
        _remove_strike(place, context)
    if box:
        is_said_elsewhere = (column or worded is not None) and status is not Status.DONE
        stays_empty = column is not None and column.is_lane and not context.backlog.lexicon.tool.has_lanes
        context.put(box, context.statuses.box(Status.TODO if is_said_elsewhere or stays_empty else status))
    if worded and box:
        _put_status_tag(place, worded, status, context)
    elif worded:
        context.put(worded, context.statuses.text(status, worded.text))
    elif tick := place.slots.get("tick"):
        context.put(tick, context.statuses.tick(status))
    _put_repeated_status(place, status, context)


def _put_repeated_status(place: Candidate, status: Status, context: RenderContext) -> None:
    """A headline may say again, in a mark or a word, what another mark or a field says."""
    for role, tag in place.headline.tags if place.headline else ():
        is_another = role == "status" and tag is not place.slots.get("status")
        if is_another and context.backlog.lexicon.status(tag.text) == place.status:
            _put_status_tag(place, tag, status, context)


def _put_status_tag(place: Candidate, tag: Slot, status: Status, context: RenderContext) -> None:
    """A tag in a bracket of its own is left out for a story that is still to do, or whose tick says enough."""
    is_ticked = status is Status.DONE and "box" in place.slots and not context.statuses.is_worded(status)
    if (status is Status.TODO or is_ticked) and has_own_bracket(tag, place):
        context.buffer.replace(tag.outer or tag.span, "")
    else:
        context.put(tag, context.statuses.text(status, tag.text))


def _remove_strike(place: Candidate, context: RenderContext) -> None:
    for mark in re.finditer("~~", context.line_at(place.span)):
        context.buffer.replace(Span(place.span.file, place.span.line, *mark.span()), "")
