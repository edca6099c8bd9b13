"""Listing the parts of a split story wherever the whole was listed, as in a sprint's list."""

from compiler.forms.candidate import Entry
from compiler.markdown import escape
from grammar.model import Story
from writer.style.context import Pen
from writer.text.edit_buffer import Line, Rank, splice


def list_parts(whole: Entry, parts: list[Story], pen: Pen) -> None:
    """`parts` are those after the first, which takes the place of the whole."""
    for mention in whole.mentions:
        if mention.form != "heading" and "id" in mention.slots:
            lines = [Line(_like(mention, part, pen)) for part in parts]
            pen.sheet.insert(mention.span.file, mention.end, lines, Rank.SIBLING)


def _like(mention: Entry, part: Story, pen: Pen) -> str:
    edits = []
    for role in ("id", "title", "points"):
        slot = mention.slots.get(role)
        if slot and slot.text and slot.span.line == mention.span.line:
            text = pen.points(part.points, slot) if role == "points" else pen.value(role, part) or ""
            edits.append((slot.span.start, slot.span.end, escape.cell(text) if mention.row else text))
    return splice(pen.line_at(mention.span), edits)
