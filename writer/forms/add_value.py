"""Writing a value for which a story has no place yet."""

from compiler.forms.candidate import Entry
from compiler.syntax.slots import Slot
from grammar.model import Span, Status, Story
from writer.forms import tags_and_fields as labels
from writer.forms.field_tables import field_table, has_one_to_a_row, new_row
from writer.forms.long_values import end_of_headline
from writer.style.context import Pen, no_place
from writer.text.edit_buffer import GAP, Line, Rank


def add_value(entry: Entry, role: str, story: Story, pen: Pen) -> None:
    if entry.form == "table":
        raise no_place(entry.name, role, entry.span.file)
    if (table := field_table(entry, pen)) and has_one_to_a_row(table):
        pen.sheet.insert(table.source.name, table.rows[-1].line, [new_row(table, role, story, pen)], Rank.FIRST)
    elif role == "status" and entry.form == "checklist" and not pen.style.sample("checklist", "status"):
        pen.sheet.replace(entry.span.part(0, 0), pen.style.box(story.status or Status.TODO) + " ")
    elif labels.prefers_tag(entry.form, role, pen):
        _add_tag(entry, role, story, pen)
    else:
        add_field_line(entry, labels.new_field(role, story, entry, pen), pen)


def _add_tag(entry: Entry, role: str, story: Story, pen: Pen) -> None:
    """A priority joins the points in their brackets, unless the file gives it brackets of its own."""
    points = entry.slots.get("points")
    if (
        role == "priority"
        and points
        and _is_in_round_brackets(points, pen)
        and not labels.tag_like_the_others(role, story, entry.form, pen)
    ):
        pen.sheet.replace(_end_of(points.span), ", " + labels.tag_text(role, story, entry.form, pen))
    else:
        pen.sheet.replace(_end_of(entry.span), labels.new_tag(role, story, entry.form, pen))


def add_field_line(entry: Entry, field: str, pen: Pen) -> None:
    """After the story's other fields, parted from them as they are from each other."""
    fields = labels.own_fields(entry, labels.SHORT_VALUES)
    line = Line(labels.field_prefix(entry, pen) + field)
    # Under a heading, fields go before a new description. Under a list item, after it.
    rank = Rank.FIRST if entry.form == "heading" else Rank.INSIDE
    if not fields:
        lines = [GAP, line, GAP] if entry.form == "heading" else [line]
        pen.sheet.insert(entry.span.file, end_of_headline(entry), lines, rank)
        return
    first, last = (slot.outer or slot.span for slot in (fields[0], fields[-1]))
    on_last_line = [slot.outer or slot.span for slot in fields if slot.span.line == last.line]
    if len(on_last_line) > 1:
        pen.sheet.replace(_end_of(last), pen.line_at(last)[on_last_line[-2].end : last.start] + field)
    elif first != last and pen.is_blank_below(first):
        pen.sheet.insert(last.file, last.line, [GAP, line], rank)
    elif ending := labels.hard_break(pen.line_at(last)):
        pen.sheet.insert(last.file, last.line, [line.text + ending], rank)
    elif ending := labels.hard_break(pen.line_at(first)):
        pen.sheet.insert(last.file, last.line - 1, [line.text + ending], rank)
    else:
        pen.sheet.insert(last.file, last.line, [line], rank)


def _is_in_round_brackets(slot: Slot, pen: Pen) -> bool:
    return slot.kind == "tag" and labels.relabelled(slot, "", pen).strip() == "()"


def _end_of(span: Span) -> Span:
    return span._replace(start=span.end)
