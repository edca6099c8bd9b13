"""What every part of the writer needs at hand."""

import re
import shlex
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.figures.checked_figure import CheckedFigure, by_line
from compiler.markdown import escape
from compiler.markdown.escape import Caution
from compiler.markdown.tables import Row
from compiler.resolve.resolved import ResolvedEpic
from compiler.syntax.columns import Columns
from compiler.syntax.slots import Slot
from grammar.errors import RefusedError
from grammar.model import Number, Place, Span, Status, Story
from grammar.words.plurals import agreeing
from writer.style.house_style import HouseStyle
from writer.text.edit_buffer import EditBuffer

_AROUND_NUMBER = re.compile(r"(\D{0,16}?)(?:[\d.,]+|\?)(\D{0,16})")


class CopiedLine(NamedTuple):
    """A new line that still has the figures of the line at `model`. A number in its `title` is no figure."""

    title: str
    model: Span | None


class RenderContext:
    """`caution` applies to the story that is being written. `fresh` has the new lines whose figures need values."""

    def __init__(self, backlog: Compilation) -> None:
        self.backlog = backlog
        self.buffer = EditBuffer(backlog)
        self.style = HouseStyle(backlog)
        self.caution = Caution.STRUCTURE
        self.fresh: dict[Hashable, CopiedLine] = {}

    def inline(self, text: str) -> str:
        return escape.inline(text, self.caution)

    def line(self, text: str) -> str:
        return escape.line(text, self.caution)

    def put(self, slot: Slot, markdown: str) -> None:
        """Replace a value, keeping the emphasis around it."""
        span = slot.span
        if slot.kind == "field" and not slot.text and self.line_at(span)[span.start - 1] != " ":
            markdown = " " + markdown
        if not markdown and slot.kind == "cell" and slot.outer:
            span = slot.outer
        self.buffer.replace(span, escape.cell(markdown) if self.buffer.table_at(span) else markdown)

    def value(self, role: str, story: Story, like: Slot | None = None) -> str | None:
        """A story's short value as Markdown, in the manner of the slot `like`. `None` if it has none."""
        match role:
            case "id":
                return story.id
            case "title":
                return self.inline(story.title)
            case "status":
                return self.style.status(story.status or Status.TODO, like.text if like else None)
            case "points" if story.points is not None:
                return self.points(story.points, like)
            case "priority" if story.priority:
                return self.priority(story.priority)
            case "depends_on" if story.depends_on:
                return self.references(story.depends_on)
            case "epic" if story.epic:
                return self._epic(story.epic)
        return None

    def points(self, points: Number | None, like: Slot | None) -> str:
        """Keeps the unit of `like`, but not a remark or a size that stood beside its number."""
        unit = _AROUND_NUMBER.fullmatch(like.text) if like else None
        if unit and self.backlog.lexicon.is_term(unit[1] + unit[2], "points"):
            return unit[1] + ("?" if points is None else self.style.number(points)) + agreeing(unit[2], points or 0)
        return (self.style.blank("points") or "?") if points is None else self.style.number(points)

    def priority(self, priority: str) -> str:
        return escape.inline(priority, Caution.PUNCTUATION if re.search(r"[*_`\[~]", priority) else Caution.STRUCTURE)

    def references(self, names: Sequence[str]) -> str:
        separator = "; " if any("," in name for name in names) else ", "
        return separator.join(escape.inline(name, Caution.STRUCTURE) for name in names)

    def _epic(self, epic_id: str) -> str:
        """An epic as its other stories name it in their Epic column or field."""
        group = self.backlog.epics.with_id(epic_id)
        slots = (story.slots.get("epic") for story in (group.stories if group else ()))
        return next((slot.text for slot in slots if slot and slot.text), self.inline(epic_id))

    def line_at(self, span: Span) -> str:
        return self.backlog.documents[span.file].source.spaced[span.line - 1]

    def is_blank_below(self, span: Span) -> bool:
        return self.backlog.documents[span.file].source.is_blank(span.line + 1)

    def figures_on(self, span: Span) -> list[CheckedFigure]:
        return self._figures.get(span.place, [])

    def holds_figure(self, span: Span) -> bool:
        return any(span.start <= figure.span.start < span.end for figure in self.figures_on(span))

    @cached_property
    def _figures(self) -> dict[Place, list[CheckedFigure]]:
        return by_line(self.backlog.figures)

    @cached_property
    def summary_rows(self) -> dict[ResolvedEpic, Row]:
        summary = self.backlog.summary
        return {group: row for row, group in summary.rows.items() if group} if summary else {}

    @cached_property
    def listed_at_or_before(self) -> dict[ResolvedEpic, ResolvedEpic | None]:
        """For each epic, the nearest one in the stated order that has a row in the summary."""
        nearest, listed = {}, None
        for group in self.backlog.stated_order:
            nearest[group] = listed = group if group in self.summary_rows else listed
        return nearest


def no_place(story: str, role: str, file: str) -> RefusedError:
    command = "assign-ids" if role == "id" else f"add-field {role}"
    value = "dependencies" if role == "depends_on" else role
    return RefusedError(f"{story} has no place for its {value}", hint=f"backlogc {command} -b {shlex.quote(file)}")


def no_column(story: str, name: str, columns: Columns) -> RefusedError:
    hint = f"add that column to the table on line {columns.table.header.line}, or leave the field out"
    return RefusedError(f'{story} has no place for its "{name}"', hint=hint)
