"""Keeping the derived figures right: one that was right stays right, under the same reading."""

import re
from collections.abc import Iterator, Sequence

from compiler.compilation import Compilation, compile_files
from compiler.figures.checked_figure import CheckedFigure, Reading, by_line
from grammar.model import Number
from grammar.words.plurals import agreeing
from writer.style.context import RenderContext
from writer.text.edit_buffer import EditBuffer, Places

Finished = tuple[Compilation, Places]


def finish(context: RenderContext) -> Finished:
    """Apply the context's edits, and bring the figures up to date with them."""
    before = context.backlog
    files, places = context.buffer.render()
    if files == before.files:
        return before, places
    edited = compile_files(files, before.settings)
    if not before.figures and not context.fresh:
        return edited, places
    buffer = EditBuffer(edited)
    for old, new in _successors(before, edited, places):
        if _is_kept(old) and old.stated == new.stated:
            keep_right(new, old.readings_that_hold, buffer)
    on_line = by_line(edited.figures)
    for token, (title, model) in context.fresh.items():
        _fill_in(on_line.get(places[token], []), title, context.figures_on(model) if model else [], buffer)
    if buffer.is_untouched:
        return edited, places
    return compile_files(buffer.render()[0], before.settings), places


def _is_kept(figure: CheckedFigure) -> bool:
    return figure.holds_as is not None and not figure.claim.quantity.approximate


def _successors(
    before: Compilation, after: Compilation, places: Places
) -> Iterator[tuple[CheckedFigure, CheckedFigure]]:
    """Each figure with the one that stands in its place after the edits."""
    on_line = by_line(after.figures)
    for place, figures in by_line(before.figures).items():
        if new_place := places.get(place):
            yield from zip(figures, on_line.get(new_place, []), strict=False)


def _fill_in(figures: list[CheckedFigure], title: str, models: list[CheckedFigure], buffer: EditBuffer) -> None:
    """A copied figure counts what its model does: the size of the old number says nothing about the new epic."""
    measures = {model.stated: model.reading.measure for model in models if not model.claim.quantity.measure}
    for figure in figures:
        before, own, _ = buffer.raw(figure.span.file, figure.span.line).partition(title)
        if not (len(before) <= figure.span.start < len(before + own)) or title.isdigit():
            likeliest = figure.rivals[0]
            alike = likeliest._replace(measure=measures.get(figure.stated, likeliest.measure))
            put_figure(figure, figure.value(alike if alike in figure.values else likeliest), buffer)


def keep_right(figure: CheckedFigure, held: Sequence[Reading], buffer: EditBuffer) -> None:
    """Give the figure its value under the first reading that held."""
    reading = next((reading for reading in held if reading in figure.values), None)
    if reading is None and figure.trust and not figure.holds_as:
        reading = figure.rivals[0]
    if reading and reading not in figure.readings_that_hold:
        put_figure(figure, figure.value(reading), buffer)


def put_figure(figure: CheckedFigure, value: Number, buffer: EditBuffer) -> None:
    span, line = figure.span, buffer.raw(figure.span.file, figure.span.line)
    if (text := _written_like(line[span.start : span.end], value)) != line[span.start : span.end]:
        buffer.replace(span, text)
    # In "1 of 3 stories" the unit goes with the 3, and in "0/1 stories" with neither.
    after = re.split(r"[\d|]", line[span.end :])[0]
    if (value == 1) != (figure.stated == 1) and not line[: span.start].rstrip().endswith("/"):
        buffer.replace(span._replace(start=span.end, end=span.end + len(after)), agreeing(after, value))


def _written_like(old: str, value: Number) -> str:
    """With the separators of the number that it replaces."""
    if grouping := re.fullmatch(r"\d{1,3}(\D)\d{3}(?:\1\d{3})*", old):
        return f"{value:,}".replace(",", grouping[1]) if isinstance(value, int) else str(value)
    return str(value).replace(".", "," if "," in old else ".")
