"""Writing a value for which a story has no place yet."""

from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.slots import Slot
from grammar.model import Span, Status, Story
from writer.forms import tags_and_fields as labels
from writer.forms.field_tables import field_table, has_one_to_a_row, new_row
from writer.forms.long_values import end_of_headline
from writer.style.context import RenderContext, no_place
from writer.text.edit_buffer import GAP, Line, Rank


def add_value(entry: ResolvedStory, role: str, story: Story, context: RenderContext) -> None:
    if entry.form == "table":
        raise no_place(entry.name, role, entry.span.file)
    if (table := field_table(entry, context)) and has_one_to_a_row(table):
        context.buffer.insert(
            table.source.name, table.rows[-1].line, [new_row(table, role, story, context)], Rank.FIRST
        )
    elif role == "status" and entry.form == "checklist" and not context.style.sample("checklist", "status"):
        context.buffer.replace(entry.span.part(0, 0), context.style.box(story.status or Status.TODO) + " ")
    elif labels.prefers_tag(entry.form, role, context):
        _add_tag(entry, role, story, context)
    else:
        add_field_line(entry, labels.new_field(role, story, entry, context), context)


def _add_tag(entry: ResolvedStory, role: str, story: Story, context: RenderContext) -> None:
    """A priority joins the points in their brackets, unless the file gives it brackets of its own."""
    points = entry.slots.get("points")
    if (
        role == "priority"
        and points
        and _is_in_round_brackets(points, context)
        and not labels.tag_like_the_others(role, story, entry.form, context)
    ):
        context.buffer.replace(_end_of(points.span), ", " + labels.tag_text(role, story, entry.form, context))
    else:
        context.buffer.replace(_end_of(entry.span), labels.new_tag(role, story, entry.form, context))


def add_field_line(entry: ResolvedStory, field: str, context: RenderContext) -> None:
    """After the story's other fields, parted from them as they are from each other."""
    fields = labels.own_fields(entry, labels.SHORT_VALUES)
    line = Line(labels.field_prefix(entry, context) + field)
    # Under a heading, fields go before a new description. Under a list item, after it.
    rank = Rank.FIRST if entry.form == "heading" else Rank.INSIDE
    if not fields:
        lines = [GAP, line, GAP] if entry.form == "heading" else [line]
        context.buffer.insert(entry.span.file, end_of_headline(entry), lines, rank)
        return
    first, last = (slot.outer or slot.span for slot in (fields[0], fields[-1]))
    on_last_line = [slot.outer or slot.span for slot in fields if slot.span.line == last.line]
    if len(on_last_line) > 1:
        context.buffer.replace(_end_of(last), context.line_at(last)[on_last_line[-2].end : last.start] + field)
    elif first != last and context.is_blank_below(first):
        context.buffer.insert(last.file, last.line, [GAP, line], rank)
    elif ending := labels.hard_break(context.line_at(last)):
        context.buffer.insert(last.file, last.line, [line.text + ending], rank)
    elif ending := labels.hard_break(context.line_at(first)):
        context.buffer.insert(last.file, last.line - 1, [line.text + ending], rank)
    else:
        context.buffer.insert(last.file, last.line, [line], rank)


def _is_in_round_brackets(slot: Slot, context: RenderContext) -> bool:
    return slot.kind == "tag" and labels.relabelled(slot, "", context).strip() == "()"


def _end_of(span: Span) -> Span:
    return span._replace(start=span.end)
