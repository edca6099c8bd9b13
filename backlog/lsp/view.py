"""One compiled backlog, and its spans as the editor counts them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from backlog.project import Project
from compiler.compilation import Compilation
from compiler.cross_references import cross_references
from compiler.resolve.resolved import Work
from grammar.model import Span


@dataclass(frozen=True, eq=False)
class View:
    """`uris` are those of the open files, spelt as the editor spells them, by their real paths."""

    project: Project
    backlog: Compilation
    codec: PositionCodec
    uris: dict[Path, str]
    _written: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def references(self) -> dict[Span, Work]:
        return cross_references(self.backlog)

    @cached_property
    def files(self) -> dict[str, str]:
        """Their names, by their URIs."""
        return {self.uri_of(file): file for file in self.backlog.documents}

    def uri_of(self, file: str) -> str:
        path = self.project.path_of(file).resolve()
        return self.uris.get(path) or path.as_uri()

    def location_of(self, span: Span) -> types.Location:
        return types.Location(self.uri_of(span.file), self.range_of(span))

    def range_of(self, span: Span) -> types.Range:
        columns = list(self._columns(span.file, span.line))
        start, end = (columns[min(column, len(columns) - 1)] for column in (span.start, span.end))
        return types.Range(types.Position(span.line - 1, start), types.Position(span.line - 1, end))

    def point_at(self, uri: str, position: types.Position) -> Span:
        file, line = self.files[uri], position.line + 1
        column = len(list(takewhile(lambda each: each <= position.character, self._columns(file, line)))) - 1
        return Span(file, line, column, column)

    def name_at(self, point: Span) -> tuple[Span, Work] | None:
        return next(((span, named) for span, named in self.references.items() if touches(span, point)), None)

    def line(self, file: str, number: int) -> str:
        return "".join(self.backlog.documents[file].source.lines[number - 1 : number])

    def _columns(self, file: str, number: int) -> Iterator[int]:
        """For each column that the compiler counts, the editor's. An export's escapes are only in the latter."""
        if file not in self._written:
            self._written[file] = self.backlog.documents[file].source.written_lines()
        written, units = iter("".join(self._written[file][number - 1 : number])), 0
        yield units
        for char in self.line(file, number):
            for passed in written:
                units += self.codec.client_num_units(passed)
                if passed == char:
                    break
            yield units


def touches(span: Span, point: Span) -> bool:
    return span.place == point.place and span.start <= point.start <= span.end
