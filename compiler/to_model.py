"""The public model, from what the passes found."""

from typing import TYPE_CHECKING

from compiler.figures.checked_figure import CheckedFigure
from compiler.forms.candidate import ResolvedStory
from compiler.forms.table import cell_text
from compiler.markdown.inline import plain
from compiler.resolve.epics import ResolvedEpic
from compiler.resolve.summary import Summary
from grammar.model import Backlog, Epic, Figure, Story, SummaryRow, tidy_number

if TYPE_CHECKING:
    from compiler.compilation import Compilation


def backlog_model(compilation: "Compilation") -> Backlog:
    return Backlog(
        files=tuple(compilation.documents),
        stories=tuple(map(story_model, compilation.stories.all)),
        epics=tuple(map(_epic, compilation.epics.all)),
        build_order=tuple(group.id for group in compilation.build_order),
        summary=_summary_rows(compilation.summary) if compilation.summary else (),
        figures=tuple(_figure(figure) for figure in compilation.figures if figure.trust or figure.holds_as),
        retired=tuple(compilation.retired),
    )


def _summary_rows(summary: Summary) -> tuple[SummaryRow, ...]:
    table, key = summary.columns.table, summary.key
    return tuple(
        SummaryRow(name=plain(row.cells[key]), epic=group and group.id, span=table.span(row, key))
        for row, group in summary.rows.items()
    )


def _figure(figure: CheckedFigure) -> Figure:
    return Figure(
        span=figure.span,
        measure=figure.reading.measure,
        scope=str(figure.reading),
        stated=figure.stated,
        actual=figure.actual,
        approximate=figure.claim.quantity.approximate,
    )


def story_model(entry: ResolvedStory) -> Story:
    spans = {role: slot.span for role, slot in entry.slots.items()}
    for role, passages in (("description", entry.description), ("criteria", entry.criteria), ("notes", entry.notes)):
        if passages:
            spans[role] = passages[0].span
    return Story(
        id=entry.id,
        title=entry.title,
        file=entry.span.file,
        line=entry.span.line,
        end_line=entry.end,
        form=entry.form,
        epic=entry.epic.id if entry.epic else None,
        points=entry.points,
        priority=entry.priority,
        status=entry.status,
        depends_on=entry.depends_on,
        description="\n".join([line.text for line in entry.description]) or None,
        criteria=tuple([criterion.text for criterion in entry.criteria]),
        notes=tuple([note.text for note in entry.notes]),
        fields={name: cell_text(slot.text) for name, slot in entry.fields.items() if slot.text},
        spans=spans,
    )


def _epic(group: ResolvedEpic) -> Epic:
    estimates = [story.points for story in group.stories if story.points is not None]
    return Epic(
        id=group.id,
        title=group.title,
        file=group.span.file,
        line=group.span.line,
        kind=group.kind,
        points=tidy_number(sum(estimates)) if estimates else None,
        priority=group.priority,
        status=group.status,
        depends_on=group.depends_on,
        notes=tuple(note.text for note in group.notes),
        spans={role: slot.span for role, slot in group.slots.items()},
    )
