"""A row in the summary for an epic that has none."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.markdown import escape
from compiler.markdown.edits import AddRow, splice
from compiler.markdown.inline import plain, unwrap
from compiler.resolve.resolved import ResolvedEpic
from compiler.resolve.summary import Summary
from compiler.syntax.headline import read_headline


class Listing(NamedTuple):
    """What the row says. `markdown` is the title, escaped. `status` spells the status like that of another row."""

    id: str
    title: str
    markdown: str
    priority: str | None
    status: Callable[[str], str] | None = None


def summary_row(epic: Listing, above: ResolvedEpic | None, backlog: Compilation) -> Iterator[AddRow]:
    """The row goes under that of `above`, or of the nearest listed epic before it."""
    if summary := backlog.summary:
        table, rows = summary.columns.table, summary.row_of
        leader = backlog.listed_at_or_before[above] if above else None
        copy = _RowCopy(summary, leader or next(iter(rows)), epic, backlog)
        cells = [escape.cell(copy.cell(column)) for column in range(table.width)]
        after = rows[leader] if leader else table.ruler
        yield AddRow(table, after.line, cells, escape.cell(epic.markdown), table.span(rows[copy.model], 0))


class _RowCopy(NamedTuple):
    """The row of the epic `model`, made over for `epic`. Figures stay, to be worked out anew. Prose does not."""

    summary: Summary
    model: ResolvedEpic
    epic: Listing
    backlog: Compilation

    def cell(self, column: int) -> str:
        row = self.summary.row_of[self.model]
        text = row.cells[column] if column < len(row.cells) else ""
        if column != self.summary.key and self.backlog.holds_figure(self.summary.columns.table.span(row, column)):
            return text
        start, end = unwrap(text)
        emphasis = re.sub(r"[^*_]", "", text[:start])
        value = self._value(column, text[start:end])
        return emphasis + value + emphasis[::-1] if value else ""

    def _value(self, column: int, old: str) -> str:
        epic, key, of = self.epic, self.summary.key, self.summary.columns.of
        if column == key:
            return self._name(old)
        if column < key and self.backlog.epics.with_id(plain(old)) is self.model:
            return epic.id
        if column > key and self._holds_title(column, old):
            return epic.markdown
        if column == of.get("priority") and epic.priority:
            return escape.short(epic.priority)
        if column == of.get("status") and epic.status:
            return epic.status(old)
        return ""

    def _holds_title(self, column: int, old: str) -> bool:
        columns = self.summary.columns
        if plain(old).casefold() == plain(self.model.title).casefold():
            return True
        is_named_so = column in (columns.of.get("epic"), columns.of.get("title"))
        return is_named_so and column == self.summary.key + 1 and columns.roles[column] != "description"

    def _name(self, old: str) -> str:
        epic, title = self.epic, self.epic.markdown
        old = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", old)
        headline = read_headline(old, self.model.span._replace(start=0), self.backlog.lexicon)
        if not headline.id or epic.id == epic.title:
            return epic.id if plain(old) == self.model.id != self.model.title else title
        edits = [(*headline.slots["id"].span[2:], epic.id)]
        if headline.title:
            edits.append((*headline.slots["title"].span[2:], title))
        return splice(old, edits + [(*(slot.outer or slot.span)[2:], "") for _, slot in headline.tags])
