"""Giving every story a place for a value."""

from collections import defaultdict

from compiler.emit import emit_story
from compiler.readers.columns import Columns
from compiler.tables import Row
from writer import escape
from writer.draft import Draft
from writer.pen import Pen
from writer.rows import add_column
from writer.values import add_value


def add_field(draft: Draft, pen: Pen) -> None:
    role = draft.new_field or ""
    cells: dict[Columns, dict[Row, str]] = defaultdict(dict)
    for entry in draft.backlog.stories.all:
        if role in entry.slots or (role != "id" and entry.has_place_for(role)):
            continue
        story = draft.of_entry[entry].story if entry in draft.of_entry else emit_story(entry)
        if entry.columns and entry.row:
            value = pen.value(role, story) if role in ("id", "status", "priority") else None
            cells[entry.columns][entry.row] = escape.cell(value or "?" * (role == "points"))
        elif role != "id":
            add_value(entry, role, story, pen)
    for columns, values in cells.items():
        add_column(columns, pen.style.word(f"field.{role}"), values, pen, first=role == "id")
