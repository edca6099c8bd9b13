"""New rows and new columns for tables of stories."""

from compiler.entries import Entry
from compiler.readers.columns import Columns
from compiler.slots import Slot
from compiler.tables import Row
from grammar.errors import RefusedError
from grammar.model import Span, Status, Story
from writer import escape
from writer.padding import display_width
from writer.pen import Pen, no_place

_VALUES = ("id", "title", "points", "priority", "status", "depends_on", "epic")


def new_row(story: Story, columns: Columns, template: Entry | None, pen: Pen) -> str:
    """`template` is a story whose emphasis and marks the row copies."""
    cells = [""] * columns.table.width
    slots = template.slots if template else {}
    for role, column in columns.of.items():
        like = slots.get(role)
        value = pen.value(role, story, like) if role in _VALUES else _long_value(role, story, pen)
        if role == "title" and story.id and "id" not in columns.of:
            value = f"{story.id}: {value}"
        cells[column] = wrapped(value, like, pen) if value else pen.style.blank(role)
    if "title" not in columns.of and "id" in columns.of:
        cells[columns.of["id"]] += f": {pen.inline(story.title)}"
    names = {name.casefold(): column for column, name in enumerate(columns.names) if column not in columns.of.values()}
    for name, text in story.fields.items():
        if name.casefold() in names:
            cells[names[name.casefold()]] = pen.inline(text)
        elif not pen.backlog.lexicon.is_nothing(text):
            hint = f"add the column to the table on line {columns.table.header.line}"
            raise RefusedError(f'{story.name} has no place for its "{name}" there', hint=hint)
    for role in ("points", "depends_on", "description"):
        if getattr(story, role) not in (None, ()) and role not in columns.of:
            raise no_place(story.name, role, columns.table.source.name)
    return pen.sheet.padding(columns.table).row([escape.cell(cell) for cell in cells])


def _long_value(role: str, story: Story, pen: Pen) -> str:
    if role == "tick":
        return tick(story.status, pen)
    lines = {"description": (story.description or "").splitlines(), "criteria": story.criteria, "note": story.notes}[
        role
    ]
    return "<br>".join(map(pen.line if role == "criteria" else pen.inline, lines))


def tick(status: Status | None, pen: Pen) -> str:
    """A cell of a column that is ticked when a story is done."""
    alike = (s.slots["tick"].text for s in pen.backlog.stories.all if "tick" in s.slots and s.status is status)
    return next(alike, "" if status in (None, Status.TODO) else pen.style.status(status or Status.TODO, "✅"))


def wrapped(markdown: str, like: Slot | None, pen: Pen) -> str:
    """In the bold or italics of `like`. Its link or strike-through is its own."""
    if not like or not like.outer or like.outer == like.span or like.kind != "cell":
        return markdown
    opening = pen.sheet.raw(like.span.file, like.span.line)[like.outer.start : like.span.start]
    closing = pen.sheet.raw(like.span.file, like.span.line)[like.span.end : like.outer.end]
    return opening + markdown + closing if opening == closing and not opening.strip("*_") else markdown


def add_column(columns: Columns, header: str, values: dict[Row, str], pen: Pen, first: bool = False) -> None:
    table = columns.table
    padding = pen.sheet.padding(table)
    width = max(map(display_width, (header, *values.values()))) if padding.is_aligned(0) else 0
    for row in (table.header, table.ruler, *table.rows):
        if len(row.cells) == 1 < table.width:
            continue
        line = pen.sheet.raw(table.source.name, row.line)
        text = header if row is table.header else values.get(row, "")
        is_piped = (
            line[row.edges[0]] == "|" and row.edges[0] >= 0 if first else line[row.edges[-1] : row.edges[-1] + 1] == "|"
        )
        text = text or "-" * (not is_piped)
        cell = f" {text}{' ' * (width - display_width(text))} "
        if row is table.ruler:
            dashes = "-" * max(width, 3)
            cell = f" {dashes} " if " " in line.strip() else dashes + "--" * bool(width)
        missing = "" if first else " |" * (table.width - len(row.cells))
        if first:
            at, new = (row.edges[0], f"|{cell}") if is_piped else (row.edges[0] + 1, f"{cell.lstrip()}| ")
        else:
            at, new = (
                (row.edges[-1] + 1, f"{missing}{cell}|") if is_piped else (row.edges[-1], f"{missing} |{cell.rstrip()}")
            )
        pen.sheet.extend_row(Span(table.source.name, row.line, at, at), new)
