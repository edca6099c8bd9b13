"""One more column in a table, at its start or its end."""

from compiler.markdown.tables import Row, Table
from grammar.model import Span
from grammar.text.width import display_width
from writer.style.context import RenderContext


def add_column(table: Table, cells: dict[Row, str], is_first: bool, context: RenderContext) -> None:
    padding = context.buffer.padding(table)
    width = max(map(display_width, cells.values())) if padding.is_aligned(0) else 0
    for row in (table.header, table.ruler, *table.rows):
        if len(row.cells) == 1 < table.width:
            continue
        line, text = context.buffer.raw(table.source.name, row.line), cells.get(row, "")
        cell = _dashes(line, width) if row is table.ruler else f" {text}{' ' * (width - display_width(text))} "
        at, added = _before(row, line, cell) if is_first else _after(row, line, cell, table.width)
        context.buffer.extend_row(Span(table.source.name, row.line, at, at), added)


def _dashes(ruler: str, width: int) -> str:
    if " " in ruler.strip():
        return f" {'-' * (width or 3)} "
    return "-" * (width + 2 if width else 3)


def _before(row: Row, line: str, cell: str) -> tuple[int, str]:
    edge = row.edges[0]
    if edge >= 0 and line[edge] == "|":
        return edge, f"|{cell}"
    return edge + 1, f"{cell.lstrip() or '- '}|{_space_in(cell)}"


def _after(row: Row, line: str, cell: str, columns: int) -> tuple[int, str]:
    edge, missing = row.edges[-1], " |" * (columns - len(row.cells))
    if line[edge : edge + 1] == "|":
        return edge + 1, f"{missing}{cell}|"
    # Without an outer pipe, an empty cell would be no cell.
    return edge, f"{missing}{_space_in(cell)}|{cell.rstrip() or ' -'}"


def _space_in(cell: str) -> str:
    return " " if cell.startswith(" ") else ""
