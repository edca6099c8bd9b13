"""How a table pads its cells, so that a new or changed cell lines up with the others."""

from functools import cached_property
from typing import NamedTuple

from compiler.markdown.tables import Row, Table
from grammar.text.width import display_width

_SAMPLE = 50


class _Column(NamedTuple):
    """`width` is 0 if the column is not aligned. `lead` is the share of spare room that goes on the left."""

    left: str
    right: str
    width: int = 0
    lead: float = 0


class Padding:
    def __init__(self, table: Table) -> None:
        self.table = table
        rows = [row for row in table.rows if len(row.cells) == table.width]
        self._rows = rows[: _SAMPLE // 2] + rows[_SAMPLE // 2 :][-_SAMPLE // 2 :] or [table.header]
        last, text = self._rows[-1], table.source.lines[self._rows[-1].line - 1]
        self.opens = last.edges[0] >= 0 and text[last.edges[0]] == "|"
        self.closes = text[last.edges[-1] : last.edges[-1] + 1] == "|"
        self._before = text[: last.edges[0] + 1]

    def is_aligned(self, column: int) -> bool:
        return self._columns[column].width > 0

    def cell(self, column: int, text: str) -> str:
        """A value that is too wide overflows its own row only."""
        style = self._columns[column]
        if not text and ((column == 0 and not self.opens) or (column == self.table.width - 1 and not self.closes)):
            text = "-"  # Without an outer pipe, an empty cell would be no cell.
        if not text and not style.width and self._has_narrow_blanks:
            return " "
        spare = max(style.width - display_width(style.left + text + style.right), 0)
        lead = int(spare * style.lead)
        right = " " if text.endswith("\\") else style.right  # A backslash would escape the pipe.
        padded = style.left + " " * lead + text + " " * (spare - lead) + right
        return padded.rstrip() if column == self.table.width - 1 and not self.closes else padded

    def row(self, cells: list[str]) -> str:
        inside = "|".join(self.cell(column, text) for column, text in enumerate(cells))
        return self._before + inside + ("|" if self.closes else "")

    @cached_property
    def _columns(self) -> list[_Column]:
        return [self._measure(column) for column in range(self.table.width)]

    def _measure(self, column: int) -> _Column:
        regions = [self._region(row, column) for row in self._rows]
        header = self._region(self.table.header, column)
        filled = [region for region in regions if region.strip()] or [header]
        left = " " if 2 * sum(region.startswith(" ") for region in filled) >= len(filled) else ""
        right = " " if 2 * sum(region.endswith(" ") for region in filled) >= len(filled) else ""
        if self._lines_up or _lines_up_alone(header, regions):
            return _Column(left, right, display_width(header), _lead([*filled, header]))
        return _Column(left, right)

    @cached_property
    def _has_narrow_blanks(self) -> bool:
        """Whether an empty cell is written `| |` and not `|  |`."""
        return any(self._region(row, column) == " " for row in self._rows for column in range(self.table.width))

    @cached_property
    def _lines_up(self) -> bool:
        """Whether the pipes of the header stand over those of a row, in a table that pads at all."""
        header = [display_width(self._region(self.table.header, n)) for n in range(self.table.width)]
        is_padded = any(
            "  " in self._region(row, n) and row.cells[n]
            for row in (self.table.header, *self._rows)
            for n in range(self.table.width)
        )
        last = self.table.width if self.closes else self.table.width - 1
        return is_padded and any(
            [display_width(self._region(row, n)) for n in range(last)] == header[:last] for row in self._rows
        )

    def _region(self, row: Row, column: int) -> str:
        return self.table.source.spaced[row.line - 1][row.edges[column] + 1 : row.edges[column + 1]]


def _lines_up_alone(header: str, regions: list[str]) -> bool:
    """Whether one column is padded to the width of its header, in a table where others are not."""
    is_padded = any(len(region) - len(region.strip()) > 2 for region in (header, *regions) if region.strip())
    return is_padded and 2 * sum(display_width(region) == display_width(header) for region in regions) > len(regions)


def _lead(regions: list[str]) -> float:
    spare_room = {(region.startswith("  "), region.endswith("  ")) for region in regions}
    if (True, True) in spare_room:
        return 0.5
    return 1 if (True, False) in spare_room and (False, True) not in spare_room else 0
