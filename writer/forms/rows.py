"""New and moved rows of a table of stories."""

from compiler.markdown import escape
from compiler.markdown.tables import PIPE
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.columns import Columns
from compiler.syntax.slots import Slot
from grammar.model import Story
from writer.style.context import RenderContext, no_column


def new_row(story: Story, columns: Columns, template: ResolvedStory | None, context: RenderContext) -> str:
    """`template` is a story whose emphasis and marks the row copies."""
    cells, others = _cells(story, columns, template, context), _other_columns(columns)
    for name, text in story.fields.items():
        if name.casefold() in others:
            cells[others[name.casefold()]] = escape.cell(context.inline(text))
        elif not context.backlog.lexicon.is_nothing(text):
            raise no_column(story.name, name, columns)
    return context.buffer.padding(columns.table).row(cells)


def moved_row(
    text: str, story: Story, source: Columns, target: Columns, template: ResolvedStory | None, context: RenderContext
) -> str:
    """The row `text` in another table. A cell that has no column there is kept in a comment."""
    old = _split(text, source)
    cells, others = _cells(story, target, template, context), _other_columns(target)
    shares_name_cell = ("id" in source.of) != ("id" in target.of)
    for role in source.of.keys() & target.of.keys():
        if not (role == "title" and shares_name_cell):
            cells[target.of[role]] = old[source.of[role]]
    for name, column in _other_columns(source).items():
        if name in others:
            cells[others[name]] = old[column]
        elif not context.backlog.lexicon.is_nothing(old[column]):
            remark = f"{source.names[column]}: {old[column]}".replace("-->", "--&gt;")
            cells[target.of.get("title", 0)] += f" <!-- {remark} -->"
    return context.buffer.padding(target.table).row(cells)


def _split(text: str, columns: Columns) -> list[str]:
    opens = text.lstrip("> \t").startswith("|")
    cells = [cell.strip() for cell in PIPE.split(text)][1 if opens else 0 :]
    return cells + [""] * (columns.table.width - len(cells))


def _other_columns(columns: Columns) -> dict[str, int]:
    return {name.casefold(): column for column, name in enumerate(columns.names) if column not in columns.of.values()}


def _cells(story: Story, columns: Columns, template: ResolvedStory | None, context: RenderContext) -> list[str]:
    cells = [context.style.blank(name) for name in columns.names]
    for role, column in columns.of.items():
        like = template.slots.get(role) if template else None
        value = _value(role, story, like, context)
        if role == "title" and story.id and "id" not in columns.of:
            value = f"{story.id}: {value}"
        cells[column] = _emphasised(value, like, context) if value else context.style.blank(role)
    if "title" not in columns.of and "id" in columns.of:
        cells[columns.of["id"]] += f": {context.inline(story.title)}"
    return [escape.cell(cell) for cell in cells]


def _value(role: str, story: Story, like: Slot | None, context: RenderContext) -> str | None:
    match role:
        case "tick":
            return context.style.tick(story.status)
        case "description":
            return "<br>".join(map(context.inline, (story.description or "").splitlines()))
        case "criteria":
            return "<br>".join(map(context.line, story.criteria))
        case "note":
            return "<br>".join(map(context.inline, story.notes))
    return context.value(role, story, like)


def _emphasised(markdown: str, like: Slot | None, context: RenderContext) -> str:
    """In the bold or italics of `like`. Its link or strike-through is its own."""
    if not like or not like.outer or like.kind != "cell":
        return markdown
    line = context.line_at(like.span)
    opening, closing = line[like.outer.start : like.span.start], line[like.span.end : like.outer.end]
    return opening + markdown + closing if opening == closing and not opening.strip("*_") else markdown
