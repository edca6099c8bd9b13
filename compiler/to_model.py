"""The public model, from what the passes found."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from compiler.figures.checked_figure import CheckedFigure
from compiler.markdown.inline import cell_text, plain
from compiler.resolve.resolved import ResolvedEpic, ResolvedStory, points_of
from compiler.resolve.summary import Summary
from grammar.fields import FIELDS, LONG, Kind, fields_of
from grammar.model import Epic, Figure, Story, SummaryRow


def summary_model(summary: Summary) -> tuple[SummaryRow, ...]:
    table, key = summary.columns.table, summary.key
    return tuple(
        SummaryRow(name=plain(row.cells[key]), epic=epic and epic.id, span=table.span(row, key))
        for row, epic in summary.rows.items()
    )


def figure_model(figure: CheckedFigure) -> Figure:
    return Figure(
        span=figure.span,
        measure=figure.reading.measure,
        scope=str(figure.reading),
        stated=figure.stated,
        actual=figure.actual,
        approximate=figure.claim.quantity.is_approximate,
    )


_VALUE: dict[Kind, Callable[[ResolvedStory, str], object]] = {
    Kind.TEXT: lambda story, name: story.texts.get(name),
    Kind.EPIC: lambda story, name: story.epic and story.epic.id,
    Kind.PROSE: lambda story, name: "\n".join([line.text for line in getattr(story, name)]) or None,
    Kind.LIST: lambda story, name: tuple([item.text for item in getattr(story, name)]),
    **dict.fromkeys((Kind.NAMES, Kind.DATE), lambda story, name: getattr(story.team, name)),
}
_GETTERS = [(field.name, _VALUE.get(field.kind, getattr)) for field in FIELDS]
_LONG_NAMES = [field.name for field in fields_of(*LONG)]


def values_of(story: ResolvedStory) -> dict[str, Any]:
    """Each field, by name, as the model gives it."""
    return {name: get(story, name) for name, get in _GETTERS}


def others_of(story: ResolvedStory) -> dict[str, str]:
    filled = ((name, slot) for name, slot in story.others.items() if slot.text)
    return {name: slot.text if slot.kind == "yaml" else cell_text(slot.text) for name, slot in filled}


def story_model(story: ResolvedStory) -> Story:
    """Its criteria also list the sub-tasks that stand under it."""
    if story.subtasks:
        story = replace(story, criteria=sorted([*story.criteria, *story.subtasks], key=lambda each: each.span))
    return own_model(story)


def own_model(story: ResolvedStory) -> Story:
    """The values that an edit of this story can change."""
    spans = {role: slot.span for role, slot in story.slots.items()}
    spans |= {name: passages[0].span for name in _LONG_NAMES if (passages := getattr(story, name))}
    return Story(
        **values_of(story),
        file=story.span.file,
        line=story.span.line,
        end_line=story.end,
        form=story.form.name,
        fields=others_of(story),
        spans=spans,
        plan=story.plan,
        parent=story.parent and story.parent.name,
    )


def epic_model(epic: ResolvedEpic) -> Epic:
    return Epic(
        id=epic.id,
        title=epic.title,
        file=epic.span.file,
        line=epic.span.line,
        kind=epic.kind,
        points=points_of(epic.stories) if any(story.has_own_points for story in epic.stories) else None,
        priority=epic.priority,
        status=epic.status,
        depends_on=epic.depends_on,
        notes=tuple(note.text for note in epic.notes),
        spans={role: slot.span for role, slot in epic.slots.items()},
    )
