"""Listing the parts of a split story wherever the whole was listed, as in a sprint's list."""

from compiler.forms.candidate import Candidate
from compiler.markdown import escape
from compiler.markdown.edits import splice
from compiler.resolve.resolved import ResolvedStory
from grammar.model import Story
from writer.style.context import RenderContext
from writer.text.edit_buffer import Line, Rank


def list_parts(whole: ResolvedStory, parts: list[Story], context: RenderContext) -> None:
    """`parts` are those after the first, which takes the place of the whole."""
    for mention in whole.mentions:
        if not (mention.form.owns_section or mention.form.reads_file) and "id" in mention.slots:
            lines = [Line(_like(mention, part, context)) for part in parts]
            context.buffer.insert(mention.span.file, mention.end, lines, Rank.SIBLING)


def _like(mention: Candidate, part: Story, context: RenderContext) -> str:
    edits = []
    for role in ("id", "title", "points"):
        slot = mention.slots.get(role)
        if slot and slot.text and slot.span.line == mention.span.line:
            text = context.points(part.points, slot) if role == "points" else context.value(role, part) or ""
            is_in_table = context.buffer.table_at(slot.span)
            edits.append((slot.span.start, slot.span.end, escape.cell(text) if is_in_table else text))
    return splice(context.line_at(mention.span), edits)
