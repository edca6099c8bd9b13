"""More items for a list that is there."""

from collections.abc import Sequence

from compiler.syntax.slots import Passage
from writer.style.context import RenderContext
from writer.text.edit_buffer import GAP, Line
from writer.text.line_prefixes import counted_on, unticked


def continue_list(last: Passage, items: Sequence[str], context: RenderContext) -> None:
    marker = unticked(context.line_at(last.span)[: last.span.start])
    for steps, text in enumerate(items, 1):
        line = Line(counted_on(marker, steps) + context.line(text))
        context.buffer.insert(last.span.file, last.end, [line] if last.is_item else [GAP, line])
