"""The files of a backlog, read: each one's outline, its tables, and everything in it that may be a story."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from compiler.forms.candidate import FORMS, Candidate, Grade, Surroundings
from compiler.forms.regrade import regraded, weighed_by_its_place
from compiler.markdown.blocks import Block
from compiler.markdown.source import Source
from compiler.markdown.tables import Row, Table
from compiler.syntax.columns import Columns, read_columns
from compiler.syntax.directives import Directive, read_directives
from compiler.syntax.outline import Section, read_outline
from compiler.words.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Document:
    """`columns` says how each table was read."""

    source: Source
    blocks: Sequence[Block]
    root: Section
    columns: Mapping[Table, Columns]
    candidates: Sequence[Candidate]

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


def read_documents(files: Mapping[Source, list[Block]], lexicon: Lexicon) -> list[Document]:
    documents = [_read_document(source, blocks, lexicon) for source, blocks in files.items()]
    if not (changed := regraded([each for document in documents for each in document.candidates], lexicon)):
        return documents
    reread = {each.columns.table: each.columns for each in changed.values() if each.columns}
    return [
        replace(
            document,
            candidates=[changed.get(each, each) for each in document.candidates],
            columns={table: reread.get(table, columns) for table, columns in document.columns.items()},
        )
        for document in documents
    ]


def _read_document(source: Source, blocks: list[Block], lexicon: Lexicon) -> Document:
    columns = {block.table: read_columns(block.table, lexicon) for block in blocks if block.table}
    root = read_outline(source, blocks, columns, lexicon)
    found = sorted(_candidates_in(root, columns, lexicon), key=lambda candidate: candidate.span.line)
    return Document(source, blocks, root, columns, [weighed_by_its_place(each, lexicon) for each in found])


def _candidates_in(section: Section, columns: Mapping[Table, Columns], lexicon: Lexicon) -> list[Candidate]:
    """What is inside a story's own section is part of that story, and no candidate."""
    inside = {child: _candidates_in(child, columns, lexicon) for child in section.children if not child.is_inside_block}
    around = Surroundings(lexicon, columns, inside)
    own = [candidate for form in FORMS.values() for candidate in form.read(section, around)]
    ends = {each.span.line: each.end for each in own if each.grade >= Grade.LIKELY} if inside else {}
    return own + [each for child, found in inside.items() for each in found if each.span.line > ends.get(child.line, 0)]
