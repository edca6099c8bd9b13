"""Pending edits to the files of a backlog. Bytes outside the edited spans never change."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable
from enum import IntEnum
from functools import cache
from itertools import chain, count, pairwise, repeat
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown.edits import Splice, splice
from compiler.markdown.source import Source
from compiler.markdown.tables import Row, Table
from grammar.model import Place, Span
from writer.text.cell_padding import Padding

Places = dict[Hashable, Place]  # Where each line is after the edits, by its origin.


class Line(NamedTuple):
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


class EditBuffer:
    def __init__(self, backlog: Compilation) -> None:
        self._sources = {name: document.source for name, document in backlog.documents.items()}
        self._edits: dict[Place, list[Splice]] = defaultdict(list)
        self._inserts: dict[Place, list[tuple[Rank, list[Line]]]] = defaultdict(list)
        self._deleted: set[Place] = set()
        self._rows = {(name, line): row for name, each in backlog.documents.items() for line, row in each.rows.items()}
        self._created: dict[str, tuple[list[Line], Source]] = {}
        self._removed: set[str] = set()
        self._renamed: dict[str, str] = {}
        self.padding = cache(Padding)

    @property
    def is_untouched(self) -> bool:
        return not (self._edits or self._inserts or self._deleted or self._created or self._removed)

    def raw(self, file: str, line: int) -> str:
        return self._sources[file].lines[line - 1]

    def table_at(self, span: Span) -> Table | None:
        found = self._rows.get(span.place)
        return found[0] if found else None

    def replace(self, span: Span, text: str) -> None:
        """Of two texts for the same characters, the later one holds."""
        edits, edit = self._edits[span.place], (span.start, span.end, text)
        edits[:] = [each for each in edits if each[:2] != edit[:2] or span.start == span.end]
        if edit not in edits:
            edits.append(edit)

    def extend_row(self, at: Span, cell: str) -> None:
        """Add a cell, pipe and all. The row's other cells are no longer padded anew."""
        self._rows.pop(at.place, None)
        self.replace(at, cell)

    def insert(self, file: str, after: int, lines: Iterable[Line | str], rank: Rank = Rank.INSIDE) -> None:
        self._inserts[file, after].append((rank, [Line(line) if isinstance(line, str) else line for line in lines]))

    def delete(self, file: str, first: int, last: int | None = None) -> None:
        self._deleted.update(zip(repeat(file), range(first, (first if last is None else last) + 1)))

    def create_file(self, file: str, lines: list[Line], like: str | None = None) -> None:
        """It has the encoding and the line ends of the file `like`, or else of the backlog's first."""
        self._created[file] = lines, self._sources[like or next(iter(self._sources))]

    def has_file(self, file: str) -> bool:
        return file in self._sources or file in self._created or file in self._renamed.values()

    def remove_file(self, file: str) -> None:
        self._removed.add(file)

    def rename_file(self, file: str, name: str) -> None:
        self._renamed[file] = name

    def take(self, file: str, first: int, last: int) -> list[Line]:
        """Remove these lines, and return them as edited, with what was inserted inside them."""
        lines = []
        for place in zip(repeat(file), range(first, last + 1)):
            if place not in self._deleted:
                lines.append(self._edited(place))
                self._deleted.add(place)
            inserts = self._inserts.get(place, [])
            inserts.sort(key=lambda insert: insert[0])
            lines += [line for rank, added in inserts if rank <= Rank.LAST for line in added]
            inserts[:] = [insert for insert in inserts if insert[0] > Rank.LAST]
        return lines

    def render(self) -> tuple[dict[str, bytes], Places]:
        """The new files, and the new place of each line that has an origin."""
        changed: dict[str, set[int]] = {name: set() for name in self._sources}
        for file, number in (*self._edits, *self._inserts, *self._deleted):
            changed[file].add(number)
        files: dict[str, bytes] = {}
        places: Places = {}
        for name, source in self._sources.items():
            if name not in self._removed:
                text = _text(name, self._lines_of(name, changed[name]), source, places)
                files[name] = source.encode(text) if changed[name] else source.data
        for name, (lines, like) in self._created.items():
            files[name] = like.encoding.encode(_text(name, lines, like, places))
        if self._renamed:
            files = {self._renamed.get(name, name): data for name, data in files.items()}
            places = {origin: (self._renamed.get(name, name), line) for origin, (name, line) in places.items()}
        return files, places

    def _lines_of(self, file: str, changed: set[int]) -> list[Line | range]:
        """A range stands for old lines that are not changed, nor next to a change."""
        last = len(self._sources[file].lines)
        near = {number + step for number in changed for step in (-1, 0, 1)} | {0, last}
        lines: list[Line | range] = []
        for above, number in pairwise([-1, *sorted(number for number in near if 0 <= number <= last)]):
            if number > above + 1:
                lines.append(range(above + 1, number))
            if number:
                lines.append(_CLOSE_UP if (file, number) in self._deleted else self._edited((file, number)))
            for _, added in sorted(self._inserts.get((file, number), ()), key=lambda insert: insert[0]):
                lines += added
        return lines

    def _edited(self, place: Place) -> Line:
        file, number = place
        text = self.raw(file, number)
        if edits := self._edits.get(place):
            text = splice(text, self._repadded(text, edits, *self._rows[place]) if place in self._rows else edits)
        return Line(text, place, self._sources[file].ends[number - 1])

    def _repadded(self, text: str, edits: list[Splice], table: Table, row: Row) -> list[Splice]:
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


def _fits_in_cell(edits: list[Splice], row: Row, column: int) -> bool:
    is_cell = len(row.cells) > 1 and 0 <= column < len(row.cells)
    return is_cell and all(end <= row.edges[column + 1] for _, end, _ in edits)


def _settle_blanks(lines: Iterable[Line | range]) -> list[Line | range]:
    settled: list[Line | range] = []
    wants_gap = closes_up = False
    for line in lines:
        if line is GAP or line is _CLOSE_UP:
            wants_gap, closes_up = wants_gap or line is GAP, closes_up or line is _CLOSE_UP
            continue
        follows_text = bool(settled) and not _is_blank(settled[-1])
        if wants_gap and follows_text and not _is_blank(line):
            settled.append(Line(""))
        if follows_text or not (closes_up and _is_blank(line)):
            settled.append(line)
        wants_gap = closes_up = False
    if closes_up and settled and _is_blank(settled[-1]):
        settled.pop()
    return settled


def _is_blank(line: Line | range) -> bool:
    return isinstance(line, Line) and not line.text.strip()


def _text(file: str, lines: Iterable[Line | range], source: Source, places: Places) -> str:
    """Adds to `places`. A new line ends as the one above it does."""
    number = 1
    parts: list[str] = []
    end = next(filter(None, source.ends), "\n")
    for line in _settle_blanks(lines):
        if isinstance(line, range):
            kept = slice(line.start - 1, line.stop - 1)
            parts += chain.from_iterable(zip(source.lines[kept], source.ends[kept], strict=True))
            places.update(zip(zip(repeat(file), line), zip(repeat(file), count(number)), strict=False))
            end, number = parts[-1], number + len(line)
        else:
            parts += [line.text, end := line.end or end]
            if line.origin is not None:
                places[line.origin] = file, number
            number += 1
    lacks_last_end = source.ends and not source.ends[-1]
    return "".join(parts[:-1] if lacks_last_end else parts)
