"""What stands in for a heading: a bold line, a list item over boxes, or a row that names a group."""

import re

from compiler.markdown.blocks import Block
from compiler.markdown.inline import plain
from compiler.markdown.tables import Row
from compiler.syntax.columns import Columns, is_total_row
from compiler.syntax.headline import read_headline
from compiler.words.lexicon import Lexicon
from grammar.words import stems
from grammar.words.vocabulary import fold

_BOLD_EPIC_LEVEL, _BOLD_STORY_LEVEL = 7, 8
_BOLD_SENTENCE = re.compile(r"\*\*[^*]*[^*\d]\.\*\*")


def bold_line_level(block: Block, lexicon: Lexicon) -> int:
    """A paragraph that opens with a bold epic or story is a heading in all but name. Else 0."""
    if block.kind != "text" or block.level or not block.opens or not block.text.startswith("**"):
        return 0
    headline = read_headline(block.text, block.span, lexicon)
    if not (headline.id and headline.firm and headline.title) or _BOLD_SENTENCE.match(block.text):
        return 0
    if headline.word == "epic" or lexicon.is_epic_id(headline.id):
        return _BOLD_EPIC_LEVEL if block.text.count("**") == 2 and block.text.rstrip(":").endswith("**") else 0
    is_story = headline.word == "story" or (not headline.word and headline.is_prefixed)
    return _BOLD_STORY_LEVEL if is_story and not lexicon.is_term(fold(headline.id)[0], "aside") else 0


def item_opens_group(item: Block, children: list[Block], lexicon: Lexicon) -> bool:
    """An epic's item, or a bare one, groups the boxes under it."""
    if not any(child.kind == "item" and child.text.startswith("[") for child in children):
        return False
    headline = read_headline(item.text, item.span, lexicon)
    if headline.word in ("epic", "phase") or lexicon.is_epic_id(headline.id or ""):
        return True
    return not (headline.id or {"box", "points"} & headline.slots.keys() or lexicon.is_sentence(headline.title))


def row_as_opener(columns: Columns, row: Row, lexicon: Lexicon) -> Block | None:
    """A row that names an epic: one bold cell, or an epic's id where a story's would be."""
    first = next((column for column, cell in enumerate(row.cells) if cell), None)
    if first is None or columns.lists_epics:
        return None
    text = row.cells[first]
    may_name_group = text[0] in "*_" + stems.EPIC_INITIALS or len(row.cells) == 1 or not text.isascii()
    if not may_name_group or is_total_row(columns, row, lexicon):
        return None
    span = columns.table.span(row, first)
    filled = [column for column, cell in enumerate(row.cells) if not lexicon.is_nothing(cell)]
    headline = read_headline(text, span, lexicon)
    names_epic = first != columns.of.get("epic") and (headline.word == "epic" or lexicon.is_epic_id(headline.id or ""))
    alone = len(filled) == 1 and (text.startswith(("**", "__")) or len(row.cells) == 1 < columns.table.width - 1)
    if names_epic and not headline.title and len(filled) > 1:
        if columns.mostly(first, lambda cell: lexicon.is_epic_id(plain(cell))):
            return None
        span = span._replace(end=columns.table.span(row, filled[1]).end)
    elif not names_epic and (not alone or (headline.is_prefixed and not headline.word)):
        return None
    return Block("text", span, columns.table.source.text(span), row.line, table=columns.table)
