"""Keeping the derived figures right: one that was right stays right, under the same reading."""

import re
from collections.abc import Iterator, Sequence

from compiler.compilation import Compilation, compile_files
from compiler.figures.checked_figure import Reading, Tally, by_line
from grammar.model import Number
from grammar.words.plurals import agreeing
from writer.style.context import Pen
from writer.text.edit_buffer import Places, Sheet

Finished = tuple[Compilation, Places]


def finish(pen: Pen) -> Finished:
    """Apply the pen's edits, and bring the figures up to date with them."""
    before = pen.backlog
    files, places = pen.sheet.render()
    if files == before.files:
        return before, places
    edited = compile_files(files, before.settings)
    if not before.tallies and not pen.fresh:
        return edited, places
    sheet = Sheet(edited)
    for old, new in _successors(before, edited, places):
        if _is_kept(old) and old.stated == new.stated:
            keep_right(new, old.readings_that_hold, sheet)
    on_line = by_line(edited.tallies)
    for token, (title, model) in pen.fresh.items():
        _fill_in(on_line.get(places[token], []), title, pen.tallies_on(model) if model else [], sheet)
    if sheet.is_untouched:
        return edited, places
    return compile_files(sheet.render()[0], before.settings), places


def _is_kept(tally: Tally) -> bool:
    return tally.holds_as is not None and not tally.claim.quantity.approximate


def _successors(before: Compilation, after: Compilation, places: Places) -> Iterator[tuple[Tally, Tally]]:
    """Each figure with the one that stands in its place after the edits."""
    on_line = by_line(after.tallies)
    for place, tallies in by_line(before.tallies).items():
        if new_place := places.get(place):
            yield from zip(tallies, on_line.get(new_place, []), strict=False)


def _fill_in(tallies: list[Tally], title: str, models: list[Tally], sheet: Sheet) -> None:
    """A copied figure counts what its model does: the size of the old number says nothing about the new epic."""
    measures = {model.stated: model.reading.measure for model in models if not model.claim.quantity.measure}
    for tally in tallies:
        before, own, _ = sheet.raw(tally.span.file, tally.span.line).partition(title)
        if not (len(before) <= tally.span.start < len(before + own)) or title.isdigit():
            likeliest = tally.rivals[0]
            alike = likeliest._replace(measure=measures.get(tally.stated, likeliest.measure))
            put_figure(tally, tally.value(alike if alike in tally.values else likeliest), sheet)


def keep_right(tally: Tally, held: Sequence[Reading], sheet: Sheet) -> None:
    """Give the figure its value under the first reading that held."""
    reading = next((reading for reading in held if reading in tally.values), None)
    if reading is None and tally.trust and not tally.holds_as:
        reading = tally.rivals[0]
    if reading and reading not in tally.readings_that_hold:
        put_figure(tally, tally.value(reading), sheet)


def put_figure(tally: Tally, value: Number, sheet: Sheet) -> None:
    span, line = tally.span, sheet.raw(tally.span.file, tally.span.line)
    if (text := _written_like(line[span.start : span.end], value)) != line[span.start : span.end]:
        sheet.replace(span, text)
    # In "1 of 3 stories" the unit goes with the 3, and in "0/1 stories" with neither.
    after = re.split(r"[\d|]", line[span.end :])[0]
    if (value == 1) != (tally.stated == 1) and not line[: span.start].rstrip().endswith("/"):
        sheet.replace(span._replace(start=span.end, end=span.end + len(after)), agreeing(after, value))


def _written_like(old: str, value: Number) -> str:
    """With the separators of the number that it replaces."""
    if grouping := re.fullmatch(r"\d{1,3}(\D)\d{3}(?:\1\d{3})*", old):
        return f"{value:,}".replace(",", grouping[1]) if isinstance(value, int) else str(value)
    return str(value).replace(".", "," if "," in old else ".")
