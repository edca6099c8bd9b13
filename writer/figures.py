"""Keeping the derived figures right: one that was right stays right, under the same reading."""

import re
from collections.abc import Hashable

from compiler.compilation import Compilation, compile_files
from compiler.figures.tallies import Reading, Tally
from grammar.model import Number
from writer.pen import Pen, by_line
from writer.sheet import Place, Sheet
from writer.units import agreeing


def finish(pen: Pen) -> tuple[Compilation, dict[Hashable, Place]]:
    """Apply the pen's edits, then bring the figures up to date with them."""
    before = pen.backlog
    files, places = pen.sheet.render()
    if files == before.files:
        return before, places
    edited = compile_files(files, before.settings)
    if not before.tallies and not pen.fresh:
        return edited, places
    sheet, now = Sheet(edited), by_line(edited.tallies)
    for place, tallies in by_line(before.tallies).items():
        successors = now.get(places.get(place, place)) if place in places else None
        for old, new in zip(tallies, successors or [], strict=False):
            if old.holds_as and not old.claim.quantity.approximate and old.stated == new.stated:
                _keep_right(new, old.readings_that_hold, sheet)
    for token, title in pen.fresh.items():
        _fill_in(now.get(places[token], []), title, sheet)
    final = sheet.render()[0]
    return edited if final == files else compile_files(final, before.settings), places


def _fill_in(tallies: list[Tally], title: str, sheet: Sheet) -> None:
    for tally in tallies:
        before, own, _ = sheet.raw(tally.span.file, tally.span.line).partition(title)
        if not (len(before) <= tally.span.start < len(before + own)) or title.isdigit():
            put_figure(tally, tally.value(tally.rivals[0]), sheet)


def _keep_right(tally: Tally, held: list[Reading], sheet: Sheet) -> None:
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
