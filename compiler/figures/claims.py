"""Every quantity outside the stories, with where it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from compiler.figures.clauses import Clause, Quantity, read_line, read_title
from compiler.figures.labels import Labels
from compiler.forms.read_file import Document
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain
from compiler.markdown.tables import Row
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section


class Claim(NamedTuple):
    """In a table, `heading` is the column's header; in a list, the line that leads into it."""

    quantity: Quantity
    clause: Clause
    section: Section
    is_title: bool = False
    heading: str = ""
    columns: Columns | None = None
    row: Row | None = None


def find_claims(document: Document, taken: set[int], labels: Labels) -> Iterator[Claim]:
    """`taken` are the lines of the stories."""
    sections = list(document.root.walk())
    skipped = taken | {section.line for section in sections}
    for section in sections:
        if section.opener and section.line not in taken:
            yield from _in_opener(section, section.opener, document, labels)
        # What follows the last story of a group stands under that story's heading, but is the group's.
        home = next(above for above in section.lineage() if above.line not in taken)
        leads: dict[int, str] = {}
        above = ""
        for block in section.blocks:
            if block.table:
                for row in (row for row in block.table.rows if row.line not in skipped):
                    yield from _in_row(document.columns[block.table], row, home, labels)
            elif block.line not in skipped and block.text:
                lead = leads.get(block.level - 1, "") if block.level else ""
                if block.opens or not _runs_on(above, block.text):
                    yield from _claims(read_line(block.text, block.span, labels), home, heading=lead)
                is_lead = block.level or block.text.rstrip("*_ ").endswith(":") or block.text.endswith("**")
                leads[block.level] = plain(block.text[:100]) if is_lead else ""
            above = block.text


def _runs_on(above: str, text: str) -> bool:
    """Whether a line is the rest of a sentence that was wrapped."""
    return above[-1:].isalpha() and ":" not in above and (text[0].isdigit() or text[0].islower())


def _claims(clauses: list[Clause], section: Section, heading: str = "") -> Iterator[Claim]:
    return (Claim(quantity, clause, section, heading=heading) for clause in clauses for quantity in clause.quantities)


def _in_opener(section: Section, opener: Block, document: Document, labels: Labels) -> Iterator[Claim]:
    name = section.headline.slots.get("id")
    start = name.span.end - opener.span.start if name else 0
    clauses = read_title(opener.text[start:], opener.span.part(start, len(opener.text)), labels)
    claims = list(_claims(clauses, section))
    if opener.table:
        in_row = _in_row(document.columns[opener.table], opener.table.row_at(opener.line), section, labels)
        claims += [claim for claim in in_row if claim.quantity.span.start >= opener.span.end]
    return (claim._replace(is_title=True) for claim in claims)


def _in_row(columns: Columns, row: Row, section: Section, labels: Labels) -> Iterator[Claim]:
    first = next((column for column, cell in enumerate(row.cells) if cell), 0)
    for column, cell in enumerate(row.cells):
        if not cell or len(cell) > 80 or (column != first and columns.roles[column] in ("priority", "depends_on")):
            continue
        claims = _claims(read_line(cell, columns.table.span(row, column), labels), section)
        if column == first:
            yield from (claim for claim in claims if claim.clause.head.strip() or claim.quantity.measure)
        elif column != columns.of.get("id"):
            yield from (claim._replace(heading=columns.names[column], columns=columns, row=row) for claim in claims)
