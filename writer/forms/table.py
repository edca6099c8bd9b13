"""Stories as the rows of a table."""

from collections import defaultdict
from collections.abc import Sequence

from compiler.markdown import escape
from compiler.markdown.tables import Row, Table
from compiler.resolve.resolved import ResolvedStory
from compiler.syntax.columns import Columns
from compiler.syntax.slots import Slot
from grammar.errors import RefusedError
from grammar.fields import FIELD_OF, TEXT_FIELDS, Kind, fields_of
from grammar.model import SET_ASIDE, Status, Story
from writer.apply.draft import StoryDraft
from writer.forms.add_column import add_column
from writer.forms.form_writer import Arrival, FormWriter, own_lines, writer
from writer.forms.item_lists import continue_list
from writer.forms.rows import moved_row, new_row
from writer.style.context import RenderContext, no_column, no_place
from writer.style.insertion_points import InsertionPoint
from writer.text.edit_buffer import GAP, Line, Rank

_FIRST_COLUMNS = ("id", "story", "points", "priority", "status", "depends_on")


@writer
class TableWriter(FormWriter):
    name = "table"

    def refuse_unfit(self, origin: ResolvedStory) -> None:
        columns, row = _row_of(origin)
        if len(row.cells) < columns.table.width:
            problem = f"the row of {origin.name} has fewer cells than the header"
            hint = "give it one cell for each column"
            raise RefusedError(problem, file=origin.span.file, line=origin.span.line, hint=hint)

    def add_value(self, origin: ResolvedStory, role: str, now: Story, context: RenderContext) -> None:
        raise no_place(origin.name, role, origin.span.file)

    def state_status(self, origin: ResolvedStory, now: Story, context: RenderContext) -> None:
        """A row is written anew where it lands."""

    def add_other(self, origin: ResolvedStory, name: str, text: str, context: RenderContext) -> None:
        raise no_column(origin.name, name, _row_of(origin)[0])

    def add_field(self, stories: dict[ResolvedStory, Story], role: str, context: RenderContext) -> bool:
        tables: dict[Table, dict[Row, str]] = defaultdict(dict)
        for origin, now in stories.items():
            columns, row = _row_of(origin)
            tables[columns.table][row] = _first_value(role, now, context)
        for table, cells in tables.items():
            add_column(table, {table.header: context.style.word(f"field.{role}"), **cells}, role == "id", context)
        return True

    def set_description(self, origin: ResolvedStory, text: str, context: RenderContext) -> None:
        if "description" not in origin.slots:
            raise no_place(origin.name, "description", origin.span.file)
        context.put(origin.slots["description"], "<br>".join(map(context.inline, text.splitlines())))

    def add_items(
        self, origin: ResolvedStory, role: str, now: Story, items: Sequence[str], context: RenderContext
    ) -> None:
        if role == "criteria" and origin.criteria and origin.criteria[-1].is_item:
            continue_list(origin.criteria[-1], items, context)
        elif slot := origin.slots.get(role):
            _append_to_cell(slot, list(map(context.line if role == "criteria" else context.inline, items)), context)
        else:
            file, end_of_table = origin.span.file, _row_of(origin)[0].table.rows[-1].line
            after = max([end_of_table, *(annex.end for annex in origin.annexes if annex.span.file == file)])
            context.buffer.insert(file, after, _annex(role, now, items, file, context), Rank.BELOW)

    def place(self, arrivals: list[Arrival], point: InsertionPoint, rank: Rank, context: RenderContext) -> None:
        columns = point.columns or (point.template.columns if point.template else None)
        rows, below = [], []
        for arrival in arrivals:
            with context.writing(arrival.draft):
                rows.append(Line(_row(arrival, own_lines(arrival, self), columns, point, context), arrival.draft))
                below += _annexes(arrival.draft, columns, point.file, context)
        if point.is_new:
            context.buffer.insert(point.file, point.after, [GAP, *_header(columns, context), *rows, GAP, *below], rank)
        elif columns:
            context.buffer.insert(point.file, point.after, rows, rank)
            end = columns.table.rows[-1].line if columns.table.rows else point.after
            context.buffer.insert(point.file, end, below, Rank.BELOW)


def _row_of(origin: ResolvedStory) -> tuple[Columns, Row]:
    assert origin.columns
    assert origin.row
    return origin.columns, origin.row


def _first_value(role: str, story: Story, context: RenderContext) -> str:
    """What the story says already, through the heading above it or in an index."""
    if FIELD_OF[role].kind in (Kind.ID, Kind.STATUS, Kind.TEXT):
        return escape.cell(context.value(role, story) or "")
    return context.points(story.points, None) if role == "points" else ""


def _append_to_cell(slot: Slot, texts: list[str], context: RenderContext) -> None:
    if not slot.text.strip(" -–—"):
        context.put(slot, "<br>".join(texts))
        return
    bullet = "• " if slot.text.startswith("•") else ""
    whole = slot.outer or slot.span
    context.put(Slot("cell", whole._replace(start=whole.end), ""), "".join(f"<br>{bullet}{text}" for text in texts))


def _header(columns: Columns | None, context: RenderContext) -> list[Line]:
    if columns:
        table = columns.table
        return [Line(table.source.lines[row.line - 1]) for row in (table.header, table.ruler)]
    names = [context.style.word(f"field.{role}") for role in _FIRST_COLUMNS]
    return [Line(f"| {' | '.join(names)} |"), Line("|---" * len(names) + "|")]


def _row(
    arrival: Arrival, lifted: list[Line] | None, columns: Columns | None, point: InsertionPoint, context: RenderContext
) -> str:
    draft, _, story = arrival
    source = draft.origin.columns if draft.origin else None
    if not columns:
        values = [context.value("title" if role == "story" else role, story) or "" for role in _FIRST_COLUMNS]
        return f"| {' | '.join(map(escape.cell, values))} |"
    stated = _roles_to_state(draft, columns, point, context)
    says_status = "status" not in stated or (draft.origin and draft.origin.status_slot)
    if lifted and source is columns and says_status:
        return lifted[0].text
    template = point.template if point.template and point.template.row else None
    if lifted and source:
        return moved_row(lifted[0].text, story, source, columns, template, stated, context)
    for role in (role for role in stated if role not in columns.of and not draft.origin):
        if not (role == "status" and story.status is Status.TODO):  # Nobody asked for that value.
            raise no_place(story.name, role, point.file)
    return new_row(story, columns, template, stated, context)


def _roles_to_state(draft: StoryDraft, columns: Columns, point: InsertionPoint, context: RenderContext) -> list[str]:
    """The story's values, less those that a heading above the point says."""
    story, lexicon = draft.story, context.backlog.lexicon
    implied = context.implied_status(story, point.section)
    was_parked = draft.origin and draft.origin.is_parked_by_place(lexicon) and story.status is Status.PARKED
    follows_place = was_parked or (not story.status and implied in SET_ASIDE)
    is_ticked = "tick" in columns.of
    needs = {
        "points": story.points is not None,
        "status": (story.status or Status.TODO) is not (implied or Status.TODO) and not (follows_place or is_ticked),
        **{field.role: getattr(story, field.name) for field in TEXT_FIELDS},
        "depends_on": any(name not in " ".join(story.fields.values()) for name in story.depends_on),
        "description": story.description,
    }
    ranks = [section.priority for section in point.section.lineage() if section.priority] if point.section else []
    was_ranked = draft.origin and "priority" not in draft.origin.slots and draft.origin.priority == story.priority
    if story.priority in ranks or (ranks and was_ranked):
        del needs["priority"]
    return [role for role, is_needed in needs.items() if is_needed]


def _annexes(draft: StoryDraft, columns: Columns | None, file: str, context: RenderContext) -> list[Line]:
    """A list that has no column goes below the table. A moved row's annexes stay where they are."""
    lines = []
    for field in fields_of(Kind.LIST):
        has_column = columns is not None and field.role in columns.of
        if not has_column and (not draft.origin or field.role in draft.origin.slots):
            lines += _annex(field.role, draft.story, getattr(draft.story, field.name), file, context)
    return lines


def _annex(role: str, story: Story, texts: Sequence[str], file: str, context: RenderContext) -> list[Line]:
    """With the story's id in its label."""
    if not texts:
        return []
    if not story.id:
        raise no_place(story.name, "id", file)
    label = f"**{context.style.word(f'field.{role}')} ({story.id}):**"
    if role == "note":
        return [line for text in texts for line in (GAP, Line(f"{label} {context.inline(text)}"), GAP)]
    return [GAP, Line(label), GAP, *(Line(f"- {context.line(text)}") for text in texts), GAP]
