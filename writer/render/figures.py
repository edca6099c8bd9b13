"""Keeping the derived figures right: one that was right stays right, under the same reading."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compiler.compilation import Compilation
from compiler.figures.checked_figure import CheckedFigure, Reading
from compiler.figures.spelling import restated
from compiler.figures.subject import Trust
from compiler.markdown.edits import Replace
from writer.style.context import RenderContext
from writer.text.edit_buffer import EditBuffer, Places


class Finished(NamedTuple):
    """`notices` are of the figures that were changed without proof, and of the numbers that may be stale now."""

    backlog: Compilation
    places: Places
    notices: tuple[str, ...] = ()


def finish(context: RenderContext) -> Finished:
    """Apply the context's edits, and bring the figures up to date with them."""
    before = context.backlog
    files, places = context.buffer.render()
    if files == before.files:
        return Finished(before, places)
    edited = before.recompiled(files)
    if not (before.figures or before.echoes or context.copied_lines):
        return Finished(edited, places)
    buffer, notices = EditBuffer(edited), []
    for old, new in _successors(before, edited, places):
        if not old.holds_as or old.claim.quantity.is_approximate or old.stated != new.stated:
            continue
        if reading := reading_to_follow(new, old.readings_that_hold):
            trust = new.trust if new.trust is Trust.PROVEN else old.trust
            if trust > Trust.GUESS:
                put_figure(new, reading, buffer)
            if trust < Trust.PROVEN:
                notices.append(_notice(old, new, reading))
    for edit in _echo_edits(before, edited, places):
        buffer.replace(*edit)
    for token, (title, model) in context.copied_lines.items():
        copied = edited.figures_by_line.get(places[token], [])
        _fill_in(copied, title, before.figures_on(model) if model else [], buffer)
    return Finished(edited if buffer.is_untouched else before.recompiled(buffer.render()[0]), places, tuple(notices))


def _echo_edits(before: Compilation, after: Compilation, places: Places) -> Iterator[Replace]:
    """A line that restates a phase follows it, unless it said more than the phase's stories showed."""
    earlier = {places.get(echo.line): echo for echo in before.echoes if not echo.is_ahead}
    for echo in after.echoes:
        if (old := earlier.get(echo.line)) and (old.done, old.total) != (echo.done, echo.total):
            yield from echo.edits


def _successors(
    before: Compilation, after: Compilation, places: Places
) -> Iterator[tuple[CheckedFigure, CheckedFigure]]:
    """Each figure with the one that stands in its place after the edits."""
    for place, figures in before.figures_by_line.items():
        successors = {new.ordinal: new for new in after.figures_by_line.get(places.get(place, ("", 0)), [])}
        yield from ((old, successors[old.ordinal]) for old in figures if old.ordinal in successors)


def _notice(old: CheckedFigure, new: CheckedFigure, reading: Reading) -> str:
    place, value = f"{new.span.file}:{new.span.line}", new.value(reading)
    if old.is_kept:
        return f"{place}: {old.stated} is now {value}, as it is likely to count {reading}"
    return f"{place}: {old.stated} may be stale; if it counts {reading}, it should be {value}"


def _fill_in(figures: list[CheckedFigure], title: str, models: list[CheckedFigure], buffer: EditBuffer) -> None:
    """A copied figure counts what its model does: the size of the old number says nothing about the new epic."""
    measures = {model.stated: model.reading.measure for model in models if not model.claim.quantity.measure}
    for figure in figures:
        before, own, _ = buffer.raw(figure.span.file, figure.span.line).partition(title)
        if not (len(before) <= figure.span.start < len(before + own)) or title.isdigit():
            likeliest = figure.rivals[0]
            alike = likeliest._replace(measure=measures.get(figure.stated, likeliest.measure))
            put_figure(figure, alike if alike in figure.values else likeliest, buffer)


def reading_to_follow(figure: CheckedFigure, held: Sequence[Reading]) -> Reading | None:
    """The first reading that held, if the figure is no longer right under it."""
    reading = next((reading for reading in held if reading in figure.values), None)
    if reading is None and figure.trust and not figure.holds_as:
        reading = figure.rivals[0]
    return reading if reading not in figure.readings_that_hold else None


def put_figure(figure: CheckedFigure, reading: Reading, buffer: EditBuffer) -> None:
    for edit in restated(figure, figure.value(reading)):
        buffer.replace(*edit)
