"""New and moved rows of a table of stories."""

from compiler.forms.table import REMARK, REMARKED_ROLES
from compiler.markdown import escape
from compiler.markdown.tables import PIPE
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.columns import Columns
from compiler.syntax.slots import Slot
from grammar.model import Status, Story
from writer.style.context import RenderContext, no_column


def new_row(
    story: Story, columns: Columns, template: ResolvedStory | None, stated: list[str], context: RenderContext
) -> str:
    """`template` is a story whose emphasis and marks the row copies. A `stated` role with no column is a comment."""
    cells, others = _cells(story, columns, template, context), _other_columns(columns)
    for name, text in story.fields.items():
        if name.casefold() in others:
            cells[others[name.casefold()]] = escape.cell(context.inline(text))
        elif not context.backlog.lexicon.is_nothing(text):
            raise no_column(story.name, name, columns)
    cells[columns.of.get("title", 0)] += _remarks(story, [role for role in stated if role not in columns.of], context)
    return context.buffer.padding(columns.table).row(cells)


def moved_row(
    text: str,
    story: Story,
    source: Columns,
    target: Columns,
    template: ResolvedStory | None,
    stated: list[str],
    context: RenderContext,
) -> str:
    """The row `text` in another table. A value that has no column there is kept in a comment."""
    lexicon = context.backlog.lexicon
    cells, others = _cells(story, target, template, context), _other_columns(target)
    for remark in REMARK.finditer(text):  # Left by an earlier move.
        if (column := others.get(remark[1].casefold())) is not None:
            cells[column] = remark[2]
        if column is not None or lexicon.role(remark[1]) in REMARKED_ROLES:
            text = text.replace(remark[0], "")
    old = _split(text, source)
    shares_name_cell = ("id" in source.of) != ("id" in target.of)
    for role in source.of.keys() & target.of.keys():
        is_left_to_old_place = role == "status" and lexicon.is_nothing(old[source.of[role]]) and role in stated
        if not (role == "title" and shares_name_cell) and not is_left_to_old_place:
            cells[target.of[role]] = old[source.of[role]]
    remarks = ""
    for role in (role for role in stated if role not in target.of):
        was = old[source.of[role]] if role in source.of else ""
        remarks += _remarks(story, [role], context) if lexicon.is_nothing(was) else _remark(_label(role, context), was)
    for name, column in _other_columns(source).items():
        if name in others:
            cells[others[name]] = old[column]
        elif not lexicon.is_nothing(old[column]):
            remarks += _remark(source.names[column], old[column])
    cells[target.of.get("title", 0)] += remarks
    return context.buffer.padding(target.table).row(cells)


def _remarks(story: Story, roles: list[str], context: RenderContext) -> str:
    values = {_label(role, context): _value(role, story, None, context) or "" for role in roles}
    return "".join(_remark(label, escape.cell(value)) for label, value in values.items())


def _label(role: str, context: RenderContext) -> str:
    return context.style.word(f"field.{role}")


def _remark(name: str, markdown: str) -> str:
    return f" <!-- {name}: {markdown.replace('-->', '--&#62;')} -->"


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
            return context.statuses.tick(story.status or Status.TODO)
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
