"""A row in the summary for an epic that has none."""

import re
from typing import NamedTuple

from compiler.markdown import escape
from compiler.markdown.inline import plain, unwrap
from compiler.resolve.resolved import ResolvedEpic
from compiler.resolve.summary import Summary
from compiler.syntax.headline import read_headline
from grammar.model import Status
from writer.apply.draft import EpicDraft
from writer.style.context import CopiedLine, RenderContext
from writer.text.edit_buffer import Line, Rank, splice


def add_summary_row(epic: EpicDraft | ResolvedEpic, above: ResolvedEpic | None, context: RenderContext) -> None:
    """The row goes under that of `above`, or of the nearest listed epic before it."""
    if not (summary := context.backlog.summary):
        return
    table, rows = summary.columns.table, context.summary_rows
    leader = context.listed_at_or_before.get(above) if above else None
    copy = _RowCopy(summary, leader or next(iter(rows)), epic, context)
    cells = [escape.cell(copy.cell(column)) for column in range(table.width)]
    line = Line(context.buffer.padding(table).row(cells), origin=object())
    context.fresh[line.origin] = CopiedLine(escape.cell(context.inline(epic.title)), table.span(rows[copy.model], 0))
    context.buffer.insert(table.source.name, rows[leader].line if leader else table.ruler.line, [line], Rank.SIBLING)


class _RowCopy(NamedTuple):
    """The row of the epic `model`, made over for `epic`. Figures stay, to be worked out anew. Prose does not."""

    summary: Summary
    model: ResolvedEpic
    epic: EpicDraft | ResolvedEpic
    context: RenderContext

    def cell(self, column: int) -> str:
        row = self.context.summary_rows[self.model]
        text = row.cells[column] if column < len(row.cells) else ""
        if column != self.summary.key and self.context.holds_figure(self.summary.columns.table.span(row, column)):
            return text
        start, end = unwrap(text)
        emphasis = re.sub(r"[^*_]", "", text[:start])
        value = self._value(column, text[start:end])
        return emphasis + value + emphasis[::-1] if value else ""

    def _value(self, column: int, old: str) -> str:
        epic, context, key, of = self.epic, self.context, self.summary.key, self.summary.columns.of
        if column == key:
            return self._name(old)
        if column < key and context.backlog.epics.with_id(plain(old)) is self.model:
            return epic.id
        if column > key and self._holds_title(column, old):
            return context.inline(epic.title)
        if column == of.get("priority") and epic.priority:
            return context.priority(epic.priority)
        if column == of.get("status") and isinstance(epic, EpicDraft):
            return context.style.status(Status.TODO, old)
        return ""

    def _holds_title(self, column: int, old: str) -> bool:
        columns = self.summary.columns
        if plain(old).casefold() == plain(self.model.title).casefold():
            return True
        is_named_so = column in (columns.of.get("epic"), columns.of.get("title"))
        return is_named_so and column == self.summary.key + 1 and columns.roles[column] != "description"

    def _name(self, old: str) -> str:
        epic, title = self.epic, self.context.inline(self.epic.title)
        old = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", old)
        headline = read_headline(old, self.model.span._replace(start=0), self.context.backlog.lexicon)
        if not headline.id or epic.id == epic.title:
            return epic.id if plain(old) == self.model.id != self.model.title else title
        edits = [(*headline.slots["id"].span[2:], epic.id)]
        if headline.title:
            edits.append((*headline.slots["title"].span[2:], title))
        return splice(old, edits + [(*(slot.outer or slot.span)[2:], "") for _, slot in headline.tags])
