"""New epics, their notes, and their order."""

from collections.abc import Iterator

from compiler.figures.story_sets import EVERYTHING
from compiler.markdown import escape
from compiler.markdown.blocks import Block
from compiler.markdown.tables import Table
from compiler.resolve.resolved import ResolvedEpic
from compiler.syntax.outline import Section
from compiler.syntax.slots import Slot
from grammar.errors import RefusedError
from grammar.words import stems
from writer.apply.draft import EpicDraft
from writer.forms.clone_headline import clone_headline
from writer.style.context import RenderContext
from writer.style.insertion_points import InsertionPoint, InsertionPoints, end_of_own_text
from writer.text.edit_buffer import GAP, Line, Rank
from writer.text.line_prefixes import counted_on

Opening = tuple[InsertionPoint, list[Line]]
Lines = tuple[str, int, int]  # A file, and the first and the last of some of its lines.


def open_epic(epic: EpicDraft, insertions: InsertionPoints, context: RenderContext) -> Opening:
    """Where a new epic's stories go, and the lines that open it. An epic that is only a column's value has none."""
    model = epic.nearest_existing
    home = model.home if model else None
    if model and (not home or (model.stories and not context.backlog.stories.under(home))):
        return insertions.at_end(model, None, None), []
    if not (home and home.opener):
        return _first_epic(epic, insertions, context)
    opener, name = home.opener, _named_like(epic, home, home.opener, context)
    point = InsertionPoint(home.source.name, _last_line(home, context), insertions.neighbour(model), home.parent)
    if opener.table:
        columns = context.backlog.documents[point.file].columns[opener.table]
        row = _opening_row(epic, name, opener, opener.table, context)
        return point._replace(columns=columns), [Line(row, epic)]
    if opener.kind == "item":
        return point, [Line(counted_on(name, 1), epic)]
    rule = [Line(text) for text in _rule_between(home)]
    underline = [Line(text) for text in home.source.lines[opener.line : opener.end]]
    level = opener.level + 1 if opener.kind == "heading" else 0
    return point._replace(is_new=True, level=level), [GAP, *rule, GAP, Line(name, epic), *underline, GAP]


def _opening_row(epic: EpicDraft, line: str, opener: Block, table: Table, context: RenderContext) -> str:
    """`line` is the neighbour's row with the new name. Its other cells are the neighbour's own."""
    rest = len(table.source.lines[opener.line - 1]) - opener.span.end
    name = line[opener.span.start : len(line) - rest]
    cells = [epic.id, context.inline(epic.title)] if "|" in opener.text else [name]
    return context.buffer.padding(table).row([*map(escape.cell, cells), *[""] * (table.width - len(cells))])


def _first_epic(epic: EpicDraft, insertions: InsertionPoints, context: RenderContext) -> Opening:
    template = insertions.neighbour(None)
    if not template:
        source = next(iter(context.backlog.documents.values())).source
        file, after, level = source.name, len(source.lines), 2
    elif (holder := template.section).role == "title" or not holder.opener:
        file, after, level = holder.source.name, max(template.end, end_of_own_text(holder)), 2
    else:
        level = holder.opener.level if holder.opener.kind == "heading" else 2
        file, after = holder.source.name, _last_line(holder, context)
    heading = f"{'#' * level} {_with_word(epic.id, context)} — {context.inline(epic.title)}"
    return InsertionPoint(file, after, template, is_new=True, level=level + 1), [GAP, Line(heading, epic), GAP]


def _with_word(identifier: str, context: RenderContext) -> str:
    """`E3` names an epic by itself, and `3` does not."""
    if context.backlog.lexicon.is_epic_id(identifier):
        return identifier
    return f"{context.style.word('term.epic')} {identifier}"


def _named_like(epic: EpicDraft, home: Section, opener: Block, context: RenderContext) -> str:
    """The neighbour's line with another name. Its figures stay, to be worked out anew."""

    def new_tag(role: str, slot: Slot) -> str | None:
        if role == "priority":
            return epic.priority if len(epic.priority or "") > 1 else None
        return slot.text if context.backlog.holds_figure(slot.span) else None

    identifier = epic.id if epic.id != epic.title else None
    if identifier and home.role == "epic" and not home.headline.word:
        identifier = _with_word(identifier, context)
    title = context.inline(epic.title)
    return clone_headline(context.line_at(opener.span), home.headline, identifier, title, new_tag)[0]


def _last_line(section: Section, context: RenderContext) -> int:
    """Where an epic ends, not counting a total of the whole backlog that happens to close it."""
    stories = context.backlog.stories.under(section)
    end = stories[-1].end if stories else section.line
    if section.opener and section.opener.table:
        return end
    blocks = (block for part in section.walk() for block in (part.opener, *part.blocks) if block)
    for block in blocks:
        if block.kind == "text" and block.line > end and _is_grand_total(block, context):
            return end
        end = end if block.kind == "rule" else max(end, block.end)
    return section.end


def _is_grand_total(block: Block, context: RenderContext) -> bool:
    return any(
        reading.scope == EVERYTHING and (value == figure.stated or reading == figure.reading)
        for figure in context.backlog.figures_on(block.span)
        if stems.SUB not in figure.claim.clause.head.casefold()
        for reading, value in figure.values.items()
    )


def _rule_between(section: Section) -> list[str]:
    """The `---` between epics, if the file has them."""
    siblings = (child for child in (section.parent.children if section.parent else ()) if child.role == section.role)
    first, second = next(siblings, None), next(siblings, None)
    blocks = [block for part in first.walk() for block in part.blocks] if first and second else []
    return [section.source.lines[block.line - 1] for block in blocks[-1:] if block.kind == "rule"]


def note_lines(notes: list[str], context: RenderContext) -> Iterator[Line]:
    for note in notes:
        yield from (GAP, Line(f"**{context.style.word('field.note')}:** {context.inline(note)}"), GAP)


def add_epic_notes(epic: ResolvedEpic, notes: list[str], context: RenderContext) -> None:
    home = epic.home
    if not home or not home.opener or home.opener.kind != "heading":
        hint = "add the note to one of its stories"
        raise RefusedError(f"epic {epic.id} has no heading to put a note under", hint=hint)
    stories = context.backlog.stories.under(home)
    rank = Rank.BELOW if stories and not stories[0].form.owns_section else Rank.INSIDE
    context.buffer.insert(home.source.name, end_of_own_text(home), note_lines(notes, context), rank)


def reorder(order: list[EpicDraft], context: RenderContext) -> None:
    """Permute the rows of the summary, or without one the epics themselves."""
    wanted = (epic.origin for epic in order if epic.origin)
    moving = [origin for origin, old in zip(wanted, context.backlog.stated_order, strict=True) if origin is not old]
    ranges = _summary_rows(moving, context) if context.backlog.summary else _sections(moving, context)
    contents = [context.buffer.take(*each) for each in ranges]
    for (file, _, last), lines in zip(sorted(ranges), contents, strict=True):
        context.buffer.insert(file, last, lines, Rank.EPIC)


def _summary_rows(epics: list[ResolvedEpic], context: RenderContext) -> list[Lines]:
    assert context.backlog.summary
    file, rows = context.backlog.summary.columns.table.source.name, context.backlog.summary.row_of
    for epic in epics:
        if epic.stories and epic not in rows:
            raise RefusedError(f"epic {epic.id} is missing from the summary", hint="add it first: backlogc lint --fix")
    return [(file, rows[epic].line, rows[epic].line) for epic in epics if epic in rows]


def _sections(epics: list[ResolvedEpic], context: RenderContext) -> list[Lines]:
    homes = [epic.home for epic in epics if epic.home]
    if len(homes) < len(epics) or len({home.parent for home in homes}) > 1:
        hint = "add a table that lists the epics; its order is the build order"
        raise RefusedError("these epics are not sections side by side, so they cannot change places", hint=hint)
    return [(home.source.name, home.line, _last_line(home, context)) for home in homes]
