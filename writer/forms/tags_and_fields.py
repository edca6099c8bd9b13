"""Short values outside tables: a tag after the title, `(3 pts)`, or a field below it, `**Points:** 3`."""

import re

from compiler.forms.candidate import Entry
from compiler.syntax.slots import Slot
from grammar.model import Story
from grammar.words.plurals import agreeing
from writer.style.context import Pen
from writer.text.line_prefixes import child_bullet, child_indent, line_prefix

SHORT_VALUES = ("status", "points", "priority", "depends_on", "epic")


def prefers_tag(form: str, role: str, pen: Pen) -> bool:
    sample = pen.style.sample(form, role)
    return sample.slots[role].kind == "tag" if sample else form == "checklist"


def has_own_bracket(tag: Slot, entry: Entry) -> bool:
    return entry.headline is not None and sum(slot.outer == tag.outer for _, slot in entry.headline.tags) == 1


def speaks_for_itself(role: str, story: Story, pen: Pen) -> bool:
    """Whether the value is understood in a tag without a label, as `high` is and `M` is not."""
    if role == "priority":
        priority = story.priority or ""
        return len(priority) > 1 and pen.backlog.lexicon.words.exact(priority, "priority") is not None
    return role != "depends_on"


def with_label(role: str, value: str, pen: Pen) -> str:
    return f"{pen.style.word(f'field.{role}').lower()}: {value}"


def tag_like_the_others(role: str, story: Story, form: str, pen: Pen) -> str | None:
    """The tag in the brackets that other stories give this value, if they give it any of its own."""
    sample = pen.style.sample(form, role)
    if not sample or (role == "priority" and not speaks_for_itself(role, story, pen)):
        return None
    like = sample.slots[role]
    if has_own_bracket(like, sample) and like.span > sample.slots["title"].span:
        return relabelled(like, _value(role, story, like, pen), pen)
    return None


def tag_text(role: str, story: Story, form: str, pen: Pen) -> str:
    """What goes between the brackets of a new tag."""
    sample = pen.style.sample(form, role)
    value = _value(role, story, sample.slots[role] if sample else None, pen)
    if role == "points" and not re.search(r"[^\W\d]", value):
        return value + agreeing(f" {pen.style.word('term.points')}", story.points or 0)
    return value if speaks_for_itself(role, story, pen) else with_label(role, value, pen)


def new_tag(role: str, story: Story, form: str, pen: Pen) -> str:
    return tag_like_the_others(role, story, form, pen) or f" ({tag_text(role, story, form, pen)})"


def new_field(role: str, story: Story, entry: Entry, pen: Pen) -> str:
    """Label and value, as the other stories write this field."""
    sample = pen.style.sample(entry.form, role)
    if sample and (like := sample.slots[role]).kind == "field":
        return relabelled(like, _value(role, story, like, pen), pen)
    return labelled(pen.style.word(f"field.{role}"), _value(role, story, None, pen), entry, pen)


def labelled(name: str, value: str, entry: Entry, pen: Pen) -> str:
    """A field that the file does not have yet, with its colon where the others have theirs."""
    model = next(iter(own_fields(entry)), None) or pen.style.any_field(entry.form)
    label = relabelled(model, "", pen) if model else ""
    shape = re.fullmatch(r"(\*\*|__)[^*_:]+?( ?:\1|\1 ?:) ", label)
    return f"{shape[1]}{name}{shape[2]} {value}" if shape else f"**{name}:** {value}"


def relabelled(slot: Slot, value: str, pen: Pen) -> str:
    """A field's label or a tag's brackets, around another value."""
    outer, line = slot.outer or slot.span, pen.line_at(slot.span)
    return line[outer.start : slot.span.start] + value + line[slot.span.end : outer.end]


def own_fields(entry: Entry, roles: tuple[str, ...] | None = None) -> list[Slot]:
    """The filled fields under the story, in the order of the file: all of them, or those with these roles."""
    slots = [slot for role, slot in entry.slots.items() if role in (roles or SHORT_VALUES)]
    slots += [] if roles else entry.fields.values()
    below = (slot for slot in slots if entry.span.line < slot.span.line <= entry.end)
    return sorted((slot for slot in below if slot.kind == "field" and slot.text), key=lambda slot: slot.span)


def field_prefix(entry: Entry, pen: Pen) -> str:
    """What a line of fields under this story starts with."""
    model = next(reversed(own_fields(entry, SHORT_VALUES)), None) or pen.style.any_field(entry.form)
    prefix = line_prefix(pen.line_at(model.span)) if model else ""
    if entry.form != "checklist":
        return prefix
    return child_indent(entry) + prefix.lstrip(" \t>") if model else child_bullet(entry)


def hard_break(line: str) -> str:
    return "  " if line.endswith("  ") else ""


def _value(role: str, story: Story, like: Slot | None, pen: Pen) -> str:
    return pen.points(story.points, like) if role == "points" else pen.value(role, story, like) or "?"
