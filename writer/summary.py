"""A row in the summary for an epic that has none."""

import re

from compiler.epics import Group
from compiler.headline import read_headline
from compiler.inline import plain, unwrap
from compiler.summary import Summary
from compiler.tables import Row
from grammar.model import Status
from writer import escape
from writer.pen import Pen
from writer.sheet import Line, Rank, splice


def add_summary_row(identifier: str, title: str, priority: str | None, above: Group | None, pen: Pen) -> None:
    """The row goes under that of `above`, or of the nearest listed epic before it."""
    summary = pen.backlog.summary
    if not summary:
        return
    table = summary.columns.table
    rows = {group: row for row, group in summary.rows.items() if group}
    order = pen.backlog.stated_order
    earlier = reversed(order[: order.index(above) + 1]) if above else iter(())
    leader = next((group for group in earlier if group in rows), None)
    model = leader or next(iter(rows))
    cells = [
        _cell(summary, rows[model], model, column, identifier, title, priority, pen) for column in range(table.width)
    ]
    line = Line(pen.sheet.padding(table).row([escape.cell(cell) for cell in cells]), origin=object())
    pen.fresh.append(line.origin)
    pen.sheet.insert(table.source.name, rows[leader].line if leader else table.ruler.line, [line], Rank.SIBLING)


def _cell(
    summary: Summary, row: Row, model: Group, column: int, identifier: str, title: str, priority: str | None, pen: Pen
) -> str:
    """A cell like the model's: its figures stay, to be worked out anew, and its prose does not."""
    text = row.cells[column] if column < len(row.cells) else ""
    span, of = summary.columns.table.span(row, column), summary.columns.of
    figures = (tally.span for tally in pen.backlog.tallies if tally.span[:2] == span[:2])
    if column != summary.key and any(span.start <= figure.start < span.end for figure in figures):
        return text
    start, end = unwrap(text)
    emphasis = re.match(r"[*_]*", text[:start])
    wrap = emphasis[0] if emphasis else ""
    inner = text[start:end]
    if column == summary.key:
        return wrap + _name(inner, model, identifier, title, pen) + wrap
    if column < summary.key and pen.backlog.epics.with_id(plain(text)) is model:
        return wrap + identifier + wrap
    names_title = column > summary.key and (
        plain(text).casefold() == plain(model.title).casefold()
        or (
            column == summary.key + 1
            and column in (of.get("epic"), of.get("title"))
            and summary.columns.roles[column] != "description"
        )
    )
    if names_title:
        return wrap + pen.inline(title) + wrap
    if column == of.get("priority") and priority:
        return wrap + pen.priority(priority) + wrap
    return (
        pen.style.status(Status.TODO, inner)
        if column == of.get("status") and pen.backlog.epics.with_id(identifier) is None
        else ""
    )


def _name(text: str, model: Group, identifier: str, title: str, pen: Pen) -> str:
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    headline = read_headline(text, model.span._replace(start=0), pen.backlog.lexicon)
    if not headline.id or identifier == title:
        return identifier if plain(text) == model.id != model.title else pen.inline(title)
    edits = [(*headline.slots["id"].span[2:], identifier)]
    if headline.title:
        edits.append((*headline.slots["title"].span[2:], pen.inline(title)))
    return splice(text, edits + [(*(slot.outer or slot.span)[2:], "") for _, slot in headline.tags])
