"""Keeping the derived figures right: one that was right stays right, under the same reading."""

from collections.abc import Iterator, Sequence

from compiler.compilation import Compilation
from compiler.figures.checked_figure import CheckedFigure, Reading
from compiler.figures.spelling import restated
from grammar.model import Number
from writer.style.context import RenderContext
from writer.text.edit_buffer import EditBuffer, Places

Finished = tuple[Compilation, Places]


def finish(context: RenderContext) -> Finished:
    """Apply the context's edits, and bring the figures up to date with them."""
    before = context.backlog
    files, places = context.buffer.render()
    if files == before.files:
        return before, places
    edited = before.recompiled(files)
    if not before.figures and not context.fresh:
        return edited, places
    buffer = EditBuffer(edited)
    for old, new in _successors(before, edited, places):
        if _is_kept(old) and old.stated == new.stated:
            keep_right(new, old.readings_that_hold, buffer)
    for token, (title, model) in context.fresh.items():
        _fill_in(
            edited.figures_by_line.get(places[token], []), title, before.figures_on(model) if model else [], buffer
        )
    if buffer.is_untouched:
        return edited, places
    return before.recompiled(buffer.render()[0]), places


def _is_kept(figure: CheckedFigure) -> bool:
    return figure.holds_as is not None and not figure.claim.quantity.approximate


def _successors(
    before: Compilation, after: Compilation, places: Places
) -> Iterator[tuple[CheckedFigure, CheckedFigure]]:
    """Each figure with the one that stands in its place after the edits."""
    for place, figures in before.figures_by_line.items():
        if new_place := places.get(place):
            yield from zip(figures, after.figures_by_line.get(new_place, []), strict=False)


def _fill_in(figures: list[CheckedFigure], title: str, models: list[CheckedFigure], buffer: EditBuffer) -> None:
    """A copied figure counts what its model does: the size of the old number says nothing about the new epic."""
    measures = {model.stated: model.reading.measure for model in models if not model.claim.quantity.measure}
    for figure in figures:
        before, own, _ = buffer.raw(figure.span.file, figure.span.line).partition(title)
        if not (len(before) <= figure.span.start < len(before + own)) or title.isdigit():
            likeliest = figure.rivals[0]
            alike = likeliest._replace(measure=measures.get(figure.stated, likeliest.measure))
            _put(figure, figure.value(alike if alike in figure.values else likeliest), buffer)


def keep_right(figure: CheckedFigure, held: Sequence[Reading], buffer: EditBuffer) -> None:
    """Give the figure its value under the first reading that held."""
    reading = next((reading for reading in held if reading in figure.values), None)
    if reading is None and figure.trust and not figure.holds_as:
        reading = figure.rivals[0]
    if reading and reading not in figure.readings_that_hold:
        _put(figure, figure.value(reading), buffer)


def _put(figure: CheckedFigure, value: Number, buffer: EditBuffer) -> None:
    for edit in restated(figure, value):
        buffer.replace(*edit)
