"""Tables, with the columns of every cell.

markdown-it's own rule is replaced: it gives no columns, drops surplus cells, ends at a stray blank
line, and spends most of its time on tokens for each cell.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from markdown_it.rules_block import StateBlock

from compiler.markdown.inline import blank_code
from compiler.markdown.source import Source
from grammar.model import Span

_RULER = re.compile(r"(?=.*\|)(?=.*-)[-:| \t]+")
PIPE = re.compile(r"(?<!\\)\|")
_GAP = re.compile(r"(?:<!--.*-->)?\s*")


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    """Cell `n` lies between columns `edges[n]` and `edges[n + 1]`, which are those of its pipes.

    `misfit` says what is wrong with the number of cells. A blank line or a comment above makes a row `is_cut_off`.
    """

    line: int
    cells: list[str]
    edges: list[int]
    misfit: str = ""
    is_cut_off: bool = False

    @property
    def is_broken(self) -> bool:
        return bool(self.misfit) or self.is_cut_off


class Table:
    def __init__(self, source: Source, starts: list[tuple[int, int]], ruler: tuple[int, int]) -> None:
        self.source = source
        self.header = self._split(*starts[0])
        self.ruler = self._split(*ruler)
        self.width = len(self.header.cells)
        rows = pairwise([self.ruler, *(self._fit(line, start) for line, start in starts[1:])])
        self.rows = [replace(row, is_cut_off=True) if row.line > above.line + 1 else row for above, row in rows]
        if len(self.ruler.cells) != self.width:
            misfit = f"the header has {self.width} cells, but the line under it has {len(self.ruler.cells)}"
            self.header = replace(self.header, misfit=misfit)

    def span(self, row: Row, column: int) -> Span:
        """The cell's text. For an empty cell, the place where text would go."""
        if column >= len(row.cells):
            return Span(self.source.name, row.line, row.edges[-1], row.edges[-1])
        start, text = row.edges[column] + 1, row.cells[column]
        start = self.source.readable[row.line - 1].index(text, start) if text else min(start + 1, row.edges[column + 1])
        return Span._make((self.source.name, row.line, start, start + len(text)))

    def row_at(self, line: int) -> Row:
        return self.rows[bisect_left(self.rows, line, key=lambda row: row.line)]

    def column(self, index: int) -> list[str]:
        """The filled cells of a column, from a sample that is large enough to judge it by."""
        return [row.cells[index] for row in self.rows[:200] if len(row.cells) > max(index, 1) and row.cells[index]]

    def _fit(self, line: int, start: int) -> Row:
        row = self._split(line, start)
        while len(row.cells) > self.width and not row.cells[-1]:
            del row.cells[-1], row.edges[-1]
        if (count := len(row.cells)) <= 1 or count == self.width:
            return row
        misfit = f"this row has {count} cells, but the header has {self.width}"
        if count < self.width:
            return replace(row, misfit=misfit)
        row = self._split(line, start, spare_code=True)
        if len(row.cells) != self.width:
            row = self._join_surplus(self._split(line, start))
        return replace(row, misfit=f"{misfit}; a `|` in text is written `\\|`")

    def _join_surplus(self, row: Row) -> Row:
        """A stray pipe is most likely in the longest text, unless what follows is a last remark."""
        surplus = len(row.cells) - self.width
        prose_before = list(accumulate(map(_is_prose, row.cells), initial=0))

        def likelihood(first: int) -> tuple[bool, int]:
            last = first + surplus + 1
            return prose_before[last] - prose_before[first] == last - first, row.edges[last] - row.edges[first]

        at = max(range(self.width), key=likelihood)
        del row.edges[at + 1 : at + 1 + surplus]
        row.cells[at : at + 1 + surplus] = [
            self.source.readable[row.line - 1][row.edges[at] + 1 : row.edges[at + 1]].strip()
        ]
        return row

    def _split(self, line: int, start: int, spare_code: bool = False) -> Row:
        whole = self.source.readable[line - 1]
        text = whole[start:].rstrip()
        if spare_code:
            text = blank_code(text, "x")
        parts = PIPE.split(text) if "\\" in text else text.split("|")
        edges = list(accumulate([len(part) + 1 for part in parts], initial=start - 1))
        if spare_code:
            parts = [whole[left + 1 : right] for left, right in pairwise(edges)]
        if len(parts) > 1 and not parts[-1]:
            del parts[-1], edges[-1]
        if len(parts) > 1 and not parts[0].strip():
            del parts[0], edges[0]
        return Row(line, list(map(str.strip, parts)), edges)


def _is_prose(cell: str) -> bool:
    """Whether a cell holds words, and not a number, an id or a mark."""
    return bool(re.search(r"[^\W\d]{2}", cell)) and not re.fullmatch(r"\S*\d\S*", cell)


def table_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    def text(line: int) -> str:
        return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]

    def place(line: int) -> tuple[int, int]:
        position = state.bMarks[line] + state.tShift[line]
        return line + 1, position - state.src.rfind("\n", 0, position) - 1

    if start + 1 >= end or "|" not in (header := text(start)) or not _RULER.fullmatch(text(start + 1)):
        return False
    if state.sCount[start + 1] < state.blkIndent or state.is_code_block(start):
        return False
    if silent:
        return True
    inner_pipes = max(header.strip().strip("|").count("|"), 1)
    rows, line = [start], start + 2
    state.line = line
    while line < end:
        row, attached = text(line), line == state.line
        if not _GAP.fullmatch(row):
            is_row = row[0] == "|" or (attached and row.count("|") >= (inner_pipes if header[0] == "|" else 1))
            starts_another = line + 1 < end and not attached and _RULER.fullmatch(text(line + 1))
            if not is_row or starts_another or state.sCount[line] < state.blkIndent:
                break
            rows.append(line)
            state.line = line + 1
        line += 1
    token = state.push("table", "table", 0)
    token.map = [start, state.line]
    token.meta = {"starts": [place(row) for row in rows], "ruler": place(start + 1)}
    return True
