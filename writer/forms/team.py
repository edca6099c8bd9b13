"""Writing owners, labels and a due date: where the story has them, or else as the other stories do."""

from collections.abc import Sequence

from compiler.markdown.inline import unescape
from compiler.resolve.resolved import ResolvedStory
from compiler.resolve.team import names_in
from compiler.syntax.dates import read_date
from compiler.syntax.signs import signed
from compiler.syntax.slots import Slot
from grammar.fields import TEAM_ROLES
from grammar.model import Story
from writer.forms.form_writer import writer_of
from writer.forms.tags_and_fields import end_of_title
from writer.style.context import RenderContext, no_place


def edit_team(origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
    places = origin.team.places.get(role, ())
    fields = [each for each in places if each.kind != "handle"]
    handles = [each for each in places if each.kind == "handle"]
    for slot in fields:
        _put_field(slot, role, now, context)
    if handles and _put_handles(handles, role, now, bool(fields), context):
        return
    if not fields and getattr(now, role):
        _add(origin, role, now, context)


def with_team_spelt(story: Story, like: ResolvedStory, context: RenderContext) -> Story:
    """A new story, with those values in its title or among its other fields."""
    title, fields = story.title, dict(story.fields)
    for role in (role for role in TEAM_ROLES if getattr(story, role)):
        own = next((name for name in (*fields, *like.others) if context.backlog.lexicon.team_role(name) == role), None)
        if not own and like.slots["title"].kind != "yaml" and (marks := context.team.handles(role, story)):
            title += marks * (marks not in title)
        elif like.has_place_for(role):
            name = own or ("due" if role == "due" and context.style.uses_signs else context.team_name(role, like))
            fields[name] = unescape(context.team.text(role, story, like.others.get(name), context.caution))
        else:
            raise no_place(story.name, role, like.span.file)
    return story.model_copy(update={"title": title, "fields": fields})


def _put_field(slot: Slot, role: str, now: Story, context: RenderContext) -> None:
    text = context.team.text(role, now, slot, context.caution)
    if text and role == "due" and slot.kind != "yaml" and (at := read_date(slot.text).at):
        context.buffer.replace(slot.span.part(*at), text)  # A remark beside the date stays.
    elif not text and slot.kind == "sign" and slot.outer:
        context.buffer.replace(slot.outer, "")
    elif slot.kind == "yaml":
        context.put(slot, context.inline(unescape(text)))
    else:
        context.put(slot, text or context.blank_for(slot, context.team.name(role) or role))


def _put_handles(slots: Sequence[Slot], role: str, now: Story, has_field: bool, context: RenderContext) -> bool:
    """Those that still hold stay. False if the new ones cannot be marks."""
    value, lexicon = getattr(now, role), context.backlog.lexicon
    gone = {slot.outer for slot in slots if role == "due" or not set(names_in([slot], role, lexicon)) <= set(value)}
    kept = [slot for slot in slots if slot.outer not in gone]
    added = value if role == "due" else tuple(name for name in value if name not in names_in(kept, role, lexicon))
    marks = "" if has_field else context.team.as_handles(role, added, slots[-1])
    for outer in filter(None, gone):
        context.buffer.replace(outer, "")
    if marks:
        last = slots[-1].outer or slots[-1].span
        is_spaced = context.line_at(last)[last.start].isspace() or slots[-1] in kept
        context.buffer.replace(last.end_point, marks if is_spaced else marks.lstrip())
    return marks is not None


def _add(origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
    title = origin.slots.get("title")
    marks = context.team.handles(role, now) if title and title.kind != "yaml" else None
    if role == "due" and "box" in origin.slots and context.style.uses_signs:
        context.buffer.replace(end_of_title(origin), signed(role, now.due or "") or "")
    elif title and marks:
        context.buffer.replace(title.span.end_point, marks)
    elif origin.has_place_for(role):
        text = unescape(context.team.text(role, now, None, context.caution))
        writer_of(origin).add_other(origin, context.team_name(role, origin), text, context)
    else:
        raise no_place(origin.name, role, origin.span.file)
