"""Pending edits to the files of a backlog. Bytes outside the edited spans never change."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.tables import Row, Table
from grammar.model import Span
from writer.padding import Padding

Edit = tuple[int, int, str]  # Start, end and new text, within one line.


class Place(NamedTuple):
    file: str
    line: int


@dataclass(slots=True)
class Line:
    """`origin` is the line's old place, or a token by which to find a new line afterwards."""

    text: str
    origin: Hashable = None
    end: str = ""


GAP = Line("")  # A blank line, unless there is one already.
_CLOSE_UP = Line("")  # Where lines were taken out, two blank lines become one.


class Rank(IntEnum):
    """The order of what is inserted after one line. Up to `LAST`, it belongs to the story on that line."""

    FIRST = 0
    INSIDE = 1
    LAST = 2
    SIBLING = 3
    GROUP = 4
    BELOW = 5
    EPIC = 6
    FOOTER = 7


def splice(text: str, edits: Iterable[Edit]) -> str:
    parts, position = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[position:start], new]
        position = max(position, end)
    return "".join(parts) + text[position:]


class Sheet:
    def __init__(self, backlog: Compilation) -> None:
        self._sources = {name: document.source for name, document in backlog.documents.items()}
        self._edits: dict[Place, list[Edit]] = defaultdict(list)
        self._inserts: dict[Place, list[tuple[Rank, list[Line]]]] = defaultdict(list)
        self._deleted: set[Place] = set()
        self._rows: dict[Place, tuple[Table, Row]] = {
            Place(name, row.line): (block.table, row)
            for name, document in backlog.documents.items()
            for block in document.blocks
            if block.table
            for row in block.table.rows
        }
        self.padding = cache(Padding)

    def raw(self, file: str, line: int) -> str:
        return self._sources[file].lines[line - 1]

    def table_at(self, span: Span) -> Table | None:
        found = self._rows.get(Place(span.file, span.line))
        return found[0] if found else None

    def replace(self, span: Span, text: str) -> None:
        edits, edit = self._edits[Place(span.file, span.line)], (span.start, span.end, text)
        if edit not in edits:
            edits.append(edit)

    def extend_row(self, at: Span, cell: str) -> None:
        """Add a cell, pipe and all. The row's other cells are no longer padded anew."""
        self._rows.pop(Place(at.file, at.line), None)
        self.replace(at, cell)

    def insert(self, file: str, after: int, lines: Iterable[Line | str], rank: Rank = Rank.INSIDE) -> None:
        self._inserts[Place(file, after)].append(
            (rank, [Line(line) if isinstance(line, str) else line for line in lines])
        )

    def delete(self, file: str, line: int) -> None:
        self._deleted.add(Place(file, line))

    def take(self, file: str, first: int, last: int) -> list[Line]:
        """Remove these lines, and return them as edited, with what was inserted inside them."""
        lines = []
        for place in (Place(file, number) for number in range(first, last + 1)):
            if place not in self._deleted:
                lines.append(self._edited(place))
                self._deleted.add(place)
            inserts = self._inserts.get(place, [])
            inserts.sort(key=lambda insert: insert[0])
            lines += [line for rank, added in inserts if rank <= Rank.LAST for line in added]
            inserts[:] = [insert for insert in inserts if insert[0] > Rank.LAST]
        return lines

    def render(self) -> tuple[dict[str, bytes], dict[Hashable, Place]]:
        """The new files, and the new place of each line that has an origin."""
        files: dict[str, bytes] = {}
        places: dict[Hashable, Place] = {}
        changed = {place.file for place in (*self._edits, *self._inserts, *self._deleted)}
        for name, source in self._sources.items():
            lines = _settle_blanks(self._lines_of(name))
            places.update({line.origin: Place(name, n) for n, line in enumerate(lines, 1) if line.origin is not None})
            end = next(filter(None, source.ends), "\n")
            parts = []
            for line in lines:
                parts += [line.text, end := line.end or end]
            if parts and source.ends and not source.ends[-1]:
                parts.pop()
            files[name] = source.encoding.encode("".join(parts)) if name in changed else source.data
        return files, places

    def _lines_of(self, file: str) -> list[Line]:
        lines: list[Line] = []
        for number in range(len(self._sources[file].lines) + 1):
            place = Place(file, number)
            if number:
                lines.append(_CLOSE_UP if place in self._deleted else self._edited(place))
            if place in self._inserts:
                lines += [line for _, added in sorted(self._inserts[place], key=lambda each: each[0]) for line in added]
        return lines

    def _edited(self, place: Place) -> Line:
        source = self._sources[place.file]
        text = source.lines[place.line - 1]
        if edits := self._edits.get(place):
            text = splice(text, self._repadded(text, edits, *self._rows[place]) if place in self._rows else edits)
        return Line(text, place, source.ends[place.line - 1])

    def _repadded(self, text: str, edits: list[Edit], table: Table, row: Row) -> list[Edit]:
        """The edits of a row, widened to whole cells wherever the padding has to follow."""
        by_column = defaultdict(list)
        for edit in edits:
            by_column[bisect_left(row.edges, edit[0]) - 1].append(edit)
        widened, padding = [], self.padding(table)
        for column, inside in by_column.items():
            if not _fits_in_cell(inside, row, column) or column >= table.width:
                widened += inside
                continue
            left, right = row.edges[column] + 1, row.edges[column + 1]
            value = splice(text[left:right], [(start - left, end - left, new) for start, end, new in inside]).strip()
            is_kept = row.cells[column] and value and not value.endswith("\\") and not padding.is_aligned(column)
            widened += inside if is_kept else [(left, right, padding.cell(column, value))]
        return widened


def _fits_in_cell(edits: list[Edit], row: Row, column: int) -> bool:
    is_cell = len(row.cells) > 1 and 0 <= column < len(row.cells)
    return is_cell and all(end <= row.edges[column + 1] for _, end, _ in edits)


def _settle_blanks(lines: list[Line]) -> list[Line]:
    settled: list[Line] = []
    wants_gap = closes_up = False
    for line in lines:
        if line is GAP or line is _CLOSE_UP:
            wants_gap, closes_up = wants_gap or line is GAP, closes_up or line is _CLOSE_UP
            continue
        follows_text = bool(settled and settled[-1].text.strip())
        if line.text.strip() and wants_gap and follows_text:
            settled.append(Line(""))
        if line.text.strip() or follows_text or not closes_up:
            settled.append(line)
        wants_gap = closes_up = False
    if closes_up and settled and not settled[-1].text.strip():
        settled.pop()
    return settled
