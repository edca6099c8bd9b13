"""Every quantity outside the stories, with where it stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compiler.figures.numbers import Quantity, read_quantities
from compiler.forms.read_file import Document
from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain
from compiler.markdown.tables import Row
from compiler.syntax.columns import Columns
from compiler.syntax.outline import Section
from compiler.words.lexicon import Lexicon
from grammar.ids import ANY_ID


class Claim(NamedTuple):
    """In a table, `heading` is the column's header; in a list, the line that leads into it."""

    quantity: Quantity
    section: Section
    is_title: bool = False
    heading: str = ""
    columns: Columns | None = None
    row: Row | None = None


def find_claims(document: Document, taken: set[int], lexicon: Lexicon) -> Iterator[Claim]:
    """`taken` are the lines of the stories."""
    sections = list(document.root.walk())
    openers = {section.line for section in sections}
    for section in sections:
        if section.opener and section.line not in taken:
            yield from _in_opener(section, section.opener, document, lexicon)
        leads: dict[int, str] = {}
        for block in section.blocks:
            if block.table:
                rows = [row for row in block.table.rows if row.line not in taken and row.line not in openers]
                for row in rows:
                    yield from _in_row(document.columns[block.table], row, section, lexicon)
            elif block.line not in taken and block.text and block.line not in openers:
                quantities = read_quantities(block.text, block.span, lexicon)
                lead = leads.get(block.level - 1, "") if block.level else ""
                yield from (Claim(quantity, section, heading=lead) for quantity in quantities)
                is_lead = block.level or block.text.rstrip("*_ ").endswith(":") or block.text.endswith("**")
                leads[block.level] = plain(block.text[:100]) if is_lead else ""


def _in_opener(section: Section, opener: Block, document: Document, lexicon: Lexicon) -> Iterator[Claim]:
    name = section.headline.slots.get("id")
    start = name.span.end - opener.span.start if name else 0
    for quantity in read_quantities(opener.text[start:], opener.span.part(start, len(opener.text)), lexicon):
        # A number in the title itself, as in "Import 100 items", is not a figure.
        before = opener.text[: quantity.span.start - opener.span.start].rstrip(" *~≈")
        if quantity.follows or quantity.is_whole or before.endswith(tuple("([（—–-:·|,")):
            yield Claim(quantity, section, is_title=True)
    if opener.table:
        columns = document.columns[opener.table]
        row = opener.table.row_at(opener.line)
        for claim in _in_row(columns, row, section, lexicon):
            if claim.quantity.span.start >= opener.span.end:
                yield claim._replace(is_title=True)


def _in_row(columns: Columns, row: Row, section: Section, lexicon: Lexicon) -> Iterator[Claim]:
    first = next((column for column, cell in enumerate(row.cells) if cell), 0)
    for column, cell in enumerate(row.cells):
        if not cell or len(cell) > 80 or (column == columns.of.get("id") and ANY_ID.fullmatch(plain(cell))):
            continue
        if columns.roles[column] in ("priority", "depends_on") and column != first:
            continue
        # A number after words, as in "Upgrade to Python 3", is a figure only with a unit, and never in a title.
        opens_with_number = not re.match(r"\W*[^\W\d]", cell)
        if column != first and not opens_with_number and columns.roles[column] in ("epic", "title"):
            continue
        alone = column != first and opens_with_number
        for quantity in read_quantities(cell, columns.table.span(row, column), lexicon, alone):
            if column == first:
                yield Claim(quantity, section)
            else:
                yield Claim(quantity, section, heading=columns.names[column], columns=columns, row=row)
