"""A file, read: its outline, its tables, and everything in it that may be a story."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from compiler.forms.candidate import FORMS, Candidate
from compiler.markdown.blocks import Block
from compiler.markdown.source import Source
from compiler.markdown.tables import Row, Table
from compiler.syntax.columns import Columns, as_work, read_columns
from compiler.syntax.directives import Directive, read_directives
from compiler.syntax.outline import Section, read_outline
from compiler.tools.layout import Layout
from compiler.words.lexicon import Lexicon
from grammar.errors import BacklogError


@dataclass(frozen=True, eq=False)
class Document:
    """`columns` says how each table was read. `fault` is why its YAML could not be."""

    source: Source
    blocks: Sequence[Block]
    root: Section
    columns: Mapping[Table, Columns]
    candidates: Sequence[Candidate]
    layout: Layout
    fault: BacklogError | None = None

    @cached_property
    def fenced_lines(self) -> set[int]:
        return {line for block in self.blocks if block.kind == "fence" for line in range(block.line, block.end + 1)}

    @cached_property
    def rows(self) -> dict[int, tuple[Table, Row]]:
        """By line."""
        return {row.line: (table, row) for table in self.columns for row in table.rows}

    @cached_property
    def directives(self) -> list[Directive]:
        return [each for each in read_directives(self.source) if each.span.line not in self.fenced_lines]


def without_archives(documents: Iterable[Document]) -> list[Document]:
    return [each for each in documents if not each.layout.archive_of]


def oldest_first(documents: Iterable[Document]) -> list[Document]:
    """What was archived is the older work."""
    return sorted(documents, key=lambda each: not each.layout.archive_of)


def read_document(
    source: Source, blocks: Sequence[Block], layout: Layout, lexicon: Lexicon, as_stories: Container[int] = ()
) -> Document:
    """`as_stories` are the first lines of tables of epics whose rows are the work."""
    if not layout.files.is_prose:
        return _read_whole(source, layout, lexicon)
    columns = {block.table: read_columns(block.table, lexicon) for block in blocks if block.table}
    root = read_outline(source, blocks, columns, lexicon)
    columns |= {table: as_work(each) for table, each in columns.items() if table.header.line in as_stories}
    sections = (section for section in root.walk() if section.blocks or section.children)
    forms = [form for form in FORMS.values() if not form.reads_file]
    found = [each for section in sections for form in forms for each in form.read(section, columns, lexicon)]
    return Document(source, blocks, root, columns, sorted(found, key=lambda candidate: candidate.span.line), layout)


def _read_whole(source: Source, layout: Layout, lexicon: Lexicon) -> Document:
    root = read_outline(source, [], {}, lexicon)
    forms = (form for form in FORMS.values() if form.plural == layout.files.holds)
    try:
        return Document(source, [], root, {}, [each for form in forms for each in form.read(root, {}, lexicon)], layout)
    except BacklogError as fault:
        return Document(source, [], root, {}, [], layout, fault)
