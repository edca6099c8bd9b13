"""A story's fields as a small table under its heading: one to a row, or one to a column."""

from compiler.markdown import escape
from compiler.markdown.tables import Row, Table
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.slots import Slot
from grammar.fields import SHORT_ROLES
from grammar.model import Story
from writer.style.context import RenderContext
from writer.text.edit_buffer import Line


def cloned_table(
    table: Table, story: Story, template: ResolvedStory, context: RenderContext
) -> tuple[list[Line], set[str]]:
    """The template's table with the story's values, and their roles. Rows of other fields are left out."""
    slots, lines = field_cells(template), []
    for row in (table.header, table.ruler, *table.rows):
        roles = {_column(slot, row): role for role, slot in slots.items() if slot.span.line == row.line}
        cells = [row.cells[0], ""] if has_one_to_a_row(table) else [""] * table.width
        for column, role in roles.items():
            cells[column] = escape.cell(context.value(role, story, slots[role]) or context.style.blank(role))
        if roles:
            lines.append(Line(context.buffer.padding(table).row(cells)))
        elif row in (table.header, table.ruler):
            lines.append(Line(context.buffer.raw(table.source.name, row.line)))
    return lines, set(slots)


def field_row(table: Table, role: str, story: Story, context: RenderContext) -> str:
    """For a table that has one field to a row."""
    last, label = table.rows[-1], context.style.word(f"field.{role}")
    name = f"**{label}**" if last.cells[0].startswith("**") else label
    return context.buffer.padding(table).row([name, escape.cell(context.value(role, story) or "?")])


def field_cells(origin: ResolvedStory) -> dict[str, Slot]:
    """An index elsewhere may lend the story cells too."""
    file, below = origin.span.file, range(origin.span.line, origin.end + 1)
    own = {role: slot for role, slot in origin.slots.items() if slot.span.file == file and slot.span.line in below}
    return {role: slot for role, slot in own.items() if slot.kind == "cell" and role in (*SHORT_ROLES, "id")}


def _column(slot: Slot, row: Row) -> int:
    return sum(edge < slot.span.start for edge in row.edges[1:])


def has_one_to_a_row(table: Table) -> bool:
    return table.width == 2 and len(table.rows) > 1
