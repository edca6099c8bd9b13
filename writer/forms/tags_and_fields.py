"""Short values outside tables: a tag after the title, `(3 pts)`, or a field below it, `**Points:** 3`."""

import re

from compiler.forms.candidate import Candidate, Form
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.signs import signed
from compiler.syntax.slots import Slot
from grammar.fields import FIELD_OF, SHORT_ROLES, Kind
from grammar.model import Span, Story
from grammar.words.plurals import agreeing
from writer.style.context import RenderContext
from writer.text.line_prefixes import line_prefix


def has_own_bracket(tag: Slot, origin: Candidate) -> bool:
    return origin.headline is not None and sum(slot.outer == tag.outer for _, slot in origin.headline.tags) == 1


def speaks_for_itself(role: str, story: Story, context: RenderContext) -> bool:
    """Whether the value is understood in a tag without a label, as `high` is and `M` is not."""
    if role == "priority":
        priority = story.priority or ""
        return len(priority) > 1 and context.backlog.lexicon.words.exact(priority, "priority") is not None
    return FIELD_OF[role].kind not in (Kind.REFERENCES, Kind.TEXT)


def with_label(role: str, value: str, context: RenderContext) -> str:
    return f"{context.style.word(f'field.{role}').lower()}: {value}"


def _tag_like_the_others(role: str, story: Story, form: Form, context: RenderContext) -> str | None:
    """The tag in the brackets that other stories give this value, if they give it any of its own."""
    sample = context.style.sample(form, role)
    if not sample or (FIELD_OF[role].kind is Kind.TEXT and not speaks_for_itself(role, story, context)):
        return None
    like = sample.slots[role]
    if has_own_bracket(like, sample) and like.span > sample.slots["title"].span:
        return relabelled(like, _value(role, story, like, context), context)
    return None


def points_before_title(story: Story, form: Form, context: RenderContext) -> str:
    """The tag for its points, if the other stories have theirs between the id and the title."""
    sample = context.style.sample(form, "points")
    if not (sample and story.id and story.points is not None and (like := sample.slots["points"]).kind == "tag"):
        return ""
    is_between = "id" in sample.slots and sample.slots["id"].span < like.span < sample.slots["title"].span
    if is_between and has_own_bracket(like, sample):
        return relabelled(like, context.points(story.points, like), context)
    return ""


def _tag_text(role: str, story: Story, form: Form, context: RenderContext) -> str:
    """What goes between the brackets of a new tag."""
    sample = context.style.sample(form, role)
    value = _value(role, story, sample.slots[role] if sample else None, context)
    if role == "points" and not re.search(r"[^\W\d]", value):
        return value + agreeing(f" {context.style.word('term.points')}", story.points or 0)
    return value if speaks_for_itself(role, story, context) else with_label(role, value, context)


def as_sign(role: str, story: Story, context: RenderContext) -> str | None:
    value = ",".join(story.depends_on) if role == "depends_on" else context.value(role, story)
    return signed(role, value) if value and context.style.uses_signs else None


def end_of_title(story: Candidate) -> Span:
    """Where a tag goes: before what must stay last on the line."""
    return story.slots["tail"].span.part(0, 0) if "tail" in story.slots else story.span.end_point


def new_tag(role: str, story: Story, form: Form, context: RenderContext) -> str:
    if sign := as_sign(role, story, context):
        return sign
    return _tag_like_the_others(role, story, form, context) or f" ({_tag_text(role, story, form, context)})"


def new_field(role: str, story: Story, origin: ResolvedStory, context: RenderContext) -> str:
    """Label and value, as the other stories write this field."""
    sample = context.style.sample(origin.form, role)
    if sample and (like := sample.slots[role]).kind == "field":
        return relabelled(like, _value(role, story, like, context), context)
    return labelled(context.style.word(f"field.{role}"), _value(role, story, None, context), origin, context)


def labelled(name: str, value: str, origin: ResolvedStory, context: RenderContext) -> str:
    """A field that the file does not have yet, with its colon where the others have theirs."""
    model = next(iter(own_fields(origin)), None) or context.style.any_field(origin.form)
    label = relabelled(model, "", context) if model else ""
    shape = re.fullmatch(r"(\*\*|__)[^*_:]+?( ?:\1|\1 ?:) ", label)
    return f"{shape[1]}{name}{shape[2]} {value}" if shape else f"**{name}:** {value}"


def relabelled(slot: Slot, value: str, context: RenderContext) -> str:
    """A field's label or a tag's brackets, around another value."""
    outer, line = slot.outer or slot.span, context.line_at(slot.span)
    return line[outer.start : slot.span.start] + value + line[slot.span.end : outer.end]


def own_fields(origin: ResolvedStory, roles: tuple[str, ...] | None = None) -> list[Slot]:
    """The filled fields under the story, in the order of the file: all of them, or those with these roles."""
    slots = [slot for role, slot in origin.slots.items() if role in (roles or SHORT_ROLES)]
    slots += [] if roles else origin.others.values()
    below = (slot for slot in slots if origin.span.line < slot.span.line <= origin.end)
    return sorted((slot for slot in below if slot.kind == "field" and slot.text), key=lambda slot: slot.span)


def prefix_of_fields(origin: ResolvedStory, context: RenderContext) -> str | None:
    """What a line of fields starts with, under this story or else under another of its form."""
    model = next(reversed(own_fields(origin, SHORT_ROLES)), None) or context.style.any_field(origin.form)
    return line_prefix(context.line_at(model.span)) if model else None


def hard_break(line: str) -> str:
    return "  " if line.endswith("  ") else ""


def add_tag(origin: ResolvedStory, role: str, story: Story, context: RenderContext) -> None:
    """A priority joins the points in their brackets, unless the file gives it brackets of its own."""
    points = origin.slots.get("points")
    if role == "points" and (tag := points_before_title(story, origin.form, context)):
        context.buffer.replace(origin.slots["title"].span.part(0, 0), tag)
    elif (
        role == "priority"
        and points
        and _is_in_round_brackets(points, context)
        and not _tag_like_the_others(role, story, origin.form, context)
    ):
        context.buffer.replace(points.span.end_point, ", " + _tag_text(role, story, origin.form, context))
    else:
        context.buffer.replace(end_of_title(origin), new_tag(role, story, origin.form, context))


def _value(role: str, story: Story, like: Slot | None, context: RenderContext) -> str:
    return context.points(story.points, like) if role == "points" else context.value(role, story, like) or "?"


def _is_in_round_brackets(slot: Slot, context: RenderContext) -> bool:
    return slot.kind == "tag" and relabelled(slot, "", context).strip() == "()"
